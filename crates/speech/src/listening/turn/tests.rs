//! Scripts are words and pauses: "Rename it and [2000] test it." Each word is 320 ms of samples that hold its number,
//! so a stand-in for Whisper can read back exactly which words a window holds, and which it cuts through.

use super::*;
use crate::Language;

const PACE: Pace = Pace { gap: millis(128), step: millis(1400), window: millis(4100), remembers: false };
const WORD_LEVELS: [f32; 10] = [0.03, 0.1, 0.2, 0.2, 0.2, 0.15, 0.1, 0.1, 0.05, 0.02];
const WORD: usize = WORD_LEVELS.len() * FRAME;
/// A sound that passes for a voice, and has no words.
const HUM: &str = "~";

struct Scene {
    turn: Turn,
    words: Vec<String>,
    /// In milliseconds, as is `now`.
    pass_takes: usize,
    fails: bool,
    /// Like Whisper at its worst, it hears nothing after a window's first sentence.
    stops_early: bool,
    /// It says that it has cut something.
    cuts: bool,
    sounds_finished: Option<f32>,
    now: usize,
    last_word: usize,
    running: Option<(usize, Heard)>,
    longest_window: usize,
    /// Each with how long after the last word it came.
    told: Vec<(Hearing, usize)>,
}

impl Scene {
    fn new() -> Self {
        let turn = Turn::new(EndingRules { patience: 1.0, closing_word: None, expecting_answer: false }, PACE);
        let (words, told) = (vec![String::new()], Vec::new());
        Self {
            turn,
            words,
            told,
            pass_takes: 320,
            fails: false,
            stops_early: false,
            cuts: false,
            sounds_finished: None,
            now: 0,
            last_word: 0,
            running: None,
            longest_window: 0,
        }
    }

    fn play(&mut self, script: &str) -> &mut Self {
        for token in script.split_whitespace() {
            if let Some(pause) = token.strip_prefix('[') {
                let frames = millis(pause.trim_end_matches(']').parse().unwrap()) / FRAME;
                (0..frames).for_each(|_| self.frame(0, Verdict { sound: Sound::Other, is_clear: false, level: 0.0 }));
            } else {
                self.words.push(token.to_owned());
                for level in WORD_LEVELS {
                    self.last_word = if token == HUM { self.last_word } else { self.now + 32 };
                    self.frame(self.words.len() - 1, Verdict { sound: Sound::Voice, is_clear: true, level });
                }
            }
        }
        self
    }

    fn frame(&mut self, word: usize, verdict: Verdict) {
        self.now += 32;
        self.turn.frame(&[word as f32; FRAME], verdict, Instant::now());
        self.settle();
    }

    fn settle(&mut self) {
        loop {
            while let Some(effect) = self.turn.next_effect() {
                match effect {
                    Effect::Tell(hearing) => self.told.push((hearing, self.now.saturating_sub(self.last_word))),
                    Effect::Hear { samples, window } => {
                        assert!(self.running.is_none(), "two passes at once");
                        self.longest_window = self.longest_window.max(samples.len());
                        self.running = Some((self.now + self.pass_takes, self.recognise(&samples, &window)));
                    }
                    Effect::Abandon => self.running = None,
                    Effect::Judge(_) => self.turn.judged(self.sounds_finished),
                    Effect::Recorded(_) => {}
                }
            }
            match self.running.take_if(|(due, _)| *due <= self.now || self.turn.is_undecided()) {
                Some(_) if self.fails => self.turn.failed("the server is down".to_owned()),
                Some((_, heard)) => self.turn.heard(heard, Duration::ZERO),
                None => return,
            }
        }
    }

