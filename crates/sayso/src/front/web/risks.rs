//! Finds which parts of a long command make it destructive, so that a small screen can bring them into view.
//!
//! It only marks. Whether the command needs "confirm" has been judged from the whole of it.

use std::path::Path;

use sayso_core::agent::Action;
use sayso_core::language::Language;
use sayso_core::permission::{NoFiles, Workspace, assess};

const MOST_JUDGED: usize = 200;

/// The whole text in order, each part with whether it is destructive by itself. Empty for a diff.
pub fn parts(command: &str) -> Vec<(&str, bool)> {
    if command.contains("\n@@ ") {
        return Vec::new();
    }
    let is_destructive = |part: &str| {
        let command = part.trim_matches(|it: char| it.is_whitespace() || ";&|".contains(it)).to_owned();
        let workspace = Workspace { root: Path::new("/project"), disk: &NoFiles };
        !command.is_empty()
            && assess(&Action::Command { command, directory: None }, workspace, "", Language::English).destructive
    };
    split(command).into_iter().enumerate().map(|(at, part)| (part, at < MOST_JUDGED && is_destructive(part))).collect()
}

/// After each `;`, `&&`, `||` and line break that is not quoted.
fn split(command: &str) -> Vec<&str> {
    let (mut parts, mut start, mut quote, mut is_escaped) = (Vec::new(), 0, None, false);
    for (at, letter) in command.char_indices() {
        match (letter, quote) {
            _ if std::mem::take(&mut is_escaped) => {}
            ('\\', None | Some('"')) => is_escaped = true,
            ('\'' | '"', None) => quote = Some(letter),
            (_, Some(open)) => quote = quote.filter(|_| letter != open),
            (';' | '\n' | '&' | '|', None) if [";", "\n", "&&", "||"].iter().any(|it| command[..=at].ends_with(it)) => {
                parts.push(&command[start..=at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    parts.extend((start < command.len()).then(|| &command[start..]));
    parts
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_destructive_parts_are_marked_and_nothing_is_left_out() {
        let command = "cargo test && echo 'a; git push --force 끝' || true\ngit push --force origin main; ls | wc -l";
        let parts = super::parts(command);
        assert_eq!(parts.iter().map(|part| part.0).collect::<String>(), command);
        assert_eq!(
            parts.into_iter().filter(|part| part.1).collect::<Vec<_>>(),
            [("git push --force origin main;", true)]
        );
    }
}
