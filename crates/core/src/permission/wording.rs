//! What a language must supply for actions to be described in it. Each template names its slots.

use super::Danger;
use crate::language::Language;

pub(crate) struct Wording {
    /// How each of the sentences for an action begins, with `{agent}`, and how it ends.
    pub frame: [&'static str; 2],
    /// `{agent}`, `{what}`
    pub run: &'static str,
    pub run_tests: &'static str,
    pub read: &'static str,
    pub search: &'static str,
    pub fetch: &'static str,
    pub tool: &'static str,
    /// `{agent}`, and `{what}`, which is one or more of the next four joined by `and_also`.
    pub change: &'static str,
    /// `{what}`, and for a move `{to}`
    pub create: &'static str,
    pub modify: &'static str,
    pub delete: &'static str,
    pub rename: &'static str,

    /// `{first}`, `{second}`
    pub then: &'static str,
    pub or_else: &'static str,
    pub piped: &'static str,
    pub and: &'static str,
    pub and_also: &'static str,
    /// A variable and its value, and a command and such settings.
    pub set_to: &'static str,
    pub with_settings: &'static str,
    /// `{first}`, `{count}`
    pub and_others: &'static str,

    /// Stand-ins for what is not said in full.
    pub a_command: &'static str,
    pub a_file: &'static str,
    pub some_files: &'static str,
    pub something: &'static str,
    pub its_output: &'static str,
    pub each_match: &'static str,
    pub home: &'static str,
    pub root: &'static str,
    pub this_folder: &'static str,
    pub project_folder: &'static str,
    /// `{what}`
    pub with_message: &'static str,
    /// `{what}`, `{message}`
    pub with_that_message: &'static str,
    /// `{what}`
    pub with_script: &'static str,
    pub with_more: &'static str,

    /// Whole sentences. `{what}`
    pub also_runs: &'static str,
    pub writes: &'static str,
    pub appends: &'static str,
    pub loses_unsaved: &'static str,
    pub reads: &'static str,
    pub runs_in: &'static str,
    pub outside: &'static str,
    pub protected: &'static str,
    pub targets: &'static str,
    pub see_screen: &'static str,
    pub danger: fn(Danger) -> &'static str,

    /// `{what}`
    pub running: &'static str,
    pub editing: &'static str,
    pub creating: &'static str,
    pub deleting: &'static str,
    pub moving: &'static str,
    pub reading: &'static str,
    pub searching: &'static str,
    pub fetching: &'static str,
    pub using: &'static str,

    pub routine_rule: &'static str,
    pub edits_rule: &'static str,
    /// `{command}`
    pub exact_rule: &'static str,
}

impl Wording {
    pub fn of(language: Language) -> &'static Self {
        language.pack().actions
    }
}
