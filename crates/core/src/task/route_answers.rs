//! What words mean as the answer to a question about a request's route.

use super::questions::Topic;
use crate::command::Command;
use crate::context::Context;
use crate::dispatch::FirstUse;
use crate::grammar::{self, Dispatch, DispatchReply, PlanCommand, Reply};
use crate::question::{Answer, Attempt, Given, LATER, NO, Question, Stake, Words, YES};

pub(super) const KEEP: &str = "keep";
pub(super) const EVERYWHERE: &str = "everywhere";
pub(super) const THIS_PROJECT: &str = "project";
pub(super) const ANYWAY: &str = "anyway";
pub(super) const CREATE: &str = "create";
pub(super) const OTHER_PHASE: &str = "other-phase";
pub(super) const OTHER_SPECIALIST: &str = "other-specialist";
/// An option that names a specialist has this before the name, since a phase may be called the same.
pub(super) const SPECIALIST: &str = "specialist:";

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
