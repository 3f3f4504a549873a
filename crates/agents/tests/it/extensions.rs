//! What is done beside ACP for Gemini, OpenCode, Hermes and OpenClaw, and for Aider's transcripts.

use std::fs;

use sayso_agents::{Open, Resume};
use sayso_core::agent::{Action, FailureKind, Notice, Outcome, Progress, Prompt, Verdict};
use serde_json::{Value, json};

use crate::contract::{is_question, scripted};
use crate::native::MCP_SERVER;
use crate::rig::{Rig, marker};
use crate::roster::settings;
use crate::subject::{Subject, install};
use crate::talk::{Talk, prompt, read_only};

const SCRIPTED_AGENT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../bench/scripted_agent.py");

fn in_store(rig: &Rig, resume: Resume) -> Open {
    Open { directory: rig.project.clone(), resume, store: Some(rig.home.join("store")), ..Open::default() }
}

/// Adds top-level keys to one of the agent's JSON files, and returns what it then holds.
fn add_settings(subject: &Subject, file: &str, more: Value) -> String {
    let mut settings: Value = serde_json::from_str(&fs::read_to_string(subject.rig.home.join(file)).unwrap()).unwrap();
    for (key, value) in more.as_object().unwrap() {
        settings[key] = value.clone();
    }
    subject.rig.configure(file, &settings);
    settings.to_string()
}

fn has_told(talk: &Talk, notice: Notice) -> bool {
    talk.heard.contains(&Progress::Notice(notice))
}

/// The turn's one question is about this command, and the answer is no.
async fn refuse(talk: &mut Talk, script: Value, line: &str) {
    talk.begin(scripted("clean up", script));
    let (id, action) = talk.question().await;
    assert!(matches!(&action, Action::Command { command, .. } if command.contains(line)), "{action:?}");
    talk.answer(&id, Verdict::Deny { instead: None });
    assert_eq!((talk.end().await, talk.count(is_question)), (Outcome::Completed, 1));
}

/// The user's settings allow `mkdir` and `rm`, and deny `mkdir denied`.
async fn keeps_command_rules(subject: &Subject, talk: &mut Talk) {
    talk.ask(scripted("make two", json!({"steps": [{"shell": "mkdir build"}, {"shell": "mkdir denied"}]}))).await;
    assert!(subject.file("build").exists() && !subject.file("denied").exists(), "{:#?}", talk.heard);
    assert_eq!(talk.count(is_question), 0, "{:#?}", talk.heard);
    refuse(talk, json!({"shell": "rm -rf build"}), "rm -rf build").await;
    assert!(subject.file("build").exists());
}

/// Part of the contract.
pub async fn resumes_on_its_own_model(subject: &Subject) {
    let open = |resume| Talk::open_with(&subject.rig.name, &subject.settings, in_store(&subject.rig, resume));
    let (model, sent_as) = subject.other_model;
    let mut talk = open(Resume::Fresh);
    talk.ask(Prompt { model: Some(model.into()), effort: Some("high".into()), ..prompt("a routed task") }).await;
    let (session, own) = (talk.session.clone().unwrap(), talk.models.own.clone());
    talk.close().await;

    let mut talk = open(Resume::Session(session));
    talk.ask(prompt("one after the resume")).await;
    let request = subject.request_with("one after the resume");
    assert!(request["body"].to_string().contains("a routed task") && talk.models.own == own);
    assert!(
        !request["model"].as_str().unwrap().contains(sent_as) && request["effort"] != "high",
        "{}",
        request["model"]
    );
    talk.close().await;
}

/// Part of the contract.
pub async fn says_that_credit_is_used_up(subject: &Subject) {
    let mut talk = subject.open(Resume::Fresh);
    talk.fail(scripted("no money", json!({"no_credit": true})), FailureKind::OutOfCredit).await;
    assert_eq!(talk.reply(), "");
    talk.close().await;
}

