//! Work that waits is not lost: behind other words, or in a second room that has ended.

use std::fs;

use serde_json::json;

use crate::desk::{Desk, Session, assert_has};
use crate::team::{CHECK, TASK, as_edit, assert_goes_on_from_board, cast, make_repository};

/// Returns once the agent is at it. It ends only when it is stopped.
fn begin_endless(desk: &Desk, chat: &mut Session, request: &str) {
    desk.script(json!({"commands": ["ls"], "work": 600}));
    chat.type_in(request);
    chat.expect("tool");
    desk.script(json!({}));
}

fn queue(chat: &mut Session, request: &str) {
    chat.type_in(request);
    while !chat.expect("say")["text"].as_str().unwrap().contains("queued") {}
}

/// Another room of the directory must be open.
fn leave_queue_in_second_room(desk: &Desk, request: &str) {
    let mut second = desk.chat();
    begin_endless(desk, &mut second, "count the orders");
    queue(&mut second, request);
    second.turn("stop");
    assert!(second.finish().success());
    assert_has(second.texts("note").concat(), "Start sayso here again");
}

/// What the room offered as it opened, one request to a line.
fn offered(chat: &mut Session) -> Vec<String> {
    chat.type_in("status");
    chat.expect("heard");
    let questions = chat.events().into_iter().filter(|event| event["type"] == "question");
    questions.filter_map(|question| question["detail"].as_str().map(str::to_owned)).collect()
}

fn open_plan(desk: &Desk, chat: &mut Session, request: &str, step: &str) {
    desk.script(json!({"say": format!("PLAN_BEGIN\n1. {step}\nPLAN_END")}));
    chat.asked(&format!("/plan {request}"));
    desk.script(json!({}));
}

/// Kills the room in the run's second round.
fn leave_team_run(desk: &Desk, mut chat: Session, task: &str) {
    fs::write(desk.project.join("deploy.sh"), "echo nothing\n").unwrap();
    desk.script(cast(as_edit("goodbye"), json!({"commands": ["ls"], "work": 600})));
    chat.type_in(&format!("/team {task}"));
    chat.expect("tool");
    chat.kill_9();
}

fn assert_team_goes_on(desk: &Desk, task: &str) {
    let mut chat = desk.chat();
    assert_eq!(offered(&mut chat), [task]);
    assert_goes_on_from_board(desk, &mut chat, "yes");
    assert!(chat.finish().success());
}

fn team_desk() -> Desk {
    let desk = Desk::new("");
    make_repository(&desk);
    desk.output(&["project", "check", CHECK]);
    desk
}

#[test]
fn a_failed_task_is_taken_up_after_a_question_that_was_stopped() {
    let desk = Desk::new("");
    let mut chat = desk.chat();
    desk.script(json!({"fail": "it broke"}));
    chat.turn("migrate the database");
    begin_endless(&desk, &mut chat, "what went wrong with the schema?");
    chat.turn("stop");
    chat.turn("go on");
    assert_has(&desk.prompts()[2], "migrate the database");
    chat.turn("go on");
    assert_has(&desk.prompts()[3], "what went wrong with the schema?");
}

#[test]
fn scratch_that_takes_back_the_running_request_and_not_a_queued_one_that_begins_alike() {
    let desk = Desk::new("");
    let mut chat = desk.chat();
    begin_endless(&desk, &mut chat, "fix the build");
    queue(&mut chat, "run the tests and fix them");
    chat.turn("stop");
    begin_endless(&desk, &mut chat, "run the tests");
    chat.type_in("scratch that");
    chat.type_in("what's in the queue");
    chat.expect("heard");
    chat.expect("heard");
    assert_has(&chat.expect("say")["text"], "One request");
    desk.nth_received("session/cancel", 1);
    chat.turn("go on");
    assert_has(desk.nth_received("prompt", 2), "run the tests and fix them");
}

