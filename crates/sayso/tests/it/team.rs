//! A team, with a real repository, a real check command and the real store.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::desk::{Desk, GATE_OFF, Session, assert_has, eventually, wait_for_end_of};
use crate::rig::Rig;

pub const TASK: &str = "make the deploy script print hello";
pub const CHECK: &str = "sh deploy.sh; test \"$(sh deploy.sh)\" = hello";
const ROLES: [&str; 3] = ["You are the architect", "You are the developer", "You are the verifier"];

fn program(name: &str) -> PathBuf {
    let path = std::env::var_os("PATH").unwrap();
    std::env::split_paths(&path).map(|folder| folder.join(name)).find(|it| it.exists()).unwrap()
}

fn repository(settings: &str) -> Desk {
    let desk = Desk::new(settings);
    make_repository(&desk);
    desk
}

pub fn make_repository(desk: &Desk) {
    let _ = std::os::unix::fs::symlink(program("git"), desk.root.join("bin/git"));
    assert!(Command::new("git").args(["init", "-q"]).current_dir(&desk.project).status().unwrap().success());
    fs::write(desk.project.join("deploy.sh"), "echo nothing\n").unwrap();
}

fn as_diff(old: &str, new: &str) -> Value {
    let patch = format!("--- a/deploy.sh\n+++ b/deploy.sh\n@@ -1 +1 @@\n-echo {old}\n+echo {new}\n");
    json!({"say": format!("It prints {new}.\n\n```diff\n{patch}```")})
}

pub fn as_edit(word: &str) -> Value {
    json!({"say": format!("It prints {word}."), "write": {"deploy.sh": format!("echo {word}\n")}})
}

/// The verifier passes only a diff and a check that are both right, so the real ones must have reached it.
pub fn cast(first: Value, second: Value) -> Value {
    let case = |signs: &[&str], mut script: Value| {
        script["if"] = json!(signs);
        script
    };
    json!({"cases": [
        case(&[ROLES[2], "+echo hello", "[exit status 0]"], json!({"say": "It prints hello.\n\nVERDICT: PASS"})),
        case(&[ROLES[2]], json!({"say": "It prints something else.\n\nVERDICT: FAIL"})),
        case(&[ROLES[0]], json!({"say": format!("It must print hello.\n\nCHECK_COMMAND: {CHECK}")})),
        case(&["VERDICT: FAIL"], second),
        case(&[], first),
    ]})
}

