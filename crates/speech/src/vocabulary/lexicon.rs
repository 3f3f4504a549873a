//! Which words are ordinary English. Whisper's tokeniser gives a common word a token of its own, so it is the measure.

use std::collections::{HashMap, HashSet};

use super::english;
use crate::Models;

const PREFIXES: [&str; 7] = ["", "re", "un", "de", "pre", "sub", "mis"];
const SUFFIXES: [&str; 14] =
    ["s", "es", "ed", "ing", "er", "ers", "or", "ly", "able", "ize", "izer", "ation", "ion", "ies"];

/// While it is empty every word counts as ordinary, which only makes restoring more careful.
#[derive(Default)]
pub struct Lexicon(HashSet<Box<str>>);

impl Lexicon {
    pub fn load(models: &Models) -> Self {
        Self::read(models).unwrap_or_else(|error| {
            tracing::warn!(%error, "without Whisper's word list, fewer misheard names are restored");
            Self::default()
        })
    }

    fn read(models: &Models) -> Result<Self, Box<dyn std::error::Error>> {
        let file = std::fs::read(models.fetch("openai/whisper-base", "vocab.json")?)?;
        let tokens: HashMap<String, u32> = serde_json::from_slice(&file)?;
        // "Ġ" marks the start of a word. Capitalised tokens would let in names such as "Tokyo".
        let words = tokens.keys().filter_map(|token| token.strip_prefix('Ġ'));
        Ok(Self(words.filter(|word| word.bytes().all(|byte| byte.is_ascii_lowercase())).map(Box::from).collect()))
    }

    /// `word` is in lower case.
    pub fn is_ordinary(&self, word: &str) -> bool {
        if self.0.is_empty() || english::is_listed(word) || word.bytes().all(|byte| byte.is_ascii_digit()) {
            return true;
        }
        // The short tokens are mostly fragments of longer words.
        let is_root =
            |root: &str| root.len() > 3 && self.0.contains(root) || root.len() > 2 && english::is_listed(root);
        let is_stem = |stem: &str| {
            let undoubled = stem.get(..stem.len().saturating_sub(1)).filter(|rest| rest.ends_with(&stem[rest.len()..]));
            is_root(stem)
                || undoubled.is_some_and(is_root)
                || ["e", "y"].iter().any(|end| is_root(&format!("{stem}{end}")))
        };
        word.len() > 2 && self.0.contains(word)
            || PREFIXES.iter().filter_map(|prefix| word.strip_prefix(prefix)).any(|rest| {
                is_root(rest) || SUFFIXES.iter().filter_map(|suffix| rest.strip_suffix(suffix)).any(is_stem)
            })
    }
}
