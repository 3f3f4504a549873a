//! `sayso mcp`, spoken to in JSON-RPC. `real_mcp.rs` has real clients.

use std::io::{BufRead, BufReader, Lines, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::desk::{Desk, assert_has, eventually};
use crate::sound::{Call, assert_heard, floor};

struct Client {
    server: Child,
    replies: Lines<BufReader<ChildStdout>>,
    requests: u64,
}

impl Client {
    fn new(command: Command) -> Self {
        Self::named("codex-mcp-client", command)
    }

    fn named(name: &str, mut command: Command) -> Self {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut client = Self { replies: BufReader::new(server.stdout.take().unwrap()).lines(), server, requests: 0 };
        let who = json!({"name": name, "version": "1"});
        client.request("initialize", json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": who}));
        assert_eq!(client.reply()["result"]["serverInfo"]["name"], "sayso");
        client.send(json!({"method": "notifications/initialized"}));
        client
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        writeln!(self.server.stdin.as_ref().unwrap(), "{message}").unwrap();
    }

    fn request(&mut self, method: &str, params: Value) {
        self.requests += 1;
        self.send(json!({"id": self.requests, "method": method, "params": params}));
    }

    fn reply(&mut self) -> Value {
        let mut messages = self.replies.by_ref().map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
        messages.find(|message| message["id"] == self.requests).unwrap()
    }

    fn begin(&mut self, tool: &str, arguments: Value) {
        self.request("tools/call", json!({"name": tool, "arguments": arguments}));
    }

    fn result(&mut self) -> Result<String, String> {
        let result = self.reply()["result"].take();
        let text = result["content"][0]["text"].as_str().unwrap().to_owned();
        if result["isError"] == true { Err(text) } else { Ok(text) }
    }

    fn call(&mut self, tool: &str, arguments: Value) -> Result<String, String> {
        self.begin(tool, arguments);
        self.result()
    }

    fn tools(&mut self) -> Vec<String> {
        self.request("tools/list", json!({}));
        let tools = self.reply()["result"]["tools"].take();
        tools.as_array().unwrap().iter().map(|tool| tool["name"].as_str().unwrap().to_owned()).collect()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

#[test]
fn every_tool_reaches_a_sayso_that_started_later() {
    let desk = Desk::new("");
    let mut client = Client::new(desk.command(&["mcp"]));
    let controls = ["ask_agent", "what_changed", "undo", "queue", "voice", "stop_listening"];
    assert_eq!(client.tools(), [["say", "ask_user", "status", "doctor", "set_language", "route"], controls].concat());
    assert_has(client.call("say", json!({"text": "Hello."})).unwrap_err(), "not running");
    assert_has(client.call("doctor", json!({})).unwrap(), "agent claude");

    let mut chat = desk.chat();
    client.call("say", json!({"text": "The build is green."})).unwrap();
    assert_eq!(chat.expect("say")["text"], "The build is green.");
    let status: Value = serde_json::from_str(&client.call("status", json!({})).unwrap()).unwrap();
    assert_eq!(status["rooms"][0]["running"]["pid"], chat.child.id());

    client.begin("ask_user", json!({"question": "Which store?", "options": ["Redis", "Files"]}));
    assert_has(&chat.expect("question")["text"], "Codex asks: Which store?");
    chat.turn("the second one");
    assert_eq!(client.result().unwrap(), "Files");

    let table = std::fs::read(desk.home.join("routing.json")).unwrap();
    assert_has(client.call("route", json!({"phase": "dance"})).unwrap_err(), "The phases are plan");
    client.call("route", json!({"phase": "mechanical"})).unwrap();
    chat.type_in("rename the module");
    assert_eq!(chat.expect("question")["kind"], "route");
    chat.type_in("later");
    assert_eq!(chat.expect("route")["phase"], "mechanical");
    assert_eq!(std::fs::read(desk.home.join("routing.json")).unwrap(), table);

    client.call("set_language", json!({"language": "ko"})).unwrap();
    chat.finish();
    assert_has(std::fs::read_to_string(desk.home.join("config.toml")).unwrap(), "language = \"ko\"");
    drop(client.server.stdin.take());
    assert!(client.server.wait().unwrap().success());
}

#[test]
fn a_request_from_a_tool_runs_only_after_a_yes() {
    let desk = Desk::new("");
    let (mut chat, mut client) = (desk.chat(), Client::new(desk.command(&["mcp"])));
    for (answer, prompts) in [("no", 0), ("yes", 1)] {
        client.call("ask_agent", json!({"agent": "Claude", "request": "review the cart"})).unwrap();
        assert_has(chat.question(), "Codex wants to send Claude this request: review the cart.");
        chat.turn(answer);
        assert_eq!(desk.prompts().len(), prompts);
    }
}

#[test]
fn bad_calls_are_refused_with_the_reason() {
    let desk = Desk::new("");
    let (_chat, mut client) = (desk.chat(), Client::new(desk.command(&["mcp"])));
    let calls = [
        ("say", json!({}), "missing field `text`"),
        ("say", json!({"text": " "}), "empty"),
        ("say", json!({"text": "word ".repeat(50_000)}), "Shorten it"),
        ("ask_user", json!({"question": "Which?", "options": vec!["this"; 11]}), "at most 10"),
        ("ask_user", json!({"question": "Which?", "timeout_seconds": 0}), "from 1 to"),
        ("ask_agent", json!({"agent": "nobody", "request": "look"}), "There are: claude"),
        ("ask_agent", json!({"agent": "claude", "request": "/compact"}), "in words"),
        ("queue", json!({"action": "withdraw"}), "give its place"),
        ("voice", json!({"change": "sing"}), "`slower`"),
        ("set_language", json!({"language": "fr"}), "`ko`"),
    ];
    for (tool, arguments, reason) in calls {
        assert_has(client.call(tool, arguments).unwrap_err(), reason);
    }
    client.begin("approve", json!({}));
    assert_has(&client.reply()["error"]["message"], "no tool approve");
}

#[test]
fn a_question_ends_with_its_time_its_call_its_asker_or_its_room() {
    let desk = Desk::new("");
    let (mut chat, mut client) = (desk.chat(), Client::new(desk.command(&["mcp"])));
    let question = json!({"question": "Which port?"});
    assert_has(client.call("ask_user", json!({"question": "Which?", "timeout_seconds": 10})).unwrap_err(), "no answer");
    assert_eq!(chat.expect("resolved")["outcome"], "withdrawn");

    client.begin("ask_user", question.clone());
    chat.expect("question");
    client.send(json!({"method": "notifications/cancelled", "params": {"requestId": client.requests}}));
    chat.expect("resolved");

    client.begin("ask_user", question.clone());
    chat.expect("question");
    drop(client);
    chat.expect("resolved");

    let mut client = Client::new(desk.command(&["mcp"]));
    client.begin("ask_user", question.clone());
    chat.expect("question");
    drop(client.server.stdin.take());
    chat.expect("resolved");

    let mut client = Client::new(desk.command(&["mcp"]));
    client.begin("ask_user", question);
    chat.expect("question");
    chat.kill_9();
    assert_has(client.result().unwrap_err(), "has ended");
}

#[test]
fn an_agent_that_a_room_starts_reaches_that_room_with_two_tools() {
    let desk = Desk::new("");
    let mut first = desk.chat();
    first.turn("hello");
    let mut second = desk.chat();
    second.turn("hello");
    let server = desk.nth_received("session/new", 1)["params"]["mcpServers"][0].clone();
    let mut command = Command::new(server["command"].as_str().unwrap());
    command.args(server["args"].as_array().unwrap().iter().map(|word| word.as_str().unwrap())).env_clear();
    for variable in server["env"].as_array().unwrap() {
        command.env(variable["name"].as_str().unwrap(), variable["value"].as_str().unwrap());
    }
    let mut client = Client::new(command);
    assert_eq!(client.tools()[..3], ["ask_user", "route", "ask_agent"]);
    assert!(!client.tools().contains(&"say".to_owned()));
    client.begin("ask_user", json!({"question": "Which port?"}));
    second.expect("question");
    second.turn("eighty");
    assert_eq!(client.result().unwrap(), "eighty");
    assert!(first.texts("question").is_empty());
}

#[test]
fn gemini_gets_ask_user_by_a_name_that_it_does_not_turn_off() {
    let desk = Desk::new("");
    let (mut chat, mut client) = (desk.chat(), Client::named("gemini-cli-mcp-client", desk.command(&["mcp"])));
    assert_eq!(client.tools()[..3], ["say", "ask_user_aloud", "status"]);
    client.begin("ask_user_aloud", json!({"question": "Which port?", "timeout_seconds": 600.0}));
    chat.expect("question");
    chat.turn("eighty");
    assert_eq!(client.result().unwrap(), "eighty");
}

#[test]
fn an_agent_in_another_project_may_speak_but_not_route() {
    let desk = Desk::new("");
    let (_chat, mut elsewhere) = (desk.chat(), desk.command(&["mcp"]));
    elsewhere.current_dir(&desk.home);
    let mut client = Client::new(elsewhere);
    client.call("say", json!({"text": "The blog is built."})).unwrap();
    assert_has(client.call("route", json!({"phase": "escalate"})).unwrap_err(), "No sayso runs in this project");
}

#[test]
fn a_call_goes_to_the_nearest_room_above_and_never_past_a_suspended_one() {
    let desk = Desk::new("");
    let (shop, sources) = (desk.project.join("shop"), desk.project.join("shop/src"));
    std::fs::create_dir_all(&sources).unwrap();
    let within = |folder: &Path, name| {
        let mut command = desk.command(&[name]);
        command.current_dir(folder);
        command
    };
    let (outer, mut inner) = (desk.chat(), desk.start(within(&shop, "chat"), Stdio::null()));
    let mut client = Client::new(within(&sources, "mcp"));
    client.call("say", json!({"text": "The build is green."})).unwrap();
    assert_eq!(inner.expect("say")["text"], "The build is green.");

    assert!(Command::new("sh").arg("-c").arg(format!("kill -STOP {}", inner.child.id())).status().unwrap().success());
    let state = || Command::new("ps").args(["-o", "stat=", "-p", &inner.child.id().to_string()]).output().unwrap();
    eventually("the room to stop", || state().stdout.contains(&b'T').then_some(()));
    assert_has(client.call("say", json!({"text": "The build is red."})).unwrap_err(), "suspended");
    assert!(outer.texts("say").is_empty());
}

#[test]
fn a_question_is_spoken_and_so_is_its_answer() {
    let _floor = floor();
    let desk = Desk::new("[speech]\ncues = false\n");
    let mut call = Call::with(&desk, desk.command(&["talk", "--pipe"]), 0.0);
    let mut client = Client::new(desk.command(&["mcp"]));
    client.begin("ask_user", json!({"question": "What should the first page of the manual be about?"}));
    let question = call.session.expect("question");
    call.hear_out(question["text"].as_str().unwrap());
    assert_heard(call.played(), "What should the first page of the manual be about?");
    call.answer("It should explain how to install the program.");
    assert_eq!(client.result().unwrap(), call.session.texts("heard").pop().unwrap());
}
