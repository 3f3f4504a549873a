//! Parakeet's real weights: against transformers, and through the listener.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use sayso_parakeet::{Model, Names, Stream};
use sayso_speech::{
    Hearing, Language, ListenSettings, Models, PARAKEET, RATE, Recognizer, RecognizerSettings, audio, fetch_parakeet,
};
use serde::Deserialize;

use crate::listening::{Ear, clip, pause, wholeness};
use crate::recognition::{ENGLISH, noise, words};
use crate::sound::{models, request, steady_voices};

/// A folder of its own, since every other test would listen with Parakeet if it were among the shared models.
fn own_models() -> Models {
    Models::new(Some(models().folder().join("parakeet-for-tests")), |_| {}).unwrap()
}

static MODEL: LazyLock<Model> = LazyLock::new(|| {
    let (weights, tokenizer) = fetch_parakeet(&own_models()).unwrap();
    Model::load(&weights, &tokenizer, 2).unwrap()
});

static RECOGNIZER: LazyLock<Recognizer> = LazyLock::new(|| load(&own_models()).unwrap());

fn load(models: &Models) -> Result<Recognizer, sayso_speech::Error> {
    let settings = RecognizerSettings { model: Some(PARAKEET.to_owned()), language: ENGLISH, ..Default::default() };
    Recognizer::load(models, &settings)
}

fn ear() -> Ear {
    Ear::with(RECOGNIZER.clone(), ListenSettings { language: ENGLISH, ..Default::default() })
}

/// Written by `clips/parakeet.py`.
#[derive(Deserialize)]
struct Expected {
    clip: String,
    text: String,
    frames: usize,
    stride: usize,
    values: Vec<f32>,
}

#[test]
fn the_encoder_and_the_text_agree_with_transformers() {
    let mut pairs = Vec::new();
    for expected in serde_json::from_str::<Vec<Expected>>(include_str!("../clips/parakeet.json")).unwrap() {
        let samples = audio::read_file(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(&expected.clip));
        let heard = Stream::complete().hear(&MODEL, &samples.unwrap(), &Names::default(), &|| false).unwrap();
        assert_eq!(heard.text, expected.text);

        assert_eq!(heard.frames.is_none(), expected.values.is_empty());
        let Some(frames) = heard.frames else { continue };
        assert_eq!(frames.len(), expected.frames * 640);
        pairs.extend(frames.into_iter().step_by(expected.stride).zip(expected.values));
    }
    let error: f32 = pairs.iter().map(|(ours, theirs)| (ours - theirs).powi(2)).sum();
    let error = (error / pairs.iter().map(|(_, theirs)| theirs * theirs).sum::<f32>()).sqrt();
    // Rounding to 8 bits adds up over 24 blocks.
    assert!(error < 0.15, "off by {error}");
}

#[test]
fn a_closing_word_is_written_only_if_it_was_said() {
    let hear = |name| Stream::complete().hear(&MODEL, &clip(name), &Names::default(), &|| false).unwrap().text;
    assert_eq!(hear("tests_pass"), "All the tests pass.");
    assert_eq!(hear("tests_and").to_lowercase(), "run the tests and");
}

#[test]
fn a_pass_that_is_given_up_at_any_step_changes_nothing() {
    let (samples, names) = (request("short_1"), Names::default());
    let hear = |interruptions: &[usize]| {
        let mut stream = Stream::growing();
        stream.hear(&MODEL, &samples[..samples.len() * 3 / 4], &names, &|| false).unwrap();
        for &steps in interruptions {
            let asked = AtomicUsize::new(0);
            assert!(
                stream.hear(&MODEL, &samples, &names, &|| asked.fetch_add(1, Ordering::Relaxed) >= steps).is_none()
            );
        }
        let heard = stream.hear(&MODEL, &samples, &names, &|| false).unwrap();
        (heard.text, heard.frames.unwrap())
    };
    let undisturbed = hear(&[]);
    assert_eq!(undisturbed.0, "Run the tests and tell me what fails.");
    assert!(hear(&[0, 26, 7]) == undisturbed);
}

#[test]
fn the_phrase_that_was_said_scores_best() {
    for (name, said) in [("yes", 0), ("no", 1)] {
        let heard = Stream::complete().hear(&MODEL, &clip(name), &Names::default(), &|| false).unwrap();
        let chances = heard.chances(&MODEL, &["yes", "no", "stop"]).unwrap();
        let fits = |(phrase, &chance): (usize, &f32)| {
            if phrase == said { (-1.0..0.01).contains(&chance) } else { chance < -4.0 }
        };
        assert!(chances.iter().enumerate().all(fits), "{name}: {chances:?}");
    }
}

