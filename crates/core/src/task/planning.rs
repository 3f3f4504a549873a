//! Plan mode: reading a plan, its decisions, edits and approval.

use super::Task;
use super::admitting::Pending;
use super::questions::Subject;
use super::recall::Latest;
use super::requests::with_remark;
use crate::command::Command;
use crate::context::Context;
use crate::event::{Event, QuestionKind};
use crate::grammar::PlanCommand;
use crate::language::Sentence;
use crate::memory::{Purpose, Request, Settled};
use crate::output::{Direction, Manner, Output};
use crate::plan::{self, step_aloud};
use crate::plan::{NoSuchStep, Plan};
use crate::question::{Question, Urgency};
use crate::speakable::phrase;
use crate::speakable::sentences;

pub(crate) const APPROVE: &str = "approve";
const CANCEL: &str = "cancel";
const EDITED: &str = "edited";
/// Steps and decisions. A longer plan is refused whole, since part of one is not what its author meant.
const MOST_PARTS: usize = 1000;

impl Task {
    pub fn plan_reading(&self) -> Option<u64> {
        self.plan.as_ref().map(|plan| plan.reading)
    }

    pub fn has_plan(&self, reading: u64, steps: &[String]) -> bool {
        self.plan.as_ref().is_some_and(|plan| plan.reading == reading && plan.texts() == steps)
    }

    /// What the agent sends back replaces the plan, with any edit that was made meanwhile.
    pub fn is_revising(&self) -> bool {
        self.running().is_some_and(|request| request.purpose == Purpose::Revise)
    }

    pub(super) fn is_planning(&self) -> bool {
        let in_hand = self.running().into_iter().chain(self.stage.pending().map(Pending::request));
        self.plan.is_some()
            || self.next.plans
            || in_hand.chain(self.backlog.queued()).any(|it| it.purpose == Purpose::Plan)
    }

    /// "Plan it first", of the request in hand or the next.
    pub(super) fn plan_it_first(&mut self, cx: &mut Context) {
        if self.plan.is_some() {
            return self.read_plan_afresh(cx);
        }
        if let Some(queued) = self.recall.last_request().and_then(|last| self.backlog.newest_mut(last)) {
            queued.purpose = Purpose::Plan;
            return cx.reply(Sentence::WillPlanQueued, &[]);
        }
        match self.take_in_hand(cx) {
            Some(request) => {
                let agent = self.next.agent.take().or(request.agent);
                self.begin_first(cx, Request { agent, purpose: Purpose::Plan, begun: false, ..request });
            }
            None => {
                self.next.plans = true;
                cx.direct(Direction::AwaitWords);
                cx.reply(Sentence::WhatShallIPlan, &[]);
            }
        }
    }

    /// The running turn, which was a read-only one, has this whole reply.
    pub(super) fn planner_replied(&mut self, cx: &mut Context, reply: &str) {
        let Some((agent, request)) = self.stage.turn().map(|turn| (turn.agent.clone(), turn.request.clone())) else {
            return;
        };
        // An agent that repeats the plan while answering a question must not undo the user's edits.
        let Some((steps, mut decisions)) = plan::parse(reply).filter(|_| request.purpose != Purpose::Discuss) else {
            let prose = sentences(&plan::without_blocks(reply), cx.language);
            if request.purpose == Purpose::Plan {
                cx.complain(cx.about(Sentence::NoPlan, &agent), &[]);
                self.backlog.pause(cx, request, true);
                // If it asked something first, the user's answer must not run as a task.
                self.next.plans = reply.contains(['?', '？']);
                self.next.agent = self.next.plans.then(|| agent.clone());
            } else if prose.is_empty() {
                cx.tell(Sentence::PlanUnchanged, &[]);
            }
            return cx.narrate(&agent, prose);
        };
        if steps.len() + decisions.len() > MOST_PARTS {
            cx.complain(cx.text(Sentence::PlanTooLong, &[("limit", &MOST_PARTS.to_string())]), &[]);
            if request.purpose == Purpose::Plan {
                self.backlog.pause(cx, request, true);
            }
            return;
        }
        let earlier = self.plan.take();
        for made in earlier.iter().flat_map(|plan| &plan.decisions).filter(|made| made.answer.is_some()) {
            decisions.retain(|decision| decision.slot != made.slot);
            decisions.insert(0, made.clone());
        }
        let request =
            earlier.map_or_else(|| request.text.clone(), |earlier| with_remark(cx, &earlier.request, &request.text));
        cx.output(Output::Speaker(agent.clone()));
        self.plan = Some(Plan { request, agent, steps, decisions, ..Plan::default() });
        self.read_plan(cx);
    }

