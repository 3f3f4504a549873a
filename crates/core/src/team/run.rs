//! The loop. What comes next follows from the board alone, so a board that was stored is all that resuming needs.

use std::time::Duration;

use super::reply;
use super::{Ending, Entry, EntryKind, Member};
use crate::agent::TurnId;
use crate::memory::{RequestId, clip};

/// An agent's longer reply loses its middle.
const ENTRY_BYTES: usize = 20_000;
/// After this many, a reply that asks something counts as that member's work, so that talk cannot go on for ever.
const MAX_QUESTIONS: usize = 8;

/// One task in a team's hands.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Run {
    /// The turn in which it began.
    pub turn: TurnId,
    /// The request that goes on with it. `None` in a room that has yet to take it up.
    pub request: Option<RequestId>,
    /// The checkpoint of the working tree that the change is measured from.
    pub baseline: Option<String>,
    pub board: Vec<Entry>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Limits {
    pub rounds: usize,
    /// In US dollars, as far as the agents report them.
    pub cost: Option<f64>,
    /// For one attempt by a delegate.
    pub delegate_time: Option<Duration>,
}

impl Default for Limits {
    fn default() -> Self {
        Self { rounds: 4, cost: None, delegate_time: Some(Duration::from_secs(900)) }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Frame,
    Develop,
    /// The architect answers the developer.
    Advise,
    AskUser,
    /// Take the diff, and run the project's check command.
    Check,
    Verify,
    End(Ending),
}

impl Run {
    pub fn new(turn: TurnId) -> Self {
        Self { turn, request: None, baseline: None, board: Vec::new() }
    }

    /// `spent` is in US dollars. Running out of time, a failure and a cancel come from outside, at any step.
    pub fn next(&self, limits: &Limits, spent: f64) -> Step {
        use EntryKind::{Check, Design, Fail, Fallback, Note, Pass, Question, Remark, Result};
        let moves = |entry: &&Entry| !matches!(entry.kind, Remark | Fallback | Note | EntryKind::Ending);
        let step = match self.board.iter().rfind(moves).map(|last| (last.kind, last.to)) {
            Some((Question, Member::User)) => Step::AskUser,
            Some((Question, _)) => Step::Advise,
            Some((Result, _)) => Step::Check,
            Some((Check, _)) => Step::Verify,
            Some((Fail, _)) if self.round() > limits.rounds => return Step::End(Ending::OutOfRounds),
            // A command that the developer left running has ended since its report.
            Some((Pass, _)) if self.since(Result).any(|it| it.kind == Remark && it.from == Member::Sayso) => {
                Step::Develop
            }
            // A verdict says nothing of what the user added while it was being reached. And a run that is taken up
            // again after a PASS has a failing check to mend.
            Some((Pass, _)) if self.since(Check).all(|entry| !matches!(entry.kind, Remark | EntryKind::Ending)) => {
                return Step::End(Ending::Passed);
            }
            _ if self.last(Design).is_none() => Step::Frame,
            _ => Step::Develop,
        };
        if limits.cost.is_some_and(|limit| spent >= limit) { Step::End(Ending::OutOfCost) } else { step }
    }

    /// A member's whole reply as an entry. `None` is a verdict that cannot be read.
    pub fn entry_for(&self, from: Member, reply: &str) -> Option<Entry> {
        let asked = self.since(EntryKind::Ending).filter(|entry| entry.kind == EntryKind::Question).count();
        let asks = asked < MAX_QUESTIONS && reply::question(reply).is_some();
        let (to, kind) = match from {
            Member::Verifier if reply::passes(reply)? => (Member::Everyone, EntryKind::Pass),
            Member::Verifier => (Member::Developer, EntryKind::Fail),
            Member::Developer if asks => (Member::Architect, EntryKind::Question),
            Member::Developer => (Member::Verifier, EntryKind::Result),
            _ if asks => (Member::User, EntryKind::Question),
            _ if self.last(EntryKind::Design).is_none() => (Member::Developer, EntryKind::Design),
            _ => (Member::Developer, EntryKind::Answer),
        };
        Some(Entry { from, to, kind, content: clip(reply.trim(), ENTRY_BYTES) })
    }

    /// Counted from 1, and afresh once the user has taken up a run that ended.
    pub fn round(&self) -> usize {
        1 + self.since(EntryKind::Ending).filter(|entry| entry.kind == EntryKind::Fail).count()
    }

    pub fn task(&self) -> &str {
        self.board.first().map_or("", |first| &first.content)
    }

    pub fn last(&self, kind: EntryKind) -> Option<&Entry> {
        self.board.iter().rfind(|entry| entry.kind == kind)
    }

    /// `None` while it runs, and after a crash.
    pub fn ending(&self) -> Option<Ending> {
        let last = self.board.iter().rfind(|entry| entry.kind != EntryKind::Remark)?;
        Ending::named(&last.content).filter(|_| last.kind == EntryKind::Ending)
    }

    /// Once there has been an attempt, a baseline would hide it from the verifier.
    pub fn needs_baseline(&self) -> bool {
        self.baseline.is_none() && self.last(EntryKind::Result).is_none()
    }

    pub fn is_open(&self) -> bool {
        self.ending() != Some(Ending::Passed)
    }

    /// What a verifier is shown: all that was asked and agreed, and none of what the developer or an earlier verifier
    /// made of it.
    pub fn evidence(&self) -> impl Iterator<Item = &Entry> {
        use EntryKind::{Answer, Check, Design, Question, Remark, Task};
        let agreed = self.board.iter().filter(|entry| matches!(entry.kind, Task | Design | Question | Answer | Remark));
        agreed.chain(self.last(Check))
    }

    /// The entries after the last one of this kind, newest first.
    fn since(&self, kind: EntryKind) -> impl Iterator<Item = &Entry> {
        self.board.iter().rev().take_while(move |entry| entry.kind != kind)
    }
}
