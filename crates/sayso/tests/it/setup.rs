//! `sayso setup`. Only on Linux can a test choose which audio devices there are.
#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::io::Write;
use std::process::{Output, Stdio};

use crate::desk::{Desk, assert_has, eventually};
use crate::devices::{Background, SoundServer, without_devices};
use crate::models::own_models;
use crate::sound::{REQUEST, floor, voice};

/// Without it, setup would try to download Parakeet.
const WHISPER: &str = "[speech]\nmodel = 'base'\n";

fn set_up(desk: &Desk, flags: &[&str], answers: &str) -> (Output, String) {
    let _floor = floor();
    let mut command = without_devices(desk, desk.command(&[&["setup"], flags].concat()));
    let mut setup = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    setup.stdin.take().unwrap().write_all(answers.as_bytes()).unwrap();
    (setup.wait_with_output().unwrap(), fs::read_to_string(desk.home.join("config.toml")).unwrap())
}

#[test]
fn answers_are_saved_beside_what_was_there_and_a_wrong_one_is_asked_again() {
    let desk = Desk::new(&format!("# mine\n{WHISPER}"));
    let (output, settings) = set_up(&desk, &[], "9\ncodex\n\njohn\n");
    assert!(output.status.success(), "{output:?}");
    let shown = String::from_utf8_lossy(&output.stdout);
    assert_has(&shown, "Choose a number from 1 to 2");
    // Which of the two depends on how fast the machine is.
    assert_ne!(shown.contains("kokoro, the most natural"), shown.contains("is not offered. Kokoro takes"), "{shown}");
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
    let desk = Desk::bare();
    desk.configure(WHISPER);
    let (output, settings) = set_up(&desk, &["--yes"], "");
    assert!(output.status.success(), "{output:?}");
    assert_has(String::from_utf8_lossy(&output.stdout), "npm install");
    assert!(!settings.contains("agent"));
}

#[test]
fn parakeet_is_offered_with_its_cost_and_whisper_listens_if_it_is_declined_or_cannot_be_had() {
    let (_floor, desk) = (floor(), Desk::bare());
    let own = own_models(&desk.root);
    for (answer, is_tried) in [("whisper", false), ("parakeet", true)] {
        desk.configure("");
        let answers = desk.root.join("answers");
        fs::write(&answers, format!("\n\n{answer}\n")).unwrap();
        let mut command = without_devices(&desk, desk.command(&["setup"]));
        command.env("SAYSO_MODELS", &own).stdin(File::open(answers).unwrap());
        let output = command.output().unwrap();
        let shown = String::from_utf8_lossy(&output.stdout);
        assert!(output.status.success(), "{output:?}");
        assert_has(&shown, "2.5 GB");
        assert_has(&shown, "The models are ready");
        assert_eq!([shown.contains("CC BY 4.0"), shown.contains("Whisper listens until")], [is_tried; 2], "{shown}");
    }
}

#[test]
fn with_nobody_to_answer_it_names_the_flag_for_that() {
    assert_has(Desk::bare().complaint(&["setup"]), "sayso setup --yes");
}

#[test]
#[ignore = "needs PulseAudio"]
fn devices_are_chosen_by_name_and_tried_with_the_user() {
    let (_floor, desk) = (floor(), Desk::new(WHISPER));
    let server = SoundServer::start(&desk);
    let (screen, speech) = (desk.root.join("screen"), voice(REQUEST));
    let mut command = server.connect(desk.command(&["setup"]));
    let mut setup = Background(command.stdin(Stdio::piped()).stdout(File::create(&screen).unwrap()).spawn().unwrap());
    // The greeting is first denied, which leads back to the devices. Every later question gets its usual answer.
    let answers = format!("\n\n\n\n\nno\nyes\nheadset\nloudspeaker\n{}", "\n".repeat(40));
    setup.0.stdin.as_ref().unwrap().write_all(answers.as_bytes()).unwrap();
    let shown = || fs::read_to_string(&screen).unwrap();
    eventually("the microphone's turn", || shown().contains("Now say a sentence").then_some(()));
    let status = eventually("setup to hear something", || {
        server.speak(&speech);
        setup.0.try_wait().unwrap()
    });

    assert!(status.success(), "{}", shown());
    ["I heard: ", "talk after the tone"].into_iter().for_each(|part| assert_has(shown(), part));
    assert!(!shown().contains("failed"), "{}", shown());
    let settings = fs::read_to_string(desk.home.join("config.toml")).unwrap();
    ["input = \"Headset\"", "output = \"Loudspeaker\""].into_iter().for_each(|line| assert_has(&settings, line));
}

#[test]
#[ignore = "needs PulseAudio"]
fn what_does_not_work_is_named_at_the_end() {
    let (_floor, desk) = (floor(), Desk::bare());
    let server = SoundServer::start(&desk);
    desk.configure("[agents.claude]\ncommand = ['sh', '-c', 'exit 3']\n[speech]\nmodel = 'base'\ninput = 'headset'\noutput = 'banjo'");
    let output = server.connect(desk.command(&["setup", "--yes"])).output().unwrap();
    let shown = String::from_utf8_lossy(&output.stdout);
    for part in ["banjo (not connected)", "no sound came through headset", "check failed", "Mend your agent"] {
        assert_has(&shown, part);
    }
    assert!(output.status.success() && !shown.contains("talk after the tone"), "{output:?}");
    assert_has(fs::read_to_string(desk.home.join("config.toml")).unwrap(), "output = 'banjo'");
}
