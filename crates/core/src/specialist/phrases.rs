//! The matcher's word lists: lines of `label: phrase, phrase`.
//!
//! | Written | Matches |
//! |---|---|
//! | `two words` | Those words, with or without the space. In English, any of their forms; in Korean, with any ending |
//! | `word*` | Any word that begins so |
//! | `a/b` | Either |
//! | `a .. b` | One, then the other within a few words |
//! | `^a` | Only at the start |

use super::words::{fold, is_jamo};

const LONGEST_GAP: usize = 4;

pub(super) struct List {
    pub lines: Vec<Row>,
}

pub(super) struct Row {
    pub label: &'static str,
    pub phrases: Vec<Phrase>,
}

pub(super) struct Phrase {
    pub written: &'static str,
    /// Each part has its choices.
    parts: Vec<Vec<String>>,
}

impl List {
    /// `reduce` does to folded phrases whatever is done to the texts that they will be looked for in.
    pub fn parse(source: &'static str, reduce: fn(&str) -> String) -> Self {
        let choice = |choice: &str| {
            let pieces: Vec<_> = choice.split('*').map(|piece| reduce(&fold(piece))).collect();
            pieces.join("* ").trim_end().to_owned()
        };
        let phrase = |written: &'static str| Phrase {
            written,
            parts: written.split("..").map(|part| part.split('/').map(choice).collect()).collect(),
        };
        let lines = source.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(": "));
        Self {
            lines: lines.map(|(label, rest)| Row { label, phrases: rest.split(", ").map(phrase).collect() }).collect(),
        }
    }

    /// `text` with each phrase replaced by its label, the longest first, and without the Hangul that is left over.
    pub fn translate(&self, text: &str) -> Vec<String> {
        let (mut words, mut done) = (Vec::new(), 0);
        for at in starts(text) {
            if at < done {
                continue;
            }
            let phrases = self.lines.iter().flat_map(|line| line.phrases.iter().map(|phrase| (line.label, phrase)));
            let found = phrases.filter_map(|(label, phrase)| {
                Some((after(text, at, &phrase.parts[0][0])?, phrase.written.len(), label))
            });
            if let Some((end, _, label)) = found.max() {
                words.extend(label.split(' ').map(String::from));
                done = end;
            } else if !text[at..].starts_with(is_jamo) {
                words.extend(text[at..].split(' ').next().map(String::from));
            }
        }
        words
    }
}

impl Row {
    pub fn found_in<'a>(&'a self, text: &'a str) -> impl Iterator<Item = &'a Phrase> {
        let starts: Vec<_> = starts(text).collect();
        self.phrases.iter().filter(move |phrase| {
            let anchored = phrase.written.starts_with('^');
            starts.iter().take(if anchored { 1 } else { usize::MAX }).any(|at| follows(text, *at, &phrase.parts))
        })
    }
}

fn follows(text: &str, at: usize, parts: &[Vec<String>]) -> bool {
    let [choices, rest @ ..] = parts else { return true };
    choices.iter().filter_map(|choice| after(text, at, choice)).any(|end| {
        let reach = text[end..].match_indices(' ').nth(LONGEST_GAP + 1).map_or(text.len(), |(gap, _)| end + gap);
        rest.is_empty() || starts(&text[end..reach]).any(|next| follows(text, end + next, rest))
    })
}

/// Where each word begins, and each Hangul syllable, since Korean joins words freely.
fn starts(text: &str) -> impl Iterator<Item = usize> {
    let begins = |&(at, letter): &(usize, char)| letter != ' ' && (begins_word(text, at) || begins_syllable(letter));
    text.char_indices().filter(begins).map(|(at, _)| at)
}

fn begins_word(text: &str, at: usize) -> bool {
    at == 0 || text.as_bytes()[at - 1] == b' '
}

fn begins_syllable(letter: char) -> bool {
    ('\u{1100}'..='\u{1112}').contains(&letter)
}

/// Where `phrase` ends, if it stands at `at`.
fn after(text: &str, at: usize, phrase: &str) -> Option<usize> {
    let mut end = at;
    for byte in phrase.bytes() {
        let next = text.as_bytes().get(end);
        match byte {
            b' ' => end += usize::from(next == Some(&b' ')),
            b'*' => end += text[end..].find(' ').unwrap_or(text.len() - end),
            _ if next == Some(&byte) => end += 1,
            _ => return None,
        }
    }
    let is_whole = if phrase.ends_with(is_jamo) {
        // One syllable inside a word is most likely a part of something else.
        begins_word(text, at) || phrase.split(' ').next()?.matches(begins_syllable).count() > 1
    } else {
        text.as_bytes().get(end).is_none_or(|next| *next == b' ')
    };
    is_whole.then_some(end)
}
