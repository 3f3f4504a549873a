//! Which of Codex's threads are at work: the conversation's own, and one for each sub-agent.

use serde_json::{Value, json};

use crate::driver::rpc::Rpc;
use crate::driver::{some_text, text};

pub(super) struct Threads {
    pub main: String,
    /// The id of the main thread's running turn. Codex takes no steering and no interruption before it has given one.
    pub running: Option<String>,
    children: Vec<Child>,
    /// How many more responses the main thread must finish before it has read every report. The one under way when a
    /// report comes has not seen it.
    unread_for: u8,
}

struct Child {
    thread: String,
    name: String,
    is_working: bool,
    turn: Option<String>,
}

impl Threads {
    pub fn new(main: String) -> Self {
        Self { main, running: None, children: Vec::new(), unread_for: 0 }
    }

    pub fn notified(&mut self, method: &str, params: &Value) {
        let (thread, item, turn) = (text(&params["threadId"]), &params["item"], some_text(&params["turn"]["id"]));
        match method {
            "item/started" if item["type"] == "subAgentActivity" && item["agentThreadId"] != self.main => {
                let is_new = self.children.iter().all(|child| item["agentThreadId"] != child.thread);
                let child = self.child(text(&item["agentThreadId"]));
                child.name = text(&item["agentPath"]).rsplit('/').next().unwrap_or_default().replace('_', " ");
                // The parent's turn can end before this one's is announced.
                child.is_working |= is_new && item["kind"] == "started";
            }
            "turn/started" if thread == self.main => (self.running, self.unread_for) = (turn, 0),
            "turn/completed" if thread == self.main => self.running = None,
            "turn/started" => {
                let child = self.child(thread);
                (child.is_working, child.turn) = (true, turn);
            }
            "turn/completed" | "thread/closed" if thread != self.main => {
                let child = self.child(thread);
                child.turn = None;
                if std::mem::take(&mut child.is_working)
                    && matches!(text(&params["turn"]["status"]), "completed" | "failed")
                {
                    self.unread_for = 2;
                }
            }
            _ => {}
        }
    }

    fn child(&mut self, thread: &str) -> &mut Child {
        let index = self.children.iter().position(|child| child.thread == thread).unwrap_or_else(|| {
            self.children.push(Child {
                thread: thread.to_owned(),
                name: "sub-agent".into(),
                is_working: false,
                turn: None,
            });
            self.children.len() - 1
        });
        &mut self.children[index]
    }

    pub fn main_responded(&mut self) {
        self.unread_for = self.unread_for.saturating_sub(1);
    }

    pub fn has_unread_reports(&self) -> bool {
        self.unread_for > 0
    }

    pub fn sub_agents(&self) -> Vec<String> {
        self.children.iter().filter(|child| child.is_working).map(|child| child.name.clone()).collect()
    }

    pub fn is_at_work(&self) -> bool {
        self.running.is_some() || self.children.iter().any(|child| child.is_working)
    }

    /// An interruption of the main thread alone would leave the others running.
    pub fn interrupt(&self, rpc: &mut Rpc) {
        let children = self.children.iter().map(|child| (&child.thread, &child.turn));
        for (thread, turn) in children.chain([(&self.main, &self.running)]).filter(|(_, turn)| turn.is_some()) {
            rpc.request("turn/interrupt", json!({"threadId": thread, "turnId": turn}));
        }
    }
}
