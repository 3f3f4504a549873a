//! git as the user has set it up, for the work that needs their name, their filters or their credentials.
//!
//! It runs in a stand-in, with all of the user's own settings. Of the repository's, it gets only those that are known
//! to name no program. No hook runs.

use std::ffi::{OsStr, OsString};
use std::fs::{File, Permissions};
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use rustix::process::{Pid, Signal, kill_process_group, setsid};
use sayso_checkpoints::git::output;
use sayso_checkpoints::{Layout, fields};

use crate::repository::Repository;

/// A star stands for the name of a remote or a branch.
const HARMLESS: &str = "user.name user.email user.signingkey author.name author.email committer.name committer.email \
    commit.gpgsign gpg.format core.autocrlf core.eol core.filemode core.symlinks core.ignorecase \
    core.precomposeunicode remote.pushdefault remote.*.url remote.*.pushurl remote.*.fetch remote.*.gh-resolved \
    remote.*.lfsurl branch.*.remote branch.*.pushremote branch.*.merge lfs.url lfs.pushurl";
/// Whoever sets these, they would lead to the repository's programs, or away from the stand-in.
const LEFT_OUT: [&str; 9] = [
    "include.",
    "includeif.",
    "hook.",
    "extensions.",
    "core.hookspath",
    "core.fsmonitor",
    "core.worktree",
    "core.bare",
    "core.repositoryformatversion",
];
/// The variables that say where a repository is.
const PLACES: &str = "GIT_DIR GIT_WORK_TREE GIT_COMMON_DIR GIT_INDEX_FILE GIT_OBJECT_DIRECTORY GIT_NAMESPACE GIT_CONFIG \
    GIT_ALTERNATE_OBJECT_DIRECTORIES";
const NETWORK_LIMIT: Duration = Duration::from_secs(10 * 60);

pub struct UserGit {
    pub repository: Repository,
    environment: Vec<(OsString, OsString)>,
    settings: Vec<(String, String)>,
}

impl UserGit {
    pub fn of(layout: &Layout, environment: &[(OsString, OsString)]) -> Result<Self> {
        let repository = Repository::of(layout)?;
        let links = [(&layout.common, "info/attributes"), (&layout.common, "lfs"), (&layout.own, "git-crypt")];
        for (folder, name) in links.into_iter().filter(|(folder, name)| folder.join(name).exists()) {
            symlink(folder.join(name), repository.git.folder.join(name))?;
        }
        let mut git = Self { repository, environment: cleaned(environment), settings: Vec::new() };
        // Listing the settings runs none of them.
        let mut list = git.repository.git.command(&["config", "--list", "--show-scope", "-z"]);
        list.env_clear().envs(git.environment.iter().cloned()).env("GIT_DIR", &layout.own);
        let listed = output(&mut list, |_| Ok(()))?;
        for [scope, setting] in fields(&listed).map(String::from_utf8_lossy).collect::<Vec<_>>().as_chunks().0 {
            let (name, value) = setting.split_once('\n').unwrap_or((setting, "true"));
            if ["system", "global", "command"].contains(&&**scope) || is_harmless(name) {
                let is_kept = !LEFT_OUT.iter().any(|it| name.starts_with(it));
                git.settings.extend(is_kept.then(|| (name.to_owned(), value.to_owned())));
            } else if let Some((filter, _)) = name.strip_prefix("filter.").and_then(|rest| rest.rsplit_once('.')) {
                git.settings.extend(stand_in_filter(filter));
            }
        }
        git.save_settings().map(|()| git)
    }

    pub fn setting(&self, name: &str) -> Option<&str> {
        self.settings.iter().rev().find(|(it, _)| it == name).map(|(_, value)| value.as_str())
    }

    pub fn command_in(&self, top: &Path, arguments: &[&str]) -> Command {
        let mut command = self.repository.git.command(arguments);
        self.set_up(&mut command, top);
        command
    }