    /// Like Whisper, it takes the known words on trust, and garbles a word that the window's end cuts through.
    fn recognise(&self, samples: &[f32], window: &Window) -> Heard {
        let runs = samples.chunk_by(|a, b| a == b).filter(|run| !["", HUM].contains(&&*self.words[run[0] as usize]));
        let mut runs = runs.peekable();
        runs.next_if(|run| run.len() < WORD && window.audio.start > 0);
        let words = runs.map(|run| if run.len() < WORD { "garble." } else { &self.words[run[0] as usize] });
        let mut words: Vec<&str> = words.collect();
        let known: Vec<&str> = window.known.split_whitespace().collect();
        let trusted = known.len().saturating_sub(1).min(words.len());
        words[..trusted].copy_from_slice(&known[..trusted]);
        if let Some(last) = words.iter().position(|word| self.stops_early && word.ends_with('!')) {
            words.truncate(last + 1);
        }
        Heard { text: words.join(" "), language: Language::English, doubt: 0.0, mend: None, is_whole: !self.cuts }
    }

    fn finals(&self) -> Vec<&str> {
        self.told.iter().filter_map(|(hearing, _)| final_text(hearing)).collect()
    }

    fn whole(&self) -> Vec<bool> {
        let whole = |hearing: &_| if let Hearing::Final { is_whole, .. } = hearing { Some(*is_whole) } else { None };
        self.told.iter().filter_map(|(hearing, _)| whole(hearing)).collect()
    }

    fn wait(&self) -> usize {
        self.told.iter().rfind(|(hearing, _)| final_text(hearing).is_some()).expect("no turn ended").1
    }

    /// The events without partial text, by name.
    fn outline(&self) -> Vec<String> {
        let name = |hearing| format!("{hearing:?}").split([' ', '(']).next().unwrap().to_owned();
        self.told.iter().map(|(hearing, _)| name(hearing)).filter(|name| name != "Partial").collect()
    }
}

fn final_text(hearing: &Hearing) -> Option<&str> {
    if let Hearing::Final { text, .. } = hearing { Some(text) } else { None }
}

fn numbered(count: usize) -> String {
    Vec::from_iter((1..=count).map(|number| format!("w{number}"))).join(" ") + "."
}

#[test]
fn a_long_request_ends_at_most_a_breath_later_than_a_short_one() {
    for count in 1..45 {
        let mut scene = Scene::new();
        scene.play(&numbered(count)).play("[3000]");
        assert_eq!(scene.finals(), [numbered(count)]);
        assert_eq!(scene.wait(), if (2..=10).contains(&count) { 448 } else { 832 }, "{count} words");
        assert!(scene.longest_window <= PACE.window + millis(300), "{count} words");
    }
}

#[test]
fn a_word_at_the_very_first_sample_is_heard_with_silence_before_it() {
    let mut turn = Scene::new().turn;
    (0..10).for_each(|_| {
        turn.frame(&[1.0; FRAME], Verdict { sound: Sound::Voice, is_clear: true, level: 0.2 }, Instant::now())
    });
    turn.finish();
    let window = |effect| if let Effect::Hear { samples, .. } = effect { Some(samples) } else { None };
    let samples = std::iter::from_fn(|| turn.next_effect()).find_map(window).unwrap();
    assert_eq!(samples, [vec![0.0; LEAD_IN], vec![1.0; 10 * FRAME]].concat());
}

#[test]
fn a_thinking_pause_does_not_end_the_turn() {
    let mut scene = Scene::new();
    scene.play("Rename the config loader and [2000] update its tests. [3000]");
    assert_eq!(scene.finals(), ["Rename the config loader and update its tests."]);
    assert_eq!(scene.outline(), ["Started", "Final"]);
}

#[test]
fn a_breath_in_a_long_sentence_does_not_end_the_turn() {
    let mut scene = Scene::new();
    scene.play(&numbered(15)).play("[580] and so on. [3000]");
    assert_eq!(scene.finals(), [numbered(15) + " and so on."]);
}

#[test]
fn a_sentence_left_hanging_still_arrives() {
    assert!((3000..3400).contains(&Scene::new().play("Rename the loader and [5000]").wait()));
}

