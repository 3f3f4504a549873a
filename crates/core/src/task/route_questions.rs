//! The questions before a request starts: who takes it, on which model, and for which projects that holds.

use crate::dispatch::Check;
use crate::dispatch::first_use::{Next, Pick};
use crate::routing::Definition;
use std::time::Duration;

use super::Task;
use super::admitting::{Pending, Waiting};
use super::questions::{Subject, Topic};
use crate::command::Command;
use crate::context::Context;
use crate::dispatch::{Assignment, DispatchState, FirstUse, Gate};
use crate::effect::DispatchOrder;
use crate::event::{Choice, QuestionKind};
use crate::grammar;
use crate::grammar::{Dispatch, DispatchReply, PlanCommand, Reply};
use crate::language::Sentence;
use crate::memory::Request;
use crate::question::{Answer, Attempt, Given, LATER, NO, Question, Stake, Urgency, Words, YES};
use crate::routing::{RowKind, Scope};
use crate::specialist::{spoken_name, suggested_phase};

const KEEP: &str = "keep";
const EVERYWHERE: &str = "everywhere";
const THIS_PROJECT: &str = "project";
const ANYWAY: &str = "anyway";
const CREATE: &str = "create";
const OTHER_PHASE: &str = "other-phase";
const OTHER_SPECIALIST: &str = "other-specialist";
/// An option that names a specialist has this before the name, since a phase may be called the same.
const SPECIALIST: &str = "specialist:";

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

/// Whether the words are a command that neither answers such a question nor lets it lapse.
pub(super) fn leaves_open(words: Words) -> bool {
    use Command::{Plan, ReadCommand, Repeat, ScratchThat, Stop, StopTalking, Wait, WhatDidYouHear};
    matches!(
        words.command,
        Some(Stop | ScratchThat | Plan { request: None } | Repeat | WhatDidYouHear | ReadCommand | StopTalking | Wait)
    )
}

pub(super) fn read_answer(cx: &Context, topic: &Topic, open: &Question, words: Words) -> Option<Attempt> {
    let Words { text, command, .. } = words;
    if matches!(command, Some(Command::Stop | Command::ScratchThat | Command::Plan { request: None })) {
        return None;
    }
    if grammar::plan_command(text) == Some(PlanCommand::Cancel) {
        return Some(Attempt::new(Stake::Nothing, Answer::Command(Command::Stop)));
    }
    let is_about_route = matches!(topic, Topic::Route { .. } | Topic::Validate | Topic::Alternatives);
    if let Some(model) = grammar::model_chosen(text, cx.dispatch.cast()).filter(|_| is_about_route) {
        return Some(Attempt::new(Stake::Order, Answer::Given(Given::OnModel(model))));
    }
    let reply = grammar::reply(text, &[]);
    match (option_labelled(open, text).or_else(|| option_in(cx, topic, text, &reply)).as_deref(), topic) {
        (Some(option @ (KEEP | YES)), _) => Some(Attempt::option(Stake::Consent, option)),
        (Some(NO), _) if is_about_route && matches!(reply, Reply::NoInstead(_) | Reply::YesBut(_)) => {
            Some(Attempt::new(Stake::Nothing, Answer::Given(Given::NoBut(text.to_owned()))))
        }
        (Some(NO), _) => Some(Attempt::option(Stake::Nothing, NO)),
        (Some(option), _) => Some(Attempt::option(Stake::Order, option)),
        (None, _) if command.is_some() => None,
        (None, Topic::Interview) => Some(Attempt::words(Stake::Order, text)),
        (None, _) => (!topic.lapses() && text.split_whitespace().count() <= 2).then(Attempt::misheard),
    }
}

/// The option that the words pick, whether or not it was listed.
fn option_in(cx: &Context, topic: &Topic, text: &str, reply: &Reply) -> Option<String> {
    let named = match grammar::dispatch(text, cx.dispatch.cast()) {
        Some(Dispatch::Reassign { specialist }) => Some(DispatchReply::Specialist(specialist)),
        _ => grammar::dispatch_reply(text, cx.dispatch.cast()),
    };
    let is_yes = matches!(reply, Reply::Yes | Reply::Confirm | Reply::Always) || named == Some(DispatchReply::Keep);
    let openings = [text.split(',').next(), text.split(' ').next()];
    let opens_with_wait = || openings.iter().flatten().any(|it| cx.command_in(it) == Some(Command::Wait));
    let is_no = || matches!(reply, Reply::No | Reply::NoInstead(_) | Reply::YesBut(_)) || opens_with_wait();
    let option = match (topic, named) {
        (Topic::Interview, _) => return None,
        (Topic::Draft, _) if is_yes => YES,
        (Topic::Draft, _) => return (*reply == Reply::No).then(|| NO.to_owned()),
        (Topic::Scope { .. }, Some(DispatchReply::Everywhere)) => EVERYWHERE,
        (Topic::Scope { .. }, Some(DispatchReply::ThisProject)) => THIS_PROJECT,
        (Topic::Scope { .. } | Topic::Route { .. }, Some(DispatchReply::Later)) => LATER,
        (Topic::Scope { .. }, _) => return None,
        (Topic::Route { asked: FirstUse { row: Some(_), .. }, .. }, Some(DispatchReply::OtherPhase)) => OTHER_PHASE,
        (Topic::Route { .. } | Topic::Validate, Some(DispatchReply::OtherSpecialist)) => OTHER_SPECIALIST,
        (_, Some(DispatchReply::Specialist(name))) => return Some(format!("{SPECIALIST}{name}")),
        (
            Topic::Route { asked: FirstUse { row: Some(_), .. }, .. } | Topic::Alternatives,
            Some(DispatchReply::Phase(phase)),
        ) => {
            return Some(phase);
        }
        (Topic::NoFit | Topic::Alternatives, Some(DispatchReply::Create)) => CREATE,
        (Topic::Alternatives, Some(DispatchReply::Later)) => LATER,
        (Topic::Alternatives, _) if is_yes || cx.command_in(text) == Some(Command::GoOn) => LATER,
        (Topic::NoFit | Topic::Alternatives, Some(DispatchReply::Anyway | DispatchReply::Later)) => ANYWAY,
        (Topic::NoFit, _) if is_yes => ANYWAY,
        (Topic::Route { .. }, _) if is_yes => KEEP,
        (Topic::Validate, _) if is_yes => YES,
        (Topic::Route { .. } | Topic::Validate, _) if is_no() => NO,
        _ => return None,
    };
    Some(option.to_owned())
}

/// The option whose label the words are, or the part of it before its explanation.
fn option_labelled(open: &Question, text: &str) -> Option<String> {
    let is_said = |label: &str| {
        grammar::is_label(text, label) || grammar::is_label(text, label.split(':').next().unwrap_or(label))
    };
    open.options.iter().find(|option| is_said(&option.label)).map(|option| option.id.clone())
}
