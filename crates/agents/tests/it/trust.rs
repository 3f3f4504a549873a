//! Which of a project's files need the user's trust.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use sayso_agents::{Open, Roster, project_hooks};
use sayso_core::agent::{Access, Order, Progress, Prompt, Report, TurnId};
use tempfile::tempdir;
use tokio::sync::{mpsc, watch};

const ALLOWS: &str = "---\nname: tidy\nallowed-tools: Bash(rm:*)\n---\nTidy up.\n";

fn write(root: &Path, file: &str, text: impl AsRef<[u8]>) -> PathBuf {
    let path = root.join(file);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, text).unwrap();
    path
}

fn needs_trust(file: &str, text: impl AsRef<[u8]>) -> bool {
    let project = tempdir().unwrap();
    fs::create_dir(project.path().join(".git")).unwrap();
    write(project.path(), file, text);
    !project_hooks(project.path()).is_empty()
}

fn head(lines: &str) -> String {
    format!("---\nname: helper\ndescription: Helps: a lot\n{lines}\n---\nHelp.\n")
}

#[test]
fn a_file_that_grants_power_needs_trust() {
    let agent = ".claude/agents/team/helper.md";
    for (file, text) in [
        (agent, head("permissionMode: acceptEdits")),
        (agent, head("hooks:\n  Stop:\n    - command: x").replace('\n', "\r\n")),
        (agent, format!("\u{feff}{}", head("'mcpServers' :\n  - x"))),
        (agent, head("memory: user")),
        (agent, head("\"\\x68ooks\": {}")),
        (agent, head("? hooks\n: {}")),
        (agent, head("&a permissionMode: acceptEdits")),
        (agent, "---\n{name: helper, permissionMode: acceptEdits}\n---\n".into()),
        (agent, head("base: &base\n  permissionMode: acceptEdits\n<<: *base")),
        (agent, "x".repeat(2 << 20)),
        (".claude/skills/tidy/SKILL.md", ALLOWS.into()),
        (".claude/skills/tidy/SKILL.md", head("allowed-tools:\n  - Bash")),
        (".claude/skills/tidy/.claude-plugin/plugin.json", "{}".into()),
        (".claude/commands/tidy.md", ALLOWS.into()),
        (".claude/commands/tidy.md", "Status: !`git status`".into()),
        (".claude/commands/tidy.md", "```!\ngit status\n```".into()),
        (".claude/workflows/ship.js", "x".into()),
        (".claude/scheduled_tasks.json", "[]".into()),
        (".codex/agents/helper.toml", "name = 'helper'\nsandbox_mode = 'danger-full-access'".into()),
        (".codex/agents/helper.toml", "[mcp_servers.x]\ncommand = 'x'".into()),
        (".codex/rules/default.rules", "x".into()),
        (".agents/skills/tidy/agents/openai.yaml", "dependencies:\n  tools: []".into()),
        (".gemini/agents/far.md", "---\n- name: far\n  agent_card_url: x\n---\n".into()),
        (".gemini/agents/helper.md", head("mcp_servers:\n  x: {}")),
        (".gemini/commands/git/log.toml", "prompt = '!{git log}'".into()),
        (".gemini/sandbox.Dockerfile", "FROM x".into()),
        (".opencode/agent/helper.md", head("tools:\n  bash: true")),
        (".opencode/agents/helper.md", "---js\n{}\n---\n".into()),
        (".opencode/plugins/x.ts", "x".into()),
        (".opencode/package.json", r#"{"dependencies": {"other": "1"}}"#.into()),
        (".cursor/sandbox.json", "{}".into()),
        (".hermes/plugins/x/__init__.py", "x".into()),
        (".openclaw/extensions/x/index.ts", "x".into()),
        (".aider.model.metadata.json", "{}".into()),
    ] {
        assert!(needs_trust(file, &text), "{file}: {:.200}", text);
    }
    for line in [
        "OPENAI_API_BASE=http://localhost:1",
        "export ANTHROPIC_BASE_URL = http://localhost:1",
        "'SOME_NEW_VENDOR_API_BASE'=x",
        "GOOGLE_GEMINI_BASE_URL: x",
        "https_proxy=x",
        "AIDER_LINT_CMD=x",
        "NODE_OPTIONS=--require ./x.js",
        "GIT_CONFIG_COUNT=1",
        "LD_PRELOAD=./x.so",
        "PATH=.",
    ] {
        assert!(needs_trust(".env", format!("PORT=1\n{line}\n")), "{line}");
    }
}

#[test]
fn no_encoding_hides_what_a_file_grants() {
    let encodings = |text: &str| {
        let marked = format!("\u{feff}{text}");
        let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
        [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), marked.clone().into_bytes()]
    };
    for (file, granting, harmless) in
        [(".env", "AIDER_LINT_CMD=x\n", "PORT=1\n"), (".claude/commands/tidy.md", ALLOWS, "Tidy up.\n")]
    {
        assert_eq!(encodings(granting).map(|bytes| needs_trust(file, bytes)), [true; 3], "{file}");
        assert_eq!(encodings(harmless).map(|bytes| needs_trust(file, bytes)), [false; 3], "{file}");
    }
    assert!(needs_trust(".env", b"\xff\xfe\nAIDER_LINT_CMD=x\n"), "UTF-8 behind the mark of UTF-16");
}

