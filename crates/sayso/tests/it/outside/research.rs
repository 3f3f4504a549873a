use serde_json::{Value, json};

use super::fake::{Call, Fake, NEVER, Reply};
use super::{chat_with, shown};
use crate::desk::{Desk, assert_has};

const POINTS: &str = "- They replace passwords.\n- They resist phishing.\n- They sync.";

fn pages(service: &str, excerpt: &str) -> Vec<Value> {
    let page = |number| {
        json!({
            "title": format!("Q&amp;A {number}"),
            "url": format!("https://{service}.example/{number}"),
            excerpt: format!("Fact {number} from {service}."),
        })
    };
    (1..=8).map(page).collect()
}

fn tavily(call: &Call) -> Reply {
    let query = call.json["query"].as_str().unwrap_or_default();
    match () {
        () if call.route != "POST /search" => (404, json!({"detail": "Not Found"})),
        () if call.header("authorization") != "Bearer tvly-good" => {
            (401, json!({"detail": {"error": "Unauthorized: missing or invalid API key."}}))
        }
        () if !(1..=400).contains(&query.chars().count()) => (400, json!({"detail": {"error": "Query is too long."}})),
        () => (200, json!({"query": query, "results": pages("tavily", "content"), "response_time": 1.1})),
    }
}

fn brave(call: &Call) -> Reply {
    let query = call.field("q");
    let refusal = |code, detail| (422, json!({"type": "ErrorResponse", "error": {"code": code, "detail": detail}}));
    match () {
        () if call.route != "GET /res/v1/web/search" => (404, json!("")),
        () if call.header("x-subscription-token") != "brave-good" => {
            refusal("SUBSCRIPTION_TOKEN_INVALID", "The provided subscription token is invalid.")
        }
        () if !(1..=400).contains(&query.chars().count()) || query.split(' ').count() > 50 => {
            refusal("VALIDATION", "Unable to validate request parameter(s)")
        }
        () => (200, json!({"type": "search", "web": {"type": "search", "results": pages("brave", "description")}})),
    }
}

fn searxng(call: &Call) -> Reply {
    match (call.route.as_str(), call.field("format")) {
        ("GET /search", "json") => (200, json!({"results": pages("searxng", "content"), "unresponsive_engines": []})),
        _ => (200, json!("<!DOCTYPE html>")),
    }
}

/// Every service's address is a fake, whichever of them has a key.
fn desk(more: &str) -> (Desk, [Fake; 3]) {
    let fakes = [tavily as fn(&Call) -> Reply, brave, searxng].map(Fake::new);
    let desk =
        Desk::new(&format!("[research]\ntavily_url = '{}'\nbrave_url = '{}/'\n{more}", fakes[0].url, fakes[1].url));
    desk.script(json!({"say": POINTS}));
    (desk, fakes)
}

#[test]
fn each_service_gives_five_sources_to_a_read_only_agent_within_its_limits() {
    let (desk, fakes) = desk("");
    let ways = [("TAVILY_API_KEY", "tvly-good"), ("BRAVE_API_KEY", "brave-good"), ("SEARXNG_URL", &fakes[2].url)];
    for (index, service) in ["tavily", "brave", "searxng"].into_iter().enumerate() {
        let mut chat = chat_with(&desk, &ways[index..]);
        chat.turn(&format!("Ask Codex to research passkeys & 패스키 token=abc123 {}", "at great length ".repeat(40)));
        let prompt = desk.nth_received("prompt", index);
        assert_eq!((&prompt["agent"], &prompt["mode"]), (&json!("codex"), &json!("read-only")));
        assert_has(&prompt["text"], &format!("Fact 5 from {service}."));
        let sources = chat.events().into_iter().find(|event| event["type"] == "sources").unwrap()["sources"].take();
        assert_eq!(sources.as_array().unwrap().len(), 5);
        assert_eq!(sources[0], json!({"title": "Q&A 1", "url": format!("https://{service}.example/1")}));
        assert_has(chat.texts("say").join(" "), "They replace passwords. They resist phishing. They sync.");
        let [call] = &fakes[index].calls()[..] else { panic!("{service} was not asked once") };
        assert_has(call.json["query"].as_str().unwrap_or(call.field("q")), "passkeys & 패스키 token=[redacted] at");
        chat.finish();
    }
}

