//! A delegate: the agent that the runtime table chose. It returns a diff, and if it fails the default agent steps in.

use super::{Doing, Finish, Offer, Shift, Team};
use crate::agent::Action;
use crate::context::Context;
use crate::event::Event;
use crate::language::Sentence;
use crate::memory::clip;
use crate::permission::{Rule, covers};
use crate::task::turn::Turn;
use crate::team::{Delivery, reply};
use crate::team::{EntryKind, Job, Member, Patch, Setback};
use crate::time::Time;

const DETAIL_BYTES: usize = 2_000;

impl Shift {
    pub fn delegate_due(&self, turn: &Turn) -> Option<Time> {
        turn.timeout_due(self.delegate_time.filter(|_| self.doing == Doing::Listening(Member::Developer))?)
    }
}

impl Team<'_> {
    /// The delegate's whole reply has come.
    pub(super) fn delivered(&mut self, cx: &mut Context, said: &str) {
        let Delivery { patch, report } = Delivery::read(said);
        if let Some(question) = reply::question(&report) {
            return self.delegate_asked(cx, question, &report, !patch.is_empty());
        }
        match Patch::parse(&patch) {
            Ok(patch) => self.order(cx, Job::Examine(patch.clone()), Doing::Examining(Offer { patch, report })),
            Err(setback) => self.delegate_failed(cx, setback),
        }
    }

    /// A diff that comes with a question is a guess at the answer, and is not applied.
    fn delegate_asked(&mut self, cx: &mut Context, question: String, report: &str, has_diff: bool) {
        let entry = self.run.as_ref().and_then(|run| run.entry_for(Member::Developer, report));
        let Some(entry) = entry.filter(|entry| entry.kind == EntryKind::Question) else {
            return self.delegate_failed(cx, Setback::Unsure(question));
        };
        self.post_entry(cx, entry);
        if has_diff {
            self.post(cx, Member::Sayso, Member::Developer, EntryKind::Note, &cx.text(Sentence::DiffNotApplied, &[]));
        }
    }

    /// Turning delegation on allows the edits that "always" would, as far as undo can take them back.
    pub(super) fn examined(&mut self, cx: &mut Context, offer: Offer, unkept: &[String]) {
        let action = Action::Edit { changes: offer.patch.changes(&self.workspace.directory) };
        if unkept.is_empty() && covers(&[Rule::Edits], &action, self.workspace.files()) {
            return self.apply(cx, offer);
        }
        let warning = (!unkept.is_empty())
            .then(|| cx.text(Sentence::DiffBeyondUndo, &[("files", &clip(&unkept.join(", "), 120))]));
        self.ask_leave(cx, &cx.label(&self.turn.agent), action, warning, Doing::ApprovingPatch(offer));
    }

    pub(super) fn apply(&mut self, cx: &mut Context, offer: Offer) {
        self.order(cx, Job::Apply(offer.patch.clone()), Doing::Applying(offer));
    }

    pub(super) fn applied(&mut self, cx: &mut Context, report: &str, result: Result<Vec<String>, Setback>) {
        let files = match result {
            Ok(files) => files,
            Err(setback) => return self.delegate_failed(cx, setback),
        };
        let applied = cx.text(Sentence::DiffApplied, &[("files", &clip(&files.join(", "), 300))]);
        self.turn.files_changed.retain(|earlier| !files.contains(earlier));
        self.turn.files_changed.extend(files);
        self.take_work(cx, Member::Developer, &format!("{report}\n\n{applied}"));
    }

    /// The default agent takes over. It is no delegate, so this cannot happen twice.
    pub fn delegate_failed(&mut self, cx: &mut Context, setback: Setback) {
        let Some((_, delegate)) = self.conversations.of_member(Member::Developer) else { return };
        let (sentence, detail) = match setback {
            Setback::Unavailable(detail) => (Sentence::DelegateUnavailable, detail),
            Setback::TimedOut => (Sentence::DelegateTimedOut, String::new()),
            Setback::OutOfQuota(detail) => (Sentence::DelegateOutOfQuota, detail),
            Setback::EmptyDiff => (Sentence::DelegateEmptyDiff, clip(self.turn.reply.trim(), DETAIL_BYTES)),
            Setback::Unsure(question) => (Sentence::DelegateUnsure, clip(&question, DETAIL_BYTES)),
            Setback::DoesNotApply(detail) => (Sentence::DelegateBadDiff, detail),
            Setback::Forbidden(detail) => (Sentence::DelegateForbiddenDiff, detail),
        };
        let said =
            cx.text(sentence, &[("delegate", &cx.label(&delegate.agent)), ("agent", &cx.label(&self.own_agent(cx)))]);
        self.unseat(cx, Member::Developer);
        self.shift.doing = Doing::Nothing;
        self.announce(cx, said.clone());
        if self.run.is_some() {
            return self.post(
                cx,
                Member::Sayso,
                Member::Everyone,
                EntryKind::Fallback,
                format!("{said}\n{detail}").trim(),
            );
        }
        if !detail.is_empty() {
            cx.emit(Event::Note { text: detail });
        }
        self.shift.finish = Some(Finish::HandedBack);
    }
}
