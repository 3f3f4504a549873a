//! Lists every command in a script, from the syntax tree that `brush-parser` makes of it.
//!
//! Nothing is run. A script that does not parse is `Unreadable`.

mod variables;
mod word;

use std::mem::{replace, take};
use std::panic::{AssertUnwindSafe, catch_unwind};

use brush_parser::ast::{self, CommandPrefixOrSuffixItem as Item, CompoundCommand as Compound, IoRedirect};
use brush_parser::{ParserOptions, Token};

use super::listed;
use variables::Variables;
pub(super) use word::{OUTPUT, Sight, Word};

const EXPANSIONS: [&str; 3] = ["$(", "${", "$["];
const LONGEST_SCRIPT: usize = 256 * 1024;
/// The parser recurses, and tries each way to read a bracket, so these bound its stack and its time.
const MOST_EXPANSIONS: usize = 200;
const MOST_BLOCKS: usize = 64;
const DEEPEST: usize = 8;
/// A loop over more values than this is read once, with its variable unknown.
const MOST_ROUNDS: usize = 12;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Clarity {
    #[default]
    Plain,
    /// Every command is known, but not whether or how often each runs, or with which values.
    Intricate,
    Unreadable,
}

/// A command as written, with its quotes removed.
#[derive(Debug, Default)]
pub(super) struct SimpleCommand {
    pub connector: Connector,
    /// None at the end of a subshell, or for the redirections of a group.
    pub words: Vec<Word>,
    pub redirects: Vec<Redirect>,
    /// A here-document or here-string.
    pub input: Option<Word>,
    /// The commands inside its `$(…)`, backticks and `<(…)`.
    pub substitutions: Vec<SimpleCommand>,
}

/// How a command follows the one before.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Connector {
    #[default]
    Then,
    And,
    Or,
    Pipe,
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

pub(super) fn parse(script: &str) -> (Vec<SimpleCommand>, Clarity) {
    let mut reader = Reader { variables: Variables::of(script), ..Reader::default() };
    // The parser panics on some broken here-documents and on very large numbers.
    match catch_unwind(AssertUnwindSafe(|| reader.script(script))) {
        Ok(commands) => (commands, reader.clarity),
        Err(_) => (Vec::new(), Clarity::Unreadable),
    }
}

/// In zsh, what bash takes for an extended pattern can run code.
fn options() -> ParserOptions {
    ParserOptions { enable_extended_globbing: false, ..ParserOptions::default() }
}

fn syntax_tree(script: &str) -> Option<ast::Program> {
    let expansions: usize = EXPANSIONS.iter().map(|opening| script.matches(opening).count()).sum();
    if script.len() > LONGEST_SCRIPT || expansions > MOST_EXPANSIONS || script.contains('\0') {
        return None;
    }
    // The tokenizer never returns from a last line that opens a document with an empty name.
    let tokens = brush_parser::uncached_tokenize_str(&format!("{script}\n\n"), &options().tokenizer_options()).ok()?;
    let count = |words: &str| tokens.iter().filter(|token| listed(words, token.to_str())).count();
    let brackets: String = tokens.iter().filter(|it| matches!(it, Token::Operator(..))).map(Token::to_str).collect();
    if count("( { [[ ! if while until for case coproc") > MOST_BLOCKS || nesting(&brackets) > DEEPEST {
        return None;
    }
    brush_parser::parse_tokens(&tokens, &options()).ok()
}

/// How deep the brackets of `text` go.
fn nesting(text: &str) -> usize {
    let depths = text.bytes().scan(0_usize, |depth, letter| {
        match letter {
            b'(' | b'{' | b'[' => *depth += 1,
            b')' | b'}' | b']' => *depth = depth.saturating_sub(1),
            _ => {}
        }
        Some(*depth)
    });
    depths.max().unwrap_or(0)
}

#[derive(Default)]
struct Reader {
    commands: Vec<SimpleCommand>,
    /// Substitutions in the command that is being read.
    found: Vec<SimpleCommand>,
    /// For the next command.
    connector: Connector,
    variables: Variables,
    clarity: Clarity,
    depth: usize,
    is_in_loop: bool,
}

impl Reader {
    fn script(&mut self, script: &str) -> Vec<SimpleCommand> {
        self.apart(|reader| {
            let Some(program) = syntax_tree(script).filter(|_| reader.depth <= DEEPEST) else {
                return reader.mark(Clarity::Unreadable);
            };
            for list in &program.complete_commands {
                reader.list(list);
            }
        })
    }

