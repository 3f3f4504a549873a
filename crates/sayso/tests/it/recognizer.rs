//! From Whisper to Parakeet, as a new user gets there.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::process::Stdio;

use sayso_speech::{Models, fetch_parakeet};

use crate::desk::{Desk, Session, assert_has, eventually};
use crate::devices::SoundServer;
use crate::models::{downloads, own_models};
use crate::sound::{REQUEST, assert_heard, floor, voice};

fn has_loaded_parakeet(sayso: &Session) -> bool {
    let threads = fs::read_dir(format!("/proc/{}/task", sayso.child.id())).unwrap().flatten();
    threads.filter_map(|thread| fs::read_to_string(thread.path().join("comm")).ok()).any(|name| name == "parakeet\n")
}

#[test]
#[ignore = "needs PulseAudio and two cores"]
fn parakeet_is_asked_about_once_is_awaited_across_a_restart_and_takes_over_without_one() {
    let elsewhere = Models::new(Some(downloads().folder().join("parakeet-for-tests")), |_| {}).unwrap();
    let (weights, tokenizer) = fetch_parakeet(&elsewhere).unwrap();
    let (_floor, desk) = (floor(), Desk::new(""));
    let server = SoundServer::start(&desk);
    fs::remove_file(desk.home.join("parakeet-offered")).unwrap();

    // The test stands where a second sayso would that is in the midst of the download.
    let own = own_models(&desk.root);
    let folder = own.join("nvidia/parakeet-tdt-0.6b-v3");
    fs::create_dir_all(&folder).unwrap();
    symlink(tokenizer, folder.join("tokenizer.json")).unwrap();
    let downloading = File::create(folder.join("model.int8.lock")).unwrap();
    downloading.lock().unwrap();
    let start = || {
        let mut command = server.connect(desk.command(&["--input", "headset"]));
        command.env("SAYSO_MODELS", &own);
        desk.start(command, Stdio::null())
    };

    let mut sayso = start();
    assert_has(sayso.expect("question"), "2.5 GB");
    sayso.type_in("yes");
    sayso.wait_to_hear("Fetching it");
    sayso.kill_9();

    let (mut sayso, request) = (start(), voice(REQUEST));
    server.speak(&request);
    assert_heard(&sayso.expect("heard")["text"], REQUEST);
    sayso.expect("idle");
    assert!(!has_loaded_parakeet(&sayso));

    symlink(weights, folder.join("model.int8")).unwrap();
    drop(downloading);
    eventually("Parakeet to be loaded", || has_loaded_parakeet(&sayso).then_some(()));
    server.speak(&request);
    assert_heard(&sayso.expect("heard")["text"], REQUEST);
    assert_has(sayso.texts("note").concat(), "Parakeet is here");
    assert!(!sayso.events().iter().any(|event| event["type"] == "question"));
}

#[test]
#[ignore = "needs PulseAudio"]
fn the_room_goes_on_listening_while_the_model_for_another_language_downloads() {
    let (_floor, desk) = (floor(), Desk::new(""));
    let server = SoundServer::start(&desk);
    let (request, own) = (voice(REQUEST), own_models(&desk.root));
    fs::create_dir_all(own.join("openai/whisper-small")).unwrap();
    let downloading = File::create(own.join("openai/whisper-small/config.json.lock")).unwrap();
    downloading.lock().unwrap();

    let mut command = server.connect(desk.command(&["--input", "headset"]));
    command.env("SAYSO_MODELS", &own);
    let mut sayso = desk.start(command, Stdio::null());
    sayso.turn("/language auto");
    server.speak(&request);
    assert_heard(&sayso.expect("heard")["text"], REQUEST);
    sayso.expect("answer");
    sayso.turn("and can I type?");
}

#[test]
#[ignore = "needs PulseAudio and two cores"]
fn the_user_is_told_when_the_smaller_model_stands_in_from_the_start() {
    let (_floor, desk) = (floor(), Desk::new(""));
    let server = SoundServer::start(&desk);
    let (request, own) = (voice(REQUEST), own_models(&desk.root));

    let mut command = server.connect(desk.command(&["--input", "headset", "--language", "auto"]));
    command.env("SAYSO_MODELS", &own);
    let mut sayso = desk.start(command, Stdio::null());
    assert_has(sayso.expect("error"), "keeping the present model for listening");
    server.speak(&request);
    assert_heard(&sayso.expect("heard")["text"], REQUEST);
}
