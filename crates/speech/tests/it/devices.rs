//! The cpal path against a private PulseAudio server with virtual devices.
//!
//! A sound server is chosen through the environment, so each test runs its body in a child process of its own.
#![cfg(target_os = "linux")]

use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::{env, fs, thread};

use crossbeam_channel::Receiver;
use sayso_speech::Language::English;
use sayso_speech::audio::{self, Devices, Duplex, Notice};
use sayso_speech::{Cue, Error, Playback, Speaker, Voices};

use crate::sound::{DEADLINE, Hum, SECOND, energy, likeness, next_end, request, request_path, speaker_with, until};

const FOLDER: &str = "SAYSO_TEST_SOUND_FOLDER";

/// Runs `body` in a child whose ALSA has only the devices in `alsa`, and which can only reach our own server.
fn isolated(alsa: &str, body: impl FnOnce()) {
    if env::var_os(FOLDER).is_some() {
        return body();
    }
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("alsa.conf"), alsa).unwrap();
    let mut child = Command::new(env::current_exe().unwrap());
    child.args(["--exact", thread::current().name().unwrap(), "--include-ignored", "--nocapture"]).env_clear();
    child.envs([FOLDER, "HOME", "XDG_RUNTIME_DIR"].map(|name| (name, folder.path())));
    child.env("PATH", env::var_os("PATH").unwrap()).env("ALSA_CONFIG_PATH", folder.path().join("alsa.conf"));
    let output = child.output().unwrap();
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success() && stdout.contains("1 passed"), "{stdout}{stderr}");
    assert_eq!(stderr, "", "the terminal must stay clean");
}

fn folder() -> PathBuf {
    env::var_os(FOLDER).unwrap().into()
}

/// A child that ends with the test.
struct Process(Child);

