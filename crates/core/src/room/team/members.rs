//! Gives a member the floor, and takes what comes of it.

use super::{Doing, Room};
use crate::agent::{Access, Action, Failure, FailureKind, Order, Outcome, Progress, Prompt, Report, Verdict};
use crate::effect::{ConversationId, Effect};
use crate::event::Event;
use crate::language::Sentence;
use crate::routing::{Refusal, Terms, is_stand_in_verifier};
use crate::team::{Ending, EntryKind, Member, Step};

impl Room {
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
        let specialist = Some(member.name().to_owned());
        let (agent, phase) = (seat.agent.clone(), self.phase_for(member));
        self.emit(Event::Route { agent, specialist, phase, model: model.clone(), effort: effort.clone() });
        let (text, recap) = self.briefing(&seat);
        let access = if may_write || seat.is_on_trust() { Access::Ask } else { Access::ReadOnly };
        let order = Order::Prompt(Prompt { turn, text, recap, access, model, effort, continues: None });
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
        let (member, agent) = (seat.member, seat.agent.clone());
        match report {
            Report::Session { model, own_model, models, abilities, .. } => {
                (seat.model, seat.own_model, seat.offered, seat.abilities) =
                    (model, own_model, models, Some(abilities));
                if self.team.is_doing(&Doing::Seating(member)) {
                    self.brief(member);
                }
            }
            Report::Untrusted(files) => self.found_untrusted(&files),
            Report::Background(commands) => seat.background = commands,
            Report::Unavailable(failure) if self.team.is_doing(&Doing::Seating(member)) => self.failed(member, failure),
            Report::Turn(_, progress) if self.team.is_doing(&Doing::Listening(member)) => self.worked(member, progress),
            // An errand has no board to keep a remark that came after its reply.
            Report::Turn(turn, missed @ Progress::SteerMissed(_)) if !self.team.is_doing(&Doing::Seating(member)) => {
                self.progress(turn, missed);
            }
            Report::Remark { task, text } => self.remark_came(agent, task, text),
            // It goes on when it next has the floor. No verdict may stand on a report that it has yet to finish.
            Report::Woke { .. } if member == Member::Developer => {
                let news = self.text(Sentence::BoardCommandEnded, &[]);
                self.post(Member::Sayso, Member::Developer, EntryKind::Remark, &news);
            }
            Report::Lost(commands) => self.say_ended(&commands),
            Report::Unavailable(_) | Report::Turn(..) | Report::Woke { .. } | Report::Rested => {}
        }
    }

    fn worked(&mut self, member: Member, progress: Progress) {
        let (Some(seat), Some(turn)) = (self.seat(member), &self.turn) else { return };
        let (id, is_on_trust, is_delegate) =
            (turn.id, seat.is_on_trust(), matches!(seat.terms, Terms::Delegate { .. }));
        let (agent, model) = (seat.agent.clone(), seat.model.clone());
        match progress {
            Progress::Text(delta) => self.turn.iter_mut().for_each(|turn| turn.reply.push_str(&delta)),
            Progress::Permission { id: key, action, .. }
                if is_on_trust && !matches!(action, Action::Read { .. } | Action::Search { .. }) =>
            {
                self.send_verdict(id, key, Verdict::Deny { instead: None });
            }
            Progress::Permission { action: ref edit @ Action::Edit { .. }, .. }
                if self.is_unattended() && !self.is_allowed(edit) =>
            {
                self.team.shift.iter_mut().for_each(|shift| shift.lacks_leave = true);
                self.progress(id, progress);
            }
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
                        self.failed(member, Failure::new(FailureKind::Other, detail));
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
        // Every further round would be refused in the same way, and paid for.
        if self.team.shift.as_ref().is_some_and(|shift| shift.lacks_leave && !shift.is_errand) {
            self.complain(self.text(Sentence::TeamLacksLeave, &[]), &[]);
            return self.conclude(Ending::DeveloperFailed);
        }
        if member == Member::Architect && said.trim().is_empty() {
            let detail = self.text(Sentence::EmptyAnswer, &[("agent", &self.label(&seat.agent))]);
            return self.failed(member, Failure::new(FailureKind::Other, detail));
        }
        self.take_work(member, &said);
    }

    /// Puts what a member said on the board, which moves the loop on.
    pub(super) fn take_work(&mut self, member: Member, said: &str) {
        let Some(run) = self.team.run.as_ref().filter(|_| self.team.is_at_work()) else { return self.end_errand(said) };
        match run.entry_for(member, said) {
            Some(entry) if member != Member::Verifier => self.post_entry(entry),
            Some(verdict) => self.judged(verdict),
            None => self.no_verdict(said),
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
