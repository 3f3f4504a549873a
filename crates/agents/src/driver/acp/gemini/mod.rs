//! The policy that Gemini is started with. Only an administrator's policy outranks the user's own rules.

mod rules;

use agent_client_protocol_schema::v1::{PermissionOption, PermissionOptionKind};
use sayso_core::agent::{Action, Failure};
use serde_json::{Value, json};
use tempfile::TempDir;

use self::rules::{EDITS, SHELL, UserRules};
use super::launch::folder_with;
use crate::conversation::Open;
use crate::driver::{Context, OwnRule};

pub(super) struct Policy {
    user: UserRules,
    folder: TempDir,
}

impl Policy {
    pub fn write(context: &Context) -> Result<Self, Failure> {
        let user = if context.agent.runs_elsewhere() { UserRules::default() } else { UserRules::read(context) };
        // Two files, because Gemini drops a whole file for one rule that it does not understand.
        let (ours, theirs) = (toml(our_rules(&context.options, &user)), toml(user.restated()));
        Ok(Self { folder: folder_with(&[("sayso.toml", &ours), ("user.toml", &theirs)])?, user })
    }

    /// The flag replaces the setting, so what that names is given again.
    pub fn flags(&self) -> Vec<String> {
        let paths = self.user.admin_policies.iter().map(AsRef::as_ref).chain([self.folder.path()]);
        paths.map(|path| format!("--admin-policy={}", path.display())).collect()
    }

    pub fn own_rule(&self, tool: &str, action: &Action, options: &Open) -> OwnRule {
        self.user.own_rule(tool, action, options)
    }

    /// The one sign of a request to widen the sandbox is that it cannot be allowed for good.
    pub fn leaves_sandbox(&self, action: &Action, options: &[PermissionOption]) -> bool {
        let lasting = options.iter().any(|option| option.kind == PermissionOptionKind::AllowAlways);
        self.user.has_sandbox && matches!(action, Action::Command { .. }) && !lasting
    }

    /// Over ACP, Gemini does not run the hooks that come before a tool.
    pub fn skips_hooks(&self) -> bool {
        self.user.has_tool_hooks
    }
}

fn our_rules(options: &Open, user: &UserRules) -> Vec<Value> {
    let writing = [SHELL, EDITS[0], EDITS[1], "save_memory"];
    let mut rules = vec![
        // It could then neither write nor leave that mode. Plans are sayso's to ask for.
        json!({"toolName": ["enter_plan_mode", "exit_plan_mode"], "decision": "deny", "priority": 999}),
        json!({
            "toolName": writing, "modes": ["plan"], "decision": "deny", "priority": 999,
            "denyMessage": "This turn is read-only. Answer in your reply.",
        }),
        json!({"toolName": "*", "mcpName": "*", "modes": ["plan"], "decision": "deny", "priority": 998}),
    ];
    for server in &options.mcp_servers {
        // By their full names: over ACP, a rule with `mcpName` lists a tool but does not let it run.
        let names = server.harmless.iter().map(|tool| format!("mcp_{}_{tool}", server.name));
        rules.extend(
            names.map(|name| json!({"toolName": name, "modes": ["plan"], "decision": "allow", "priority": 999})),
        );
    }
    // A sub-agent's question never reaches ACP, so it would wait for ever.
    let asking: Vec<&str> = writing.into_iter().chain(["web_fetch", "activate_skill", "mcp_*"]).collect();
    rules.extend(user.sub_agents.iter().map(|name| {
        json!({
            "toolName": asking, "subagent": name, "decision": "deny", "priority": 998,
            "denyMessage": "A sub-agent cannot ask the user. Say in your result what the main agent should do.",
        })
    }));
    rules
}

fn toml(rules: Vec<Value>) -> String {
    toml_edit::ser::to_string(&json!({"rule": rules})).expect("the rules hold only what TOML can")
}
