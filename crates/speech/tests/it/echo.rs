//! Our voice coming back through a simulated room, with no clock.

use std::collections::VecDeque;

use sayso_speech::Language::English;
use sayso_speech::audio::{Duplex, EchoGuard};
use sayso_speech::{RATE, Sound};

use crate::recognition::recognizer;
use crate::sound::{SECOND, energy, request, steady_voices};

const FRAME: usize = 320;
const MILLISECOND: usize = SECOND / 1000;

#[derive(Clone, Copy, Debug)]
struct Room {
    /// The echo's level, as a factor.
    gain: f32,
    /// In milliseconds.
    delay: usize,
    /// Whether walls reflect the sound and the loudspeaker distorts it.
    live: bool,
    noise: f32,
}

/// Our voice at -12 dB, 120 ms late.
const DRY: Room = Room { gain: 0.25, delay: 120, live: false, noise: 0.0 };

/// Repeatable noise between -1 and 1.
fn noise() -> impl Iterator<Item = f32> {
    let states =
        std::iter::successors(Some(1u32), |state| Some(state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223)));
    states.map(|state| state as f32 / u32::MAX as f32 * 2.0 - 1.0)
}

fn mix(into: &mut [f32], sound: &[f32], gain: f32) {
    into.iter_mut().zip(sound).for_each(|(mixed, sample)| *mixed += sample * gain);
}

/// A recording without the silence at its ends.
fn speech(name: &str) -> Vec<f32> {
    let sound = request(name);
    let audible = |sample: &f32| sample.abs() > 0.004;
    sound[sound.iter().position(audible).unwrap()..sound.iter().rposition(audible).unwrap()].to_vec()
}

fn steady_speech(speaker: &str, text: &str) -> Vec<f32> {
    let clip = steady_voices(speaker).render(text, English, 1.0).unwrap();
    clip.samples_at(RATE)
}

/// What the microphone records while `line` plays, and for a second after.
fn echo_of(line: &[f32], room: Room) -> Vec<f32> {
    let mut input: Vec<f32> = noise().take(line.len() + SECOND).map(|sample| sample * room.noise).collect();
    let bend = |&sample: &f32| if room.live { (sample * 1.2).tanh() / 1.2 } else { sample };
    let (emitted, arrival): (Vec<f32>, _) = (line.iter().map(bend).collect(), room.delay * MILLISECOND);
    mix(&mut input[arrival..], &emitted, room.gain);
    for (index, strength) in noise().take(if room.live { 40 } else { 0 }).enumerate() {
        let fading = (-(index as f32) / 10.0).exp();
        mix(&mut input[arrival + 37 + index * 73..], &emitted, room.gain * 0.35 * strength * fading);
    }
    input
}

/// Plays `line` as one spell while `input` comes in, and returns what the listener gets.
fn play(guard: &mut EchoGuard, line: &[f32], input: &[f32]) -> Vec<f32> {
    guard.begin_spell();
    let mut frames = line.chunks(FRAME);
    let step = |input: &[f32]| {
        if let Some(frame) = frames.next() {
            guard.played(frame, Sound::Speech);
        }
        guard.filter(input)
    };
    input.chunks(FRAME).flat_map(step).collect()
}

/// The times, in milliseconds, at which Silero hears a voice.
fn voiced(sound: &[f32]) -> Vec<usize> {
    let silero = rustvani_vad::SileroVad::new().unwrap();
    let is_voice = |frame: &[f32]| {
        let bytes: Vec<u8> = frame.iter().flat_map(|sample| ((sample * 32768.0) as i16).to_le_bytes()).collect();
        silero.infer(&bytes).unwrap() > 0.5
    };
    let frames = sound.chunks_exact(rustvani_vad::SAMPLES_PER_WINDOW).enumerate();
    frames.filter(|(_, frame)| is_voice(frame)).map(|(index, frame)| index * frame.len() / MILLISECOND).collect()
}

