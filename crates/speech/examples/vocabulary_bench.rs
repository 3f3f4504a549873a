//! Speaks a set of requests with Piper, hears them and scores the restored names. See docs/vocabulary.md.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use sayso_speech::{
    Hearing, Language, ListenSettings, Listener, Models, Recognizer, RecognizerSettings, Scheduler, Vocabulary,
    VoiceSettings, Voices, audio,
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const USAGE: &str = "usage: vocabulary_bench SET DIR [--model NAME] [--only REPOSITORY,...] [--plain]
SET is tuning, more-tuning or held-out.
DIR holds the repositories (bench/vocabulary/repositories.py fetch DIR). Audio and transcripts are cached in DIR/cache:
delete the *.sayso files there after a change to recognition. --plain runs the plain model instead.";
const AGENTS: [&str; 8] = ["Claude", "Codex", "Gemini", "OpenCode", "OpenClaw", "Aider", "Cursor", "Hermes"];
const ENGLISH: Option<Language> = Some(Language::English);
/// A set's voices take turns.
const SETS: [(&str, &[&str]); 3] = [
    ("tuning", &["en_US-john-medium"]),
    ("more-tuning", &["en_US-ljspeech-medium", "en_US-norman-medium", "en_US-kristin-medium"]),
    ("held-out", &["en_US-bryce-medium"]),
];

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [set, folder, options @ ..] = arguments.as_slice() else { return Err(USAGE.into()) };
    let (_, voices) = SETS.iter().find(|(name, _)| name == set).ok_or(USAGE)?;
    let option = |name: &str| options.iter().skip_while(|option| *option != name).nth(1).map(String::as_str);
    let plain_only = options.iter().any(|option| option == "--plain");
    let requests = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../bench/vocabulary/{set}.tsv"));
    let mut studio = Studio {
        models: Models::new(std::env::var_os("SAYSO_MODELS").map(Into::into), |_| {})?,
        cache: Path::new(folder).join("cache"),
        model: option("--model").unwrap_or(sayso_speech::PARAKEET).to_owned(),
        voices: BTreeMap::new(),
        recognizer: None,
    };

    let mut vocabularies = BTreeMap::new();
    let mut scores: BTreeMap<String, Score> = BTreeMap::new();
    for (line, voice) in fs::read_to_string(requests)?.lines().skip(1).zip(voices.iter().cycle()) {
        let (repository, marked) = line.split_once('\t').ok_or("a request needs a repository and a sentence")?;
        if option("--only").is_some_and(|only| !only.split(',').any(|name| name == repository)) {
            continue;
        }
        if !vocabularies.contains_key(repository) {
            vocabularies.insert(repository, index(&Path::new(folder).join(repository), &studio.models)?);
        }
        let (vocabulary, request) = (&vocabularies[repository], Request::parse(marked));
        let mut score =
            |row: &str, heard: &str, text: &str| scores.entry(row.to_owned()).or_default().add(&request, heard, text);
        if plain_only {
            let plain = studio.transcribe(voice, &request.spoken)?;
            score("1. The plain model", &plain, &plain);
            continue;
        }
        let hearing = studio.listen(voice, &request.spoken, vocabulary)?;
        let (heard, mended) = hearing.split_once('\n').ok_or("a cached transcript is damaged")?;
        let restored = vocabulary.restore(mended);
        score("2. Hints", heard, heard);
        score("3. Hints and restoring", heard, &vocabulary.restore(heard));
        score(&format!("5. The same, {voice}"), heard, &restored);
        if !score("4. With the second look, as sayso runs", heard, &restored) {
            eprintln!("said     {marked}\nheard    {heard}\nmended   {mended}\nrestored {restored}\n");
        }
    }
    println!("| | Identifiers exact | Agent names | Ordinary words changed | Ordinary words right | Wrong names |");
    println!("|---|---|---|---|---|---|");
    for (row, score) in scores {
        let Score { identifiers, agents, changed, ordinary, wrong_names } = score;
        println!("| {} | {identifiers} | {agents} | {changed} | {ordinary} | {wrong_names} |", &row[3..]);
    }
    Ok(())
}

