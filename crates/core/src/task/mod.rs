//! One line of work: its requests, and the agents, plan, team and undo steps that serve them.
//!
//! It knows nothing of the voice. What it says and asks goes out through the [`Context`].

mod admitting;
mod agents;
mod alarm;
mod answers;
mod attachments;
mod background;
mod backlog;
mod beside;
mod checks;
mod controls;
mod conversations;
mod corrections;
mod dictation;
mod failures;
mod handoff;
mod inquiries;
mod interview;
mod landing;
mod permission_answers;
mod permissions;
mod phases;
mod planning;
mod prompts;
mod questions;
mod recall;
mod reports;
mod requests;
mod research;
mod review;
mod route_answers;
mod route_questions;
mod stage;
mod status;
mod stopping;
mod summaries;
mod team;
mod timers;
mod trust;
mod turn;
mod turns;
mod undo;

pub(crate) use landing::Intent;
pub(crate) use planning::APPROVE;
pub(crate) use summaries::set_smart_progress;
pub(crate) use timers::Timer;

use self::backlog::Backlog;
use self::beside::Role;
use self::conversations::Conversations;
use self::questions::{Questions, Subject};
use self::stage::Stage;
use self::turn::Turn;
use crate::agent::TurnId;
use crate::context::Context;
use crate::dispatch::{Placement, Situation};
use crate::effect::ConversationId;
use crate::language::Sentence;
use crate::memory::{History, Request, RequestId, TaskId, TaskMemory};
use crate::plan::Plan;
use crate::pushes::Watched;
use crate::setup::Workspace;
use crate::side::TaskState;
use crate::team::Run;

#[derive(Debug)]
pub(crate) struct Task {
    id: TaskId,
    role: Role,
    workspace: Workspace,
    stage: Stage,
    /// Its state whenever nothing is under way.
    rest: TaskState,
    /// Its worktree could not be opened, so no agent may start.
    is_lost: bool,
    handover: beside::Handover,
    backlog: Backlog,
    questions: Questions,
    conversations: Conversations,
    background: background::Background,
    placement: Placement,
    next: requests::Next,
    briefing: prompts::Briefing,
    history: History,
    plan: Option<Plan>,
    /// The latest team run, whether or not it is over.
    run: Option<Run>,
    checkpoints: undo::Checkpoints,
    recall: recall::Recall,
    search: research::Search,
    summaries: summaries::Summaries,
    phases: phases::Declared,
    /// What the user is dictating, and has yet to send.
    dictated: Option<Request>,
    review: review::Review,
    attachments: attachments::Attachments,
    /// What an agent has passed on, until the task is free for it.
    relayed: Option<controls::Relayed>,
    /// The latest request that sayso has worded itself.
    own_request: Option<RequestId>,
}

impl Task {
    pub fn new(cx: &Context, id: TaskId, workspace: Workspace, memory: TaskMemory) -> Self {
        let TaskMemory { side, sticky, unfinished, queue, plan, team, history, sessions } = memory;
        let rest = match side.as_ref().map(|side| side.state) {
            Some(state @ (TaskState::Done | TaskState::Failed)) => state,
            Some(TaskState::Working | TaskState::Waiting | TaskState::Landing) if unfinished.is_empty() => {
                TaskState::Done
            }
            _ => TaskState::Stopped,
        };
        Self {
            id,
            role: side.map_or(Role::Main, Role::Side),
            rest,
            is_lost: false,
            handover: Default::default(),
            workspace,
            stage: Stage::Idle,
            backlog: Backlog::restored(unfinished, queue),
            questions: Questions::default(),
            conversations: Conversations::new(sessions),
            background: Default::default(),
            placement: Placement { sticky: sticky.filter(|agent| cx.profile(agent).is_some()), ..Placement::default() },
            next: Default::default(),
            briefing: Default::default(),
            recall: recall::Recall::new(&history),
            history,
            plan,
            run: team,
            checkpoints: Default::default(),
            search: Default::default(),
            summaries: Default::default(),
            phases: Default::default(),
            dictated: None,
            review: Default::default(),
            attachments: Default::default(),
            relayed: None,
            own_request: None,
        }
    }

