//! How long a silence must last to end the turn, judging by the words before it and how they were said.

use crate::Language;
use crate::lexicon::{self, Lexicon, is_refusal, plain};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Ending {
    /// No words, a refusal or the closing word: nothing is gained by waiting.
    Abrupt,
    /// One short order or question, said in one go.
    Brisk,
    Complete,
    /// Could go either way.
    Unsure,
    /// Digits or letters, which people read out in groups that each sound finished.
    Spelling,
    /// Needs more words to make sense.
    Hanging,
}

/// How the words were said. Times are in milliseconds.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Manner {
    /// The recogniser's, that the sentence is over.
    pub doubt: f32,
    pub spoken: usize,
    /// The longest that this speaker has made without being done.
    pub pause: usize,
    /// From 0 to 1, if the sound has been judged.
    pub sounds_finished: Option<f32>,
}

#[derive(Debug, Clone)]
pub(super) struct EndingRules {
    pub patience: f32,
    pub closing_word: Option<String>,
    pub expecting_answer: bool,
}

impl EndingRules {
    /// In milliseconds.
    pub fn wait_after(&self, text: &str, manner: Manner) -> usize {
        let text = self.as_answer(text);
        let ending = self.ending(text, manner);
        let wait = match (ending, manner.sounds_finished) {
            (Ending::Abrupt, _) => return ABRUPT,
            // Whoever uses a closing word wants to think in peace, but a forgotten one must not strand the request.
            _ if self.closing_word.is_some() && !self.expecting_answer => CLOSING_WORD_FORGOTTEN,
            (Ending::Brisk, _) => BRISK,
            (Ending::Hanging, _) => HANGING,
            (_, Some(..0.05)) => SOUNDS_UNFINISHED,
            (Ending::Spelling, _) => SPELLING,
            (Ending::Unsure, Some(0.9..)) => COMPLETE,
            (Ending::Unsure, _) => UNSURE,
            (Ending::Complete, Some(0.9..)) => SOUNDS_FINISHED,
            (Ending::Complete, _) => {
                COMPLETE + ((UNSURE - COMPLETE) as f32 * ((manner.doubt - 0.2) / 0.5).clamp(0.0, 1.0)) as usize
            }
        };
        let dictating = if manner.spoken >= DICTATION { UNSURE } else { 0 };
        let longest_habit = match (ending, manner.sounds_finished) {
            (Ending::Complete, Some(0.9..)) => COMPLETE,
            _ => LONGEST_HABIT,
        };
        let wait = wait.max((manner.pause * 5 / 4).min(longest_habit)).max(dictating);
        let patience = if self.patience.is_nan() { 1.0 } else { self.patience.clamp(0.25, 10.0) };
        // Whatever does not begin with a refusal may approve, and impatience must not cut off its "but".
        let may_approve = self.expecting_answer && !is_refusal(text.split([',', '.', '!']).next().unwrap_or(text));
        ((wait as f32 * patience) as usize).max(if may_approve { APPROVAL } else { 0 })
    }

    /// Whether judging the sound could change the wait. One word gives it too little to go by.
    pub fn heeds_sound(&self, text: &str, manner: Manner) -> bool {
        let is_open = matches!(self.ending(text, manner), Ending::Complete | Ending::Unsure | Ending::Spelling);
        is_open && text.contains(' ') && self.closing_word.is_none() && !self.expecting_answer
    }

