//! The first-use dialog: keep the route, or pick another phase and then its scope.

use serde::{Deserialize, Serialize};

use super::sites::Ground;
use super::{Plugin, Routed, Site};
use crate::language::Sentence;
use crate::routing::{Edit, Route, RowKey, Scope, Table};
use crate::specialist::suggested_phase;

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
    row: Option<RowKey>,
    /// As the first question named it.
    phase: String,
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

enum Next {
    Ask(At),
    Write(Vec<Edit>),
    Later,
}

impl Plugin<'_> {
    /// `answer` is `None` for a dialog that was dismissed or that failed. That, and words that pick nothing, are Later.
    pub fn answer(&mut self, site: &Site, own_model: Option<&str>, step: &Step, answer: Option<&str>) -> Answered {
        let table = self.table();
        let answer = answer.unwrap_or_default().trim();
        let is = |sentence| self.text(sentence, &[]).eq_ignore_ascii_case(answer);
        // A label begins with its phase, and a phase may be typed in as well.
        let typed = answer.split(": ").next().unwrap_or_default();
        let picked = table.phases().into_iter().find(|phase| phase.eq_ignore_ascii_case(typed)).map(str::to_owned);
        let Step { row, phase, at } = step.clone();
        let counts = usize::from(at == At::Route);
        let next = match (at, row, picked) {
            (At::Route, row, _) if is(Sentence::OptionKeep) => Next::Write(vec![Edit::Keep { row, phase }]),
            (At::Route, Some(_), _) if is(Sentence::OptionChange) => Next::Ask(At::Phases { page: 0 }),
            (At::Phases { page }, ..) if is(Sentence::OptionMore) => Next::Ask(At::Phases { page: page + 1 }),
            (At::Route | At::Phases { .. }, Some(_), Some(to)) if table.has_repo_key() => Next::Ask(At::Scope { to }),
            (At::Route | At::Phases { .. }, Some(row), Some(to)) | (At::Scope { to }, Some(row), _)
                if !table.has_repo_key() || is(Sentence::OptionEverywhere) =>
            {
                Next::Write(vec![Edit::Change { row, to, scope: Scope::Everywhere }])
            }
            (At::Scope { to }, Some(row), _) if is(Sentence::OptionThisProject) => {
                // With no row to confirm, every other project would ask again.
                let base = self.holder(&row).filter(|_| table.row(&row).is_none());
                let base = base.map(|it| Edit::Keep { row: Some(row.clone()), phase: suggested_phase(it).to_owned() });
                Next::Write(base.into_iter().chain([Edit::Change { row, to, scope: Scope::Project }]).collect())
            }
            _ => Next::Later,
        };
        self.session.questions_asked += counts;
        match next {
            Next::Write(edits) => Answered::Write(edits),
            Next::Later => Answered::Routed(self.put_off(site, own_model, step)),
            Next::Ask(at) => {
                let dialog = self.question(Step { at, ..step.clone() }, site, own_model, &table);
                Answered::Routed(Routed {
                    dialog: Some(dialog),
                    ..self.route_in(Some(&step.phase), site, own_model, &table)
                })
            }
        }
    }

    /// What to say if a route that the user has just kept is no longer the one that the question named.
    pub fn moved_meanwhile(&self, written: &[Edit]) -> Vec<String> {
        let [Edit::Keep { row: Some(row), phase }] = written else { return Vec::new() };
        let moved = self.table.row(row).filter(|row| row.phase != *phase);
        Vec::from_iter(moved.map(|_| self.text(Sentence::RouteMoved, &[])))
    }

    /// The work runs on what the question named, nothing is written, and this session does not ask again.
    pub fn put_off(&mut self, site: &Site, own_model: Option<&str>, step: &Step) -> Routed {
        match &step.row {
            Some(row) => self.session.put_off.insert(row.clone()),
            None => self.session.put_off_phases.insert(step.phase.clone()),
        };
        self.route_in(Some(&step.phase), site, own_model, &self.table())
    }

    pub(super) fn first_question(
        &self,
        ground: &Ground,
        site: &Site,
        own_model: Option<&str>,
        table: &Table,
    ) -> Dialog {
        let step = Step { row: ground.row.clone(), phase: ground.phase.clone(), at: At::Route };
        self.question(step, site, own_model, table)
    }

    fn question(&self, step: Step, site: &Site, own_model: Option<&str>, table: &Table) -> Dialog {
        let runs_on = |phase: &str| self.route_aloud(&self.resolved(Some(phase), site, own_model, table), own_model);
        let labels = |sentences: &[Sentence]| sentences.iter().map(|sentence| self.text(*sentence, &[])).collect();
        let who = match &step.row {
            Some(row) => self.row_aloud(row),
            None => self.text(Sentence::ThePhase, &[("name", &step.phase)]),
        };
        let (question, options): (_, Vec<String>) = match &step.at {
            At::Route => {
                let offered = [Sentence::OptionLater, Sentence::OptionKeep, Sentence::OptionChange];
                let question = self.text(Sentence::KeepThat, &[("who", &who), ("route", &runs_on(&step.phase))]);
                (question, labels(&offered[..if step.row.is_some() { 3 } else { 2 }]))
            }
            At::Phases { page } => {
                let others: Vec<_> = table.phases().into_iter().filter(|phase| *phase != step.phase).collect();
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
