//! Guesses which of sayso's commands some words are, or that they are a request.
//!
//! Small networks are trained on the examples in `corpus/` as the crate is built, so a new example takes effect with the
//! next build. This crate only gives chances. What is sure enough, and what fits the situation, is for its caller.

mod features;
mod intent;
mod network;

use features::{LEAST_USES, Word, clauses, features};
pub use intent::Intent;
use network::{INTENTS, NETWORKS, Row, WIDTH};

/// A stem that this many commands hold, such as "the" or "please", may come with any of them.
const USES_OF_A_FILLER: u16 = 30;
/// An utterance may have one word in this many that no example of its command has. A Korean word counts as one and a half.
const WORDS_TO_A_STRANGE_ONE: usize = 6;

/// A stem, how many commands hold it, and a bit for each intent that does.
struct Stem(u32, u16, u64);

include!(concat!(env!("OUT_DIR"), "/tables.rs"));
/// For each feature, its row in each network, in steps of `STEP`.
static ROWS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/rows"));

/// They add up to 1.
#[derive(Debug, Clone, Copy)]
pub struct Chances([f32; INTENTS]);

impl Chances {
    pub fn new(text: &str) -> Self {
        let features = features(&clauses(text), |stem| look_up(stem).is_some_and(|it| it.1 >= LEAST_USES));
        let places: Vec<_> = features.iter().filter_map(|feature| FEATURES.binary_search(feature).ok()).collect();
        let mut mean = [0.0; INTENTS];
        for (network, weights) in OUTPUTS.iter().enumerate() {
            let row = |place: &usize| -> Row {
                ROWS.as_chunks().0[place * NETWORKS + network].map(|steps| f32::from(steps.cast_signed()) * STEP)
            };
            let chances = network::output(&network::hidden(places.iter().map(row)), weights);
            mean.iter_mut().zip(chances).for_each(|(mean, chance)| *mean += chance / NETWORKS as f32);
        }
        Self(mean)
    }

    pub fn of(&self, intent: Intent) -> f32 {
        self.0[intent as usize]
    }
}

/// Whether the examples of `intent` have nearly all of these words. One noun can turn a short command into a request, as in
/// "read the error log", and the networks give a word that they hardly know little weight.
pub fn is_worded_as(text: &str, intent: Intent) -> bool {
    let is_usual = |Stem(_, uses, intents): &Stem| *uses >= USES_OF_A_FILLER || intents >> intent as u32 & 1 == 1;
    let words: Vec<Word> = clauses(text).into_iter().flatten().collect();
    let length = words.len() + words.iter().filter(|word| word.is_korean()).count() / 2;
    words.iter().filter(|word| !look_up(word.stem()).is_some_and(is_usual)).count() <= length / WORDS_TO_A_STRANGE_ONE
}

fn look_up(stem: u32) -> Option<&'static Stem> {
    STEMS.binary_search_by_key(&stem, |it| it.0).ok().map(|place| &STEMS[place])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spelling_that_sounds_the_same_has_the_same_chances() {
        let decomposed: String = unicode_normalization::UnicodeNormalization::nfd("돈 얼마나 썼어").collect();
        assert_eq!(Chances::new(&decomposed).0, Chances::new("돈 얼마나 썼어?").0);
        assert_eq!(Chances::new("WHAT’S the damage so far").0, Chances::new("what's the  damage so far?").0);
    }

    #[test]
    fn chances_add_up_to_one_whatever_is_said() {
        for text in ["", "…", "zxqv", "pack it in, will you", &"stop the server and ".repeat(500)] {
            assert!((Chances::new(text).0.iter().sum::<f32>() - 1.0).abs() < 1e-4, "{text}");
        }
    }

    #[test]
    fn a_strange_word_counts_only_among_few() {
        assert!(is_worded_as("read me the error", Intent::ReadError));
        assert!(!is_worded_as("read the zxqv error", Intent::ReadError));
        assert!(is_worded_as("could you read me that zxqv error again", Intent::ReadError));
    }
}
