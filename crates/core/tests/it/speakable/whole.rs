//! What is said of a whole reply. The wanted sentences are parted by ` | `.

use sayso_core::language::Language::{self, English, Korean};
use sayso_core::speakable::{sentences, speaking_time};

use crate::table::check;

#[track_caller]
fn says(language: Language, rows: &[(&str, &str)]) {
    let expand = |wanted: &str| {
        [("CODE", "a code block"), ("DIFF", "a diff"), ("TABLE", "a table"), ("LOG", "log output")]
            .iter()
            .fold(wanted.to_owned(), |text, (name, what)| text.replace(name, &format!("There is {what} on screen.")))
    };
    check(rows.iter().map(|(markdown, wanted)| (*markdown, expand(wanted))), |it| sentences(it, language).join(" | "));
}

#[test]
fn sentences_end_where_a_reader_would_end_them() {
    says(
        English,
        &[
            ("It works. Does it? Yes!", "It works. | Does it? | Yes!"),
            ("It took 3.14 seconds on v1.2.3. Next is main.rs.", "It took 3.14 seconds on v1.2.3. | Next is main.rs."),
            ("Use a map, e.g. HashMap vs. Vec. Ask Dr. Kim.", "Use a map, e.g. HashMap vs. Vec. | Ask Dr. Kim."),
            (
                "Logs, tests, etc. are kept. Docs etc. Then more.",
                "Logs, tests, etc. are kept. | Docs etc. | Then more.",
            ),
            ("It ran at 9 a.m. in the U.S. region.", "It ran at 9 a.m. in the U.S. region."),
            ("No. It failed. npm is missing.", "No. | It failed. | npm is missing."),
            ("It printed \"done!\" and left. Well... maybe.", "It printed \"done!\" and left. | Well... maybe."),
            ("**One. Two.** Three.", "One. | Two. | Three."),
            ("完成。测试通过。", "完成。 | 测试通过。"),
            ("A line that is\nwrapped here.", "A line that is wrapped here."),
            ("Name: sayso\nState: ready", "Name: sayso. | State: ready."),
            ("A stray ` mark. And [one more. Done.", "A stray mark. | And [one more. | Done."),
            ("One.\r\n\r\nTwo.\r\n", "One. | Two."),
            ("", ""),
            ("***\n\n✅\n", "✅."),
        ],
    );
}

#[test]
fn marks_are_not_spoken() {
    says(
        English,
        &[
            (
                "# Summary\nall **done**, _really_, ~~not~~ `cargo test`.",
                "Summary. | all done, really, (crossed out: not) cargo test.",
            ),
            ("Shall I:\na) commit\nb) revert?", "Shall I: | a: commit. | b: revert?"),
            ("Title\n=====\nText.", "Title. | Text."),
            (
                "Changes:\n- one thing\n- [x] another\n    - nested\n\n1. First\n2. Second.",
                "Changes: | one thing. | ☒ another. | nested. | 1: First. | 2: Second.",
            ),
            ("> [!NOTE]\n> Mind the gap.", "Mind the gap."),
            ("Done ✅ 🎉. Ship it :rocket: 👨‍👩‍👧!", "Done ✅. | Ship it!"),
            ("It is fast.[^1] Really[^a].\n\n[^1]: On Linux.", "It is fast. | Really. | On Linux."),
            (
                "<details><summary>More</summary>\nIt is <b>bold</b>,<br>yes &amp; no.\n</details>",
                "More. | It is bold, yes & no.",
            ),
            ("Before.\n<!-- a note.\nMore. -->\n<script>\nalert(1)\n</script>\nAfter.", "Before. | After."),
            ("It works<!--note-->.", "It works."),
            ("Replace <name> in Vec<String>.", "Replace <name> in Vec<String>."),
            ("\x1b[1;32mPassed\x1b[0m all.\x1b]0;title\x07 Good\u{202e}.", "Passed all. | Good."),
            ("It went 5 → 3, so 2 * 3 > 4 in ~5 ms.", "It went 5 → 3, so 2 * 3 > 4 in ~5 ms."),
        ],
    );
}

