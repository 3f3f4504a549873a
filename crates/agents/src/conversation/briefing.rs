//! Decides what an agent must be told besides the prompt itself.

use sayso_core::agent::{Outcome, Prompt};

use crate::conversation::Resume;
use crate::driver::{Facts, as_words};
use crate::failure::tail;

#[derive(Default)]
pub(super) struct Briefing {
    owes_instructions: bool,
    owes_recap: bool,
    /// The room has yet to hear that the history is gone.
    pub history_lost: bool,
    /// Cancelled prompts that the agent has dropped, without which "no, the other one" means nothing.
    forgotten: String,
}

impl Briefing {
    /// The agent has just started, having been asked for `resume`.
    pub fn started(&mut self, resume: &Resume, facts: &Facts) {
        self.owes_instructions |= match resume {
            // A conversation from the agent's own terminal keeps the system prompt that it began with.
            Resume::Latest if facts.resumed => true,
            _ => !facts.resumed && !facts.has_system_prompt,
        };
        if matches!(resume, Resume::Session(_)) && !facts.resumed && facts.abilities.remembers {
            (self.history_lost, self.owes_recap) = (true, true);
        }
    }

    pub fn compose(&self, instructions: &str, prompt: &Prompt, facts: &Facts) -> String {
        if prompt.is_command {
            return prompt.text.clone();
        }
        let forgets = !facts.abilities.remembers;
        let forgotten = format!("The user asked for this, then interrupted you:\n{}\n\nNow they say:", self.forgotten);
        let parts = [
            (self.owes_instructions || forgets).then_some(instructions),
            prompt.recap.as_deref().filter(|_| self.owes_recap || forgets),
            (!self.forgotten.is_empty()).then_some(&forgotten),
            Some(&prompt.text),
        ];
        let parts: Vec<&str> = parts.into_iter().flatten().filter(|part| !part.trim().is_empty()).collect();
        as_words(&parts.join("\n\n"))
    }

    pub fn ended(&mut self, prompt: &Prompt, outcome: &Outcome, had_activity: bool, facts: &Facts) {
        match outcome {
            _ if prompt.is_command => {}
            Outcome::Cancelled if facts.forgets_cancelled_prompt => {
                self.forgotten = tail(format!("{}\n{}", self.forgotten, prompt.text).trim()).to_owned();
            }
            // The prompt may never have reached the history, so what went with it is still owed.
            Outcome::Failed(_) if !had_activity => {}
            _ => *self = Self::default(),
        }
    }
}
