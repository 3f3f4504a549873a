//! Queues requests, and starts, steers and closes their turns.

use super::recall::Undo;
use super::{Front, Room};
use crate::agent::{Order, Prompt, TurnId};
use crate::background::PastTask;
use crate::backlog::{MAX_QUEUED, Unfinished, is_about_plan};
use crate::effect::{ConversationId, Effect, Resume};
use crate::event::Event;
use crate::grammar::{self, UtteranceKind};
use crate::language::Sentence;
use crate::memory::{Exchange, Purpose, Request};
use crate::question::Subject;
use crate::routing::Route;
use crate::specialist::Specialist;
use crate::turn::Turn;

impl Room {
    /// Runs a request that the user has just made, or queues it and says so.
    pub(super) fn submit(&mut self, mut request: Request) {
        request.text = request.assignment.read(&request.text, &self.gate.cast);
        self.take_declared_phase(&mut request.assignment);
        let next = std::mem::take(&mut self.route.next);
        request.agent = request.agent.or(next.agent);
        self.recall.switched_for = None;
        self.drop_undo_question();
        if self.can_begin() && self.backlog.unfinished.is_some() {
            request = self.join_unfinished(request, next.plan);
        }
        if next.plan && request.purpose == Purpose::Work {
            request.purpose = Purpose::Plan;
        }
        if next.team && request.purpose == Purpose::Work {
            request.purpose = Purpose::Team;
        }
        let is_planning = self.turn.as_ref().is_some_and(|turn| turn.request.purpose == Purpose::Plan);
        match request.purpose {
            Purpose::Work if self.plan.is_some() => {
                let asks = grammar::is_question(&request.text) || request.agent.is_some();
                request.purpose = if asks { Purpose::Discuss } else { Purpose::Revise };
                request.agent = request.agent.or_else(|| self.plan.as_ref().map(|plan| plan.agent.clone()));
            }
            Purpose::Work if is_planning && grammar::is_question(&request.text) => request.purpose = Purpose::Discuss,
            Purpose::Plan => drop(self.close_plan()),
            _ => {}
        }
        if self.can_begin() {
            self.recall.remember(Undo::Request(request.clone()));
            self.cut_answer_short();
            self.leave_unfinished(&request);
            return self.begin(request);
        }
        if self.backlog.queue.len() >= MAX_QUEUED {
            let full = self.text(Sentence::QueueFull, &[("limit", &MAX_QUEUED.to_string())]);
            return self.complain(full, &[&request.text]);
        }
        self.recall.remember(Undo::Request(request.clone()));
        self.recall.queued = Some((request.stem(), self.now));
        self.backlog.queue.push_back(request);
        if self.setup.front != Front::Headless {
            self.reply(if self.backlog.held { Sentence::QueuedHeld } else { Sentence::Queued }, &[]);
        }
        if self.questions.open().is_some_and(|open| open.asking.shown.is_some()) {
            self.ask_again();
        } else if !self.setup.project.untrusted.is_empty() {
            self.backlog.held = false;
            self.ask_trust();
        }
    }

    /// Words that follow up on work which was cut short take that work along, so a request to plan stays one.
    fn join_unfinished(&mut self, request: Request, answers_planner: bool) -> Request {
        let follows_up = request.purpose == Purpose::Work
            && request.assignment == Default::default()
            && (grammar::kind_of(&request.text, true) == UtteranceKind::FollowUp || answers_planner);
        let belongs = |work: &mut Unfinished| match work.request.purpose {
            Purpose::Plan => follows_up,
            _ => follows_up && !answers_planner && !grammar::is_question(&request.text),
        };
        let Some(Unfinished { request: earlier, .. }) = self.backlog.unfinished.take_if(belongs) else {
            return request;
        };
        let text = self.text(Sentence::AsideAdded, &[("request", &earlier.text), ("remark", &request.text)]);
        Request { text, agent: request.agent, ..earlier }
    }

    /// A new task displaces work that was cut short. A question or small talk leaves it for "go on".
    fn leave_unfinished(&mut self, request: &Request) {
        let is_task = || grammar::kind_of(&request.text, false) == UtteranceKind::Task;
        let displaces = || is_task() && !grammar::is_question(&request.text) && !is_about_plan(request);
        let Some(work) = self.backlog.unfinished.take_if(|_| displaces()) else { return };
        if work.request.purpose == Purpose::Plan && request.purpose == Purpose::Work {
            self.reply(Sentence::NoLongerPlanning, &[]);
        } else if !work.stopped {
            self.note(Sentence::LeavingUnfinished, &[("request", &work.request.text)]);
        }
    }

    pub(super) fn can_begin(&self) -> bool {
        self.turn.is_none()
            && !self.gate.is_busy()
            && self.tree.errand.is_none()
            && !self.gate.is_rehearsing
            && self.setup.project.untrusted.is_empty()
            && self.questions.iter().all(|question| question.subject.is_about_plan())
    }

    /// Runs it ahead of the queue, as soon as that is allowed.
    pub(super) fn begin_first(&mut self, request: Request) {
        if self.can_begin() {
            return self.begin(request);
        }
        self.backlog.queue.push_front(request);
        self.backlog.held = false;
        if !self.setup.project.untrusted.is_empty() {
            self.ask_trust();
        }
    }

    pub(super) fn start_next(&mut self) {
        if self.can_begin()
            && let Some(request) = self.backlog.next(self.plan.is_some())
        {
            self.leave_unfinished(&request);
            self.begin(request);
        }
    }

