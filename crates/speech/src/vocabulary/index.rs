//! Finds the few names that a stretch of speech might begin with, however many are known.

use std::collections::HashMap;

use super::distance::skeleton;
use super::names::Name;
use super::words::{self, Reading};

/// Only so many consonants of a name are indexed. The full comparison sees the rest.
const INDEXED: usize = 16;

/// How hard to look.
#[derive(Clone, Copy)]
pub struct Search {
    /// How far lost or added consonants may have moved the rest.
    drift: usize,
    shortlist: usize,
}

impl Search {
    pub const NARROW: Self = Self { drift: 1, shortlist: 48 };
    pub const WIDE: Self = Self { drift: 2, shortlist: 160 };
}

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

    pub fn size(&self) -> usize {
        self.entries.len()
    }

    /// The letters of each way to say each name, in the order that the names were given.
    pub fn spellings(&self) -> impl Iterator<Item = (&Name, &str)> {
        self.entries.iter().map(|entry| (&self.names[entry.name], entry.reading.letters.as_str()))
    }

    pub fn spelled(&self, letters: &str) -> impl Iterator<Item = (&Name, &Reading)> {
        self.by_letters.get(letters).into_iter().flatten().map(|id| self.entry(*id))
    }

    /// The names that sound most like some beginning of `sounds`.
    pub fn starting(&self, sounds: &[u8], search: Search) -> impl Iterator<Item = (&Name, &Reading)> + use<'_> {
        // For each entry, a bit for each of its runs that was heard.
        let mut found = vec![0_u16; self.entries.len()];
        for (heard_at, run) in runs(sounds).into_iter().enumerate() {
            for position in heard_at.saturating_sub(search.drift)..=(heard_at + search.drift).min(INDEXED - 1) {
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
        if ranked.len() > search.shortlist {
            ranked.select_nth_unstable(search.shortlist);
            ranked.truncate(search.shortlist);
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
