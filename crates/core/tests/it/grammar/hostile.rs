//! No input may panic, overflow the stack or run without end.

use proptest::prelude::*;
use sayso_core::grammar::{self, Command};

use super::command;

fn read_in_every_way(said: &str) {
    command(said);
    grammar::reply(said, &[said, "", "No cache"]);
    grammar::plan_command(said);
    grammar::is_correction(said);
    grammar::is_question(said);
    grammar::is_murmur(said);
    grammar::strip_wake_word(said, &["sayso".into(), String::new()]);
    grammar::is_echo(said, &format!("and {}", said.replace('o', "u")));
}

#[test]
fn a_huge_request_arrives_whole() {
    let request = "rename This and ".repeat(6_500) + "that";
    assert_eq!(
        command(&format!("ask Codex to {request}")),
        Some(Command::Ask { agent: "codex".into(), request: request.clone() })
    );
    assert_eq!(command(&format!("{request}, but plan it first")), Some(Command::Plan { request: Some(request) }));
}

#[test]
fn endless_repetition_is_survived() {
    for unit in ["no ", "i ", "네", "9", "."] {
        let said = unit.repeat(100_000 / unit.len()) + "zebra";
        read_in_every_way(&said);
        assert_eq!(command(&said), None);
    }
}

const PIECES: &[&str] = &[
    "ask codex to",
    "it's spelled",
    "no",
    "yes",
    "sayso",
    "plan it first",
    "add",
    "after step 2",
    "skip 999 to 0",
    "move 0 up",
    "코덱스한테",
    "물어봐",
    "capital",
    "İ",
    "ß",
    "\u{1100}",
    "\u{1161}",
    "\u{11a8}",
    " ",
    " ",
    ",",
    ".",
    "-",
    "--",
    "/",
    "!",
    "?",
    "'",
    "\n",
    "👎",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, ..crate::table::seeded() })]

    #[test]
    fn any_text_is_survived(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..8), noise in ".{0,3}") {
        read_in_every_way(&(pieces.concat() + &noise));
        read_in_every_way(&pieces.join(" "));
    }
}
