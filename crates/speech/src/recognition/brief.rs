//! What to make of it when Parakeet has heard only a few words.
//!
//! It has no notion of a sound that is not speech. For a sneeze, or a mumbled "no", it may write "Yeah." with some
//! confidence, and that would approve things.

use super::Pass;
use crate::lexicon::{self, plain};

/// Words, and the log probability of the one alignment of them that the search found.
pub(super) type Found = (String, f32);

/// What else can be learnt about the sound.
pub(super) trait Witness {
    /// The log probability of each phrase, summed over all its alignments.
    fn chances(&self, phrases: &[&str]) -> Option<Vec<f32>>;
    /// What is heard if the sound is played twice in a row. A stock word is what recordings of one word mostly
    /// hold, and with two the model goes by the sound.
    fn doubled(&self) -> Option<Found>;
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Words(String),
    /// They may stand for another word, and must approve nothing.
    Unsure(String),
    NoSpeech,
}

pub(super) fn judge((text, found): Found, pass: &Pass, witness: &impl Witness) -> Verdict {
    let (words, clarity) = (plain(&text), pass.clarity);
    let (is_clear, is_stock) = (clarity >= CLEAR, is_stock(&words));
    let is_brief = words.split(' ').count() <= MOST_WORDS && words.len() <= MOST_LETTERS;
    if pass.revisited > 0 {
        // A later pass will know more, but cannot take back what this one writes.
        return if (is_stock || is_brief) && !pass.continues { Verdict::NoSpeech } else { Verdict::Words(text) };
    }
    let believed = |is_sure: bool, text: String| match text {
        _ if words.is_empty() => Verdict::NoSpeech,
        text if is_sure || !pass.may_answer || lexicon::is_refusal(&text) => Verdict::Words(text),
        text => Verdict::Unsure(text),
    };
    let goes_on = pass.continues && !words.is_empty();
    if !is_stock && (found >= EVEN || !is_brief || goes_on) || is_clear && repeats_refusal(&words) {
        return believed(clarity >= FAINT, text);
    }
    let Some([own, no, stop]) = witness.chances(&[&text, NO, STOP]).and_then(|it| <[f32; 3]>::try_from(it).ok()) else {
        return if is_clear { believed(false, text) } else { Verdict::NoSpeech };
    };
    let (refusal, chance) = if no > stop { (NO, no) } else { (STOP, stop) };
    if chance >= own.max(UNLIKELY) {
        return Verdict::Words(refusal.to_owned());
    }
    let needs_second = clarity >= FAINT && chance >= HOPELESS || is_clear && is_stock;
    let second =
        needs_second.then(|| witness.doubled()).flatten().and_then(|(text, found)| Some((once(&text)?, found)));
    match second {
        Some((second, _)) if chance >= HOPELESS && plain(&second) == plain(refusal) => {
            Verdict::Words(refusal.to_owned())
        }
        _ if words.is_empty() || !is_clear && (is_stock || own < LIKELY_ENOUGH) => Verdict::NoSpeech,
        _ if !is_stock => believed(own >= UNLIKELY.max(chance + WELL_AHEAD), text),
        // Only what both hearings take for the same agreement becomes one. A mumbled "no" is written as "Yeah." too.
        Some((second, _)) if agrees(&plain(&second)) || plain(&second) == "yes" => {
            let is_same = plain(&second) == words || plain(&second) == "yes";
            let is_sure = is_same && own >= LIKELY_ENOUGH.max(no + FAR_AHEAD);
            if agrees(&words) && !is_sure { Verdict::Unsure(text) } else { Verdict::Words(text) }
        }
        Some((second, found)) if found >= UNLIKELY => Verdict::Unsure(second),
        _ if agrees(&words) => Verdict::NoSpeech,
        // "Um" keeps the turn open.
        _ => Verdict::Words(text),
    }
}

