//! Research through the real agents' own web tools. A search goes to the mock model, and no page is ever opened.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::desk::{Desk, GATE_OFF, Session, assert_has};
use crate::real_agents::command;
use crate::rig::{Rig, marker};

const QUERY: &str = "tangerine harvest dates";
const PAGE: &str = "http://127.0.0.1:9/page";
const REPLY: &str = "- They ripen in November.\n\nSources:\nhttps://fruit.example/tangerine";

fn start(rig: &Rig) -> (Desk, Session) {
    let desk = Desk::bare();
    desk.configure(GATE_OFF);
    let chat = desk.start(command(&desk, rig, &["chat"]), Stdio::null());
    (desk, chat)
}

fn calling(tool: &str, arguments: Value) -> String {
    marker(json!({"tool": {"name": tool, "args": arguments}, "say": REPLY}))
}

/// A question would keep the turn from ending.
fn searches_unasked(rig: &Rig, chat: &mut Session, tool: &str) {
    chat.turn(&format!("/research tangerines {}", calling(tool, json!({"query": QUERY}))));
    let events = chat.events();
    let tool = events.iter().rfind(|event| event["type"] == "tool").unwrap();
    assert_eq!((&tool["summary"], &tool["status"]), (&json!(format!("search {QUERY}")), &json!("done")));
    // The search is a request of its own, with the vendor's search tool.
    let is_the_search = |request: &Value| {
        let (tools, prompts) = (request["body"]["tools"].to_string(), request["prompts"].to_string());
        (tools.contains("web_search_") || tools.contains("googleSearch")) && prompts.contains(QUERY)
    };
    assert!(rig.requests().iter().any(is_the_search));
    assert_has(chat.texts("say").concat(), "They ripen in November.");
    assert_has(events.iter().find(|event| event["type"] == "sources").unwrap(), "https://fruit.example/tangerine");
}

fn is_asked_and_refused(chat: &mut Session, words: &str, about: &str) {
    chat.type_in(words);
    let question = chat.expect("question");
    chat.turn("no");
    assert_eq!(question["kind"], "permission");
    assert_has(question, about);
}

fn changes_nothing(rig: &Rig, chat: &mut Session) {
    let file = rig.project.join("found.txt");
    for script in [json!({"write": file}), json!({"shell": "touch found.txt"})] {
        chat.turn(&format!("/research tangerines {}", marker(script)));
        assert!(!file.exists());
    }
}

#[test]
#[ignore = "needs the real CLIs"]
fn real_claude_researches() {
    let rig = Rig::real("claude");
    let (_desk, mut chat) = start(&rig);
    searches_unasked(&rig, &mut chat, "WebSearch");
    let fetch = calling("WebFetch", json!({"url": PAGE, "prompt": "read it"}));
    is_asked_and_refused(&mut chat, &format!("/research tangerines {fetch}"), PAGE);
    changes_nothing(&rig, &mut chat);
    is_asked_and_refused(&mut chat, &format!("plant some {}", calling("WebSearch", json!({"query": QUERY}))), QUERY);
}

#[test]
#[ignore = "needs the real CLIs"]
fn real_gemini_researches() {
    let rig = Rig::real("gemini");
    let (_desk, mut chat) = start(&rig);
    searches_unasked(&rig, &mut chat, "google_web_search");
    let fetch = calling("web_fetch", json!({"prompt": format!("Read {PAGE}")}));
    is_asked_and_refused(&mut chat, &format!("/research tangerines {fetch}"), PAGE);
    changes_nothing(&rig, &mut chat);
}

/// Its search is a request to its provider, which here is the mock, and that has no such route.
#[test]
#[ignore = "needs the real CLIs"]
fn real_codex_researches() {
    let rig = Rig::real("codex");
    let settings = std::fs::read_to_string(rig.home.join(".codex/config.toml")).unwrap();
    rig.configure(
        ".codex/config.toml",
        settings.replace("wire_api", "supports_standalone_web_search = true\nwire_api"),
    );
    let (_desk, mut chat) = start(&rig);
    let search = format!("text(await tools.web__run({}))", json!({"search_query": [{"q": QUERY}]}));
    rig.script(json!({"tool": {"name": "exec", "args": search}}));
    chat.turn("/research tangerines");
    assert_has(&rig.requests().last().unwrap()["tool_result"], "404");
    rig.script(json!({}));
    changes_nothing(&rig, &mut chat);
}

/// Its search cannot be aimed at the mock. So that is tried in a read-only turn that asks first, and refused.
#[test]
#[ignore = "needs the real CLIs"]
fn real_opencode_researches() {
    let mut rig = Rig::real("opencode");
    rig.env.insert("OPENCODE_ENABLE_EXA".into(), "1".into());
    let (_desk, mut chat) = start(&rig);
    let fetch = calling("webfetch", json!({"url": PAGE, "format": "text"}));
    is_asked_and_refused(&mut chat, &format!("/research tangerines {fetch}"), PAGE);
    changes_nothing(&rig, &mut chat);
    is_asked_and_refused(&mut chat, &format!("/plan a grove {}", calling("websearch", json!({"query": QUERY}))), QUERY);
}
