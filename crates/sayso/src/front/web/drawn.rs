//! Events and drafts as the page gets them: fit to show, and with what it needs to draw them.

use sayso_core::screen::Draft;
use serde_json::{Value, json};

use super::{Site, markup, risks};

/// The public event, with the `markup` of its Markdown or the `parts` of its destructive command.
pub fn event(site: &Site, json: &str) -> Value {
    let mut event: Value = serde_json::from_str(json).unwrap_or_default();
    site.fit_all(&mut event);
    let text = |field: &str| event[field].as_str().unwrap_or_default();
    let (name, added) = match (text("type"), text("kind")) {
        ("answer" | "cut_short", _) => ("markup", json!(markup::of_reply(text("text")))),
        ("board", kind) if kind != "check" => ("markup", json!(markup::of_reply(text("content")))),
        ("question", "permission") if event["options"][0]["id"] == "confirm" => {
            ("parts", json!(risks::parts(text("detail"))))
        }
        _ => return event,
    };
    event[name] = added;
    event
}

/// Markdown cannot be drawn piece by piece, so a draft is always sent whole.
pub fn draft(site: &Site, Draft { task, turn, agent, text }: &Draft, is_paused: bool) -> Value {
    // An unfinished word may be half a secret, which the filter would not know.
    let is_whole = is_paused || !site.reach.is_remote() || text.ends_with(['.', '?', '!', ':']);
    let shown = if is_whole { text.as_str() } else { text.trim_end_matches(|letter: char| letter.is_ascii_graphic()) };
    json!({ "task": task.if_side(), "turn": turn, "agent": agent, "markup": markup::of_reply(&site.fit_to_show(shown)) })
}