#[test]
fn two_requests_stay_two_however_slow_the_passes() {
    for pass_takes in [0, 320, 5000] {
        let mut scene = Scene { pass_takes, ..Scene::new() };
        scene.play("Run the tests. [1500] Push it. [1500]");
        assert_eq!(scene.finals(), ["Run the tests.", "Push it."]);
        assert_eq!(scene.outline(), ["Started", "Final", "Started", "Final"]);
    }
}

#[test]
fn an_approval_waits_for_its_tail_and_a_refusal_does_not() {
    let mut scene = Scene::new();
    scene.turn.ending_rules.expecting_answer = true;
    scene.play("Yes. [1000] But not on production. [3000] No. [3000]");
    assert_eq!(scene.finals(), ["Yes. But not on production.", "No."]);
    assert!(scene.wait() <= 480);
}

#[test]
fn a_speaker_who_was_cut_off_is_given_longer() {
    let mut scene = Scene::new();
    scene.play("Look here. [1000] Fix it. [1100] Test it. [3000] Push it. [3000]");
    assert_eq!(scene.finals(), ["Look here.", "Fix it. Test it.", "Push it."]);
    assert!((800..1100).contains(&scene.wait()), "{}", scene.wait());
    assert_eq!(scene.play(&"Push it. [3000] ".repeat(5)).wait(), 448);
}

#[test]
fn words_that_sound_unfinished_are_given_time() {
    let script = "I ordered a box. [1700] It never came. [3000]";
    assert_eq!(Scene::new().play(script).finals().len(), 2);
    let mut scene = Scene { sounds_finished: Some(0.01), ..Scene::new() };
    scene.turn.hears_intonation = true;
    assert_eq!(scene.play(script).finals(), ["I ordered a box. It never came."]);
}

#[test]
fn dictation_arrives_whole_whatever_the_speed_of_the_machine() {
    for pass_takes in [0, 320, 2500, 40_000] {
        let mut scene = Scene { pass_takes, ..Scene::new() };
        scene.play(&numbered(300)).play("[3000]");
        assert_eq!(scene.finals(), [numbered(300)], "passes of {pass_takes} ms");
        assert!(scene.longest_window <= crate::recognition::LONGEST_PASS);
    }
}

#[test]
fn words_that_a_pass_stops_short_of_are_heard_again() {
    for count in 4..20 {
        let mut scene = Scene { stops_early: true, ..Scene::new() };
        scene.play("Run all the tests! [200]").play(&numbered(count)).play("[3000]");
        assert_eq!(scene.finals(), [format!("Run all the tests! {}", numbered(count))]);
    }
}

#[test]
fn the_limit_is_announced_and_loses_nothing() {
    let mut scene = Scene::new();
    for sentence in 0..200 {
        scene.play(&format!("This is sentence number {sentence}. [200]"));
    }
    scene.play("[3000]");
    assert_eq!(scene.outline(), ["Started", "Final", "AtLimit", "Started", "Final"]);
    assert_eq!(scene.whole(), [true, false]);
    assert_eq!(scene.finals().join(" "), scene.words[1..].join(" "));
}

#[test]
fn partial_text_grows_while_the_user_speaks() {
    let mut scene = Scene::new();
    scene.play(&numbered(20));
    let partial = |(hearing, _): &(Hearing, usize)| matches!(hearing, Hearing::Partial(text) if text.contains("w12"));
    assert!(scene.told.iter().any(partial) && scene.finals().is_empty());
}

#[test]
fn a_click_is_discarded_without_a_pass() {
    let mut scene = Scene::new();
    scene.frame(0, Verdict { sound: Sound::Voice, is_clear: true, level: 0.5 });
    scene.play("[500]");
    assert_eq!(scene.outline(), ["Started", "Discarded"]);
    assert_eq!(scene.longest_window, 0);
}

#[test]
fn a_wordless_sound_does_not_hold_the_turn_open() {
    let mut scene = Scene::new();
    scene.play("Run the tests.").play(&"~ ".repeat(60));
    assert_eq!(scene.finals(), ["Run the tests."]);
    assert!(scene.wait() < 8000);
}

