//! Parses as much of the POSIX shell and bash as is needed to list every command in a script.
//!
//! Nothing is expanded or run. Syntax that could hide a command from this parser makes the script `Unreadable`.

mod word;

use std::mem::take;

use super::listed;

const LONGEST_SCRIPT: usize = 256 * 1024;
/// Stands in a word for the output of a substitution.
pub(super) const OUTPUT: &str = "$()";
pub(super) const KEYWORDS: &str = "if then elif else fi while until do done { } !";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Clarity {
    #[default]
    Plain,
    /// Every command is known, but not whether or how often each runs.
    Intricate,
    Unreadable,
}

/// A command as written, with its quotes removed.
#[derive(Debug, Default)]
pub(super) struct Simple {
    pub joint: Joint,
    pub words: Vec<Word>,
    pub redirects: Vec<Redirect>,
    /// A here-document or here-string.
    pub input: Option<Word>,
    /// The commands inside its `$(…)`, backticks and `<(…)`.
    pub substitutions: Vec<Simple>,
    pub ends_subshell: bool,
}

/// How a command follows the one before.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Joint {
    #[default]
    Then,
    And,
    Or,
    Pipe,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Word {
    pub text: String,
    /// Its value is known only once the shell has run.
    pub expands: bool,
}

#[derive(Debug, Clone)]
pub(super) struct Redirect {
    pub flow: Flow,
    pub target: Word,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Flow {
    Read,
    Write,
    Append,
}

pub(super) fn parse(script: &str) -> (Vec<Simple>, Clarity) {
    let kept = &script[..script.floor_char_boundary(LONGEST_SCRIPT)];
    let mut parser = Parser { rest: kept, clarity: Clarity::Plain, depth: 0, found: Vec::new() };
    let commands = parser.list(false);
    let is_whole = kept.len() == script.len() && !script.contains('\0');
    (commands, if is_whole { parser.clarity } else { Clarity::Unreadable })
}

struct Parser<'a> {
    rest: &'a str,
    clarity: Clarity,
    depth: usize,
    /// Substitutions in the command that is being read.
    found: Vec<Simple>,
}

/// A here-document whose text begins on the next line.
struct Awaited {
    command: usize,
    delimiter: String,
    is_quoted: bool,
    strips_tabs: bool,
}

impl<'a> Parser<'a> {
    fn list(&mut self, is_substitution: bool) -> Vec<Simple> {
        let outer = take(&mut self.found);
        let (mut commands, mut command) = (Vec::new(), Simple::default());
        let (mut awaited, mut subshells) = (Vec::new(), 0);
        loop {
            self.skip_blanks();
            let is_process = self.rest.starts_with("<(") || self.rest.starts_with(">(");
            if !is_process && self.redirect(&mut command, commands.len(), &mut awaited) {
                continue;
            }
            let operator = ["&&", "||", "|&", "|", "&", ";", "\n", "(", ")"].into_iter().find(|it| self.eat(it));
            if operator.is_none() && !self.rest.is_empty() {
                let word = self.word();
                self.add_word(&mut command, word);
                continue;
            }
            if operator == Some("(") && (!command.words.is_empty() || self.rest.starts_with('(')) {
                self.mark(Clarity::Unreadable);
            }
            command.substitutions = take(&mut self.found);
            if command.ends_subshell
                || !command.words.is_empty()
                || !command.redirects.is_empty()
                || command.input.is_some()
            {
                commands.push(take(&mut command));
            }
            match operator {
                Some("&&") if command.joint == Joint::Then => command.joint = Joint::And,
                Some("||") => command.joint = Joint::Or,
                Some("|" | "|&") => command.joint = Joint::Pipe,
                Some("\n") => take(&mut awaited).into_iter().for_each(|it| self.here_document(it, &mut commands)),
                Some("(") => subshells += 1,
                Some(")") if subshells > 0 => {
                    subshells -= 1;
                    // A command without words ends the reach of a `cd`, and takes the group's redirections.
                    command.ends_subshell = true;
                }
                Some(")") if !is_substitution => self.mark(Clarity::Unreadable),
                Some(")") | None => {
                    if subshells > 0 || !awaited.is_empty() || is_substitution && operator.is_none() {
                        self.mark(Clarity::Unreadable);
                    }
                    self.found = outer;
                    return commands;
                }
                Some(_) => {}
            }
        }
    }

