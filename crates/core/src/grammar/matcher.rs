//! Matches patterns against an utterance.
//!
//! All readings advance together, best first, and only the best that reaches each position is kept. So nothing
//! backtracks, and the limits below bound the work however long the utterance is.

use std::iter::successors;

use super::dispatch::Role;
use super::lexicon::Lexicon;
use super::pattern::Pattern;
use super::phrasebook::{Meaning, PHRASEBOOK, Table};
use super::utterance::{Gap, Utterance};
use crate::language::is_hangul;

/// What follows free text is a short fixed phrase, so free text ends within this many letters of the end.
const LONGEST_ENDING: usize = 64;
const MOST_REPEATS: usize = 32;
const MOST_ASIDES: usize = 3;
const MOST_DIGITS: usize = 3;
const LONGEST_WORD: usize = 48;

pub(super) struct Matcher<'a> {
    utterance: &'a Utterance<'a>,
    names: Lexicon<&'a str>,
    projects: Lexicon<&'a str>,
    voices: Lexicon<&'a str>,
    tasks: Lexicon<&'a str>,
    cast: &'a [(Role, Lexicon<String>)],
    /// For each position, where the aside that starts there ends.
    aside_ends: Vec<Option<usize>>,
}

/// What a phrase captured, in the order in which it was said.
pub(crate) struct Found<'a> {
    pub(super) captures: Vec<Capture<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Capture<'a> {
    Text(&'a str),
    Tag(&'a str),
    Number(usize),
    /// The lexicon's key and its index there.
    Name(&'a str, usize),
    Project(&'a str),
    Cast(Role, &'a str),
    /// Where the text that is being kept began.
    Opened(usize),
}

#[derive(Clone, Default)]
struct Reading<'a> {
    at: usize,
    captures: Vec<Capture<'a>>,
}

impl<'a> Matcher<'a> {
    pub fn new(utterance: &'a Utterance<'a>) -> Self {
        let aside_end = |at| PHRASEBOOK.asides.iter().find_map(|aside| utterance.after(at, aside));
        let aside_ends = (0..=utterance.len()).map(|at| utterance.is_boundary(at).then(|| aside_end(at))?).collect();
        let (names, projects, voices, tasks) = Default::default();
        Self { utterance, names, projects, voices, tasks, cast: &[], aside_ends }
    }

    pub fn with_names(self, names: Lexicon<&'a str>) -> Self {
        Self { names, ..self }
    }

    pub fn with_projects(self, projects: Lexicon<&'a str>) -> Self {
        Self { projects, ..self }
    }

    pub fn with_voices(self, voices: Lexicon<&'a str>) -> Self {
        Self { voices, ..self }
    }

    pub fn with_tasks(self, tasks: Lexicon<&'a str>) -> Self {
        Self { tasks, ..self }
    }

    pub fn with_cast(self, cast: &'a [(Role, Lexicon<String>)]) -> Self {
        cast.iter().for_each(|(_, names)| names.begin_utterance());
        Self { cast, ..self }
    }

    /// The meaning of the first entry that accounts for the whole utterance.
    pub fn look_up<T: Clone>(&self, table: &'a Table<T>) -> Option<T> {
        let mut starts = self.advance(&table.opening, &[Reading::default()]);
        // Free text at the start keeps words that only look like fillers: "no caching, but plan it first".
        starts.sort_by_key(|start| start.at);
        starts.iter_mut().for_each(|start| start.captures.clear());
        table.entries.iter().find_map(|(meaning, pattern)| {
            let found = self.complete(pattern, &starts)?;
            match meaning {
                Meaning::Is(value) => Some(value.clone()),
                Meaning::Built(build) => build(&found),
            }
        })
    }

    /// What the named rule captures, if it accounts for the whole utterance.
    pub fn whole(&self, rule: &str) -> Option<Found<'a>> {
        self.complete(PHRASEBOOK.rule(rule), &[Reading::default()])
    }

    /// What the named rule captures at the first word where it fits.
    pub fn anywhere(&self, rule: &str) -> Option<Found<'a>> {
        self.everywhere(rule).next()
    }

    /// The same, at each such word.
    pub fn everywhere(&self, rule: &str) -> impl Iterator<Item = Found<'a>> {
        let (rule, starts) =
            (PHRASEBOOK.rule(rule), self.utterance.words(0..self.utterance.len()).map(|word| word.start));
        let fits = move |at| self.advance(rule, &[Reading { at, captures: Vec::new() }]).into_iter().next();
        starts.filter_map(fits).map(|reading| Found { captures: reading.captures })
    }

    /// Where `pattern` may end, if it begins at `at`.
    pub fn ends(&self, pattern: &'a Pattern, at: usize) -> impl Iterator<Item = usize> {
        self.advance(pattern, &[Reading { at, captures: Vec::new() }]).into_iter().map(|reading| reading.at)
    }

    fn complete(&self, pattern: &'a Pattern, starts: &[Reading<'a>]) -> Option<Found<'a>> {
        let reading = self.advance(pattern, starts).into_iter().find(|reading| reading.at == self.utterance.len())?;
        Some(Found { captures: reading.captures })
    }

    fn advance(&self, pattern: &'a Pattern, from: &[Reading<'a>]) -> Vec<Reading<'a>> {
        let mut reached = Vec::new();
        self.advance_into(pattern, from, &mut reached);
        reached
    }

    fn advance_into(&self, pattern: &'a Pattern, from: &[Reading<'a>], reached: &mut Vec<Reading<'a>>) {
        match pattern {
            Pattern::Rule(index) => self.advance_into(PHRASEBOOK.rule_at(*index), from, reached),
            Pattern::Either(choices) => choices.iter().for_each(|choice| self.advance_into(choice, from, reached)),
            Pattern::Sequence(parts) => self.advance_through(parts, from, reached),
            Pattern::Repeated(part) => {
                let mut rounds = vec![self.advance(part, from)];
                while let Some(last) = rounds.last().filter(|last| !last.is_empty() && rounds.len() < MOST_REPEATS) {
                    let mut next = self.advance(part, last);
                    next.retain(|new| rounds.iter().flatten().all(|old| old.at != new.at));
                    rounds.push(next);
                }
                rounds.iter().rev().flatten().for_each(|reading| reading.reach(reading.at, None, reached));
            }
            Pattern::Kept(part) => {
                let mut opened = Vec::new();
                from.iter()
                    .for_each(|reading| reading.reach(reading.at, Some(Capture::Opened(reading.at)), &mut opened));
                for mut reading in self.advance(part, &opened) {
                    for capture in &mut reading.captures {
                        if let Capture::Opened(start) = *capture
                            && start < reading.at
                        {
                            *capture = Capture::Text(self.utterance.as_written(start..reading.at));
                        }
                    }
                    reading.reach(reading.at, None, reached);
                }
            }
            Pattern::Word(word) => {
                for reading in from {
                    let mut starts = successors(Some(reading.at), |&at| self.aside_ends[at]).take(MOST_ASIDES + 1);
                    if let Some(end) = starts.find_map(|at| self.utterance.after(at, word)) {
                        reading.reach(end, None, reached);
                    }
                }
            }
            _ => from.iter().for_each(|reading| self.step(pattern, reading, reached)),
        }
    }

    fn advance_through(&self, parts: &'a [Pattern], from: &[Reading<'a>], reached: &mut Vec<Reading<'a>>) {
        match parts {
            [] => from.iter().for_each(|reading| reading.reach(reading.at, None, reached)),
            [last] => self.advance_into(last, from, reached),
            [first, rest @ ..] => {
                let readings = self.advance(first, from);
                if !readings.is_empty() {
                    self.advance_through(rest, &readings, reached);
                }
            }
        }
    }

    fn step(&self, pattern: &'a Pattern, reading: &Reading<'a>, reached: &mut Vec<Reading<'a>>) {
        let (utterance, at) = (self.utterance, reading.at);
        let mut reach = |end, capture| reading.reach(end, capture, reached);
        match pattern {
            Pattern::Not(part) if self.advance(part, &[Reading { at, captures: Vec::new() }]).is_empty() => {
                reach(at, None);
            }
            Pattern::Gap(gap) if utterance.gap(at) >= *gap => reach(at, None),
            Pattern::End if at == utterance.len() => reach(at, None),
            Pattern::Tag(tag) => reach(at, Some(Capture::Tag(tag))),
            Pattern::Number(number) => reach(at, Some(Capture::Number(*number))),
            Pattern::FreeText if utterance.gap(at) >= Gap::Space => {
                let earliest = utterance.len().saturating_sub(LONGEST_ENDING).max(at + 1);
                (earliest..=utterance.len()).filter(|&end| utterance.is_boundary(end)).for_each(|end| reach(end, None));
            }
            Pattern::AnyWord if utterance.gap(at) >= Gap::Space => {
                for end in (at + 1..=utterance.len()).take(LONGEST_WORD).filter(|&end| utterance.is_boundary(end)) {
                    reach(end, None);
                    if utterance.gap(end) >= Gap::Space {
                        break;
                    }
                }
            }
            Pattern::Digits => {
                let mut number = 0;
                for (letter, end) in utterance.letters[at..].iter().zip(at + 1..).take(MOST_DIGITS) {
                    let Some(digit) = letter.value.to_digit(10) else { break };
                    number = number * 10 + digit as usize;
                    if utterance.is_boundary(end) {
                        return reach(end, Some(Capture::Number(number)));
                    }
                }
            }
            Pattern::Name { by_sound } => {
                for (end, index) in self.names.find(utterance, at, *by_sound) {
                    reach(end, Some(Capture::Name(self.names.keys()[index], index)));
                }
            }
            Pattern::Project => {
                for (end, index) in self.projects.find(utterance, at, true) {
                    reach(end, Some(Capture::Project(self.projects.keys()[index])));
                }
            }
            Pattern::Voice | Pattern::Task => {
                let names = if matches!(pattern, Pattern::Task) { &self.tasks } else { &self.voices };
                for (end, index) in names.find(utterance, at, true) {
                    reach(end, Some(Capture::Name(names.keys()[index], index)));
                }
            }
            Pattern::Cast(role) => {
                // A foreign name has no one spelling in Hangul.
                let by_sound = utterance.letters.get(at).is_some_and(|letter| is_hangul(letter.value));
                for (_, names) in self.cast.iter().filter(|(listed, _)| listed == role) {
                    for (end, index) in names.find(utterance, at, by_sound) {
                        reach(end, Some(Capture::Cast(*role, &names.keys()[index])));
                    }
                }
            }
            _ => {}
        }
    }
}

