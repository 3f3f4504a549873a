//! What follows from a verifier's reply.

use super::seats::Seat;
use super::{Doing, Room};
use crate::language::Sentence;
use crate::team::{Ending, Entry, EntryKind, Job, Member, reply};

impl Room {
    pub(super) fn judged(&mut self, verdict: Entry) {
        if self.seat(Member::Verifier).is_some_and(Seat::is_on_trust) {
            self.order_job(Job::Inspect { baseline: self.baseline(), command: None }, Doing::Rechecking(verdict));
        } else {
            self.take_verdict(verdict);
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
    pub(super) fn no_verdict(&mut self, said: &str) {
        let said = crate::memory::clip(said.trim(), 2_000);
        self.post(Member::Verifier, Member::Everyone, EntryKind::Note, &said);
        self.tell(Sentence::TeamNoVerdict, &[]);
        if self.team.shift.as_mut().is_some_and(|shift| std::mem::replace(&mut shift.is_second_opinion, true)) {
            self.conclude(Ending::Unverified);
        }
    }
}
