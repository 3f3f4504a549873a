//! The first-use dialog as Claude Code shows it: labels, and pages of phases.

use serde::{Deserialize, Serialize};

use super::sites::Ground;
use super::{Plugin, Routed, Site};
use crate::dispatch::first_use::{FirstUse, Next, Pick};
use crate::language::Sentence;
use crate::routing::{Edit, Route, Scope, Table};

/// Claude Code shows four options at most, and one leads to the next page.
const PHASES_PER_PAGE: usize = 3;

/// Later always comes first, so that a stray Enter writes nothing.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Dialog {
    pub question: String,
    pub options: Vec<String>,
    /// Comes back with the answer.
    pub step: Step,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    /// As the first question named it.
    #[serde(flatten)]
    asked: FirstUse,
    at: At,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
enum At {
    Route,
    Phases { page: usize },
    Scope { to: String },
}

#[derive(Debug, Clone, PartialEq)]
pub enum Answered {
    /// The work's route, and any further question.
    Routed(Routed),
    /// Write these, then ask for the route again. If they cannot be written, the answer is Later.
    Write(Vec<Edit>),
}

impl Plugin<'_> {
    /// `answer` is `None` for a dialog that was dismissed or that failed. That, and words that pick nothing, are Later.
    pub fn answer(&mut self, site: &Site, own_model: Option<&str>, step: &Step, answer: Option<&str>) -> Answered {
        let table = self.table();
        let answer = answer.unwrap_or_default().trim();
        let labels = [
            Sentence::OptionKeep,
            Sentence::OptionChange,
            Sentence::OptionMore,
            Sentence::OptionEverywhere,
            Sentence::OptionThisProject,
        ];
        let [is_keep, is_change, is_more, is_everywhere, is_this_project] =
            labels.map(|label| self.text(label, &[]).eq_ignore_ascii_case(answer));
        // A label begins with its phase, and a phase may be typed in as well.
        let typed = answer.split(": ").next().unwrap_or_default();
        let picked = table.phases().into_iter().find(|phase| phase.eq_ignore_ascii_case(typed)).map(str::to_owned);
        let Step { asked, at } = step;
        if *at == At::Route {
            self.session.first_uses.count_question();
        }
        let pick = match (at, picked) {
            (At::Route, _) if is_keep => Pick::Keep,
            (At::Route, _) if is_change && asked.row.is_some() => {
                return self.ask(At::Phases { page: 0 }, site, own_model, step);
            }
            (At::Phases { page }, _) if is_more => {
                return self.ask(At::Phases { page: page + 1 }, site, own_model, step);
            }
            (At::Route | At::Phases { .. }, Some(to)) => Pick::Phase(to, None),
            (At::Scope { to }, _) if is_everywhere => Pick::Phase(to.clone(), Some(Scope::Everywhere)),
            (At::Scope { to }, _) if is_this_project => Pick::Phase(to.clone(), Some(Scope::Project)),
            _ => return Answered::Routed(self.put_off(site, own_model, step)),
        };
        match asked.after(pick, &table, asked.row.as_ref().and_then(|row| self.holder(row))) {
            Next::Write(edits) => Answered::Write(edits),
            Next::AskScope(to) => self.ask(At::Scope { to }, site, own_model, step),
            Next::Once(_) => Answered::Routed(self.put_off(site, own_model, step)),
        }
    }

    fn ask(&mut self, at: At, site: &Site, own_model: Option<&str>, step: &Step) -> Answered {
        let table = self.table();
        let dialog = Some(self.question(Step { at, ..step.clone() }, site, own_model, &table));
        Answered::Routed(Routed { dialog, ..self.route_in(Some(&step.asked.phase), site, own_model, &table) })
    }

    /// What to say if a route that the user has just kept is no longer the one that the question named.
    pub fn moved_meanwhile(&self, written: &[Edit]) -> Vec<String> {
        let [Edit::Keep { row: Some(row), phase }] = written else { return Vec::new() };
        let moved = self.table.row(row).filter(|row| row.phase != *phase);
        Vec::from_iter(moved.map(|_| self.text(Sentence::RouteMoved, &[])))
    }

    /// The work runs on what the question named, nothing is written, and this session does not ask again.
    pub fn put_off(&mut self, site: &Site, own_model: Option<&str>, step: &Step) -> Routed {
        match &step.asked.row {
            Some(row) => self.session.first_uses.put_off_row(row.clone()),
            None => self.session.first_uses.put_off_phase(step.asked.phase.clone()),
        }
        self.route_in(Some(&step.asked.phase), site, own_model, &self.table())
    }

    pub(super) fn first_question(
        &self,
        ground: &Ground,
        site: &Site,
        own_model: Option<&str>,
        table: &Table,
    ) -> Dialog {
        let step = Step { asked: FirstUse { row: ground.row.clone(), phase: ground.phase.clone() }, at: At::Route };
        self.question(step, site, own_model, table)
    }

    fn question(&self, step: Step, site: &Site, own_model: Option<&str>, table: &Table) -> Dialog {
        let runs_on = |phase: &str| self.route_aloud(&self.resolved(Some(phase), site, own_model, table), own_model);
        let labels = |sentences: &[Sentence]| sentences.iter().map(|sentence| self.text(*sentence, &[])).collect();
        let who = match &step.asked.row {
            Some(row) => self.row_aloud(row),
            None => self.text(Sentence::ThePhase, &[("name", &step.asked.phase)]),
        };
        let (question, options): (_, Vec<String>) = match &step.at {
            At::Route => {
                let offered = [Sentence::OptionLater, Sentence::OptionKeep, Sentence::OptionChange];
                let question = self.text(Sentence::KeepThat, &[("who", &who), ("route", &runs_on(&step.asked.phase))]);
                (question, labels(&offered[..if step.asked.row.is_some() { 3 } else { 2 }]))
            }
            At::Phases { page } => {
                let others: Vec<_> = table.phases().into_iter().filter(|phase| *phase != step.asked.phase).collect();
                let pages: Vec<_> = others.chunks(PHASES_PER_PAGE).collect();
                let shown = pages.iter().cycle().nth(page % pages.len().max(1)).copied().unwrap_or_default();
                let mut options: Vec<_> = shown.iter().map(|phase| format!("{phase}: {}", runs_on(phase))).collect();
                // First, for the same reason as Later.
                options.insert(0, self.text(Sentence::OptionMore, &[]));
                (self.text(Sentence::WhichPhase, &[("phases", &others.join(", "))]), options)
            }
            At::Scope { to } => {
                let question = self.text(Sentence::ScopeOf, &[("who", &who), ("route", &runs_on(to))]);
                let options = labels(&[Sentence::OptionLater, Sentence::OptionEverywhere, Sentence::OptionThisProject]);
                (format!("{question} {}", self.text(Sentence::WhichScope, &[])), options)
            }
        };
        Dialog { question, options, step }
    }

    pub(super) fn route_aloud(&self, route: &Route, own_model: Option<&str>) -> String {
        route.aloud(own_model, "Claude", self.language)
    }
}
