//! The places where work gets its model and effort: a typed skill, a sub-agent, and a declared phase.

use serde::{Deserialize, Serialize};

use super::{Dialog, Plugin};
use crate::agent::Model;
use crate::dispatch::{DOWN_FOR, PLANNING_PHASE};
use crate::grammar::{UtteranceKind, kind_of};
use crate::routing::{Refusal, Route, RowKey, Table, Want, resolve};
use crate::specialist::{Origin, suggested_phase};

/// Claude Code takes these names everywhere, and turns each into the model that the user's provider serves.
const FAMILIES: [(&str, &str); 4] = [("opus", "Opus"), ("fable", "Fable"), ("sonnet", "Sonnet"), ("haiku", "Haiku")];
const EFFORTS: [&str; 5] = ["low", "medium", "high", "xhigh", "max"];

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Site {
    Skill {
        name: String,
        #[serde(default)]
        is_the_projects: bool,
    },
    /// `model` and `effort` are those that the call itself names.
    SubAgent {
        name: String,
        model: Option<String>,
        effort: Option<String>,
    },
    Phase {
        name: String,
    },
    /// A follow-up stays on the route of the skill in hand.
    Prompt {
        text: String,
    },
}

/// What is `None` stays as Claude Code has it. The route holds if the dialog is not shown or not answered.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Routed {
    pub model: Option<String>,
    pub effort: Option<String>,
    /// For the model that declared a phase.
    pub result: Option<String>,
    pub dialog: Option<Dialog>,
}

/// What a site's route hangs on.
#[derive(Debug, Clone)]
pub(super) struct Ground {
    pub row: Option<RowKey>,
    pub phase: String,
    /// The row does not exist yet, so its phase is only a suggestion.
    is_suggested: bool,
}

impl Plugin<'_> {
    /// `own_model` is what the work would run on unrouted.
    pub fn route(&mut self, site: &Site, own_model: Option<&str>, can_ask: bool) -> Routed {
        let table = self.table();
        let ground = self.ground(site, &table);
        let asked = ground.as_ref().filter(|ground| can_ask && self.is_first_use(ground, &table));
        let dialog = asked.map(|ground| self.first_question(ground, site, own_model, &table));
        let phase = ground.filter(|ground| !ground.is_suggested || dialog.is_some()).map(|ground| ground.phase);
        Routed { dialog, ..self.route_in(phase.as_deref(), site, own_model, &table) }
    }

    pub(super) fn route_in(&mut self, phase: Option<&str>, site: &Site, own: Option<&str>, table: &Table) -> Routed {
        let is_routed = phase.is_some() || names_forbidden_model(site, table);
        let route = if is_routed { self.resolved(phase, site, own, table) } else { Route::default() };
        let mut routed =
            Routed { model: route.model.clone().map(|it| it.id), effort: route.effort.clone(), ..Routed::default() };
        match site {
            Site::SubAgent { name, .. } => {
                self.session.covered |= self.holder(&RowKey::specialist(name)).is_some();
                return routed;
            }
            Site::Skill { name, .. } => self.session.skill = phase.map(|_| name.clone()),
            Site::Prompt { .. } if phase.is_none() => self.session.skill = None,
            Site::Prompt { .. } => {}
            Site::Phase { name } => {
                self.session.covered |= phase == Some(PLANNING_PHASE);
                routed.result = Some(match table.declared_phase(name) {
                    Ok(phase) => format!("The phase is now {phase}, on {}.", self.route_aloud(&route, own)),
                    Err(refusal) => refusal,
                });
            }
        }
        self.session.main_model.clone_from(&routed.model);
        // The session's own spelling may carry a version or a larger context, which the family's name would lose.
        routed.model.take_if(|family| own.is_some_and(|own| own.contains(family.as_str())));
        routed
    }

    /// The next routes step past the model that the main loop was on.
    pub fn rate_limited(&mut self) {
        let now = self.now;
        self.session.down.retain(|(_, until)| now < *until);
        self.session.down.extend(self.session.main_model.take().map(|model| (model, now + DOWN_FOR.as_secs())));
    }

    pub(super) fn ground(&self, site: &Site, table: &Table) -> Option<Ground> {
        if !table.enabled() {
            return None;
        }
        let of_row = |row: RowKey| Some(Ground { phase: table.row(&row)?.phase, row: Some(row), is_suggested: false });
        match site {
            Site::Skill { is_the_projects: true, .. } => None,
            Site::Skill { name, .. } => of_row(RowKey::skill(name)),
            Site::Prompt { text } => {
                let skill = self.session.skill.as_ref().filter(|_| kind_of(text, true) != UtteranceKind::Task)?;
                of_row(RowKey::skill(skill))
            }
            Site::Phase { name } => {
                Some(Ground { row: None, phase: table.declared_phase(name).ok()?.to_owned(), is_suggested: false })
            }
            Site::SubAgent { model: Some(_), .. } if !names_forbidden_model(site, table) => None,
            Site::SubAgent { name, .. } if self.project_defines(name) => None,
            Site::SubAgent { name, .. } => of_row(RowKey::specialist(name)).or_else(|| {
                let row = RowKey::specialist(name);
                let phase = suggested_phase(self.holder(&row)?).to_owned();
                Some(Ground { row: Some(row), phase, is_suggested: true })
            }),
        }
    }

    /// In Claude Code a project's agent takes the place of the user's, which the roster lists beside it.
    fn project_defines(&self, name: &str) -> bool {
        let rows = [RowKey::specialist(name), RowKey::specialist(&format!("project-{name}"))];
        rows.iter().filter_map(|row| self.holder(row)).any(|it| it.origin == Origin::Project && self.is_claudes(it))
    }

    fn is_first_use(&self, Ground { row, phase, .. }: &Ground, table: &Table) -> bool {
        let first_uses = &self.session.first_uses;
        let is_undecided = match row {
            Some(row) => first_uses.is_row_undecided(row, table),
            None => first_uses.is_phase_undecided(phase, table),
        };
        is_undecided && first_uses.may_ask(table, self.gate)
    }

    pub(super) fn resolved(&self, phase: Option<&str>, site: &Site, own_model: Option<&str>, table: &Table) -> Route {
        let (named_model, named_effort) = match site {
            Site::SubAgent { model, effort, .. } => (model.as_deref(), effort.as_deref()),
            _ => (None, None),
        };
        let down = self.session.down.iter().filter(|(_, until)| self.now < *until).map(|(model, _)| model.clone());
        let want = Want {
            agent: "claude",
            offered: &offered(),
            // A named model gets this far only if it is forbidden, and the resolver finds a stand-in for an own one.
            own_model: named_model.or(own_model),
            named_effort,
            phase,
            down: &down.collect::<Vec<_>>(),
            ..Want::default()
        };
        resolve(table, &want).unwrap_or_default()
    }
}

fn names_forbidden_model(site: &Site, table: &Table) -> bool {
    let Site::SubAgent { model: Some(model), .. } = site else { return false };
    let want = Want { agent: "claude", offered: &offered(), named_model: Some(model), ..Want::default() };
    matches!(resolve(table, &want), Err(Refusal::Forbidden { .. }))
}

fn offered() -> [Model; 4] {
    FAMILIES.map(|(id, name)| Model { id: id.into(), name: name.into(), efforts: EFFORTS.map(String::from).into() })
}
