//! What kind of talk an utterance is, when it is no command.

use super::lexicon::Lexicon;
use super::matcher::{Matcher, holds, is};
use super::utterance::Utterance;

/// While work runs: whether this corrects or constrains it, rather than asks for something new.
pub fn is_correction(utterance: &str) -> bool {
    is("correction", utterance) && !is_small_talk(utterance)
}

/// Whether a correction speaks of what the agent is doing, and so cannot be meant for a queued request.
pub fn is_about_running_work(utterance: &str) -> bool {
    is("about-running-work", utterance)
}

/// Whether this asks something rather than orders something. "Can you add a test?" is an order.
pub fn is_question(utterance: &str) -> bool {
    let utterance = Utterance::new(utterance);
    let matcher = Matcher::new(&utterance);
    let is = |rule| matcher.whole(rule).is_some();
    !is("polite-order") && (utterance.has_question_mark() || is("question"))
}

/// Whether this tells sayso not to stop after all.
pub fn is_reassurance(utterance: &str) -> bool {
    is("reassurance", utterance)
}

/// Whether this is only a greeting, thanks or the like.
pub fn is_small_talk(utterance: &str) -> bool {
    is("small-talk", utterance)
}

/// Whether this is only the noise that a listener makes to mean "keep going".
pub fn is_murmur(utterance: &str) -> bool {
    is("murmur", utterance) && !Utterance::new(utterance).has_question_mark()
}

/// The rest of an utterance that opens or closes by addressing one of `wake_words`. It is empty for a bare call.
pub fn strip_wake_word(utterance: &str, wake_words: &[String]) -> Option<String> {
    let utterance = Utterance::new(utterance);
    let found = Matcher::new(&utterance).with_names(Lexicon::of(wake_words)).whole("addressed")?;
    Some(found.text().unwrap_or_default())
}

/// "Wait", with no word of what for.
pub fn is_bare_wait(utterance: &str) -> bool {
    is("bare-wait", utterance)
}

/// Whether a sentence of an agent's is put to the user, and not only for effect.
pub fn addresses_the_user(sentence: &str) -> bool {
    holds("to-the-user", sentence)
}