    pub fn memory(&self) -> TaskMemory {
        let admitting = self.stage.pending().map(|pending| pending.request().clone());
        let in_hand = admitting.or_else(|| self.stage.turn().map(Turn::remainder));
        let offered = self.questions.subjects().filter_map(|subject| match subject {
            Subject::Fallback { request, .. } => Some(request.clone()),
            _ => None,
        });
        let dictated = self.dictated.clone().filter(|request| !request.text.is_empty());
        let (unfinished, queue) = self.backlog.as_stored(in_hand.into_iter().chain(offered).chain(dictated));
        TaskMemory {
            side: self.side().cloned(),
            sticky: self.placement.sticky.clone(),
            unfinished,
            queue,
            plan: self.plan.clone(),
            team: self.run.clone(),
            history: self.history.clone(),
            sessions: self.conversations.sessions().clone(),
        }
    }

    /// Starts its agent, and brings up what was left from last time.
    pub fn start(&mut self, cx: &mut Context) {
        if self.side().is_none() && !self.ask_trust_if_needed(cx) {
            self.warm_up(cx);
        }
        if self.plan.is_some() {
            cx.tell(Sentence::PlanStillOpen, &[]);
            self.read_plan(cx);
            while let Some(change) = self.backlog.take_paused(Request::is_about_plan) {
                cx.tell(Sentence::ChangeNotApplied, &[("request", &change.request.brief())]);
            }
        }
        self.backlog.drop_plan_talk(cx);
        if let Some(question) = self.backlog.offer(cx).filter(|_| self.plan.is_none()) {
            self.questions.ask(cx, Subject::Unfinished, question);
        }
    }

    /// Takes the work in hand as far as it can go now.
    pub fn advance(&mut self, cx: &mut Context) {
        self.end_stranded_interview(cx);
        self.withdraw_stranded_inquiries(cx);
        // A later plan is not the one that the user meant for the team.
        self.next.plan_is_for_team = self.next.plan_is_for_team && self.is_planning();
        self.with_team(cx, |team, cx| team.advance(cx));
        self.advance_admission(cx);
        self.take_up_relayed(cx);
    }

    /// Called last for each input, once nothing more can start.
    pub fn come_to_rest(&mut self, cx: &mut Context) {
        if cx.floor.has_input_ended && !self.stage.is_at_work() {
            self.end_background(cx, |_| true);
        }
        self.ask_about_plan(cx);
        self.mark_undo_steps(cx);
        let is_waiting = self.questions.subjects().any(Subject::holds_turn_up) || self.checkpoints.hold().is_some();
        if let Some(turn) = self.stage.turn_mut() {
            turn.set_waiting(is_waiting, cx.now);
        }
        self.report_state(cx);
    }

    /// Whether anything of it has yet to end or to be put on record.
    pub fn is_busy(&self) -> bool {
        !self.stage.is_idle() || self.checkpoints.is_busy() || self.conversations.is_winding_down()
    }

    pub fn running(&self) -> Option<&Request> {
        self.stage.turn().map(|turn| &turn.request)
    }

    pub fn is_at_work(&self) -> bool {
        self.stage.is_at_work()
    }

    pub fn queued(&self) -> impl Iterator<Item = &Request> {
        self.backlog.queued().iter()
    }

    pub fn turn_id(&self) -> Option<TurnId> {
        self.stage.turn().map(|turn| turn.id)
    }

    pub fn has(&self, conversation: ConversationId) -> bool {
        self.conversations.get(conversation).is_some()
    }

    pub fn is_working_in(&self, conversation: ConversationId) -> bool {
        self.stage.turn().is_some_and(|turn| turn.conversation == conversation)
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn team_run(&self) -> Option<&Run> {
        self.run.as_ref()
    }

    pub fn watched(&self) -> Option<Watched<'_>> {
        self.stage.turn().map(|turn| Watched {
            turn: turn.id,
            agent: &turn.agent,
            started: turn.started,
            is_unprompted: turn.is_unprompted(),
            is_second_try: turn.stepped_down,
        })
    }

    fn situation<'a>(&'a self, cx: &'a Context) -> Situation<'a> {
        cx.situation(&self.placement, &self.history)
    }
}
