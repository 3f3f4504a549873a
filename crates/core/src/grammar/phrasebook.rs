//! The phrase tables of all languages, compiled once and merged, so that one utterance may mix them.

use std::collections::BTreeSet;
use std::sync::{LazyLock, OnceLock};

use super::matcher::Found;
use super::pattern::Pattern;
use super::utterance::fold;
use super::{Command, Dispatch, DispatchReply, PlanCommand, Reply, Sense};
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
    /// The words for each sense, from which commands in the user's own words are read.
    pub senses: &'static [(Sense, &'static str)],
    /// Other words for what an action does, parted by `|`.
    pub verbs: &'static [(&'static str, &'static str)],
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

/// Each part is compiled when it is first needed: a hook lives for one utterance, and needs few of them.
pub(super) static PHRASEBOOK: Phrasebook = Phrasebook {
    rules: LazyLock::new(|| RULE_NAMES.iter().map(|_| OnceLock::new()).collect()),
    asides: LazyLock::new(|| language::phrases().flat_map(|phrases| phrases.asides.split(' ')).map(fold).collect()),
    senses: LazyLock::new(|| {
        let senses = language::phrases().flat_map(|phrases| phrases.senses);
        senses.map(|(sense, words)| (*sense, Pattern::parse(words, &RULE_NAMES))).collect()
    }),
    commands: LazyLock::new(|| Table::compile(|phrases| phrases.commands, AROUND_ORDERS)),
    replies: LazyLock::new(|| Table::compile(|phrases| phrases.replies, AROUND_ANSWERS)),
    plan: LazyLock::new(|| Table::compile(|phrases| phrases.plan, AROUND_ANSWERS)),
    dispatch: LazyLock::new(|| Table::compile(|phrases| phrases.dispatch, AROUND_ORDERS)),
    dispatch_replies: LazyLock::new(|| Table::compile(|phrases| phrases.dispatch_replies, AROUND_ANSWERS)),
};

/// The fillers that may come before and after.
const AROUND_ORDERS: [&str; 2] = ["<opening>*", "<closing>*"];
const AROUND_ANSWERS: [&str; 2] = ["<hesitation>*", "<courtesy>*"];

static RULE_NAMES: LazyLock<Vec<&str>> =
    LazyLock::new(|| Vec::from_iter(rule_sources().map(|(name, _)| *name).collect::<BTreeSet<_>>()));

pub(super) struct Phrasebook {
    rules: LazyLock<Vec<OnceLock<Pattern>>>,
    pub asides: LazyLock<Vec<Vec<char>>>,
    pub senses: LazyLock<Vec<(Sense, Pattern)>>,
    pub commands: LazyLock<Table<Command>>,
    pub replies: LazyLock<Table<Reply>>,
    pub plan: LazyLock<Table<PlanCommand>>,
    pub dispatch: LazyLock<Table<Dispatch>>,
    pub dispatch_replies: LazyLock<Table<DispatchReply>>,
}

pub(super) struct Table<T: 'static> {
    /// The fillers that may come before any entry.
    pub opening: Pattern,
    pub entries: Vec<(&'static Meaning<T>, Pattern)>,
}

impl Phrasebook {
    pub fn rule(&self, name: &str) -> &Pattern {
        let index = RULE_NAMES.iter().position(|rule| *rule == name);
        self.rule_at(index.expect("the grammar asks only for rules that its own tables define"))
    }

    pub fn rule_at(&self, index: usize) -> &Pattern {
        self.rules[index].get_or_init(|| {
            let sources = rule_sources().filter(|(name, _)| *name == RULE_NAMES[index]);
            Pattern::Either(sources.map(|(_, source)| Pattern::parse(source, &RULE_NAMES)).collect())
        })
    }
}

fn rule_sources() -> impl Iterator<Item = &'static Rule> {
    language::phrases().flat_map(|phrases| phrases.rules).copied().flatten()
}

impl<T> Table<T> {
    fn compile(entries: fn(&Phrases) -> &'static [Entry<T>], [opening, closing]: [&str; 2]) -> Self {
        let rules = RULE_NAMES.as_slice();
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rule_is_well_formed() {
        for index in 0..RULE_NAMES.len() {
            assert!(matches!(PHRASEBOOK.rule_at(index), Pattern::Either(choices) if !choices.is_empty()));
        }
    }
}