    /// Reads every step, by new numbers that hold until the next reading.
    pub(super) fn read_plan(&mut self, cx: &mut Context) {
        let Some(plan) = &mut self.plan else { return };
        plan.renumber(cx.ids.reading());
        self.recall.steps_read = plan.texts();
        cx.emit(Event::Plan { steps: plan.texts() });
        cx.direct(Direction::ForgetRest);
        cx.say(cx.language.count(plan.steps.len(), Sentence::PlanHasOneStep, Sentence::PlanHasSteps), Manner::Plan);
        for (number, step) in (1..).zip(&plan.steps) {
            cx.say(step_aloud(number, &step.text, cx.language), Manner::Plan);
        }
    }

    fn read_plan_afresh(&mut self, cx: &mut Context) {
        self.questions.withdraw(cx, Subject::is_about_plan);
        cx.direct(Direction::Hush);
        self.read_plan(cx);
    }

    /// An open plan always has a question open: its next decision, and at last its approval.
    pub(super) fn ask_about_plan(&mut self, cx: &mut Context) {
        let waits = self.questions.any(Subject::is_about_plan) || self.stage.is_at_work() || cx.is_unattended();
        let Some(plan) = self.plan.as_ref().filter(|_| !waits) else { return };
        let Some(index) = plan.open_decision() else {
            let options = cx.choices(&[(APPROVE, Sentence::OptionApprove), (CANCEL, Sentence::OptionCancel)]);
            let question =
                Question::new(QuestionKind::Plan, Urgency::Standing, cx.text(Sentence::ShallIStart, &[]), options);
            return self.questions.ask(cx, Subject::Plan, question);
        };
        let decision = &plan.decisions[index];
        let action = sentences(&decision.question, cx.language).join(" ");
        let question =
            Question::numbered(QuestionKind::Decision, Urgency::Blocking, action, &decision.options, cx.language);
        self.questions.ask(cx, Subject::Decision(index), question);
    }

    /// `None` leaves it to the agent.
    pub(super) fn decide(&mut self, cx: &mut Context, index: usize, answer: Option<&str>) {
        let (before, current) = (self.plan.clone(), self.current_agent(cx));
        let Some(decision) = self.plan.as_mut().and_then(|plan| plan.decisions.get_mut(index)) else { return };
        match answer {
            Some(name) if decision.chooses_agent() && !agent_named(cx, name).is_some_and(|it| cx.is_installed(&it)) => {
                cx.reply(Sentence::ChoiceMissing, &[("choice", name), ("agent", &cx.label(&current))]);
            }
            Some(answer) => cx.reply(Sentence::Decided, &[("answer", &phrase(answer, cx.language))]),
            None => cx.reply(Sentence::LeftToAgent, &[]),
        }
        decision.answer = Some(answer.map_or_else(|| cx.text(Sentence::PromptYouDecide, &[]), str::to_owned));
        self.recall.latest = before.map(Latest::Plan);
    }

    pub fn plan_command(&mut self, cx: &mut Context, command: PlanCommand) {
        match command {
            // An approval that counts comes as the answer to the plan's question.
            PlanCommand::Approve => cx.reply(Sentence::HearItFirst, &[]),
            PlanCommand::Cancel => self.cancel_plan(cx),
            PlanCommand::Hold => {
                cx.direct(Direction::StopTalking);
                cx.reply(Sentence::PlanHeld, &[]);
            }
            PlanCommand::ReadAgain => self.read_plan_afresh(cx),
            edit => self.edit_plan(cx, edit),
        }
    }

