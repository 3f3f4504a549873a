//! "Run the tests and fix what fails", by voice, with a real agent whose model searches, delegates and reports later.

use std::fs;

use serde_json::json;

use crate::desk::{Desk, GATE_OFF, assert_has, eventually};
use crate::real_agents::command;
use crate::rig::Rig;
use crate::sound::{Call, assert_heard, floor, voice};

const REQUEST: &str = "Run the tests and fix what fails.";
const ANSWER: &str = "The total ignored discounts. That is fixed, and every test passes now.";
/// It runs until the test lets it finish.
const TESTS: &str = "until [ -e .git/finish ]; do sleep 0.1; done";

fn allow(call: &mut Call, action: &str, outcome: &str) {
    let question = call.session.expect("question");
    assert_has(&question["text"], action);
    let text = question["text"].as_str().unwrap();
    call.hear_out(text.rsplit(". ").next().unwrap());
    assert_eq!(call.answer("Yes."), outcome);
}

fn tests_are_running(rig: &Rig) -> bool {
    let listing = std::process::Command::new("ps").args(["-A", "-ww", "-o", "args="]).output().unwrap();
    String::from_utf8_lossy(&listing.stdout).contains(rig.project.join("check.sh").to_str().unwrap())
}

fn the_main_job(desk: Desk, agent: &str) {
    let _floor = floor();
    let rig = Rig::real(agent);
    desk.configure(&format!("{GATE_OFF}[speech]\ncues = false\n"));
    let file = |name: &str| rig.project.join(name);
    fs::write(file("check.sh"), TESTS).unwrap();
    fs::write(file("cart.txt"), "discount ignored\n").unwrap();
    crate::undo::make_repository(&rig.project, &desk.root.join("bin"));
    let tests = json!({"shell": format!("sh {}", file("check.sh").display()), "background": true});
    let helper = json!({"steps": [{"write": file("notes.txt"), "delay": 1}], "say": "Noted."});
    // The sub-agent's report comes within the turn, and the end of the tests after it.
    let reported = json!({"if": ["Noted."], "say": "The tests are still running."});
    let later = json!({"cases": [reported, {"if": [], "write": file("fix.txt"), "say": ANSWER}]});
    let steps = json!([{"search": "discount"}, tests, {"delegate": helper}]);
    let job = json!({"steps": steps, "say": "A helper is on it.", "later": later});
    rig.script(job.clone());
    let mut call = Call::with(&desk, command(&desk, &rig, &["talk", "--pipe"]), 0.0);

    call.speak(&voice(REQUEST));
    allow(&mut call, "check.sh", "yes");
    allow(&mut call, "notes.txt", "routine");
    call.session.expect("idle");
    assert!(tests_are_running(&rig));
    fs::write(file(".git/finish"), "").unwrap();
    // What the task was granted holds for the work that it takes up again.
    call.session.expect("idle");
    assert!(file("fix.txt").exists());
    assert_heard(call.played(), ANSWER);
    assert_eq!(call.session.texts("question").len(), 2);
    assert!(rig.requests().iter().any(|request| request["body"].to_string().contains("discount ignored")));

    // If it is misheard it goes to the agent, which must not start the job again.
    rig.script(json!({"say": "Pardon me."}));
    call.insist("Revert your last change.", |session| session.texts("question").len() > 2);
    assert_has(&call.session.expect("question")["text"], "I'd delete fix.txt and notes.txt.");
    call.hear_out("Shall I?");
    assert_eq!(call.answer("Yes."), "yes");
    call.session.expect("idle");
    assert!(!file("fix.txt").exists() && !file("notes.txt").exists());
    eventually("the undone task's tests to end", || (!tests_are_running(&rig)).then_some(()));

    // The same again, stopped while the tests run and the sub-agent is about to write.
    let _ = fs::remove_file(file(".git/finish"));
    rig.script(job);
    call.speak(&voice(REQUEST));
    allow(&mut call, "check.sh", "yes");
    assert_has(&call.session.expect("question")["text"], "notes.txt");
    assert!(tests_are_running(&rig));
    call.insist("Stop working.", |session| session.texts("say").iter().any(|said| said == "Stopped."));
    call.session.expect("idle");
    assert!(!tests_are_running(&rig) && !file("notes.txt").exists());
}

#[test]
#[ignore = "needs the real CLIs"]
fn real_claude_in_a_home_of_the_first_release() {
    the_main_job(crate::old_home::lay_out("0.1.0", "shop"), "claude");
}

#[test]
#[ignore = "needs the real CLIs"]
fn real_codex() {
    the_main_job(Desk::bare(), "codex");
}

#[test]
#[ignore = "needs the real CLIs"]
fn real_opencode() {
    the_main_job(Desk::bare(), "opencode");
}