#[test]
fn speech_longer_than_the_context_arrives_whole_with_partial_text_on_the_way() {
    let events = ear().events(&[&request("long_1"), &request("long_2"), &pause(3000)]);
    let text = |event: &_| if let Hearing::Final { text, .. } = event { Some(words(text)) } else { None };
    let heard = Vec::from_iter(events.iter().filter_map(text).flatten());
    let whole = words(&RECOGNIZER.transcribe(&[request("long_1"), request("long_2")].concat(), ENGLISH).unwrap());
    assert!(whole.len() > 68 && strsim::generic_levenshtein(&heard, &whole) <= 5, "{heard:?} {whole:?}");
    assert_eq!(wholeness(&events), [true]);
    assert!(events.iter().filter(|event| matches!(event, Hearing::Partial(_))).count() >= 10);
}

#[test]
fn answers_are_heard_and_noise_and_scraps_of_sound_are_not() {
    let ear = ear();
    ear.listener.expect_answer(true);
    let parts = [&clip("yes")[..], &pause(2000), &noise(RATE as usize, 0.2, 0.9), &pause(2000), &clip("no")];
    assert_eq!(ear.hears(&parts), ["yes", "no"]);
    for length in [0, 159, 160, 400, 1281] {
        assert!(Stream::growing().hear(&MODEL, &noise(length, 0.1, 0.0), &Names::default(), &|| false).is_some());
    }
}

fn ask_kodex() -> Vec<f32> {
    steady_voices("john").render("Ask Kodex to run the tests.", Language::English, 1.0).unwrap().samples_at(RATE)
}

#[test]
fn a_hint_is_favoured_unless_a_question_is_open() {
    let said = ask_kodex();
    let hear = |hints: &[&str], is_asked| {
        let ear = ear();
        ear.listener.set_hints(hints.iter().map(|&hint| hint.to_owned()).collect());
        ear.listener.expect_answer(is_asked);
        ear.hears(&[&said, &pause(300)])
    };
    let hint = ["ask Kodex"];
    assert_eq!(hear(&hint, false), ["ask kodex to run the tests"]);
    let unhinted = hear(&[], true);
    assert!(!unhinted[0].contains("kodex"), "{unhinted:?}");
    assert_eq!(hear(&hint, true), unhinted);
    assert_eq!(hear(&["ask Kodex to run the tests"], false), unhinted, "a whole utterance is never favoured");
}

#[test]
fn a_name_that_the_first_search_missed_is_found_by_a_narrower_one() {
    let heard = Stream::complete().hear(&MODEL, &ask_kodex(), &Names::default(), &|| false).unwrap();
    assert_eq!(heard.surprises.last().unwrap().0, heard.text.len());
    let again = |suspect: &str| {
        heard.expecting(&MODEL, &Names::default().narrowed(&[suspect.to_owned()], &heard.text), &|| false).unwrap()
    };
    let (text, chance) = again("ask Kodex");
    assert!(text.to_lowercase().contains("kodex") && chance < heard.chance, "{text}");
    assert_eq!(again("http client").0, heard.text);
}

#[test]
fn it_is_chosen_only_for_english_and_by_default_only_once_it_is_there() {
    let choice = |model: Option<&str>, language, has_parakeet| {
        let settings =
            RecognizerSettings { model: model.map(String::from), language, has_parakeet, ..Default::default() };
        settings.model_name() == PARAKEET
    };
    assert!(choice(None, ENGLISH, true) && choice(Some(PARAKEET), ENGLISH, false));
    assert!(!choice(None, ENGLISH, false) && !choice(Some("base"), ENGLISH, true));
    assert!(!choice(Some(PARAKEET), Some(Language::Korean), true) && !choice(None, None, true));
}

#[test]
fn a_file_that_was_cut_short_is_refused_with_the_way_out() {
    let (folder, (weights, tokenizer)) = (tempfile::tempdir().unwrap(), fetch_parakeet(&own_models()).unwrap());
    let copy = folder.path().join("nvidia/parakeet-tdt-0.6b-v3");
    fs::create_dir_all(&copy).unwrap();
    fs::copy(tokenizer, copy.join("tokenizer.json")).unwrap();
    let mut start = std::io::Read::take(fs::File::open(weights).unwrap(), 1 << 20);
    std::io::copy(&mut start, &mut fs::File::create(copy.join("model.int8")).unwrap()).unwrap();
    let error = load(&Models::new(Some(folder.path().to_owned()), |_| {}).unwrap().offline()).unwrap_err().to_string();
    assert!(error.contains("not as long") && error.contains(copy.to_str().unwrap()), "{error}");
}
