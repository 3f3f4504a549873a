//! Turns an agent's Markdown into sentences to speak, while it is still being written.
//!
//! `blocks` decides which lines are prose, `boundary` cuts prose into sentences, `secrets` filters them as they were
//! written, `inline` parses each, and `words` leaves out what cannot be followed by ear. Every decision is taken on a
//! character, never at the end of a delta. A sentence keeps its written form until [`aloud`] words it for a voice.

mod blocks;
mod boundary;
mod fence;
mod formula;
mod inline;
mod left_out;
mod lines;
mod markup;
mod secrets;
mod verbatim;
mod wording;
pub(crate) mod words;

use std::time::Duration;

use crate::hidden::Escapes;
use crate::language::{Language, is_hangul};
use blocks::{Blocks, Piece};
use inline::Rendered;
pub use left_out::{LeftOut, error_lines, left_out};
pub use sayso_words::Pronunciations;
use secrets::SentenceFilter;
pub(crate) use secrets::without_secrets;
pub use verbatim::{spelled, verbatim};
pub(crate) use wording::{Omitted, Wording};

/// Streams Markdown into sentences to speak. The result never depends on how the text was cut into deltas.
#[derive(Debug)]
pub struct Speakable {
    language: Language,
    escapes: Escapes,
    blocks: Blocks,
    secrets: SentenceFilter,
    mentioned: Vec<Omitted>,
}

impl Speakable {
    /// `language` is that of sayso's own words, such as "There is a code block on screen."
    pub fn new(language: Language) -> Self {
        let (escapes, blocks, secrets, mentioned) = Default::default();
        Self { language, escapes, blocks, secrets, mentioned }
    }

    /// The sentences that are now certain.
    pub fn push(&mut self, delta: &str) -> Vec<String> {
        for letter in delta.chars() {
            if self.escapes.keeps(letter) {
                self.blocks.push(letter);
            }
        }
        self.speak()
    }

    /// No delta has come for a while: releases a last sentence that looks complete.
    pub fn stalled(&mut self) -> Vec<String> {
        self.blocks.stalled();
        self.speak()
    }

    /// The message has ended: returns all the rest, and starts afresh.
    pub fn finish(&mut self) -> Vec<String> {
        self.blocks.finish();
        let rest = self.speak();
        *self = Self::new(self.language);
        rest
    }

    fn speak(&mut self) -> Vec<String> {
        let wording = Wording::of(self.language);
        let mut sentences = Vec::new();
        for piece in self.blocks.take() {
            let rendered = match piece {
                Piece::Prose(markdown) => {
                    let language =
                        Language::of(&markdown).filter(|found| *found != Language::English).unwrap_or(self.language);
                    inline::render(&self.secrets.pass(&markdown, language), language)
                }
                Piece::Omitted(kind) => Rendered { sentence: None, omitted: Some(kind) },
            };
            sentences.extend(rendered.sentence);
            if let Some(kind) = rendered.omitted.filter(|kind| !self.mentioned.contains(kind)) {
                self.mentioned.push(kind);
                sentences.push((wording.mention)(kind).to_owned());
            }
        }
        sentences
    }
}

/// The sentences of a whole message.
pub fn sentences(markdown: &str, language: Language) -> Vec<String> {
    let mut speakable = Speakable::new(language);
    let mut sentences = speakable.push(markdown);
    sentences.extend(speakable.finish());
    sentences
}

/// In bytes. A new line begins a sentence too.
pub(crate) fn last_sentence_start(text: &str) -> usize {
    let mut start = text.rfind('\n').map_or(0, |at| at + 1);
    while let Some(length) = boundary::Search::default().resume(&text[start..], true) {
        let rest = text[start + length..].trim_start();
        if rest.is_empty() {
            break;
        }
        start = text.len() - rest.len();
    }
    start
}

/// The one step from written text to words, which every line takes on its way to a voice.
pub fn aloud(sentence: &str, language: Language, own: &Pronunciations) -> String {
    sayso_words::say(sentence, Wording::of(language).language, own)
}

/// An estimate at normal speed: about 170 words or 330 Korean syllables a minute, and the pause after the sentence.
pub fn speaking_time(sentence: &str) -> Duration {
    let milliseconds = |letter: char| match letter {
        _ if is_hangul(letter) || boundary::is_unspaced(letter) => 165,
        '0'..='9' => 250,
        ',' | ';' | ':' => 150,
        _ => 60,
    };
    match sentence.trim().chars().map(milliseconds).sum() {
        0 => Duration::ZERO,
        total => Duration::from_millis(total + 250),
    }
}

/// An agent's Markdown as a phrase inside one of our sentences.
pub(crate) fn phrase(markdown: &str, language: Language) -> String {
    sentences(markdown, language).join(" ").trim_end_matches('.').to_owned()
}
