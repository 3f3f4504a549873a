//! Walks along a line's tokens, and decides from the neighbours of each what it means.

mod amounts;
mod figures;
mod names;
mod operators;
mod signs;

use crate::korean::particles;
use crate::tables::Unit;
use crate::tokens::{Kind, Token, tokens};
use crate::tongue::{Both, Tongue};
use crate::{Language, Pronunciations};

pub(crate) fn read(written: &str, language: Language, own: &Pronunciations) -> String {
    let mut reader = Reader {
        tokens: tokens(written),
        at: 0,
        language,
        tongue: language.tongue(),
        own,
        said: String::new(),
        last: Last::Opening,
        owed: None,
        currency: None,
        open_angles: 0,
        marks_lead: false,
    };
    while reader.at < reader.tokens.len() {
        reader.step();
    }
    reader.pay();
    reader.said
}

struct Reader<'a> {
    tokens: Vec<Token<'a>>,
    at: usize,
    language: Language,
    tongue: &'static dyn Tongue,
    own: &'a Pronunciations,
    said: String,
    last: Last,
    /// A word that Korean puts after the next operand: the 이상 of ">=18".
    owed: Option<&'static str>,
    /// A currency is written before its amount, and said after it.
    currency: Option<&'static Unit>,
    /// Those of `Vec<String>`, which compare nothing.
    open_angles: usize,
    /// The last mark of state stood before its subject, so the next does too.
    marks_lead: bool,
}

/// What was said last.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Last {
    /// The start, or a mark that the next word is written against.
    Opening,
    Word,
    /// With its unit.
    Figure,
    Sign,
    Punctuation,
}

impl<'a> Reader<'a> {
    /// Each rule returns how many tokens it has read.
    fn step(&mut self) {
        let token = self.token(0);
        let read = self.known_name().unwrap_or_else(|| match token.kind {
            Kind::Word => self.word(),
            Kind::Script => self.script(),
            Kind::Sign | Kind::Edge => self.sign(),
            _ => self.figure(),
        });
        self.at += read;
        let next = self.token(0);
        let has_ended = !next.joined || next.kind == Kind::Script || self.is_closing(0);
        if has_ended && matches!(self.last, Last::Word | Last::Figure) {
            self.pay();
        }
    }

    fn pay(&mut self) {
        if let Some(word) = self.owed.take() {
            self.put(word, Last::Word);
        }
    }

    fn script(&mut self) -> usize {
        let Token { text, joined, .. } = self.token(0);
        if joined && (self.last != Last::Sign || particles::begins(text)) && !self.token(-1).is_in(", ; : . ! ?") {
            let agreeing = particles::after(&self.said, text);
            self.attach(&agreeing, Last::Word);
        } else {
            self.put(text, Last::Word);
        }
        1
    }

    fn token(&self, offset: isize) -> Token<'a> {
        self.at.checked_add_signed(offset).and_then(|at| self.tokens.get(at)).copied().unwrap_or(Token::EDGE)
    }

    /// The token, if no space comes before it.
    fn joined(&self, offset: isize) -> Token<'a> {
        Some(self.token(offset)).filter(|token| token.joined).unwrap_or(Token::EDGE)
    }

    /// The token before this one, if no space lies between them.
    fn touching(&self) -> Token<'a> {
        if self.token(0).joined { self.token(-1) } else { Token::EDGE }
    }

    /// Whether the token is punctuation that ends what it is written against.
    fn is_closing(&self, offset: isize) -> bool {
        let token = self.token(offset);
        token.is_in(", ; ) ] \" ' ” ’") || token.is_in(". : ! ? ...") && !self.joined(offset + 1).is_operand()
    }

    /// Whether nothing but a Korean ending or punctuation is written against the token before this offset.
    fn ends_before(&self, offset: isize) -> bool {
        matches!(self.joined(offset).kind, Kind::Edge | Kind::Script) || self.is_closing(offset)
    }

    fn put(&mut self, words: &str, last: Last) {
        if self.last != Last::Opening && !words.is_empty() {
            self.said.push(' ');
        }
        self.attach(words, last);
    }

    fn attach(&mut self, text: &str, last: Last) {
        if !text.is_empty() {
            self.said.push_str(text);
            self.last = last;
        }
    }

    /// Says a sign, and has thereby read one token.
    fn name(&mut self, name: Both) -> usize {
        self.put(name.of(self.language), Last::Sign);
        1
    }

    fn is_korean(&self) -> bool {
        self.language == Language::Korean
    }
}
