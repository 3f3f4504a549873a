//! Applies an edit to a plan, and words only what changed.

use super::{NoSuchStep, Plan};
use crate::grammar::PlanCommand;
use crate::grammar::Step as StepName;
use crate::language::{Language, Sentence};
use crate::speakable::phrase;

pub(crate) fn step_aloud(number: usize, text: &str, language: Language) -> String {
    Sentence::PlanStep.with(language, &[("number", &number.to_string()), ("step", &phrase(text, language))])
}

/// A second line could pass for a step of its own in the list that the agent gets.
fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Plan {
    /// A command that is about no step changes nothing and says nothing.
    pub(crate) fn edit(&mut self, command: PlanCommand, language: Language) -> Result<String, NoSuchStep> {
        Ok(match command {
            PlanCommand::Skip(names) => {
                let skipped: Vec<_> = self.skip(&names)?.iter().map(|step| phrase(step, language)).collect();
                Sentence::StepSkipped.with(language, &[("step", &skipped.join("; "))])
            }
            PlanCommand::Add { text, place } => {
                let index = self.add(on_one_line(&text), &place)?;
                self.place_aloud(index, [Sentence::StepAddedFirst, Sentence::StepAddedAfter], language)
            }
            PlanCommand::Change { step, text } => {
                self.change(&step, on_one_line(&text))?;
                Sentence::StepChanged.with(language, &[("step", &self.read_step(&step, language)?)])
            }
            PlanCommand::Move { step, place } => {
                let index = self.move_step(&step, &place)?;
                self.place_aloud(index, [Sentence::StepMovedFirst, Sentence::StepMovedAfter], language)
            }
            PlanCommand::ReadStep(step) => self.read_step(&step, language)?,
            PlanCommand::Approve | PlanCommand::Cancel | PlanCommand::Hold | PlanCommand::ReadAgain => String::new(),
        })
    }

    fn place_aloud(&self, index: usize, [first, after]: [Sentence; 2], language: Language) -> String {
        let aloud = |index: usize| phrase(&self.steps[index].text, language);
        match index.checked_sub(1) {
            Some(before) => after.with(language, &[("step", &aloud(index)), ("before", &aloud(before))]),
            None => first.with(language, &[("step", &aloud(index))]),
        }
    }

    fn read_step(&self, name: &StepName, language: Language) -> Result<String, NoSuchStep> {
        let step = self.step(name)?;
        Ok(step.number.map_or_else(|| phrase(&step.text, language), |number| step_aloud(number, &step.text, language)))
    }
}
