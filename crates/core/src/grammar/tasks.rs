//! Starting and naming side tasks.

use super::command::lexicon_of;
use super::directing::directing;
use super::manner::is_question;
use super::matcher::{Matcher, is};
use super::sound;
use super::utterance::Utterance;
use crate::agent::Profile;
use crate::language::is_hangul;
use crate::memory::TaskId;
use crate::side::TaskCommand;

/// Names closer than this could be heard as each other. One wrong consonant is 100.
const APART: usize = 130;
/// A name is looked for among a request's first words.
const WORDS_READ: usize = 16;
const LONGEST_NAME: usize = 14;
/// For a request with no word of its own. There are more of them than there can be tasks.
const SPARE_NAMES: &str = "amber cobalt falcon ginger harbor juniper lemon maple nickel orchid pepper quartz ribbon saffron \
    tulip velvet walnut yellow zebra window";

/// The side tasks that words may be about.
#[derive(Debug, Clone, Default)]
pub struct TaskScene {
    pub tasks: Vec<KnownTask>,
    pub focus: Option<TaskId>,
    /// The one that "it" would mean.
    pub it: Option<TaskId>,
    /// No agent has spoken since tasks were named or listed, so that "which ones" would mean them.
    pub are_the_topic: bool,
    /// The one at work that the user has only just asked after, and that "stop it" would mean.
    pub asked_after: Option<TaskId>,
    /// The agent of each task, the main one included.
    pub agents: Vec<(TaskId, String)>,
    pub is_asking: bool,
    pub is_working: bool,
}

impl TaskScene {
    pub(super) fn tasks_of(&self, agent: &str) -> Vec<TaskId> {
        self.agents.iter().filter(|(_, its)| its == agent).map(|(task, _)| *task).collect()
    }
}

#[derive(Debug, Clone)]
pub struct KnownTask {
    pub id: TaskId,
    pub name: String,
    /// Its first request, by whose words it may also be called.
    pub title: String,
}

/// The command about tasks that the whole utterance is.
pub fn task_command(text: &str, agents: &[Profile], scene: &TaskScene) -> Option<TaskCommand> {
    directing(text, agents, scene).or_else(|| starting(&Utterance::new(text), agents, scene))
}

fn starting(utterance: &Utterance, agents: &[Profile], scene: &TaskScene) -> Option<TaskCommand> {
    let matcher = Matcher::new(utterance).with_names(lexicon_of(agents));
    let found = matcher.whole("task-opening")?;
    let (text, agent) = (found.text(), found.name());
    let asks = text.as_deref().is_some_and(is_question);
    Some(match () {
        () if found.has("during-work") && !scene.is_working => return None,
        () if found.has("list") => TaskCommand::List,
        () if found.has("promote") => TaskCommand::Promote,
        () if found.has("in-passing") => return (asks && scene.is_working).then_some(TaskCommand::Question { text }),
        () if found.has("question") || (found.has("meanwhile") && asks && agent.is_none()) => {
            TaskCommand::Question { text }
        }
        () => TaskCommand::Start { request: text, agent },
    })
}

/// A word of the request that sounds unlike all that are `taken`.
pub fn task_name(request: &str, taken: &[String]) -> String {
    let sounds = |name: &str| {
        let letters = Utterance::new(name);
        sound::of(&letters, 0..letters.len())
    };
    let taken: Vec<_> = taken.iter().map(|name| sounds(name)).collect();
    let nearest = |name: &String| {
        let own = sounds(name);
        taken.iter().map(|other| sound::distance(&own, other).min(sound::distance(other, &own))).min()
    };
    let spare = SPARE_NAMES.split_whitespace().map(str::to_owned);
    let all: Vec<_> = candidates(&crate::secrets::redact(request)).into_iter().chain(spare).collect();
    let clear = all.iter().find(|name| nearest(name).is_none_or(|distance| distance >= APART));
    clear.or_else(|| all.iter().max_by_key(|name| nearest(name))).cloned().unwrap_or_default()
}

/// The words that a request may be called by, the best first.
pub(super) fn candidates(request: &str) -> Vec<String> {
    let words = request.split(|letter: char| !letter.is_alphanumeric() && !"'’".contains(letter));
    let words = words.filter(|word| !word.is_empty()).take(WORDS_READ).map(str::to_lowercase);
    let (mut phrases, mut weak): (Vec<Vec<String>>, _) = (vec![Vec::new()], Vec::new());
    for (place, word) in words.enumerate() {
        let stem = Matcher::new(&Utterance::new(&word)).whole("noun-and-particle").and_then(|found| found.text());
        let word = stem.unwrap_or(word);
        let in_hangul = word.chars().all(is_hangul);
        let lengths = if in_hangul { 2..=LONGEST_NAME / 2 } else { 3..=LONGEST_NAME };
        let is_sayable = lengths.contains(&word.chars().count()) && word.chars().all(char::is_alphabetic);
        let last = phrases.len() - 1;
        if !is_sayable || is("no-task-name", &word) {
            phrases.push(Vec::new());
        } else if is("weak-task-name", &word) || (place == 0 && request.is_ascii()) {
            weak.push(word);
        } else if in_hangul {
            phrases[last].push(word);
        } else {
            // An English phrase ends in what it is about.
            phrases[last].insert(0, word);
        }
    }
    phrases.into_iter().flatten().chain(weak.into_iter().rev()).collect()
}

/// Whether a request leans on what was said before it.
pub fn refers_back(request: &str) -> bool {
    Matcher::new(&Utterance::new(request)).anywhere("refers-back").is_some()
}
