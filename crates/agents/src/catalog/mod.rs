//! The built-in agents. All that sets one apart from another is here, as data.

mod acp;
mod per_turn;

pub(crate) use self::acp::{
    AcpQuirks, Delegation, Extension, HiddenFailure, Leniency, OPENCODE, RetrySign, STANDARD_ACP,
};
use self::acp::{CURSOR, GEMINI, HERMES, OPENCLAW};
use self::per_turn::AIDER;
pub(crate) use self::per_turn::{HistoryFile, Output, PLAIN, PerTurn};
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
    /// The newest version that the tests have run.
    pub tested: Option<&'static str>,
    /// Arguments with which the program prints its version, and does nothing else.
    pub version_args: &'static [&'static str],
    pub sign_in: &'static str,
    /// Arguments with which the program succeeds only if it is signed in.
    pub sign_in_check: Option<&'static [&'static str]>,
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
        tested: Some("2.1.358"),
        version_args: &["--version"],
        sign_in: "claude auth login",
        sign_in_check: Some(&["auth", "status"]),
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
        tested: Some("0.177.3"),
        version_args: &["--version"],
        sign_in: "codex login",
        sign_in_check: Some(&["login", "status"]),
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
        tested: Some("0.72.0"),
        version_args: &["--version"],
        sign_in: "gemini",
        sign_in_check: None,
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
        // On another machine, its log is the only place where it tells of a retry.
        args: &["acp", "--print-logs", "--log-level", "ERROR"],
        env: &[("OPENCODE_CONFIG_CONTENT", OPENCODE_CONFIG)],
        install: "npm install -g opencode-ai",
        tested: Some("1.19.5"),
        version_args: &["--version"],
        sign_in: "opencode auth login",
        sign_in_check: None,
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
        tested: Some("2026.9.6"),
        version_args: &["--version"],
        sign_in: "openclaw onboard",
        sign_in_check: None,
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
        // Without these its output comes late and wrapped, and after an error it opens its manual in a browser.
        env: &[("PYTHONUNBUFFERED", "1"), ("COLUMNS", "10000"), ("BROWSER", "true")],
        install: "uv tool install --python 3.12 aider-chat",
        tested: Some("0.86.2"),
        version_args: &["--version"],
        sign_in: "aider",
        sign_in_check: None,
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
        tested: None,
        version_args: &["--version"],
        sign_in: "cursor-agent login",
        sign_in_check: None,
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
        tested: Some("0.19.0"),
        version_args: &["acp", "--version"],
        sign_in: "hermes setup",
        sign_in_check: None,
        native_resume: Some("hermes --resume"),
        acp: &HERMES,
        per_turn: &PLAIN,
    },
];

/// OpenCode acts unasked by default, and its `plan` mode runs commands. This makes it ask, and adds an agent that cannot
/// write, nor have another do so. Its last matching rule wins, so the user's must come after ours: the wildcards keep
/// our keys from replacing theirs, and naming the keys under `tools` moves them to the front.
pub(crate) const OPENCODE_CONFIG: &str = r#"{
    "tools": {"edit*": true, "bash*": true},
    "permission": {"edit*": "ask", "bash*": "ask"},
    "agent": {
        "explore": {"permission": {"edit*": "deny"}},
        "readonly": {"mode": "all", "description": "Reads and searches, and changes nothing.", "permission": {
            "*": "deny", "read": {"*": "allow", "*.env": "ask", "*.env.*": "ask", "*.env.example": "allow"},
            "grep": "allow", "glob": "allow", "skill": "allow", "external_directory": "ask",
            "websearch": "ask", "webfetch": "ask", "task": {"*": "deny", "readonly": "allow"}
        }}
    }
}"#;

#[cfg(test)]
mod tests {
    use super::BUILTINS;

    #[test]
    fn the_installer_and_the_manual_have_the_tested_versions() {
        let installer = include_str!("../../../../scripts/install-agents.sh");
        let manual = include_str!("../../../../docs/agents.md");
        for agent in BUILTINS {
            let pinned = installer.lines().find_map(|line| line.strip_prefix(agent.name)?.strip_prefix('='));
            assert_eq!(pinned, agent.tested, "{}", agent.name);
            let row = manual.lines().find(|line| line.starts_with(&format!("| `{}` |", agent.name))).unwrap();
            assert!(row.contains(&format!(" {} |", agent.tested.unwrap_or("**unverified**"))), "{row}");
        }
    }
}
