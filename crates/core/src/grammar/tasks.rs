//! Starting, naming and directing side tasks.

use std::collections::BTreeSet;

use super::command::lexicon_of;
use super::lexicon::Lexicon;
use super::manner::is_question;
use super::matcher::{Found, Matcher, is};
use super::sound;
use super::utterance::Utterance;
use crate::agent::Profile;
use crate::language::is_hangul;
use crate::memory::TaskId;
use crate::side::{TaskAction, TaskCommand};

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
    pub is_asking: bool,
    pub is_working: bool,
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
    let utterance = Utterance::new(text);
    directing(&utterance, scene).or_else(|| starting(&utterance, agents, scene))
}

fn starting(utterance: &Utterance, agents: &[Profile], scene: &TaskScene) -> Option<TaskCommand> {
    let matcher = Matcher::new(utterance).with_names(lexicon_of(agents));
    let found = matcher.whole("task-opening")?;
    let (text, agent) = (found.text(), found.name());
    let asks = text.as_deref().is_some_and(is_question);
    Some(match () {
        () if found.has("list") => TaskCommand::List,
        () if found.has("promote") => TaskCommand::Promote,
        () if found.has("in-passing") => return (asks && scene.is_working).then_some(TaskCommand::Question { text }),
        () if found.has("question") || (found.has("meanwhile") && asks && agent.is_none()) => {
            TaskCommand::Question { text }
        }
        () => TaskCommand::Start { request: text, agent },
    })
}

fn directing(utterance: &Utterance, scene: &TaskScene) -> Option<TaskCommand> {
    let is_typed = utterance.letters.first()?.value == '/';
    if scene.tasks.is_empty() && !is_typed {
        return None;
    }
    let find = |others: &[Vec<String>]| {
        let mut lexicon = Lexicon::default();
        for (task, others) in scene.tasks.iter().zip(others) {
            lexicon.add(task.name.as_str(), others.iter().map(String::as_str));
        }
        let matcher = Matcher::new(utterance).with_tasks(lexicon);
        matcher.whole("task-direction").map(|found| (found.has("bare"), direction(&found, scene)))
    };
    let names: Vec<_> = scene.tasks.iter().map(|task| with_plural(&task.name)).collect();
    let by_name = find(&names).and_then(|(_, command)| command);
    if matches!(by_name, Some(TaskCommand::StopAll | TaskCommand::On { task: Some(_), .. })) {
        return by_name;
    }
    // "Switch to TypeScript" is a request, whatever a task's title holds.
    let by_title = find(&other_names(&scene.tasks)).filter(|(is_bare, _)| !is_bare || is_typed);
    by_title.and_then(|(_, command)| command).or(by_name)
}

fn direction(found: &Found, scene: &TaskScene) -> Option<TaskCommand> {
    use TaskAction::{Discard, Focus, GoOn, Land, PullRequest, Review, Status, Stop, Tell, Verify};
    if found.has("stop-all") {
        return Some(TaskCommand::StopAll);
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
    let only = if let [only] = &scene.tasks[..] { Some(only.id) } else { None };
    let task = match found.name() {
        Some(name) => scene.tasks.iter().find(|task| task.name == name).map(|task| task.id),
        None if found.has("main") => Some(TaskId::MAIN),
        None if found.has("unknown") => None,
        None if found.has("other") => only.map(|only| if scene.focus.is_some() { TaskId::MAIN } else { only }),
        None if found.has("typed") => scene.it.or(only),
        // "Yes, merge it" is about the question.
        None if scene.is_asking => return None,
        // These words are sayso's own. "Merge it" may as well be for an agent.
        None if found.has("surely") => scene.it.or(only),
        None => Some(scene.it?),
    };
    Some(TaskCommand::On { task, action })
}

fn with_plural(name: &str) -> Vec<String> {
    let other = name.strip_suffix('s').map_or_else(|| format!("{name}s"), str::to_owned);
    vec![name.to_owned(), other]
}

/// For each task, the words of its title that no other task has.
fn other_names(tasks: &[KnownTask]) -> Vec<Vec<String>> {
    let words: Vec<BTreeSet<_>> =
        tasks.iter().map(|task| candidates(&task.title).into_iter().chain([task.name.clone()]).collect()).collect();
    let is_own = |word: &&String| words.iter().filter(|others| others.contains(*word)).count() == 1;
    words.iter().map(|own| own.iter().filter(is_own).flat_map(|word| with_plural(word)).collect()).collect()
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
fn candidates(request: &str) -> Vec<String> {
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
