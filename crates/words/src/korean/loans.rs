//! English words in Hangul: the usual spelling where there is one, and else one made from the word's letters.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::hangul::{Syllable, is_vowel};
use crate::tongue::has_vowel;

const LONGEST_ACRONYM: usize = 4;
const SHORTEST_HALF: usize = 3;
const LONGEST_COMPOUND: usize = 24;

/// A spelling, what must follow it, and its sound. The first that fits is taken.
///
/// In what follows, `V` is a vowel, `C` a consonant, `E` is e, i or y, and `$` the end. In a sound, `l` and `r` differ
/// as they do in English, `N` is the end of "sing", `S` is "sh", and `w` and `y` glide into the next vowel.
#[rustfmt::skip]
const SOUNDS: &[(&str, &str, &str)] = &[
    ("ation", "", "ㅔㅣSㅓㄴ"), ("tion", "", "Sㅓㄴ"), ("ssion", "", "Sㅓㄴ"), ("sion", "", "ㅈㅓㄴ"), ("ture", "", "ㅊㅓ"),
    ("able", "$", "ㅓㅂl"), ("ous", "$", "ㅓㅅ"), ("ify", "$", "ㅣㅍㅏㅣ"), ("igh", "", "ㅏㅣ"), ("all", "$", "ㅗl"),
    ("al", "$", "ㅓl"), ("ive", "$", "ㅣㅂ"), ("ment", "$", "ㅁㅓㄴㅌ"), ("air", "", "ㅔㅓ"), ("are", "$", "ㅔㅓ"),
    ("ear", "", "ㅣㅓ"), ("ire", "$", "ㅏㅣㅓ"), ("ore", "$", "ㅗㅓ"), ("or", "$", "ㅓ"), ("ar", "C", "ㅏ"), ("ar", "$", "ㅏ"),
    ("er", "C", "ㅓ"), ("er", "$", "ㅓ"), ("ir", "C", "ㅓ"), ("ur", "C", "ㅓ"), ("ee", "", "ㅣ"), ("ea", "", "ㅣ"),
    ("oo", "", "ㅜ"), ("ou", "", "ㅏㅜ"), ("ow", "$", "ㅗ"), ("ow", "", "ㅏㅜ"), ("oa", "", "ㅗ"), ("oi", "", "ㅗㅣ"),
    ("oy", "", "ㅗㅣ"), ("ai", "", "ㅔㅣ"), ("ay", "", "ㅔㅣ"), ("au", "", "ㅗ"), ("aw", "", "ㅗ"), ("ew", "", "yㅜ"),
    ("ey", "$", "ㅣ"), ("ie", "$", "ㅣ"), ("ue", "$", "ㅜ"),
    ("a", "Ce$", "ㅔㅣ"), ("i", "Ce$", "ㅏㅣ"), ("y", "Ce$", "ㅏㅣ"), ("e", "Ce$", "ㅣ"), ("u", "te$", "yㅜ"),
    ("te", "$", "ㅌㅡ"), ("ke", "$", "ㅋㅡ"), ("pe", "$", "ㅍㅡ"), ("u", "CV", "ㅜ"),
    ("a", "$", "ㅏ"), ("a", "CV", "ㅏ"), ("a", "", "ㅐ"), ("e", "$", ""), ("e", "", "ㅔ"), ("i", "", "ㅣ"), ("o", "", "ㅗ"),
    ("u", "$", "ㅜ"), ("u", "", "ㅓ"), ("y", "V", "y"), ("y", "", "ㅣ"),
    ("tch", "", "ㅊ"), ("sch", "", "ㅅㅋ"), ("ch", "r", "ㅋ"), ("ch", "", "ㅊ"), ("sh", "", "S"), ("th", "", "ㅅ"),
    ("ph", "", "ㅍ"), ("ck", "", "ㅋ"), ("qu", "", "ㅋw"), ("wh", "", "w"), ("wr", "", "r"), ("kn", "", "ㄴ"),
    ("dge", "", "ㅈ"), ("ng", "$", "N"), ("n", "g", "N"), ("n", "k", "N"), ("ts", "$", "ㅊㅡ"), ("c", "E", "ㅅ"),
    ("g", "e", "ㅈ"), ("g", "y", "ㅈ"), ("x", "", "ㅋㅅ"), ("b", "", "ㅂ"), ("c", "", "ㅋ"), ("d", "", "ㄷ"), ("f", "V", "ㅍ"),
    ("f", "", "ㅍㅡ"), ("g", "", "ㄱ"), ("h", "V", "ㅎ"), ("j", "", "ㅈ"), ("k", "", "ㅋ"), ("l", "", "l"), ("m", "", "ㅁ"),
    ("n", "", "ㄴ"), ("p", "", "ㅍ"), ("q", "", "ㅋ"), ("r", "", "r"), ("s", "", "ㅅ"), ("t", "", "ㅌ"), ("v", "", "ㅂ"),
    ("w", "", "w"), ("z", "V", "ㅈ"), ("z", "", "ㅈㅡ"),
];
const GLIDES: [(char, &str, &str); 2] = [('y', "ㅏㅐㅓㅔㅗㅜ", "ㅑㅒㅕㅖㅛㅠ"), ('w', "ㅏㅐㅓㅔㅗㅣ", "ㅘㅙㅝㅞㅝㅟ")];

