//! What a room and an agent say to each other, whatever the agent's protocol.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::language::Language;

/// The built-in agent that repeats what it hears, as a sound check.
pub const ECHO: &str = "echo";

/// Numbers a room's turns. Everything an agent reports carries one, so late output is recognised.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct TurnId(pub u64);

/// An agent as a room knows it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Profile {
    /// The key in settings and events, such as `claude`.
    pub name: String,
    /// The name in sentences, such as `Claude`.
    pub label: String,
    /// The label in languages that write it differently.
    pub local_labels: BTreeMap<Language, String>,
    /// Other names that people call it by, in any language.
    pub aliases: Vec<String>,
    pub installed: bool,
    pub abilities: Abilities,
    /// A shell command that installs it.
    pub install_command: Option<String>,
    /// A shell command that signs the user in to it.
    pub sign_in_command: Option<String>,
}

impl Profile {
    pub fn label_in(&self, language: Language) -> &str {
        self.local_labels.get(&language).unwrap_or(&self.label)
    }
}

/// A model that an agent offers.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Model {
    /// What [`Prompt::model`] takes.
    pub id: String,
    /// The name to say, such as `Opus`.
    pub name: String,
    /// What [`Prompt::effort`] takes with this model. Empty if it has no such setting.
    pub efforts: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Abilities {
    /// Takes [`Order::Steer`] during a turn.
    pub steer: bool,
    /// Passes the `instead` of [`Verdict::Deny`] on to its model.
    pub hears_refusal: bool,
    /// Can run a turn that is certain to change nothing.
    pub read_only: bool,
    /// Asks before it edits a file.
    pub asks_first: bool,
    /// Keeps its history from turn to turn.
    pub remembers: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Access {
    /// The agent may act, asking first where it can.
    #[default]
    Ask,
    /// Nothing may change. The driver itself refuses any request to write.
    ReadOnly,
    /// The same, and the agent may search the web without asking. Opening a page is still a question, since an
    /// address can carry the project's files away.
    Web,
}

impl Access {
    pub fn is_read_only(self) -> bool {
        matches!(self, Self::ReadOnly | Self::Web)
    }
}

/// What a room tells one of its conversations.
#[derive(Debug, Clone, PartialEq)]
pub enum Order {
    /// Starts a turn. One that follows [`Order::Cancel`] waits until the cancelled turn has ended.
    Prompt(Prompt),
    /// Adds words to a running turn.
    Steer { turn: TurnId, text: String },
    /// Answers [`Progress::Permission`], for this once.
    Answer { turn: TurnId, id: String, verdict: Verdict },
    /// Answers [`Progress::Inquiry`], in order. The questions beyond `answers` got none.
    Reply { turn: TurnId, id: String, answers: Vec<String> },
    /// Ends the turn, its sub-agents, and the commands that its request started.
    Cancel { turn: TurnId },
    /// Ends what a request has left running, and whatever the agent was about to do for it.
    EndBackground { origin: TurnId },
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Prompt {
    pub turn: TurnId,
    pub text: String,
    /// The conversation so far. It goes before `text` only if the agent has lost its own history or keeps none.
    pub recap: Option<String>,
    pub access: Access,
    /// `text` is one of the agent's own commands, and goes to it with nothing added.
    pub is_command: bool,
    /// `text` names each too, for an agent that takes none.
    pub images: Vec<PathBuf>,
    /// `None` leaves the agent on its own model.
    pub model: Option<String>,
    pub effort: Option<String>,
    /// Answers [`Report::Woke`] for this request. There is no text: the agent goes on with what it has in hand.
    pub continues: Option<TurnId>,
}

impl Prompt {
    /// What a request leaves running goes by its origin: the turn that set it off.
    pub fn origin(&self) -> TurnId {
        self.continues.unwrap_or(self.turn)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Verdict {
    Allow,
    Deny { instead: Option<String> },
}

/// What a conversation tells its room.
#[derive(Debug, Clone, PartialEq)]
pub enum Report {
    /// The agent is up, or one of these facts has changed. `session` resumes the conversation later.
    Session {
        session: Option<String>,
        /// What the running or latest turn really ran on.
        model: Option<String>,
        /// What a prompt that names no model runs on.
        own_model: Option<String>,
        /// What it offers. Empty if it does not say.
        models: Vec<Model>,
        /// The names of its own slash commands.
        commands: Vec<String>,
        abilities: Abilities,
    },
    /// The agent could not be started ahead of time, or failed between turns. The next prompt tries again.
    Unavailable(Failure),
    /// These files of the project grant power. The agent neither starts nor takes a prompt until they are trusted.
    Untrusted(Vec<PathBuf>),
    Turn(TurnId, Progress),
    /// All that ended turns have left running, whenever that changes.
    Background(Vec<BackgroundCommand>),
    /// What the agent said of an earlier request, unprompted. It is part of no turn's reply.
    Remark {
        origin: TurnId,
        text: String,
    },
    /// The agent has taken an earlier request up again. It uses no tool until its next prompt.
    Woke {
        origin: TurnId,
    },
    /// It has finished by itself, with no need of that turn.
    Rested,
    /// These commands have ended because the agent has.
    Lost(Vec<BackgroundCommand>),
}

/// A command that runs on after its turn, such as a dev server.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BackgroundCommand {
    pub origin: TurnId,
    /// `None` for a timer by which the agent will wake itself.
    pub command: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Progress {
    /// The next piece of the reply, in Markdown. Separate messages are parted by a blank line.
    Text(String),
    /// The reply broke off. Only its first `kept` bytes stand, and the agent writes the rest anew.
    Cut {
        kept: usize,
    },
    /// The names of the sub-agents at work, whenever they change. The turn does not end before they do.
    SubAgents(Vec<String>),
    /// Sent when a tool starts and again, with the same id, when it ends.
    Tool {
        id: String,
        action: Action,
        status: ToolStatus,
    },
    /// What this running tool has printed tells of failed tests, whatever its status will be.
    PrintedFailure {
        id: String,
    },
    Permission {
        id: String,
        action: Action,
        /// A yes lets it out of the agent's sandbox.
        leaves_sandbox: bool,
    },
    /// With an `id` the agent waits for [`Order::Reply`]. Without, it works on, and takes the answers as a message.
    Inquiry {
        id: Option<String>,
        inquiries: Vec<Inquiry>,
    },
    /// The agent no longer waits for that answer.
    PermissionWithdrawn {
        id: String,
    },
    /// The model's service failed and the agent is trying again.
    Retrying(Failure),
    /// The agent refused to resume, so this turn runs in a new conversation, with the prompt's recap.
    HistoryLost,
    Notice(Notice),
    /// These words of [`Order::Steer`] did not reach the model. Sent before [`Progress::Ended`] where it can be.
    SteerMissed(String),
    /// This turn's usage, never a running total.
    Usage(Usage),
    /// Sent exactly once for each prompt.
    Ended(Outcome),
}

/// Something that the user should know now, because the agent does not allow sayso to do better.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Notice {
    /// A read-only turn cannot keep it from the tools of its MCP servers.
    ServersUnconfined,
    /// It changes another tree than the project's, which checkpoints do not cover.
    WorksElsewhere,
    /// The user's hooks that come before a tool do not run.
    HooksSkipped,
    /// It chooses what to ask about, and may let a model answer for the user.
    ApprovesItself,
    /// It has taken silence for a no.
    StoppedWaiting,
    /// It has started a sub-agent that cannot be followed.
    SubAgentUnseen,
    /// This MCP server asked for something that cannot be answered aloud, such as a password.
    FormDeclined { server: String },
}

/// An agent's question to the user. It can always be answered in other words than its options.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inquiry {
    pub question: String,
    pub options: Vec<String>,
    /// More than one option may be chosen.
    pub several: bool,
    /// For the screen: what the options mean.
    pub detail: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ToolStatus {
    Started,
    Done,
    /// `output` is the end of what the tool printed, a few kilobytes at most.
    Failed {
        output: String,
    },
}

/// Something an agent does or asks to do, taken from the real arguments and never from its own description.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Action {
    /// A shell command, without the `bash -lc` that the agent wraps it in.
    Command {
        command: String,
        directory: Option<PathBuf>,
    },
    Edit {
        changes: Vec<FileChange>,
    },
    Read {
        path: PathBuf,
    },
    Search {
        query: String,
    },
    Fetch {
        url: String,
    },
    /// Any other tool, with its arguments as JSON.
    Other {
        name: String,
        arguments: String,
    },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileChange {
    /// Absolute, with symbolic links resolved: the file that would really change.
    pub path: PathBuf,
    pub kind: ChangeKind,
    /// A unified diff, or empty if the agent gave nothing to build one from.
    pub diff: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ChangeKind {
    Create,
    Modify,
    Delete,
    Move { to: PathBuf },
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    pub input_tokens: u64,
    pub output_tokens: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost_usd: Option<f64>,
    /// As of the end of the turn.
    #[serde(skip)]
    pub context: Option<ContextUse>,
}

/// In tokens.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ContextUse {
    pub used: u64,
    pub size: Option<u64>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Outcome {
    Completed,
    Cancelled,
    Failed(Failure),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Failure {
    pub kind: FailureKind,
    /// The agent's own words or the end of its error output, for the screen.
    pub detail: String,
    /// How long a limit lasts, if the agent says.
    pub ends_in: Option<Duration>,
}

impl Failure {
    pub fn new(kind: FailureKind, detail: impl Into<String>) -> Self {
        Self { kind, detail: detail.into(), ends_in: None }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FailureKind {
    NotInstalled,
    SignedOut,
    RateLimited,
    /// The account's credit or spending limit is used up, which waiting does not mend.
    OutOfCredit,
    /// One of the user's hooks stopped the request. The detail is the hook's reason.
    Blocked,
    /// The answer stops short, at the model's limit or by its refusal.
    Incomplete,
    TimedOut,
    Crashed,
    /// A read-only turn was asked of an agent that cannot promise one. Nothing was sent to it.
    NoReadOnly,
    Other,
}
