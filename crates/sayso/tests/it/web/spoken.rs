//! The page's sound, with real models.

use std::time::{Duration, Instant};

use sayso_speech::RATE;
use sayso_speech::audio::Resampler;
use serde_json::json;

use super::Served;
use super::browser::{Browser, Mouse, Tab};
use super::relay::Relay;
use super::socket::Socket;
use crate::desk::{Desk, eventually};
use crate::devices::SoundServer;
use crate::sound::{REQUEST, assert_heard, floor, from_bytes, to_bytes, transcript, voice, words};

const NO_CUES: &str = "[speech]\ncues = false\n";
const HOLDS_AUDIO: &str = "$('[data-phase=held]')";
const IS_PLAYING: &str = "tapped.slice(-50).some(([, , loudspeaker]) => loudspeaker > 0.015)";
const IS_QUIET: &str = "tapped.slice(-100).every(([, , loudspeaker]) => loudspeaker < 0.015)";
/// Fifty frames a second, at 48 kbit/s with the WebSocket's header.
const IS_COMPRESSED: &str = "[sounds.up, sounds.down].every((bytes) => bytes > 0 && bytes + 6 <= 120)";

/// Says it as a person would: again, if it was misheard.
fn insist(tab: &Tab, served: &Served, text: &str, is_understood: impl Fn() -> bool) {
    for _ in 0..5 {
        tab.speak(&voice(text));
        let deadline = Instant::now() + Duration::from_secs(15);
        while Instant::now() < deadline {
            if is_understood() {
                return;
            }
            std::thread::sleep(Duration::from_millis(50));
        }
    }
    panic!("{text:?} was never understood: {:#?}", served.events());
}

#[test]
fn a_user_speaks_hears_interrupts_and_approves_across_a_dropped_connection_and_two_tabs() {
    let _floor = floor();
    let desk = Desk::new(NO_CUES);
    let parts = ["parser", "loader", "router", "server", "client"];
    let long = parts.map(|part| format!("The {part} was changed and all of its tests now pass without any warning."));
    desk.script(json!({"say": long.join(" ")}));
    let (served, browser) = (Served::start(&desk), Browser::chromium(&desk));
    let relay = Relay::to(served.port);
    let tab = browser.open(&served.link(relay.port));
    tab.click("#start");
    tab.wait_for(HOLDS_AUDIO);
    insist(&tab, &served, REQUEST, || !desk.received("prompt").is_empty());
    tab.wait_for(IS_PLAYING);
    assert_eq!(tab.value(IS_COMPRESSED), true);

    // iOS reports a change of devices whenever capture starts, and mutes a track that the system takes.
    tab.value("window.before = track; navigator.mediaDevices.dispatchEvent(new Event('devicechange'))");
    for is_muted in [true, false] {
        tab.value(&format!(
            "Object.defineProperty(before, 'muted', {{ value: {is_muted}, configurable: true }}); before.onmute()"
        ));
        tab.wait_for(&format!("$('#problem').textContent.includes('taken the microphone') == {is_muted}"));
    }
    assert_eq!(tab.value("[track == before, before.readyState]"), json!([true, "live"]));
    let was_heard = |said: &str| served.all("heard").iter().any(|heard| words(&heard["text"].to_string()) == said);
    insist(&tab, &served, "Stop talking.", || was_heard("stop talking"));
    tab.wait_for(&format!("{IS_QUIET} && $('[data-state=listening]') && $('#latency rect')"));
    assert_heard(tab.value("texts('#log .mine').join(' ')"), REQUEST);

    // Muted, the page gets silence from the browser, except while the talk button is held.
    tab.click("#mute");
    tab.wait_for("$('[data-state=muted]')");
    tab.speak_into_microphone(&[0.3, 0.3, 0.3, -0.3, -0.3, -0.3].repeat(1000));
    assert_eq!(tab.value("tapped.slice(opened + 10).some(([, microphone]) => microphone > 0)"), false);
    desk.script(json!({"permission": "cargo test", "say": "All of the tests pass."}));
    let prompts = desk.received("prompt").len();
    tab.mouse("#talk", &[Mouse::Down]);
    tab.speak_into_microphone(&[0.3, 0.3, 0.3, -0.3, -0.3, -0.3].repeat(1000));
    assert_eq!(tab.value("tapped.slice(opened).some(([, microphone]) => microphone > 0)"), true);
    tab.speak(&voice(REQUEST));
    tab.mouse("#talk", &[Mouse::Up]);
    desk.nth_received("prompt", prompts);
    tab.click("#mute");
    tab.wait_for("!$('#question').hidden");

    relay.cut();
    tab.wait_for("$('#banner').textContent");
    // With nobody to hear them, the lines that were waiting are written out at once.
    eventually("the audio to be given up", || desk.output(&["status", "--json"]).contains("absent").then_some(()));
    tab.speak(&voice("Yes, go ahead and run all of the tests."));
    tab.wait_for("$('#problem').textContent.includes('say it again')");
    tab.wait_for("tapped.slice(opened).some(([, , loudspeaker]) => loudspeaker > 0.1)");
    let before = served.events().len();
    relay.mend();
    tab.wait_for(HOLDS_AUDIO);
    let is_apology = |event: &serde_json::Value| event["type"] == "say" && event.to_string().contains("If I missed it");
    eventually("the apology", || served.events()[before..].iter().any(is_apology).then_some(()));
    assert!(desk.received("permission").is_empty(), "what was said in the gap answers nothing");
    let is_asked = |event: &serde_json::Value| event["type"] == "say" && event["text"].to_string().contains("Shall I");
    eventually("the question to be read again", || served.events()[before..].iter().any(is_asked).then_some(()));
    for tries in 0.. {
        tab.wait_for(&format!("$('[data-state=asking]') && {IS_QUIET}"));
        insist(&tab, &served, "Yes, go ahead.", || desk.received("permission").len() > tries);
        if desk.received("permission")[tries]["answer"] == "allow_once" {
            break;
        }
        // A yes with other words after it is a condition, and rightly a refusal. The words as they were said are not.
        let heard = words(&served.all("heard").last().unwrap()["text"].to_string());
        assert!(heard != "yes go ahead" && tries < 3, "{:#?}", served.events());
        tab.wait_for("$('[data-state=asking], [data-state=listening]')");
        if tab.value("$('#question').hidden") == true {
            tab.enter("#text", "run the tests");
        }
    }
    tab.assert_sound();

    let second = browser.open(&served.link(relay.port));
    second.wait_for("$('#log').textContent.includes('All of the tests pass.')");
    second.click("#start");
    second.wait_for(HOLDS_AUDIO);
    tab.wait_for("$('[data-phase=takeOver]')");
}