/// The words that a doubled sound holds, if both halves agree or the model wrote only one.
fn once(doubled: &str) -> Option<String> {
    let words = Vec::from_iter(doubled.split_whitespace());
    let (first, second) = words.split_at(words.len().div_ceil(2));
    let first = first.join(" ");
    (!first.is_empty() && (second.is_empty() || plain(&first) == plain(&second.join(" "))))
        .then(|| format!("{}.", first.trim_end_matches(['.', ',', '!', '?'])))
}

fn is_stock(words: &str) -> bool {
    words.split(' ').all(|word| AGREEING.contains(&word) || MURMURS.contains(&word))
}

fn agrees(words: &str) -> bool {
    is_stock(words) && words.split(' ').any(|word| AGREEING.contains(&word))
}

fn repeats_refusal(words: &str) -> bool {
    lexicon::is_refusal(words) || words.split(' ').all(lexicon::is_refusal)
}

/// What it writes for a noise is no longer than this.
const MOST_WORDS: usize = 3;
const MOST_LETTERS: usize = 13;
/// Nine in ten single words are clearer than the first, and few barks and sneezes reach the second.
const CLEAR: f32 = 0.55;
const FAINT: f32 = 0.25;
/// The logarithms of about one in two, three, twenty and four hundred.
const EVEN: f32 = -0.7;
const LIKELY_ENOUGH: f32 = -1.15;
const UNLIKELY: f32 = -3.0;
const HOPELESS: f32 = -6.0;
/// About 7 and 150 times as likely.
const WELL_AHEAD: f32 = 2.0;
const FAR_AHEAD: f32 = 5.0;
/// Scoring may turn words into one of these, and never into an approval.
const NO: &str = "No.";
const STOP: &str = "Stop.";
/// What it writes for any sound that it cannot make out.
const AGREEING: [&str; 10] = ["yeah", "yea", "yep", "yup", "okay", "ok", "sure", "mm", "mhm", "hmm"];
const MURMURS: [&str; 13] = ["a", "hm", "uh", "um", "huh", "oh", "ah", "ha", "well", "so", "hey", "what", "wow"];

#[cfg(test)]
mod tests {
    use super::*;

