//! Whisper's real weights, and the ways that a model can be named wrongly.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{fs, thread};

use sayso_speech::{Language, Models, Recognizer, RecognizerSettings, audio};
use tempfile::tempdir;

use crate::sound::{SECOND, models, request};

pub const ENGLISH: Option<Language> = Some(Language::English);

/// The same model and context on every machine.
pub fn recognizer() -> Recognizer {
    static BASE: LazyLock<Recognizer> = LazyLock::new(own_recognizer);
    BASE.clone()
}

pub fn own_recognizer() -> Recognizer {
    load(&models(), "base").unwrap()
}

fn load(models: &Models, name: &str) -> Result<Recognizer, String> {
    let settings = RecognizerSettings { model: Some(name.to_owned()), threads: Some(1), ..Default::default() };
    Recognizer::load(models, &settings).map_err(|error| error.to_string())
}

pub fn words(text: &str) -> Vec<String> {
    let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '\'');
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

/// White noise through a low-pass filter: a `smoothing` of 0 hisses, and one near 1 rumbles like a fan.
pub fn noise(length: usize, level: f32, smoothing: f32) -> Vec<f32> {
    let (mut seed, mut value) = (1_u32, 0.0);
    let mut sample = || {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        value = value * smoothing + (seed as f32 / u32::MAX as f32 - 0.5) * (12.0 * (1.0 - smoothing.powi(2))).sqrt();
        value * level
    };
    (0..length).map(|_| sample()).collect()
}

/// Someone else's recordings, with what they say.
pub fn human_speech(language: &str) -> Vec<(Vec<f32>, String)> {
    let folder = PathBuf::from(std::env::var_os("SAYSO_TEST_PEOPLE").expect("set SAYSO_TEST_PEOPLE to their folder"));
    let table = fs::read_to_string(folder.join("transcripts.tsv")).unwrap();
    let rows = table.lines().map(|line| line.split('\t').collect::<Vec<_>>()).filter(|row| row[1] == language);
    rows.map(|row| (audio::read_file(&folder.join(row[0])).unwrap(), row[2].to_owned())).collect()
}

/// A hub that refuses every connection.
fn offline(folder: &Path) -> Models {
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    Models::new(Some(folder.to_owned()), |_| {}).unwrap().with_hub(&format!("http://{closed}"), None)
}

#[test]
fn a_long_recording_is_cut_at_its_pauses() {
    let [first, second, third] = ["long_1", "short_2", "short_3"].map(request);
    let recording = [first, vec![0.0; 13 * SECOND], second, vec![0.0; 40 * SECOND], third].concat();
    let heard = words(&recognizer().transcribe(&recording, None).unwrap()).join(" ");
    assert!(heard.starts_with("when the upload fails halfway through"), "{heard}");
    assert!(heard.ends_with("add a timeout to the database connection why is the build so slow today"), "{heard}");
}

#[test]
fn nothing_is_heard_in_what_is_not_speech() {
    let hints = ["tokio", "serde", "axum"].map(String::from);
    let inputs = [vec![], vec![0.3], vec![0.0; SECOND], vec![f32::NAN; SECOND], noise(3 * SECOND, 0.1, 0.0)];
    for samples in inputs {
        assert_eq!(recognizer().transcribe_with_hints(&samples, None, &hints).unwrap(), "");
    }
}

#[test]
fn hints_decide_a_spelling() {
    let hints = ["time-out", "DataBase", "bad\0hint", &"x".repeat(5000)].map(String::from);
    let heard = recognizer().transcribe_with_hints(&request("short_2"), ENGLISH, &hints).unwrap();
    assert_eq!(heard, "Add a time-out to the DataBase connection.");
}

#[test]
#[ignore = "needs recordings of people"]
fn english_word_error_is_at_most_nine_percent() {
    let (mut errors, mut total) = (0, 0);
    for (clip, said) in human_speech("en") {
        let heard = recognizer().transcribe(&clip, ENGLISH).unwrap();
        errors += strsim::generic_levenshtein::<Vec<_>, Vec<_>, _, _>(&words(&said), &words(&heard));
        total += words(&said).len();
    }
    assert!(total > 0 && errors * 100 <= total * 9, "{errors} errors in {total} words");
}

#[test]
fn korean_gets_the_larger_model_only_where_it_keeps_up() {
    let choice = |language, threads| {
        RecognizerSettings { language, threads: Some(threads), ..Default::default() }.model_name().to_owned()
    };
    assert_eq!([choice(Some(Language::Korean), 2), choice(None, 4), choice(ENGLISH, 4)], ["small", "small", "base"]);
    if cfg!(all(target_os = "linux", not(feature = "cuda"), not(feature = "vulkan"))) {
        assert_eq!(choice(Some(Language::Korean), 1), "base");
    }
}

#[test]
fn conversion_survives_an_interruption_and_a_rival_and_then_needs_nothing_else() {
    let folder = tempdir().unwrap();
    let checkpoint = folder.path().join("openai/whisper-tiny");
    fs::create_dir_all(&checkpoint).unwrap();
    for file in ["config.json", "vocab.json", "model.safetensors"] {
        fs::copy(models().fetch("openai/whisper-tiny", file).unwrap(), checkpoint.join(file)).unwrap();
    }
    fs::write(folder.path().join("openai--whisper-tiny-q8_0.part"), "left by a killed process").unwrap();
    thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| load(&offline(folder.path()), "tiny").unwrap());
        }
    });
    assert!(!checkpoint.join("model.safetensors").exists());

    fs::remove_dir_all(checkpoint).unwrap();
    let converted = folder.path().join("openai--whisper-tiny-q8_0.bin");
    for name in ["tiny", converted.to_str().unwrap()] {
        let heard = load(&offline(folder.path()), name).unwrap().transcribe(&request("short_3"), ENGLISH).unwrap();
        assert!(heard.contains("slow today"), "{heard}");
    }
    fs::File::options().write(true).open(&converted).unwrap().set_len(5_000_000).unwrap();
    assert!(load(&offline(folder.path()), "tiny").unwrap_err().contains("Delete or replace it"));
}

#[test]
fn a_wrong_model_is_named_in_the_error() {
    let folder = tempdir().unwrap();
    let notes = folder.path().join("notes.bin");
    fs::write(&notes, "lmgg and then no model at all, however long this line may go on").unwrap();
    for (name, advice) in [
        ("huge", "tiny, tiny.en, base"),
        ("./missing.bin", "No such file"),
        (notes.to_str().unwrap(), "not a Whisper model"),
    ] {
        let error = load(&offline(folder.path()), name).unwrap_err();
        assert!(error.contains(name) && error.contains(advice), "{error}");
    }
}

#[test]
fn whisper_was_built_with_its_fast_matrix_code() {
    // Without it every pass is slower, and nothing else would show that build.rs had lost its effect.
    assert!(whisper_rs::print_system_info().contains("LLAMAFILE = 1"), "{}", whisper_rs::print_system_info());
}
