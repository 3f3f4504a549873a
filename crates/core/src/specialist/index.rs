//! Ranks specialists for a task.
//!
//! A built-in specialist is scored by its trigger phrases and example tasks, and any other by the words that its file
//! shares with the task. Where the caller has embeddings, likeness of meaning adds to both. A built-in's score has a
//! ceiling, which a specialist in the task's own field passes.

use std::collections::{BTreeMap, BTreeSet};

use super::examples::ELSEWHERE;
use super::search::Search;
use super::words::{fold, stem};
use super::{Candidate, Fit, GENERALIST, Kind, Lesson, Origin, Ranking, Specialist, Task, spoken_name};
use crate::language::Language;

const MOST_CANDIDATES: usize = 5;
const MOST_LESSONS: usize = 500;

/// The weights of a match in the name, the description and the prompt.
const WORDS_ALONE: [f32; 3] = [0.14, 0.12, 0.07];
const WORDS_BESIDE_MEANING: [f32; 3] = [0.028, 0.02, 0.025];
/// A field or a kind of work is a guess, beside the user's own words.
const FIELD_WEIGHT: f32 = 1.0;
const TRADE_WEIGHT: f32 = 1.2;
/// What other rosters call each built-in's kind of work.
const TRADES: [(&str, &str); 6] = [
    ("architect", "architecture"),
    ("reviewer", "review code"),
    ("tester", "test automation"),
    ("debugger", "debug bug"),
    ("writer", "documentation writer"),
    ("devops", "devops deployment"),
];

/// A built-in's strength is that of its triggers, plus these times the likeness of wording and of meaning.
const WORDING_WEIGHT: f32 = 0.4;
const MEANING_WEIGHT: f32 = 20.0;
/// A translation is only a list of words, so both count for less.
const TRANSLATED: f32 = 0.4;
/// The generalist leads until another has a real sign.
const HEAD_START: f32 = 0.5;

const BUILT_IN_FLOOR: f32 = 0.1;
/// Alone, and beside a roster so large that it surely has someone for the task.
const BUILT_IN_CEILINGS: (f32, f32) = (0.5, 0.24);
/// The size of roster that is halfway between the two.
const HALF_ROSTER: f32 = 20.0;
/// The strength that is halfway from the floor to the ceiling.
const HALF_STRENGTH: f32 = 5.0;

/// A wide lead: between two built-ins in strength, and otherwise in score.
const CLEAR_STRENGTH: f32 = 3.0;
const CLEAR_LEAD: f32 = 0.16;
/// Below this score, a specialist has little to do with the task.
const NO_FIT: f32 = 0.3;
/// From this likeness to the examples that are not about software, a task may be one of them.
const LIKE_ELSEWHERE: f32 = 0.16;

/// The share of words that a task must have in common with a lesson for it to count at all.
const LESSON_LIKENESS: f32 = 0.35;
const LESSON_WEIGHT: f32 = 2.0;

/// Needs no model and no file, and is built in milliseconds.
#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
pub struct Index {
    entries: Vec<Entry>,
    search: Search,
    /// Oldest first: a task's terms, and the entry that it was given to.
    lessons: Vec<(BTreeSet<String>, usize)>,
}

/// Cosines between a task's embedding and others. Empty where there are no embeddings.
#[derive(Debug, Clone, Default)]
pub struct Likeness<'a> {
    /// To each specialist's [`summary`], by name.
    pub specialists: BTreeMap<&'a str, f32>,
    /// To the centre of each label's [`examples`](super::examples), seen from the centre of all of them.
    pub examples: BTreeMap<&'a str, f32>,
}

/// How strongly a task points to each built-in, by name.
type Strengths = BTreeMap<&'static str, f32>;

#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
struct Entry {
    name: String,
    is_built_in: bool,
}

struct Scored<'a> {
    entry: &'a Entry,
    score: f32,
    /// Its strength as a built-in, if that gave the score.
    strength: Option<f32>,
    reason: String,
}

