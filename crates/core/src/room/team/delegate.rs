//! A delegate: the agent that the runtime table chose. It returns a diff, and if it fails the default agent steps in.

use super::seats::Seat;
use super::{Doing, Offer, Room};
use crate::agent::Action;
use crate::dispatch::may_delegate;
use crate::language::Sentence;
use crate::memory::{Purpose, Request, clip};
use crate::permission::{Rule, covers};
use crate::routing::{self, Terms, Want, Work};
use crate::speakable::sentences;
use crate::team::{Delivery, EntryKind, Job, Member, Patch, Setback, reply};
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
        let Delivery { patch, report } = Delivery::read(said);
        if let Some(question) = reply::question(&report) {
            return self.delegate_asked(question, &report, !patch.is_empty());
        }
        match Patch::parse(&patch) {
            Ok(patch) => self.order_job(Job::Examine(patch.clone()), Doing::Examining(Offer { patch, report })),
            Err(setback) => self.delegate_failed(setback),
        }
    }

    /// A diff that comes with a question is a guess at the answer, and is not applied.
    fn delegate_asked(&mut self, question: String, report: &str, has_diff: bool) {
        let run = self.team.run.as_ref().filter(|_| self.team.is_at_work());
        let entry = run.and_then(|run| run.entry_for(Member::Developer, report));
        let Some(entry) = entry.filter(|entry| entry.kind == EntryKind::Question) else {
            return self.delegate_failed(Setback::Unsure(question));
        };
        self.post_entry(entry);
        if has_diff {
            self.post(Member::Sayso, Member::Developer, EntryKind::Note, &self.text(Sentence::DiffNotApplied, &[]));
        }
    }

    /// Turning delegation on allows the edits that "always" would, as far as undo can take them back.
    pub(super) fn examined(&mut self, offer: Offer, unkept: &[String]) {
        let project = &self.setup.project.directory;
        let action = Action::Edit { changes: offer.patch.changes(project) };
        if unkept.is_empty() && covers(&[Rule::Edits], &action, self.setup.project.workspace()) {
            return self.apply_offer(offer);
        }
        let warning = self.text(Sentence::DiffBeyondUndo, &[("files", &clip(&unkept.join(", "), 120))]);
        let delegate = self.turn.as_ref().map(|turn| self.label(&turn.agent)).unwrap_or_default();
        self.ask_leave(&delegate, action, (!unkept.is_empty()).then_some(warning), Doing::ApprovingPatch(offer));
    }

    pub(super) fn apply_offer(&mut self, offer: Offer) {
        self.order_job(Job::Apply(offer.patch.clone()), Doing::Applying(offer));
    }

    pub(super) fn applied(&mut self, report: &str, result: Result<Vec<String>, Setback>) {
        let files = match result {
            Ok(files) => files,
            Err(setback) => return self.delegate_failed(setback),
        };
        if let Some(turn) = &mut self.turn {
            turn.files_changed.retain(|earlier| !files.contains(earlier));
            turn.files_changed.extend(files.iter().cloned());
        }
        let applied = self.text(Sentence::DiffApplied, &[("files", &clip(&files.join(", "), 300))]);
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
            Setback::EmptyDiff => (Sentence::DelegateEmptyDiff, clip(turn.reply.trim(), 2_000)),
            Setback::Unsure(question) => (Sentence::DelegateUnsure, clip(&question, 2_000)),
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
