//! Tells what one line of a reply is, from the line alone.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::{Omitted, boundary};
use crate::pattern::pattern;

/// The most quotes, and the most list items, that one line can open.
const DEEPEST: usize = 6;

/// A line without the marks of the quotes and lists that hold it.
#[derive(Debug, Default)]
pub(super) struct MarkdownLine<'a> {
    pub quoted: bool,
    /// The line after its quote marks.
    pub unquoted: &'a str,
    pub indent: usize,
    /// `-`, `*`, `+` or `12.`, if the line opens a list item.
    pub marker: Option<&'a str>,
    pub content: &'a str,
}

impl<'a> MarkdownLine<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut line = Self { unquoted: text, ..Self::default() };
        for _ in 0..DEEPEST {
            // ">90% pass" compares.
            let quotes =
                |rest: &&str| !rest.starts_with(|first: char| first.is_ascii_digit() || "=$€£".contains(first));
            let Some(rest) = line.unquoted.trim_start().strip_prefix('>').filter(quotes) else { break };
            line.quoted = true;
            line.unquoted = rest.strip_prefix(' ').unwrap_or(rest);
        }
        line.content = line.unquoted.trim_start();
        let indentation = &line.unquoted[..line.unquoted.len() - line.content.len()];
        line.indent = indentation.chars().map(|space| if space == '\t' { 4 } else { 1 }).sum();
        for _ in 0..DEEPEST {
            let space = line.content.bytes().take("999. ".len()).position(|byte| byte == b' ' || byte == b'\t');
            let Some((marker, rest)) = space.map(|at| line.content.split_at(at)).filter(|(word, _)| is_marker(word))
            else {
                break;
            };
            line.marker = line.marker.or(Some(marker));
            line.content = rest.trim_start();
        }
        line
    }

    /// Where the content of this line's list item begins.
    pub fn item_indent(&self) -> Option<usize> {
        self.marker.map(|marker| self.indent + marker.chars().count() + 1)
    }

    pub fn heading(&self) -> Option<&'a str> {
        self.content.strip_prefix('#')?.trim_start_matches('#').strip_prefix([' ', '\t'])
    }

    /// The run of backticks or tildes, and the language after it.
    pub fn fence(&self) -> Option<(&'a str, &'a str)> {
        let mark = self.content.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
        let info = self.content.trim_start_matches(mark);
        let run = &self.content[..self.content.len() - info.len()];
        (run.len() >= 3 && !info.contains(mark)).then_some((run, info.split_whitespace().next().unwrap_or_default()))
    }

    pub fn is_table_rule(&self) -> bool {
        let content = self.unquoted.trim();
        content.contains('|') && content.contains('-') && content.chars().all(|letter| "|-:+ ".contains(letter))
    }

    /// What the line is if it is not prose. `above` is the same for the line before.
    pub fn omitted(&self, above: Option<Omitted>) -> Option<Omitted> {
        static DIFF: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r"^(diff -|@@ |(---|\+\+\+) \S+(\t|\s*$)|index \w+\.\.\w+|\*\*\* (Begin|End|\w+ File:) |[+-]( {4,}|\t))",
            )
        });
        static LOG: LazyLock<Regex> = LazyLock::new(|| {
            pattern(concat!(
                r#"^(at \S+( \S+)?(:\d+|\(.*)\)?\s*$|Traceback \(most|File ".*", line \d|thread '.*panicked at"#,
                r"|stack backtrace:|goroutine \d+ \[|Exception in thread|Caused by: \S+(Exception|Error)",
                r"|#?\d+:? +(0x|\S+::)|\[?(\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d|--> \S+:\d|error\[E\d+\]",
                r"|\[(?i:info|warn|warning|debug|trace|error)\] |(INFO|WARN|DEBUG|TRACE|ERROR|FAILED|PASSED) +\S",
                r"|npm (ERR!|WARN)|test \S+ \.\.\. |(Compiling|Checking|Downloaded) \S+ v\d)",
            ))
        });
        let (text, content) = (self.unquoted, self.content);
        let continues = match above {
            Some(Omitted::Diff) => {
                text.starts_with(['+', '-', ' ', '\t', '\\'])
                    || ["new file", "deleted file", "similarity", "rename "].iter().any(|it| text.starts_with(it))
            }
            Some(Omitted::Table) => content.contains('|'),
            Some(Omitted::Log) => {
                let names_error = content
                    .split_once(':')
                    .is_some_and(|(name, _)| name.ends_with("Error") || name.ends_with("Exception"));
                self.marker.is_none() && (self.indent > 0 || content.contains(" |") || names_error)
            }
            Some(Omitted::Code) => self.marker.is_none() && self.indent > 0 && !reads_as_prose(content),
            _ => false,
        };
        let is_drawn = |letter| ('\u{2500}'..='\u{259f}').contains(&letter);
        let is_sentence = boundary::ends_with_stop(content)
            && content.split(' ').nth(1).is_some_and(|it| it.chars().all(char::is_lowercase));
        let signed = text.strip_prefix(['+', '-']);
        if continues {
            above
        } else if DIFF.is_match(text) && !(self.marker.is_some() && reads_as_prose(content)) {
            Some(Omitted::Diff)
        } else if LOG.is_match(content) && self.marker.is_none() && !is_sentence {
            Some(Omitted::Log)
        } else if content.starts_with('|') || content.starts_with(is_drawn) || self.is_table_rule() {
            Some(Omitted::Table)
        } else if is_code(content) {
            Some(if signed.is_some() { Omitted::Diff } else { Omitted::Code })
        } else {
            let is_changed_line = signed.is_some_and(|rest| rest.starts_with(|first: char| first.is_alphabetic()));
            (is_changed_line && !reads_as_prose(content)).then_some(Omitted::Diff)
        }
    }

    /// A horizontal rule, an underline or the definition of a link.
    pub fn is_silent(&self) -> bool {
        let is_definition = self.content.starts_with('[')
            && self.content.split_once("]: ").is_some_and(|(_, target)| target.starts_with(['h', '<', '/', '.', '#']))
            && self.content.split_whitespace().nth(2).is_none_or(|title| title.starts_with(['"', '(']));
        is_definition || self.unquoted.chars().all(|letter| "-=*_ \t─━═".contains(letter))
    }
}

