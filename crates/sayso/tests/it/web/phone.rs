//! Running agents from a phone: the task list, the queue, review, attachments and the home screen.

use serde_json::json;

use super::browser::{Browser, in_both_browsers};
use super::relay::Relay;
use super::{NO_MODELS, Served};
use crate::desk::{Desk, GATE_OFF, assert_has, eventually};
use crate::rig::Rig;
use crate::tasks::commit_in;
use crate::undo::{make_repository, read};

const PICTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/front/web/page/icon.png");

fn tasks_of_every_project_are_listed_started_stopped_landed_and_discarded(browser: &Browser) {
    let desk = Desk::new(NO_MODELS);
    commit_in(&desk);
    let billing = desk.root.join("billing");
    std::fs::create_dir(&billing).unwrap();
    crate::tasks::git(&billing, &["init", "-q"]);
    crate::tasks::git(&billing, &["commit", "-q", "--allow-empty", "-m", "Begin"]);
    desk.output(&["project", "add", "billing", "../billing"]);
    desk.script(json!({"cases": [
        {"if": ["update the docs"], "edit": {"README.md": "new\n"}, "say": "The README is new."},
        {"if": ["fix the invoices"], "permission": "cargo test", "work": 600},
    ]}));
    let served = Served::start(&desk);
    let relay = Relay::to(served.port);
    let tab = browser.open(&served.link(relay.port));
    tab.reconnect();
    tab.click("#show-tasks");
    tab.enter("#new-task", "update the docs");
    tab.pick("#task-room", billing.to_str().unwrap());
    tab.enter("#new-task", "fix the invoices");
    let rows = ["billing › invoices", "needs you", "project › docs", "done", "billing", "idle", "project", "idle"];
    tab.shows("#task-list :is(b, .badge)", &rows);
    tab.shows(
        "#waiting, #task-list :nth-child(2) :is(.last, .facts)",
        &["1", "The README is new.", "Claude · 110 tokens"],
    );
    tab.assert_sound();

    // A stop reaches another project from here.
    tab.click("#task-list [value=stop]:not([hidden])");
    desk.nth_received("session/cancel", 0);
    tab.shows("#project, #task-list > :nth-child(-n+2) .badge", &["project", "done", "stopped"]);
    tab.click("#task-list [value=land]:not([hidden])");
    tab.click("#question button[value=confirm]");
    eventually("the landing", || read(&desk, "README.md").filter(|text| text == "new\n"));

    tab.click("#show-tasks");
    tab.shows("#task-list b", &["billing › invoices", "billing", "project"]);

    // A restart closes the other room, and a tap still leads to the very task.
    relay.cut();
    let served = served.restart(&desk);
    relay.mend_to(served.port);
    tab.wait_for("dispatchEvent(new Event('online')) && texts('#task-list b').length == 2");
    tab.click("#task-list .open");
    tab.shows("#project", &["billing › invoices"]);

    // It also gives the focus to the main task, which must not get a line that was written for this one.
    relay.cut();
    let served = served.restart(&desk);
    tab.enter("#text", "round the totals");
    relay.mend_to(served.port);
    tab.reconnect();
    tab.shows("#project, #text", &["billing", "round the totals"]);
    assert_has(tab.value("$('#problem').textContent"), "another task");
    assert!(!desk.prompts().concat().contains("round the totals"));

    tab.click("#show-tasks");
    tab.click("#task-list [value=discard]:not([hidden])");
    tab.click("#question button[value=confirm]");
    tab.wait_for("$('#project').textContent == 'billing' && !texts('#task-list b').join().includes('›')");
}

