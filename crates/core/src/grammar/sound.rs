//! Roughly how Latin letters and Hangul sound, in one alphabet, and how far apart two sounds are.
//!
//! Vowels are `a e i o u`, `A` (day), `O` (law, loud) and `@` (the end of "cursor"). `S` is sh or ch, and `T` is th.

use std::ops::Range;

use super::utterance::Utterance;
use crate::language::is_hangul;

/// A spelling, the letters of which one must follow (`$` is the word's end; none means any), and the sound.
/// The first that fits is taken, and any other letter stands for itself.
#[rustfmt::skip]
const SPELLINGS: &[(&str, &str, &str)] = &[
    ("tch", "", "S"), ("sh", "", "S"), ("ch", "lor", "k"), ("ch", "", "S"), ("ck", "", "k"), ("c", "eiy", "s"),
    ("c", "", "k"), ("qu", "", "kw"), ("q", "", "k"), ("x", "", "ks"), ("ph", "", "f"), ("th", "", "T"),
    ("wh", "", "w"), ("wr", "", "r"), ("kn", "", "n"), ("dg", "e", "j"), ("gh", "t$", ""), ("g", "ey", "j"),
    ("z", "", "s"), ("or", "$", "@r"), ("ar", "$", "@r"), ("ah", "$", "@"),
    ("a", "$", "@"), ("er", "", "@r"), ("ir", "", "@r"), ("ur", "", "@r"), ("ai", "", "A"), ("ay", "", "A"),
    ("ey", "$", "i"), ("ei", "", "A"), ("au", "", "O"), ("aw", "", "O"), ("ou", "", "O"), ("ow", "", "O"),
    ("oa", "", "o"), ("oh", "$", "o"), ("oo", "", "u"), ("ew", "", "u"), ("ee", "", "i"), ("ea", "", "i"),
    ("ie", "", "i"), ("y", "aeou", "y"), ("y", "", "i"), ("_", "", ""), (".", "", ""), ("é", "", "e"), ("è", "", "e"),
];

/// The parts of a Hangul syllable, in Unicode's order. ㅡ is silent: it only carries a foreign consonant.
const INITIALS: [&str; 19] =
    ["g", "k", "n", "d", "t", "l", "m", "b", "p", "s", "s", "", "j", "j", "S", "k", "t", "p", "h"];
#[rustfmt::skip]
const MEDIALS: [&str; 21] = [
    "a", "e", "ya", "e", "@", "e", "y@", "e", "o", "wa", "we", "we", "yo", "u", "w@", "we", "wi", "yu", "", "i", "i",
];
#[rustfmt::skip]
const FINALS: [&str; 28] = [
    "", "k", "k", "k", "n", "n", "n", "t", "l", "k", "m", "l", "l", "l", "p", "l", "m", "p", "p", "t", "t", "ng", "t",
    "t", "k", "t", "p", "t",
];

const VOWELS: &[u8] = b"aeiouAO@";
/// Sounds that a recogniser takes for each other, and the cost of doing so.
#[rustfmt::skip]
const NEIGHBOURS: &[(&[u8], usize)] = &[
    (b"aAe", 15), (b"ei", 15), (b"oO", 15), (b"aO", 25), (b"ou", 25), (b"@a", 15), (b"@e", 15), (b"@u", 15),
    (b"@i", 25), (b"@o", 25), (VOWELS, 45), (b"lr", 30), (b"mn", 65), (b"td", 50), (b"kg", 50), (b"pb", 50),
    (b"fv", 50), (b"pf", 50), (b"bv", 50), (b"sS", 50), (b"ptk", 60),
];

/// Word breaks leave no trace, so "her means" sounds almost as "Hermes" does.
pub(super) fn of(utterance: &Utterance, span: Range<usize>) -> Vec<u8> {
    let mut sounds = Vec::new();
    for word in utterance.words(span) {
        let word: String = utterance.letters[word].iter().map(|letter| letter.value).collect();
        pronounce(&without_silent_e(word), &mut sounds);
    }
    sounds.dedup();
    // Many speakers say "Aider" as they say "Ada".
    if sounds.ends_with(b"@r") {
        sounds.pop();
    }
    sounds
}

