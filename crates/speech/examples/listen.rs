//! Feeds clips through the listener and prints word error, splits and where the time goes.
//!
//!     cargo run --release -p sayso-speech --example listen -- [--live | --whole] [OPTION...] FOLDER...
//!
//! Each folder holds audio files and a `transcripts.tsv` with the columns `file` and `text`. Clips are fed
//! as fast as they can be heard, which is the worst case for splits. `--live` feeds them in real time and adds the
//! timings; `--whole` transcribes each in one piece instead, for comparison. `--asked` listens as if a question were
//! open. The other options are `--model NAME`, `--threads N`, `--language ko` and `--hints A,B`.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use sayso_speech::{
    Hearing, Language, ListenSettings, Listener, Models, RATE, Recognizer, RecognizerSettings, Scheduler, audio,
};

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    let (mut live, mut whole, mut asked, mut hints, mut folders) = (false, false, false, Vec::new(), Vec::new());
    let mut settings = RecognizerSettings { language: Some(Language::English), ..Default::default() };
    let mut arguments = env::args().skip(1);
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--live" => live = true,
            "--whole" => whole = true,
            "--asked" => asked = true,
            "--threads" => settings.threads = Some(arguments.next().unwrap_or_default().parse()?),
            "--language" => settings.language = Language::from_code(&arguments.next().unwrap_or_default()),
            "--model" => settings.model = arguments.next(),
            "--hints" => hints = arguments.next().unwrap_or_default().split(',').map(String::from).collect(),
            _ => folders.push(PathBuf::from(argument)),
        }
    }
    let models = Models::new(env::var_os("SAYSO_MODELS").map(PathBuf::from), |_| ())?;
    let language = settings.language.ok_or("the language is en or ko")?;
    let recognizer = Recognizer::load(&models, &settings)?;

    for folder in folders {
        let (mut errors, mut total, mut split, mut timings) = (0, 0, 0, Vec::new());
        for (file, said) in clips(&folder, language)? {
            let clip = audio::read_file(&folder.join(&file))?;
            let (pieces, timing) = if whole {
                (vec![recognizer.transcribe_with_hints(&clip, Some(language), &hints)?], None)
            } else {
                listen(&recognizer, language, &hints, if live { trimmed(&clip) } else { &clip }, live, asked)?
            };
            let wrong = strsim::generic_levenshtein::<Vec<_>, Vec<_>, _, _>(&words(&said), &words(&pieces.join(" ")));
            (errors, total) = (errors + wrong, total + words(&said).len());
            split += usize::from(pieces.len() > 1);
            println!("{file}: {wrong} wrong: {}", pieces.join(" | "));
            if let Some(timing) = timing.filter(|_| live) {
                println!("    {}", describe(|stage| timing[stage]));
                timings.push(timing);
            }
        }
        println!("{}: {errors} errors in {total} words, {split} split", folder.display());
        if !timings.is_empty() {
            println!("medians: {}", describe(|stage| median(timings.iter().map(|timing| timing[stage]).collect())));
        }
    }
    Ok(())
}

/// Marks a text that would approve nothing.
const INCOMPLETE: &str = " (?)";
const STAGES: [&str; 4] = ["first word to Started", "last word to its text", "of which the last pass", "to Final"];
/// What is kept before a clip's first loud sample and after its last, as in `bench/rig.py`.
const MARGIN: Duration = Duration::from_millis(50);
const CHUNK: usize = RATE as usize / 50;

type Timing = [Duration; STAGES.len()];

fn listen(
    recognizer: &Recognizer,
    language: Language,
    hints: &[String],
    clip: &[f32],
    live: bool,
    asked: bool,
) -> Outcome<(Vec<String>, Option<Timing>)> {
    let (sender, events) = mpsc::channel();
    let settings = ListenSettings { language: Some(language), ..Default::default() };
    let listener = Listener::start(recognizer.clone(), Scheduler::new(), settings, move |hearing| {
        let _ = sender.send((Instant::now(), hearing));
    });
    listener.set_hints(hints.to_vec());
    listener.expect_answer(asked);

    let lead_in = RATE as usize / 2;
    let audio = [&vec![0.0; lead_in], clip, &vec![0.0; 4 * RATE as usize]].concat();
    let start = Instant::now();
    let time_of = |sample: usize| start + Duration::from_secs(sample as u64) / RATE;
    if live {
        for (index, chunk) in audio.chunks(CHUNK).enumerate() {
            thread::sleep(time_of((index + 1) * CHUNK).saturating_duration_since(Instant::now()));
            listener.feed(chunk);
        }
    } else {
        listener.feed(&audio);
    }
    listener.end_of_input();

    let (first_word, last_word) = (time_of(lead_in) + MARGIN, time_of(lead_in + clip.len()) - MARGIN);
    let (mut pieces, mut started, mut texted, mut timing) = (Vec::new(), None, start, None);
    loop {
        match events.recv()? {
            (at, Hearing::Started { .. }) => started = started.or(Some(at)),
            (at, Hearing::Partial(_)) => texted = at,
            (at, Hearing::Final { text, is_whole, recognition, .. }) => {
                pieces.push(if is_whole { text } else { text + INCOMPLETE });
                timing = started.map(|started| [started - first_word, texted - last_word, recognition, at - last_word]);
            }
            (_, Hearing::Trouble(message)) => return Err(message.into()),
            (_, Hearing::Ended) => return Ok((pieces, timing)),
            (_, Hearing::Level(_) | Hearing::Recorded(_) | Hearing::Discarded | Hearing::AtLimit { .. }) => {}
        }
    }
}

fn clips(folder: &Path, language: Language) -> Outcome<Vec<(String, String)>> {
    let table = fs::read_to_string(folder.join("transcripts.tsv"))?;
    let mut rows = table.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let header = rows.next().unwrap_or_default();
    let cell = |row: &[&str], name| Some(row.get(header.iter().position(|title| *title == name)?)?.to_string());
    let wanted = rows.filter(|row| cell(row, "language").is_none_or(|code| code == language.code()));
    Ok(wanted.filter_map(|row| cell(&row, "file").zip(cell(&row, "text"))).collect())
}

fn trimmed(clip: &[f32]) -> &[f32] {
    let floor = clip.iter().fold(0.0, |peak, sample| sample.abs().max(peak)) / 20.0;
    let is_loud = |sample: &f32| sample.abs() > floor;
    let (first, last) = clip.iter().position(is_loud).zip(clip.iter().rposition(is_loud)).unwrap_or_default();
    let margin = (MARGIN * RATE).as_secs() as usize;
    &clip[first.saturating_sub(margin)..(last + margin).min(clip.len())]
}

/// In Korean, syllables.
fn words(text: &str) -> Vec<String> {
    let spaced = |letter| if ('가'..='힣').contains(&letter) { format!(" {letter} ") } else { String::from(letter) };
    let text: String = text.chars().map(spaced).collect();
    let words = text.split(|letter: char| !letter.is_alphanumeric() && !"_'".contains(letter));
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn describe(time: impl Fn(usize) -> Duration) -> String {
    Vec::from_iter(STAGES.iter().enumerate().map(|(stage, name)| format!("{name} {} ms", time(stage).as_millis())))
        .join(", ")
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}