#[test]
fn while_held_only_release_ends_the_turn() {
    let mut scene = Scene::new();
    scene.turn.held = true;
    scene.play("Run the tests. [60000] Then push and");
    assert!(scene.finals().is_empty() && scene.longest_window <= PACE.window);
    scene.turn.finish();
    scene.settle();
    assert_eq!(scene.finals(), ["Run the tests. Then push and"]);
}

#[test]
fn the_closing_word_ends_the_turn_and_a_pause_does_not() {
    let mut scene = Scene::new();
    scene.turn.ending_rules.closing_word = Some("over".to_owned());
    scene.play("Run the tests. [3000] Then push, over. [1000]");
    assert_eq!(scene.finals(), ["Run the tests. Then push"]);
    assert!(scene.wait() <= 480);
}

#[test]
fn half_a_request_is_reported_but_not_delivered() {
    let mut scene = Scene::new();
    scene.play("Delete the branch unless [600]").fails = true;
    scene.play("it is merged. [4000]");
    assert_eq!(scene.outline(), ["Started", "Trouble", "Discarded"]);
    let trouble = Hearing::Trouble("the server is down. Only this was heard: Delete the branch unless".to_owned());
    assert!(scene.told.iter().any(|(hearing, _)| *hearing == trouble));
}

#[test]
fn a_long_request_that_cannot_be_heard_at_all_ends_too() {
    let mut scene = Scene { fails: true, ..Scene::new() };
    scene.play(&format!("{}[4000]", "and then some more ".repeat(25)));
    assert_eq!(scene.outline(), ["Started", "Trouble", "Discarded"]);
}

#[test]
fn a_failure_in_the_middle_is_made_up_for() {
    let mut scene = Scene { fails: true, ..Scene::new() };
    scene.play("one two three four five six seven eight").fails = false;
    scene.play("nine ten. [3000]");
    assert_eq!(scene.finals(), ["one two three four five six seven eight nine ten."]);
}

fn asked() -> Scene {
    let mut scene = Scene::new();
    scene.turn.ending_rules.expecting_answer = true;
    scene
}

#[test]
fn words_that_a_recogniser_silently_skips_are_missed_by_their_sound() {
    for tail in ["[600] wait", "not on production", "[300] but not on the production database, please"] {
        let mut scene = Scene { stops_early: true, ..asked() };
        scene.play("Yes!").play(tail).play("[3000] Yes! [3000]");
        let is_all_there = scene.finals()[0].ends_with(tail.rsplit(' ').next().unwrap());
        assert_eq!(scene.whole(), [is_all_there, true], "{:?}", scene.finals());
    }
    assert_eq!(asked().play("Yes. [300] ~ ~ ~ ~ ~ ~ [3000]").whole(), [false]);
}

#[test]
fn slow_speech_is_whole() {
    let mut scene = Scene::new();
    scene.play("Yes, it is to be in my id or on my pc if it is up to me. [3000]");
    assert_eq!(scene.whole(), [true]);
}

#[test]
fn a_pass_that_cut_something_counts_until_its_audio_is_heard_again() {
    assert_eq!(Scene { cuts: true, ..asked() }.play("Sure. [3000]").whole(), [false]);
    let mut scene = Scene { cuts: true, ..asked() };
    scene.play("Sure, [600]").cuts = false;
    assert_eq!(scene.play("do it. [3000]").whole(), [true]);
}

#[test]
fn sound_lost_in_an_utterance_or_just_before_it_leaves_it_in_doubt() {
    let mut scene = asked();
    scene.play("Yes. [300]").turn.lose_audio();
    scene.play("[3000]").turn.lose_audio();
    scene.play("Allow it. [3000]").turn.lose_audio();
    scene.play("[1000] Yes. [3000]");
    assert_eq!(scene.whole(), [false, false, true]);
}