/// `None` for what is said letter by letter.
pub(super) fn hangul(word: &str) -> Option<String> {
    let lower = word.to_lowercase();
    let stem = word.strip_suffix('s').unwrap_or(word);
    let is_capitals = !stem.contains(char::is_lowercase);
    let is_acronym = word.len() == 1 || !has_vowel(word) || is_capitals && stem.len() <= LONGEST_ACRONYM;
    match known(&lower).filter(|_| !is_capitals || word.len() > 2) {
        Some(known) => Some(known.to_owned()),
        None if is_acronym => None,
        None => compound(&lower).or_else(|| Some(sounded(&lower))).filter(|said| !said.is_empty()),
    }
}

/// Korean leaves out an English plural.
fn known(word: &str) -> Option<&'static str> {
    static LOANS: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
        include_str!("loans.txt").split([',', '\n']).filter_map(|pair| pair.trim().split_once(' ')).collect()
    });
    let singulars = [("", ""), ("s", ""), ("es", ""), ("ies", "y")].into_iter();
    let mut singulars = singulars.filter_map(|(ending, usual)| Some([word.strip_suffix(ending)?, usual].concat()));
    singulars.find_map(|singular| LOANS.get(&*singular).copied().filter(|_| singular == word || singular.len() > 2))
}

fn compound(word: &str) -> Option<String> {
    let is_fit = word.is_ascii() && word.len() <= LONGEST_COMPOUND;
    let mut cuts = (SHORTEST_HALF..=word.len().saturating_sub(SHORTEST_HALF)).rev().filter(|_| is_fit);
    cuts.find_map(|at| Some([known(&word[..at])?, known(&word[at..])?].concat()))
}

fn sounded(word: &str) -> String {
    let (mut sounds, mut rest) = (Vec::new(), word);
    while let Some(first) = rest.chars().next() {
        let fitting =
            SOUNDS.iter().find(|(spelling, next, _)| rest.strip_prefix(spelling).is_some_and(|it| fits(it, next)));
        let is_doubled = rest[first.len_utf8()..].starts_with(first) && !"aeiou".contains(first);
        let Some((spelling, _, sound)) = fitting.filter(|(spelling, ..)| !is_doubled || spelling.len() > 1) else {
            rest = &rest[first.len_utf8()..];
            continue;
        };
        // The e of "be" is not silent.
        let is_only_vowel = sound.is_empty() && !sounds.iter().copied().any(is_vowel);
        sounds.extend(if is_only_vowel { "ㅣ" } else { sound }.chars());
        rest = &rest[spelling.len()..];
    }
    syllables(&sounds).into_iter().filter_map(Syllable::composed).collect()
}

