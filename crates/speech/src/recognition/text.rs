//! Tells what was said from what Whisper makes up.

use super::captions::without_captions;
use super::{Heard, Pass};
use crate::Language;
use crate::lexicon::{self, plain};

/// Above this chance of there being no speech, whatever was written is made up.
pub(super) const NO_SPEECH: f32 = 0.6;
/// Above this, words that Whisper is known to make up, or was told to expect, are not believed.
pub(super) const DOUBTFUL: f32 = 0.25;

/// The transcript without sound captions and stock phrases, with single spaces. Empty if no word is left.
///
/// With it comes whether it is whole. What Whisper makes up stands where it heard a sound, which may have been words.
pub(super) fn spoken_words(transcript: &str, no_speech: f32) -> (String, bool) {
    let (captionless, mut is_whole) = without_captions(transcript.trim_start_matches(['.', ',', '?', '!']));
    let mut words: Vec<&str> = captionless.split_whitespace().filter(|word| !MARKS.contains(word)).collect();
    // Only a whole closing sentence counts, so a request may still mention subscriptions or say thanks.
    while let Some(start) = sign_off(&words) {
        words.truncate(start);
        is_whole = false;
    }
    let invented = no_speech > NO_SPEECH || (no_speech > DOUBTFUL && is_listed(&words, |list| list.phantoms));
    if invented || !words.iter().any(|word| word.contains(char::is_alphanumeric)) {
        words.clear();
    }
    (words.join(" "), is_whole)
}

/// Whisper can follow a sentence with its own last words, which add nothing even if they were said. Numbers and refusals
/// would, so they stay, as does a whole sentence that is said twice.
pub(super) fn without_echo(transcript: &str) -> &str {
    let Some(end) = [". ", "? ", "! "].iter().filter_map(|stop| transcript.rfind(stop)).max() else {
        return transcript;
    };
    let (before, last) = (&transcript[..=end], plain(&transcript[end..]));
    let sentence = before[..end].rsplit(['.', '?', '!']).next().unwrap_or_default();
    let may_matter = last.len() <= SHORT_WORD || last.contains(char::is_numeric) || lexicon::is_refusal(&last);
    if plain(sentence).ends_with(&format!(" {last}")) && !may_matter { before } else { transcript }
}

/// Whisper writes a few words for most barks and sneezes. A faint "stop" is too dear to lose.
pub(super) fn unless_stray(heard: Heard, pass: &Pass) -> Heard {
    let is_kept = pass.continues || lexicon::is_refusal(&heard.text);
    let is_stray = pass.clarity < 0.3 && heard.text.split(' ').count() <= 4 && !is_kept;
    if is_stray { Heard { text: String::new(), ..heard } } else { heard }
}

/// As many of the hints as `fits` allows, written as a sentence.
pub(super) fn hint_list(hints: &[String], fits: impl Fn(&str) -> bool) -> String {
    let hints: Vec<&str> = hints.iter().map(|hint| hint.trim()).filter(|hint| is_hint(hint)).take(MOST_HINTS).collect();
    let list = |count: usize| format!("{}.", hints[..count].join(", "));
    match Vec::from_iter(1..=hints.len()).partition_point(|&count| fits(&list(count))) {
        0 => String::new(),
        count => list(count),
    }
}

/// Whether the transcript is only a stretch of the hints, two or more of them in their order.
pub(super) fn recites(transcript: &str, hints: &[String]) -> bool {
    let (heard, hints) = (plain(transcript), Vec::from_iter(hints.iter().take(MOST_HINTS).map(|hint| plain(hint))));
    let is_run = |run: &[String]| run.join(" ") == heard;
    (2..=hints.len().min(heard.split(' ').count())).any(|length| hints.windows(length).any(is_run))
}

/// Whether the transcript is the sample of prose from the prompt: most of it, however varied, or a stretch of it alone.
pub(super) fn repeats_style(transcript: &str, language: Language) -> bool {
    let (heard, style) = (plain(transcript), plain(lexicon::of(language).style));
    let (heard, style) = (Vec::from_iter(heard.split(' ')), Vec::from_iter(style.split(' ')));
    let shared = style.iter().filter(|word| heard.contains(word)).count();
    shared * 3 >= style.len() * 2 || (heard.len() > 2 && style.windows(heard.len()).any(|stretch| stretch == heard))
}

/// Whether every word of the transcript is one that the hints suggested.
pub(super) fn only_hints(transcript: &str, hints: &[String]) -> bool {
    let hints = plain(&hints[..hints.len().min(MOST_HINTS)].join(" "));
    plain(transcript).split_whitespace().all(|word| hints.split(' ').any(|hint| hint == word))
}

pub(super) fn language_of(transcript: &str) -> Language {
    if transcript.contains(|letter| ('가'..='힣').contains(&letter)) { Language::Korean } else { Language::English }
}

/// In bytes. A digit that is written out is no longer, in either language.
const SHORT_WORD: usize = 6;
const MOST_HINTS: usize = 100;
/// Subtitles mark a change of speaker with these.
const MARKS: [&str; 2] = ["-", ">>"];

fn is_hint(hint: &str) -> bool {
    (1..=60).contains(&hint.len()) && !hint.contains(char::is_control)
}

fn is_listed(words: &[&str], list: impl Fn(&lexicon::Lexicon) -> &'static [&'static str]) -> bool {
    let joined = plain(&words.join(" ")).replace(' ', "");
    Language::ALL.iter().flat_map(|&language| list(lexicon::of(language))).any(|entry| entry.replace(' ', "") == joined)
}

