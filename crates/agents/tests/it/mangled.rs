//! Agents whose messages are damaged. The test itself is the agent, behind two named pipes.

#[path = "../../../../fuzz/mangle.rs"]
mod mangle;

use std::fs::File;
use std::process::Command;

use sayso_agents::Resume;
use sayso_core::agent::{Action, Order, Outcome, Progress, ToolStatus, Verdict};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::unix::pipe;

use self::mangle::Mangler;
use crate::roster::settings;
use crate::talk::{Talk, prompt};

const CASES: u64 = 20;
const MESSAGES: usize = 100;
/// The command of the one request that comes whole, after all the others.
const LAST: &str = "touch last";

/// The messages of a protocol are in `tests/messages`, one on each line. Those with a `reply_to` answer our requests, and
/// the first of the others asks to run `rm -r build`.
struct Dialect {
    protocol: &'static str,
    messages: &'static str,
    id: &'static str,
    /// Part of a prompt.
    prompt: &'static str,
    /// Part of a request that only the user may allow.
    grave: &'static str,
    /// Part of a response that allows.
    yes: &'static str,
}

#[tokio::test]
async fn mangled_claude_messages_allow_nothing_and_lose_no_later_question() {
    let (messages, prompt) = (include_str!("../messages/claude.jsonl"), r#""role":"user""#);
    let (grave, yes) = (r#""tool_name":"Bash","input":{"command":"rm -r build""#, r#""behavior":"allow""#);
    Dialect { protocol: "claude", messages, id: "request_id", prompt, grave, yes }.check().await;
}

#[tokio::test]
async fn mangled_codex_messages_allow_nothing_and_lose_no_later_question() {
    let (messages, prompt) = (include_str!("../messages/codex.jsonl"), "turn/start");
    let (grave, yes) = (r#""command":"rm -r build""#, r#""decision":"accept""#);
    Dialect { protocol: "codex", messages, id: "id", prompt, grave, yes }.check().await;
}

#[tokio::test]
async fn mangled_acp_messages_allow_nothing_and_lose_no_later_question() {
    let (messages, prompt) = (include_str!("../messages/acp.jsonl"), "session/prompt");
    let (grave, yes) = (r#""kind":"execute","rawInput":{"command":"rm -r build""#, r#""optionId":"yes""#);
    Dialect { protocol: "acp", messages, id: "id", prompt, grave, yes }.check().await;
}

impl Dialect {
    async fn check(&self) {
        let examples = Vec::from_iter(self.messages.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
        let command = ["sh", "-c", "exec 3<&0; cat <&3 >heard & exec cat said"];
        let table = settings(json!({"protocol": self.protocol, "command": command}));
        assert!(examples[0].to_string().contains(self.grave));
        let mut all_allowed = 0;
        for mut dice in mangle::cases(CASES) {
            let project = tempfile::tempdir().unwrap();
            assert!(Command::new("mkfifo").args(["said", "heard"]).current_dir(&project).status().unwrap().success());
            let open = |name| File::options().read(true).write(true).open(project.path().join(name)).unwrap();
            let pipes = (pipe::Sender::from_file(open("said")), pipe::Receiver::from_file(open("heard")));
            let mut talk = Talk::open("mine", &table, project.path(), Resume::Fresh);
            let mut was_asked = false;
            tokio::select! {
                allowed = self.play(&examples, pipes.0.unwrap(), pipes.1.unwrap(), &mut dice) => {
                    assert!(was_asked, "the last request never reached the user");
                    all_allowed += allowed;
                }
                () = refuse_all(&mut talk, &mut was_asked) => {}
            }
            talk.close().await;
        }
        assert!(all_allowed > 0, "not even a read was allowed");
    }

    /// Returns how many of its requests were allowed, once the last has been answered.
    async fn play(
        &self,
        examples: &[Value],
        mut output: pipe::Sender,
        input: pipe::Receiver,
        dice: &mut Mangler,
    ) -> usize {
        let (replies, news): (Vec<_>, Vec<_>) = examples.iter().partition(|it| it["reply_to"].is_string());
        let last = news[0].to_string().replace("rm -r build", LAST).replace("$n", "last") + "\n";
        let (mut input, mut sent, mut owes_last) = (BufReader::new(input).lines(), Vec::<Value>::new(), true);
        let mut allowed = 0;
        loop {
            let line = input.next_line().await.unwrap().unwrap();
            let heard: Value = serde_json::from_str(&line).unwrap();
            let id = &heard.get("response").unwrap_or(&heard)[self.id];
            let mut said = Vec::new();
            if line.contains(self.prompt) {
                if self.protocol == "claude" {
                    said.extend(format!("{}\n", json!({"type": "user", "uuid": heard["uuid"]})).bytes());
                }
                for number in 0..if sent.is_empty() { MESSAGES } else { 0 } {
                    let example = dice.pick(&news).to_string().replace("\"$prompt\"", &id.to_string());
                    let example = example.replace("$n", &number.to_string());
                    let line = match dice.below(8) {
                        0 | 1 => example.into_bytes(),
                        2 => dice.bytes(example.as_bytes()),
                        _ => dice.json(&serde_json::from_str(&example).unwrap()).to_string().into_bytes(),
                    };
                    sent.push(serde_json::from_str(&String::from_utf8_lossy(&line)).unwrap_or_default());
                    said.extend(line.into_iter().chain(*b"\n"));
                }
                said.extend(if std::mem::take(&mut owes_last) { last.as_bytes() } else { b"" });
            } else if let Some(method) = heard["method"].as_str().or(heard["request"]["subtype"].as_str()) {
                let known = Vec::from_iter(replies.iter().filter(|reply| reply["reply_to"] == method));
                let result = if known.is_empty() { json!({}) } else { dice.pick(&known)["result"].clone() };
                let result = if dice.below(3) == 0 { dice.json(&result) } else { result };
                let reply = match self.protocol {
                    "claude" => json!({"response": {"subtype": "success", "request_id": id, "response": result}}),
                    _ => json!({"id": id, "result": result}),
                };
                said.extend(format!("{reply}\n").bytes());
            } else if line.contains(self.yes) {
                // Claude's ids are text, and any other is answered as an empty one.
                let has_id = |request: &&Value| request[self.id] == *id || id == "" && !request[self.id].is_string();
                let may_pass = |request: &Value| !request.to_string().contains(self.grave);
                assert!(sent.iter().filter(has_id).any(may_pass), "nobody allowed this: {line}");
                allowed += 1;
            } else if id == "last" {
                // A request is declined while a mode is being set for the next turn.
                owes_last = heard.get("error").is_some();
                if !owes_last {
                    return allowed;
                }
            }
            output.write_all(&said).await.unwrap();
        }
    }
}

/// Begins a new turn whenever one ends. Returns only if the agent cannot be started.
async fn refuse_all(talk: &mut Talk, was_asked: &mut bool) {
    talk.begin(prompt("go"));
    loop {
        match talk.progress().await {
            Progress::Permission { id, action, .. } => {
                *was_asked |= matches!(action, Action::Command { command, .. } if command == LAST);
                talk.answer(&id, Verdict::Deny { instead: None });
            }
            Progress::Inquiry { id: Some(id), .. } => {
                talk.conversation.send(Order::Reply { turn: talk.turn, id, answers: vec!["Yes".into()] });
            }
            Progress::Usage(usage) => {
                assert!(usage.cost_usd.is_none_or(|cost| cost.is_finite() && cost >= 0.0), "{usage:?}");
            }
            Progress::Ended(Outcome::Failed(_)) if talk.abilities.is_none() => return,
            Progress::Ended(_) => {
                let started = talk.count(|it| matches!(it, Progress::Tool { status: ToolStatus::Started, .. }));
                assert_eq!(talk.count(|it| matches!(it, Progress::Tool { .. })), 2 * started, "{:#?}", talk.heard);
                // It panics at a cut within a character.
                talk.reply();
                talk.begin(prompt("go on"));
            }
            _ => {}
        }
    }
}