fn a_diff_is_reviewed_commented_on_and_undone_and_the_queue_takes_a_file_and_a_new_order(browser: &Browser) {
    let desk = Desk::new(NO_MODELS);
    commit_in(&desk);
    let long: String = (1..=400).map(|line| format!("let value_{line} = {};\n", "1 + ".repeat(30))).collect();
    desk.script(json!({"edit": {"long.rs": long, "main.rs": "one\nstop\n", "README.md": "new\n"}}));
    let served = Served::start(&desk);
    let tab = browser.open(&served.link(served.port));
    tab.resize(360, 640);
    tab.enter("#text", "rework the parser");
    served.nth("idle", 0);
    tab.click("#show-changes");
    tab.shows("#review[open] h2", &["README.md", "long.rs", "main.rs"]);
    tab.wait_for("$('#diff .row') && texts('#diff .row').length < 200");
    tab.pick("#pick-file", "2");
    tab.click("#diff section:last-child ins");
    tab.fill(".remark textarea", "Why not go on?");
    tab.assert_sound();
    // Each opening asks for the diff anew.
    tab.click("#close-review");
    tab.click("#show-changes");
    tab.shows("#review[open] #send-comments", &["Send comments (1)"]);
    tab.pick("#pick-file", "2");
    tab.click("#diff section:last-child .undo");
    tab.click("#question button[value=yes]");
    eventually("the undo", || read(&desk, "main.rs").filter(|text| text == "one\nmine\n"));
    assert_eq!(read(&desk, "README.md").unwrap(), "new\n");

    let gate = desk.root.join("gate");
    desk.script(json!({"edit": {"README.md": "newer\n"}, "until": gate}));
    tab.reload();
    tab.reconnect();
    tab.click(".changes .heading button");
    tab.click("#send-comments");
    desk.nth_received("prompt", 1);
    assert_has(&desk.prompts()[1], "main.rs, line 2:\n> stop\nWhy not go on?");

    desk.script(json!({}));
    for request in ["write the tests", "bump the version"] {
        tab.enter("#text", request);
    }
    let paste = "new ClipboardEvent('paste', { cancelable: true, clipboardData: new DataTransfer() })";
    assert_eq!(tab.value(&format!("$('#text').dispatchEvent({paste})")), true, "text cannot be pasted");
    tab.choose_file("#file", PICTURE.as_ref());
    tab.wait_for("$('#attached li:not([aria-busy])')");
    tab.enter("#text", "stop");
    tab.shows("#queued .text", &["write the tests", "bump the version", "stop"]);
    tab.assert_sound();
    tab.click("#queued :nth-child(3) [value=up]");
    tab.shows("#queued .text", &["write the tests", "stop", "bump the version"]);
    tab.click("#queued [value=cross]");
    tab.shows("#queued .text", &["stop", "bump the version"]);
    std::fs::write(gate, "").unwrap();
    let prompt = desk.nth_received("prompt", 2)["text"].as_str().unwrap().to_owned();
    let path = prompt.rsplit_once("read ").expect(&prompt).1.trim_end_matches(')');
    assert_eq!(std::fs::read(path).unwrap(), std::fs::read(PICTURE).unwrap());
    assert_has(&desk.nth_received("prompt", 3)["text"], "bump the version");

    // The first diff is out of date by now, and offers no undo.
    tab.wait_for("$('#state').hidden");
    tab.click(".changes .heading button");
    tab.wait_for("$('#review-note').textContent.includes('Newer work') && !$('#undo-turn').offsetParent");
    tab.click("#close-review");
    tab.click("#show-changes");
    tab.click("#undo-turn");
    tab.click("#question button[value=yes]");
    eventually("the undo", || read(&desk, "README.md").filter(|text| text == "new\n"));
}

#[test]
fn a_push_opens_its_question_in_its_project_and_the_page_can_be_installed() {
    let browser = Browser::chromium();
    let desk = Desk::new(NO_MODELS);
    let billing = desk.root.join("billing");
    std::fs::create_dir(&billing).unwrap();
    desk.output(&["project", "add", "billing", "../billing"]);
    let ntfy = crate::outside::ntfy_for(&desk);
    desk.configure(&(std::fs::read_to_string(desk.home.join("config.toml")).unwrap() + "question_after = 1\n"));
    desk.script(json!({"permission": "./deploy.sh", "work": 600}));
    let served = Served::start(&desk);
    let own = format!("http://127.0.0.1:{}/", served.port);
    let tab = browser.open(&format!("{own}#token={}", served.token));
    tab.pick("#pick-project", billing.to_str().unwrap());
    tab.shows("#project", &["billing"]);
    tab.enter("#text", "ship it");
    let link = ntfy.call(0).json["click"].as_str().unwrap().to_owned();
    assert!(link.starts_with(&own) && !link.contains("billing") && !link.contains(&served.token), "{link}");
    tab.pick("#pick-project", desk.project.to_str().unwrap());
    tab.shows("#project", &["project"]);

    let pushed = browser.open(&link);
    pushed.shows("#project, .asked:focus pre", &["billing", "./deploy.sh"]);
    pushed.click("#question button[value=no]");
    served.nth("resolved", 0);
    browser.open(&link).shows("#project, #problem", &["billing", "That question is no longer open."]);
    assert_eq!(tab.call("Page.getInstallabilityErrors", json!({})), json!({"installabilityErrors": []}));
    assert_eq!(tab.call("Page.getAppManifest", json!({}))["errors"], json!([]));
}

#[test]
#[ignore = "needs the real CLIs"]
fn real_claude_gets_a_photo_from_the_page_and_its_edit_is_approved_reviewed_and_undone_there() {
    let browser = Browser::chromium();
    let (desk, rig) = (Desk::bare(), Rig::real("claude"));
    desk.configure(&format!("{GATE_OFF}{NO_MODELS}"));
    make_repository(&rig.project, &desk.root.join("bin"));
    let file = rig.project.join("notes.txt");
    rig.script(json!({"write": file, "content": "hello\n", "say": "I wrote the notes."}));
    let served = Served::with(&desk, crate::real_agents::command(&desk, &rig, &["serve", "--listen", "0"]));
    let tab = browser.open(&served.link(served.port));
    tab.reconnect();
    tab.choose_file("#file", PICTURE.as_ref());
    tab.wait_for("$('#attached li:not([aria-busy])')");
    tab.enter("#text", "Write the notes from this photo.");
    tab.shows(".tool .badge, .asked ins", &["awaits approval", "+hello\n"]);
    tab.click("#question button[value=yes]");
    tab.shows("#log .prose, .tool > span", &["done", "I wrote the notes."]);
    assert_has(json!(rig.requests()), "image/png");
    served.nth("idle", 0);
    tab.click("#show-changes");
    tab.shows("#diff h2, #diff ins code", &["notes.txt", "+hello"]);
    tab.click("#undo-turn");
    tab.click("#question button[value=yes]");
    eventually("the undo", || (!file.exists()).then_some(()));
}

in_both_browsers! {
    tasks_of_every_project_are_listed_started_stopped_landed_and_discarded
    a_diff_is_reviewed_commented_on_and_undone_and_the_queue_takes_a_file_and_a_new_order
}