    /// The commands that `read` finds, which run in a shell of their own.
    fn apart(&mut self, read: impl FnOnce(&mut Self)) -> Vec<SimpleCommand> {
        let outer =
            (take(&mut self.commands), take(&mut self.found), take(&mut self.connector), self.variables.clone());
        self.depth += 1;
        read(self);
        self.depth -= 1;
        (self.found, self.connector, self.variables) = (outer.1, outer.2, outer.3);
        replace(&mut self.commands, outer.0)
    }

    fn list(&mut self, list: &ast::CompoundList) {
        for ast::CompoundListItem(chain, _) in &list.0 {
            self.pipeline(&chain.first);
            for next in &chain.additional {
                let (connector, pipeline) = match next {
                    ast::AndOr::And(pipeline) => (Connector::And, pipeline),
                    ast::AndOr::Or(pipeline) => (Connector::Or, pipeline),
                };
                self.connector = connector;
                self.pipeline(pipeline);
            }
        }
    }

    fn pipeline(&mut self, pipeline: &ast::Pipeline) {
        if pipeline.bang {
            self.mark(Clarity::Intricate);
        }
        for (at, command) in pipeline.seq.iter().enumerate() {
            if at > 0 {
                self.connector = Connector::Pipe;
            }
            self.command(command);
        }
    }

    fn command(&mut self, command: &ast::Command) {
        let redirects = match command {
            ast::Command::Simple(simple) => return self.simple(simple),
            ast::Command::Compound(compound, redirects) => {
                self.compound(compound);
                redirects
            }
            // It can take any program's name, and runs wherever and with whatever it is called.
            ast::Command::Function(function) => {
                self.mark(Clarity::Unreadable);
                self.compound(&function.body.0);
                &function.body.1
            }
            ast::Command::ExtendedTest(test, redirects) => {
                self.mark(Clarity::Intricate);
                let mut words = vec![Word::plain("[[")];
                self.test(&test.expr, &mut words);
                self.push(SimpleCommand { words, ..SimpleCommand::default() });
                redirects
            }
        };
        let mut end = SimpleCommand::default();
        for redirect in redirects.iter().flat_map(|list| &list.0) {
            self.redirect(redirect, &mut end);
        }
        // A command without words ends the reach of a `cd`, and takes the group's redirections.
        let is_subshell = matches!(command, ast::Command::Compound(Compound::Subshell(_), _));
        if is_subshell || redirects.is_some() || !self.found.is_empty() {
            self.push(end);
        }
    }

    fn compound(&mut self, compound: &Compound) {
        let outer = self.variables.clone();
        if !matches!(compound, Compound::Subshell(_)) {
            self.mark(Clarity::Intricate);
        }
        match compound {
            Compound::Subshell(subshell) => self.list(&subshell.list),
            Compound::BraceGroup(group) => self.list(&group.list),
            Compound::Coprocess(coprocess) => self.command(&coprocess.body),
            Compound::Arithmetic(sum) => self.search(&sum.expr.value),
            Compound::ArithmeticForClause(clause) => {
                for sum in [&clause.initializer, &clause.condition, &clause.updater].into_iter().flatten() {
                    self.search(&sum.value);
                }
                self.list(&clause.body.list);
            }
            Compound::ForClause(clause) => self.for_loop(clause),
            Compound::WhileClause(clause) | Compound::UntilClause(clause) => {
                self.list(&clause.0);
                self.list(&clause.1.list);
            }
            Compound::IfClause(clause) => {
                let elses = clause.elses.iter().flatten().flat_map(|it| it.condition.iter().chain([&it.body]));
                for list in [&clause.condition, &clause.then].into_iter().chain(elses) {
                    self.list(list);
                }
            }
            Compound::CaseClause(clause) => {
                for word in clause.cases.iter().flat_map(|case| &case.patterns).chain([&clause.value]) {
                    self.words(&word.value);
                }
                for list in clause.cases.iter().flat_map(|case| &case.cmd) {
                    self.list(list);
                }
            }
        }
        self.variables.leave_block(outer);
    }