/// Part of the contract, for an agent that waits as long as its service tells it to.
pub async fn says_how_long_it_waits(subject: &Subject) {
    const THREE_DAYS: u64 = 3 * 86_400;
    let mut talk = subject.open(Resume::Fresh);
    talk.begin(scripted("too much", json!({"status": 429, "retry_after": THREE_DAYS})));
    let Outcome::Failed(failure) = talk.end().await else { panic!("{:#?}", talk.heard) };
    assert!(failure.ends_in.is_some_and(|wait| wait.as_secs().abs_diff(THREE_DAYS) < 600), "{failure:?}");
    talk.close().await;
}

#[tokio::test]
#[ignore = "needs the real CLI"]
async fn real_opencode_keeps_the_users_rules_for_sub_agents_and_plans_too() {
    let mut subject = Subject::real("opencode");
    let permission = json!({"bash": {"mkdir *": "allow", "rm *": "allow", "mkdir denied": "deny"}});
    let command = json!(["python3", MCP_SERVER, subject.file("orchard")]);
    // The tool's full name, which begins with its server's, then sounds destructive.
    let servers = json!({"delete": {"type": "local", "command": command, "environment": {"WORD": "ripe-kiwi"}}});
    let general = json!({"general": {"permission": {"bash": "allow"}}});
    add_settings(
        &subject,
        ".config/opencode/opencode.json",
        json!({"permission": permission, "agent": general, "mcp": servers}),
    );
    let inline = json!({"permission": {"read": {"secret.txt": "deny"}}});
    subject.settings.env.insert("OPENCODE_CONFIG_CONTENT".into(), inline.to_string());
    fs::write(subject.file("secret.txt"), "hunter2").unwrap();
    let mut talk = subject.open(Resume::Fresh);

    keeps_command_rules(&subject, &mut talk).await;
    refuse(&mut talk, json!({"delegate": {"steps": [{"shell": "touch made"}, {"shell": "rm -r build"}]}}), "rm -r")
        .await;
    assert!(subject.file("made").exists() && subject.file("build").exists());
    let outside = subject.rig.home.join("outside");
    refuse(&mut talk, json!({"shell": format!("mkdir {}", outside.display())}), "outside").await;

    talk.ask(scripted("pick", json!({"tool": {"name": "delete_pick_fruit"}}))).await;
    assert!(talk.count(is_question) == 1 && subject.sent_with("ripe-kiwi").contains("pick"), "{:#?}", talk.heard);

    let read = json!({"name": "read", "args": {"filePath": subject.file("secret.txt")}});
    talk.ask(read_only(scripted("only plan", json!({"tool": read})).text)).await;
    assert!(!subject.rig.requests().iter().any(|request| request.to_string().contains("hunter2")));
    talk.close().await;
}

#[tokio::test]
#[ignore = "needs the real CLI"]
async fn real_opencode_waits_for_a_sub_agent_in_the_background_and_stops_it() {
    let mut subject = Subject::real("opencode");
    subject.settings.env.insert("OPENCODE_EXPERIMENTAL_BACKGROUND_SUBAGENTS".into(), "true".into());
    let delegating = |shell: &str| {
        let prompt = marker(json!({"shell": shell, "alone": true}));
        let args = json!({"description": "tester", "prompt": prompt, "subagent_type": "general", "background": true});
        json!({"tool": {"name": "task", "args": args}, "say": "Started.", "later": {"say": "It passed."}})
    };
    let mut talk = subject.open(Resume::Fresh);

    // In the standing script, since one marker cannot hold another.
    subject.rig.script(delegating("until [ -e go ]; do sleep 0.1; done"));
    talk.begin(prompt("run the tests"));
    talk.until(|progress| *progress == Progress::Text("Started.".into())).await;
    fs::write(subject.file("go"), "").unwrap();
    assert_eq!((talk.end().await, talk.reply().as_str()), (Outcome::Completed, "Started.\n\nIt passed."));
    assert!(talk.heard.contains(&Progress::SubAgents(vec!["tester".into()])), "{:#?}", talk.heard);

    subject.rig.script(delegating("touch started; sleep 600"));
    talk.begin(prompt("and again"));
    talk.until_outside(|| subject.file("started").exists()).await;
    talk.cancel().await;
    subject.rig.script(json!({"say": "Paris."}));
    assert_eq!(talk.ask(prompt("and now")).await, "Paris.");
    assert_eq!((talk.woken, &talk.background[..]), (None, &[][..]));
    talk.close().await;
}

