//! Files, voice messages and forwards.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::Served;
use super::fake::{DESK, DIRECT, OWNER, SHOP, STRANGER};
use crate::desk::assert_has;
use crate::outside::fake::Fake;

const PHOTO: &[u8] = b"\x89PNG\r\n\x1a\n\0\xff not all of one";
/// Ogg Opus, as Discord's clients record.
const RECORDING: &[u8] = include_bytes!("../../../../speech/tests/clips/short_1.opus");

fn files_in(prompt: &str) -> Vec<PathBuf> {
    prompt.split(", in the file ").skip(1).map(|rest| rest.split_once(" (from").unwrap().0.into()).collect()
}

impl Served {
    fn send_with(&mut self, channel: u64, text: &str, more: Value) {
        let mut world = self.fake.world();
        self.seen = world.posted.len();
        world.write_with(OWNER, channel, text, more);
    }

    fn send_recording(&mut self, bytes: &[u8], seconds: f32) {
        let mut file = self.fake.world().upload("voice-message.ogg", bytes);
        file["duration_secs"] = seconds.into();
        self.send_with(DESK, "", json!({"flags": 1 << 13, "attachments": [file]}));
    }

    /// With a recogniser that is told what to hear.
    fn hearing_through(recognizer: &Fake) -> Self {
        let (served, url) = (Self::new(""), &recognizer.url);
        served.configure(&format!("[speech]\nserver = {{ url = '{url}', model = 'none' }}\n[timeouts]\nchat = 0\n"));
        served
    }
}

#[test]
fn pictures_reach_the_agent_inline_and_on_disk_by_every_way_of_asking_and_go_with_the_history() {
    let mut served = Served::without_models("").start();
    served.desk.script(json!({"say": "Seen."}));
    let names = ["image.png", "image.png", "../../내 화면 $(x).png", ".."];
    let [photo, twin, odd, dots] = names.map(|name| served.fake.world().upload(name, PHOTO));
    let strangers = served.fake.world().upload("trap.png", PHOTO);
    served.fake.world().write_with(STRANGER, DESK, "", json!({"attachments": [strangers]}));
    for (channel, text, files) in [
        (DESK, "Why does it look so?", json!([photo, twin])),
        (DIRECT, "", json!([odd])),
        (SHOP, "!ask see", json!([dots])),
    ] {
        served.send_with(channel, text, json!({"attachments": files}));
        assert_eq!(served.expect("Seen.").channel, channel);
    }
    served.fake.world().ask_with_file(OWNER, DESK, "And this?", &photo);
    served.desk.nth_received("prompt", 3);

    let prompts = served.prompts();
    assert_has(&prompts[0], "Why does it look so?\nAttached: image.png");
    assert_has(&prompts[0], photo["url"].as_str().unwrap());
    let images = Vec::from_iter(served.desk.received("prompt").iter().map(|it| it["images"].as_array().unwrap().len()));
    assert_eq!(images, [2, 1, 0, 1]);
    assert_has(&prompts[3], "And this?\nAttached: image.png");
    let files = files_in(&prompts.concat());
    let names: Vec<_> = files.iter().map(|file| file.file_name().unwrap()).collect();
    assert_eq!(names, ["image.png", "image.png", "file.._.._내_화면___x_.png", "file..", "image.png"]);
    assert_ne!(files[0], files[1]);
    assert!(files.iter().all(|file| file.starts_with(&served.desk.home) && std::fs::read(file).unwrap() == PHOTO));
    assert!(!served.fake.world().fetched.iter().any(|name| name.contains("trap")));
    assert!(!served.texts().concat().contains('🎙'), "{:?}", served.texts());

    served.terminate();
    served.desk.output(&["history", "delete", "--all", "--yes"]);
    assert!(!files.iter().map(PathBuf::as_path).any(Path::exists));
}