    /// The body is listed once for each value, so that each is judged as it would run.
    fn for_loop(&mut self, clause: &ast::ForClauseCommand) {
        let values: Vec<Word> = clause.values.iter().flatten().flat_map(|word| self.words(&word.value)).collect();
        let was_in_loop = replace(&mut self.is_in_loop, true);
        if was_in_loop && values.len() > 1 || values.is_empty() || values.len() > MOST_ROUNDS {
            self.variables.set_for_round(&clause.variable_name, None);
            self.list(&clause.body.list);
        } else {
            for value in values {
                self.variables.set_for_round(&clause.variable_name, Some(value));
                self.list(&clause.body.list);
            }
        }
        self.is_in_loop = was_in_loop;
    }

    fn test(&mut self, test: &ast::ExtendedTestExpr, words: &mut Vec<Word>) {
        use ast::ExtendedTestExpr::{And, BinaryTest, Not, Or, Parenthesized, UnaryTest};
        match test {
            And(first, second) | Or(first, second) => {
                self.test(first, words);
                self.test(second, words);
            }
            Not(inner) | Parenthesized(inner) => self.test(inner, words),
            UnaryTest(_, word) => words.extend(self.words(&word.value)),
            BinaryTest(_, left, right) => words.extend([left, right].into_iter().flat_map(|it| self.words(&it.value))),
        }
    }

    fn simple(&mut self, simple: &ast::SimpleCommand) {
        let mut command = SimpleCommand::default();
        for item in simple.prefix.iter().flat_map(|prefix| &prefix.0) {
            self.item(item, &mut command);
        }
        if let Some(program) = &simple.word_or_name {
            command.words.extend(self.words(&program.value));
        }
        for item in simple.suffix.iter().flat_map(|suffix| &suffix.0) {
            self.item(item, &mut command);
        }
        self.variables.follow(&command.words, self.connector);
        self.push(command);
    }

    fn item(&mut self, item: &Item, command: &mut SimpleCommand) {
        match item {
            Item::IoRedirect(redirect) => self.redirect(redirect, command),
            Item::Word(word) => command.words.extend(self.words(&word.value)),
            Item::AssignmentWord(_, word) => command.words.push(self.whole_word(&word.value)),
            Item::ProcessSubstitution(_, subshell) => command.words.push(self.process(subshell)),
        }
    }

    fn process(&mut self, subshell: &ast::SubshellCommand) -> Word {
        let commands = self.apart(|reader| reader.list(&subshell.list));
        self.found.extend(commands);
        Word { sight: Sight::Name, ..Word::plain(OUTPUT) }
    }

    fn redirect(&mut self, redirect: &IoRedirect, command: &mut SimpleCommand) {
        use ast::{IoFileRedirectKind as Kind, IoFileRedirectTarget as Target};
        let (flow, target) = match redirect {
            IoRedirect::HereDocument(_, document) => return command.input = Some(self.document(document)),
            IoRedirect::HereString(_, word) => return command.input = Some(self.whole_word(&word.value)),
            IoRedirect::OutputAndError(word, appends) => (if *appends { Flow::Append } else { Flow::Write }, word),
            IoRedirect::File(_, _, Target::Fd(_)) => return,
            IoRedirect::File(_, _, Target::ProcessSubstitution(_, subshell)) => {
                self.mark(Clarity::Intricate);
                return drop(self.process(subshell));
            }
            IoRedirect::File(_, _, Target::Duplicate(word)) if is_descriptor(&word.value) => return,
            IoRedirect::File(_, kind, Target::Filename(word) | Target::Duplicate(word)) => match kind {
                Kind::Read | Kind::DuplicateInput => (Flow::Read, word),
                Kind::Append => (Flow::Append, word),
                Kind::Write | Kind::Clobber | Kind::ReadAndWrite | Kind::DuplicateOutput => (Flow::Write, word),
            },
        };
        // In zsh, `>!` writes to the next word.
        if target.value.starts_with('!') {
            self.mark(Clarity::Unreadable);
        }
        command.redirects.extend(self.words(&target.value).into_iter().map(|target| Redirect { flow, target }));
    }

    fn push(&mut self, command: SimpleCommand) {
        self.commands.push(SimpleCommand {
            connector: take(&mut self.connector),
            substitutions: take(&mut self.found),
            ..command
        });
    }

    fn mark(&mut self, clarity: Clarity) {
        self.clarity = self.clarity.max(clarity);
    }
}

fn is_descriptor(word: &str) -> bool {
    word == "-" || word.parse::<u8>().is_ok()
}