fn fits(rest: &str, wanted: &str) -> bool {
    let mut letters = rest.chars();
    wanted.chars().all(|wanted| match (wanted, letters.next()) {
        ('$', next) => next.is_none(),
        ('V', Some(next)) => "aeiouy".contains(next),
        ('C', Some(next)) => !"aeiouy".contains(next),
        ('E', Some(next)) => "eiy".contains(next),
        (_, next) => next == Some(wanted),
    })
}

/// By the rules for loanwords: a consonant with no vowel either closes the syllable before it or gets one.
fn syllables(sounds: &[char]) -> Vec<Syllable> {
    let (mut made, mut at): (Vec<Syllable>, usize) = (Vec::new(), 0);
    while let Some(&sound) = sounds.get(at) {
        let own = vowel(&sounds[at..]).filter(|_| sound != 'S').map(|(vowel, length)| ('ㅇ', vowel, length));
        let led = || vowel(&sounds[at + 1..]).map(|(vowel, length)| (initial(sound), glide(sound, vowel), length + 1));
        let follows_short_vowel = at > 0 && is_vowel(sounds[at - 1]) && (at < 2 || !is_vowel(sounds[at - 2]));
        let open = made.last_mut().filter(|last| last.last.is_none());
        if let Some((initial, vowel, length)) = own.or_else(led) {
            // An l between vowels is written on both sides.
            if let Some(open) = open.filter(|_| matches!(sound, 'l' | 'N')) {
                open.last = Some(if sound == 'l' { 'ㄹ' } else { 'ㅇ' });
            }
            made.push(Syllable { initial, vowel, last: None });
            at += length;
            continue;
        }
        let next = sounds.get(at + 1);
        let may_close = follows_short_vowel && !matches!(next, Some('l' | 'r' | 'ㅁ' | 'ㄴ'));
        match (sound, open) {
            ('r' | 'w' | 'y', _) => {}
            ('ㅁ' | 'ㄴ', Some(open)) => open.last = Some(sound),
            ('l', Some(open)) => open.last = Some('ㄹ'),
            ('N', Some(open)) => open.last = Some('ㅇ'),
            ('ㅋ', Some(open)) if may_close => open.last = Some('ㄱ'),
            ('ㅍ', Some(open)) if may_close => open.last = Some('ㅂ'),
            ('ㅌ', Some(open)) if may_close && next.is_none() => open.last = Some('ㅅ'),
            ('S' | 'ㅊ' | 'ㅈ', _) => made.push(Syllable { initial: initial(sound), vowel: 'ㅣ', last: None }),
            _ => made.push(Syllable { initial: initial(sound), vowel: 'ㅡ', last: None }),
        }
        at += 1;
    }
    made
}

/// The vowel that the sounds begin with, and how many of them it takes up.
fn vowel(sounds: &[char]) -> Option<(char, usize)> {
    match *sounds {
        [vowel, ..] if is_vowel(vowel) => Some((vowel, 1)),
        [before @ ('w' | 'y'), vowel, ..] if is_vowel(vowel) => Some((glide(before, vowel), 2)),
        _ => None,
    }
}

fn glide(before: char, vowel: char) -> char {
    let before = if before == 'S' { 'y' } else { before };
    let glides = GLIDES.iter().filter(|(glide, ..)| *glide == before);
    let mut pairs = glides.flat_map(|(_, plain, glided)| plain.chars().zip(glided.chars()));
    pairs.find(|(plain, _)| *plain == vowel).map_or(vowel, |(_, glided)| glided)
}

fn initial(sound: char) -> char {
    match sound {
        'l' | 'r' => 'ㄹ',
        'S' => 'ㅅ',
        'N' | 'w' | 'y' => 'ㅇ',
        _ => sound,
    }
}