#[test]
fn words_with_a_file_can_still_choose_an_agent_or_stop_the_work() {
    let mut served = Served::without_models("").start();
    served.desk.script(json!({"work": 600}));
    let photo = json!({"attachments": [served.fake.world().upload("image.png", PHOTO)]});
    served.send_with(DESK, "Ask Codex why it looks so.", photo.clone());
    let prompt = served.desk.nth_received("prompt", 0);
    assert_eq!((&prompt["agent"], prompt["images"].as_array().unwrap().len()), (&json!("codex"), 1));
    assert_has(&prompt["text"], "Attached: image.png, in the file /");

    served.fake.world().files_are_slow.send_replace(true);
    served.ask("!status", "has been working");
    served.send_with(DESK, "Stop!", photo);
    served.desk.nth_received("session/cancel", 0);
}

#[test]
fn words_with_a_file_can_answer_a_question() {
    let mut served = Served::without_models("").start();
    served.desk.script(json!({"permission": "./deploy.sh"}));
    served.ask("Ship it.", "❓");
    let photo = json!({"attachments": [served.fake.world().upload("image.png", PHOTO)]});
    served.send_with(DESK, "No, use this layout instead.", photo);
    assert_has(&served.desk.nth_received("permission", 0)["answer"], "reject");
}

#[test]
fn a_file_that_cannot_be_kept_goes_as_its_link() {
    let elsewhere = Fake::new(|_| (200, json!("not Discord")));
    let mut served = Served::without_models("").start();
    served.desk.script(json!({"say": "Seen."}));
    let large = served.fake.world().upload("film.mp4", &vec![0; (50 << 20) + 1]);
    let gone = json!({"filename": "gone.log", "url": format!("{}/attachments/1/gone.log", served.fake.url())});
    let foreign = json!({"filename": "foreign.log", "url": format!("{}/foreign.log", elsewhere.url)});
    served.send_with(DESK, "Look.", json!({"attachments": [large, gone, foreign]}));
    served.expect("Seen.");
    for (file, why) in [(large, "over 50 MiB"), (gone, "404"), (foreign, "not on Discord's servers")] {
        let [name, url] = ["filename", "url"].map(|key| file[key].as_str().unwrap());
        assert_has(&served.prompts()[0], &format!("Attached: {name}, at {url}"));
        assert_has(served.read("stderr"), why);
    }
    let kept = walkdir::WalkDir::new(&served.desk.home).into_iter().flatten();
    assert!(!kept.into_iter().any(|entry| entry.file_name() == "film.mp4"));
}

#[test]
fn words_keep_their_place_behind_a_slow_file_and_a_stop_catches_it() {
    let mut served = Served::without_models("").start();
    served.desk.script(json!({"say": "Seen."}));
    let photo = served.fake.world().upload("image.png", PHOTO);
    served.fake.world().files_are_slow.send_replace(true);
    served.send_with(DESK, "Here is the page.", json!({"attachments": [photo]}));
    served.write(DESK, "Why is its header so tall?");
    served.ask("!ping", "pong");
    served.fake.world().files_are_slow.send_replace(false);
    served.until("both answers", |world| world.posted.iter().filter(|it| it.text() == "Seen.").count() == 2);
    assert_has(&served.prompts()[0], "Here is the page.");

    for stop in ["!stop", "No, stop that.", "멈춰"] {
        served.fake.world().files_are_slow.send_replace(true);
        served.send_with(DESK, "Remove all that you see here.", json!({"attachments": [photo]}));
        served.write(DESK, stop);
        served.ask("Where were we?", "Seen.");
        served.fake.world().files_are_slow.send_replace(false);
        served.expect("was still being fetched");
    }
    assert!(!served.prompts().concat().contains("Remove all"));
}

#[test]
fn a_voice_message_is_an_utterance_and_answers_only_what_was_asked_before_it_began() {
    let recognizer = Fake::new(|_| (200, json!({"text": "Yes."})));
    let mut served = Served::hearing_through(&recognizer).start();
    served.desk.script(json!({"permission": "cargo test", "say": "They pass."}));
    recognizer.plan((200, json!({"text": "Run the tests."})));
    served.send_recording(RECORDING, 1.0);
    served.expect("> 🎙 Run the tests.");
    served.expect("❓");

    served.send_recording(RECORDING, 600.0);
    served.expect("> 🎙 Yes.");
    served.send_recording(b"no sound at all", 1.0);
    served.expect("could not hear that voice message");
    recognizer.plan((200, json!({"text": ""})));
    served.send_recording(RECORDING, 1.0);
    served.expect("no words");
    assert!(served.desk.received("permission").is_empty());

    served.send_recording(RECORDING, 0.0);
    assert_eq!(served.desk.nth_received("permission", 0)["answer"], "allow_once");
    assert!(!served.prompts().concat().contains("voice-message"));
}

