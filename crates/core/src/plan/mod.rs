//! A plan that waits for approval, and the edits that the user makes to it by voice.

mod edit;
mod parse;

pub(crate) use edit::step_aloud;
pub use parse::{parse, without_blocks};

use serde::{Deserialize, Serialize};

use crate::grammar::{Place, Step as StepName};

/// Decision slots that choose the agent who carries the plan out.
const AGENT_SLOTS: [&str; 4] = ["which_agent", "agent", "who_answers", "router_agent"];

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Plan {
    pub request: String,
    /// The agent that drew it up.
    pub agent: String,
    /// The id of its latest reading. The steps keep their numbers until the next.
    pub reading: u64,
    pub steps: Vec<Step>,
    pub decisions: Vec<Decision>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    /// The number that the user last heard for it. Edits leave it alone; a new step has none until it is read out.
    pub number: Option<usize>,
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Decision {
    pub slot: String,
    pub question: String,
    pub options: Vec<String>,
    pub answer: Option<String>,
}

impl Decision {
    pub fn chooses_agent(&self) -> bool {
        AGENT_SLOTS.contains(&self.slot.to_lowercase().replace([' ', '-'], "_").as_str())
    }
}

/// No step goes by the number that the user said.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct NoSuchStep(pub usize);

impl Plan {
    pub(crate) fn renumber(&mut self, reading: u64) {
        self.reading = reading;
        for (index, step) in self.steps.iter_mut().enumerate() {
            step.number = Some(index + 1);
        }
    }

    pub(crate) fn step(&self, name: &StepName) -> Result<&Step, NoSuchStep> {
        self.index(name).map(|index| &self.steps[index])
    }

    /// Removes all of the steps or none.
    pub(crate) fn skip(&mut self, names: &[StepName]) -> Result<Vec<String>, NoSuchStep> {
        let skipped = names.iter().map(|name| self.index(name)).collect::<Result<Vec<_>, _>>()?;
        let steps = std::mem::take(&mut self.steps).into_iter().enumerate();
        let (gone, kept): (Vec<_>, Vec<_>) = steps.partition(|(index, _)| skipped.contains(index));
        self.steps = kept.into_iter().map(|(_, step)| step).collect();
        Ok(gone.into_iter().map(|(_, step)| step.text).collect())
    }

    /// Returns where the step went.
    pub(crate) fn add(&mut self, text: String, place: &Place) -> Result<usize, NoSuchStep> {
        let index = self.gap(place)?;
        self.steps.insert(index, Step { number: None, text });
        Ok(index)
    }

    pub(crate) fn change(&mut self, name: &StepName, text: String) -> Result<(), NoSuchStep> {
        self.index(name).map(|index| self.steps[index].text = text)
    }

    /// Returns where the step went.
    pub(crate) fn move_step(&mut self, name: &StepName, place: &Place) -> Result<usize, NoSuchStep> {
        let (from, gap) = (self.index(name)?, self.gap(place)?);
        let to = if gap > from { gap - 1 } else { gap };
        let step = self.steps.remove(from);
        self.steps.insert(to, step);
        Ok(to)
    }

    pub(crate) fn texts(&self) -> Vec<String> {
        self.steps.iter().map(|step| step.text.clone()).collect()
    }

    pub(crate) fn open_decision(&self) -> Option<usize> {
        self.decisions.iter().position(|decision| decision.answer.is_none())
    }

    /// The steps as a list for an agent, numbered in their present order.
    pub(crate) fn listed(&self) -> String {
        let rows = self.steps.iter().enumerate().map(|(index, step)| format!("{}. {}", index + 1, step.text));
        rows.collect::<Vec<_>>().join("\n")
    }

    /// The steps by the numbers that the user knows, so that an agent understands "why step three?".
    pub(crate) fn listed_as_heard(&self) -> String {
        let row = |step: &Step| match step.number {
            Some(number) => format!("{number}. {}", step.text),
            None => format!("+ {}", step.text),
        };
        self.steps.iter().map(row).collect::<Vec<_>>().join("\n")
    }

    pub(crate) fn decided(&self) -> String {
        let row = |made: &Decision| Some(format!("- {}: {} {}", made.slot, made.question, made.answer.as_ref()?));
        self.decisions.iter().filter_map(row).collect::<Vec<_>>().join("\n")
    }

    fn index(&self, name: &StepName) -> Result<usize, NoSuchStep> {
        match *name {
            StepName::Number(number) => {
                self.steps.iter().position(|step| step.number == Some(number)).ok_or(NoSuchStep(number))
            }
            StepName::Last => self.steps.len().checked_sub(1).ok_or(NoSuchStep(1)),
        }
    }

    fn gap(&self, place: &Place) -> Result<usize, NoSuchStep> {
        match place {
            Place::Before(name) => self.index(name),
            Place::After(name) => self.index(name).map(|index| index + 1),
            Place::Start => Ok(0),
            Place::End => Ok(self.steps.len()),
        }
    }
}
