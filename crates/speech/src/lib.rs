//! Listening and speaking, on this machine. Knows nothing of agents or rooms.

pub mod audio;
mod detector;
mod error;
mod http;
mod intonation;
mod language;
mod lexicon;
mod listening;
#[cfg(test)]
#[path = "../../../fuzz/mangle.rs"]
mod mangle;
mod models;
mod priority;
mod recognition;
mod scheduler;
mod speaker;
mod vocabulary;
mod voice;

pub use detector::Sensitivity;
pub use error::Error;
pub use intonation::Intonation;
pub use language::Language;
pub use listening::{Hearing, ListenSettings, Listener};
pub use models::{Download, Models};
pub use priority::lower_priority;
pub use recognition::parakeet::{PARAKEET, fetch_parakeet, has_parakeet};
pub use recognition::processor::{InstructionSet, instruction_sets};
pub use recognition::{Recognizer, RecognizerSettings, Server, suits_parakeet};
pub use scheduler::{Cancel, Priority, Scheduler, Slot};
pub use speaker::{Cue, Outlet, Playback, Sound, Speaker};
pub use vocabulary::Vocabulary;
pub use voice::outside::{Engine, EngineSettings, Engines, Gender, PRESETS, Preset, SampleUse, preset_named};
pub use voice::{
    Chunks, Clip, ESPEAK, KOKORO, Replaced, SPEEDS, VOLUMES, Voice, VoiceSettings, Voices, built_in_voice,
    is_local_voice, try_kokoro,
};

/// Audio between the parts is mono `f32` at this rate, unless it carries its own.
pub const RATE: u32 = 16_000;
