//! BERT's uncased WordPiece tokenizer.

use std::collections::HashMap;

use anyhow::{Context, Result};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

const LONGEST_WORD: usize = 100;

pub(super) struct WordPieces {
    ids: HashMap<Box<str>, i32>,
    start: i32,
    end: i32,
    unknown: i32,
}

impl WordPieces {
    /// `vocabulary` has one piece a line.
    pub fn new(vocabulary: &str) -> Result<Self> {
        let ids: HashMap<Box<str>, i32> = vocabulary.lines().map(Box::from).zip(0..).collect();
        let id = |piece: &str| ids.get(piece).copied().with_context(|| format!("the vocabulary has no {piece}"));
        Ok(Self { start: id("[CLS]")?, end: id("[SEP]")?, unknown: id("[UNK]")?, ids })
    }

    /// The first `most` pieces of `text`, between the two markers.
    pub fn encode(&self, text: &str, most: usize) -> Vec<i32> {
        let mut spaced = String::new();
        for letter in text.to_lowercase().nfd().filter(|letter| !is_combining_mark(*letter)) {
            if letter.is_alphanumeric() { spaced.push(letter) } else { spaced.extend([' ', letter, ' ']) }
        }
        let pieces = spaced.split_whitespace().flat_map(|word| self.pieces(word).unwrap_or(vec![self.unknown]));
        [self.start].into_iter().chain(pieces.take(most)).chain([self.end]).collect()
    }

    fn pieces(&self, word: &str) -> Option<Vec<i32>> {
        let (mut pieces, mut rest) = (Vec::new(), (word.len() <= LONGEST_WORD).then_some(word)?);
        while !rest.is_empty() {
            let mark = if pieces.is_empty() { "" } else { "##" };
            let known = |end: usize| Some((end, *self.ids.get(format!("{mark}{}", rest.get(..end)?).as_str())?));
            let (end, id) = (1..=rest.len()).rev().find_map(known)?;
            pieces.push(id);
            rest = &rest[end..];
        }
        Some(pieces)
    }
}
