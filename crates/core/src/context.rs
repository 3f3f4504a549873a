//! What every part of a room is handed: the moment, what all tasks share, and the way to speak and act.

use std::path::PathBuf;
use std::time::Duration;

use crate::agent::{ECHO, Order, Profile, TurnId};
use crate::command::Command;
use crate::dispatch::{DispatchState, Placement, Situation};
use crate::effect::{ConversationId, Effect};
use crate::event::{Choice, Event};
use crate::grammar;
use crate::grammar::{Alarm, Names, Scene, TaskScene};
use crate::input::Surroundings;
use crate::language::{Language, Sentence, Slots};
use crate::memory::{Counters, History, RequestId, TaskId};
use crate::output::{Direction, Manner, Output};
use crate::outside::Services;
use crate::question::{NO, Question, QuestionId, YES};
use crate::setup::{Front, Project, Setup};
use crate::side::TaskCommand;
use crate::time::Time;

#[derive(Debug)]
pub(crate) struct Context {
    pub now: Time,
    pub language: Language,
    pub floor: FloorView,
    pub project: Project,
    pub surroundings: Surroundings,
    pub default_agent: String,
    pub services: Services,
    /// "Smart progress off", for this run.
    pub declines_summaries: bool,
    pub timeouts: Timeouts,
    pub dispatch: DispatchState,
    /// As the user's latest words found them.
    pub tasks: TaskScene,
    /// They came with the input in hand, and go to the request that it makes.
    pub files: Vec<PathBuf>,
    pub ids: Ids,
    outputs: Vec<Output>,
}

/// All that the other parts know of the floor.
#[derive(Debug, Default)]
pub(crate) struct FloorView {
    pub front: Front,
    pub has_input_ended: bool,
    /// Without it, a task's answer is not read out as it comes.
    pub has_focus: bool,
    /// A question that is no task's is open or queued.
    pub has_outside_question: bool,
    /// The last sentence that the user heard, of an answer that they have not heard out.
    pub heard_up_to: Option<String>,
}

#[derive(Debug)]
pub(crate) struct Timeouts {
    pub chat: Option<Duration>,
    pub task: Option<Duration>,
    pub idle_agent: Option<Duration>,
}

#[derive(Debug)]
pub(crate) struct Ids {
    stored: Counters,
    conversations: u64,
    searches: u64,
    summaries: u64,
}

impl Ids {
    pub fn counters(&self) -> Counters {
        self.stored
    }

    pub fn turn(&mut self) -> TurnId {
        TurnId(next(&mut self.stored.turns))
    }

    pub fn request(&mut self) -> RequestId {
        RequestId(next(&mut self.stored.requests))
    }

    pub fn task(&mut self) -> TaskId {
        TaskId(next(&mut self.stored.tasks))
    }

    pub fn reading(&mut self) -> u64 {
        next(&mut self.stored.readings)
    }

    pub fn conversation(&mut self) -> ConversationId {
        ConversationId(next(&mut self.conversations))
    }

    pub fn search(&mut self) -> u64 {
        next(&mut self.searches)
    }

    pub fn summary(&mut self) -> u64 {
        next(&mut self.summaries)
    }
}

fn next(counter: &mut u64) -> u64 {
    *counter += 1;
    *counter
}

/// What is known.
impl Context {
    pub fn new(setup: Setup, counters: Counters, now: Time) -> Self {
        let first = setup.first_id;
        Self {
            now,
            language: setup.language.unwrap_or_default(),
            floor: FloorView { front: setup.front, ..FloorView::default() },
            project: setup.project,
            surroundings: setup.surroundings,
            default_agent: setup.default_agent,
            services: setup.services,
            declines_summaries: false,
            timeouts: Timeouts { chat: setup.chat_timeout, task: setup.task_timeout, idle_agent: setup.retire_after },
            dispatch: DispatchState::new(setup.gate),
            tasks: TaskScene::default(),
            files: Vec::new(),
            ids: Ids { stored: counters, conversations: first, searches: first, summaries: first },
            outputs: Vec::new(),
        }
    }

    pub fn is_headless(&self) -> bool {
        self.floor.front == Front::Headless
    }

    pub fn is_unattended(&self) -> bool {
        self.floor.has_input_ended || self.is_headless()
    }

    pub fn profile(&self, agent: &str) -> Option<&Profile> {
        self.surroundings.agents.iter().find(|profile| profile.name == agent)
    }

    pub fn label(&self, agent: &str) -> String {
        self.profile(agent).map_or(agent, |profile| profile.label_in(self.language)).to_owned()
    }

    pub fn is_installed(&self, agent: &str) -> bool {
        self.profile(agent).is_some_and(|profile| profile.installed)
    }

    /// All but the sound check.
    pub fn real_agents(&self) -> impl Iterator<Item = &Profile> {
        self.surroundings.agents.iter().filter(|profile| profile.name != ECHO)
    }

