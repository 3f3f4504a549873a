//! Answers to an open question.

use super::lexicon::Lexicon;
use super::matcher::{Capture, Matcher, is};
use super::phrasebook::Meaning::{self, Built};
use super::phrasebook::PHRASEBOOK;
use super::utterance::Utterance;

/// Only the start of a longer label can be said in part.
const MOST_LABEL_WORDS: usize = 12;

/// Reads an utterance as the reply to a question whose choices, if it has any, are labelled `options`.
///
/// Nothing with a negation, a condition, a question mark or further words approves or chooses.
pub fn reply(utterance: &str, options: &[&str]) -> Reply {
    let utterance = Utterance::new(utterance);
    let plain = plain_reply(&utterance);
    let reply = choice(&utterance, options, &plain).unwrap_or_else(|| {
        // "Yeah" picks the option that is labelled "Yes".
        let same = options.iter().position(|label| plain_reply(&Utterance::new(label)) == plain);
        same.filter(|_| plain.commits() || plain == Reply::No).map_or(plain, Reply::Option)
    });
    if reply.commits() && utterance.has_question_mark() { Reply::Unclear } else { reply }
}

/// Whether the words are the whole of an option's label.
pub(crate) fn is_label(text: &str, label: &str) -> bool {
    let (utterance, labels) = (Utterance::new(text), [label]);
    let found = Matcher::new(&utterance).with_names(Lexicon::of(&labels)).whole("option-by-name");
    found.is_some() && !utterance.has_question_mark()
}

/// A yes or no with nothing added.
pub(crate) fn is_bare_reply(text: &str) -> bool {
    let reply = reply(text, &[]);
    reply.approves() || reply == Reply::No
}

/// A yes that is expressly for this once.
pub(crate) fn is_only_once(text: &str) -> bool {
    is("for-once", text)
}

/// More than the action that is asked about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Grant {
    /// "Accept all edits", for this task.
    Edits,
    /// "Yes to all", for this task.
    Routine,
    /// "Always work like that here".
    RoutineForGood,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Reply {
    Yes,
    YesForTask,
    Always,
    Grant(Grant),
    /// The stronger word that a destructive action needs.
    Confirm,
    No,
    /// A refusal, and what to do instead.
    NoInstead(String),
    /// A yes with a condition or any other words after it. It approves only if they restate the action.
    YesBut(String),
    /// Counted from zero, and always one of the options given.
    Option(usize),
    YouDecide,
    /// Sounds like an attempt at an answer.
    Unclear,
    Unrelated,
}

impl Reply {
    pub fn approves(&self) -> bool {
        matches!(self, Self::Yes | Self::YesForTask | Self::Always | Self::Grant(_) | Self::Confirm)
    }

    fn commits(&self) -> bool {
        self.approves() || matches!(self, Self::Option(_))
    }
}

pub(crate) const NO_INSTEAD: Meaning<Reply> = Built(|found| found.text().map(Reply::NoInstead));
pub(crate) const YES_BUT: Meaning<Reply> = Built(|found| found.text().map(Reply::YesBut));

fn plain_reply(utterance: &Utterance) -> Reply {
    Matcher::new(utterance).look_up(&PHRASEBOOK.replies).unwrap_or(Reply::Unrelated)
}

/// The option that is meant. A label, even in part, wins over a bare number that could be a position.
fn choice(utterance: &Utterance, options: &[&str], plain: &Reply) -> Option<Reply> {
    let named = |names, rule| {
        let found = Matcher::new(utterance).with_names(names).whole(rule)?;
        found.captures.iter().find_map(|capture| match capture {
            Capture::Name(_, index) => Some(*index),
            _ => None,
        })
    };
    let named_in_part = |rule| {
        let fits = |index: &usize| {
            let mut names = Lexicon::default();
            names.add(options[*index], parts(options[*index]));
            // A label that is itself an approval must be said in full.
            named(names, rule).is_some() && !plain_reply(&Utterance::new(options[*index])).commits()
        };
        match (0..options.len()).filter(fits).collect::<Vec<_>>()[..] {
            [] => None,
            [index] => Some(Reply::Option(index)),
            _ => Some(Reply::Unclear),
        }
    };
    let position = |number: usize| (1..=options.len()).contains(&number).then(|| number - 1);
    let amount = |number| options.iter().position(|label| label.split(' ').any(|word| word.parse() == Ok(number)));
    let numbered = |rule, index: &dyn Fn(usize) -> Option<usize>| {
        let number = Matcher::new(utterance).whole(rule)?.number().unwrap_or(options.len());
        Some(index(number).map_or(Reply::Unclear, Reply::Option))
    };
    (named(Lexicon::of(options), "option-by-name").map(Reply::Option))
        .or_else(|| numbered("option-by-position", &position))
        .or_else(|| named_in_part("option-by-name"))
        .or_else(|| numbered("option-by-amount", &|number| amount(number).or_else(|| position(number))))
        .or_else(|| numbered("option-by-ordinal", &position))
        .or_else(|| (*plain == Reply::Unrelated).then(|| named_in_part("option-by-sound"))?)
}

/// The runs of a label's words that can stand for it. "Cache" cannot stand for "No cache".
fn parts(label: &str) -> Vec<&str> {
    let words = label.split([' ', '(', ')', '/', ',']).filter(|word| !word.is_empty()).take(MOST_LABEL_WORDS);
    let spans: Vec<_> = words
        .map(|word| {
            let start = word.as_ptr().addr() - label.as_ptr().addr();
            start..start + word.len()
        })
        .collect();
    let negation = spans.iter().position(|span| is("negation", &label[span.clone()]));
    let mut parts = vec![label];
    for first in 0..spans.len() {
        for last in first..spans.len() {
            let part = &label[spans[first].start..spans[last].end];
            let keeps_sense = negation.is_none_or(|negation| (first..=last).contains(&negation));
            if keeps_sense && (first < last || !is("function-word", part)) {
                parts.push(part);
            }
        }
    }
    parts
}
