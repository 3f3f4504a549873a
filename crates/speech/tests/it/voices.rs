use std::fs;

use sayso_speech::{Clip, Engines, Language, Voices};
use tempfile::tempdir;

use crate::sound::{energy, models, steady_voices, voices};

fn seconds(clip: &Clip) -> f32 {
    clip.samples.len() as f32 / clip.rate as f32
}

fn load(name: &str) -> Result<Voices, String> {
    let voices = Voices::unloaded(&models(), 1.0);
    voices.choose(&Engines::default(), Language::English, name).map(|()| voices).map_err(|error| error.to_string())
}

#[test]
fn both_languages_start_at_once_and_follow_the_speed() {
    let steady = steady_voices("ljspeech");
    for (text, language) in
        [("All the tests pass again.", Language::English), ("테스트가 모두 통과했어요.", Language::Korean)]
    {
        let [slow, normal, fast] = [0.6, 1.0, 1.8].map(|speed| steady.render(text, language, speed).unwrap());
        assert!((1.0..3.0).contains(&seconds(&normal)), "{text}: {}", seconds(&normal));
        assert!(seconds(&slow) > 1.2 * seconds(&normal) && seconds(&fast) < 0.85 * seconds(&normal), "{text}");
        assert!(energy(&normal.samples[..normal.rate as usize / 100]) > 0.0, "{text} starts with silence");
    }
}

#[test]
fn nothing_to_pronounce_gives_no_sound() {
    for text in ["", " \n", "...", "--- *** ```", "😀🎉", "\0\u{1b}\u{202e}"] {
        for language in Language::ALL {
            assert_eq!(voices().render(text, language, 1.0).unwrap().samples, [0.0; 0], "{text:?}");
        }
    }
}

#[test]
fn odd_text_and_odd_speeds_still_speak() {
    let texts = [
        "--version",
        "a\0b [[x",
        "<speak>x",
        "完成。ça ß 한",
        "٣ Ω ½",
        "$(x) `y`",
        "9999999999999999999999999999999999999999999",
    ];
    for (text, speed) in texts.into_iter().zip([f32::NAN, 1e9, 2.0, 2.5, f32::INFINITY, -1.0, 2.5]) {
        for language in Language::ALL {
            assert!(!voices().render(text, language, speed).unwrap().samples.is_empty(), "{text:?}");
        }
    }
}

#[test]
fn a_very_long_sentence_is_spoken_whole() {
    let espeak = load("espeak-ng").unwrap();
    let [short, long] = [10, 600].map(|words| espeak.render(&"banana ".repeat(words), Language::English, 1.0).unwrap());
    assert!((50.0..65.0).contains(&(seconds(&long) / seconds(&short))), "{} {}", seconds(&long), seconds(&short));
}

#[test]
fn a_voice_that_cannot_be_used_is_named() {
    let folder = tempdir().unwrap();
    let model = folder.path().join("mine.onnx");
    let refusal = || load(model.to_str().unwrap()).unwrap_err();
    assert!(load("alloy").unwrap_err().contains("\"alloy\" is not a voice"));
    assert!(refusal().contains("there is no voice at"));
    fs::write(&model, "not a model").unwrap();
    assert!(refusal().contains("mine.onnx.json"));
    let description =
        models().fetch("rhasspy/piper-voices", "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx.json");
    fs::copy(description.unwrap(), folder.path().join("mine.onnx.json")).unwrap();
    assert!(refusal().contains("cannot run the voice"));
}
