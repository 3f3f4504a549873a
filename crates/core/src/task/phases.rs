//! A phase that a visitor declares: the working agent for its own request, or another program for the next.

use super::Task;
use super::stage::Stage;
use super::turn::Turn;
use crate::agent::TurnId;
use crate::context::Context;
use crate::dispatch::Assignment;
use crate::language::Sentence;
use crate::memory::{Purpose, Request};
use crate::routing::Route;
use crate::visit::Answer;

/// How often one request may change phase, so that an agent cannot keep itself running for ever.
const MOST_CHANGES: usize = 6;

#[derive(Debug, Default)]
pub(super) struct Declared {
    /// By the agent of this turn, which goes on in that phase once the turn has ended.
    by_turn: Option<(TurnId, String)>,
    for_next: Option<String>,
    changes: usize,
}

impl Declared {
    pub fn is_declared_by(&self, turn: TurnId) -> bool {
        self.by_turn.as_ref().is_some_and(|(declaring, _)| *declaring == turn)
    }

    /// What the user's own words assign comes first.
    pub fn assign(&mut self, assignment: &mut Assignment) {
        if let Some(phase) = self.for_next.take().filter(|_| *assignment == Assignment::default()) {
            assignment.phase = Some(phase);
        }
    }
}

impl Task {
    /// `who` is `None` for one of the room's own agents that is not working.
    pub fn declare_next_phase(&mut self, cx: &mut Context, phase: &str, who: Option<String>) -> Answer {
        let phase = cx.dispatch.table().declared_phase(phase)?.to_owned();
        let who = who.ok_or("A phase cannot be declared here. Carry on as you are.")?;
        cx.note(Sentence::PhaseDeclared, &[("agent", &who), ("phase", &phase)]);
        let answer = format!("The next request in sayso runs in the phase {phase}.");
        self.phases.for_next = Some(phase);
        Ok(answer)
    }

    pub fn change_phase(&mut self, cx: &Context, phase: &str) -> Answer {
        let phase = cx.dispatch.table().declared_phase(phase)?.to_owned();
        let refusal = |obstacle| Err(format!("{obstacle}. Carry on as you are."));
        let (id, request) = match &self.stage {
            Stage::Running(turn) if turn.request.purpose == Purpose::Work => (turn.id, &turn.request),
            _ => return refusal("This turn cannot change its phase"),
        };
        if request.assignment.model.is_some() {
            return refusal("The user named the model for this task");
        }
        if self.phases.changes >= MOST_CHANGES {
            return refusal("This task has changed its phase too often");
        }
        let route = self.route_of(cx, &in_phase(request, &phase)).map_err(|refusal| format!("{refusal}."))?;
        let runs_on = |route: Route| (route.model, route.effort);
        if self.route_of(cx, request).is_ok_and(|now| runs_on(now) == runs_on(route)) {
            self.phases.by_turn = None;
            return Ok(format!("You already run as the phase {phase} does. Carry on."));
        }
        let answer =
            format!("End your turn now, in one short sentence. You will be told to go on in the phase {phase}.");
        self.phases.by_turn = Some((id, phase));
        Ok(answer)
    }

    /// Model and effort are set between turns, so the request is admitted to a new one.
    pub(super) fn go_on_in_declared_phase(&mut self, cx: &mut Context, ended: &Turn) {
        let Some((_, phase)) = self.phases.by_turn.take().filter(|(turn, _)| *turn == ended.id) else {
            self.phases.changes = 0;
            return;
        };
        self.phases.changes += 1;
        self.briefing.add(cx.text(Sentence::AsideInPhase, &[("phase", &phase)]));
        self.begin_first(
            cx,
            Request { agent: Some(ended.agent.clone()), begun: false, ..in_phase(&ended.request, &phase) },
        );
    }
}

fn in_phase(request: &Request, phase: &str) -> Request {
    Request {
        assignment: Assignment { phase: Some(phase.to_owned()), ..request.assignment.clone() },
        ..request.clone()
    }
}
