//! `sayso hook`, given the events that Claude Code sends. `real_plugin.rs` has Claude Code itself.

use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::desk::{Desk, assert_has};

fn read_json(path: impl AsRef<Path>) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

fn write(path: impl AsRef<Path>, text: impl ToString) {
    fs::create_dir_all(path.as_ref().parent().unwrap()).unwrap();
    fs::write(path, text.to_string()).unwrap();
}

fn feed(mut command: Command, desk: &Desk, name: &str, mut event: Value) -> Value {
    (event["hook_event_name"], event["session_id"], event["cwd"]) = (name.into(), "one".into(), json!(desk.project));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    // A program that is missing reads nothing.
    let _ = child.stdin.take().unwrap().write_all(event.to_string().as_bytes());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{event}");
    if output.stdout.is_empty() { Value::Null } else { serde_json::from_slice(&output.stdout).unwrap() }
}

fn send(desk: &Desk, name: &str, event: Value) -> Value {
    feed(desk.command(&["hook", "run"]), desk, name, event)
}

fn context_for(desk: &Desk, prompt: &str) -> String {
    let answer = send(desk, "UserPromptSubmit", json!({"prompt": prompt}));
    answer["hookSpecificOutput"]["additionalContext"].as_str().unwrap_or_default().to_owned()
}

fn spawn_of(name: &str) -> Value {
    json!({"tool_name": "Agent", "tool_input": {"subagent_type": name, "prompt": "look", "unheard_of": [1]}})
}

#[test]
fn the_plugin_comes_and_goes_without_touching_the_settings() {
    let desk = Desk::bare();
    let (settings, plugin) = (desk.root.join(".claude/settings.json"), desk.root.join(".claude/skills/sayso"));
    write(&settings, "{ not even JSON");
    for _ in 0..2 {
        assert_has(desk.output(&["hook", "install"]), "No claude on PATH");
    }
    assert_has(fs::read_to_string(plugin.join("hooks/program.js")).unwrap(), env!("CARGO_BIN_EXE_sayso"));
    assert_has(desk.output(&["hook", "uninstall"]), "Removed");
    assert_has(desk.output(&["hook", "uninstall"]), "not installed");
    assert!(!plugin.exists());
    assert_eq!(fs::read_to_string(settings).unwrap(), "{ not even JSON");

    write(plugin.join("SKILL.md"), "The user's own skill");
    assert_has(desk.complaint(&["hook", "install"]), "Rename it");
    desk.output(&["hook", "uninstall"]);
    assert!(plugin.join("SKILL.md").exists());
}

#[test]
fn an_old_claude_is_told_how_to_update_and_nothing_is_installed() {
    let desk = Desk::bare();
    let claude = desk.root.join("bin/claude");
    let install_version = |version: &str| {
        write(&claude, format!("#!/bin/sh\necho '{version} (Claude Code)'\n"));
        fs::set_permissions(&claude, fs::Permissions::from_mode(0o755)).unwrap();
    };
    install_version("2.1.320");
    assert_has(desk.complaint(&["hook", "install"]), "2.1.321 or later, and this is 2.1.320. Run: claude update");
    assert!(!desk.root.join(".claude").exists());
    install_version("2.1.321");
    assert_has(desk.output(&["hook", "install"]), "Installed the plugin");
}

#[test]
fn installing_says_when_the_settings_turn_all_hooks_off() {
    let desk = Desk::bare();
    write(desk.root.join(".claude/settings.json"), json!({"disableAllHooks": true}));
    assert_has(desk.output(&["hook", "install"]), "sets disableAllHooks");
}

#[test]
fn a_hook_stays_silent_and_succeeds_when_sayso_is_missing_or_fails() {
    let desk = Desk::bare();
    desk.output(&["hook", "install"]);
    let hooks = read_json(desk.root.join(".claude/skills/sayso/hooks/hooks.json"));
    let line = hooks["hooks"]["PreToolUse"][0]["hooks"][0]["command"].as_str().unwrap();
    let through_shell = |line: &str| {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", line]).env_clear().env("HOME", &desk.root).env("SAYSO_HOME", &desk.home);
        feed(shell, &desk, "PreToolUse", spawn_of("Explore"))
    };
    assert!(through_shell(line).is_object());
    assert_eq!(through_shell(&format!("/gone{line}")), Value::Null);
    let with_unknown_flag = line.replace("hook run", "hook run --no-effort");
    assert_eq!(through_shell(&with_unknown_flag), Value::Null);
    desk.configure("no = such");
    assert_eq!(through_shell(line), Value::Null);
}

