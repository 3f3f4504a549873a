//! The notation of the phrase tables.
//!
//! | Written | Matches |
//! |---|---|
//! | `word` | That word, in any case, after any asides ("just", 좀). Korean may be spaced in any way |
//! | `a b`, `a\|b`, `(a)`, `[a]` | One then the other; either; a group; an optional part. The earlier reading wins |
//! | `a*`, `a+` | Any number; at least one |
//! | `!a`, `!!a` | Nothing, and only where `a` does not follow; only where it does |
//! | `,` `_` `$` | A pause (punctuation); a space or a pause; the end |
//! | `...` | Free text, from the start of a word |
//! | `{a}` | `a`, kept as the user wrote it |
//! | `#tag`, `#3` | Nothing, but notes that tag or number |
//! | `<rule>` | A named rule, in any language that defines it. No rule may lead back to itself |
//! | `<word>`, `<digits>` | Any one word; a number in figures, which is noted |
//! | `<name>`, `<name-by-sound>` | An agent, option or wake word by its spelling; by spelling or sound |
//! | `<project>`, `<voice>`, `<task>` | A project, a voice or a side task, by spelling or sound |
//! | `<specialist>`, `<skill>`, `<phase>`, `<model>` | One of those by its spelling, or in Hangul by its sound |

use super::dispatch::Role;
use super::utterance::{Gap, fold};

pub(super) enum Pattern {
    Word(Vec<char>),
    Sequence(Vec<Pattern>),
    Either(Vec<Pattern>),
    Repeated(Box<Pattern>),
    Not(Box<Pattern>),
    Kept(Box<Pattern>),
    /// An index into the phrasebook's rules.
    Rule(usize),
    Gap(Gap),
    End,
    FreeText,
    AnyWord,
    Digits,
    Tag(String),
    Number(usize),
    Name {
        by_sound: bool,
    },
    Project,
    Voice,
    Task,
    Cast(Role),
}

const MARKS: &str = "()[]{}|*+!,_$";

impl Pattern {
    /// # Panics
    /// If `source` is malformed or names a rule that is not in `rules`. Patterns are constants, so a test shows it.
    pub fn parse(source: &str, rules: &[&str]) -> Self {
        let spaced = MARKS.chars().fold(source.to_owned(), |text, mark| text.replace(mark, &format!(" {mark} ")));
        let mut parser = Parser { source, rules, tokens: spaced.split_whitespace().rev().collect() };
        parser.either(None)
    }

    fn optional(self) -> Self {
        Self::Either(vec![self, Self::Sequence(Vec::new())])
    }
}

struct Parser<'a> {
    source: &'a str,
    rules: &'a [&'a str],
    /// Last first.
    tokens: Vec<&'a str>,
}

impl Parser<'_> {
    fn either(&mut self, closer: Option<&str>) -> Pattern {
        let mut choices = vec![self.sequence()];
        while self.take("|") {
            choices.push(self.sequence());
        }
        assert_eq!(self.tokens.pop(), closer, "unbalanced brackets in `{}`", self.source);
        if choices.len() == 1 { choices.remove(0) } else { Pattern::Either(choices) }
    }

    fn sequence(&mut self) -> Pattern {
        let mut parts = Vec::new();
        while self.tokens.last().is_some_and(|token| !matches!(*token, "|" | ")" | "]" | "}")) {
            let part = self.part();
            parts.push(if self.take("+") {
                Pattern::Repeated(Box::new(part))
            } else if self.take("*") {
                Pattern::Repeated(Box::new(part)).optional()
            } else {
                part
            });
        }
        assert!(!parts.is_empty(), "an empty choice in `{}`", self.source);
        if parts.len() == 1 { parts.remove(0) } else { Pattern::Sequence(parts) }
    }

    fn part(&mut self) -> Pattern {
        match self.tokens.pop().unwrap_or_else(|| panic!("`{}` ends early", self.source)) {
            "(" => self.either(Some(")")),
            "[" => self.either(Some("]")).optional(),
            "{" => Pattern::Kept(Box::new(self.either(Some("}")))),
            "!" => Pattern::Not(Box::new(self.part())),
            "," => Pattern::Gap(Gap::Pause),
            "_" => Pattern::Gap(Gap::Space),
            "$" => Pattern::End,
            "..." => Pattern::FreeText,
            "<word>" => Pattern::AnyWord,
            "<digits>" => Pattern::Digits,
            "<name>" => Pattern::Name { by_sound: false },
            "<name-by-sound>" => Pattern::Name { by_sound: true },
            "<project>" => Pattern::Project,
            "<voice>" => Pattern::Voice,
            "<task>" => Pattern::Task,
            "<specialist>" => Pattern::Cast(Role::Specialist),
            "<skill>" => Pattern::Cast(Role::Skill),
            "<phase>" => Pattern::Cast(Role::Phase),
            "<model>" => Pattern::Cast(Role::Model),
            token => self.named(token),
        }
    }

    fn named(&self, token: &str) -> Pattern {
        if let Some(tag) = token.strip_prefix('#') {
            tag.parse().map_or_else(|_| Pattern::Tag(tag.to_owned()), Pattern::Number)
        } else if token.contains(['<', '>']) {
            let name = token.trim_matches(['<', '>']);
            let index = self.rules.iter().position(|rule| *rule == name);
            Pattern::Rule(index.unwrap_or_else(|| panic!("no rule {token} for `{}`", self.source)))
        } else {
            Pattern::Word(fold(token))
        }
    }

    fn take(&mut self, mark: &str) -> bool {
        self.tokens.pop_if(|token| *token == mark).is_some()
    }
}
