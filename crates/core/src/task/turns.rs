//! Starts, steers, cancels and closes the turn.

use super::Task;
use super::admitting::Pending;
use super::background::PastRequest;
use super::requests::with_remark;
use super::stage::Stage;
use super::turn::Turn;
use crate::agent::{Order, Prompt};
use crate::context::Context;
use crate::event::Event;
use crate::language::Sentence;
use crate::memory::{Exchange, Purpose, Request, RequestId};
use crate::output::{Manner, Output};
use crate::routing::Route;
use crate::side::TaskState;
use crate::speakable::LeftOut;
use crate::specialist::Specialist;
use crate::team::Ending;

impl Task {
    /// `holder` is the specialist or skill to introduce to the agent.
    pub(super) fn launch(&mut self, cx: &mut Context, request: Request, route: &Route, holder: Option<&Specialist>) {
        let agent = self.situation(cx).agent_for(&request).to_owned();
        let conversation = self.conversations.with(cx, &agent);
        let id = cx.ids.turn();
        let (model, effort) = (route.model.as_ref().map(|model| model.id.clone()), route.effort.clone());
        let prompt =
            Prompt { model: model.clone(), effort: effort.clone(), ..self.prompt(cx, id, &request, &agent, holder) };
        let specialist = request.assignment.role.as_ref().map(|role| role.name.clone());
        let (phase, purpose) = (cx.dispatch.phase_of(&request), request.purpose);

        // With more words after it, it may well be a path: "/tmp is full".
        let unknown = request.slash_command().filter(|name| !prompt.is_command && name.len() + 1 == request.text.len());
        if let Some(name) = unknown {
            cx.tell(Sentence::NoSuchCommand, &[("agent", &cx.label(&agent)), ("name", name)]);
        }

        let mut turn = Turn::new(cx, id, request, agent.clone(), conversation);
        turn.is_agent_command = prompt.is_command;
        turn.model.clone_from(&route.model);
        self.stage.begin_turn(turn);
        self.announce_turn(cx);
        if [&specialist, &phase, &model, &effort].iter().any(|part| part.is_some()) {
            cx.emit(Event::Route { agent: agent.clone(), specialist, phase, model, effort });
        }
        cx.send(conversation, Order::Prompt(prompt));
        self.conversations.used(conversation, cx.now);
        self.background.forget_offer_to_stop();
        self.recall.left_out = LeftOut::default();
        match purpose {
            Purpose::Plan => cx.say(cx.about(Sentence::Planning, &agent), Manner::Notice),
            _ => self.warn_if_unasked(cx),
        }
    }

    /// To be called once the stage has a new turn, and before anything is sent for it.
    pub(super) fn announce_turn(&mut self, cx: &mut Context) {
        cx.output(Output::Turn(self.turn_id()));
        self.recall.last_begun = self.running().map(|request| request.id);
        self.mark_undo_steps(cx);
    }

    /// Says once that the working agent edits without asking.
    pub(super) fn warn_if_unasked(&mut self, cx: &mut Context) {
        let Some(Turn { agent, .. }) =
            self.stage.turn().filter(|turn| turn.request.purpose == Purpose::Work && !self.is_question())
        else {
            return;
        };
        if cx.is_installed(agent)
            && !self.conversations.abilities(cx, agent).asks_first
            && self.recall.warned.insert(agent.clone())
        {
            cx.say(cx.about(Sentence::EditsUnasked, agent), Manner::Notice);
        }
    }

    /// Adds the user's words to the work in hand, restarting its turn with them if the agent cannot be steered.
    pub(super) fn steer(&mut self, cx: &mut Context, remark: &str) {
        if let Some(request) = self.stage.pending_mut().map(Pending::request_mut) {
            request.text = with_remark(cx, &request.text, remark);
            return;
        }
        if self.stage.has_whole_team() {
            return self.with_team(cx, |team, cx| _ = team.add_remark(cx, remark));
        }
        let Some(turn) = self.stage.turn_mut() else { return };
        let text = with_remark(cx, &turn.request.text, remark);
        if self.conversations.abilities(cx, &turn.agent).steer {
            cx.send(turn.conversation, Order::Steer { turn: turn.id, text: remark.to_owned() });
            turn.request.text = text;
        } else if let Some(turn) = self.cancel_turn(cx) {
            self.begin(cx, Request { text, agent: Some(turn.agent.clone()), ..turn.remainder() });
            // It is still the same request, and still on whichever route it had.
            if let Some(again) = self.stage.turn_mut() {
                again.request.agent = turn.request.agent;
                (again.granted, again.files_changed) = (turn.granted, turn.files_changed);
            }
        }
    }

    /// Cancels the running turn and everything of it that is still to be said or asked.
    pub(super) fn cancel_turn(&mut self, cx: &mut Context) -> Option<Turn> {
        self.stage.turn()?;
        self.relayed = None;
        cx.drop_speech();
        if let Stage::Team(..) = self.stage {
            return self.disband(cx, Ending::Cancelled);
        }
        let turn = self.close_turn(cx, true)?;
        self.conversations.cancel(cx, turn.conversation, turn.id);
        // The cancel ends them.
        self.conversations.take_commands(|origin| origin == turn.origin);
        self.background.forget_woken(|_, origin| origin == turn.origin);
        Some(turn)
    }

    /// `reached_agent` is false for a request that the agent never got to see.
    pub(super) fn close_turn(&mut self, cx: &mut Context, reached_agent: bool) -> Option<Turn> {
        self.questions.withdraw(cx, |subject| subject.is_permission() || subject.is_doubt());
        let turn = self.stage.take_turn()?;
        self.rest = TaskState::Stopped;
        cx.output(Output::Turn(None));
        self.conversations.used(turn.conversation, cx.now);
        self.background.turn_ended(PastRequest {
            origin: turn.origin,
            request: turn.request.clone(),
            granted: turn.granted.clone(),
        });
        if reached_agent {
            let (agent, answer, files) = (turn.agent.clone(), turn.reply.clone(), turn.files_changed.clone());
            self.record(turn.request.id, Exchange { agent, request: turn.request.text.clone(), answer, files });
        }
        Some(turn)
    }

    pub(super) fn record(&mut self, request: RequestId, exchange: Exchange) {
        self.history.record(exchange);
        self.recall.last_recorded = Some(request);
    }

    /// Takes the latest exchange out of the history, if it is this request's.
    pub(super) fn unrecord(&mut self, request: RequestId) {
        if self.recall.last_recorded.take_if(|last| *last == request).is_some() {
            self.history.exchanges.pop();
        }
    }
}
