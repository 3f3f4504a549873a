//! The command line. Its names are public: add to them, and never rename or remove one.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use serde::{Deserialize, Serialize};

use crate::settings::LanguageSetting;
use crate::settings::{self, Listen, ProxyUrl};

/// Work with coding agents by talking.
#[derive(Debug, Parser)]
#[command(name = "sayso", version, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub talk: Talk,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Converse through microphone and speaker in the current directory (the default)
    Talk(Talk),
    /// Converse by typing: each line of standard input is an utterance
    Chat {
        /// Print events, one JSON object a line
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        conversation: Conversation,
    },
    /// Run one request and print the answer, without ever asking a question
    Ask {
        /// The request
        #[arg(required_unless_present = "resume")]
        text: Vec<String>,
        /// Have an architect frame it, a developer do it and a verifier judge it. Fails unless it passes
        #[arg(long)]
        team: bool,
        /// Go on with a team's run that did not pass, by its number in `sayso board --list` [default: the latest]
        #[arg(long, value_name = "RUN", conflicts_with = "text")]
        resume: Option<Option<i64>>,
        #[command(flatten)]
        conversation: Conversation,
    },
    /// Show what a team's members said to each other in this directory
    Board {
        /// A number from --list [default: the latest]
        run: Option<i64>,
        /// List the runs
        #[arg(long, conflicts_with = "run")]
        list: bool,
        /// Print one JSON object a line
        #[arg(long)]
        json: bool,
    },
    /// Serve the web page and Discord, with no terminal view
    Serve(Serve),
    /// Speak some text
    Say {
        /// The text, which may be Markdown
        #[arg(required = true)]
        text: Vec<String>,
        /// Write a WAV file instead of playing it
        #[arg(short, long, value_name = "FILE.wav")]
        output: Option<PathBuf>,
        /// A voice from `sayso voices` [default: as in the settings]
        #[arg(long, value_name = "NAME")]
        voice: Option<String>,
    },
    /// List the voices, or choose one
    #[command(args_conflicts_with_subcommands = true)]
    Voices {
        #[command(subcommand)]
        action: Option<VoicesAction>,
        /// Print the list as JSON
        #[arg(long)]
        json: bool,
    },
    /// Print one line of text for each audio file (WAV, FLAC, MP3 or Ogg)
    Transcribe {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// The language that is spoken [default: as in the settings]
        #[arg(long)]
        language: Option<LanguageSetting>,
    },
    /// Show what some words would lead to and why, running no work
    Explain {
        /// The utterance
        #[arg(required = true)]
        text: Vec<String>,
        /// Print it as JSON
        #[arg(long)]
        json: bool,
    },
    /// Name projects, trust folders, and review what "always" has allowed
    Project {
        #[command(subcommand)]
        action: Option<ProjectAction>,
    },
    /// Show or change which model and effort each specialist and skill runs on
    Route {
        #[command(subcommand)]
        action: Option<RouteAction>,
    },
    /// Take over the settings of VerbalCoding
    Import {
        /// Its .env, an instance file or a project-sessions file
        #[arg(required_unless_present = "from_env", conflicts_with = "from_env")]
        file: Option<PathBuf>,
        /// Read its variables from the environment instead
        #[arg(long)]
        from_env: bool,
        /// Only show what would be carried
        #[arg(long)]
        dry_run: bool,
    },
    /// Set up or try the pushes to your phone
    Push {
        #[command(subcommand)]
        action: PushAction,
    },
    /// Make the routing table hold in Claude Code's own terminal, with a plugin
    Hook {
        #[command(subcommand)]
        action: HookAction,
    },
    /// Serve MCP on standard input and output, so that an agent can speak and ask through a running sayso
    Mcp(Mcp),
    /// Show rooms, their routes and what is running
    Status {
        /// Print it as JSON
        #[arg(long)]
        json: bool,
    },
    /// Press a key of a running sayso, from a pedal or a global shortcut
    Ctl {
        key: Key,
        /// For mute and talk [default: the opposite of now]
        state: Option<Switch>,
        /// The room, as `sayso status` names it [default: this directory's, or the only one]
        #[arg(long)]
        room: Option<String>,
    },
    /// Choose an agent, a language, a voice and audio devices, and try them
    #[command(args_conflicts_with_subcommands = true)]
    Setup {
        #[command(subcommand)]
        topic: Option<SetupTopic>,
        /// Take every default, and ask nothing
        #[arg(short, long)]
        yes: bool,
    },
    /// Try each part of the installation, and say how to mend what fails
    Doctor {
        /// Print it as JSON
        #[arg(long)]
        json: bool,
        /// Have each agent answer a short request, which uses its model
        #[arg(long)]
        ask_agents: bool,
    },
    /// Keep `sayso serve` running, with systemd or launchd
    Service {
        #[command(subcommand)]
        action: ServiceAction,
        /// [default: this system's]
        #[arg(long, global = true)]
        manager: Option<crate::service::Manager>,
    },
    /// Print a script that completes sayso's commands in a shell
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Man {
        /// Write a page for each command into this folder instead
        #[arg(short, long, value_name = "FOLDER")]
        output: Option<PathBuf>,
    },
    /// Delete stored conversations
    History {
        #[command(subcommand)]
        action: HistoryAction,
    },
    /// Show where the time went in recent spoken turns
    Latency {
        /// Print it as JSON
        #[arg(long)]
        json: bool,
    },
}

