//! The values that a script gives its own variables, where there can be no doubt about them.

use std::collections::HashMap;
use std::rc::Rc;

use super::{Connector, Sight, Word, listed};

#[derive(Clone, Default)]
pub(super) struct Variables {
    script: Rc<str>,
    /// `None` for one that was set to something unknown.
    values: HashMap<String, Option<Word>>,
}

impl Variables {
    pub fn of(script: &str) -> Self {
        Self { script: script.into(), values: HashMap::new() }
    }

    pub fn get(&self, name: &str) -> Option<Word> {
        self.values.get(name).cloned().unwrap_or_else(|| match name {
            "HOME" => Some(Word::plain("~")),
            "PWD" => Some(Word::plain(".")),
            "TMPDIR" => Some(Word::plain("/tmp")),
            "USER" | "UID" | "RANDOM" => Some(Word { sight: Sight::Name, ..Word::plain(&format!("${name}")) }),
            _ => None,
        })
    }

    pub fn set_for_round(&mut self, name: &str, value: Option<Word>) {
        self.set(name, value.filter(|_| self.assignments(name) == 0));
    }

    /// Takes note of what a command assigns.
    pub fn follow(&mut self, words: &[Word], connector: Connector) {
        let declares = words.first().is_some_and(|it| listed("export local readonly", &it.text));
        let assigned: Option<Vec<_>> = words[usize::from(declares)..].iter().map(Word::assignment).collect();
        for (name, value) in assigned.into_iter().flatten() {
            // A second assignment may come before a use, in a loop. `.` is another place after a `cd`.
            let is_sure = matches!(connector, Connector::Then | Connector::And)
                && self.assignments(name) == 1
                && !value.text.starts_with('(')
                && (value.text.split('/').next() != Some(".") || !self.script.contains("cd "));
            self.set(name, is_sure.then_some(value));
        }
        if words.iter().any(|it| listed("read mapfile readarray getopts printf unset declare typeset", &it.text)) {
            for word in words {
                self.set(&word.text, None);
            }
        }
    }

    /// A block may not have run, so what it set is in doubt after it.
    pub fn leave_block(&mut self, outer: Self) {
        for (name, value) in &mut self.values {
            if outer.values.get(name) != Some(value) {
                *value = None;
            }
        }
    }

    fn set(&mut self, name: &str, value: Option<Word>) {
        self.values.insert(name.to_owned(), value.filter(|it| !it.is_opaque()));
    }

    fn assignments(&self, name: &str) -> usize {
        let is_assignment = |at: &usize| {
            let after = &self.script[at + name.len()..];
            !self.script[..*at].ends_with(|it: char| it.is_alphanumeric() || "_-".contains(it))
                && ["=", "+=", "["].iter().any(|sign| after.starts_with(sign))
        };
        self.script.match_indices(name).map(|(at, _)| at).filter(is_assignment).count()
    }
}
