//! Opens a Codex thread, and keeps the settings that go with each of its turns.

use sayso_core::agent::{Access, Failure, FailureKind, Model};
use serde_json::{Map, Value, json};

use super::config::Config;
use crate::conversation::{Open, Resume};
use crate::driver::rpc::Rpc;
use crate::driver::{CLIENT, Choices, items, listed_model, some_text, text};
use crate::failure::failure;

/// Codex asks before anything leaves its sandbox, and our hook asks about the rest.
const ASK_TO_LEAVE: &str = "on-request";
/// Without the hook, Codex asks before every edit and command. A yes then lets that command leave the sandbox.
const ASK_ABOUT_ALL: &str = "untrusted";
/// Our permission profile for read-only turns.
const READ_ONLY: &str = "sayso-read-only";
/// A tool of ours may be waiting for the user. Codex would give it a minute.
const TOOL_PATIENCE_SECONDS: u64 = 86_400;

pub(super) struct Thread {
    pub id: String,
    pub resumed: bool,
    pub own_model: Option<String>,
    own_effort: Option<String>,
    /// The entries of `model/list`, hidden ones included.
    catalog: Vec<Value>,
    /// As Codex resolved it, with the user's writable roots and network setting.
    pub sandbox: Value,
    /// The user's permission profile, which says more than the sandbox can.
    profile: Option<String>,
    policy: Value,
    knows_profiles: bool,
    choices: Choices,
    /// A turn's settings stay for the next, so going back to Codex's own effort means naming it.
    effort_changed: bool,
}

impl Thread {
    pub async fn open(
        rpc: &mut Rpc,
        options: &Open,
        config: &Config,
        hook_trust: Option<Value>,
        resume: &Resume,
    ) -> Result<Self, Failure> {
        let directory = options.directory.to_string_lossy();
        let mut overrides: Map<String, Value> = (options.mcp_servers.iter())
            .map(|it| {
                let unasked: Value =
                    it.harmless.iter().map(|tool| (tool, json!({"approval_mode": "approve"}))).collect();
                let mut server = json!({"command": it.command, "args": it.args, "env": it.env, "tools": unasked});
                server["tool_timeout_sec"] = TOOL_PATIENCE_SECONDS.into();
                (format!("mcp_servers.{}", it.name), server)
            })
            .collect();
        overrides.insert(format!("permissions.{READ_ONLY}"), config.read_only_profile());
        overrides.insert("projects".to_owned(), config.projects(&options.directory));
        let policy = match config.own_policy() {
            _ if hook_trust.is_none() => json!(ASK_ABOUT_ALL),
            Some(own) => own.clone(),
            None => json!(ASK_TO_LEAVE),
        };
        overrides.extend(hook_trust.map(|trust| ("hooks.state".to_owned(), trust)));
        let mut params =
            json!({"cwd": directory, "approvalPolicy": policy, "approvalsReviewer": "user", "config": overrides});
        // Named even where it is Codex's own choice, since a resumed thread would keep that of its last turn.
        let profile = some_text(config.get("default_permissions"));
        match &profile {
            Some(profile) => params["permissions"] = profile.as_str().into(),
            None => params["sandbox"] = config.get("sandbox_mode").as_str().unwrap_or("workspace-write").into(),
        }
        let wanted = match resume {
            Resume::Fresh => None,
            Resume::Session(id) => Some(id.clone()),
            Resume::Latest => latest(rpc, &directory).await?,
        };
        // Ours would otherwise take the place of the user's own.
        let instructions = some_text(config.get("developer_instructions")).into_iter();
        let instructions: Vec<String> = instructions.chain([options.instructions.clone()]).collect();
        params["developerInstructions"] = instructions.join("\n\n").trim().into();
        let list = rpc.attempt("model/list", json!({"includeHidden": true})).await?.unwrap_or_default();
        let catalog = items(&list["data"]);
        if let Some(id) = wanted {
            let mut params = params.clone();
            (params["threadId"], params["excludeTurns"]) = (id.into(), true.into());
            if let Some(state) = rpc.attempt("thread/resume", params).await? {
                let mut thread = Self { profile, policy, ..Self::new(&state, catalog, true)? };
                if *resume != Resume::Latest {
                    thread.recall_own_choices(config);
                }
                return Ok(thread);
            }
        }
        Ok(Self { profile, policy, ..Self::new(&rpc.call("thread/start", params).await?, catalog, false)? })
    }

