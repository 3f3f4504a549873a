//! The languages that sayso speaks. Each has a folder here with all of its phrases and sentences.

pub(crate) mod en;
pub(crate) mod fr;
pub(crate) mod ko;
mod sentence;
mod template;

use serde::{Deserialize, Serialize};

pub(crate) use sentence::Sentence;
pub use template::fill;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Language {
    #[default]
    #[serde(rename = "en")]
    English,
    #[serde(rename = "ko")]
    Korean,
}

impl Language {
    pub const ALL: [Self; 2] = [Self::English, Self::Korean];

    pub fn code(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Korean => "ko",
        }
    }

    pub fn from_code(code: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|language| language.code() == code)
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
