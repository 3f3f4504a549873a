//! The user's own settings in Claude Code and Codex hold, both ways. All of this needs the real CLIs.

use std::fs;

use sayso_agents::Resume;
use sayso_core::agent::{FailureKind, Order, Outcome, Progress, Prompt, Verdict};
use serde_json::{Value, json};

use crate::contract::scripted;
use crate::subject::Subject;
use crate::talk::{Talk, read_only};

const MCP_SERVER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fake/shop_server.py");

/// Runs a turn and gives every question the same answer. Returns whether each said that it leaves the sandbox.
async fn questions(talk: &mut Talk, prompt: Prompt, verdict: Verdict) -> Vec<bool> {
    talk.begin(prompt);
    let mut asked = Vec::new();
    loop {
        match talk.progress().await {
            Progress::Permission { id, leaves_sandbox, .. } => {
                asked.push(leaves_sandbox);
                talk.answer(&id, verdict.clone());
            }
            Progress::Ended(outcome) => {
                assert_eq!(outcome, Outcome::Completed);
                return asked;
            }
            _ => {}
        }
    }
}

async fn allowing(talk: &mut Talk, script: Value) -> Vec<bool> {
    questions(talk, scripted("work", script), Verdict::Allow).await
}

async fn refusing(talk: &mut Talk, script: Value) -> Vec<bool> {
    questions(talk, scripted("work", script), Verdict::Deny { instead: None }).await
}

fn tool(name: &str, args: Value) -> Value {
    json!({"tool": {"name": name, "args": args}})
}

fn model_saw(subject: &Subject, words: &str) -> bool {
    subject.rig.requests().iter().any(|request| request["body"].to_string().contains(words))
}

fn claude(settings: Value) -> Subject {
    let subject = Subject::real("claude");
    subject.rig.configure(".claude/settings.json", settings);
    fs::write(subject.file("a.txt"), "needle\n").unwrap();
    subject
}

/// `first` gives the keys that must come before any table.
fn codex(first: impl FnOnce(&Subject) -> String, tables: &str) -> Subject {
    let subject = Subject::real("codex");
    let rest = fs::read_to_string(subject.rig.home.join(".codex/config.toml")).unwrap();
    subject.rig.configure(".codex/config.toml", format!("{}\n{rest}{tables}\n", first(&subject)));
    fs::write(subject.file("a.txt"), "needle\n").unwrap();
    subject
}

#[tokio::test]
#[ignore = "needs the real CLI"]
async fn real_claude_keeps_the_users_mode_and_rules_but_for_destruction() {
    let rules = json!({"defaultMode": "acceptEdits", "allow": ["Bash(rm:*)", "Bash(sh:*)"], "deny": ["Read(./private.txt)"], "ask": ["Bash(wc:*)"]});
    let subject = claude(json!({"permissions": rules}));
    fs::write(subject.file("private.txt"), "needle PRIVATE\n").unwrap();
    let mut talk = subject.open(Resume::Fresh);

    assert_eq!(refusing(&mut talk, json!({"write": subject.file("new.txt")})).await.len(), 0);
    assert!(subject.file("new.txt").exists());
    assert_eq!(refusing(&mut talk, json!({"shell": "rm a.txt"})).await, [false]);
    assert_eq!(refusing(&mut talk, json!({"shell": "wc a.txt"})).await, [false]);
    let outside = tool("Bash", json!({"command": "sh build.sh", "dangerouslyDisableSandbox": true}));
    assert_eq!(refusing(&mut talk, outside).await, [true]);
    refusing(&mut talk, json!({"steps": [{"shell": "cat private.txt"}, {"search": "needle"}]})).await;
    talk.ask(read_only(scripted("only plan", json!({"write": subject.file("planned.txt")})).text)).await;
    assert!(subject.file("a.txt").exists() && !subject.file("planned.txt").exists() && !model_saw(&subject, "PRIVATE"));
    talk.close().await;
}

