//! Gives a member its turn in a conversation of its own, and takes what comes of it.

use super::{Doing, Finish, Team};
use crate::agent::{Access, Action, Failure, FailureKind, Order, Outcome, Progress, Prompt, Report, Verdict};
use crate::context::Context;
use crate::dispatch::Staffing;
use crate::effect::Resume;
use crate::event::Event;
use crate::language::Sentence;
use crate::output::Manner;
use crate::routing::is_stand_in_verifier;
use crate::routing::{Refusal, Route, Terms};
use crate::task::conversations::Conversation;
use crate::task::permissions::{is_allowed, send_verdict};
use crate::task::questions::Subject;
use crate::team::Step;
use crate::team::{Ending, EntryKind, Member, Setback};

/// A member's place in the run. Its agent and models are in its conversation.
#[derive(Debug, Clone, Copy)]
pub(super) struct Seat {
    pub member: Member,
    pub terms: Terms,
    /// How many of the board's entries it has been shown.
    pub seen: usize,
}

impl Team<'_> {
    pub(super) fn seat(&self, member: Member) -> Option<Seat> {
        self.shift.seats.iter().find(|seat| seat.member == member).copied()
    }

    fn is_delegate(&self, member: Member) -> bool {
        self.seat(member).is_some_and(|seat| matches!(seat.terms, Terms::Delegate { .. }))
    }

    /// It should change nothing, and has no mode that makes sure of it.
    pub(super) fn is_on_trust(&self, member: Member) -> bool {
        self.seat(member).is_some_and(|seat| matches!(seat.terms, Terms::ReadOnly | Terms::Independent))
            && self.conversations.of_member(member).and_then(|(_, it)| it.abilities).is_some_and(|it| !it.read_only)
    }

    fn route(&self, cx: &Context, member: Member) -> Result<Route, Refusal> {
        cx.situation(self.placement, self.history).member_route(Staffing {
            member,
            request: &self.turn.request,
            seat: self.conversations.of_member(member).map(|(_, it)| (it.agent.as_str(), &it.offered)),
            absent: &self.shift.absent,
            has_fallen_back: self.last(EntryKind::Fallback).is_some(),
        })
    }

    /// Ends the member's conversation, and any work that it is doing.
    pub(super) fn unseat(&mut self, cx: &mut Context, member: Member) {
        let Some((id, _)) = self.conversations.of_member(member) else { return };
        if self.shift.doing == Doing::Listening(member) {
            cx.send(id, Order::Cancel { turn: self.turn.id });
            self.questions.withdraw(cx, Subject::is_permission);
        }
        self.conversations.close(cx, id);
        self.shift.seats.retain(|seat| seat.member != member);
    }

    /// Starts the member's agent if need be.
    pub(super) fn call(&mut self, cx: &mut Context, member: Member, step: Step) {
        if self.seat(member).is_some_and(|seat| seat.terms == Terms::Independent) {
            self.unseat(cx, member);
        }
        if self.seat(member).is_none() {
            let Route { agent, terms, .. } = match self.route(cx, member) {
                Ok(route) => route,
                Err(refusal) => return self.refused(cx, member, &refusal),
            };
            self.conversations.open(cx, &agent, Some(member), Resume::Fresh);
            self.shift.seats.push(Seat { member, terms, seen: 0 });
        }
        let Some((id, Conversation { agent, abilities, .. })) = self.conversations.of_member(member) else { return };
        let (turn, is_up) = (&mut *self.turn, abilities.is_some());
        (turn.agent, turn.conversation) = (agent.clone(), id);
        (turn.reply, turn.latest_action, turn.is_retry_announced) = (String::new(), None, false);
        let round = self.run.as_ref().map_or(1, |run| run.round());
        let news = match step {
            Step::Frame => Sentence::TeamFraming,
            Step::Advise => Sentence::TeamAdvising,
            Step::Verify if is_stand_in_verifier(agent) => Sentence::TeamVerifyingAlone,
            Step::Verify => Sentence::TeamVerifying,
            _ if self.run.is_none() => Sentence::Delegating,
            _ if round > 1 => Sentence::TeamMending,
            _ => Sentence::TeamDeveloping,
        };
        self.announce(cx, cx.text(news, &[("agent", &cx.label(&self.turn.agent)), ("round", &round.to_string())]));
        self.shift.doing = Doing::Seating(member);
        if is_up {
            self.brief(cx, member);
        }
    }

    fn brief(&mut self, cx: &mut Context, member: Member) {
        let Route { model, effort, .. } = match self.route(cx, member) {
            Ok(route) => route,
            Err(refusal) => return self.refused(cx, member, &refusal),
        };
        let Some((seat, (id, Conversation { agent, abilities, .. }))) =
            self.seat(member).zip(self.conversations.of_member(member))
        else {
            return;
        };
        let (may_write, is_on_trust) =
            (matches!(seat.terms, Terms::Edits | Terms::Delegate { edits: true }), self.is_on_trust(member));
        let edits_unasked = may_write && abilities.is_some_and(|it| !it.asks_first);
        if (edits_unasked || is_on_trust)
            && self.recall.warned.insert(if may_write { agent.clone() } else { format!("{agent} on trust") })
        {
            cx.say(
                cx.about(if may_write { Sentence::EditsUnasked } else { Sentence::TeamOnTrust }, agent),
                Manner::Notice,
            );
        }
        let (model, specialist) = (model.map(|model| model.id), Some(member.name().to_owned()));
        let phase = cx.situation(self.placement, self.history).member_phase(member, &self.turn.request);
        cx.emit(Event::Route { agent: agent.clone(), specialist, phase, model: model.clone(), effort: effort.clone() });
        let (text, recap) = self.prompt(cx, seat);
        let access = if may_write || is_on_trust { Access::Ask } else { Access::ReadOnly };
        cx.send(
            id,
            Order::Prompt(Prompt { turn: self.turn.id, text, recap, access, model, effort, ..Prompt::default() }),
        );
        self.shift.doing = Doing::Listening(member);
        let limit = self.shift.limits.delegate_time.filter(|_| self.is_delegate(member));
        self.shift.delegate_time = limit.map(|limit| self.turn.worked(cx.now) + limit);
        for seat in self.shift.seats.iter_mut().filter(|seat| seat.member == member) {
            seat.seen = self.run.as_ref().map_or(0, |run| run.board.len());
        }
    }

    /// Returns progress that is to be treated as that of any turn.
    pub(super) fn reported(&mut self, cx: &mut Context, member: Member, report: Report) -> Option<Progress> {
        let is_seating = self.shift.doing == Doing::Seating(member);
        match report {
            Report::Session { .. } if is_seating => self.brief(cx, member),
            Report::Unavailable(failure) if is_seating => self.failed(cx, member, failure),
            Report::Turn(_, progress) if self.shift.doing == Doing::Listening(member) => {
                return self.worked(cx, member, progress);
            }
            // A delegate alone has no board to keep a remark that came after its reply.
            Report::Turn(_, missed @ Progress::SteerMissed(_)) if !is_seating => return Some(missed),
            // It goes on when it next has the turn. No verdict may stand on a report that it has yet to finish.
            Report::Woke { .. } if member == Member::Developer => {
                self.post(
                    cx,
                    Member::Sayso,
                    Member::Developer,
                    EntryKind::Remark,
                    &cx.text(Sentence::BoardCommandEnded, &[]),
                );
            }
            _ => {}
        }
        None
    }

    fn worked(&mut self, cx: &mut Context, member: Member, progress: Progress) -> Option<Progress> {
        match progress {
            Progress::Text(delta) => self.turn.reply.push_str(&delta),
            Progress::Permission { id, action, .. }
                if self.is_on_trust(member) && !matches!(action, Action::Read { .. } | Action::Search { .. }) =>
            {
                send_verdict(cx, self.workspace, self.turn, id, Verdict::Deny { instead: None });
            }
            Progress::Permission { action: ref edit @ Action::Edit { .. }, .. } => {
                self.shift.lacks_leave |= cx.is_unattended() && !is_allowed(cx, self.workspace, self.turn, edit);
                return Some(progress);
            }
            // Its retries can go on for minutes, and the default agent is at hand.
            Progress::Retrying(failure) if self.is_delegate(member) && failure.kind == FailureKind::RateLimited => {
                self.failed(cx, member, failure);
            }
            Progress::Retrying(failure) => self.turn.mention_retry(cx, &failure),
            Progress::Ended(outcome) => {
                self.questions.withdraw(cx, Subject::is_permission);
                self.shift.doing = Doing::Nothing;
                if let Some(usage) = self.turn.usage.take() {
                    self.shift.spent += usage.cost_usd.unwrap_or_default();
                    let model = self.conversations.of_member(member).and_then(|(_, it)| it.model.clone());
                    cx.emit(Event::Usage { agent: self.turn.agent.clone(), model, usage });
                }
                match outcome {
                    Outcome::Completed => self.replied(cx, member),
                    Outcome::Failed(failure) => self.failed(cx, member, failure),
                    Outcome::Cancelled => self.failed_with(cx, member, Sentence::EndedEarly),
                }
            }
            other => return Some(other),
        }
        None
    }

    fn replied(&mut self, cx: &mut Context, member: Member) {
        let said = self.turn.reply.clone();
        if self.seat(member).is_some_and(|seat| seat.terms == Terms::Delegate { edits: false }) {
            self.delivered(cx, &said);
        } else if self.shift.lacks_leave && self.run.is_some() {
            // Every further round would be refused in the same way, and paid for.
            cx.complain(cx.text(Sentence::TeamLacksLeave, &[]), &[]);
            self.conclude(cx, Ending::DeveloperFailed);
        } else if member == Member::Architect && said.trim().is_empty() {
            self.failed_with(cx, member, Sentence::EmptyAnswer);
        } else {
            self.take_work(cx, member, &said);
        }
    }

    /// Puts what a member said on the board, which moves the loop on.
    pub(super) fn take_work(&mut self, cx: &mut Context, member: Member, said: &str) {
        match self.run.as_ref().map(|run| run.entry_for(member, said)) {
            None => self.shift.finish = Some(Finish::Delivered(said.to_owned())),
            Some(Some(entry)) if member != Member::Verifier => self.post_entry(cx, entry),
            Some(Some(verdict)) => self.judged(cx, verdict),
            Some(None) => self.no_verdict(cx, said),
        }
    }

    fn failed_with(&mut self, cx: &mut Context, member: Member, sentence: Sentence) {
        self.failed(cx, member, Failure::new(FailureKind::Other, cx.about(sentence, &self.turn.agent)));
    }

    fn failed(&mut self, cx: &mut Context, member: Member, failure: Failure) {
        if self.is_delegate(member) {
            return self.delegate_failed(cx, failure.into());
        }
        let agent = self.turn.agent.clone();
        self.post(
            cx,
            Member::Sayso,
            Member::Everyone,
            EntryKind::Note,
            &format!("{member} ({agent}): {}", failure.detail),
        );
        // Someone who has Claude installed and never signed in is a user without Claude.
        if agent != self.own_agent(cx) && matches!(failure.kind, FailureKind::NotInstalled | FailureKind::SignedOut) {
            self.unseat(cx, member);
            self.shift.absent.push(agent);
            self.shift.doing = Doing::Nothing;
        } else {
            self.recall.explain_failure(cx, &agent, &failure);
            self.conclude(cx, Ending::without(member));
        }
    }

    fn refused(&mut self, cx: &mut Context, member: Member, refusal: &Refusal) {
        if self.is_delegate(member) {
            return self.delegate_failed(cx, Setback::Unavailable(refusal.to_string()));
        }
        self.post(cx, Member::Sayso, Member::Everyone, EntryKind::Note, &format!("{member}: {refusal}"));
        cx.complain(cx.text(Sentence::TeamNoRoute, &[]), &[&refusal.to_string()]);
        self.conclude(cx, Ending::without(member));
    }
}
