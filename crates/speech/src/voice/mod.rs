//! Text into sound.

mod cooldown;
mod espeak;
mod kokoro;
pub mod outside;
mod piper;
mod piper_files;
mod reading;
mod selection;
mod text;
mod trim;

pub use kokoro::try_kokoro;
pub(crate) use reading::{InHand, Reading};
pub(crate) use selection::Request;
pub use selection::{Replaced, Voices};
pub(crate) use text::SENTENCE_PAUSE;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::Path;
use std::thread;

use crate::{Error, Language};

/// Speeds outside this range are taken as its nearest end.
pub const SPEEDS: RangeInclusive<f32> = 0.5..=2.5;
pub const VOLUMES: RangeInclusive<f32> = 0.1..=2.0;
pub const ESPEAK: &str = espeak::PROGRAM;
pub const KOKORO: &str = "kokoro";

#[derive(Debug, Clone, Default)]
pub struct VoiceSettings {
    /// A Piper voice by name or `.onnx` path, "kokoro", "espeak-ng", or an outside engine. Left out, the default.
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

    /// Whether a phrase's first sound comes before the rest is made. Otherwise it is given a clause at a time.
    fn streams(&self) -> bool {
        true
    }

    /// For one that does not stream: its last steps were so slow that its listener would be left waiting.
    fn is_behind(&self) -> bool {
        false
    }

    /// Fails if this machine is too slow for it.
    fn audition(&self) -> Result<(), Error> {
        Ok(())
    }
}

pub type Chunks<'a> = Box<dyn Iterator<Item = Result<Vec<f32>, Error>> + 'a>;

pub fn built_in_voice(language: Language) -> &'static str {
    match language {
        Language::English => "en_US-ljspeech-medium",
        Language::Korean => ESPEAK,
    }
}

/// Whether the name has the form of one that sayso runs itself: a Piper voice, Kokoro or espeak-ng.
pub fn is_local_voice(name: &str) -> bool {
    name == ESPEAK || piper_files::is_name(name) || kokoro::speaker_of(name).is_some()
}

/// The first sound waits for these. They take over each other's work if a build has one's core.
fn threads() -> usize {
    thread::available_parallelism().map_or(1, |cores| cores.get().min(4))
}

fn unusable(path: &Path, problem: impl Display) -> Error {
    Error::Voice(format!(
        "cannot run the voice {}: {problem}. Choose another voice, or delete the file if it is damaged",
        path.display()
    ))
}
