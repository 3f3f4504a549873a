//! One driver per protocol. A driver translates; what to do about a crash, a cancel or a lost history is not its job.

mod acp;
mod claude;
mod codex;
mod command;
mod echo;
mod ended_commands;
mod form;
mod image;
mod outbox;
mod rpc;
mod thoughts;

use std::sync::Arc;

use sayso_core::agent::{Abilities, Access, BackgroundCommand, Failure, Inquiry, Model, Prompt, TurnId, Verdict};

pub(crate) use self::acp::{Acp, Hermes, OpenCode};
pub(crate) use self::claude::Claude;
pub(crate) use self::codex::Codex;
pub(crate) use self::command::Command;
pub use self::command::stray_transcripts;
pub(crate) use self::echo::Echo;
pub(crate) use self::outbox::{News, Outbox, OwnRule, Request};
use crate::conversation::{Open, Resume};
use crate::lookup::program_name;
use crate::process::{Pipes, Processes};
use crate::roster::Agent;

/// What we call ourselves to agents.
const CLIENT: &str = "sayso";

pub(crate) trait Driver: Sized + Send + 'static {
    /// What can be said before the agent has started.
    fn abilities(agent: &Agent) -> Abilities;

    /// Starts the agent. If it cannot resume, the driver may open a new conversation: see [`Facts::resumed`].
    fn start(context: &Context, resume: &Resume) -> impl Future<Output = Result<Self, Failure>> + Send;

    fn facts(&self) -> Facts;

    /// Called after every start and before every prompt, so it sends only what has changed.
    fn configure(&mut self, choices: &Choices) -> impl Future<Output = Result<(), Failure>> + Send;

    /// Sends `text`, which is `prompt` with all that has to go before it. A prompt that continues a request has none.
    fn begin(&mut self, prompt: &Prompt, text: String) -> impl Future<Output = Result<(), Failure>> + Send;

    /// False if a prompt that continues a request has found nothing left to do.
    fn is_in_turn(&self) -> bool {
        true
    }

    /// Waits for the agent's next word, also between turns. An error means that the agent is gone. Cancel safe.
    fn read(&mut self, out: &mut Outbox) -> impl Future<Output = Result<(), Failure>> + Send;

    /// Answers a permission request that is still open.
    fn answer(&mut self, _id: &str, _verdict: &Verdict) {}

    /// Whether that open request is for the agent's own web search, and not for a search of files.
    fn asks_to_search_web(&self, _id: &str) -> bool {
        false
    }

    /// Answers its questions to the user, in order. There may be fewer answers than questions.
    fn reply(&mut self, _id: &str, _answers: Vec<String>) {}

    /// Adds words to the running turn.
    fn steer(&mut self, text: String, out: &mut Outbox) {
        out.steer_missed(text);
    }

    /// Asks the agent to end the turn and its sub-agents, and settles its open permission requests.
    fn interrupt(&mut self, _out: &mut Outbox) {}

    /// The commands that the agent says are running. Those that it does not know of are found among its processes.
    fn background(&self) -> Vec<BackgroundCommand> {
        Vec::new()
    }

    /// A process that a request left running has ended.
    fn process_ended(&mut self, _origin: TurnId, _command: &str) {}

    /// Asks the agent to end those of a request, in a way that does not wake it, and drops what it was about to do.
    fn end_background(&mut self, _origin: TurnId) {}
}

/// What a driver needs to start its agent.
#[derive(Clone)]
pub(crate) struct Context {
    pub agent: Arc<Agent>,
    pub options: Arc<Open>,
    pub processes: Processes,
}

impl Context {
    /// Runs the agent's command with `flags` added.
    async fn spawn(&self, flags: impl IntoIterator<Item = String>) -> Result<Pipes, Failure> {
        let own = self.agent.command.iter().skip(1).cloned();
        let arguments: Vec<String> = own.chain(flags.into_iter().map(|flag| self.literal(&flag))).collect();
        self.processes.spawn(&self.agent, &arguments, &self.options.directory).await
    }

    /// `word` as an argument that arrives unchanged. ssh hands its arguments to a shell on the other side.
    fn literal(&self, word: &str) -> String {
        let word = word.replace('\0', "");
        let through_shell = self.agent.command.iter().any(|word| program_name(word) == "ssh");
        match shlex::try_quote(&word) {
            Ok(quoted) if through_shell => quoted.into_owned(),
            _ => word,
        }
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Facts {
    pub session: Option<String>,
    /// It has the history that it was asked to resume.
    pub resumed: bool,
    pub model: Option<String>,
    pub own_model: Option<String>,
    pub models: Vec<Model>,
    /// Its own slash commands, by name.
    pub commands: Vec<String>,
    pub abilities: Abilities,
    /// The instructions went into its system prompt.
    pub has_system_prompt: bool,
    pub forgets_cancelled_prompt: bool,
}

/// How a turn is to be run. `None` is the agent's own choice.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Choices {
    pub access: Access,
    pub model: Option<String>,
    pub effort: Option<String>,
}

/// Agents run a message that starts with `/` as a command of their own, and one with `!` in a shell. They skip white
/// space first, so it takes a word to stop them.
pub(crate) fn as_words(text: &str) -> String {
    if text.trim_start().starts_with(['/', '!']) { format!("The user says: {text}") } else { text.to_owned() }
}

/// What a model is told of a no.
fn refusal(instead: Option<&str>) -> String {
    instead.map_or_else(|| "The user said no.".to_owned(), |words| format!("The user said no. Instead: {words}"))
}

/// The end of a transcript, which may be far too long to read.
fn tail_of(path: &std::path::Path, bytes: u64) -> Option<String> {
    use std::io::{Read, Seek, SeekFrom};
    let (mut file, mut tail) = (std::fs::File::open(path).ok()?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata().ok()?.len().saturating_sub(bytes))).ok()?;
    file.take(bytes).read_to_end(&mut tail).ok()?;
    Some(String::from_utf8_lossy(&tail).into_owned())
}

/// A JSON string, or nothing if it is anything else.
fn text(value: &serde_json::Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// A JSON string that is not empty.
fn some_text(value: &serde_json::Value) -> Option<String> {
    value.as_str().filter(|text| !text.is_empty()).map(str::to_owned)
}

/// The items of a JSON array, or none if it is anything else.
fn items(value: &serde_json::Value) -> &[serde_json::Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A model as an agent lists it. One with no display name goes by its id.
fn listed_model(id: &str, name: &str, efforts: Vec<String>) -> Option<Model> {
    let name = if name.is_empty() { id } else { name };
    (!id.is_empty()).then(|| Model { id: id.to_owned(), name: name.to_owned(), efforts })
}

/// Questions to the user, which Claude and Codex write nearly alike. An option is a label, or has one.
fn inquiries(questions: &serde_json::Value) -> Vec<Inquiry> {
    let inquiry = |asked: &serde_json::Value| {
        let options = items(&asked["options"]);
        let explained =
            |it: &serde_json::Value| Some(format!("{}: {}", text(&it["label"]), some_text(&it["description"])?));
        let detail = options.iter().filter_map(explained).collect::<Vec<_>>().join("\n");
        Inquiry {
            question: asked["question"].as_str().unwrap_or(text(&asked["title"])).to_owned(),
            options: options.iter().filter_map(|it| some_text(it).or_else(|| some_text(&it["label"]))).collect(),
            several: asked["multiSelect"] == true,
            detail: (!detail.is_empty()).then_some(detail),
        }
    };
    items(questions).iter().map(inquiry).collect()
}

fn count(value: &serde_json::Value) -> u64 {
    value.as_u64().unwrap_or(0)
}
