//! Starts an ACP agent's process, with whatever has been prepared for it.

use std::path::{Path, PathBuf};

use agent_client_protocol_schema::ProtocolVersion;
use agent_client_protocol_schema::v1::{
    AGENT_METHOD_NAMES, AgentCapabilities, ClientCapabilities, Implementation, InitializeRequest, Meta,
};
use sayso_core::agent::{Failure, FailureKind};
use serde_json::Value;
use tempfile::TempDir;

use super::wire;
use crate::catalog::AcpQuirks;
use crate::driver::rpc::Rpc;
use crate::driver::{CLIENT, Context};
use crate::failure::failure;
use crate::process::locate;
use crate::roster::Agent;

#[derive(Default)]
pub(super) struct Launch {
    pub flags: Vec<String>,
    /// These win over the user's.
    pub env: Vec<(&'static str, String)>,
    /// Where the process starts, if not in the project.
    pub directory: Option<PathBuf>,
}

/// An agent that has introduced itself, and has no session yet.
pub(super) struct Launched {
    pub rpc: Rpc,
    pub capabilities: AgentCapabilities,
    pub quirks: &'static AcpQuirks,
}

impl Launch {
    pub async fn run(self, context: &Context) -> Result<Launched, Failure> {
        let project = &context.options.directory;
        let mut agent = Agent::clone(&context.agent);
        agent.settings.env.extend(self.env.into_iter().map(|(name, value)| (name.to_owned(), value)));
        if self.directory.is_some() {
            agent.command[0] = locate(&agent, project)?.to_string_lossy().into_owned();
        }
        let flags = self.flags.iter().map(|flag| context.literal(flag));
        let arguments: Vec<String> = agent.command.iter().skip(1).cloned().chain(flags).collect();
        let directory = self.directory.as_ref().unwrap_or(project);
        let mut rpc = Rpc::new(context.processes.spawn(&agent, &arguments, directory).await?);
        // Cursor offers its effort options only to a client that says this.
        let picker = Meta::from_iter([("parameterizedModelPicker".to_owned(), true.into())]);
        let hello = InitializeRequest::new(ProtocolVersion::V1)
            .client_capabilities(ClientCapabilities::new().meta(picker))
            .client_info(Implementation::new(CLIENT, env!("CARGO_PKG_VERSION")));
        let hello = wire::introduction(rpc.call(AGENT_METHOD_NAMES.initialize, hello).await?);
        let (about, capabilities) = hello.map(|it| (it.agent_info, it.agent_capabilities)).unwrap_or_default();
        let quirks = about.and_then(|about| AcpQuirks::of(&about.name)).unwrap_or(agent.acp_quirks());
        Ok(Launched { rpc, capabilities, quirks })
    }
}

impl Launched {
    /// Makes way for another launch.
    pub async fn discard(self, context: &Context) {
        drop(self);
        context.processes.end_agent().await;
    }
}

/// A temporary folder that only the user can enter, holding these files.
pub(super) fn folder_with(files: &[(&str, &str)]) -> Result<TempDir, Failure> {
    let write = || {
        let private = std::os::unix::fs::PermissionsExt::from_mode(0o700);
        let folder = tempfile::Builder::new().prefix("sayso-").permissions(private).tempdir()?;
        for (name, content) in files {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap_or(folder.path()))?;
            std::fs::write(path, content)?;
        }
        Ok(folder)
    };
    write().map_err(unprepared)
}

pub(super) fn unprepared(error: std::io::Error) -> Failure {
    failure(FailureKind::Other, format!("could not prepare to start the agent: {error}"))
}

/// The value of a flag in the agent's command, given as `--flag value` or `--flag=value`.
pub(super) fn flag_value<'a>(agent: &'a Agent, flag: &str) -> Option<&'a str> {
    let mut words = agent.command.iter().skip(1);
    let word = words.find(|word| word.split('=').next() == Some(flag))?;
    word.split_once('=').map(|(_, value)| value).or_else(|| words.next().map(String::as_str))
}

/// The path in one of the agent's variables.
pub(super) fn path_in(agent: &Agent, variable: &str) -> Option<PathBuf> {
    agent.variable(variable).filter(|path| !path.is_empty()).map(PathBuf::from)
}

/// A path from the agent's settings, where `~` is its home.
pub(super) fn expanded(agent: &Agent, path: &str) -> PathBuf {
    let under_home = Path::new(path).strip_prefix("~").ok().zip(path_in(agent, "HOME"));
    under_home.map_or_else(|| path.into(), |(rest, home)| home.join(rest))
}

/// Settings in JSON, with the comments and loose quoting that agents accept. `Null` if there are none.
pub(super) fn parse_settings(content: &str) -> Value {
    jsonc_parser::parse_to_serde_value(content, &Default::default()).unwrap_or_default()
}

pub(super) fn read_settings(file: &Path) -> Value {
    parse_settings(&std::fs::read_to_string(file).unwrap_or_default())
}
