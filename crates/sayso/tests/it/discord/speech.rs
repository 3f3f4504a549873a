//! Real speech through the fake, with real models.

use std::time::{Duration, Instant};

use opus2::{Channels, Decoder};
use serde_json::json;

use super::Served;
use super::fake::{BOT, COLLEAGUE, DESK, LOUNGE, OWNER, STRANGER};
use crate::desk::eventually;
use crate::sound::{REQUEST, assert_heard, floor, from_bytes, transcript, voice};

const ANSWER: &str = "All of the tests pass and the build is ready for you.";

impl Served {
    /// Waits until it has been said and the call is quiet, and returns the words that were played.
    fn hear_out(&self, is_said: impl Fn(&str) -> bool) -> String {
        self.until("it to be said", |_| is_said(&self.texts_of("say")));
        // On a busy machine the voice can pause for longer than the silence that is waited for below.
        eventually("the last line to end", || (!self.desk.output(&["status"]).contains("speaking")).then_some(()));
        let said = Instant::now();
        let played = self.wait("silence", |world| {
            let call = world.call_with(OWNER)?;
            let is_quiet = call.last_audible?.max(said).elapsed() > Duration::from_secs(1);
            is_quiet.then(|| std::mem::take(&mut call.played))
        });
        transcript(&played)
    }

    fn texts_of(&self, kind: &str) -> String {
        self.events(kind).iter().map(|event| event["text"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
    }
}

/// The share of loud stretches of a clean decode that are in the recording, almost sample for sample.
fn fidelity(frames: &[Vec<u8>], recording: &[f32]) -> f32 {
    let mut decoder = Decoder::new(16_000, Channels::Mono).unwrap();
    let decode = |frame: &Vec<u8>| {
        let mut samples = [0.0; 320];
        decoder.decode_float(frame, &mut samples, false).unwrap();
        samples
    };
    let loud: Vec<_> = frames.iter().map(decode).filter(|it| it.iter().any(|sample| sample.abs() > 0.1)).collect();
    let is_there = |clean: &&[f32; 320]| {
        recording.windows(320).any(|window| window.iter().zip(*clean).all(|(one, other)| (one - other).abs() < 0.002))
    };
    let sampled: Vec<_> = loud.iter().step_by(5).collect();
    sampled.iter().copied().filter(is_there).count() as f32 / sampled.len() as f32
}

#[test]
fn a_request_in_celt_is_heard_unharmed_and_answered_aloud_while_a_stranger_talks() {
    let _floor = floor();
    let (request, intrusion) = (voice(REQUEST), voice("Order a pizza for tonight."));
    let served = Served::new("[speech]\nkeep_audio = '../heard'\n");
    served.fake.world().put(STRANGER, Some(LOUNGE));
    served.fake.world().put(OWNER, Some(LOUNGE));
    let served = served.start();
    served.await_call(OWNER);
    served.desk.script(json!({"say": ANSWER}));

    let (mut owner, mut stranger) = (served.fake.talker(OWNER, 96_000), served.fake.talker(STRANGER, 64_000));
    owner.pads = true;
    stranger.say(&intrusion);
    let frames = std::thread::scope(|scope| {
        scope.spawn(|| stranger.say(&intrusion));
        owner.say(&request)
    });
    assert!(frames.iter().all(|frame| frame[0] >> 3 >= 16), "these modes are CELT");
    assert_eq!(served.expect(ANSWER).channel, DESK);
    assert_heard(served.hear_out(|said| said.contains(ANSWER)), ANSWER);
    assert_heard(served.texts().into_iter().filter(|text| text.contains('🎙')).collect::<String>(), REQUEST);
    assert!(!served.texts_of("heard").to_lowercase().contains("pizza"));

    let files = std::fs::read_dir(served.file("heard")).unwrap();
    let recording: Vec<_> = files.flat_map(|file| from_bytes(&std::fs::read(file.unwrap().path()).unwrap())).collect();
    let fidelity = fidelity(&frames, &recording);
    assert!(fidelity > 0.6, "{fidelity}");
}

#[test]
fn a_bad_network_and_a_change_of_keys_in_mid_sentence_lose_no_request() {
    let _floor = floor();
    let other = "Why is the build so slow on this machine today?";
    let (request, other_request) = (voice(REQUEST), voice(other));
    let served = Served::new("voice_channel = 'lounge'").start();
    served.until("the bot to wait there", |world| world.calls.contains_key(&BOT));
    served.enter(OWNER, LOUNGE);
    served.desk.script(json!({"say": "Done."}));

    let mut owner = served.fake.talker(OWNER, 24_000);
    owner.is_lossy = true;
    std::thread::scope(|scope| {
        scope.spawn(|| owner.say(&request));
        std::thread::sleep(Duration::from_secs(1));
        served.fake.world().put(COLLEAGUE, Some(LOUNGE));
    });
    served.hear_out(|said| said.contains("Done."));
    assert_heard(served.texts_of("heard"), REQUEST);

    served.until("the colleague's keys", |world| world.call_with(COLLEAGUE).is_some());
    served.desk.script(json!({"say": "It is the linker."}));
    served.fake.talker(COLLEAGUE, 128_000).say(&other_request);
    served.expect("It is the linker.");
    assert_heard(served.texts_of("heard"), other);
    assert!(!served.texts().concat().contains("rejoining"));
}

#[test]
fn whoever_returns_is_told_what_finished_and_asked_what_is_open() {
    let _floor = floor();
    let mut served = Served::new("").start();
    served.enter(OWNER, LOUNGE);
    served.desk.script(json!({"permission": "make all of the tests", "say": ANSWER}));
    let question = served.ask("Run the tests.", "❓");
    let go_away = |served: &Served| {
        served.fake.world().put(OWNER, None);
        served.until("the bot to leave", |world| !world.places.contains_key(&BOT));
    };
    go_away(&served);
    eventually("the first reading", || served.texts_of("say").contains("Shall I let it?").then_some(()));
    let before = served.texts_of("say").len();
    served.enter(OWNER, LOUNGE);
    // The first seconds of a call can be lost to a slow exchange of keys, so their words are not recognised.
    served.hear_out(|said| said[before..].contains("Shall I let it?"));

    go_away(&served);
    served.fake.world().press(OWNER, &question, "Yes");
    served.expect(ANSWER);
    served.enter(OWNER, LOUNGE);
    let is_recapped =
        |said: &str| said.split_once("While you were away").is_some_and(|(_, rest)| rest.contains(ANSWER));
    served.hear_out(is_recapped);

    served.write(DESK, "!say The kettle has boiled and the tea is on the table.");
    assert_heard(served.hear_out(|said| said.contains("kettle")), "The kettle has boiled and the tea is on the table.");
}
