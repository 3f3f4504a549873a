//! Real browsers, used as a person would: each control is waited for, and pressed where it is on the screen.

mod chromium;
mod firefox;

use std::panic::Location;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use base64::Engine as _;
use sayso_speech::RATE;
use serde_json::{Value, json};

use crate::desk::Desk;
use crate::devices::SoundServer;

/// Makes each function, which is given the way to start a browser, a test in each of the two. An attribute before
/// a name is for Firefox alone.
macro_rules! in_both_browsers {
    ($($(#[$in_firefox:meta])? $name:ident)*) => {$(
        mod $name {
            use super::Browser;
            #[test]
            fn chromium() {
                super::$name(Browser::chromium);
            }
            #[test]
            $(#[$in_firefox])?
            fn firefox() {
                super::$name(Browser::firefox);
            }
        }
    )*};
}
pub(super) use in_both_browsers;

const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
const TAP: &str = include_str!("../../../../../../bench/page_tap.js");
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

#[derive(Clone, Copy, PartialEq)]
pub enum Mouse {
    Down,
    Up,
}

#[derive(Clone, Copy)]
pub enum Key {
    Enter,
    Escape,
    Down,
}

/// What each browser does in its own protocol. A `tab` is that protocol's id for it.
trait Engine {
    /// With an empty `tab`, it is for the browser itself.
    fn call(&self, tab: &str, method: &str, params: Value) -> Value;
    /// The script runs before those of each page.
    fn new_tab(&self, first_script: &str) -> String;
    fn navigate(&self, tab: &str, url: &str);
    fn resize(&self, tab: &str, width: u32, height: u32);
    fn evaluate(&self, tab: &str, script: &str) -> Result<Value, Value>;
    fn mouse(&self, tab: &str, point: &Value, action: Mouse);
    fn type_in(&self, tab: &str, text: &str);
    fn press(&self, tab: &str, key: Key);
    /// `field` is a script that finds it.
    fn choose_file(&self, tab: &str, field: &str, file: &Path);
    /// A PNG in base64.
    fn photograph(&self, tab: &str) -> Value;
}

pub type Start = fn(&Desk) -> Browser;

pub struct Browser {
    name: &'static str,
    engine: Box<dyn Engine>,
    microphone: Option<PathBuf>,
}

impl Browser {
    pub fn chromium(desk: &Desk) -> Self {
        let microphone = desk.root.join("microphone.wav");
        record(&microphone, &[]);
        let engine = Box::new(chromium::Chromium::start(&desk.root, &microphone));
        Self { name: "chromium", engine, microphone: Some(microphone) }
    }

    pub fn firefox(desk: &Desk) -> Self {
        Self::firefox_on(desk, None)
    }

    /// It runs no audio without a device to play to.
    pub fn firefox_on(desk: &Desk, sound: Option<&SoundServer>) -> Self {
        Self { name: "firefox", engine: Box::new(firefox::Firefox::start(&desk.root, sound)), microphone: None }
    }

    /// A new window, the size of a phone.
    pub fn open(&self, url: &str) -> Tab<'_> {
        let engine = &*self.engine;
        let tab = Tab { browser: self, engine, id: engine.new_tab(&format!("{TAP}\n{WATCH}")) };
        tab.resize(390, 844);
        engine.navigate(&tab.id, url);
        tab.wait_for("document.readyState == 'complete' && $('#send .icon')");
        tab
    }
}

/// The program that the variable names, or else the first of `names` that is there.
fn installed(variable: &str, names: &[&str]) -> String {
    let mut all = std::env::var(variable).into_iter().chain(names.iter().map(ToString::to_string));
    let found = all.find(|name| Command::new(name).arg("--version").output().is_ok());
    found.unwrap_or_else(|| panic!("install {}, or name it in {variable}", names[0]))
}

fn end(browser: &mut Child) {
    drop(browser.stdin.take());
    let deadline = Instant::now() + Duration::from_secs(10);
    while browser.try_wait().is_ok_and(|ended| ended.is_none()) && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(20));
    }
    let _ = (browser.kill(), browser.wait());
}

pub struct Tab<'a> {
    browser: &'a Browser,
    engine: &'a dyn Engine,
    id: String,
}

