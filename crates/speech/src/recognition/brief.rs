//! Whether to believe Parakeet when it has heard only a few words.
//!
//! It has no notion of a sound that is not speech. For a sneeze, or a mumbled "no", it may write "Yeah." with some
//! confidence, and that would approve things.

use crate::Language;
use crate::lexicon::{self, plain};

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Believed,
    /// This refusal fits the sound better.
    Refusal(&'static str),
    /// Likelier wrong than right, if it was speech at all.
    Doubtful,
    /// What it writes for any sound that it cannot make out.
    Guess,
    /// No words, although there may have been some.
    Blank,
}

/// `found` is the log probability of the one alignment that the search found. `chances` sums all those of some phrases.
pub(super) fn judge(text: &str, found: f32, chances: &dyn Fn(&[&str]) -> Option<Vec<f32>>) -> Verdict {
    let plain = plain(text);
    let words = Vec::from_iter(plain.split_whitespace());
    if words.is_empty() {
        return if found < EVEN { Verdict::Blank } else { Verdict::Believed };
    }
    if refuses(&words) {
        return Verdict::Believed;
    }
    let is_guess = words.iter().all(|word| GUESSES.contains(word));
    if !is_guess && (words.len() > MOST_WORDS || found >= EVEN) {
        return Verdict::Believed;
    }
    let chances = chances(&[&[text][..], &REFUSALS].concat()).unwrap_or_default();
    let (&own, others) = chances.split_first().unwrap_or((&found, &[]));
    let refusal = REFUSALS.iter().zip(others).max_by(|a, b| a.1.total_cmp(b.1));
    match refusal.filter(|(_, chance)| **chance > own.max(UNLIKELY)) {
        Some((refusal, _)) => Verdict::Refusal(refusal),
        None if is_guess => Verdict::Guess,
        None if own < EVEN => Verdict::Doubtful,
        None => Verdict::Believed,
    }
}

/// Whether words that only Whisper heard are worth passing on. A stray word or two are more likely a sneeze.
pub(super) fn matters(text: &str) -> bool {
    let plain = plain(text);
    let words = Vec::from_iter(plain.split_whitespace());
    words.len() > MOST_WORDS || refuses(&words)
}

fn refuses(words: &[&str]) -> bool {
    let refusals = lexicon::of(Language::English).refusals;
    words.iter().all(|word| refusals.contains(word)) || refusals.contains(&words.join(" ").as_str())
}

const MOST_WORDS: usize = 3;
/// The logarithms of one in two and one in twenty.
const EVEN: f32 = -std::f32::consts::LN_2;
const UNLIKELY: f32 = -3.0;
/// Scoring may turn words into one of these, and never into an approval.
const REFUSALS: [&str; 2] = ["No.", "Stop."];
const GUESSES: [&str; 16] =
    ["yeah", "yep", "okay", "ok", "mm", "mhm", "hm", "hmm", "uh", "um", "huh", "oh", "ah", "ha", "well", "so"];

#[cfg(test)]
mod tests {
    use super::*;

    /// With the chances of the text, of "no" and of "stop".
    fn verdict(text: &str, chances: [f32; 3]) -> Verdict {
        judge(text, chances[0] - 0.3, &|_| Some(chances.to_vec()))
    }

    #[test]
    fn clear_words_refusals_and_whole_sentences_are_believed() {
        assert_eq!(verdict("Yes.", [-0.5, -7.0, -12.0]), Verdict::Believed);
        assert_eq!(verdict("No, no.", [-2.5, -3.0, -12.0]), Verdict::Believed);
        assert_eq!(verdict("Run the tests now.", [-6.0, -9.0, -9.0]), Verdict::Believed);
        assert_eq!(verdict("", [-0.1, -9.0, -9.0]), Verdict::Believed);
    }

    #[test]
    fn a_weak_yes_is_doubted_and_a_stock_word_is_never_believed() {
        assert_eq!(verdict("Yes.", [-1.5, -7.0, -12.0]), Verdict::Doubtful);
        for text in ["Yeah.", "Mm-hmm.", "Oh, okay.", "Yeah, yeah, yeah, yeah."] {
            assert_eq!(verdict(text, [-0.1, -7.0, -12.0]), Verdict::Guess, "{text}");
        }
    }

    #[test]
    fn where_it_heard_nothing_only_a_refusal_or_a_sentence_is_taken_from_whisper() {
        assert_eq!(verdict("", [-2.0, -9.0, -9.0]), Verdict::Blank);
        assert_eq!(["Stop!", "Hold on.", "Run the tests now.", "Achoo!"].map(matters), [true, true, true, false]);
    }

    #[test]
    fn a_refusal_wins_only_if_it_is_likelier_and_not_unlikely_itself() {
        assert_eq!(verdict("So", [-2.3, -6.0, -2.0]), Verdict::Refusal("Stop."));
        assert_eq!(verdict("Yeah.", [-2.3, -1.9, -9.0]), Verdict::Refusal("No."));
        assert_eq!(verdict("Open serde.", [-9.0, -8.0, -12.0]), Verdict::Doubtful);
    }
}