    fn edit_plan(&mut self, cx: &mut Context, edit: PlanCommand) {
        let Some(mut plan) = self.plan.clone() else { return };
        match plan.edit(edit, cx.language) {
            Ok(said) if self.plan.as_ref() == Some(&plan) => cx.inform(said),
            Ok(_) if plan.steps.is_empty() => cx.reply(Sentence::PlanWouldBeEmpty, &[]),
            Ok(said) => {
                self.questions.close_first(cx, Subject::is_about_plan, EDITED);
                self.recall.latest = self.plan.replace(plan).map(Latest::Plan);
                cx.inform(said);
            }
            Err(NoSuchStep(number)) => {
                self.read_plan_afresh(cx);
                cx.reply(Sentence::NoSuchStep, &[("number", &number.to_string())]);
            }
        }
    }

    pub(super) fn approve_plan(&mut self, cx: &mut Context) {
        let Some(plan) = self.close_plan(cx) else { return };
        if plan.texts() != self.recall.steps_read {
            cx.emit(Event::Plan { steps: plan.texts() });
        }
        let choices = plan.decisions.iter().filter(|made| made.chooses_agent());
        let chosen = choices.filter_map(|made| agent_named(cx, made.answer.as_ref()?)).find(|it| cx.is_installed(it));
        if chosen.is_some() {
            self.stick_to(cx, chosen);
        }
        for made in &plan.decisions {
            self.history
                .settle(Settled { question: made.question.clone(), answer: made.answer.clone().unwrap_or_default() });
        }
        let mut text = cx.text(Sentence::PromptCarryOut, &[("request", &plan.request), ("steps", &plan.listed())]);
        if !plan.decisions.is_empty() {
            text = format!("{text}\n\n{}", cx.text(Sentence::PromptDecisions, &[("decisions", &plan.decided())]));
        }
        self.recall.latest = None;
        cx.drop_speech();
        let (purpose, who) = match std::mem::take(&mut self.next.plan_is_for_team) {
            true => (Purpose::Team, cx.text(Sentence::TheTeam, &[])),
            false => (Purpose::Work, cx.label(&self.current_agent(cx))),
        };
        cx.reply(Sentence::CarryingOut, &[("agent", &who)]);
        // Whatever its first words look like, the work does not stay in the planning phase.
        self.placement.forget_requests();
        let request = Request { purpose, ..Request::work(cx.ids.request(), text) };
        self.begin_first(cx, request);
    }

    pub(super) fn cancel_plan(&mut self, cx: &mut Context) {
        self.questions.close_first(cx, Subject::is_about_plan, CANCEL);
        let Some(plan) = self.close_plan(cx) else { return };
        self.recall.latest = Some(Latest::Plan(plan));
        self.briefing.add(cx.text(Sentence::AsidePlanCancelled, &[]));
        cx.drop_speech();
        self.backlog.hold();
        cx.reply(Sentence::PlanCancelled, &[]);
        self.backlog.mention_if_held(cx);
    }

    /// Ends plan mode and all talk about the plan.
    pub(super) fn close_plan(&mut self, cx: &mut Context) -> Option<Plan> {
        self.questions.withdraw(cx, Subject::is_about_plan);
        if self.running().is_some_and(Request::is_about_plan) {
            self.cancel_turn(cx);
        }
        self.backlog.drop_plan_talk(cx);
        self.plan.take()
    }
}

/// The agent that these words name, by alias or by sound.
fn agent_named(cx: &Context, words: &str) -> Option<String> {
    let name = words.split(['(', ':', ',']).next().unwrap_or(words).trim();
    match cx.command_in(&format!("switch to {name}")).or_else(|| cx.command_in(words))? {
        Command::Switch { agent, request: None } | Command::HandOver { agent } => Some(agent),
        _ => None,
    }
}

/// The option of a choice between agents that `text` names.
pub(super) fn agent_option(cx: &Context, question: &Question, text: &str) -> Option<usize> {
    let agent = agent_named(cx, text)?;
    question.labels().into_iter().position(|label| agent_named(cx, label).as_ref() == Some(&agent))
}
