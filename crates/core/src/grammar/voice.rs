//! Commands about the voice that sayso speaks with.

use super::Command;
use super::matcher::{self, Found};
use super::phrasebook::Meaning::{self, Built};
use crate::language::Language;
use crate::voices::{DEFAULT_VOICE, Gender, Loudness, Wish};

#[derive(Debug, Clone, PartialEq, Eq)]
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
    let language = tagged(found, [("en", Language::English), ("ko", Language::Korean)]);
    let gender = tagged(found, [("female", Gender::Female), ("male", Gender::Male)]);
    let name = found.name().or_else(|| found.text()).or_else(|| found.has("default").then(|| DEFAULT_VOICE.into()));
    Some(Command::Voice(VoiceCommand::Change(language, Wish { name, gender })))
});

fn tagged<T>(found: &Found, meanings: [(&str, T); 2]) -> Option<T> {
    meanings.into_iter().find_map(|(tag, meaning)| found.has(tag).then_some(meaning))
}
