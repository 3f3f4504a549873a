//! `talk --pipe`, `say` and `transcribe`, with real models.

use std::io::Write;
use std::path::PathBuf;
use std::process::Stdio;

use serde_json::json;

use crate::desk::{Desk, assert_has, eventually};
use crate::sound::{Call, REQUEST, assert_heard, floor, from_bytes, to_bytes, transcript, voice, words};

const NO_CUES: &str = "[speech]\ncues = false\n";

fn long_answer() -> String {
    let parts = ["parser", "loader", "router", "server", "client"];
    parts.map(|part| format!("The {part} was changed and all of its tests now pass without any warning.")).join(" ")
}

#[test]
fn the_sound_check_repeats_a_piped_recording_and_exits() {
    let _floor = floor();
    let desk = Desk::bare();
    let said = "We are testing the microphone and the speaker this morning.";
    let mut command = desk.command(&["talk", "--pipe", "--agent", "echo"]);
    let mut sayso = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    sayso.stdin.take().unwrap().write_all(&to_bytes(voice(said))).unwrap();
    let output = sayso.wait_with_output().unwrap();
    assert!(output.status.success());
    assert_heard(String::from_utf8_lossy(&output.stderr), said);
    assert_heard(transcript(&from_bytes(&output.stdout)), said);
    let stored: Vec<_> = std::fs::read_dir(&desk.home).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    assert!(stored.iter().all(|name| !name.to_string_lossy().ends_with(".wav")), "{stored:?}");
}

#[test]
fn noise_reaches_no_agent_and_speech_does_and_is_timed() {
    let _floor = floor();
    let desk = Desk::dispatching(&format!("{NO_CUES}[dispatch]\nask = false\n"));
    let request = voice(REQUEST);
    desk.script(json!({"permission": "cargo test", "say": "I left **the tests** alone:\n\n```sh\ncargo zebra\n```\n"}));
    let mut call = Call::start(&desk);
    let mut state = 1_u32;
    let mut hiss = || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 16) as f32 / 65536.0 - 0.5
    };
    let noise: Vec<_> = (0..32_000).map(|index| hiss() * if index % 8_000 < 100 { 1.5 } else { 0.02 }).collect();
    call.speak(&[noise, vec![0.0; 16_000], request].concat());

    call.hear_out("Shall I let it?");
    let heard = call.session.texts("heard");
    assert_eq!(heard.len(), 1, "{heard:?}");
    assert_eq!(call.answer("No."), "no");
    call.session.expect("idle");
    assert_heard(&heard[0], REQUEST);
    assert_eq!(desk.received("prompt").len(), 1);
    assert_eq!(desk.received("permission")[0]["answer"], "reject_once");
    assert_has(call.session.texts("answer").concat(), "cargo zebra");
    assert!(!call.session.texts("say").concat().contains(['*', '`', 'z']));

    desk.script(json!({"say": "Done."}));
    call.speak(&voice("Why is the build so slow?"));
    call.session.expect("idle");
    let latency: serde_json::Value = serde_json::from_str(&desk.output(&["latency", "--json"])).unwrap();
    assert_eq!(latency["turns"], 1);
    assert!(latency["stages"]["total"]["median_ms"].as_u64() > latency["stages"]["end_of_turn"]["median_ms"].as_u64());
}

#[test]
fn its_own_voice_in_the_microphone_is_neither_a_request_nor_an_approval_but_stop_gets_through() {
    let _floor = floor();
    let desk = Desk::new(NO_CUES);
    let request = voice("Tell me about the loader.");
    desk.script(json!({"permission": "rm -rf build", "say": long_answer()}));
    let mut call = Call::with(&desk, desk.command(&["talk", "--pipe"]), 0.25);
    call.speak(&request);
    call.hear_out("confirm");
    assert!(desk.received("permission").is_empty());
    assert_eq!(call.session.texts("heard").len(), 1);

    desk.output(&["ctl", "stop"]);
    call.session.expect("idle");
    desk.script(json!({"say": long_answer()}));
    call.speak(&request);
    while !call.session.expect("say")["text"].as_str().unwrap().contains("loader") {}
    assert_eq!(desk.received("prompt").len(), 2, "{:?}", call.session.texts("heard"));
    // Words that its own voice drowns bring no event, and these can be repeated without harm.
    let stop = [voice("Stop talking."), vec![0.0; 32_000]].concat();
    eventually("the stop to get through", || {
        call.speak(&stop);
        call.session.texts("heard").into_iter().find(|text| words(text) == "stop talking")
    });
    call.session.expect("idle");
}

