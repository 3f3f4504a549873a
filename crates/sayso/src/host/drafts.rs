//! Keeps the replies of running turns, and puts on record those that are never finished.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use sayso_core::agent::TurnId;
use sayso_core::effect::Effect;
use sayso_core::event::Event;
use sayso_core::memory::TaskId;
use sayso_core::screen::Draft;

use super::Host;

/// The rest of a longer reply comes with its answer event.
const MAX_BYTES: usize = 64 * 1024;
/// How much of a reply a crash can lose.
const UNSTORED_FOR: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Drafts {
    kept: BTreeMap<TurnId, Kept>,
    due: Option<Instant>,
}

struct Kept {
    draft: Draft,
    /// How much of it the store has.
    stored_bytes: usize,
}

impl Drafts {
    pub fn of(&self, task: TaskId) -> Option<Draft> {
        self.kept.values().map(|kept| &kept.draft).find(|draft| draft.task == task).cloned()
    }

    /// When they are next to be stored.
    pub fn due(&self) -> Option<Instant> {
        self.due
    }
}

impl Host {
    /// To be called before the `effects` of an input are carried out.
    pub(super) fn follow_drafts(&mut self, effects: &[Effect]) {
        let mut running = Vec::new();
        for (task, turn, agent, reply) in self.room.replies() {
            let blank = || Draft { task, turn, agent: agent.to_owned(), text: String::new() };
            let kept = self.drafts.kept.entry(turn).or_insert_with(|| Kept { draft: blank(), stored_bytes: 0 });
            let text = &reply[..reply.floor_char_boundary(MAX_BYTES)];
            if kept.draft.text.len() != text.len() {
                text.clone_into(&mut kept.draft.text);
                self.drafts.due.get_or_insert_with(|| Instant::now() + UNSTORED_FOR);
            }
            running.push(turn);
        }
        let ended: Vec<_> = self.drafts.kept.extract_if(.., |turn, _| !running.contains(turn)).collect();
        for (_, kept) in ended {
            let is_its_answer = |effect: &Effect| matches!(effect, Effect::Emit { task, event: Event::Answer { .. }, .. } if *task == kept.draft.task.if_side());
            let is_answered = effects.iter().any(is_its_answer);
            self.end_draft(kept, is_answered);
        }
    }

    pub(super) fn store_drafts(&mut self) {
        self.drafts.due = None;
        let mut result = Ok(());
        for kept in self.drafts.kept.values_mut().filter(|kept| kept.stored_bytes != kept.draft.text.len()) {
            result = result.and_then(|()| self.with.store.save_draft(self.lease.room.id, &kept.draft));
            kept.stored_bytes = kept.draft.text.len();
        }
        self.check_store(result);
    }

    /// Those that an earlier run has left.
    pub(super) fn recover_drafts(&mut self) {
        let left = self.with.store.drafts(self.lease.room.id).map(|drafts| {
            for draft in drafts {
                self.end_draft(Kept { stored_bytes: draft.text.len(), draft }, false);
            }
        });
        self.check_store(left);
    }

    fn end_draft(&mut self, Kept { draft, stored_bytes }: Kept, is_answered: bool) {
        if stored_bytes > 0 {
            self.check_store(self.with.store.delete_draft(self.lease.room.id, draft.turn));
        }
        if !is_answered {
            let event = Event::CutShort { agent: draft.agent, text: draft.text.trim().to_owned() };
            self.record(draft.task.if_side(), Some(draft.turn), event);
        }
    }
}