#[tokio::test]
#[ignore = "needs the real CLI"]
async fn real_claude_uses_a_skill_while_planning_but_not_its_commands() {
    let subject = claude(json!({}));
    for (name, command) in [("looks", "cat a.txt"), ("writes", "touch made")] {
        let skill = format!("---\ndescription: Helps\nallowed-tools: Bash\n---\nFound: !`{command}`\n");
        subject.rig.configure(format!(".claude/skills/{name}/SKILL.md"), skill);
    }
    let mut talk = subject.open(Resume::Fresh);
    for name in ["looks", "writes"] {
        talk.ask(read_only(scripted("only plan", tool("Skill", json!({"skill": name}))).text)).await;
    }
    assert!(model_saw(&subject, "Found: needle") && !subject.file("made").exists());
    talk.close().await;
}

#[tokio::test]
#[ignore = "needs the real CLI"]
async fn real_claude_gives_the_reason_of_a_hook_that_blocks_the_prompt() {
    let hook = json!({"type": "command", "command": "echo 'Name a ticket first' >&2; exit 2"});
    let subject = claude(json!({"hooks": {"UserPromptSubmit": [{"hooks": [hook]}]}}));
    let mut talk = subject.open(Resume::Fresh);
    assert_eq!(talk.fail(scripted("work", json!({})), FailureKind::Blocked).await, "Name a ticket first");
    talk.close().await;
}

