//! Text reduced to comparable words.

use unicode_normalization::UnicodeNormalization;

/// Names whose symbols would be lost with the punctuation.
const SYMBOLS: [(&str, &str); 4] = [("c++", "cpp"), ("c#", "csharp"), (".net", " dotnet"), ("œ", "oe")];
const SUFFIXES: [&str; 12] = ["ation", "ment", "ility", "ate", "ing", "ion", "ed", "er", "or", "ly", "e", "y"];
const SHORTEST_STEM: usize = 4;

/// Lowercase words without accents, parted by single spaces. Hangul is taken apart into its letters, so that a verb's
/// stem is a prefix of most of its forms, and it is parted from Latin letters.
pub(super) fn fold(text: &str) -> String {
    let mut text = text.to_lowercase();
    for (symbol, word) in SYMBOLS {
        if text.contains(symbol) {
            text = text.replace(symbol, word);
        }
    }
    let mut folded = String::with_capacity(text.len());
    let mut add = |letter: char| {
        let last = folded.chars().next_back().filter(|last| *last != ' ');
        if last.is_some_and(|last| !letter.is_alphanumeric() || is_jamo(last) != is_jamo(letter)) {
            folded.push(' ');
        }
        if letter.is_alphanumeric() {
            folded.push(letter);
        }
    };
    if text.is_ascii() {
        text.chars().for_each(add);
    } else {
        text.nfkd().filter(|letter| !('\u{300}'..='\u{36f}').contains(letter)).for_each(&mut add);
    }
    folded.truncate(folded.trim_end().len());
    folded
}

pub(super) fn is_jamo(letter: char) -> bool {
    ('\u{1100}'..='\u{11ff}').contains(&letter)
}

/// What the forms of an English word share: "queries" and "query" are `quer`.
pub(super) fn stem(word: &str) -> &str {
    if !word.is_ascii() {
        return word;
    }
    let cut = |word: &str, suffix: &str, shortest| word.strip_suffix(suffix).map(str::len).filter(|n| *n >= shortest);
    let plural = cut(word, "ies", SHORTEST_STEM).or_else(|| cut(word, "s", 3).filter(|_| !word.ends_with("ss")));
    let word = &word[..plural.unwrap_or(word.len())];
    let short_verb = || ["ing", "ed", "e"].iter().find_map(|suffix| cut(word, suffix, 3));
    let length = SUFFIXES.iter().find_map(|suffix| cut(word, suffix, SHORTEST_STEM)).or_else(short_verb);
    let word = &word[..length.unwrap_or(word.len())];
    let word = &word[..cut(word, "y", SHORTEST_STEM).unwrap_or(word.len())];
    match word.as_bytes() {
        [_, _, .., before, last] if before == last && last.is_ascii_alphabetic() => &word[..word.len() - 1],
        _ => word,
    }
}

/// Folded English with each word stemmed, and "doesn't" as one word.
pub(super) fn stems(folded: &str) -> String {
    folded.replace("n t ", "nt ").split(' ').map(stem).collect::<Vec<_>>().join(" ")
}
