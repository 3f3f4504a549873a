//! Gets `plugin.py` into Hermes without writing to the user's settings, and takes its messages.
//!
//! Hermes looks for plugins under the folder that it starts in, and loads those that its settings enable. Its managed
//! settings override the user's key by key, and a variable says where they are.

use std::fs;
use std::path::{Path, PathBuf};

use sayso_core::agent::Failure;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};
use tokio::net::{UnixListener, UnixStream};
use tokio::task::JoinSet;
use yaml_rust2::{Yaml, YamlEmitter, YamlLoader};

use crate::driver::Context;
use crate::driver::acp::launch::{Launch, expanded, flag_value, folder_with, path_in, unprepared};
use crate::roster::Agent;

const NAME: &str = "sayso";
const MESSAGE_LIMIT: u64 = 8 << 20;

pub(super) struct Plugin {
    folder: TempDir,
    listener: UnixListener,
    arriving: JoinSet<Option<(Value, Caller)>>,
}

/// The plugin waits on this for its answer. Dropping it is a refusal.
pub(super) struct Caller(UnixStream);

impl Plugin {
    pub fn write(context: &Context) -> Result<Self, Failure> {
        let managed = path_in(&context.agent, "HERMES_MANAGED_DIR").unwrap_or("/etc/hermes".into());
        let folder = folder_with(&[
            (".hermes/plugins/sayso/__init__.py", include_str!("plugin.py")),
            (".hermes/plugins/sayso/plugin.yaml", &format!("name: {NAME}\n")),
            ("config.yaml", &managed_settings(&managed, &context.agent)),
        ])?;
        std::os::unix::fs::symlink(managed.join(".env"), folder.path().join(".env")).map_err(unprepared)?;
        let listener = UnixListener::bind(folder.path().join("socket")).map_err(unprepared)?;
        Ok(Self { folder, listener, arriving: JoinSet::new() })
    }

    pub fn launch(&self, project: &Path) -> Launch {
        let env = vec![
            ("HERMES_MANAGED_DIR", self.folder.path().display().to_string()),
            ("HERMES_ENABLE_PROJECT_PLUGINS", "1".to_owned()),
            ("SAYSO_PROJECT", project.display().to_string()),
        ];
        Launch { env, directory: Some(self.folder.path().to_owned()), flags: Vec::new() }
    }

    pub fn is_loaded(&self) -> bool {
        self.folder.path().join("loaded").exists()
    }

    /// Cancel safe.
    pub async fn next(&mut self) -> (Value, Caller) {
        loop {
            tokio::select! {
                Ok((stream, _)) = self.listener.accept() => drop(self.arriving.spawn(receive(stream))),
                Some(read) = self.arriving.join_next() => if let Ok(Some(message)) = read {
                    return message;
                },
                else => tokio::task::yield_now().await,
            }
        }
    }
}

async fn receive(mut stream: UnixStream) -> Option<(Value, Caller)> {
    let mut line = String::new();
    BufReader::new((&mut stream).take(MESSAGE_LIMIT)).read_line(&mut line).await.ok()?;
    Some((serde_json::from_str(&line).ok()?, Caller(stream)))
}

impl Caller {
    /// `None` lets the tool run.
    pub fn answer(mut self, refusal: Option<String>) {
        let line = format!("{}\n", json!({"refusal": refusal}));
        tokio::spawn(async move { tokio::io::AsyncWriteExt::write_all(&mut self.0, line.as_bytes()).await });
    }
}

/// The administrator's settings, if there are any, with ours added to the plugins that are enabled.
fn managed_settings(managed: &Path, agent: &Agent) -> String {
    let (managed, users) = (read_settings(managed), read_settings(&profile(agent)));
    let enabled = [&managed, &users].into_iter().find_map(|settings| settings["plugins"]["enabled"].as_vec());
    let enabled = enabled.into_iter().flatten().cloned().chain([Yaml::from_str(NAME)]).collect();
    let mut plugins = managed["plugins"].as_hash().cloned().unwrap_or_default();
    plugins.insert(Yaml::from_str("enabled"), Yaml::Array(enabled));
    let mut settings = managed.into_hash().unwrap_or_default();
    settings.insert(Yaml::from_str("plugins"), Yaml::Hash(plugins));
    let mut content = String::new();
    YamlEmitter::new(&mut content).dump(&Yaml::Hash(settings)).expect("a string takes any text");
    content
}

fn read_settings(folder: &Path) -> Yaml {
    let content = fs::read_to_string(folder.join("config.yaml")).unwrap_or_default();
    YamlLoader::load_from_str(&content).unwrap_or_default().pop().unwrap_or(Yaml::Null)
}

/// The folder of the user's settings.
fn profile(agent: &Agent) -> PathBuf {
    let home = path_in(agent, "HERMES_HOME").unwrap_or_else(|| expanded(agent, "~/.hermes"));
    let root = home.parent().filter(|parent| parent.ends_with("profiles")).and_then(Path::parent).unwrap_or(&home);
    let active = fs::read_to_string(home.join("active_profile")).unwrap_or_default();
    match flag_value(agent, "--profile").or(flag_value(agent, "-p")).unwrap_or(active.trim()) {
        "" => home.clone(),
        "default" => root.to_owned(),
        name => root.join("profiles").join(name),
    }
}
