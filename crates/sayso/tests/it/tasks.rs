//! Side tasks and side questions, in a real repository.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::{Value, json};

use crate::desk::{Desk, GATE_OFF, PATIENCE, Session, assert_has, eventually, wait_for_end_of};
use crate::rig::{Rig, marker};
use crate::terminal::Terminal;
use crate::undo::{make_repository, read, write};

pub fn git(directory: &Path, arguments: &[&str]) -> String {
    let mut git = Command::new("git");
    git.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).current_dir(directory);
    let output =
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// With one commit, and one line of the user's that is not committed.
pub fn commit_in(desk: &Desk) {
    make_repository(&desk.project, &desk.root.join("bin"));
    write(desk, "README.md", "old\n");
    write(desk, "main.rs", "one\n");
    git(&desk.project, &["add", "."]);
    git(&desk.project, &["commit", "-qm", "Begin"]);
    write(desk, "main.rs", "one\nmine\n");
}

fn repository() -> Desk {
    let desk = Desk::new("");
    commit_in(&desk);
    desk.script(json!({"cases": [
        {"if": ["update the docs"], "edit": {"README.md": "new\n"}, "say": "The README is new. That is all."},
        {"if": ["Resolve the merge conflicts"], "edit": {"README.md": "both\n"}},
    ]}));
    desk
}

/// That task's latest event, once it is in this state.
fn reaches(session: &Session, name: &str, state: &str) -> Value {
    let latest = || session.events().into_iter().rfind(|event| event["type"] == "task" && event["name"] == name);
    let mut reached = None;
    session.until(&format!("{name} to be {state}"), |_| {
        reached = latest().filter(|event| event["state"] == state);
        reached.is_some()
    });
    reached.unwrap()
}

fn directory(event: &Value) -> PathBuf {
    event["directory"].as_str().unwrap().into()
}

fn listed(desk: &Desk) -> Value {
    serde_json::from_str(&desk.output(&["tasks", "--json"])).unwrap()
}

fn confirm(session: &mut Session, line: &str) {
    assert_has(session.asked(line), "confirm");
    session.type_in("confirm");
}

#[test]
fn a_task_works_apart_lands_after_the_check_and_is_undone() {
    let desk = repository();
    desk.output(&[
        "project",
        "check",
        "read word < README.md && test $word = new && test -f late.txt && test $SAYSO_PORT",
    ]);
    let mut session = desk.chat();
    session.turn("meanwhile, have Codex update the docs");
    let task = reaches(&session, "docs", "done");
    assert_eq!(fs::read_to_string(directory(&task).join("main.rs")).unwrap(), "one\nmine\n");
    assert_eq!(git(&directory(&task), &["branch", "--show-current"]).trim(), task["branch"]);
    assert_eq!(read(&desk, "README.md").unwrap(), "old\n");
    let answer = session.events().into_iter().find(|event| event["type"] == "answer").unwrap();
    assert_eq!((&answer["task"], &answer["agent"]), (&task["id"], &json!("codex")));
    assert_eq!(session.texts("say"), ["Started the docs task.", "The docs task is done: The README is new."]);
    let row = &listed(&desk)["tasks"][0];
    assert!(row["name"] == "docs" && row["state"] == "done" && row["bytes"].as_u64().unwrap() > 0, "{row}");
    assert_has(desk.output(&["tasks"]), "Disk used");

    write(&desk, "late.txt", "made since\n");
    confirm(&mut session, "land it");
    session.expect("idle");
    reaches(&session, "docs", "landed");
    assert_eq!([read(&desk, "README.md").unwrap(), read(&desk, "main.rs").unwrap()], ["new\n", "one\nmine\n"]);
    assert!(!directory(&task).exists() && listed(&desk)["tasks"] == json!([]));

    assert_has(session.asked("undo that"), "land the docs task");
    session.turn("yes");
    assert_eq!([read(&desk, "README.md").unwrap(), read(&desk, "late.txt").unwrap()], ["old\n", "made since\n"]);
}

