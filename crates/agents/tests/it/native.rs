//! What the user has set up or begun in an agent's own terminal goes on working through us.

use std::collections::BTreeMap;
use std::fs::File;
use std::time::{Duration, SystemTime};

use sayso_agents::{McpServer, Open, Resume};
use sayso_core::agent::{Action, FailureKind, Progress};
use serde_json::{Value, json};

use crate::contract::{is_question, scripted};
use crate::subject::Subject;
use crate::talk::{INSTRUCTIONS, Talk, eventually, is_running, prompt, read_only};

pub const MCP_SERVER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fake/mcp_server.py");

#[tokio::test]
async fn claudes_latest_is_the_newest_transcript_of_the_user_in_this_folder() {
    let subject = Subject::fake("claude");
    let project = subject.rig.project.to_str().unwrap();
    let folder = project.replace(|letter: char| !letter.is_ascii_alphanumeric(), "-");
    let newest_first = [
        ("5a750000-0000-4000-8000-000000000000", json!({"cwd": project, "entrypoint": "sdk-cli"})),
        ("11111111-0000-4000-8000-000000000000", json!({"cwd": "/another/path/with/the/same/folder"})),
        ("22222222-0000-4000-8000-000000000000", json!({"cwd": project, "entrypoint": "cli"})),
        ("33333333-0000-4000-8000-000000000000", json!({"cwd": project, "entrypoint": "cli"})),
    ];
    for (age, (id, line)) in (0..).zip(&newest_first) {
        let transcript = subject.rig.home.join(format!(".claude/projects/{folder}/{id}.jsonl"));
        subject.rig.configure(&transcript, line);
        File::open(transcript).unwrap().set_modified(SystemTime::now() - Duration::from_secs(age * 60)).unwrap();
        subject.rig.configure(format!("{id}.json"), json!([{"role": "user", "content": id}]));
    }

    let mut talk = subject.open(Resume::Latest);
    talk.ask(prompt("go on")).await;
    assert_eq!(talk.session.as_deref(), Some(newest_first[2].0));
    assert!(subject.sent_with("go on").contains(newest_first[2].0));
}

/// `arguments` make the agent answer one prompt by itself. With `tells_ours`, a newer one of ours must be passed over.
async fn continues_the_users_conversation(name: &str, arguments: &[&str], tells_ours: bool) {
    let subject = Subject::real(name);
    let mut talk = subject.open(Resume::Latest);
    assert_eq!(talk.unavailable().await.kind, FailureKind::Other);
    let native = subject.rig.native().args(arguments).arg("kiwi-from-the-terminal").output().unwrap();
    assert!(native.status.success(), "{native:?}");
    if tells_ours {
        talk.ask(prompt("one of ours")).await;
    }
    talk.close().await;

    let mut talk = subject.open(Resume::Latest);
    talk.ask(prompt("which fruit")).await;
    assert_eq!(talk.unavailable, []);
    let sent = subject.sent_with("which fruit");
    assert!(sent.contains("kiwi-from-the-terminal") && sent.contains(INSTRUCTIONS) && !sent.contains("one of ours"));
    talk.close().await;
}

#[tokio::test]
#[ignore = "needs the real CLI"]
async fn real_claude_continues_the_users_conversation() {
    continues_the_users_conversation("claude", &["-p"], true).await;
}

#[tokio::test]
#[ignore = "needs the real CLI"]
async fn real_codex_continues_the_users_conversation() {
    continues_the_users_conversation("codex", &["exec"], true).await;
}

#[tokio::test]
#[ignore = "needs the real CLI"]
async fn real_opencode_continues_the_users_conversation() {
    continues_the_users_conversation("opencode", &["run"], false).await;
}

#[tokio::test]
#[ignore = "needs the real CLI"]
async fn real_aider_continues_the_users_conversation() {
    let arguments = ["--yes-always", "--no-check-update", "--no-analytics", "--no-show-release-notes", "--message"];
    continues_the_users_conversation("aider", &arguments, true).await;
}

/// The user's settings allow `touch` and nothing else.
async fn keeps_allow_rules_except_when_read_only(subject: Subject) {
    let mut talk = subject.open(Resume::Fresh);
    talk.ask(read_only(scripted("plan", json!({"shell": "touch planned"})).text)).await;
    assert!(!subject.file("planned").exists());
    talk.ask(scripted("allowed", json!({"shell": "touch allowed"}))).await;
    assert!(subject.file("allowed").exists() && talk.count(is_question) == 0, "{:#?}", talk.heard);
    talk.ask(scripted("other", json!({"shell": "make other"}))).await;
    assert_eq!(talk.count(is_question), 1);
    talk.close().await;
}

#[tokio::test]
#[ignore = "needs the real CLI"]
async fn real_claude_keeps_allow_rules() {
    let subject = Subject::real("claude");
    let permissions = json!({"allow": ["Bash(touch:*)"], "defaultMode": "acceptEdits"});
    subject.rig.configure(".claude/settings.json", json!({"permissions": permissions, "disableAllHooks": true}));
    keeps_allow_rules_except_when_read_only(subject).await;
}