#[test]
#[ignore = "needs PulseAudio, and fails now and then"]
fn firefox_carries_a_request_and_its_answer_compressed() {
    let _floor = floor();
    let desk = Desk::new(NO_CUES);
    desk.script(json!({"say": "All of the tests pass now and the build is ready for you."}));
    let sound = SoundServer::start(&desk);
    let (served, browser) = (Served::start(&desk), Browser::firefox_on(&desk, Some(&sound)));
    let tab = browser.open(&served.link(served.port));
    tab.click("#start");
    tab.wait_for(HOLDS_AUDIO);
    insist(&tab, &served, REQUEST, || !desk.received("prompt").is_empty());
    tab.wait_for(IS_PLAYING);
    assert_heard(desk.prompts().join(" "), REQUEST);
    assert_eq!(tab.value(IS_COMPRESSED), true, "{}", tab.value("[sounds.up, sounds.down]"));
    tab.assert_sound();
}

#[test]
fn sound_waits_for_a_page_that_is_not_playing_then_arrives_whole_and_half_duplex_keeps_it_out() {
    const ANSWER: &str = "All of the tests pass now and the build is ready for you.";
    let _floor = floor();
    let desk = Desk::new(&format!("{NO_CUES}echo_cancellation = false\n"));
    desk.script(json!({"say": ANSWER}));
    let served = Served::start(&desk);
    let take = |resume| json!({"type": "take_audio", "resume": resume, "half_duplex": true, "output_latency_ms": 0});
    let mut socket = Socket::join(&served, "tab=1");
    socket.send(take(false));
    assert_eq!(socket.expect("audio")["state"], "held");
    socket.report_played();
    socket.type_in(1, "run the tests");
    socket.until("a second of sound", |socket, _| (socket.sound.len() == 50).then_some(()));
    std::thread::sleep(Duration::from_millis(500));
    socket.type_in(1, "run the tests");
    socket.expect("done");
    assert_eq!(socket.sound.len(), 50);

    socket.plays = true;
    socket.report_played();
    socket.nth("idle", 0);
    assert!(served.all("note").is_empty() && served.all("heard").len() == 1, "{:#?}", socket.events);

    // A tab that comes back does not take the microphone from one that has taken it since.
    let mut other = Socket::join(&served, "tab=2");
    other.send(take(false));
    assert_eq!(other.expect("audio")["state"], "held");
    assert_eq!(socket.expect("audio")["state"], "elsewhere");
    let mut returned = Socket::join(&served, "tab=1");
    returned.send(take(true));
    assert_eq!(returned.expect("audio")["state"], "elsewhere");
    // Last, since the sockets go unanswered meanwhile.
    assert_heard(transcript(&Resampler::new(24_000, RATE).push(&from_bytes(&socket.sound.concat()))), ANSWER);
}

#[test]
fn half_a_sentence_is_no_request() {
    let _floor = floor();
    let desk = Desk::new(NO_CUES);
    let served = Served::start(&desk);
    let begin = |text: &str, held: bool| {
        let sound = to_bytes(voice(text).into_iter().chain([0.0].repeat(3 * RATE as usize)));
        let mut socket = Socket::join(&served, "tab=1");
        socket.send(json!({"type": "take_audio", "resume": false, "half_duplex": false, "output_latency_ms": 0}));
        assert_eq!(socket.expect("audio")["state"], "held");
        socket.send(json!({"type": "message", "message": {"type": "talk", "held": held}}));
        sound.chunks_exact(640).for_each(|frame| socket.raw.send([&[0; 4], frame].concat().into()).unwrap());
        socket
    };
    begin("Delete all of the branches in this repository.", true).expect("partial");
    eventually("the audio to be given up", || desk.output(&["status", "--json"]).contains("absent").then_some(()));
    let heard = begin(REQUEST, false).nth("heard", 0);
    assert!(!words(&heard["text"].to_string()).contains("branch"), "{heard}");
}
