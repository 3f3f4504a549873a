//! Reads `NAME=value` lines as people write them for a shell or for Node, and as VerbalCoding's wizard does.

use anyhow::{Result, bail};

#[derive(Debug, Default, PartialEq)]
pub struct EnvFile {
    pub pairs: Vec<(String, String)>,
    /// Numbers of the lines that are neither an assignment nor a comment.
    pub stray_lines: Vec<usize>,
}

/// With the curly ones that a word processor or a chat program puts in their place.
const QUOTES: [(char, char); 5] = [('"', '"'), ('\'', '\''), ('`', '`'), ('“', '”'), ('‘', '’')];

/// An error names a line and never quotes it, since it may hold a token.
pub fn parse(text: &str) -> Result<EnvFile> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace(['\u{feff}', '\u{200b}', '\u{1a}'], "");
    // Text that was copied from a web page has no-break spaces.
    let text = text.replace('\u{a0}', " ");
    let (mut file, mut lines) = (EnvFile::default(), text.lines().zip(1..));
    while let Some((line, number)) = lines.next() {
        let line = line.trim_start();
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let assignment =
            line.split_once('=').and_then(|(before, value)| match before.split_whitespace().collect::<Vec<_>>()[..] {
                [name] | ["export", name] | ["declare", "-x", name] => Some((Some(name).filter(is_name)?, value)),
                _ => None,
            });
        let Some((name, written)) = assignment else {
            file.stray_lines.push(number);
            continue;
        };
        let is_shell = line.starts_with("export ");
        if let Some(pairs) = is_shell.then(|| exports(line)).flatten().filter(|pairs| pairs.len() > 1) {
            file.pairs.extend(pairs);
            continue;
        }
        let value = match QUOTES.into_iter().find(|(open, _)| written.trim_start().starts_with(*open)) {
            None if is_shell => before_comment(written).trim_end_matches(';').to_owned(),
            None => before_comment(written).to_owned(),
            Some((open, close)) => {
                let mut inside = written.trim_start()[open.len_utf8()..].to_owned();
                // Only the newest line is searched, so that a quote that never closes costs one pass.
                let mut searched = 0;
                let end = loop {
                    if let Some(end) = closing(&inside[searched..], close) {
                        break searched + end;
                    }
                    let Some((next, _)) = lines.next() else { bail!("the quote on line {number} is never closed") };
                    searched = inside.len();
                    inside.extend(["\n", next]);
                };
                let after = inside[end + close.len_utf8()..].trim_start().trim_start_matches(';').trim_start();
                match (after.is_empty() || after.starts_with('#'), inside.contains('\n')) {
                    (true, _) if close == '"' => unescaped(&inside[..end]),
                    (true, _) => inside[..end].to_owned(),
                    // Such as a command whose first word is in quotes.
                    (false, false) => before_comment(written).to_owned(),
                    (false, true) => bail!("the quote on line {number} is never closed"),
                }
            }
        };
        file.pairs.push((name.to_owned(), value));
    }
    Ok(file)
}

fn is_name(name: &&str) -> bool {
    !name.is_empty() && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
}

/// Of a line such as `export A=1 B=2`, if all of its words are assignments.
fn exports(line: &str) -> Option<Vec<(String, String)>> {
    let pair = |word: &String| {
        let (name, value) = word.split_once('=').filter(|(name, _)| is_name(name))?;
        Some((name.to_owned(), value.trim_end_matches(';').to_owned()))
    };
    shlex::split(line)?.iter().filter(|word| *word != "export").map(pair).collect()
}

/// As in a shell, a `#` within a word starts no comment.
fn before_comment(value: &str) -> &str {
    let comment =
        value.match_indices('#').find(|(at, _)| value[..*at].ends_with(char::is_whitespace) || value.starts_with("# "));
    value[..comment.map_or(value.len(), |(at, _)| at)].trim()
}

fn closing(inside: &str, quote: char) -> Option<usize> {
    let mut is_escaped = false;
    inside.char_indices().find_map(|(at, letter)| {
        let closes = letter == quote && !is_escaped;
        is_escaped = quote == '"' && letter == '\\' && !is_escaped;
        closes.then_some(at)
    })
}

/// The wizard writes JSON strings. Anything else has at most a shell's escapes.
fn unescaped(inside: &str) -> String {
    serde_json::from_str(&format!("\"{inside}\"")).unwrap_or_else(|_| inside.replace("\\\"", "\"").replace("\\$", "$"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_reads_the_same_however_it_is_written() {
        for text in [
            "A=일반 b",
            "A=\"일반 b\"\n",
            "\u{feff}A='일반 b'\r\n",
            "# note\r\r  export\tA = \"일반 b\"   # a \"comment\"\r",
            "A=일반 b # it's a comment",
            "declare -x A=\"\\uc77c\\ubc18 b\";",
            "A\u{a0}=\u{a0}“일반\u{a0}b”",
        ] {
            let pairs = vec![("A".to_owned(), "일반 b".to_owned())];
            assert_eq!(parse(text).unwrap(), EnvFile { pairs, stray_lines: Vec::new() }, "{text:?}");
        }
    }

    #[test]
    fn marks_within_a_value_stay() {
        for (text, value) in [
            ("A=#general", "#general"),
            ("A= # nothing", ""),
            ("A=# paste it here", ""),
            ("export A=abc;", "abc"),
            ("A=a=b#c", "a=b#c"),
            ("A=\"x # y\"", "x # y"),
            ("A=\"say \\\"hi\\\"\\nnow\"", "say \"hi\"\nnow"),
            ("A='one\r\ntwo'", "one\ntwo"),
            ("A=\"C:\\dir\"", "C:\\dir"),
            ("A=\"/my tools/agent\" --ask", "\"/my tools/agent\" --ask"),
        ] {
            assert_eq!(parse(text).unwrap().pairs[0].1, value, "{text:?}");
        }
    }

    #[test]
    fn one_export_may_set_several() {
        let pairs = [("A", "1"), ("B", "x y")].map(|(name, value)| (name.to_owned(), value.to_owned()));
        assert_eq!(parse("export A=1 B='x y' # both").unwrap().pairs, pairs);
    }

    #[test]
    fn a_line_that_cannot_be_read_is_named_and_not_quoted() {
        assert_eq!(parse("A=1\nsource other.env\nif [ x = y ]\n").unwrap().stray_lines, [2, 3]);
        for text in ["A=1\nB=\"hunter2\nC=3", "A=1\nB=\"hunter2\nC=\"3\"\n"] {
            assert_eq!(parse(text).unwrap_err().to_string(), "the quote on line 2 is never closed");
        }
    }
}
