//! Works out what a word of a script stands for, as far as its text shows.

use std::mem::take;
use std::sync::LazyLock;

use brush_parser::ast::IoHereDocument;
use brush_parser::word::{
    self as syntax, BraceExpressionMember as Member, BraceExpressionOrText as Braced, Parameter, ParameterExpr,
    SpecialParameter, WordPiece as Piece, WordPieceWithSource,
};
use regex_lite::Regex;

use super::{Clarity, DEEPEST, EXPANSIONS, Reader, SimpleCommand, listed, nesting, options};
use crate::pattern::pattern;

/// Stands in a word for the output of a substitution.
pub(in crate::permission) const OUTPUT: &str = "$()";
const MOST_ALTERNATIVES: usize = 64;
const MOST_NESTABLE: usize = 12;

#[derive(Debug, Clone, Default, PartialEq)]
pub(in crate::permission) struct Word {
    pub text: String,
    pub sight: Sight,
    /// It has a wildcard outside quotes.
    pub is_pattern: bool,
}

/// How much of a word's value its text shows.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::permission) enum Sight {
    #[default]
    Plain,
    /// Part of it is a date, a number or a branch: no flag, and no way out of a folder.
    Name,
    /// It could be any one word.
    AnyWord,
    AnyWords,
}

impl Word {
    pub fn plain(text: &str) -> Self {
        Self { text: text.to_owned(), ..Self::default() }
    }

    pub fn with_text(&self, text: &str) -> Self {
        Self { text: text.to_owned(), ..*self }
    }

    pub fn expands(&self) -> bool {
        self.sight != Sight::Plain
    }

    pub fn is_opaque(&self) -> bool {
        self.sight >= Sight::AnyWord
    }

    /// Not even its beginning can be read.
    pub fn is_blank(&self) -> bool {
        self.is_opaque() && self.text.trim_start().starts_with(['$', '{'])
    }

    /// The name and value of `NAME=value`.
    pub fn assignment(&self) -> Option<(&str, Self)> {
        let (name, value) = self.text.split_once('=')?;
        let is_name = !name.is_empty() && name.chars().all(|it| it.is_ascii_alphanumeric() || "_+[]".contains(it));
        is_name.then(|| (name.split(['+', '[']).next().unwrap_or(name), self.with_text(value)))
    }

    /// Shell code that is read as this word again.
    pub fn quoted(&self) -> String {
        let is_safe =
            |it: char| it.is_alphanumeric() || "_-+=./:,@%".contains(it) || self.is_pattern && "*?".contains(it);
        match self.sight {
            Sight::AnyWord if self.is_blank() => "\"$VALUE\"".to_owned(),
            Sight::AnyWords if self.is_blank() => "$VALUE".to_owned(),
            _ if !self.text.is_empty() && self.text.chars().all(is_safe) => self.text.clone(),
            _ => format!("'{}'", self.text.replace('\'', r"'\''")),
        }
    }

    fn push(&mut self, text: &str, sight: Sight) {
        self.text.push_str(text);
        self.sight = self.sight.max(sight);
    }
}

/// The words that one written word is turning into.
#[derive(Default)]
struct Fields {
    done: Vec<Word>,
    last: Word,
}

impl Reader {
    /// More than one where braces or a known variable make more.
    pub(super) fn words(&mut self, written: &str) -> Vec<Word> {
        if let Some(text) = quoted_document(written) {
            return vec![Word::plain(&text)];
        }
        let mut fields = Fields::default();
        for written in self.alternatives(written) {
            let pieces = self.parsed(&written, syntax::parse);
            self.pieces(&written, &pieces, false, &mut fields);
            let last = take(&mut fields.last);
            // An empty variable outside quotes is no word at all.
            if !last.text.is_empty() || written.contains(['"', '\'']) {
                fields.done.push(last);
            }
        }
        fields.done
    }

    /// For where the shell splits nothing.
    pub(super) fn whole_word(&mut self, written: &str) -> Word {
        let words = self.words(written);
        let sight = words.iter().map(|word| word.sight).max().unwrap_or_default();
        let text = words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ");
        Word { text, sight, is_pattern: words.iter().any(|word| word.is_pattern) }
    }

    pub(super) fn document(&mut self, document: &IoHereDocument) -> Word {
        let text = &document.doc.value;
        // Shells differ on whether a joined line ends the document, or in a substitution one that only begins so.
        let end = document.here_end.value.replace(['\'', '"', '\\'], "");
        let may_end = |line: &str| {
            document.requires_expansion && line.strip_suffix('\\').is_some_and(|start| end.starts_with(start))
                || self.depth > 1 && line.starts_with(&end)
        };
        if text.lines().any(may_end) {
            self.mark(Clarity::Unreadable);
        }
        if document.requires_expansion { self.interpolated(text) } else { Word::plain(text) }
    }

