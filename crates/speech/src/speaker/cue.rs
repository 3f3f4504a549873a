//! Short quiet tones that tell the user what is going on without a word.

use std::f32::consts::{PI, TAU};

use super::PLAYER_RATE;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cue {
    /// Listening has begun. On a local device it waits until the microphone gives real audio.
    Ready,
    Heard,
    Working,
}

impl Cue {
    pub(super) fn samples(self) -> Vec<f32> {
        // Each note is a pitch in hertz and a length in seconds.
        let (volume, notes): (f32, &[(f32, f32)]) = match self {
            Self::Ready => (0.09, &[(659.3, 0.08), (987.8, 0.12)]),
            Self::Heard => (0.06, &[(880.0, 0.06)]),
            Self::Working => (0.04, &[(523.3, 0.05), (0.0, 0.04), (523.3, 0.05)]),
        };
        let note = |&(pitch, length): &(f32, f32)| {
            (0..(length * PLAYER_RATE as f32) as usize).map(move |index| {
                let time = index as f32 / PLAYER_RATE as f32;
                volume * (PI * time / length).sin().powi(2) * (TAU * pitch * time).sin()
            })
        };
        notes.iter().flat_map(note).collect()
    }
}
