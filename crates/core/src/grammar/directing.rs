//! Which task words are about, and what they want of it: by a phrase, or else by the senses of all their words.

use std::collections::BTreeSet;

use super::command::{Names, spellings_of};
use super::gists::{Gist, When, gist};
use super::lexicon::Lexicon;
use super::matcher::{Found, Matcher, holds};
use super::own_words::{MOST_LETTERS, Scene, own_command};
use super::senses::{Sense, Senses, readings_with};
use super::tasks::{TaskScene, candidates};
use super::utterance::Utterance;
use crate::agent::Profile;
use crate::command::Command;
use crate::memory::TaskId;
use crate::side::{TaskAction, TaskCommand};

/// The ways of calling a task, in the order in which they are tried.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Calling {
    Name,
    /// A word of its first request that no other task has.
    Title,
    /// Its agent, unless that is the focus's too.
    Agent,
}

/// The words of these senses count only here.
const SENSES: &[(Sense, &str)] = &[
    (Sense::Task, "task-mention"),
    (Sense::Filler, "task-filler"),
    (Sense::Halt, "halting-word"),
    (Sense::Progress, "progress-word"),
    (Sense::Tasks, "tasks-word"),
    (Sense::Everyone, "everyone-word"),
    (Sense::TakeUp, "taking-up-word"),
    (Sense::Turn, "turning-word"),
    (Sense::Review, "reviewing-word"),
    (Sense::Verify, "verifying-word"),
    (Sense::Land, "landing-word"),
    (Sense::Propose, "proposing-word"),
    (Sense::Discard, "discarding-word"),
];

/// The first that fits is taken.
#[rustfmt::skip]
const GISTS: &[Gist] = {
    use Sense::*;
    use TaskAction as A;
    const fn on(action: TaskAction, needs: &'static [&'static [Sense]], allows: &'static [Sense]) -> Gist {
        gist(Command::Task(TaskCommand::On { task: None, action }), When::Always, needs, allows)
    }
    const ASKS: &[Sense] = &[What, Whether, Tell, Sum];
    const ITS_WORK: &[Sense] = &[It, All, You, Me, Work, Change, Now];
    const HALTING: &[Sense] = &[It, All, You, Work, Act, Now, Pause, Moment];
    &[
        on(A::Stop, &[&[Task], &[Halt]], HALTING),
        on(A::PullRequest, &[&[Task], &[Propose]], &[It, You, Me, Work, Change, Begin, Now]),
        on(A::Land, &[&[Task], &[Land]], ITS_WORK),
        on(A::Discard, &[&[Task], &[Discard]], ITS_WORK),
        on(A::Undo, &[&[Task], &[Undo]], &[It, All, Work, Change, Before, Past]),
        on(A::Verify, &[&[Task], &[Verify]], ITS_WORK),
        on(A::Review, &[&[Task], &[Review]], &[It, All, You, Me, Work, Change, Past, What, Can]),
        on(A::Review, &[&[Task], &[Change], ASKS], &[It, All, You, Me, Work, Past]),
        on(A::GoOn, &[&[Task], &[TakeUp]], &[It, You, Work, Act, Again, Now, Resume]),
        on(A::Focus, &[&[Task], &[Turn]], &[Me, Now, Can, Moment, Again]),
        on(A::Status, &[&[Task], &[What, Whether, Tell, Sum, Progress]], &[It, All, You, Me, Work, Past, Now, Halt]),
        gist(Command::Task(TaskCommand::StopAll), When::Always, &[&[Halt], &[Tasks, Everyone]], HALTING),
        gist(Command::Task(TaskCommand::List), When::Always, &[&[Tasks], &[What, Whether, Tell, Sum, Progress]], &[All, Me, Work, Now, Past]),
    ]
};

/// The tasks that can be called in one way.
struct Callable<'a> {
    calling: Calling,
    scene: &'a TaskScene,
    matcher: Matcher<'a>,
}

pub(super) fn directing(text: &str, agents: &[Profile], scene: &TaskScene) -> Option<TaskCommand> {
    let utterance = Utterance::new(text);
    let is_typed = utterance.letters.first()?.value == '/';
    if scene.tasks.is_empty() && !is_typed {
        return None;
    }
    let (mut unsure, mut callables) = (None, Vec::new());
    for callable in Callable::each_way(&utterance, agents, scene) {
        match callable.by_phrase(is_typed) {
            Some(command @ TaskCommand::On { task: None, .. }) => unsure = unsure.or(Some(command)),
            Some(command) => return Some(command),
            None => {}
        }
        callables.push(callable);
    }
    if unsure.is_some() || is_typed || utterance.len() > MOST_LETTERS {
        return unsure;
    }
    let naming = callables.iter().find(|callable| !callable.mentions().is_empty()).or(callables.first())?;
    naming.by_senses(&utterance).or_else(|| naming.by_likeness(text, agents))
}

