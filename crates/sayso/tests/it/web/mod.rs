//! The page's server, over its real socket and in a real browser.

mod access;
mod browser;
mod chaos;
mod connection;
mod late;
mod leaving;
mod mangled;
mod page;
mod phone;
mod pushes;
mod relay;
mod socket;
mod spoken;
mod truth;

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Child, Command};

use serde_json::Value;

use crate::desk::{Desk, eventually, json_lines};

/// Loading fails at once, so that a test which only types spends nothing on speech models.
const NO_MODELS: &str = "[speech]\nmodel = 'absent.bin'\nvoices.en = 'espeak-ng'\n";

/// A running sayso that has printed its link.
struct Served {
    child: Child,
    printed: String,
    port: u16,
    token: String,
    events: PathBuf,
}

impl Served {
    fn start(desk: &Desk) -> Self {
        Self::with(desk, desk.command(&["serve", "--listen", "0"]))
    }

    fn with(desk: &Desk, mut command: Command) -> Self {
        let (output, events) = (desk.root.join("printed"), desk.root.join("events"));
        let file = File::create(&output).unwrap();
        command.arg("--events").arg(&events).stderr(file.try_clone().unwrap()).stdout(file);
        let mut child = command.spawn().unwrap();
        let printed = eventually("the link", || {
            let printed = fs::read_to_string(&output).unwrap_or_default();
            assert!(child.try_wait().unwrap().is_none(), "sayso ended: {printed}");
            printed.split_once("#token=")?.1.contains('\n').then_some(printed)
        });
        let token = printed.split("#token=").nth(1).unwrap().split_whitespace().next().unwrap().to_owned();
        let port = printed.split("127.0.0.1:").nth(1).unwrap().split(|c: char| !c.is_ascii_digit()).next().unwrap();
        Self { port: port.parse().unwrap(), child, printed, token, events }
    }

    /// After `kill -9`, on another port.
    fn restart(self, desk: &Desk) -> Self {
        drop(self);
        Self::start(desk)
    }

    fn link(&self, port: u16) -> String {
        format!("http://localhost:{port}/#token={}", self.token)
    }

    fn events(&self) -> Vec<Value> {
        json_lines(&self.events)
    }

    fn all(&self, kind: &str) -> Vec<Value> {
        self.events().into_iter().filter(|event| event["type"] == kind).collect()
    }

    fn nth(&self, kind: &str, index: usize) -> Value {
        eventually(&format!("{kind} event {index}"), || self.all(kind).get(index).cloned())
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
