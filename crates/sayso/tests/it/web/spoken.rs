//! The page's sound, with real models.

use std::time::Duration;

use sayso_speech::RATE;
use sayso_speech::audio::Resampler;
use serde_json::{Value, json};

use super::Served;
use super::browser::{Browser, Mouse, Tab};
use super::relay::Relay;
use super::socket::Socket;
use crate::desk::{Desk, eventually};
use crate::devices::SoundServer;
use crate::sound::{REQUEST, assert_heard, floor, from_bytes, to_bytes, transcript, voice, words};

const NO_CUES: &str = "[speech]\ncues = false\n";
const HOLDS_AUDIO: &str = "$('[data-phase=held]')";
const MICROPHONE: usize = 1;
const LOUDSPEAKER: usize = 2;
/// About a second, in rows of `tapped`.
const SECOND: usize = 360;

/// Speaks a request, and waits until the answer has begun to play.
fn ask(tab: &Tab, desk: &Desk) {
    tab.speak(&voice(REQUEST));
    desk.nth_received("prompt", 0);
    tab.wait_for(&format!("loudest({LOUDSPEAKER}, 0) > 0.015"));
    let rates = tab.value("['up', 'down'].map(kbits)");
    assert!(rates.as_array().unwrap().iter().all(|it| (1.0..=48.0).contains(&it.as_f64().unwrap())), "{rates}");
}

fn is_silent(state: &str) -> String {
    format!("$('[data-state={state}]') && loudest({LOUDSPEAKER}, -{SECOND}) < 0.015")
}

fn all_heard(served: &Served) -> String {
    served.all("heard").iter().map(|heard| words(heard["text"].as_str().unwrap()) + " ").collect()
}

#[test]
fn a_user_speaks_hears_interrupts_and_approves_across_a_dropped_connection_and_two_tabs() {
    let browser = Browser::chromium();
    let desk = Desk::new(NO_CUES);
    let parts = ["parser", "loader", "router", "server", "client"];
    let long = parts.map(|part| format!("The {part} was changed and all of its tests now pass without any warning."));
    desk.script(json!({"say": long.join(" ")}));
    let served = Served::start(&desk);
    let relay = Relay::to(served.port);
    let tab = browser.open(&served.link(relay.port));
    tab.click("#start");
    tab.wait_for(HOLDS_AUDIO);
    ask(&tab, &desk);

    // Words over sayso's own voice can be taken for its echo, and these do no harm twice.
    let interruption = [voice("Stop talking."), vec![0.0; 2 * RATE as usize]].concat();
    eventually("the interruption to be heard", || {
        tab.speak(&interruption);
        all_heard(&served).contains("stop talking").then_some(())
    });
    tab.wait_for(&is_silent("listening"));
    tab.wait_for("$('#latency rect')");
    assert_heard(tab.value("texts('#log .mine').join(' ')"), REQUEST);

    // iOS reports a change of devices whenever capture starts, and mutes a track that the system takes.
    tab.value("window.before = track; navigator.mediaDevices.dispatchEvent(new Event('devicechange'))");
    for is_muted in [true, false] {
        tab.value(&format!(
            "Object.defineProperty(before, 'muted', {{ value: {is_muted}, configurable: true }}); before.onmute()"
        ));
        tab.wait_for(&format!("$('#problem').textContent.includes('taken the microphone') == {is_muted}"));
    }
    assert_eq!(tab.value("[track == before, before.readyState]"), json!([true, "live"]));

    // Muted, the page gets silence from the browser, except while the talk button is held.
    let tone = [0.3, 0.3, 0.3, -0.3, -0.3, -0.3].repeat(1000);
    tab.click("#mute");
    tab.wait_for("$('[data-state=muted]')");
    tab.plug_in_microphone_with(&tone);
    let mark = tab.mark();
    tab.wait_for(&format!("tapped.length > {mark} + 1.5 * {SECOND}"));
    assert_eq!(tab.value(&format!("loudest({MICROPHONE}, {mark}) < 0.01")), true);
    desk.script(json!({"permission": "cargo test", "say": "All of the tests pass."}));
    tab.mouse("#talk", &[Mouse::Down]);
    tab.plug_in_microphone_with(&tone);
    tab.wait_for(&format!("loudest({MICROPHONE}, {mark}) > 0.01"));
    tab.speak(&voice(REQUEST));
    tab.mouse("#talk", &[Mouse::Up]);
    tab.wait_for("!$('#question').hidden");
    tab.click("#mute");

    relay.cut();
    tab.wait_for("$('#banner').textContent");
    // With nobody to hear them, the lines that were waiting are written out at once.
    eventually("the audio to be given up", || desk.output(&["status", "--json"]).contains("absent").then_some(()));
    tab.wait_for(&is_silent("starting"));
    let mark = tab.mark();
    // The page knows speech by its loudness, and this has not been through the browser's gain control.
    let loud: Vec<f32> = voice("Yes, go ahead and run all of the tests.").iter().map(|sample| 3.0 * sample).collect();
    tab.speak(&loud);
    tab.wait_for(&format!(
        "$('#problem').textContent.includes('say it again') && loudest({LOUDSPEAKER}, {mark}) > 0.1"
    ));
    let before = served.all("say").len();
    relay.mend();
    tab.reconnect();
    let has_said = |since: usize, part: &str| json!(served.all("say")[since..]).to_string().contains(part);
    eventually("the apology and the question", || {
        (has_said(before, "If I missed it") && has_said(before, "Shall I")).then_some(())
    });
    assert!(desk.received("permission").is_empty(), "what was said in the gap answers nothing");

    // After a stall in the sound sayso asks again. It never takes a yes for a refusal.
    let answer: Value = eventually("the yes to be taken", || {
        tab.wait_for(&format!("$('#question').hidden || {}", is_silent("asking")));
        served.all("resolved").pop().or_else(|| {
            let before = served.all("say").len();
            tab.speak(&voice("Yes, go ahead."));
            served.nth("say", before);
            served.all("resolved").pop()
        })
    });
    assert_eq!(answer["outcome"], "yes", "{}", all_heard(&served));
    assert_eq!(desk.nth_received("permission", 0)["answer"], "allow_once");
    tab.assert_sound();

    let second = browser.open(&served.link(relay.port));
    second.wait_for("$('#log').textContent.includes('All of the tests pass.')");
    second.click("#start");
    second.wait_for(HOLDS_AUDIO);
    tab.wait_for("$('[data-phase=takeOver]')");
}

