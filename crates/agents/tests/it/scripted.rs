//! What a conversation does whatever the protocol, shown with the benchmark's scripted agent.

use std::fs;

use sayso_agents::{AgentSettings, Protocol, Resume};
use sayso_core::agent::{Action, FailureKind, Order, Outcome, Progress, Prompt, TurnId, Usage, Verdict};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::talk::{INSTRUCTIONS, Talk, eventually, is_running, prompt, read_only};

const SCRIPTED_AGENT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../bench/scripted_agent.py");

struct Stage(TempDir);

impl Stage {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn open(&self, name: &str, resume: Resume) -> Talk {
        let command = ["python3", SCRIPTED_AGENT, name, self.0.path().to_str().unwrap()].map(Into::into).into();
        let settings = AgentSettings { protocol: Some(Protocol::Acp), command: Some(command), ..Default::default() };
        Talk::open(name, &settings, self.0.path(), resume)
    }

    fn script(&self, script: Value) {
        fs::write(self.0.path().join("script.json"), script.to_string()).unwrap();
    }

    fn logged(&self, event: &str) -> Vec<Value> {
        let log = fs::read_to_string(self.0.path().join("agents.jsonl")).unwrap_or_default();
        log.lines()
            .filter_map(|line| serde_json::from_str::<Value>(line).ok())
            .filter(|it| it["event"] == event)
            .collect()
    }

    fn prompts(&self, field: &str) -> Vec<String> {
        self.logged("prompt").iter().map(|entry| entry[field].as_str().unwrap().to_owned()).collect()
    }
}

#[tokio::test]
async fn it_works_under_every_name_without_that_agents_quirks() {
    for name in ["claude", "codex", "gemini", "opencode", "openclaw", "aider", "cursor", "hermes", "mine"] {
        let stage = Stage::new();
        let mut talk = stage.open(name, Resume::Fresh);
        let abilities = talk.ready().await;
        assert!(abilities.read_only && abilities.asks_first && abilities.remembers, "{name}");
        assert_eq!(talk.ask(read_only("plan")).await, "Done.");
        assert_eq!(talk.ask(prompt("act")).await, "Done.");
        assert!(talk.heard.contains(&Progress::Usage(Usage {
            input_tokens: 100,
            output_tokens: 10,
            ..Usage::default()
        })));
        assert_eq!(stage.prompts("mode"), ["read-only", "default"], "{name}");
        talk.close().await;
    }
}

#[tokio::test]
async fn it_lists_its_models_and_goes_back_to_its_own_after_a_routed_turn() {
    let stage = Stage::new();
    let mut talk = stage.open("mine", Resume::Fresh);
    talk.ask(Prompt { model: Some("haiku".into()), effort: Some("low".into()), ..prompt("routed") }).await;
    assert_eq!(Vec::from_iter(talk.models.offered.iter().map(|model| &model.id)), ["haiku", "sonnet", "opus"]);
    assert_eq!(talk.models.offered[0].efforts, ["low", "medium", "high", "xhigh", "max"]);
    assert_eq!([&talk.models.running, &talk.models.own].map(Option::as_deref), [Some("haiku"), Some("opus")]);
    talk.ask(prompt("as you like")).await;
    assert_eq!(talk.models.running.unwrap(), "opus");
    assert_eq!([stage.prompts("model"), stage.prompts("thought_level")], [["haiku", "opus"], ["low", "high"]]);
}

#[tokio::test]
async fn instructions_go_once_and_a_leading_slash_or_bang_is_only_words() {
    let stage = Stage::new();
    let mut talk = stage.open("mine", Resume::Fresh);
    for text in ["one", "two", "/clear the cache", " !rm x"] {
        talk.ask(prompt(text)).await;
    }
    let first = format!("{INSTRUCTIONS}\n\none");
    assert_eq!(stage.prompts("text"), [&first, "two", "The user says: /clear the cache", "The user says:  !rm x"]);
}

#[tokio::test]
async fn after_a_crash_it_comes_back_with_its_history_and_its_settings() {
    let stage = Stage::new();
    let mut talk = stage.open("mine", Resume::Fresh);
    let cheap = |text| Prompt { model: Some("haiku".into()), effort: Some("low".into()), ..read_only(text) };
    talk.ask(cheap("one")).await;
    stage.script(json!({"crash": true}));
    talk.fail(cheap("two"), FailureKind::Crashed).await;
    stage.script(json!({"say": "Back."}));

    assert_eq!(talk.ask(cheap("three")).await, "Back.", "the replayed history is not the reply");
    talk.ask(prompt("four")).await;
    assert_eq!(stage.prompts("session"), vec![talk.session.clone().unwrap(); 4]);
    assert_eq!(stage.prompts("text")[2], "three");
    assert_eq!(stage.prompts("model"), ["haiku", "haiku", "haiku", "opus"]);
    assert_eq!(stage.prompts("thought_level"), ["low", "low", "low", "high"]);
    assert_eq!(stage.prompts("mode"), ["read-only", "read-only", "read-only", "default"]);
}