#[test]
fn names_keep_their_written_form_without_their_folders() {
    says(
        English,
        &[
            (
                "I edited crates/core/src/voice_turn.rs and `src/main.rs:42:7`.",
                "I edited voice_turn.rs and main.rs line 42.",
            ),
            ("See /etc/hosts, ~/.config/sayso/ and C:\\Users\\kim\\a.txt.", "See hosts, sayso and a.txt."),
            (
                "Use and/or, 1/2, TCP/IP, read/write/execute, Node.js/Next.js, 3/4/2026, 3.10/3.11/3.12, Node.js/Deno/Bun, .js/.ts.",
                "Use and/or, 1/2, TCP/IP, read/write/execute, Node.js/Next.js, 3/4/2026, 3.10/3.11/3.12, Node.js/Deno/Bun, .js/.ts.",
            ),
            (
                "Call `parse_args()` in `Config::load` with `--dry-run`.",
                "Call parse_args() in Config::load with --dry-run.",
            ),
            ("The `?` and the `a.b(|c| d[0])` call.", "The `?` and the code on screen call."),
            ("Try `claude -p` or `npm test -- --watch`.", "Try claude -p or npm test -- --watch."),
            ("Set MAX_RETRY_COUNT in `__init__.py`.", "Set MAX_RETRY_COUNT in __init__.py."),
            ("Run `find . -name '*.rs' | xargs wc -l` now.", "Run the code on screen now."),
            ("It is `|x| x.map(|y| y + 1)`.", "It is the code on screen."),
            ("Commit `3f2a9c1` fixed it (a1b2c3d4).", "Commit fixed it."),
            ("Pushed as 3f2a9c1d5e7b8a90123456789abcdef012345678.", "Pushed as the hash on screen."),
            (
                "It defaced 1234567 pages at -5 degrees, in C# and C++.",
                "It defaced 1234567 pages at -5 degrees, in C# and C++.",
            ),
            ("Added `.env` to `.gitignore`, 50% of $5.", "Added .env to .gitignore, 50% of $5."),
        ],
    );
}

#[test]
fn links_say_their_text() {
    says(
        English,
        &[
            ("See [the guide. Part two](https://example.com/a_(b).html \"x\").", "See the guide. Part two."),
            ("See [the guide][1].\n\n[1]: https://example.com", "See the guide."),
            (
                "Open https://example.com/a?b=c. Or <https://example.org>.",
                "Open the link on screen. | Or the link on screen.",
            ),
            ("Try http://a.com, http://b.com and www.c.com today.", "Try the link on screen today."),
            ("- https://a.com\n- https://b.com\n\nDone.", "There is a link on screen. | Done."),
            ("![a chart](a.png)\n\n![another](b.png)", "The reply has an image."),
            ("In [src/lib.rs](/work/src/lib.rs:3).", "In lib.rs."),
        ],
    );
}

#[test]
fn blocks_are_mentioned_once_and_never_read() {
    says(
        English,
        &[
            ("Run:\n```sh\nmake. Now.\n```\nThen:\n~~~\nThis is output.\n~~~\nDone.", "Run: | CODE | Then: | Done."),
            ("````md\n```rust\nfn a() {}\n```\nInner prose.\n````\nDone.", "CODE | Done."),
            ("```markdown\n```rust\nfn a() {}\n```\nInner prose.\n```\nDone.", "CODE | Done."),
            ("Like so:\n\n    let a = b\n\n    call(a)\n\nDone.", "Like so: | CODE | Done."),
            ("fn main() {\n    run();\n}\nDone.", "CODE | Done."),
            ("```diff\n-a\n+b\n```", "DIFF"),
            (
                "Here:\ndiff --git a/x b/x\nindex 1a..2b\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n Same. Line.\n- Old. Text.\n+ New. Text.\n\n- Tests pass.",
                "Here: | DIFF | Tests pass.",
            ),
            ("-let a = 1;\n+let a = 2;\nDone.", "DIFF | Done."),
            ("- old line\n+ new line\nDone.", "DIFF | Done."),
            ("| a | b |\n|---|---|\n| One. Two. | 2 |\nDone.", "TABLE | Done."),
            ("Name | Age\n--- | ---\nKim | 3\n\nDone.", "TABLE | Done."),
            ("┌──┐\n│a │\n└──┘\nDone.", "TABLE | Done."),
            (
                "Traceback (most recent call last):\n  File \"a.py\", line 1, in <module>\n    run()\nKeyError: 'x'\n\nI fixed it.",
                "LOG | I fixed it.",
            ),
            ("It threw.\n    at run (/app/a.js:1:2)\n    at /app/b.js:3:4\nFixed.", "It threw. | LOG | Fixed."),
            ("2026-01-02T03:04:05Z INFO up. Ready.\n[WARN] slow\nThat is all.", "LOG | That is all."),
            (
                "error[E0308]: mismatched types\n --> src/a.rs:1:2\n  |\n1 | let a: u8 = b;\n  |     ^^\nFixed.",
                "LOG | Fixed.",
            ),
        ],
    );
}

