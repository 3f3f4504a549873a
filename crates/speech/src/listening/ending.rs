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
pub(super) struct EndingRules {
    pub patience: f32,
    pub closing_word: Option<String>,
    pub expecting_answer: bool,
}

impl EndingRules {
    /// In milliseconds. `doubt` is the model's, that the sentence is over. `habit` is a pause that this speaker has
    /// already made without being done.
    pub fn wait_after(&self, text: &str, doubt: f32, habit: usize) -> usize {
        let text = self.as_answer(text);
        let closed = self.without_closing_word(text).len() < text.len();
        let ending = if closed { Ending::Abrupt } else { ending(text) };
        let wait = match ending {
            Ending::Abrupt => return ABRUPT,
            // Whoever uses a closing word wants to think in peace, but a forgotten one must not strand the request.
            _ if self.closing_word.is_some() && !self.expecting_answer => CLOSING_WORD_FORGOTTEN,
            Ending::Complete => {
                let doubt = ((doubt - 0.2) / 0.3).clamp(0.0, 1.0);
                COMPLETE + ((UNSURE - COMPLETE) as f32 * doubt) as usize
            }
            Ending::Unsure => UNSURE,
            Ending::Hanging => HANGING,
        };
        let wait = wait.max((habit * 5 / 4).min(LONGEST_HABIT));
        let patience = if self.patience.is_nan() { 1.0 } else { self.patience.clamp(0.25, 10.0) };
        // Whatever does not begin with a refusal may approve, and impatience must not cut off its "but".
        let may_approve = self.expecting_answer && !refuses(text.split([',', '.', '!']).next().unwrap_or(text));
        ((wait as f32 * patience) as usize).max(if may_approve { APPROVAL } else { 0 })
    }

    /// The text to deliver.
    pub fn finished<'a>(&self, text: &'a str) -> &'a str {
        self.as_answer(self.without_closing_word(text))
    }

    /// One syllable gives Whisper nothing to go by, but the open question does.
    fn as_answer<'a>(&self, text: &'a str) -> &'a str {
        let words = plain(text);
        let mut misheard = Language::ALL.iter().flat_map(|&language| lexicon::of(language).misheard_answers);
        misheard.find(|(heard, _)| self.expecting_answer && *heard == words).map_or(text, |(_, answer)| answer)
    }

    fn without_closing_word<'a>(&self, text: &'a str) -> &'a str {
        let Some(closing) = self.closing_word.as_deref().map(plain) else { return text };
        let word_starts = text.rmatch_indices(' ').map(|(index, _)| index).chain([0]);
        let start = word_starts.take(closing.split(' ').count()).find(|&start| plain(&text[start..]) == closing);
        start.map_or(text, |start| text[..start].trim_end_matches([',', ' ']))
    }
}

const ABRUPT: usize = 320;
const COMPLETE: usize = 480;
const UNSURE: usize = 1100;
pub(super) const LONGEST_HABIT: usize = 1300;
const APPROVAL: usize = 1200;
const HANGING: usize = 2800;
const CLOSING_WORD_FORGOTTEN: usize = 5000;

/// Whisper puts a full stop on almost anything, so the words count for more than the punctuation.
fn ending(text: &str) -> Ending {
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
    } else if ends_in_suffix(|list| list.closing_suffixes) || text.ends_with(['.', '!']) {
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

#[cfg(test)]
mod tests {
    use super::*;

    const USUAL: EndingRules = EndingRules { patience: 1.0, closing_word: None, expecting_answer: false };

    #[track_caller]
    fn check(expected: Ending, texts: &str) {
        for text in texts.split('|') {
            assert_eq!(ending(text), expected, "{text}");
        }
    }

    #[test]
    fn complete_sentences() {
        check(Ending::Complete, "Run the tests.|Yes.|What is this for?|Go on.|Turn it on.|I think so.|Take option A.");
        check(Ending::Complete, "Link libfoo.a.|Use the built-in.|If it fails, retry.|When did it break?");
        check(Ending::Complete, "테스트 돌려줘|이 버그 고쳐 주세요.|네|왜 실패했는데?|useEffect 고쳐줘");
    }

    #[test]
    fn a_full_stop_does_not_complete_a_hanging_sentence() {
        check(
            Ending::Hanging,
            "Rename the loader and.|Open the|So, um...|Move it to.|First,|Can you?|Fix it and then.",
        );
        check(Ending::Hanging, "테스트 돌리고|로그인이 안 되는데.|그리고|이 파일을|빌드가 끝나면");
    }

    #[test]
    fn doubtful_endings() {
        check(
            Ending::Unsure,
            "Run the tests|Put the cache in.|If the build fails.|Done. When that is merged.|이 함수는",
        );
    }

    #[test]
    fn refusals_are_never_kept_waiting() {
        let slow = EndingRules { patience: 5.0, closing_word: Some("over".into()), expecting_answer: true };
        for text in ["No.", "Stop!", "아니요.", "멈춰", ""] {
            assert_eq!(slow.wait_after(text, 1.0, 1000), ABRUPT, "{text}");
        }
    }

    #[test]
    fn the_wait_grows_with_doubt_habit_and_patience() {
        assert_eq!(USUAL.wait_after("Do it.", 0.1, 300), COMPLETE);
        assert_eq!(USUAL.wait_after("Do it.", 0.6, 0), UNSURE);
        assert_eq!(USUAL.wait_after("Do it.", 0.0, 800), 1000);
        assert_eq!(EndingRules { patience: 2.0, ..USUAL }.wait_after("Do it.", 0.0, 0), 2 * COMPLETE);
        assert_eq!(EndingRules { patience: f32::NAN, ..USUAL }.wait_after("Do it.", 0.0, 0), COMPLETE);
    }

    #[test]
    fn no_impatience_cuts_an_approval_short() {
        let hasty = EndingRules { patience: 0.0, expecting_answer: true, ..USUAL };
        for text in ["Yes.", "Sure, go ahead.", "No problem.", "네."] {
            assert_eq!(hasty.wait_after(text, 0.0, 0), APPROVAL, "{text}");
        }
        assert!(hasty.wait_after("No, run the linter instead.", 0.0, 0) < COMPLETE);
    }

    #[test]
    fn a_misheard_answer_is_mended_only_while_one_is_expected() {
        let asking = EndingRules { expecting_answer: true, ..USUAL };
        assert_eq!(asking.finished("Now."), "No.");
        assert_eq!(asking.finished("Now push."), "Now push.");
        assert_eq!(USUAL.finished("Now."), "Now.");
    }

    #[test]
    fn only_a_closing_word_at_the_end_is_stripped() {
        let strip =
            |word: &str, text| EndingRules { closing_word: Some(word.into()), ..USUAL }.without_closing_word(text);
        assert_eq!(strip("over", "Run the tests. Over."), "Run the tests.");
        assert_eq!(strip("over", "Go over the failover."), "Go over the failover.");
        assert_eq!(strip("send it", "Fix it, send it!"), "Fix it");
        assert_eq!(strip("이상", "고쳐줘, 이상."), "고쳐줘");
    }
}
