//! Puts failures into words.

use std::io::Write;

use anyhow::Result;
use sayso_discord::Outcome;

use crate::console::printable;

pub(super) fn report(line: &str) {
    let _ = writeln!(std::io::stderr(), "Discord: {}", printable(line));
}

pub(super) fn worded<T>(result: Result<T>) -> Outcome<T> {
    result.map_err(|error| format!("{error:#}"))
}
