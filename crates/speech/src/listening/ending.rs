//! How long a silence must last to end the turn, judging by the words before it.

use crate::Language;
use crate::lexicon::{self, Lexicon, plain};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Ending {
    /// No words, a refusal or the closing word: nothing is gained by waiting.
    Abrupt,
    Complete,
    /// Could go either way.
    Unsure,
    /// Needs more words to make sense.
    Hanging,
}

#[derive(Debug, Clone)]
pub(super) struct Manners {
    pub patience: f32,
    pub closing_word: Option<String>,
    pub expecting_answer: bool,
}

impl Manners {
    /// In milliseconds. `doubt` is the model's, about the last token.
    pub fn wait_after(&self, text: &str, doubt: f32) -> usize {
        let closed = self.without_closing_word(text).len() < text.len();
        let ending = if closed { Ending::Abrupt } else { ending(text, doubt) };
        let wait = match ending {
            Ending::Abrupt => return ABRUPT,
            // Whoever uses a closing word wants to think in peace, but a forgotten one must not strand the request.
            _ if self.closing_word.is_some() && !self.expecting_answer => CLOSING_WORD_FORGOTTEN,
            Ending::Complete => COMPLETE,
            Ending::Unsure => UNSURE,
            Ending::Hanging => HANGING,
        };
        let patience = if self.patience.is_nan() { 1.0 } else { self.patience.clamp(0.25, 10.0) };
        // Whatever does not begin with a refusal may approve, and impatience must not cut off its "but".
        let may_approve = self.expecting_answer && !refuses(text.split([',', '.', '!']).next().unwrap_or(text));
        ((wait as f32 * patience) as usize).max(if may_approve { APPROVAL } else { 0 })
    }

    pub fn without_closing_word<'a>(&self, text: &'a str) -> &'a str {
        let Some(closing) = self.closing_word.as_deref().map(plain) else { return text };
        let word_starts = text.rmatch_indices(' ').map(|(index, _)| index).chain([0]);
        let start = word_starts.take(closing.split(' ').count()).find(|&start| plain(&text[start..]) == closing);
        start.map_or(text, |start| text[..start].trim_end_matches([',', ' ']))
    }
}

const ABRUPT: usize = 320;
const COMPLETE: usize = 480;
const UNSURE: usize = 1100;
const APPROVAL: usize = 1200;
const HANGING: usize = 2800;
const CLOSING_WORD_FORGOTTEN: usize = 5000;

/// Whisper puts a full stop on almost anything, so the words count for more than the punctuation.
fn ending(text: &str, doubt: f32) -> Ending {
    let words = format!(" {}", plain(text));
    if words.trim().is_empty() || refuses(text) {
        return Ending::Abrupt;
    }
    let last_word = text.rsplit(' ').next().unwrap_or(text);
    let asks = text.ends_with('?');
    // The "a" of "libfoo.a" and the "in" of "built-in" are no words of their own.
    let is_word = !plain(last_word).contains(' ');
    let ends_in_words = |list: List| is_word && any(list, |entry| words.ends_with(&format!(" {entry}")));
    let ends_in_suffix = |list: List| any(list, |suffix| words.ends_with(suffix));

    if text.ends_with([',', ';', ':', '-', '—', '…']) || text.ends_with("...") {
        Ending::Hanging
    } else if ends_in_words(|list| list.idioms) {
        Ending::Complete
    } else if ends_in_words(|list| list.dangling)
        || !asks && (ends_in_words(|list| list.stranded) || ends_in_suffix(|list| list.dangling_suffixes))
    {
        Ending::Hanging
    } else if asks {
        Ending::Complete
    } else if ends_in_words(|list| list.leaning) || ends_in_suffix(|list| list.leaning_suffixes) || is_lone_clause(text)
    {
        Ending::Unsure
    } else if ends_in_suffix(|list| list.closing_suffixes) || text.ends_with(['.', '!']) && doubt < 2.0 {
        Ending::Complete
    } else {
        Ending::Unsure
    }
}

type List = fn(&Lexicon) -> &'static [&'static str];

/// People mix languages, so every list applies whichever one was heard.
fn any(list: List, matches: impl Fn(&str) -> bool) -> bool {
    Language::ALL.iter().flat_map(|&language| list(lexicon::of(language))).any(|entry| matches(entry))
}

fn refuses(text: &str) -> bool {
    let words = plain(text);
    any(|list| list.refusals, |refusal| refusal == words)
}

/// "If the build fails." has no main clause yet.
fn is_lone_clause(text: &str) -> bool {
    let sentence = text.rsplit(". ").next().unwrap_or(text);
    let words = plain(sentence);
    !sentence.contains(',') && any(|list| list.openers, |opener| words.split(' ').next() == Some(opener))
}
