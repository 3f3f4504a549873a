//! What a language must supply for figures and names to be read in it.

use crate::Language;
use crate::english::English;
use crate::korean::Korean;
use crate::tables::Unit;
use crate::tokens::{Date, Number, Time};

/// The same words in English and in Korean.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Both(pub &'static str, pub &'static str);

impl Both {
    pub fn of(self, language: Language) -> &'static str {
        match language {
            Language::English => self.0,
            Language::Korean => self.1,
        }
    }
}

/// A number that measures something.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Amount<'a> {
    pub number: Number<'a>,
    /// The power of ten of a `k` or an `M`.
    pub scale: usize,
    pub unit: Option<&'static Unit>,
    /// "A 30 s timeout".
    pub is_adjective: bool,
}

pub(crate) trait Tongue {
    fn cardinal(&self, value: u64) -> String;
    fn ordinal(&self, value: u64) -> String;
    /// One at a time.
    fn digits(&self, digits: &str) -> String;
    /// A number that names something, as a year or a port does.
    fn label(&self, value: u64) -> String;
    /// The one digit of "ES6".
    fn digit_in_name(&self, digit: u64) -> String {
        self.cardinal(digit)
    }
    fn amount(&self, amount: Amount) -> String;
    fn fraction(&self, part: u64, whole: u64) -> String;
    fn out_of(&self, part: String, whole: String) -> String;
    fn date(&self, date: Date) -> String;
    /// `is_after_noon` is known if the time is written with AM or PM.
    fn time(&self, time: Time, is_after_noon: Option<bool>) -> String;
    fn letters(&self, letters: &str) -> String;
    /// One part of a name in the Latin alphabet, which no table knows.
    fn name(&self, part: &str) -> String;
}

impl Language {
    pub(crate) fn tongue(self) -> &'static dyn Tongue {
        match self {
            Self::English => &English,
            Self::Korean => &Korean,
        }
    }
}

pub(crate) fn has_vowel(word: &str) -> bool {
    !word.is_ascii() || word.contains(|letter: char| "aeiouy".contains(letter.to_ascii_lowercase()))
}
