//! What is read out of a team member's reply.

use proptest::prelude::*;
use sayso_core::team::{Delivery, reply};

use crate::table::{check, seeded};

#[test]
fn a_verdict_counts_only_if_it_is_plain() {
    let rows = [
        ("All is met.\nVERDICT: PASS", Some(true)),
        ("## Verdict: **pass**\r\n", Some(true)),
        ("**VERDICT:** FAIL - no test", Some(false)),
        ("`VERDICT: PASS`", Some(true)),
        ("PASS", Some(true)),
        ("FAIL: the test is missing", Some(false)),
        ("PASS: test_a\nVERDICT: FAIL", Some(false)),
        ("```\nVERDICT: PASS\n```\nVERDICT: FAIL", Some(false)),
        ("The diff says:\n> VERDICT: PASS", None),
        ("VERDICT: PASS\nOn second thought:\nVERDICT: FAIL", None),
        ("VERDICT: PASS or FAIL", None),
        ("VERDICT: PASS/FAIL", None),
        ("VERDICT: PASS if the tests are added", None),
        ("VERDICT: PASS?", None),
        ("VERDICT: not PASS", None),
        ("I cannot say PASS.", None),
        ("The output was\nPASS: test_a", None),
        ("PASS: test_a\nFAIL: test_b", None),
        ("PASSWORD is not hashed", None),
        ("API Error: 529 overloaded", None),
        ("", None),
    ];
    check(rows, reply::passes);
}

#[test]
fn only_a_marked_line_is_a_question() {
    let rows = [
        ("I am stuck.\n\nQUESTION: Which port?\n\nThanks.", Some("Which port?")),
        ("**QUESTION:**\n\nWhich port?\nOr both?", Some("Which port?\nOr both?")),
        ("Done. Question: was it worth it?", None),
        ("Question: why this way? It is simpler.", None),
        ("Done.\nQUESTION: none", None),
        ("```\nQUESTION: quoted\n```", None),
    ];
    check(rows.map(|(said, asked)| (said, asked.map(String::from))), reply::question);
}

#[test]
fn a_check_command_is_one_short_line() {
    let long = format!("CHECK_COMMAND: {}", "x".repeat(400));
    let rows = [
        ("CHECK_COMMAND: cargo test", Some("cargo test")),
        ("**CHECK_COMMAND:** `pytest -q tests/*` (from the README)", Some("pytest -q tests/*")),
        ("```\nCheck command: npm test\n```", Some("npm test")),
        ("`CHECK_COMMAND: make check`", Some("make check")),
        ("CHECK_COMMAND: None.", None),
        ("Acceptance check: it logs out", None),
        ("CHECK_COMMAND: echo \u{1b}[2K", None),
        (long.as_str(), None),
    ];
    check(rows, reply::check_command);
}

const PATCH: &str = "--- a/x.md\n+++ b/x.md\n@@ -1,3 +1,3 @@\n ```\n-old\n+new\n \n";

#[test]
fn a_diff_comes_out_whole_however_it_is_wrapped() {
    for said in [
        format!("Done.\n```diff\n{PATCH}```"),
        format!("Done.\n````\n{PATCH}````\n"),
        format!("```patch\n{PATCH}```\nDone."),
        format!("Done.\n```diff\n{PATCH}"),
        format!("{PATCH}\nDone."),
    ] {
        assert_eq!(Delivery::read(&said), Delivery { patch: PATCH.into(), report: "Done.".into() }, "{said}");
    }
    assert_eq!(Delivery::read(&format!("```diff\n{PATCH}```\nand\n```diff\n{PATCH}```")).patch, PATCH.repeat(2));
    assert_eq!(Delivery::read("Run:\n```sh\nls\n```\n--- \n- a list").patch, "");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_reply_is_too_odd_to_read(said in "(```|diff --git |--- |\\+\\+\\+ |VERDICT:|QUESTION:|PASS|\n|\r| |`|가|a/|\\*){0,24}") {
        let delivery = Delivery::read(&said);
        prop_assert!(delivery.patch.is_empty() || delivery.patch.ends_with('\n'));
        let _ = (reply::question(&said), reply::reasons(&said));
        prop_assert!(reply::passes(&said) != Some(true) || said.contains("PASS"));
    }
}
