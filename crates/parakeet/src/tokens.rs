//! The pieces of words that the model writes.

use std::collections::HashMap;
use std::path::Path;
use std::{fs, io};

use serde::Deserialize;

use crate::invalid;

pub type Token = usize;

/// The token for "nothing more in this frame", which comes after all the pieces.
pub const BLANK: Token = 8192;

pub struct Tokens {
    /// One that begins a word begins with a space.
    pieces: Vec<String>,
    by_piece: HashMap<String, Token>,
    /// Markers, and pieces in the scripts of the model's other languages, into which a lone word tends to drift.
    pub unwanted: Vec<Token>,
    /// Those that end a sentence.
    pub stops: Vec<Token>,
}

#[derive(Deserialize)]
struct Tokenizer {
    model: Vocabulary,
}

#[derive(Deserialize)]
struct Vocabulary {
    vocab: HashMap<String, Token>,
}

impl Tokens {
    pub fn read(path: &Path) -> io::Result<Self> {
        let tokenizer: Tokenizer = serde_json::from_slice(&fs::read(path)?)?;
        let listed = tokenizer.model.vocab.into_iter().map(|(piece, token)| (piece.replace('▁', " "), token));
        let by_piece: HashMap<String, Token> = listed.collect();
        let mut pieces = Vec::from_iter(&by_piece);
        pieces.sort_by_key(|(_, token)| **token);
        if !pieces.iter().map(|(_, token)| **token).eq(0..BLANK) {
            return Err(invalid("its tokenizer is another model's"));
        }
        let pieces = Vec::from_iter(pieces.into_iter().map(|(piece, _)| piece.clone()));
        let unwanted =
            (0..BLANK).filter(|&token| !pieces[token].is_ascii() || pieces[token].starts_with('<')).collect();
        let stops = [".", "?", "!"].iter().filter_map(|stop| by_piece.get(*stop).copied()).collect();
        Ok(Self { pieces, by_piece, unwanted, stops })
    }

    pub fn piece(&self, token: Token) -> &str {
        &self.pieces[token]
    }

    /// With single spaces.
    pub fn text(&self, tokens: &[Token]) -> String {
        let text: String = tokens.iter().map(|&token| self.piece(token)).collect();
        Vec::from_iter(text.split_whitespace()).join(" ")
    }

    /// As the model would write it: neighbours are joined in the order of the pieces. `None` if it has no such letter.
    pub fn of(&self, text: &str) -> Option<Vec<Token>> {
        let mut parts =
            Vec::from_iter(text.split_whitespace().flat_map(|word| " ".chars().chain(word.chars())).map(String::from));
        let joined = |parts: &[String], at: usize| Some((self.by_piece.get(&parts[at - 1..=at].concat())?, at));
        while let Some((_, at)) = (1..parts.len()).filter_map(|at| joined(&parts, at)).min() {
            let second = parts.remove(at);
            parts[at - 1].push_str(&second);
        }
        parts.iter().map(|part| self.by_piece.get(part).copied()).collect()
    }
}