    /// Runs a program that reaches the network. It has no terminal to ask on, and is ended if it takes too long.
    pub fn reach_out(&self, program: &str, arguments: &[&str]) -> Result<String> {
        let path = self.environment.iter().find(|(name, _)| name == "PATH").map_or(OsStr::new(""), |(_, path)| path);
        let found = std::env::split_paths(path).map(|folder| folder.join(program)).find(|file| file.is_file());
        let mut command = Command::new(found.with_context(|| format!("{program} is not installed"))?);
        self.set_up(command.args(arguments), &self.repository.layout.top);
        command.envs([("GIT_TERMINAL_PROMPT", "0"), ("GH_PROMPT_DISABLED", "1")]);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // SAFETY: `setsid` is a bare system call, which may be made between fork and exec.
        unsafe { command.pre_exec(|| Ok(setsid().map(drop)?)) };
        let child = command.spawn().with_context(|| format!("cannot run {program}"))?;
        let (group, (has_ended, ending)) = (Pid::from_child(&child), channel::<()>());
        let watch = std::thread::spawn(move || {
            ending.recv_timeout(NETWORK_LIMIT) == Err(RecvTimeoutError::Timeout)
                && kill_process_group(group, Signal::KILL).is_ok()
        });
        let ended = child.wait_with_output()?;
        drop(has_ended);
        ensure!(!watch.join().unwrap_or(false), "{program} took over {} minutes", NETWORK_LIMIT.as_secs() / 60);
        if !ended.status.success() {
            bail!("{program} failed: {}", String::from_utf8_lossy(&ended.stderr).trim());
        }
        Ok(String::from_utf8_lossy(&ended.stdout).into_owned())
    }

    fn set_up(&self, command: &mut Command, top: &Path) {
        command.env_clear().envs(self.environment.iter().cloned()).current_dir(top);
        command.env("GIT_DIR", &self.repository.git.folder).env("GIT_WORK_TREE", top);
        command.envs([("GIT_CONFIG_NOSYSTEM", "1"), ("GIT_CONFIG_GLOBAL", "/dev/null")]);
        command.env_remove("GIT_CONFIG_PARAMETERS").env_remove("GIT_CONFIG_COUNT");
    }

    /// They may hold a token.
    fn save_settings(&self) -> Result<()> {
        let quoted =
            |text: &str| format!("\"{}\"", text.replace('\\', r"\\").replace('"', r#"\""#).replace('\n', r"\n"));
        let mut file = File::options().append(true).open(self.repository.git.folder.join("config"))?;
        file.set_permissions(Permissions::from_mode(0o600))?;
        for (name, value) in &self.settings {
            let Some((section, key)) = name.rsplit_once('.') else { continue };
            let (section, within) = section
                .split_once('.')
                .map_or((section, String::new()), |(it, name)| (it, format!(" {}", quoted(name))));
            writeln!(file, "[{section}{within}]\n{key} = {}", quoted(value))?;
        }
        Ok(())
    }
}

fn cleaned(environment: &[(OsString, OsString)]) -> Vec<(OsString, OsString)> {
    let clean = |(name, value): &(OsString, OsString)| match name.to_str() {
        // A relative entry would find a program that the project brought along.
        Some("PATH") => {
            let folders: Vec<PathBuf> = std::env::split_paths(value).filter(|folder| folder.is_absolute()).collect();
            Some((name.clone(), std::env::join_paths(folders).ok()?))
        }
        Some(name) if PLACES.split_whitespace().any(|place| place == name) => None,
        _ => Some((name.clone(), value.clone())),
    };
    environment.iter().filter_map(clean).collect()
}

fn is_harmless(name: &str) -> bool {
    HARMLESS.split_whitespace().any(|pattern| match pattern.split_once('*') {
        Some((section, key)) => name.strip_prefix(section).is_some_and(|rest| rest.ends_with(key)),
        None => name == pattern,
    })
}

/// What takes the place of a filter that the repository sets. Without a command, git refuses the files that need it,
/// which may be meant to be encrypted.
fn stand_in_filter(filter: &str) -> Vec<(String, String)> {
    let is_key = |key: &&str| key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    let command = match (filter, filter.strip_prefix("git-crypt-").filter(is_key)) {
        ("lfs", _) => Some(("process", "git-lfs filter-process".to_owned())),
        ("git-crypt", _) => Some(("clean", "git-crypt clean".to_owned())),
        (_, key) => key.map(|key| ("clean", format!("git-crypt clean --key-name={key}"))),
    };
    let settings = command.into_iter().chain([("required", "true".to_owned())]);
    settings.map(|(key, value)| (format!("filter.{filter}.{key}"), value)).collect()
}