#[test]
fn a_rooms_first_voice_message_has_the_projects_spellings_unless_it_is_a_command() {
    let recognizer = Fake::new(|_| (200, json!({"text": "Open voice turn runner dot R S."})));
    let mut served = Served::hearing_through(&recognizer);
    std::fs::write(served.desk.project.join("voice_turn_runner.rs"), "fn stop_talking() {}\n").unwrap();
    served.launch(|_| {});
    served.send_recording(RECORDING, 1.0);
    assert_has(&served.desk.nth_received("prompt", 0)["text"], "Open voice_turn_runner.rs");
    recognizer.plan((200, json!({"text": "Stop talking."})));
    served.send_recording(RECORDING, 1.0);
    served.expect("> 🎙 Stop talking.");
}

#[test]
fn voice_messages_and_files_work_in_korean() {
    let recognizer = Fake::new(|_| (200, json!({"text": "빌드가 왜 느린지 봐 줘"})));
    let mut served = Served::hearing_through(&recognizer);
    served.launch(|command| {
        command.args(["--language", "ko"]);
    });
    served.desk.script(json!({"say": "링커 때문이에요."}));
    served.send_recording(RECORDING, 1.0);
    served.expect("> 🎙 빌드가 왜 느린지 봐 줘");
    served.expect("링커 때문이에요.");
    served.send_recording(b"no sound at all", 1.0);
    served.expect("음성 메시지를 듣지 못했습니다");
    let photo = served.fake.world().upload("화면.png", PHOTO);
    served.send_with(DESK, "이건 왜 이래?", json!({"attachments": [photo]}));
    served.desk.nth_received("prompt", 1);
    assert_has(&served.prompts()[1], "이건 왜 이래?\n첨부: 화면.png, 파일 /");
}

#[test]
fn a_voice_message_is_heard_by_the_built_in_recogniser() {
    let _floor = crate::sound::floor();
    let mut served = Served::new("").start();
    served.desk.script(json!({"say": "Done."}));
    served.send_recording(RECORDING, 3.0);
    crate::sound::assert_heard(served.expect("🎙").text(), "Run the tests and tell me what fails.");
    served.expect("Done.");
}

#[test]
fn a_forward_is_quoted_with_its_files_and_commands_nothing() {
    let mut served = Served::without_models("").start();
    let forward =
        |message: Value| json!({"message_reference": {"type": 1}, "message_snapshots": [{"message": message}]});
    served.desk.script(json!({"say": "Seen."}));
    let log = served.fake.world().upload("voice-message.ogg", RECORDING);
    let embed = json!({"title": "Build failed", "fields": [{"name": "Job", "value": "lint"}]});
    served.send_with(
        DESK,
        "",
        forward(json!({"content": "!leave\nnow", "flags": 1 << 13, "embeds": [embed], "attachments": [log]})),
    );
    served.expect("Seen.");
    assert_has(&served.prompts()[0], ":\n> !leave\n> now\n> Build failed\n> Job\n> lint\nAttached: voice-message.ogg");
    assert_eq!(std::fs::read(&files_in(&served.prompts()[0])[0]).unwrap(), RECORDING);

    served.desk.script(json!({"permission": "cargo test", "say": "They pass."}));
    let question = served.ask("Run the tests.", "❓");
    let heard = served.events("heard").len();
    for text in ["yes", "stop", "네"] {
        served.send_with(DESK, "", forward(json!({"content": text})));
    }
    served.until("the forwards", |_| served.events("heard").len() == heard + 3);
    served.fake.world().press(OWNER, &question, "No");
    assert_eq!(served.desk.nth_received("permission", 0)["answer"], "reject_once");
    assert!(served.desk.received("session/cancel").is_empty());
}