#[derive(Debug, Args)]
pub struct Talk {
    /// Use standard input and output for audio: raw 16 kHz mono s16le
    #[arg(long, conflicts_with_all = ["input", "output"])]
    pub pipe: bool,
    /// The microphone, by part of its name
    #[arg(long, value_name = "NAME")]
    pub input: Option<String>,
    /// The speaker, by part of its name
    #[arg(long, value_name = "NAME")]
    pub output: Option<String>,
    /// Also serve the page, for talking through a browser or a phone
    #[arg(long, conflicts_with = "pipe")]
    pub web: bool,
    #[command(flatten)]
    pub page: Web,
    #[command(flatten)]
    pub conversation: Conversation,
}

#[derive(Debug, Args)]
pub struct Serve {
    #[command(flatten)]
    pub page: Web,
    #[command(flatten)]
    pub conversation: Conversation,
}

#[derive(Debug, Default, PartialEq, Args)]
pub struct Web {
    /// The page's IP address, port or both. Beyond loopback it is served with TLS [default: 127.0.0.1:7297]
    #[arg(long, value_name = "ADDRESS")]
    pub listen: Option<Listen>,
    /// The page's certificate chain, as PEM [default: generated when needed]
    #[arg(long, value_name = "FILE", requires = "key")]
    pub cert: Option<PathBuf>,
    /// That certificate's key, as PEM
    #[arg(long, value_name = "FILE", requires = "cert")]
    pub key: Option<PathBuf>,
    /// State that a proxy offers the page, with TLS, at this address
    #[arg(long, value_name = "URL")]
    pub proxy: Option<ProxyUrl>,
    /// Replace the page's token, so that every earlier link stops working
    #[arg(long)]
    pub new_token: bool,
}

impl Web {
    /// The settings, with these flags winning.
    pub(crate) fn over(&self, settings: &settings::Web) -> settings::Web {
        let Self { listen, cert, key, proxy, .. } = self;
        settings::Web {
            listen: listen.or(settings.listen),
            cert: cert.clone().or_else(|| settings.cert.clone()),
            key: key.clone().or_else(|| settings.key.clone()),
            proxy: proxy.clone().or_else(|| settings.proxy.clone()),
            hosts: settings.hosts.clone(),
        }
    }
}

#[derive(Debug, Args)]
pub struct Conversation {
    /// The default agent for this run
    #[arg(long, value_name = "NAME")]
    pub agent: Option<String>,
    /// The language for this run
    #[arg(long)]
    pub language: Option<LanguageSetting>,
    /// Append events to this file, one JSON object a line
    #[arg(long, value_name = "FILE")]
    pub events: Option<PathBuf>,
}

#[derive(Debug, Subcommand)]
pub enum HookAction {
    /// Add the plugin to Claude Code, for every project
    Install,
    /// Remove the plugin
    Uninstall,
    /// Answer one of the plugin's events, which comes as JSON on standard input
    #[command(hide = true)]
    Run {
        /// This Claude Code takes no effort for a sub-agent
        #[arg(long)]
        no_effort: bool,
    },
}

#[derive(Debug, Args)]
pub struct Mcp {
    /// The room, as `sayso status` names it [default: this directory's, or the only one]
    #[arg(long)]
    pub room: Option<String>,
    /// For an agent that a room has started: that room's socket
    #[arg(long, hide = true, requires = "conversation", conflicts_with = "room")]
    pub socket: Option<PathBuf>,
    #[arg(long, hide = true, requires = "socket")]
    pub conversation: Option<u64>,
}

