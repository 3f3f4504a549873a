//! The user mends their last words: a second half, a correction, a spelling, or "scratch that".

use std::time::Duration;

use super::Task;
use super::admitting::may_change_aside;
use super::backlog::Paused;
use super::questions::Subject;
use super::recall::{LastRequest, Latest};
use super::requests::with_remark;
use crate::changes::Reach;
use crate::context::Context;
use crate::effect::Effect;
use crate::grammar;
use crate::language::Sentence;
use crate::memory::{Purpose, Request, RequestId};
use crate::output::Manner;
use crate::question::{NO, WITHDRAWN};
use crate::time::Time;

/// How long after queueing a request a correction is taken to be about it.
const STILL_IN_MIND: Duration = Duration::from_secs(20);

impl Task {
    /// Whether making this request was the last thing that the user did. An agent's command would swallow more words.
    pub fn can_complete(&self, request: RequestId) -> bool {
        matches!(&self.recall.latest, Some(Latest::Request(last)) if last.request.id == request && last.request.slash_command().is_none())
    }

    /// Adds its second half to the latest request, which begins again if it had begun.
    pub fn complete_request(&mut self, cx: &mut Context, rest: &str) {
        let Some(Latest::Request(mut last)) = self.recall.latest.take() else { return };
        last.request.text = join(&last.request.text, rest);
        if let Some(queued) = self.backlog.queued_mut(last.request.id) {
            queued.text.clone_from(&last.request.text);
            return self.recall.requested(cx, *last);
        }
        if self.abandon_admission(cx).is_none() {
            self.briefing.add(cx.text(Sentence::AsideWholeRequest, &[]));
        }
        self.cancel_turn(cx);
        self.questions.withdraw(cx, |subject| !subject.is_trust());
        cx.drop_speech();
        // The first half may have failed already.
        self.backlog.take_paused(|paused| paused.id == last.request.id);
        self.submit(cx, last.request);
        if let Some(Latest::Request(whole)) = &mut self.recall.latest {
            (whole.switched_from, whole.joined) = (last.switched_from, last.joined.or(whole.joined.take()));
        }
    }

    /// Passes a correction on to the request that it is about.
    pub(super) fn correct(&mut self, cx: &mut Context, remark: &str) {
        if !grammar::is_about_running_work(remark)
            && let Some(queued) = self.just_queued(cx.now)
        {
            let amended = with_remark(cx, &queued.text, remark);
            let (request, before) = (queued.id, std::mem::replace(&mut queued.text, amended));
            self.recall.latest = Some(Latest::Amendment { request, before, remark: remark.to_owned() });
            return cx.reply(Sentence::AddedToQueued, &[]);
        }
        self.correct_work(cx, remark);
    }

    pub(super) fn correct_work(&mut self, cx: &mut Context, remark: &str) {
        (self.recall.queued, self.recall.latest) = (None, Some(Latest::Remark(remark.to_owned())));
        let role = self.running().and_then(|request| cx.dispatch.holder(request));
        let aside = role.filter(|role| role.forbids(remark)).map(|role| may_change_aside(cx, role));
        self.steer(cx, &aside.map_or_else(|| remark.to_owned(), |aside| format!("{remark}\n{aside}")));
        cx.reply(Sentence::PassedOn, &[]);
    }

    /// The queued request that the user's next words are more likely about than the running one.
    pub(super) fn just_queued(&mut self, now: Time) -> Option<&mut Request> {
        let (id, at) = self.recall.queued.as_mut().filter(|(_, at)| now <= *at + STILL_IN_MIND)?;
        let queued = self.backlog.newest_mut(*id)?;
        *at = now;
        Some(queued)
    }

    /// "No, it's spelled ..."
    pub fn learn_spelling(&mut self, cx: &mut Context, word: String) {
        self.pass_on(cx, cx.text(Sentence::AsideSpelling, &[("word", &word)]));
        cx.reply(Sentence::Learned, &[("word", &word)]);
        cx.effect(Effect::Learn(word));
    }

    /// Gets a remark about the user's last words to the agent that has them, or will have.
    fn pass_on(&mut self, cx: &mut Context, remark: String) {
        match self.recall.last_request().and_then(|last| self.backlog.queued_mut(last)) {
            Some(queued) => queued.text = format!("{}\n{remark}", queued.text),
            None if self.stage.turn().is_some() => self.steer(cx, &remark),
            None => self.briefing.add(remark),
        }
    }

