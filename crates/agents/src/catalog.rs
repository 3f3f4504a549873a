//! The built-in agents. All that sets one apart from another is in this file, as data.

use std::time::Duration;

use crate::settings::Protocol;

pub(crate) struct Builtin {
    pub name: &'static str,
    pub label: &'static str,
    pub korean_label: &'static str,
    pub aliases: &'static [&'static str],
    pub protocol: Protocol,
    pub program: &'static str,
    /// What makes the program speak `protocol`. The Claude and Codex drivers add their own.
    pub args: &'static [&'static str],
    pub env: &'static [(&'static str, &'static str)],
    pub install: &'static str,
    pub sign_in: &'static str,
    /// Takes a conversation to the agent's own terminal, once the session id is added.
    pub native_resume: Option<&'static str>,
    pub acp: &'static AcpQuirks,
    pub per_turn: &'static PerTurn,
}

/// In order of preference.
pub(crate) const BUILTINS: [Builtin; 8] = [
    Builtin {
        name: "claude",
        label: "Claude",
        korean_label: "클로드",
        aliases: &["claude code", "클로드", "클로드 코드"],
        protocol: Protocol::Claude,
        program: "claude",
        args: &[],
        env: &[],
        install: "npm install -g @anthropic-ai/claude-code",
        sign_in: "claude auth login",
        native_resume: Some("claude --resume"),
        acp: &STANDARD_ACP,
        per_turn: &PLAIN,
    },
    Builtin {
        name: "codex",
        label: "Codex",
        korean_label: "코덱스",
        aliases: &["codex cli", "코덱스"],
        protocol: Protocol::Codex,
        program: "codex",
        args: &[],
        env: &[],
        install: "npm install -g @openai/codex",
        sign_in: "codex login",
        native_resume: Some("codex resume"),
        acp: &STANDARD_ACP,
        per_turn: &PLAIN,
    },
    Builtin {
        name: "gemini",
        label: "Gemini",
        korean_label: "제미나이",
        aliases: &["gemini cli", "제미나이", "제미니"],
        protocol: Protocol::Acp,
        program: "gemini",
        args: &["--acp"],
        env: &[],
        install: "npm install -g @google/gemini-cli",
        sign_in: "gemini",
        native_resume: Some("gemini --resume"),
        acp: &GEMINI,
        per_turn: &PLAIN,
    },
    Builtin {
        name: "opencode",
        label: "OpenCode",
        korean_label: "오픈코드",
        aliases: &["open code", "오픈코드", "오픈 코드"],
        protocol: Protocol::Acp,
        program: "opencode",
        // Its log is the only place where it tells of a retry.
        args: &["acp", "--print-logs", "--log-level", "ERROR"],
        env: &[("OPENCODE_CONFIG_CONTENT", OPENCODE_CONFIG)],
        install: "npm install -g opencode-ai",
        sign_in: "opencode auth login",
        native_resume: Some("opencode --session"),
        acp: &OPENCODE,
        per_turn: &PLAIN,
    },
    Builtin {
        name: "openclaw",
        label: "OpenClaw",
        korean_label: "오픈클로",
        aliases: &["open claw", "오픈클로", "오픈 클로", "오픈클로우"],
        protocol: Protocol::Acp,
        program: "openclaw",
        args: &["acp"],
        env: &[],
        install: "npm install -g openclaw",
        sign_in: "openclaw onboard",
        native_resume: None,
        acp: &OPENCLAW,
        per_turn: &PLAIN,
    },
    Builtin {
        name: "aider",
        label: "Aider",
        korean_label: "에이더",
        aliases: &["에이더", "아이더"],
        protocol: Protocol::Command,
        program: "aider",
        args: &[
            "--message-file=/dev/stdin",
            "--input-history-file=/dev/null",
            "--restore-chat-history",
            "--yes-always",
            "--no-pretty",
            "--no-fancy-input",
            "--no-check-update",
            "--no-analytics",
            "--no-gitignore",
            "--no-show-model-warnings",
            "--no-show-release-notes",
            "--no-auto-commits",
            "--no-dirty-commits",
            "--no-detect-urls",
            "--no-suggest-shell-commands",
        ],
        // Without these its output comes late, and wrapped in the middle of error messages.
        env: &[("PYTHONUNBUFFERED", "1"), ("COLUMNS", "10000")],
        install: "uv tool install --python 3.12 aider-chat",
        sign_in: "aider",
        native_resume: Some("aider --restore-chat-history --chat-history-file"),
        acp: &STANDARD_ACP,
        per_turn: &AIDER,
    },
    Builtin {
        name: "cursor",
        label: "Cursor",
        korean_label: "커서",
        aliases: &["cursor cli", "cursor agent", "커서"],
        protocol: Protocol::Acp,
        // It is also installed as `agent`, a name too common to run on trust.
        program: "cursor-agent",
        args: &["acp"],
        env: &[],
        install: "curl https://cursor.com/install -fsS | bash",
        sign_in: "cursor-agent login",
        native_resume: Some("cursor-agent --resume"),
        acp: &CURSOR,
        per_turn: &PLAIN,
    },
    Builtin {
        name: "hermes",
        label: "Hermes",
        korean_label: "헤르메스",
        aliases: &["hermes agent", "헤르메스", "허미스"],
        protocol: Protocol::Acp,
        program: "hermes",
        args: &["acp"],
        env: &[],
        install: "uv tool install 'hermes-agent[acp]'",
        sign_in: "hermes setup",
        native_resume: Some("hermes --resume"),
        acp: &HERMES,
        per_turn: &PLAIN,
    },
];

