//! Prints lines that may hold other people's text.

use std::fmt::Write as _;
use std::io::Write as _;

use sayso_core::hidden::is_hidden;

/// Prints a line that may hold a user's or an agent's text.
pub fn print(line: impl AsRef<str>) -> std::io::Result<()> {
    writeln!(std::io::stdout(), "{}", printable(line.as_ref()))
}

pub fn warn(line: impl AsRef<str>) {
    let _ = writeln!(std::io::stderr(), "{}", printable(line.as_ref()));
}

/// Agent or user text made safe to print: no escape sequence, control or bidi-override character gets through.
///
/// Newlines and tabs stay, and colour codes are dropped. The rest is shown as `<U+001B>` and not removed, so that
/// nothing can hide in a command that the user is asked to approve.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(character) = rest.chars().next() {
        rest = &rest[character.len_utf8()..];
        if let Some(after) = after_colour_code(character, rest) {
            rest = after;
        } else if character == '\r' && rest.starts_with('\n') {
            continue;
        } else if is_hidden(character) {
            let _ = write!(safe, "<U+{:04X}>", u32::from(character));
        } else {
            safe.push(character);
        }
    }
    safe
}

fn after_colour_code(first: char, rest: &str) -> Option<&str> {
    let parameters = rest.strip_prefix('[').filter(|_| first == '\x1b')?;
    // Without `;` a command would read differently, so only a well-formed list of numbers is taken for colours.
    let after = parameters.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
    let list = &parameters[..parameters.len() - after.len()];
    after.strip_prefix('m').filter(|_| !list.ends_with(';'))
}
