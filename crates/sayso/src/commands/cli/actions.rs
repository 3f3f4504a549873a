//! What follows a command that has several actions.

use std::path::PathBuf;

use clap::{Subcommand, ValueEnum};

use crate::disk::settings::LanguageSetting;

#[derive(Debug, Subcommand)]
pub enum HookAction {
    /// Add the plugin to Claude Code, for every project
    Install,
    /// Remove the plugin
    Uninstall,
    /// Answer one of the plugin's events, which comes as JSON on standard input
    #[command(hide = true)]
    Run,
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
        #[arg(long, value_name = "NAME", default_value = crate::disk::settings::Bot::USUAL_NAME)]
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
    /// Show or set the command that checks the work of teams and side tasks in the current directory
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

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Switch {
    On,
    Off,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Manager {
    Systemd,
    Launchd,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Key {
    /// Mute or unmute the microphone
    Mute,
    /// Begin or end push-to-talk
    Talk,
    /// Cancel the turn and fall silent
    Stop,
}
