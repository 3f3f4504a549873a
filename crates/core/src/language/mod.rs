//! The languages that sayso speaks. Each has a folder here with all of its phrases and sentences.

mod en;
mod fr;
mod ko;
mod sentence;
mod template;

use std::time::Duration;

use serde::{Deserialize, Serialize};

pub(crate) use sentence::Sentence;
pub(crate) use template::Slots;
pub use template::fill;

use crate::grammar::phrasebook::Phrases;
use crate::{permission, speakable};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Language {
    #[default]
    #[serde(rename = "en")]
    English,
    #[serde(rename = "ko")]
    Korean,
}

/// All that the core needs of a language.
pub(crate) struct Pack {
    pub code: &'static str,
    /// Says what the language is called.
    pub name: Sentence,
    pub phrases: &'static Phrases,
    pub sentences: fn(Sentence) -> &'static str,
    pub actions: &'static permission::Wording,
    pub speech: &'static speakable::Wording,
    /// What else it calls the built-in specialists and phases, the usual word first.
    pub names: &'static [(&'static str, &'static [&'static str])],
}

/// Of every language that is understood, which is more than are spoken.
pub(crate) fn phrases() -> impl Iterator<Item = &'static Phrases> {
    Language::ALL.into_iter().map(|language| language.pack().phrases).chain([&fr::phrases::PHRASES])
}

impl Language {
    pub const ALL: [Self; 2] = [Self::English, Self::Korean];

    pub(crate) fn pack(self) -> &'static Pack {
        match self {
            Self::English => &en::PACK,
            Self::Korean => &ko::PACK,
        }
    }

    pub fn code(self) -> &'static str {
        self.pack().code
    }

    pub fn from_code(code: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|language| language.code() == code)
    }

    /// "One request" or "3 requests".
    pub(crate) fn count(self, count: usize, one: Sentence, many: Sentence) -> String {
        if count == 1 { one } else { many }.with(self, &[("count", &count.to_string())])
    }

    /// "A minute" or "3 days", in the largest unit that is still close to the truth.
    pub(crate) fn span(self, time: Duration) -> String {
        let seconds = time.as_secs() as usize;
        match seconds / 60 {
            0 => self.count(seconds, Sentence::OneSecond, Sentence::Seconds),
            minutes @ ..120 => self.count(minutes, Sentence::OneMinute, Sentence::Minutes),
            minutes @ ..2880 => Sentence::Hours.with(self, &[("count", &((minutes + 30) / 60).to_string())]),
            minutes => Sentence::Days.with(self, &[("count", &((minutes + 720) / 1440).to_string())]),
        }
    }

    /// The language that `text` is written in, if it has any letters. Any Hangul decides, since Korean
    /// developers write identifiers in Latin letters and English speakers write none in Hangul.
    pub fn of(text: &str) -> Option<Self> {
        if text.chars().any(is_hangul) {
            Some(Self::Korean)
        } else {
            text.chars().any(char::is_alphabetic).then_some(Self::English)
        }
    }
}

pub(crate) fn is_hangul(letter: char) -> bool {
    ('가'..='힣').contains(&letter)
}
