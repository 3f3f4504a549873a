//! Speech in, utterances out, with the real detector and model. Audio is fed at once, so no test depends on speed.

use std::time::Duration;

use crossbeam_channel::Receiver;
use sayso_speech::{Hearing, Language, ListenSettings, Listener, RATE, Recognizer, Scheduler, Sensitivity, audio};

use crate::recognition::{ENGLISH, human_speech, noise, own_recognizer, recognizer, words};
use crate::sound::{DEADLINE, SECOND, request, steady_voices};

pub struct Ear {
    pub listener: Listener,
    events: Receiver<Hearing>,
}

impl Ear {
    fn new() -> Self {
        Self::with(recognizer(), ListenSettings { language: ENGLISH, ..Default::default() })
    }

    pub fn with(recognizer: Recognizer, settings: ListenSettings) -> Self {
        let (sender, events) = crossbeam_channel::unbounded();
        let listener = Listener::start(recognizer, Scheduler::new(), settings, move |event| drop(sender.send(event)));
        Self { listener, events }
    }

    fn until(&self, is_last: impl Fn(&Hearing) -> bool) -> Vec<Hearing> {
        let mut events = Vec::new();
        while !events.last().is_some_and(&is_last) {
            events.push(self.events.recv_timeout(DEADLINE).expect("the listener fell silent"));
        }
        events
    }

    /// Everything up to the end of input, checking that each utterance is closed once.
    pub fn events(&self, parts: &[&[f32]]) -> Vec<Hearing> {
        self.listener.feed(&parts.concat());
        self.listener.end_of_input();
        let events = self.until(|event| *event == Hearing::Ended);
        let mut open = false;
        for event in &events {
            match event {
                Hearing::Started { .. } => assert!(!std::mem::replace(&mut open, true), "{events:?}"),
                Hearing::Final { .. } | Hearing::Discarded => assert!(std::mem::take(&mut open), "{events:?}"),
                _ => {}
            }
        }
        assert!(!open, "{events:?}");
        events
    }

    /// The utterances, in lower case and without punctuation.
    pub fn hears(&self, parts: &[&[f32]]) -> Vec<String> {
        finals(&self.events(parts))
    }
}

fn finals(events: &[Hearing]) -> Vec<String> {
    let text =
        |event: &Hearing| if let Hearing::Final { text, .. } = event { Some(words(text).join(" ")) } else { None };
    events.iter().filter_map(text).collect()
}

/// Made once by Piper's ljspeech voice, which never says a thing the same way twice.
pub fn clip(name: &str) -> Vec<f32> {
    audio::read_file(format!("{}/tests/clips/{name}.wav", env!("CARGO_MANIFEST_DIR")).as_ref()).unwrap()
}

/// Whether each utterance is said to be whole.
pub fn wholeness(events: &[Hearing]) -> Vec<bool> {
    let is_whole = |event: &_| if let Hearing::Final { is_whole, .. } = event { Some(*is_whole) } else { None };
    events.iter().filter_map(is_whole).collect()
}

fn trimmed(samples: &[f32]) -> Vec<f32> {
    let is_loud = |sample: &f32| sample.abs() > 0.01;
    samples[samples.iter().position(is_loud).unwrap()..=samples.iter().rposition(is_loud).unwrap()].to_vec()
}

pub fn pause(milliseconds: usize) -> Vec<f32> {
    vec![0.0; milliseconds * SECOND / 1000]
}

fn clap(milliseconds: usize) -> Vec<f32> {
    let length = pause(milliseconds).len();
    let fade = |(index, sample): (usize, f32)| sample * (-5.0 * index as f32 / length as f32).exp();
    noise(length, 0.3, 0.5).into_iter().enumerate().map(fade).collect()
}

const TESTS: &str = "run the tests and tell me what fails";
const SLOW: &str = "why is the build so slow today";

#[test]
fn long_requests_arrive_whole_with_partial_text_on_the_way() {
    for (name, first, last) in [("long_1", "when the upload", "test that covers"), ("long_2", "the login", "account")] {
        let events = Ear::new().events(&[&request(name), &pause(3000)]);
        let heard = finals(&events);
        assert!(heard.len() == 1 && heard[0].starts_with(first) && heard[0].contains(last), "{heard:?}");
        assert!((34..=38).contains(&words(&heard[0]).len()), "{heard:?}");
        assert!(events.iter().filter(|event| matches!(event, Hearing::Partial(_))).count() >= 4);
    }
}

#[test]
fn words_at_the_first_and_the_last_sample_survive() {
    let (ear, clip) = (Ear::new(), trimmed(&request("short_3")));
    assert_eq!(ear.hears(&[&clip]), [SLOW]);
    assert_eq!(ear.hears(&[&pause(700), &clip, &pause(1500), &request("short_1")]), [SLOW, TESTS]);
}

