//! BM25 over the specialists' files, with the name, the description and the prompt scored apart.

use std::collections::HashMap;

use super::Specialist;
use super::task::translation;
use super::words::{fold, stem};

/// The bytes in a typical name, description and prompt, which are the three parts of a file.
const TYPICAL_LENGTHS: [f32; 3] = [18.0, 220.0, 6000.0];
const PROMPT: usize = 2;
const LONGEST_PROMPT: usize = 12_000;
const SATURATION: f32 = 1.2;
const LENGTH_PENALTY: f32 = 0.6;
/// A small roster says little about which words are rare, so it is taken as padded with this many other files...
const PRIOR_FILES: f32 = 10.0;
/// ...of which this many hold any word of a prompt.
const PRIOR_HITS: [f32; 3] = [0.3, 0.5, 3.0];

#[derive(Debug, Clone, Default, serde::Serialize, serde::Deserialize)]
pub(super) struct Search {
    parts: [HashMap<Box<str>, Vec<Posting>>; 3],
    /// Of each part of each file, as a share of the typical length.
    lengths: Vec<[f32; 3]>,
}

#[derive(Debug, Clone, Copy, serde::Serialize, serde::Deserialize)]
#[serde(from = "u32", into = "u32")]
struct Posting {
    file: u16,
    count: u16,
}

/// One short number each, since a cached index is read while the user waits.
impl From<Posting> for u32 {
    fn from(Posting { file, count }: Posting) -> Self {
        (Self::from(count) << 16) | Self::from(file)
    }
}

impl From<u32> for Posting {
    fn from(packed: u32) -> Self {
        Self { file: packed as u16, count: (packed >> 16) as u16 }
    }
}

impl Search {
    pub fn new(specialists: &[&Specialist]) -> Self {
        let mut search = Self::default();
        for (file, specialist) in (0..=u16::MAX).zip(specialists) {
            let prompt = &specialist.prompt[..specialist.prompt.floor_char_boundary(LONGEST_PROMPT)];
            let texts = [&specialist.name, &specialist.description, prompt];
            for (part, (postings, text)) in search.parts.iter_mut().zip(texts).enumerate() {
                let folded = fold(text);
                let english = (part != PROMPT).then(|| translation(&folded)).flatten().unwrap_or_default();
                for term in folded.split_whitespace().chain(english.split_whitespace()).map(stem) {
                    match postings.get_mut(term) {
                        Some(list) => match list.last_mut().filter(|last| last.file == file) {
                            Some(last) => last.count = last.count.saturating_add(1),
                            None => list.push(Posting { file, count: 1 }),
                        },
                        None => drop(postings.insert(term.into(), vec![Posting { file, count: 1 }])),
                    }
                }
            }
            search.lengths.push([0, 1, 2].map(|part| texts[part].len() as f32 / TYPICAL_LENGTHS[part]));
        }
        search
    }

    pub fn has_name(&self, term: &str) -> bool {
        self.parts[0].contains_key(term)
    }

    /// What `term` adds to each file's score, by part. One rare word, said once, adds about 1.
    pub fn scores(&self, term: &str) -> Vec<[f32; 3]> {
        let mut scores = vec![[0.0; 3]; self.lengths.len()];
        let files = self.lengths.len() as f32 + PRIOR_FILES;
        for (part, postings) in self.parts.iter().enumerate() {
            let Some(postings) = postings.get(term) else { continue };
            let rarity = (files / (postings.len() as f32 + PRIOR_HITS[part])).ln() / files.ln();
            for posting in postings {
                let (file, count) = (usize::from(posting.file), f32::from(posting.count));
                let length = 1.0 - LENGTH_PENALTY + LENGTH_PENALTY * self.lengths[file][part];
                scores[file][part] = rarity * count * (SATURATION + 1.0) / (count + SATURATION * length);
            }
        }
        scores
    }
}
