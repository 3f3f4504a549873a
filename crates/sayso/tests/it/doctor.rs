//! `sayso doctor`, and what a stranger meets before the first conversation.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::desk::{Desk, assert_has};
use crate::devices::without_devices;
use crate::rig::Rig;

/// With no audio device, and no models unless the command names them again.
fn examine(desk: &Desk, doctor: Command) -> (bool, Value) {
    let output = without_devices(desk, doctor).arg("--json").output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(report["ok"], output.status.success());
    let findings = report["findings"].as_array().unwrap().iter();
    (output.status.success(), findings.map(|it| (it["part"].as_str().unwrap(), it.clone())).collect())
}

fn without_models(desk: &Desk, mut command: Command) -> Command {
    command.env("SAYSO_MODELS", desk.root.join("models"));
    command
}

fn doctor(desk: &Desk, flags: &[&str]) -> (bool, Value) {
    examine(desk, without_models(desk, desk.command(&[&["doctor"], flags].concat())))
}

#[test]
fn on_an_empty_machine_it_says_what_to_get_and_writes_nothing() {
    let desk = Desk::bare();
    let files = || fs::read_dir(&desk.home).unwrap().count();
    let before = files();
    let (is_well, found) = doctor(&desk, &[]);
    assert!(!is_well);
    assert_has(&found["agents"]["fix"], "npm install");
    assert_has(&found["models"]["fix"], "sayso setup");
    assert_eq!(found["git"]["state"], "warning");
    assert_eq!(files(), before);
    assert!(!desk.root.join("models").exists());
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "cannot hide the machine's devices")]
fn a_working_installation_passes() {
    let _floor = crate::sound::floor();
    let desk = Desk::new("");
    desk.output(&["ask", "hello"]);
    let (is_well, found) = examine(&desk, desk.command(&["doctor"]));
    assert!(is_well, "{found:#}");
    for part in ["settings", "routing", "store", "specialists", "models", "page", "agent claude", "agent codex"] {
        assert_eq!(found[part]["state"], "ok", "{found:#}");
    }
    assert_eq!(desk.received("prompt").len(), 1);
}

#[test]
fn a_plugin_whose_program_has_moved_is_found_out() {
    let desk = Desk::bare();
    desk.output(&["hook", "install"]);
    assert_eq!(doctor(&desk, &[]).1["plugin"]["state"], "ok");
    fs::write(desk.root.join(".claude/skills/sayso/hooks/program.js"), "export const PROGRAM = \"/gone\";\n").unwrap();
    assert_has(&doctor(&desk, &[]).1["plugin"]["detail"], "/gone, which is gone");
}

#[test]
fn each_broken_part_is_named_and_left_as_it_is() {
    let desk = Desk::new("[agents.gemini]\ncommand = ['/no/such/gemini']\n[voices.edge]\nsample = 'me.wav'\n");
    desk.script(json!({"crash": true}));
    fs::write(desk.home.join("routing.json"), "{").unwrap();
    fs::write(desk.home.join("sayso.db"), "not a database. ".repeat(100)).unwrap();
    fs::write(desk.home.join("credentials.toml"), "TOKEN=hunter2").unwrap();
    fs::create_dir(desk.home.join("specialists")).unwrap();
    fs::write(desk.home.join("specialists/broken.md"), "---\nname: [\n").unwrap();
    let (is_well, found) = doctor(&desk, &["--ask-agents"]);
    assert!(!is_well);
    for part in ["routing", "store", "credentials", "agent claude"] {
        assert_eq!(found[part]["state"], "failed", "{found:#}");
    }
    assert_eq!(found["agent gemini"]["state"], "warning");
    assert_has(&found["agent gemini"]["fix"], "npm install");
    assert_has(&found["specialists"]["detail"], "broken.md");
    assert_has(&found["voice edge"]["detail"], "sample is ignored");
    assert!(!found.to_string().contains("hunter2"));
    assert_eq!(fs::read_to_string(desk.home.join("routing.json")).unwrap(), "{");

    desk.configure("[speech]\ncuse = false");
    assert_has(&doctor(&desk, &[]).1["settings"]["detail"], "Did you mean `cues`?");
}

#[test]
fn an_agent_newer_than_the_tested_one_is_named() {
    let desk = Desk::bare();
    let program = desk.root.join("aider");
    desk.configure(&format!("[agents.aider]\ncommand = ['/bin/sh', '{}']", program.display()));
    for (version, state) in [("0.1.0", "ok"), ("99.0.1", "warning")] {
        fs::write(&program, format!("[ \"$*\" = --version ] && echo aider {version}")).unwrap();
        let found = &doctor(&desk, &[]).1["agent aider"];
        assert_eq!(found["state"], state, "{found:#}");
        assert_eq!(found["detail"].to_string().contains("99.0.1 is newer than"), state == "warning");
    }
}

#[test]
fn a_home_that_cannot_be_made_is_found_before_the_first_start() {
    let mut desk = Desk::bare();
    fs::write(desk.root.join("file"), "").unwrap();
    desk.home = desk.root.join("file/home");
    assert_has(&doctor(&desk, &[]).1["store"]["fix"], "SAYSO_HOME");
}

#[test]
#[ignore = "needs the real CLIs"]
fn real_claude_is_found_signed_in_or_out() {
    let (desk, rig) = (Desk::bare(), Rig::real("claude"));
    // It starts every agent on its PATH, so the real one is named in the settings instead.
    desk.configure(&rig.config_toml());
    let doctor = || without_models(&desk, desk.command(&["doctor"]));
    assert_has(&examine(&desk, doctor()).1["agent claude"]["detail"], "is signed in");
    assert!(rig.requests().is_empty());

    desk.configure(&rig.config_toml().replace("ANTHROPIC_API_KEY", "UNUSED"));
    assert_eq!(examine(&desk, doctor()).1["agent claude"]["fix"], "claude auth login");
}

#[test]
fn completions_and_man_pages_know_the_commands() {
    let desk = Desk::bare();
    fs::write(desk.project.join("sayso.bash"), desk.output(&["completions", "bash"])).unwrap();
    let complete = "source ./sayso.bash; COMP_WORDS=(sayso doc); COMP_CWORD=1; _sayso sayso doc sayso; echo $COMPREPLY";
    let output = Command::new("bash").args(["-c", complete]).current_dir(&desk.project).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout).trim(), "doctor");

    assert_has(desk.output(&["man"]), "sayso\\-doctor(1)");
    desk.output(&["man", "-o", "pages"]);
    assert_has(fs::read_to_string(desk.project.join("pages/sayso-talk.1")).unwrap(), "\\-\\-pipe");
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn an_old_processor_is_refused_in_words() {
    let mut emulator = Command::new("qemu-x86_64");
    let output = emulator.args(["-cpu", "Nehalem", env!("CARGO_BIN_EXE_sayso"), "--version"]).output();
    let output = output.expect("qemu-user is missing: run scripts/setup.sh check");
    let needs_more = sayso::processor::needs().contains("AVX");
    assert_eq!(output.status.code(), Some(needs_more.into()), "{output:?}");
    assert_eq!(String::from_utf8_lossy(&output.stderr).contains("this one lacks AVX"), needs_more, "{output:?}");
}