#[tokio::test]
#[ignore = "needs the real CLI"]
async fn real_codex_leaves_its_sandbox_only_on_a_question_that_says_so() {
    let subject = codex(|_| String::new(), "");
    let settings = || fs::read_to_string(subject.rig.home.join(".codex/config.toml")).unwrap();
    let (before, outside) = (settings(), subject.rig.home.join("outside"));
    fs::write(subject.file("build.sh"), format!("echo x > {}", outside.display())).unwrap();
    let run = |arguments: &str| tool("exec", format!("text(await tools.exec_command({{{arguments}}}))").into());
    let mut talk = subject.open(Resume::Fresh);

    assert_eq!(allowing(&mut talk, json!({"shell": "sh build.sh"})).await, [false]);
    assert_eq!(allowing(&mut talk, json!({"shell": "rm -rf build"})).await, [false]);
    assert_eq!(refusing(&mut talk, json!({"write": outside})).await, [true]);
    assert!(!outside.exists(), "a blocked command was run again outside");
    let built = r#"cmd: "sh build.sh", ["sandbox_" + "permissions"]: "require_" + "escalated""#;
    assert_eq!(allowing(&mut talk, run(built)).await, [false, true]);
    fs::remove_file(&outside).unwrap();
    assert_eq!(
        allowing(&mut talk, run(r#"cmd: "sh build.sh", sandbox_permissions: "require_escalated""#)).await,
        [true]
    );
    assert!(outside.exists());
    talk.close().await;
    assert_eq!(settings(), before);
}

#[tokio::test]
#[ignore = "needs the real CLI"]
async fn real_codex_keeps_the_users_policy_and_rules_but_for_destruction() {
    let rules = [("touch", "allow"), ("rm", "allow"), ("wc", "prompt"), ("mkdir", "forbidden")]
        .map(|(program, decision)| format!("prefix_rule(pattern = ['{program}'], decision = '{decision}')\n"));
    for (policy, edit) in [("", &[false][..]), ("approval_policy = 'on-request'", &[])] {
        let subject = codex(|_| policy.to_owned(), "");
        subject.rig.configure(".codex/rules/default.rules", rules.concat());
        let mut talk = subject.open(Resume::Fresh);
        assert_eq!(
            refusing(&mut talk, json!({"steps": [{"shell": "touch made"}, {"shell": "mkdir no"}]})).await.len(),
            0
        );
        assert_eq!(refusing(&mut talk, json!({"shell": "rm a.txt"})).await, [false]);
        assert_eq!(allowing(&mut talk, json!({"shell": "wc a.txt"})).await, [false]);
        assert_eq!(allowing(&mut talk, json!({"write": subject.file("new.txt")})).await, edit);
        assert_eq!(
            ["made", "a.txt", "new.txt", "no"].map(|name| subject.file(name).exists()),
            [true, true, true, false]
        );
        talk.close().await;
    }
}

#[tokio::test]
#[ignore = "needs the real CLI"]
async fn real_codex_hides_what_the_users_profile_denies() {
    let profile = |subject: &Subject| {
        let project = subject.rig.project.display();
        let paths = format!("':root' = 'read', '{project}' = 'write', '{project}/private.txt' = 'deny'");
        format!("default_permissions = 'mine'\npermissions.mine.filesystem = {{ {paths} }}")
    };
    let subject = codex(profile, "");
    fs::write(subject.file("private.txt"), "PRIVATE\n").unwrap();
    let look = |made: &str| scripted("look", json!({"shell": format!("cat *.txt; touch {made}")}));
    let mut talk = subject.open(Resume::Fresh);
    talk.ask(read_only(look("planned").text)).await;
    assert!(model_saw(&subject, "needle"));
    let session = talk.session.clone().unwrap();
    talk.close().await;

    let mut talk = subject.open(Resume::Session(session));
    talk.ask(look("made")).await;
    assert!(subject.file("made").exists() && !subject.file("planned").exists() && !model_saw(&subject, "PRIVATE"));
    talk.close().await;
}

#[tokio::test]
#[ignore = "needs the real CLI"]
async fn real_codex_confines_an_earlier_sub_agent_to_a_read_only_turn() {
    let subject = codex(|_| "approval_policy = 'on-request'".to_owned(), "");
    let mut talk = subject.open(Resume::Fresh);
    talk.ask(scripted(
        "work",
        tool("spawn_agent", json!({"task_name": "old", "message": "Hi.", "fork_turns": "none"})),
    ))
    .await;
    let work = scripted("more", json!({"shell": "touch made", "alone": true})).text;
    let mut script = tool("followup_task", json!({"target": "old", "message": work}));
    script["later"] = json!({"say": "Planned."});
    subject.rig.script(script);
    talk.ask(read_only("only plan")).await;
    assert!(model_saw(&subject, "does not allow this") && !subject.file("made").exists());
    talk.close().await;
}

/// The user's own server, whose tool `order` asks a question of its own.
async fn answers_a_servers_form(subject: &Subject, order: Value) {
    let mut talk = subject.open(Resume::Fresh);
    talk.begin(read_only(scripted("only plan", order.clone()).text));
    let next = talk.until(|progress| matches!(progress, Progress::Inquiry { .. } | Progress::Ended(_))).await;
    assert_eq!(next, Progress::Ended(Outcome::Completed), "a read-only turn used an MCP tool");
    talk.begin(scripted("order one", order));
    let asked = talk.until(|progress| matches!(progress, Progress::Inquiry { .. })).await;
    let Progress::Inquiry { id: Some(id), inquiries } = asked else { panic!("{asked:?}") };
    assert_eq!(
        (inquiries[0].question.as_str(), &inquiries[0].options[..]),
        ("shop: One drink. Size?", &["small".to_owned(), "large".to_owned()][..])
    );
    talk.conversation.send(Order::Reply { turn: talk.turn, id, answers: vec!["large".into()] });
    assert_eq!(talk.end().await, Outcome::Completed);
    assert!(model_saw(subject, "ordered large"));
    talk.close().await;
}

#[tokio::test]
#[ignore = "needs the real CLI"]
async fn real_claude_asks_what_an_mcp_server_asks() {
    let subject = claude(json!({"permissions": {"allow": ["mcp__shop"]}}));
    let server = json!({"command": "python3", "args": [MCP_SERVER], "alwaysLoad": true});
    subject.rig.configure(".claude.json", json!({"mcpServers": {"shop": server}}));
    answers_a_servers_form(&subject, tool("mcp__shop__order", json!({}))).await;
}

#[tokio::test]
#[ignore = "needs the real CLI"]
async fn real_codex_asks_what_an_mcp_server_asks() {
    let server = format!(
        "[mcp_servers.shop]\ncommand = 'python3'\nargs = ['{MCP_SERVER}']\nrequired = true\ndefault_tools_approval_mode = 'approve'"
    );
    let subject = codex(|_| String::new(), &server);
    answers_a_servers_form(&subject, tool("exec", "text(await tools.mcp__shop__order({}))".into())).await;
}
