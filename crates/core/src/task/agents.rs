//! Which agent gets the next request, and on which model it stays.

use super::Task;
use super::recall::Latest;
use super::stage::Stage;
use crate::agent::{Failure, FailureKind};
use crate::context::Context;
use crate::dispatch::Assignment;
use crate::effect::{ConversationId, Resume};
use crate::language::Sentence;
use crate::memory::Request;
use crate::output::{Direction, Manner};

impl Task {
    pub fn current_agent(&self, cx: &Context) -> String {
        self.placement.agent(&cx.default_agent).to_owned()
    }

    /// The agent of the running turn, or else the current one.
    pub fn working_agent(&self, cx: &Context) -> String {
        self.stage.turn().map_or_else(|| self.current_agent(cx), |turn| turn.agent.clone())
    }

    /// Starts the current agent, so that it is warm when the first request comes.
    pub(super) fn warm_up(&mut self, cx: &mut Context) {
        if self.workspace.untrusted.is_empty() && !self.is_lost && !matches!(self.stage, Stage::Worktree(_)) {
            self.conversations.with(cx, &self.current_agent(cx));
        }
    }

    pub(super) fn close_conversation(&mut self, cx: &mut Context, id: ConversationId) {
        self.conversations.close(cx, id);
        self.background.forget_woken(|woken, _| woken == id);
        self.share_models(cx);
    }

    pub(super) fn close_conversations(&mut self, cx: &mut Context) {
        for id in self.conversations.own().map(|(id, _)| id).collect::<Vec<_>>() {
            self.close_conversation(cx, id);
        }
    }

    /// So that a request can name them.
    pub(super) fn share_models(&self, cx: &mut Context) {
        cx.dispatch.set_models(self.id, self.conversations.own().flat_map(|(_, running)| &running.offered.models));
    }

    pub fn ask_agent_next(&mut self, cx: &mut Context, agent: String) {
        if let Some(request) = self.take_fallback(cx) {
            return self.fall_back(cx, request, agent);
        }
        cx.say(cx.about(Sentence::WhatShallIAsk, &agent), Manner::Reply);
        cx.direct(Direction::AwaitWords);
        self.next.agent = Some(agent);
    }

    pub fn switch(&mut self, cx: &mut Context, agent: String) {
        if self.switch_to(cx, &agent)
            && let Some(request) = self.take_fallback(cx)
        {
            self.fall_back(cx, request, agent);
        }
    }

    /// "Let Claude finish this": a switch that takes the work in hand along.
    pub fn hand_over(&mut self, cx: &mut Context, agent: String) {
        let is_elsewhere = self.stage.turn().is_some_and(|turn| turn.agent != agent);
        let running = (is_elsewhere && cx.is_installed(&agent)).then(|| self.cancel_turn(cx)).flatten();
        if self.switch_to(cx, &agent) {
            let work = running.map(|turn| turn.remainder()).or_else(|| self.take_fallback(cx));
            if let Some(request) = work.or_else(|| self.backlog.take_next_paused()) {
                self.begin_first(cx, Request { agent: Some(agent), ..request });
            }
        }
    }

    /// Acknowledges a switch, or says why there is none.
    fn switch_to(&mut self, cx: &mut Context, agent: &str) -> bool {
        let is_installed = self.check_installed(cx, agent);
        if is_installed {
            self.change_agent(cx, Some(agent.to_owned()));
            cx.say(cx.about(Sentence::Switched, agent), Manner::Reply);
        }
        is_installed
    }

    fn check_installed(&mut self, cx: &mut Context, agent: &str) -> bool {
        if !cx.is_installed(agent) {
            self.recall.explain_failure(cx, agent, &Failure::new(FailureKind::NotInstalled, ""));
        }
        cx.is_installed(agent)
    }

    pub fn back_to_default(&mut self, cx: &mut Context) {
        self.change_agent(cx, None);
        cx.say(cx.about(Sentence::BackToDefault, &cx.default_agent), Manner::Reply);
        if let Some(request) = self.take_fallback(cx) {
            self.fall_back(cx, request, self.current_agent(cx));
        }
    }

    /// At the user's word, so that "scratch that" takes it back.
    fn change_agent(&mut self, cx: &mut Context, agent: Option<String>) {
        self.recall.latest = Some(Latest::Switch(self.placement.sticky.clone()));
        self.stick_to(cx, agent);
    }

    pub(super) fn stick_to(&mut self, cx: &mut Context, agent: Option<String>) {
        self.backlog.leave_with(self.placement.agent(&cx.default_agent));
        (self.placement.sticky, self.next.agent) = (agent, None);
        self.warm_up(cx);
    }

    pub fn continue_native(&mut self, cx: &mut Context, agent: Option<String>) {
        let agent = agent.unwrap_or_else(|| self.current_agent(cx));
        if !self.may_start_over(cx) || !self.check_installed(cx, &agent) || self.ask_trust_if_needed(cx) {
            return;
        }
        if let Some((id, _)) = self.conversations.own_with(&agent) {
            self.close_conversation(cx, id);
        }
        self.conversations.open(cx, &agent, None, Resume::Latest);
        cx.say(cx.about(Sentence::PickingUpNative, &agent), Manner::Reply);
        self.change_agent(cx, Some(agent));
    }

    /// "Use Opus from now on". `None` gives the choice back to the routing table.
    pub fn pin_model(&mut self, cx: &mut Context, agent: String, name: Option<String>) {
        let label = cx.label(&agent);
        let Some(name) = name else {
            cx.dispatch.pin(&agent, None);
            return cx.reply(Sentence::ModelUnpinned, &[("agent", &label)]);
        };
        let assignment = Assignment { model: Some(name.clone()), ..Assignment::default() };
        let trial = Request { agent: Some(agent.clone()), assignment, ..Request::default() };
        match self.situation(cx).route(&trial, self.conversations.offered_by(&agent)) {
            Ok(route) => {
                let model = route.model.unwrap_or_default();
                cx.reply(Sentence::ModelPinned, &[("agent", &label), ("model", &model.name)]);
                cx.dispatch.pin(&agent, Some(model.id));
            }
            Err(refusal) => {
                cx.complain(
                    cx.text(Sentence::ModelNotPinned, &[("agent", &label), ("model", &name)]),
                    &[&refusal.to_string()],
                );
            }
        }
    }
}
