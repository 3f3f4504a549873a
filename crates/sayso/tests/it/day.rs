//! What a working day needs of the host: real diffs, stored spending, screenshots, and the agents' own commands.

use std::fs;
use std::process::Stdio;

use serde_json::json;

use crate::desk::{Desk, GATE_OFF, Session, assert_has};
use crate::real_agents::command;
use crate::rig::Rig;

/// A PNG of one pixel.
const PIXEL: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\0\0\0\0:~\x9bU\0\0\0\nIDATx\x9cc`\0\0\0\x02\0\x01H\xaf\xa4q\0\0\0\0IEND\xaeB`\x82";

/// All that is said in reply.
fn said(chat: &mut Session, line: &str) -> String {
    let before = chat.texts("say").len();
    chat.turn(line);
    chat.texts("say")[before..].join(" ")
}

#[test]
fn a_days_changes_are_walked_and_one_file_is_undone() {
    let desk = Desk::new("");
    let file = |name: &str| desk.project.join(name);
    fs::write(file("cart.py"), "def total(items):\n    return 0\n").unwrap();
    crate::undo::make_repository(&desk.project, &desk.root.join("bin"));
    let mut chat = desk.chat();
    for (name, content) in [("cart.py", "def total(items):\n    return sum(items)\n"), ("notes.md", "A note\n")] {
        desk.script(json!({"edit": {name: content}, "say": "Done."}));
        chat.turn(&format!("mend {name}"));
    }
    assert_has(said(&mut chat, "read me the diff"), "A new file, notes.md.");
    assert_has(said(&mut chat, "what changed on this branch?"), "2 files changed.");
    assert_has(said(&mut chat, "what changed today?"), "cart.py. In total.");
    assert_has(chat.asked("undo just this file"), "I'd restore cart.py.");
    chat.turn("yes");
    assert_has(fs::read_to_string(file("cart.py")).unwrap(), "return 0");
    assert!(file("notes.md").exists());
    assert_eq!(desk.prompts().len(), 2);
}

#[test]
fn spending_is_added_up_across_a_restart() {
    let desk = Desk::new("");
    let mut chat = desk.chat();
    assert_has(said(&mut chat, "how much have I spent?"), "No agent has reported");
    chat.turn("look at the cart");
    chat.finish();
    let mut chat = desk.chat();
    chat.turn("look again");
    assert_has(said(&mut chat, "how much have I spent today?"), "About 220 tokens today");
}

fn own_commands_context_screenshots_and_failures(agent: &str) {
    let (desk, rig) = (Desk::bare(), Rig::real(agent));
    desk.configure(GATE_OFF);
    crate::undo::make_repository(&rig.project, &desk.root.join("bin"));
    rig.configure("Desktop/holiday.png", "");
    fs::write(rig.home.join("Desktop/Screenshot 1.png"), PIXEL).unwrap();
    let mut chat = desk.start(command(&desk, &rig, &["chat"]), Stdio::null());
    let bodies = || rig.requests().iter().map(|request| request["body"].to_string()).collect::<String>();

    assert_has(said(&mut chat, "look at my last screenshot"), "Attaching Screenshot 1.png");
    assert_has(bodies(), "iVBORw0KGgo");
    assert_has(said(&mut chat, "how full is the context?"), "percent full");

    fs::write(
        rig.project.join("test_cart.py"),
        "import unittest\nclass T(unittest.TestCase):\n def test(s): s.fail()\n",
    )
    .unwrap();
    rig.script(json!({"shell": "python3 -m unittest 2>&1 | tail -5", "say": "All tests pass."}));
    chat.asked("run the tests");
    assert_has(said(&mut chat, "yes"), "All tests pass. The last test run failed.");

    rig.script(json!({"say": "The model was asked."}));
    if agent == "claude" {
        chat.turn("/context");
        assert_has(chat.texts("answer").last().unwrap(), "Context Usage");
    }
    for line in ["/review", "/compact"] {
        let asked = rig.requests().len();
        assert!(!said(&mut chat, line).contains("lists no command"), "{line}");
        assert!(rig.requests().len() > asked, "{line}");
    }
    assert!(!bodies().contains("The user says: /"));
    assert_has(said(&mut chat, "and one more thing"), "The model was asked.");
    assert_eq!(chat.events().iter().filter(|event| event["type"] == "error").count(), 0, "{:#?}", chat.events());
}

#[test]
#[ignore = "needs the real CLIs"]
fn real_claude() {
    own_commands_context_screenshots_and_failures("claude");
}

#[test]
#[ignore = "needs the real CLIs"]
fn real_codex() {
    own_commands_context_screenshots_and_failures("codex");
}