    pub fn scratch_that(&mut self, cx: &mut Context) {
        self.next.take();
        if self.questions.close_first(cx, Subject::is_undo, NO).is_some() {
            return cx.reply(Sentence::NotUndoing, &[]);
        }
        if self.stop_undoing(cx) {
            return;
        }
        match self.recall.latest.take() {
            None => cx.reply(Sentence::NothingToScratch, &[]),
            Some(Latest::Request(last)) => {
                let LastRequest { request, joined, switched_from } = *last;
                self.scratch_request(cx, &request, joined);
                if let Some(sticky) = switched_from {
                    self.switch_back(cx, sticky);
                }
            }
            Some(Latest::Amendment { request, before, .. }) if let Some(queued) = self.backlog.queued_mut(request) => {
                queued.text = before;
                cx.reply(Sentence::Scratched, &[]);
            }
            Some(Latest::Remark(remark) | Latest::Amendment { remark, .. }) => {
                self.pass_on(cx, cx.text(Sentence::AsideDisregard, &[("words", &remark)]));
                cx.reply(Sentence::Scratched, &[]);
            }
            Some(Latest::Plan(plan)) => {
                self.questions.withdraw(cx, Subject::is_about_plan);
                self.briefing.take_back(&cx.text(Sentence::AsidePlanCancelled, &[]));
                self.plan = Some(plan);
                cx.reply(Sentence::PlanRestored, &[]);
            }
            Some(Latest::Switch(sticky)) => self.switch_back(cx, sticky),
            Some(Latest::Grant(rules)) => self.revoke(cx, rules),
            Some(Latest::Restore) => self.undo(cx, Reach::Last),
        }
    }

    fn switch_back(&mut self, cx: &mut Context, sticky: Option<String>) {
        self.stick_to(cx, sticky);
        cx.say(cx.about(Sentence::Switched, &self.current_agent(cx)), Manner::Reply);
    }

    /// Only the words go: work that they had `joined` is paused again.
    fn scratch_request(&mut self, cx: &mut Context, request: &Request, joined: Option<Paused>) {
        if self.backlog.take_queued(request.id).is_some() {
            cx.reply(Sentence::Scratched, &[]);
        } else if self.stage.pending().is_some_and(|pending| pending.request().id == request.id) {
            self.cancel_turn(cx);
            self.abandon_admission(cx);
            cx.reply(Sentence::Scratched, &[]);
        } else if self.running().is_some_and(|running| running.id != request.id) {
            return cx.reply(Sentence::NothingToScratch, &[]);
        } else if !self.scratch_begun(cx, request) {
            return;
        }
        if let Some(Paused { request, is_stopped }) = joined {
            self.backlog.pause(cx, request, is_stopped);
        }
    }

    /// Returns whether it was in time.
    fn scratch_begun(&mut self, cx: &mut Context, request: &Request) -> bool {
        let cancelled = self.cancel_turn(cx);
        let is_its_offer =
            |it: &Subject| matches!(it, Subject::Fallback { request: offered, .. } if offered.id == request.id);
        let was_offered = self.questions.close_first(cx, is_its_offer, WITHDRAWN).is_some();
        let was_paused = self.backlog.take_paused(|paused| paused.id == request.id).is_some();
        if request.purpose == Purpose::Plan {
            self.close_plan(cx);
            self.next.plans = true;
        }
        self.unrecord(request.id);
        self.briefing.add(cx.text(Sentence::AsideDisregard, &[("words", &request.brief())]));
        cx.drop_speech();
        self.backlog.hold();
        let is_in_time = cancelled.is_some() || was_offered || was_paused || request.purpose != Purpose::Work;
        cx.reply(if is_in_time { Sentence::Scratched } else { Sentence::ScratchedTooLate }, &[]);
        if let Some(turn) = cancelled {
            turn.say_where_to_look(cx);
        }
        self.backlog.mention_if_held(cx);
        is_in_time
    }
}

/// The recogniser closes every stretch with a full stop, which is wrong in the middle of a sentence.
pub(super) fn join(first: &str, second: &str) -> String {
    let (first, second) = (first.trim(), second.trim());
    let goes_on = second.starts_with(char::is_lowercase);
    format!("{} {second}", if goes_on { first.trim_end_matches('.') } else { first })
}
