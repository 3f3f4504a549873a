//! Voices that other programs make: real espeak-ng as a command, a scripted worker, and a server on loopback.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use sayso_speech::Language::{English, Korean};
use sayso_speech::audio::write_wav;
use sayso_speech::{Clip, Engines, Language, PRESETS, Playback, VoiceSettings, Voices, preset_named};
use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use crate::sound::{models, speaker_with};

const ENGINE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fake/engine.py");
const LIBRARIES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fake/libraries");
pub const WORDS: &str = "테스트가 모두 통과했어요.";
/// Only ever reached by a failing test.
const PATIENCE: Duration = Duration::from_secs(120);

/// Korean throughout, since its built-in voice costs nothing to load.
pub struct Studio {
    folder: TempDir,
    engines: Engines,
    pub voices: Voices,
}

impl Studio {
    /// `FOLDER` in the settings stands for the studio's own.
    pub fn new(mut settings: Value) -> Self {
        let folder = tempdir().unwrap();
        for table in settings.as_object_mut().unwrap().values_mut() {
            table.as_object_mut().unwrap().entry("timeout").or_insert(json!(PATIENCE.as_secs()));
        }
        let settings = settings.to_string().replace("FOLDER", folder.path().to_str().unwrap());
        let mut engines = Engines::new(&serde_json::from_str(&settings).unwrap()).unwrap();
        engines.sample = Some(folder.path().join("sample.wav"));
        engines.redact = |text| text.replace("hunter2", "redacted");
        engines.find_key = Arc::new(|name| match name {
            "SPEECH_KEY" => Ok(Some("hunter2".to_owned())),
            "ODD_KEY" => Ok(Some("swordfish".to_owned())),
            _ => Ok(None),
        });
        engines.first_rest = Duration::from_secs(3600);
        Self { folder, engines, voices: Voices::unloaded(&models(), 1.0) }
    }

    /// As at the start of a conversation, with the voice `mine`.
    pub fn started(mine: Value) -> Self {
        let mut studio = Self::new(json!({ "mine": mine }));
        let settings = VoiceSettings { by_language: [(English, "espeak-ng".into()), (Korean, "mine".into())].into() };
        studio.voices = Voices::load_among(&studio.engines, &models(), &settings, 1.0).unwrap();
        studio
    }

    pub fn choose(&self, language: Language, name: &str) -> Result<(), String> {
        self.voices.choose(&self.engines, language, name).map_err(|error| error.to_string())
    }

    pub fn say(&self, text: &str) -> Clip {
        self.voices.render(text, Korean, 1.0).unwrap()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn record_sample(&self) {
        write_wav(&self.path("sample.wav"), &Clip { samples: vec![0.1; 16_000], rate: 16_000 }).unwrap();
        let as_notepad_saves_it = "\u{feff}My own\r\nwords.\r\n".encode_utf16().flat_map(u16::to_le_bytes);
        fs::write(self.path("sample.txt"), Vec::from_iter(as_notepad_saves_it)).unwrap();
    }

    /// What the fake engine has been asked.
    pub fn log(&self) -> Vec<Value> {
        let log = fs::read_to_string(self.path("log")).unwrap_or_default();
        log.split_inclusive('\n')
            .filter(|line| line.ends_with('\n'))
            .map(|it| serde_json::from_str(it).unwrap())
            .collect()
    }

    /// The text is still spoken, by the built-in voice, and there is one notice however much follows.
    #[track_caller]
    fn assert_replaced(&self, text: &str, cause: &str) {
        let built_in = Voices::unloaded(&models(), 1.0);
        for text in [text, WORDS] {
            assert_eq!(self.say(text), built_in.render(text, Korean, 1.0).unwrap());
        }
        let notices = self.voices.take_replaced();
        assert!(notices.len() == 1 && notices[0].cause.contains(cause), "{cause}: {notices:?}");
        assert_eq!((self.voices.take_replaced(), self.voices.speaking(Korean)), (vec![], "espeak-ng".to_owned()));
    }
}

pub fn engine(arguments: &[&str]) -> Value {
    json!([&["python3", ENGINE, "FOLDER/log"], arguments].concat())
}

/// The fake engines all make half a second of one tone.
#[track_caller]
pub fn assert_tone(clip: &Clip) {
    let seconds = clip.samples.len() as f32 / clip.rate as f32;
    let crossings = clip.samples.windows(2).filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0).count();
    assert!((0.48..0.56).contains(&seconds) && (210..235).contains(&crossings), "{seconds} s, {crossings} cycles");
}