#[test]
fn a_second_rooms_queue_is_offered_at_the_next_start_whether_or_not_the_first_is_still_open() {
    for is_first_open in [false, true] {
        let desk = Desk::new("");
        let mut first = desk.chat();
        leave_queue_in_second_room(&desk, "sort the invoices");
        if !is_first_open {
            first.finish();
        }
        let mut next = desk.chat();
        assert_eq!(offered(&mut next), ["sort the invoices"]);
        next.turn("yes");
        assert_has(desk.nth_received("prompt", 1), "sort the invoices");
        next.finish();
        assert_eq!(offered(&mut desk.chat()), [""; 0]);
    }
}

#[test]
fn an_offer_that_is_left_unanswered_comes_again() {
    let desk = Desk::new("");
    let _first = desk.chat();
    leave_queue_in_second_room(&desk, "sort the invoices");
    for _ in 0..2 {
        assert_eq!(offered(&mut desk.chat()), ["sort the invoices"]);
    }
}

#[test]
fn a_second_room_that_is_running_keeps_its_work() {
    let desk = Desk::new("");
    let (mut first, mut second) = (desk.chat(), desk.chat());
    begin_endless(&desk, &mut second, "count the orders");
    queue(&mut second, "sort the invoices");
    first.finish();
    assert_eq!(offered(&mut desk.chat()), [""; 0]);
    second.kill_9();
    assert_eq!(offered(&mut desk.chat()), ["count the orders\nsort the invoices"]);
}

#[test]
fn of_rooms_that_start_together_exactly_one_offers_a_request() {
    let desk = Desk::new("");
    let mut first = desk.chat();
    leave_queue_in_second_room(&desk, "sort the invoices");
    first.finish();
    let mut chats =
        std::thread::scope(|scope| [(); 4].map(|()| scope.spawn(|| desk.chat())).map(|chat| chat.join().unwrap()));
    assert_eq!(Vec::from_iter(chats.iter_mut().flat_map(offered)), ["sort the invoices"]);
}

#[test]
fn a_second_rooms_plan_is_offered_once_the_first_rooms_own_is_settled() {
    let desk = Desk::new("");
    let (mut first, mut second) = (desk.chat(), desk.chat());
    open_plan(&desk, &mut first, "add a cache", "Write the cache");
    open_plan(&desk, &mut second, "add an index", "Write the index");
    drop((first, second));
    for step in ["Write the cache", "Write the index"] {
        let mut chat = desk.chat();
        chat.question();
        chat.turn("approve");
        assert_has(desk.prompts().pop().unwrap(), step);
    }
}

#[test]
fn one_rooms_plan_never_displaces_the_others_unfinished_request() {
    for planner in [0, 1] {
        let desk = Desk::new("");
        let mut rooms = [desk.chat(), desk.chat()];
        open_plan(&desk, &mut rooms[planner], "add a cache", "Write the cache");
        begin_endless(&desk, &mut rooms[1 - planner], "count the orders");
        drop(rooms);
        for room in [0, 1] {
            let mut chat = desk.chat();
            chat.question();
            chat.turn("go ahead");
            assert_has(
                desk.prompts().pop().unwrap(),
                if room == planner { "Write the cache" } else { "count the orders" },
            );
        }
    }
}

#[test]
fn a_second_rooms_team_goes_on_from_its_board_although_the_first_has_a_stopped_run() {
    let desk = team_desk();
    let mut first = desk.chat();
    begin_endless(&desk, &mut first, "/team add a cache");
    first.turn("stop");
    leave_team_run(&desk, desk.chat(), TASK);
    first.finish();
    assert_team_goes_on(&desk, TASK);
}

#[test]
fn when_both_rooms_left_a_team_at_work_each_goes_on_from_its_own_board() {
    let desk = team_desk();
    let (first, second) = (desk.chat(), desk.chat());
    leave_team_run(&desk, first, TASK);
    leave_team_run(&desk, second, "have it greet the user");
    assert_team_goes_on(&desk, TASK);
    assert_team_goes_on(&desk, "have it greet the user");
}