#[test]
fn prose_is_never_swallowed() {
    says(
        English,
        &[
            ("> ```\n> code\n> ```\n\nAll tests pass.", "CODE | All tests pass."),
            ("> ```\n> code\n\nAll tests pass.", "CODE | All tests pass."),
            ("- ```\n  code\n  ```\nAll tests pass.", "CODE | All tests pass."),
            ("1. Run:\n   ```\n   code\n2. Look\n\nAll tests pass.", "1: Run: | CODE | 2: Look. | All tests pass."),
            ("- Run:\n  ```\n  code\nAll tests pass.", "Run: | CODE | All tests pass."),
            ("- Run:\n  ```\nunindented code\n  ```\nAll tests pass.", "Run: | CODE | All tests pass."),
            ("```rust\nlet a = 1;\n\nAll tests pass. Next:\n- ship it", "CODE | All tests pass. | Next: | ship it."),
            (
                "```rust\na();\nThat was one.\n```rust\nb();\n```\nAll tests pass.",
                "CODE | That was one. | All tests pass.",
            ),
            ("```sh\nmake```\nAll tests pass.", "CODE | All tests pass."),
            ("```code``` is inline. All tests pass.", "code is inline. | All tests pass."),
            ("<pre>\ncode\n\nAll tests pass.", "CODE | All tests pass."),
            ("- Step\n\n    More on that step.", "Step. | More on that step."),
            ("-   Wide bullet\n-   and another", "Wide bullet. | and another."),
            ("+ first\n+ second", "first. | second."),
            ("- Added `x = 1;`\n- Set it to {a}", "Added x = 1. | Set it to {a}."),
            ("12:30:05 was when it failed.", "12:30:05 was when it failed."),
            ("ERROR is the level I chose.", "ERROR is the level I chose."),
            ("I set x = 1 in the file. Then y;", "I set x = 1 in the file. | Then y."),
        ],
    );
}

#[test]
fn korean_is_spoken_in_korean() {
    says(
        Korean,
        &[
            (
                "## 요약\n`src/main.rs`를 고쳤습니다. 테스트는 통과해요.다음은요?",
                "요약. | main.rs를 고쳤습니다. | 테스트는 통과해요. | 다음은요?",
            ),
            ("src/a_b.rs:42에서 3~5초 걸려요.", "a_b.rs 42번째 줄에서 3~5초 걸려요."),
            ("https://example.com/a에서 보세요.\n```\nx\n```", "화면의 링크에서 보세요. | 코드는 화면에 있어요."),
            ("**완료**했어요. **“좋아요”**라고 해요.", "완료했어요. | “좋아요”라고 해요."),
            ("```\nx()\n\n테스트가 모두 통과했습니다.", "코드는 화면에 있어요. | 테스트가 모두 통과했습니다."),
            ("입력/출력을 `parse_args()`가 처리해요.", "입력/출력을 parse_args()가 처리해요."),
        ],
    );
}

#[test]
fn a_run_on_sentence_is_cut_at_a_clause_and_loses_no_word() {
    for (clause, ending) in
        [("then the parser reads one more token, ", ","), ("the parser reads a token and ", "token"), ("word ", "word")]
    {
        let text = format!("{}stops.", clause.repeat(100));
        let said = sentences(&text, English);
        assert_eq!(said.join(" "), text);
        assert!(said.iter().all(|part| (40..=400).contains(&part.len()) || part.ends_with("stops.")), "{said:#?}");
        assert!(said[0].ends_with(ending), "{}", said[0]);
    }
}

#[test]
fn a_blob_is_not_read() {
    let blob = "QUJD+/x9".repeat(5000);
    assert_eq!(sentences(&format!("It is {blob} now. Done."), English), ["It is the code on screen now.", "Done."]);
    assert_eq!(
        sentences(&format!("![x](data:image/png;base64,{blob}) Done."), English),
        ["Done.", "The reply has an image."]
    );
}

#[test]
fn speaking_time_follows_the_usual_pace_of_each_language() {
    let seconds = |sentence| speaking_time(sentence).as_secs_f32();
    assert!((3.0..5.0).contains(&seconds("I ran the tests and fixed the two that were failing in the parser.")));
    assert!((3.0..5.0).contains(&seconds("테스트를 돌리고 실패한 두 개를 고쳤습니다.")));
    assert_eq!(seconds(" "), 0.0);
}
