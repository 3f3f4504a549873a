//! Takes in the user's requests, and starts or queues them.

use super::Task;
use super::backlog::Paused;
use super::questions::Subject;
use super::recall::{LastRequest, Latest};
use crate::command::{Command, Submission};
use crate::context::Context;
use crate::grammar;
use crate::language::Sentence;
use crate::memory::{Purpose, Request, RequestId};
use crate::output::Direction;
use crate::question::WITHDRAWN;
use crate::side::TaskState;

/// Said ahead of a request, and good for that one only.
#[derive(Debug, Default)]
pub(super) struct Next {
    pub agent: Option<String>,
    pub plans: bool,
    pub is_for_team: bool,
    /// The plan that is being made goes to the team once it is approved.
    pub plan_is_for_team: bool,
}

impl Next {
    pub fn is_armed(&self) -> bool {
        self.agent.is_some() || self.plans || self.is_for_team
    }

    pub fn take(&mut self) -> Self {
        std::mem::replace(self, Self { plan_is_for_team: self.plan_is_for_team, ..Self::default() })
    }
}

impl Task {
    /// Words that are no command and answer no question. With `cancels`, a new request ends the running one.
    pub fn take_words(&mut self, cx: &mut Context, text: &str, cancels: bool) {
        let in_hand = self.running().or(self.stage.pending().map(|pending| pending.request()));
        if in_hand.is_some_and(|request| request.slash_command().is_none()) && grammar::is_correction(text) {
            self.correct(cx, text);
            return say_if_not_for(cx, text, &self.working_agent(cx));
        }
        let agent = self.next.agent.clone().unwrap_or_else(|| self.current_agent(cx));
        if cancels {
            self.cancel_turn(cx);
            self.backlog.hold();
        }
        self.submit_words(cx, text.to_owned());
        say_if_not_for(cx, text, &agent);
    }

    pub fn submit_words(&mut self, cx: &mut Context, text: String) {
        let request = Request::work(cx.ids.request(), text);
        self.submit(cx, request);
    }

    /// A command that asks for work.
    pub fn submit_command(&mut self, cx: &mut Context, command: &Command) {
        let Some(Submission { text, agent, purpose, is_for_team }) = command.submission(&|text| cx.command_in(text))
        else {
            return;
        };
        let sticky = self.placement.sticky.clone();
        if let Command::Switch { agent, .. } = command {
            self.recall.latest = Some(Latest::Switch(sticky.clone()));
            // If it is missing, the request fails and brings the offer of another agent.
            if cx.is_installed(agent) {
                self.stick_to(cx, Some(agent.clone()));
            }
        }
        self.next.plan_is_for_team |= is_for_team;
        match text {
            Some(text) => {
                let request = Request { agent, purpose, ..Request::work(cx.ids.request(), text) };
                self.submit(cx, request);
            }
            None if purpose == Purpose::Team => self.put_team_on_it(cx),
            None => {
                self.next.agent = agent.or(self.next.agent.take());
                self.plan_it_first(cx);
            }
        }
        if let Some(Latest::Request(last)) = self.recall.latest.as_mut().filter(|_| self.placement.sticky != sticky) {
            last.switched_from = Some(sticky);
        }
    }

    /// Runs a request that the user has just made, or queues it and says so.
    pub(super) fn submit(&mut self, cx: &mut Context, mut request: Request) {
        request.read_assignment(cx.dispatch.cast());
        self.phases.assign(&mut request.assignment);
        self.attachments.look_for(cx, &request);
        self.brief_on_review(cx, &request);
        let next = self.next.take();
        request.agent = request.agent.or(next.agent);
        // The user has moved on, and a later yes must not be taken for the undo.
        if self.questions.close_first(cx, Subject::is_undo, WITHDRAWN).is_some() {
            cx.reply(Sentence::NotUndoing, &[]);
        }
        self.questions
            .withdraw(cx, |it| matches!(it, Subject::Routine | Subject::Relayed(_)) || it.is_about_worktree());
        let joined = self.can_begin(cx).then(|| self.backlog.take_followed_up(&request, next.plans)).flatten();
        if let Some(Paused { request: earlier, .. }) = &joined {
            request = Request {
                text: with_remark(cx, &earlier.text, &request.text),
                agent: request.agent,
                ..earlier.clone()
            };
        }
        self.attachments.claim(cx, request.id);
        let is_planning = self.running().is_some_and(|running| running.purpose == Purpose::Plan);
        request.purpose = match (request.purpose, &self.plan) {
            (Purpose::Work, _) if next.plans => Purpose::Plan,
            (Purpose::Work, _) if next.is_for_team => Purpose::Team,
            (Purpose::Work, Some(plan)) => {
                let asks = grammar::is_question(&request.text) || request.agent.is_some();
                request.agent.get_or_insert_with(|| plan.agent.clone());
                if asks { Purpose::Discuss } else { Purpose::Revise }
            }
            (Purpose::Work, None) if is_planning && grammar::is_question(&request.text) => Purpose::Discuss,
            (purpose, _) => purpose,
        };
        if request.purpose == Purpose::Plan {
            self.close_plan(cx);
        }

        let last = LastRequest { request: request.clone(), joined, switched_from: None };
        if self.can_begin(cx) {
            self.recall.requested(cx, last);
            self.briefing.cut_answer_short(cx);
            self.backlog.make_way_for(cx, &request);
            self.begin(cx, request);
        } else if self.rest == TaskState::Starting && self.backlog.queued().is_empty() {
            // It waits only for its worktree, and that is spoken of.
            self.recall.requested(cx, last);
            self.backlog.put_first(request);
        } else if self.is_lost {
            cx.complain(cx.text(Sentence::WorktreeLost, &[]), &[&request.text]);
        } else if self.backlog.enqueue(cx, request) {
            self.recall.queued = Some((last.request.id, cx.now));
            self.recall.requested(cx, last);
            cx.direct(Direction::AskAgain);
            if self.questions.is_none_open(cx) && self.ask_trust_if_needed(cx) {
                self.backlog.release();
            }
        }
    }