    /// The user has moved on. The agent is told how much of its answer they heard.
    fn cut_answer_short(&mut self) {
        self.hush();
        if let Some(words) = self.narrator.heard_up_to() {
            self.route.asides.push(self.text(Sentence::AsideHeardUpTo, &[("words", words)]));
        }
        self.narrator.forget_shelf();
    }

    fn begin(&mut self, request: Request) {
        self.withdraw_questions(Subject::is_about_plan);
        self.admit(request);
    }

    /// `holder` is the specialist or skill to introduce to the agent.
    pub(super) fn launch(&mut self, request: Request, route: &Route, holder: Option<&Specialist>) {
        let agent = self.agent_for(&request);
        let conversation = self.conversation_with(&agent, None);
        self.turns += 1;
        let id = TurnId(self.turns);
        let (model, effort) = (route.model.as_ref().map(|model| model.id.clone()), route.effort.clone());
        let prompt =
            Prompt { model: model.clone(), effort: effort.clone(), ..self.prompt(id, &request, &agent, holder) };
        let specialist = request.assignment.role.as_ref().map(|role| role.name.clone());
        let phase = request.assignment.phase_in(&self.gate.table, &self.gate.roster);
        if [&specialist, &phase, &model, &effort].iter().any(|part| part.is_some()) {
            let event = Event::Route { agent: agent.clone(), specialist, phase, model, effort };
            self.out.push(Effect::Emit { turn: Some(id), event });
        }
        self.out.push(Effect::Send { conversation, order: Order::Prompt(prompt) });
        self.conversations.used(&agent, self.now);
        self.told.offered_to_stop = None;
        self.narrator.end_passage();
        self.recall.begin_turn();
        let purpose = request.purpose;
        let turn = self.turn.insert(Turn::new(id, request, agent.clone(), conversation, self.language, self.now));
        turn.model.clone_from(&route.model);
        match purpose {
            Purpose::Plan => self.tell(Sentence::Planning, &[("agent", &self.label(&agent))]),
            _ => self.warn_if_unasked(),
        }
    }

    /// Says once that the working agent edits without asking.
    pub(super) fn warn_if_unasked(&mut self) {
        let working = self.turn.as_ref().filter(|turn| turn.request.purpose == Purpose::Work);
        let Some(agent) = working.map(|turn| turn.agent.clone()) else { return };
        if self.is_installed(&agent) && !self.abilities(&agent).asks_first && self.route.warned.insert(agent.clone()) {
            self.tell(Sentence::EditsUnasked, &[("agent", &self.label(&agent))]);
        }
    }

    /// Starts the current agent, so that it is warm when the first request comes.
    pub(super) fn warm_up(&mut self) {
        if self.setup.project.untrusted.is_empty() {
            self.conversation_with(&self.current_agent(), None);
        }
    }

    pub(super) fn conversation_with(&mut self, agent: &str, resume: Option<Resume>) -> ConversationId {
        match self.conversations.get(agent) {
            Some(running) => running.id,
            None => self.conversations.open(agent, resume, self.instructions(), self.now, &mut self.out),
        }
    }

    pub(super) fn close_conversation(&mut self, agent: &str) {
        let closed = self.conversations.close(agent, &mut self.out);
        let ended = self.background.forget(|owner, _| owner == agent);
        self.say_ended(&ended);
        self.recast();
        self.winding_down.retain(|(_, conversation)| Some(*conversation) != closed);
    }

    /// Adds the user's words to the running turn, restarting it with them if the agent cannot be steered.
    pub(super) fn steer(&mut self, remark: &str) {
        if let Some(pending) = &mut self.gate.pending {
            let slots = [("request", pending.request.text.as_str()), ("remark", remark)];
            pending.request.text = Sentence::AsideAdded.with(self.language, &slots);
            return;
        }
        if self.team.is_at_work() {
            self.add_remark(remark);
            return;
        }
        let Some(turn) = &self.turn else { return };
        let text = self.text(Sentence::AsideAdded, &[("request", &turn.request.text), ("remark", remark)]);
        if self.abilities(&turn.agent).steer {
            let order = Order::Steer { turn: turn.id, text: remark.to_owned() };
            self.out.push(Effect::Send { conversation: turn.conversation, order });
            self.turn.iter_mut().for_each(|turn| turn.request.text.clone_from(&text));
        } else if let Some(turn) = self.cancel_turn() {
            self.begin(Request { text, agent: Some(turn.agent.clone()), ..turn.remainder() });
            // It is still the same task, and still on whichever route it had.
            if let Some(again) = &mut self.turn {
                again.request.agent = turn.request.agent;
                (again.granted, again.files_changed) = (turn.granted, turn.files_changed);
            }
        }
    }

    /// `reached_agent` is false for a request that the agent never got to see.
    pub(super) fn close_turn(&mut self, reached_agent: bool) -> Option<Turn> {
        self.withdraw_questions(Subject::is_permission);
        self.narrator.end_passage();
        let turn = self.turn.take()?;
        self.conversations.used(&turn.agent, self.now);
        self.attention.note_activity(self.now);
        let (request, granted) = (turn.request.clone(), turn.granted.clone());
        self.background.turn_ended(PastTask { id: turn.task, request, granted });
        if reached_agent {
            self.history.record(Exchange {
                agent: turn.agent.clone(),
                request: turn.request.text.clone(),
                answer: turn.reply.clone(),
                files: turn.files_changed.clone(),
            });
        }
        Some(turn)
    }
}
