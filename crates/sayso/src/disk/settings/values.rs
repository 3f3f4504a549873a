//! The kinds of value that settings and flags share.

use std::time::Duration;

use sayso_core::language::Language;
use serde::Deserialize;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum LanguageSetting {
    /// English
    #[default]
    En,
    /// Korean
    Ko,
    /// Whichever of them is spoken
    Auto,
}

impl LanguageSetting {
    pub fn fixed(self) -> Option<Language> {
        match self {
            Self::En => Some(Language::English),
            Self::Ko => Some(Language::Korean),
            Self::Auto => None,
        }
    }
}

/// A time limit, where 0 stands for none.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
pub struct Seconds(Duration);

impl Seconds {
    const YEAR: f64 = 365.0 * 24.0 * 3600.0;

    pub const fn new(seconds: u64) -> Self {
        Self(Duration::from_secs(seconds))
    }

    pub const fn millis(milliseconds: u64) -> Self {
        Self(Duration::from_millis(milliseconds))
    }

    pub fn limit(self) -> Option<Duration> {
        (!self.0.is_zero()).then_some(self.0)
    }
}

impl TryFrom<f64> for Seconds {
    type Error = &'static str;

    fn try_from(seconds: f64) -> Result<Self, Self::Error> {
        let within = (0.0..=Self::YEAR).contains(&seconds);
        within
            .then(|| Self(Duration::from_secs_f64(seconds)))
            .ok_or("expected seconds, up to a year, or 0 for no limit")
    }
}

impl From<Option<Language>> for LanguageSetting {
    fn from(language: Option<Language>) -> Self {
        match language {
            Some(Language::English) => Self::En,
            Some(Language::Korean) => Self::Ko,
            None => Self::Auto,
        }
    }
}

/// The core and the speech crate do not know each other, so each names the languages itself.
pub fn speech_language(language: Language) -> sayso_speech::Language {
    match language {
        Language::English => sayso_speech::Language::English,
        Language::Korean => sayso_speech::Language::Korean,
    }
}
