//! Parakeet in this process: its files, and what a pass asks of it.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use sayso_parakeet::{Model, Names, Stream, Words};

use super::brief::{self, Verdict};
use super::whisper::Whisper;
use super::{GiveUp, Heard, LONGEST_PASS, Pass, catalog, machine};
use crate::detector::millis;
use crate::{Error, Language, Models};

/// Its name in the settings.
pub const PARAKEET: &str = "parakeet";
pub(super) const REPOSITORY: &str = "nvidia/parakeet-tdt-0.6b-v3";
/// The listener shortens pauses to well under this, so a longer gap between two words had speech in it.
const SKIPPED: usize = millis(1600);

/// Whether it can be loaded with no download.
pub fn has_parakeet(models: &Models) -> bool {
    fetch_parakeet(&models.clone().offline()).is_ok()
}

/// The paths of its weights and its tokenizer. Blocks while 2.5 GB are downloaded, unless that has been done.
pub fn fetch_parakeet(models: &Models) -> Result<(PathBuf, PathBuf), Error> {
    let tokenizer = models.fetch(REPOSITORY, "tokenizer.json")?;
    Ok((models.fetch_as_int8(REPOSITORY, "model.safetensors")?, tokenizer))
}

pub(super) struct Parakeet {
    model: Model,
    /// Hears a few doubtful words again. Unlike Parakeet, it can tell that a sound was not speech.
    second: Whisper,
}

/// What the passes over one utterance keep for each other. Clones share it.
#[derive(Clone, Default)]
pub(crate) struct Memory(Arc<Mutex<Option<Stream>>>);

impl Parakeet {
    pub fn load(models: &Models, threads: Option<usize>) -> Result<Self, Error> {
        let (weights, tokenizer) = fetch_parakeet(models)?;
        let model = Model::load(&weights, &tokenizer, threads.unwrap_or_else(machine::sharing_threads));
        let model = model.map_err(|error| {
            let folder = models.folder().join(REPOSITORY);
            Error::Model(format!("cannot load Parakeet: {error}. Delete {}, then run: sayso setup", folder.display()))
        })?;
        Ok(Self { model, second: Whisper::load(&catalog::locate(models, "base")?, threads)? })
    }

    /// `None` if `give_up` said so.
    pub fn hear(&self, pass: &Pass, give_up: GiveUp) -> Result<Option<Heard>, Error> {
        let Some(words) = self.words(pass, give_up) else { return Ok(None) };
        let heard = |text: &str| Heard {
            text: text.to_owned(),
            language: Language::English,
            doubt: words.doubt,
            mend: None,
            is_whole: !pass.live || words.longest_gap < SKIPPED,
        };
        let text = if words.text.contains(char::is_alphanumeric) { &words.text } else { "" };
        Ok(match brief::judge(text, words.chance, &|phrases| words.chances(&self.model, phrases)) {
            Verdict::Believed => Some(heard(text)),
            // The speaker is going on, and a later pass will know more.
            _ if pass.revisited > 0 => Some(heard("")),
            Verdict::Refusal(refusal) => Some(heard(refusal)),
            _ if pass.samples.len() > LONGEST_PASS => Some(Heard { is_whole: false, ..heard(text) }),
            verdict => {
                let second = self
                    .second
                    .hear(&Pass { language: Some(Language::English), continues: false, ..*pass }, give_up)?;
                second.map(|second| match verdict {
                    _ if pass.may_answer || second.text.is_empty() => second,
                    Verdict::Doubtful => heard(text),
                    Verdict::Blank if !brief::matters(&second.text) => heard(""),
                    _ => second,
                })
            }
        })
    }

    fn words(&self, pass: &Pass, give_up: GiveUp) -> Option<Words> {
        let hear = |stream: &mut Stream| stream.hear(&self.model, without_padding(pass.samples), &names(pass), give_up);
        match pass.memory {
            Some(Memory(kept)) => {
                hear(kept.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_with(Stream::growing))
            }
            None => hear(&mut Stream::complete()),
        }
    }
}

/// Nothing is favoured while a question is open: a project may well have a `go_ahead` or an `allow`.
fn names(pass: &Pass) -> Names {
    if pass.may_answer {
        return Names::default();
    }
    let expected = pass.vocabulary.map(|vocabulary| vocabulary.expected()).unwrap_or_default();
    Names::new(pass.hints.iter().chain(&expected))
}

/// The spectrogram is scaled by its own mean, which digital silence drags far below that of any room.
fn without_padding(samples: &[f32]) -> &[f32] {
    let is_sound = |sample: &f32| *sample != 0.0;
    samples
        .iter()
        .position(is_sound)
        .zip(samples.iter().rposition(is_sound))
        .map_or(&[], |(first, last)| &samples[first..=last])
}
