//! Choosing voices from the command line and in conversation, what happens when one fails, and the voice sample.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use sayso_speech::audio::read_file;
use sayso_speech::{Language, RATE, RecognizerSettings};
use serde_json::Value;

use crate::desk::{Desk, Session, assert_has, eventually};
use crate::sound::{Call, assert_heard, floor, voice};

/// Puts a program on the desk's PATH that notes its arguments and its input, and then runs `rest`.
fn install(desk: &Desk, program: &str, rest: &str) {
    let (path, log) = (desk.root.join("bin").join(program), desk.root.join("spoken"));
    let script = format!("#!/bin/sh\nread -r text\necho \"$* $text\" >> '{}'\n{rest}\n", log.display());
    // A file that this process has open for writing could be inherited by another test's child, and then not be run.
    let write = ["-c", "printf %s \"$1\" > \"$2\" && chmod +x \"$2\"", "sh", &script, path.to_str().unwrap()];
    assert!(std::process::Command::new("sh").args(write).status().unwrap().success());
}

fn spoken(desk: &Desk) -> String {
    fs::read_to_string(desk.root.join("spoken")).unwrap_or_default()
}

fn chosen(desk: &Desk, language: &str) -> Value {
    serde_json::from_str::<Value>(&desk.output(&["voices", "--json"])).unwrap()["chosen"][language].clone()
}

fn has_said(session: &Session, part: &str) -> bool {
    session.texts("say").iter().any(|said| said.contains(part))
}

const SPEAKS: &str = "exec espeak-ng --stdout hello";

#[test]
fn a_voice_is_saved_only_once_it_has_spoken() {
    let desk = Desk::bare();
    for settings in ["", "[speech]\nvoices.en = 'default' # mine\n", "speech = { cues = false }\n"] {
        desk.configure(settings);
        let _ = fs::remove_file(desk.root.join("bin/edge-tts"));
        let choose = ["voices", "use", "edge:ko-KR-InJoonNeural", "--language", "ko"];
        assert_has(desk.output(&["voices"]), "sends text to Microsoft; install: pipx install edge-tts");
        assert_has(desk.complaint(&choose), "pipx install edge-tts");
        assert_eq!(fs::read_to_string(desk.home.join("config.toml")).unwrap(), settings);

        install(&desk, "edge-tts", SPEAKS);
        assert_has(desk.output(&choose), "to Microsoft");
        assert_has(spoken(&desk), "--file=- --voice=ko-KR-InJoonNeural --rate=+0% 안녕하세요");
        assert_eq!([chosen(&desk, "ko"), chosen(&desk, "en")], ["edge:ko-KR-InJoonNeural", "en_US-ljspeech-medium"]);
    }
    assert_has(desk.complaint(&["voices", "use", "alloy"]), "\"alloy\" is not a voice");
    assert_has(desk.complaint(&["voices", "use", "openvoice"]), "record my voice sample");
}

#[test]
fn a_refused_cloud_voice_gives_one_notice_and_the_text_is_still_spoken() {
    let desk = Desk::bare();
    desk.configure("[speech.voices]\nen = 'espeak-ng'\nko = 'edge'\n[voices.edge]\ntimeout = 120");
    install(&desk, "edge-tts", "echo 'WSServerHandshakeError: 403' >&2; exit 1");
    let output = desk.run(&["say", "-o", "out.wav", "비밀번호: hunter2hunter2 입니다. 테스트가 모두 통과했어요."]);
    let complaint = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success() && complaint.matches("403").count() == 1, "{complaint}");
    assert!(read_file(&desk.project.join("out.wav")).unwrap().len() > 2 * RATE as usize);
    assert!(spoken(&desk).lines().count() == 1 && !spoken(&desk).contains("hunter2"), "{}", spoken(&desk));
}