#[test]
#[ignore = "needs PulseAudio"]
fn firefox_carries_a_request_and_its_answer_compressed() {
    let desk = Desk::new(NO_CUES);
    desk.script(json!({"say": "All of the tests pass now."}));
    let sound = SoundServer::start(&desk);
    let (browser, served) = (Browser::firefox_on(&sound), Served::start(&desk));
    let tab = browser.open(&served.link(served.port));
    tab.value(
        "Object.defineProperty(AudioContext.prototype, 'outputLatency', { get: () => faults.push('may hang') }); 0",
    );
    tab.click("#start");
    tab.wait_for(HOLDS_AUDIO);
    ask(&tab, &desk);
    served.nth("idle", 0);
    assert_heard(all_heard(&served), REQUEST);
    assert_eq!(tab.value("faults"), json!([]));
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
    // Time for ten more frames, of which none may come.
    std::thread::sleep(Duration::from_millis(200));
    socket.type_in(1, "run the tests");
    socket.expect("done");
    assert_eq!(socket.sound.len(), 50);

    socket.plays = true;
    socket.report_played();
    socket.nth("idle", 0);
    assert!(served.all("note").is_empty() && served.all("heard").len() == 1, "{:#?}", socket.events);

    // A tab that comes back does not take the microphone from one that has taken it since, while that one holds it.
    let mut other = Socket::join(&served, "tab=2");
    other.send(take(false));
    assert_eq!(other.expect("audio")["state"], "held");
    assert_eq!(socket.expect("audio")["state"], "elsewhere");
    let mut returned = Socket::join(&served, "tab=1");
    returned.send(take(true));
    assert_eq!(returned.expect("audio")["state"], "elsewhere");
    other.send(json!({"type": "give_up_audio"}));
    other.until("the audio to be free", |_, message| (message["status"]["microphone"] == "absent").then_some(()));
    returned.send(take(true));
    assert_eq!(returned.expect("audio")["state"], "held");
    // Last, since the sockets go unanswered meanwhile.
    assert_heard(transcript(&Resampler::new(24_000, RATE).push(&from_bytes(&socket.sound.concat()))), ANSWER);
}

#[test]
fn half_a_sentence_is_no_request_whether_the_rest_is_lost_or_late() {
    let _floor = floor();
    let desk = Desk::new(NO_CUES);
    let served = Served::start(&desk);
    let join = |held: bool| {
        let mut socket = Socket::join(&served, "tab=1");
        socket.send(json!({"type": "take_audio", "resume": false, "half_duplex": false, "output_latency_ms": 0}));
        assert_eq!(socket.expect("audio")["state"], "held");
        socket.send(json!({"type": "message", "message": {"type": "talk", "held": held}}));
        socket
    };
    let with_pause = |text| to_bytes(voice(text).into_iter().chain([0.0].repeat(4 * RATE as usize)));
    let send = |socket: &mut Socket, sound: &[u8]| {
        sound.chunks_exact(640).for_each(|frame| socket.raw.send([&[0; 4], frame].concat().into()).unwrap());
    };
    let (dropped, delayed) = (with_pause("Delete all of the branches in this repository."), with_pause(REQUEST));

    let mut socket = join(true);
    send(&mut socket, &dropped);
    socket.expect("partial");
    drop(socket);
    eventually("the audio to be given up", || desk.output(&["status", "--json"]).contains("absent").then_some(()));

    // The network holds the rest up, for longer than a pause that would end the turn.
    let (mut socket, (start, rest)) = (join(false), delayed.split_at(640 * 75));
    send(&mut socket, start);
    std::thread::sleep(Duration::from_secs(4));
    send(&mut socket, rest);
    let heard = words(&socket.nth("heard", 0)["text"].to_string());
    assert!(heard.starts_with("please run") && heard.ends_with("you find"), "{heard}");
}