impl<'a> Reading<'a> {
    fn reach(&self, at: usize, capture: Option<Capture<'a>>, reached: &mut Vec<Self>) {
        if reached.iter().all(|better| better.at != at) {
            reached.push(Self { at, captures: self.captures.iter().copied().chain(capture).collect() });
        }
    }
}

impl Found<'_> {
    pub(super) fn text(&self) -> Option<String> {
        self.texts().next()
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = String> {
        self.captures.iter().filter_map(|capture| match capture {
            Capture::Text(text) => Some((*text).to_owned()),
            _ => None,
        })
    }

    pub(super) fn name(&self) -> Option<String> {
        self.captures.iter().find_map(|capture| match capture {
            Capture::Name(name, _) | Capture::Project(name) => Some((*name).to_owned()),
            _ => None,
        })
    }

    pub(super) fn number(&self) -> Option<usize> {
        self.captures.iter().find_map(|capture| match capture {
            Capture::Number(number) => Some(*number),
            _ => None,
        })
    }

    pub(super) fn has(&self, tag: &str) -> bool {
        self.captures.contains(&Capture::Tag(tag))
    }
}

/// Whether the named rule accounts for the whole of `text`.
pub(super) fn is(rule: &str, text: &str) -> bool {
    Matcher::new(&Utterance::new(text)).whole(rule).is_some()
}

/// Whether the named rule fits from some word of `text` on.
pub(super) fn holds(rule: &str, text: &str) -> bool {
    Matcher::new(&Utterance::new(text)).anywhere(rule).is_some()
}
