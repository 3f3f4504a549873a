//! The player, pulled by hand with no clock.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use crossbeam_channel::Receiver;
use sayso_speech::Language::English;
use sayso_speech::{Chunks, Cue, Error, Outlet, Playback, Sound, Speaker, Voice, Voices};

use crate::sound::{DEADLINE, Hum, energy, speaker_with, until};

const TENTH: usize = Hum::RATE as usize / 10;
const FRAME: usize = 220;

struct Room {
    speaker: Speaker,
    outlet: Outlet,
    events: Receiver<Playback>,
    /// In the past, so that every event is due at once.
    origin: Instant,
}

impl Room {
    fn new(voice: impl Voice + 'static) -> Self {
        let (speaker, events) = speaker_with(Voices::only(voice));
        Self { outlet: speaker.outlet(Hum::RATE), speaker, events, origin: Instant::now() - Duration::from_secs(1) }
    }

    fn frame(&mut self) -> Vec<f32> {
        let mut frame = vec![0.0; FRAME];
        self.outlet.fill(&mut frame, self.origin);
        frame
    }

    /// Waits for sound, then plays so many frames.
    fn play(&mut self, frames: usize) -> Vec<f32> {
        assert!(self.outlet.wait(DEADLINE));
        (0..frames).flat_map(|_| self.frame()).collect()
    }

    /// The sound and the events up to the end of the line.
    fn play_through(&mut self, last: u64) -> (Vec<f32>, Vec<String>) {
        let (mut sound, mut events) = (Vec::new(), Vec::new());
        while !events.iter().any(|event: &String| event.starts_with(&format!("{last} f"))) {
            sound.extend(self.play(1));
            events.extend(self.events.try_iter().map(|event| match event {
                Playback::Started { line, .. } => format!("{line} started"),
                Playback::Finished { line, .. } => format!("{line} finished"),
                Playback::Failed { line, message } => format!("{line} failed: {message}"),
            }));
        }
        (sound, events)
    }
}

/// The length of each stretch of sound.
fn stretches(sound: &[f32]) -> Vec<usize> {
    sound.split(|&sample| sample == 0.0).map(<[f32]>::len).filter(|&length| length > 0).collect()
}

fn heard(sound: &[f32]) -> usize {
    stretches(sound).iter().sum()
}

fn largest_step(sound: &[f32]) -> f32 {
    sound.windows(2).map(|pair| (pair[0] - pair[1]).abs()).fold(0.0, f32::max)
}

#[test]
fn ninety_seconds_made_at_once_all_play_in_order_with_a_gap_and_no_overlap() {
    let mut room = Room::new(Hum);
    room.speaker.say(1, "900", English);
    room.speaker.say(2, "3", English);
    let (sound, events) = room.play_through(2);
    assert_eq!(events, ["1 started", "1 finished", "2 started", "2 finished"]);
    assert_eq!(stretches(&sound), [900 * TENTH, 3 * TENTH]);
    assert!(sound.len() > 905 * TENTH && sound.iter().all(|&sample| sample <= Hum::LEVEL));
}

#[test]
fn an_event_waits_until_its_sound_is_heard() {
    let mut room = Room::new(Hum);
    room.speaker.say(1, "1", English);
    room.origin = Instant::now() + Duration::from_secs(3600);
    assert_eq!(heard(&room.play(20)), TENTH);
    assert!(room.events.is_empty());
}

#[test]
fn a_pause_fades_at_once_and_resuming_backs_up() {
    let mut room = Room::new(Hum);
    room.speaker.say(1, "30", English);
    let before = room.play(150);
    room.speaker.pause();
    let paused = room.play(50);
    assert!(heard(&paused) <= TENTH / 20);
    room.speaker.resume();
    let (after, events) = room.play_through(1);

    assert_eq!(events, ["1 started", "1 finished"]);
    assert!((33 * TENTH - 1..=37 * TENTH).contains(&(heard(&before) + heard(&after))));
    assert!(largest_step(&[&before, &paused, &after[..TENTH]].concat()) < 0.01, "it clicks");
}

