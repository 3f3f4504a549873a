//! Cuts text into phrases that a voice can say in one breath, and that are safe to hand to espeak-ng.

use std::time::Duration;

use crate::Language;

pub(crate) const SENTENCE_PAUSE: Duration = Duration::from_millis(220);
const CLAUSE_PAUSE: Duration = Duration::from_millis(120);
const CLAUSE_MARKS: [char; 6] = [',', ';', ':', '.', '!', '?'];
const SENTENCE_MARKS: [char; 3] = ['.', '!', '?'];

// Lengths in characters. A phrase's first sound takes time in proportion to the whole phrase, so the opening one ends
// at the first clause that is long enough to stand alone.
const OPENING_CLAUSE: usize = 16;
const LATER_CLAUSE: usize = 120;
const LONGEST_PHRASE: usize = 200;
const LONGEST_WORD: usize = 40;
/// Words that begin a clause, whether or not a comma says so.
const JOINTS: [&str; 10] = ["although", "because", "but", "if", "unless", "until", "when", "where", "which", "while"];
/// Only so long a stretch is cut before one of them.
const UNMARKED_CLAUSE: usize = 32;

#[derive(Debug, PartialEq)]
pub(super) struct Phrase {
    pub text: String,
    pub pause: Duration,
}

pub(super) fn phrases(text: &str) -> Vec<Phrase> {
    cut(&words(text), LATER_CLAUSE)
}

/// Every clause that is long enough to stand alone.
pub(super) fn short_phrases(text: &str) -> Vec<Phrase> {
    let (mut words, mut length) = (words(text), 0);
    for next in 1..words.len() {
        let is_joint = JOINTS.contains(&words[next].as_str()) && next + 3 < words.len();
        let word = &mut words[next - 1];
        length += word.len() + 1;
        // "Only if" and "even when" stay together.
        let leads_on = ["and", "even", "in", "of", "on", "only", "or"].contains(&word.as_str());
        if is_joint && length >= UNMARKED_CLAUSE && !leads_on && closing_mark(word).is_none() {
            word.push(',');
        }
        if closing_mark(word).is_some() {
            length = 0;
        }
    }
    cut(&words, OPENING_CLAUSE)
}

fn cut(words: &[String], later_clause: usize) -> Vec<Phrase> {
    let mut phrases = Vec::new();
    let mut current = String::new();
    for (index, word) in words.iter().enumerate() {
        current.push_str(word);
        let length = current.chars().count();
        let clause_length = if phrases.is_empty() { OPENING_CLAUSE } else { later_clause };
        let pause = match closing_mark(word) {
            _ if index + 1 == words.len() => SENTENCE_PAUSE,
            Some(mark) if SENTENCE_MARKS.contains(&mark) => SENTENCE_PAUSE,
            Some(_) if length >= clause_length => CLAUSE_PAUSE,
            _ if length + LONGEST_WORD >= LONGEST_PHRASE => Duration::ZERO,
            _ => {
                current.push(' ');
                continue;
            }
        };
        let text = std::mem::take(&mut current);
        if is_pronounceable(&text) {
            phrases.push(Phrase { text, pause });
        }
    }
    phrases
}

/// Phrases put together again, for an engine that pays more for each request than for each word.
pub(super) fn passages(text: &str, longest: usize) -> Vec<Phrase> {
    let mut passages: Vec<Phrase> = Vec::new();
    for phrase in phrases(text) {
        match passages.last_mut() {
            Some(last) if last.text.chars().count() + phrase.text.chars().count() < longest => {
                *last = Phrase { text: format!("{} {}", last.text, phrase.text), pause: phrase.pause };
            }
            _ => passages.push(phrase),
        }
    }
    passages
}

/// With commas in their place.
pub(super) fn without_parentheses(text: &str) -> String {
    let mut said = String::new();
    for part in text.split(['(', ')', '（', '）']).map(str::trim).filter(|part| !part.is_empty()) {
        if !said.is_empty() && !part.starts_with(CLAUSE_MARKS) {
            said += if said.ends_with(CLAUSE_MARKS) { " " } else { ", " };
        }
        said += part;
    }
    said
}

/// A phrase's clauses, each with the mark that ends it.
pub(super) fn clauses(phrase: &str) -> Vec<(String, Option<char>)> {
    let words: Vec<&str> = phrase.split_whitespace().collect();
    words
        .split_inclusive(|word| closing_mark(word).is_some())
        .map(|clause| (clause.join(" "), clause.last().and_then(|word| closing_mark(word))))
        .filter(|(clause, _)| is_pronounceable(clause))
        .collect()
}

