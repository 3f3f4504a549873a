//! Eight rooms on one set of models.

use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use sayso_core::event::Event;
use sayso_core::protocol::Update;
use sayso_speech::{Language, Models, RATE, Recognizer, Sound};
use tempfile::TempDir;
use tokio::runtime::Runtime;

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
fn call(room: &RoomHandle, line: &AudioLink, speech: &[f32]) -> (String, Duration, Vec<f32>) {
    let (microphone, mut outlet, began) = (line.microphone(), line.outlet(RATE), Instant::now());
    let last_word = began + Duration::from_secs_f64(speech.len() as f64 / f64::from(RATE));
    let (mut feed, mut heard, mut played) = (room.follow(room.view().cursor(), Detail::Events), None, Vec::new());
    for (frame, number) in speech.chunks(FRAME).chain(std::iter::repeat(&[0.0; FRAME][..])).zip(1..) {
        assert!(began.elapsed() < PATIENCE, "it heard {heard:?}, and shows {:?}", room.view());
        thread::sleep((began + Duration::from_millis(20) * number).saturating_duration_since(Instant::now()));
        microphone.feed(frame);
        let mut sound = [0.0; FRAME];
        if outlet.fill(&mut sound, Instant::now()) != Sound::Silence {
            played.extend(sound);
        }
        while let Some(news) = feed.try_recv() {
            let Update::Event(record) = news else { continue };
            match &record.event {
                Event::Heard { text } => heard = Some((text.clone(), last_word.elapsed())),
                Event::Idle if let Some((text, wait)) = heard.take() => return (text, wait, played),
                _ => {}
            }
        }
    }
    unreachable!("the silence never ends")
}

/// The usual voice with its randomness off, so that every run hears the same.
fn steady_voice(folder: &Path) -> PathBuf {
    let models = Models::new(std::env::var_os("SAYSO_MODELS").map(PathBuf::from), |_| {}).unwrap();
    let file = |ending| format!("en/en_US/ljspeech/medium/en_US-ljspeech-medium.{ending}");
    let [model, json] =
        ["onnx", "onnx.json"].map(|ending| models.fetch("rhasspy/piper-voices", &file(ending)).unwrap());
    let mut description: serde_json::Value = serde_json::from_slice(&std::fs::read(json).unwrap()).unwrap();
    description["inference"] = serde_json::json!({ "noise_scale": 0, "length_scale": 1, "noise_w": 0 });
    let steady = folder.join("steady.onnx");
    std::fs::write(steady.with_added_extension("json"), description.to_string()).unwrap();
    std::os::unix::fs::symlink(model.canonicalize().unwrap(), &steady).unwrap();
    steady
}

struct Rooms {
    rooms: [(AudioLink, RoomHandle); 8],
    /// Each sentence, with silence before it that makes all of them as long.
    speeches: [Vec<f32>; 8],
    hub: Hub,
    runtime: Runtime,
    _folder: TempDir,
}

impl Rooms {
    fn open() -> Self {
        let (folder, runtime) = (tempfile::tempdir().unwrap(), Runtime::new().unwrap());
        let home = Home::at(folder.path().to_owned());
        let speech = format!("[speech]\ncues = false\nvoices.en = '{}'", steady_voice(folder.path()).display());
        std::fs::write(home.settings(), format!("agent = 'echo'\n{speech}\n[dispatch]\ngate = 'off'")).unwrap();
        let settings = Settings::load(&home).unwrap();
        let hub = Hub::new(Opener::new(home, settings, "/".into(), crate::host::Journal::new(None).unwrap())).unwrap();
        let voices = crate::outside::voices::load(hub.settings(), &hub.engines().downloads.models().unwrap()).unwrap();
        let mut speeches = SENTENCES.map(|sentence| {
            let clip = voices.render(sentence, Language::English, 1.0).unwrap();
            clip.samples_at(RATE)
        });
        let longest = speeches.iter().map(Vec::len).max().unwrap();
        speeches.iter_mut().for_each(|speech| drop(speech.splice(..0, vec![0.0; longest - speech.len()])));
        let rooms = std::array::from_fn(|number| {
            let (key, directory) = (format!("test:{number}"), folder.path().to_owned());
            let address = Address::Channel { key, directory, project: None, context: None };
            let room = runtime.block_on(hub.room(address)).unwrap();
            (runtime.block_on(room.take_audio()).unwrap(), room)
        });
        Self { rooms, speeches, hub, runtime, _folder: folder }
    }

    /// The first rooms each say one of `speeches`, at once.
    fn talk(&self, speeches: &[Vec<f32>]) -> Vec<(String, Duration, Vec<f32>)> {
        thread::scope(|scope| {
            let rooms = self.rooms.iter().zip(speeches);
            let calls: Vec<_> = rooms.map(|((line, room), speech)| scope.spawn(|| call(room, line, speech))).collect();
            calls.into_iter().map(|call| call.join().unwrap()).collect()
        })
    }

    fn close(self) {
        self.runtime.block_on(self.hub.shut_down(Ending::Done));
    }
}

#[test]
fn eight_rooms_talk_at_once_and_each_hears_and_answers_only_its_own() {
    let rooms = Rooms::open();
    let results = rooms.talk(&rooms.speeches);
    let ear = Recognizer::load(&rooms.hub.engines().downloads.models().unwrap(), &Default::default()).unwrap();
    for (index, (heard, _, played)) in results.into_iter().enumerate() {
        let answer = ear.transcribe(&played, Some(Language::English)).unwrap();
        assert_eq!((which(&heard), which(&answer)), (index, index), "{heard:?} was answered with {answer:?}");
    }
    rooms.close();
}

/// Over eight rounds each room says each sentence once, and is once the first to finish, once the second, and so on.
/// If recognition is shared fairly, a wait depends on that place alone, and so the rooms' means are equal.
#[test]
#[ignore = "a benchmark: see bench/README.md"]
fn fairness_of_eight_rooms() {
    const APART: usize = 5 * FRAME;
    let rooms = Rooms::open();
    let alone = rooms.talk(&rooms.speeches[..1])[0].1.as_secs_f64();
    let (mut by_room, mut by_place, mut longest) = ([0.0; 8], [0.0; 8], 0.0_f64);
    for round in 0..8 {
        let (place, sentence) = (|room: usize| (room + round) % 8, |room: usize| (room + 3 * round) % 8);
        let speech =
            |room| [&vec![0.0; RATE as usize + APART * place(room)], &rooms.speeches[sentence(room)][..]].concat();
        for (room, (heard, wait, _)) in rooms.talk(&(0..8).map(speech).collect::<Vec<_>>()).into_iter().enumerate() {
            assert_eq!(which(&heard), sentence(room), "room {room} heard {heard:?}");
            by_room[room] += wait.as_secs_f64() / 8.0;
            by_place[place(room)] += wait.as_secs_f64() / 8.0;
            longest = longest.max(wait.as_secs_f64());
        }
    }
    rooms.close();
    let (best, worst) = (by_room.into_iter().fold(f64::MAX, f64::min), by_room.into_iter().fold(0.0, f64::max));
    println!("Seconds from the last word until it is heard, with eight rooms finishing 0.1 s apart");
    println!("one room alone     {alone:.2}");
    println!("mean, by room      {by_room:.2?}");
    println!("mean, by place     {by_place:.2?}");
    println!("worst room / best  {:.2}", worst / best);
    println!("longest / alone    {:.1}", longest / alone);
}