    /// The chances of the text, of "no" and of "stop", and what the doubled sound gives.
    struct Told([f32; 3], &'static str);

    impl Witness for Told {
        fn chances(&self, _: &[&str]) -> Option<Vec<f32>> {
            Some(self.0.to_vec())
        }

        fn doubled(&self) -> Option<Found> {
            Some((self.1.to_owned(), -2.0))
        }
    }

    fn verdict(text: &str, clarity: f32, chances: [f32; 3], doubled: &'static str) -> Verdict {
        judge((text.to_owned(), chances[0] - 0.5), &Pass { clarity, ..Default::default() }, &Told(chances, doubled))
    }

    fn in_pass(text: &str, own: f32, pass: Pass) -> Verdict {
        judge((text.to_owned(), own - 0.5), &pass, &Told([own, -9.0, -12.0], ""))
    }

    fn unsure(text: &str) -> Verdict {
        Verdict::Unsure(text.to_owned())
    }

    fn words(text: &str) -> Verdict {
        Verdict::Words(text.to_owned())
    }

    #[test]
    fn likely_words_clear_refusals_and_whole_sentences_are_believed() {
        assert_eq!(verdict("Four.", 0.0, [-0.1, -7.0, -12.0], ""), words("Four."));
        assert_eq!(verdict("No, no.", 0.9, [-3.5, -4.0, -12.0], ""), words("No, no."));
        assert_eq!(verdict("Run the tests now.", 0.3, [-6.0, -9.0, -9.0], ""), words("Run the tests now."));
        assert_eq!(verdict("Rename that helper.", 0.4, [-3.0, -9.0, -9.0], ""), words("Rename that helper."));
        assert_eq!(verdict("Open serde.", 0.9, [-9.0, -8.0, -12.0], ""), words("Open serde."));
    }

    #[test]
    fn doubtful_and_stock_words_need_a_clear_voice() {
        for text in ["Yeah.", "Mm-hmm.", "Oh, okay.", "Yeah, yeah, yeah, yeah."] {
            assert_eq!(verdict(text, 0.4, [-0.1, -7.0, -12.0], "Yeah, yeah."), Verdict::NoSpeech, "{text}");
        }
        assert_eq!(verdict("Choo.", 0.4, [-2.0, -7.0, -12.0], "Choo choo."), Verdict::NoSpeech);
        assert_eq!(verdict("No, no!", 0.2, [-3.4, -3.5, -12.0], "No."), Verdict::NoSpeech);
    }

    #[test]
    fn a_stock_word_agrees_only_if_both_hearings_do_and_it_is_likely() {
        let chances = [-0.5, -7.0, -12.0];
        assert_eq!(verdict("Okay.", 0.9, chances, "Okay, okay."), words("Okay."));
        assert_eq!(verdict("Okay.", 0.9, chances, "Happy. Happy."), unsure("Happy."));
        assert_eq!(verdict("Yeah.", 0.9, chances, "Mm-hmm."), unsure("Yeah."));
        assert_eq!(verdict("Yeah.", 0.9, [-0.6, -4.0, -12.0], "Yeah, yeah."), unsure("Yeah."));
        assert_eq!(verdict("Um, yeah.", 0.9, chances, "Had to be."), Verdict::NoSpeech);
        assert_eq!(verdict("Uh.", 0.9, chances, "Go ahead. Go ahead."), unsure("Go ahead."));
        assert_eq!(verdict("Okay.", 0.9, chances, "Had to be."), Verdict::NoSpeech);
        assert_eq!(verdict("Uh.", 0.9, chances, "Yeah, yeah."), words("Uh."));
        assert_eq!(verdict("Yeah.", 0.9, [-1.6, -7.0, -12.0], "Yeah."), unsure("Yeah."));
    }

    #[test]
    fn a_faint_or_unlikely_answer_approves_nothing() {
        let asked = |clarity| Pass { clarity, may_answer: true, ..Default::default() };
        assert_eq!(in_pass("Yes.", -0.1, asked(0.4)), words("Yes."));
        assert_eq!(in_pass("Yes.", -0.1, asked(0.1)), unsure("Yes."));
        assert_eq!(in_pass("Go ahead.", -4.0, asked(0.9)), unsure("Go ahead."));
        assert_eq!(judge(("Yes.".to_owned(), -2.0), &asked(0.9), &Told([-2.0, -2.5, -9.0], "")), unsure("Yes."));
        assert_eq!(in_pass("Yes.", -2.0, asked(0.9)), words("Yes."));
        assert_eq!(in_pass("No.", -0.1, asked(0.1)), words("No."));
    }

    #[test]
    fn an_early_pass_writes_nothing_that_a_noise_could_be_and_the_rest_of_a_request_is_kept() {
        let early = || Pass { revisited: 2, clarity: 0.9, ..Default::default() };
        assert_eq!(in_pass("Yeah, yeah.", -0.1, early()), Verdict::NoSpeech);
        assert_eq!(in_pass("Run all the tests", -3.0, early()), words("Run all the tests"));
        let rest = Pass { continues: true, clarity: 0.3, ..Default::default() };
        assert_eq!(in_pass("Not on main.", -3.0, rest), words("Not on main."));
    }

    #[test]
    fn a_refusal_wins_if_it_is_likelier_or_the_second_hearing_finds_it() {
        assert_eq!(verdict("So", 0.9, [-2.3, -6.0, -2.0], ""), words("Stop."));
        assert_eq!(verdict("Yeah.", 0.1, [-2.3, -1.9, -9.0], ""), words("No."));
        assert_eq!(verdict("Stuff.", 0.3, [-3.4, -5.1, -3.9], "Stop, stop."), words("Stop."));
        assert_eq!(verdict("Stuff.", 0.9, [-1.0, -9.0, -8.0], "Stop, stop."), words("Stuff."));
    }
}
