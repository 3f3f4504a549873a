//! Builds the text of an utterance from passes over short, overlapping windows of its audio.
//!
//! A window starts where an earlier pass ended. The words that were heard from there on are given to Whisper as its
//! own beginning, all but the last few, which it hears again with what followed them. So a cut through a word does no
//! harm at either end, and the last pass costs the same however long the utterance is.

use std::ops::Range;

use crate::Language;
use crate::detector::millis;
use crate::recognition::{Heard, LONGEST_PASS};

#[derive(Debug, Default)]
pub(super) struct Transcript {
    words: Vec<String>,
    marks: Vec<Mark>,
    grew_at: usize,
    language: Option<Language>,
    doubt: f32,
}

/// The audio and text that one pass is given.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Window {
    pub audio: Range<usize>,
    /// The last words before the audio, and the first words in it.
    pub earlier: String,
    pub known: String,
    /// Settled once the window has moved on from the start, since it cannot change in mid-sentence.
    pub language: Option<Language>,
    /// Enough words have been heard to be sure that this is speech.
    pub continues: bool,
    first_word: usize,
}

/// Where a pass ended, and how many words come before that.
#[derive(Debug, Clone, Copy, Default)]
struct Mark {
    at: usize,
    words: usize,
}

impl Transcript {
    /// A window that ends at `end`, and is no longer than `length` if that leaves enough overlap.
    pub fn window(&self, end: usize, length: usize) -> Window {
        // Half a pass at a time, so that the last mark but one is always within reach.
        let end = end.min(self.heard_to() + LONGEST_PASS / 2);
        let marks = || [Mark::default()].into_iter().chain(self.marks.iter().copied());
        let reachable = || marks().filter(|mark| end - mark.at <= LONGEST_PASS);
        let overlaps =
            |mark: &Mark| mark.at + LEAST_OVERLAP <= self.heard_to() && mark.words + ANCHOR_WORDS <= self.words.len();
        let overlapping = reachable().rfind(overlaps);
        let fitting = marks().find(|mark| end - mark.at <= length);
        let start = match (overlapping, fitting) {
            (Some(overlapping), Some(fitting)) if fitting.at < overlapping.at => fitting,
            (Some(overlapping), _) => overlapping,
            (None, _) => reachable().next().unwrap_or_default(),
        };

        let overlap = &self.words[start.words..];
        let anchor = ANCHOR_WORDS.min(overlap.len().saturating_sub(1));
        let known = if start.at == 0 { 0 } else { overlap.len().saturating_sub(WORDS_HEARD_AGAIN).max(anchor) };
        Window {
            audio: start.at..end,
            earlier: self.words[start.words.saturating_sub(EARLIER_WORDS)..start.words].join(" "),
            // Its punctuation may have been chosen when no word was known to follow.
            known: overlap[..known].join(" ").trim_end_matches(['.', ',', '?', '!']).to_owned(),
            language: self.language.filter(|_| start.words > 0),
            continues: self.words.len() >= 3,
            first_word: start.words,
        }
    }

    pub fn accept(&mut self, window: &Window, heard: Heard) {
        let before = self.words.len();
        // Noise after the words can make a whole window seem empty. What was heard in it before still stands.
        if !heard.text.is_empty() {
            self.words.truncate(window.first_word);
            self.words.extend(heard.text.split(' ').map(String::from));
            (self.language, self.doubt) = (Some(heard.language), heard.doubt);
        }
        if self.words.len() > before {
            self.grew_at = window.audio.end;
        }
        self.marks.push(Mark { at: window.audio.end, words: self.words.len() });
        for mark in &mut self.marks {
            mark.words = mark.words.min(self.words.len());
        }
    }

    pub fn heard_to(&self) -> usize {
        self.marks.last().map_or(0, |mark| mark.at)
    }

    /// How much audio has been heard since the last that added a word.
    pub fn wordless(&self) -> usize {
        self.heard_to() - self.grew_at
    }

    pub fn text(&self) -> String {
        self.words.join(" ")
    }

    pub fn language(&self) -> Option<Language> {
        self.language
    }

    pub fn doubt(&self) -> f32 {
        self.doubt
    }
}

const LEAST_OVERLAP: usize = millis(800);
/// Enough for Whisper to find its place in the audio.
const ANCHOR_WORDS: usize = 2;
/// Whisper garbles the word that a cut goes through, and may guess one or two more.
const WORDS_HEARD_AGAIN: usize = 3;
/// Those guesses are often right, so words that count as before a mark may lie after it. Whisper would loop back to
/// them if it were not given them too.
const EARLIER_WORDS: usize = 2;
