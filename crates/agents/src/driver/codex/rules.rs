//! What the user's rules say of a command. Codex is asked, since they are programs in its own language.

use std::path::PathBuf;
use std::process::Stdio;
use std::sync::{Arc, LazyLock};

use regex_lite::Regex;
use serde_json::Value;

use super::SUBCOMMAND;
use crate::driver::text;
use crate::lookup::program_name;
use crate::roster::Agent;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Decision {
    Allow,
    Prompt,
    Forbidden,
}

pub(super) struct Rules {
    agent: Arc<Agent>,
    directory: PathBuf,
    files: Vec<PathBuf>,
    /// All that the files hold. A program that they do not mention needs no check.
    source: String,
}

impl Rules {
    /// `folders` hold Codex's settings.
    pub fn find(folders: &[PathBuf], agent: Arc<Agent>, directory: PathBuf) -> Self {
        let entries = folders.iter().flat_map(|folder| folder.join("rules").read_dir().into_iter().flatten().flatten());
        let files: Vec<_> =
            entries.map(|it| it.path()).filter(|it| it.extension().is_some_and(|it| it == "rules")).collect();
        let source = files.iter().filter_map(|file| std::fs::read_to_string(file).ok()).collect();
        Self { agent, directory, files, source }
    }

    /// As in Codex, a chain is allowed only if every part is.
    pub async fn decide(&self, line: &str) -> Option<Decision> {
        let mut decisions = Vec::new();
        for words in plain_commands(line)? {
            decisions.push(self.check(&words).await);
        }
        let strict = [Decision::Forbidden, Decision::Prompt].into_iter().find(|it| decisions.contains(&Some(*it)));
        strict.or(decisions.iter().all(Option::is_some).then_some(Decision::Allow))
    }

    async fn check(&self, words: &[String]) -> Option<Decision> {
        words.first().filter(|program| self.source.contains(program_name(program)))?;
        let own = self.agent.command.split(|word| word == SUBCOMMAND).next()?;
        let check = ["execpolicy", "check", "--resolve-host-executables"];
        let mut command = self.agent.invocation(own, &check, &self.directory)?;
        command.args(self.files.iter().map(|file| format!("--rules={}", file.display()))).arg("--").args(words);
        command.stdin(Stdio::null());
        let output = tokio::process::Command::from(command).kill_on_drop(true).output().await.ok()?;
        match text(&serde_json::from_slice::<Value>(&output.stdout).ok()?["decision"]) {
            "allow" => Some(Decision::Allow),
            "prompt" => Some(Decision::Prompt),
            "forbidden" => Some(Decision::Forbidden),
            _ => None,
        }
    }
}

/// Codex applies its rules only to a chain of commands that hold nothing but plain words.
fn plain_commands(line: &str) -> Option<Vec<Vec<String>>> {
    static COMMAND: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"(?:'[^']*'|"[^"$`\\]*"|[\w./:=@%+, -])+"#).expect("valid"));
    let is_chain = COMMAND.split(line).all(|between| ["", "&&", "||", ";", "|", "\n"].contains(&between));
    let commands: Vec<_> = COMMAND.find_iter(line).map(|it| shlex::split(it.as_str())).collect::<Option<_>>()?;
    (is_chain && !commands.is_empty()).then_some(commands)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_apply_to_plain_chains_alone() {
        let parts = plain_commands("git commit -m 'a; (b)' && git push").unwrap();
        assert_eq!(parts, [vec!["git", "commit", "-m", "a; (b)"], vec!["git", "push"]]);
        for line in ["make > out", "make $(id)", "make \"$X\"", "make &", "make *.c", ""] {
            assert_eq!(plain_commands(line), None, "{line}");
        }
    }
}