fn is_marker(word: &str) -> bool {
    let is_number =
        |digits: &str| digits.len() <= 3 && digits.starts_with(char::is_numeric) && digits.parse::<u16>().is_ok();
    matches!(word.as_bytes(), [b'-' | b'*' | b'+'] | [b'a'..=b'f' | b'A'..=b'F', b')'])
        || word == "•"
        || word.strip_suffix(['.', ')']).is_some_and(is_number)
}

/// Source code or a shell line that nobody fenced.
fn is_code(content: &str) -> bool {
    let content = content.trim_end();
    if content.contains('`') || content.contains("](") || content.contains("://") && !content.starts_with("$ ") {
        return false;
    }
    let ends_a_statement = content.ends_with(';') && (content.contains(" = ") || content.contains("::"))
        || content.ends_with(");") && !content.contains(" (");
    let is_json = content.starts_with("{\"") || content.starts_with("[{");
    let is_definition = content.starts_with("def ") && content.ends_with(':');
    ends_a_statement
        || is_json
        || is_definition
        || content.ends_with('{')
        || content.starts_with('}')
        || content.starts_with("$ ")
}

/// Strict enough to pick sentences out of what may be code.
pub(super) fn reads_as_prose(content: &str) -> bool {
    let outside_code: String = content.split('`').step_by(2).collect();
    let start = content.trim_start_matches(['*', '_', '-', '+']);
    start.starts_with(|first: char| first == '`' || first.is_alphabetic() && !first.is_lowercase())
        && (boundary::ends_with_stop(content) || content.trim_end().ends_with(':') && content.contains(' '))
        && !outside_code.contains(['{', '}', '=', '\\', '|'])
}