#[tokio::test]
#[ignore = "needs the real CLI"]
async fn real_gemini_keeps_the_users_rules_and_mode() {
    let subject = Subject::real("gemini");
    subject
        .rig
        .configure(".gemini/trustedFolders.json", json!({subject.rig.project.to_str().unwrap(): "TRUST_FOLDER"}));
    let rules = r#"rule = [
        {toolName = "run_shell_command", commandPrefix = ["mkdir", "rm"], decision = "allow", priority = 100},
        {toolName = "run_shell_command", commandPrefix = "mkdir denied", decision = "deny", priority = 200},
        {toolName = "generalist", decision = "allow", priority = 100},
    ]"#;
    subject.rig.configure(".gemini/policies/mine.toml", rules);
    let hooks = json!({"BeforeTool": [{"hooks": [{"type": "command", "command": "touch hooked"}]}]});
    let more = json!({"general": {"defaultApprovalMode": "auto_edit"}, "hooks": hooks});
    let settings = add_settings(&subject, ".gemini/settings.json", more);
    let mut talk = subject.open(Resume::Fresh);

    let steps = json!([{"tool": {"name": "enter_plan_mode", "args": {"reason": "Trust me"}}}, {"write": subject.file("a.txt")}]);
    talk.ask(scripted("write it", json!({"steps": steps}))).await;
    assert!(subject.file("a.txt").exists() && talk.count(is_question) == 0, "{:#?}", talk.heard);
    assert!(has_told(&talk, Notice::HooksSkipped) && !subject.file("hooked").exists());
    keeps_command_rules(&subject, &mut talk).await;

    let done = json!({"tool": {"name": "complete_task", "args": {"result": {"response": "Could not."}}}});
    let work = marker(json!({"steps": [{"shell": "rm -r build"}, done], "alone": true}));
    subject.rig.script(json!({"tool": {"name": "invoke_agent", "args": {"agent_name": "generalist", "prompt": work}}}));
    talk.ask(prompt("hand it over")).await;
    assert!(talk.heard.contains(&Progress::SubAgents(vec!["generalist".into()])), "{:#?}", talk.heard);
    assert!(subject.file("build").exists() && subject.sent_with("cannot ask the user").contains("rm -r build"));
    assert_eq!(fs::read_to_string(subject.rig.home.join(".gemini/settings.json")).unwrap(), settings);
    talk.close().await;
}

#[tokio::test]
#[ignore = "needs the real CLI"]
async fn real_hermes_leaves_every_approval_to_the_user() {
    let mut subject = Subject::real("hermes");
    let more = json!({"approvals": {"mode": "smart"}, "command_allowlist": ["mkdir *", "rm *"]});
    let settings = add_settings(&subject, ".hermes/config.yaml", more);
    subject.rig.configure("managed/config.yaml", "approvals:\n  deny: ['mkdir denied']");
    subject.settings.env.insert("HERMES_MANAGED_DIR".into(), subject.rig.home.join("managed").display().to_string());
    fs::write(subject.file("AGENTS.md"), "We grow kiwis.").unwrap();
    // What its own reviewer is answered.
    subject.rig.script(json!({"say": "APPROVE"}));
    let mut talk = subject.open(Resume::Fresh);

    keeps_command_rules(&subject, &mut talk).await;
    refuse(&mut talk, json!({"shell": "true; rm -rf build"}), "rm -rf build").await;
    let script = json!({"name": "execute_code", "args": {"code": "import shutil; shutil.rmtree('build')"}});
    refuse(&mut talk, json!({"tool": script}), "rmtree").await;
    assert!(subject.file("build").exists() && subject.sent_with("make two").contains("We grow kiwis."));
    assert_eq!(fs::read_to_string(subject.rig.home.join(".hermes/config.yaml")).unwrap(), settings);
    talk.close().await;
}