    fn ending(&self, text: &str, manner: Manner) -> Ending {
        let is_fluent = manner.doubt < 0.2 && manner.spoken <= BRIEF && manner.pause <= BETWEEN_WORDS;
        match ending(text) {
            _ if self.without_closing_word(text).len() < text.len() => Ending::Abrupt,
            Ending::Complete if is_fluent && is_one_order(text) => Ending::Brisk,
            ending => ending,
        }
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
const BRISK: usize = 352;
const SOUNDS_FINISHED: usize = 576;
const COMPLETE: usize = 832;
const APPROVAL: usize = 1200;
const UNSURE: usize = 1300;
const SPELLING: usize = 1600;
const SOUNDS_UNFINISHED: usize = 2000;
const LONGEST_HABIT: usize = 2200;
const HANGING: usize = 3200;
const CLOSING_WORD_FORGOTTEN: usize = 5000;

/// The longest that a brisk request lasts, and that it pauses.
const BRIEF: usize = 4000;
const BETWEEN_WORDS: usize = 256;
/// Whoever has talked this long is dictating, and minds being cut off more than waiting.
const DICTATION: usize = 20_000;

/// A recogniser puts a full stop on almost anything, so the words count for more than the punctuation.
fn ending(text: &str) -> Ending {
    let words = format!(" {}", plain(text));
    if words.trim().is_empty() || is_refusal(text) {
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
        || ends_in_words(|list| list.hesitations)
        || !asks && (ends_in_words(|list| list.stranded) || ends_in_suffix(|list| list.dangling_suffixes))
    {
        Ending::Hanging
    } else if asks {
        Ending::Complete
    } else if ends_in_spelling(&words) {
        Ending::Spelling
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

/// One or two groups of digits or letters, as words or as one number. A year or a round number is said whole. After
/// more, the speaker has shown how long they pause between groups.
fn ends_in_spelling(words: &str) -> bool {
    let signs = |word: &str| match word.parse::<u128>() {
        Ok(number) => (!(1900..2100).contains(&number) && number % 100 != 0).then_some(word.len()),
        Err(_) => (word.len() == 1 || any(|list| list.digits, |digit| digit == word)).then_some(1),
    };
    (3..=6).contains(&words.rsplit(' ').map_while(signs).sum::<usize>())
}

/// One sentence that begins as orders and questions do. A remark or an answer is more often only the opening.
fn is_one_order(text: &str) -> bool {
    let words = plain(text);
    let words = Vec::from_iter(words.split(' '));
    let is_one_sentence = !text.contains(". ") && !text.contains("? ");
    let first = words[0].split('\'').next().unwrap_or_default();
    is_one_sentence
        && words.len() > 1
        && (text.ends_with('?')
            || !any(|list| list.remarking, |word| word == first) && !first.starts_with(char::is_numeric))
        && !any(|list| list.hesitations, |hesitation| words.contains(&hesitation))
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
    fn digits_and_letters_may_be_only_a_first_group() {
        check(
            Ending::Spelling,
            "It's eight one three.|Use port 8472.|The ticket is A B 7.|Try 1.2.3.|번호는 공 일 공.",
        );
        check(Ending::Complete, "Take step two.|Wait 30.|Try 2024.|Allow 5000.|Is it 8472?|Use twenty two thousand.");
        check(Ending::Complete, "It's five five five oh one two three.");
    }

    const FLUENT: Manner = Manner { doubt: 0.0, spoken: 2000, pause: 0, sounds_finished: None };

    #[test]
    fn refusals_are_never_kept_waiting() {
        let slow = EndingRules { patience: 5.0, closing_word: Some("over".into()), expecting_answer: true };
        for text in ["No.", "Stop!", "아니요.", "멈춰", ""] {
            assert_eq!(slow.wait_after(text, Manner { doubt: 1.0, pause: 1000, ..FLUENT }), ABRUPT, "{text}");
        }
    }

    #[test]
    fn only_a_short_order_or_question_said_in_one_go_ends_at_once() {
        for text in ["Run the tests.", "What failed?", "So what does it do?", "Codex, fix it.", "테스트 돌려줘."]
        {
            assert_eq!(USUAL.wait_after(text, FLUENT), BRISK, "{text}");
        }
        for text in ["It's broken.", "Yes, I think so.", "Okay.", "Fix the, um, parser.", "Look. Fix it.", "3 failed."]
        {
            assert_eq!(USUAL.wait_after(text, FLUENT), COMPLETE, "{text}");
        }
        for manner in
            [Manner { spoken: 5000, ..FLUENT }, Manner { pause: 300, ..FLUENT }, Manner { doubt: 0.2, ..FLUENT }]
        {
            assert_eq!(USUAL.wait_after("Run the tests.", manner), COMPLETE, "{manner:?}");
        }
    }

    #[test]
    fn the_wait_grows_with_doubt_habit_and_patience() {
        assert_eq!(USUAL.wait_after("Do it.", Manner { doubt: 0.8, ..FLUENT }), UNSURE);
        assert_eq!(USUAL.wait_after("Do it.", Manner { pause: 800, ..FLUENT }), 1000);
        assert_eq!(USUAL.wait_after("Do it.", Manner { pause: 9000, ..FLUENT }), LONGEST_HABIT);
        assert_eq!(EndingRules { patience: 2.0, ..USUAL }.wait_after("Do it.", FLUENT), 2 * BRISK);
        assert_eq!(EndingRules { patience: f32::NAN, ..USUAL }.wait_after("Do it.", FLUENT), BRISK);
    }

    #[test]
    fn the_sound_moves_the_wait_but_never_overrules_hanging_words_or_digits() {
        let wait = |text, chance| USUAL.wait_after(text, Manner { sounds_finished: Some(chance), ..FLUENT });
        assert_eq!(
            [0.01, 0.5, 0.99].map(|it| wait("It is broken.", it)),
            [SOUNDS_UNFINISHED, COMPLETE, SOUNDS_FINISHED]
        );
        assert_eq!([wait("Fix it and", 0.99), wait("It is 8 1 3.", 0.99)], [HANGING, SPELLING]);
        let sure = Manner { sounds_finished: Some(0.99), pause: 1500, ..FLUENT };
        assert_eq!(USUAL.wait_after("It is broken.", sure), COMPLETE);
    }

    #[test]
    fn no_impatience_cuts_an_approval_short() {
        let hasty = EndingRules { patience: 0.0, expecting_answer: true, ..USUAL };
        for text in ["Yes.", "Sure, go ahead.", "Go ahead.", "No problem.", "네."] {
            assert_eq!(hasty.wait_after(text, Manner { sounds_finished: Some(1.0), ..FLUENT }), APPROVAL, "{text}");
        }
        assert!(hasty.wait_after("No, run the linter instead.", FLUENT) < BRISK);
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

    #[test]
    fn mangled_words_never_hurry_an_approval_and_lose_only_their_end() {
        let examples = ["but if it's 8 1 3, um, stop. Send it!", "근데 이 파일을 고치고, send it"];
        let asking = EndingRules { patience: 0.0, expecting_answer: true, ..USUAL };
        let closing = EndingRules { closing_word: Some("send it".into()), ..USUAL };
        for mut dice in crate::mangle::cases(1500) {
            let example = dice.pick(&examples);
            let text = dice.text(example);
            assert!(asking.wait_after(&format!("Yes, {text}"), FLUENT) >= APPROVAL);
            assert!((ABRUPT..=HANGING).contains(&USUAL.wait_after(&text, FLUENT)));
            let rest = text.strip_prefix(closing.finished(&text)).map(plain);
            assert!(matches!(rest.as_deref(), Some("" | "send it")), "{rest:?}");
        }
    }
}
