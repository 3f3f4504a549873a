//! The Kokoro voice: its files and phonemes, and whether this machine keeps up with it.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use sayso_kokoro::{Phrase, RATE, STYLE};
use serde_json::Value;

use super::espeak::Phonemizer;
use super::{Chunks, KOKORO, Voice, threads, unusable};
use crate::{Error, Models};

const REPOSITORY: &str = "onnx-community/Kokoro-82M-v1.0-ONNX";
const USUAL_SPEAKER: &str = "af_heart";
/// Seconds of work for a second of speech: the most with which it is taken on, and with which it goes on speaking.
const QUICK_ENOUGH: f32 = 0.6;
const KEEPS_UP: f32 = 0.9;
/// After falling behind, since a build seldom ends sooner.
const REST: Duration = Duration::from_secs(30);
const AUDITION: &str = "I fixed the parser, and all the tests pass.";
/// From espeak-ng's American phonemes to those that Kokoro was trained on, in this order.
#[rustfmt::skip]
const PHONEMES: [(&str, &str); 20] = [
    ("eɪ", "A"), ("aɪ", "I"), ("aʊ", "W"), ("ɔɪ", "Y"), ("oʊ", "O"), ("dʒ", "ʤ"), ("tʃ", "ʧ"), ("ʔn̩", "tᵊn"), ("n̩", "ᵊn"),
    ("ɚɹ", "əɹ"), ("ɚ", "əɹ"), ("ɜːɹ", "ɜɹ"), ("ɜː", "ɜɹ"), ("ː", ""), ("o", "ɔ"), ("ɾ", "T"), ("ʔ", "t"), ("r", "ɹ"), ("x", "k"),
    ("ɬ", "l"),
];

pub(super) struct Kokoro {
    path: PathBuf,
    model: sayso_kokoro::Kokoro,
    /// One for each length of phrase.
    styles: Vec<[f32; STYLE]>,
    ids: HashMap<char, i32>,
    phonemizer: Phonemizer,
    fell_behind: Mutex<Option<Instant>>,
}

/// The speaker of a voice that is written `kokoro`, `kokoro:am_michael` or `kokoro:/own/speaker.bin`.
pub(super) fn speaker_of(name: &str) -> Option<&str> {
    let speaker = if name == KOKORO { USUAL_SPEAKER } else { name.strip_prefix(KOKORO)?.strip_prefix(':')? };
    // Only the American ones, since the phonemes are American.
    let is_listed = ["af_", "am_"].iter().any(|kind| speaker.starts_with(kind))
        && speaker.chars().all(|it| it.is_ascii_lowercase() || it == '_');
    (is_listed || Path::new(speaker).is_absolute()).then_some(speaker)
}

impl Kokoro {
    pub fn load(models: &Models, speaker: &str) -> Result<Self, Error> {
        let is_own = Path::new(speaker).is_absolute();
        let styles =
            if is_own { speaker.into() } else { models.fetch(REPOSITORY, &format!("voices/{speaker}.bin"))? };
        let styles = read_styles(&styles)?;
        let ids = read_ids(&models.fetch(REPOSITORY, "tokenizer.json")?)?;
        let path = models.fetch(REPOSITORY, "onnx/model.onnx")?;
        let model = sayso_kokoro::Kokoro::load(&path, threads()).map_err(|error| unusable(&path, error))?;
        let phonemizer = Phonemizer::new("en-us");
        phonemizer.restock();
        Ok(Self { path, model, styles, ids, phonemizer, fell_behind: Mutex::new(None) })
    }

    fn synthesis(&self, phrase: &str, speed: f32) -> Result<Synthesis<'_>, Error> {
        let phonemes = PHONEMES.iter().fold(self.phonemizer.phonemes(phrase)?, |all, (from, to)| all.replace(from, to));
        let ids: Vec<i32> = phonemes.chars().filter_map(|phoneme| self.ids.get(&phoneme).copied()).collect();
        // There is no style for more, but a phrase of words never has so many.
        let parts = ids.chunks(self.styles.len() - 1).rev().map(<[i32]>::to_vec).collect();
        Ok(Synthesis { kokoro: self, parts, speed, current: None, spent: Duration::ZERO, pace: 0.0 })
    }

    fn note_behind(&self, since: Option<Instant>) {
        *self.fell_behind.lock().unwrap_or_else(PoisonError::into_inner) = since;
    }
}