/// The task that words speak of, whatever they want. It is `None` for one that cannot be told, as "the second task".
pub fn task_spoken_of(text: &str, agents: &[Profile], scene: &TaskScene) -> Option<Option<TaskId>> {
    let utterance = Utterance::new(text);
    if scene.tasks.is_empty() || utterance.len() > MOST_LETTERS {
        return None;
    }
    let named = Callable::each_way(&utterance, agents, scene).find_map(|callable| callable.mentions().first().copied());
    named.or_else(|| holds("some-task", text).then_some(None))
}

/// What an order to stop names, where that is no sure command about a task.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UnsureStop {
    /// "Stop the docs".
    Namesake(TaskId),
    /// "Stop the billing task", when there is none.
    NoSuchTask,
}

pub fn unsure_stop(text: &str, scene: &TaskScene) -> Option<UnsureStop> {
    let utterance = Utterance::new(text);
    if scene.tasks.is_empty() || utterance.len() > MOST_LETTERS {
        return None;
    }
    let by_name = Callable::each_way(&utterance, &[], scene).next()?;
    let found = by_name.matcher.whole("unsure-stop")?;
    Some(by_name.task_in(&found).flatten().map_or(UnsureStop::NoSuchTask, UnsureStop::Namesake))
}

impl<'a> Callable<'a> {
    fn each_way(utterance: &'a Utterance, agents: &'a [Profile], scene: &'a TaskScene) -> impl Iterator<Item = Self> {
        [Calling::Name, Calling::Title, Calling::Agent].into_iter().map(move |calling| {
            let mut lexicon = Lexicon::default();
            if calling == Calling::Agent {
                let is_elsewhere = |agent: &&Profile| {
                    let tasks = scene.tasks_of(&agent.name);
                    !tasks.is_empty() && !tasks.contains(&scene.focus.unwrap_or(TaskId::MAIN))
                };
                agents.iter().filter(is_elsewhere).for_each(|agent| lexicon.add(&*agent.name, spellings_of(agent)));
            } else {
                let own_words = (calling == Calling::Title).then(|| own_words_of_titles(scene));
                for (index, task) in scene.tasks.iter().enumerate() {
                    let words = own_words.as_ref().map_or(std::slice::from_ref(&task.name), |all| &all[index]);
                    let spellings: Vec<_> = words.iter().flat_map(|word| with_plural(word)).collect();
                    lexicon.add(&*task.name, spellings.iter().map(String::as_str));
                }
            }
            Self { calling, scene, matcher: Matcher::new(utterance).with_tasks(lexicon) }
        })
    }

    fn by_phrase(&self, is_typed: bool) -> Option<TaskCommand> {
        use TaskAction::{Discard, Focus, GoOn, Land, PullRequest, Review, Status, Stop, Tell, Verify};
        let (found, scene) = (self.matcher.whole("task-direction")?, self.scene);
        if found.has("stop-all") {
            return Some(TaskCommand::StopAll);
        }
        if found.has("list-them") {
            return scene.are_the_topic.then_some(TaskCommand::List);
        }
        let actions = [
            ("status", Status),
            ("focus", Focus),
            ("stop", Stop),
            ("go-on", GoOn),
            ("review", Review),
            ("verify", Verify),
            ("land", Land),
            ("pull-request", PullRequest),
            ("discard", Discard),
        ];
        let action = actions.into_iter().find(|(tag, _)| found.has(tag)).map(|(_, action)| action);
        let action = action.or_else(|| found.text().map(Tell))?;
        // "Switch to TypeScript" is a request whatever a title holds, and "switch to Codex" is about the agent.
        let is_enough = match self.calling {
            Calling::Name => !found.has("agent"),
            Calling::Title => !found.has("agent") && (is_typed || !found.has("bare")),
            Calling::Agent => !found.has("bare") || matches!(action, Status | Stop),
        };
        let only = self.only();
        let task = match self.task_in(&found) {
            _ if !is_enough => return None,
            Some(task) => task,
            None if found.has("unknown") => None,
            None if found.has("typed") => scene.it.or(only),
            // "Yes, merge it" is about the question.
            None if scene.is_asking => return None,
            None if found.has("asked-after") => Some(scene.asked_after?),
            // These words are sayso's own. "Merge it" may as well be for an agent.
            None if found.has("surely") => scene.it.or(only),
            None => Some(scene.it?),
        };
        Some(TaskCommand::On { task, action })
    }

