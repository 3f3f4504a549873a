//! Real browsers, used as a person would: each control is waited for, and pressed where it is on the screen.

mod chromium;
mod firefox;

use std::cell::RefCell;
use std::panic::Location;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

use base64::Engine as _;
use sayso_speech::RATE;
use serde_json::{Value, json};

use crate::desk::PATIENCE;
use crate::devices::SoundServer;
use crate::sound::floor;

/// Makes each function, which is given a browser, a test in each of the two.
macro_rules! in_both_browsers {
    ($($name:ident)*) => {$(
        mod $name {
            use super::Browser;
            #[test]
            fn chromium() {
                super::$name(&Browser::chromium());
            }
            #[test]
            fn firefox() {
                super::$name(&Browser::firefox());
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
    window.loudest = (channel, from) => tapped.slice(from).reduce((most, peaks) => Math.max(most, peaks[channel]), 0);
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
trait Engine: Send {
    /// With an empty `tab`, it is for the browser itself.
    fn call(&self, tab: &str, method: &str, params: Value) -> Value;
    /// The script runs before those of each page.
    fn new_tab(&self, first_script: &str) -> String;
    fn close_tab(&self, tab: &str);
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
    /// The file that it plays whenever a page opens its microphone.
    fn microphone(&self) -> Option<PathBuf> {
        None
    }
}

type Kept = Mutex<Option<Box<dyn Engine>>>;

/// One test's turn at a browser. Starting one costs more than most tests, so it is kept for the next.
pub struct Browser {
    name: &'static str,
    engine: Option<Box<dyn Engine>>,
    kept_in: Option<&'static Kept>,
    tabs: RefCell<Vec<String>>,
    _floor: std::fs::File,
}

impl Browser {
    pub fn chromium() -> Self {
        static KEPT: Kept = Mutex::new(None);
        Self::new("chromium", Some(&KEPT), || Box::new(chromium::Chromium::start()))
    }

    pub fn firefox() -> Self {
        static KEPT: Kept = Mutex::new(None);
        Self::new("firefox", Some(&KEPT), || Box::new(firefox::Firefox::start(None)))
    }

    /// It runs no audio without a device to play to.
    pub fn firefox_on(sound: &SoundServer) -> Self {
        Self::new("firefox", None, || Box::new(firefox::Firefox::start(Some(sound))))
    }

    fn new(name: &'static str, kept_in: Option<&'static Kept>, start: impl FnOnce() -> Box<dyn Engine>) -> Self {
        let _floor = floor();
        let kept = kept_in.and_then(|kept| kept.lock().unwrap().take());
        Self { name, engine: Some(kept.unwrap_or_else(start)), kept_in, tabs: RefCell::default(), _floor }
    }

    /// A new window, the size of a phone.
    pub fn open(&self, url: &str) -> Tab<'_> {
        let engine = self.engine.as_deref().unwrap();
        let tab = Tab { browser: self, engine, id: engine.new_tab(&format!("{TAP}\n{WATCH}")) };
        self.tabs.borrow_mut().push(tab.id.clone());
        tab.resize(390, 844);
        engine.navigate(&tab.id, url);
        tab.wait_for("document.readyState == 'complete' && $('#send .icon')");
        tab
    }
}

impl Drop for Browser {
    /// After a failure it may be in any state, and the next test starts another.
    fn drop(&mut self) {
        let Some(kept) = self.kept_in.filter(|_| !std::thread::panicking()) else { return };
        let engine = self.engine.take().unwrap();
        for tab in self.tabs.take() {
            // A later test may get the same port.
            let _ = engine.evaluate(&tab, "localStorage.clear(); Storage.prototype.setItem = () => {}; 0");
            engine.close_tab(&tab);
        }
        *kept.lock().unwrap() = Some(engine);
    }
}

/// A folder for a browser, and a shell that runs `script` with it as `HOME` and then removes it. A browser that is
/// kept is never dropped, so its shell must end by itself when its input closes.
fn shell_in_new_home(script: &str) -> (PathBuf, Command) {
    let (home, mut shell) = (tempfile::tempdir().unwrap().keep(), Command::new("sh"));
    shell.args(["-c", &format!(r#"{script}; rm -rf "$HOME""#), "sh"]).env("HOME", &home);
    shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    (home, shell)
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
        let deadline = Instant::now() + PATIENCE;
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
                const [box, before] = [node.getBoundingClientRect(), String(window.point)];
                window.point = [box.x + box.width / 2, box.y + box.height / 2];
                node.scrollIntoView({{ block: 'nearest' }});
                // The page answers a scroll or a change of size in its next frame, and may move the control then.
                if (before != point) window.frame = requestAnimationFrame(() => window.frame = 0);
                return !frame && !node.matches(':disabled') && node.contains(document.elementFromPoint(...point));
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
        let short: Vec<_> = samples.iter().map(|sample| (sample * 32768.0) as i16).collect();
        self.value(&format!("mixIn({}.map((it) => it / 32768), {RATE})", json!(short)));
    }

    /// Through the microphone itself, which the page opens again when devices change. Only for a tone, since Chromium
    /// drops its samples when it is short of time.
    pub fn plug_in_microphone_with(&self, samples: &[f32]) {
        let microphone = self.engine.microphone().expect("only Chromium's microphone plays a file");
        record(&microphone, samples);
        self.value("track = null; replug()");
        self.wait_for("track");
    }

    /// Where `loudest(channel, mark)` is to begin, for the sound from now on.
    pub fn mark(&self) -> Value {
        self.value("tapped.length")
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
