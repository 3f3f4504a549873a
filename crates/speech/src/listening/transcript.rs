//! Builds the text of an utterance from passes over short, overlapping windows of its audio.
//!
//! A window starts where an earlier pass ended. The words that were heard from there on are given to Whisper as its
//! own beginning, all but the last few, which it hears again with what followed them. So a cut through a word does no
//! harm at either end, and the last pass costs the same however long the utterance is. A recogniser that remembers its
//! earlier passes needs none of that, and all its windows start at the same place.

use std::ops::Range;

use crate::Language;
use crate::detector::millis;
use crate::lexicon::plain;
use crate::recognition::{Heard, LONGEST_PASS, Pace};
use crate::vocabulary::Mend;

#[derive(Debug, Default)]
pub(super) struct Transcript {
    words: Vec<String>,
    /// No window starts before this: the utterance's start, or a place that the model would not go on from.
    origin: Mark,
    marks: Vec<Mark>,
    grew_at: usize,
    /// The last pass stopped at the words that it was given, although much audio followed them.
    stalled: bool,
    /// The last pass has ended a long sentence.
    may_restart: bool,
    language: Option<Language>,
    doubt: f32,
    /// Kept apart from the words, so that marks and the end of the turn go by what Whisper itself would write.
    mends: Vec<Mend>,
    /// Where each pass began that cut or left out something, until a later one hears all of that audio again.
    flaws: Vec<usize>,
    /// The most letters that the text has had.
    longest: usize,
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
    /// How many of its closing words a later window is sure to hear again.
    pub revisited: usize,
    /// The share of its voice that was clearly one.
    pub clarity: f32,
    first_word: usize,
    /// Its recogniser remembers the passes before.
    is_remembered: bool,
    /// It hears again, by itself, speech that added no word.
    pub afresh: bool,
}

/// Where a pass ended, and how many words come before that.
#[derive(Debug, Clone, Copy, Default)]
struct Mark {
    at: usize,
    words: usize,
}

impl Transcript {
    /// A window that ends at `end`, and is no longer than the pace asks if that leaves enough overlap.
    pub fn window(&self, end: usize, pace: Pace) -> Window {
        // Half a pass at a time, so that the last mark but one is always within reach.
        let end = end.min(self.heard_to() + LONGEST_PASS / 2);
        if self.stalled {
            // With no words to go on from there is nothing to stop at, and a cough is caught as it is in a first pass.
            let start = if end - self.grew_at <= LONGEST_PASS { self.grew_at } else { self.heard_to() };
            let (earlier, known, first_word) = (String::new(), String::new(), self.words.len());
            let language = self.language;
            return Window {
                audio: start..end,
                earlier,
                known,
                language,
                continues: false,
                revisited: 0,
                clarity: 1.0,
                first_word,
                is_remembered: false,
                afresh: true,
            };
        }
        let marks = || [self.origin].into_iter().chain(self.marks.iter().copied());
        let reachable = || marks().filter(|mark| end - mark.at <= LONGEST_PASS);
        let overlaps =
            |mark: &Mark| mark.at + LEAST_OVERLAP <= self.heard_to() && mark.words + ANCHOR_WORDS <= self.words.len();
        let overlapping = reachable().rfind(overlaps);
        let fitting = marks().find(|mark| end - mark.at <= pace.window);
        let start = match (overlapping, fitting) {
            _ if pace.remembers => self.origin,
            (Some(overlapping), Some(fitting)) if fitting.at < overlapping.at => fitting,
            (Some(overlapping), _) => overlapping,
            (None, _) => reachable().next().unwrap_or_default(),
        };

        let overlap = &self.words[start.words..];
        let anchor = ANCHOR_WORDS.min(overlap.len().saturating_sub(1));
        let known =
            if start.at == self.origin.at { 0 } else { overlap.len().saturating_sub(WORDS_HEARD_AGAIN).max(anchor) };
        Window {
            audio: start.at..end,
            earlier: self.words[start.words.saturating_sub(EARLIER_WORDS).max(self.origin.words)..start.words]
                .join(" "),
            // Its punctuation may have been chosen when no word was known to follow.
            known: overlap[..known].join(" ").trim_end_matches(['.', ',', '?', '!']).to_owned(),
            language: self.language.filter(|_| start.words > 0),
            continues: self.words.len() >= 3,
            revisited: 0,
            clarity: 1.0,
            first_word: start.words,
            is_remembered: pace.remembers,
            afresh: false,
        }
    }

