//! Tells a model that a command which it left running has ended, for agents that do not do so themselves.

use sayso_core::agent::{Prompt, TurnId};

use super::Outbox;

/// How often in a row the model is woken, so that a loop of commands ends.
const WAKE_LIMIT: u8 = 8;
const WHAT_NEXT: &str =
    "This notice is not from the user. Collect the output, go on with that task, and tell them the result.";

#[derive(Default)]
pub(super) struct EndedCommands {
    /// By request, what the model has yet to be told.
    untold: Vec<(TurnId, String)>,
    /// The room has been told that the agent wants a turn.
    is_announced: bool,
    wakes: u8,
}

impl EndedCommands {
    /// `details` may be empty.
    pub fn add(&mut self, origin: TurnId, command: &str, details: &str) {
        if self.wakes < WAKE_LIMIT {
            self.untold.push((origin, format!("`{command}`, which you left running, has ended. {details}\n")));
        }
    }

    pub fn forget(&mut self, origin: TurnId) {
        self.untold.retain(|untold| untold.0 != origin);
        self.is_announced = false;
    }

    /// Between turns. False if there is nothing new.
    pub fn announce(&mut self, out: &mut Outbox) -> bool {
        let Some(&(origin, _)) = self.untold.first().filter(|_| !self.is_announced) else { return false };
        self.is_announced = true;
        out.woke(origin);
        true
    }

    /// `text`, after the news of this prompt's request.
    pub fn before(&mut self, prompt: &Prompt, text: String) -> String {
        self.is_announced = false;
        self.wakes = if prompt.continues.is_some() { self.wakes.saturating_add(1) } else { 0 };
        let news: String =
            self.untold.extract_if(.., |untold| untold.0 == prompt.origin()).map(|(_, news)| news).collect();
        if news.is_empty() { text } else { format!("{news}{WHAT_NEXT}\n\n{text}").trim_end().to_owned() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loop_of_commands_stops_waking_the_model() {
        let (mut ended_commands, origin) = (EndedCommands::default(), TurnId(1));
        let (text, recap, access, model, effort) = Default::default();
        let prompt = Prompt {
            turn: TurnId(2),
            text,
            recap,
            access,
            model,
            effort,
            continues: Some(origin),
            ..Prompt::default()
        };
        let mut wakes = 0;
        ended_commands.add(origin, "make", "");
        while ended_commands.announce(&mut Outbox::default()) {
            assert!(
                ended_commands.before(&prompt, String::new()).starts_with("`make`, which you left running, has ended.")
            );
            ended_commands.add(origin, "make", "");
            wakes += 1;
        }
        assert_eq!(wakes, WAKE_LIMIT);
    }
}
