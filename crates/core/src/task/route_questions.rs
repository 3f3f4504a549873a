//! The questions before a request starts: who takes it, on which model, and for which projects that holds.

use std::time::Duration;

use super::Task;
use super::admitting::{Pending, Waiting};
use super::questions::{Subject, Topic};
use super::route_answers::{ANYWAY, CREATE, EVERYWHERE, KEEP, OTHER_PHASE, OTHER_SPECIALIST, SPECIALIST, THIS_PROJECT};
use crate::context::Context;
use crate::dispatch::first_use::{Next, Pick};
use crate::dispatch::{Assignment, Check, DispatchState, FirstUse, Gate};
use crate::effect::DispatchOrder;
use crate::event::{Choice, QuestionKind};
use crate::language::Sentence;
use crate::memory::Request;
use crate::question::{Given, LATER, NO, Question, Urgency, YES};
use crate::routing::{Definition, RowKind, Scope};
use crate::specialist::{spoken_name, suggested_phase};

const ALTERNATIVES_SPOKEN: usize = 2;
/// After this, the request starts as it would have started unasked.
const LAPSE: Duration = Duration::from_secs(6);

/// What the table said of a request, and of the phase that it was asked about.
#[derive(Debug, PartialEq)]
pub(super) struct Stated {
    asked: FirstUse,
    phase: String,
    definition: Option<Definition>,
}

impl Stated {
    fn now(dispatch: &DispatchState, request: &Request, asked: FirstUse) -> Box<Self> {
        let phase = dispatch.phase_of(request).unwrap_or_else(|| asked.phase.clone());
        Box::new(Self { phase, definition: dispatch.table().definition(&asked.phase), asked })
    }
}

impl Pending {
    /// "Keep" endorses only what was said. If another process has changed that, admission starts over.
    pub fn table_was_reread(&mut self, cx: &mut Context) {
        self.waiting = Waiting::Nothing;
        match self.stated.take() {
            Some(stated) if stated == Stated::now(&cx.dispatch, self.request(), stated.asked.clone()) => {
                self.pick(cx, &stated.asked, Pick::Keep);
            }
            Some(_) => cx.reply(Sentence::RouteMoved, &[]),
            None => {}
        }
    }

    /// Returns the phase, if its scope has yet to be asked.
    fn pick(&mut self, cx: &mut Context, asked: &FirstUse, pick: Pick) -> Option<String> {
        match asked.after(pick, cx.dispatch.table(), cx.dispatch.holder(self.request())) {
            Next::AskScope(to) => return Some(to),
            // The request waits for the write, whose result decides its route.
            Next::Write(edits) => {
                self.settle();
                self.order(cx, DispatchOrder::Write(edits));
            }
            Next::Once(phase) => (self.request_mut().assignment.phase, self.admission.is_settled) = (Some(phase), true),
        }
        None
    }
}

impl Task {
    pub(super) fn ask_about_admission(
        &mut self,
        cx: &mut Context,
        topic: Topic,
        action: String,
        options: Vec<Choice>,
        detail: Option<String>,
    ) {
        if let Some(pending) = self.stage.pending_mut() {
            pending.waiting = Waiting::User;
        }
        self.recall.route_asked = Some(cx.now);
        let kind = match topic {
            Topic::Route { .. } => QuestionKind::Route,
            Topic::Scope { .. } => QuestionKind::Scope,
            Topic::Validate | Topic::Alternatives | Topic::NoFit => QuestionKind::Specialist,
            Topic::Interview => QuestionKind::Interview,
            Topic::Draft => QuestionKind::Confirm,
        };
        let urgency = if topic.lapses() { Urgency::Lapses(LAPSE) } else { Urgency::Blocking };
        self.questions.ask(
            cx,
            Subject::Admission(topic),
            Question::new(kind, urgency, action, options).showing(detail),
        );
    }

