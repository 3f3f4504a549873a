use serde_json::json;

use super::fake::{Call, Fake, NEVER, Reply};
use super::{chat_with, shown};
use crate::desk::{Desk, Session, assert_has};

fn completion(content: &str, finish: &str) -> Reply {
    let message = json!({"role": "assistant", "content": content});
    (200, json!({"object": "chat.completion", "choices": [{"index": 0, "message": message, "finish_reason": finish}]}))
}

fn endpoint(call: &Call) -> Reply {
    match (call.route.as_str(), call.header("authorization")) {
        ("POST /v1/chat/completions", "Bearer good") => completion("Building and testing the project.", "stop"),
        _ => (401, json!({"error": {"message": "Invalid API Key", "code": "invalid_api_key"}})),
    }
}

fn at_work(fake: &Fake, timeout: f32) -> (Desk, Session) {
    let desk = Desk::new(&format!("[progress]\nurl = '{}'\nmodel = 'small'\ntimeout = {timeout}\n", fake.url));
    desk.script(json!({"commands": ["API_KEY=abc123 cargo build", "cargo test"], "work": 600}));
    // It has gone by the time of the request, which is for this machine and must not take that way.
    let proxy = Fake::new(|_| (502, json!({})));
    let mut chat = chat_with(&desk, &[("SMART_PROGRESS_API_KEY", "good"), ("HTTP_PROXY", &proxy.url)]);
    chat.type_in("fix the tests");
    (desk, chat)
}

#[test]
fn a_batch_of_tools_is_spoken_as_the_models_sentence() {
    let fake = Fake::new(endpoint);
    let (_desk, chat) = at_work(&fake, 100.0);
    shown(&chat, "say", "Building and testing the project.");
    let request = fake.call(0).json;
    assert_eq!(request["model"], "small");
    assert_has(&request["messages"].as_array().unwrap().last().unwrap()["content"], "API_KEY=[redacted] cargo build");
    assert!(!chat.texts("say").concat().contains("Running"));
}

#[test]
fn a_model_that_refuses_the_usual_fields_is_asked_in_its_own_way_from_then_on() {
    let fake = Fake::new(|call| {
        let effort = (call.json["reasoning_effort"] == "none").then_some("reasoning_effort");
        match ["max_tokens", "temperature"].into_iter().find(|field| call.json.get(field).is_some()).or(effort) {
            Some(field) => (400, json!({"error": {"message": "Unsupported parameter", "param": field}})),
            None if call.json["reasoning_effort"] == "minimal" => endpoint(call),
            None => completion("", "length"),
        }
    });
    let (_desk, mut chat) = at_work(&fake, 100.0);
    shown(&chat, "say", "Building and testing the project.");
    chat.type_in("stop");
    chat.type_in("fix the build");
    assert_eq!([2, 3].map(|call| fake.call(call).json["max_completion_tokens"].clone()), [60, 60]);
    assert_eq!(fake.call(3).json["reasoning_effort"], "minimal");
}

#[test]
fn a_slow_failed_or_empty_reply_leaves_the_plain_summary() {
    let faults = [
        (NEVER, 0.3, "no reply within"),
        (
            (429, json!({"error": {"message": "Rate limit reached for good"}})),
            100.0,
            "Rate limit reached for [redacted]",
        ),
        (completion("", "stop"), 100.0, "empty"),
        (completion("Let me think about", "length"), 100.0, "cut off"),
        (completion("cargo test", "stop"), 100.0, "only repeated"),
        (completion("빌드하고 있어요.", "stop"), 100.0, "not in English"),
    ];
    let runs = faults.map(|(reply, timeout, words)| {
        let fake = Fake::new(endpoint);
        fake.plan(reply);
        (at_work(&fake, timeout), fake, words)
    });
    for ((_, chat), _, words) in &runs {
        shown(chat, "say", "Running cargo build.");
        shown(chat, "note", words);
        assert!(chat.texts("error").is_empty());
    }
}
