//! Reads code exactly, for a listener who has asked for that.

use sayso_words::letter_name;

use super::{Wording, without_secrets, words};
use crate::hidden::without_hidden;
use crate::language::{Language, fill};

const MOST_WORDS: usize = 70;
const MOST_LETTERS: usize = 48;

/// Code with its symbols as words: "git push dash dash force". Long code is cut short, and says so.
pub fn verbatim(code: &str, language: Language) -> String {
    let wording = Wording::of(language);
    let code = without_secrets(&without_hidden(code), language).replace("\\\n", " ");
    let mut said: Vec<String> = Vec::new();
    for line in code.lines().filter(|line| !line.trim().is_empty()) {
        if let Some(last) = said.last_mut() {
            last.push(',');
            said.push(format!("{},", wording.next_line));
        }
        for token in line.split_whitespace().take(MOST_WORDS + 1) {
            said.extend(token_words(token, wording));
        }
        if said.len() > MOST_WORDS {
            return fill(wording.cut_short, &[("start", said[..MOST_WORDS].join(" ").trim_end_matches(','))]);
        }
    }
    said.join(" ")
}

/// A name letter by letter: "S, E, R, D, E".
pub fn spelled(name: &str, language: Language) -> String {
    let wording = Wording::of(language);
    let name: String =
        without_secrets(&without_hidden(name.trim()), language).chars().filter_map(words::audible).collect();
    let mut said: Vec<String> = Vec::new();
    for letter in name.chars().take(MOST_LETTERS) {
        said.push(match letter {
            'a'..='z' => letter_name(letter, wording.language),
            'A'..='Z' => fill(wording.capital, &[("letter", &letter_name(letter, wording.language))]),
            _ if letter.is_whitespace() => wording.space.to_owned(),
            _ => wording.symbol(letter).map_or_else(|| letter.to_string(), str::to_owned),
        });
    }
    let said = said.join(", ");
    if name.chars().count() > MOST_LETTERS { fill(wording.cut_short, &[("start", &said)]) } else { said }
}

fn token_words(token: &str, wording: &Wording) -> Vec<String> {
    // "-rf" is two letters, which a voice would try to say as a word.
    let letters =
        token.strip_prefix('-').filter(|rest| rest.len() <= 3 && rest.chars().all(|it| it.is_ascii_alphabetic()));
    let mut spaced = String::new();
    let mut run = 0;
    for letter in token.chars().filter_map(words::audible).take(MOST_WORDS * MOST_LETTERS) {
        run += 1;
        match wording.symbol(letter) {
            Some(name) => {
                spaced.extend([" ", name, " "]);
                run = 0;
            }
            None if letters.is_some() || run > MOST_LETTERS => spaced.extend([' ', letter]),
            None => spaced.push(letter),
        }
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}
