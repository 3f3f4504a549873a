//! When an agent cannot do the work: saying why, stepping down a model, and offering another agent.

use super::Task;
use super::questions::Subject;
use super::recall::Recall;
use super::turn::Turn;
use crate::agent::{Failure, FailureKind};
use crate::context::Context;
use crate::event::QuestionKind;
use crate::language::Sentence;
use crate::memory::{Purpose, Request, RequestId, clip};
use crate::question::{Question, Urgency, WITHDRAWN};
use crate::side::TaskState;
use crate::speakable::{error_lines, sentences};
use crate::team::Ending;

/// As much of a hook's reason as is spoken.
const REASON_BYTES: usize = 300;

impl Recall {
    /// Says what went wrong and what to do next, and keeps the detail for "read the error".
    pub fn explain_failure(&mut self, cx: &mut Context, agent: &str, failure: &Failure) {
        let profile = cx.profile(agent);
        let (sentence, command) = match failure.kind {
            FailureKind::NotInstalled => (Sentence::NotInstalled, profile.and_then(|it| it.install_command.clone())),
            FailureKind::SignedOut => (Sentence::SignedOut, profile.and_then(|it| it.sign_in_command.clone())),
            FailureKind::RateLimited if failure.ends_in.is_some() => (Sentence::LimitedFor, None),
            FailureKind::RateLimited => (Sentence::RateLimited, None),
            FailureKind::OutOfCredit => (Sentence::OutOfCredit, None),
            FailureKind::Blocked => (Sentence::Blocked, None),
            FailureKind::Incomplete => (Sentence::Incomplete, None),
            FailureKind::TimedOut => (Sentence::TimedOut, None),
            FailureKind::Crashed => (Sentence::Crashed, None),
            FailureKind::NoReadOnly => (Sentence::NoReadOnly, None),
            FailureKind::Other => (Sentence::Failed, None),
        };
        let command = command.map(|command| cx.text(Sentence::RunThis, &[("command", &command)])).unwrap_or_default();
        if !failure.detail.trim().is_empty() {
            self.left_out.error = error_lines(&failure.detail).or_else(|| Some(failure.detail.clone()));
        }
        let time = cx.language.span(failure.ends_in.unwrap_or_default());
        let reason = sentences(&clip(&failure.detail, REASON_BYTES), cx.language).join(" ");
        let said = cx.text(sentence, &[("agent", &cx.label(agent)), ("time", &time), ("reason", &reason)]);
        cx.complain(said, &[&failure.detail, &command]);
    }
}

impl Task {
    pub(super) fn failed(&mut self, cx: &mut Context, failure: &Failure) {
        let Some(turn) = self.stage.turn() else { return };
        self.recall.explain_failure(cx, &turn.agent, failure);
        if let Some(turn) = self.close_turn(cx, turn.has_begun()) {
            self.keep_after_failure(cx, &turn, failure.kind);
        }
    }

    pub(super) fn retrying(&mut self, cx: &mut Context, failure: &Failure) {
        let Some(turn) = self.stage.turn().filter(|turn| !turn.is_retry_announced) else { return };
        // Retries can go on for minutes. If nothing is done yet and another agent could do it, offer that now.
        if !turn.has_begun() && self.stand_in(cx, &turn.agent, failure.kind).is_some() {
            if let Some(turn) = self.give_up_turn(cx, failure) {
                self.unrecord(turn);
            }
        } else if let Some(turn) = self.stage.turn_mut() {
            turn.mention_retry(cx, failure);
        }
    }

    pub(super) fn timed_out(&mut self, cx: &mut Context) {
        if self.stage.has_whole_team() {
            return self.with_team(cx, |team, cx| team.conclude(cx, Ending::OutOfTime));
        }
        let is_chat = self.stage.turn().is_some_and(|turn| turn.is_chat);
        let detail = cx.text(if is_chat { Sentence::HowToRaiseChat } else { Sentence::HowToRaiseTask }, &[]);
        self.give_up_turn(cx, &Failure::new(FailureKind::TimedOut, detail));
    }