impl Index {
    /// Skills are left out: they run only by name.
    pub fn new(specialists: &[Specialist]) -> Self {
        let specialists: Vec<_> = specialists.iter().filter(|listed| listed.kind == Kind::Specialist).collect();
        let entry = |specialist: &&Specialist| Entry {
            name: specialist.name.clone(),
            is_built_in: specialist.origin == Origin::BuiltIn,
        };
        Self {
            entries: specialists.iter().map(entry).collect(),
            search: Search::new(&specialists),
            lessons: Vec::new(),
        }
    }

    /// Tasks like this one will go to its specialist. Of two lessons that are as like a task, the later counts.
    pub fn teach(&mut self, lesson: &Lesson) {
        if let Some(entry) = self.entries.iter().position(|entry| entry.name == lesson.specialist) {
            self.lessons.push((Task::read(&lesson.task).terms, entry));
            self.lessons.drain(..self.lessons.len().saturating_sub(MOST_LESSONS));
        }
    }

    pub fn rank(&self, task: &Task, likeness: &Likeness) -> Ranking {
        let strengths = strengths(task, likeness);
        let weights = if likeness.specialists.is_empty() { WORDS_ALONE } else { WORDS_BESIDE_MEANING };
        let mut scored = self.by_words(&self.query(task, &strengths), weights);
        let others = self.entries.iter().filter(|entry| !entry.is_built_in).count() as f32;
        let (alone, crowded) = BUILT_IN_CEILINGS;
        let ceiling = alone + (crowded - alone) * others / (others + HALF_ROSTER);
        for one in &mut scored {
            one.score += likeness.specialists.get(one.entry.name.as_str()).unwrap_or(&0.0);
            one.weigh_as_built_in(task, &strengths, ceiling);
        }
        let lesson = self.nearest_lesson(task);
        if let Some((likeness, entry)) = lesson {
            let best = scored.iter().map(|one| one.score).fold(1.0, f32::max);
            scored[entry].score += best * LESSON_WEIGHT * (likeness - LESSON_LIKENESS);
            scored[entry].strength = None;
            scored[entry].reason = "you gave it a task like this one".into();
        }
        scored.sort_by(|one, other| other.score.total_cmp(&one.score));
        let fit = if lesson.is_none() && fits_nobody(task, likeness, &scored) { Fit::None } else { lead(&scored) };
        let candidate = |one: Scored| Candidate { name: one.entry.name.clone(), score: one.score, reason: one.reason };
        Ranking { candidates: scored.into_iter().take(MOST_CANDIDATES).map(candidate).collect(), fit }
    }

    fn by_words(&self, query: &BTreeMap<String, (String, f32)>, weights: [f32; 3]) -> Vec<Scored<'_>> {
        let mut shared = vec![Vec::new(); self.entries.len()];
        for (term, (word, weight)) in query {
            for (shared, parts) in shared.iter_mut().zip(self.search.scores(term)) {
                let score: f32 = parts.iter().zip(weights).map(|(score, part)| score * part * weight).sum();
                shared.extend((score > 0.0).then_some((score, word.as_str())));
            }
        }
        // A long task shares more words with every file.
        let length = (query.len() as f32 / 8.0).max(1.0).sqrt();
        let score = |(entry, mut shared): (_, Vec<(f32, &str)>)| {
            shared.sort_by(|one, other| other.0.total_cmp(&one.0));
            let words: Vec<_> = shared.iter().take(3).map(|(_, word)| *word).collect();
            let reason = if words.is_empty() {
                "no word in common".into()
            } else {
                format!("its file speaks of {}", words.join(", "))
            };
            Scored { entry, score: shared.iter().map(|(score, _)| score).sum::<f32>() / length, strength: None, reason }
        };
        self.entries.iter().zip(shared).map(score).collect()
    }

    /// Each stem to look for, with its word and its weight.
    fn query(&self, task: &Task, strengths: &Strengths) -> BTreeMap<String, (String, f32)> {
        let mut query = BTreeMap::new();
        let mut add = |word: &str, weight: f32| {
            let known = query.entry(stem(word).to_owned()).or_insert_with(|| (word.to_owned(), weight));
            known.1 = known.1.max(weight);
        };
        task.words.iter().for_each(|word| add(word, 1.0));
        // Speech recognition writes "type script" and "fast API".
        let joined = task.words.windows(2).map(|pair| pair.concat());
        joined.filter(|word| self.search.has_name(stem(word))).for_each(|word| add(&word, 1.0));
        task.fields.iter().flat_map(|field| field.split(' ')).for_each(|word| add(word, FIELD_WEIGHT));
        let strongest = strengths.values().copied().fold(0.0, f32::max);
        for (_, words) in TRADES.iter().filter(|(name, _)| strengths[name] == strongest) {
            words.split(' ').for_each(|word| add(word, TRADE_WEIGHT * share(strongest)));
        }
        query
    }

    fn nearest_lesson(&self, task: &Task) -> Option<(f32, usize)> {
        let likeness = |terms: &BTreeSet<String>| {
            2.0 * terms.intersection(&task.terms).count() as f32 / (terms.len() + task.terms.len()).max(1) as f32
        };
        let lessons = self.lessons.iter().map(|(terms, entry)| (likeness(terms), *entry));
        lessons.filter(|(likeness, _)| *likeness > LESSON_LIKENESS).max_by(|one, other| one.0.total_cmp(&other.0))
    }
}

