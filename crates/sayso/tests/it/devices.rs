//! `sayso` on a real sound server, and on a machine with none.

use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};

use serde_json::json;

use crate::desk::{Desk, assert_has, eventually};
use crate::sound::{REQUEST, assert_heard, floor, from_bytes, to_bytes, transcript, voice};

const RAW: [&str; 4] = ["--raw", "--format=s16le", "--rate=16000", "--channels=1"];

struct Background(Child);

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs PulseAudio")]
fn a_conversation_through_a_virtual_microphone_and_speaker() {
    let desk = Desk::new("[speech]\ncues = false\n");
    let server = format!("unix:{}", desk.root.join("socket").display());
    let pulse = |program: &str| {
        let mut command = Command::new(program);
        command
            .env("PULSE_SERVER", &server)
            .env("HOME", &desk.root)
            .env("XDG_RUNTIME_DIR", &desk.root)
            .stderr(Stdio::null());
        command
    };
    let modules = [
        format!("module-native-protocol-unix auth-anonymous=1 socket={}", desk.root.join("socket").display()),
        "module-null-sink sink_name=mouth rate=44100 channels=2 norewinds=1".to_owned(),
        "module-remap-source source_name=headset master=mouth.monitor source_properties=device.description=Headset"
            .to_owned(),
        "module-null-sink sink_name=loudspeaker rate=48000 norewinds=1 sink_properties=device.description=Loudspeaker"
            .to_owned(),
    ];
    let mut daemon = pulse("pulseaudio");
    daemon
        .args(["-n", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm"])
        .args(modules.iter().flat_map(|module| ["-L", module]));
    let Ok(_daemon) = daemon.spawn().map(Background) else {
        assert!(std::env::var_os("CI").is_none(), "pulseaudio is not installed");
        return writeln!(std::io::stderr(), "skipped: pulseaudio is not installed").unwrap();
    };
    let _floor = floor();
    eventually("the sound server", || {
        pulse("pactl").args(["set-default-sink", "loudspeaker"]).status().unwrap().success().then_some(())
    });
    desk.script(json!({"say": "Two of the tests are failing because the server is not running."}));

    let mut wrong = desk.command(&["--input", "banjo"]);
    let complaint = String::from_utf8(wrong.env("PULSE_SERVER", &server).output().unwrap().stderr).unwrap();
    assert!(complaint.contains("banjo") && complaint.contains("Headset"), "{complaint}");

    let mut command = desk.command(&["--input", "headset"]);
    command.env("PULSE_SERVER", &server);
    let mut sayso = desk.start(command, Stdio::null());
    let mut recorder = pulse("parec");
    recorder.args(RAW).args(["--device=loudspeaker.monitor", "--latency-msec=50"]).stdout(Stdio::piped());
    let mut recorder = Background(recorder.spawn().unwrap());
    let mut recording = recorder.0.stdout.take().unwrap();
    let recording = std::thread::spawn(move || {
        let mut bytes = Vec::new();
        recording.read_to_end(&mut bytes).map(|_| from_bytes(&bytes)).unwrap()
    });
    let mut mouth = pulse("pacat").args(RAW).arg("--device=mouth").stdin(Stdio::piped()).spawn().unwrap();
    let speech = [vec![0.0; 16_000], voice(REQUEST), vec![0.0; 8_000]].concat();
    mouth.stdin.take().unwrap().write_all(&to_bytes(speech)).unwrap();
    mouth.wait().unwrap();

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
    let mut command = desk.command(&[]);
    command.env("ALSA_CONFIG_PATH", "/dev/null").env("PULSE_SERVER", format!("unix:{}/none", desk.root.display()));
    let mut sayso = desk.start(command, Stdio::null());
    sayso.turn("run the tests");
    assert_has(sayso.texts("note").concat(), "No audio device");
    assert_eq!(sayso.texts("answer"), ["Done."]);
    assert!(sayso.finish().success());
}
