//! What sets each ACP agent apart.

use std::time::Duration;

/// How an ACP agent departs from the protocol, or fills its gaps.
pub(crate) struct AcpQuirks {
    /// Part of the name that it gives at `initialize`, so it is recognised behind any command.
    pub introduces_itself_as: &'static str,
    /// The mode in which it asks first. If it has none of that name, it stays in the one it starts in.
    pub asking_mode: &'static str,
    /// Modes in which nothing changes unless we allow it.
    pub read_only_modes: &'static [&'static str],
    /// Modes that the user may have chosen so as to be asked less.
    pub lenient_modes: &'static [(&'static str, Leniency)],
    pub extension: Option<Extension>,
    /// It tells of a change of mode in a piece of reply that starts with this.
    pub mode_notice: Option<&'static str>,
    /// It goes on replaying the history after it has answered `session/load`.
    pub replays_late: bool,
    pub asks_first: bool,
    /// It chooses what to ask about, and may let a model answer for the user.
    pub approves_itself: bool,
    /// What it logs when it has taken silence for a no.
    pub gives_up_asking: Option<&'static str>,
    /// A tool call's id is the tool's name, then this. Its title may be the model's own words.
    pub name_in_id: Option<&'static str>,
    pub delegation: Option<Delegation>,
    /// Part of the result of a command that it has put in the background.
    pub background_note: Option<&'static str>,
    /// How a command line starts that is its own housekeeping, and may outlast a turn by a moment.
    pub own_process: Option<&'static str>,
    /// The method to `authenticate` with before a session opens.
    pub sign_in_method: Option<&'static str>,
    /// Its tool calls may lack arguments; the command is then the title, after this prefix.
    pub command_in_title: Option<&'static str>,
    /// The name of its web search tool, or what comes before the query in that tool's title.
    pub web_search: Option<&'static str>,
    /// The model is chosen by sending this and its name as a prompt.
    pub model_command: Option<&'static str>,
    /// The prompt that puts it back on its own effort, for which its option has no value.
    pub effort_reset: Option<&'static str>,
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

/// What is done for an agent beside ACP. Each has a module under `driver/acp`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extension {
    Gemini,
    OpenCode,
    OpenClaw,
    Hermes,
}

/// What a mode lets through unasked.
#[derive(Clone, Copy)]
pub(crate) enum Leniency {
    Edits,
    All,
}

/// The tool with which it starts a sub-agent.
#[derive(Clone, Copy)]
pub(crate) enum Delegation {
    /// The call lasts as long as the sub-agent works, and its title quotes that one's name.
    Awaited(&'static str),
    /// ACP tells nothing of what the sub-agent does, asks or finds.
    Unseen(&'static str),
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
    lenient_modes: &[("acceptEdits", Leniency::Edits), ("bypassPermissions", Leniency::All)],
    extension: None,
    mode_notice: None,
    replays_late: false,
    asks_first: true,
    approves_itself: false,
    gives_up_asking: None,
    name_in_id: None,
    delegation: None,
    background_note: None,
    own_process: None,
    sign_in_method: None,
    command_in_title: None,
    web_search: None,
    model_command: None,
    effort_reset: None,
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
    lenient_modes: &[("autoEdit", Leniency::Edits), ("yolo", Leniency::All)],
    extension: Some(Extension::Gemini),
    name_in_id: Some("__"),
    delegation: Some(Delegation::Awaited("invoke_agent")),
    background_note: Some("Command moved to background"),
    mode_notice: Some("[MODE_UPDATE] "),
    replays_late: true,
    command_in_title: Some(""),
    web_search: Some("Searching the web for: "),
    forgets_cancelled_prompt: true,
    retry_sign: Some(RetrySign::Thought("[Retry")),
    ..STANDARD_ACP
};

pub(crate) const OPENCODE: AcpQuirks = AcpQuirks {
    introduces_itself_as: "opencode",
    extension: Some(Extension::OpenCode),
    delegation: Some(Delegation::Unseen("task")),
    own_process: Some("git "),
    web_search: Some("websearch"),
    // `small=true` marks side requests, such as for a title.
    retry_sign: Some(RetrySign::Log(&["stream error", "small=false"])),
    ..STANDARD_ACP
};

pub(super) const OPENCLAW: AcpQuirks = AcpQuirks {
    introduces_itself_as: "openclaw",
    extension: Some(Extension::OpenClaw),
    delegation: Some(Delegation::Unseen("sessions_spawn")),
    read_only_modes: &[],
    asks_first: false,
    model_command: Some("/model"),
    effort_reset: Some("/think default"),
    modes_are_efforts: true,
    refuses_mcp_servers: true,
    hidden_failure: Some(HiddenFailure::Silence),
    retry_sign: Some(RetrySign::Silence(Duration::from_secs(45))),
    ..STANDARD_ACP
};

pub(super) const HERMES: AcpQuirks = AcpQuirks {
    introduces_itself_as: "hermes-agent",
    extension: Some(Extension::Hermes),
    approves_itself: true,
    gives_up_asking: Some("request timed out or failed"),
    delegation: Some(Delegation::Unseen("delegate")),
    background_note: Some("Background process started"),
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
