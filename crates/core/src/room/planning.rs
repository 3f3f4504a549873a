//! Plan mode: reading a plan, its decisions, edits and approval.

use super::Room;
use super::recall::Undo;
use crate::event::{Choice, Event};
use crate::grammar::{Command, PlanCommand, Step as StepName};
use crate::language::Sentence;
use crate::memory::{Purpose, Request, Settled};
use crate::narrator::Role;
use crate::plan::{self, NoSuchStep, Plan};
use crate::question::{Question, Subject};
use crate::speakable::sentences;

pub(super) const APPROVE: &str = "approve";
pub(super) const YOU_DECIDE: &str = "any";
const CANCEL: &str = "cancel";
const EDITED: &str = "edited";
/// Steps and decisions. A longer plan is refused whole, since part of one is not what its author meant.
const MOST_PARTS: usize = 1000;

impl Room {
    /// "Plan it first."
    pub(super) fn plan_first(&mut self, request: Option<String>) {
        if let Some(text) = request {
            let (agent, text) = match self.command_in(&text) {
                Some(Command::Ask { agent, request }) => (Some(agent), request),
                _ => (None, text),
            };
            return self.submit(Request { text, agent, purpose: Purpose::Plan, ..Request::default() });
        }
        if self.plan.is_some() {
            return self.plan_command(PlanCommand::ReadAgain);
        }
        if let Some(Undo::Request(last)) = &self.recall.undo
            && let Some(queued) = self.backlog.queue.back_mut().filter(|queued| queued.text == last.text)
        {
            queued.purpose = Purpose::Plan;
            return self.reply(Sentence::WillPlanQueued, &[]);
        }
        let running = self.cancel_turn().map(|turn| turn.request);
        match self.abandon_pending().or(running).or_else(|| self.backlog.take_unfinished()) {
            Some(request) => {
                let agent = self.route.next.agent.take().or(request.agent);
                self.begin_first(Request { agent, purpose: Purpose::Plan, begun: false, ..request });
            }
            None => {
                self.route.next.plan = true;
                self.attention.await_words(self.now);
                self.reply(Sentence::WhatShallIPlan, &[]);
            }
        }
    }

    /// The running turn, which was a read-only one, has this whole reply.
    pub(super) fn planner_replied(&mut self, reply: &str) {
        let Some(turn) = &self.turn else { return };
        let (agent, request) = (turn.agent.clone(), turn.request.clone());
        // An agent that repeats the plan while answering a question must not undo the user's edits.
        let Some((steps, mut decisions)) = plan::parse(reply).filter(|_| request.purpose != Purpose::Discuss) else {
            let prose = sentences(&plan::without_blocks(reply), self.language);
            let is_silent = prose.is_empty();
            if request.purpose == Purpose::Plan {
                self.complain(self.text(Sentence::NoPlan, &[("agent", &self.label(&agent))]), &[]);
                self.backlog.set_aside(request, true);
                // If it asked something first, the user's answer must not run as a task.
                self.route.next.plan = reply.contains(['?', '？']);
                self.route.next.agent = self.route.next.plan.then(|| agent.clone());
            } else if is_silent {
                self.tell(Sentence::PlanUnchanged, &[]);
            }
            return self.narrate(&agent, prose);
        };
        if steps.len() + decisions.len() > MOST_PARTS {
            self.complain(self.text(Sentence::PlanTooLong, &[("limit", &MOST_PARTS.to_string())]), &[]);
            if request.purpose == Purpose::Plan {
                self.backlog.set_aside(request, true);
            }
            return;
        }
        let earlier = self.plan.take();
        for made in earlier.iter().flat_map(|plan| &plan.decisions).filter(|made| made.answer.is_some()) {
            decisions.retain(|decision| decision.slot != made.slot);
            decisions.insert(0, made.clone());
        }
        let request = match earlier {
            Some(earlier) => {
                self.text(Sentence::AsideAdded, &[("request", &earlier.request), ("remark", &request.text)])
            }
            None => request.text,
        };
        self.route.last_speaker.clone_from(&agent);
        self.plan = Some(Plan { request, agent, steps, decisions });
        self.read_plan();
    }

    /// Reads every step, by new numbers that hold until the next reading.
    pub(super) fn read_plan(&mut self) {
        let Some(plan) = &mut self.plan else { return };
        plan.renumber();
        let steps: Vec<_> = plan.steps.iter().map(|step| step.text.clone()).collect();
        let mut lines = vec![self.count(steps.len(), Sentence::PlanHasOneStep, Sentence::PlanHasSteps)];
        lines.extend((1..).zip(&steps).map(|(number, text)| self.step_aloud(number, text)));
        self.emit(Event::Plan { steps });
        self.narrator.forget_shelf();
        for text in lines {
            self.narrator.queue(self.line(text, Role::Plan));
        }
    }