impl Tab<'_> {
    /// In the browser's own protocol.
    pub fn call(&self, method: &str, params: Value) -> Value {
        self.engine.call(&self.id, method, params)
    }

    pub fn resize(&self, width: u32, height: u32) {
        self.engine.resize(&self.id, width, height);
    }

    pub fn reload(&self) {
        self.value("window.isOld = true; setTimeout(() => location.reload())");
        self.wait_for("!window.isOld && document.readyState == 'complete' && $('#send .icon')");
    }

    /// Has it try at once, and waits until it has caught up.
    #[track_caller]
    pub fn reconnect(&self) {
        self.wait_for("dispatchEvent(new Event('online')) && !$('#banner').textContent && $('#route').textContent");
    }

    #[track_caller]
    pub fn shows(&self, selector: &str, texts: &[&str]) {
        self.wait_for(&format!("JSON.stringify(texts({selector:?})) == JSON.stringify({})", json!(texts)));
    }

    /// Scripts have `$(selector)` and `texts(selector)`.
    #[track_caller]
    pub fn value(&self, script: &str) -> Value {
        let reply = self.engine.evaluate(&self.id, script);
        assert!(reply.is_ok(), "{script:.200}: {reply:?}");
        reply.unwrap()
    }

    #[track_caller]
    pub fn wait_for(&self, condition: &str) {
        let deadline = Instant::now() + Duration::from_secs(120);
        while self.engine.evaluate(&self.id, &format!("Boolean(({condition}))")) != Ok(json!(true)) {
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
    pub fn mouse(&self, selector: &str, actions: &[Mouse]) {
        self.wait_for(&format!(
            "((node) => {{
                node.scrollIntoView({{ block: 'nearest' }});
                const [box, before] = [node.getBoundingClientRect(), String(window.point)];
                window.point = [box.x + box.width / 2, box.y + box.height / 2];
                return before == point && !node.matches(':disabled') && node.contains(document.elementFromPoint(...point));
            }})($({selector:?}))"
        ));
        let point = self.value("point.splice(0)");
        for action in actions {
            self.engine.mouse(&self.id, &point, *action);
        }
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        self.mouse(selector, &[Mouse::Down, Mouse::Up]);
    }

    /// Types over what is in the field.
    #[track_caller]
    pub fn fill(&self, selector: &str, text: &str) {
        self.value(&format!("$({selector:?}).focus(); $({selector:?}).select()"));
        self.engine.type_in(&self.id, text);
    }

    /// The same, and presses Enter.
    #[track_caller]
    pub fn enter(&self, selector: &str, text: &str) {
        self.fill(selector, text);
        self.press(Key::Enter);
    }

    /// As the system's file chooser would.
    pub fn choose_file(&self, selector: &str, file: &Path) {
        self.engine.choose_file(&self.id, &format!("$({selector:?})"), file);
    }

    pub fn press(&self, key: Key) {
        self.engine.press(&self.id, key);
    }

    #[track_caller]
    pub fn pick(&self, selector: &str, value: &str) {
        self.wait_for(&format!("texts({:?}).includes({value:?})", format!("{selector} option")));
        self.value(&format!("$({selector:?}).value = {value:?}; $({selector:?}).dispatchEvent(new Event('change'))"));
    }

    /// Mixes them into the microphone's sound on the page's own clock, so that a busy machine drops none of them.
    pub fn speak(&self, samples: &[f32]) {
        self.value(&format!("mixIn({}, {RATE})", json!(samples)));
    }

    /// Through the microphone itself, whose samples Chromium drops when it is short of time. It plays the file whenever
    /// the microphone is opened, which the page does again when devices change.
    pub fn speak_into_microphone(&self, samples: &[f32]) {
        let microphone = self.browser.microphone.as_ref().expect("only Chromium's microphone plays a file");
        record(microphone, samples);
        let length = 1.0 + samples.len() as f64 / f64::from(RATE);
        self.value("opened = null; replug()");
        self.wait_for(&format!("tapped.at(-1)[0] - tapped[opened][0] > {length}"));
    }

    /// If `SAYSO_TEST_SCREENSHOTS` names a folder, saves the screen there under the caller's file and line.
    #[track_caller]
    pub fn photograph(&self) {
        let Some(folder) = std::env::var_os("SAYSO_TEST_SCREENSHOTS") else { return };
        let (file, line) = (Path::new(Location::caller().file()).file_stem().unwrap(), Location::caller().line());
        let png = base64::engine::general_purpose::STANDARD.decode(self.engine.photograph(&self.id).as_str().unwrap());
        let name = format!("{}-{line}-{}.png", file.display(), self.browser.name);
        std::fs::write(Path::new(&folder).join(name), png.unwrap()).unwrap();
    }

    /// The page has had no error and, by axe's rules, has no barrier.
    #[track_caller]
    pub fn assert_sound(&self) {
        self.photograph();
        assert_eq!(self.value("faults"), json!([]));
        if self.value("typeof axe") == "undefined" {
            self.value(&format!("{}\n;0", *AXE));
        }
        let found = "axe.run({ preload: false, resultTypes: ['violations'] })
            .then((it) => it.violations.map(({ id, nodes }) => [id, nodes.map((node) => node.html)]))";
        assert_eq!(self.value(found), json!([]));
        let widths = "[$('#scroller'), $('#panels'), $('#dock'), $('#review'), $('#diff')].map((it) => it.scrollWidth - it.clientWidth)";
        assert_eq!(self.value(widths), json!([0, 0, 0, 0, 0]), "something is wider than the screen");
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
