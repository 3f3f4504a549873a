//! The specialists' and examples' vectors on disk, by the hash of their text, so that only a new or changed one is embedded.

use std::hash::{DefaultHasher, Hasher};
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use sayso_speech::Models;

use super::embedder::{DIMENSIONS, REPOSITORY, Vector, dot};
use super::roster::MOST_SPECIALISTS;

const KEY: usize = size_of::<u64>();
const RECORD: usize = KEY + DIMENSIONS * size_of::<f32>();
/// Room for the rosters of several projects.
const MOST_RECORDS: usize = 3 * MOST_SPECIALISTS;
/// So that a run which ends before the warming does still leaves less for the next.
const MOST_UNSAVED: usize = 64;

/// Losing it costs only time, so a record that is damaged, or hashed by another build, is simply not found.
pub(super) struct VectorCache {
    path: PathBuf,
    /// Oldest first.
    records: Vec<u8>,
    unsaved: usize,
}

impl VectorCache {
    pub fn open(models: &Models) -> Self {
        let path = models.folder().join(REPOSITORY).join("specialists.vectors");
        let records = std::fs::read(&path).ok().filter(|bytes| bytes.len().is_multiple_of(RECORD)).unwrap_or_default();
        Self { path, records, unsaved: 0 }
    }

    pub fn get(&self, text: &str) -> Option<Vector> {
        let key = key(text);
        let record = self.records.chunks(RECORD).rfind(|record| record[..KEY] == key)?;
        let (values, _) = record[KEY..].as_chunks();
        let vector = std::array::from_fn(|index| f32::from_le_bytes(values[index]));
        ((dot(&vector, &vector) - 1.0).abs() < 0.01).then_some(vector)
    }

    pub fn get_or_make(&mut self, text: &str, make: impl FnOnce() -> Result<Vector>) -> Result<Vector> {
        if let Some(vector) = self.get(text) {
            return Ok(vector);
        }
        let vector = make()?;
        self.records.extend(key(text).into_iter().chain(vector.iter().flat_map(|value| value.to_le_bytes())));
        self.unsaved += 1;
        if self.unsaved == MOST_UNSAVED {
            self.save();
        }
        Ok(vector)
    }

    fn save(&mut self) {
        let write = |folder| -> io::Result<()> {
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(&self.records[self.records.len().saturating_sub(MOST_RECORDS * RECORD)..])?;
            file.persist(&self.path)?;
            Ok(())
        };
        if let Some(Err(error)) = self.path.parent().filter(|_| self.unsaved > 0).map(write) {
            tracing::warn!("cannot keep the specialists' vectors: {error}");
        }
        self.unsaved = 0;
    }
}

impl Drop for VectorCache {
    fn drop(&mut self) {
        self.save();
    }
}

fn key(text: &str) -> [u8; KEY] {
    let mut hasher = DefaultHasher::new();
    hasher.write(text.as_bytes());
    hasher.finish().to_le_bytes()
}
