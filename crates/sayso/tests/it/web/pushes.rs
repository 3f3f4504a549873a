//! Pushes from a room that has a page.

use serde_json::json;

use super::socket::Socket;
use super::{NO_MODELS, Served};
use crate::desk::Desk;
use crate::outside::ntfy_for;

#[test]
fn a_push_waits_until_nobody_looks_and_links_to_the_page_without_its_token() {
    let desk = Desk::new(NO_MODELS);
    let ntfy = ntfy_for(&desk);
    let served = Served::start(&desk);
    let mut socket = Socket::join(&served, "tab=1");
    for (turn, (is_visible, answer)) in [(true, "Seen."), (false, "Unseen.")].into_iter().enumerate() {
        desk.script(json!({"say": answer}));
        socket.send(json!({"type": "visible", "on": is_visible}));
        socket.type_in(turn as u64 + 1, "fix the parser");
        socket.nth("idle", turn);
        // The room decides on a push just after it says "idle", and has done so once it answers this.
        desk.output(&["status"]);
    }
    let push = ntfy.call(0).json;
    assert_eq!(push["message"], "Unseen.");
    let link = push["click"].as_str().unwrap();
    assert!(link.contains(&format!(":{}", served.port)) && !link.contains(&served.token), "{link}");
}
