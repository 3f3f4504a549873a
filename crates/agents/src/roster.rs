//! The built-in agents and the user's settings, resolved once into agents that can be started.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sayso_core::agent::{Abilities, Profile, Report};
use sayso_core::language::Language;
use tokio::sync::mpsc;

use crate::catalog::{AcpQuirks, BUILTINS, Builtin, Extension, PLAIN, PerTurn, STANDARD_ACP};
use crate::conversation::{Conversation, Open};
use crate::driver::{Acp, Claude, Codex, Command, Driver, Echo, Hermes, OpenCode};
use crate::environment::Environment;
use crate::lookup;
use crate::settings::{AgentSettings, Protocol};

/// In the environment of every agent that we start, holding its name.
pub const STARTED_BY_US: &str = "SAYSO_AGENT";

const ECHO: &str = "echo";

/// Every agent that can be talked to.
#[derive(Clone)]
pub struct Roster {
    agents: Vec<Arc<Agent>>,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum RosterError {
    #[error("[agents.{0}] is not a built-in agent, so it needs a command, such as command = [\"{0}\"]")]
    NoCommand(String),
    #[error("[agents.{0}] has an empty command: name a program, or remove the line")]
    EmptyCommand(String),
    #[error("[agents.{0}] needs a protocol: \"acp\", \"claude\", \"codex\" or \"command\"")]
    NoProtocol(String),
    #[error("[agents.{0}] changes the protocol, so it also needs the command that speaks it")]
    ProtocolWithoutCommand(String),
    #[error("[agents.{0}] sets {1}, which only works with protocol = \"command\": remove it")]
    OnlyForCommands(String, &'static str),
    #[error("[agents.\"{0}\"] is not a usable name: use letters, digits, - and _, and put the rest in label")]
    BadName(String),
}

impl Roster {
    /// The eight built-in agents, the user's own, then `echo`.
    pub fn new(settings: &BTreeMap<String, AgentSettings>) -> Result<Self, RosterError> {
        let builtin = |name: &str| BUILTINS.iter().find(|builtin| builtin.name == name);
        let added = settings.keys().map(String::as_str).filter(|name| builtin(name).is_none() && *name != ECHO);
        let agents = (BUILTINS.iter().map(|builtin| builtin.name).chain(added).chain([ECHO]))
            .map(|name| Agent::new(name, builtin(name), settings.get(name).cloned().unwrap_or_default()).map(Arc::new))
            .collect::<Result<_, _>>()?;
        Ok(Self { agents })
    }

    /// Every agent is looked for and started with these variables, in place of our own.
    pub fn inheriting(self, environment: &Environment) -> Self {
        let heir = |agent| Arc::new(Agent { inherited: environment.clone(), ..Arc::unwrap_or_clone(agent) });
        Self { agents: self.agents.into_iter().map(heir).collect() }
    }

    /// In order of preference. An ACP agent's abilities are a forecast until [`Report::Session`] gives the facts.
    pub fn profiles(&self, project: &Path) -> Vec<Profile> {
        self.agents.iter().map(|agent| agent.profile(project)).collect()
    }

    /// Starts the agent in the background and returns at once. Must be called within a tokio runtime.
    pub fn open(&self, agent: &str, mut options: Open, reports: mpsc::Sender<Report>) -> Conversation {
        let agent = self.find(agent).cloned().unwrap_or_else(|| Arc::new(Agent::unknown(agent)));
        if agent.runs_elsewhere() {
            options.mcp_servers.clear();
        }
        match agent.protocol {
            Some(Protocol::Acp) => match agent.local_extension() {
                Some(Extension::OpenCode) => Conversation::start::<OpenCode>(agent, options, reports),
                Some(Extension::Hermes) => Conversation::start::<Hermes>(agent, options, reports),
                _ => Conversation::start::<Acp>(agent, options, reports),
            },
            Some(Protocol::Claude) => Conversation::start::<Claude>(agent, options, reports),
            Some(Protocol::Codex) => Conversation::start::<Codex>(agent, options, reports),
            Some(Protocol::Command) => Conversation::start::<Command>(agent, options, reports),
            None => Conversation::start::<Echo>(agent, options, reports),
        }
    }

    /// The shell command that takes up `session` in the agent's own terminal.
    pub fn native_resume_command(&self, agent: &str, session: &str) -> Option<String> {
        let agent = self.find(agent)?;
        // These two protocols each have one speaker, whatever the user has named it.
        let speaker = BUILTINS.iter().find(|builtin| {
            Some(builtin.protocol) == agent.protocol && matches!(builtin.protocol, Protocol::Claude | Protocol::Codex)
        });
        Some(format!("{} {}", speaker.or(agent.builtin)?.native_resume?, shlex::try_quote(session).ok()?))
    }

    /// A command that succeeds only if the agent is signed in, where it has one.
    pub fn sign_in_check(&self, agent: &str, directory: &Path) -> Option<std::process::Command> {
        let agent = self.find(agent)?;
        agent.invocation(&agent.command, agent.genuine?.sign_in_check?, directory)
    }

    /// A command that prints the version of a built-in agent, and the version that sayso was tested with.
    pub fn version_check(&self, agent: &str, directory: &Path) -> Option<(std::process::Command, &'static str)> {
        let agent = self.find(agent)?;
        let builtin = agent.genuine?;
        // Subcommands such as `app-server` do not know the flag.
        let program = agent.command.iter().rposition(|word| lookup::program_name(word) == builtin.program)?;
        Some((agent.invocation(&agent.command[..=program], builtin.version_args, directory)?, builtin.tested?))
    }

    fn find(&self, name: &str) -> Option<&Arc<Agent>> {
        self.agents.iter().find(|agent| agent.name == name)
    }
}

/// One agent, with all that is needed to start it.
#[derive(Clone)]
pub(crate) struct Agent {
    pub name: String,
    /// `None` for `echo`, which needs no process.
    pub protocol: Option<Protocol>,
    pub command: Vec<String>,
    pub settings: AgentSettings,
    pub inherited: Environment,
    /// The built-in agent of the same name, which lends its label and aliases.
    builtin: Option<&'static Builtin>,
    /// The same, if the command really runs it. Only then do its flags and quirks apply.
    genuine: Option<&'static Builtin>,
}

impl Agent {
    fn new(name: &str, builtin: Option<&'static Builtin>, settings: AgentSettings) -> Result<Self, RosterError> {
        let table = || name.to_owned();
        if name.is_empty() || !name.chars().all(|letter| letter.is_alphanumeric() || "-_".contains(letter)) {
            return Err(RosterError::BadName(table()));
        }
        let protocol = settings.protocol.or(builtin.map(|builtin| builtin.protocol));
        let same_protocol = builtin.filter(|builtin| Some(builtin.protocol) == protocol);
        let mut command = match (&settings.command, same_protocol) {
            (Some(command), _) if command.first().is_none_or(|program| program.trim().is_empty()) => {
                return Err(RosterError::EmptyCommand(table()));
            }
            (Some(_), _) if protocol.is_none() => return Err(RosterError::NoProtocol(table())),
            (Some(command), _) => command.clone(),
            (None, Some(builtin)) => vec![builtin.program.to_owned()],
            (None, None) if builtin.is_some() => return Err(RosterError::ProtocolWithoutCommand(table())),
            (None, None) if name == ECHO && protocol.is_none() => Vec::new(),
            (None, None) => return Err(RosterError::NoCommand(table())),
        };
        let per_turn_keys = [
            ("model_args", &settings.model_args),
            ("effort_args", &settings.effort_args),
            ("read_only_args", &settings.read_only_args),
        ];
        if protocol != Some(Protocol::Command)
            && let Some((key, _)) = per_turn_keys.iter().find(|(_, value)| value.is_some())
        {
            return Err(RosterError::OnlyForCommands(table(), key));
        }
        let genuine = same_protocol.filter(|builtin| runs(&command, builtin));
        if let Some(builtin) = genuine {
            let given = |flag: &&str| command.iter().any(|word| word == flag);
            let already_given = usize::from(builtin.args.first().is_some_and(given));
            command.extend(builtin.args[already_given..].iter().map(|&flag| flag.to_owned()));
        }
        Ok(Self { name: table(), protocol, command, settings, inherited: Environment::default(), builtin, genuine })
    }

    /// A name that is no longer in the settings, such as a stored route. It fails like any missing agent.
    pub fn unknown(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            protocol: Some(Protocol::Command),
            command: Vec::new(),
            settings: AgentSettings::default(),
            inherited: Environment::default(),
            builtin: None,
            genuine: None,
        }
    }

    pub fn acp_quirks(&self) -> &'static AcpQuirks {
        self.genuine.map_or(&STANDARD_ACP, |builtin| builtin.acp)
    }

