//! Utterances read from a pipe or file, one a line.

use std::io::{self, BufRead, Read};
use std::time::Instant;

use tokio::sync::mpsc::Sender;

use crate::protocol::{Control, MAX_UTTERANCE};

/// The longest utterance, with room for a byte order mark and a CRLF.
const MAX_LINE: usize = MAX_UTTERANCE + 5;

/// Sends each line as [`Control::Typed`], then [`Control::EndOfInput`]. Blocks; run it on its own thread.
pub fn read_lines(mut input: impl BufRead, controls: Sender<Control>) {
    // Input that can no longer be read, such as a terminal that has hung up, has ended like any other.
    while let Ok(Some(control)) = next_utterance(&mut input) {
        if controls.blocking_send(control).is_err() {
            return;
        }
    }
    let _ = controls.blocking_send(Control::EndOfInput);
}

fn next_utterance(input: &mut impl BufRead) -> io::Result<Option<Control>> {
    loop {
        let mut line = Vec::new();
        if input.by_ref().take(MAX_LINE as u64 + 1).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        if line.len() > MAX_LINE {
            if !line.ends_with(b"\n") {
                input.skip_until(b'\n')?;
            }
            return Ok(Some(Control::TooLong));
        }
        let text = String::from_utf8_lossy(&line);
        if let Some(control) = utterance(text.trim_start_matches('\u{FEFF}'), Instant::now()) {
            return Ok(Some(control));
        }
    }
}

/// What a finished line means to the room. A blank one means nothing.
pub(super) fn utterance(line: &str, began: Instant) -> Option<Control> {
    match line.trim() {
        "" => None,
        text if text.len() > MAX_UTTERANCE => Some(Control::TooLong),
        text => Some(Control::Typed { text: text.to_owned(), began }),
    }
}