pub fn eventually(what: &str, is_so: impl Fn() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !is_so() {
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        thread::sleep(Duration::from_millis(10));
    }
}

fn assert_ends(pid: &Value) {
    let state = || Command::new("ps").args(["-o", "stat=", "-p", &pid.to_string()]).output().unwrap().stdout;
    eventually("a process to end", || matches!(state().trim_ascii().first(), None | Some(b'Z')));
}

/// Answers every request in one way, and passes on each one's head and body.
pub fn server(status: &'static str, header: &'static str, reply: Vec<u8>) -> (String, mpsc::Receiver<(String, Value)>) {
    let (listener, (sender, requests)) = (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for stream in listener.incoming() {
            let (mut stream, mut head) = (BufReader::new(stream.unwrap()), String::new());
            while stream.read_line(&mut head).unwrap() > 2 {}
            let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
            let mut body = vec![0; length.parse().unwrap()];
            stream.read_exact(&mut body).unwrap();
            let _ = sender.send((head, serde_json::from_slice(&body).unwrap()));
            if status.is_empty() {
                let _ = stream.read_to_end(&mut body);
            }
            let head = format!("HTTP/1.1 {status}\r\n{header}\r\nconnection: close\r\n\r\n");
            let _ = stream.get_mut().write_all(&[head.as_bytes(), &reply].concat());
        }
    });
    (url, requests)
}

/// With the lengths that a streaming server leaves in its header.
pub fn tone() -> Vec<u8> {
    let folder = tempdir().unwrap();
    let samples = (0..12_000).map(|index| 0.3 * (index as f32 * 440.0 / 24_000.0 * std::f32::consts::TAU).sin());
    write_wav(&folder.path().join("a"), &Clip { samples: samples.collect(), rate: 24_000 }).unwrap();
    let mut wav = fs::read(folder.path().join("a")).unwrap();
    wav[40..44].fill(0xff);
    wav
}

#[test]
fn a_real_program_speaks_through_pipes_or_through_arguments_and_a_file() {
    let piped = Studio::started(json!({ "command": ["espeak-ng", "-v", "{language}", "--stdout"] }));
    let filed = Studio::started(json!({ "command": ["espeak-ng", "-v", "{language}", "-w", "{output}", "{text}"] }));
    for text in [WORDS, "--version 입니다"] {
        let (one, other) = (piped.say(text), filed.say(text));
        assert!(one.samples.len() > 20_000 && one.samples.len().abs_diff(other.samples.len()) < 2_000, "{text}");
    }
    assert_eq!([piped.voices.take_replaced(), filed.voices.take_replaced()], [[], []]);
}

