//! Recognises sayso's own words when the microphone picks them up.

use std::ops::Range;

use super::matcher::{Matcher, is};
use super::sound;
use super::utterance::{Gap, Utterance};

/// Fewer sounds than this are near to some part of any sentence, so they are compared with whole words.
const SHORTEST_PART: usize = 10;
const MOST_SHORT_WORDS: usize = 3;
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
    let (whole, recent) = (0..heard.len(), spoken.len().saturating_sub(SPOKEN_LETTERS)..spoken.len());
    let was_spoken = |span| contains(&spoken, recent.clone(), &heard.values(span));
    if was_spoken(whole.clone()) {
        return true;
    }
    // "Don't run cargo test" is close to "Claude wants to run cargo test", and is the user all the same.
    let mut outer_words = heard.words(whole.clone()).take(1).chain(heard.words(whole).last());
    if outer_words.any(|word| is("objection", heard.as_written(word.clone())) && !was_spoken(word)) {
        return false;
    }
    let said = sounds(&spoken, recent.clone());
    let sounds_spoken = |span| {
        let heard = sounds(&heard, span).concat();
        let allowed = TOLERANCE * heard.len();
        if heard.len() >= SHORTEST_PART {
            return sound::distance_within(&heard, &said.concat()) <= allowed;
        }
        let mut runs = (1..=MOST_SHORT_WORDS).flat_map(|length| said.windows(length));
        runs.any(|words| sound::distance(&heard, &words.concat()) <= allowed)
    };
    sounds_spoken(0..heard.len().min(HEARD_LETTERS))
        && (heard.len() <= HEARD_LETTERS || sounds_spoken(heard.len() - HEARD_LETTERS..heard.len()))
}

/// Whether `letters` are whole words of `spoken`. A Korean word may lose its ending, but 네 is no part of 네트워크.
fn contains(spoken: &Utterance, within: Range<usize>, letters: &[char]) -> bool {
    spoken.words(within).any(|word| {
        let end = word.start + letters.len();
        let said = spoken.letters.get(word.start..end).unwrap_or_default().iter().map(|letter| &letter.value);
        said.eq(letters) && (spoken.gap(end) != Gap::None || (letters.len() > 1 && spoken.is_boundary(end)))
    })
}

/// Word by word. Numbers become figures, since a recogniser writes "3" for "three" as it pleases.
fn sounds(utterance: &Utterance, span: Range<usize>) -> Vec<Vec<u8>> {
    let of_word = |word: Range<usize>| {
        let alone = Utterance::new(utterance.as_written(word.clone()));
        let number = Matcher::new(&alone).whole("cardinal").and_then(|found| found.number());
        number.map_or_else(|| sound::of(utterance, word), |number| number.to_string().into_bytes())
    };
    utterance.words(span).map(of_word).collect()
}
