//! Recognises sayso's own words when the microphone picks them up.

use super::matcher::{Capture, Matcher, is};
use super::sound;
use super::utterance::Utterance;
use crate::language::is_hangul;

/// Fewer sounds than this are near to some part of any sentence, so they must be its very words.
const SHORTEST_FUZZY: usize = 10;
/// The misrecognition allowed for each sound, where a wrong consonant is 100.
const TOLERANCE: usize = 22;
/// Limits on the work: the letters compared at each end of what was heard, and at the end of what was spoken.
const HEARD_LETTERS: usize = 200;
const SPOKEN_LETTERS: usize = 4000;

/// Whether `heard` is all or part of `spoken`, allowing for misrecognition.
pub fn is_echo(heard: &str, spoken: &str) -> bool {
    let (heard, spoken) = (Utterance::new(heard), Utterance::new(spoken));
    if heard.len() == 0 || heard.len() > 2 * spoken.len() {
        return false;
    }
    let recent = spoken.len().saturating_sub(SPOKEN_LETTERS)..spoken.len();
    let is_spoken = |letters: &[char]| {
        let starts_word =
            |at: &usize| spoken.is_boundary(*at) && (letters.len() > 2 || !is_inside_korean_word(&spoken, *at));
        recent.clone().filter(starts_word).any(|at| {
            let end = at + letters.len();
            end <= spoken.len()
                && spoken.letters[at..end].iter().map(|letter| &letter.value).eq(letters)
                && spoken.is_boundary(end)
                && (letters.len() > 2 || !is_inside_korean_word(&spoken, end))
        })
    };
    if is_spoken(&heard.values(0..heard.len())) {
        return true;
    }
    // "Don't run cargo test" is close to "Claude wants to run cargo test", and is the user all the same.
    let edges = [heard.words(0..heard.len()).next(), heard.words(0..heard.len()).last()];
    if edges
        .into_iter()
        .flatten()
        .any(|word| is("objection", heard.as_written(word.clone())) && !is_spoken(&heard.values(word)))
    {
        return false;
    }
    let said = sounds(&spoken, recent.clone());
    let ends = [0..heard.len().min(HEARD_LETTERS), heard.len().saturating_sub(HEARD_LETTERS)..heard.len()];
    ends.into_iter().take(if heard.len() > HEARD_LETTERS { 2 } else { 1 }).all(|span| {
        let heard = sounds(&heard, span);
        if heard.len() < SHORTEST_FUZZY {
            sound::distance(&heard, &said) <= TOLERANCE * heard.len()
        } else {
            sound::distance_within(&heard, &said) <= TOLERANCE * heard.len()
        }
    })
}

fn is_inside_korean_word(utterance: &Utterance, at: usize) -> bool {
    utterance.gap(at) == super::utterance::Gap::None && is_hangul(utterance.letters[at].value)
}

/// Numbers become figures, since a recogniser writes "3" for "three" as it pleases.
fn sounds(utterance: &Utterance, span: std::ops::Range<usize>) -> Vec<u8> {
    let mut sounds = Vec::new();
    for word in utterance.words(span) {
        let alone = Utterance::new(utterance.as_written(word.clone()));
        match Matcher::new(&alone).whole("cardinal").as_ref().map(|found| &found.captures[..]) {
            Some([Capture::Number(number)]) => sounds.extend(number.to_string().bytes()),
            _ => sounds.extend(sound::of(utterance, word)),
        }
    }
    sounds
}
