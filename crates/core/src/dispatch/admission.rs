//! Who takes a request, on what, and whether the user is asked first. It only computes, so that a task and an
//! explanation cannot disagree.

use std::collections::BTreeMap;

use super::{Assignment, DispatchState, Gate, PLANNING_PHASE, may_delegate, proposal};
use crate::agent::{ECHO, Model, Profile};
use crate::grammar;
use crate::grammar::UtteranceKind;
use crate::memory::{Purpose, Request};
use crate::routing::{Refusal, Route, Terms, Want, Work, resolve};
use crate::specialist::{Fit, Origin, Ranking, Specialist};
use crate::time::Time;

/// Where a task's requests have gone so far.
#[derive(Debug, Default)]
pub(crate) struct Placement {
    /// The agent that the user switched to.
    pub sticky: Option<String>,
    /// The last request that was no follow-up.
    pub in_hand: Option<Request>,
    /// Each agent's last such request had this, and so do its follow-ups.
    pub assigned: BTreeMap<String, Assignment>,
}

impl Placement {
    pub fn agent<'a>(&'a self, default: &'a str) -> &'a str {
        self.sticky.as_deref().unwrap_or(default)
    }

    pub fn forget_requests(&mut self) {
        (self.in_hand, self.assigned) = Default::default();
    }
}

/// All that admission depends on, beside the request.
#[derive(Clone, Copy)]
pub(crate) struct Situation<'a> {
    pub dispatch: &'a DispatchState,
    pub agents: &'a [Profile],
    pub default_agent: &'a str,
    pub placement: &'a Placement,
    pub last_answer: Option<&'a str>,
    pub is_unattended: bool,
    pub is_headless: bool,
    pub now: Time,
}

/// What a running agent has listed. Empty for one that has not.
#[derive(Debug, Clone, Default)]
pub(crate) struct ModelsOffered {
    pub models: Vec<Model>,
    /// What a prompt that names no model runs on.
    pub own: Option<String>,
}

impl ModelsOffered {
    pub const NONE: &Self = &Self { models: Vec::new(), own: None };

    pub fn own_name(&self) -> Option<&str> {
        let own = self.own.as_deref()?;
        Some(self.models.iter().find(|model| model.id == own).map_or(own, |model| &model.name))
    }
}

#[derive(Debug)]
pub(crate) enum Admitted {
    /// To a team, or to the delegate that the runtime table chooses.
    Team(Request),
    Agent(Admission),
}

/// A request on its way to one agent.
#[derive(Debug)]
pub(crate) struct Admission {
    pub request: Request,
    pub follows_up: bool,
    /// No further question is asked about it.
    pub is_settled: bool,
    /// The gate chose the specialist, and the user has yet to hear who.
    pub is_proposed: bool,
    /// Other specialists who might fit, best first.
    pub runners_up: Vec<String>,
}

/// What the user is asked before a request starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Check {
    /// Its row, or the phase that it declares, has yet to be endorsed.
    FirstUse,
    /// The gate's proposal needs the user's word.
    Validation,
}

impl Admission {
    /// For a request that gets no specialist, no team and no question.
    pub fn settled(request: Request) -> Self {
        Self { request, follows_up: false, is_settled: true, is_proposed: false, runners_up: Vec::new() }
    }

    pub fn is_unassigned(&self) -> bool {
        self.request.assignment.role.is_none() && self.request.assignment.phase.is_none()
    }

