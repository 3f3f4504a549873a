//! What can be said about an open plan.

use serde::{Deserialize, Serialize};

use super::matcher::{Capture, Found, Matcher};
use super::phrasebook::Meaning::{self, Built};
use super::phrasebook::PHRASEBOOK;
use super::utterance::Utterance;

/// Only for use while a plan is open. A question changes nothing, unless it is a polite order ("can you skip it?").
pub fn plan_command(utterance: &str) -> Option<PlanCommand> {
    let utterance = Utterance::new(utterance);
    let matcher = Matcher::new(&utterance);
    matcher.look_up(&PHRASEBOOK.plan).filter(|command| match command {
        _ if !utterance.has_question_mark() => true,
        PlanCommand::Hold | PlanCommand::ReadAgain | PlanCommand::ReadStep(_) => true,
        PlanCommand::Approve => false,
        _ => matcher.whole("polite-order").is_some(),
    })
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PlanCommand {
    Approve,
    Cancel,
    /// Keeps the plan and runs nothing.
    Hold,
    ReadAgain,
    ReadStep(Step),
    Skip(Vec<Step>),
    Add {
        text: String,
        place: Place,
    },
    Change {
        step: Step,
        text: String,
    },
    Move {
        step: Step,
        place: Place,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    /// Counted from one, as it was said. The plan may have no such step.
    Number(usize),
    Last,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    Before(Step),
    After(Step),
    Start,
    End,
}

pub(crate) const READ_STEP: Meaning<PlanCommand> = Built(|found| Some(PlanCommand::ReadStep(*steps(found).first()?)));
/// How many steps lie between one and the last is not known here, so the agent is told that.
pub(crate) const SKIP: Meaning<PlanCommand> =
    Built(|found| (!(found.has("through") && found.has("last"))).then(|| PlanCommand::Skip(steps(found))));
pub(crate) const ADD: Meaning<PlanCommand> =
    Built(|found| Some(PlanCommand::Add { text: found.text()?, place: place(found, steps(found).first())? }));
pub(crate) const CHANGE: Meaning<PlanCommand> =
    Built(|found| Some(PlanCommand::Change { step: *steps(found).first()?, text: found.text()? }));
pub(crate) const MOVE: Meaning<PlanCommand> = Built(|found| {
    let steps = steps(found);
    let step = *steps.first()?;
    let place = match (step, steps.get(1)) {
        (Step::Number(from), _) if found.has("up") => Place::Before(Step::Number(from.saturating_sub(1).max(1))),
        (Step::Number(from), _) if found.has("down") => Place::After(Step::Number(from + 1)),
        (Step::Number(from), Some(&Step::Number(to))) if found.has("at") && to > from => Place::After(Step::Number(to)),
        (_, Some(Step::Last)) if found.has("at") => Place::End,
        (_, Some(&to)) if found.has("at") => Place::Before(to),
        (_, other) => place(found, other)?,
    };
    Some(PlanCommand::Move { step, place })
});

/// The steps that were named, with "two through four" filled in.
fn steps(found: &Found) -> Vec<Step> {
    let mut steps = Vec::new();
    let mut range_from = None;
    for capture in &found.captures {
        match (*capture, steps.last()) {
            (Capture::Tag("through"), Some(&Step::Number(from))) => range_from = Some(from),
            (Capture::Tag("last"), _) => steps.push(Step::Last),
            (Capture::Number(number), _) => {
                let first = range_from.take().map_or(number, |from| number.min(from + 1));
                steps.extend((first..=number).map(Step::Number));
            }
            _ => {}
        }
    }
    steps
}

fn place(found: &Found, step: Option<&Step>) -> Option<Place> {
    match step {
        Some(&step) if found.has("before") => Some(Place::Before(step)),
        Some(&step) => Some(Place::After(step)),
        None if found.has("start") => Some(Place::Start),
        None => found.has("end").then_some(Place::End),
    }
}
