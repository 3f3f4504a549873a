//! Takes a request from accepted to launched, waiting for whatever its [`Admission`] needs.

use std::time::Duration;

use super::Task;
use super::conversations::Conversation;
use super::questions::Subject;
use super::route_questions::Stated;
use crate::context::Context;
use crate::dispatch::{Admission, Admitted, Assignment, Check, Gate};
use crate::effect::{ConversationId, DispatchOrder};
use crate::input::DispatchNews;
use crate::language::Sentence;
use crate::memory::{Purpose, Request};
use crate::output::Output;
use crate::route_commands::say_written;
use crate::routing::{Refusal, Route, RowKey};
use crate::specialist::{Lesson, Specialist, spoken_name};
use crate::time::Time;

/// How long a request waits for a starting agent to list its models.
const AGENT_PATIENCE: Duration = Duration::from_secs(20);

#[derive(Debug)]
pub(super) struct Pending {
    pub admission: Box<Admission>,
    pub waiting: Waiting,
    /// What the open question about its route said.
    pub stated: Option<Box<Stated>>,
    has_reread: bool,
    agent_deadline: Time,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Waiting {
    Nothing,
    Host,
    Search,
    Agent,
    User,
}

impl Pending {
    pub fn request(&self) -> &Request {
        &self.admission.request
    }

    pub fn request_mut(&mut self) -> &mut Request {
        &mut self.admission.request
    }

    pub fn agent_due(&self) -> Option<Time> {
        (self.waiting == Waiting::Agent).then_some(self.agent_deadline)
    }

    pub fn stop_waiting_for(&mut self, awaited: Waiting) {
        if self.waiting == awaited {
            self.waiting = Waiting::Nothing;
        }
    }

    pub fn order(&mut self, cx: &mut Context, order: DispatchOrder) {
        self.waiting = Waiting::Host;
        cx.output(Output::Dispatch(order));
    }

    /// The user has had their say about it.
    pub fn settle(&mut self) {
        (self.admission.is_settled, self.admission.is_proposed) = (true, false);
    }

    /// The default applies, nothing is written, and this run does not ask again.
    pub fn put_off(&mut self, cx: &mut Context) {
        self.settle();
        match self.request().assignment.clone() {
            Assignment { phase: Some(phase), .. } => cx.dispatch.first_uses_mut().put_off_phase(phase),
            Assignment { role: Some(role), .. } => cx.dispatch.first_uses_mut().put_off_row(role),
            _ => {}
        }
    }
}

impl Task {
    pub(super) fn admit(&mut self, cx: &mut Context, request: Request) {
        let is_settled = self.is_question() || self.own_request == Some(request.id);
        let admitted = match is_settled {
            true => Admitted::Agent(Admission::settled(request)),
            false => self.situation(cx).admit(request),
        };
        let admission = match admitted {
            Admitted::Team(mut request) => {
                request.text.extend(self.attachments.aside(cx, request.id).map(|aside| format!("\n\n{aside}")));
                return self.start_team(cx, request);
            }
            Admitted::Agent(admission) => Box::new(admission),
        };
        self.attachments.look_for(cx, &admission.request);
        let wants_ranking = self.situation(cx).wants_ranking(&admission);
        let agent_deadline = cx.now + AGENT_PATIENCE;
        let mut pending =
            Pending { admission, waiting: Waiting::Nothing, stated: None, has_reread: false, agent_deadline };
        if wants_ranking {
            pending.order(cx, DispatchOrder::Rank(pending.request().gist().to_owned()));
        }
        if pending.request().purpose == Purpose::Research {
            if self.search.begin(cx, &pending.request().text.replace('\n', " ")) {
                pending.waiting = Waiting::Search;
            }
            if !cx.is_headless() {
                cx.tell(Sentence::LookingItUp, &[]);
            }
        }
        self.stage.begin_admitting(pending);
        self.advance_admission(cx);
    }

    /// Takes the waiting request as far as it can go now.
    pub(super) fn advance_admission(&mut self, cx: &mut Context) {
        let Some(pending) =
            self.stage.pending_mut().filter(|it| matches!(it.waiting, Waiting::Nothing | Waiting::Agent))
        else {
            return;
        };
        // It may name a model that its agent had not listed when the words came.
        if pending.waiting == Waiting::Agent && !pending.admission.is_settled {
            pending.request_mut().read_assignment(cx.dispatch.cast());
        }
        let situation = cx.situation(&self.placement, &self.history);
        if self.attachments.is_awaited(pending.request().id) {
            return;
        }
        // A starting agent lists its commands with its models.
        let wants_models = situation.wants_models(pending.request()) || pending.request().slash_command().is_some();
        let check = situation.check(&pending.admission);
        let agent = situation.agent_for(pending.request()).to_owned();
        let conversation = self.conversations.with(cx, &agent);
        let is_starting = self.conversations.get(conversation).is_some_and(Conversation::is_starting);
        match check {
            _ if wants_models && is_starting && cx.now < pending.agent_deadline => pending.waiting = Waiting::Agent,
            // Another process may have decided meanwhile.
            Some(Check::FirstUse) if !std::mem::replace(&mut pending.has_reread, true) => {
                pending.order(cx, DispatchOrder::Reread { roster: false });
            }
            Some(check) => {
                if check == Check::FirstUse || cx.dispatch.gate() == Gate::Learn {
                    cx.dispatch.first_uses_mut().count_question();
                }
                self.ask_route(cx, check);
            }
            None => {
                if let Some(pending) = self.stage.take_pending() {
                    self.pass(cx, *pending.admission, conversation);
                }
            }
        }
    }

