//! JSON-RPC over an agent's pipes, for ACP and Codex.

use sayso_core::agent::{Failure, FailureKind};
use serde::Serialize;
use serde_json::{Value, json};

use super::text;
use crate::failure::{explained, failure, kind_of_status};
use crate::process::{Piece, Pipes};

pub(super) struct Rpc {
    pub pipes: Pipes,
    last_id: u64,
    notifications: u64,
    /// ACP's list of commands, which is sent once, while a new session is still being set up.
    listing: Option<Incoming>,
}

/// The two sides number their requests independently, so only the presence of a method tells which is which.
pub(super) enum Incoming {
    Request { id: Value, method: String, params: Value },
    Notification { method: String, params: Value },
    Response { id: u64, result: Result<Value, Failure> },
    Log(String),
}

impl Rpc {
    pub fn new(pipes: Pipes) -> Self {
        Self { pipes, last_id: 0, notifications: 0, listing: None }
    }

    /// Returns the id that the response will carry.
    pub fn request(&mut self, method: &str, params: impl Serialize) -> u64 {
        self.last_id += 1;
        self.pipes.send(&json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}));
        self.last_id
    }

    pub fn notify(&mut self, method: &str, params: impl Serialize) {
        self.pipes.send(&json!({"jsonrpc": "2.0", "method": method, "params": params}));
    }

    pub fn respond(&mut self, id: &Value, result: impl Serialize) {
        self.pipes.send(&json!({"jsonrpc": "2.0", "id": id, "result": result}));
    }

    /// An agent waits for ever on a request that gets no answer at all.
    pub fn decline(&mut self, id: &Value) {
        let error = json!({"code": -32601, "message": "Method not found"});
        self.pipes.send(&json!({"jsonrpc": "2.0", "id": id, "error": error}));
    }

    /// A request between turns. Whatever else arrives meanwhile, such as a replayed history, belongs to no turn.
    pub async fn call(&mut self, method: &str, params: impl Serialize) -> Result<Value, Failure> {
        let asked = self.request(method, params);
        loop {
            match self.receive().await? {
                Incoming::Response { id, result } if id == asked => return result,
                Incoming::Request { id, .. } => self.decline(&id),
                Incoming::Notification { method, params }
                    if params["update"]["sessionUpdate"] == "available_commands_update" =>
                {
                    self.listing = Some(Incoming::Notification { method, params });
                }
                _ => {}
            }
        }
    }

    /// Like [`Rpc::call`], with `None` if the agent refuses. A failure that would hit any other request is still one.
    pub async fn attempt(&mut self, method: &str, params: impl Serialize) -> Result<Option<Value>, Failure> {
        match self.call(method, params).await {
            Err(Failure { kind: FailureKind::Other, .. }) => Ok(None),
            result => result.map(Some),
        }
    }

    /// Waits until a whole round trip passes without a notification.
    pub async fn settle(&mut self) -> Result<(), Failure> {
        loop {
            let before = self.notifications;
            self.attempt("_sayso/ping", json!({})).await?;
            if self.notifications == before {
                return Ok(());
            }
        }
    }

    /// Cancel safe.
    pub async fn next(&mut self) -> Result<Incoming, Failure> {
        match self.listing.take() {
            Some(listing) => Ok(listing),
            None => self.receive().await,
        }
    }

    async fn receive(&mut self) -> Result<Incoming, Failure> {
        let mut message = match self.pipes.next(has_id).await? {
            Piece::Message(message) => message,
            Piece::Log(line) => return Ok(Incoming::Log(line)),
        };
        let (id, params) = (message["id"].take(), message["params"].take());
        self.notifications += u64::from(id.is_null());
        Ok(match message["method"].take() {
            Value::String(method) if id.is_null() => Incoming::Notification { method, params },
            Value::String(method) => Incoming::Request { id, method, params },
            _ => Incoming::Response {
                // Ours start at 1, so this matches nothing.
                id: id.as_u64().unwrap_or(0),
                result: match message["error"].take() {
                    Value::Null => Ok(message["result"].take()),
                    error => Err(refusal(&error)),
                },
            },
        })
    }
}

fn has_id(opening: &str) -> bool {
    opening.split("\"params\"").next().is_some_and(|envelope| envelope.contains("\"id\""))
}

fn refusal(error: &Value) -> Failure {
    let detail = match &error["data"] {
        Value::Null => text(&error["message"]).to_owned(),
        data => format!("{} {data}", text(&error["message"])),
    };
    match error["code"].as_u64().and_then(kind_of_status) {
        Some(kind) => failure(kind, detail),
        // ACP's code for "authentication required", which some agents also use for anything else.
        None if error["code"] == -32000 && mentions_credentials(&detail) => explained(detail, FailureKind::SignedOut),
        None => explained(detail, FailureKind::Other),
    }
}

fn mentions_credentials(detail: &str) -> bool {
    let detail = detail.to_lowercase();
    ["auth", "key", "log in", "login", "sign in", "credential"].iter().any(|word| detail.contains(word))
}

/// A request's id as text. A string keeps its quotes, since `7` and `"7"` are two requests.
pub(super) fn name_of(id: &Value) -> String {
    id.to_string()
}
