//! Each member's own conversation: opening it on its route, prompting it, and taking its reply.

use super::{Doing, Room};
use crate::agent::{
    Abilities, Access, Action, Failure, FailureKind, Model, Order, Outcome, Progress, Prompt, Report, Verdict,
};
use crate::effect::{ConversationId, Effect, Resume};
use crate::event::Event;
use crate::language::Sentence;
use crate::routing::{self, Duty, Refusal, Route, RowKey, Terms, Want, Work, is_stand_in_verifier};
use crate::specialist::GENERALIST;
use crate::team::{Ending, Entry, EntryKind, Job, Member, Step, reply};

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
    model: Option<String>,
    own_model: Option<String>,
    offered: Vec<Model>,
}

impl Seat {
    /// It should change nothing, and has no mode that makes sure of it.
    fn is_on_trust(&self) -> bool {
        matches!(self.terms, Terms::ReadOnly | Terms::Independent) && self.abilities.is_some_and(|it| !it.read_only)
    }
}

impl Room {
    pub(super) fn seat(&self, member: Member) -> Option<&Seat> {
        self.team.shift.as_ref()?.seats.iter().find(|seat| seat.member == member)
    }

    /// Gives the member the floor, starting its agent if need be.
    pub(super) fn call(&mut self, member: Member, step: Step) {
        if self.seat(member).is_some_and(|seat| seat.terms == Terms::Independent) {
            self.unseat(member);
        }
        if self.seat(member).is_none() {
            match self.route_for(member) {
                Ok(route) => self.open_seat(member, route),
                Err(refusal) => return self.refused(member, &refusal),
            }
        }
        let (Some(seat), Some(turn)) = (self.seat(member).cloned(), &mut self.turn) else { return };
        (turn.agent, turn.conversation) = (seat.agent.clone(), seat.conversation);
        (turn.reply, turn.latest_action, turn.retry_announced) = (String::new(), None, false);
        let round = self.team.run.as_ref().map_or(1, |run| run.round());
        let stage = match step {
            Step::Frame => Sentence::TeamFraming,
            Step::Advise => Sentence::TeamAdvising,
            Step::Verify if is_stand_in_verifier(&seat.agent) => Sentence::TeamVerifyingAlone,
            Step::Verify => Sentence::TeamVerifying,
            _ if !self.team.is_at_work() => Sentence::Delegating,
            _ if round > 1 => Sentence::TeamMending,
            _ => Sentence::TeamDeveloping,
        };
        self.announce(self.text(stage, &[("agent", &self.label(&seat.agent)), ("round", &round.to_string())]));
        self.team.set(Doing::Seating(member));
        if seat.abilities.is_some() {
            self.brief(member);
        }
    }