    pub(super) fn can_begin(&self, cx: &Context) -> bool {
        self.stage.is_idle()
            && !self.is_lost
            && !self.rest.is_gone()
            && self.workspace.untrusted.is_empty()
            && !cx.floor.has_outside_question
            && self.questions.subjects().all(Subject::is_about_plan)
    }

    /// Runs it ahead of the queue, as soon as that is allowed.
    pub(super) fn begin_first(&mut self, cx: &mut Context, request: Request) {
        if self.can_begin(cx) {
            return self.begin(cx, request);
        }
        self.backlog.put_first(request);
        self.ask_trust_if_needed(cx);
    }

    /// Gives an agent that has woken its turn, if the user is free for that, or else starts the next in the queue.
    pub fn start_next(&mut self, cx: &mut Context, is_user_free: bool) {
        if is_user_free && self.can_begin(cx) && self.plan.is_none() {
            self.continue_woken(cx, None);
        }
        if self.can_begin(cx)
            && let Some(request) = self.backlog.next(self.plan.is_some())
        {
            self.backlog.make_way_for(cx, &request);
            self.begin(cx, request);
        }
    }

    pub(super) fn begin(&mut self, cx: &mut Context, request: Request) {
        self.questions.withdraw(cx, Subject::is_about_plan);
        self.recall.last_begun = Some(request.id);
        self.admit(cx, request);
    }

    /// Takes back the request that is being admitted, is running or was cut short, to be begun in another way.
    pub(super) fn take_in_hand(&mut self, cx: &mut Context) -> Option<Request> {
        let running = self.cancel_turn(cx).map(|turn| turn.request);
        self.abandon_admission(cx).or(running).or_else(|| self.backlog.take_next_paused())
    }

    pub fn has_queued(&self, id: RequestId) -> bool {
        self.backlog.queued().iter().any(|queued| queued.id == id)
    }

    pub fn move_queued(&mut self, id: RequestId, before: Option<RequestId>) {
        self.backlog.move_queued(id, before);
    }

    pub fn clear_queue(&mut self, cx: &mut Context) {
        self.backlog.clear_queue(cx);
    }

    pub fn withdraw(&mut self, cx: &mut Context, request: Option<RequestId>) {
        match request.and_then(|id| self.backlog.take_queued(id)) {
            Some(request) => {
                // "Scratch that" must not find it missing, and take it for one that has run.
                self.recall.latest = None;
                cx.reply(Sentence::Withdrawn, &[("request", &request.brief())]);
            }
            None => {
                cx.reply(Sentence::WithdrawWhich, &[]);
                self.backlog.say_queue(cx);
            }
        }
    }
}

/// Words that may have been meant for another agent never go to `agent` in silence.
fn say_if_not_for(cx: &mut Context, text: &str, agent: &str) {
    if let Some(other) = grammar::agent_named(text, &cx.surroundings.agents).filter(|other| other != agent) {
        cx.tell(Sentence::NotSentTo, &[("agent", &cx.label(agent)), ("other", &cx.label(&other))]);
    }
}

pub(super) fn with_remark(cx: &Context, request: &str, remark: &str) -> String {
    cx.text(Sentence::AsideAdded, &[("request", request), ("remark", remark)])
}
