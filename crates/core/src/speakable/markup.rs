//! Deals with what a Markdown parser would get wrong: markers meant for machines, formulas, and stars that multiply.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use super::formula;
use crate::pattern::pattern;

/// Stands for a star that is no emphasis, until the parser has run.
pub(super) const STAR: char = '\u{f8f0}';

/// Inline code is left alone.
pub(super) fn prepared(markdown: &str) -> String {
    let ticks = markdown.matches('`').count();
    let is_code = |index: usize| index % 2 == 1 && index < ticks;
    let parts = markdown.split('`').enumerate();
    let parts = parts.map(|(index, part)| if is_code(index) { part.to_owned() } else { prose(part) });
    parts.collect::<Vec<_>>().join("`")
}

fn prose(text: &str) -> String {
    static MARKERS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(concat!(
            // Citations, with and without the private characters that should hide them.
            "\u{e200}[^\u{e201}]*\u{e201}?|【[^】]*】",
            r"|(file)?cite(turn\d+[a-z]+\d+(L\d+-L\d+)?)+|\bturn\d+(search|view|fetch|news|file|image)\d+",
            r"|\[(oai)?cite(_start|:[^\]]*)\]|<\|\w+\|>",
            // Directives, footnotes, an alert's label and the names of emoji.
            r"|\B::?[a-zA-Z][\w-]*(\[[^\]]*\])?\{[^}]*\}|:contentReference\[[^\]]*\](\{[^}]*\})?",
            r"|\[\^[^\]]*\]:?|\[![A-Z]+\]|\B:[a-z][a-z_]*:\B",
        ))
    });
    // The parser never sees the definition of a reference, and "[1]" after a name is an index.
    static BRACKETS: LazyLock<Regex> = LazyLock::new(|| pattern(r"\[([^\[\]]{2,})\]\[[^\]]*\]|\B\[(\d+|[ xX])\](\(?)"));
    if !text.contains(['[', ':', '【', '\u{e200}', '<', '$', '\\', '*', '~']) && !text.contains("turn") {
        return text.to_owned();
    }
    let text = MARKERS.replace_all(text, |found: &Captures| match &found[0] {
        ":white_check_mark:" | ":heavy_check_mark:" => "✅",
        ":x:" => "❌",
        ":warning:" => "⚠",
        _ => "",
    });
    let text = formula::rewritten(&text);
    let text =
        BRACKETS.replace_all(&text, |found: &Captures| match (found.get(1), found.get(2).map(|it| it.as_str())) {
            (Some(label), _) => label.as_str().to_owned(),
            _ if found[0].ends_with('(') => found[0].to_owned(),
            (_, Some(" ")) => "☐".to_owned(),
            (_, Some("x" | "X")) => "☒".to_owned(),
            _ => String::new(),
        });
    with_signs_kept(&text)
}

/// `10**6`, `2 * 3`, `*.rs` and `3~5` are neither emphasis nor struck out.
fn with_signs_kept(text: &str) -> String {
    let (mut kept, mut rest, mut is_emphatic) = (String::with_capacity(text.len()), text, false);
    while let Some(at) = rest.find(['*', '~']) {
        let sign = if rest[at..].starts_with('*') { '*' } else { '~' };
        let after = rest[at..].trim_start_matches(sign);
        let length = rest.len() - at - after.len();
        kept.push_str(&rest[..at]);
        let ends_term = kept.ends_with(|last: char| last.is_ascii_alphanumeric() || last == ')');
        let is_power = ends_term && after.trim_start_matches(['-', '(']).starts_with(|it: char| it.is_ascii_digit());
        let is_variable =
            after.starts_with(|it: char| it.is_ascii_lowercase()) && !after[1..].starts_with(char::is_alphabetic);
        let is_product = ends_term
            && !is_emphatic
            && (is_variable || length == 1 && after.starts_with(|it: char| it.is_ascii_alphanumeric()));
        let is_pattern = kept.ends_with('/')
            || !is_emphatic && kept.strip_suffix('.').is_some_and(|it| it.ends_with(char::is_numeric)) && length == 1
            || !ends_term
                && after.strip_prefix('.').is_some_and(|it| it.starts_with(|first: char| first.is_ascii_lowercase()));
        let is_apart = kept.ends_with(' ') && after.starts_with(' ');
        match (sign, length) {
            ('~', 1) => kept.push_str("\\~"),
            ('*', 1 | 2) if is_power || is_product || is_pattern || is_apart => {
                kept.extend(std::iter::repeat_n(STAR, length))
            }
            _ => {
                kept.push_str(&rest[at..at + length]);
                is_emphatic ^= sign == '*';
            }
        }
        rest = after;
    }
    kept + rest
}
