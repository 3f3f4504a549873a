//! Text reduced to what was said: letters without case, spacing or punctuation, each knowing where it came from.

use std::ops::Range;

use crate::language::is_hangul;

pub(super) struct Utterance<'a> {
    original: &'a str,
    pub letters: Vec<Letter>,
}

pub(super) struct Letter {
    pub value: char,
    /// What parts it from the letter before.
    pub gap: Gap,
    source: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    None,
    Hyphen,
    Space,
    /// Punctuation, or either end of the utterance.
    Pause,
}

const QUOTES: &str = "'’‘ʼ\"“”\u{200b}\u{feff}";
const PAUSES: &str = ",.;:!?…—–~。，、！？\n";

impl<'a> Utterance<'a> {
    /// Symbols count as letters, so that `stop()`, `--help` and `cancel.rs` are not the words that they hold.
    pub fn new(original: &'a str) -> Self {
        let mut letters: Vec<Letter> = Vec::with_capacity(original.len());
        let mut gap = Gap::Pause;
        for (start, written) in original.char_indices() {
            let end = start + written.len_utf8();
            let (before, after) = (&original[..start], &original[end..]);
            let opens_word = || after.starts_with(|next: char| next.is_ascii_alphanumeric());
            let is_code = match written {
                '.' => opens_word() && !before.ends_with('.'),
                '-' => opens_word() && gap != Gap::None && before.ends_with('-') && !ends_in_word(before),
                '!' => letters.is_empty(),
                _ => false,
            };
            match written {
                '-' if !is_code => gap = gap.max(if gap == Gap::None { Gap::Hyphen } else { Gap::Pause }),
                _ if PAUSES.contains(written) && !is_code => gap = Gap::Pause,
                _ if written.is_whitespace() => gap = gap.max(Gap::Space),
                _ if QUOTES.contains(written) => {}
                _ => {
                    if let Some(last) = letters.last_mut().filter(|_| gap == Gap::None)
                        && let Some(syllable) = compose(last.value, written)
                    {
                        last.value = syllable;
                        last.source.end = end;
                    } else {
                        let value = written.to_lowercase().next().unwrap_or(written);
                        letters.push(Letter { value, gap, source: start..end });
                    }
                    gap = Gap::None;
                }
            }
        }
        Self { original, letters }
    }

    pub fn len(&self) -> usize {
        self.letters.len()
    }

    pub fn gap(&self, at: usize) -> Gap {
        self.letters.get(at).map_or(Gap::Pause, |letter| letter.gap)
    }

    /// Whether one part of a phrase may end here. Korean is spaced freely, so it may end after any syllable.
    pub fn is_boundary(&self, at: usize) -> bool {
        self.gap(at) != Gap::None || {
            let (before, after) = (self.letters[at - 1].value, self.letters[at].value);
            is_hangul(before) || is_hangul(after) || (before.is_alphabetic() && after.is_ascii_digit())
        }
    }

    /// Where `word` ends, if it is said at `at`. Spaces inside it do not matter: "never mind" is `nevermind`.
    pub fn after(&self, at: usize, word: &[char]) -> Option<usize> {
        let said = self.letters.get(at..at + word.len())?;
        let same = said.iter().zip(word).all(|(letter, value)| letter.value == *value);
        let end = at + word.len();
        (same && said.iter().skip(1).all(|letter| letter.gap != Gap::Pause) && self.is_boundary(end)).then_some(end)
    }

    pub fn words(&self, span: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        self.split(span, Gap::Hyphen)
    }

    pub fn clauses(&self) -> impl Iterator<Item = Range<usize>> {
        self.split(0..self.len(), Gap::Pause)
    }

    fn split(&self, span: Range<usize>, gap: Gap) -> impl Iterator<Item = Range<usize>> {
        let mut start = span.start;
        let ends = (span.start + 1..=span.end).filter(move |&at| at == span.end || self.gap(at) >= gap);
        ends.map(move |end| std::mem::replace(&mut start, end)..end)
    }

    pub fn values(&self, span: Range<usize>) -> Vec<char> {
        self.letters[span].iter().map(|letter| letter.value).collect()
    }

    pub fn has_question_mark(&self) -> bool {
        self.original.contains(['?', '？'])
    }

    /// These letters as the user wrote them, less the punctuation that joined them to the rest.
    pub fn as_written(&self, span: Range<usize>) -> &'a str {
        let (first, last) = (&self.letters[span.start].source, &self.letters[span.end - 1].source);
        let from = span.start.checked_sub(1).map_or(0, |before| self.letters[before].source.end);
        let lead = &self.original[from..first.start];
        let attached = lead.rsplit(char::is_whitespace).next().filter(|marks| from == 0 || marks.len() < lead.len());
        let to = self.letters.get(span.end).map_or(self.original.len(), |next| next.source.start);
        let trail =
            self.original[last.end..to].trim_end_matches(|mark: char| mark.is_whitespace() || ",;:—–-".contains(mark));
        // A full stop after a word ends the sentence; after a space or a slash it is an argument, as in `git add .`.
        let is_path = trail.ends_with(" .") || trail.ends_with("..") || self.letters[span.end - 1].value == '/';
        let trail = if is_path { trail } else { trail.trim_end_matches(['.', '。']) };
        &self.original[first.start - attached.map_or(0, str::len)..last.end + trail.len()]
    }
}

/// The letters of a name or of a word in a phrase, ready to compare with an utterance.
pub(super) fn fold(text: &str) -> Vec<char> {
    Utterance::new(text).letters.iter().map(|letter| letter.value).collect()
}

fn ends_in_word(before_dashes: &str) -> bool {
    before_dashes.strip_suffix('-').is_some_and(|rest| rest.ends_with(|last: char| !last.is_whitespace()))
}

/// Joins decomposed Hangul, as macOS writes it, by the arithmetic of the Unicode standard.
fn compose(first: char, second: char) -> Option<char> {
    let (base, added) = (first as u32, second as u32);
    match (base, added) {
        (0x1100..=0x1112, 0x1161..=0x1175) => {
            char::from_u32('가' as u32 + ((base - 0x1100) * 21 + added - 0x1161) * 28)
        }
        (_, 0x11A8..=0x11C2) if is_hangul(first) && (base - '가' as u32).is_multiple_of(28) => {
            char::from_u32(base + added - 0x11A7)
        }
        _ => None,
    }
}
