//! BM25 over the specialists' files, with the name, the description and the prompt scored apart.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::fmt::Write;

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
    parts: [Postings; 3],
    /// Of each part of each file, as a share of the typical length.
    lengths: Vec<[f32; 3]>,
}

/// Which files hold each term, and how often: `term=file:count,file:count`, in order and with spaces between. As one
/// text it comes out of a cache without being parsed.
#[derive(Debug, Clone, Default, serde::Serialize, serde::Deserialize)]
struct Postings(String);

impl Search {
    pub fn new(specialists: &[&Specialist]) -> Self {
        let (mut parts, mut lengths) = (<[HashMap<Box<str>, Vec<(u16, u16)>>; 3]>::default(), Vec::new());
        for (file, specialist) in (0..=u16::MAX).zip(specialists) {
            let prompt = &specialist.prompt[..specialist.prompt.floor_char_boundary(LONGEST_PROMPT)];
            let texts = [&specialist.name, &specialist.description, prompt];
            for (part, (postings, text)) in parts.iter_mut().zip(texts).enumerate() {
                let folded = fold(text);
                let english = (part != PROMPT).then(|| translation(&folded)).flatten().unwrap_or_default();
                for term in folded.split_whitespace().chain(english.split_whitespace()).map(stem) {
                    match postings.get_mut(term) {
                        Some(list) => match list.last_mut().filter(|last| last.0 == file) {
                            Some((_, count)) => *count = count.saturating_add(1),
                            None => list.push((file, 1)),
                        },
                        None => drop(postings.insert(term.into(), vec![(file, 1)])),
                    }
                }
            }
            lengths.push([0, 1, 2].map(|part| texts[part].len() as f32 / TYPICAL_LENGTHS[part]));
        }
        Self { parts: parts.map(Postings::new), lengths }
    }

    pub fn has_name(&self, term: &str) -> bool {
        !self.parts[0].of(term).is_empty()
    }

    /// What `term` adds to each file's score, by part. One rare word, said once, adds about 1.
    pub fn scores(&self, term: &str) -> Vec<[f32; 3]> {
        let mut scores = vec![[0.0; 3]; self.lengths.len()];
        let files = self.lengths.len() as f32 + PRIOR_FILES;
        for (part, postings) in self.parts.iter().enumerate() {
            let postings = postings.of(term);
            let rarity = (files / (postings.len() as f32 + PRIOR_HITS[part])).ln() / files.ln();
            for (file, count) in postings.into_iter().filter(|(file, _)| *file < self.lengths.len()) {
                let length = 1.0 - LENGTH_PENALTY + LENGTH_PENALTY * self.lengths[file][part];
                scores[file][part] = rarity * count * (SATURATION + 1.0) / (count + SATURATION * length);
            }
        }
        scores
    }
}

impl Postings {
    fn new(terms: HashMap<Box<str>, Vec<(u16, u16)>>) -> Self {
        let (mut terms, mut text) = (Vec::from_iter(terms), String::new());
        terms.sort_unstable();
        for (term, files) in terms {
            text.extend([&term, "="]);
            files.iter().for_each(|(file, count)| _ = write!(text, "{file}:{count},"));
            text.push(' ');
        }
        Self(text.trim_end().to_owned())
    }

    fn of(&self, term: &str) -> Vec<(usize, f32)> {
        let posting = |(file, count): (&str, &str)| Some((file.parse().ok()?, count.parse().ok()?));
        self.find(term).unwrap_or_default().split(',').filter_map(|it| posting(it.split_once(':')?)).collect()
    }

    fn find(&self, term: &str) -> Option<&str> {
        let mut rest = self.0.as_str();
        loop {
            let middle = rest.floor_char_boundary(rest.len() / 2);
            let start = rest[..middle].rfind(' ').map_or(0, |space| space + 1);
            let end = rest[middle..].find(' ').map_or(rest.len(), |space| middle + space);
            let (found, files) = rest[start..end].rsplit_once('=')?;
            rest = match term.cmp(found) {
                Ordering::Equal => return Some(files),
                Ordering::Less => &rest[..start.checked_sub(1)?],
                Ordering::Greater => rest.get(end + 1..)?,
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_term_is_found_among_any_number_of_others_and_no_other_is() {
        let terms = ["a", "a=b", "ab", "zz", "é", "검색", "c++", "0"];
        for count in 0..=terms.len() {
            let postings =
                Postings::new((0..).zip(&terms[..count]).map(|(n, it)| ((*it).into(), vec![(n, 2)])).collect());
            for (file, term) in terms.iter().enumerate() {
                assert_eq!(postings.of(term), Vec::from_iter((file < count).then_some((file, 2.0))), "{term}");
            }
        }
    }
}
