//! A room's rules of dispatch, for a session in Claude Code's own terminal.
//!
//! Each hook is a new process, so all that lasts from one to the next is in [`Session`].

mod dialog;
mod gate;
mod sites;

use std::ops::Range;
use std::path::Path;

pub use dialog::{Answered, Dialog, Step};
pub use gate::{CONTINUATION, Mod, Remark, users_words};
use serde::{Deserialize, Serialize};
pub use sites::{Routed, Site};

use crate::dispatch::Gate;
use crate::dispatch::first_use::FirstUses;
use crate::grammar::RouteCommand;
use crate::language::{Language, Sentence};
use crate::routing::{Edit, RowKey, RowKind, Scope, Table, show, show_pending};
use crate::speakable::sentences;
use crate::specialist::Specialist;

/// How much of a finished turn is spoken.
const SENTENCES_SPOKEN: usize = 2;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Session {
    /// "/route on" or "off".
    enabled: Option<bool>,
    #[serde(flatten)]
    first_uses: FirstUses,
    /// The typed skill that the task in hand runs on.
    skill: Option<String>,
    /// What the main loop was last routed to.
    main_model: Option<String>,
    /// Rate-limited models, and until when, in seconds of the caller's clock.
    down: Vec<(String, u64)>,
    has_task: bool,
    /// The task in hand has a specialist, a skill or a plan.
    covered: bool,
    reminder_due: bool,
    commands: Vec<Range<u64>>,
    told_of_fallback: bool,
}

pub struct Plugin<'a> {
    pub session: &'a mut Session,
    pub table: &'a Table,
    /// Their prompts are not needed.
    pub roster: &'a [Specialist],
    /// Where the user keeps Claude Code's files, if not in `.claude`.
    pub claude_folder: Option<&'a Path>,
    pub gate: Gate,
    pub language: Language,
    /// In seconds.
    pub now: u64,
}

/// What a `/route` line comes to.
#[derive(Debug, Clone, PartialEq)]
pub enum Obeyed {
    Shown(String),
    /// The text is for when the edit has been written.
    Write(Edit, String),
    Reload(String),
    Check,
}

/// What Claude Code has to say aloud.
#[derive(Debug, Clone, Copy)]
pub enum News<'a> {
    Finished(&'a str),
    Asks(&'a str),
    AwaitsPermission,
}

impl Plugin<'_> {
    pub fn obey(&mut self, arguments: &str) -> Obeyed {
        let (table, changed) = (self.table(), self.text(Sentence::RoutingChanged, &[]));
        match RouteCommand::typed(arguments) {
            RouteCommand::Show => Obeyed::Shown(show(&table)),
            RouteCommand::Pending => Obeyed::Shown(show_pending(&table, &self.session.first_uses.rows_put_off())),
            RouteCommand::Enabled(enabled) => {
                self.session.enabled = Some(enabled);
                Obeyed::Shown(self.text(if enabled { Sentence::RoutingOn } else { Sentence::RoutingOff }, &[]))
            }
            RouteCommand::Ask(ask) => Obeyed::Write(Edit::Ask(ask), changed),
            RouteCommand::Forget(name) => Obeyed::Write(Edit::Forget(name.as_str().into()), changed),
            RouteCommand::Set { name, phase, project } => {
                match crate::dispatch::row_named(&name, &table, self.roster) {
                    Some(row) => {
                        let scope = if project { Scope::Project } else { Scope::Everywhere };
                        Obeyed::Write(Edit::Change { row, to: phase, scope }, changed)
                    }
                    None => Obeyed::Shown(self.text(Sentence::NoSuchSpecialist, &[("name", &name)])),
                }
            }
            RouteCommand::Reload => Obeyed::Reload(self.text(Sentence::Reloaded, &[])),
            RouteCommand::Check => Obeyed::Check,
            RouteCommand::Usage | RouteCommand::Model(_) => Obeyed::Shown(RouteCommand::USAGE.to_owned()),
        }
    }

    /// The table, with this session's own switch.
    fn table(&self) -> Table {
        self.session.enabled.map_or_else(|| self.table.clone(), |enabled| self.table.after(&Edit::Enabled(enabled)))
    }

    fn holder(&self, row: &RowKey) -> Option<&Specialist> {
        crate::dispatch::Assignment { role: Some(row.clone()), ..Default::default() }.holder(self.roster)
    }

    fn row_aloud(&self, row: &RowKey) -> String {
        let sentence = if row.kind == RowKind::Skill { Sentence::TheSkill } else { Sentence::TheSubAgent };
        self.text(sentence, &[("name", &row.name)])
    }

    fn text(&self, sentence: Sentence, slots: &[(&str, &str)]) -> String {
        sentence.with(self.language, slots)
    }
}

impl News<'_> {
    /// `project` tells one terminal from another.
    pub fn spoken(self, project: &str, language: Language) -> String {
        let (sentence, words) = match self {
            Self::Finished(answer) => (Sentence::TerminalFinished, answer),
            Self::Asks(question) => (Sentence::TerminalAsks, question),
            Self::AwaitsPermission => (Sentence::TerminalAwaitsPermission, ""),
        };
        let opening: Vec<_> = sentences(words, language).into_iter().take(SENTENCES_SPOKEN).collect();
        let said = sentence.with(language, &[("project", project), ("words", &opening.join(" "))]);
        crate::memory::clip(said.trim(), crate::visit::MAX_SAID)
    }
}