#[test]
fn a_muted_microphone_hears_only_while_talk_is_held() {
    let _floor = floor();
    let desk = Desk::new(NO_CUES);
    let (private, request) = (voice("Order a pizza for tonight."), voice(REQUEST));
    let mut call = Call::start(&desk);
    desk.output(&["ctl", "mute"]);
    assert_has(desk.output(&["status"]), "muted");
    // More silence than the pipe holds, so that no command overtakes the words.
    let silence = vec![0.0; 48_000];
    call.speak(&[private, silence.clone()].concat());
    desk.output(&["ctl", "talk", "on"]);
    call.speak(&[request, silence].concat());
    desk.output(&["ctl", "talk", "off"]);
    call.session.expect("idle");
    assert_eq!(call.session.texts("heard").len(), 1);
    assert_heard(call.session.texts("heard").concat(), REQUEST);
}

#[test]
fn a_projects_file_name_reaches_the_agent_in_its_own_spelling() {
    let _floor = floor();
    let desk = Desk::new(NO_CUES);
    std::fs::write(desk.project.join("payment_retry_policy.rs"), "").unwrap();
    let mut call = Call::start(&desk);
    let was_sent = |prompt: &serde_json::Value| prompt["text"].to_string().contains("payment_retry_policy");
    call.insist("Look at payment retry policy please.", |_| desk.received("prompt").iter().any(was_sent));
}

#[test]
fn a_closed_output_ends_the_call() {
    let _floor = floor();
    let desk = Desk::bare();
    let mut session = desk.start(desk.command(&["talk", "--pipe"]), Stdio::piped());
    drop(session.child.stdout.take());
    // It may already have ended on its greeting.
    let _ = session.child.stdin.as_ref().unwrap().write_all(&to_bytes(voice("Tell me about the loader.")));
    assert!(eventually("sayso to exit", || session.child.try_wait().unwrap()).success());
}

#[test]
fn what_say_writes_transcribe_reads_a_line_for_each_file() {
    let desk = Desk::bare();
    desk.output(&["say", "All of the tests **pass**.", "The build is ready.", "-o", "one.wav"]);
    desk.output(&["say", "안녕하세요.", "-o", "korean.wav"]);
    assert!(std::fs::metadata(desk.project.join("korean.wav")).unwrap().len() > 10_000);
    std::fs::write(desk.project.join("notes.wav"), "not audio").unwrap();

    let output = desk.run(&["transcribe", "one.wav", "notes.wav", "one.wav"]);
    assert!(!output.status.success());
    assert_has(String::from_utf8_lossy(&output.stderr), "notes.wav");
    let lines: Vec<_> = String::from_utf8(output.stdout).unwrap().lines().map(words).collect();
    assert_eq!((lines.len(), lines[1].as_str(), &lines[0]), (3, "", &lines[2]));
    assert_heard(&lines[0], "All of the tests pass. The build is ready.");
}

#[test]
#[ignore = "needs recordings of people"]
fn human_speech_is_transcribed_with_at_most_nine_percent_word_error() {
    let folder = PathBuf::from(std::env::var_os("SAYSO_TEST_PEOPLE").expect("set SAYSO_TEST_PEOPLE to their folder"));
    let table = std::fs::read_to_string(folder.join("transcripts.tsv")).unwrap();
    let rows: Vec<Vec<_>> =
        table.lines().map(|row| row.split('\t').collect()).filter(|row: &Vec<_>| row[1] == "en").collect();
    let desk = Desk::bare();
    let output = desk.command(&["transcribe"]).args(rows.iter().map(|row| folder.join(row[0]))).output().unwrap();
    let heard = String::from_utf8(output.stdout).unwrap();
    assert_eq!(heard.lines().count(), rows.len());
    let (mut errors, mut total) = (0, 0);
    for (row, heard) in rows.iter().zip(heard.lines()) {
        let [said, heard] = [row[2], heard].map(|text| words(text).split(' ').map(str::to_owned).collect::<Vec<_>>());
        errors += strsim::generic_levenshtein::<Vec<_>, Vec<_>, _, _>(&said, &heard);
        total += said.len();
    }
    assert!(errors * 100 <= total * 9, "{errors} errors in {total} words");
}
