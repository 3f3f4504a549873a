//! Text into sound.

mod cooldown;
mod espeak;
pub mod outside;
mod piper;
mod piper_files;
mod reading;
mod selection;
mod text;
mod trim;

pub(crate) use reading::Reading;
pub(crate) use selection::Request;
pub use selection::{Replaced, Voices};
pub(crate) use text::SENTENCE_PAUSE;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::{Error, Language};

/// Speeds outside this range are taken as its nearest end.
pub const SPEEDS: RangeInclusive<f32> = 0.5..=2.5;
pub const VOLUMES: RangeInclusive<f32> = 0.1..=2.0;
pub const ESPEAK: &str = espeak::PROGRAM;

#[derive(Debug, Clone, Default)]
pub struct VoiceSettings {
    /// A Piper voice by name or `.onnx` path, "espeak-ng", or an outside engine. A language left out gets its default.
    pub by_language: BTreeMap<Language, String>,
}

/// Mono sound at its own rate.
#[derive(Debug, Clone, PartialEq)]
pub struct Clip {
    pub samples: Vec<f32>,
    pub rate: u32,
}

/// A speech engine that runs in this process.
pub trait Voice: Send + Sync {
    fn rate(&self) -> u32;

    /// Says one sentence, or a part of a long one. Waiting for another program belongs in this call, and computing in
    /// the iterator: each of its steps takes a turn on the scheduler.
    fn speak(&self, phrase: &str, speed: f32) -> Result<Chunks<'_>, Error>;
}

pub type Chunks<'a> = Box<dyn Iterator<Item = Result<Vec<f32>, Error>> + 'a>;

pub fn built_in_voice(language: Language) -> &'static str {
    match language {
        Language::English => "en_US-ljspeech-medium",
        Language::Korean => ESPEAK,
    }
}

/// Whether the name has the form of one that sayso runs itself: a Piper voice, or espeak-ng.
pub fn is_local_voice(name: &str) -> bool {
    name == ESPEAK || piper_files::is_name(name)
}
