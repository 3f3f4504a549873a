//! The entry gate: takes a request from accepted to ready, by way of a specialist and at most one question.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::Room;
use super::interview::Interview;
use crate::agent::ECHO;
use crate::dispatch::{Assignment, FIRST_USE_QUESTIONS, Gate, PLANNING_PHASE, proposal};
use crate::effect::{DispatchOrder, Effect};
use crate::grammar::{self, Cast, UtteranceKind};
use crate::input::DispatchNews;
use crate::memory::{Purpose, Request};
use crate::question::Subject;
use crate::routing::{self, Edit, RowKey, Table};
use crate::specialist::{Origin, Ranking, Specialist};
use crate::time::Time;

/// How long a request waits for a starting agent to list its models.
const AGENT_PATIENCE: Duration = Duration::from_secs(20);

#[derive(Debug, Default)]
pub(super) struct Gatekeeper {
    pub table: Table,
    pub roster: Vec<Specialist>,
    pub cast: Cast,
    pub pending: Option<Pending>,
    pub interview: Option<Interview>,
    /// The last task.
    pub in_hand: Option<Request>,
    /// Each agent's last task had this, and so do its follow-ups.
    pub assigned: BTreeMap<String, Assignment>,
    /// Rows, and phases, that this run does not ask about again.
    pub put_off: BTreeSet<RowKey>,
    pub put_off_phases: BTreeSet<String>,
    /// "/route on" or "off", for this run.
    pub enabled: Option<bool>,
    /// The id of the model that each agent stays on, for this run.
    pub pinned: BTreeMap<String, String>,
    /// The room is only explaining itself, so nothing gets through.
    pub is_rehearsing: bool,
    questions_asked: usize,
    /// Rate-limited models, and until when.
    pub down: Vec<(String, Time)>,
}

#[derive(Debug)]
pub(super) struct Pending {
    pub request: Request,
    pub waiting: Waiting,
    /// Other specialists who might fit, best first.
    pub runners_up: Vec<String>,
    /// The gate chose the specialist, and the user has yet to hear who.
    pub proposed: bool,
    /// No further question is asked about it.
    pub settled: bool,
    /// What the open question about its route said.
    pub stated: Option<Stated>,
    /// The user's "keep", while the table is read again to see that it still says the same.
    pub keeping: Option<Edit>,
    pub follows_up: bool,
    reread: bool,
    agent_deadline: Time,
}

#[derive(Debug, PartialEq)]
pub(super) struct Stated {
    pub phase: Option<String>,
    pub definition: Option<routing::Definition>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Waiting {
    Nothing,
    Host,
    Search,
    Agent,
    User,
}

impl Gatekeeper {
    pub fn is_busy(&self) -> bool {
        self.pending.is_some() || self.interview.is_some()
    }

    pub fn forget_tasks(&mut self) {
        (self.in_hand, self.assigned) = Default::default();
    }

    pub fn for_another_room(self) -> Self {
        Self { pending: None, interview: None, in_hand: None, assigned: BTreeMap::new(), ..self }
    }

    /// The models that are being stepped past.
    pub fn models_down(&self, now: Time) -> Vec<String> {
        self.down.iter().filter(|(_, until)| now < *until).map(|(model, _)| model.clone()).collect()
    }

    pub fn agent_deadline(&self) -> Option<Time> {
        self.pending.as_ref().filter(|it| it.waiting == Waiting::Agent).map(|it| it.agent_deadline)
    }
}

impl Room {
    /// To be called when the roster, the table or the models on offer have changed.
    pub(super) fn recast(&mut self) {
        let Gatekeeper { table, roster, .. } = &self.gate;
        let offered = self.conversations.offered_models().flat_map(|model| [&model.id, &model.name]);
        self.gate.cast =
            Cast::new(roster, &table.phases(), offered.chain(table.forbidden_models()).map(String::as_str));
    }

    pub(super) fn agent_for(&self, request: &Request) -> String {
        request.agent.clone().unwrap_or_else(|| self.current_agent())
    }