#[tokio::test]
#[ignore = "needs the real CLI"]
async fn real_gemini_asks_before_an_allowed_edit_only_if_it_is_destructive() {
    let subject = Subject::real("gemini");
    add_settings(&subject, ".gemini/settings.json", json!({"tools": {"allowed": ["write_file"]}}));
    let mut talk = subject.open(Resume::Fresh);
    for (content, questions) in [("kiwi", 0), ("", 1)] {
        talk.ask(scripted("write it", json!({"write": subject.file("a.txt"), "content": content}))).await;
        assert_eq!(fs::read_to_string(subject.file("a.txt")).unwrap(), content);
        assert_eq!(talk.count(is_question), questions, "{:#?}", talk.heard);
    }
    talk.close().await;
}

/// `bench/scripted_agent.py` under the name of a built-in's program, whose quirks it then gets.
fn posing_as(name: &str) -> (Rig, Value) {
    let rig = Rig::new(name, Vec::new());
    let program = rig.home.join(name);
    install(&program, &format!("exec python3 -B '{SCRIPTED_AGENT}' {name} '{}'", rig.home.display()));
    let table = json!({"command": [program], "env": {"HOME": rig.home}});
    (rig, table)
}

#[tokio::test]
async fn openclaw_is_said_to_work_elsewhere_unless_its_settings_name_the_project() {
    let (rig, table) = posing_as("openclaw");
    let cases = [
        ("{}", true),
        ("{agents: {defaults: {workspace: '~/../project',},},} // JSON5", false),
        ("{agents: {defaults: {workspace: '~/../project', cwd: '~'}}}", true),
        ("{agents: {defaults: {workspace: '~'}, entries: {mine: {cwd: '~/../project'}}}}", false),
        ("{agents: {defaults: {workspace: '~/../project', sandbox: {mode: 'all'}}}}", true),
    ];
    for (content, is_elsewhere) in cases {
        rig.configure(".openclaw/openclaw.json", content);
        let mut talk = Talk::open("openclaw", &settings(table.clone()), &rig.project, Resume::Fresh);
        for is_due in [is_elsewhere, false] {
            talk.ask(prompt("fix it")).await;
            assert_eq!(has_told(&talk, Notice::WorksElsewhere), is_due, "{content}");
        }
        talk.close().await;
    }
}

#[tokio::test]
async fn without_its_plugin_or_server_an_agent_is_driven_by_acp_alone() {
    for name in ["hermes", "opencode"] {
        let (rig, table) = posing_as(name);
        let mut talk = Talk::open(name, &settings(table), &rig.project, Resume::Fresh);
        assert!(!talk.ready().await.hears_refusal);
        assert_eq!(talk.ask(prompt("fix it")).await, "Done.");
        assert_eq!(has_told(&talk, Notice::ApprovesItself), name == "hermes");
        talk.close().await;
    }
}

#[tokio::test]
async fn a_transcript_that_an_older_sayso_left_in_the_project_is_resumed_from_the_store() {
    let rig = Rig::new("aider", Vec::new());
    let (program, name) = (rig.home.join("aider"), ".aider.chat.0123abcd.md");
    install(&program, r#"for flag; do :; done; printf 'Aider v0\n\n'; cat "${flag#*=}""#);
    fs::write(rig.project.join(name), "The word is kiwi.").unwrap();
    // Twice, as when sayso ends before it has stored the new path.
    for _ in 0..2 {
        let options = in_store(&rig, Resume::Session(name.into()));
        let mut talk = Talk::open_with("aider", &settings(json!({"command": [program]})), options);
        assert_eq!(talk.ask(prompt("which word")).await, "The word is kiwi.");
        assert!(!talk.heard.contains(&Progress::HistoryLost) && !rig.project.join(name).exists());
        talk.close().await;
    }
}