#[test]
fn our_own_voice_is_never_taken_for_speech_from_the_first_sentence_on() {
    let line = speech("short_2");
    assert!(voiced(&echo_of(&line, DRY)).len() > 30, "the bare echo should be heard");
    let loud = Room { gain: 0.8, delay: 60, live: true, noise: 0.001 };
    for room in [DRY, loud, Room { delay: 300, noise: 0.001, ..DRY }, Room { gain: 0.02, ..DRY }] {
        let output = play(&mut EchoGuard::new(Duplex::default()), &line, &echo_of(&line, room));
        assert_eq!(voiced(&output), [0; 0], "{room:?}");
    }
}

#[test]
fn a_delay_that_changes_between_spells_lets_nothing_through() {
    let mut guard = EchoGuard::new(Duplex::default());
    for (name, delay) in [("short_1", 120), ("short_3", 100), ("short_4", 137)] {
        let line = speech(name);
        assert_eq!(voiced(&play(&mut guard, &line, &echo_of(&line, Room { delay, ..DRY }))), [0; 0], "{delay}");
    }
}

/// The echo of `line` when it breaks off every so many milliseconds, and comes back between 100 and 400 ms late.
fn jumping_echo_of(line: &[f32], room: Room, every: usize) -> Vec<f32> {
    let mut input = echo_of(line, Room { gain: 0.0, ..room });
    let (echo, length) = (echo_of(line, Room { delay: 0, noise: 0.0, ..room }), every * MILLISECOND);
    for ((index, piece), chance) in echo[..line.len()].chunks(length).enumerate().zip(noise().skip(every)) {
        let arrival = index * length + ((250.0 + 150.0 * chance) * MILLISECOND as f32) as usize;
        let mut heard: Vec<f32> = noise().take(input.len() - arrival).map(|sample| sample * room.noise).collect();
        mix(&mut heard, piece, 1.0);
        input[arrival..].copy_from_slice(&heard);
    }
    input
}

#[test]
fn a_delay_that_jumps_within_a_spell_lets_nothing_through() {
    let live = Room { gain: 0.5, live: true, noise: 0.001, ..DRY };
    let cases = [
        ("short_1", DRY, 170),
        ("short_2", DRY, 430),
        ("long_1", DRY, 1900),
        ("long_1", live, 1900),
        ("short_4", live, 610),
    ];
    let leaks = cases.map(|(name, room, every)| {
        let line = speech(name);
        let input = jumping_echo_of(&line, room, every);
        assert!(voiced(&input).len() > 10, "the bare echo should be heard");
        voiced(&play(&mut EchoGuard::new(Duplex::default()), &line, &input))
    });
    assert!(leaks.iter().all(Vec::is_empty), "{leaks:?}");
}

/// As a pipe's reader does it: whenever its buffer has run dry, the delay starts anew.
#[test]
fn pauses_and_late_writes_let_nothing_through() {
    let (line, mut guard) = (speech("long_1"), EchoGuard::new(Duplex::default()));
    let (mut room, mut output) = (VecDeque::new(), Vec::new());
    let mut record = |guard: &mut EchoGuard, room: &mut VecDeque<f32>, frames: usize| {
        let input: Vec<f32> = (0..frames * FRAME).map(|_| room.pop_front().unwrap_or(0.0) * DRY.gain).collect();
        output.extend(guard.filter(&input));
    };
    for (spell, pause) in line.chunks(75 * FRAME).zip([3, 60, 12, 30].into_iter().cycle()) {
        guard.begin_spell();
        for (frame, chance) in spell.chunks(FRAME).zip(noise().skip(pause)) {
            guard.played(frame, Sound::Speech);
            if room.is_empty() {
                room.resize(DRY.delay * MILLISECOND, 0.0);
            }
            room.extend(frame);
            record(&mut guard, &mut room, if chance > 0.85 { (chance * 100.0) as usize - 83 } else { 1 });
        }
        record(&mut guard, &mut room, pause);
    }
    assert_eq!(voiced(&output), [0; 0]);
}

#[test]
fn with_no_echo_a_request_over_our_very_first_words_is_unchanged() {
    for (ours, theirs, start) in [("short_4", "short_1", 0), ("short_2", "short_3", 100), ("short_1", "short_2", 300)] {
        let (line, user) = (speech(ours), speech(theirs));
        let mut input = vec![0.0; line.len().max(user.len()) + 2 * SECOND];
        mix(&mut input[start * MILLISECOND..], &user, 1.0);
        let output = play(&mut EchoGuard::new(Duplex::default()), &line, &input);
        let lost: f32 = input.iter().zip(&output).map(|(said, heard)| (said - heard).powi(2)).sum();
        assert!(output.len() == input.len() && lost < 1e-4 * energy(&input), "{theirs}: {}", lost / energy(&input));
    }
}

