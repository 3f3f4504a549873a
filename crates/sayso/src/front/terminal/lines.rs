//! Utterances read from a pipe or file, one a line.

use std::io::{self, BufRead, Read};
use std::time::Duration;

use sayso_core::protocol::{MAX_UTTERANCE, Message, OnScreen};

use crate::protocol::inbox::Sender;

/// The longest utterance, with room for a byte order mark and a CRLF.
const MAX_LINE: usize = MAX_UTTERANCE + 5;

/// Sends each line as [`Message::Typed`], until the input or the room ends. Blocks; run it on its own thread.
pub fn read_lines(mut input: impl BufRead, messages: &Sender) {
    // Input that can no longer be read, such as a terminal that has hung up, has ended like any other.
    while let Ok(Some(message)) = next_utterance(&mut input) {
        if !messages.blocking_queue(message) {
            return;
        }
    }
}

/// The same, and then [`Message::EndOfInput`].
pub fn read_to_end(input: impl BufRead, messages: &Sender) {
    read_lines(input, messages);
    messages.blocking_queue(Message::EndOfInput);
}

fn next_utterance(input: &mut impl BufRead) -> io::Result<Option<Message>> {
    loop {
        let mut line = Vec::new();
        if input.by_ref().take(MAX_LINE as u64 + 1).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        if line.len() > MAX_LINE {
            if !line.ends_with(b"\n") {
                input.skip_until(b'\n')?;
            }
            return Ok(Some(Message::TooLong));
        }
        let text = String::from_utf8_lossy(&line);
        if let Some(message) = utterance(text.trim_start_matches('\u{FEFF}'), Duration::ZERO, OnScreen::Current) {
            return Ok(Some(message));
        }
    }
}

/// What a finished line means to the room. A blank one means nothing.
pub(super) fn utterance(line: &str, age: Duration, on_screen: OnScreen) -> Option<Message> {
    match line.trim() {
        "" => None,
        text if text.len() > MAX_UTTERANCE => Some(Message::TooLong),
        text => {
            let age_ms = age.as_millis().try_into().unwrap_or(u32::MAX);
            Some(Message::typed(text, age_ms, on_screen))
        }
    }
}