/// `expected`, unless the text is wholly in another language's script: agents do not always answer in the room's.
pub(super) fn language_of(text: &str, expected: Language) -> Language {
    let appears = |language: &Language| {
        text.chars().any(|c| match language {
            Language::English => c.is_ascii_alphabetic(),
            Language::Korean => ('가'..='힣').contains(&c),
        })
    };
    std::iter::once(expected).chain(Language::ALL).find(appears).unwrap_or(expected)
}

fn is_pronounceable(text: &str) -> bool {
    text.chars().any(char::is_alphanumeric)
}

fn closing_mark(word: &str) -> Option<char> {
    let bare = word.trim_matches(['"', '\'', '(', ')']);
    bare.chars().next_back().filter(|mark| CLAUSE_MARKS.contains(mark))
}

fn words(text: &str) -> Vec<String> {
    let mut plain = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        match c {
            ']' | '`' if text[at + 1..].starts_with(CLAUSE_MARKS) => {}
            '‘' | '’' => plain.push('\''),
            '—' | '…' | '、' | '，' => plain.push_str(", "),
            '。' => plain.push_str(". "),
            '！' => plain.push_str("! "),
            '？' => plain.push_str("? "),
            // espeak-ng reads "[[" as the start of phoneme codes, and control characters as commands.
            '[' | ']' | '`' => plain.push(' '),
            '\u{300}'..='\u{36f}' => plain.push(c),
            _ if c.is_ascii_graphic() || c.is_alphanumeric() => plain.push(c),
            _ => plain.push(' '),
        }
    }
    let pieces = |word: &str| -> Vec<String> {
        word.chars().collect::<Vec<_>>().chunks(LONGEST_WORD).map(String::from_iter).collect()
    };
    plain.split_whitespace().flat_map(pieces).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(text: &str) -> Vec<String> {
        phrases(text).into_iter().map(|phrase| phrase.text).collect()
    }

    #[test]
    fn only_the_opening_clause_stands_alone() {
        assert_eq!(
            texts("Yes, the tests pass now, and the build, too. It took 3.5 s, on main, as before."),
            ["Yes, the tests pass now,", "and the build, too.", "It took 3.5 s, on main, as before."]
        );
    }

    #[test]
    fn a_voice_that_does_not_stream_gets_unmarked_clauses_too() {
        let text = "The release build failed on Windows because the lock file is read by that job only if it is new.";
        assert_eq!(
            Vec::from_iter(short_phrases(text).into_iter().map(|phrase| phrase.text)),
            ["The release build failed on Windows,", "because the lock file is read by that job only if it is new."]
        );
    }

    #[test]
    fn no_phrase_is_too_long_and_no_letter_is_lost() {
        for text in ["word ".repeat(500), "x".repeat(3000), "가나다 ".repeat(400)] {
            let texts = texts(&text);
            assert!(texts.iter().all(|phrase| phrase.chars().count() <= LONGEST_PHRASE));
            assert_eq!(texts.concat().replace(' ', ""), text.replace(' ', ""));
        }
    }

    #[test]
    fn text_cannot_command_the_phonemizer() {
        assert_eq!(texts("a [[h@loU]] \u{1}200S b\0\n😀"), ["a h@loU 200S b"]);
    }

    #[test]
    fn clauses_keep_their_marks() {
        let expected = [("Well,", Some(',')), ("(is it?)", Some('?')), ("main.rs", None)];
        assert_eq!(clauses("Well, (is it?) ... main.rs"), expected.map(|(text, mark)| (text.to_owned(), mark)));
    }

    #[test]
    fn a_line_wholly_in_the_other_script_gets_the_other_voice() {
        assert_eq!(language_of("고쳤어요.", Language::English), Language::Korean);
        assert_eq!(language_of("All tests pass.", Language::Korean), Language::English);
        assert_eq!(language_of("useEffect 고쳤어요.", Language::Korean), Language::Korean);
        assert_eq!(language_of("42", Language::Korean), Language::Korean);
    }

    #[test]
    fn mangled_text_loses_no_letter_and_cannot_command_the_phonemizer() {
        let example =
            "The release build (`main.rs`) failed on Windows because [[it]] is new—고쳤어요。 It’s 3.5 s, or so!";
        let letters = |text: &str| String::from_iter(text.chars().filter(|letter| letter.is_alphanumeric()));
        for mut dice in crate::mangle::cases(1000) {
            let text = dice.text(example);
            for phrases in [phrases(&text), short_phrases(&text), passages(&without_parentheses(&text), 300)] {
                let said = String::from_iter(phrases.into_iter().map(|phrase| phrase.text));
                assert_eq!(letters(&said), letters(&text));
                assert!(!said.contains(|letter: char| letter == '[' || letter.is_control()), "{said}");
            }
        }
    }
}
