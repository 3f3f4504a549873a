use sayso_speech::Language::{English, Korean};
use sayso_speech::{Engines, RATE, VoiceSettings, Voices};

use crate::recognition::{recognizer, words};
use crate::sound::models;

#[test]
#[ignore = "needs a Kokoro speaker"]
fn kokoro_is_understood() {
    let speaker = std::env::var("SAYSO_TEST_KOKORO").expect("set SAYSO_TEST_KOKORO to its file, or run ./check");
    let settings = VoiceSettings { by_language: [(English, format!("kokoro:{speaker}"))].into() };
    let voices = Voices::load(&models(), &settings).unwrap();
    let clip = voices.render("I changed the router, and the tests pass.", English, 1.0).unwrap();
    assert_eq!((voices.take_replaced(), clip.rate), (vec![], 24_000));
    let heard = recognizer().transcribe(&clip.samples_at(RATE), Some(English)).unwrap();
    assert_eq!(words(&heard).join(" "), "i changed the router and the tests pass");
}

#[test]
fn a_speaker_or_a_language_that_kokoro_lacks_is_refused_before_any_download() {
    let folder = tempfile::tempdir().unwrap();
    let (voices, own) = (Voices::unloaded(&models(), 1.0), folder.path().join("own.bin"));
    std::fs::write(&own, "<html>").unwrap();
    for (language, name, reason) in [
        (Korean, "kokoro".to_owned(), "does not speak Korean"),
        (English, "kokoro:../secret".to_owned(), "is not a voice"),
        (English, format!("kokoro:{}", own.display()), "no Kokoro speaker"),
    ] {
        let error = voices.choose(&Engines::default(), language, &name).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
}
