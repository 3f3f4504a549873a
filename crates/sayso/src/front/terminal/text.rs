//! Fits text to a width.

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::console::printable;

/// Printable text for a place that has a single row.
pub(super) fn one_line(text: &str) -> String {
    printable(text).replace('\n', "↵").replace('\t', " ")
}

/// The longest start of `text` that is at most `width` columns wide.
pub(super) fn head(text: &str, width: usize) -> &str {
    &text[..bytes_within(text.graphemes(true), width)]
}

/// The longest end of `text` that is at most `width` columns wide.
pub(super) fn tail(text: &str, width: usize) -> &str {
    &text[text.len() - bytes_within(text.graphemes(true).rev(), width)..]
}

fn bytes_within<'a>(graphemes: impl Iterator<Item = &'a str>, width: usize) -> usize {
    let mut used = 0;
    graphemes
        .take_while(|grapheme| {
            used += grapheme.width();
            used <= width
        })
        .map(str::len)
        .sum()
}

/// A first row, broken between words where it can be, and the rest. `None` if all of `text` fits.
pub(super) fn break_row(text: &str, width: usize) -> Option<(&str, &str)> {
    // Even the narrowest terminal must take a wide character, or wrapping would never end.
    let fitting = head(text, width).len().max(text.graphemes(true).next()?.len());
    if text[fitting..].trim_start_matches(' ').is_empty() {
        return None;
    }
    let between_words = if text[fitting..].starts_with(' ') { Some(fitting) } else { text[..fitting].rfind(' ') };
    let end = between_words.filter(|&end| !text[..end].trim().is_empty()).unwrap_or(fitting);
    Some((text[..end].trim_end(), text[end..].trim_start_matches(' ')))
}

pub(super) fn wrap(mut text: &str, width: usize) -> Vec<&str> {
    let mut rows = Vec::new();
    while let Some((row, rest)) = break_row(text, width) {
        rows.push(row);
        text = rest;
    }
    rows.push(text.trim_end());
    rows
}
