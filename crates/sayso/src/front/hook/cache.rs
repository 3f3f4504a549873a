//! A project's roster and its index, kept on disk: reading and indexing a large one takes longer than a hook may.
//!
//! The file has a line of JSON each for the head, the index and every specialist's prompt, and is read only as far as
//! a hook needs.

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use sayso_core::specialist::{Index, Lesson, Specialist};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::session::{digest, folder};
use crate::disk::home::Home;
use crate::disk::specialists::Places;
use crate::disk::store::Store;

#[derive(Default, Serialize, Deserialize)]
pub struct Roster {
    /// Without their prompts and descriptions.
    pub specialists: Vec<Specialist>,
    sources: Vec<PathBuf>,
    sources_digest: u64,
    lessons_digest: u64,
    #[serde(skip)]
    file: PathBuf,
}

impl Roster {
    pub fn load(home: &Home, directory: &Path) -> Result<Self> {
        let (places, file) = locate(home, directory)?;
        Self::cached(&file).map_or_else(|| Ok(Self::build(&places, &lessons(home), &file)?.0), Ok)
    }

    pub fn indexed(home: &Home, directory: &Path) -> Result<(Self, Index)> {
        let ((places, file), lessons) = (locate(home, directory)?, lessons(home));
        let cached = Self::cached(&file).filter(|roster| roster.lessons_digest == lessons_digest(&lessons));
        cached
            .and_then(|roster| Some((roster, line(&file, 1)?)))
            .map_or_else(|| Self::build(&places, &lessons, &file), Ok)
    }

    pub fn prompt_of(&self, holder: &Specialist) -> String {
        let place = self.specialists.iter().position(|one| one == holder);
        place.and_then(|place| line(&self.file, 2 + place)).unwrap_or_default()
    }

    fn cached(file: &Path) -> Option<Self> {
        let roster = Self { file: file.to_owned(), ..line(file, 0)? };
        (roster.sources_digest == sources_digest(&roster.sources)).then_some(roster)
    }

    fn build(places: &Places, lessons: &[Lesson], file: &Path) -> Result<(Self, Index)> {
        let loaded = places.load();
        // Another version of sayso has other built-in specialists, and may index otherwise.
        let sources = loaded.sources.into_iter().chain(std::env::current_exe());
        let sources: Vec<_> = sources.filter(|path| path.to_str().is_some()).collect();
        let bare = |one: &Specialist| Specialist {
            description: String::new(),
            prompt: String::new(),
            path: one.path.as_ref().map(|path| path.to_string_lossy().into_owned().into()),
            ..one.clone()
        };
        let roster = Self {
            specialists: loaded.specialists.iter().map(bare).collect(),
            sources_digest: sources_digest(&sources),
            sources,
            lessons_digest: lessons_digest(lessons),
            file: file.to_owned(),
        };
        let mut index = Index::new(&loaded.specialists);
        lessons.iter().for_each(|lesson| index.teach(lesson));

        let mut draft = BufWriter::new(tempfile::NamedTempFile::new_in(file.parent().unwrap_or(file))?);
        writeln!(draft, "{}\n{}", serde_json::to_string(&roster)?, serde_json::to_string(&index)?)?;
        for one in &loaded.specialists {
            writeln!(draft, "{}", serde_json::to_string(&one.prompt)?)?;
        }
        draft.into_inner()?.persist(file)?;
        Ok((roster, index))
    }
}

fn locate(home: &Home, directory: &Path) -> Result<(Places, PathBuf)> {
    let places = Places::from_environment(home, directory);
    let file = folder(home)?.join(format!("roster-{:016x}.jsonl", digest(format!("{places:?}"))));
    Ok((places, file))
}

fn line<T: DeserializeOwned>(file: &Path, number: usize) -> Option<T> {
    let (mut reader, mut line) = (BufReader::with_capacity(1 << 16, File::open(file).ok()?), String::new());
    (0..number).try_for_each(|_| reader.skip_until(b'\n').map(drop)).ok()?;
    reader.read_line(&mut line).ok()?;
    serde_json::from_str(&line).ok()
}

fn lessons(home: &Home) -> Vec<Lesson> {
    Store::open(home).and_then(|store| store.lessons()).unwrap_or_default()
}

fn lessons_digest(lessons: &[Lesson]) -> u64 {
    digest(lessons.iter().map(|lesson| (&lesson.task, &lesson.specialist)).collect::<Vec<_>>())
}

/// The time of the last change, which a copy that keeps the modification time cannot fake.
fn sources_digest(sources: &[PathBuf]) -> u64 {
    let stamp = |path: &PathBuf| path.metadata().ok().map(|it| (it.ino(), it.len(), it.ctime(), it.ctime_nsec()));
    digest(sources.iter().map(stamp).collect::<Vec<_>>())
}
