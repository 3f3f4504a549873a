//! What a room and its host say to each other about voices. The host knows the voices; the room asks the user.

use serde::{Deserialize, Serialize};

use crate::language::Language;

/// A voice that can be asked for by name.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct VoiceName {
    pub name: String,
    pub aliases: Vec<String>,
}

/// The name of each language's built-in voice.
pub const DEFAULT_VOICE: &str = "default";

/// With neither a name nor a gender, the most natural voice is wanted.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wish {
    pub name: Option<String>,
    pub gender: Option<Gender>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gender {
    Female,
    Male,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Candidate {
    pub language: Language,
    /// As the settings write it.
    pub name: String,
    pub label: String,
    /// What the user must agree to first.
    pub terms: Option<Terms>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Terms {
    /// Who would receive all that is spoken.
    Cloud(String),
    Licence {
        name: String,
        commercial: bool,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Loudness {
    Louder,
    Quieter,
}

/// "Say X as Y".
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pronunciation {
    pub written: String,
    /// `None` goes back to the usual way.
    pub spoken: Option<String>,
}

impl Pronunciation {
    const LONGEST: usize = 60;

    /// Neither may be a sentence, a secret or nothing, and a word must still be heard.
    pub fn is_fit(&self) -> bool {
        let is_fit = |text: &String| {
            (1..=Self::LONGEST).contains(&text.trim().chars().count())
                && !text.contains(char::is_control)
                && crate::secrets::redact(text) == *text
        };
        is_fit(&self.written) && self.spoken.iter().all(|it| is_fit(it) && it.contains(char::is_alphanumeric))
    }
}

/// The host answers each with [`News`], but for `Offer`, which it may pass over, `Remember` and `StopRecording`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum VoiceJob {
    Find(Language, Wish),
    /// Try it, and if it works, keep it.
    Use(Candidate),
    /// The language is in use, and this is a good moment to offer a better voice for it.
    Offer(Language),
    Describe(Language),
    Volume(Loudness),
    Remember(Pronunciation),
    /// The user has agreed to a sample: hold on to the sound of each utterance.
    Record,
    StopRecording,
    /// The last utterance is the voice sample.
    KeepSample,
    DescribeSample,
    ForgetSample,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum News {
    Found(Candidate),
    Offered(Candidate),
    NotFound,
    /// The voice of this label has nobody to clone.
    NeedsSample(String),
    /// More news follows, perhaps after a download.
    Loading,
    Changed(Candidate),
    NotChanged(String),
    Speaking {
        label: String,
        others: Vec<String>,
    },
    /// A voice failed, and the built-in one has taken over.
    Replaced {
        label: String,
        cause: String,
    },
    /// `None` if it goes no further.
    Volume(Option<Loudness>),
    Recording,
    /// Several people can be heard, and a key does not tell whose voice was agreed to.
    ConsentUnspoken,
    SampleKept,
    /// The label of a voice in use that the recorded sample has no bearing on.
    HasOwnSample(String),
    SampleTooShort,
    SampleTooLong,
    /// Not spoken by the person who agreed to it.
    SampleOfAnother,
    SampleNotKept(String),
    /// Its length in seconds, if there is one.
    Sample(Option<u64>),
    /// Whether there was one, or why it is still there.
    SampleForgotten(Result<bool, String>),
}