    /// Finds the substitutions in a sum, or in the braces of a variable.
    pub(super) fn search(&mut self, text: &str) {
        self.interpolated(text);
        if let Some(at) = text.find("<(").or_else(|| text.find(">(")) {
            self.mark(Clarity::Unreadable);
            self.interpolated(&format!("${}", &text[at + 1..]));
        }
    }

    /// Text in which only `$`, backticks and backslashes are special.
    fn interpolated(&mut self, text: &str) -> Word {
        let mut fields = Fields::default();
        let pieces = self.parsed(text, syntax::parse_heredoc);
        self.pieces(text, &pieces, true, &mut fields);
        fields.last
    }

    fn parsed<E>(
        &mut self,
        text: &str,
        parse: fn(&str, &brush_parser::ParserOptions) -> Result<Vec<WordPieceWithSource>, E>,
    ) -> Vec<WordPieceWithSource> {
        // A quoted bracket makes the nesting look shallower than it is, so all that could nest is counted too.
        let rest = PATTERNS.flat_expansion.replace_all(text, "");
        let starts: Vec<usize> =
            EXPANSIONS.iter().flat_map(|opening| rest.match_indices(opening)).map(|(at, _)| at).collect();
        let is_shallow =
            starts.len() <= MOST_NESTABLE && starts.iter().min().is_none_or(|at| nesting(&rest[*at..]) <= DEEPEST);
        let pieces = is_shallow.then(|| parse(text, &options()).ok()).flatten();
        if pieces.is_none() {
            self.mark(Clarity::Unreadable);
        }
        pieces.unwrap_or_default()
    }

    fn pieces(&mut self, written: &str, pieces: &[WordPieceWithSource], is_quoted: bool, fields: &mut Fields) {
        let unknown = if is_quoted { Sight::AnyWord } else { Sight::AnyWords };
        for WordPieceWithSource { piece, start_index, end_index } in pieces {
            let source = &written[*start_index..*end_index];
            match piece {
                Piece::Text(text) => {
                    // The parser falls back on text for an expansion that it cannot read.
                    if text == "$" && written[*end_index..].starts_with(['(', '{', '[', '=', '~', '^', '+', '\\']) {
                        self.mark(Clarity::Unreadable);
                    }
                    fields.last.is_pattern |= !is_quoted && text.contains(['*', '?', '[']);
                    fields.last.text.push_str(&text.replace("\\\n", ""));
                }
                Piece::SingleQuotedText(text) => fields.last.text.push_str(text),
                Piece::EscapeSequence(text) => fields.last.text.extend(text.chars().skip(1).filter(|it| *it != '\n')),
                Piece::AnsiCQuotedText(text) => match unescaped(text) {
                    Some(text) => fields.last.text.push_str(&text),
                    None => self.mark(Clarity::Unreadable),
                },
                Piece::DoubleQuotedSequence(inner) | Piece::GettextDoubleQuotedSequence(inner) => {
                    self.pieces(written, inner, true, fields);
                }
                Piece::TildeExpansion(_) => fields.last.text.push_str(source),
                Piece::ParameterExpansion(expression) => self.variable(expression, source, unknown, fields),
                Piece::ArithmeticExpression(sum) => {
                    self.search(&sum.value);
                    fields.last.push(source, Sight::Name);
                }
                Piece::CommandSubstitution(script) | Piece::BackquotedCommandSubstitution(script) => {
                    if source.starts_with('`') && source.contains('\\') {
                        self.mark(Clarity::Unreadable);
                    }
                    self.mark(Clarity::Intricate);
                    let commands = self.script(script);
                    let (text, sight) = printed_by(&commands).unwrap_or((OUTPUT, unknown));
                    fields.last.push(text, sight);
                    self.found.extend(commands);
                }
            }
        }
    }

    fn variable(&mut self, expression: &ParameterExpr, source: &str, unknown: Sight, fields: &mut Fields) {
        use SpecialParameter::{LastBackgroundProcessId, LastExitStatus, ProcessId};
        // In a message, the last status is only a number.
        if source == "$?" && unknown == Sight::AnyWord && fields.last.text.contains([' ', '=', ':']) {
            return fields.last.text.push_str(source);
        }
        self.mark(Clarity::Intricate);
        let value = match expression {
            ParameterExpr::Parameter { parameter: Parameter::Named(name), indirect: false } => self.variables.get(name),
            ParameterExpr::Parameter {
                parameter: Parameter::Special(LastBackgroundProcessId | LastExitStatus | ProcessId),
                indirect: false,
            } => Some(Word { sight: Sight::Name, ..Word::plain(source) }),
            _ => {
                self.search(source.trim_start_matches('$'));
                self.trimmed(expression)
            }
        };
        let Some(value) = value else { return fields.last.push(source, unknown) };
        let parts =
            if unknown == Sight::AnyWord { vec![&*value.text] } else { value.text.split_whitespace().collect() };
        for (at, part) in parts.into_iter().enumerate() {
            if at > 0 {
                fields.done.push(take(&mut fields.last));
            }
            fields.last.push(part, value.sight);
            fields.last.is_pattern |= value.is_pattern || unknown == Sight::AnyWords && part.contains(['*', '?', '[']);
        }
    }