fn index(repository: &Path, models: &Models) -> Result<Vocabulary> {
    if !repository.is_dir() {
        return Err(format!("{} is missing\n{USAGE}", repository.display()).into());
    }
    let (notify, ready) = mpsc::channel();
    let vocabulary = Vocabulary::start(repository, models, AGENTS.map(Into::into).into(), Vec::new(), move || {
        let _ = notify.send(());
    });
    ready.recv()?;
    Ok(vocabulary)
}

/// A sentence in which `[written|spoken]` marks an identifier and `[Name]` an agent.
#[derive(Default)]
struct Request<'a> {
    spoken: String,
    identifiers: Vec<&'a str>,
    agents: Vec<&'a str>,
    ordinary: Vec<&'a str>,
}

impl<'a> Request<'a> {
    fn parse(marked: &'a str) -> Self {
        let mut request = Self::default();
        for (index, piece) in marked.split(['[', ']']).enumerate() {
            match piece.split_once('|') {
                Some((written, _)) => request.identifiers.push(written),
                None if index % 2 == 1 => request.agents.push(piece),
                None => request.ordinary.extend(words(piece)),
            }
            request.spoken.extend(piece.rsplit('|').next());
        }
        request
    }
}

/// Loads a model only when the cache lacks something.
struct Studio {
    models: Models,
    cache: PathBuf,
    model: String,
    voices: BTreeMap<String, Voices>,
    recognizer: Option<Recognizer>,
}

impl Studio {
    /// The whole clip at once, with no hints.
    fn transcribe(&mut self, voice: &str, text: &str) -> Result<String> {
        self.heard(voice, text, "plain", |recognizer, samples| Ok(recognizer.transcribe(samples, ENGLISH)?))
    }

    /// Through the listener, as in a conversation. One line before the second look, and one after.
    fn listen(&mut self, voice: &str, text: &str, vocabulary: &Vocabulary) -> Result<String> {
        self.heard(voice, text, "sayso", |recognizer, samples| {
            let (sender, events) = mpsc::channel();
            let settings = ListenSettings { language: ENGLISH, ..Default::default() };
            let tell = move |hearing| drop(sender.send(hearing));
            let listener = Listener::start(recognizer.clone(), Scheduler::new(), settings, tell);
            listener.set_hints(vocabulary.hints());
            listener.set_vocabulary(Some(vocabulary.clone()));
            listener.feed(samples);
            listener.end_of_input();
            let (mut first, mut second) = (Vec::new(), Vec::new());
            loop {
                match events.recv()? {
                    Hearing::Final { text, mended, .. } => {
                        first.push(text);
                        second.push(mended);
                    }
                    Hearing::Trouble(message) => return Err(message.into()),
                    Hearing::Ended => return Ok(format!("{}\n{}", first.join(" "), second.join(" "))),
                    _ => {}
                }
            }
        })
    }

    fn heard(
        &mut self,
        voice: &str,
        text: &str,
        way: &str,
        hear: impl Fn(&Recognizer, &[f32]) -> Result<String>,
    ) -> Result<String> {
        let transcript = self.cached(voice, text, &format!("{}.{way}", slug(&self.model)))?;
        if !transcript.exists() {
            let samples = audio::read_file(&self.speak(voice, text)?)?;
            // With more threads the listener takes longer windows, and the figures would depend on the machine.
            let settings = RecognizerSettings {
                model: Some(self.model.clone()),
                threads: Some(1),
                language: ENGLISH,
                ..Default::default()
            };
            let recognizer = self.recognizer.take().map_or_else(|| Recognizer::load(&self.models, &settings), Ok)?;
            fs::write(&transcript, hear(self.recognizer.insert(recognizer), &samples)?)?;
        }
        Ok(fs::read_to_string(transcript)?)
    }