#[test]
fn text_stays_text_and_secrets_stay_behind() {
    let command = engine(&["once", "{output}", "{text}", "--speed={speed}", "--ref={sample}", "--rate={rate}"]);
    let studio = Studio::started(json!({ "command": command }));
    let text = "가 $(touch x); \"{output}\" 'hunter2' | &";
    assert_tone(&studio.voices.render(text, Korean, 0.85).unwrap());
    let run = &studio.log()[0];
    let arguments: Vec<_> = run["arguments"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect();
    assert_eq!(arguments[1..], [&text.replace("hunter2", "redacted"), "--speed=0.85", "--rate=-15%"]);
    assert!(!Path::new(run["folder"].as_str().unwrap()).exists(), "the sound was left behind");
}

#[test]
fn a_command_that_sleeps_past_its_limit_is_ended_with_its_children() {
    // A start so slow that the limit comes first proves nothing, and is tried again with more time.
    for timeout in [2, 10, 60] {
        let studio = Studio::started(json!({ "command": engine(&["once", "{output}", "{text}"]), "timeout": timeout }));
        studio.assert_replaced("잠깐 sleep", &format!("took over {timeout} seconds"));
        if let [run] = &studio.log()[..] {
            return [&run["pid"], &run["child"]].into_iter().for_each(assert_ends);
        }
    }
    panic!("the engine never started");
}

#[test]
fn a_command_that_fails_in_any_way_is_replaced_with_one_notice() {
    for (fault, cause) in [
        ("refuse", "failed (exit status: 1): 403 for redacted"),
        ("empty", "gave no sound"),
        ("garbage", "something other than WAV"),
        ("silence", "only silence"),
    ] {
        let studio = Studio::started(json!({ "command": engine(&["once", "{output}", "{text}"]) }));
        studio.assert_replaced(&format!("이건 {fault}"), cause);
        assert_eq!(studio.log().len(), 1);
    }
    Studio::started(json!({ "command": ["/nowhere/speak"] })).assert_replaced(WORDS, "/nowhere/speak, which was not");
    Studio::started(json!({ "command": ["yes"] })).assert_replaced(WORDS, "over 32 MiB");
}

#[test]
fn a_voice_that_has_failed_returns_once_it_works_unless_another_was_chosen() {
    let flaky = "echo >> FOLDER/runs; test -e FOLDER/mended && exec cat FOLDER/tone.wav";
    let mut studio = Studio::new(json!({ "mine": { "command": ["sh", "-c", flaky] } }));
    studio.engines.first_rest = Duration::ZERO;
    fs::write(studio.path("tone.wav"), tone()).unwrap();
    fs::write(studio.path("mended"), "").unwrap();
    studio.choose(Korean, "mine").unwrap();
    let runs = || fs::read(studio.path("runs")).unwrap().len();
    let break_it = || {
        fs::remove_file(studio.path("mended")).unwrap();
        let before = runs();
        eventually("two trials", || !studio.say("네.").samples.is_empty() && runs() >= before + 3);
        assert_eq!((studio.voices.take_replaced().len(), studio.voices.speaking(Korean)), (1, "espeak-ng".into()));
    };
    break_it();
    fs::write(studio.path("mended"), "").unwrap();
    eventually("its return", || !studio.say("네.").samples.is_empty() && studio.voices.speaking(Korean) == "mine");
    assert_tone(&studio.say(WORDS));

    break_it();
    studio.choose(Korean, "espeak-ng").unwrap();
    fs::write(studio.path("mended"), "").unwrap();
    for _ in 0..10 {
        studio.say(WORDS);
        assert_eq!(studio.voices.speaking(Korean), "espeak-ng");
    }
}

#[test]
fn an_engine_that_gives_only_silence_cannot_be_chosen() {
    let studio = Studio::new(json!({ "mine": { "command": ["cat", "FOLDER/quiet.wav"] } }));
    write_wav(&studio.path("quiet.wav"), &Clip { samples: vec![0.0; 8000], rate: 16_000 }).unwrap();
    assert!(studio.choose(Korean, "mine").unwrap_err().contains("only silence"));
}

#[test]
fn volume_scales_any_voice_and_cuts_no_peak_off() {
    let studio = Studio::started(json!({ "command": ["espeak-ng", "-v", "ko", "-a", "200", "--stdout"] }));
    for voices in [studio.voices.clone(), Voices::unloaded(&models(), 1.0)] {
        let [usual, half, double] = [1.0, 0.5, 2.0].map(|volume| {
            voices.set_volume(volume);
            voices.render(WORDS, Korean, 1.0).unwrap().samples
        });
        assert!(usual.iter().any(|sample| sample.abs() > 0.5));
        for ((usual, half), double) in usual.into_iter().zip(half).zip(double) {
            assert_eq!(half, usual / 2.0);
            assert!(if usual.abs() < 0.35 { double == usual * 2.0 } else { (0.69..1.0).contains(&double.abs()) });
        }
    }
}

#[test]
fn a_cancelled_line_ends_its_command_and_progress_never_waits_for_one() {
    let studio = Studio::started(json!({ "command": engine(&["once", "{output}", "{text}"]), "timeout": 3600 }));
    let (speaker, events) = speaker_with(studio.voices.clone());
    let outlet = std::cell::RefCell::new(speaker.outlet(16_000));
    speaker.say(1, "잠깐 sleep", Korean);
    eventually("the engine to start", || !studio.log().is_empty());
    speaker.cancel(1);
    speaker.remark(2, "아직 하고 있어요.", Korean);
    eventually("the remark", || {
        outlet.borrow_mut().fill(&mut [0.0; 160], Instant::now());
        matches!(events.try_recv(), Ok(Playback::Started { line: 2, .. }))
    });
    assert_ends(&studio.log()[0]["pid"]);
    assert_eq!((studio.log().len(), studio.voices.take_replaced()), (1, vec![]));
}

#[test]
fn one_worker_stays_warm_for_both_languages_and_outlives_a_cancelled_line() {
    let mine = json!({ "command": engine(&["worker"]), "worker": true, "options": { "mood": { "en": 1, "ko": 2 } } });
    let studio = Studio::new(json!({ "mine": mine }));
    Language::ALL.into_iter().for_each(|language| studio.choose(language, "mine:ann").unwrap());
    let (speaker, _events) = speaker_with(studio.voices.clone());
    speaker.say(1, "잠깐 hold", Korean);
    eventually("the held request", || studio.log().len() == 3);
    speaker.cancel(1);
    fs::write(studio.path("log.go"), "").unwrap();
    assert_tone(&studio.say(WORDS));
    assert_tone(&studio.say("All the tests pass."));

    let log = studio.log();
    assert!(log.len() == 5 && log.iter().all(|request| request["pid"] == log[0]["pid"]), "{log:?}");
    let seen = |request: &Value| json!([request["language"], request["voice"], request["mood"]]);
    assert_eq!([seen(&log[3]), seen(&log[4])], [json!(["ko", "ann", 2]), json!(["en", "ann", 1])]);

    studio.assert_replaced("이건 refuse", "failed: 403 for redacted");
    assert_eq!(studio.voices.speaking(English), "en_US-ljspeech-medium");
    assert_ends(&log[0]["pid"]);
}

#[test]
fn a_voice_that_is_slow_to_load_does_not_undo_a_later_choice() {
    let (listener, wav) = (TcpListener::bind("127.0.0.1:0").unwrap(), tone());
    let studio = Studio::new(json!({ "slow": { "url": format!("http://{}", listener.local_addr().unwrap()) } }));
    thread::scope(|scope| {
        let slow = scope.spawn(|| studio.choose(Korean, "slow"));
        let mut stream = BufReader::new(listener.accept().unwrap().0);
        stream.read_until(b'}', &mut Vec::new()).unwrap();
        studio.choose(Korean, "espeak-ng").unwrap();
        let head = format!("HTTP/1.1 200 OK\r\ncontent-length: {}\r\n\r\n", wav.len());
        stream.get_mut().write_all(&[head.as_bytes(), &wav].concat()).unwrap();
        assert!(slow.join().unwrap().unwrap_err().contains("another voice"));
    });
    assert_eq!(studio.voices.speaking(Korean), "espeak-ng");
}

#[test]
fn a_worker_that_dies_is_replaced_with_its_last_words() {
    let studio = Studio::new(json!({ "mine": { "command": engine(&["worker"]), "worker": true } }));
    studio.choose(Korean, "mine").unwrap();
    studio.assert_replaced("이건 crash", "stopped: out of memory");
}

#[test]
fn the_worker_for_libraries_calls_each_as_it_expects() {
    let env = json!({ "PYTHONPATH": LIBRARIES, "PYTHONDONTWRITEBYTECODE": "1" });
    let studio = Studio::new(json!({
        "openvoice": { "env": env, "options": { "checkpoints": "FOLDER" } },
        "neutts-air": { "env": env },
        "fireredtts2": { "env": env, "model": "FOLDER" },
        "unset": { "env": env, "preset": "fireredtts2" },
    }));
    assert!(studio.choose(English, "openvoice").unwrap_err().contains("record my voice sample"));
    assert!(studio.choose(Korean, "neutts").unwrap_err().contains("does not speak Korean"));
    assert!(studio.choose(English, "unset").unwrap_err().contains("set the voice's model"));
    studio.record_sample();
    for name in ["openvoice", "neutts", "firered"] {
        studio.choose(English, name).unwrap();
        assert_tone(&studio.say("All the tests pass, and the build does too."));
    }
}

#[test]
fn a_cloning_preset_gets_the_sample_as_soon_as_there_is_one() {
    let studio = Studio::new(json!({ "omnivoice": { "program": engine(&["once"]), "options": { "device": "cpu" } } }));
    studio.choose(Korean, "omnivoice").unwrap();
    studio.record_sample();
    assert_tone(&studio.say(WORDS));
    let [before, after] = [0, 1].map(|run| studio.log()[run]["arguments"].to_string());
    assert!(!before.contains("--ref_") && before.contains("--device=cpu"), "{before}");
    assert!(after.contains("sample.wav\",\"--ref_text=My own words.\""), "{after}");
}

#[test]
fn a_server_is_asked_in_the_openai_form_and_may_answer_in_wav_or_pcm() {
    for (header, reply) in [("content-type: audio/wav", tone()), ("content-type: audio/pcm", tone()[44..].to_vec())] {
        let (url, requests) = server("200 OK", header, reply);
        let studio = Studio::started(json!({
            "url": url, "model": "kokoro", "voice": { "en": "heart", "ko": "mina" }, "api_key_env": "SPEECH_KEY",
            "options": { "instructions": "Calm." },
        }));
        assert_tone(&studio.voices.render("암호는 hunter2", Korean, 1.2).unwrap());
        let (head, body) = requests.recv().unwrap();
        assert!(head.starts_with("POST /v1/audio/speech ") && head.contains("authorization: Bearer hunter2"), "{head}");
        let expected = json!({
            "model": "kokoro", "input": "암호는 redacted", "voice": "mina", "speed": 1.2, "response_format": "wav",
            "instructions": "Calm.",
        });
        assert_eq!(body, expected);
    }
}

#[test]
fn speechswifts_server_is_asked_in_its_own_form() {
    let (url, requests) = server("200 OK", "content-type: audio/wav", tone());
    let studio = Studio::started(json!({ "preset": "speechswift-server", "url": url }));
    assert_tone(&studio.say(WORDS));
    let (head, body) = requests.recv().unwrap();
    assert!(head.starts_with("POST /speak "), "{head}");
    assert_eq!(body, json!({ "text": WORDS, "engine": "cosyvoice", "language": "korean" }));
}

#[test]
fn a_server_that_fails_in_any_way_is_replaced_with_one_notice() {
    let refusal = br#"{"error":{"message":"bad key hunter2","type":"invalid_request_error"}}"#;
    for (status, header, reply, cause) in [
        ("403 Forbidden", "content-type: application/json", &refusal[..], "answered 403 Forbidden. Check the API key"),
        ("429 Too Many Requests", "retry-after: 1", refusal, "quota"),
        ("400 Bad Request", "vary: *", br#"{"error":{"message":"No voice ann."}}"#, "It says: No voice ann."),
        ("422 Unprocessable", "vary: *", br#"{"detail":[{"msg":"Bad swordfish"}]}"#, "It says: Bad [redacted]"),
        ("500 Internal Server Error", "content-type: text/html", b"<html>", "answered 500"),
        ("307 Temporary Redirect", "location: /elsewhere", b"", "answered 307"),
        ("200 OK", "content-type: audio/wav", b"", "gave no sound"),
        ("200 OK", "content-type: application/json", refusal, "something other than WAV"),
        ("200 OK", "content-length: 9000", b"RIFF", "broke off"),
    ] {
        let (url, requests) = server(status, header, reply.to_vec());
        Studio::started(json!({ "url": url, "api_key_env": "ODD_KEY" })).assert_replaced(WORDS, cause);
        assert_eq!(requests.try_iter().count(), 1, "{status}");
    }
    let (url, _requests) = server("", "", Vec::new());
    Studio::started(json!({ "url": url, "timeout": 0.2 })).assert_replaced(WORDS, "took over 0.2 seconds");
    Studio::started(json!({ "url": url, "api_key_env": "UNSET" })).assert_replaced(WORDS, "needs the key UNSET");
}

#[test]
fn a_setting_that_has_no_effect_is_named_and_stops_nothing() {
    for (name, table, named) in [
        ("mlx-audio", json!({ "options": { "instruct": "Calm." } }), "instruct is ignored: the 0.6B"),
        ("mlx-audio", json!({ "sample": "/me.wav" }), "sample is ignored: a CustomVoice"),
        ("edge", json!({ "sample": "/me.wav" }), "sample is ignored"),
        ("fireredtts2", json!({ "voice": "ann" }), "voice is ignored"),
        ("openvoice", json!({ "sample_text": "Hello." }), "only the sample's timbre"),
        ("speechswift-server", json!({ "voice": "ann" }), "voice is ignored"),
        ("mine", json!({ "url": "http://localhost", "env": { "A": "1" } }), "env is ignored"),
        ("mine", json!({ "command": ["say"], "model": "big" }), "the command has no {model}"),
    ] {
        let engines = Engines::new(&serde_json::from_value(json!({ name: table })).unwrap()).unwrap();
        let ignored = engines.find(name).unwrap().0.ignored.clone().expect(named);
        assert!(ignored.contains(named), "{ignored}");
    }
}

#[test]
fn a_mistake_in_an_engines_settings_is_named() {
    for (name, table, named) in [
        ("mine", json!({}), "needs a command, a url or a preset"),
        ("mine", json!({ "preset": "siri" }), "no preset \"siri\""),
        ("mine", json!({ "url": "localhost:8000" }), "url must look like"),
        ("mine", json!({ "url": "http://localhost", "pass_env": ["KEY"] }), "pass_env is for a command"),
        ("edge", json!({ "url": "http://localhost" }), "not both"),
        ("mine", json!({ "command": ["sh", "-c", "say {text}"] }), "standard input"),
        ("mine", json!({ "command": ["/bin/bash", "-c", "{text}"] }), "standard input"),
        ("mine", json!({ "command": ["python3", "-c", "say('{text}')"] }), "standard input"),
        ("supertonic", json!({ "program": ["ssh", "box", "supertonic"] }), "shell or ssh"),
        ("mine", json!({ "command": ["say", "{txet}"] }), "nothing fills {txet}"),
        ("mine", json!({ "command": ["say", "{text}"], "worker": true }), "with each request"),
        ("supertonic", json!({ "options": { "step": 2 } }), "[steps, custom_style_path"),
        ("openvoice", json!({ "options": { "style": "sad" } }), "[checkpoints, device]"),
        ("edge", json!({ "voice": { "fr": "x" } }), "table of en and ko"),
        ("edge", json!({ "timeout": -1 }), "timeout must be"),
    ] {
        let settings = serde_json::from_value(json!({ name: table })).unwrap();
        let error = Engines::new(&settings).expect_err(named).to_string();
        assert!(error.contains(&format!("[voices.{name}]")) && error.contains(named), "{error}");
    }
}

#[test]
fn presets_answer_to_their_older_names_and_are_all_in_the_manual() {
    for (older, name) in [
        ("qwen3tts", "qwen3"),
        ("mlxaudio", "mlx-audio"),
        ("neuttsair", "neutts-air"),
        ("firered-tts-2", "fireredtts2"),
        ("mossttsnano", "moss-tts-nano"),
        ("mossttsnano_mlx", "moss-tts-nano-mlx"),
        ("openmoss-mlx", "moss-tts-nano-mlx"),
    ] {
        assert_eq!(preset_named(older).map(|preset| preset.name), Some(name));
    }
    let manual = include_str!("../../../../docs/voices.md");
    PRESETS.iter().for_each(|preset| assert!(manual.contains(&format!("| `{}` |", preset.name)), "{}", preset.name));
}
