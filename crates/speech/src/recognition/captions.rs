//! Tells Whisper's captions for sounds from brackets and stars that were meant.

use crate::Language;
use crate::lexicon::{self, Lexicon, plain};

const MOST_WORDS: usize = 6;

/// Removes "[BLANK_AUDIO]", "♪ ... ♪" and "(coughs)", but not "(only the cache)", `[1, 2]` or `*.log`.
/// True if all that went stood for silence.
pub(super) fn without_captions(transcript: &str) -> (String, bool) {
    let (mut kept, mut rest, mut only_silence) = (String::new(), transcript, true);
    while let Some(letter) = rest.chars().next() {
        rest = &rest[letter.len_utf8()..];
        match caption(&kept, letter, rest) {
            Some((caption, after)) => {
                only_silence &= is_in(|list| list.silences, &plain(caption));
                rest = after;
            }
            None if matches!(letter, '♪' | char::REPLACEMENT_CHARACTER) => {}
            None => kept.push(if letter.is_control() { ' ' } else { letter }),
        }
    }
    (kept, only_silence)
}

/// The caption that `opener` begins, and what follows it.
fn caption<'a>(before: &str, opener: char, rest: &'a str) -> Option<(&'a str, &'a str)> {
    let closer = match opener {
        '[' => ']',
        '(' => ')',
        '*' | '♪' => opener,
        _ => return None,
    };
    let (inside, after) = rest.split_once(closer).unwrap_or((rest, ""));
    let has_words = |text: &str| text.contains(char::is_alphanumeric);
    if opener == '♪' {
        return (rest.contains(closer) || !has_words(before)).then_some((inside, after));
    }
    let words = plain(inside);
    let has_one_of = |list: List| words.split(' ').any(|word| is_in(list, word));
    let is_label = (before.is_empty() || before.ends_with(' '))
        && inside.chars().all(|letter| letter.is_alphabetic() || " _-,'".contains(letter))
        && words.split(' ').count() <= MOST_WORDS
        && !has_one_of(|list| list.dangling)
        && !has_one_of(|list| list.qualifiers);
    let names_sound = has_one_of(|list| list.sounds) || is_in(|list| list.silences, &words);
    // No list holds every sound, but nobody says a whole request in brackets.
    let stands_alone = !has_words(before) && (!has_words(after) || after.trim_start().starts_with(['[', '(', '*']));
    (is_label && (names_sound || stands_alone)).then_some((inside, after))
}

type List = fn(&Lexicon) -> &'static [&'static str];

fn is_in(list: List, words: &str) -> bool {
    Language::ALL.iter().any(|&language| list(lexicon::of(language)).contains(&words))
}