    pub fn propose(&mut self, ranking: &Ranking, dispatch: &DispatchState) {
        let mut ranking = ranking.clone();
        if grammar::agrees_to_change(self.request.gist()) {
            let holder = |name: &str| dispatch.roster().iter().find(|one| one.name == name);
            let may_change = |name: &str| !holder(name).is_some_and(Specialist::forbids_changes);
            // "Yes, fix it" names no trade, but is work for a developer all the same.
            let is_vague = grammar::kind_of(self.request.gist(), true) != UtteranceKind::Task;
            if ranking.candidates.first().is_some_and(|first| !may_change(&first.name))
                || (is_vague && ranking.fit == Fit::None)
            {
                ranking.fit = Fit::Narrow;
                ranking.candidates.retain(|candidate| may_change(&candidate.name));
            }
        }
        let role = proposal(&ranking, dispatch.gate());
        let names = ranking.candidates.iter().map(|candidate| candidate.name.clone());
        self.runners_up = names.filter(|name| role.as_ref().is_none_or(|role| role.name != *name)).collect();
        self.is_proposed = role.is_some();
        self.request.assignment.role = role;
    }
}

impl<'a> Situation<'a> {
    pub fn agent_for<'b>(&self, request: &'b Request) -> &'b str
    where
        'a: 'b,
    {
        request.agent.as_deref().unwrap_or(self.placement.agent(self.default_agent))
    }

    /// Every request that may start comes through here.
    pub fn admit(&self, mut request: Request) -> Admitted {
        let follows_up = request.assignment == Assignment::default()
            && !request.begun
            && match request.purpose {
                Purpose::Work => !self.is_new_task(&request) && self.outgrown_role(&request).is_none(),
                Purpose::Plan | Purpose::Research | Purpose::Team => false,
                Purpose::Revise | Purpose::Discuss | Purpose::Draft => true,
            };
        if request.purpose == Purpose::Team || (!follows_up && self.is_delegated(&request)) {
            return Admitted::Team(request);
        }
        if follows_up {
            request.assignment = self.placement.assigned.get(self.agent_for(&request)).cloned().unwrap_or_default();
        } else if self.is_gated(&request) && request.purpose == Purpose::Plan && request.assignment.role.is_none() {
            request.assignment.phase.get_or_insert_with(|| PLANNING_PHASE.to_owned());
        }
        let is_settled = follows_up || request.begun;
        Admitted::Agent(Admission { request, follows_up, is_settled, is_proposed: false, runners_up: Vec::new() })
    }

    /// Whether the specialists are to be ranked for it.
    pub fn wants_ranking(&self, admission: &Admission) -> bool {
        self.is_gated(&admission.request) && !admission.is_settled && admission.is_unassigned()
    }

    /// Whether its route depends on the models that its agent lists.
    pub fn wants_models(&self, request: &Request) -> bool {
        request.assignment != Assignment::default() || self.dispatch.pinned(self.agent_for(request)).is_some()
    }

    pub fn check(&self, admission: &Admission) -> Option<Check> {
        let (dispatch, request) = (self.dispatch, &admission.request);
        let (table, first_uses, assignment) = (dispatch.table(), dispatch.first_uses(), &request.assignment);
        let is_put_off = assignment.role.as_ref().is_some_and(|role| first_uses.is_put_off(role));
        let may_ask = !self.is_unattended && first_uses.may_ask(table, dispatch.gate()) && !is_put_off;
        let is_undecided = match (&assignment.phase, assignment.row_key(dispatch.roster())) {
            (Some(phase), _) => first_uses.is_phase_undecided(phase, table),
            (None, row) => row.is_some_and(|row| first_uses.is_row_undecided(row, table)),
        };
        let agent = self.agent_for(request);
        let follows_table = table.enabled() && self.named_model(request, agent).is_none();
        let is_installed = self.agents.iter().any(|profile| profile.name == agent && profile.installed);
        let is_validated = match dispatch.gate() {
            Gate::Always => !self.is_headless,
            Gate::Learn | Gate::Off => {
                may_ask && dispatch.holder(request).is_some_and(|it| it.origin == Origin::Project)
            }
        };
        match () {
            () if admission.is_settled => None,
            () if may_ask && is_undecided && follows_table && is_installed => Some(Check::FirstUse),
            () => (admission.is_proposed && is_validated).then_some(Check::Validation),
        }
    }

    /// The route of a request in the phase that its assignment gives it.
    pub fn route(&self, request: &Request, offered: &ModelsOffered) -> Result<Route, Refusal> {
        self.route_in(self.dispatch.phase_of(request).as_deref(), request, offered)
    }

    pub fn route_in(&self, phase: Option<&str>, request: &Request, offered: &ModelsOffered) -> Result<Route, Refusal> {
        let (agent, is_off) = (self.agent_for(request), self.dispatch.gate() == Gate::Off);
        if is_off && !self.wants_models(request) {
            return Ok(Route::default());
        }
        // A follow-up stays on the model of its task.
        let in_hand = self.placement.in_hand.as_ref().filter(|task| task.agent.as_deref() == Some(agent));
        let task = if request.purpose == Purpose::Work && self.is_new_task(request) { Some(request) } else { in_hand };
        let task = task.filter(|task| task.purpose == Purpose::Work && !is_off).map(|task| task.text.as_str());
        let want = Want {
            phase,
            down: &self.dispatch.models_down(self.now),
            work: Work { task, ..self.work(request) },
            ..self.want(request, agent, offered)
        };
        let route = resolve(self.dispatch.table(), &want)?;
        if route.agent == agent {
            return Ok(route);
        }
        // What may be delegated never comes this far: this is a question, a follow-up or the like.
        resolve(self.dispatch.table(), &Want { work: Work { is_placed: true, ..want.work }, ..want })
    }

    /// What the request asks of an agent that has listed these models.
    pub(super) fn want<'b>(&'b self, request: &'b Request, agent: &'b str, offered: &'b ModelsOffered) -> Want<'b> {
        Want {
            agent,
            offered: &offered.models,
            own_model: offered.own.as_deref(),
            named_model: self.named_model(request, agent),
            named_effort: request.assignment.effort.as_deref(),
            ..Want::default()
        }
    }

    /// The model that the request itself names, or else the one that `agent` stays on.
    fn named_model<'b>(&'b self, request: &'b Request, agent: &str) -> Option<&'b str> {
        request.assignment.model.as_deref().or(self.dispatch.pinned(agent))
    }

    pub(super) fn work<'b>(&'b self, request: &'b Request) -> Work<'b> {
        let is_placed = request.agent.is_some() || self.placement.sticky.is_some();
        Work { task: Some(&request.text), agents: self.agents, is_placed, ..Work::default() }
    }

    fn is_new_task(&self, request: &Request) -> bool {
        request.slash_command().is_none()
            && grammar::kind_of(request.gist(), self.last_answer.is_some()) == UtteranceKind::Task
            && !self.last_answer.is_some_and(|answer| grammar::asks_about(request.gist(), answer))
    }

    /// The role of the task in hand, if it forbids what this follow-up asks for.
    pub fn outgrown_role(&self, request: &Request) -> Option<&'a Specialist> {
        let holder = self.placement.assigned.get(self.agent_for(request))?.holder(self.dispatch.roster())?;
        (request.purpose == Purpose::Work && grammar::agrees_to_change(request.gist()) && holder.forbids_changes())
            .then_some(holder)
    }

    fn is_gated(&self, request: &Request) -> bool {
        self.dispatch.gate() != Gate::Off && self.agent_for(request) != ECHO && request.purpose != Purpose::Research
    }

    fn is_delegated(&self, request: &Request) -> bool {
        let (table, is_new) = (self.dispatch.table(), request.purpose == Purpose::Work && !request.begun);
        if !is_new || !table.delegates() || !may_delegate(&request.text, self.dispatch.gate()) {
            return false;
        }
        let agent = self.agent_for(request);
        let want =
            Want { agent, named_model: self.named_model(request, agent), work: self.work(request), ..Want::default() };
        resolve(table, &want).is_ok_and(|route| matches!(route.terms, Terms::Delegate { .. }))
    }
}
