//! Commands about the voice that sayso speaks with.

use serde::{Deserialize, Serialize};

use super::Command;
use super::matcher;
use super::phrasebook::Meaning::{self, Built};
use crate::language::Language;
use crate::voices::{DEFAULT_VOICE, Gender, Loudness, Wish};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum VoiceCommand {
    /// Without a language, it is for the one being spoken.
    Change(Option<Language>, Wish),
    Which,
    Volume(Loudness),
    RecordSample,
    CancelSample,
    SampleStatus,
    ForgetSample,
}

/// Whether the words say that the voice is the speaker's own.
pub fn claims_voice(text: &str) -> bool {
    matcher::is("own-voice", text)
}

pub(crate) const CHANGE_VOICE: Meaning<Command> = Built(|found| {
    let language = Language::ALL.into_iter().find(|language| found.has(language.code()));
    let gender = [("female", Gender::Female), ("male", Gender::Male)]
        .into_iter()
        .find_map(|(tag, it)| found.has(tag).then_some(it));
    let name = found.name().or_else(|| found.text()).or_else(|| found.has("default").then(|| DEFAULT_VOICE.into()));
    Some(Command::Voice(VoiceCommand::Change(language, Wish { name, gender })))
});