#[tokio::test]
async fn a_prompt_right_after_a_cancel_waits_for_the_cancelled_turn() {
    let stage = Stage::new();
    let mut talk = stage.open("mine", Resume::Fresh);
    stage.script(json!({"work": 600}));
    talk.begin(prompt("slow"));
    eventually(|| stage.logged("prompt").len() == 1).await;
    stage.script(json!({}));
    talk.conversation.send(Order::Cancel { turn: TurnId(1) });
    talk.conversation.send(Order::Prompt(Prompt { turn: TurnId(2), ..prompt("quick") }));

    assert_eq!(talk.end().await, Outcome::Cancelled);
    talk.turn = TurnId(2);
    assert_eq!(talk.end().await, Outcome::Completed);
    assert_eq!(stage.logged("initialize").len(), 1);
}

#[tokio::test]
async fn a_prompt_can_be_cancelled_or_added_to_while_the_agent_starts() {
    let stage = Stage::new();
    let mut talk = stage.open("mine", Resume::Fresh);
    talk.begin(prompt("never mind"));
    talk.conversation.send(Order::Cancel { turn: TurnId(1) });
    talk.conversation.send(Order::Prompt(Prompt { turn: TurnId(2), ..prompt("fix it") }));
    talk.conversation.send(Order::Steer { turn: TurnId(2), text: "gently".into() });

    assert_eq!(talk.end().await, Outcome::Cancelled);
    talk.turn = TurnId(2);
    assert_eq!(talk.end().await, Outcome::Completed);
    assert_eq!(stage.prompts("text"), [format!("{INSTRUCTIONS}\n\nfix it\n\ngently")]);
}

#[tokio::test]
async fn each_question_resolves_once_and_only_ever_for_this_once() {
    let stage = Stage::new();
    let mut talk = stage.open("mine", Resume::Fresh);
    stage.script(json!({"permission": "cargo test"}));

    talk.begin(prompt("allowed"));
    let (first, action) = talk.question().await;
    assert_eq!(action, Action::Command { command: "cargo test".into(), directory: None });
    talk.answer(&first, Verdict::Allow);
    talk.answer(&first, Verdict::Deny { instead: None });
    talk.end().await;

    talk.begin(prompt("denied"));
    let (id, _) = talk.question().await;
    talk.answer(&first, Verdict::Allow);
    talk.conversation.send(Order::Answer { turn: TurnId(1), id: id.clone(), verdict: Verdict::Allow });
    talk.answer(&id, Verdict::Deny { instead: None });
    talk.end().await;

    talk.begin(prompt("cancelled"));
    let (id, _) = talk.question().await;
    talk.cancel().await;
    talk.answer(&id, Verdict::Allow);
    assert!(talk.heard.contains(&Progress::PermissionWithdrawn { id }));

    talk.ask(read_only("refused for us")).await;
    assert_eq!(talk.count(|progress| matches!(progress, Progress::Permission { .. })), 0);
    let answers: Vec<Value> = stage.logged("permission").iter().map(|entry| entry["answer"].clone()).collect();
    assert_eq!(answers, ["allow_once", "reject_once", "cancelled", "reject_once"]);
}

#[tokio::test]
async fn words_for_an_agent_that_cannot_be_steered_come_back() {
    let stage = Stage::new();
    let mut talk = stage.open("mine", Resume::Fresh);
    stage.script(json!({"permission": "make"}));
    talk.begin(prompt("go"));
    talk.question().await;
    talk.conversation.send(Order::Steer { turn: talk.turn, text: "/the other file".into() });
    assert_eq!(talk.progress().await, Progress::SteerMissed("/the other file".into()));
}

#[tokio::test]
async fn an_empty_answer_is_completed() {
    let stage = Stage::new();
    stage.script(json!({"say": ""}));
    assert_eq!(stage.open("openclaw", Resume::Fresh).ask(prompt("go")).await, "");
}

#[tokio::test]
async fn resuming_again_and_again_leaves_no_agent_behind() {
    let stage = Stage::new();
    let mut resume = Resume::Fresh;
    for _ in 0..5 {
        let mut talk = stage.open("mine", resume);
        talk.ask(prompt("go")).await;
        assert!(is_running(stage.0.path()));
        resume = Resume::Session(talk.session.clone().unwrap());
        talk.close().await;
        assert!(!is_running(stage.0.path()));
    }
    assert_eq!(stage.logged("session/load").len(), 4);
}

#[tokio::test]
async fn an_agent_that_cannot_list_sessions_says_so_and_starts_afresh() {
    let stage = Stage::new();
    let mut talk = stage.open("mine", Resume::Latest);
    assert_eq!(talk.unavailable().await.kind, FailureKind::Other);
    assert_eq!(talk.ask(prompt("go")).await, "Done.");
    assert!(!talk.heard.contains(&Progress::HistoryLost));
}
