//! A delegate: the agent that the runtime table chose. It returns a diff, and if it fails the default agent steps in.

use super::seats::Seat;
use super::{Doing, Room};
use crate::agent::Action;
use crate::dispatch::may_delegate;
use crate::language::Sentence;
use crate::memory::{Purpose, Request};
use crate::permission::{Rule, covers};
use crate::routing::{self, Terms, Want, Work};
use crate::speakable::sentences;
use crate::team::{Delivery, EntryKind, Job, Member, Setback};
use crate::time::Time;

impl Room {
    /// Whether the runtime table sends this new task to a delegate.
    pub(in crate::room) fn is_errand(&self, request: &Request) -> bool {
        let is_new = request.purpose == Purpose::Work && !request.begun;
        if !is_new || !self.gate.table.delegates() || !may_delegate(&request.text, self.setup.gate) {
            return false;
        }
        let work = Work {
            task: Some(&request.text),
            agents: &self.setup.surroundings.agents,
            is_placed: request.agent.is_some() || self.route.sticky.is_some(),
            ..Work::default()
        };
        let agent = &self.agent_for(request);
        let named_model = self.named_model(request, agent);
        let route = routing::resolve(&self.gate.table, &Want { agent, named_model, work, ..Want::default() });
        route.is_ok_and(|route| matches!(route.terms, Terms::Delegate { .. }))
    }

    pub(super) fn start_delegate_clock(&mut self, seat: &Seat) {
        let (Some(shift), Some(turn)) = (&mut self.team.shift, &self.turn) else { return };
        let limit = shift.limits.delegate_time.filter(|_| matches!(seat.terms, Terms::Delegate { .. }));
        shift.delegate_due = limit.map(|limit| turn.worked(self.now) + limit);
    }

    pub(in crate::room) fn delegate_deadline(&self) -> Option<Time> {
        let shift = self.team.shift.as_ref().filter(|shift| shift.doing == Doing::Listening(Member::Developer))?;
        self.turn.as_ref()?.timeout_due(shift.delegate_due?)
    }

    /// The delegate's whole reply has come.
    pub(super) fn delivered(&mut self, said: &str) {
        let (delivery, project) = (Delivery::read(said), &self.setup.project.directory);
        if delivery.patch.is_empty() {
            let entry = self.team.run.as_ref().and_then(|run| run.entry_for(Member::Developer, said));
            let asks = entry.is_some_and(|it| it.kind == EntryKind::Question);
            return match asks && self.team.is_at_work() {
                true => self.take_work(Member::Developer, said),
                false => self.delegate_failed(Setback::EmptyDiff),
            };
        }
        match delivery.changes(project).map(|changes| Action::Edit { changes }) {
            Err(path) => self.delegate_failed(Setback::Forbidden(path)),
            // Turning delegation on allows what "always" would: not a deletion, and not an agent's own settings.
            Ok(action) if covers(&[Rule::Edits], &action, project) => self.apply_delivery(delivery),
            Ok(action) => self.ask_leave(action, None, Doing::ApprovingPatch(delivery)),
        }
    }

    pub(super) fn apply_delivery(&mut self, delivery: Delivery) {
        self.order_job(Job::Apply { patch: delivery.patch.clone() }, Doing::Applying(delivery));
    }

    pub(super) fn applied(&mut self, delivery: Delivery, result: Result<Vec<String>, Setback>) {
        let files = match result {
            Ok(files) => files,
            Err(setback) => return self.delegate_failed(setback),
        };
        if let Some(turn) = &mut self.turn {
            turn.files_changed.retain(|earlier| !files.contains(earlier));
            turn.files_changed.extend(files.iter().cloned());
        }
        let applied = self.text(Sentence::DiffApplied, &[("files", &crate::memory::clip(&files.join(", "), 300))]);
        // Having written the change, it is no longer waiting for an answer.
        let report = delivery.report.replace("QUESTION:", "Question:");
        self.take_work(Member::Developer, &format!("{report}\n\n{applied}"));
    }

    /// The default agent takes over. It is no delegate, so this cannot happen twice.
    pub(in crate::room) fn delegate_failed(&mut self, setback: Setback) {
        let (Some(seat), Some(turn)) = (self.seat(Member::Developer), &self.turn) else { return };
        let (delegate, own) = (self.label(&seat.agent), self.agent_for(&turn.request));
        let (sentence, detail) = match setback {
            Setback::Unavailable(detail) => (Sentence::DelegateUnavailable, detail),
            Setback::TimedOut => (Sentence::DelegateTimedOut, String::new()),
            Setback::OutOfQuota(detail) => (Sentence::DelegateOutOfQuota, detail),
            Setback::EmptyDiff => (Sentence::DelegateEmptyDiff, crate::memory::clip(turn.reply.trim(), 2_000)),
            Setback::DoesNotApply(detail) => (Sentence::DelegateBadDiff, detail),
            Setback::Forbidden(detail) => (Sentence::DelegateForbiddenDiff, detail),
        };
        let said = self.text(sentence, &[("delegate", &delegate), ("agent", &self.label(&own))]);
        self.unseat(Member::Developer);
        self.team.set(Doing::Nothing);
        self.announce(said.clone());
        if self.team.is_at_work() {
            return self.post(Member::Sayso, Member::Everyone, EntryKind::Fallback, format!("{said}\n{detail}").trim());
        }
        if !detail.is_empty() {
            self.emit(crate::event::Event::Note { text: detail });
        }
        self.dismiss();
        if let Some(turn) = self.close_turn(false) {
            let begun = !turn.files_changed.is_empty();
            self.begin_first(Request { agent: Some(own), begun, ..turn.request });
        }
    }

    /// From here an errand ends as any turn does.
    pub(super) fn end_errand(&mut self, report: &str) {
        self.dismiss();
        let Some(turn) = &mut self.turn else { return };
        report.trim().clone_into(&mut turn.reply);
        let agent = turn.agent.clone();
        self.narrate(&agent, sentences(report, self.language));
        self.completed();
    }
}
