//! Eight rooms on one set of models. With `--nocapture` it prints how long each waited.

use std::thread;
use std::time::{Duration, Instant};

use sayso_core::event::Event;
use sayso_speech::audio::Resampler;
use sayso_speech::{Language, RATE, Recognizer, Sound};

use super::*;

const SENTENCES: [&str; 8] = [
    "The garden behind the old house is full of yellow flowers.",
    "My brother takes the early train to the city every morning.",
    "We had fish and potatoes for dinner by the river last night.",
    "A cold wind came down from the mountains and brought some snow.",
    "The children are learning to play the piano after school.",
    "There is a small library on the corner next to the bank.",
    "Her new bicycle was stolen from the station on Friday.",
    "Nobody knows why the kitchen window is always left open.",
];
const FRAME: usize = RATE as usize / 50;
const PATIENCE: Duration = Duration::from_secs(240);

/// Which of the sentences it is most like.
fn which(text: &str) -> usize {
    let likeness = |index: &usize| strsim::sorensen_dice(&SENTENCES[*index].to_lowercase(), &text.to_lowercase());
    (0..SENTENCES.len()).max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap()
}

/// Speaks in real time, and returns what was heard, how long after the last word, and what was played.
fn call(room: &RoomHandle, line: &Line, speech: &[f32]) -> (String, Duration, Vec<f32>) {
    let (microphone, mut outlet, began) = (line.microphone(), line.outlet(RATE), Instant::now());
    let last_word = began + Duration::from_secs_f64(speech.len() as f64 / f64::from(RATE));
    let (mut feed, mut heard, mut played) = (room.watch(), None, Vec::new());
    for (frame, number) in speech.chunks(FRAME).chain(std::iter::repeat(&[0.0; FRAME][..])).zip(1..) {
        assert!(began.elapsed() < PATIENCE, "{:?}", room.events_after(0, 100));
        thread::sleep((began + Duration::from_millis(20) * number).saturating_duration_since(Instant::now()));
        microphone.feed(frame);
        let mut sound = [0.0; FRAME];
        if outlet.fill(&mut sound, Instant::now()) != Sound::Silence {
            played.extend(sound);
        }
        while let Ok(news) = feed.try_recv() {
            let Feed::Event(record) = news else { continue };
            match &record.event {
                Event::Heard { text } => heard = Some((text.clone(), last_word.elapsed())),
                Event::Idle if let Some((text, wait)) = heard.take() => return (text, wait, played),
                _ => {}
            }
        }
    }
    unreachable!("the silence never ends")
}

#[test]
fn eight_rooms_talk_at_once_and_each_hears_and_answers_only_its_own() {
    let (folder, runtime) = (tempfile::tempdir().unwrap(), tokio::runtime::Runtime::new().unwrap());
    let home = Home::at(folder.path().to_owned());
    std::fs::write(home.settings(), "agent = 'echo'\n[speech]\ncues = false\n[dispatch]\ngate = 'off'").unwrap();
    let settings = Settings::load(&home).unwrap();
    let hub = Hub::new(home, settings, Journal::new(None, false).unwrap()).unwrap();
    let models = hub.engines().downloads.models().unwrap();
    let voices = crate::voices::load(hub.settings(), &models).unwrap();
    let mut speeches = SENTENCES.map(|sentence| {
        let clip = voices.render(sentence, Language::English, 1.0).unwrap();
        let mut resampler = Resampler::new(clip.rate, RATE);
        [resampler.push(&clip.samples), resampler.finish()].concat()
    });
    // All finish at the same moment, which is the hardest case.
    let longest = speeches.iter().map(Vec::len).max().unwrap();
    speeches.iter_mut().for_each(|speech| drop(speech.splice(..0, vec![0.0; longest - speech.len()])));
    let rooms = SENTENCES.map(|sentence| {
        let (key, directory) = (format!("test:{}", which(sentence)), folder.path().to_owned());
        let room =
            runtime.block_on(hub.room(Address::Channel { key, directory, project: None, context: None })).unwrap();
        (runtime.block_on(room.take_audio()).unwrap(), room)
    });

    let results: Vec<_> = thread::scope(|scope| {
        let calls = rooms.iter().zip(&speeches).map(|((line, room), speech)| scope.spawn(|| call(room, line, speech)));
        calls.collect::<Vec<_>>().into_iter().map(|call| call.join().unwrap()).collect()
    });
    let ear = Recognizer::load(&models, &Default::default()).unwrap();
    for (index, (heard, wait, played)) in results.into_iter().enumerate() {
        let answer = ear.transcribe(&played, Some(Language::English)).unwrap();
        println!("room {index}: heard after {wait:.1?}");
        assert_eq!((which(&heard), which(&answer)), (index, index), "{heard:?} was answered with {answer:?}");
    }
    runtime.block_on(hub.shut_down(Ending::Done));
}
