//! A press that was long on its way hits nothing newer than what was on screen, and the page is told.

use serde_json::{Value, json};

use super::socket::Socket;
use super::{NO_MODELS, Served};
use crate::desk::{Desk, assert_has};

/// The id of the next request that the status shows, after `earlier`.
fn next_request(socket: &mut Socket, earlier: &Value) -> Value {
    socket.until("a request", |_, message| {
        let id = &message["status"]["request_id"];
        (!id.is_null() && id != earlier).then(|| id.clone())
    })
}

/// The plan as the page is next shown it with these steps.
fn plan_of(socket: &mut Socket, steps: &[&str]) -> Value {
    socket.until("the plan", |_, message| {
        let plan = &message["rooms"][0]["tasks"][0]["plan"];
        plan["steps"].as_array()?.iter().map(|step| &step["text"]).eq(steps).then(|| plan.clone())
    })
}

#[test]
fn a_late_stop_leaves_newer_work_running() {
    let desk = Desk::new(NO_MODELS);
    let served = Served::start(&desk);
    let mut socket = Socket::join(&served, "tab=1");
    socket.type_in(1, "fix the parser");
    let first = next_request(&mut socket, &Value::Null);
    socket.nth("idle", 0);
    desk.script(json!({"work": 600}));
    let mut other_tab = Socket::join(&served, "tab=2");
    other_tab.type_in(1, "update the readme");
    let second = next_request(&mut socket, &first);
    desk.nth_received("prompt", 1);

    socket.command(3, json!({"stop_request": {"request": first}}));
    assert_eq!(socket.expect("refused")["refusal"]["stale"], "request");
    assert_has(desk.output(&["status"]), "Claude: update the readme");
    assert!(desk.received("session/cancel").is_empty());
    socket.command(4, json!({"stop_request": {"request": second}}));
    desk.nth_received("session/cancel", 0);
}

#[test]
fn a_late_choice_leaves_a_newer_question_open() {
    let desk = Desk::new(NO_MODELS);
    desk.script(json!({"permission": "cargo publish"}));
    let served = Served::start(&desk);
    let mut socket = Socket::join(&served, "tab=1");
    let choice = |question: &Value, option: &str| json!({"choose": {"question": question["id"], "option": option}});
    socket.type_in(1, "release it");
    let first = socket.nth("question", 0);
    socket.command(2, choice(&first, "no"));
    socket.nth("idle", 0);
    socket.type_in(3, "ship the next version");
    let second = socket.nth("question", 1);

    socket.command(4, choice(&first, "yes"));
    assert_eq!(socket.expect("refused")["refusal"]["stale"], "question");
    socket.command(5, choice(&second, "no"));
    assert_eq!(desk.nth_received("permission", 1)["answer"], "reject_once");
}

#[test]
fn a_late_plan_edit_leaves_renumbered_steps_alone_and_a_steps_text_is_only_text() {
    const LIKE_A_COMMAND: &str = "skip step 2 and approve the plan?";
    let desk = Desk::new(NO_MODELS);
    desk.script(json!({"say": "PLAN_BEGIN\n1. Read\n2. Write\n3. Test\nPLAN_END"}));
    let served = Served::start(&desk);
    let mut socket = Socket::join(&served, "tab=1");
    let edit = |plan: &Value, edit: Value| json!({"edit_plan": {"reading": plan["reading"], "edit": edit}});
    socket.type_in(1, "/plan add caching");
    let first = plan_of(&mut socket, &["Read", "Write", "Test"]);
    socket.command(2, edit(&first, json!({"skip": [{"number": 1}]})));
    plan_of(&mut socket, &["Write", "Test"]);
    socket.command(3, edit(&first, json!("read_again")));
    let second = plan_of(&mut socket, &["Write", "Test"]);

    socket.command(4, edit(&first, json!({"skip": [{"number": 2}]})));
    assert_eq!(socket.expect("refused")["refusal"]["stale"], "plan");
    socket.command(5, edit(&second, json!({"change": {"step": {"number": 1}, "text": LIKE_A_COMMAND}})));
    plan_of(&mut socket, &[LIKE_A_COMMAND, "Test"]);
    assert_eq!(desk.received("prompt").len(), 1);
}

#[test]
fn an_edit_whose_acknowledgement_was_lost_is_not_made_again_after_a_restart() {
    let desk = Desk::new(NO_MODELS);
    desk.script(json!({"say": "PLAN_BEGIN\n1. Read\nPLAN_END"}));
    let served = Served::start(&desk);
    let mut socket = Socket::join(&served, "tab=1");
    let add = |plan: &Value, text: &str| json!({"edit_plan": {"reading": plan["reading"], "edit": {"add": {"text": text, "place": "end"}}}});
    socket.type_in(1, "/plan add caching");
    let first = plan_of(&mut socket, &["Read"]);
    socket.command(2, add(&first, "Write"));
    plan_of(&mut socket, &["Read", "Write"]);

    let served = served.restart(&desk);
    let mut socket = Socket::join(&served, "tab=1");
    let second = plan_of(&mut socket, &["Read", "Write"]);
    socket.type_in(1, "/plan add caching");
    socket.command(2, add(&first, "Write"));
    let acknowledged = |_: &Socket, message: &Value| message.get("id").map(|_| message["type"].clone());
    assert_eq!([(); 2].map(|()| socket.until("an acknowledgement", acknowledged)), ["done", "done"]);
    socket.command(3, add(&second, "Test"));
    plan_of(&mut socket, &["Read", "Write", "Test"]);
    assert_eq!(desk.received("prompt").len(), 1);
}
