//! What follows from a verifier's reply.

use super::{Doing, Team, opening_of};
use crate::context::Context;
use crate::language::Sentence;
use crate::memory::clip;
use crate::team::reply;
use crate::team::{Ending, Entry, EntryKind, Job, Member};

impl Team<'_> {
    pub(super) fn judged(&mut self, cx: &mut Context, verdict: Entry) {
        if self.is_on_trust(Member::Verifier) {
            self.order(cx, Job::Inspect { baseline: self.baseline(), command: None }, Doing::Rechecking(verdict));
        } else {
            self.take_verdict(cx, verdict);
        }
    }

    pub(super) fn rechecked(&mut self, cx: &mut Context, verdict: Entry, diff: Option<String>) {
        if self.shift.inspected.as_ref().is_some_and(|judged| judged.diff == diff) {
            return self.take_verdict(cx, verdict);
        }
        self.post_entry(cx, Entry { kind: EntryKind::Note, ..verdict });
        cx.tell(Sentence::TeamVerifierWrote, &[]);
        self.conclude(cx, Ending::Unverified);
    }

    fn take_verdict(&mut self, cx: &mut Context, verdict: Entry) {
        self.unseat(cx, Member::Verifier);
        self.shift.is_second_opinion = false;
        if verdict.kind == EntryKind::Fail {
            let reason = opening_of(&reply::reasons(&verdict.content), 1, cx.language);
            self.announce(cx, cx.text(Sentence::TeamFailedRound, &[("reason", &reason)]).trim_end().to_owned());
        }
        self.post_entry(cx, verdict);
    }

    /// Another verifier gets one try.
    pub(super) fn no_verdict(&mut self, cx: &mut Context, said: &str) {
        self.post(cx, Member::Verifier, Member::Everyone, EntryKind::Note, &clip(said.trim(), 2_000));
        cx.tell(Sentence::TeamNoVerdict, &[]);
        if std::mem::replace(&mut self.shift.is_second_opinion, true) {
            self.conclude(cx, Ending::Unverified);
        }
    }
}
