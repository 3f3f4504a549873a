//! Commands about the voice that sayso speaks with.

use serde::{Deserialize, Serialize};

use super::Command;
use super::matcher;
use super::phrasebook::Meaning::{self, Built};
use crate::language::Language;
use crate::voices::{DEFAULT_VOICE, Gender, Loudness, Pronunciation, Wish};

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

/// More words than these are a request: "say what changed as briefly as you can".
const MOST_WRITTEN_WORDS: usize = 3;
const MOST_SPOKEN_WORDS: usize = 5;

pub(crate) const PRONOUNCE: Meaning<Command> = Built(|found| {
    let bare = |text: String| {
        let text = text.trim_end_matches(['.', ',', '!', '?']).trim_matches(['"', '\'', '`', '“', '”', '‘', '’']);
        text.trim().to_owned()
    };
    let mut texts = found.texts().map(bare);
    let (written, spoken) = (texts.next()?, texts.next());
    let is_short = |text: &str, most| found.has("typed") || text.split_whitespace().count() <= most;
    (is_short(&written, MOST_WRITTEN_WORDS) && spoken.iter().all(|it| is_short(it, MOST_SPOKEN_WORDS)))
        .then_some(Command::Pronounce(Pronunciation { written, spoken }))
});