#[test]
fn a_command_inherits_what_it_needs_to_run_and_only_the_keys_that_it_is_given() {
    let desk = Desk::bare();
    desk.configure("[voices.mine]\ncommand = ['speak']\npass_env = ['MINE', 'SAVED']\nenv.OWN = 'e'\ntimeout = 120");
    let names = ["GITHUB_TOKEN", "DATABASE_URL", "HF_TOKEN", "HF_HOME", "https_proxy", "MINE"];
    let listed = names.map(|name| format!("${name}")).join(",");
    install(&desk, "speak", &format!("echo \"{listed},$SAVED,$OWN\" > \"$HOME/seen\"\n{SPEAKS}"));
    let choose = ["voices", "use", "mine"];
    let run = || desk.command(&choose).envs(names.map(|name| (name, name))).output().unwrap();
    for (credentials, complaint) in [("", "SAVED, which is not set"), ("SAVED = s", "line 1 of"), ("SAVED = 's'", "")] {
        fs::write(desk.home.join("credentials.toml"), credentials).unwrap();
        assert_has(String::from_utf8(run().stderr).unwrap(), complaint);
    }
    assert_eq!(fs::read_to_string(desk.root.join("seen")).unwrap(), ",,,HF_HOME,https_proxy,MINE,s,e\n");
}

#[test]
fn the_volume_is_changed_in_conversation_and_holds_for_what_is_said_later() {
    let desk = Desk::new("[speech]\nvoices.en = 'espeak-ng'\n");
    let peak = || {
        desk.output(&["say", "-o", "out.wav", "All the tests pass."]);
        read_file(&desk.project.join("out.wav")).unwrap().into_iter().fold(0.0, f32::max)
    };
    let (usual, mut chat) = (peak(), desk.chat());
    ["louder", "louder", "louder"].into_iter().for_each(|line| chat.turn(line));
    assert_has(chat.texts("say").concat(), "as far as my volume goes");
    ["quieter"; 4].into_iter().for_each(|line| chat.turn(line));
    assert_has(fs::read_to_string(desk.home.join("config.toml")).unwrap(), "volume = 0.5\n");
    assert!((peak() / usual - 0.5).abs() < 0.01);
}

#[test]
fn a_sample_is_deleted_on_request() {
    let desk = Desk::new("");
    fs::write(desk.home.join("voice-sample.wav"), "").unwrap();
    let mut chat = desk.chat();
    ["delete my voice sample"; 2].into_iter().for_each(|line| chat.turn(line));
    assert_eq!(chat.texts("say"), ["I've deleted your voice sample.", "I have no sample of your voice."]);
    assert!(!desk.home.join("voice-sample.wav").exists());
}

#[test]
fn asking_for_a_voice_changes_nothing_else_and_reaches_a_cloud_only_by_name_and_consent() {
    let desk = Desk::new("");
    install(&desk, "edge-tts", SPEAKS);
    let mut chat = desk.chat();
    chat.turn("use a male voice");
    assert_eq!(chosen(&desk, "en"), "en_US-john-medium");

    chat.type_in("change voice to Korean female");
    assert_has(&chat.expect("question")["text"], "non-commercial use only, under CC BY-NC-SA 4.0");
    chat.turn("no");
    chat.type_in("change the Korean voice to Edge");
    assert_has(&chat.expect("question")["text"], "to Microsoft");
    assert_eq!(chosen(&desk, "ko"), "espeak-ng");
    chat.turn("yes");
    chat.turn("change voice to Korean male");
    assert_eq!([chosen(&desk, "ko"), chosen(&desk, "en")], ["edge:ko-KR-InJoonNeural", "en_US-john-medium"]);

    chat.turn("change your voice to Supertonic");
    assert_has(chat.texts("error").concat(), "pipx install supertonic");
    assert!(!fs::read_to_string(desk.home.join("config.toml")).unwrap().contains("language"));
    assert_eq!((desk.received("prompt").len(), spoken(&desk)), (0, String::new()));
}

#[test]
fn a_kokoro_speaker_of_the_users_own_is_read_from_the_settings() {
    let desk = Desk::new("[speech.voices]\nen = 'kokoro:/own/speaker.bin'");
    assert_eq!(chosen(&desk, "en"), "kokoro:/own/speaker.bin");
}

/// Which reason is given depends on how fast the machine is.
#[test]
fn a_more_natural_voice_is_kokoro_and_nothing_changes_if_it_is_too_slow_or_cannot_be_had() {
    let (_floor, desk) = (floor(), Desk::new(""));
    let mut call = Call::start(&desk);
    call.insist("Use a more natural voice.", |session| session.texts("error").concat().contains("Kokoro"));
    assert_eq!(chosen(&desk, "en"), "en_US-ljspeech-medium");
}

