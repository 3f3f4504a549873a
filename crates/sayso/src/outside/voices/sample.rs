//! The recording of the user's own voice, which cloning engines imitate. Its transcript lies beside it.

use std::fs;
use std::io::ErrorKind;
use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Result};
use sayso_core::voices::News;
use sayso_speech::audio::{read_file, write_wav};
use sayso_speech::{Clip, RATE};

use crate::disk::home::{Home, create_private_folder};
use crate::disk::whole_file;

/// Less gives an engine nothing to go by. More overflows its context, and cutting it would falsify the transcript.
const SECONDS: RangeInclusive<usize> = 3..=60;

pub fn keep(home: &Home, samples: Vec<f32>, transcript: &str) -> News {
    match samples.len() / RATE as usize {
        seconds if seconds < *SECONDS.start() => News::SampleTooShort,
        seconds if seconds > *SECONDS.end() => News::SampleTooLong,
        _ => write(home, |draft| Ok(write_wav(draft, &Clip { samples, rate: RATE })?), transcript)
            .map_or_else(|error| News::SampleNotKept(format!("{error:#}")), |()| News::SampleKept),
    }
}

/// Takes over a recording that was made elsewhere.
pub fn adopt(home: &Home, recording: &Path, transcript: &str) -> Result<()> {
    write(home, |draft| Ok(fs::write(draft, fs::read(recording)?)?), transcript)
}

/// A failure leaves the earlier sample whole.
fn write(home: &Home, fill: impl FnOnce(&Path) -> Result<()>, transcript: &str) -> Result<()> {
    let (_lock, path) = (home.lock("voice-sample")?, home.voice_sample());
    let folder = path.parent().context("the sample has no folder")?;
    create_private_folder(folder)?;
    let draft = tempfile::NamedTempFile::new_in(folder)?;
    fill(draft.path())?;
    whole_file::replace(&path.with_extension("txt"), transcript)?;
    draft.persist(&path).map(drop).with_context(|| format!("cannot write {}", path.display()))
}

pub fn seconds(home: &Home) -> Option<u64> {
    read_file(&home.voice_sample()).ok().map(|samples| samples.len() as u64 / u64::from(RATE))
}

/// Whether there was one.
pub fn forget(home: &Home) -> Result<bool> {
    let mut was_there = false;
    for path in [home.voice_sample(), home.voice_sample().with_extension("txt")] {
        match fs::remove_file(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => continue,
            removed => removed.with_context(|| format!("cannot delete {}", path.display()))?,
        }
        was_there = true;
    }
    Ok(was_there)
}
