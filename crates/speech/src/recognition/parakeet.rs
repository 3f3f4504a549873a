//! Parakeet in this process: its files, and what a pass asks of it.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use sayso_parakeet::{Model, Names, Stream, Words};

use super::brief::{self, Found, Verdict, Witness};
use super::{Engine, GiveUp, Heard, Pace, Pass, machine};
use crate::detector::millis;
use crate::vocabulary::Mend;
use crate::{Error, Intonation, Language, Models};

/// Its name in the settings.
pub const PARAKEET: &str = "parakeet";
pub(super) const REPOSITORY: &str = "nvidia/parakeet-tdt-0.6b-v3";
/// The listener shortens pauses to well under this, so a longer gap between two words had speech in it.
const SKIPPED: usize = millis(1600);
/// In nats: how much less likely than the first words those of a second look may be.
const LEEWAY: f32 = 12.0;
/// In nats, for each token: it is surer of its mistakes than Whisper is.
const OVERCONFIDENCE: f32 = 0.1;

/// Whether it can be loaded with no download.
pub fn has_parakeet(models: &Models) -> bool {
    files(&models.clone().offline()).is_ok()
}

/// The paths of its weights and its tokenizer. Blocks while 2.5 GB are downloaded, unless that has been done.
pub fn fetch_parakeet(models: &Models) -> Result<(PathBuf, PathBuf), Error> {
    if !has_parakeet(models) {
        Intonation::fetch(models);
    }
    files(models)
}

fn files(models: &Models) -> Result<(PathBuf, PathBuf), Error> {
    let tokenizer = models.fetch(REPOSITORY, "tokenizer.json")?;
    Ok((models.fetch_as_int8(REPOSITORY, "model.safetensors")?, tokenizer))
}

pub(super) struct Parakeet(Model);

/// What the passes over one utterance keep for each other. Clones share it.
#[derive(Clone, Default)]
pub(crate) struct Memory(Arc<Mutex<Option<Stream>>>);

impl Parakeet {
    pub fn load(models: &Models, threads: Option<usize>) -> Result<Self, Error> {
        let (weights, tokenizer) = fetch_parakeet(models)?;
        let model = Model::load(&weights, &tokenizer, threads.unwrap_or_else(machine::sharing_threads));
        model.map(Self).map_err(|error| {
            let folder = models.folder().join(REPOSITORY);
            Error::Model(format!("cannot load Parakeet: {error}. Delete {}, then run: sayso setup", folder.display()))
        })
    }

    /// Searches again for the few names that doubtful words sound like.
    fn look_again(&self, pass: &Pass, words: &Words, names: &Names, give_up: GiveUp) -> Option<Mend> {
        let vocabulary = pass.vocabulary.filter(|_| !pass.may_answer)?;
        let surprises = Vec::from_iter(words.surprises.iter().map(|(end, surprise)| (*end, surprise + OVERCONFIDENCE)));
        let suspects = pass.suspects(&words.text, &surprises)?;
        let (second, chance) = words.expecting(&self.0, &names.narrowed(&suspects.names, &words.text), give_up)?;
        vocabulary.mend(&words.text, &second).filter(|_| words.chance - chance <= LEEWAY)
    }
}

impl Engine for Parakeet {
    fn hear(&self, pass: &Pass, give_up: GiveUp) -> Result<Option<Heard>, Error> {
        let (samples, names) = (without_padding(pass.samples), names(pass));
        let hear = |stream: &mut Stream| stream.hear(&self.0, samples, &names, give_up);
        let words = match pass.memory {
            Some(Memory(kept)) => {
                hear(kept.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_with(Stream::growing))
            }
            None => hear(&mut Stream::complete()),
        };
        let Some(mut words) = words else { return Ok(None) };
        // A project may well have a `go_ahead` or a `stop_talking`, and favouring those must not make a command.
        if names.holds(&words.text) {
            let Some(unfavoured) = words.expecting(&self.0, &Names::default(), give_up) else { return Ok(None) };
            (words.text, words.chance) = unfavoured;
        }
        let evidence = Evidence { model: &self.0, words: &words, samples, give_up };
        let verdict = brief::judge((words.text.clone(), words.chance), pass, &evidence);
        let is_whole = !matches!(verdict, Verdict::Unsure(_)) && (!pass.live || words.longest_gap < SKIPPED);
        let text = match verdict {
            Verdict::Words(text) | Verdict::Unsure(text) if text.contains(char::is_alphanumeric) => text,
            _ => String::new(),
        };
        let mend = (text == words.text).then(|| self.look_again(pass, &words, &names, give_up)).flatten();
        // A second hearing may have been given up.
        let heard = Heard { text, language: Language::English, doubt: words.doubt, mend, is_whole };
        Ok((!give_up()).then_some(heard))
    }

    fn pace(&self) -> Pace {
        Pace { gap: millis(128), step: millis(1280), window: millis(2400), remembers: true }
    }
}

struct Evidence<'a> {
    model: &'a Model,
    words: &'a Words,
    samples: &'a [f32],
    give_up: GiveUp<'a>,
}

impl Witness for Evidence<'_> {
    fn chances(&self, phrases: &[&str]) -> Option<Vec<f32>> {
        self.words.chances(self.model, phrases)
    }

    fn doubled(&self) -> Option<Found> {
        let words = Stream::complete().hear(self.model, &self.samples.repeat(2), &Names::default(), self.give_up)?;
        Some((words.text, words.chance))
    }
}

/// Nothing is favoured while a question is open, so that no name can become an approval.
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