impl Voice for Kokoro {
    fn rate(&self) -> u32 {
        RATE
    }

    fn speak(&self, phrase: &str, speed: f32) -> Result<Chunks<'_>, Error> {
        Ok(Box::new(self.synthesis(phrase, speed)?))
    }

    fn streams(&self) -> bool {
        false
    }

    fn is_behind(&self) -> bool {
        self.fell_behind.lock().unwrap_or_else(PoisonError::into_inner).is_some_and(|since| since.elapsed() < REST)
    }

    fn audition(&self) -> Result<(), Error> {
        let mut pace = 0.0;
        // The first may have met a busy moment.
        for _ in 0..2 {
            let mut synthesis = self.synthesis(AUDITION, 1.0)?;
            synthesis.try_for_each(|step| step.map(drop))?;
            pace = synthesis.pace;
            if pace <= QUICK_ENOUGH {
                self.note_behind(None);
                return Ok(());
            }
        }
        Err(Error::Voice(format!(
            "Kokoro takes {pace:.1} seconds here for each second of speech, and keeps up only below {QUICK_ENOUGH}. \
             Try again when the machine is idle, or choose Cori or John"
        )))
    }
}

struct Synthesis<'a> {
    kokoro: &'a Kokoro,
    /// The next is the last.
    parts: Vec<Vec<i32>>,
    speed: f32,
    current: Option<Phrase<'a>>,
    /// On the current part, and what that will come to for each second of its sound.
    spent: Duration,
    pace: f32,
}

impl Synthesis<'_> {
    fn step(&mut self) -> Result<Option<Vec<f32>>, String> {
        let (kokoro, began) = (self.kokoro, Instant::now());
        let (phrase, sound) = match self.current.take() {
            Some(mut phrase) => phrase.step().map(|sound| (phrase, sound))?,
            None => {
                let Some(ids) = self.parts.pop() else { return Ok(None) };
                self.spent = Duration::ZERO;
                (kokoro.model.begin(&ids, &kokoro.styles[ids.len()], self.speed)?, None)
            }
        };
        self.spent += began.elapsed();
        self.pace = self.spent.as_secs_f32() / phrase.progress() / phrase.seconds();
        if self.pace > KEEPS_UP {
            kokoro.note_behind(Some(Instant::now()));
        }
        self.current = sound.is_none().then_some(phrase);
        Ok(Some(sound.unwrap_or_default()))
    }
}

impl Iterator for Synthesis<'_> {
    type Item = Result<Vec<f32>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.step().map_err(|error| unusable(&self.kokoro.path, error)).transpose()
    }
}

impl Drop for Synthesis<'_> {
    fn drop(&mut self) {
        self.kokoro.phonemizer.restock();
    }
}

fn read_styles(path: &Path) -> Result<Vec<[f32; STYLE]>, Error> {
    /// The model takes no longer phrase.
    const MOST_STYLES: usize = 512;
    let size = fs::metadata(path).map_err(|error| unusable(path, error))?.len() as usize;
    if !size.is_multiple_of(4 * STYLE) || !(2..=MOST_STYLES).contains(&(size / (4 * STYLE))) {
        return Err(unusable(path, "it is no Kokoro speaker"));
    }
    let bytes = fs::read(path).map_err(|error| unusable(path, error))?;
    let numbers: Vec<f32> = bytes.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes)).collect();
    Ok(numbers.as_chunks().0.to_vec())
}

fn read_ids(path: &Path) -> Result<HashMap<char, i32>, Error> {
    let json = fs::read(path).map_err(|error| unusable(path, error))?;
    let mut tokenizer: Value = serde_json::from_slice(&json).map_err(|error| unusable(path, error))?;
    let ids = tokenizer.pointer_mut("/model/vocab").map(Value::take).unwrap_or_default();
    serde_json::from_value(ids).map_err(|error| unusable(path, error))
}