#[test]
fn without_the_mod_a_spawn_is_rewritten_whole_and_nothing_is_approved() {
    let desk = Desk::bare();
    let input =
        json!({"subagent_type": "Explore", "prompt": "look", "unheard_of": [1], "model": "sonnet", "effort": "medium"});
    let expected = json!({"hookSpecificOutput": {"hookEventName": "PreToolUse", "updatedInput": input}});
    assert_eq!(send(&desk, "PreToolUse", spawn_of("Explore")), expected);
    assert_eq!(send(&desk, "PreToolUse", spawn_of("general-purpose")), Value::Null);
    let unnamed = json!({"tool_name": "Agent", "tool_input": {"prompt": "look", "model": "fable"}});
    assert_eq!(send(&desk, "PreToolUse", unnamed)["hookSpecificOutput"]["updatedInput"]["model"], "opus");
    for variable in ["SAYSO_MOD", "SAYSO_AGENT"] {
        let mut command = desk.command(&["hook", "run"]);
        command.env(variable, "1");
        assert_eq!(feed(command, &desk, "PreToolUse", spawn_of("Explore")), Value::Null);
    }
    let notice = || send(&desk, "UserPromptSubmit", json!({"prompt": "hello"}));
    assert_has(&notice()["systemMessage"], "Mods are not running");
    assert_eq!(notice(), Value::Null);
}

#[test]
fn the_gate_follows_the_roster_as_its_files_change() {
    let desk = Desk::bare();
    let task = "Tune the zeppelin ballast valves";
    let file = desk.root.join(".claude/agents/air/ballast.md");
    let specialist = |name: &str| {
        format!("---\nname: {name}\ndescription: Tunes zeppelin ballast valves\n---\nYou tune zeppelin ballast valves.")
    };
    assert_has(context_for(&desk, task), "You are the developer");
    write(&file, specialist("zeppelin-ballast"));
    assert_has(context_for(&desk, task), "Hand the task to the zeppelin-ballast sub-agent");
    write(&file, specialist("zeppelin-ballast-valves"));
    assert_has(context_for(&desk, task), "the zeppelin-ballast-valves sub-agent");

    let cached = || fs::read_dir(desk.home.join("plugin")).unwrap().map(|entry| entry.unwrap().path());
    cached().for_each(|path| write(path, "{\"cut"));
    assert_has(context_for(&desk, task), "the zeppelin-ballast-valves sub-agent");
    let written = || cached().map(|path| path.metadata().unwrap().modified().unwrap()).collect::<Vec<_>>();
    let before = written();
    context_for(&desk, task);
    assert_eq!(written(), before, "an unchanged roster is not indexed again");

    fs::remove_file(file).unwrap();
    context_for(&desk, "thanks");
    assert_eq!(written(), before, "nor is one that the prompt has no use for");
    send(&desk, "Stop", json!({}));
    let before = written();
    assert_has(context_for(&desk, task), "You are the developer");
    assert_eq!(written(), before, "it was indexed when the turn ended");
}

#[test]
fn an_agent_in_a_moved_claude_folder_is_a_sub_agent_too() {
    let desk = Desk::bare();
    let folder = desk.root.join("claude-at-work");
    write(folder.join("agents/reviewer.md"), "---\nname: reviewer\ndescription: Reviews\n---\nYou review.");
    let mut command = desk.command(&["hook", "run"]);
    command.env("CLAUDE_CONFIG_DIR", folder);
    let answer = feed(command, &desk, "UserPromptSubmit", json!({"prompt": "Review the last commit"}));
    assert_has(&answer["hookSpecificOutput"]["additionalContext"], "Hand the task to the reviewer sub-agent");
}

#[test]
fn the_net_minds_only_the_projects_files() {
    let desk = Desk::bare();
    fs::create_dir(desk.project.join(".git")).unwrap();
    let wrote =
        |path: &Path| send(&desk, "PostToolUse", json!({"tool_name": "Write", "tool_input": {"file_path": path}}));
    wrote(&desk.root.join(".claude/memory.md"));
    assert_eq!(context_for(&desk, "thanks"), "");
    assert_eq!(wrote(&desk.project.join("a.rs")), Value::Null);
    assert_eq!(send(&desk, "Stop", json!({"last_assistant_message": "Done."})), Value::Null);
    assert_eq!(context_for(&desk, "<task-notification>done</task-notification>"), "");
    assert_has(context_for(&desk, "thanks"), "sayso reminder");
    assert_eq!(context_for(&desk, "thanks"), "");
}