#[test]
fn a_voice_that_is_too_slow_is_replaced_in_the_middle_of_a_conversation() {
    let _floor = floor();
    let desk = Desk::new("[speech.voices]\nen = 'slow'\n[voices.slow]\ncommand = ['sleep', '3600']\ntimeout = 0.5");
    let mut call = Call::start(&desk);
    call.insist("Which voice are you using?", |session| has_said(session, "built-in voice"));
    let errors = call.session.texts("error");
    assert!(errors.len() == 1 && errors[0].contains("took over 0.5 seconds"), "{errors:?}");
}

#[test]
fn a_neural_voice_is_offered_with_its_licence_the_first_time_korean_is_used() {
    let _floor = floor();
    let at_hand = RecognizerSettings { language: Some(Language::English), ..Default::default() };
    let desk = Desk::new(&format!("[speech]\nmodel = '{}'", at_hand.model_name()));
    let talk = || Call::with(&desk, desk.command(&["talk", "--pipe", "--language", "ko"]), 0.0);
    let offer = talk().session.expect("question");
    assert_has(&offer["text"], "CC BY-NC-SA 4.0");
    assert_has(&offer["detail"], "sayso voices use ko_KR-kss-medium");

    let mut again = desk.start(desk.command(&["talk", "--pipe", "--language", "ko"]), std::process::Stdio::null());
    assert!(again.finish().success() && again.events().iter().all(|event| event["type"] != "question"));

    fs::remove_file(desk.home.join("voice-offered-ko")).unwrap();
    install(&desk, "supertonic", "exit 1");
    assert_has(&talk().session.expect("question")["text"], "OpenRAIL-M");
}

#[test]
fn a_sample_is_recorded_after_consent_and_can_be_forgotten() {
    const PASSAGE: &str = "The morning train leaves the little station and follows the river down to the sea.";
    let _floor = floor();
    let (desk, passage) = (Desk::new(""), voice(PASSAGE));
    let (sample, mut call) = (desk.home.join("voice-sample.wav"), Call::start(&desk));
    call.insist("Record my voice sample.", |session| has_said(session, "yours to use"));
    call.hear_out("yours to use");
    assert!(!has_said(&call.session, "say cancel"));
    call.insist("Yes.", |session| has_said(session, "say cancel"));
    call.hear_out("say cancel");
    let prompts = desk.received("prompt").len();
    call.speak(&passage);
    eventually("the sample", || has_said(&call.session, "saved your voice sample").then_some(()));

    assert_heard(crate::sound::transcript(&read_file(&sample).unwrap()), PASSAGE);
    assert_heard(fs::read_to_string(sample.with_extension("txt")).unwrap(), PASSAGE);
    assert_eq!(
        (sample.metadata().unwrap().permissions().mode() & 0o777, desk.received("prompt").len()),
        (0o600, prompts)
    );
    assert_has(desk.output(&["voices"]), "voice-sample.wav");
    desk.output(&["voices", "forget-sample"]);
    assert!(!sample.exists() && !sample.with_extension("txt").exists());
}

#[test]
fn every_voice_gets_words_and_the_users_way_of_saying_one_outlasts_the_run() {
    let desk = Desk::new("[speech.voices]\nen = 'mine'\n[voices.mine]\ncommand = ['speak']\ntimeout = 120");
    install(&desk, "speak", SPEAKS);
    let said = |lines: &[&str]| {
        let mut chat = desk.chat();
        lines.iter().for_each(|line| chat.turn(line));
        chat.finish();
        desk.output(&["say", "-o", "out.wav", "Next.js needs Node >=18 ❌"]);
        spoken(&desk).lines().last().unwrap().trim().to_owned()
    };
    assert_eq!(said(&["say Next.js as nest", "say next.JS as next"]), "next needs Node at least eighteen failed.");
    assert_eq!(fs::read_to_string(desk.home.join("config.toml")).unwrap().matches("\"next").count(), 2);
    assert_eq!(said(&["say next.js normally"]), "Next JS needs Node at least eighteen failed.");
    desk.configure("[speech.say]\nQt = ' '");
    assert_has(desk.complaint(&["voices"]), "give \"Qt\" a sound in words");
}
