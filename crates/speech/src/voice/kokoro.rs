//! The Kokoro voice: its files and phonemes, and whether this machine keeps up with it.

use std::collections::HashMap;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use sayso_kokoro::{Phrase, RATE, STYLE};
use serde_json::Value;

use super::espeak::Phonemizer;
use super::{Chunks, KOKORO, Voice, threads, unusable};
use crate::{Error, Models};

const REPOSITORY: &str = "onnx-community/Kokoro-82M-v1.0-ONNX";
const USUAL_SPEAKER: &str = "af_heart";
/// Seconds of work for a second of speech: the most with which it is taken on, and with which it goes on speaking. Both
/// are far below one, since a long clause has to be made while a short one plays.
const QUICK_ENOUGH: f32 = 0.45;
const KEEPS_UP: f32 = 0.55;
/// Seconds lost against that pace: what is a passing hitch, and the most that has to be made up for.
const HITCH: f32 = 0.15;
const MOST_LOST: f32 = 0.5;
/// After so long a pause, the last step says nothing about how busy the machine is.
const STALE: Duration = Duration::from_secs(5);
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
    lag: Mutex<Lag>,
}

/// How far its latest steps have fallen short of keeping up.
#[derive(Default)]
struct Lag {
    seconds: f32,
    as_of: Option<Instant>,
}

impl Lag {
    fn note(&mut self, step: Range<Instant>, seconds_made: f32) {
        let before = if self.as_of.is_some_and(|last| step.start - last < STALE) { self.seconds } else { 0.0 };
        let lost = (step.end - step.start).as_secs_f32() - KEEPS_UP * seconds_made;
        (self.seconds, self.as_of) = ((before + lost).clamp(0.0, MOST_LOST), Some(step.end));
    }

    fn is_behind(&self) -> bool {
        self.seconds > HITCH
    }
}

/// Fails if this machine would be too slow for Kokoro. It takes a moment, and downloads nothing.
pub fn try_kokoro() -> Result<(), Error> {
    quick_enough(sayso_kokoro::likely_pace(threads()))
}

fn quick_enough(pace: f32) -> Result<(), Error> {
    if pace <= QUICK_ENOUGH {
        return Ok(());
    }
    Err(Error::Voice(format!(
        "Kokoro takes {pace:.2} seconds here for each second of speech, and keeps up only below {QUICK_ENOUGH}. \
         Try again when the machine is idle, or choose Cori or John"
    )))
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
        Ok(Self { path, model, styles, ids, phonemizer, lag: Mutex::default() })
    }

    fn synthesis(&self, phrase: &str, speed: f32) -> Result<Synthesis<'_>, Error> {
        let phonemes = PHONEMES.iter().fold(self.phonemizer.phonemes(phrase)?, |all, (from, to)| all.replace(from, to));
        let ids: Vec<i32> = phonemes.chars().filter_map(|phoneme| self.ids.get(&phoneme).copied()).collect();
        // There is no style for more, but a phrase of words never has so many.
        let parts = ids.chunks(self.styles.len() - 1).rev().map(<[i32]>::to_vec).collect();
        Ok(Synthesis { kokoro: self, parts, speed, current: None })
    }

    fn lag(&self) -> MutexGuard<'_, Lag> {
        self.lag.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn pace(&self) -> Result<f32, Error> {
        let (mut synthesis, began) = (self.synthesis(AUDITION, 1.0)?, Instant::now());
        let samples = synthesis.try_fold(0, |count, sound| sound.map(|sound| count + sound.len()))?;
        Ok(began.elapsed().as_secs_f32() * RATE as f32 / samples as f32)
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
        self.lag().is_behind()
    }

    fn audition(&self) -> Result<(), Error> {
        // The first try may have met a busy moment.
        quick_enough(self.pace()?).or_else(|_| quick_enough(self.pace()?))
    }
}

struct Synthesis<'a> {
    kokoro: &'a Kokoro,
    /// The next is the last.
    parts: Vec<Vec<i32>>,
    speed: f32,
    current: Option<Phrase<'a>>,
}

impl Synthesis<'_> {
    fn step(&mut self) -> Result<Option<Vec<f32>>, String> {
        let kokoro = self.kokoro;
        let next = || self.parts.pop().map(|ids| kokoro.model.phrase(&ids, &kokoro.styles[ids.len()], self.speed));
        let Some(mut phrase) = self.current.take().or_else(next) else { return Ok(None) };
        let (began, made) = (Instant::now(), phrase.seconds_made());
        let sound = phrase.step()?;
        kokoro.lag().note(began..Instant::now(), phrase.seconds_made() - made);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_busy_machine_is_told_from_a_hitch_and_is_forgotten() {
        let (mut lag, mut now) = (Lag::default(), Instant::now());
        // Each step is worth a tenth of a second.
        let mut is_behind_after = |pause: u64, steps: usize, milliseconds: u64| {
            now += Duration::from_secs(pause);
            for _ in 0..steps {
                let began = now;
                now += Duration::from_millis(milliseconds);
                lag.note(began..now, 0.1);
            }
            lag.is_behind()
        };
        assert!(!is_behind_after(0, 500, 30));
        assert!(!is_behind_after(0, 1, 150));
        assert!(is_behind_after(0, 2, 150), "time that was won earlier counts for nothing");
        assert!(is_behind_after(0, 500, 150));
        assert!(!is_behind_after(0, 20, 30));
        assert!(is_behind_after(0, 10, 80));
        assert!(!is_behind_after(30, 1, 30));
    }
}
