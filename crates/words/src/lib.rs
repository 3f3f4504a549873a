//! Written text as the words that a person would read aloud.
//!
//! `tokens` cuts a line up, `reader` decides from its neighbours what each token means, and a `Tongue` words it. No
//! rule looks further than a few tokens, so time is linear in the length of the line.

mod english;
mod korean;
mod pronunciations;
mod reader;
mod tables;
mod tokens;
mod tongue;

pub use pronunciations::Pronunciations;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    English,
    Korean,
}

/// A line of plain text with no figure or symbol left in it. Between backticks, every symbol is called by its name.
pub fn say(written: &str, language: Language, own: &Pronunciations) -> String {
    reader::read(written, language, own)
}

/// What a symbol is called where it stands for nothing but itself.
pub fn symbol_name(symbol: char, language: Language) -> Option<&'static str> {
    tables::sign(symbol.encode_utf8(&mut [0; 4])).map(|name| name.of(language))
}

/// What a letter from A to Z is called.
pub fn letter_name(letter: char, language: Language) -> String {
    language.tongue().letters(letter.encode_utf8(&mut [0; 4]))
}

/// `rest`, with the Korean particle that it may begin with made to agree with `word`.
pub fn agreeing(word: &str, rest: &str) -> String {
    let (letters, marks) = rest.split_at(rest.len() - rest.trim_start_matches(is_hangul).len());
    korean::particles::after(word, letters) + marks
}

/// Whether a picture or an arrow is read out. The others only decorate.
pub fn has_meaning(symbol: char) -> bool {
    let text = &*symbol.encode_utf8(&mut [0; 4]).to_owned();
    tables::sign(text).is_some() || tables::state(text).is_some()
}

fn is_hangul(letter: char) -> bool {
    ('가'..='힣').contains(&letter)
}
