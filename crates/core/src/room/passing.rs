//! The far side of the gate: the route that a request runs on, and its launch.

use super::Room;
use super::gate::{Pending, gist};
use crate::dispatch::{Assignment, DOWN_FOR, Gate};
use crate::grammar::{self, UtteranceKind};
use crate::language::Sentence;
use crate::memory::{Purpose, Request};
use crate::routing::{self, Refusal, Route, Want};
use crate::specialist::spoken_name;

impl Room {
    /// The one place where a route is decided.
    pub(super) fn route_of(&self, request: &Request, phase: Option<&str>) -> Result<Route, Refusal> {
        let (agent, assignment) = (self.agent_for(request), &request.assignment);
        let named_model = self.named_model(request, &agent);
        if self.setup.gate == Gate::Off && *assignment == Assignment::default() && named_model.is_none() {
            return Ok(Route::default());
        }
        let conversation = self.conversations.get(&agent);
        // A follow-up stays on the model of its task.
        let has_past = !self.history.exchanges.is_empty();
        let is_task =
            request.purpose == Purpose::Work && grammar::kind_of(gist(request), has_past) == UtteranceKind::Task;
        let in_hand = self.gate.in_hand.as_ref().filter(|task| task.agent.as_ref() == Some(&agent));
        let task = if is_task { Some(request) } else { in_hand }.filter(|task| task.purpose == Purpose::Work);
        let task = task.filter(|_| self.setup.gate != Gate::Off).map(|task| task.text.as_str());
        let want = Want {
            agent: &agent,
            offered: conversation.map_or(&[], |conversation| &conversation.offered),
            own_model: conversation.and_then(|conversation| conversation.own_model.as_deref()),
            named_model,
            named_effort: assignment.effort.as_deref(),
            phase,
            down: &self.gate.models_down(self.now),
            work: routing::Work {
                task,
                agents: &self.setup.surroundings.agents,
                is_placed: request.agent.is_some() || self.route.sticky.is_some(),
                ..routing::Work::default()
            },
        };
        let route = routing::resolve(&self.gate.table, &want)?;
        if route.agent == agent {
            return Ok(route);
        }
        // What may be delegated never comes this far: this is a question, a follow-up or the like.
        routing::resolve(&self.gate.table, &Want { work: routing::Work { is_placed: true, ..want.work }, ..want })
    }

    pub(super) fn standing_route(&self, request: &Request) -> Result<Route, Refusal> {
        self.route_of(request, request.assignment.phase_in(&self.gate.table, &self.gate.roster).as_deref())
    }

    pub(super) fn pass(&mut self, Pending { request, proposed, follows_up, .. }: Pending) {
        let Some(request) = self.let_agent_finish(request) else { return };
        let agent = self.agent_for(&request);
        let route = match self.standing_route(&request) {
            Ok(route) => route,
            Err(refusal) => {
                let (sentence, model) = match &refusal {
                    Refusal::Forbidden { model } => (Sentence::ModelForbidden, model),
                    Refusal::NoVerifier => (Sentence::Failed, &agent),
                    Refusal::NotOffered { model } => (Sentence::ModelNotOffered, model),
                };
                self.backlog.hold();
                let said = self.text(sentence, &[("model", model), ("agent", &self.label(&agent))]);
                return self.complain(said, &[&refusal.to_string(), &request.text]);
            }
        };
        let holder = request.assignment.holder(&self.gate.roster).filter(|_| !follows_up).cloned();
        if !follows_up {
            self.gate.assigned.insert(agent.clone(), request.assignment.clone());
            self.gate.in_hand = Some(Request { agent: Some(agent), ..request.clone() });
        }
        self.launch(request, &route, holder.as_ref());
        if let Some(holder) = holder.filter(|_| proposed) {
            self.tell(Sentence::GoesTo, &[("who", &spoken_name(&holder, self.language))]);
        }
    }

    /// Runs a rate-limited turn again on the next model of its tier, once. False if there is none.
    pub(super) fn step_down(&mut self, still_running: bool) -> bool {
        let routed = self.turn.as_ref().filter(|turn| !turn.stepped_down && turn.request.assignment.model.is_none());
        let Some((turn, limited)) = routed.and_then(|turn| Some((turn, turn.model.clone()?))) else { return false };
        let (request, step) = (turn.retry(), turn.step);
        self.gate.down.push((limited.id.clone(), self.now + DOWN_FOR));
        let route = self.standing_route(&request).unwrap_or_default();
        let Some(next) = route.model.as_ref().filter(|next| next.id != limited.id) else { return false };
        if still_running {
            self.cancel_turn()
        } else {
            self.close_turn(false)
        };
        let holder = request.assignment.holder(&self.gate.roster).cloned();
        self.launch(request, &route, holder.as_ref());
        self.turn.iter_mut().for_each(|turn| (turn.stepped_down, turn.step) = (true, step));
        self.tell(Sentence::SteppedDown, &[("model", &limited.name), ("next", &next.name)]);
        true
    }
}
