use serde_json::json;

use super::{finish, running};
use crate::desk::{Desk, assert_has, eventually, json_lines};
use crate::devices::SoundServer;
use crate::sound::{REQUEST, floor, voice};
use crate::terminal::Terminal;

#[test]
#[ignore = "needs PulseAudio"]
fn the_microphone_closes_with_the_terminal_and_the_return_is_spoken() {
    let (_floor, desk) = (floor(), Desk::new("[speech]\ncues = false\n"));
    let server = SoundServer::start(&desk);
    let attach = |input| server.connect(desk.command(&["--input", input, "--events", "events.jsonl"]));
    let texts = |kind: &str| -> Vec<String> {
        let events = json_lines(&desk.project.join("events.jsonl")).into_iter();
        events.filter(|event| event["type"] == kind).map(|event| event["text"].to_string()).collect()
    };
    let question = json!({"if": ["ship it"], "permission": "./build.sh"});
    desk.script(json!({"until": desk.root.join("finish"), "say": "The parser is mended.", "cases": [question]}));

    let mut terminal = Terminal::ready(attach("headset"));
    server.speak(&voice(REQUEST));
    desk.nth_received("prompt", 0);
    terminal.type_in("after that, ship it");
    terminal.expect("1 queued");
    assert!(server.is_recorded());
    terminal.hang_up();
    eventually("the microphone to close", || (!server.is_recorded()).then_some(()));
    finish(&desk);
    eventually("the question", || texts("question").pop());
    server.speak(&voice("Yes."));
    assert_eq!(running(&desk)[0]["microphone"], "absent");

    let mut mistaken = Terminal::run(attach("banjo"));
    assert_eq!(mistaken.exit().code(), Some(1));
    assert_has(mistaken.text(), "Headset");

    let said_before = texts("say").len();
    let mut terminal = Terminal::ready(attach("headset"));
    let said = || texts("say").split_off(said_before).concat();
    eventually("the question to be read", || said().contains("Shall I let it").then_some(()));
    assert_eq!((texts("heard").len(), desk.received("permission").len()), (2, 0));
    eventually("a spoken no to count", || {
        terminal.text();
        server.speak(&voice("No."));
        desk.received("permission").pop()
    });
    eventually("the recap", || said().contains("While you were away, Claude finished").then_some(()));
}