    pub fn situation<'a>(&'a self, placement: &'a Placement, history: &'a History) -> Situation<'a> {
        Situation {
            dispatch: &self.dispatch,
            agents: &self.surroundings.agents,
            default_agent: &self.default_agent,
            placement,
            last_answer: history.exchanges.last().map(|last| last.answer.as_str()),
            is_unattended: self.is_unattended(),
            is_headless: self.is_headless(),
            now: self.now,
        }
    }

    pub fn command_in(&self, text: &str) -> Option<Command> {
        let command = self.outer_command_in(text)?;
        let rest = match &command {
            Command::Task(TaskCommand::Start { request: rest, .. } | TaskCommand::Question { text: rest }) => rest,
            _ => &None,
        };
        // "Meanwhile, land the docs task" is for sayso itself.
        let inner = rest.as_ref().filter(|_| !text.starts_with('/')).and_then(|rest| self.outer_command_in(rest));
        Some(inner.filter(|inner| !inner.carries_request()).unwrap_or(command))
    }

    fn outer_command_in(&self, text: &str) -> Option<Command> {
        let about_tasks = || grammar::task_command(text, &self.surroundings.agents, &self.tasks);
        if let Some(command) = (!self.is_headless()).then(about_tasks).flatten() {
            return Some(Command::Task(command));
        }
        // With no conversation to steer, only a command that carries a request means anything.
        grammar::command(text, &self.names())
            .filter(|command| !self.is_headless() || command.carries_request() || *command == Command::ResumeTeam)
    }

    /// A command in words that are none of its phrases.
    pub fn own_command_in(&self, text: &str, scene: &Scene) -> Option<Command> {
        grammar::own_command(text, &self.names(), scene).filter(|_| !self.is_headless())
    }

    pub fn task_spoken_of(&self, text: &str) -> Option<Option<TaskId>> {
        grammar::task_spoken_of(text, &self.surroundings.agents, &self.tasks)
    }

    pub fn alarm_in(&self, text: &str) -> Option<Alarm> {
        grammar::alarm(text, &self.names()).filter(|_| !self.is_headless())
    }

    pub fn forbids_stopping(&self, text: &str) -> bool {
        grammar::forbids_stopping(text, &self.names()) && !self.is_headless()
    }

    fn names(&self) -> Names<'_> {
        let Surroundings { agents, projects, voices, .. } = &self.surroundings;
        Names { agents, projects, voices }
    }

    pub fn text(&self, sentence: Sentence, slots: Slots) -> String {
        sentence.with(self.language, slots)
    }

    /// A sentence whose one slot is this agent's label.
    pub fn about(&self, sentence: Sentence, agent: &str) -> String {
        self.text(sentence, &[("agent", &self.label(agent))])
    }

    pub fn choices(&self, choices: &[(&str, Sentence)]) -> Vec<Choice> {
        choices.iter().map(|(id, label)| Choice { id: (*id).to_owned(), label: self.text(*label, &[]) }).collect()
    }

    pub fn yes_or_no(&self) -> Vec<Choice> {
        self.choices(&[(YES, Sentence::OptionYes), (NO, Sentence::OptionNo)])
    }
}

/// What can be done.
impl Context {
    pub fn output(&mut self, output: Output) {
        self.outputs.push(output);
    }

    pub fn take_outputs(&mut self) -> Vec<Output> {
        std::mem::take(&mut self.outputs)
    }

    pub fn effect(&mut self, effect: Effect) {
        self.output(Output::Do(effect));
    }

    pub fn send(&mut self, conversation: ConversationId, order: Order) {
        self.effect(Effect::Send { conversation, order });
    }

    pub fn emit(&mut self, event: Event) {
        self.output(Output::Emit(event));
    }

    pub fn say(&mut self, text: String, manner: Manner) {
        self.output(Output::Say(text, manner));
    }

    pub fn reply(&mut self, sentence: Sentence, slots: Slots) {
        self.say(self.text(sentence, slots), Manner::Reply);
    }

    pub fn inform(&mut self, text: String) {
        self.say(text, Manner::Inform);
    }

    pub fn tell(&mut self, sentence: Sentence, slots: Slots) {
        self.say(self.text(sentence, slots), Manner::Notice);
    }

    /// Shown and not spoken.
    pub fn note(&mut self, sentence: Sentence, slots: Slots) {
        self.emit(Event::Note { text: self.text(sentence, slots) });
    }

    /// Speaks a failure, and shows it with details that are no use to the ear.
    pub fn complain(&mut self, spoken: String, details: &[&str]) {
        let shown = std::iter::once(spoken.as_str()).chain(details.iter().map(|detail| detail.trim()));
        let message = shown.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n");
        self.emit(Event::Error { message });
        self.say(spoken, Manner::Error);
    }

    pub fn narrate(&mut self, agent: &str, sentences: Vec<String>) {
        if !sentences.is_empty() {
            let agent = Some((agent.to_owned(), self.label(agent)));
            self.output(Output::Narrate { agent, sentences, is_aside: false });
        }
    }

    pub fn direct(&mut self, direction: Direction) {
        if direction == Direction::ForgetRest {
            self.floor.heard_up_to = None;
        }
        self.output(Output::Direct(direction));
    }

    /// Falls silent, and keeps nothing for "go on".
    pub fn drop_speech(&mut self) {
        self.direct(Direction::Hush);
        self.direct(Direction::ForgetRest);
    }

    pub fn ask(&mut self, question: Question) -> QuestionId {
        let id = QuestionId(next(&mut self.ids.stored.questions));
        self.output(Output::Ask(Question { id, ..question }));
        id
    }

    pub fn close(&mut self, question: QuestionId, outcome: &str) {
        self.output(Output::Close(question, outcome.to_owned()));
    }
}
