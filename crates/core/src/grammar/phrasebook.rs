//! The phrase tables of all languages, compiled once and merged, so that one utterance may mix them.

use std::sync::LazyLock;

use super::matcher::Found;
use super::pattern::Pattern;
use super::utterance::fold;
use super::{Command, Dispatch, DispatchReply, PlanCommand, Reply};
use crate::language;

/// All that one language can say to sayso.
pub(crate) struct Phrases {
    /// Named patterns. Rules of one name are merged across languages.
    pub rules: &'static [&'static [Rule]],
    /// Words that may come before any word of a phrase without changing its meaning, parted by spaces.
    pub asides: &'static str,
    pub commands: &'static [Entry<Command>],
    pub replies: &'static [Entry<Reply>],
    pub plan: &'static [Entry<PlanCommand>],
    pub dispatch: &'static [Entry<Dispatch>],
    pub dispatch_replies: &'static [Entry<DispatchReply>],
    /// What people say when they spell, and the characters that they mean. `^` is "capital" and `=` is "double".
    pub letter_names: &'static [(&'static str, &'static str)],
}

pub(crate) type Rule = (&'static str, &'static str);
pub(crate) type Entry<T> = (Meaning<T>, &'static str);

pub(crate) enum Meaning<T> {
    /// A fixed meaning. Its phrases may be repeated, and are tried before all that are built.
    Is(T),
    /// Built from what the phrase captured. `None` passes on to the next entry.
    Built(fn(&Found) -> Option<T>),
}

pub(super) static PHRASEBOOK: LazyLock<Phrasebook> = LazyLock::new(Phrasebook::compile);

pub(super) struct Phrasebook {
    rule_names: Vec<&'static str>,
    pub rules: Vec<Pattern>,
    pub asides: Vec<Vec<char>>,
    pub commands: Table<Command>,
    pub replies: Table<Reply>,
    pub plan: Table<PlanCommand>,
    pub dispatch: Table<Dispatch>,
    pub dispatch_replies: Table<DispatchReply>,
}

pub(super) struct Table<T: 'static> {
    /// The fillers that may come before any entry.
    pub opening: Pattern,
    pub entries: Vec<(&'static Meaning<T>, Pattern)>,
}

impl Phrasebook {
    pub fn rule(&self, name: &str) -> &Pattern {
        let index = self.rule_names.iter().position(|rule| *rule == name);
        &self.rules[index.expect("the grammar asks only for rules that its own tables define")]
    }

    fn compile() -> Self {
        let sources = || language::phrases().flat_map(|phrases| phrases.rules).copied().flatten();
        let mut names: Vec<_> = sources().map(|(name, _)| *name).collect();
        names.sort_unstable();
        names.dedup();
        let merged = |name| {
            let choices = sources().filter(|(rule, _)| *rule == name).map(|(_, source)| Pattern::parse(source, &names));
            Pattern::Either(choices.collect())
        };
        Self {
            rules: names.iter().copied().map(merged).collect(),
            asides: language::phrases().flat_map(|phrases| phrases.asides.split(' ')).map(fold).collect(),
            commands: Table::compile(|phrases| phrases.commands, "<opening>*", "<closing>*", &names),
            replies: Table::compile(|phrases| phrases.replies, "<hesitation>*", "<courtesy>*", &names),
            plan: Table::compile(|phrases| phrases.plan, "<hesitation>*", "<courtesy>*", &names),
            dispatch: Table::compile(|phrases| phrases.dispatch, "<opening>*", "<closing>*", &names),
            dispatch_replies: Table::compile(
                |phrases| phrases.dispatch_replies,
                "<hesitation>*",
                "<courtesy>*",
                &names,
            ),
            rule_names: names,
        }
    }
}

impl<T> Table<T> {
    fn compile(entries: fn(&Phrases) -> &'static [Entry<T>], opening: &str, closing: &str, rules: &[&str]) -> Self {
        let framed = |(meaning, source): &'static Entry<T>| {
            let source = match meaning {
                Meaning::Is(_) => format!("({source}) (!$ {opening} ({source}))* {closing}"),
                // Free text at the end keeps words that only look like fillers: "ask Codex to deploy it now".
                Meaning::Built(_) => format!("({source}) (<afterthought> $|$|{closing})"),
            };
            (meaning, Pattern::parse(&source, rules))
        };
        let mut entries: Vec<_> = language::phrases().flat_map(entries).map(framed).collect();
        entries.sort_by_key(|(meaning, _)| matches!(meaning, Meaning::Built(_)));
        Self { opening: Pattern::parse(opening, rules), entries }
    }
}