    fn pass(&mut self, cx: &mut Context, admission: Admission, conversation: ConversationId) {
        let Admission { request, is_proposed, follows_up, .. } = admission;
        // An agent that is in the middle of earlier work finishes that first, or the two would become one turn.
        if self.continue_woken(cx, Some(conversation)) {
            return self.backlog.put_first(request);
        }
        let agent = self.situation(cx).agent_for(&request).to_owned();
        if request.text == "/context" && !self.conversations.has_command(&agent, "context") {
            return self.say_context(cx);
        }
        let route = match self.route_of(cx, &request) {
            Ok(route) => route,
            Err(refusal) => {
                let (sentence, model) = match &refusal {
                    Refusal::Forbidden { model } => (Sentence::ModelForbidden, model),
                    Refusal::NoVerifier => (Sentence::Failed, &agent),
                    Refusal::NotOffered { model } => (Sentence::ModelNotOffered, model),
                };
                self.backlog.hold();
                let said = cx.text(sentence, &[("model", model), ("agent", &cx.label(&agent))]);
                return cx.complain(said, &[&refusal.to_string(), &request.text]);
            }
        };
        let holder = cx.dispatch.holder(&request).filter(|_| !follows_up).cloned();
        // The agent has that role in mind still, or the user has named it for this very request.
        let named = holder.as_ref().filter(|it| it.forbids(request.gist()));
        let overridden = named.or(self.situation(cx).outgrown_role(&request));
        self.briefing.extend(overridden.map(|role| may_change_aside(cx, role)));
        if !follows_up {
            self.placement.assigned.insert(agent.clone(), request.assignment.clone());
            self.placement.in_hand = Some(Request { agent: Some(agent), ..request.clone() });
        }
        self.launch(cx, request, &route, holder.as_ref());
        if let Some((holder, turn)) =
            holder.filter(|_| is_proposed && cx.floor.front.speaks()).zip(self.stage.turn_mut())
        {
            turn.unnamed_specialist = Some(spoken_name(&holder, cx.language));
        }
    }

    pub(super) fn route_of(&self, cx: &Context, request: &Request) -> Result<Route, Refusal> {
        let situation = self.situation(cx);
        situation.route(request, self.conversations.offered_by(situation.agent_for(request)))
    }

    /// The host's reply to an order of this task's.
    pub fn dispatch_reply(&mut self, cx: &mut Context, reply: DispatchNews) {
        let awaited = self.stage.pending_mut().filter(|pending| pending.waiting == Waiting::Host);
        match (reply, awaited) {
            (DispatchNews::Saved(result), _) => self.specialist_saved(cx, result),
            (DispatchNews::Written(result), pending) => {
                match result {
                    // The request is about to start, and its answer must not wait for this.
                    Ok(()) if pending.is_some() => cx.note(Sentence::RoutingChanged, &[]),
                    _ => say_written(cx, &result),
                }
                if let Some(pending) = pending {
                    pending.waiting = Waiting::Nothing;
                    if result.is_err() {
                        pending.put_off(cx);
                    }
                }
            }
            (DispatchNews::Ranked(ranking), Some(pending)) => {
                pending.waiting = Waiting::Nothing;
                pending.admission.propose(&ranking, &cx.dispatch);
                if !pending.admission.is_proposed && !cx.is_unattended() {
                    self.ask_no_fit(cx);
                }
            }
            (DispatchNews::Reread, Some(pending)) => pending.table_was_reread(cx),
            _ => {}
        }
    }

    /// Takes back the request that is being admitted, with any question or interview about it.
    pub(super) fn abandon_admission(&mut self, cx: &mut Context) -> Option<Request> {
        self.questions.withdraw(cx, Subject::is_about_admission);
        let pending = self.stage.take_pending();
        self.stage.end_interview();
        pending.map(|pending| pending.admission.request)
    }

    /// "No, the tester": the request in hand changes hands, and the matcher learns from it.
    pub fn reassign(&mut self, cx: &mut Context, specialist: &str) {
        let (role, who) = (Some(RowKey::specialist(specialist)), cx.dispatch.specialist_aloud(specialist, cx.language));
        if let Some(queued) = self.just_queued(cx.now) {
            queued.assignment.role = role;
            return cx.reply(Sentence::QueuedGoesTo, &[("who", &who)]);
        }
        let Some(mut request) = self.abandon_admission(cx).or_else(|| self.placement.in_hand.clone()) else {
            return cx.reply(Sentence::NothingToReassign, &[]);
        };
        self.cancel_turn(cx);
        self.backlog.take_paused(|paused| paused.id == request.id);
        let lesson = Lesson { task: request.gist().to_owned(), specialist: specialist.to_owned() };
        cx.output(Output::Dispatch(DispatchOrder::Teach(lesson)));
        (request.assignment.role, request.begun) = (role, false);
        cx.reply(Sentence::GoesTo, &[("who", &who)]);
        self.begin_first(cx, request);
    }
}

/// Tells the agent that the user's words outrank a role that changes nothing.
pub(super) fn may_change_aside(cx: &Context, role: &Specialist) -> String {
    cx.text(Sentence::AsideMayChange, &[("name", &role.name)])
}