    /// Every request that may start comes through here.
    pub(super) fn admit(&mut self, mut request: Request) {
        let agent = self.agent_for(&request);
        let is_gated = self.setup.gate != Gate::Off && agent != ECHO && request.purpose != Purpose::Research;
        let has_past = !self.history.exchanges.is_empty();
        let is_unassigned = request.assignment == Assignment::default() && !request.begun;
        let follows_up = is_unassigned
            && match request.purpose {
                Purpose::Work => grammar::kind_of(gist(&request), has_past) != UtteranceKind::Task,
                Purpose::Plan | Purpose::Research | Purpose::Team => false,
                Purpose::Revise | Purpose::Discuss | Purpose::Draft => true,
            };
        if request.purpose == Purpose::Team || (!follows_up && self.is_errand(&request)) {
            return self.start_team(request);
        }
        let assignment = &mut request.assignment;
        if follows_up {
            *assignment = self.gate.assigned.get(&agent).cloned().unwrap_or_default();
        } else if is_gated && request.purpose == Purpose::Plan && assignment.role.is_none() {
            assignment.phase.get_or_insert_with(|| PLANNING_PHASE.to_owned());
        }
        let settled = follows_up || request.begun;
        let needs_match = is_gated && !settled && assignment.role.is_none() && assignment.phase.is_none();
        if needs_match {
            self.out.push(Effect::Dispatch(DispatchOrder::Rank { task: gist(&request).to_owned(), asked: false }));
        }
        self.gate.pending = Some(Pending {
            request,
            waiting: if needs_match { Waiting::Host } else { Waiting::Nothing },
            runners_up: Vec::new(),
            proposed: false,
            settled,
            stated: None,
            keeping: None,
            follows_up,
            reread: false,
            agent_deadline: self.now + AGENT_PATIENCE,
        });
        self.search_for_pending();
        self.advance_gate();
    }

    pub(super) fn dispatch_news(&mut self, news: DispatchNews) {
        match news {
            DispatchNews::Roster(roster) => {
                self.gate.roster = roster;
                self.recast();
            }
            DispatchNews::Table(table) => self.set_table(*table),
            DispatchNews::Ranked { ranking, asked: true } => self.say_who_fits(&ranking),
            DispatchNews::Ranked { ranking, asked: false } => self.ranked(&ranking),
            DispatchNews::Reread => self.reread(),
            DispatchNews::Written(result) => self.written(result),
            DispatchNews::Saved(result) => self.specialist_saved(result),
            DispatchNews::Problems(lines) => self.emit(crate::event::Event::Note { text: lines.join("\n") }),
        }
    }

    pub(super) fn set_table(&mut self, table: Table) {
        self.gate.table = match self.gate.enabled {
            Some(enabled) => table.after(&Edit::Enabled(enabled)),
            None => table,
        };
        self.recast();
    }

    pub(super) fn resume_gate(&mut self, from: Waiting) {
        if let Some(pending) = self.gate.pending.as_mut().filter(|pending| pending.waiting == from) {
            pending.waiting = Waiting::Nothing;
        }
    }

    pub(super) fn ranked(&mut self, ranking: &Ranking) {
        let can_ask = !self.is_unattended();
        let Some(pending) = self.gate.pending.as_mut().filter(|pending| pending.waiting == Waiting::Host) else {
            return;
        };
        let role = proposal(ranking, self.setup.gate);
        let names = ranking.candidates.iter().map(|candidate| candidate.name.clone());
        pending.runners_up = names.filter(|name| role.as_ref().is_none_or(|role| role.name != *name)).collect();
        (pending.proposed, pending.waiting) = (role.is_some(), Waiting::Nothing);
        pending.request.assignment.role = role;
        if !pending.proposed && can_ask {
            self.ask_no_fit();
        }
    }

    /// The request may name a model that its agent had not listed when the words came.
    pub(super) fn read_pending_again(&mut self) {
        let Some(mut pending) = self.gate.pending.take_if(|it| it.waiting == Waiting::Agent && !it.settled) else {
            return;
        };
        let Request { text, assignment, .. } = &mut pending.request;
        *text = assignment.read(text, &self.gate.cast);
        self.gate.pending = Some(pending);
    }