    fn speak(&mut self, voice: &str, text: &str) -> Result<PathBuf> {
        let recording = self.cached(voice, text, "wav")?;
        if !recording.exists() {
            if !self.voices.contains_key(voice) {
                let settings = VoiceSettings { by_language: [(Language::English, voice.to_owned())].into() };
                self.voices.insert(voice.to_owned(), Voices::load(&self.models, &settings)?);
            }
            let mut clip = self.voices[voice].render(text, Language::English, 1.0)?;
            // A voice starts on the first sample, while a microphone hears a little silence on either side.
            let silence = vec![0.0; clip.rate as usize * 3 / 10];
            clip.samples = [&silence[..], &clip.samples, &silence].concat();
            audio::write_wav(&recording, &clip)?;
        }
        Ok(recording)
    }

    fn cached(&self, voice: &str, text: &str, extension: &str) -> Result<PathBuf> {
        fs::create_dir_all(self.cache.join(voice))?;
        Ok(self.cache.join(voice).join(format!("{}.{extension}", slug(text))))
    }
}

fn slug(text: &str) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    Vec::from_iter(words).join("-").to_lowercase()
}

#[derive(Default)]
struct Score {
    identifiers: Share,
    agents: Share,
    /// Ordinary words that were heard right and that the second look or restoring then altered, even if only in case.
    changed: Share,
    ordinary: Share,
    /// Words that restoring put in and that were not said.
    wrong_names: usize,
}

impl Score {
    /// Returns whether `text` is flawless, as far as names go.
    fn add(&mut self, request: &Request, heard: &str, text: &str) -> bool {
        let (heard, text) = (words(heard), words(text));
        let identifiers = request.identifiers.iter().filter(|name| text.contains(name)).count();
        let agents =
            request.agents.iter().filter(|name| text.iter().any(|word| word.eq_ignore_ascii_case(name))).count();
        let heard_right = common(&heard, &request.ordinary, str::eq_ignore_ascii_case);
        let changed = heard_right.len() - common(&heard_right, &text, str::eq).len();
        let said = [&request.identifiers[..], &request.agents, &request.ordinary, &heard].concat();
        let wrong_names = text.iter().filter(|word| !said.contains(word)).count();

        self.identifiers.add(identifiers, request.identifiers.len());
        self.agents.add(agents, request.agents.len());
        self.changed.add(changed, request.ordinary.len());
        self.ordinary.add(common(&text, &request.ordinary, str::eq_ignore_ascii_case).len(), request.ordinary.len());
        self.wrong_names += wrong_names;
        identifiers + agents == request.identifiers.len() + request.agents.len() && changed + wrong_names == 0
    }
}

#[derive(Default)]
struct Share(usize, usize);

impl Share {
    fn add(&mut self, part: usize, whole: usize) {
        *self = Self(self.0 + part, self.1 + whole);
    }
}

impl std::fmt::Display for Share {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{:.1}% ({}/{})", 100.0 * self.0 as f64 / self.1.max(1) as f64, self.0, self.1)
    }
}

fn words(text: &str) -> Vec<&str> {
    let words = text.split_whitespace().map(|word| word.trim_matches(|c: char| !c.is_alphanumeric() && c != '_'));
    words.filter(|word| !word.is_empty()).collect()
}

/// The longest run of `ours` that also occurs in `theirs`, in order, with gaps allowed.
fn common<'a>(ours: &[&'a str], theirs: &[&str], same: fn(&str, &str) -> bool) -> Vec<&'a str> {
    let mut best = vec![Vec::new(); theirs.len() + 1];
    for word in ours {
        let above = best.clone();
        for (at, other) in theirs.iter().enumerate() {
            best[at + 1] = if same(word, other) {
                [&above[at][..], &[*word]].concat()
            } else {
                std::cmp::max_by_key(&above[at + 1], &best[at], |run| run.len()).clone()
            };
        }
    }
    best.pop().unwrap_or_default()
}
