use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::*;
use crate::voice::Chunks;

/// Says each clause as one sample of its level, after a step of work. It is behind on a clause that names a build.
struct Level(f32, AtomicBool);

impl Voice for Level {
    fn rate(&self) -> u32 {
        16_000
    }

    fn speak(&self, phrase: &str, _: f32) -> Result<Chunks<'_>, Error> {
        self.1.store(phrase.contains("build"), Relaxed);
        Ok(Box::new([Ok(Vec::new()), Ok(vec![self.0])].into_iter()))
    }

    fn streams(&self) -> bool {
        self.0 != CHOSEN
    }

    fn is_behind(&self) -> bool {
        self.1.load(Relaxed)
    }
}

const CHOSEN: f32 = 0.5;
const BUILT_IN: f32 = 0.25;

const THREE_CLAUSES: &str = "I have changed it, and in a moment or so, the build starts.";

fn voices() -> Voices {
    let voices = Voices::only(Level(BUILT_IN, AtomicBool::default()));
    let backend = Backend::Local(Arc::new(Level(CHOSEN, AtomicBool::default())));
    voices.install(Language::English, LoadedVoice { name: "heavy".into(), backend, rests_until: Mutex::default() });
    voices
}

/// All that reaches a listener whose seconds in hand are as given, step by step. The last stays.
fn heard(voices: &Voices, text: &str, seconds: &[u64]) -> Vec<f32> {
    let (steps, samples) = (Cell::new(0), RefCell::new(Vec::new()));
    let in_hand = || Duration::from_secs(seconds[steps.get().min(seconds.len() - 1)]);
    let (language, cancel) = (Language::English, &Cancel::new());
    let line = Request { text, language, speed: 1.0, hurried: false, in_hand: Some(&in_hand), cancel };
    let play = |mut reading: Reading| {
        while reading.prepare()? {
            samples.borrow_mut().extend(reading.step()?.into_iter().filter(|sample| *sample != 0.0));
            steps.update(|steps| steps + 1);
        }
        Ok(())
    };
    voices.perform(line, play).unwrap();
    samples.into_inner()
}

#[test]
fn a_sentence_that_has_begun_to_sound_is_finished_by_its_voice() {
    assert_eq!(heard(&voices(), THREE_CLAUSES, &[0]), [CHOSEN; 3]);
}

#[test]
fn a_voice_that_is_behind_goes_on_while_there_is_sound_in_hand() {
    let voices = voices();
    assert_eq!(heard(&voices, THREE_CLAUSES, &[5]), [CHOSEN; 3]);
    assert_eq!(heard(&voices, "It is over.", &[0]), [CHOSEN]);
}

#[test]
fn the_built_in_voice_says_the_whole_sentence_before_the_sound_runs_out() {
    // Two clauses are ready by then.
    assert_eq!(heard(&voices(), THREE_CLAUSES, &[5, 5, 4, 4, 3, 2, 1]), [BUILT_IN; 2]);
}

#[test]
fn a_voice_that_gave_way_returns_after_its_rest_and_a_silence() {
    let voices = voices();
    assert_eq!(heard(&voices, "A build starts.", &[0]), [BUILT_IN]);
    assert_eq!(heard(&voices, "It goes on.", &[0]), [BUILT_IN]);
    assert!(voices.render("A file can wait for a build.", Language::English, 1.0).unwrap().samples.contains(&CHOSEN));

    *voices.chosen(Language::English).unwrap().rests_until() = Some(Instant::now());
    assert_eq!(heard(&voices, "It is the same answer.", &[3]), [BUILT_IN]);
    assert_eq!(heard(&voices, "It is the next.", &[0]), [CHOSEN]);
    assert_eq!((voices.speaking(Language::English), voices.take_replaced()), ("heavy".to_owned(), vec![]));
}
