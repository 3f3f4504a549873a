//! Finds the few names that a stretch of speech might begin with, however many are known.

use std::collections::HashMap;

use super::distance::skeleton;
use super::names::Name;
use super::words::{self, Reading};

/// Only so many consonants of a name are indexed. The full comparison sees the rest.
const INDEXED: usize = 16;
/// How far lost or added consonants may have moved the rest.
const DRIFT: usize = 1;
const SHORTLIST: usize = 48;

#[derive(Default)]
pub struct Index {
    names: Vec<Name>,
    entries: Vec<Entry>,
    /// How many runs each entry has, apart from `entries` so that ranking stays in the cache.
    sizes: Vec<u8>,
    /// The entries that have a run of consonants, by that run and where it ends.
    by_run: HashMap<(Run, usize), Vec<u32>>,
    by_letters: HashMap<Box<str>, Vec<u32>>,
}

/// One way to say a name.
struct Entry {
    name: usize,
    reading: Reading,
}

type Run = [u8; 2];

impl Index {
    pub fn new(names: Vec<Name>) -> Self {
        let mut index = Self::default();
        for (name, known) in names.iter().enumerate() {
            for reading in words::readings(&known.text) {
                let id = index.entries.len() as u32;
                let runs = runs(&reading.sounds);
                index.sizes.push(runs.len() as u8);
                for (position, run) in runs.into_iter().enumerate() {
                    index.by_run.entry((run, position)).or_default().push(id);
                }
                index.by_letters.entry(reading.letters.as_str().into()).or_default().push(id);
                index.entries.push(Entry { name, reading });
            }
        }
        index.names = names;
        index
    }

    pub fn spelled(&self, letters: &str) -> impl Iterator<Item = (&Name, &Reading)> {
        self.by_letters.get(letters).into_iter().flatten().map(|id| self.entry(*id))
    }

    /// The names that sound most like some beginning of `sounds`.
    pub fn starting(&self, sounds: &[u8]) -> impl Iterator<Item = (&Name, &Reading)> {
        // For each entry, a bit for each of its runs that was heard.
        let mut found = vec![0_u16; self.entries.len()];
        for (heard_at, run) in runs(sounds).into_iter().enumerate() {
            for position in heard_at.saturating_sub(DRIFT)..=heard_at + DRIFT {
                for id in self.by_run.get(&(run, position)).into_iter().flatten() {
                    found[*id as usize] |= 1 << position;
                }
            }
        }
        let mut ranked = Vec::new();
        for (id, (found, size)) in found.iter().zip(&self.sizes).enumerate().filter(|(_, (found, _))| **found != 0) {
            let (hits, size) = (found.count_ones() as i32, i32::from(*size));
            if hits * 3 >= size {
                ranked.push((2 * size - 3 * hits, id as u32));
            }
        }
        if ranked.len() > SHORTLIST {
            ranked.select_nth_unstable(SHORTLIST);
            ranked.truncate(SHORTLIST);
        }
        ranked.into_iter().map(|(_, id)| self.entry(id))
    }

    fn entry(&self, id: u32) -> (&Name, &Reading) {
        let entry = &self.entries[id as usize];
        (&self.names[entry.name], &entry.reading)
    }
}

/// Each consonant with the one before it.
fn runs(sounds: &[u8]) -> Vec<Run> {
    let mut before = 0;
    skeleton(sounds).take(INDEXED).map(|family| [std::mem::replace(&mut before, family), family]).collect()
}
