//! Turns spelling aloud into the word that was spelled.

use super::matcher::is;
use super::utterance::fold;

const LONGEST_SPELLING: usize = 400;
const JOINERS: [char; 3] = ['_', '-', '.'];

/// "S E R D E", "S-E-R-D-E", "SERDE" and "voice underscore turn" are spellings. "wrong in the readme" is not.
pub(super) fn spelled_word(said: &str) -> Option<String> {
    if said.len() > LONGEST_SPELLING || is("remark-on-spelling", said) {
        return None;
    }
    let pieces = pieces(said);
    let mut word = String::new();
    let (mut capital, mut copies, mut after_whole_word) = (false, 1, false);
    for piece in &pieces {
        let named = letter_named(piece).filter(|_| pieces.len() > 1);
        let is_letters = named.is_some() || piece.len() == 1 || !piece.contains(char::is_lowercase);
        let letters =
            named.map_or_else(|| if is_letters { piece.to_lowercase() } else { (*piece).to_owned() }, str::to_owned);
        match letters.as_str() {
            "^" => capital = true,
            "=" => copies = 2,
            _ => {
                // A whole word belongs to a spelling only where a joiner or a capital sets it apart.
                let is_apart = word.is_empty() || word.ends_with(JOINERS) || letters.starts_with(JOINERS) || capital;
                if !is_apart && (after_whole_word || !is_letters) {
                    return None;
                }
                let mut letters = letters.repeat(std::mem::replace(&mut copies, 1));
                if let Some(first) = letters.get_mut(..1).filter(|_| std::mem::take(&mut capital)) {
                    first.make_ascii_uppercase();
                }
                word += &letters;
                after_whole_word = !is_letters;
            }
        }
    }
    let is_name = word.chars().all(|letter| letter.is_ascii_alphanumeric() || JOINERS.contains(&letter));
    (is_name && word.len() > 1).then_some(word)
}

/// A recogniser parts letters with spaces, commas, hyphens or full stops, but a typed `tokio-util` is one piece.
fn pieces(said: &str) -> Vec<&str> {
    let words = said.split([' ', ',']).map(|word| word.trim_matches(['.', '!', '?', '"', '\'', '`', '“', '”']));
    let mut pieces = Vec::new();
    for word in words.filter(|word| !word.is_empty()) {
        if word.split(['-', '.']).all(|part| part.len() == 1) {
            pieces.extend(word.split(['-', '.']));
        } else {
            pieces.push(word);
        }
    }
    pieces
}

fn letter_named(piece: &str) -> Option<&'static str> {
    let piece: String = fold(piece).into_iter().collect();
    let mut names = crate::language::phrases().flat_map(|phrases| phrases.letter_names);
    names.find(|(names, _)| names.split(' ').any(|name| name == piece)).map(|(_, letter)| *letter)
}