#[test]
fn the_first_word_after_a_long_quiet_survives() {
    let speech = [pause(10_000), trimmed(&request("short_3")), pause(1500)].concat();
    for level in [0.0, 0.002] {
        let room = noise(speech.len(), level, 0.0);
        let mixed: Vec<f32> = speech.iter().zip(room).map(|(speech, room)| speech + room).collect();
        assert_eq!(Ear::new().hears(&[&mixed]), [SLOW]);
    }
}

#[test]
fn silence_noise_and_clicks_are_never_delivered() {
    let hum: Vec<f32> =
        (0..3 * SECOND).map(|index| ((index * 120 % SECOND) as f32 / RATE as f32 - 0.5) * 0.2).collect();
    let sounds = [pause(3000), noise(3 * SECOND, 0.05, 0.98), noise(3 * SECOND, 0.2, 0.0), clap(5), clap(200), hum];
    for language in [ENGLISH, Some(Language::Korean), None] {
        let ear = Ear::with(recognizer(), ListenSettings { language, ..Default::default() });
        ear.listener.set_hints(["tokio", "serde", "axum"].map(String::from).to_vec());
        ear.listener.expect_answer(true);
        for sound in &sounds {
            assert_eq!(ear.hears(&[&pause(500), sound, &pause(1000)]), [""; 0]);
        }
    }
}

#[test]
fn a_thinking_pause_leaves_one_request() {
    // Cut from a whole sentence, so that the first half does not sound finished.
    let clip = request("short_1");
    let (first, second) = clip.split_at(SECOND * 120 / 100);
    assert_eq!(Ear::new().hears(&[first, &pause(2000), second, &pause(3000)]), [TESTS]);
}

#[test]
fn steady_noise_does_not_hold_the_turn_open() {
    // A turn still open two seconds after its last word would take the next request in.
    let speech = [pause(500), request("short_1"), pause(2000), request("short_3"), pause(8000)].concat();
    let mixed = Vec::from_iter(speech.iter().zip(noise(speech.len(), 0.03, 0.98)).map(|(voice, noise)| voice + noise));
    assert_eq!(Ear::new().hears(&[&mixed]), [TESTS, SLOW]);
}

#[test]
fn a_clap_after_a_request_changes_nothing() {
    assert_eq!(Ear::new().hears(&[&trimmed(&request("short_3")), &pause(400), &clap(200), &pause(3000)]), [SLOW]);
}

#[test]
fn a_brief_no_is_an_answer_and_a_yes_waits_for_its_tail() {
    let ear = Ear::new();
    ear.listener.expect_answer(true);
    let (no, yes, tail) = (clip("no"), clip("yes"), clip("but_not_on_production"));
    let heard = ear.hears(&[&pause(500), &no[..no.len().min(SECOND / 5)], &pause(2000), &yes, &pause(900), &tail]);
    assert!(heard.len() == 2 && heard[0] == "no" && heard[1].starts_with("yes but not"), "{heard:?}");
}

#[test]
fn a_clock_ends_the_turn_when_audio_stops_coming() {
    let ear = Ear::new();
    ear.listener.feed(&trimmed(&request("short_3")));
    assert_eq!(finals(&ear.until(|event| matches!(event, Hearing::Final { .. } | Hearing::Discarded))), [SLOW]);
}

#[test]
fn ninety_seconds_of_dictation_arrive_whole() {
    let sentences = [("short_1", "tests"), ("short_2", "database"), ("short_3", "slow")];
    let (mut dictation, mut said) = (Vec::new(), Vec::new());
    // In an order that does not repeat, so that no loss can make up for a doubling.
    for (name, key_word) in (0_u32..).map(|count| sentences[count.count_ones() as usize % 3]) {
        if dictation.len() >= 90 * SECOND {
            break;
        }
        // A breath after a first short order would end the turn.
        dictation.extend([trimmed(&request(name)), pause(if said.is_empty() { 100 } else { 300 })].concat());
        said.push(key_word);
    }
    // A shared model carries its cached prompt over from whichever test ran last, so no two runs would be alike.
    let settings = ListenSettings { language: ENGLISH, ..Default::default() };
    let heard = Ear::with(own_recognizer(), settings).hears(&[&dictation]);
    assert_eq!(heard.len(), 1, "{heard:?}");
    assert_eq!(Vec::from_iter(heard[0].split(' ').filter(|word| said.contains(word))), said, "{heard:?}");
}

