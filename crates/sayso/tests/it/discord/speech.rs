//! Recorded speech through the fake, with the real recogniser.

use std::path::{Path, PathBuf};

use opus2::{Channels, Decoder};
use serde_json::json;

use super::Served;
use super::fake::{BOT, COLLEAGUE, DESK, FRAME, LOUNGE, OWNER, STRANGER};
use crate::desk::{PYTHON, eventually};
use crate::sound::{assert_heard, floor, from_bytes, transcript};

/// A recording's name, and its words.
type Clip = (&'static str, &'static str);
const RUN_TESTS: Clip = ("short_1.wav", "Run the tests and tell me what fails.");
const ADD_TIMEOUT: Clip = ("short_2.wav", "Add a timeout to the database connection.");
const WHY_SLOW: Clip = ("short_3.wav", "Why is the build so slow today?");

fn path((name, _): Clip) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../bench/requests").join(name)
}

fn samples(clip: Clip) -> Vec<f32> {
    sayso_speech::audio::read_file(&path(clip)).unwrap()
}

/// A voice that plays a recording whatever the text, so that it is known what the call should carry.
fn voice_of(clip: Clip) -> String {
    let command = json!([*PYTHON, "-c", "import shutil, sys; shutil.copy(*sys.argv[1:])", path(clip), "{output}"]);
    format!("voices.en = 'recorded'\n[voices.recorded]\ncommand = {command}\n")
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
fn a_request_in_celt_is_heard_unharmed_and_answered_aloud_though_a_stranger_talks() {
    let _floor = floor();
    let mut served = Served::new(&format!("[speech]\nkeep_audio = '../heard'\n{}", voice_of(ADD_TIMEOUT)));
    served.fake.world().put(STRANGER, Some(LOUNGE));
    served.fake.world().put(OWNER, Some(LOUNGE));
    let mut stranger = served.fake.talker(STRANGER, 64_000);
    served.launch(|_| {});
    served.await_call(OWNER);
    served.desk.script(json!({"say": ADD_TIMEOUT.1}));
    stranger.say(&samples(WHY_SLOW));
    // That has left the socket's buffer by then, which may not hold both.
    served.ask("!ping", "pong");

    let mut owner = served.fake.talker(OWNER, 96_000);
    owner.pads = true;
    let frames = owner.say(&samples(RUN_TESTS));
    assert!(frames.iter().all(|frame| frame[0] >> 3 >= 16), "these modes are CELT");
    assert_eq!(served.expect(ADD_TIMEOUT.1).channel, DESK);
    let loudness = |sound: &[f32]| sound.chunks(FRAME).filter(|it| it.iter().any(|sample| sample.abs() > 0.05)).count();
    let whole = loudness(&samples(ADD_TIMEOUT));
    let played = served.wait("the answer to be played", |world| {
        let played = &world.call_with(OWNER)?.played;
        (loudness(played) >= whole * 7 / 10 && loudness(played.rchunks(FRAME * 20).next()?) == 0)
            .then(|| played.clone())
    });
    assert_heard(transcript(&played), ADD_TIMEOUT.1);
    assert_heard(served.texts().into_iter().filter(|text| text.contains('🎙')).collect::<String>(), RUN_TESTS.1);
    assert!(!served.texts_of("heard").to_lowercase().contains("slow"));

    let files = std::fs::read_dir(served.file("heard")).unwrap();
    let recording: Vec<_> = files.flat_map(|file| from_bytes(&std::fs::read(file.unwrap().path()).unwrap())).collect();
    let fidelity = fidelity(&frames, &recording);
    assert!(fidelity > 0.6, "{fidelity}");
}

#[test]
fn a_bad_network_and_a_change_of_keys_in_mid_sentence_lose_no_request() {
    let _floor = floor();
    let served = Served::new("voice_channel = 'lounge'\n[speech]\nvoices.en = 'espeak-ng'\n").start();
    served.until("the bot to wait there", |world| world.calls.contains_key(&BOT));
    // A sentence that comes all at once must not outrun its speaker's name, so that goes ahead of their keys.
    let enter = |user| {
        let mut world = served.fake.world();
        world.put(user, Some(LOUNGE));
        world.calls.get_mut(&BOT).unwrap().stream_of(user);
    };
    enter(OWNER);
    served.await_call(OWNER);
    served.desk.script(json!({"say": "Done."}));

    let (mut owner, request) = (served.fake.talker(OWNER, 24_000), samples(RUN_TESTS));
    (owner.is_lossy, owner.is_held_up) = (true, true);
    let (with_old_keys, with_new_keys) = request.split_at(FRAME * 60);
    with_old_keys.chunks(FRAME).for_each(|frame| drop(owner.send_frame(frame)));
    enter(COLLEAGUE);
    served.until("the colleague's keys", |world| world.call_with(COLLEAGUE).is_some());
    owner.say(with_new_keys);
    owner.deliver();
    served.expect("Done.");
    assert_heard(&served.prompts()[0], RUN_TESTS.1);
    assert!(served.prompts()[0].to_lowercase().contains("run the test"), "{:?}", served.prompts());

    served.until("the turn to end", |_| !served.events("idle").is_empty());
    served.desk.script(json!({"say": "It is the linker."}));
    let (mut colleague, mut tries) = (served.fake.talker(COLLEAGUE, 128_000), 0);
    // By the clock it is too short for a request, so right behind the bot's voice it is noted as an echo, and said again.
    eventually("the colleague to be heard", || {
        if tries == served.events("note").len() {
            colleague.say(&samples(WHY_SLOW));
            tries += 1;
        }
        (served.events("heard").len() > 1).then_some(())
    });
    served.expect("It is the linker.");
    assert_heard(served.texts_of("heard"), WHY_SLOW.1);
    assert!(!served.texts().concat().contains("rejoining"));
}
