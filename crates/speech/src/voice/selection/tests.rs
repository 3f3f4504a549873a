use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::*;
use crate::voice::Chunks;

/// Says each clause as one sample of its level, after a step of work. It falls behind on a clause that says so.
struct Level(f32, Arc<AtomicBool>);

impl Voice for Level {
    fn rate(&self) -> u32 {
        16_000
    }

    fn speak(&self, phrase: &str, _: f32) -> Result<Chunks<'_>, Error> {
        self.1.fetch_or(self.0 == CHOSEN && phrase.contains("build"), Relaxed);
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

#[test]
fn the_built_in_voice_takes_over_between_sentences_while_the_chosen_one_is_behind() {
    let (voices, is_behind) = (Voices::only(Level(BUILT_IN, Arc::default())), Arc::new(AtomicBool::new(false)));
    let backend = Backend::Local(Arc::new(Level(CHOSEN, is_behind.clone())));
    voices.install(Language::English, LoadedVoice { name: "heavy".into(), backend });
    let levels = |text, is_live| {
        let line =
            Request { text, language: Language::English, speed: 1.0, hurried: false, is_live, cancel: &Cancel::new() };
        let mut samples = voices.perform(line, |reading| reading.into_clip()).unwrap().samples;
        samples.retain(|sample| *sample != 0.0);
        samples
    };
    assert_eq!(levels("I have changed it, and in a moment or so, the build starts.", true), [CHOSEN; 3]);
    assert_eq!(levels("It goes on.", true), [BUILT_IN]);
    assert_eq!(levels("A file can wait.", false), [CHOSEN]);

    is_behind.store(false, Relaxed);
    assert_eq!(levels("It is over.", true), [CHOSEN]);
    assert_eq!(levels("Another build starts.", true), [BUILT_IN]);
    assert_eq!((voices.speaking(Language::English), voices.take_replaced()), ("heavy".to_owned(), vec![]));
}