#[test]
fn eight_tasks_run_at_once_each_with_its_own_ports_and_all_land() {
    let (desk, names) =
        (repository(), ["parser", "router", "schema", "logger", "client", "cache", "banner", "invoice"]);
    let gate = desk.root.join("go");
    let case = |name: &&str| json!({"if": [name], "run": format!("echo $SAYSO_PORT > {name}.txt"), "until": gate});
    desk.script(json!({"cases": names.iter().map(case).collect::<Vec<_>>()}));
    let mut session = desk.chat();
    for name in names {
        session.type_in(&format!("/task rework the {name}"));
    }
    desk.nth_received("ran", names.len() - 1);
    assert!(listed(&desk)["tasks"].as_array().unwrap().iter().all(|task| task["state"] == "working"));
    assert!(session.events().iter().all(|event| event["type"] != "idle"));
    fs::write(&gate, "").unwrap();
    session.expect("idle");
    assert_eq!(session.texts("say").iter().filter(|said| said.contains("task is done")).count(), names.len());
    for name in names {
        confirm(&mut session, &format!("/land {name}"));
    }
    let ports = names.map(|name| {
        reaches(&session, name, "landed");
        read(&desk, &format!("{name}.txt")).unwrap().trim().parse::<u16>().unwrap()
    });
    assert_eq!(std::collections::BTreeSet::from(ports).len(), names.len());
}

#[test]
fn a_conflict_stays_in_the_tasks_tree_until_its_agent_resolves_it() {
    let desk = repository();
    let mut session = desk.chat();
    session.turn("/task update the docs");
    write(&desk, "README.md", "mine\n");
    confirm(&mut session, "/land docs");
    assert_has(session.question(), "conflicts with your tree in README.md");
    assert_eq!(read(&desk, "README.md").unwrap(), "mine\n");
    assert_has(
        fs::read_to_string(directory(&reaches(&session, "docs", "waiting")).join("README.md")).unwrap(),
        "<<<<<<<",
    );
    session.turn("yes");
    confirm(&mut session, "/land docs");
    reaches(&session, "docs", "landed");
    assert_eq!(read(&desk, "README.md").unwrap(), "both\n");
}

#[test]
fn a_failed_check_lands_nothing_and_a_discarded_task_can_be_brought_back() {
    let desk = repository();
    desk.output(&["project", "check", "echo two tests failed; exit 1"]);
    let mut session = desk.chat();
    session.turn("/task update the docs");
    let tree = directory(&reaches(&session, "docs", "done"));
    confirm(&mut session, "/land docs");
    assert_has(&session.expect("question")["detail"], "two tests failed");
    session.turn("no");
    assert_has(desk.complaint(&["tasks", "--forget", "nonesuch"]), "nothing is kept");
    confirm(&mut session, "/discard docs");
    reaches(&session, "docs", "discarded");
    let trash = tree.ancestors().nth(2).unwrap().join(".trash");
    eventually("its files to be deleted", || fs::read_dir(&trash).unwrap().next().is_none().then_some(()));
    assert!(session.finish().success() && !tree.exists());
    assert_eq!(read(&desk, "README.md").unwrap(), "old\n");

    desk.output(&["tasks", "--restore", listed(&desk)["kept"][0]["key"].as_str().unwrap()]);
    assert_has(desk.complaint(&["history", "delete", "--yes"]), "Land or discard them first");
    let session = desk.chat();
    assert_eq!(fs::read_to_string(directory(&reaches(&session, "docs", "done")).join("README.md")).unwrap(), "new\n");
}

#[test]
fn a_landing_waits_for_the_turn_in_the_main_tree_and_is_checked_against_its_work() {
    let desk = repository();
    let (gate, log) = (desk.root.join("go"), desk.root.join("checks"));
    desk.output(&["project", "check", &format!("echo *.txt >> {}", log.display())]);
    let mut session = desk.chat();
    session.turn("/task update the docs");
    desk.script(json!({"until": gate, "write": {"fix.txt": "fixed\n"}}));
    session.type_in("fix the build");
    desk.nth_received("prompt", 1);
    confirm(&mut session, "/land docs");
    session.wait_to_hear("will land once the work in your tree has ended");
    assert_eq!(read(&desk, "README.md").unwrap(), "old\n");
    fs::write(&gate, "").unwrap();
    reaches(&session, "docs", "landed");
    assert_eq!([read(&desk, "README.md").unwrap(), read(&desk, "fix.txt").unwrap()], ["new\n", "fixed\n"]);
    assert_eq!(fs::read_to_string(log).unwrap(), "*.txt\nfix.txt\n");
}