    fn add_word(&mut self, command: &mut Simple, word: Word) {
        if command.words.is_empty() && listed("case coproc function foreach repeat", &word.text) {
            self.mark(Clarity::Unreadable);
        }
        if command.words.is_empty() && listed(KEYWORDS, &word.text) {
            self.mark(Clarity::Intricate);
        } else {
            command.words.push(word);
        }
    }

    fn redirect(&mut self, command: &mut Simple, index: usize, awaited: &mut Vec<Awaited>) -> bool {
        const OPERATORS: [&str; 12] = ["<<<", "<<-", "<<", "&>>", "&>", ">>", ">|", ">&", "<&", "<>", ">", "<"];
        let rest = self.rest.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let is_numbered = rest.len() < self.rest.len();
        let found = OPERATORS.into_iter().find(|it| rest.starts_with(it) && !(is_numbered && it.starts_with('&')));
        let Some(operator) = found else { return false };
        self.rest = &rest[operator.len()..];
        self.skip_blanks();
        let start = self.rest;
        let target = self.word();
        let written = &start[..start.len() - self.rest.len()];
        // Inside `a[1<<2]` the operator is a shift.
        let is_in_subscript =
            command.words.last().is_some_and(|word| word.text.matches('[').count() > word.text.matches(']').count());
        if written.is_empty() || written == "!" || is_in_subscript && operator.starts_with("<<") {
            self.mark(Clarity::Unreadable);
        }
        let flow = match operator {
            "<<<" => {
                command.input = Some(target);
                return true;
            }
            "<<" | "<<-" => {
                let (is_quoted, strips_tabs) = (written != target.text, operator == "<<-");
                awaited.push(Awaited { command: index, delimiter: target.text, is_quoted, strips_tabs });
                command.input = Some(Word::default());
                return true;
            }
            ">&" | "<&" if target.text == "-" || target.text.parse::<u8>().is_ok() => return true,
            "<" | "<&" => Flow::Read,
            ">>" | "&>>" => Flow::Append,
            _ => Flow::Write,
        };
        command.redirects.push(Redirect { flow, target });
        true
    }

    fn here_document(&mut self, awaited: Awaited, commands: &mut [Simple]) {
        let start = self.rest;
        let body = loop {
            let body = &start[..start.len() - self.rest.len()];
            if self.rest.is_empty() {
                self.mark(Clarity::Unreadable);
                break body;
            }
            let (line, rest) = self.rest.split_once('\n').unwrap_or((self.rest, ""));
            self.rest = rest;
            if awaited.delimiter == if awaited.strips_tabs { line.trim_start_matches('\t') } else { line } {
                break body;
            }
            // Shells differ on whether these lines end the document.
            let is_near_miss = line.strip_prefix(&awaited.delimiter).is_some_and(|rest| rest.starts_with(')'));
            let may_join =
                !awaited.is_quoted && line.strip_suffix('\\').is_some_and(|it| awaited.delimiter.starts_with(it));
            if is_near_miss || may_join {
                self.mark(Clarity::Unreadable);
            }
        };
        let mut input = Word::default();
        if awaited.is_quoted {
            input.text = body.to_owned();
        } else {
            let after = std::mem::replace(&mut self.rest, body);
            self.interpolated(&mut input, None);
            self.rest = after;
        }
        if let Some(command) = commands.get_mut(awaited.command) {
            command.input = Some(input);
            command.substitutions.append(&mut self.found);
        }
    }

    fn skip_blanks(&mut self) {
        while self.eat(" ") || self.eat("\t") || self.eat("\\\n") {}
        if self.rest.starts_with('#') {
            self.rest = self.rest.trim_start_matches(|letter| letter != '\n');
        }
    }

    fn until(&mut self, closer: char) -> &'a str {
        let (inside, rest) = self.rest.split_once(closer).unwrap_or_else(|| {
            self.clarity = Clarity::Unreadable;
            (self.rest, "")
        });
        self.rest = rest;
        inside
    }

    fn eat(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    fn next(&mut self) -> Option<char> {
        self.rest.chars().next().inspect(|letter| self.rest = &self.rest[letter.len_utf8()..])
    }

    fn mark(&mut self, clarity: Clarity) {
        self.clarity = self.clarity.max(clarity);
    }
}