#[tokio::test]
#[ignore = "needs the real CLI"]
async fn real_codex_keeps_allow_rules() {
    let subject = Subject::real("codex");
    subject.rig.configure(".codex/rules/default.rules", r#"prefix_rule(pattern = ["touch"], decision = "allow")"#);
    keeps_allow_rules_except_when_read_only(subject).await;
}

#[tokio::test]
#[ignore = "needs the real CLI"]
async fn real_gemini_keeps_allow_rules() {
    let subject = Subject::real("gemini");
    let rule = "[[rule]]\ntoolName = 'run_shell_command'\ncommandPrefix = 'touch'\ndecision = 'allow'\npriority = 100";
    subject.rig.configure(".gemini/policies/mine.toml", rule);
    keeps_allow_rules_except_when_read_only(subject).await;
}

#[tokio::test]
#[ignore = "needs the real CLI"]
async fn real_opencode_keeps_allow_rules() {
    let subject = Subject::real("opencode");
    subject.rig.configure(".config/opencode/config.json", json!({"permission": {"bash": {"touch *": "allow"}}}));
    keeps_allow_rules_except_when_read_only(subject).await;
}

/// `call` is what makes the mock model use the server's tool.
async fn keeps_its_mcp_server_through_a_cancel(name: &str, call: Value) {
    let subject = Subject::real(name);
    // Gemini starts no MCP server in a folder that it does not trust.
    let trusted = json!({subject.rig.project.to_str().unwrap(): "TRUST_FOLDER"});
    subject.rig.configure(".gemini/trustedFolders.json", trusted);
    let marker = subject.file("orchard");
    let server = McpServer {
        name: "orchard".into(),
        command: "python3".into(),
        args: vec![MCP_SERVER.into(), marker.display().to_string()],
        env: BTreeMap::from([("WORD".into(), "ripe-kiwi".into())]),
        harmless: Vec::new(),
    };
    let options = Open { directory: subject.rig.project.clone(), mcp_servers: vec![server], ..Open::default() };
    let mut talk = Talk::open_with(name, &subject.settings, options);
    talk.begin(scripted("a long story", json!({"repeat": 5000, "gap": 0.1})));
    talk.until(|progress| matches!(progress, Progress::Text(_))).await;
    eventually(|| is_running(&marker)).await;
    talk.cancel().await;
    assert!(is_running(&marker));

    let picked =
        || subject.rig.requests().iter().any(|request| request["tool_result"].to_string().contains("ripe-kiwi"));
    talk.ask(read_only(scripted("plan", json!({"tool": call})).text)).await;
    assert!(!picked(), "a tool that may write ran in a read-only turn");
    talk.ask(scripted("pick", json!({"tool": call}))).await;
    assert!(picked(), "{:#?}", talk.heard);
    talk.close().await;
    assert!(!is_running(&marker));
}

#[tokio::test]
#[ignore = "needs the real CLI"]
async fn real_claude_keeps_its_mcp_server() {
    keeps_its_mcp_server_through_a_cancel("claude", json!({"name": "mcp__orchard__pick_fruit"})).await;
}

#[tokio::test]
#[ignore = "needs the real CLI"]
async fn real_codex_keeps_its_mcp_server() {
    let call = json!({"name": "exec", "args": "text(await tools.mcp__orchard__pick_fruit({}))"});
    keeps_its_mcp_server_through_a_cancel("codex", call).await;
}

#[tokio::test]
#[ignore = "needs the real CLI"]
async fn real_opencode_keeps_its_mcp_server() {
    keeps_its_mcp_server_through_a_cancel("opencode", json!({"name": "orchard_pick_fruit"})).await;
}

#[tokio::test]
#[ignore = "needs the real CLI"]
async fn real_gemini_keeps_its_mcp_server() {
    keeps_its_mcp_server_through_a_cancel("gemini", json!({"name": "mcp_orchard_pick_fruit"})).await;
}

#[tokio::test]
#[ignore = "needs the real CLI"]
async fn real_claude_says_where_an_earlier_command_left_its_shell() {
    let subject = Subject::real("claude");
    std::fs::create_dir(subject.file("inner")).unwrap();
    let mut talk = subject.open(Resume::Fresh);
    talk.ask(scripted("move", json!({"shell": "cd inner"}))).await;
    talk.begin(scripted("make", json!({"shell": "touch here"})));
    let expected = Action::Command { command: "touch here".into(), directory: Some(subject.file("inner")) };
    assert_eq!(talk.question().await.1, expected);
    talk.close().await;
}

#[tokio::test]
#[ignore = "needs the real CLI"]
async fn real_gemini_keeps_a_long_history_and_its_mode_out_of_the_reply() {
    let subject = Subject::real("gemini");
    let mut talk = subject.open(Resume::Fresh);
    for turn in 0..40 {
        // Gemini stops a model that repeats itself.
        let numbers: String = (0..500).map(|number| format!("{turn}.{number},")).collect();
        talk.ask(scripted("again", json!({"say": numbers}))).await;
    }
    let session = talk.session.clone().unwrap();
    talk.close().await;

    let mut talk = subject.open(Resume::Session(session));
    assert_eq!(talk.ask(read_only(scripted("now", json!({"say": "New."})).text)).await, "New.");
    talk.close().await;
}

#[tokio::test]
#[ignore = "needs the real CLI"]
async fn real_agents_without_a_key_are_signed_out() {
    for name in ["claude", "codex", "gemini"] {
        let mut subject = Subject::real(name);
        subject.settings.env.retain(|variable, _| !variable.ends_with("_API_KEY"));
        let mut talk = subject.open(Resume::Fresh);
        talk.fail(prompt("hello"), FailureKind::SignedOut).await;
        assert_eq!(talk.reply(), "", "{name}");
        talk.close().await;
    }
}
