//! Headless Firefox, driven over WebDriver BiDi. The shell that starts it ends it when its input closes.

use std::cell::RefCell;
use std::fs;
use std::net::TcpStream;
use std::path::Path;
use std::process::Child;

use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::{self, WebSocket};

use super::{Engine, Key, Mouse, end, installed, shell_in_new_home};
use crate::desk::{PATIENCE, eventually};
use crate::devices::SoundServer;

/// No name is looked up, so Firefox's own services are out of reach. The microphone is the sound server's,
/// since Firefox's fake one always hums.
const PREFERENCES: &str = r#"
    user_pref("network.dns.disabled", true);
    user_pref("network.proxy.type", 0);
    user_pref("intl.accept_languages", "en-US");
    user_pref("media.navigator.permission.disabled", true);
    user_pref("dom.ipc.processPrelaunch.enabled", false);
"#;

pub struct Firefox {
    shell: Child,
    socket: RefCell<(WebSocket<TcpStream>, u64)>,
}

impl Firefox {
    pub fn start(sound: Option<&SoundServer>) -> Self {
        let program = installed("SAYSO_TEST_FIREFOX", &["firefox-esr", "firefox"]);
        let (home, mut command) = shell_in_new_home(r#""$@" </dev/null >/dev/null & read -r _; kill $!; wait"#);
        let profile = home.join("firefox");
        fs::create_dir(&profile).and_then(|()| fs::write(profile.join("user.js"), PREFERENCES)).unwrap();
        command
            .args([&program, "--headless", "--no-remote", "--remote-debugging-port", "0", "--profile"])
            .arg(&profile);
        let shell = if let Some(server) = sound { server.connect(command) } else { command }.spawn().unwrap();
        let port = eventually("Firefox to listen", || {
            let server: Value =
                serde_json::from_slice(&fs::read(profile.join("WebDriverBiDiServer.json")).ok()?).ok()?;
            u16::try_from(server["ws_port"].as_u64()?).ok()
        });
        let stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
        stream.set_nodelay(true).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let (socket, _) = tungstenite::client(format!("ws://127.0.0.1:{port}/session"), stream).unwrap();
        let firefox = Self { shell, socket: RefCell::new((socket, 0)) };
        firefox.call("", "session.new", json!({"capabilities": {}}));
        firefox
    }

    fn script(&self, tab: &str, script: &str) -> Value {
        self.call(
            "",
            "script.evaluate",
            json!({"expression": script, "target": {"context": tab}, "awaitPromise": true}),
        )
    }

    fn act(&self, tab: &str, device: &str, actions: Value) {
        let source = json!({"type": device, "id": device, "actions": actions});
        let reply = self.call(tab, "input.performActions", json!({"actions": [source]}));
        assert!(reply["error"].is_null(), "{reply}");
    }
}

impl Engine for Firefox {
    fn call(&self, tab: &str, method: &str, mut params: Value) -> Value {
        let (socket, calls) = &mut *self.socket.borrow_mut();
        *calls += 1;
        if !tab.is_empty() {
            params["context"] = json!(tab);
        }
        socket.send(json!({"id": calls, "method": method, "params": params}).to_string().into()).unwrap();
        let read = || {
            serde_json::from_slice::<Value>(&socket.read().expect("the browser ended or hangs").into_data()).unwrap()
        };
        let reply = std::iter::repeat_with(read).find(|reply| reply["id"] == *calls).unwrap();
        reply.get("result").unwrap_or(&reply).clone()
    }

    fn new_tab(&self, first_script: &str) -> String {
        let tab = self.call("", "browsingContext.create", json!({"type": "window"}))["context"].take();
        let script = json!({"functionDeclaration": format!("() => {{ {first_script} }}"), "contexts": [tab]});
        self.call("", "script.addPreloadScript", script);
        tab.as_str().unwrap().to_owned()
    }

    fn close_tab(&self, tab: &str) {
        self.call(tab, "browsingContext.close", json!({}));
    }

    fn navigate(&self, tab: &str, url: &str) {
        self.call(tab, "browsingContext.navigate", json!({"url": url}));
    }

    fn resize(&self, tab: &str, width: u32, height: u32) {
        self.call(tab, "browsingContext.setViewport", json!({"viewport": {"width": width, "height": height}}));
    }

    fn evaluate(&self, tab: &str, script: &str) -> Result<Value, Value> {
        let reply = self.script(tab, script);
        if reply["type"] == "success" { Ok(plain(&reply["result"])) } else { Err(reply) }
    }

    fn mouse(&self, tab: &str, point: &Value, action: Mouse) {
        let kind = if action == Mouse::Down { "pointerDown" } else { "pointerUp" };
        let actions = json!([{"type": "pointerMove", "x": point[0], "y": point[1]}, {"type": kind, "button": 0}]);
        self.act(tab, "pointer", actions);
    }

    fn type_in(&self, tab: &str, text: &str) {
        let strokes = text.chars().flat_map(|key| ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": key})));
        self.act(tab, "key", strokes.collect());
    }

    fn press(&self, tab: &str, key: Key) {
        let code = match key {
            Key::Enter => "\u{E006}",
            Key::Escape => "\u{E00C}",
            Key::Down => "\u{E015}",
        };
        self.type_in(tab, code);
    }

    fn choose_file(&self, tab: &str, field: &str, file: &Path) {
        let element = json!({"sharedId": self.script(tab, field)["result"]["sharedId"]});
        self.call(tab, "input.setFiles", json!({"element": element, "files": [file.canonicalize().unwrap()]}));
    }

    fn photograph(&self, tab: &str) -> Value {
        self.call(tab, "browsingContext.captureScreenshot", json!({}))["data"].take()
    }
}

/// BiDi wraps each value with its type. Nothing that the tests ask for is an object.
fn plain(remote: &Value) -> Value {
    match remote["type"].as_str() {
        Some("array") => remote["value"].as_array().into_iter().flatten().map(plain).collect(),
        _ => remote["value"].clone(),
    }
}

impl Drop for Firefox {
    fn drop(&mut self) {
        end(&mut self.shell);
    }
}