/// The cost of hearing `heard` for the whole of `said`, where one wrong consonant is 100.
pub(super) fn distance(heard: &[u8], said: &[u8]) -> usize {
    let mut cost = 0;
    let missed = (0..said.len()).map(|at| {
        cost += omission(said, at);
        cost
    });
    align(heard, said, std::iter::once(0).chain(missed).collect())[said.len()]
}

/// The cost of hearing `heard` for the stretch of `said` that is most like it.
pub(super) fn distance_within(heard: &[u8], said: &[u8]) -> usize {
    align(heard, said, vec![0; said.len() + 1]).into_iter().min().unwrap_or_default()
}

/// Weighted edit distance, from the costs of starting at each position of `said` to those of ending there.
fn align(heard: &[u8], said: &[u8], mut row: Vec<usize>) -> Vec<usize> {
    for (index, &sound) in heard.iter().enumerate() {
        let extra = omission(heard, index);
        let mut diagonal = row[0];
        row[0] += extra;
        for (at, &meant) in said.iter().enumerate() {
            let cost = (diagonal + confusion(sound, meant)).min(row[at + 1] + extra).min(row[at] + omission(said, at));
            diagonal = std::mem::replace(&mut row[at + 1], cost);
        }
    }
    row
}

fn confusion(one: u8, other: u8) -> usize {
    static COSTS: std::sync::LazyLock<Vec<[u8; 256]>> = std::sync::LazyLock::new(|| {
        let mut costs = vec![[100; 256]; 256];
        for (group, cost) in NEIGHBOURS.iter().rev() {
            for &one in *group {
                group.iter().for_each(|&other| costs[usize::from(one)][usize::from(other)] = *cost as u8);
            }
        }
        costs
    });
    if one == other { 0 } else { COSTS[usize::from(one)][usize::from(other)].into() }
}

/// An n or r that closes a syllable is faint, and so is an h within a word.
fn omission(sounds: &[u8], at: usize) -> usize {
    match sounds[at] {
        b'n' | b'r' if at > 0 && sounds.get(at + 1).is_some_and(|next| !VOWELS.contains(next)) => 55,
        b'h' if at > 0 => 35,
        sound if VOWELS.contains(&sound) => 80,
        _ => 100,
    }
}

/// "Claude" and "clawed" end in the same sound.
fn without_silent_e(mut word: String) -> String {
    let stem = word.strip_suffix('e').or_else(|| word.strip_suffix("ed").filter(|stem| !stem.ends_with(['d', 't'])));
    let is_vowel = |letter| "aeiouy".contains(letter);
    if let Some(stem) = stem.filter(|stem| stem.contains(is_vowel) && !stem.ends_with(is_vowel)) {
        let (length, softened) = (stem.len(), if stem.ends_with('c') { "s" } else { "j" });
        if stem.ends_with(['c', 'g']) {
            word.replace_range(length - 1..length, softened);
        }
        word.remove(length);
    }
    word
}

fn pronounce(word: &str, sounds: &mut Vec<u8>) {
    let mut rest = word;
    while let Some(letter) = rest.chars().next() {
        let mut length = letter.len_utf8();
        if is_hangul(letter) {
            let code = letter as usize - '가' as usize;
            match sounds.last_mut() {
                Some(last @ b'e') if letter == '이' => *last = b'A',
                _ => sounds.extend(
                    [INITIALS[code / 588], MEDIALS[code / 28 % 21], FINALS[code % 28]]
                        .map(str::bytes)
                        .into_iter()
                        .flatten(),
                ),
            }
        } else if let Some((spelling, _, sound)) =
            SPELLINGS.iter().find(|(spelling, next, _)| fits(rest, spelling, next))
        {
            sounds.extend(sound.bytes());
            length = spelling.len();
        } else {
            sounds.extend(rest[..length].bytes());
        }
        rest = &rest[length..];
    }
}

fn fits(rest: &str, spelling: &str, next: &str) -> bool {
    rest.as_bytes()[0] == spelling.as_bytes()[0]
        && rest
            .strip_prefix(spelling)
            .is_some_and(|after| next.is_empty() || next.contains(after.chars().next().unwrap_or('$')))
}