    fn step_aloud(&self, number: usize, text: &str) -> String {
        self.text(Sentence::PlanStep, &[("number", &number.to_string()), ("step", &self.aloud(text))])
    }

    /// An agent's Markdown as a phrase inside one of our sentences.
    fn aloud(&self, markdown: &str) -> String {
        sentences(markdown, self.language).join(" ").trim_end_matches('.').to_owned()
    }

    /// An open plan always has a question open: its next decision, and at last its approval.
    pub(super) fn ask_about_plan(&mut self) {
        let is_asked = self.questions.iter().any(|question| question.subject.is_about_plan());
        let waits = is_asked || self.turn.is_some() || self.gate.is_busy() || self.is_unattended();
        let Some(plan) = self.plan.as_ref().filter(|_| !waits) else { return };
        let Some(index) = plan.open_decision() else {
            let options = self.choices(&[(APPROVE, Sentence::OptionApprove), (CANCEL, Sentence::OptionCancel)]);
            return self.ask(Subject::Plan, self.text(Sentence::ShallIStart, &[]), Vec::new(), options);
        };
        let decision = &plan.decisions[index];
        let (tail, options) = self.numbered_options(&decision.options);
        let action = sentences(&decision.question, self.language).join(" ");
        self.ask(Subject::Decision(index), action, tail, options);
    }

    /// The options as they are read out, and as they are offered.
    pub(super) fn numbered_options(&self, labels: &[String]) -> (Vec<String>, Vec<Choice>) {
        let numbered = || (1_usize..).zip(labels);
        // A line for each option, so that naming one while the next is read is not taken for an echo.
        let tail = numbered().map(|(number, option)| {
            let is_last = number == labels.len() && number > 1;
            self.text(
                if is_last { Sentence::LastOption } else { Sentence::AnOption },
                &[("option", &self.aloud(option))],
            )
        });
        let mut options: Vec<_> =
            numbered().map(|(id, label)| Choice { id: id.to_string(), label: label.clone() }).collect();
        options.extend(self.choices(&[(YOU_DECIDE, Sentence::OptionYouDecide)]));
        (tail.collect(), options)
    }

    pub(super) fn chooses_agent(&self, decision: usize) -> bool {
        self.plan.as_ref().and_then(|plan| plan.decisions.get(decision)).is_some_and(plan::Decision::chooses_agent)
    }

    /// The agent that these words name, by alias or by sound.
    fn agent_named(&self, words: &str) -> Option<String> {
        let name = words.split(['(', ':', ',']).next().unwrap_or(words).trim();
        match self.command_in(&format!("switch to {name}")).or_else(|| self.command_in(words))? {
            Command::Switch { agent, request: None } | Command::HandOver { agent } => Some(agent),
            _ => None,
        }
    }

    /// The option of a choice between agents that `text` names.
    pub(super) fn agent_option(&self, question: &Question, text: &str) -> Option<usize> {
        let Subject::Decision(index) = question.subject else { return None };
        let agent = self.chooses_agent(index).then(|| self.agent_named(text))??;
        question.options.iter().position(|option| self.agent_named(&option.label).as_ref() == Some(&agent))
    }

    /// `None` leaves it to the agent.
    pub(super) fn decide(&mut self, index: usize, answer: Option<String>) {
        let Some(before) = self.plan.clone() else { return };
        match &answer {
            Some(name)
                if self.chooses_agent(index) && !self.agent_named(name).is_some_and(|it| self.is_installed(&it)) =>
            {
                self.reply(Sentence::ChoiceMissing, &[("choice", name), ("agent", &self.label(&self.current_agent()))]);
            }
            Some(answer) => self.reply(Sentence::Decided, &[("answer", &self.aloud(answer))]),
            None => self.reply(Sentence::LeftToAgent, &[]),
        }
        let answer = answer.unwrap_or_else(|| self.text(Sentence::PromptYouDecide, &[]));
        if let Some(decision) = self.plan.as_mut().and_then(|plan| plan.decisions.get_mut(index)) {
            decision.answer = Some(answer);
        }
        self.recall.remember(Undo::Plan(before));
    }

    pub(super) fn plan_command(&mut self, command: PlanCommand) {
        let Some(before) = self.plan.clone() else { return };
        match command {
            // An approval that counts comes as the answer to the plan's question, which is not open yet.
            PlanCommand::Approve => return self.reply(Sentence::HearItFirst, &[]),
            PlanCommand::Cancel => return self.cancel_plan(),
            PlanCommand::Hold => {
                self.hush();
                self.questions.open().map(|open| open.id).into_iter().for_each(|open| {
                    self.narrator.drop_question(open, self.now, &mut self.out);
                });
                return self.reply(Sentence::PlanHeld, &[]);
            }
            PlanCommand::ReadAgain => return self.read_plan_afresh(),
            _ => {}
        }
        let mut plan = before.clone();
        match self.edit(&mut plan, command) {
            Ok(said) if plan == before => self.inform(said),
            Ok(_) if plan.steps.is_empty() => self.reply(Sentence::PlanWouldBeEmpty, &[]),
            Ok(said) => {
                self.resolve(|question| question.subject.is_about_plan(), EDITED);
                self.plan = Some(plan);
                self.recall.remember(Undo::Plan(before));
                self.inform(said);
            }
            Err(NoSuchStep(number)) => {
                self.read_plan_afresh();
                self.reply(Sentence::NoSuchStep, &[("number", &number.to_string())]);
            }
        }
    }