    fn local_extension(&self) -> Option<Extension> {
        self.acp_quirks().extension.filter(|_| !self.runs_elsewhere())
    }

    pub fn per_turn(&self) -> &'static PerTurn {
        self.genuine.map_or(&PLAIN, |builtin| builtin.per_turn)
    }

    /// What is added to the variables that it inherits. Later entries win.
    pub fn environment(&self) -> impl Iterator<Item = (&str, &str)> {
        let builtin = self.genuine.into_iter().flat_map(|builtin| builtin.env).copied();
        let builtin = builtin.chain([(STARTED_BY_US, self.name.as_str())]);
        builtin.chain(self.settings.env.iter().map(|(name, value)| (name.as_str(), value.as_str())))
    }

    /// `words`, which begin its command, with `more` after them.
    pub(crate) fn invocation(
        &self,
        words: &[String],
        more: &[&str],
        directory: &Path,
    ) -> Option<std::process::Command> {
        let mut command = std::process::Command::new(self.program(directory)?);
        self.inherited.apply_to(&mut command);
        command.args(&words[1..]).args(more).envs(self.environment()).current_dir(directory);
        Some(command)
    }

    /// On another machine or in a container, where the programs of this one are not.
    pub fn runs_elsewhere(&self) -> bool {
        self.command.iter().any(|word| ["ssh", "docker", "podman", "kubectl"].contains(&lookup::program_name(word)))
    }

    /// A variable as the agent will see it.
    pub fn variable(&self, name: &str) -> Option<std::ffi::OsString> {
        self.settings.env.get(name).map(Into::into).or_else(|| self.inherited.get(name).map(Into::into))
    }

    pub fn program(&self, project: &Path) -> Option<PathBuf> {
        lookup::find(self.command.first()?, project, self.variable("PATH"), self.variable("HOME"))
    }

    fn profile(&self, project: &Path) -> Profile {
        let builtin = self.builtin;
        let (korean_label, aliases) = match builtin {
            Some(builtin) => (Some(builtin.korean_label), builtin.aliases),
            None if self.name == ECHO => (Some("에코"), &["에코"][..]),
            None => (None, &[][..]),
        };
        let label = self.settings.label.clone();
        let korean_label = korean_label.filter(|_| label.is_none());
        Profile {
            name: self.name.clone(),
            label: label.unwrap_or_else(|| builtin.map_or_else(|| capitalised(&self.name), |it| it.label.to_owned())),
            local_labels: korean_label.map(|label| (Language::Korean, label.to_owned())).into_iter().collect(),
            aliases: aliases.iter().map(|&alias| alias.to_owned()).chain(self.settings.aliases.clone()).collect(),
            installed: self.protocol.is_none() || self.program(project).is_some(),
            abilities: self.abilities(),
            install_command: builtin.map(|builtin| builtin.install.to_owned()),
            sign_in_command: builtin.map(|builtin| builtin.sign_in.to_owned()),
        }
    }

    fn abilities(&self) -> Abilities {
        match self.protocol {
            Some(Protocol::Acp) => match self.local_extension() {
                Some(Extension::OpenCode) => OpenCode::abilities(self),
                Some(Extension::Hermes) => Hermes::abilities(self),
                _ => Acp::abilities(self),
            },
            Some(Protocol::Claude) => Claude::abilities(self),
            Some(Protocol::Codex) => Codex::abilities(self),
            Some(Protocol::Command) => Command::abilities(self),
            None => Echo::abilities(self),
        }
    }
}

/// Whether `command` runs the built-in's program, directly or behind something like `ssh box`. A word that is
/// followed by anything but the program's own flags is only an argument that happens to have its name.
fn runs(command: &[String], builtin: &Builtin) -> bool {
    command.iter().enumerate().any(|(index, word)| {
        let own_flag = |next: &String| next.starts_with('-') || builtin.args.first() == Some(&next.as_str());
        lookup::program_name(word) == builtin.program && (index == 0 || command.get(index + 1).is_none_or(own_flag))
    })
}

fn capitalised(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
