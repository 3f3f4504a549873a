//! Which agent gets the next request.

use std::collections::BTreeSet;

use super::asking::WITHDRAWN;
use super::recall::Undo;
use super::{Room, Setup};
use crate::agent::{Failure, FailureKind, Profile};
use crate::effect::{DispatchOrder, Effect, Resume};
use crate::event::Event;
use crate::grammar::Command;
use crate::language::Sentence;
use crate::memory::{History, Request};
use crate::question::{Question, Subject};

#[derive(Debug)]
pub(super) struct Route {
    pub sticky: Option<String>,
    pub next: Next,
    /// Remarks that go to the agent with the next request.
    pub asides: Vec<String>,
    pub last_speaker: String,
    /// Agents that the user has been told edit without asking.
    pub warned: BTreeSet<String>,
}

/// Said ahead of a request, and good for that one only.
#[derive(Debug, Default)]
pub(super) struct Next {
    pub agent: Option<String>,
    pub plan: bool,
    pub team: bool,
}

impl Next {
    pub fn is_armed(&self) -> bool {
        self.agent.is_some() || self.plan || self.team
    }
}

impl Route {
    pub fn new(sticky: Option<String>, setup: &Setup, history: &History) -> Self {
        let sticky = sticky.filter(|sticky| setup.surroundings.agents.iter().any(|profile| profile.name == *sticky));
        let last_speaker = history.exchanges.last().map_or(&setup.default_agent, |last| &last.agent).clone();
        Self { sticky, next: Next::default(), asides: Vec::new(), last_speaker, warned: BTreeSet::new() }
    }
}

impl Room {
    pub(super) fn current_agent(&self) -> String {
        self.route.sticky.clone().unwrap_or_else(|| self.setup.default_agent.clone())
    }

    /// All but the sound check.
    pub(super) fn real_agents(&self) -> impl Iterator<Item = &Profile> {
        self.setup.surroundings.agents.iter().filter(|profile| profile.name != crate::agent::ECHO)
    }

    pub(super) fn ask_agent(&mut self, agent: String, text: String) {
        match self.command_in(&text) {
            Some(Command::Plan { request }) => {
                self.route.next.agent = Some(agent);
                self.plan_first(request);
            }
            Some(Command::Team { request: Some(request) }) => {
                self.route.next.agent = Some(agent);
                self.put_team_on(Some(request));
            }
            Some(Command::Research { topic, .. }) => self.research(Some(agent), topic),
            _ => self.submit(Request { agent: Some(agent), ..Request::work(text) }),
        }
    }

    pub(super) fn ask_agent_next(&mut self, agent: String) {
        if let Some(request) = self.take_fallback() {
            return self.fall_back(request, agent);
        }
        self.reply(Sentence::WhatShallIAsk, &[("agent", &self.label(&agent))]);
        self.attention.await_words(self.now);
        self.route.next.agent = Some(agent);
    }

    pub(super) fn switch(&mut self, agent: String, request: Option<String>) {
        match request {
            Some(text) => {
                // If it is missing, the request fails and brings the offer of another agent.
                let sticky = self.route.sticky.clone();
                self.recall.remember(Undo::Switch(sticky.clone()));
                if self.is_installed(&agent) {
                    self.stick_to(Some(agent.clone()));
                }
                self.ask_agent(agent, text);
                if let Some(Undo::Request(request)) = self.recall.undo.as_ref().filter(|_| self.route.sticky != sticky)
                {
                    self.recall.switched_for = Some((request.stem(), sticky));
                }
            }
            None if self.switch_to(&agent) => self.take_fallback().into_iter().for_each(|request| {
                self.fall_back(request, agent.clone());
            }),
            None => {}
        }
    }

    /// "Let Claude finish this": a switch that takes the work in hand along.
    pub(super) fn hand_over(&mut self, agent: String) {
        let is_elsewhere = self.turn.as_ref().is_some_and(|turn| turn.agent != agent);
        let running = (is_elsewhere && self.is_installed(&agent)).then(|| self.cancel_turn()).flatten();
        if self.switch_to(&agent) {
            let work = running.map(|turn| turn.remainder()).or_else(|| self.take_fallback());
            if let Some(request) = work.or_else(|| self.backlog.take_unfinished()) {
                self.begin_first(Request { agent: Some(agent), ..request });
            }
        }
    }

    /// Acknowledges a switch, or says why there is none.
    fn switch_to(&mut self, agent: &str) -> bool {
        if !self.is_installed(agent) {
            self.explain_failure(agent, &Failure::new(FailureKind::NotInstalled, ""));
            return false;
        }
        self.recall.remember(Undo::Switch(self.route.sticky.clone()));
        self.stick_to(Some(agent.to_owned()));
        self.reply(Sentence::Switched, &[("agent", &self.label(agent))]);
        true
    }

