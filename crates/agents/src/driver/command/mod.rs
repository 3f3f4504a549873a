//! An agent that is run once for each turn.
//!
//! The prompt replaces `{prompt}` in the command's arguments. With no such argument it is written to standard input.
//! That is closed either way, since some programs wait for its end.

mod aider;
mod history;

use sayso_core::agent::{Abilities, Failure, Outcome, Prompt};

use self::aider::AiderOutput;
pub use self::history::stray_transcripts;
use super::{Choices, Context, Driver, Facts, Outbox};
use crate::catalog::Output;
use crate::conversation::Resume;
use crate::failure::tail;
use crate::process::{Pipes, locate};
use crate::roster::Agent;

const PLACEHOLDER: &str = "{prompt}";

pub(crate) struct Command {
    context: Context,
    choices: Choices,
    history: Option<String>,
    resumed: bool,
    run: Option<Run>,
}

struct Run {
    pipes: Pipes,
    /// The first bytes of a character whose rest has not come yet.
    undecoded: Vec<u8>,
    last_words: String,
    aider: Option<AiderOutput>,
}

impl Driver for Command {
    fn abilities(agent: &Agent) -> Abilities {
        Abilities {
            read_only: agent.settings.read_only_args.is_some() || agent.per_turn().read_only_args.is_some(),
            remembers: agent.per_turn().history.is_some(),
            ..Abilities::default()
        }
    }

    async fn start(context: &Context, resume: &Resume) -> Result<Self, Failure> {
        locate(&context.agent, &context.options.directory)?;
        let file = context.agent.per_turn().history.as_ref();
        let earlier = file.and_then(|file| history::earlier(file, resume, context));
        Ok(Self {
            context: context.clone(),
            choices: Choices::default(),
            resumed: earlier.is_some(),
            history: earlier.or_else(|| Some(history::fresh(file?, context))),
            run: None,
        })
    }

    fn facts(&self) -> Facts {
        Facts {
            session: self.history.clone(),
            resumed: self.resumed,
            model: self.choices.model.clone(),
            abilities: Self::abilities(&self.context.agent),
            ..Facts::default()
        }
    }

    async fn configure(&mut self, choices: &Choices) -> Result<(), Failure> {
        self.choices = choices.clone();
        Ok(())
    }

    async fn begin(&mut self, _: &Prompt, text: String) -> Result<(), Failure> {
        let Context { agent, options, processes } = &self.context;
        let own = agent.command.get(1..).unwrap_or_default();
        // The space keeps words such as "--help" from being read as an option.
        let argument = self.context.literal(&if text.starts_with('-') { format!(" {text}") } else { text.clone() });
        let arguments = own.iter().map(|word| word.replace(PLACEHOLDER, &argument));
        let arguments: Vec<String> = arguments.chain(self.flags().iter().map(|it| self.context.literal(it))).collect();
        let mut pipes = processes.spawn(agent, &arguments, &options.directory).await?;
        if !own.iter().any(|word| word.contains(PLACEHOLDER)) {
            pipes.write(text + "\n");
        }
        pipes.close_input();
        let aider = match agent.per_turn().output {
            Output::Plain => None,
            Output::Aider => {
                Some(AiderOutput::new(sayso_repository::root(&options.directory).unwrap_or(&options.directory)))
            }
        };
        self.run = Some(Run { pipes, undecoded: Vec::new(), last_words: String::new(), aider });
        Ok(())
    }

    async fn read(&mut self, out: &mut Outbox) -> Result<(), Failure> {
        let Some(run) = &mut self.run else { return std::future::pending().await };
        match run.pipes.output().await {
            Ok(bytes) => {
                let text = decode(&mut run.undecoded, &bytes);
                run.last_words = tail(&format!("{}{text}", run.last_words)).to_owned();
                match &mut run.aider {
                    Some(aider) => aider.push(&text, out),
                    None => out.text(&text),
                }
            }
            Err(status) => {
                let failure = run.aider.take().and_then(|aider| aider.finish(out));
                let failure = failure.or_else(|| (!status.success()).then(|| run.pipes.crash(status, &run.last_words)));
                out.end(failure.map_or(Outcome::Completed, Outcome::Failed));
                self.run = None;
            }
        }
        Ok(())
    }

    /// Its process is one of the turn's commands, and is ended with them.
    fn interrupt(&mut self, out: &mut Outbox) {
        self.run = None;
        out.end(Outcome::Cancelled);
    }
}

impl Command {
    fn flags(&self) -> Vec<String> {
        let (settings, builtin) = (&self.context.agent.settings, self.context.agent.per_turn());
        let chosen = |own: &Option<Vec<String>>, builtin: &[&str]| {
            own.clone().unwrap_or_else(|| builtin.iter().map(|&flag| flag.to_owned()).collect())
        };
        let mut flags = Vec::new();
        for (placeholder, value, templates) in [
            ("{model}", &self.choices.model, chosen(&settings.model_args, builtin.model_args)),
            ("{effort}", &self.choices.effort, chosen(&settings.effort_args, builtin.effort_args)),
        ] {
            flags.extend(value.iter().flat_map(|value| templates.iter().map(|flag| flag.replace(placeholder, value))));
        }
        if self.choices.access.is_read_only() {
            flags.extend(chosen(&settings.read_only_args, builtin.read_only_args.unwrap_or_default()));
        }
        if sayso_repository::root(&self.context.options.directory).is_none() {
            flags.extend(chosen(&None, builtin.outside_git_args));
        }
        flags.extend(builtin.history.iter().zip(&self.history).map(|(file, path)| format!("{}={path}", file.flag)));
        flags
    }
}

/// Decodes as much as is whole, and leaves the rest in `pending`.
fn decode(pending: &mut Vec<u8>, bytes: &[u8]) -> String {
    pending.extend_from_slice(bytes);
    let last = pending.utf8_chunks().last().map_or(&[][..], |chunk| chunk.invalid());
    let unfinished = std::str::from_utf8(last).is_err_and(|error| error.error_len().is_none());
    let rest = pending.split_off(pending.len() - if unfinished { last.len() } else { 0 });
    String::from_utf8_lossy(&std::mem::replace(pending, rest)).into_owned()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_character_split_between_reads_comes_out_whole() {
        let mut pending = Vec::new();
        let bytes = ["안녕".as_bytes(), b"\xff!"].concat();
        let text: String = bytes.iter().map(|&byte| super::decode(&mut pending, &[byte])).collect();
        assert_eq!(text, "안녕\u{fffd}!");
    }

    #[test]
    fn mangled_bytes_read_the_same_however_they_arrive() {
        for mut dice in crate::mangle::cases(5000) {
            let (bytes, mut pending) = ([dice.bytes("안녕, é 😀!".as_bytes()), vec![b'\n']].concat(), Vec::new());
            let text: String = dice.pieces(&bytes).iter().map(|piece| super::decode(&mut pending, piece)).collect();
            assert_eq!(text, String::from_utf8_lossy(&bytes));
        }
    }
}