    pub fn accept(&mut self, window: &Window, heard: Heard) {
        let before = self.words.len();
        let is_same = heard.text.is_empty() || plain(&heard.text) == plain(&self.words[window.first_word..].join(" "));
        self.stalled = is_same && before > 0 && !window.afresh && window.audio.end - self.grew_at >= STALL;
        if self.stalled {
            return;
        }
        if window.known.is_empty() && !heard.text.is_empty() {
            self.flaws.retain(|&start| start < window.audio.start);
        }
        if !heard.is_whole || window.afresh && heard.text.is_empty() {
            self.flaws.push(window.audio.start);
        }
        // Noise after the words can make a whole window seem empty. What was heard in it before still stands.
        if !heard.text.is_empty() {
            if window.afresh {
                self.origin = Mark { at: window.audio.start, words: before };
                self.marks.clear();
            }
            self.words.truncate(window.first_word);
            self.words.extend(heard.text.split(' ').map(String::from));
            (self.language, self.doubt) = (Some(heard.language), heard.doubt);
            self.mends.extend(heard.mend);
            self.longest = self.longest.max(self.letters());
        }
        // A recogniser that remembers also guesses past a cut, so its text can grow without becoming longer.
        if self.words.len() > before || window.is_remembered && !is_same {
            self.grew_at = window.audio.end;
        }
        let ends_sentence = window.revisited == 0 && heard.text.ends_with(['.', '?', '!']);
        self.may_restart = window.is_remembered && ends_sentence && window.audio.len() >= LONG_SENTENCE;
        self.marks.push(Mark { at: window.audio.end, words: self.words.len() });
        for mark in &mut self.marks {
            mark.words = mark.words.min(self.words.len());
        }
    }

    /// All that was said has been heard, and a true pause has followed it. A brief gap may lie within a word.
    pub fn pause(&mut self) {
        if std::mem::take(&mut self.may_restart) {
            self.origin = Mark { at: self.heard_to(), words: self.words.len() };
            self.marks = vec![self.origin];
        }
    }

    pub fn heard_to(&self) -> usize {
        self.marks.last().map_or(0, |mark| mark.at)
    }

    /// No pass has cut anything, and none has lost much of what an earlier one heard.
    pub fn is_whole(&self) -> bool {
        self.flaws.is_empty() && self.letters() * 3 >= self.longest * 2
    }

    /// A Hangul syllable counts as three, which is about how long it takes to say.
    pub fn letters(&self) -> usize {
        let letters = self.words.iter().flat_map(|word| word.chars()).filter(|letter| letter.is_alphanumeric());
        letters.map(char::len_utf8).sum()
    }

    /// The end of the last window that added a word.
    pub fn grew_at(&self) -> usize {
        self.grew_at
    }

    /// How much audio has been heard since the last that added a word.
    pub fn wordless(&self) -> usize {
        self.heard_to() - self.grew_at
    }

    pub fn text(&self) -> String {
        self.words.join(" ")
    }

    /// The latest pass has heard the most, so its mend goes first.
    pub fn mended(&self, text: &str) -> String {
        self.mends.iter().rev().fold(text.to_owned(), |text, mend| mend.apply(&text))
    }

    pub fn language(&self) -> Option<Language> {
        self.language
    }

    pub fn doubt(&self) -> f32 {
        self.doubt
    }
}

/// This much speech cannot have passed without a word.
const STALL: usize = millis(1200);
/// A recogniser that remembers this much up to a full stop and a pause tends to skip what follows, so it starts anew.
const LONG_SENTENCE: usize = millis(6000);
const LEAST_OVERLAP: usize = millis(800);
/// Enough for Whisper to find its place in the audio.
const ANCHOR_WORDS: usize = 2;
/// Whisper garbles the word that a cut goes through, and may guess one or two more.
const WORDS_HEARD_AGAIN: usize = 3;
/// Those guesses are often right, so words that count as before a mark may lie after it. Whisper would loop back to
/// them if it were not given them too.
const EARLIER_WORDS: usize = 2;
