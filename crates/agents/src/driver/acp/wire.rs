//! Reads an agent's messages as the types of ACP's schema.
//!
//! The schema refuses a whole message, or drops an item of a list, for one missing field. That would lose a question or
//! hide a file from it, so each reader first fills in what sayso can do without.

use agent_client_protocol_schema::v1::{
    ContentBlock, ContentChunk, InitializeResponse, ListSessionsResponse, LoadSessionResponse, Meta, PermissionOption,
    SessionInfo, SessionUpdate, StopReason, ToolCallUpdate, Usage,
};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::driver::{items, text};

/// The method that goes with [`Models`].
pub(super) const SET_MODEL: &str = "session/set_model";

/// The schema has no such list, but Gemini and Hermes offer their models in no other way.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Models {
    pub current_model_id: String,
    pub available_models: Vec<Model>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Model {
    pub id: Option<String>,
    pub model_id: String,
    pub name: String,
}

pub(super) fn introduction(result: Value) -> Option<InitializeResponse> {
    read(result, &json!({"protocolVersion": 1, "agentInfo": {"name": "", "version": ""}}))
}

pub(super) fn sessions(result: Value) -> Vec<SessionInfo> {
    read::<ListSessionsResponse>(result, &json!({})).map(|list| list.sessions).unwrap_or_default()
}

/// A session's modes and options, from the result of opening it, loading it or setting an option.
pub(super) fn settings(result: Value) -> LoadSessionResponse {
    let blank = json!({"modes": {"currentModeId": "", "availableModes": [{"name": ""}]}, "configOptions": options()});
    read(result, &blank).unwrap_or_default()
}

pub(super) fn models(result: &Value) -> Option<Models> {
    read(result["models"].clone(), &json!({"currentModelId": "", "availableModels": [{"modelId": "", "name": ""}]}))
}

/// `None` for a kind of update that the schema does not know.
pub(super) fn update(update: Value) -> Option<SessionUpdate> {
    let blank = match text(&update["sessionUpdate"]) {
        // As a whole call, it would have defaults in place of what a permission request has already said.
        "tool_call" | "tool_call_update" => return Some(SessionUpdate::ToolCallUpdate(tool_call(update))),
        "agent_message_chunk" | "agent_thought_chunk" => json!({"content": {"type": "text", "text": ""}}),
        "usage_update" => json!({"used": 0, "size": 0}),
        "current_mode_update" => json!({"currentModeId": ""}),
        "config_option_update" => json!({"configOptions": options()}),
        _ => json!({}),
    };
    read(update, &blank)
}

pub(super) fn tool_call(call: Value) -> ToolCallUpdate {
    let part = json!({"type": "content", "content": {"type": "text"}, "path": "", "newText": ""});
    let call = read(call, &json!({"toolCallId": "", "content": [part]}));
    call.unwrap_or_else(|| ToolCallUpdate::new("", Default::default()))
}

/// The answers that a permission request offers. One of an unknown kind costs none of the others.
pub(super) fn permission_options(request: &Value) -> Vec<PermissionOption> {
    let blank = json!({"optionId": "", "name": ""});
    items(&request["options"]).iter().filter_map(|option| read(option.clone(), &blank)).collect()
}

pub(super) fn stop_reason(result: &Value) -> Option<StopReason> {
    read(result["stopReason"].clone(), &Value::Null)
}

pub(super) fn usage(result: &Value) -> Option<Usage> {
    let usage = result.get("usage").filter(|usage| usage.is_object())?;
    read(usage.clone(), &json!({"totalTokens": 0, "inputTokens": 0, "outputTokens": 0}))
}

pub(super) fn text_of(block: &ContentBlock) -> Option<&str> {
    match block {
        ContentBlock::Text(content) => Some(&content.text),
        _ => None,
    }
}

pub(super) fn words_of(chunk: &ContentChunk) -> &str {
    text_of(&chunk.content).unwrap_or_default()
}

/// What an agent has added to a message under `key`.
pub(super) fn meta<'a>(meta: &'a Option<Meta>, key: &str) -> &'a Value {
    meta.as_ref().and_then(|meta| meta.get(key)).unwrap_or(&Value::Null)
}

/// An option's values may come in groups.
fn options() -> Value {
    let value_or_group = json!({"name": "", "group": "", "options": [{"name": ""}]});
    json!([{"name": "", "type": "select", "currentValue": "", "options": [value_or_group]}])
}

fn read<T: DeserializeOwned>(mut message: Value, blank: &Value) -> Option<T> {
    fill_in(&mut message, blank);
    serde_json::from_value(message).inspect_err(|error| tracing::debug!("not understood over ACP: {error}")).ok()
}

/// Takes from `blank` whatever `value` lacks, or has as another type. A list in `blank` holds the blank for each item,
/// and is not itself filled in: an empty list would replace the one that an earlier message gave.
fn fill_in(value: &mut Value, blank: &Value) {
    match blank {
        Value::Object(blanks) => {
            if !value.is_object() {
                *value = json!({});
            }
            for (key, blank) in blanks {
                fill_in(&mut value[key], blank);
            }
        }
        Value::Array(each) => {
            for item in value.as_array_mut().into_iter().flatten() {
                fill_in(item, &each[0]);
            }
        }
        Value::String(_) if value.is_number() => *value = value.to_string().into(),
        Value::String(_) if !value.is_string() => *value = blank.clone(),
        Value::Number(_) if !value.is_u64() => *value = blank.clone(),
        _ => {}
    }
}
