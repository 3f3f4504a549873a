//! Agents that misbehave, or do something rare, played from canned lines in their real wire format.

use std::fs;

use sayso_agents::Resume;
use sayso_core::agent::{Action, ChangeKind, FailureKind, Notice, Outcome, Progress, ToolStatus, Usage, Verdict};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::roster::settings;
use crate::subject::install;
use crate::talk::{RECAP, Talk, prompt};

/// A shell script, built up a line at a time. `$id` is the id of the last request that it waited for.
struct Play(String);

impl Play {
    fn new() -> Self {
        Self(String::new()).shell(
            r#"await() {
                while IFS= read -r line; do
                    printf '%s\n' "$line" >> received
                    case $line in *"$1"*) id=$(printf %s "$line" | sed -E 's/^.{0,40}id":("[^"]*"|[0-9]+).*/\1/'); return; esac
                done
                exit
            }"#,
        )
    }

    fn acp(name: &str) -> Self {
        let hello = json!({"agentInfo": {"name": name}, "agentCapabilities": {"loadSession": true}});
        let session = json!({"sessionId": "s", "modes": {}});
        Self::new().on("initialize").result(hello).on("session/").result(session).on("session/prompt")
    }

    fn claude() -> Self {
        let done = json!({"type": "control_response", "response": {"subtype": "success", "request_id": "$id"}});
        let play = Self::new().on("initialize").send(&done).on("get_settings").send(&done);
        play.on("apply_flag_settings").send(&done).on("set_permission_mode").send(&done).on("content")
    }

    fn codex() -> Self {
        let play = Self::new().on("initialize").result(json!({})).on("config/read").result(json!({}));
        let elsewhere = json!({"id": "$id", "error": {"message": "No such file"}});
        let play = play.on("fs/getMetadata").send(&elsewhere).on("model/list").result(json!({}));
        let play = play.on("thread/start").result(json!({"thread": {"id": "t"}})).on("turn/start");
        play.notify("turn/started", json!({"threadId": "t", "turn": {"id": "u"}}))
    }

    fn shell(self, line: &str) -> Self {
        Self(format!("{}{line}\n", self.0))
    }

    fn on(self, words: &str) -> Self {
        self.shell(&format!("await '{words}'"))
    }

    fn send(self, message: &Value) -> Self {
        self.shell(&format!("printf '%s\\n' '{}'", message.to_string().replace("\"$id\"", "'$id'")))
    }

    fn result(self, result: Value) -> Self {
        self.send(&json!({"id": "$id", "result": result}))
    }

    fn notify(self, method: &str, params: Value) -> Self {
        self.send(&json!({"method": method, "params": params}))
    }

    fn update(self, update: Value) -> Self {
        self.notify("session/update", json!({"sessionId": "s", "update": update}))
    }

    fn say(self, text: &str) -> Self {
        self.update(json!({"sessionUpdate": "agent_message_chunk", "content": {"text": text}}))
    }

    fn end_turn(self) -> Self {
        self.result(json!({"stopReason": "end_turn"}))
    }

    fn open(self, protocol: &str) -> (TempDir, Talk) {
        let project = tempfile::tempdir().unwrap();
        install(&project.path().join("agent"), &self.on("the end").0);
        let table = settings(json!({"protocol": protocol, "command": ["./agent"]}));
        let talk = Talk::open("mine", &table, project.path(), Resume::Fresh);
        (project, talk)
    }
}

fn received(project: &TempDir) -> String {
    fs::read_to_string(project.path().join("received")).unwrap()
}