    /// Takes the waiting request as far as it can go now.
    pub(super) fn advance_gate(&mut self) {
        if self.gate.is_rehearsing {
            return;
        }
        self.read_pending_again();
        let Some(pending) =
            self.gate.pending.as_ref().filter(|it| matches!(it.waiting, Waiting::Nothing | Waiting::Agent))
        else {
            return;
        };
        let (request, deadline, reread) = (pending.request.clone(), pending.agent_deadline, pending.reread);
        let agent = self.agent_for(&request);
        self.conversation_with(&agent, None);
        let is_routed = request.assignment != Assignment::default() || self.gate.pinned.contains_key(&agent);
        let is_starting = self.conversations.get(&agent).is_some_and(|conversation| conversation.is_starting());
        let (first_use, validation) = (self.is_first_use(), self.needs_validation());
        let Some(pending) = &mut self.gate.pending else { return };
        if is_routed && is_starting && self.now < deadline {
            pending.waiting = Waiting::Agent;
        } else if first_use && !reread {
            // Another process may have decided meanwhile.
            (pending.reread, pending.waiting) = (true, Waiting::Host);
            self.out.push(Effect::Dispatch(DispatchOrder::Reread { roster: false }));
        } else if first_use || validation {
            self.gate.questions_asked += usize::from(first_use || self.setup.gate == Gate::Learn);
            self.ask_route(first_use);
        } else if let Some(pending) = self.gate.pending.take() {
            self.pass(pending);
        }
    }

    fn may_ask_first_use(&self, pending: &Pending) -> bool {
        let has_questions_left = self.setup.gate != Gate::Learn || self.gate.questions_asked < FIRST_USE_QUESTIONS;
        let is_put_off = pending.request.assignment.role.as_ref().is_some_and(|role| self.gate.put_off.contains(role));
        !pending.settled && !self.is_unattended() && self.gate.table.may_ask() && has_questions_left && !is_put_off
    }

    /// Whether the waiting request's row, or the phase that it declares, has yet to be endorsed.
    fn is_first_use(&self) -> bool {
        let Gatekeeper { table, roster, put_off_phases, .. } = &self.gate;
        let Some(pending) = self.gate.pending.as_ref().filter(|it| self.may_ask_first_use(it)) else { return false };
        let assignment = &pending.request.assignment;
        let is_undecided = match (&assignment.phase, assignment.row_key(roster)) {
            (Some(phase), _) => !table.phase_decided(phase) && !put_off_phases.contains(phase),
            (None, Some(key)) => table.row(key).is_none_or(|row| !row.decided),
            (None, None) => false,
        };
        is_undecided
            && assignment.model.is_none()
            && !self.gate.pinned.contains_key(&self.agent_for(&pending.request))
            && table.enabled()
            && self.is_installed(&self.agent_for(&pending.request))
    }

    /// Whether the gate's proposal needs the user's word, apart from any question about its route.
    fn needs_validation(&self) -> bool {
        let Some(pending) = self.gate.pending.as_ref().filter(|it| it.proposed && !it.settled) else { return false };
        let is_the_projects =
            pending.request.assignment.holder(&self.gate.roster).is_some_and(|it| it.origin == Origin::Project);
        match self.setup.gate {
            Gate::Always => self.setup.front != super::Front::Headless,
            Gate::Learn | Gate::Off => is_the_projects && self.may_ask_first_use(pending),
        }
    }

    /// Takes back the request that waits at the gate, with any question or interview about it.
    pub(super) fn abandon_pending(&mut self) -> Option<Request> {
        self.withdraw_questions(|subject| matches!(subject, Subject::Dispatch(_)));
        self.gate.interview = None;
        self.gate.pending.take().map(|pending| pending.request)
    }
}

/// The user's own words, without a plan or remarks that were added below them.
pub(super) fn gist(request: &Request) -> &str {
    request.text.split("\n\n").next().unwrap_or_default()
}
