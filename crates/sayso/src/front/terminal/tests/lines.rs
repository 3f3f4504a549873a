use std::io::{BufRead, BufReader, Read, repeat};

use sayso_core::protocol::MAX_UTTERANCE;

use super::*;
use crate::console::printable;
use crate::front::terminal::{Plain, read_to_end};

fn plain(updates: impl IntoIterator<Item = Update>) -> String {
    let mut output = Vec::new();
    let mut plain = Plain::new(&mut output);
    updates.into_iter().for_each(|update| plain.show(&update).unwrap());
    String::from_utf8(output).unwrap()
}

fn read(input: impl BufRead) -> Vec<String> {
    let (sender, mut controls) = crate::protocol::inbox::channel();
    read_to_end(input, &sender);
    let describe = |control| match control {
        Message::Typed { text, .. } => text,
        other => format!("{other:?}"),
    };
    std::iter::from_fn(|| controls.try_recv().ok()).map(|envelope| envelope.message).map(describe).collect()
}

#[test]
fn a_turn_as_plain_lines() {
    insta::assert_snapshot!(plain(whole_turn()));
}

#[test]
fn an_answer_adds_only_what_its_deltas_left_out() {
    assert_eq!(plain([answer("Done.")]), "Claude: Done.\n");
    assert_eq!(plain([delta("Do"), delta("ne."), answer("Done."), answer("Done.")]), "Claude: Done.\n".repeat(2));
    assert_eq!(plain([delta("All "), answer("All 다 done.")]), "Claude: All 다 done.\n");
    assert_eq!(plain([delta("One.\r"), delta("\nTwo."), answer("One.\n\nTwo.")]), "Claude: One.\n  | Two.\n");
    let cut_short = [delta("Done"), event(Event::Idle), answer("Done")];
    assert_eq!(plain(cut_short), "Claude: Done\n".repeat(2));
}

#[test]
fn no_line_of_a_reply_can_pass_for_ours() {
    let pieces = [delta("Done.\n"), delta("say"), delta("so: Allowed.\n\n  tool: ls")];
    assert_eq!(plain(pieces), "Claude: Done.\n  | sayso: Allowed.\n  |\n  |   tool: ls");
}

#[test]
fn nothing_reaches_the_terminal_as_a_command_and_nothing_hides() {
    assert_eq!(printable("\x1b[1;31mred\x1b[0m\t한글\r\n"), "red\t한글\n");
    assert_eq!(printable("rm -rf x\rls \x1b]0;title\x07"), "rm -rf x<U+000D>ls <U+001B>]0;title<U+0007>");
    assert_eq!(printable("a\u{202E}b\u{9b}2J\u{2066}"), "a<U+202E>b<U+009B>2J<U+2066>");
    assert_eq!(printable("ls \x1b[;mv a b"), "ls <U+001B>[;mv a b");
    assert_eq!(plain([delta("a\x1b"), delta("[2J")]), "Claude: a<U+001B>[2J");
}

#[test]
fn lines_come_in_any_usual_form() {
    let input = b"\xEF\xBB\xBFfirst\r\n\r\n  \nbad \xFF byte\nlast";
    assert_eq!(read(&input[..]), ["first", "bad \u{FFFD} byte", "last", "EndOfInput"]);
}

#[test]
fn a_line_over_the_limit_is_refused_whole_and_the_next_is_read() {
    let longest = "x".repeat(MAX_UTTERANCE);
    assert_eq!(read(format!("\u{FEFF}{longest}\r\n").as_bytes()), [longest.as_str(), "EndOfInput"]);
    for excess in (1..9).chain([5_000_000]) {
        let input = repeat(b'x').take(MAX_UTTERANCE as u64 + excess).chain(&b"\nnext\n"[..]);
        assert_eq!(read(BufReader::new(input)), ["TooLong", "next", "EndOfInput"]);
    }
}