/// Where a closing sentence that is a sign-off starts.
fn sign_off(words: &[&str]) -> Option<usize> {
    let mut starts = (0..words.len()).filter(|&index| index == 0 || words[index - 1].ends_with(['.', '?', '!']));
    starts.find(|&start| is_listed(&words[start..], |list| list.sign_offs))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hints(list: &str) -> Vec<String> {
        list.split(',').map(String::from).collect()
    }

    #[test]
    fn inventions_are_dropped() {
        for invented in [
            " Thank you for watching!",
            "Thanks for watching. Please subscribe.",
            "[BLANK_AUDIO]",
            "(wind blowing)",
            "*coughs*",
            "[door creaks] (upbeat music)",
            "(keyboard clacking",
            "♪ la la",
            "[음악]",
            "♪ la la ♪",
            "...",
            "you",
            "시청해주셔서 감사합니다.",
            "구독과 좋아요 부탁드립니다",
        ] {
            assert_eq!(spoken_words(invented, 0.0).0, "", "{invented}");
        }
        assert_eq!(spoken_words("- Run the tests. (coughs) Thanks for watching!", 0.0).0, "Run the tests.");
    }

    #[test]
    fn requests_that_resemble_them_are_kept() {
        for request in [
            "구독 결제 코드 고쳐줘",
            "Change the banner to say thanks for watching.",
            "Please subscribe to the topic first.",
            "Print items[0] (the first one) and call main().",
            "Thank you.",
            "*.log files go, and the rest stay.",
            "Clean up. *.log and *.tmp can go.",
            "Set it to [1, 2, 3] and run it.",
            "[1, 2, 3]",
            "Yes. (only the cache)",
            "(only the cache)",
            "Yes. (not the music folder",
            "Delete it. (staging) Then push.",
            "Mark it [done] and tag it [WIP].",
            "Use the [audio] section.",
            "Yes. *Not* on production.",
            "네. (캐시만)",
            "useEffect 훅에서 memory leak 고쳐줘",
        ] {
            assert_eq!(spoken_words(request, 0.05), (request.to_owned(), true));
        }
    }

    #[test]
    fn what_is_dropped_may_have_been_words_unless_it_is_silence() {
        for text in ["Yes. (inaudible)", "Yes. [speaking in foreign language]", "Yes. ♪ not now ♪", "Yes. You"] {
            assert_eq!(spoken_words(text, 0.0), ("Yes.".to_owned(), false), "{text}");
        }
        assert_eq!(spoken_words("Yes. [BLANK_AUDIO]", 0.0), ("Yes.".to_owned(), true));
        assert_eq!(spoken_words("Yes. ♪ But not now.", 0.0), ("Yes. But not now.".to_owned(), true));
    }

    #[test]
    fn an_echo_of_the_last_words_goes_however_it_is_written() {
        for (said, echo) in [
            ("빌드가 멈췄어 어제부터.", " [어제부터]"),
            ("고쳐 줘 그 파일을.", " 그 파일을."),
            ("Fine. Run all the tests.", " The tests"),
        ] {
            assert_eq!(without_echo(&format!("{said}{echo}")), said);
        }
        for said in [
            "",
            "No. No. No.",
            "Run the tests. Run the tests.",
            "The code is four seven. Seven.",
            "The port is 80 80 80. 80 80 80.",
            "Keep the tests. Delete the tests.",
        ] {
            assert_eq!(without_echo(said), said);
        }
    }

    #[test]
    fn thanks_are_not_believed_when_speech_is_in_doubt() {
        assert_eq!(spoken_words("Thank you.", 0.4).0, "");
        assert_eq!(spoken_words("No.", 0.4).0, "No.");
        assert_eq!(spoken_words("No.", 0.7).0, "");
    }

    #[test]
    fn a_recital_is_a_run_of_hints_and_nothing_else() {
        let hints = hints("tokio,serde,axum,claim-next");
        assert!(recites("Tokio, serde, axum, claim-next.", &hints));
        assert!(recites("serde, axum", &hints));
        for request in ["serde", "Use tokio, serde and axum.", "axum tokio", ""] {
            assert!(!recites(request, &hints), "{request}");
        }
    }

    #[test]
    fn the_sample_of_prose_is_known_in_any_variation() {
        for leak in ["Two of the three tests have passed.", "One of the three tests has passed.", "Tests have passed."]
        {
            assert!(repeats_style(leak, Language::English), "{leak}");
        }
        assert!(repeats_style("그 test 파일을 확인해 줘.", Language::Korean));
        for request in ["Run two of the tests.", "The three.", "Which tests have failed?"] {
            assert!(!repeats_style(request, Language::English), "{request}");
        }
        assert!(!repeats_style("로그 파일을 확인해 줘.", Language::Korean));
    }

    #[test]
    fn hints_are_cut_from_the_end_and_unusable_ones_left_out() {
        assert_eq!(hint_list(&hints("tokio,,a\0b,serde,axum"), |list| list.len() < 15), "tokio, serde.");
        assert_eq!(hint_list(&hints("tokio"), |_| false), "");
    }

    #[test]
    fn a_mangled_transcript_gains_no_letter_and_keeps_no_control_character() {
        let examples = [
            "- Run the tests. (coughs) [BLANK_AUDIO] ♪ la ♪ The tests. Thanks for watching!",
            "*sighs* 네. (캐시만) 고쳐 줘 그 파일을. 그 파일을.",
        ];
        for mut dice in crate::mangle::cases(500) {
            let example = dice.pick(&examples);
            let transcript = dice.text(example);
            let (words, mut letters) = (spoken_words(without_echo(&transcript), 0.0).0, transcript.chars());
            assert!(words.chars().all(|letter| letter == ' ' || letters.any(|it| it == letter)), "{words}");
            assert!(!words.contains(char::is_control) && !words.contains("  "), "{words}");
        }
    }
}
