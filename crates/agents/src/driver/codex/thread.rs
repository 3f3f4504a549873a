//! Opens a Codex thread, and keeps the settings that go with each of its turns.

use sayso_core::agent::{Access, Failure, FailureKind, Model};
use serde_json::{Map, Value, json};

use crate::conversation::{Open, Resume};
use crate::driver::rpc::Rpc;
use crate::driver::{CLIENT, Choices, items, listed, some_text, text};
use crate::failure::failure;

/// Asks before every edit, and before any command that is not known to be harmless or allowed by the user's rules.
const ASK_FIRST: &str = "untrusted";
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
    sandbox: Value,
    knows_profiles: bool,
    choices: Choices,
    /// A turn's settings stay for the next, so going back to Codex's own effort means naming it.
    effort_changed: bool,
}

impl Thread {
    pub async fn open(rpc: &mut Rpc, options: &Open, resume: &Resume) -> Result<Self, Failure> {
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
        // A command that the user's rules allow runs outside the plain read-only sandbox. It stays inside one that
        // hides a path, so this one hides a path that nobody has.
        let filesystem = json!({":root": "read", "/.sayso-nothing": "deny"});
        overrides.insert(format!("permissions.{READ_ONLY}"), json!({"filesystem": filesystem}));
        let mut params = json!({
            "cwd": directory,
            "approvalPolicy": ASK_FIRST,
            "approvalsReviewer": "user",
            "sandbox": "workspace-write",
            "config": overrides,
        });
        let wanted = match resume {
            Resume::Fresh => None,
            Resume::Session(id) => Some(id.clone()),
            Resume::Latest => latest(rpc, &directory).await?,
        };
        let config = rpc.attempt("config/read", json!({"cwd": directory})).await?.unwrap_or_default();
        // Ours would otherwise take the place of the user's own.
        let instructions = some_text(&config["config"]["developer_instructions"]).into_iter();
        let instructions: Vec<String> = instructions.chain([options.instructions.clone()]).collect();
        params["developerInstructions"] = instructions.join("\n\n").trim().into();
        let list = rpc.attempt("model/list", json!({"includeHidden": true})).await?.unwrap_or_default();
        let catalog = items(&list["data"]);
        if let Some(id) = wanted {
            let mut params = params.clone();
            (params["threadId"], params["excludeTurns"]) = (id.into(), true.into());
            if let Some(state) = rpc.attempt("thread/resume", params).await? {
                let mut thread = Self::new(&state, catalog, true)?;
                if *resume != Resume::Latest {
                    thread.recall_own_choices(&config["config"]);
                }
                return Ok(thread);
            }
        }
        Self::new(&rpc.call("thread/start", params).await?, catalog, false)
    }

    fn new(state: &Value, catalog: &[Value], resumed: bool) -> Result<Self, Failure> {
        Ok(Self {
            id: some_text(&state["thread"]["id"]).ok_or_else(|| failure(FailureKind::Other, "no thread was opened"))?,
            resumed,
            own_model: some_text(&state["model"]),
            own_effort: some_text(&state["reasoningEffort"]),
            catalog: catalog.to_vec(),
            sandbox: state["sandbox"].clone(),
            knows_profiles: state.get("activePermissionProfile").is_some(),
            choices: Choices::default(),
            effort_changed: false,
        })
    }

    /// A resumed thread comes back with the model and effort of its last turn, which may have been our choice.
    fn recall_own_choices(&mut self, config: &Value) {
        self.effort_changed = self.own_effort.is_some();
        self.own_effort = some_text(&config["model_reasoning_effort"]);
        let default = self.catalog.iter().find(|model| model["isDefault"] == true);
        let own_model = some_text(&config["model"]).or_else(|| some_text(&default?["model"]));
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
            listed(text(&model["model"]), text(&model["displayName"]), efforts)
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

    /// The parameters of `turn/start`.
    pub fn turn(&self, text: &str) -> Value {
        let (approval, limit_key, limit) = match self.choices.access {
            Access::Ask => (ASK_FIRST, "sandboxPolicy", self.sandbox.clone()),
            Access::ReadOnly | Access::Web if self.knows_profiles => ("never", "permissions", READ_ONLY.into()),
            Access::ReadOnly | Access::Web => ("never", "sandboxPolicy", json!({"type": "readOnly"})),
        };
        json!({
            "threadId": self.id,
            "input": super::input(text),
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
