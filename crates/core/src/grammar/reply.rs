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
    let reply = choice(&utterance, options).unwrap_or_else(|| {
        let reply = plain_reply(&utterance);
        // "Yeah" picks the option that is labelled "Yes".
        let same = options.iter().position(|label| plain_reply(&Utterance::new(label)) == reply);
        same.filter(|_| reply.commits() || reply == Reply::No).map_or(reply, Reply::Option)
    });
    if reply.commits() && utterance.has_question_mark() { Reply::Unclear } else { reply }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Reply {
    Yes,
    YesForTask,
    Always,
    /// The stronger word that a destructive action needs.
    Confirm,
    No,
    /// A refusal, and what to do instead.
    NoInstead(String),
    /// A yes with a condition or any other words after it. Never an approval.
    YesBut(String),
    /// Counted from zero, and always one of the options given.
    Option(usize),
    YouDecide,
    /// Sounds like an attempt at an answer.
    Unclear,
    Unrelated,
}

impl Reply {
    fn commits(&self) -> bool {
        matches!(self, Self::Yes | Self::YesForTask | Self::Always | Self::Confirm | Self::Option(_))
    }
}

pub(crate) const NO_INSTEAD: Meaning<Reply> = Built(|found| found.text().map(Reply::NoInstead));
pub(crate) const YES_BUT: Meaning<Reply> = Built(|found| found.text().map(Reply::YesBut));

fn plain_reply(utterance: &Utterance) -> Reply {
    Matcher::new(utterance).look_up(&PHRASEBOOK.replies).unwrap_or(Reply::Unrelated)
}

/// The option that is named in full, by number, in part or by sound, in that order of trust.
fn choice(utterance: &Utterance, options: &[&str]) -> Option<Reply> {
    let named = |names, rule| {
        let found = Matcher { names, ..Matcher::new(utterance) }.whole(rule)?;
        found.captures.iter().find_map(|capture| match capture {
            Capture::Name(_, index) => Some(*index),
            _ => None,
        })
    };
    if let Some(index) = named(Lexicon::of(options), "option-by-name") {
        return Some(Reply::Option(index));
    }
    if let Some(reply) = numbered(utterance, options) {
        return Some(reply);
    }
    ["option-by-name", "option-by-sound"].into_iter().find_map(|rule| {
        let fits = |index: &usize| {
            let mut names = Lexicon::default();
            names.add(options[*index], parts(options[*index]));
            named(names, rule).is_some()
        };
        let may_be_misheard = rule == "option-by-name" || plain_reply(utterance) == Reply::Unrelated;
        match (0..options.len()).filter(|index| may_be_misheard && fits(index)).collect::<Vec<_>>()[..] {
            [] => None,
            [index] => Some(Reply::Option(index)),
            _ => Some(Reply::Unclear),
        }
    })
}

fn numbered(utterance: &Utterance, options: &[&str]) -> Option<Reply> {
    let found = Matcher::new(utterance).whole("option-by-number")?;
    let number = found.captures.iter().find_map(|capture| match capture {
        Capture::Number(number) => Some(*number),
        _ => None,
    });
    // Between "5 retries" and "2 retries", a bare "two" is an amount and not a position.
    let states_it = |label: &&str| label.split_whitespace().any(|word| number.is_some() && word.parse().ok() == number);
    let amount = options.iter().position(states_it).filter(|_| found.has("bare"));
    let index = amount.or(number.unwrap_or(options.len()).checked_sub(1)).filter(|index| *index < options.len());
    Some(index.map_or(Reply::Unclear, Reply::Option))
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