impl Scored<'_> {
    /// The user's own version of a built-in gets the better of the two scores.
    fn weigh_as_built_in(&mut self, task: &Task, strengths: &Strengths, ceiling: f32) {
        let name = self.entry.name.to_lowercase();
        let Some(&strength) = strengths.get(name.as_str()) else { return };
        let score = BUILT_IN_FLOOR + (ceiling - BUILT_IN_FLOOR) * share(strength);
        if self.entry.is_built_in || score > self.score {
            self.reason = match task.signs.get(name.as_str()) {
                Some(sign) => format!("the task has its trigger \"{}\"", sign.phrases[0].replace(['^', '*'], "")),
                None if strength > HEAD_START => "the task is like its examples".into(),
                None => "little points to it".into(),
            };
            (self.score, self.strength) = (score, Some(strength));
        }
    }
}

fn strengths(task: &Task, likeness: &Likeness) -> Strengths {
    let trust = if task.is_translated { TRANSLATED } else { 1.0 };
    let strength = |(&name, wording): (&&'static str, &f32)| {
        let examples = WORDING_WEIGHT * wording + MEANING_WEIGHT * likeness.examples.get(name).unwrap_or(&0.0);
        (name, task.triggers(name) + trust * examples + if name == GENERALIST { HEAD_START } else { 0.0 })
    };
    task.wording.iter().filter(|(name, _)| **name != ELSEWHERE).map(strength).collect()
}

/// Between -1 and 1.
fn share(strength: f32) -> f32 {
    strength / (strength.abs() + HALF_STRENGTH)
}

/// Takes a sign that the task is about something else: unknown words alone may be the project's own.
fn fits_nobody(task: &Task, likeness: &Likeness, scored: &[Scored]) -> bool {
    let nearest = likeness.examples.iter().max_by(|one, other| one.1.total_cmp(other.1));
    let has_its_words = task.triggers(ELSEWHERE) > 0.0;
    let is_elsewhere = nearest.map_or(has_its_words && task.fields.is_empty(), |(label, likeness)| {
        *label == ELSEWHERE
            && (has_its_words || (*likeness >= LIKE_ELSEWHERE && task.strongest_trigger() < CLEAR_STRENGTH))
    });
    let is_wanted = |one: &Scored| one.strength.is_none() && one.score >= NO_FIT;
    scored.is_empty() || (is_elsewhere && task.triggers("software") == 0.0 && !scored.iter().any(is_wanted))
}

fn lead(scored: &[Scored]) -> Fit {
    let [first, others @ ..] = scored else { return Fit::None };
    let is_far_behind = |other: &Scored| match (first.strength, other.strength) {
        (Some(first), Some(other)) => first - other >= CLEAR_STRENGTH,
        (Some(_), None) => first.score - other.score >= CLEAR_LEAD / 3.0,
        (None, _) => first.score - other.score >= CLEAR_LEAD,
    };
    if others.iter().all(is_far_behind) { Fit::Clear } else { Fit::Narrow }
}

/// The text that stands for a specialist when it is embedded, in English as far as the glossaries go.
pub fn summary(specialist: &Specialist) -> String {
    let text = format!("{}: {}", spoken_name(specialist, Language::English), specialist.description);
    super::task::translation(&fold(&text)).unwrap_or(text)
}
