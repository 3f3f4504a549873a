//! What sets each ACP agent apart.

use std::time::Duration;

use serde_json::json;

use crate::conversation::McpServer;

/// The TOML of a policy for a conversation that has these servers.
type Policy = fn(&[McpServer]) -> String;

/// How an ACP agent departs from the protocol, or fills its gaps.
pub(crate) struct AcpQuirks {
    /// Part of the name that it gives at `initialize`, so it is recognised behind any command.
    pub introduces_itself_as: &'static str,
    /// The mode in which it asks first. If it has none of that name, it stays in the one it starts in.
    pub asking_mode: &'static str,
    /// Modes in which nothing changes unless we allow it.
    pub read_only_modes: &'static [&'static str],
    /// A flag, and the file that it takes, without which those modes would not hold.
    pub policy_file: Option<(&'static str, Policy)>,
    /// It tells of a change of mode in a piece of reply that starts with this.
    pub mode_notice: Option<&'static str>,
    /// It goes on replaying the history after it has answered `session/load`.
    pub replays_late: bool,
    pub asks_first: bool,
    /// The method to `authenticate` with before a session opens.
    pub sign_in_method: Option<&'static str>,
    /// Its tool calls may lack arguments; the command is then the title, after this prefix.
    pub command_in_title: Option<&'static str>,
    /// The name of its web search tool, or what comes before the query in that tool's title.
    pub web_search: Option<&'static str>,
    /// The model is chosen by sending this and its name as a prompt.
    pub model_command: Option<&'static str>,
    pub forgets_cancelled_prompt: bool,
    pub usage_is_running_total: bool,
    /// Its session list leaves out the conversations from its own terminal.
    pub lists_only_acp_sessions: bool,
    /// It claims to load a session that does not exist, but then describes no modes.
    pub loads_anything: bool,
    /// Its modes are thinking levels, so setting one would undo the effort.
    pub modes_are_efforts: bool,
    /// It refuses a session that brings MCP servers.
    pub refuses_mcp_servers: bool,
    pub hidden_failure: Option<HiddenFailure>,
    pub retry_sign: Option<RetrySign>,
}

/// How a turn fails while claiming to have ended well.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum HiddenFailure {
    /// The error is sent as the reply, and the result has no usage.
    NoUsage,
    /// Nothing is sent at all.
    Silence,
}

/// How to tell that the model's service has failed and the agent is trying again.
#[derive(Clone, Copy)]
pub(crate) enum RetrySign {
    /// A thought that starts with this.
    Thought(&'static str),
    /// A line of error output that holds all of these.
    Log(&'static [&'static str]),
    /// Nothing comes for this long after the prompt.
    Silence(Duration),
}

impl AcpQuirks {
    pub fn of(introduction: &str) -> Option<&'static Self> {
        let name = introduction.to_lowercase();
        [&GEMINI, &OPENCODE, &OPENCLAW, &HERMES, &CURSOR, &CODEX_ADAPTER]
            .into_iter()
            .find(|quirks| name.contains(quirks.introduces_itself_as))
    }
}

pub(crate) const STANDARD_ACP: AcpQuirks = AcpQuirks {
    introduces_itself_as: "",
    asking_mode: "default",
    // Not `plan`: in most agents that is a request to the model, not a limit on its tools.
    read_only_modes: &["read-only", "readonly", "read_only"],
    policy_file: None,
    mode_notice: None,
    replays_late: false,
    asks_first: true,
    sign_in_method: None,
    command_in_title: None,
    web_search: None,
    model_command: None,
    forgets_cancelled_prompt: false,
    usage_is_running_total: false,
    lists_only_acp_sessions: false,
    loads_anything: false,
    modes_are_efforts: false,
    refuses_mcp_servers: false,
    hidden_failure: None,
    retry_sign: None,
};

pub(super) const GEMINI: AcpQuirks = AcpQuirks {
    introduces_itself_as: "gemini-cli",
    read_only_modes: &["plan"],
    policy_file: Some(("--admin-policy", gemini_policy)),
    mode_notice: Some("[MODE_UPDATE] "),
    replays_late: true,
    command_in_title: Some(""),
    web_search: Some("Searching the web for: "),
    forgets_cancelled_prompt: true,
    retry_sign: Some(RetrySign::Thought("[Retry")),
    ..STANDARD_ACP
};

pub(super) const OPENCODE: AcpQuirks = AcpQuirks {
    introduces_itself_as: "opencode",
    web_search: Some("websearch"),
    // `small=true` marks side requests, such as for a title.
    retry_sign: Some(RetrySign::Log(&["stream error", "small=false"])),
    ..STANDARD_ACP
};

pub(super) const OPENCLAW: AcpQuirks = AcpQuirks {
    introduces_itself_as: "openclaw",
    read_only_modes: &[],
    asks_first: false,
    model_command: Some("/model"),
    modes_are_efforts: true,
    refuses_mcp_servers: true,
    hidden_failure: Some(HiddenFailure::Silence),
    retry_sign: Some(RetrySign::Silence(Duration::from_secs(45))),
    ..STANDARD_ACP
};

pub(super) const HERMES: AcpQuirks = AcpQuirks {
    introduces_itself_as: "hermes-agent",
    read_only_modes: &[],
    command_in_title: Some("terminal: "),
    usage_is_running_total: true,
    lists_only_acp_sessions: true,
    loads_anything: true,
    hidden_failure: Some(HiddenFailure::NoUsage),
    retry_sign: Some(RetrySign::Log(&["Retrying API call"])),
    ..STANDARD_ACP
};

pub(super) const CURSOR: AcpQuirks = AcpQuirks {
    introduces_itself_as: "cursor",
    asking_mode: "agent",
    read_only_modes: &["ask"],
    asks_first: false,
    sign_in_method: Some("cursor_login"),
    ..STANDARD_ACP
};

/// Its `read-only` mode means "ask first", so our refusals are what make a turn read-only.
const CODEX_ADAPTER: AcpQuirks = AcpQuirks {
    introduces_itself_as: "codex-acp",
    asking_mode: "read-only",
    hidden_failure: Some(HiddenFailure::NoUsage),
    ..STANDARD_ACP
};

/// The user's allow rules outrank Gemini's plan mode, and only an administrator's policy outranks those.
fn gemini_policy(servers: &[McpServer]) -> String {
    // By their full names: over ACP, a rule with `mcpName` lists a tool but does not let it run.
    let names = servers.iter().flat_map(|it| it.harmless.iter().map(|tool| json!(format!("mcp_{}_{tool}", it.name))));
    let allow = |name| format!("\n[[rule]]\ntoolName = {name}\nmodes = ['plan']\ndecision = 'allow'\npriority = 999\n");
    GEMINI_REFUSALS.to_owned() + &names.map(allow).collect::<String>()
}

const GEMINI_REFUSALS: &str = r#"
[[rule]]
toolName = ["run_shell_command", "write_file", "replace", "save_memory", "exit_plan_mode"]
modes = ["plan"]
decision = "deny"
priority = 999
denyMessage = "This turn is read-only. Answer in your reply."

[[rule]]
toolName = "*"
mcpName = "*"
modes = ["plan"]
decision = "deny"
priority = 998
"#;