    fn new(state: &Value, catalog: &[Value], resumed: bool) -> Result<Self, Failure> {
        Ok(Self {
            id: some_text(&state["thread"]["id"]).ok_or_else(|| failure(FailureKind::Other, "no thread was opened"))?,
            resumed,
            own_model: some_text(&state["model"]),
            own_effort: some_text(&state["reasoningEffort"]),
            catalog: catalog.to_vec(),
            sandbox: state["sandbox"].clone(),
            profile: None,
            policy: Value::Null,
            knows_profiles: state.get("activePermissionProfile").is_some(),
            choices: Choices::default(),
            effort_changed: false,
        })
    }

    /// A resumed thread comes back with the model and effort of its last turn, which may have been our choice.
    fn recall_own_choices(&mut self, config: &Config) {
        self.effort_changed = self.own_effort.is_some();
        self.own_effort = some_text(config.get("model_reasoning_effort"));
        let default = self.catalog.iter().find(|model| model["isDefault"] == true);
        let own_model = some_text(config.get("model")).or_else(|| some_text(&default?["model"]));
        self.own_model = own_model.or(self.own_model.take());
    }

    pub fn model(&self) -> Option<String> {
        self.choices.model.clone().or_else(|| self.own_model.clone())
    }

    pub fn models(&self) -> Vec<Model> {
        let shown = |model: &&Value| model["hidden"] != true || model["model"].as_str() == self.own_model.as_deref();
        let described = |model: &Value| {
            let efforts = items(&model["supportedReasoningEfforts"]).iter();
            let efforts = efforts.filter_map(|effort| some_text(&effort["reasoningEffort"])).collect();
            listed_model(text(&model["model"]), text(&model["displayName"]), efforts)
        };
        self.catalog.iter().filter(shown).filter_map(described).collect()
    }

    pub fn configure(&mut self, choices: &Choices) {
        self.choices = choices.clone();
        self.choices.effort = choices.effort.clone().or_else(|| self.own_effort.clone());
        self.effort_changed |= choices.effort.is_some();
        if self.choices.effort.is_none() && self.effort_changed {
            let name = self.model();
            let model = self.catalog.iter().find(|model| model["model"].as_str() == name.as_deref());
            // Codex does not say what an unlisted model's own effort is, and naming none would keep the last one.
            let own = model.and_then(|model| some_text(&model["defaultReasoningEffort"]));
            self.choices.effort = own.or(Some("medium".to_owned()));
        }
    }

    /// The request that does what `/compact` or `/review` does in its terminal.
    pub fn command(&self, line: &str) -> (&'static str, Value) {
        let target = match line.split_once(char::is_whitespace).unwrap_or((line, "")) {
            ("/compact", _) => return ("thread/compact/start", json!({"threadId": self.id})),
            (_, "") => json!({"type": "uncommittedChanges"}),
            (_, instructions) => json!({"type": "custom", "instructions": instructions}),
        };
        ("review/start", json!({"threadId": self.id, "target": target}))
    }

    /// The parameters of `turn/start`. With no text, the model reads only what its sub-agents have sent.
    pub fn turn(&self, text: &str, access: Access) -> Value {
        let approval = if access.is_read_only() { &json!("never") } else { &self.policy };
        let (limit_key, limit) = match (access.is_read_only(), &self.profile) {
            (false, Some(profile)) => ("permissions", profile.as_str().into()),
            (false, None) => ("sandboxPolicy", self.sandbox.clone()),
            (true, _) if self.knows_profiles => ("permissions", READ_ONLY.into()),
            (true, _) => ("sandboxPolicy", json!({"type": "readOnly"})),
        };
        json!({
            "threadId": self.id,
            "input": if text.is_empty() { json!([]) } else { super::input(text) },
            "model": self.model(),
            "effort": self.choices.effort,
            "approvalPolicy": approval,
            limit_key: limit,
        })
    }
}

async fn latest(rpc: &mut Rpc, directory: &str) -> Result<Option<String>, Failure> {
    let query =
        json!({"cwd": directory, "limit": 100, "sortKey": "updated_at", "sourceKinds": ["cli", "exec", "vscode"]});
    let list = rpc.attempt("thread/list", query).await?.unwrap_or_default();
    Ok(items(&list["data"]).iter().find(|thread| thread["originator"] != CLIENT).and_then(|it| some_text(&it["id"])))
}
