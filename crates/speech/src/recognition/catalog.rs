//! From a model's name to a ggml file on this machine.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read};
use std::path::{Path, PathBuf};

use super::convert::{Checkpoint, MAGIC, convert};
use crate::{Error, Models};

/// `name` is a size ("small"), a repository ("openai/whisper-small") or the path of a ggml file.
pub(super) fn locate(models: &Models, name: &str) -> Result<PathBuf, Error> {
    let size = match name {
        "large" => "large-v3",
        "turbo" => "large-v3-turbo",
        _ => name,
    };
    if SIZES.contains(&size) {
        return converted(models, &format!("openai/whisper-{size}"));
    }
    let path = Path::new(name);
    if path.is_file() || path.is_absolute() || name.starts_with(['.', '~']) || name.ends_with(".bin") {
        check_header(path).map_err(|error| {
            Error::Model(format!("cannot use {name} as a speech model: {error}. Name a whisper.cpp ggml file"))
        })?;
        return Ok(path.to_owned());
    }
    if name.matches('/').count() == 1 {
        return converted(models, name);
    }
    Err(Error::Model(format!(
        "there is no speech model called \"{name}\". Name parakeet, a size of Whisper ({}), a repository or a ggml file",
        SIZES.join(", ")
    )))
}

const SIZES: [&str; 12] = [
    "tiny",
    "tiny.en",
    "base",
    "base.en",
    "small",
    "small.en",
    "medium",
    "medium.en",
    "large",
    "large-v2",
    "large-v3",
    "large-v3-turbo",
];

/// Downloads and converts the checkpoint unless that has been done. The file appears whole or not at all.
fn converted(models: &Models, repository: &str) -> Result<PathBuf, Error> {
    let path = models.folder().join(format!("{}-q8_0.bin", repository.replace('/', "--")));
    if path.is_file() {
        return Ok(path);
    }
    let failed = |error: io::Error| {
        let folder = models.folder().display();
        Error::Model(format!(
            "cannot prepare the speech model {repository}: {error}. \
             Check that it is a Whisper checkpoint and that {folder} is writable and has room"
        ))
    };
    // The small files come first: they show a wrong name before anything is written, and need no lock of ours.
    let (config, vocabulary) = (models.fetch(repository, "config.json")?, models.fetch(repository, "vocab.json")?);
    let lock = File::create(path.with_extension("lock")).map_err(failed)?;
    lock.lock().map_err(failed)?;
    if !path.is_file() {
        let weights = models.fetch(repository, "model.safetensors")?;
        write_whole(&Checkpoint { config: &config, vocabulary: &vocabulary, weights: &weights }, &path)
            .map_err(failed)?;
        // Several times the size of what was made from it, and never read again. If it stays, only space is lost.
        let _ = fs::remove_file(weights);
    }
    Ok(path)
}

/// The draft's name is fixed, so that an interrupted one is overwritten instead of piling up.
fn write_whole(checkpoint: &Checkpoint, path: &Path) -> io::Result<()> {
    let draft = path.with_extension("part");
    let mut out = BufWriter::new(File::create(&draft)?);
    convert(checkpoint, &mut out)?;
    out.into_inner()?.sync_all()?;
    fs::rename(draft, path)
}

/// whisper.cpp ends the process on some malformed headers instead of reporting them.
fn check_header(path: &Path) -> io::Result<()> {
    let mut header = Vec::new();
    File::open(path)?.take(48).read_to_end(&mut header)?;
    let numbers: Vec<i32> = header.as_chunks().0.iter().map(|&number| i32::from_le_bytes(number)).collect();
    match numbers[..] {
        [MAGIC, 51_864..=51_866, 1500, 64..=2048, 1..=32, 1..=32, 448, 64..=2048, 1..=32, 1..=32, 80 | 128, kind]
            if matches!(kind % 1000, 0..=3 | 7..=14) =>
        {
            Ok(())
        }
        _ => Err(io::Error::other("it is not a Whisper model in ggml format")),
    }
}
