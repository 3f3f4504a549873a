//! When sentences are released.

use proptest::prelude::*;
use sayso_core::language::Language::English;
use sayso_core::speakable::{Speakable, aloud, error_lines, left_out, sentences, spelled, verbatim};

use crate::table::{check, seeded};

#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "It works", "done", "e.g.", "3.", "14", "main.rs", "src/a_b.rs", "https://a.com/b", "고쳤어요", "完成。", "🎉", "é", "3f2a9c1",
    " ", " ", " ", ". ", ".", "! ", ", ", ":", "\n", "\n", "\n\n", "\r\n", "    ", "\t", "```", "```rust\n", "~~~", "`", "**", "_", "# ",
    "- ", "+ ", "1. ", "> ", "|", "|---|", "[", "]", "](", ")", "(", "![", "[^1]", "<b>", "<!--", "-->", "<pre>", "\\", "\"", "@@ ",
    "\x1b[31m", "\x1b]", "\x1b", "\u{a0}", "~", "#L", "Error: ",
];

fn reply() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(FRAGMENTS), 0..60).prop_map(|fragments| fragments.concat())
}

#[test]
fn a_sentence_is_released_as_soon_as_it_is_certain() {
    let rows = [
        ("It works. ", "It works."),
        ("It works.\n", "It works."),
        ("One. Two. Thr", "One. | Two."),
        ("**Done.** N", "Done."),
        ("完成。测", "完成。"),
        ("# Plan\n", "Plan."),
        ("Here is the fix:\n", "Here is the fix:"),
        ("- first\n- s", "first."),
        ("- First thing. M", "First thing."),
        ("Look\n```rust\n", "Look. | There is a code block on screen."),
        ("It works.", ""),
        ("It took 3.", ""),
        ("Tests etc. ", ""),
        ("Run `a. B", ""),
        ("```\nOne. Two. ", "There is a code block on screen."),
    ];
    check(rows, |text| Speakable::new(English).push(text).join(" | "));
}

#[test]
fn a_stall_releases_only_what_looks_complete() {
    let rows = [
        ("Let me run the tests.", "Let me run the tests."),
        ("First. Shall I go on?", "Shall I go on?"),
        ("테스트를 돌릴게요.", "테스트를 돌릴게요."),
        ("It took 3.", ""),
        ("Use a map, e.g.", ""),
        ("Let me run the", ""),
        ("See [this.", ""),
        ("```\nIt is code.", ""),
    ];
    check(rows, |text| {
        let mut speakable = Speakable::new(English);
        speakable.push(text);
        speakable.stalled().join(" | ")
    });
}

#[test]
fn a_reply_goes_on_after_a_stall_with_nothing_lost_or_repeated() {
    let mut speakable = Speakable::new(English);
    let mut said = Vec::new();
    for delta in ["It took 3.", "14 seconds.", " **Good.", "** Next", " one."] {
        said.extend(speakable.push(delta));
        said.extend(speakable.stalled());
    }
    said.extend(speakable.finish());
    assert_eq!(said, ["It took 3.14 seconds.", "Good.", "Next one."]);
}

#[test]
fn finishing_forgets_the_last_message() {
    let mut speakable = Speakable::new(English);
    for _ in 0..2 {
        assert_eq!(speakable.push("One.\n```\ncode"), ["One.", "There is a code block on screen."]);
        assert!(speakable.finish().is_empty());
    }
}

#[test]
fn one_character_at_a_time_only_prose_is_spoken() {
    let reply = "# Result\n\nIt is **done**, see [the notes](https://example.com/n).\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n\
        ```rust\nfn main() {}\n```\nAll tests pass.";
    let mut speakable = Speakable::new(English);
    let mut said: Vec<String> = reply.chars().flat_map(|letter| speakable.push(&letter.to_string())).collect();
    said.extend(speakable.finish());
    assert_eq!(
        said.join(" "),
        "Result. It is done, see the notes. There is a table on screen. There is a code block on screen. All tests pass."
    );
}

/// Work per character is bounded by what is kept, so this is what makes the time linear.
#[test]
fn what_is_kept_does_not_grow_with_the_reply() {
    for unit in [
        "A sentence. ",
        "word ",
        "x",
        ".",
        ")",
        "`",
        "[ ",
        "<a ",
        " ",
        "字",
        "。",
        "가",
        "🎉",
        "- item\n",
        "| a |\n",
        "wrapped\n",
    ] {
        for opening in ["", "Go. ", "```\n"] {
            let mut speakable = Speakable::new(English);
            speakable.push(&format!("{opening}{}", unit.repeat(10_000 / unit.len())));
            let kept = format!("{speakable:?}").len();
            assert!(
                kept < 8000 || opening == "```\n" && unit == "A sentence. ",
                "{kept} bytes for {opening:?} and {unit:?}"
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_cutting_gives_the_same_sentences(reply in reply(), sizes in prop::collection::vec(1..12usize, 1..20)) {
        let (mut speakable, mut said) = (Speakable::new(English), Vec::new());
        let mut letters = reply.chars().peekable();
        for size in sizes.iter().cycle() {
            said.extend(speakable.push(&letters.by_ref().take(*size).collect::<String>()));
            if letters.peek().is_none() {
                break;
            }
        }
        said.extend(speakable.finish());
        prop_assert_eq!(said, sentences(&reply, English));
    }

    #[test]
    fn every_sentence_has_words_and_no_markup(reply in reply()) {
        for sentence in sentences(&reply, English) {
            prop_assert!(!sentence.contains(['\x1b', '\n', '🎉']) && !sentence.contains("://"), "{sentence:?}");
            let sentence = aloud(&sentence, English, &Default::default());
            prop_assert!(sentence.contains(char::is_alphanumeric), "{sentence:?}");
            prop_assert!(!sentence.contains(['`', '*', '_', '|', '[']), "{sentence:?}");
        }
    }

    #[test]
    fn whatever_is_left_out_can_be_read_on_request(text in prop_oneof![reply(), any::<String>()]) {
        let left = left_out(&text);
        for part in [left.command, left.error, left.name, error_lines(&text), Some(text)].into_iter().flatten() {
            for said in [verbatim(&part, English), spelled(&part, English)] {
                prop_assert!(!said.contains(|letter: char| letter.is_control() || letter.is_ascii_punctuation() && letter != ','), "{said:?}");
            }
        }
    }
}
