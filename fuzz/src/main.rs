//! The first letter of an input chooses a parser, and the rest is its text. No text may make one panic or hang.
//!
//! `fuzz/run.sh` fuzzes it. Built the usual way, it replays the files that are named.

#![cfg_attr(fuzzing, no_main)]

#[cfg(fuzzing)]
mod findings;
mod parsers;
mod room;

// Discord's readers of text are private, and their crate would bring TLS and Opus into the fuzzer's build.
#[allow(dead_code)]
#[path = "../../crates/discord/src/command.rs"]
mod command;
#[path = "../../crates/discord/src/markup.rs"]
#[allow(dead_code)]
mod markup;
#[path = "../../crates/discord/src/split.rs"]
mod split;
#[allow(dead_code)]
#[path = "../../crates/discord/src/wording.rs"]
mod wording;

/// `run.sh` names its examples by these letters.
const PARSERS: [fn(&str); 16] = [
    parsers::utterance,       // a
    parsers::answer,          // b
    parsers::own_words,       // c
    parsers::task_words,      // d
    parsers::shell_command,   // e
    parsers::reply,           // f
    parsers::sentence_aloud,  // g
    parsers::routing_file,    // h
    parsers::specialist_file, // i
    parsers::secret,          // j
    parsers::team_reply,      // k
    parsers::tool_output,     // l
    parsers::discord_text,    // m
    room::message,            // n
    room::review,             // o
    room::dialogue,           // p
];

#[cfg(fuzzing)]
libfuzzer_sys::fuzz_target!(init: findings::watch(), |input: &[u8]| findings::keep_if_it_panics(input, parse));

#[cfg(not(fuzzing))]
fn main() -> std::io::Result<()> {
    std::env::args_os().skip(1).try_for_each(|file| std::fs::read(file).map(|input| parse(&input)))
}

fn parse(input: &[u8]) {
    if let Some((letter, text)) = input.split_first() {
        PARSERS[usize::from(letter.wrapping_sub(b'a')) % PARSERS.len()](&String::from_utf8_lossy(text));
    }
}
