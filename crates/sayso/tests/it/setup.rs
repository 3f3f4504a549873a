//! `sayso setup`, on a machine with no audio device.

use std::io::Write;
use std::process::{Output, Stdio};

use crate::desk::{Desk, assert_has};

fn set_up(desk: &Desk, flags: &[&str], answers: &str) -> (Output, String) {
    let _floor = crate::sound::floor();
    let mut command = desk.command(&[&["setup"], flags].concat());
    command.env("ALSA_CONFIG_PATH", "/dev/null").env("PULSE_SERVER", format!("unix:{}/none", desk.root.display()));
    let mut setup = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    setup.stdin.take().unwrap().write_all(answers.as_bytes()).unwrap();
    (setup.wait_with_output().unwrap(), std::fs::read_to_string(desk.home.join("config.toml")).unwrap())
}

#[test]
fn answers_are_saved_beside_what_was_there_and_a_wrong_one_is_asked_again() {
    let desk = Desk::new("# mine\n");
    let (output, settings) = set_up(&desk, &[], "9\ncodex\n\njohn\n");
    assert!(output.status.success(), "{output:?}");
    assert_has(String::from_utf8_lossy(&output.stdout), "Choose a number from 1 to 2");
    for line in ["agent = \"codex\"", "language = \"en\"", "en = \"en_US-john-medium\"", "# mine"] {
        assert_has(&settings, line);
    }
    desk.output(&["ask", "hello"]);
    assert_eq!(desk.received("prompt")[0]["agent"], "codex");

    let (output, again) = set_up(&desk, &["--yes"], "");
    assert!(output.status.success(), "{output:?}");
    assert_eq!(again, settings);
}

#[test]
fn with_nothing_installed_it_says_how_to_get_an_agent_and_names_none() {
    let (output, settings) = set_up(&Desk::bare(), &["--yes"], "");
    assert!(output.status.success(), "{output:?}");
    assert_has(String::from_utf8_lossy(&output.stdout), "npm install");
    assert!(!settings.contains("agent"));
}
