//! The command line. Its names are public: add to them, and never rename or remove one.

mod actions;
mod flags;

use std::path::PathBuf;

use clap::error::{ContextKind, ContextValue};
use clap::{Parser, Subcommand};

pub use self::actions::*;
pub use self::flags::*;
use crate::disk::settings::LanguageSetting;

const FIRST_STEPS: &str = "To begin, run `sayso setup`. Then run `sayso` in a project's folder, and talk.
If something does not work, run `sayso doctor`.";

/// Work with coding agents by talking.
#[derive(Debug, Parser)]
#[command(name = "sayso", version, args_conflicts_with_subcommands = true, after_help = FIRST_STEPS)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub talk: Talk,
}

impl Cli {
    /// This process's command line. Exits if it is wrong, or asks for help.
    pub fn read() -> Self {
        Self::try_parse().unwrap_or_else(|mut error| {
            // The agents' own programs take a request in this place.
            if error.get(ContextKind::InvalidSubcommand).is_some_and(|word| word.to_string().contains(' ')) {
                let tip = "to have an agent do that, put `ask` before it";
                error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
            }
            error.exit()
        })
    }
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
    /// Serve the web page and Discord, with no terminal view
    Serve(Serve),
    /// End this directory's room, and whatever it is working on
    Quit {
        /// End every room, and the background process
        #[arg(long)]
        all: bool,
    },
    /// Be the background process, which `sayso` starts by itself
    #[command(hide = true)]
    Background,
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
    /// Print one line of text for each audio file (WAV, FLAC, MP3, M4A or Ogg)
    Transcribe {
        /// Recordings, each of up to 1 GiB and 4 hours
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
    /// List side tasks, their states and the disk that they use
    Tasks {
        /// Print it as JSON
        #[arg(long)]
        json: bool,
        /// Bring back a task that was landed or discarded, by its key in the list
        #[arg(long, value_name = "KEY", conflicts_with_all = ["json", "forget"])]
        restore: Option<String>,
        /// Delete the snapshot of such a task for good
        #[arg(long, value_name = "KEY", conflicts_with = "json")]
        forget: Option<String>,
    },
    /// Press a key of a running sayso, from a pedal or a global shortcut
    Ctl {
        /// What to press
        key: Key,
        /// For mute and talk [default: the opposite of now]
        state: Option<Switch>,
        /// The room, as `sayso status` names it [default: this directory's, or the only one]
        #[arg(long)]
        room: Option<String>,
    },
    /// Keep `sayso serve` running, with systemd or launchd
    Service {
        #[command(subcommand)]
        action: ServiceAction,
        /// The service manager [default: this system's]
        #[arg(long, global = true)]
        manager: Option<Manager>,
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
