//! Headless Chromium, driven over its debugging pipe. It ends when that pipe closes, however the test ends.

use std::cell::RefCell;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use sayso_speech::RATE;
use serde_json::{Value, json};

use crate::desk::Desk;

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --disable-dev-shm-usage --no-proxy-server --remote-debugging-pipe \
    --use-fake-ui-for-media-stream --use-fake-device-for-media-stream --disable-features=AudioServiceSandbox \
    --disable-audio-output --disable-renderer-backgrounding --accept-lang=en-US";
const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
const TAP: &str = include_str!("../../../../../bench/page_tap.js");
const WATCH: &str = "window.faults = [];
    window.$ = (selector) => document.querySelector(selector);
    window.texts = (selector) => [...document.querySelectorAll(selector)].map((it) => it.matches('textarea, option') ? it.value : it.textContent);
    addEventListener('error', (event) => faults.push(event.message));
    addEventListener('unhandledrejection', (event) => faults.push(String(event.reason)));
    addEventListener('securitypolicyviolation', (event) => faults.push(event.violatedDirective));";

static AXE: LazyLock<String> = LazyLock::new(|| {
    let tools = Command::new("sh").arg("scripts/web-tools.sh").current_dir(REPOSITORY).output().unwrap();
    assert!(tools.status.success(), "{}", String::from_utf8_lossy(&tools.stderr));
    let folder = String::from_utf8(tools.stdout).unwrap();
    std::fs::read_to_string(Path::new(folder.trim()).join("axe-core/axe.min.js")).unwrap()
});

pub struct Browser {
    pipe: RefCell<(Child, BufReader<ChildStdout>, u64)>,
    microphone: PathBuf,
}

impl Browser {
    pub fn start(desk: &Desk) -> Self {
        let microphone = desk.root.join("microphone.wav");
        record(&microphone, &[]);
        let is_there = |name: &String| Command::new(name).arg("--version").output().is_ok();
        let names = std::env::var("SAYSO_TEST_BROWSER").into_iter();
        let program = names.chain(["chromium", "chromium-browser", "google-chrome"].map(String::from)).find(is_there);
        let mut command = Command::new("sh");
        // Chromium will not run as root with its sandbox.
        let piped =
            r#"[ "$(id -u)" != 0 ] || set -- "$@" --no-sandbox; exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#;
        command.args(["-c", piped, "sh"]).arg(program.expect("install Chromium, or name it in SAYSO_TEST_BROWSER"));
        command.args(FLAGS.split_whitespace()).arg(format!("--user-data-dir={}/browser", desk.root.display()));
        command.arg(format!("--use-file-for-fake-audio-capture={}%noloop", microphone.display()));
        let mut child = command.env("HOME", &desk.root).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(child.stdout.take().unwrap());
        Self { pipe: RefCell::new((child, replies, 0)), microphone }
    }

    /// A new window, the size of a phone.
    pub fn open(&self, url: &str) -> Tab<'_> {
        let call = |method, params| self.call(json!({"method": method, "params": params}));
        let target = call("Target.createTarget", json!({"url": "about:blank", "newWindow": true}));
        let attached = call("Target.attachToTarget", json!({"targetId": target["targetId"], "flatten": true}));
        let tab = Tab { browser: self, session: attached["sessionId"].clone() };
        tab.call("Page.enable", json!({}));
        tab.call("Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
        tab.call("Page.addScriptToEvaluateOnNewDocument", json!({"source": format!("{TAP}\n{WATCH}")}));
        tab.resize(390, 844);
        tab.call("Page.navigate", json!({"url": url}));
        tab.wait_for("document.readyState == 'complete' && $('#send .icon')");
        tab
    }

    fn call(&self, mut message: Value) -> Value {
        let (child, replies, calls) = &mut *self.pipe.borrow_mut();
        *calls += 1;
        message["id"] = json!(calls);
        child.stdin.as_ref().unwrap().write_all(format!("{message}\0").as_bytes()).unwrap();
        let mut replies = replies.split(0).map(|reply| serde_json::from_slice::<Value>(&reply.unwrap()).unwrap());
        let reply = replies.find(|reply| reply["id"] == *calls).expect("the browser ended");
        reply.get("result").unwrap_or(&reply).clone()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let (child, ..) = self.pipe.get_mut();
        drop(child.stdin.take());
        let deadline = Instant::now() + Duration::from_secs(10);
        while child.try_wait().is_ok_and(|ended| ended.is_none()) && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(20));
        }
        let _ = (child.kill(), child.wait());
    }
}

