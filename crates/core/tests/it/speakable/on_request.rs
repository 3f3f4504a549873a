//! "Read the command", "read the error" and "spell it".

use sayso_core::language::Language::{English, Korean};
use sayso_core::speakable::{error_lines, left_out, spelled, verbatim};

use crate::table::check;

#[test]
fn the_last_command_is_found() {
    let rows = [
        ("Run `cargo build`, then `git push --force`. See `main.rs`.", "git push --force"),
        ("```sh\n# first\nmytool sync\nmytool check\n```\n```rust\nfn a() {}\n```", "mytool sync\nmytool check"),
        ("```\n$ make all\nok\n```", "make all"),
        ("- Try:\n  ```\n  RUST_LOG=debug cargo run\n  ```", "RUST_LOG=debug cargo run"),
        ("Use `let x = 1` in `cargo`.", ""),
    ];
    check(rows, |reply| left_out(reply).command.unwrap_or_default());
}

#[test]
fn the_last_error_is_found() {
    let rows = [
        ("It failed:\n```\nerror[E0308]: mismatched types\n --> a.rs:1:2\n```", "error[E0308]: mismatched types"),
        ("First `KeyError: 'a'`, then `TypeError: b is undefined`.", "TypeError: b is undefined"),
        ("```rust\nerror: String,\n```\nThere is no error now.", ""),
    ];
    check(rows, |reply| left_out(reply).error.unwrap_or_default());
}

#[test]
fn the_last_name_is_found() {
    let rows = [
        ("I renamed `old` to `parse_args()`.", "parse_args"),
        ("It is in src/voice_turn.rs:12, e.g. at the top.", "voice_turn.rs"),
        ("Use useEffect, then run `npm test`.", "useEffect"),
        ("Nothing but words and https://example.com/a_b.", ""),
    ];
    check(rows, |reply| left_out(reply).name.unwrap_or_default());
}

#[test]
fn a_tools_output_is_cut_to_its_error() {
    let rows = [
        (
            "   Compiling thiserror v2\n\x1b[31merror\x1b[0m: no field `a`\nerror: could not compile",
            "error: no field `a`",
        ),
        (
            "thread 'a' panicked at src/a.rs:1:2:\nindex out of bounds\nnote: run with",
            "thread 'a' panicked at src/a.rs:1:2:\nindex out of bounds",
        ),
        (
            "Traceback (most recent call last):\n  File \"a.py\"\n    raise ValueError(x)\nValueError: bad",
            "ValueError: bad",
        ),
        ("a.c:1:2: error: expected ';'\n1 error generated.", "a.c:1:2: error: expected ';'"),
        ("bash: carg: command not found", "bash: carg: command not found"),
        ("3 passed\n1 failed\ndone", "1 failed"),
        ("starting\nexit 3\n---\n", "exit 3"),
        (" \n", ""),
    ];
    check(rows, |output| error_lines(output).unwrap_or_default());
}

#[test]
fn code_is_read_with_its_symbols() {
    let rows = [
        (("git push --force", English), "git push dash dash force"),
        (("rm -rf ./a_b", English), "rm dash r f dot slash a underscore b"),
        (("a \\\n b\nc | d", English), "a b, next line, c pipe d"),
        (("ls -a ~/x", Korean), "ls 대시 a 물결표 슬래시 x"),
    ];
    check(rows, |(code, language)| verbatim(code, language));
    let long = verbatim(&"echo a;".repeat(10_000), English);
    assert!(long.len() < 600 && long.ends_with("and the rest is on screen"), "{long}");
}

#[test]
fn a_name_is_spelled() {
    assert_eq!(spelled("useA_2.rs", English), "U, S, E, capital A, underscore, 2, dot, R, S");
    assert_eq!(spelled("aB-c", Korean), "에이, 대문자 비, 대시, 씨");
    assert!(spelled(&"a".repeat(1000), English).ends_with("A, and the rest is on screen"));
}