    /// `${file%.txt}`, as loops over files use it.
    fn trimmed(&self, expression: &ParameterExpr) -> Option<Word> {
        let ParameterExpr::RemoveSmallestSuffixPattern { parameter: Parameter::Named(name), indirect: false, pattern } =
            expression
        else {
            return None;
        };
        let value = self.variables.get(name)?;
        let suffix = pattern.as_deref().filter(|it| !it.contains(['*', '?', '[']))?;
        Some(value.with_text(value.text.strip_suffix(suffix)?))
    }

    /// `a{b,c}` is `ab` and `ac`.
    fn alternatives(&mut self, written: &str) -> Vec<String> {
        // Only a brace outside quotes can begin a list, so scripts and JSON are passed over.
        if !PATTERNS.braces.is_match(written) {
            return vec![written.to_owned()];
        }
        let parts =
            (written.matches('{').count() <= DEEPEST).then(|| syntax::parse_brace_expansions(written, &options()).ok());
        parts.flatten().flatten().and_then(|parts| spelled(&parts)).unwrap_or_else(|| {
            self.mark(Clarity::Unreadable);
            vec![written.to_owned()]
        })
    }
}

fn spelled(parts: &[Braced]) -> Option<Vec<String>> {
    parts.iter().try_fold(vec![String::new()], |starts, part| {
        let mut endings = Vec::new();
        match part {
            Braced::Text(text) => endings.push(text.clone()),
            Braced::Expr(members) => {
                for member in members {
                    endings.extend(match *member {
                        Member::Child(ref parts) => spelled(parts)?,
                        // One unknown number serves for all.
                        Member::NumberSequence { start, .. } => vec![format!("$(({start}))")],
                        Member::CharSequence { start, end, .. } => {
                            (start.min(end)..=start.max(end)).map(String::from).collect()
                        }
                    });
                }
            }
        }
        let all = starts.iter().flat_map(|start| endings.iter().map(move |ending| format!("{start}{ending}")));
        (starts.len() * endings.len() <= MOST_ALTERNATIVES).then(|| all.collect())
    })
}

/// What a substitution prints, if it is a place that is known or only a name.
fn printed_by(commands: &[SimpleCommand]) -> Option<(&'static str, Sight)> {
    let [command] = commands else { return None };
    let words: Vec<&str> = command.words.iter().map(|word| word.text.as_str()).collect();
    match words[..] {
        ["pwd"] => Some((".", Sight::Plain)),
        ["mktemp"] | ["mktemp", "-d"] => Some(("/tmp/$()", Sight::Name)),
        ["git", "branch", "--show-current"]
        | ["git", "rev-parse", .., "HEAD"]
        | ["git", "merge-base" | "describe", ..] => Some((OUTPUT, Sight::Name)),
        ["date", ref format @ ..] if !format.concat().contains('/') && !format.concat().contains("+-") => {
            Some((OUTPUT, Sight::Name))
        }
        [program, ..] if listed("nproc whoami id uname hostname uuidgen", program) => Some((OUTPUT, Sight::Name)),
        _ => None,
    }
}

/// Agents quote a commit message as `"$(cat <<'EOF' … EOF)"`, which is only its text.
fn quoted_document(written: &str) -> Option<String> {
    let found = PATTERNS.document.captures(written)?;
    let (flag, quote, end) = (&found[1], &found[2], &found[3]);
    let text = found[4].trim_end().strip_suffix(end)?.strip_suffix('\n')?;
    let is_literal = !quote.is_empty() || !text.contains(['$', '`', '\\']);
    (is_literal && !text.lines().any(|line| line.starts_with(end))).then(|| format!("{flag}{text}"))
}

/// The text of `$'…'`, unless it has escapes that can spell anything.
fn unescaped(text: &str) -> Option<String> {
    let (mut plain, mut letters) = (String::new(), text.chars());
    while let Some(letter) = letters.next() {
        plain.push(match letter {
            '\\' => match letters.next()? {
                'n' => '\n',
                't' => '\t',
                'r' => '\r',
                letter @ ('\'' | '"' | '\\') => letter,
                _ => return None,
            },
            letter => letter,
        });
    }
    Some(plain)
}

struct Patterns {
    braces: Regex,
    flat_expansion: Regex,
    document: Regex,
}

static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| Patterns {
    braces: pattern(r#"(?s)^(\\.|'[^']*'|"(\\.|[^"\\])*"|\$'(\\.|[^'\\])*'|[^\\'"])*\{.*(,|\.\.)"#),
    flat_expansion: pattern(r#"\$\{\w+\}|\$\([^(){}'"\\`$]*\)"#),
    document: pattern(r#"(?s)^([\w=-]*)"\$\(\s*cat *<< *(['"]?)(\w+)['"]? *\n(.*)\)"$"#),
});