#[test]
fn constant_interruption_never_runs_a_line_backwards() {
    let mut room = Room::new(Hum);
    room.speaker.say(1, "30", English);
    room.play(250);
    for _ in 0..10 {
        room.speaker.pause();
        room.speaker.resume();
        room.play(5);
    }
    assert!(heard(&room.play_through(1).0) <= 12 * TENTH);
}

#[test]
fn a_cancelled_line_falls_silent_and_sends_nothing_more() {
    let mut room = Room::new(Hum);
    (1..=3).for_each(|line| room.speaker.say(line, "10", English));
    room.play(10);
    room.speaker.cancel(2);
    room.speaker.cancel(1);
    let (sound, events) = room.play_through(3);
    assert_eq!(events, ["1 started", "3 started", "3 finished"]);
    assert!(heard(&sound) <= 10 * TENTH + TENTH / 20);
}

#[test]
fn every_line_ends_even_if_it_is_empty_or_fails() {
    let mut room = Room::new(Hum);
    for (line, text) in (1..).zip(["...", "words", "1"]) {
        room.speaker.say(line, text, English);
    }
    assert_eq!(
        room.play_through(3).1,
        ["1 started", "1 finished", "2 failed: not a number", "3 started", "3 finished"]
    );
}

#[test]
fn a_new_speed_reaches_lines_that_were_made_ahead() {
    let mut room = Room::new(Hum);
    (1..=2).for_each(|line| room.speaker.say(line, "10", English));
    let mut sound = room.play(10);
    room.speaker.set_speed(2.0);
    sound.extend(room.play_through(2).0);
    assert_eq!(stretches(&sound), [10 * TENTH, 5 * TENTH]);
}

/// Never stops, and counts the seconds that it has made.
struct Endless(Arc<AtomicUsize>);

impl Voice for Endless {
    fn rate(&self) -> u32 {
        Hum::RATE
    }

    fn speak(&self, _: &str, _: f32) -> Result<Chunks<'_>, Error> {
        Ok(Box::new(std::iter::repeat_with(|| {
            self.0.fetch_add(1, Ordering::SeqCst);
            Ok(vec![Hum::LEVEL; 10 * TENTH])
        })))
    }
}

#[test]
fn synthesis_stays_a_few_seconds_ahead_and_ends_with_the_speaker() {
    let made = Arc::new(AtomicUsize::new(0));
    let mut room = Room::new(Endless(made.clone()));
    room.speaker.say(1, "on and on", English);
    for played in 0..30 {
        until("it is ahead", || made.load(Ordering::SeqCst) >= played + 5);
        assert!(made.load(Ordering::SeqCst) <= played + 10);
        room.play(100);
    }
    drop(room);
    until("the voice is dropped", || Arc::strong_count(&made) == 1);
}

#[test]
fn cues_are_short_and_quiet_and_play_during_a_pause() {
    let mut room = Room::new(Hum);
    room.speaker.pause();
    for cue in [Cue::Ready, Cue::Heard, Cue::Working] {
        room.speaker.cue(cue);
        let sound = room.play(40);
        assert!(energy(&sound) > 0.1 && energy(&sound[TENTH * 5 / 2..]) == 0.0, "{cue:?}");
        assert!(sound.iter().all(|sample| sample.abs() < 0.1), "{cue:?}");
    }
}

#[test]
fn the_ready_cue_can_be_held() {
    let mut room = Room::new(Hum);
    room.outlet.hold_ready_cue(true);
    room.speaker.cue(Cue::Ready);
    assert_eq!(energy(&room.play(40)), 0.0);
    room.outlet.hold_ready_cue(false);
    assert_eq!(room.outlet.fill(&mut [0.0; FRAME], room.origin), Sound::Cue);
}
