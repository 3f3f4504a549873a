//! Shows other people's text as it is, where Discord would read it as Markdown.

use sayso_core::secrets::redact;
use unicode_segmentation::UnicodeSegmentation;

/// Secrets go first, since the filter would not know them once they are escaped.
pub(crate) fn plain(text: &str) -> String {
    let mut escaped = String::new();
    for line in redact(text).split_inclusive('\n') {
        let indent = line.len() - line.trim_start().len();
        for (at, character) in line.char_indices() {
            if "\\*_~`|[<".contains(character) || (at == indent && "#>-".contains(character)) {
                escaped.push('\\');
            }
            escaped.push(character);
        }
    }
    escaped
}

/// Plain text on one line, of about `limit` characters.
pub(crate) fn brief(text: &str, limit: usize) -> String {
    plain(&clip(&redact(text).split_whitespace().collect::<Vec<_>>().join(" "), limit))
}

pub(crate) fn quote(text: &str) -> String {
    prefixed("> ", text)
}

/// In small print.
pub(crate) fn aside(text: &str) -> String {
    prefixed("-# ", text)
}

fn prefixed(prefix: &str, text: &str) -> String {
    let plain = plain(text);
    let lines = plain.lines().filter(|line| !line.trim().is_empty());
    lines.map(|line| format!("{prefix}{line}")).collect::<Vec<_>>().join("\n")
}

/// Any three backticks end a block in Discord, so those in the text are kept apart by spaces of no width.
pub(crate) fn block(language: &str, text: &str) -> String {
    let text = redact(text).replace("``", "`\u{200B}`").replace("``", "`\u{200B}`");
    format!("```{language}\n{}\n```", text.trim_end())
}

/// In UTF-16 units, the strictest way in which Discord counts.
pub(crate) fn length(text: &str) -> usize {
    text.chars().map(char::len_utf16).sum()
}

pub(crate) fn clip(text: &str, limit: usize) -> String {
    if length(text) <= limit { text.to_owned() } else { format!("{}…", head(text, limit - 1)) }
}

/// The longest start of `text` within `limit`. It ends between two letters as a reader sees them, unless the first is
/// itself too long.
pub(crate) fn head(text: &str, limit: usize) -> &str {
    let mut used = 0;
    let too_far = text.char_indices().find(|(_, character)| {
        used += character.len_utf16();
        used > limit
    });
    let Some((end, next)) = too_far else { return text };
    let letter = text[..end + next.len_utf8()].grapheme_indices(true).next_back().map(|(start, _)| start);
    &text[..letter.filter(|start| *start > 0).unwrap_or(end)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_can_hide_behind_markup() {
        assert_eq!(plain("ls ||rm -rf *|| [a](b)\n-# x"), "ls \\|\\|rm -rf \\*\\|\\| \\[a](b)\n\\-# x");
        assert_eq!(block("sh", "echo `````\n||x||").matches("```").count(), 2);
    }

    #[test]
    fn a_secret_is_removed_before_it_is_escaped_or_cut() {
        let text = "GITHUB_TOKEN=ghp_abcdefghijklmnopqrstuvwxyz0123456789";
        assert!([plain(text), brief(text, 25), block("", text)].iter().all(|shown| !shown.contains("abcd")));
    }

    #[test]
    fn a_letter_is_never_cut() {
        assert_eq!(clip("a👨‍👩‍👧b", 6), "a…");
        assert_eq!(head("👨‍👩‍👧", 3), "👨\u{200D}");
    }
}