pub struct Tab<'a> {
    browser: &'a Browser,
    session: Value,
}

impl Tab<'_> {
    pub fn call(&self, method: &str, params: Value) -> Value {
        self.browser.call(json!({"method": method, "params": params, "sessionId": self.session}))
    }

    pub fn resize(&self, width: u32, height: u32) {
        let size = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", size);
    }

    /// Scripts have `$(selector)` and `texts(selector)`.
    #[track_caller]
    pub fn value(&self, script: &str) -> Value {
        let reply = self.evaluate(script);
        assert!(reply["result"].is_object() && reply["exceptionDetails"].is_null(), "{script:.200}: {reply}");
        reply["result"]["value"].clone()
    }

    fn evaluate(&self, script: &str) -> Value {
        self.call("Runtime.evaluate", json!({"expression": script, "returnByValue": true, "awaitPromise": true}))
    }

    #[track_caller]
    pub fn wait_for(&self, condition: &str) {
        let deadline = Instant::now() + Duration::from_secs(120);
        while self.evaluate(&format!("Boolean({condition})"))["result"]["value"] != true {
            assert!(
                Instant::now() < deadline,
                "never {condition}: {}",
                self.value("[faults, document.body.innerText]")
            );
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    /// Sends a mouse event to the control, once it is enabled and at rest with nothing over it.
    #[track_caller]
    pub fn mouse(&self, selector: &str, kinds: &[&str]) {
        self.wait_for(&format!(
            "((node) => {{
                node.scrollIntoView({{ block: 'nearest' }});
                const [box, before] = [node.getBoundingClientRect(), String(window.point)];
                window.point = [box.x + box.width / 2, box.y + box.height / 2];
                return before == point && !node.matches(':disabled') && node.contains(document.elementFromPoint(...point));
            }})($({selector:?}))"
        ));
        let point = self.value("point.splice(0)");
        for kind in kinds {
            let event = json!({"type": kind, "x": point[0], "y": point[1], "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        self.mouse(selector, &["mousePressed", "mouseReleased"]);
    }

    /// Types over what is in the field, and presses Enter.
    #[track_caller]
    pub fn enter(&self, selector: &str, text: &str) {
        self.value(&format!("$({selector:?}).focus(); $({selector:?}).select()"));
        self.call("Input.insertText", json!({"text": text}));
        self.press("Enter", 13);
    }

    pub fn press(&self, key: &str, code: u32) {
        let text = if key == "Enter" { "\r" } else { "" };
        for kind in ["keyDown", "keyUp"] {
            let event = json!({"type": kind, "key": key, "code": key, "windowsVirtualKeyCode": code, "text": text});
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    #[track_caller]
    pub fn pick(&self, selector: &str, value: &str) {
        self.wait_for(&format!("texts({:?}).includes({value:?})", format!("{selector} option")));
        self.value(&format!("$({selector:?}).value = {value:?}; $({selector:?}).dispatchEvent(new Event('change'))"));
    }

    /// Chromium plays the file whenever the microphone is opened, which the page does again when devices change.
    pub fn speak(&self, samples: &[f32]) {
        record(&self.browser.microphone, samples);
        let length = 1.0 + samples.len() as f64 / f64::from(RATE);
        self.value("opened = null; navigator.mediaDevices.dispatchEvent(new Event('devicechange'))");
        self.wait_for(&format!("tapped.at(-1)[0] - tapped[opened][0] > {length}"));
    }

    /// The page has had no error and, by axe's rules, has no barrier.
    #[track_caller]
    pub fn assert_sound(&self) {
        assert_eq!(self.value("faults"), json!([]));
        if self.value("typeof axe") == "undefined" {
            self.value(&format!("{}\n;0", *AXE));
        }
        let found = "axe.run({ preload: false, resultTypes: ['violations'] })
            .then((it) => it.violations.map(({ id, nodes }) => [id, nodes.map((node) => node.html)]))";
        assert_eq!(self.value(found), json!([]));
        let widths = "[$('#scroller'), $('#panels'), $('#dock')].map((it) => it.scrollWidth - it.clientWidth)";
        assert_eq!(self.value(widths), json!([0, 0, 0]), "something is wider than the screen");
    }
}

fn record(path: &Path, samples: &[f32]) {
    // Chromium repeats a file's last block for ever, so that must be silence.
    let pause = vec![0.0; RATE as usize / 2];
    sayso_speech::audio::write_wav(
        path,
        &sayso_speech::Clip { samples: [&pause, samples, &pause].concat(), rate: RATE },
    )
    .unwrap();
}