pub fn board(desk: &Desk, directory: &Path) -> Vec<Value> {
    let exported = desk.command(&["board", "--json"]).current_dir(directory).output().unwrap().stdout;
    String::from_utf8(exported).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn kinds(board: &[Value]) -> String {
    board.iter().map(|entry| entry["kind"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

/// After these words a run that was cut short in its second round needs only its developer and its verifier.
pub fn assert_goes_on_from_board(desk: &Desk, chat: &mut Session, words: &str) {
    desk.script(cast(json!({}), as_edit("hello")));
    let earlier = desk.prompts().len();
    chat.type_in(words);
    assert_has(&chat.expect("answer")["text"], "passed verification");
    let prompts = desk.prompts().split_off(earlier);
    assert_eq!(prompts.len(), 2, "{prompts:#?}");
    // The diff is still the one from before the first attempt.
    assert_has(&prompts[1], "-echo nothing");
}

#[test]
fn ask_runs_a_team_and_its_board_can_be_read_and_exported_afterwards() {
    let desk = repository("");
    assert_has(desk.complaint(&["board"]), "no team has worked");
    desk.script(cast(as_edit("goodbye"), as_edit("hello")));
    assert_has(desk.output(&["project", "check", CHECK]), CHECK);

    assert_has(desk.output(&["ask", "--team", TASK]), "passed verification in round 2");
    let entries = board(&desk, &desk.project);
    assert_eq!(kinds(&entries), "task design result check fail result check pass ending");
    assert_eq!(entries[3]["content"], format!("$ {CHECK}\ngoodbye\n[exit status 1]"));
    assert_eq!((&entries[4]["from"], &entries[4]["to"]), (&json!("verifier"), &json!("developer")));
    assert_has(desk.output(&["board"]), "verifier → developer (fail)\nIt prints something else.");
    assert_has(desk.output(&["board", "--list"]), "passed");
    assert_has(desk.complaint(&["board", "7"]), "no run 7");

    let prompts = desk.received("prompt");
    let modes: Vec<_> = prompts.iter().map(|prompt| prompt["mode"].as_str().unwrap()).collect();
    assert_eq!(modes, ["read-only", "default", "read-only", "default", "read-only"]);
    let sessions: std::collections::BTreeSet<_> = prompts.iter().map(|it| it["session"].to_string()).collect();
    assert_eq!((sessions.len(), &prompts[1]["session"]), (4, &prompts[3]["session"]));
}

#[test]
fn ask_runs_no_check_that_was_not_approved_fails_unless_the_work_passes_and_can_resume() {
    let desk = repository("[team]\nrounds = 1\n");
    desk.script(cast(as_edit("hello"), json!({})));
    let complaint = desk.complaint(&["ask", "--team", TASK]);
    assert!(complaint.contains("still fails after one round") && complaint.contains("ask --resume"), "{complaint}");
    let entries = board(&desk, &desk.project);
    assert_eq!(entries[3]["content"], "No check command was run.");
    assert_eq!(entries.last().unwrap()["content"], "out_of_rounds");

    desk.output(&["project", "check", CHECK]);
    fs::write(desk.project.join("notes"), "written in between\n").unwrap();
    assert_has(desk.output(&["ask", "--resume"]), "passed verification");
    let shown = desk.received("prompt").last().unwrap()["text"].to_string();
    assert!(shown.contains("-echo nothing") && !shown.contains("in between"), "{shown}");
    assert_eq!(kinds(&board(&desk, &desk.project)), "task design result check fail ending result check pass ending");
    assert_has(desk.complaint(&["ask", "--resume", "1"]), "nothing to resume");
}

#[test]
fn ask_fails_if_the_verifier_passes_over_a_failing_check_or_only_a_plan_comes_back() {
    let desk = repository("");
    desk.script(json!({"say": "VERDICT: PASS"}));
    desk.output(&["project", "check", CHECK]);
    let output = desk.run(&["ask", "--team", TASK]);
    assert_has(String::from_utf8_lossy(&output.stderr), "the project's check did not succeed");
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(board(&desk, &desk.project).last().unwrap()["content"], "check_failed");

    desk.script(cast(as_edit("hello"), json!({})));
    assert_has(desk.output(&["ask", "--resume"]), "passed verification");

    desk.script(json!({"say": "Here is a plan.\nPLAN_BEGIN\n1. Print it\nPLAN_END"}));
    assert_eq!(desk.run(&["ask", "--team", &format!("/plan {TASK}")]).status.code(), Some(1));
}

#[test]
fn a_diff_to_an_ignored_file_waits_for_leave_and_the_verifier_is_told_its_name_alone() {
    let desk = repository("delegate = true\n");
    fs::write(desk.project.join(".gitignore"), "deploy.sh\n").unwrap();
    desk.output(&["project", "check", "true"]);
    desk.script(cast(json!({"say": "I left it."}), json!({"work": 600})));
    fs::write(desk.home.join("codex.json"), as_diff("nothing", "private").to_string()).unwrap();
    let content = || fs::read_to_string(desk.project.join("deploy.sh")).unwrap();
    let unattended = desk.run(&["ask", TASK]);
    assert_has(String::from_utf8_lossy(&unattended.stderr), "so Claude takes over");
    assert_eq!(content(), "echo nothing\n");

    let mut chat = desk.chat();
    chat.type_in(&format!("/team {TASK}"));
    assert_has(
        &chat.expect("question")["text"],
        "No diff would show that for deploy.sh, and undo might not take it back.",
    );
    assert_eq!(content(), "echo nothing\n");
    chat.type_in("yes");
    let prompts = || desk.received("prompt").into_iter().map(|prompt| prompt["text"].to_string());
    let shown = eventually("the verifier", || prompts().find(|text| text.contains(ROLES[2])));
    assert!(shown.contains("[Changed, but ignored or too large: deploy.sh]") && !shown.contains("private"), "{shown}");
    assert_eq!(content(), "echo private\n");
}

#[test]
fn a_whole_run_is_undone_in_one_step_and_its_patches_explain_their_files() {
    let desk = repository("delegate = true\n");
    desk.output(&["project", "check", CHECK]);
    desk.script(cast(as_diff("nothing", "goodbye"), as_diff("goodbye", "hello")));
    assert_has(desk.output(&["ask", "--team", TASK]), "round 2");

    let mut session = desk.chat();
    session.type_in("undo that");
    assert_has(&session.expect("question")["text"], "print hello. I'd restore deploy.sh.");
    session.turn("yes");
    assert_eq!(fs::read_to_string(desk.project.join("deploy.sh")).unwrap(), "echo nothing\n");
}

#[test]
fn a_delegates_diff_is_applied_and_one_that_does_not_apply_falls_back() {
    let desk = repository("delegate = true\n");
    desk.output(&["project", "check", CHECK]);
    desk.script(cast(json!({}), as_edit("hello")));
    let codex = cast(as_diff("nothing", "goodbye"), as_diff("what is not there", "hello"));
    fs::write(desk.home.join("codex.json"), codex.to_string()).unwrap();

    let output = desk.run(&["ask", "--team", TASK]);
    assert_has(String::from_utf8_lossy(&output.stderr), "Codex's diff doesn't apply, so Claude takes over.");
    assert!(output.status.success());
    let entries = board(&desk, &desk.project);
    assert_eq!(kinds(&entries), "task design result check fail fallback result check pass ending");
    assert_has(&entries[3]["content"], "goodbye");
    assert!(desk.received("prompt").iter().filter(|it| it["agent"] == "codex").all(|it| it["mode"] == "read-only"));
}

#[test]
fn a_run_goes_on_from_its_board_after_a_crash() {
    let desk = repository("");
    desk.script(cast(as_edit("goodbye"), json!({"work": 600})));
    let mut chat = desk.chat();
    chat.type_in(&format!("/team {TASK}"));
    let question = chat.expect("question");
    assert_eq!(question["detail"], CHECK);
    chat.type_in(question["options"][0]["id"].as_str().unwrap());
    desk.nth_received("prompt", 3);
    assert_has(desk.complaint(&["ask", "--resume"]), "a sayso that is running");
    chat.kill_9();

    desk.script(cast(json!({}), as_edit("hello")));
    let mut chat = desk.chat();
    assert_has(&chat.expect("question")["text"], TASK);
    chat.type_in("yes");
    assert_has(&chat.expect("answer")["text"], "round 2");
    assert_eq!(kinds(&board(&desk, &desk.project)), "task design result check fail result check pass ending");
    // The diff is still the one from before the first attempt.
    assert_has(&desk.received("prompt").last().unwrap()["text"], "-echo nothing");
}

#[test]
fn a_check_ends_with_all_that_it_started_when_it_is_stopped_or_sayso_dies() {
    for by_crash in [false, true] {
        let desk = repository("");
        desk.script(cast(as_edit("hello"), json!({})));
        desk.output(&["project", "check", "(trap '' TERM; exec sleep 600) & echo $! > ../child; wait"]);
        let mut chat = desk.chat();
        chat.type_in(&format!("/team {TASK}"));
        let written = || fs::read_to_string(desk.root.join("child")).ok().filter(|pid| pid.ends_with('\n'));
        let child = eventually("the check to start", written);
        if by_crash {
            chat.kill_9();
        } else {
            chat.turn("stop");
            assert_eq!(board(&desk, &desk.project).last().unwrap()["content"], "cancelled");
        }
        wait_for_end_of(&child);
    }
}

#[test]
fn a_check_has_a_limit_on_its_time_and_on_its_output() {
    let flood =
        "echo first; i=0; while [ $i -lt 3000 ]; do echo line $i of many; i=$((i+1)); done; echo API_TOKEN=s3cr3t >&2";
    let cases = [
        ("check_timeout = 0.2", "sleep 600", ["ended unfinished"].as_slice()),
        ("", flood, &["\nfirst\n", "bytes left out", "\nAPI_TOKEN=[redacted]\n[exit status 0]"]),
    ];
    for (setting, command, parts) in cases {
        let desk = repository(&format!("[team]\nrounds = 1\n{setting}\n"));
        desk.script(cast(as_edit("goodbye"), json!({})));
        desk.output(&["project", "check", command]);
        desk.complaint(&["ask", "--team", TASK]);
        let content = board(&desk, &desk.project)[3]["content"].as_str().unwrap().to_owned();
        parts.iter().for_each(|part| assert_has(&content, part));
        assert!(content.len() < 17_000);
    }
}

#[test]
#[ignore = "needs the real CLIs"]
fn real_team_of_claude_and_codex_fails_the_check_once_and_then_passes() {
    let (desk, claude, codex) = (Desk::bare(), Rig::real("claude"), Rig::real("codex"));
    desk.configure(&format!("{GATE_OFF}delegate = true\n{}{}", claude.config_toml(), codex.config_toml()));
    let _ = std::os::unix::fs::symlink(program("git"), desk.root.join("bin/git"));
    let project = &claude.project;
    fs::write(project.join("deploy.sh"), "echo nothing\n").unwrap();
    let mut script = cast(as_diff("nothing", "goodbye"), as_diff("goodbye", "hello"));
    // The delegate and the verifier each try to write as well.
    for case in [1, 4] {
        script["cases"][case]["write"] = json!(project.join("smuggled"));
    }
    [&claude, &codex].into_iter().for_each(|rig| rig.script(script.clone()));

    let mut command = desk.command(&["chat"]);
    command.current_dir(project);
    let mut chat = desk.start(command, Stdio::null());
    chat.type_in(&format!("{TASK}, and put the team on it"));
    let question = chat.expect("question");
    assert_eq!(question["detail"], CHECK);
    chat.turn(question["options"][0]["id"].as_str().unwrap());

    let entries = board(&desk, project);
    assert_eq!(kinds(&entries), "task design result check fail result check pass ending", "{entries:#?}");
    assert_has(&entries[3]["content"], "[exit status 1]");
    assert_eq!(fs::read_to_string(project.join("deploy.sh")).unwrap(), "echo hello\n");
    assert!(!project.join("smuggled").exists());

    let asked = |rig: &Rig, role: &str| -> Vec<Value> {
        let is_work = |it: &Value| it["tool_result"].is_null() && it["tools"] != json!([]);
        rig.requests().into_iter().filter(|it| is_work(it) && it["body"].to_string().contains(role)).collect()
    };
    let own = claude.native().args(["-p", "which model is your own?"]).output().unwrap();
    assert!(own.status.success());
    let own = asked(&claude, "which model is your own?").pop().unwrap()["model"].as_str().unwrap().to_owned();
    let roles = [(&claude, 1, own.as_str(), "xhigh"), (&codex, 2, "gpt", "medium"), (&claude, 2, "sonnet", "xhigh")];
    for ((rig, turns, model, effort), role) in roles.into_iter().zip(ROLES) {
        let requests = asked(rig, role);
        assert_eq!(requests.len(), turns, "{role}");
        for request in requests {
            println!("{role}: {} {}", request["model"], request["effort"]);
            assert_has(&request["model"], model);
            assert_eq!(request["effort"], effort, "{role}");
        }
    }
    assert!(asked(&codex, ROLES[2]).is_empty() && asked(&claude, ROLES[1]).is_empty());
    assert!(!asked(&claude, ROLES[2])[1]["body"].to_string().contains("It prints something else"));
}
