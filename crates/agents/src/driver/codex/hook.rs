//! Our hook in Codex, which shows us every tool call before it runs.
//!
//! Codex's own approvals cannot serve. Under the one policy that asks about every command, a yes also lets a blocked
//! command run again outside the sandbox, and under the others a command inside it is never asked about.

use std::path::Path;
use std::sync::Arc;

use sayso_core::agent::Failure;
use serde_json::{Value, json};
use tokio::sync::mpsc;
use tokio::task::JoinSet;

use super::escalation::{self, Escalation};
use super::rules::{Decision, Rules};
use crate::driver::rpc::Rpc;
use crate::driver::{items, text};
use crate::process::{Caller, Relay};

const PATIENCE_SECONDS: u64 = 86_400;

pub(super) struct Hook {
    calls: mpsc::Receiver<Call>,
    _listening: JoinSet<()>,
}

pub(super) struct Call {
    pub input: Value,
    /// What the user's rules say of a command.
    pub decision: Option<Decision>,
    pub escalation: Escalation,
    pub caller: Caller,
}

/// The arguments that add the hook to the user's own, for this process alone.
pub(super) fn flags(relay: &Relay) -> [String; 2] {
    let command = json!(relay.command());
    let hook = format!(r#"{{type="command",command={command},timeout={PATIENCE_SECONDS},onFailure="block"}}"#);
    ["-c".to_owned(), format!("hooks.PreToolUse=[{{hooks=[{hook}]}}]")]
}

/// The setting that lets the hook run. `None` where it cannot: on another machine, or where hooks are turned off.
pub(super) async fn trust(rpc: &mut Rpc, relay: &Relay, directory: &Path) -> Result<Option<Value>, Failure> {
    for path in [&relay.socket, &relay.program] {
        if rpc.attempt("fs/getMetadata", json!({"path": path})).await?.is_none() {
            return Ok(None);
        }
    }
    let listed = rpc.attempt("hooks/list", json!({"cwds": [directory]})).await?.unwrap_or_default();
    let ours =
        items(&listed["data"][0]["hooks"]).iter().find(|it| it["command"] == relay.command() && it["enabled"] == true);
    Ok(ours.map(|hook| json!({text(&hook["key"]): {"trusted_hash": hook["currentHash"]}})))
}

impl Hook {
    pub fn listen(relay: Relay, rules: Rules) -> Self {
        let ((sender, calls), rules, mut listening) = (mpsc::channel(16), Arc::new(rules), JoinSet::new());
        listening.spawn(async move {
            while let Ok(caller) = relay.accept().await {
                let (sender, rules) = (sender.clone(), rules.clone());
                tokio::spawn(async move { sender.send(receive(caller, &rules).await?).await.ok() });
            }
        });
        Self { calls, _listening: listening }
    }

    /// Cancel safe.
    pub async fn next(hook: &mut Option<Self>) -> Option<Call> {
        hook.as_mut()?.calls.recv().await
    }
}

async fn receive(mut caller: Caller, rules: &Rules) -> Option<Call> {
    let input = caller.question().await?;
    let (mut decision, mut escalation) = (None, Escalation::Unknown);
    if input["tool_name"] == "Bash" {
        let command = text(&input["tool_input"]["command"]);
        decision = rules.decide(command).await;
        escalation = escalation::of(command, Path::new(text(&input["transcript_path"])));
    }
    Some(Call { input, decision, escalation, caller })
}