#[test]
fn after_kill_9_in_mid_work_and_mid_landing_every_task_is_offered_again() {
    let desk = repository();
    let (gate, checking) = (desk.root.join("go"), desk.root.join("checking"));
    let check = format!(": > {}; until test -f {}; do sleep 0.05; done", checking.display(), gate.display());
    desk.output(&["project", "check", &check]);
    let mut session = desk.chat();
    session.turn("/task update the docs");
    desk.script(json!({"edit": {"parser.rs": "half\n"}, "until": gate}));
    session.type_in("/task rework the parser");
    let (agent, tree) =
        (desk.nth_received("prompt", 1)["pid"].to_string(), directory(&reaches(&session, "parser", "working")));
    confirm(&mut session, "/land docs");
    eventually("both to be under way", || (checking.exists() && tree.join("parser.rs").exists()).then_some(()));
    session.kill_9();
    wait_for_end_of(&agent);
    assert_eq!(read(&desk, "README.md").unwrap(), "old\n");
    assert!(listed(&desk)["tasks"].as_array().unwrap().iter().all(|task| task["state"] == "interrupted"));

    fs::write(&gate, "").unwrap();
    let mut session = desk.chat();
    assert_has(session.question(), "In the parser task");
    session.wait_to_hear("docs: done. parser: stopped.");
    assert_eq!(desk.prompts().len(), 2);
    session.turn("yes");
    assert_eq!(directory(&reaches(&session, "parser", "done")), tree);
    assert_eq!(desk.nth_received("prompt", 2)["session"], desk.nth_received("prompt", 1)["session"]);
    for name in ["docs", "parser"] {
        confirm(&mut session, &format!("/land {name}"));
        reaches(&session, name, "landed");
    }
    assert_eq!([read(&desk, "README.md").unwrap(), read(&desk, "parser.rs").unwrap()], ["new\n", "half\n"]);
}

#[test]
fn a_landing_that_is_killed_as_it_writes_is_put_back_at_the_next_start_and_lands_again() {
    let names: Vec<_> = (0..600).map(|number| format!("file{number:03}.txt")).collect();
    // On a busy machine the landing may finish first.
    for _ in 0..20 {
        let desk = repository();
        let landed = || names.iter().filter(|name| desk.project.join(name).exists()).count();
        let mut session = desk.chat();
        session.turn("/task update the docs");
        let tree = directory(&reaches(&session, "docs", "done"));
        for name in &names {
            fs::write(tree.join(name), name).unwrap();
        }
        confirm(&mut session, "/land docs");
        let deadline = Instant::now() + PATIENCE;
        while !desk.project.join(&names[0]).exists() {
            assert!(Instant::now() < deadline, "nothing landed: {:#?}", session.events());
            std::thread::yield_now();
        }
        session.kill_9();
        if landed() == names.len() {
            continue;
        }
        let mut session = desk.chat();
        eventually("the files to be put back", || {
            (landed() == 0 && read(&desk, "README.md").as_deref() == Some("old\n")).then_some(())
        });
        confirm(&mut session, "/land docs");
        reaches(&session, "docs", "landed");
        assert_eq!(landed(), names.len());
        return assert_eq!(
            [read(&desk, "README.md").unwrap(), read(&desk, "main.rs").unwrap()],
            ["new\n", "one\nmine\n"]
        );
    }
    panic!("no landing was caught half way");
}

#[test]
fn a_tasks_question_and_anothers_result_outlive_a_killed_terminal() {
    let desk = crate::leaving::desk();
    commit_in(&desk);
    let gate = desk.root.join("go");
    desk.script(json!({"cases": [
        {"if": ["parser"], "permission": "./bench.sh", "say": "It is faster."},
        {"if": ["docs"], "until": gate, "say": "The README is new."},
    ]}));
    let mut terminal = Terminal::attach(&desk, &[]);
    terminal.type_in("/task update the docs");
    terminal.expect("▸ working: docs");
    terminal.type_in("/task speed up the parser");
    terminal.expect("? waiting for you: parser");
    terminal.press("yes");
    drop(terminal);
    fs::write(&gate, "").unwrap();
    eventually("the docs task to end", || (listed(&desk)["tasks"][0]["state"] == "done").then_some(()));
    assert!(desk.received("permission").is_empty());

    let mut terminal = Terminal::attach(&desk, &[]);
    terminal.expect("tab choose");
    let screen = terminal.expect("? waiting for you: parser   ✓ done: docs");
    ["(docs)", "The README is new.", "./bench.sh"].into_iter().for_each(|part| assert_has(&screen, part));
    terminal.type_in("yes");
    assert_eq!(desk.nth_received("permission", 0)["answer"], "allow_once");
    let screen = terminal.expect("The parser task is done");
    assert_eq!(screen.matches("The docs task is done").count(), 1, "{screen}");
    assert!(!screen.contains("While you were away"), "{screen}");
}

