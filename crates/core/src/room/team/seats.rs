//! Each member's own conversation, and the route that it runs on.

use super::{Doing, Room};
use crate::agent::{Abilities, BackgroundCommand, Model, Order, Report};
use crate::effect::{ConversationId, Effect, Resume};
use crate::language::Sentence;
use crate::routing::{self, Duty, Refusal, Route, RowKey, Terms, Want, Work};
use crate::specialist::GENERALIST;
use crate::team::{EntryKind, Member};

/// The verifier's phase, unless the user has given it a row.
const VERIFYING_PHASE: &str = "verify";

#[derive(Debug, Clone)]
pub(super) struct Seat {
    pub member: Member,
    pub agent: String,
    pub conversation: ConversationId,
    pub terms: Terms,
    /// How many of the board's entries it has been shown.
    pub seen: usize,
    /// `None` while the agent starts.
    pub abilities: Option<Abilities>,
    pub model: Option<String>,
    pub own_model: Option<String>,
    pub offered: Vec<Model>,
    /// What it has left running, which ends with its seat.
    pub background: Vec<BackgroundCommand>,
}

impl Seat {
    /// It should change nothing, and has no mode that makes sure of it.
    pub fn is_on_trust(&self) -> bool {
        matches!(self.terms, Terms::ReadOnly | Terms::Independent) && self.abilities.is_some_and(|it| !it.read_only)
    }
}

impl Room {
    pub(super) fn seat(&self, member: Member) -> Option<&Seat> {
        self.team.shift.as_ref()?.seats.iter().find(|seat| seat.member == member)
    }

    /// The phase of the member's row.
    pub(super) fn phase_for(&self, member: Member) -> Option<String> {
        let (table, assignment) = (&self.gate.table, &self.turn.as_ref()?.request.assignment);
        let row = |name| table.row(&RowKey::specialist(name)).map(|row| row.phase);
        match member {
            Member::Developer if assignment.role.is_some() || assignment.phase.is_some() => {
                assignment.phase_in(table, &self.gate.roster)
            }
            // A row outranks the runtime table, which would never have its say if the starter's row counted.
            Member::Developer if !self.team.is_at_work() || table.is_untouched(&RowKey::specialist(GENERALIST)) => None,
            Member::Verifier => row(member.name()).or(Some(VERIFYING_PHASE.into())),
            _ => row(member.name()),
        }
    }

    /// Before the member has a seat, only the agent and the terms are known.
    pub(super) fn route_for(&self, member: Member) -> Result<Route, Refusal> {
        let (Some(shift), Some(turn)) = (&self.team.shift, &self.turn) else { return Ok(Route::default()) };
        let (request, seat) = (&turn.request, self.seat(member));
        let own = self.agent_for(request);
        let mut agents = self.setup.surroundings.agents.clone();
        agents.retain(|profile| !shift.absent.contains(&profile.name));
        let fell_back = self.team.run.as_ref().is_some_and(|run| run.last(EntryKind::Fallback).is_some());
        let is_named = request.agent.is_some() || self.route.sticky.is_some();
        let work = Work {
            duty: match member {
                Member::Architect => Duty::Frame,
                Member::Verifier => Duty::Verify,
                _ => Duty::Do,
            },
            task: Some(&request.text),
            agents: &agents,
            is_placed: seat.is_some() || is_named || (fell_back && !shift.is_errand),
        };
        let phase = self.phase_for(member);
        let want = Want {
            agent: seat.map_or(&own, |seat| &seat.agent),
            offered: seat.map_or(&[], |seat| &seat.offered),
            own_model: seat.and_then(|seat| seat.own_model.as_deref()),
            named_model: self.named_model(request, seat.map_or(&own, |seat| &seat.agent)),
            named_effort: request.assignment.effort.as_deref(),
            phase: phase.as_deref(),
            down: &self.gate.models_down(self.now),
            work,
        };
        routing::resolve(&self.gate.table, &want)
    }

    /// For an explanation: the developer's phase, and its route once its agent has listed its models.
    pub(in crate::room) fn rehearse_developer(
        &mut self,
        session: impl FnOnce(&str) -> Option<Report>,
    ) -> (Option<String>, Result<Route, Refusal>) {
        let route = self.route_for(Member::Developer).and_then(|placed| {
            let (report, mut reasons) = (session(&placed.agent), placed.reasons.clone());
            let was_moved = self.turn.as_ref().is_some_and(|turn| turn.agent != placed.agent);
            self.open_seat(Member::Developer, placed);
            if let Some((seat, report @ Report::Session { .. })) = self.seat(Member::Developer).zip(report) {
                self.seat_reported(seat.conversation, report);
            }
            let route = self.route_for(Member::Developer)?;
            reasons.retain(|reason| was_moved && !route.reasons.contains(reason));
            Ok(Route { reasons: [reasons, route.reasons].concat(), ..route })
        });
        (self.phase_for(Member::Developer), route)
    }

    pub(super) fn open_seat(&mut self, member: Member, Route { agent, terms, .. }: Route) {
        let instructions = [self.text(Sentence::PromptWaitForResults, &[])].into_iter().chain(self.project_context());
        let (conversation, instructions) = (self.conversations.new_id(), instructions.collect::<Vec<_>>().join("\n\n"));
        self.out.push(Effect::Open { conversation, agent: agent.clone(), resume: Resume::Fresh, instructions });
        let (abilities, model, own_model, offered, background) = Default::default();
        let seat =
            Seat { member, agent, conversation, terms, seen: 0, abilities, model, own_model, offered, background };
        if let Some(shift) = &mut self.team.shift {
            shift.seats.push(seat);
        }
    }

    /// Ends the member's conversation, and any work that it is doing.
    pub(super) fn unseat(&mut self, member: Member) {
        let Some(Seat { conversation, background, .. }) = self.seat(member).cloned() else { return };
        self.say_ended(&background);
        if let Some(turn) = self.turn_id().filter(|_| self.team.is_doing(&Doing::Listening(member))) {
            self.out.push(Effect::Send { conversation, order: Order::Cancel { turn } });
            self.withdraw_questions(crate::question::Subject::is_permission);
        }
        self.out.push(Effect::Close { conversation });
        self.team.shift.iter_mut().for_each(|shift| shift.seats.retain(|seat| seat.member != member));
    }
}
