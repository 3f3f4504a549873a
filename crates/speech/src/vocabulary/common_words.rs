//! Which words are ordinary English. Whisper's tokeniser gives a common word a token of its own, so it is the measure.

use std::collections::{HashMap, HashSet};

use super::english;
use crate::Models;

const PREFIXES: [&str; 7] = ["", "re", "un", "de", "pre", "sub", "mis"];
const SUFFIXES: [&str; 18] = [
    "s", "es", "ed", "ing", "er", "ers", "or", "ors", "ly", "able", "ize", "izer", "izers", "ation", "ations", "ion",
    "ions", "ies",
];

/// While it is empty every word counts as ordinary, which only makes restoring more careful.
#[derive(Default)]
pub struct CommonWords {
    words: HashSet<Box<str>>,
    /// In lower case.
    proper_nouns: HashSet<Box<str>>,
}

impl CommonWords {
    pub fn load(models: &Models) -> Self {
        Self::read(models).unwrap_or_else(|error| {
            tracing::warn!(%error, "without Whisper's word list, fewer misheard names are restored");
            Self::default()
        })
    }

    fn read(models: &Models) -> Result<Self, Box<dyn std::error::Error>> {
        let file = std::fs::read(models.fetch("openai/whisper-base", "vocab.json")?)?;
        let tokens: HashMap<String, u32> = serde_json::from_slice(&file)?;
        // "Ġ" marks the start of a word.
        let words = tokens.keys().filter_map(|token| token.strip_prefix('Ġ'));
        let (words, proper_nouns): (Vec<_>, Vec<_>) = words
            .filter(|word| word.bytes().all(|byte| byte.is_ascii_alphabetic()))
            .partition(|word| word.bytes().all(|byte| byte.is_ascii_lowercase()));
        Ok(Self {
            words: words.into_iter().map(Box::from).collect(),
            proper_nouns: proper_nouns.into_iter().map(|word| word.to_lowercase().into()).collect(),
        })
    }

    /// Such as "linux" or "tokyo". Shorter tokens are mostly the beginnings of names.
    pub fn is_proper_noun(&self, word: &str) -> bool {
        word.len() > 4 && self.proper_nouns.contains(word)
    }

    /// `word` is in lower case.
    pub fn is_ordinary(&self, word: &str) -> bool {
        if self.words.is_empty() || english::is_listed(word) || word.bytes().all(|byte| byte.is_ascii_digit()) {
            return true;
        }
        // The short tokens are mostly fragments of longer words.
        let is_root =
            |root: &str| root.len() > 3 && self.words.contains(root) || root.len() > 2 && english::is_listed(root);
        let is_stem = |stem: &str| {
            let undoubled = stem.get(..stem.len().saturating_sub(1)).filter(|rest| rest.ends_with(&stem[rest.len()..]));
            is_root(stem)
                || undoubled.is_some_and(is_root)
                || ["e", "y"].iter().any(|end| is_root(&format!("{stem}{end}")))
        };
        word.len() > 2 && self.words.contains(word)
            || PREFIXES.iter().filter_map(|prefix| word.strip_prefix(prefix)).any(|rest| {
                is_root(rest) || SUFFIXES.iter().filter_map(|suffix| rest.strip_suffix(suffix)).any(is_stem)
            })
    }
}