#[test]
fn muting_ends_the_utterance_and_push_to_talk_overrides_it() {
    let (ear, tests, slow) = (Ear::new(), request("short_1"), request("short_3"));
    ear.listener.feed(&trimmed(&slow));
    ear.listener.set_muted(true);
    ear.listener.feed(&tests);
    ear.listener.hold(true);
    ear.listener.feed(&[&tests[..], &pause(5000), &slow].concat());
    ear.listener.hold(false);
    assert_eq!(ear.hears(&[&tests]), [SLOW.to_owned(), format!("{TESTS} {SLOW}")]);
}

#[test]
fn the_closing_word_is_left_out() {
    let settings = ListenSettings { language: ENGLISH, closing_word: Some("over".into()), ..Default::default() };
    let (tests, slow) = (request("short_1"), request("short_3"));
    let parts: [&[f32]; 7] = [&tests, &pause(2000), &slow, &pause(100), &clip("over"), &pause(1000), &tests];
    assert_eq!(Ear::with(recognizer(), settings).hears(&parts), [format!("{TESTS} {SLOW}"), TESTS.to_owned()]);
}

#[test]
fn a_faint_voice_is_heard_unless_the_listener_is_conservative() {
    let (ear, faint) = (Ear::new(), Vec::from_iter(request("short_3").iter().map(|sample| sample * 0.015)));
    assert_eq!(ear.hears(&[&faint, &pause(1000)]), [SLOW]);
    ear.listener.set_sensitivity(Sensitivity::Conservative);
    assert_eq!(ear.hears(&[&faint, &pause(1000), &request("short_1")]), [TESTS]);
}

#[test]
#[ignore = "needs recordings of people"]
fn the_language_is_detected_for_each_utterance() {
    let korean = human_speech("ko");
    let ear = Ear::with(recognizer(), ListenSettings::default());
    let events = ear.events(&[&korean[0].0, &pause(3000), &request("short_3")]);
    let language = |event: &Hearing| if let Hearing::Final { language, .. } = event { Some(*language) } else { None };
    assert_eq!(Vec::from_iter(events.iter().filter_map(language)), [Language::Korean, Language::English]);
    let heard = finals(&events);
    assert!(strsim::normalized_levenshtein(&heard[0], &korean[0].1) > 0.7 && heard[1] == SLOW, "{heard:?}");
}

#[test]
fn audio_is_kept_when_asked_for_and_levels_and_times_are_reported() {
    let folder = tempfile::tempdir().unwrap();
    let settings = ListenSettings { keep_audio: Some(folder.path().join("audio")), ..Default::default() };
    let events = Ear::with(recognizer(), settings).events(&[&pause(3000), &request("short_3")]);
    let kept = Vec::from_iter(std::fs::read_dir(folder.path().join("audio")).unwrap().flatten());
    assert_eq!(kept.len(), 1);
    assert!(audio::read_file(&kept[0].path()).unwrap().len() > 2 * SECOND);

    let level = |event: &Hearing| if let Hearing::Level(level) = event { Some(*level) } else { None };
    let levels = Vec::from_iter(events.iter().filter_map(level));
    assert!(levels.is_sorted_by(|a, b| a != b) && levels.iter().any(|&level| level > 0.5), "{levels:?}");
    assert_eq!(levels.last(), Some(&0.0));
    let in_order =
        |event: &Hearing| matches!(event, Hearing::Final { began, ended, .. } if *ended - *began > Duration::ZERO);
    assert!(events.iter().any(in_order));
}

#[test]
fn what_follows_a_repeated_word_is_heard() {
    let voices = steady_voices("ljspeech");
    for (word, times, speed, ending) in [
        ("Sure ", 7, 1.4, "but not on production"),
        ("No, ", 6, 1.2, "keep the old table"),
        ("Yes, ", 9, 1.3, "but not today"),
        ("Go ahead, ", 4, 1.3, "but only on staging"),
    ] {
        let said = voices.render(&format!("{}{ending}.", word.repeat(times)), Language::English, speed).unwrap();
        let ear = Ear::new();
        ear.listener.expect_answer(true);
        let heard = ear.hears(&[&said.samples_at(RATE), &pause(3000)]);
        assert!(matches!(&heard[..], [text] if text.ends_with(ending)), "{word}: {heard:?}");
    }
}

#[test]
fn a_yes_is_whole_unless_the_sound_stops_coming_before_its_tail_could() {
    let heard = |allows_stalls, after| {
        let ear = Ear::new();
        ear.listener.expect_answer(true);
        if allows_stalls {
            ear.listener.allow_stalls();
        }
        ear.listener.feed(&[pause(1000), trimmed(&clip("yes")), pause(after)].concat());
        wholeness(&ear.until(|event| matches!(event, Hearing::Final { .. })))
    };
    assert_eq!([heard(false, 3000), heard(false, 300), heard(true, 300)], [[true], [false], [true]]);
}
