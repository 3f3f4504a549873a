//! The agent that repeats what it heard, as a sound check.

use sayso_core::agent::{Abilities, Failure, Outcome, Prompt};

use super::{Choices, Context, Driver, Facts, Outbox};
use crate::conversation::Resume;
use crate::roster::Agent;

const ABILITIES: Abilities =
    Abilities { steer: false, hears_refusal: false, read_only: true, asks_first: true, remembers: true };

pub(crate) struct Echo {
    heard: Option<String>,
}

impl Driver for Echo {
    fn abilities(_: &Agent) -> Abilities {
        ABILITIES
    }

    async fn start(_: &Context, _: &Resume) -> Result<Self, Failure> {
        Ok(Self { heard: None })
    }

    fn facts(&self) -> Facts {
        Facts { abilities: ABILITIES, ..Facts::default() }
    }

    async fn configure(&mut self, _: &Choices) -> Result<(), Failure> {
        Ok(())
    }

    async fn begin(&mut self, prompt: &Prompt, _: String) -> Result<(), Failure> {
        self.heard = Some(prompt.text.clone());
        Ok(())
    }

    async fn read(&mut self, out: &mut Outbox) -> Result<(), Failure> {
        let Some(heard) = self.heard.take() else { return std::future::pending().await };
        out.text(&heard);
        out.end(Outcome::Completed);
        Ok(())
    }
}
