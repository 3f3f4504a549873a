//! Opens a Codex thread, and keeps the settings that go with each of its turns.

use sayso_core::agent::{Access, Failure, FailureKind};
use serde_json::{Map, Value, json};

use crate::conversation::{Open, Resume};
use crate::driver::rpc::Rpc;
use crate::driver::{CLIENT, Choices, items, some_text};
use crate::failure::failure;

/// Asks before every edit, and before any command that is not known to be harmless or allowed by the user's rules.
const ASK_FIRST: &str = "untrusted";
/// Our permission profile for read-only turns.
const READ_ONLY: &str = "sayso-read-only";

pub(super) struct Thread {
    pub id: String,
    pub resumed: bool,
    own_model: Option<String>,
    own_effort: Option<String>,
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
                (format!("mcp_servers.{}", it.name), json!({"command": it.command, "args": it.args, "env": it.env}))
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
        if let Some(id) = wanted {
            let mut params = params.clone();
            (params["threadId"], params["excludeTurns"]) = (id.into(), true.into());
            if let Some(state) = rpc.attempt("thread/resume", params).await? {
                let mut thread = Self::new(&state, true)?;
                if *resume != Resume::Latest {
                    thread.recall_own_choices(rpc, &config["config"]).await?;
                }
                return Ok(thread);
            }
        }
        Self::new(&rpc.call("thread/start", params).await?, false)
    }

    fn new(state: &Value, resumed: bool) -> Result<Self, Failure> {
        Ok(Self {
            id: some_text(&state["thread"]["id"]).ok_or_else(|| failure(FailureKind::Other, "no thread was opened"))?,
            resumed,
            own_model: some_text(&state["model"]),
            own_effort: some_text(&state["reasoningEffort"]),
            sandbox: state["sandbox"].clone(),
            knows_profiles: state.get("activePermissionProfile").is_some(),
            choices: Choices::default(),
            effort_changed: false,
        })
    }

    /// A resumed thread comes back with the model and effort of its last turn, which may have been our choice.
    async fn recall_own_choices(&mut self, rpc: &mut Rpc, config: &Value) -> Result<(), Failure> {
        self.effort_changed = self.own_effort.is_some();
        self.own_effort = some_text(&config["model_reasoning_effort"]);
        let own_model = match some_text(&config["model"]) {
            None => some_text(&listed_model(rpc, |model| model["isDefault"] == true).await?["model"]),
            configured => configured,
        };
        self.own_model = own_model.or(self.own_model.take());
        Ok(())
    }

    pub fn model(&self) -> Option<String> {
        self.choices.model.clone().or_else(|| self.own_model.clone())
    }

    pub async fn configure(&mut self, rpc: &mut Rpc, choices: &Choices) -> Result<(), Failure> {
        self.choices = choices.clone();
        self.choices.effort = choices.effort.clone().or_else(|| self.own_effort.clone());
        self.effort_changed |= choices.effort.is_some();
        if self.choices.effort.is_none() && self.effort_changed {
            let name = self.model();
            let model = listed_model(rpc, |model| model["model"].as_str() == name.as_deref()).await?;
            self.choices.effort = some_text(&model["defaultReasoningEffort"]);
        }
        Ok(())
    }

    /// The parameters of `turn/start`.
    pub fn turn(&self, text: &str) -> Value {
        let (approval, limit_key, limit) = match self.choices.access {
            Access::Ask => (ASK_FIRST, "sandboxPolicy", self.sandbox.clone()),
            Access::ReadOnly if self.knows_profiles => ("never", "permissions", READ_ONLY.into()),
            Access::ReadOnly => ("never", "sandboxPolicy", json!({"type": "readOnly"})),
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

async fn listed_model(rpc: &mut Rpc, wanted: impl Fn(&Value) -> bool) -> Result<Value, Failure> {
    let list = rpc.attempt("model/list", json!({"includeHidden": true})).await?.unwrap_or_default();
    Ok(items(&list["data"]).iter().find(|model| wanted(model)).cloned().unwrap_or_default())
}

async fn latest(rpc: &mut Rpc, directory: &str) -> Result<Option<String>, Failure> {
    let query =
        json!({"cwd": directory, "limit": 100, "sortKey": "updated_at", "sourceKinds": ["cli", "exec", "vscode"]});
    let list = rpc.attempt("thread/list", query).await?.unwrap_or_default();
    Ok(items(&list["data"]).iter().find(|thread| thread["originator"] != CLIENT).and_then(|it| some_text(&it["id"])))
}
