//! Headless Chromium, driven over its debugging pipe. It ends when that pipe closes, however the test ends.

use std::cell::RefCell;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout};

use serde_json::{Value, json};

use super::{Engine, Key, Mouse, end, installed, record, shell_in_new_home};

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --disable-dev-shm-usage --no-proxy-server --remote-debugging-pipe \
    --use-fake-ui-for-media-stream --use-fake-device-for-media-stream --disable-features=AudioServiceSandbox \
    --disable-audio-output --disable-renderer-backgrounding --accept-lang=en-US";

pub struct Chromium {
    pipe: RefCell<(Child, BufReader<ChildStdout>, u64)>,
    microphone: PathBuf,
}

impl Chromium {
    pub fn start() -> Self {
        let program = installed("SAYSO_TEST_BROWSER", &["chromium", "chromium-browser", "google-chrome"]);
        // Chromium will not run as root with its sandbox.
        let piped = r#"[ "$(id -u)" != 0 ] || set -- "$@" --no-sandbox; "$@" 3<&0 4>&1 </dev/null >/dev/null"#;
        let (home, mut command) = shell_in_new_home(piped);
        let microphone = home.join("microphone.wav");
        record(&microphone, &[]);
        command.arg(program).args(FLAGS.split_whitespace()).arg(format!("--user-data-dir={}/browser", home.display()));
        command.arg(format!("--use-file-for-fake-audio-capture={}%noloop", microphone.display()));
        let mut child = command.spawn().unwrap();
        let replies = BufReader::new(child.stdout.take().unwrap());
        Self { pipe: RefCell::new((child, replies, 0)), microphone }
    }
}

impl Engine for Chromium {
    fn call(&self, tab: &str, method: &str, params: Value) -> Value {
        let (child, replies, calls) = &mut *self.pipe.borrow_mut();
        *calls += 1;
        let mut message = json!({"id": calls, "method": method, "params": params});
        if !tab.is_empty() {
            message["sessionId"] = json!(tab);
        }
        child.stdin.as_ref().unwrap().write_all(format!("{message}\0").as_bytes()).unwrap();
        let mut replies = replies.split(0).map(|reply| serde_json::from_slice::<Value>(&reply.unwrap()).unwrap());
        let reply = replies.find(|reply| reply["id"] == *calls).expect("the browser ended");
        reply.get("result").unwrap_or(&reply).clone()
    }

    fn new_tab(&self, first_script: &str) -> String {
        let target = self.call("", "Target.createTarget", json!({"url": "about:blank", "newWindow": true}));
        let attached = self.call("", "Target.attachToTarget", json!({"targetId": target["targetId"], "flatten": true}));
        let tab = attached["sessionId"].as_str().unwrap();
        self.call(tab, "Page.enable", json!({}));
        self.call(tab, "Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
        self.call(tab, "Page.addScriptToEvaluateOnNewDocument", json!({"source": first_script}));
        tab.to_owned()
    }

    fn close_tab(&self, tab: &str) {
        let target = self.call(tab, "Target.getTargetInfo", json!({}))["targetInfo"]["targetId"].take();
        self.call("", "Target.closeTarget", json!({"targetId": target}));
        record(&self.microphone, &[]);
    }

    fn navigate(&self, tab: &str, url: &str) {
        self.call(tab, "Page.navigate", json!({"url": url}));
    }

    fn resize(&self, tab: &str, width: u32, height: u32) {
        let size = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.call(tab, "Emulation.setDeviceMetricsOverride", size);
    }

    fn evaluate(&self, tab: &str, script: &str) -> Result<Value, Value> {
        let asked = json!({"expression": script, "returnByValue": true, "awaitPromise": true});
        let reply = self.call(tab, "Runtime.evaluate", asked);
        let is_value = reply["result"].is_object() && reply["exceptionDetails"].is_null();
        if is_value { Ok(reply["result"]["value"].clone()) } else { Err(reply) }
    }

    fn mouse(&self, tab: &str, point: &Value, action: Mouse) {
        let kind = if action == Mouse::Down { "mousePressed" } else { "mouseReleased" };
        let event = json!({"type": kind, "x": point[0], "y": point[1], "button": "left", "clickCount": 1});
        self.call(tab, "Input.dispatchMouseEvent", event);
    }

    fn type_in(&self, tab: &str, text: &str) {
        self.call(tab, "Input.insertText", json!({"text": text}));
    }

    fn press(&self, tab: &str, key: Key) {
        let (key, code, text) = match key {
            Key::Enter => ("Enter", 13, "\r"),
            Key::Escape => ("Escape", 27, ""),
            Key::Down => ("ArrowDown", 40, ""),
        };
        for kind in ["keyDown", "keyUp"] {
            let event = json!({"type": kind, "key": key, "code": key, "windowsVirtualKeyCode": code, "text": text});
            self.call(tab, "Input.dispatchKeyEvent", event);
        }
    }

    fn choose_file(&self, tab: &str, field: &str, file: &Path) {
        let found = self.call(tab, "Runtime.evaluate", json!({"expression": field}));
        self.call(tab, "DOM.setFileInputFiles", json!({"objectId": found["result"]["objectId"], "files": [file]}));
    }

    fn photograph(&self, tab: &str) -> Value {
        self.call(tab, "Page.captureScreenshot", json!({}))["data"].take()
    }

    fn microphone(&self) -> Option<PathBuf> {
        Some(self.microphone.clone())
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        end(&mut self.pipe.get_mut().0);
    }
}