#[test]
fn the_user_is_understood_over_the_echo_and_the_echo_is_not() {
    let recognizer = recognizer();
    let [stop, soft_stop] = ["john", "ljspeech"].map(|voice| steady_speech(voice, "Stop!"));
    let stop_talking = steady_speech("ljspeech", "Stop talking.");
    let answer = speech("long_1");

    // We go on talking for so many milliseconds after the user begins.
    let hear = |user: &[f32], overlap: usize, room: Room| {
        let line = &answer[..(1500 + overlap) * MILLISECOND];
        let mut input = echo_of(line, room);
        mix(&mut input[1500 * MILLISECOND..], user, 1.0);
        let output = play(&mut EchoGuard::new(Duplex::default()), line, &input);
        let onset = voiced(&output).first().copied();
        assert!(onset.is_some_and(|onset| (1450..1800).contains(&onset)), "{onset:?}");
        let text = recognizer.transcribe(&output, Some(English)).unwrap().to_lowercase();
        text.trim_matches(|c: char| !c.is_alphabetic()).to_owned()
    };
    let live = Room { live: true, noise: 0.001, ..DRY };
    let cases: [(&[f32], _, _, _); _] = [
        (&stop, 1500, DRY, "stop"),
        (&soft_stop, 300, DRY, "stop"),
        (&soft_stop, 300, live, "stop"),
        (&stop_talking, 300, live, "stop talking"),
        (&speech("short_3"), 2500, DRY, "why is the build so slow today"),
    ];
    assert_eq!(cases.map(|(user, overlap, room, _)| hear(user, overlap, room)), cases.map(|case| case.3));
}

#[test]
fn with_headphones_an_interruption_comes_through_untouched() {
    let (line, user) = (speech("short_4"), speech("short_1"));
    for noise in [0.0, 0.005] {
        let mut guard = EchoGuard::new(Duplex::default());
        // The first answer has to show that there is no echo. In later ones the user may speak at once.
        for start in [900 * MILLISECOND, 0] {
            let mut input = echo_of(&line, Room { gain: 0.0, noise, ..DRY });
            mix(&mut input[start..], &user, 1.0);
            assert!(play(&mut guard, &line, &input)[start..] == input[start..], "noise {noise}, from {start}");
        }
    }
}

#[test]
fn an_echo_that_appears_when_the_headphones_come_off_is_soon_removed() {
    let (mut guard, line) = (EchoGuard::new(Duplex::default()), speech("short_4"));
    play(&mut guard, &line, &echo_of(&line, Room { gain: 0.0, ..DRY }));
    let leaks = voiced(&play(&mut guard, &line, &echo_of(&line, DRY)));
    assert!(leaks.iter().all(|&time| time < 1600), "{leaks:?}");
}

#[test]
fn while_we_are_silent_input_is_neither_changed_nor_held_back() {
    let (mut guard, line) = (EchoGuard::new(Duplex::default()), &speech("short_2")[..SECOND]);
    play(&mut guard, line, &echo_of(line, DRY));
    for input in speech("short_1").chunks(101) {
        guard.played(&[0.0; 101], Sound::Silence);
        assert_eq!(guard.filter(input), input);
    }
}

#[test]
fn half_duplex_mutes_during_speech_and_briefly_after_but_not_for_a_cue() {
    let mut guard = EchoGuard::new(Duplex { echo_cancellation: false, half_duplex: true });
    let output = play(&mut guard, &[0.5; SECOND], &[0.25; 2 * SECOND]);
    let muted = output.iter().take_while(|&&sample| sample == 0.0).count();
    assert!((1300..1500).contains(&(muted / MILLISECOND)) && output[muted..].iter().all(|&sample| sample == 0.25));
    guard.played(&[0.05; FRAME], Sound::Cue);
    assert_eq!(guard.filter(&[0.25; FRAME]), [0.25; FRAME]);
}