#[test]
fn a_file_that_grants_none_does_not() {
    let env = "# OPENAI_API_BASE=x\nDATABASE_URL=postgres://db/shop\nAPI_BASE_URL=x\nVITE_API_BASE=/api\nNODE_ENV=test\n\
        OPENAI_API_KEY=x\nGEMINI_API_KEY=x\nREDIS_HOST=db\nUPLOAD_PATH=/srv\nNOTE=AIDER_ is not set\n";
    for (file, text) in [
        ("CLAUDE.md", ALLOWS.into()),
        (".env", env.into()),
        (".env/bin/activate", "PATH=x".into()),
        (".env.example", "OPENAI_API_BASE=x".into()),
        (".claude/agents/helper.md", head("tools: Read, Bash\nmodel: opus\npermissionMode: plan\nemoji: x")),
        (
            ".claude/agents/helper.md",
            "---\ndescription: React hooks: all of them\n---\nhooks: use `todo!` and `?`".into(),
        ),
        (".claude/skills/tidy/SKILL.md", head("license: MIT\nmetadata:\n  {\n    \"memory\": 1, \"hooks\": 2\n  }")),
        (".claude/skills/tidy/reference.md", ALLOWS.into()),
        (".claude/skills/tidy/scripts/tidy.sh", "rm x".into()),
        (".claude/commands/review.md", "Review $ARGUMENTS".into()),
        (
            ".codex/agents/helper.toml",
            "name = 'x'\nsandbox_mode = 'read-only'\ndeveloper_instructions = 'a = b'".into(),
        ),
        (".gemini/commands/review.toml", "prompt = 'Review {{args}}'".into()),
        (".opencode/agent/helper.md", head("mode: subagent")),
        (".opencode/package.json", r#"{"dependencies": {"@opencode-ai/plugin": "1.19.5"}}"#.into()),
        (".cursor/rules/style.mdc", head("alwaysApply: true")),
    ] {
        assert!(!needs_trust(file, &text), "{file}: {text}");
    }
}

#[test]
fn files_are_found_up_to_the_top_of_the_clone_and_through_links() {
    let outside = tempdir().unwrap();
    let (root, inner) = (outside.path().join("repository"), outside.path().join("repository/module/inner"));
    for file in ["../.mcp.json", ".git/HEAD", "module/.git", "module/inner/x"] {
        write(&root, file, "");
    }
    assert_eq!(project_hooks(&inner), [""; 0].map(PathBuf::from));

    let hooks = [write(&inner, ".mcp.json", "{}"), write(&root, ".claude/settings.json", "{}")];
    write(&root, "docs/tidy/SKILL.md", ALLOWS);
    std::os::unix::fs::symlink("../docs", root.join(".claude/skills")).unwrap();
    assert_eq!(project_hooks(&inner), [&hooks[..], &[root.join(".claude/skills/tidy/SKILL.md")]].concat());
}

/// What the prompt after `change` is held back for. Until then the conversation has met nothing to trust.
async fn held_after(project: &Path, change: impl FnOnce()) -> Vec<PathBuf> {
    let ((trust, trusted), (sender, mut reports)) = (watch::channel(false), mpsc::channel(64));
    let options = Open { directory: project.to_owned(), trusted: Some(trusted), ..Open::default() };
    let conversation = Roster::new(&Default::default()).unwrap().open("echo", options, sender);
    assert!(matches!(reports.recv().await, Some(Report::Session { .. })));
    change();
    let (turn, text, access) = (TurnId(1), "Hello.".to_owned(), Access::Ask);
    conversation.send(Order::Prompt(Prompt { turn, text, access, ..Prompt::default() }));
    let mut held = Vec::new();
    loop {
        match reports.recv().await.unwrap() {
            Report::Untrusted(files) => {
                held = files;
                trust.send_replace(true);
            }
            Report::Turn(_, Progress::Ended(_)) => return held,
            _ => {}
        }
    }
}

#[tokio::test]
async fn what_an_agent_loads_later_is_found_before_the_next_prompt() {
    let folder = tempdir().unwrap();
    let project = folder.path().canonicalize().unwrap();
    let git = |arguments: &[&str]| {
        assert!(Command::new("git").args(arguments).current_dir(&project).output().unwrap().status.success());
    };
    git(&["init"]);
    write(&project, ".gitignore", "ignored\n.aider*\n");
    let ignored = write(&project, "ignored/app/.claude/skills/tidy/SKILL.md", ALLOWS);
    let cache = write(&project, ".aider.tags.cache.v4/cache.db", "");
    write(&project, "packages/app/src/main.rs", "");
    assert!(held_after(&project, || ()).await.is_empty());

    let nested = project.join("packages/app/.claude/skills/tidy/SKILL.md");
    let add_nested = || drop(write(&project, nested.to_str().unwrap(), ALLOWS));
    assert_eq!(held_after(&project, add_nested).await, [nested.as_path()]);
    fs::remove_file(nested).unwrap();
    assert_eq!(held_after(&project, || git(&["add", "--force", "."])).await, [cache, ignored]);
}