/// OpenCode acts unasked by default, and its `plan` mode runs commands. This makes it ask, and adds a mode that cannot
/// write. Its last matching rule wins, so the user's must come after ours: the wildcards keep our keys from replacing
/// theirs, and naming the keys under `tools` moves them to the front.
const OPENCODE_CONFIG: &str = r#"{
    "tools": {"edit*": true, "bash*": true},
    "permission": {"edit*": "ask", "bash*": "ask"},
    "agent": {"readonly": {"mode": "primary", "permission": {
        "*": "deny", "read": {"*": "allow", "*.env": "ask", "*.env.*": "ask"}, "grep": "allow", "glob": "allow"
    }}}
}"#;

/// How an ACP agent departs from the protocol, or fills its gaps.
pub(crate) struct AcpQuirks {
    /// Part of the name that it gives at `initialize`, so it is recognised behind any command.
    pub introduces_itself_as: &'static str,
    /// The mode in which it asks first. If it has none of that name, it stays in the one it starts in.
    pub asking_mode: &'static str,
    /// Modes in which nothing changes unless we allow it.
    pub read_only_modes: &'static [&'static str],
    pub asks_first: bool,
    /// The method to `authenticate` with before a session opens.
    pub sign_in_method: Option<&'static str>,
    /// Its tool calls may lack arguments; the command is then the title, after this prefix.
    pub command_in_title: Option<&'static str>,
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
    asks_first: true,
    sign_in_method: None,
    command_in_title: None,
    model_command: None,
    forgets_cancelled_prompt: false,
    usage_is_running_total: false,
    lists_only_acp_sessions: false,
    loads_anything: false,
    modes_are_efforts: false,
    hidden_failure: None,
    retry_sign: None,
};

const GEMINI: AcpQuirks = AcpQuirks {
    introduces_itself_as: "gemini-cli",
    read_only_modes: &["plan"],
    command_in_title: Some(""),
    forgets_cancelled_prompt: true,
    retry_sign: Some(RetrySign::Thought("[Retry")),
    ..STANDARD_ACP
};

const OPENCODE: AcpQuirks = AcpQuirks {
    introduces_itself_as: "opencode",
    // `small=true` marks side requests, such as for a title.
    retry_sign: Some(RetrySign::Log(&["stream error", "small=false"])),
    ..STANDARD_ACP
};

const OPENCLAW: AcpQuirks = AcpQuirks {
    introduces_itself_as: "openclaw",
    read_only_modes: &[],
    asks_first: false,
    model_command: Some("/model"),
    modes_are_efforts: true,
    hidden_failure: Some(HiddenFailure::Silence),
    retry_sign: Some(RetrySign::Silence(Duration::from_secs(45))),
    ..STANDARD_ACP
};

const HERMES: AcpQuirks = AcpQuirks {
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

const CURSOR: AcpQuirks = AcpQuirks {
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

/// How to run an agent that starts anew for each turn.
pub(crate) struct PerTurn {
    pub model_args: &'static [&'static str],
    pub effort_args: &'static [&'static str],
    pub read_only_args: Option<&'static [&'static str]>,
    pub outside_git_args: &'static [&'static str],
    pub history: Option<HistoryFile>,
    pub output: Output,
}

/// The agent keeps a conversation in a file, whose path serves as the session id.
pub(crate) struct HistoryFile {
    pub flag: &'static str,
    /// Ours, with `{id}` replaced.
    pub fresh: &'static str,
    /// The one that it uses in its own terminal, at the root of the repository.
    pub native: &'static str,
}

#[derive(Clone, Copy)]
pub(crate) enum Output {
    /// All of it is the answer.
    Plain,
    Aider,
}

pub(crate) const PLAIN: PerTurn = PerTurn {
    model_args: &[],
    effort_args: &[],
    read_only_args: None,
    outside_git_args: &[],
    history: None,
    output: Output::Plain,
};

const AIDER: PerTurn = PerTurn {
    model_args: &["--model={model}"],
    effort_args: &["--reasoning-effort={effort}"],
    read_only_args: Some(&["--chat-mode=ask", "--dry-run"]),
    // It would otherwise create a repository, having been told yes to everything.
    outside_git_args: &["--no-git"],
    history: Some(HistoryFile {
        flag: "--chat-history-file",
        fresh: ".aider.chat.{id}.md",
        native: ".aider.chat.history.md",
    }),
    output: Output::Aider,
};
