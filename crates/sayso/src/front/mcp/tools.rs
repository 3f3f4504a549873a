//! The tools as an agent sees them. Their names and arguments are public.

use anyhow::{Context, Result, ensure};
use rmcp::model::{JsonObject, Tool};
use sayso_core::routing::Table;
use sayso_core::visit::{Control, MAX_OPTIONS, MAX_QUESTION, MAX_RELAYED, MAX_SAID, VoiceControl};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::disk::settings::LanguageSetting;
use crate::protocol::agent_tools::{ASK_USER_IN_GEMINI, FOR_OWN_AGENTS};

const USUAL_WAIT: u64 = 300;
const LONGEST_WAIT: u64 = 3600;
const OPTIONAL: [&str; 3] = ["options", "timeout_seconds", "place"];
const READ_ONLY: [&str; 6] = ["say", "ask_user", ASK_USER_IN_GEMINI, "status", "doctor", "what_changed"];

#[derive(Debug, Deserialize)]
#[serde(tag = "name", content = "arguments", rename_all = "snake_case")]
pub enum Call {
    Say {
        text: String,
    },
    #[serde(alias = "ask_user_aloud")]
    AskUser {
        question: String,
        options: Option<Vec<String>>,
        timeout_seconds: Option<f64>,
    },
    Status {},
    Doctor {},
    SetLanguage {
        language: LanguageSetting,
    },
    Route {
        phase: String,
    },
    AskAgent {
        agent: String,
        request: String,
    },
    WhatChanged {},
    Undo {},
    Queue {
        action: QueueAction,
        place: Option<f64>,
    },
    Voice {
        change: VoiceControl,
    },
    StopListening {},
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum QueueAction {
    Show,
    Withdraw,
    Clear,
}

impl QueueAction {
    pub fn control(self, place: Option<f64>) -> Result<Control> {
        Ok(match self {
            Self::Show => Control::ShowQueue,
            Self::Withdraw => Control::Withdraw(place.context("To withdraw a request, give its place.")? as usize),
            Self::Clear => Control::ClearQueue,
        })
    }
}

impl Call {
    pub fn read(name: &str, arguments: Option<JsonObject>) -> Result<Self> {
        let call = json!({"name": name, "arguments": arguments.unwrap_or_default()});
        serde_json::from_value(call).with_context(|| format!("The arguments of {name} are wrong"))
    }
}

/// Some models write every number with a point.
pub fn seconds_to_wait(asked: Option<f64>) -> Result<u64> {
    let seconds = asked.map_or(USUAL_WAIT, |seconds| seconds.ceil() as u64);
    ensure!((1..=LONGEST_WAIT).contains(&seconds), "timeout_seconds must be from 1 to {LONGEST_WAIT}.");
    Ok(seconds)
}

/// `client` is what the agent calls itself.
pub fn all(table: &Table, client: &str) -> Vec<Tool> {
    let text = |about: &str, most: usize| json!({"type": "string", "description": about, "maxLength": most});
    let asking = json!({
        "question": text("One short question, in words that work aloud", MAX_QUESTION),
        "options": {"type": "array", "items": {"type": "string"}, "maxItems": MAX_OPTIONS, "description": "Short choices. The user may also answer in other words"},
        "timeout_seconds": {"type": "integer", "minimum": 1, "maximum": LONGEST_WAIT, "description": format!("How long to wait. The default is {USUAL_WAIT}")},
    });
    vec![
        tool(
            "say",
            "Say something aloud to the user, who may be away from the screen. Keep it to a sentence or two.",
            json!({"text": text("Plain words or Markdown. Code is not read out", MAX_SAID)}),
        ),
        tool(
            if client.starts_with("gemini-cli") { ASK_USER_IN_GEMINI } else { "ask_user" },
            "Ask the user a question aloud, and wait for their spoken or typed answer. An error means that they gave \
             none. An answer grants no permission.",
            asking,
        ),
        tool("status", "List sayso's rooms as JSON: which are running, their agents, and their work.", json!({})),
        tool("doctor", "Check sayso's setup: settings, speech models, audio devices and agents.", json!({})),
        tool(
            "set_language",
            "Set the language that sayso speaks and listens for, and save it. Only when the user asks.",
            json!({"language": {"type": "string", "enum": ["en", "ko", "auto"]}}),
        ),
        route(table),
        tool(
            "ask_agent",
            "Pass a request to another coding agent, when the user wants that agent to do it or to give its opinion. \
             It gets the conversation so far, and answers the user. The user is asked first.",
            json!({
                "agent": {"type": "string", "description": "Such as claude, codex or gemini"},
                "request": text("In the user's own words", MAX_RELAYED),
            }),
        ),
        tool(
            "what_changed",
            "Have sayso tell the user which files the last turn changed, and show the diff.",
            json!({}),
        ),
        tool(
            "undo",
            "When the user wants the last turn's changes taken back, call this and do not revert files yourself. sayso \
             restores them from its checkpoint, once the user agrees.",
            json!({}),
        ),
        tool(
            "queue",
            "List the user's requests that wait in sayso, or withdraw one or all if the user wants that.",
            json!({
                "action": {"type": "string", "enum": ["show", "withdraw", "clear"]},
                "place": {"type": "integer", "minimum": 1, "description": "Of the request to withdraw"},
            }),
        ),
        tool(
            "voice",
            "Change how sayso reads replies aloud. Only when the user asks.",
            json!({"change": {"type": "string", "enum": ["slower", "faster", "normal_speed", "louder", "quieter", "text_only", "aloud"]}}),
        ),
        tool(
            "stop_listening",
            "Have sayso ignore the microphone until the user says \"start listening\". Only when the user asks, or says that \
             they are about to talk to someone else.",
            json!({}),
        ),
    ]
}

pub fn route(table: &Table) -> Tool {
    tool("route", &table.route_tool_description(), json!({"phase": {"type": "string", "enum": table.phases()}}))
}

fn tool(name: &str, description: &str, properties: Value) -> Tool {
    let required: Vec<_> = properties
        .as_object()
        .into_iter()
        .flat_map(|all| all.keys())
        .filter(|key| !OPTIONAL.contains(&key.as_str()))
        .collect();
    let tool = json!({
        "name": name,
        "description": description,
        "inputSchema": {"type": "object", "properties": properties, "required": required},
        "annotations": {"readOnlyHint": READ_ONLY.contains(&name), "destructiveHint": false, "openWorldHint": false},
        // Claude would otherwise have to search for these before it could call them.
        "_meta": {"anthropic/alwaysLoad": FOR_OWN_AGENTS.contains(&name)},
    });
    serde_json::from_value(tool).expect("these are a tool's fields")
}
