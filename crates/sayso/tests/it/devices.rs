//! `sayso` on a real sound server, and on a machine with none.

use std::io::{Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use serde_json::json;

use crate::desk::{Desk, assert_has, eventually};
use crate::sound::{REQUEST, assert_heard, floor, from_bytes, to_bytes, transcript, voice};

const RAW: [&str; 4] = ["--raw", "--format=s16le", "--rate=16000", "--channels=1"];

pub struct Background(pub Child);

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// A sound server with a microphone called Headset, which hears what is spoken, and a speaker called Loudspeaker.
pub struct SoundServer {
    folder: PathBuf,
    daemon: Option<Background>,
}

impl SoundServer {
    pub fn start(desk: &Desk) -> Self {
        let mut server = Self { folder: desk.root.clone(), daemon: None };
        let modules = [
            &format!("module-native-protocol-unix auth-anonymous=1 socket={}/socket", desk.root.display()),
            "module-null-sink sink_name=mouth rate=44100 channels=2 norewinds=1",
            "module-remap-source source_name=headset master=mouth.monitor source_properties=device.description=Headset",
            "module-null-sink sink_name=loudspeaker rate=48000 norewinds=1 sink_properties=device.description=Loudspeaker",
        ];
        let mut daemon = server.tool("pulseaudio");
        daemon
            .args(["-n", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm"])
            .args(modules.into_iter().flat_map(|module| ["-L", module]));
        server.daemon = Some(Background(daemon.spawn().expect("this test needs pulseaudio: run ./check")));
        eventually("the sound server", || {
            server.tool("pactl").args(["set-default-sink", "loudspeaker"]).status().unwrap().success().then_some(())
        });
        server
    }

    pub fn connect(&self, mut command: Command) -> Command {
        command.env("PULSE_SERVER", format!("unix:{}/socket", self.folder.display()));
        command
    }

    /// Returns when it has been spoken.
    pub fn speak(&self, speech: &[f32]) {
        let mut mouth = self.tool("pacat").args(RAW).arg("--device=mouth").stdin(Stdio::piped()).spawn().unwrap();
        mouth.stdin.take().unwrap().write_all(&to_bytes([&[0.0; 16_000], speech, &[0.0; 8_000]].concat())).unwrap();
        mouth.wait().unwrap();
    }

    /// Whether any program has a microphone open.
    pub fn is_recorded(&self) -> bool {
        let listed = self.tool("pactl").args(["list", "short", "source-outputs"]).output().unwrap();
        String::from_utf8_lossy(&listed.stdout).contains("protocol-native")
    }

    fn tool(&self, program: &str) -> Command {
        let mut command = self.connect(Command::new(program));
        command.env("HOME", &self.folder).env("XDG_RUNTIME_DIR", &self.folder).stderr(Stdio::null());
        command
    }
}

/// On Linux, the command then finds no audio device.
pub fn without_devices(desk: &Desk, mut command: Command) -> Command {
    command.env("ALSA_CONFIG_PATH", "/dev/null").env("PULSE_SERVER", format!("unix:{}/none", desk.root.display()));
    command
}

#[test]
#[ignore = "needs PulseAudio"]
fn a_conversation_through_a_virtual_microphone_and_speaker() {
    let (_floor, desk) = (floor(), Desk::new("[speech]\ncues = false\n"));
    let server = SoundServer::start(&desk);
    desk.script(json!({"say": "Two of the tests are failing because the server is not running."}));

    let complaint = server.connect(desk.command(&["--input", "banjo"])).output().unwrap().stderr;
    ["banjo", "Headset"].into_iter().for_each(|name| assert_has(String::from_utf8_lossy(&complaint), name));

    let mut sayso = desk.start(server.connect(desk.command(&["--input", "headset"])), Stdio::null());
    let mut recorder = server.tool("parec");
    recorder.args(RAW).args(["--device=loudspeaker.monitor", "--latency-msec=50"]).stdout(Stdio::piped());
    let mut recorder = Background(recorder.spawn().unwrap());
    let mut recording = recorder.0.stdout.take().unwrap();
    let recording = std::thread::spawn(move || {
        let mut bytes = Vec::new();
        recording.read_to_end(&mut bytes).map(|_| from_bytes(&bytes)).unwrap()
    });
    server.speak(&voice(REQUEST));

    assert_heard(&sayso.expect("heard")["text"], REQUEST);
    sayso.expect("idle");
    desk.script(json!({"say": "Typing works as well."}));
    sayso.turn("and can I type?");
    drop(recorder);
    assert_heard(
        transcript(&recording.join().unwrap()),
        "Two of the tests are failing because the server is not running.",
    );
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "cannot hide the machine's devices")]
fn with_no_audio_device_it_says_so_and_goes_on_with_typing() {
    let _floor = floor();
    let desk = Desk::new("");
    let mut sayso = desk.start(without_devices(&desk, desk.command(&[])), Stdio::null());
    sayso.turn("run the tests");
    assert_has(sayso.texts("note").concat(), "No audio device");
    assert_eq!(sayso.texts("answer"), ["Done."]);
    assert!(sayso.finish().success());
}