    fn by_senses(&self, utterance: &Utterance) -> Option<TaskCommand> {
        let readings: Vec<Senses> = readings_with(utterance, &self.matcher, SENSES);
        let gist = GISTS.iter().find(|gist| readings.iter().any(|reading| gist.fits(*reading)))?;
        match gist.command.clone() {
            Command::Task(TaskCommand::On { action, .. }) => Some(self.on_mentioned(action)),
            Command::Task(command) => Some(command),
            _ => None,
        }
    }

    /// What the same words would be with "it" for the task.
    fn by_likeness(&self, text: &str, agents: &[Profile]) -> Option<TaskCommand> {
        let mention = self.matcher.anywhere("kept-task")?.text()?;
        let it = if text.contains(crate::language::is_hangul) { "그거" } else { "it" };
        let scene = Scene { is_working: true, ..Scene::default() };
        let action = match own_command(&text.replacen(&mention, it, 1), &Names { agents, ..Names::default() }, &scene)?
        {
            Command::Stop => TaskAction::Stop,
            Command::Status => TaskAction::Status,
            Command::WhatChanged | Command::WalkChanges(_) => TaskAction::Review,
            _ => return None,
        };
        Some(self.on_mentioned(action))
    }

    fn on_mentioned(&self, action: TaskAction) -> TaskCommand {
        let suits_several = matches!(action, TaskAction::Stop | TaskAction::GoOn | TaskAction::Status);
        match self.mentions().into_iter().collect::<Option<Vec<_>>>() {
            Some(tasks) if let [task] = tasks[..] => TaskCommand::On { task: Some(task), action },
            Some(tasks) if suits_several && !tasks.is_empty() => TaskCommand::OnEach { tasks, action },
            _ => TaskCommand::On { task: None, action },
        }
    }

    /// Each task that the words name, once. `None` is one that fits several.
    fn mentions(&self) -> BTreeSet<Option<TaskId>> {
        let sides = self.scene.tasks.iter().map(|task| task.id);
        let focus = self.scene.focus.unwrap_or(TaskId::MAIN);
        let tasks_in = |found: Found| -> Vec<_> {
            match self.task_in(&found) {
                Some(task) => vec![task],
                None if found.has("sides") => sides.clone().map(Some).collect(),
                None if found.has("others") => {
                    sides.clone().chain([TaskId::MAIN]).filter(|task| *task != focus).map(Some).collect()
                }
                None => vec![self.scene.it.or(self.only())],
            }
        };
        self.matcher.everywhere("task-mention").flat_map(tasks_in).collect()
    }

    /// `None` if no task is named, and `Some(None)` if the name fits several.
    fn task_in(&self, found: &Found) -> Option<Option<TaskId>> {
        let scene = self.scene;
        Some(match found.name() {
            Some(agent) if self.calling == Calling::Agent => {
                Some(scene.tasks_of(&agent)).filter(|all| all.len() == 1).map(|all| all[0])
            }
            Some(name) => scene.tasks.iter().find(|task| task.name == name).map(|task| task.id),
            None if found.has("main") => Some(TaskId::MAIN),
            None if found.has("other") => self.only().map(|only| scene.focus.map_or(only, |_| TaskId::MAIN)),
            None => return None,
        })
    }

    fn only(&self) -> Option<TaskId> {
        if let [only] = &self.scene.tasks[..] { Some(only.id) } else { None }
    }
}

fn with_plural(name: &str) -> [String; 2] {
    [name.to_owned(), name.strip_suffix('s').map_or_else(|| format!("{name}s"), str::to_owned)]
}

/// For each task, the words of its title that no other task has.
fn own_words_of_titles(scene: &TaskScene) -> Vec<Vec<String>> {
    let words: Vec<BTreeSet<_>> = scene
        .tasks
        .iter()
        .map(|task| candidates(&task.title).into_iter().chain([task.name.clone()]).collect())
        .collect();
    let is_own = |word: &&String| words.iter().filter(|others| others.contains(*word)).count() == 1;
    words.iter().map(|own| own.iter().filter(is_own).cloned().collect()).collect()
}
