//! Finds what speech left out of a reply, for "read the command", "read the error" and "spell it".

use std::sync::LazyLock;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use regex_lite::Regex;

use super::words;
use crate::outside::fit_to_send;
use crate::pattern::pattern;

const SHELL_LANGUAGES: [&str; 8] = ["sh", "bash", "zsh", "fish", "shell", "console", "terminal", "powershell"];
const PROGRAMS: &str = "apt apt-get aws bash brew bun bundle cargo cat cd chmod cmake cp curl deno docker dotnet echo \
    export find gh git go gradle grep helm just kubectl ls make mkdir mv mvn node npm npx pip pip3 pnpm poetry psql \
    pytest python python3 rg rm ruby rustup sayso sed sh ssh sudo systemctl tar terraform touch uv wget yarn";
const MOST_ERROR_LINES: usize = 3;
const LONGEST_ERROR_LINE: usize = 200;

/// Each is the last of its kind in the reply.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct LeftOut {
    pub command: Option<String>,
    pub error: Option<String>,
    pub name: Option<String>,
}

pub fn left_out(markdown: &str) -> LeftOut {
    let markdown = fit_to_send(markdown);
    let mut found = LeftOut::default();
    let (mut text, mut language) = (String::new(), String::new());
    for event in Parser::new_ext(&markdown, Options::ENABLE_TABLES) {
        match event {
            Event::Text(words) => text.push_str(&words),
            Event::SoftBreak | Event::HardBreak => text.push('\n'),
            Event::Code(code) => {
                found.note_prose(&std::mem::take(&mut text));
                found.note_span(&code);
            }
            Event::Start(Tag::CodeBlock(kind)) => {
                found.note_prose(&std::mem::take(&mut text));
                language = if let CodeBlockKind::Fenced(info) = kind { info.to_lowercase() } else { String::new() };
            }
            Event::End(TagEnd::CodeBlock) => found.note_block(&language, &std::mem::take(&mut text)),
            Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::Heading(_) | TagEnd::TableCell) => {
                found.note_prose(&std::mem::take(&mut text));
            }
            _ => {}
        }
    }
    found
}

/// The line or few lines of a failed tool's output that state the error, or else its last line.
pub fn error_lines(tool_output: &str) -> Option<String> {
    static SYMPTOM: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\b(error|fail(ed|ure)?|cannot|unable|invalid)\b"));
    let output = fit_to_send(tool_output);
    let mut lines = output.lines().filter(|line| line.contains(char::is_alphanumeric)).map(clipped);
    stated_error(&output).or_else(|| lines.clone().find(|line| SYMPTOM.is_match(line))).or_else(|| lines.next_back())
}

impl LeftOut {
    fn note_span(&mut self, code: &str) {
        if is_command(code) {
            self.command = Some(code.trim_start_matches("$ ").to_owned());
        } else if let Some(error) = stated_error(code) {
            self.error = Some(error);
        } else if words::is_name(code.trim_end_matches("()")) && !words::is_url(code) {
            self.note_name(code.trim_end_matches("()"));
        }
    }

    fn note_block(&mut self, language: &str, code: &str) {
        let prompted: Vec<&str> = code.lines().filter_map(|line| line.trim_start().strip_prefix("$ ")).collect();
        let is_shell = SHELL_LANGUAGES.contains(&language);
        let is_output = is_shell || matches!(language, "" | "text" | "txt" | "log" | "output" | "plaintext");
        let error = stated_error(code).filter(|_| is_output);
        let lines: Vec<&str> =
            code.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with('#')).collect();
        if is_output && !prompted.is_empty() {
            self.command = Some(prompted.join("\n"));
        } else if lines.first().is_some_and(|first| is_output && is_command(first) || is_shell && error.is_none()) {
            self.command = Some(lines.join("\n"));
        }
        self.error = error.or(self.error.take());
    }

    fn note_prose(&mut self, text: &str) {
        self.error = stated_error(text).or(self.error.take());
        for (_, word, _) in text.split_whitespace().map(words::split) {
            let is_camel_case = word.starts_with(char::is_lowercase) && word.contains(char::is_uppercase);
            let is_file = words::is_path(word) || words::has_extension(word) && word.len() > "e.g".len();
            let is_identifier = is_file || is_camel_case || word.contains('_') || words::is_hash(word);
            if is_identifier && words::is_name(word) && !words::is_url(word) {
                self.note_name(word);
            }
        }
    }

    fn note_name(&mut self, name: &str) {
        self.name = Some(words::file_name(words::split_line_number(name).0).to_owned());
    }
}

fn is_command(code: &str) -> bool {
    let mut words =
        code.split_whitespace().skip_while(|word| word.contains('=') && word.starts_with(char::is_uppercase));
    let Some(program) = words.next() else { return false };
    let rest: Vec<&str> = words.collect();
    let has_flag =
        rest.iter().any(|word| word.strip_prefix("--").is_some_and(|it| it.starts_with(char::is_alphabetic)));
    let is_known = program == "$" || program.starts_with("./") || PROGRAMS.split(' ').any(|known| known == program);
    !rest.is_empty() && (is_known || has_flag && words::is_name(program)) && !matches!(rest[0], "ERR!" | "error" | "=")
}

/// The first error, since later ones tend to follow from it.
fn stated_error(output: &str) -> Option<String> {
    static ERROR: LazyLock<Regex> = LazyLock::new(|| {
        pattern(concat!(
            r"(^|: |\] | - )((?i:error|fatal|fatal error|panic)(\[\w+\]| [A-Z]+\d+)?:|[\w.]+(Error|Exception)( \[\w+\])?:)",
            r"|panicked at |^(E {2,}|npm (ERR!|error) |(--- )?FAIL(ED)?:? )",
            r"|: (command not found|No such file|Permission denied)|Segmentation fault",
        ))
    });
    let mut lines = output.lines().map(clipped).skip_while(|line| !ERROR.is_match(line));
    let first = lines.next()?;
    // Such a line only announces the error.
    let goes_on = first.ends_with(':') || first.starts_with("npm ") || first.starts_with("E ");
    let more = lines.take_while(|line| goes_on && !line.is_empty() && !line.starts_with("note:"));
    Some(std::iter::once(first).chain(more).take(MOST_ERROR_LINES).collect::<Vec<_>>().join("\n"))
}

fn clipped(line: &str) -> String {
    line.trim().chars().take(LONGEST_ERROR_LINE).collect()
}