#[test]
fn the_net_catches_what_the_shell_writes() {
    let desk = Desk::bare();
    fs::create_dir(desk.project.join(".git")).unwrap();
    write(desk.project.join(".gitignore"), "target\n");
    let ran = |event: &str, command: &str| {
        send(&desk, event, json!({"tool_name": "Bash", "tool_input": {"command": command}, "duration_ms": 600_000}))
    };
    let is_reminded = || context_for(&desk, "thanks").contains("sayso reminder");
    for command in ["echo hi > a.rs", "cat <<'END' >> src/a.rs\nhi\nEND", "cargo test && sed -i s/a/b/ a.rs"] {
        ran("PostToolUse", command);
        assert!(is_reminded(), "{command}");
    }

    let own = desk.project.join("saved_earlier.rs");
    write(&own, "by the user");
    fs::File::open(own).unwrap().set_modified(SystemTime::now() - Duration::from_secs(3600)).unwrap();
    write(desk.project.join("target/built"), "by the build");
    ran("PostToolUse", "cargo build > /dev/null 2> ../log");
    send(&desk, "Stop", json!({}));
    assert!(!is_reminded());

    write(desk.project.join("src/made.rs"), "by the script");
    ran("PostToolUseFailure", "python3 generate.py");
    send(&desk, "Stop", json!({}));
    assert!(is_reminded());
    send(&desk, "Stop", json!({}));
    assert!(!is_reminded());
}

#[test]
fn a_route_command_that_is_refused_says_why_in_its_reply() {
    let reply = send(&Desk::bare(), "ModCommand", json!({"arguments": "set tester dancing"}));
    assert_has(&reply["text"], "there is no phase");
}

#[test]
fn a_command_that_no_roster_lists_gets_a_row_as_a_skill() {
    let desk = Desk::bare();
    send(&desk, "ModCommand", json!({"arguments": "set ci mechanical --skill"}));
    let routed = send(&desk, "ModRoute", json!({"site": {"kind": "skill", "name": "ci"}, "can_ask": false}));
    assert_eq!(routed["model"], "haiku");
}

#[test]
fn the_mod_starts_in_spite_of_a_fault_in_the_settings() {
    let desk = Desk::bare();
    desk.configure("langauge = 'en'");
    let started = send(&desk, "ModStart", json!({}));
    assert!(started["schema"].is_object());
    assert_has(&started["problems"], "langauge");
}

#[test]
fn keeping_a_route_that_has_moved_meanwhile_says_so() {
    let desk = Desk::bare();
    let mut event = json!({"site": {"kind": "sub_agent", "name": "Explore"}, "can_ask": true});
    (event["step"], event["answer"]) = (send(&desk, "ModRoute", event.clone())["dialog"]["step"].take(), "Keep".into());
    desk.output(&["route", "set", "Explore", "plan"]);
    assert_has(&send(&desk, "ModRoute", event)["problems"], "changed elsewhere");
}

#[test]
fn an_answer_that_cannot_be_written_is_later() {
    let desk = Desk::bare();
    let mut event = json!({"site": {"kind": "sub_agent", "name": "Explore"}, "can_ask": true});
    let unanswered = event.clone();
    (event["step"], event["answer"]) = (send(&desk, "ModRoute", event.clone())["dialog"]["step"].take(), "Keep".into());
    fs::set_permissions(desk.home.join("routing.json"), fs::Permissions::from_mode(0o400)).unwrap();
    let routed = send(&desk, "ModRoute", event);
    assert_has(&routed["problems"], "nothing was saved");
    assert_eq!(routed["model"], "sonnet");
    assert_eq!(send(&desk, "ModRoute", unanswered)["dialog"], Value::Null);
}

#[test]
fn a_running_sayso_speaks_for_the_terminal_if_it_is_set_to() {
    let desk = Desk::new("");
    fs::create_dir(desk.project.join(".git")).unwrap();
    let mut chat = desk.chat();
    send(&desk, "Stop", json!({"last_assistant_message": "Not this."}));
    desk.configure("[plugin]\nspeak = true");
    send(&desk, "Stop", json!({"last_assistant_message": "[sayso] The phase is now plan."}));
    send(&desk, "Stop", json!({"last_assistant_message": "It **works**. All tests pass. Here is more."}));
    send(
        &desk,
        "PreToolUse",
        json!({"tool_name": "AskUserQuestion", "tool_input": {"questions": [{"question": "Which?"}]}}),
    );
    send(&desk, "Notification", json!({"notification_type": "idle_prompt"}));
    send(&desk, "Notification", json!({"notification_type": "permission_prompt"}));
    chat.finish();
    assert_eq!(
        chat.texts("say").join(" "),
        "Claude has finished in project. It works. All tests pass. Claude has a question in project. Which? \
         Claude is waiting for your permission in project."
    );
}