#[test]
fn a_refusal_passes_on_to_the_next_service_and_at_last_to_the_agent() {
    let (desk, fakes) = desk("");
    let keys = [("TAVILY_API_KEY", "tvly-bad"), ("BRAVE_SEARCH_API_KEY", "bad"), ("SEARXNG_URL", &fakes[2].url)];
    let mut chat = chat_with(&desk, &keys);
    chat.turn("research passkeys");
    assert_has(shown(&chat, "note", "Tavily: HTTP 401, Unauthorized"), "Check TAVILY_API_KEY");
    assert_has(shown(&chat, "note", "Brave: HTTP 422"), "token is invalid");
    assert_has(&desk.nth_received("prompt", 0)["text"], "from searxng");

    fakes[0].plan((432, json!({"detail": {"error": "This request exceeds your plan's set usage limit."}})));
    fakes[1].plan((429, json!({"type": "ErrorResponse", "error": {"detail": "Request rate limit exceeded for plan"}})));
    fakes[2].plan((403, json!("<h1>Forbidden</h1>")));
    chat.turn("research webauthn");
    ["usage limit", "rate limit", "search.formats"].into_iter().for_each(|words| drop(shown(&chat, "note", words)));
    shown(&chat, "say", "The search failed");
    assert_has(&desk.nth_received("prompt", 1)["text"], "Use your web search tool");

    fakes[0].plan((200, json!("x".repeat(3 << 20))));
    fakes[1].plan((200, json!("")));
    fakes[2].plan((200, json!({"results": [], "unresponsive_engines": [["duckduckgo", "timeout"]]})));
    chat.turn("research FIDO");
    ["over 2 MB", "Check the address", "engines"].into_iter().for_each(|words| drop(shown(&chat, "note", words)));

    fakes[0].plan((200, json!({"results": []})));
    fakes[1].plan((200, json!({"type": "search", "query": {"original": "zzz"}})));
    fakes[2].plan((200, json!({"results": [{"url": "file:///etc/passwd"}, 7, {"title": null}]})));
    chat.turn("research zzz");
    shown(&chat, "say", "The search found nothing");
    assert_eq!((chat.texts("answer").len(), chat.texts("error").len()), (4, 0));
}

#[test]
fn a_named_service_is_the_only_one_asked_and_a_silent_one_is_given_up() {
    let (desk, fakes) = desk("service = 'brave'\ntimeout = 0.3\n");
    fakes[1].plan(NEVER);
    let mut chat = chat_with(&desk, &[("TAVILY_API_KEY", "tvly-good"), ("BRAVE_API_KEY", "brave-good")]);
    chat.turn("research passkeys");
    shown(&chat, "note", "Brave: no reply within 0.3 s");
    assert_eq!((chat.texts("answer").len(), fakes[0].calls().len()), (1, 0));
}

#[test]
fn a_slip_in_the_file_of_keys_is_not_taken_for_having_none() {
    let (desk, _fakes) = desk("");
    std::fs::write(desk.home.join("credentials.toml"), "TAVILY_API_KEY=tvly-good\n").unwrap();
    let mut chat = desk.chat();
    chat.turn("research passkeys");
    assert_has(shown(&chat, "note", "credentials.toml"), "line 1");
    assert_has(&desk.nth_received("prompt", 0)["text"], "Use your web search tool");
}

#[test]
fn looking_into_the_project_is_ordinary_work_and_ask_prints_sources() {
    let (desk, fakes) = desk("");
    let ask = |words| desk.command(&["ask", words]).env("TAVILY_API_KEY", "tvly-good").output().unwrap();
    assert!(ask("Look up where we parse the config").status.success());
    assert_eq!((&desk.nth_received("prompt", 0)["mode"], fakes[0].calls().len()), (&json!("default"), 0));
    let printed = String::from_utf8(ask("research passkeys").stdout).unwrap();
    assert_has(printed, &format!("{POINTS}\nQ&A 1 <https://tavily.example/1>\n"));
}
