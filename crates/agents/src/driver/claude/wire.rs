//! Claude's control messages: our requests and its responses, and the other way round.

use std::collections::VecDeque;
use std::path::PathBuf;

use sayso_core::agent::{Failure, FailureKind};
use serde_json::{Value, json};
use uuid::Uuid;

use crate::driver::image::Image;
use crate::driver::text;
use crate::failure::explained;
use crate::process::{Piece, Pipes};

pub(super) struct Wire {
    pub pipes: Pipes,
    requests: u64,
    /// What came while we waited for a response. Claude may be at work between our turns.
    unread: VecDeque<Value>,
}

impl Wire {
    pub fn new(pipes: Pipes) -> Self {
        Self { pipes, requests: 0, unread: VecDeque::new() }
    }

    /// Cancel safe.
    pub async fn next(&mut self) -> Result<Value, Failure> {
        match self.unread.pop_front() {
            Some(message) => Ok(message),
            None => self.receive().await,
        }
    }

    async fn receive(&mut self) -> Result<Value, Failure> {
        loop {
            if let Piece::Message(message) = self.pipes.next(is_awaited).await? {
                return Ok(message);
            }
        }
    }

    /// Has these read again, ahead of all else.
    pub fn put_back(&mut self, messages: Vec<Value>) {
        messages.into_iter().rev().for_each(|message| self.unread.push_front(message));
    }

    /// Returns the id under which Claude will say that it has read the message.
    pub fn say(&mut self, text: &str, images: &[PathBuf]) -> String {
        let id = Uuid::new_v4().to_string();
        let block = |it: Image| json!({"type": "image", "source": {"type": "base64", "media_type": it.media_type, "data": it.base64}});
        let blocks = images.iter().filter_map(|path| Image::read(path)).map(block);
        let content = if images.is_empty() {
            json!(text)
        } else {
            blocks.chain([json!({"type": "text", "text": text})]).collect()
        };
        self.pipes.send(&json!({"type": "user", "uuid": id, "message": {"role": "user", "content": content}}));
        id
    }

    pub fn request(&mut self, request: Value) -> String {
        self.requests += 1;
        let id = format!("sayso-{}", self.requests);
        self.pipes.send(&json!({"type": "control_request", "request_id": id, "request": request}));
        id
    }

    /// A request between turns.
    pub async fn call(&mut self, request: Value) -> Result<Value, Failure> {
        let id = self.request(request);
        loop {
            let message = self.receive().await?;
            let response = &message["response"];
            if response["request_id"] != id {
                self.unread.push_back(message);
            } else if response["subtype"] == "success" {
                return Ok(response["response"].clone());
            } else {
                return Err(explained(text(&response["error"]), FailureKind::Other));
            }
        }
    }

    /// A request that an older Claude may refuse, which then gives null.
    pub async fn attempt(&mut self, request: Value) -> Result<Value, Failure> {
        match self.call(request).await {
            Err(Failure { kind: FailureKind::Other, .. }) => Ok(Value::Null),
            result => result,
        }
    }

    pub fn respond(&mut self, id: &str, response: Value) {
        let response = json!({"subtype": "success", "request_id": id, "response": response});
        self.pipes.send(&json!({"type": "control_response", "response": response}));
    }

    pub fn decline(&mut self, id: &str) {
        let response = json!({"subtype": "error", "request_id": id, "error": "not supported"});
        self.pipes.send(&json!({"type": "control_response", "response": response}));
    }
}

fn is_awaited(opening: &str) -> bool {
    ["control_request", "control_response", "result"]
        .iter()
        .any(|kind| opening.contains(&format!(r#""type":"{kind}""#)))
}