    pub(super) fn read_plan_afresh(&mut self) {
        self.withdraw_questions(Subject::is_about_plan);
        self.hush();
        self.read_plan();
    }

    /// Applies an edit, and words only what changed.
    fn edit(&self, plan: &mut Plan, command: PlanCommand) -> Result<String, NoSuchStep> {
        let placed = |plan: &Plan, index: usize, first: Sentence, after: Sentence| {
            let step = self.aloud(&plan.steps[index].text);
            match index.checked_sub(1) {
                Some(before) => self.text(after, &[("step", &step), ("before", &self.aloud(&plan.steps[before].text))]),
                None => self.text(first, &[("step", &step)]),
            }
        };
        let read = |plan: &Plan, name: &StepName| {
            let step = plan.step(name)?;
            Ok(step.number.map_or_else(|| self.aloud(&step.text), |number| self.step_aloud(number, &step.text)))
        };
        Ok(match command {
            PlanCommand::Skip(names) => {
                let skipped: Vec<_> = plan.skip(&names)?.iter().map(|step| self.aloud(step)).collect();
                self.text(Sentence::StepSkipped, &[("step", &skipped.join("; "))])
            }
            PlanCommand::Add { text, place } => {
                let index = plan.add(text, &place)?;
                placed(plan, index, Sentence::StepAddedFirst, Sentence::StepAddedAfter)
            }
            PlanCommand::Change { step, text } => {
                plan.change(&step, text)?;
                self.text(Sentence::StepChanged, &[("step", &read(plan, &step)?)])
            }
            PlanCommand::Move { step, place } => {
                let index = plan.move_step(&step, &place)?;
                placed(plan, index, Sentence::StepMovedFirst, Sentence::StepMovedAfter)
            }
            PlanCommand::ReadStep(step) => read(plan, &step)?,
            PlanCommand::Approve | PlanCommand::Cancel | PlanCommand::Hold | PlanCommand::ReadAgain => String::new(),
        })
    }

    pub(super) fn approve_plan(&mut self) {
        let Some(plan) = self.close_plan() else { return };
        let chosen = plan.decisions.iter().filter(|made| made.chooses_agent());
        let chosen = chosen.filter_map(|made| self.agent_named(made.answer.as_ref()?)).find(|it| self.is_installed(it));
        if chosen.is_some() {
            self.stick_to(chosen);
        }
        for made in &plan.decisions {
            let answer = made.answer.clone().unwrap_or_default();
            self.history.settle(Settled { question: made.question.clone(), answer });
        }
        let mut text = self.text(Sentence::PromptCarryOut, &[("request", &plan.request), ("steps", &plan.listed())]);
        if !plan.decisions.is_empty() {
            text = format!("{text}\n\n{}", self.text(Sentence::PromptDecisions, &[("decisions", &plan.decided())]));
        }
        self.recall.undo = None;
        self.drop_speech();
        let (purpose, who) = match std::mem::take(&mut self.team.takes_plan) {
            true => (Purpose::Team, self.text(Sentence::TheTeam, &[])),
            false => (Purpose::Work, self.label(&self.current_agent())),
        };
        self.reply(Sentence::CarryingOut, &[("agent", &who)]);
        // Whatever its first words look like, the work does not stay in the planning phase.
        self.gate.forget_tasks();
        self.begin_first(Request { purpose, ..Request::work(text) });
    }

    pub(super) fn cancel_plan(&mut self) {
        self.resolve(|question| question.subject.is_about_plan(), CANCEL);
        let Some(plan) = self.close_plan() else { return };
        self.recall.remember(Undo::Plan(plan));
        self.route.asides.push(self.text(Sentence::AsidePlanCancelled, &[]));
        self.drop_speech();
        self.backlog.hold();
        self.reply(Sentence::PlanCancelled, &[]);
        self.mention_held_queue();
    }

    /// Ends plan mode and all talk about the plan.
    pub(super) fn close_plan(&mut self) -> Option<Plan> {
        self.withdraw_questions(Subject::is_about_plan);
        if self.turn.as_ref().is_some_and(|turn| crate::backlog::is_about_plan(&turn.request)) {
            self.cancel_turn();
        }
        self.drop_plan_talk();
        self.plan.take()
    }

    pub(super) fn drop_plan_talk(&mut self) {
        for remark in self.backlog.forget_plan_talk() {
            self.note(Sentence::LeavingUnfinished, &[("request", &remark.text)]);
        }
    }
}