    pub(super) fn back_to_default(&mut self) {
        self.recall.remember(Undo::Switch(self.route.sticky.clone()));
        self.stick_to(None);
        self.reply(Sentence::BackToDefault, &[("agent", &self.label(&self.setup.default_agent))]);
        if let Some(request) = self.take_fallback() {
            self.fall_back(request, self.current_agent());
        }
    }

    pub(super) fn stick_to(&mut self, agent: Option<String>) {
        // What was queued for the old agent stays with it, unless the queue is held: then the switch is the remedy.
        if !self.backlog.held {
            let current = self.current_agent();
            self.backlog.queue.iter_mut().for_each(|queued| _ = queued.agent.get_or_insert_with(|| current.clone()));
        }
        self.route.sticky = agent;
        self.route.next.agent = None;
        self.warm_up();
    }

    /// The agent to offer when `agent` has failed in this way.
    pub(super) fn stand_in(&self, agent: &str, kind: FailureKind) -> Option<String> {
        let default = &self.setup.default_agent;
        let mut others = self.real_agents().filter(|other| other.installed && other.name != agent);
        let found = match kind {
            FailureKind::NotInstalled
            | FailureKind::SignedOut
            | FailureKind::RateLimited
            | FailureKind::OutOfCredit => others.find(|other| other.name == *default),
            FailureKind::NoReadOnly => {
                others.filter(|other| self.abilities(&other.name).read_only).min_by_key(|other| other.name != *default)
            }
            FailureKind::TimedOut | FailureKind::Crashed | FailureKind::Other => None,
            FailureKind::Blocked | FailureKind::Incomplete => None,
        };
        found.map(|other| other.name.clone())
    }

    pub(super) fn fall_back(&mut self, request: Request, agent: String) {
        // A sticky route to an agent that cannot work would bring the same question after every request.
        let failed = self.agent_for(&request);
        let is_work = request.purpose == crate::memory::Purpose::Work;
        if is_work && self.route.sticky.as_ref() == Some(&failed) && agent == self.setup.default_agent {
            self.stick_to(None);
        }
        self.backlog.held = false;
        self.begin_first(Request { agent: Some(agent), ..request });
    }

    /// The request behind an open offer of another agent, when the user names their own choice.
    fn take_fallback(&mut self) -> Option<Request> {
        let is_offer = |question: &Question| matches!(question.subject, Subject::Fallback { .. });
        match self.resolve(is_offer, WITHDRAWN)?.subject {
            Subject::Fallback { request, .. } => Some(request),
            _ => None,
        }
    }

    pub(super) fn continue_native(&mut self, agent: Option<String>) {
        let agent = agent.unwrap_or_else(|| self.current_agent());
        if !self.is_installed(&agent) {
            return self.explain_failure(&agent, &Failure::new(FailureKind::NotInstalled, ""));
        }
        if !self.setup.project.untrusted.is_empty() {
            return self.ask_trust();
        }
        self.close_conversation(&agent);
        self.conversation_with(&agent, Some(Resume::Latest));
        self.reply(Sentence::PickingUpNative, &[("agent", &self.label(&agent))]);
        self.recall.remember(Undo::Switch(self.route.sticky.clone()));
        self.stick_to(Some(agent));
    }

    pub(super) fn new_conversation(&mut self) {
        self.drop_speech();
        self.close_plan();
        self.withdraw_questions(|subject| !matches!(subject, Subject::Trust));
        for agent in self.conversations.agents() {
            self.close_conversation(&agent);
        }
        self.conversations.forget_sessions();
        self.history = History::default();
        self.gate.forget_tasks();
        self.out.push(Effect::Dispatch(DispatchOrder::Reread { roster: true }));
        self.backlog.unfinished = None;
        self.backlog.hold();
        (self.route.next, self.route.asides) = Default::default();
        self.warm_up();
        self.reply(Sentence::NewConversation, &[]);
        self.mention_held_queue();
    }

    pub(super) fn switch_project(&mut self, name: String) {
        if self.setup.project.name.as_ref() == Some(&name) {
            self.reply(Sentence::NowInProject, &[("project", &name)]);
        } else if self.setup.surroundings.projects.contains(&name) {
            self.take_fallback().into_iter().for_each(|request| self.backlog.set_aside(request, false));
            self.withdraw_questions(|_| true);
            self.hush();
            // The room that opens says when the switch has been dealt with.
            self.told.owed_idle = false;
            self.told.leaving = Some(name);
        } else {
            let known =
                self.text(Sentence::HowToAddProject, &[("projects", &self.setup.surroundings.projects.join(", "))]);
            self.complain(self.text(Sentence::NoSuchProject, &[("project", &name)]), &[&known]);
        }
    }

    pub(super) fn explain_no_agent(&mut self) {
        self.tell(Sentence::NoAgent, &[]);
        let row = |profile: &Profile| Some(format!("  {}: {}", profile.label, profile.install_command.as_ref()?));
        let rows: Vec<_> = self.real_agents().filter_map(row).collect();
        self.emit(Event::Note { text: self.text(Sentence::HowToInstall, &[("commands", &rows.join("\n"))]) });
    }
}