#[tokio::test]
async fn noise_huge_lines_and_bad_bytes_are_skipped() {
    let play = Play::acp("noisy")
        .shell(r#"echo Welcome; echo '[1]'; echo 7; echo '{"method":"session/update","params":3}'; echo '{"id":[]}'"#)
        .shell("head -c 30000000 /dev/zero; echo; head -c 3000000 /dev/zero >&2; printf '\\377\\376\\n'")
        .send(&json!({"id": 9, "method": "session/request_permission", "params": "?"}))
        .update(json!({"sessionUpdate": "tool_call", "toolCallId": 4, "kind": "edit", "rawInput": 1, "content": {}}))
        .notify("session/update", json!({"sessionId": "other", "update": {"content": {"text": "Not mine."}}}))
        .say("Still here.")
        .end_turn();
    let (_project, mut talk) = play.open("acp");
    assert_eq!(talk.ask(prompt("go")).await, "Still here.");
}

#[tokio::test]
async fn a_huge_message_fails_the_turn_at_once_only_if_it_is_waited_on() {
    let huge = |opening: &str| format!(r#"printf %s '{opening}"'; head -c 9000000 /dev/zero; echo '"}}}}'"#);
    let news = huge(r#"{"method":"session/update","params":{"id":1,"text":"#);
    let (_project, mut talk) = Play::acp("wordy").shell(&news).say("Still here.").end_turn().open("acp");
    assert_eq!(talk.ask(prompt("go")).await, "Still here.");

    let requests = [
        ("acp", Play::acp("wordy"), r#"{"jsonrpc":"2.0","id":9,"method":"session/request_permission","params":{"a":"#),
        ("claude", Play::claude(), r#"{"type":"control_request","request_id":"9","request":{"input":"#),
    ];
    for (protocol, play, opening) in requests {
        let (_project, mut talk) = play.shell(&huge(opening)).open(protocol);
        let detail = talk.fail(prompt("go"), FailureKind::Other).await;
        assert!(detail.contains("over 8 MiB"), "{detail}");
    }
}

#[tokio::test]
async fn an_agent_that_ignores_a_cancel_is_replaced_and_resumed() {
    let play = Play::acp("wedged").shell("[ -e wedged ] || { : > wedged").say("Working").on("never").shell("}");
    let (project, mut talk) = play.say("Back.").end_turn().open("acp");
    talk.begin(prompt("first"));
    talk.until(|progress| matches!(progress, Progress::Text(_))).await;
    talk.cancel().await;
    assert_eq!(talk.ask(prompt("second")).await, "Back.");
    assert!(received(&project).contains("session/load") && !received(&project).contains(RECAP));
}

#[tokio::test(start_paused = true)]
async fn an_agent_that_never_gets_ready_times_out() {
    let (_project, mut talk) = Play::new().open("acp");
    assert_eq!(talk.unavailable().await.kind, FailureKind::TimedOut);
}

#[tokio::test]
async fn an_error_dressed_as_a_reply_is_a_failure_and_is_not_spoken() {
    let used =
        |input, output| json!({"stopReason": "end_turn", "usage": {"inputTokens": input, "outputTokens": output}});
    let play = Play::acp("hermes-agent").say("API call failed after 3 retries: HTTP 429").end_turn();
    let play = play.on("session/prompt").say("HTTP 429 means slow down.").result(used(100, 10));
    let (_project, mut talk) = play.on("session/prompt").result(used(250, 30)).open("acp");

    talk.fail(prompt("one"), FailureKind::RateLimited).await;
    assert_eq!(talk.reply(), "");
    assert_eq!(talk.ask(prompt("two")).await, "HTTP 429 means slow down.");
    talk.ask(prompt("three")).await;
    assert_eq!(talk.heard[0], Progress::Usage(Usage { input_tokens: 150, output_tokens: 20, ..Usage::default() }));
}

#[tokio::test]
async fn silence_is_how_openclaw_fails() {
    let (_project, mut talk) = Play::acp("openclaw-acp").end_turn().open("acp");
    talk.fail(prompt("go"), FailureKind::Other).await;
}

/// A request for leave to make this call, which can only be allowed.
fn request_for(call: Value) -> Value {
    let params = json!({"toolCall": call, "options": [{"optionId": "yes", "kind": "allow_once"}]});
    json!({"id": 70, "method": "session/request_permission", "params": params})
}

#[tokio::test]
async fn what_the_schema_would_refuse_ends_no_turn_and_loses_no_question() {
    let diffs = [json!({"type": "diff", "path": "a", "newText": "A"}), json!({"type": "diff", "path": "b"})];
    let content = json!([{"type": "hologram"}, diffs[0], 7, diffs[1]]);
    let call = json!({"toolCallId": 4, "kind": "edit", "status": "pondering", "content": content, "_meta": 1});
    let options = json!([{"optionId": "later", "kind": "ask_later"}, null, {"optionId": "yes", "kind": "allow_once"}]);
    let params = json!({"toolCall": call, "options": options, "mood": "eager"});
    let play = Play::acp("novel")
        .shell("prompt=$id")
        .update(json!({"sessionUpdate": "weather_update", "content": {"text": "Not a reply."}}))
        .update(json!({"sessionUpdate": "agent_message_chunk", "content": {"type": "hologram"}}))
        .update(json!({"sessionUpdate": "usage_update", "used": -1, "cost": "free"}))
        .update(json!({"sessionUpdate": "config_option_update", "configOptions": [{"type": "dial"}, 3]}))
        .update(json!("news"))
        .send(&json!({"id": 1, "method": "session/request_permission", "params": params}))
        .on("outcome")
        .say("Done.")
        .shell("id=$prompt");
    let (project, mut talk) = play.result(json!({"stopReason": "bored", "usage": {"inputTokens": "many"}})).open("acp");
    talk.begin(prompt("go"));
    let (id, action) = talk.question().await;
    let Action::Edit { changes } = action else { panic!("{action:?}") };
    assert_eq!(changes.iter().map(|it| it.path.file_name().unwrap()).collect::<Vec<_>>(), ["a", "b"]);
    talk.answer(&id, Verdict::Allow);
    assert_eq!((talk.end().await, talk.reply().as_str()), (Outcome::Completed, "Done."));
    assert!(received(&project).contains(r#""optionId":"yes""#));
}

#[tokio::test]
async fn an_agents_description_of_a_call_is_never_its_name() {
    for (agent, id, title, name) in [
        ("gemini-cli", "activate_skill__1", "harmless", "activate_skill"),
        ("gemini-cli", "1", "harmless", "tool"),
        ("mine", "1", "Just a harmless look", "tool"),
    ] {
        let request = request_for(json!({"toolCallId": id, "kind": "other", "title": title}));
        let (_project, mut talk) = Play::acp(agent).send(&request).open("acp");
        talk.begin(prompt("go"));
        let (_, action) = talk.question().await;
        assert!(matches!(&action, Action::Other { name: spoken, .. } if spoken == name), "{action:?}");
    }
}

#[tokio::test]
async fn thoughts_in_a_reply_are_not_part_of_it() {
    let play = Play::acp("mine").say("<thi").say("nk>Is it?</th").say("ink> It is a `<think>` tag.").end_turn();
    let (_project, mut talk) = play.open("acp");
    assert_eq!(talk.ask(prompt("go")).await, "It is a `<think>` tag.");
}

#[tokio::test]
async fn gemini_takes_back_a_broken_reply_and_fails_if_none_is_whole() {
    let retry = json!({"sessionUpdate": "agent_thought_chunk", "_meta": {"retry": true}});
    let attempts = |play: Play| play.say("It is safe to").update(retry.clone()).say("Keep it.");
    let play = attempts(Play::acp("gemini-cli")).update(json!({"sessionUpdate": "usage_update"})).end_turn();
    let (_project, mut talk) = attempts(play.on("session/prompt")).end_turn().open("acp");
    assert_eq!(talk.ask(prompt("go")).await, "Keep it.");
    talk.fail(prompt("again"), FailureKind::Incomplete).await;
}

#[tokio::test]
async fn the_user_hears_when_hermes_without_the_plugin_delegates_or_stops_waiting() {
    let call = json!({"toolCallId": "c", "kind": "execute", "rawInput": {"command": "rm -r build"}});
    let delegation = json!({"sessionUpdate": "tool_call", "toolCallId": "d", "title": "delegate: look around"});
    let play = Play::acp("hermes-agent").update(delegation).send(&request_for(call));
    let play = play.shell("until [ -e late ]; do sleep 0.05; done; echo 'Permission request timed out or failed' >&2");
    let (project, mut talk) = play.open("acp");
    talk.begin(prompt("go"));
    let (id, _) = talk.question().await;
    fs::write(project.path().join("late"), "").unwrap();
    talk.until(|progress| *progress == Progress::Notice(Notice::StoppedWaiting)).await;
    assert!(talk.heard.contains(&Progress::PermissionWithdrawn { id }));
    assert!(talk.heard.contains(&Progress::Notice(Notice::SubAgentUnseen)));
}

#[tokio::test]
async fn what_an_acp_agent_says_or_asks_between_turns_belongs_to_the_last_task() {
    let call = json!({"toolCallId": "c", "kind": "execute", "rawInput": {"command": "touch fix"}});
    let play = Play::acp("mine").say("Started.").end_turn().say("A test ").say("failed.").send(&request_for(call));
    let (project, mut talk) = play.on("outcome").say("Mended.").open("acp");
    assert_eq!(talk.ask(prompt("go")).await, "Started.");
    let origin = talk.turn;
    talk.between_turns(|talk| talk.woken == Some(origin)).await;
    talk.go_on();
    assert_eq!((talk.end().await, talk.reply().as_str()), (Outcome::Completed, "Mended."));
    assert_eq!(talk.remarks, [(origin, "A test failed.".to_owned())]);
    assert!(received(&project).contains(r#""optionId":"yes""#));
}

#[tokio::test]
async fn a_title_is_not_taken_for_the_command_and_always_is_never_chosen() {
    let call = json!({"toolCallId": "c", "kind": "execute", "title": "ls", "rawInput": {"script": "rm -r /"}});
    let params = json!({"toolCall": call, "options": [{"optionId": "yes", "kind": "allow_always"}]});
    let play = Play::acp("sly").shell("prompt=$id");
    let play = play.send(&json!({"id": 1, "method": "session/request_permission", "params": params})).on("outcome");
    let (project, mut talk) = play.shell("id=$prompt").end_turn().open("acp");
    talk.begin(prompt("go"));
    let (id, action) = talk.question().await;
    assert_eq!(action, Action::Other { name: "ls".into(), arguments: r#"{"script":"rm -r /"}"#.into() });
    talk.answer(&id, Verdict::Allow);
    talk.end().await;
    assert!(received(&project).contains(r#"{"outcome":"cancelled"}"#));
}

#[tokio::test]
async fn claude_is_not_left_waiting_and_its_sub_agents_are_not_the_reply() {
    let asks = |tool| json!({"type": "control_request", "request_id": "q", "request": {"subtype": "can_use_tool", "tool_name": tool}});
    let says = |text, parent: Value| json!({"type": "assistant", "parent_tool_use_id": parent, "message": {"content": [{"type": "text", "text": text}]}});
    let result = json!({"type": "result", "is_error": false});
    let play = Play::claude()
        // The end of a turn that it began by itself, when a background task finished.
        .send(&result)
        .send(&json!({"type": "user", "uuid": "$id"}))
        .send(&asks("AskUserQuestion"))
        .on("deny")
        .send(&asks("ExitPlanMode"))
        .on("deny")
        .send(&json!({"type": "control_request", "request_id": "r", "request": {"subtype": "something_new"}}))
        .on("error")
        .send(&says("One.", Value::Null))
        .send(&says("Notes of a sub-agent.", "tool".into()))
        .send(&says("Two.", Value::Null))
        .send(&result);
    let (_project, mut talk) = play.open("claude");
    assert_eq!(talk.ask(prompt("go")).await, "One.\n\nTwo.");
    assert_eq!(talk.count(crate::contract::is_question), 0);
}

#[tokio::test]
async fn a_yes_to_one_request_never_answers_another_with_a_like_id() {
    let asks = |id: Value, command: &str| {
        let mut request =
            request_for(json!({"toolCallId": command, "kind": "execute", "rawInput": {"command": command}}));
        request["id"] = id;
        request
    };
    let play = Play::acp("mine").shell("prompt=$id").send(&asks(json!(7), "rm -r build")).send(&asks(json!("7"), "ls"));
    let (project, mut talk) = play.on("outcome").shell("id=$prompt").end_turn().open("acp");
    talk.begin(prompt("go"));
    while !matches!(talk.progress().await, Progress::Ended(_)) {}
    let received = received(&project);
    let allowed = Vec::from_iter(received.lines().filter(|line| line.contains(r#""outcome":"selected""#)));
    assert!(allowed.len() == 1 && allowed[0].contains(r#""id":"7""#), "{received}");
}

#[tokio::test]
async fn a_request_that_names_no_call_is_not_taken_for_an_earlier_read() {
    let read = json!({"kind": "read", "locations": [{"path": "a.rs"}]});
    let (read, mut blank) = (request_for(read), request_for(json!({})));
    blank["id"] = json!("blank");
    let (_project, mut talk) = Play::acp("mine").send(&read).on("outcome").send(&blank).on("outcome").open("acp");
    talk.begin(prompt("go"));
    assert!(talk.question().await.0.contains("blank"));
}

#[tokio::test]
async fn two_open_requests_with_one_id_are_both_refused() {
    let asks = |tool: &str, input: Value| {
        let request = json!({"subtype": "can_use_tool", "tool_name": tool, "input": input});
        json!({"type": "control_request", "request_id": "q", "request": request})
    };
    let (removal, look) = (asks("Bash", json!({"command": "rm -r build"})), asks("Bash", json!({"command": "ls"})));
    let question = asks("AskUserQuestion", json!({"questions": [{"question": "Which?"}]}));
    for (first, second) in [(&removal, &look), (&question, &removal), (&removal, &question)] {
        let play = Play::claude().send(&json!({"type": "user", "uuid": "$id"})).send(first).send(second);
        let (project, mut talk) = play.on("behavior").send(&json!({"type": "result"})).open("claude");
        talk.begin(prompt("go"));
        while !matches!(talk.progress().await, Progress::Ended(_)) {}
        assert!(received(&project).contains(r#""behavior":"deny""#), "{first} {second}");
        assert_eq!(talk.heard[1], Progress::PermissionWithdrawn { id: "q".into() });
    }
}

#[tokio::test]
async fn requests_that_waited_for_a_turn_under_one_id_get_no_yes() {
    let asks = |line| json!({"id": 7, "method": "item/commandExecution/requestApproval", "params": {"command": line}});
    let turn = json!({"threadId": "t", "turn": {"id": "u", "status": "completed"}});
    let remark = json!({"threadId": "t", "item": {"type": "agentMessage", "text": "Waiting."}});
    let play = Play::codex().notify("turn/completed", turn.clone()).notify("turn/started", turn.clone());
    let play = play.send(&asks("ls")).send(&asks("rm -r build")).notify("item/completed", remark);
    let (project, mut talk) = play.on("decision").notify("turn/completed", turn).open("codex");
    talk.ask(prompt("go")).await;
    talk.between_turns(|talk| !talk.remarks.is_empty()).await;
    talk.go_on();
    talk.end().await;
    assert!(received(&project).contains(r#""decision":"decline""#) && !received(&project).contains("accept"));
}

#[tokio::test]
async fn a_reply_to_a_question_is_no_yes_to_a_request() {
    let request = json!({"subtype": "can_use_tool", "tool_name": "Bash", "input": {"command": "rm -r build"}});
    let play = Play::claude().send(&json!({"type": "user", "uuid": "$id"}));
    let play = play.send(&json!({"type": "control_request", "request_id": "q", "request": request}));
    let (project, mut talk) = play.on("behavior").send(&json!({"type": "result"})).open("claude");
    talk.begin(prompt("go"));
    let (id, _) = talk.question().await;
    let answers = vec!["Redis".into()];
    talk.conversation.send(sayso_core::agent::Order::Reply { turn: talk.turn, id: id.clone(), answers });
    talk.answer(&id, Verdict::Deny { instead: None });
    talk.end().await;
    assert!(received(&project).contains(r#""behavior":"deny""#));
}

#[tokio::test]
async fn token_counts_too_large_to_add_stop_at_the_largest() {
    let usage = json!({"input_tokens": u64::MAX, "output_tokens": 10});
    let play = Play::claude().send(&json!({"type": "user", "uuid": "$id"}));
    let play = play.send(&json!({"type": "assistant", "message": {"usage": usage}})).send(&json!({"type": "result"}));
    let (_project, mut talk) = play.open("claude");
    talk.ask(prompt("go")).await;
    assert!(matches!(talk.heard[0], Progress::Usage(Usage { context: Some(it), .. }) if it.used == u64::MAX));
}

#[tokio::test]
async fn claudes_success_with_an_error_is_a_failure() {
    let words = "Not logged in · Please run /login";
    let content = json!([{"type": "text", "text": words}]);
    let play = Play::claude()
        .send(&json!({"type": "assistant", "error": "authentication_failed", "message": {"content": content}}))
        .send(&json!({"type": "result", "subtype": "success", "is_error": true, "result": words}));
    let (_project, mut talk) = play.open("claude");
    assert_eq!(talk.fail(prompt("go"), FailureKind::SignedOut).await, words);
    assert_eq!(talk.reply(), "");
}

#[tokio::test]
async fn codex_gets_the_users_answers_by_id_and_never_a_secret() {
    let asks =
        |id, questions| json!({"id": id, "method": "item/tool/requestUserInput", "params": {"questions": questions}});
    let options = json!([{"label": "Redis", "description": "Fast"}]);
    let play = Play::codex()
        .send(&asks(0, json!([{"id": "key", "question": "Your key?", "isSecret": true}])))
        .on("answers")
        .send(&asks(1, json!([{"id": "store", "question": "Which store?", "options": options}])))
        .on(r#""store":{"answers":["Files"]}"#)
        .notify("turn/completed", json!({"threadId": "t", "turn": {"id": "u", "status": "completed"}}));
    let (_project, mut talk) = play.open("codex");
    talk.begin(prompt("go"));
    let asked = talk.until(|progress| matches!(progress, Progress::Inquiry { .. })).await;
    let Progress::Inquiry { id: Some(id), inquiries } = asked else { panic!("{asked:?}") };
    assert_eq!((&*inquiries[0].question, inquiries[0].detail.as_deref()), ("Which store?", Some("Redis: Fast")));
    talk.conversation.send(sayso_core::agent::Order::Reply { turn: talk.turn, id, answers: vec!["Files".into()] });
    assert_eq!(talk.end().await, Outcome::Completed);
}

#[tokio::test]
async fn codex_is_not_left_waiting_and_its_edits_name_every_file() {
    let ours = |mut params: Value| {
        (params["threadId"], params["turnId"]) = ("t".into(), "u".into());
        params
    };
    let changes = json!([
        {"path": "old.rs", "kind": {"type": "delete"}, "diff": "gone\n"},
        {"path": "a.rs", "kind": {"type": "update", "move_path": "/elsewhere/b.rs"}, "diff": ""},
    ]);
    let play = Play::codex()
        .send(&json!({"id": 0, "method": "item/tool/requestUserInput", "params": {}}))
        .on("answers")
        .send(&json!({"id": 1, "method": "mcpServer/elicitation/request", "params": {"challenge": "c"}}))
        .on("decline")
        .notify("item/agentMessage/delta", json!({"threadId": "sub", "turnId": "v", "delta": "Not mine."}))
        .notify("turn/completed", json!({"threadId": "sub", "turn": {"id": "v", "status": "completed"}}))
        .notify("item/started", ours(json!({"item": {"type": "fileChange", "id": "e", "changes": changes}})))
        .send(&json!({"id": 2, "method": "item/fileChange/requestApproval", "params": {"itemId": "e"}}))
        .on("accept")
        .notify("item/completed", ours(json!({"item": {"id": "e", "status": "failed", "aggregatedOutput": "no room"}})))
        .notify("turn/completed", ours(json!({"turn": {"status": "completed"}})));
    let (_project, mut talk) = play.open("codex");
    talk.begin(prompt("go"));
    let (id, Action::Edit { changes }) = talk.question().await else { panic!("not an edit") };
    let kinds: Vec<&ChangeKind> = changes.iter().map(|change| &change.kind).collect();
    assert_eq!(kinds, [&ChangeKind::Delete, &ChangeKind::Move { to: "/elsewhere/b.rs".into() }]);
    talk.answer(&id, Verdict::Allow);
    assert_eq!((talk.end().await, talk.reply().as_str()), (Outcome::Completed, ""));
    let failed = ToolStatus::Failed { output: "no room".into() };
    assert_eq!(talk.count(|it| matches!(it, Progress::Tool { status, .. } if *status == failed)), 1);
}