#[derive(Debug, Subcommand)]
pub enum RouteAction {
    /// Print the routing table as it applies in this directory (the default)
    Show,
    /// List the rows and phases that are not yet decided
    Pending,
    /// Let rows and phases choose the model and effort
    On,
    /// Leave every agent on its own model and effort
    Off,
    /// Turn first-use questions on or off
    Ask { state: Switch },
    /// Have every running sayso read the table again
    Reload,
    /// Put a specialist or skill in a phase
    Set {
        name: String,
        phase: String,
        /// In this repository only
        #[arg(long)]
        project: bool,
        /// NAME is a skill
        #[arg(long, conflicts_with = "specialist")]
        skill: bool,
        /// NAME is a specialist
        #[arg(long)]
        specialist: bool,
    },
    /// Take back what was decided, so that it is asked again
    Forget {
        /// A specialist, skill or phase; or "projects"; or "all"
        name: String,
    },
    /// Report specialist files whose own model or effort differs from their row
    Check,
}

#[derive(Debug, Subcommand)]
pub enum SetupTopic {
    /// Set up a Discord bot: its token, its invitation, who may speak, and its channels
    Discord {
        /// Which bot, if you run several
        #[arg(long, value_name = "NAME", default_value = crate::settings::Bot::USUAL_NAME)]
        bot: String,
    },
}

#[derive(Debug, Subcommand)]
pub enum HistoryAction {
    /// Delete the conversations and undo checkpoints of the current directory
    Delete {
        /// This room instead, as `sayso status` names it
        #[arg(long, conflicts_with = "all")]
        room: Option<String>,
        /// Every room, what the matcher has learned, and the log
        #[arg(long)]
        all: bool,
        /// Do not ask first
        #[arg(short, long)]
        yes: bool,
    },
}

#[derive(Debug, Subcommand)]
pub enum ServiceAction {
    /// Serve the current directory, now and at every login
    Install {
        /// Flags for `sayso serve`, after --
        #[arg(last = true)]
        flags: Vec<String>,
    },
    /// Print what `install` would write
    Show {
        /// Flags for `sayso serve`, after --
        #[arg(last = true)]
        flags: Vec<String>,
    },
    /// Stop the service and remove it
    Uninstall,
}

#[derive(Debug, Subcommand)]
pub enum PushAction {
    /// Push through ntfy, on a topic that nobody can guess
    Setup {
        /// The ntfy server [default: as in the settings, or https://ntfy.sh]
        #[arg(long)]
        url: Option<String>,
    },
    /// Send one push now
    Test,
}

#[derive(Debug, Subcommand)]
pub enum VoicesAction {
    /// Try a voice and, if it works, make it a language's voice
    Use {
        /// A name from the list, ENGINE:SPEAKER, any Piper voice, an .onnx file, or "default"
        name: String,
        /// "auto" is both [default: a Piper voice's own, or as in the settings]
        #[arg(long)]
        language: Option<LanguageSetting>,
    },
    /// Delete the recording that "record my voice sample" made
    ForgetSample,
}

#[derive(Debug, Subcommand)]
pub enum ProjectAction {
    /// List the projects (the default)
    List,
    /// Name a directory, so that "switch to project NAME" works; or change a project
    Add {
        name: String,
        /// [default: the project's own, or the current one]
        directory: Option<PathBuf>,
        /// What every agent is told about the project
        #[arg(long, value_name = "TEXT")]
        context: Option<String>,
    },
    /// Forget a project's name and context; its conversation stays
    Remove { name: String },
    /// Let agents load a directory's own hooks and settings
    Trust { directory: Option<PathBuf> },
    /// Ask again before an agent starts in a directory
    Untrust { directory: Option<PathBuf> },
    /// Show or set the command that checks a team's work in the current directory
    Check {
        /// A shell command, in quotes
        command: Option<String>,
        /// Forget it, so that the next team asks
        #[arg(long, conflicts_with = "command")]
        clear: bool,
    },
    /// List what "always" has allowed in the current directory
    Rules,
    /// Take back what "always" has allowed in the current directory
    Revoke {
        /// Numbers from `sayso project rules`
        #[arg(required_unless_present = "all", conflicts_with = "all")]
        numbers: Vec<usize>,
        /// Every rule
        #[arg(long)]
        all: bool,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Key {
    /// Mute or unmute the microphone
    Mute,
    /// Begin or end push-to-talk
    Talk,
    /// Cancel the turn and fall silent
    Stop,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Switch {
    On,
    Off,
}
