//! Cuts work short, and takes it up again.

use super::Room;
use super::asking::NO;
use crate::agent::Order;
use crate::backlog::is_about_plan;
use crate::effect::Effect;
use crate::language::Sentence;
use crate::memory::Request;
use crate::turn::Turn;

/// Files named aloud when a turn is cut short.
const FILES_NAMED: usize = 3;

impl Room {
    pub(super) fn stop(&mut self) {
        if self.stop_recording() {
            return self.reply(Sentence::SampleCancelled, &[]);
        }
        let was_armed = std::mem::take(&mut self.route.next).is_armed();
        if self.stop_undoing() {
            return;
        }
        if self.gate.is_busy() {
            self.cancel_turn();
            self.abandon_pending().into_iter().for_each(|request| self.backlog.set_aside(request, true));
            self.hush();
            self.reply(Sentence::Stopped, &[]);
            return self.mention_held_queue();
        }
        if let Some(turn) = self.cancel_turn() {
            self.reply(Sentence::Stopped, &[]);
            self.say_where_to_look(&turn);
            if !is_about_plan(&turn.request) {
                self.backlog.set_aside(turn.remainder(), true);
            }
            return self.mention_held_queue();
        }
        let was_speaking = !self.narrator.is_quiet();
        self.hush();
        if self.questions.is_empty() && !was_armed && self.stop_background(was_speaking) {
            return;
        }
        match self.questions.open() {
            Some(open) if open.subject.is_about_plan() => self.cancel_plan(),
            Some(open) => self.apply(open.id, NO),
            None if was_armed => self.reply(Sentence::AllRight, &[]),
            None if was_speaking => {}
            None => self.reply(Sentence::NothingRunning, &[]),
        }
    }

    /// Cancels the running turn and everything of it that is still to be said or asked.
    pub(super) fn cancel_turn(&mut self) -> Option<Turn> {
        self.turn.as_ref()?;
        self.drop_speech();
        if self.team.has_turn() {
            return self.disband(crate::team::Ending::Cancelled);
        }
        let turn = self.close_turn(true)?;
        self.out.push(Effect::Send { conversation: turn.conversation, order: Order::Cancel { turn: turn.id } });
        self.winding_down.push((turn.id, turn.conversation));
        self.background.forget(|_, task| task == turn.task);
        Some(turn)
    }

    /// Half-made changes are pointed to, never read out.
    pub(super) fn say_where_to_look(&mut self, turn: &Turn) {
        let names = turn.files_changed.iter().take(FILES_NAMED).map(|path| path.rsplit('/').next().unwrap_or(path));
        let files = names.collect::<Vec<_>>().join(", ");
        if !files.is_empty() {
            let more = turn.files_changed.len() > FILES_NAMED;
            self.tell(if more { Sentence::InterruptedMany } else { Sentence::InterruptedFiles }, &[("files", &files)]);
        } else if turn
            .reply
            .lines()
            .any(|line| ["```", "diff ", "@@", "--- "].iter().any(|mark| line.starts_with(mark)))
        {
            self.tell(Sentence::InterruptedOutput, &[]);
        }
    }

    pub(super) fn mention_held_queue(&mut self) {
        if self.backlog.held && !self.backlog.queue.is_empty() && !std::mem::replace(&mut self.backlog.mentioned, true)
        {
            let waiting = self.count(self.backlog.queue.len(), Sentence::OneWaits, Sentence::ManyWait);
            self.tell(Sentence::QueueHeld, &[("waiting", &waiting)]);
        }
    }

    /// Goes on with the work that was cut short, and then with the queue.
    pub(super) fn take_up_work(&mut self) {
        self.backlog.held = false;
        self.reply(Sentence::TakingUp, &[]);
        if let Some(request) = self.backlog.take_unfinished() {
            self.begin_first(request);
        } else if !self.setup.project.untrusted.is_empty() {
            self.ask_trust();
        }
    }

    /// The newest queued request jumps ahead. What was running comes after it.
    pub(super) fn do_that_now(&mut self) {
        if self.plan.is_some() && !self.backlog.queue.is_empty() {
            return self.reply(Sentence::PlanComesFirst, &[]);
        }
        let Some(request) = self.backlog.queue.pop_back() else { return self.reply(Sentence::QueueEmpty, &[]) };
        let displaced = self.cancel_turn();
        self.reply(if displaced.is_some() { Sentence::DoingNowThenBack } else { Sentence::DoingNow }, &[]);
        if let Some(turn) = displaced {
            self.backlog.queue.push_front(Request { agent: Some(turn.agent.clone()), ..turn.remainder() });
            self.backlog.held = false;
        }
        self.begin_first(request);
    }
}
