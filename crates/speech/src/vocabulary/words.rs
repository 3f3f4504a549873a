//! Splits heard text and written names into the same parts, so that the two can be compared.

use std::ops::Range;

use super::{english, hangul, sound};

/// What stands between a word and the one before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gap {
    Space,
    /// Nothing, as in `camelCase` or before a Korean particle.
    Glued,
    Hyphen,
    Underscore,
    Comma,
    /// The start of a sentence.
    Stop,
    /// Quotes, brackets and the like, which no name runs across.
    Wall,
}

#[derive(Debug, Clone)]
pub struct Word {
    pub at: Range<usize>,
    pub gap: Gap,
    /// In lower case.
    pub text: String,
    pub capitalised: bool,
    /// The same however it was put: "dot" and "." give ".", "eight" gives "8", and "underscore" nothing.
    pub letters: String,
    pub sounds: Vec<u8>,
}

impl Word {
    pub fn is_hangul(&self) -> bool {
        self.text.starts_with(hangul::is_syllable)
    }

    /// "dot", "slash", "dash" or "underscore", spoken or written.
    pub fn is_joiner(&self) -> bool {
        matches!(self.letters.as_str(), "" | "." | "/")
    }
}

/// The whole of a name or a stretch of speech, as it is compared.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct Reading {
    pub letters: String,
    pub sounds: Vec<u8>,
}

impl Reading {
    pub fn of(words: &[Word]) -> Self {
        Self {
            letters: words.iter().map(|word| word.letters.as_str()).collect(),
            sounds: words.iter().flat_map(|word| word.sounds.iter().copied()).collect(),
        }
    }
}

/// The ways to say a name: as it is written, and with its short forms in full.
pub fn readings(name: &str) -> Vec<Reading> {
    let mut words = split(name);
    let mut readings = vec![Reading::of(&words)];
    if words.len() > 1 && words.iter().any(|word| english::expansion(&word.text).is_some()) {
        for word in &mut words {
            if let Some(full) = english::expansion(&word.text) {
                (word.letters, word.sounds) = (full.to_owned(), sound::of_english(full));
            }
        }
        readings.push(Reading::of(&words));
    }
    readings
}

/// How a recogniser would write one of a name's readings: "http client", "lib.rs", "base64".
pub fn spoken(name: &str, reading: &Reading) -> String {
    let words = split(name);
    let in_full = Reading::of(&words).letters != reading.letters;
    let mut spoken = String::new();
    for word in &words {
        let written = &name[word.at.clone()];
        let is_initialism = written.len() > 1 && written == written.to_uppercase() && name != name.to_uppercase();
        let is_number = word.gap == Gap::Glued && written.starts_with(|c: char| c.is_ascii_digit());
        if !spoken.is_empty() && !spoken.ends_with(['.', '/']) && !is_number && !matches!(written, "." | "/") {
            spoken.push(' ');
        }
        spoken.push_str(match english::expansion(&word.text).filter(|_| in_full) {
            Some(full) => full,
            None if is_initialism => written,
            None => &word.text,
        });
    }
    spoken
}

pub fn split(text: &str) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::new();
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let length = match first {
            'I' if rest.starts_with("I/O") => 3,
            '.' | '/' if rest[1..].starts_with(|c: char| c.is_alphanumeric() || c == '_') => 1,
            _ if first.is_alphanumeric() => part_length(rest),
            _ => {
                at += first.len_utf8();
                continue;
            }
        };
        let particle = hangul::particle_length(&rest[..length]);
        for length in [length - particle, particle].into_iter().filter(|length| *length > 0) {
            let gap = words.last().map_or(Gap::Stop, |last| match &text[last.at.end..at] {
                // A plural is often written as a possessive.
                "'" if &text[at..at + length] == "s" => Gap::Space,
                between => gap(between),
            });
            let mut word = word(text, at..at + length, gap);
            // In "poll dot.rs" one dot was both spelled and written.
            if word.text == "." && words.last().is_some_and(|last| last.text == "dot") {
                (word.letters, word.sounds) = Default::default();
            }
            // "sixty four" is 64.
            if let Some(tens) = words.last_mut().filter(|last| english::TENS.contains(&last.text.as_str()))
                && english::UNITS[1..10].contains(&word.text.as_str())
            {
                tens.letters.pop();
            }
            words.push(word);
            at += length;
        }
    }
    words
}

/// The length of the first part of `text`, which ends where the script, the case or digits change.
fn part_length(text: &str) -> usize {
    let mut chars = text.char_indices().peekable();
    let mut last = chars.next().map_or(' ', |(_, first)| first);
    while let Some((at, c)) = chars.next() {
        let next = chars.peek().map_or(' ', |(_, next)| *next);
        // "don't" is one word, but the "s" of "parser's" is not part of the name.
        let contraction = c == '\'' && last.is_ascii_alphabetic() && next.is_ascii_lowercase();
        if contraction && (next != 's' || english::is_grammar(&text[..at].to_lowercase())) {
            continue;
        }
        let plural = next == 's' && !text[at + c.len_utf8()..].chars().nth(1).is_some_and(char::is_lowercase);
        let hump = c.is_uppercase() && (last.is_lowercase() || next.is_lowercase() && !plural);
        if !c.is_alphanumeric()
            || hump
            || c.is_numeric() != last.is_numeric()
            || hangul::is_syllable(c) != hangul::is_syllable(last)
        {
            return at;
        }
        last = c;
    }
    text.len()
}

fn gap(between: &str) -> Gap {
    match between.trim_matches('_') {
        "" if between.is_empty() => Gap::Glued,
        "" | "::" => Gap::Underscore,
        "-" => Gap::Hyphen,
        "," => Gap::Comma,
        other => match other.trim() {
            "" | "-" => Gap::Space,
            "," => Gap::Comma,
            "." | "?" | "!" | "..." => Gap::Stop,
            _ => Gap::Wall,
        },
    }
}

fn word(source: &str, at: Range<usize>, gap: Gap) -> Word {
    let written = &source[at.clone()];
    let text = if written == "I/O" { "io".into() } else { written.to_lowercase() };
    let (letters, sounds) = match text.as_str() {
        "." | "dot" | "닷" | "점" | "쩜" => (".".into(), sound::of_english("dot")),
        "/" | "slash" | "슬래시" => ("/".into(), sound::of_english("slash")),
        "underscore" | "dash" | "hyphen" | "언더스코어" | "언더바" | "대시" | "하이픈" => {
            Default::default()
        }
        _ if text.starts_with(hangul::is_syllable) => (text.clone(), hangul::sounds(&text)),
        _ => {
            let letters = english::number(&text).map_or_else(|| text.replace('\'', ""), |number| number.to_string());
            let sounds = sound::of_english(&letters);
            (letters, sounds)
        }
    };
    Word { at, gap, capitalised: written.starts_with(char::is_uppercase), text, letters, sounds }
}