    /// "The reviewer, on Opus at high effort. Keep that?"
    pub(super) fn ask_route(&mut self, cx: &mut Context, check: Check) {
        let Some(pending) = self.stage.pending_mut() else { return };
        let (request, situation) = (pending.request(), cx.situation(&self.placement, &self.history));
        let (agent, holder, assignment) =
            (situation.agent_for(request), cx.dispatch.holder(request), &request.assignment);
        let suggested = holder.filter(|_| check == Check::FirstUse).map(|holder| suggested_phase(holder).to_owned());
        let phase = cx.dispatch.phase_of(request).or(suggested);
        let who = match (&assignment.phase, &assignment.role, holder) {
            (Some(phase), ..) => cx.text(Sentence::ThePhase, &[("name", phase)]),
            (None, Some(role), Some(holder)) => {
                let sentence = if role.kind == RowKind::Skill { Sentence::TheSkill } else { Sentence::TheSpecialist };
                cx.text(sentence, &[("name", &spoken_name(holder, cx.language))])
            }
            _ => cx.label(agent),
        };
        let offered = self.conversations.offered_by(agent);
        let route = situation.route_in(phase.as_deref(), request, offered).unwrap_or_default();
        let slots = [("who", who.as_str()), ("route", &route.aloud(offered.own_name(), &cx.label(agent), cx.language))];
        let Some(phase) = phase.filter(|_| check == Check::FirstUse) else {
            return self.ask_about_admission(
                cx,
                Topic::Validate,
                cx.text(Sentence::GoAheadWith, &slots),
                cx.yes_or_no(),
                None,
            );
        };
        let asked = FirstUse { row: assignment.role.clone().filter(|_| assignment.phase.is_none()), phase };
        let mut options = cx.choices(&[(LATER, Sentence::OptionThisTime), (KEEP, Sentence::OptionKeepRoute)]);
        if asked.row.is_some() {
            options.extend(cx.choices(&[
                (OTHER_PHASE, Sentence::OptionOtherPhase),
                (OTHER_SPECIALIST, Sentence::OptionOtherSpecialist),
            ]));
        }
        let lapses = !(cx.dispatch.gate() == Gate::Always && pending.admission.is_proposed);
        pending.stated = Some(Stated::now(&cx.dispatch, request, asked.clone()));
        self.ask_about_admission(
            cx,
            Topic::Route { asked, lapses },
            cx.text(Sentence::KeepThat, &slots),
            options,
            None,
        );
    }

    /// Each phase is offered with what it would run on.
    fn ask_phase(&mut self, cx: &mut Context) {
        let Some(request) = self.stage.pending().map(Pending::request) else { return };
        let situation = self.situation(cx);
        let agent = situation.agent_for(request);
        let offered = self.conversations.offered_by(agent);
        let explained = |choice: Choice| {
            let route = situation.route_in(Some(&choice.id), request, offered).ok()?;
            let route = route.aloud(offered.own_name(), &cx.label(agent), cx.language);
            Some(Choice { label: format!("{}: {route}", choice.label), ..choice })
        };
        let mut options: Vec<_> = phase_choices(cx).filter_map(explained).collect();
        options.extend(cx.choices(&[(LATER, Sentence::OptionAsProposed)]));
        self.ask_about_admission(cx, Topic::Alternatives, cx.text(Sentence::NamePhase, &[]), options, None);
    }

    /// "No" holds the request until the user has picked something else.
    fn ask_alternatives(&mut self, cx: &mut Context) {
        let Some(pending) = self.stage.pending() else { return };
        let named = |name: &String| Choice {
            id: format!("{SPECIALIST}{name}"),
            label: cx.dispatch.specialist_aloud(name, cx.language),
        };
        let mut options: Vec<_> = pending.admission.runners_up.iter().map(named).collect();
        let names: Vec<_> = options.iter().take(ALTERNATIVES_SPOKEN).map(|option| option.label.as_str()).collect();
        let others = (!names.is_empty()).then(|| cx.text(Sentence::OthersFit, &[("names", &names.join(", "))]));
        let action = others.into_iter().chain([cx.text(Sentence::NameAnother, &[])]).collect::<Vec<_>>().join(" ");
        options.extend(phase_choices(cx));
        options.extend(cx.choices(&[(ANYWAY, Sentence::OptionNoSpecialist), (LATER, Sentence::OptionAsProposed)]));
        self.ask_about_admission(cx, Topic::Alternatives, action, options, None);
    }

    pub(super) fn ask_no_fit(&mut self, cx: &mut Context) {
        let options = cx.choices(&[(ANYWAY, Sentence::OptionAnyway), (CREATE, Sentence::OptionCreate)]);
        self.ask_about_admission(cx, Topic::NoFit, cx.text(Sentence::NoFit, &[]), options, None);
    }