#[test]
fn a_task_is_reviewed_verified_and_undone_in_its_own_tree() {
    let desk = repository();
    let mut session = desk.chat();
    session.turn("/task update the docs");
    let tree = directory(&reaches(&session, "docs", "done"));
    desk.script(json!({"say": "It does what was asked."}));
    session.turn("have it verified");
    assert_has(&desk.prompts()[1], "+new");
    assert_eq!(desk.received("session/new").last().unwrap()["params"]["cwd"], json!(tree));
    session.wait_to_hear("In the docs task: It does what was asked.");
    session.type_in("review the docs task");
    assert_eq!(
        session.expect("diff")["files"],
        json!([{"path": "README.md", "status": "modified", "added": 1, "removed": 1}])
    );
    session.expect("idle");
    assert_has(session.asked("undo that"), "README.md");
    session.turn("yes");
    assert_eq!(fs::read_to_string(tree.join("README.md")).unwrap(), "old\n");
    assert_eq!(read(&desk, "main.rs").unwrap(), "one\nmine\n");
}

#[test]
fn overwriting_a_tasks_file_needs_confirm_only_if_undo_could_not_restore_it() {
    let desk = repository();
    write(&desk, ".gitignore", "*.db\n");
    let mut session = desk.chat();
    session.turn("/task update the docs");
    let tree = directory(&reaches(&session, "docs", "done"));
    fs::create_dir(tree.join("data.db")).unwrap();
    fs::write(tree.join("data.db/rows"), "rows\n").unwrap();
    for (file, agreement) in [("main.rs", "yes"), ("data.db/rows", "confirm")] {
        desk.script(json!({"permission": format!("echo new > {file}")}));
        session.type_in("/tell docs start again from nothing");
        let asked = session.expect("question");
        assert_eq!(asked["options"][0]["id"], agreement, "{asked}");
        session.turn("no");
    }
}