    /// The phase of the member's row.
    fn phase_for(&self, member: Member) -> Option<String> {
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
    fn route_for(&self, member: Member) -> Result<Route, Refusal> {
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

    fn open_seat(&mut self, member: Member, Route { agent, terms, .. }: Route) {
        let (conversation, instructions) = (self.conversations.new_id(), self.project_context().unwrap_or_default());
        self.out.push(Effect::Open { conversation, agent: agent.clone(), resume: Resume::Fresh, instructions });
        let (abilities, model, own_model, offered) = Default::default();
        let seat = Seat { member, agent, conversation, terms, seen: 0, abilities, model, own_model, offered };
        if let Some(shift) = &mut self.team.shift {
            shift.seats.push(seat);
        }
    }

    /// Ends the member's conversation, and any work that it is doing.
    pub(super) fn unseat(&mut self, member: Member) {
        let Some(conversation) = self.seat(member).map(|seat| seat.conversation) else { return };
        if let Some(turn) = self.turn_id().filter(|_| self.team.is_doing(&Doing::Listening(member))) {
            self.out.push(Effect::Send { conversation, order: Order::Cancel { turn } });
            self.withdraw_questions(crate::question::Subject::is_permission);
        }
        self.out.push(Effect::Close { conversation });
        self.team.shift.iter_mut().for_each(|shift| shift.seats.retain(|seat| seat.member != member));
    }

    fn brief(&mut self, member: Member) {
        let route = match self.route_for(member) {
            Ok(route) => route,
            Err(refusal) => return self.refused(member, &refusal),
        };
        let (Some(seat), Some(turn)) = (self.seat(member).cloned(), self.turn_id()) else { return };
        let may_write = matches!(seat.terms, Terms::Edits | Terms::Delegate { edits: true });
        let edits_unasked = may_write && seat.abilities.is_some_and(|it| !it.asks_first);
        if (edits_unasked || seat.is_on_trust()) && self.route.warned.insert(format!("{}{may_write}", seat.agent)) {
            let warning = if may_write { Sentence::EditsUnasked } else { Sentence::TeamOnTrust };
            self.tell(warning, &[("agent", &self.label(&seat.agent))]);
        }
        let (model, effort) = (route.model.map(|model| model.id), route.effort);
        self.emit(Event::Route {
            agent: seat.agent.clone(),
            specialist: self.team.is_at_work().then(|| member.name().to_owned()),
            phase: self.phase_for(member),
            model: model.clone(),
            effort: effort.clone(),
        });
        let (text, recap) = self.briefing(&seat);
        let access = if may_write || seat.is_on_trust() { Access::Ask } else { Access::ReadOnly };
        let order = Order::Prompt(Prompt { turn, text, recap, access, model, effort });
        self.out.push(Effect::Send { conversation: seat.conversation, order });
        self.team.set(Doing::Listening(member));
        self.start_delegate_clock(&seat);
        let seen = self.team.run.as_ref().map_or(0, |run| run.board.len());
        let seats = self.team.shift.iter_mut().flat_map(|shift| &mut shift.seats);
        seats.filter(|seat| seat.member == member).for_each(|seat| seat.seen = seen);
    }

    pub(in crate::room) fn is_seated(&self, conversation: ConversationId) -> bool {
        self.team.shift.iter().flat_map(|shift| &shift.seats).any(|seat| seat.conversation == conversation)
    }

    pub(in crate::room) fn seat_reported(&mut self, conversation: ConversationId, report: Report) {
        let mut seats = self.team.shift.iter_mut().flat_map(|shift| &mut shift.seats);
        let Some(seat) = seats.find(|seat| seat.conversation == conversation) else { return };
        let member = seat.member;
        match report {
            Report::Session { model, own_model, models, abilities, .. } => {
                (seat.model, seat.own_model, seat.offered, seat.abilities) =
                    (model, own_model, models, Some(abilities));
                if self.team.is_doing(&Doing::Seating(member)) {
                    self.brief(member);
                }
            }
            Report::Unavailable(failure) if self.team.is_doing(&Doing::Seating(member)) => self.failed(member, failure),
            Report::Turn(_, progress) if self.team.is_doing(&Doing::Listening(member)) => self.worked(member, progress),
            Report::Unavailable(_) | Report::Turn(..) => {}
        }
    }

    fn worked(&mut self, member: Member, progress: Progress) {
        let (Some(seat), Some(turn)) = (self.seat(member), &self.turn) else { return };
        let (id, is_on_trust, is_delegate) =
            (turn.id, seat.is_on_trust(), matches!(seat.terms, Terms::Delegate { .. }));
        let (agent, model) = (seat.agent.clone(), seat.model.clone());
        match progress {
            Progress::Text(delta) => self.turn.iter_mut().for_each(|turn| turn.reply.push_str(&delta)),
            Progress::Permission { id: key, action }
                if is_on_trust && !matches!(action, Action::Read { .. } | Action::Search { .. }) =>
            {
                self.send_verdict(id, key, Verdict::Deny { instead: None });
            }
            Progress::Usage(usage) => self.turn.iter_mut().for_each(|turn| turn.usage = Some(usage)),
            // Its retries can go on for minutes, and the default agent is at hand.
            Progress::Retrying(failure) if is_delegate && failure.kind == FailureKind::RateLimited => {
                self.failed(member, failure);
            }
            Progress::Retrying(failure) => self.mention_retry(&agent, &failure),
            Progress::Ended(outcome) => {
                self.withdraw_questions(crate::question::Subject::is_permission);
                self.team.set(Doing::Nothing);
                if let Some(usage) = self.turn.as_mut().and_then(|turn| turn.usage.take()) {
                    self.team.shift.iter_mut().for_each(|shift| shift.spent += usage.cost_usd.unwrap_or_default());
                    self.emit(Event::Usage { agent: agent.clone(), model, usage });
                }
                match outcome {
                    Outcome::Completed => self.replied(member),
                    Outcome::Failed(failure) => self.failed(member, failure),
                    Outcome::Cancelled => {
                        let detail = self.text(Sentence::EndedEarly, &[("agent", &self.label(&agent))]);
                        self.failed(member, Failure { kind: FailureKind::Other, detail });
                    }
                }
            }
            other => self.progress(id, other),
        }
    }

    fn replied(&mut self, member: Member) {
        let (Some(seat), Some(turn)) = (self.seat(member), &self.turn) else { return };
        let said = turn.reply.clone();
        if seat.terms == (Terms::Delegate { edits: false }) {
            return self.delivered(&said);
        }
        if member == Member::Architect && said.trim().is_empty() {
            let detail = self.text(Sentence::EmptyAnswer, &[("agent", &self.label(&seat.agent))]);
            return self.failed(member, Failure { kind: FailureKind::Other, detail });
        }
        self.take_work(member, &said);
    }

    /// Puts what a member said on the board, which moves the loop on.
    pub(super) fn take_work(&mut self, member: Member, said: &str) {
        let Some(run) = self.team.run.as_ref().filter(|_| self.team.is_at_work()) else { return self.end_errand(said) };
        match run.entry_for(member, said) {
            None => self.no_verdict(said),
            Some(verdict) if member == Member::Verifier && self.seat(member).is_some_and(Seat::is_on_trust) => {
                self.order_job(Job::Inspect { baseline: self.baseline(), command: None }, Doing::Rechecking(verdict));
            }
            Some(verdict) if member == Member::Verifier => self.take_verdict(verdict),
            Some(entry) => self.post_entry(entry),
        }
    }

    pub(super) fn rechecked(&mut self, verdict: Entry, diff: Option<String>) {
        let judged = self.team.shift.as_ref().and_then(|shift| shift.inspected.as_ref());
        if judged.is_some_and(|judged| judged.diff == diff) {
            return self.take_verdict(verdict);
        }
        self.post_entry(Entry { kind: EntryKind::Note, ..verdict });
        self.tell(Sentence::TeamVerifierWrote, &[]);
        self.conclude(Ending::Unverified);
    }

    fn take_verdict(&mut self, verdict: Entry) {
        self.unseat(Member::Verifier);
        self.team.shift.iter_mut().for_each(|shift| shift.is_second_opinion = false);
        if verdict.kind == EntryKind::Fail {
            let reason = self.opening_of(&reply::reasons(&verdict.content), 1);
            self.announce(self.text(Sentence::TeamFailedRound, &[("reason", &reason)]).trim_end().to_owned());
        }
        self.post_entry(verdict);
    }

    /// Another verifier gets one try.
    fn no_verdict(&mut self, said: &str) {
        let said = crate::memory::clip(said.trim(), 2_000);
        self.post(Member::Verifier, Member::Everyone, EntryKind::Note, &said);
        self.tell(Sentence::TeamNoVerdict, &[]);
        if self.team.shift.as_mut().is_some_and(|shift| std::mem::replace(&mut shift.is_second_opinion, true)) {
            self.conclude(Ending::Unverified);
        }
    }

    fn failed(&mut self, member: Member, failure: Failure) {
        let (Some(seat), Some(turn)) = (self.seat(member), &self.turn) else { return };
        if matches!(seat.terms, Terms::Delegate { .. }) {
            return self.delegate_failed(failure.into());
        }
        let (agent, own) = (seat.agent.clone(), self.agent_for(&turn.request));
        self.post(Member::Sayso, Member::Everyone, EntryKind::Note, &format!("{member} ({agent}): {}", failure.detail));
        // Someone who has Claude installed and never signed in is a user without Claude.
        if agent != own && matches!(failure.kind, FailureKind::NotInstalled | FailureKind::SignedOut) {
            self.unseat(member);
            self.team.shift.iter_mut().for_each(|shift| shift.absent.push(agent.clone()));
            return self.team.set(Doing::Nothing);
        }
        self.explain_failure(&agent, &failure);
        self.conclude(Ending::without(member));
    }

    fn refused(&mut self, member: Member, refusal: &Refusal) {
        if self.seat(member).is_some_and(|seat| matches!(seat.terms, Terms::Delegate { .. })) {
            return self.delegate_failed(crate::team::Setback::Unavailable(refusal.to_string()));
        }
        self.post(Member::Sayso, Member::Everyone, EntryKind::Note, &format!("{member}: {refusal}"));
        self.complain(self.text(Sentence::TeamNoRoute, &[]), &[&refusal.to_string()]);
        self.conclude(Ending::without(member));
    }
}
