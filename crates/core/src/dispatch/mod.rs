//! Who takes a task: what the user's words assign, and what the entry gate proposes.

mod admission;
pub(crate) mod first_use;
mod members;
mod state;

pub(crate) use admission::{Admission, Admitted, Check, ModelsOffered, Placement, Situation};
pub(crate) use first_use::FirstUse;
pub(crate) use members::Staffing;
pub(crate) use state::DispatchState;

use crate::grammar::{self, Cast, Dispatch};
use crate::routing::{RowKey, RowKind, Table};
use crate::specialist::{Fit, GENERALIST, Kind, Origin, Ranking, Specialist};

/// The phase that "plan it first" declares.
pub const PLANNING_PHASE: &str = "plan";
/// How long a rate-limited model is stepped past.
pub(crate) const DOWN_FOR: std::time::Duration = std::time::Duration::from_secs(15 * 60);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Gate {
    /// Asks the first time that a specialist is proposed.
    #[default]
    Learn,
    /// Has the user validate every task.
    Always,
    /// Proposes nobody.
    Off,
}

/// Whatever is `None` is left to the next step: the gate, the routing table, and at last the agent.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Assignment {
    pub role: Option<RowKey>,
    /// A phase that the user declared. It outranks the role's row.
    pub phase: Option<String>,
    pub model: Option<String>,
    pub effort: Option<String>,
}

impl Assignment {
    /// Takes in a specialist, skill, phase or model that the words name, and returns the request that is left.
    pub fn read(&mut self, words: &str, cast: &Cast) -> String {
        let rest = match grammar::dispatch(words, cast) {
            Some(Dispatch::Assign { specialist, request }) if self.role.is_none() => {
                self.role = Some(RowKey::specialist(&specialist));
                request
            }
            Some(Dispatch::Skill { name, request }) if self.role.is_none() => {
                self.role = Some(RowKey::skill(&name));
                // A command of the agent's own may have the same name, so the slash does not go along.
                request.unwrap_or_else(|| words.trim_start_matches('/').to_owned())
            }
            Some(Dispatch::OnModel { model, effort, request }) if self.model.is_none() => {
                (self.model, self.effort) = (Some(model), effort);
                request
            }
            Some(Dispatch::InPhase { phase, request }) if self.phase.is_none() => {
                self.phase = Some(phase);
                request
            }
            _ => return words.to_owned(),
        };
        self.read(&rest, cast)
    }

    pub fn holder<'a>(&self, roster: &'a [Specialist]) -> Option<&'a Specialist> {
        let role = self.role.as_ref()?;
        let kind = if role.kind == RowKind::Skill { Kind::Skill } else { Kind::Specialist };
        roster.iter().find(|one| one.kind == kind && one.name == role.name)
    }

    /// The role, unless it is a project's own: those offer a prompt and nothing more.
    pub fn row_key(&self, roster: &[Specialist]) -> Option<&RowKey> {
        self.role.as_ref().filter(|_| self.holder(roster).is_some_and(|holder| holder.origin != Origin::Project))
    }

    pub fn phase_in(&self, table: &Table, roster: &[Specialist]) -> Option<String> {
        self.phase.clone().or_else(|| Some(table.row(self.row_key(roster)?)?.phase))
    }
}

/// Whether the runtime table may send a new task to a delegate. A question is not answered with a diff, and a user who
/// validates every route gets the one that they were told.
pub fn may_delegate(task: &str, gate: Gate) -> bool {
    gate != Gate::Always && !grammar::is_question(task)
}

/// The row that a typed name stands for. A specialist comes before a skill of the same name.
pub(crate) fn row_named(name: &str, table: &Table, roster: &[Specialist]) -> Option<RowKey> {
    if let Some(skill) = name.strip_prefix('/') {
        return Some(RowKey::skill(skill.trim_start_matches('/')));
    }
    let known = roster.iter().filter(|one| one.name.eq_ignore_ascii_case(name)).min_by_key(|one| one.kind);
    let in_table = |row: RowKey| table.row(&row).is_some().then_some(row);
    match known {
        Some(one) if one.kind != Kind::Skill => Some(RowKey::specialist(&one.name)),
        // An agent's own specialists have rows, but are not in the roster.
        Some(skill) => in_table(RowKey::specialist(name)).or(Some(RowKey::skill(&skill.name))),
        None => in_table(RowKey::specialist(name)).or_else(|| in_table(RowKey::skill(name))),
    }
}

/// The specialist that the gate puts forward. A narrow lead goes ahead only if the user is going to check it.
pub fn proposal(ranking: &Ranking, gate: Gate) -> Option<RowKey> {
    let first = ranking.candidates.first().map_or(GENERALIST, |first| &first.name);
    match ranking.fit {
        Fit::None => None,
        Fit::Narrow if gate == Gate::Learn => Some(RowKey::specialist(GENERALIST)),
        Fit::Narrow | Fit::Clear => Some(RowKey::specialist(first)),
    }
}