impl Process {
    fn start(program: &str, arguments: &[&str]) -> Self {
        let child = Command::new(program).args(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        Self(child.unwrap_or_else(|_| panic!("these tests need {program}: install pulseaudio and pulseaudio-utils")))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn pactl(arguments: &[&str]) -> Option<String> {
    let output = Command::new("pactl").args(arguments).output().expect("these tests need pulseaudio-utils");
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

fn start_server() -> Process {
    let flags =
        ["-n", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm", "-L", "module-native-protocol-unix"];
    let server = Process::start("pulseaudio", &flags);
    until("PulseAudio answers", || pactl(&["info"]).is_some());
    server
}

/// Adds a virtual loudspeaker, whose monitor is a virtual microphone. Returns the module's number.
fn add_sink(name: &str, format: &str) -> String {
    let options = format!("sink_name={name} sink_properties=device.description=The-{name} norewinds=1 {format}");
    pactl(&["load-module", "module-null-sink", &options]).unwrap()
}

fn add_default_devices(microphone_format: &str) {
    add_sink("mouth", microphone_format);
    add_sink("room", "rate=48000 channels=2 format=float32le");
    pactl(&["set-default-source", "mouth.monitor"]).and(pactl(&["set-default-sink", "room"])).unwrap();
}

struct Running {
    devices: Devices,
    speaker: Speaker,
    events: Receiver<Playback>,
    notices: Receiver<Notice>,
    input: Arc<Mutex<Vec<f32>>>,
}

impl Running {
    fn open(input_name: Option<&str>, output_name: Option<&str>) -> Result<Self, Error> {
        let (speaker, events) = speaker_with(Voices::only(Hum));
        let (sender, notices) = crossbeam_channel::unbounded();
        let input = Arc::new(Mutex::new(Vec::new()));
        let heard = input.clone();
        let on_input = move |samples: &[f32]| heard.lock().unwrap().extend(samples);
        let on_notice = move |notice| drop(sender.send(notice));
        let devices = Devices::open(input_name, output_name, Duplex::default(), speaker.clone(), on_input, on_notice)?;
        Ok(Self { devices, speaker, events, notices, input })
    }

    /// Says a request into the sink until it comes through. A busy machine drops audio now and then.
    fn assert_hears(&self, sink: &str) {
        let spoken = request("short_1");
        until("the request is heard", || {
            self.input.lock().unwrap().clear();
            let path = request_path("short_1");
            Process::start("paplay", &["-d", sink, "--latency-msec=300", path.to_str().unwrap()]).0.wait().unwrap();
            let heard = self.input.lock().unwrap().clone();
            (0.5..1.1).contains(&(energy(&heard) / energy(&spoken))) && holds_start_of(&heard, &spoken)
        });
    }

    /// Plays a line until it comes out of the sink at its full length.
    fn assert_speaks(&self, sink: &str) {
        let tape = Tape::start(sink);
        until("the line is played", || {
            let before = tape.count_above(Hum::LEVEL / 2.0);
            self.speaker.say(1, "5", English);
            let finished = matches!(next_end(&self.events), Playback::Finished { .. });
            tape.catch_up();
            finished && (tape.count_above(Hum::LEVEL / 2.0) - before).abs_diff(SECOND / 2) < SECOND / 20
        });
    }

    fn next_device_notice(&self) -> Notice {
        let mut notices = std::iter::repeat_with(|| self.notices.recv_timeout(DEADLINE).expect("no notice came"));
        notices.find(|notice| *notice != Notice::SilentMicrophone).unwrap()
    }
}

/// Whether the first quarter second of speech is there, in its own shape and so at its own rate.
fn holds_start_of(heard: &[f32], spoken: &[f32]) -> bool {
    let onset = |sound: &[f32]| sound.iter().position(|sample| sample.abs() > 0.05).unwrap_or(0);
    let (probe, near) = (&spoken[onset(spoken)..][..SECOND / 4], onset(heard).saturating_sub(200));
    heard[near..].windows(probe.len()).take(400).any(|window| likeness(window, probe) > 0.9)
}

/// A recording of what a sink plays.
struct Tape {
    path: PathBuf,
    _recorder: Process,
}

impl Tape {
    fn start(sink: &str) -> Self {
        let path = folder().join(format!("{sink}.wav"));
        let _ = fs::remove_file(&path);
        let device = format!("--device={sink}.monitor");
        let flags = [&device, "--rate=16000", "--channels=1", "--latency-msec=50", path.to_str().unwrap()];
        let tape = Self { _recorder: Process::start("parecord", &flags), path };
        tape.catch_up();
        tape
    }

    fn samples(&self) -> Vec<f32> {
        audio::read_file(&self.path).unwrap_or_default()
    }

    fn catch_up(&self) {
        let size = || fs::metadata(&self.path).map_or(0, |metadata| metadata.len());
        let wanted = size() + SECOND as u64;
        until("the tape runs", || size() > wanted);
    }

    fn count_above(&self, level: f32) -> usize {
        self.samples().iter().filter(|&&sample| sample > level).count()
    }
}

#[test]
#[ignore = "needs PulseAudio"]
fn speech_goes_in_and_out_and_a_restart_of_the_server_is_survived() {
    isolated("", || {
        let server = start_server();
        add_default_devices("rate=44100 channels=2 format=s16le");
        let running = Running::open(None, None).unwrap();
        assert!(running.devices.has_input() && running.devices.has_output());
        running.assert_hears("mouth");
        running.assert_speaks("room");

        drop(server);
        assert!((0..2).all(|_| matches!(running.next_device_notice(), Notice::Lost { .. })));
        running.speaker.say(2, "1", English);
        assert!(matches!(next_end(&running.events), Playback::Failed { line: 2, .. }));

        let _server = start_server();
        add_default_devices("rate=96000 channels=1 format=s24le");
        assert!((0..2).all(|_| matches!(running.next_device_notice(), Notice::Restored { .. })));
        running.assert_hears("mouth");
        running.assert_speaks("room");
    });
}

#[test]
#[ignore = "needs PulseAudio"]
fn a_headset_chosen_by_name_is_reopened_when_it_returns_at_another_rate() {
    isolated("", || {
        let _server = start_server();
        add_default_devices("");
        let headset = add_sink("headset", "rate=48000 channels=2 format=s32le");
        add_sink("phones", "rate=8000 channels=1 format=s16le");
        assert_eq!(Devices::names().1, ["The-mouth", "The-room", "The-headset", "The-phones"]);
        let error = Running::open(Some("webcam"), None).err().unwrap().to_string();
        assert!(error.contains("no microphone named \"webcam\"") && error.contains("The-headset"), "{error}");

        let running = Running::open(Some("HEADS"), Some("the-phones")).unwrap();
        running.assert_hears("headset");
        running.assert_speaks("phones");
        pactl(&["unload-module", &headset]).unwrap();
        let device = "Monitor of The-headset".to_owned();
        assert_eq!(running.next_device_notice(), Notice::Lost { device: device.clone() });
        add_sink("headset", "rate=16000 channels=1 format=s16le");
        assert_eq!(running.next_device_notice(), Notice::Restored { device });
        running.assert_hears("headset");
    });
}

#[test]
#[ignore = "needs PulseAudio"]
fn a_microphone_of_zeros_is_reported_once_and_the_ready_cue_waits_for_real_audio() {
    isolated("", || {
        let _server = start_server();
        add_default_devices("");
        let (tape, running) = (Tape::start("room"), Running::open(None, None).unwrap());
        running.speaker.cue(Cue::Ready);
        assert_eq!(running.notices.recv_timeout(DEADLINE), Ok(Notice::SilentMicrophone));
        assert!(running.input.lock().unwrap().len() > 4 * SECOND);
        until("the zeros go on", || running.input.lock().unwrap().len() > 11 * SECOND);
        assert!(running.notices.try_iter().all(|notice| notice != Notice::SilentMicrophone));
        assert_eq!(tape.count_above(0.01), 0);

        running.assert_hears("mouth");
        until("the cue plays", || tape.count_above(0.01) > 0);
    });
}

#[test]
#[ignore = "needs PulseAudio"]
fn alsa_serves_where_no_sound_server_is_found() {
    // The server is only reachable through ALSA's plugin, as its socket is not where clients look.
    isolated(
        "pcm.default { type pulse server { @func concat strings [ \"unix:\" { @func getenv vars [ HOME ] default \"\" } \"/hidden\" ] } }",
        || {
            let _server = start_server();
            add_default_devices("");
            let (usual, hidden) = (folder().join("pulse/native"), folder().join("hidden"));
            fs::rename(&usual, &hidden).unwrap();
            let running = Running::open(None, None).expect("this test needs ALSA's pulse plugin (libasound2-plugins)");
            std::os::unix::fs::symlink(&hidden, &usual).unwrap();
            running.assert_hears("mouth");
            running.assert_speaks("room");
        },
    );
}

#[test]
fn a_machine_without_sound_says_so_quietly() {
    isolated("pcm.default { type hw card 30 }", || {
        assert!(matches!(Running::open(None, None), Err(Error::NoAudioDevice)));
        assert!(matches!(Running::open(Some("usb"), None), Err(Error::Device(_))));
        assert!(matches!(Devices::open_output(None, speaker_with(Voices::only(Hum)).0), Err(Error::NoAudioDevice)));
    });
}