    pub(super) fn admission_answered(&mut self, cx: &mut Context, topic: Topic, answer: Given) {
        match answer {
            Given::Words(words) => self.interview_answered(cx, words),
            Given::Option(option) => self.take_option(cx, topic, &option),
            Given::NoBut(remark) => {
                self.steer(cx, &remark);
                self.take_option(cx, topic, NO);
            }
            Given::OnModel(model) => {
                if let Some(pending) = self.stage.pending_mut() {
                    pending.request_mut().assignment.model = Some(model);
                }
                self.take_option(cx, Topic::Validate, YES);
            }
            Given::ForTeam => {}
        }
    }

    pub(super) fn admission_declined(&mut self, cx: &mut Context, topic: Topic) {
        match topic {
            _ if topic.lapses() => self.take_option(cx, topic, LATER),
            // Without a specialist that the user has accepted, the agent takes it alone.
            Topic::NoFit | Topic::Validate if cx.dispatch.gate() != Gate::Always => {
                self.take_option(cx, Topic::NoFit, ANYWAY)
            }
            _ => {
                if let Some(request) = self.abandon_admission(cx) {
                    self.backlog.pause(cx, request, false);
                }
            }
        }
    }

    fn take_option(&mut self, cx: &mut Context, topic: Topic, option: &str) {
        let mut stated = None;
        if let Some(pending) = self.stage.pending_mut() {
            pending.stop_waiting_for(Waiting::User);
            stated = pending.stated.take();
        }
        match (topic, option, self.stage.pending_mut()) {
            _ if let Some(name) = option.strip_prefix(SPECIALIST) => self.reassign(cx, name),
            (Topic::Draft, YES, _) => self.save_draft(cx),
            (Topic::Draft | Topic::Interview, ..) => self.drop_interview(cx),
            (_, _, None) => {}
            (Topic::Route { .. } | Topic::Validate, NO | OTHER_SPECIALIST, _) => self.ask_alternatives(cx),
            (Topic::Route { .. }, OTHER_PHASE, _) => self.ask_phase(cx),
            (Topic::Route { .. }, KEEP, Some(pending)) => {
                pending.stated = stated;
                pending.order(cx, DispatchOrder::Reread { roster: false });
            }
            (Topic::Route { asked, .. }, LATER, Some(pending)) => {
                pending.put_off(cx);
                // A specialist with no row runs this once on what the question named.
                if cx.dispatch.phase_of(pending.request()).is_none() {
                    pending.request_mut().assignment.phase = Some(asked.phase);
                }
            }
            (Topic::Scope { asked, to }, EVERYWHERE | THIS_PROJECT, Some(pending)) => {
                let scope = if option == THIS_PROJECT { Scope::Project } else { Scope::Everywhere };
                pending.pick(cx, &asked, Pick::Phase(to, Some(scope)));
            }
            (Topic::Alternatives, LATER, Some(pending)) | (Topic::Scope { .. } | Topic::Validate, _, Some(pending)) => {
                pending.put_off(cx)
            }
            (_, CREATE, _) => self.start_interview(cx),
            (Topic::NoFit, _, Some(pending)) | (_, ANYWAY, Some(pending)) => {
                (pending.request_mut().assignment, pending.admission.is_settled) = (Assignment::default(), true);
            }
            (Topic::Alternatives, NO, Some(_)) => self.ask_alternatives(cx),
            (Topic::Route { .. } | Topic::Alternatives, phase, Some(pending)) => {
                let assignment = &pending.request().assignment;
                let row = assignment.row_key(cx.dispatch.roster()).filter(|_| assignment.phase.is_none()).cloned();
                let asked = FirstUse { row, phase: phase.to_owned() };
                if let Some(to) = pending.pick(cx, &asked, Pick::Phase(phase.to_owned(), None)) {
                    let scopes = [
                        (LATER, Sentence::OptionLater),
                        (EVERYWHERE, Sentence::OptionEverywhere),
                        (THIS_PROJECT, Sentence::OptionThisProject),
                    ];
                    self.ask_about_admission(
                        cx,
                        Topic::Scope { asked, to },
                        cx.text(Sentence::WhichScope, &[]),
                        cx.choices(&scopes),
                        None,
                    );
                }
            }
        }
    }
}

fn phase_choices(cx: &Context) -> impl Iterator<Item = Choice> {
    cx.dispatch.table().phases().into_iter().map(|phase| Choice { id: phase.to_owned(), label: phase.to_owned() })
}