#[test]
fn a_pull_request_pushes_the_branch_only_once_it_is_confirmed() {
    let desk = repository();
    let (remote, gh) = (desk.root.join("remote.git"), desk.root.join("bin/gh"));
    git(&desk.root, &["clone", "-q", "--bare", "project", "remote.git"]);
    git(&desk.project, &["remote", "add", "origin", remote.to_str().unwrap()]);
    git(&desk.project, &["fetch", "-q", "origin"]);
    // Otherwise git guesses an address from the machine's name, which works only where that resolves to a domain.
    git(&desk.project, &["config", "user.name", "Test"]);
    git(&desk.project, &["config", "user.email", "test@example.com"]);
    fs::write(&gh, "#!/bin/sh\necho https://example.com/pull/7\n").unwrap();
    fs::set_permissions(&gh, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    let mut session = desk.chat();
    session.turn("/task update the docs");
    assert_has(session.asked("open a pull request"), "to origin");
    assert_eq!(git(&remote, &["branch", "--list", "*docs*"]), "");
    session.turn("confirm");
    assert!(session.texts("error").is_empty(), "{:?}", session.texts("error"));
    assert_has(session.texts("note").join("\n"), "https://example.com/pull/7");
    let branch = git(&remote, &["branch", "--list", "*docs*"]);
    assert_eq!(git(&remote, &["show", &format!("{}:README.md", branch.trim())]), "new\n");
}

#[test]
fn the_tasks_of_a_second_room_come_to_the_next_that_opens() {
    let desk = repository();
    let (mut first, mut second) = (desk.chat(), desk.chat());
    for session in [&mut first, &mut second] {
        session.turn("/task update the docs");
        assert!(session.finish().success());
    }
    desk.chat().wait_to_hear("docs, update: done.");
}

#[test]
fn outside_git_a_task_is_queued_and_a_side_question_is_answered_at_once() {
    let desk = Desk::new("");
    let gate = desk.root.join("go");
    desk.script(json!({"cases": [
        {"if": ["how big"], "say": "It holds 100 entries."},
        {"if": ["fix the build"], "until": gate},
    ]}));
    let mut session = desk.chat();
    session.type_in("fix the build");
    let main = desk.nth_received("prompt", 0);
    session.type_in("/task update the docs");
    session.wait_to_hear("needs a git repository");
    session.type_in("/btw how big is the cache?");
    session.wait_to_hear("It holds 100 entries.");
    let question = desk.nth_received("prompt", 1);
    assert!(question["mode"] == "read-only" && question["session"] != main["session"], "{question}");
    assert_has(&question["text"], "fix the build");
    wait_for_end_of(&question["pid"].to_string());

    fs::write(&gate, "").unwrap();
    session.expect("idle");
    let queued = desk.nth_received("prompt", 2);
    assert_eq!((&queued["session"], &queued["text"]), (&main["session"], &json!("update the docs")));
    assert!(session.events().iter().all(|event| event["type"] != "task"));
}

#[test]
fn explain_knows_the_commands() {
    let desk = Desk::new("");
    for words in
        ["/task update the docs", "/btw why?", "/tasks", "/land docs", "/discard docs", "meanwhile, fix the docs"]
    {
        let explained: Value = serde_json::from_str(&desk.output(&["explain", "--json", words])).unwrap();
        assert_eq!(explained["kind"], "command", "{words}");
    }
}

#[test]
#[ignore = "needs the real CLIs"]
fn real_two_claudes_and_a_codex_work_at_once_and_all_land() {
    let (desk, claude, codex) = (Desk::bare(), Rig::real("claude"), Rig::real("codex"));
    desk.configure(&format!("agent = 'claude'\n{GATE_OFF}{}{}", claude.config_toml(), codex.config_toml()));
    commit_in(&desk);
    let mut session = desk.start(desk.command(&["chat"]), Stdio::null());
    let tasks = [("docs", "Claude"), ("parser", "Claude"), ("login", "Codex")];
    for (name, agent) in tasks {
        // Each waits until it is let go, so all three are at work together.
        let shell = format!("echo {name} > {name}.txt; until test -f go; do sleep 0.1; done; rm go");
        let script = marker(json!({"shell": shell, "say": format!("The {name} file is written.")}));
        session.type_in(&format!("meanwhile, have {agent} write the {name} {script}"));
    }
    let mut answered = Vec::new();
    let mut allow_until = |session: &mut Session, what: &str, is_so: &dyn Fn(&Session) -> bool| {
        eventually(what, || {
            let asked = session.events().into_iter().rfind(|event| event["type"] == "question");
            if let Some(asked) = asked.filter(|asked| !answered.contains(&asked["id"])) {
                assert!(asked["kind"] == "permission" && asked["task"].is_u64(), "{asked}");
                session.type_in(asked["options"][0]["id"].as_str().unwrap());
                answered.push(asked["id"].clone());
            }
            is_so(session).then_some(())
        });
    };
    let tree = |session: &Session, name: &str| {
        session.events().iter().find(|event| event["type"] == "task" && event["name"] == name).map(directory)
    };
    allow_until(&mut session, "all three to be at work", &|session| {
        tasks.iter().all(|(name, _)| tree(session, name).is_some_and(|tree| tree.join(format!("{name}.txt")).exists()))
    });
    for (name, _) in tasks {
        fs::write(tree(&session, name).unwrap().join("go"), "").unwrap();
    }
    session.expect("idle");
    for (name, agent) in tasks {
        let id = reaches(&session, name, "done")["id"].clone();
        let answer =
            session.events().into_iter().find(|event| event["type"] == "answer" && event["task"] == id).unwrap();
        assert_eq!(answer["agent"], agent.to_lowercase());
        assert_eq!(read(&desk, &format!("{name}.txt")), None);
        confirm(&mut session, &format!("/land {name}"));
        reaches(&session, name, "landed");
    }
    assert_eq!(git(&desk.project, &["status", "--short"]), " M main.rs\n?? docs.txt\n?? login.txt\n?? parser.txt\n");
}
