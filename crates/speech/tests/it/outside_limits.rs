//! What an outside engine cannot do is done for it, kept from it, or refused.

use sayso_speech::Clip;
use sayso_speech::Language::Korean;
use sayso_speech::audio::write_wav;
use serde_json::json;

use crate::outside_voices::{Studio, WORDS, assert_tone, engine, server, tone};

#[test]
fn an_engine_with_no_speed_of_its_own_changes_pace_and_not_pitch() {
    let studio = Studio::started(json!({ "command": engine(&["once", "{output}", "{text}"]) }));
    for speed in [0.5, 0.8, 1.3, 2.0] {
        let Clip { samples, rate } = studio.voices.render(WORDS, Korean, speed).unwrap();
        let seconds = samples.len() as f32 / rate as f32;
        assert!((seconds - 0.5 / speed).abs() < 0.07, "{seconds} s at {speed}");
        let fifth = &samples[..rate as usize / 5];
        assert!((87..=89).contains(&fifth.windows(2).filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0).count()));
        assert!(fifth.windows(2).skip(1).all(|pair| (pair[0] - pair[1]).abs() < 0.05), "it clicks at {speed}");
    }
}

#[test]
fn speechswift_gets_no_parentheses_since_it_would_not_say_what_they_hold() {
    let (url, requests) = server("200 OK", "content-type: audio/wav", tone());
    Studio::started(json!({ "preset": "speechswift-server", "url": url })).say("통과 (둘 빼고), 빌드 [완료] (끝).");
    assert_eq!(requests.recv().unwrap().1["text"], "통과, 둘 빼고, 빌드 완료, 끝.");
}

#[test]
fn a_line_that_would_trip_an_engine_goes_to_the_built_in_voice_and_the_engine_stays() {
    for (preset, line) in [("supertonic", "변수 名前 입니다."), ("fireredtts2", "네.")] {
        let command = engine(&["once", "{output}", "{text}"]);
        let studio = Studio::started(json!({ "preset": preset, "command": command, "worker": false }));
        assert!(!studio.say(line).samples.is_empty() && studio.log().is_empty(), "{preset}");
        assert_tone(&studio.say(WORDS));
    }
}

#[test]
fn a_sample_that_is_too_long_or_a_speaker_that_would_be_ignored_is_refused() {
    let studio = Studio::new(json!({ "omnivoice": { "program": engine(&["once"]) } }));
    assert!(studio.choose(Korean, "omnivoice:ann").unwrap_err().contains("would ignore :ann"));
    let record = |seconds: usize| Clip { samples: vec![0.1; 16_000 * seconds], rate: 16_000 };
    write_wav(&studio.path("sample.wav"), &record(11)).unwrap();
    assert!(studio.choose(Korean, "omnivoice").unwrap_err().contains("up to 10 seconds"));
    write_wav(&studio.path("sample.wav"), &record(10)).unwrap();
    studio.choose(Korean, "omnivoice").unwrap();
}
