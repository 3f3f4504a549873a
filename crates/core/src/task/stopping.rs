//! Cuts work short, and takes it up again.

use super::Task;
use super::turn::Turn;
use crate::context::Context;
use crate::language::Sentence;
use crate::memory::{History, Request, RequestId};
use crate::output::{Direction, Manner};
use crate::side::TaskState;

impl Task {
    /// Forgets what was said ahead of a request. Returns whether anything was.
    pub fn disarm(&mut self) -> bool {
        self.next.take().is_armed()
    }

    /// Whether there was work or an undo to stop.
    pub fn stop(&mut self, cx: &mut Context) -> bool {
        if self.stop_undoing(cx) {
            return true;
        }
        let Some(turn) = self.cut_short(cx) else { return false };
        cx.reply(Sentence::Stopped, &[]);
        if let Some(turn) = turn {
            turn.say_where_to_look(cx);
        }
        self.backlog.mention_if_held(cx);
        true
    }

    /// The same, without a word.
    pub(super) fn halt(&mut self, cx: &mut Context) -> bool {
        self.stop_undoing(cx) || self.cut_short(cx).is_some()
    }

    /// `None` if there was no work, and otherwise the turn, if it had begun.
    fn cut_short(&mut self, cx: &mut Context) -> Option<Option<Turn>> {
        if self.stop_errand(cx) {
            return Some(None);
        }
        if self.stage.is_before_turn() {
            self.cancel_turn(cx);
            if let Some(request) = self.abandon_admission(cx) {
                self.backlog.pause(cx, request, true);
            }
            self.rest = TaskState::Stopped;
            cx.direct(Direction::Hush);
            return Some(None);
        }
        let turn = self.cancel_turn(cx)?;
        if !turn.request.is_about_plan() {
            self.backlog.pause(cx, turn.remainder(), true);
        }
        Some(Some(turn))
    }

    pub fn last_begun(&self) -> Option<RequestId> {
        self.recall.last_begun
    }

    /// "Go on", with no speech or question to go on with. `is_quiet` is whether nothing else is being said.
    pub fn go_on(&mut self, cx: &mut Context, is_quiet: bool) {
        // After a plan that was not approved, "go on" must not set the agent to work on it.
        let agent_can_go_on =
            || self.history.exchanges.last().is_some_and(|last| crate::plan::parse(&last.answer).is_none());
        if self.backlog.has_work_to_take_up() {
            let paused = self.backlog.take_next_paused();
            self.take_up(cx, paused);
        } else if self.stage.turn().is_some() {
            self.say_status(cx);
        } else if is_quiet && agent_can_go_on() {
            self.submit_words(cx, cx.text(Sentence::PromptContinue, &[]));
        } else if is_quiet {
            cx.reply(Sentence::NothingToGoOn, &[]);
        }
    }

    /// Goes on with this request, and then with the queue.
    pub(super) fn take_up(&mut self, cx: &mut Context, paused: Option<Request>) {
        self.backlog.release();
        match &paused {
            Some(request) if self.backlog.paused_count() > 0 => {
                cx.reply(Sentence::TakingUpThis, &[("request", &request.brief())])
            }
            _ => cx.reply(Sentence::TakingUp, &[]),
        }
        match paused {
            Some(request) => self.begin_first(cx, request),
            None => _ = self.ask_trust_if_needed(cx),
        }
    }

    /// The newest queued request jumps ahead. What was running comes after it.
    pub fn do_that_now(&mut self, cx: &mut Context) {
        let Some(newest) = self.backlog.queued().back().map(|newest| newest.id) else {
            return cx.reply(Sentence::QueueEmpty, &[]);
        };
        let Some(request) = self.plan.is_none().then(|| self.backlog.take_queued(newest)).flatten() else {
            return cx.reply(Sentence::PlanComesFirst, &[]);
        };
        let displaced = self.cancel_turn(cx);
        cx.reply(if displaced.is_some() { Sentence::DoingNowThenBack } else { Sentence::DoingNow }, &[]);
        if let Some(turn) = displaced {
            self.backlog.put_first(Request { agent: Some(turn.agent.clone()), ..turn.remainder() });
        }
        self.begin_first(cx, request);
    }

    /// Says why not, if work is under way.
    pub fn may_start_over(&self, cx: &mut Context) -> bool {
        match self.stage.turn() {
            Some(turn) => cx.say(cx.about(Sentence::StopItFirst, &turn.agent), Manner::Reply),
            None if self.stage.is_at_work() => cx.reply(Sentence::NotNow, &[]),
            None => {}
        }
        !self.stage.is_at_work()
    }

    pub fn new_conversation(&mut self, cx: &mut Context) {
        cx.drop_speech();
        self.close_plan(cx);
        self.questions.withdraw(cx, |subject| !subject.is_trust());
        self.close_conversations(cx);
        self.conversations.forget_sessions();
        (self.history, self.recall.last_recorded) = (History::default(), None);
        self.placement.forget_requests();
        self.backlog.forget_paused();
        self.backlog.hold();
        self.next.take();
        self.briefing.forget_asides();
        self.review = Default::default();
        self.warm_up(cx);
        cx.reply(Sentence::NewConversation, &[]);
        self.backlog.mention_if_held(cx);
    }

    /// The user goes to another project. What waits is kept.
    pub fn leave(&mut self, cx: &mut Context) {
        if let Some(request) = self.take_fallback(cx) {
            self.backlog.pause(cx, request, false);
        }
        self.questions.withdraw(cx, |_| true);
    }
}