    fn give_up_turn(&mut self, cx: &mut Context, failure: &Failure) -> Option<RequestId> {
        let turn = self.cancel_turn(cx)?;
        self.recall.explain_failure(cx, &turn.agent, failure);
        self.keep_after_failure(cx, &turn, failure.kind);
        Some(turn.request.id)
    }

    /// Keeps the request, and offers another agent where one could help.
    fn keep_after_failure(&mut self, cx: &mut Context, turn: &Turn, kind: FailureKind) {
        self.rest = TaskState::Failed;
        turn.say_where_to_look(cx);
        self.backlog.hold();
        let request = turn.retry();
        match self.stand_in(cx, &turn.agent, kind).filter(|_| request.purpose != Purpose::Draft) {
            Some(agent) => {
                let action = cx.about(Sentence::UseInstead, &agent);
                let question = Question::new(QuestionKind::Fallback, Urgency::Blocking, action, cx.yes_or_no());
                self.questions.ask(cx, Subject::Fallback { request, agent }, question);
            }
            None if request.is_about_plan() => {}
            None => {
                self.backlog.pause(cx, request, false);
                self.backlog.mention_if_held(cx);
            }
        }
    }

    /// The agent to offer when `agent` has failed in this way.
    fn stand_in(&self, cx: &Context, agent: &str, kind: FailureKind) -> Option<String> {
        use FailureKind::{Blocked, Crashed, Incomplete, NoReadOnly, NotInstalled, Other, OutOfCredit};
        use FailureKind::{RateLimited, SignedOut, TimedOut};
        let mut others =
            cx.real_agents().filter(|other| other.installed && other.name != agent).map(|other| &other.name);
        let found = match kind {
            NotInstalled | SignedOut | RateLimited | OutOfCredit => others.find(|other| **other == cx.default_agent),
            NoReadOnly => others
                .filter(|other| self.conversations.abilities(cx, other).read_only)
                .min_by_key(|other| **other != cx.default_agent),
            TimedOut | Crashed | Blocked | Incomplete | Other => None,
        };
        found.cloned()
    }

    pub(super) fn fall_back(&mut self, cx: &mut Context, request: Request, agent: String) {
        // A sticky route to an agent that cannot work would bring the same question after every request.
        let is_stuck = self.placement.sticky.as_deref() == Some(self.situation(cx).agent_for(&request));
        if is_stuck && request.purpose == Purpose::Work && agent == cx.default_agent {
            self.stick_to(cx, None);
        }
        self.backlog.release();
        self.begin_first(cx, Request { agent: Some(agent), ..request });
    }

    /// The request behind an open offer of another agent, when the user names their own choice.
    pub(super) fn take_fallback(&mut self, cx: &mut Context) -> Option<Request> {
        match self.questions.close_first(cx, Subject::is_fallback, WITHDRAWN)? {
            Subject::Fallback { request, .. } => Some(request),
            _ => None,
        }
    }

    /// Runs a rate-limited turn again on the next model of its tier, once. False if there is none.
    pub(super) fn step_down(&mut self, cx: &mut Context, is_still_running: bool) -> bool {
        let routed = self.stage.turn().filter(|turn| !turn.stepped_down && turn.request.assignment.model.is_none());
        let Some((request, limited)) = routed.and_then(|turn| Some((turn.retry(), turn.model.clone()?))) else {
            return false;
        };
        cx.dispatch.note_rate_limit(limited.id.clone(), cx.now);
        let route = self.route_of(cx, &request).unwrap_or_default();
        let Some(next) = route.model.as_ref().filter(|next| next.id != limited.id) else { return false };
        if is_still_running {
            self.cancel_turn(cx)
        } else {
            self.close_turn(cx, false)
        };
        let holder = cx.dispatch.holder(&request).cloned();
        self.launch(cx, request, &route, holder.as_ref());
        if let Some(turn) = self.stage.turn_mut() {
            turn.stepped_down = true;
        }
        cx.tell(Sentence::SteppedDown, &[("model", &limited.name), ("next", &next.name)]);
        true
    }
}
