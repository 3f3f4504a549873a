//! The HTTP API.

use std::time::{Duration, Instant};

use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use super::gateway::{channels, user};
use super::{GUILD, OWNER, Shared, World, bot_with};

/// Longer than twilight waits unless it is told to.
const SLOW_UPLOAD: Duration = Duration::from_secs(11);
const LIMITED_FOR: Duration = Duration::from_millis(400);

#[derive(Debug, Clone)]
pub struct Posted {
    pub id: u64,
    pub bot: u64,
    pub channel: u64,
    pub body: Value,
    pub file: Option<String>,
}

impl Posted {
    pub fn text(&self) -> &str {
        self.body["content"].as_str().unwrap_or_default()
    }

    pub fn buttons(&self) -> Vec<Value> {
        let rows = self.body["components"].as_array().into_iter().flatten();
        rows.flat_map(|row| row["components"].as_array().unwrap().clone()).collect()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    RouteLimit,
    GlobalLimit,
    /// The message is posted, and a proxy loses the answer.
    AnswerLost,
    /// Waits for a message with a file, as the permission to attach one is missing.
    Forbidden,
    /// Waits for a message with a file too.
    SlowUpload,
}

pub(super) async fn handle(
    State(world): State<Shared>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: String,
) -> Response {
    let header = |name| headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let path: Vec<_> = uri.path().trim_start_matches("/api/v10/").split('/').collect();
    let (body, file) = match header("content-type").split_once("boundary=") {
        Some((_, boundary)) => {
            let boundary = format!("\r\n--{boundary}");
            let mut parts = body.split(&boundary).filter_map(|part| Some(part.split_once("\r\n\r\n")?.1));
            (serde_json::from_str(parts.next().unwrap()).unwrap(), parts.next().map(str::to_owned))
        }
        None => (serde_json::from_str(&body).unwrap_or(Value::Null), None),
    };
    let is_signed_by_path = matches!(path[0], "interactions" | "webhooks");
    let Some(bot) = bot_with(header("authorization")).or(is_signed_by_path.then_some(0)) else {
        return refuse(StatusCode::UNAUTHORIZED, "401: Unauthorized");
    };
    if file.is_some() {
        world.lock().uploads += 1;
        let fault = world.lock().faults.pop_front_if(|fault| *fault == Fault::SlowUpload);
        tokio::time::sleep(fault.map_or(Duration::ZERO, |_| SLOW_UPLOAD)).await;
    }
    let mut world = world.lock();
    let mut post = |channel: &str, body: &Value| {
        let message = Posted { id: 0, bot, channel: channel.parse().unwrap(), body: body.clone(), file: file.clone() };
        world.post(message)
    };
    let answer = match (method.as_str(), &path[..]) {
        ("POST", ["channels", channel, "messages"]) => return post(channel, &body),
        ("POST", ["interactions", id, _, "callback"]) if body["type"] == 4 => return post(id, &body["data"]),
        ("PATCH", ["webhooks", _, id, "messages", "@original"]) | ("POST", ["webhooks", _, id]) => {
            return post(id, &body);
        }
        ("POST", ["interactions", _, _, "callback"] | ["channels", _, "typing"]) => {
            return StatusCode::NO_CONTENT.into_response();
        }
        ("PATCH", ["channels", _, "messages", id]) => {
            world.check(&body);
            let message = world.posted.iter_mut().find(|message| message.id.to_string() == *id).unwrap();
            message.body.as_object_mut().unwrap().extend(body.as_object().unwrap().clone());
            json!({"id": id})
        }
        ("PUT", ["applications", _, "guilds", _, "commands"]) => {
            world.commands = body.clone();
            body
        }
        ("GET", ["applications", "@me"]) => {
            json!({"id": bot.to_string(), "name": "Helper", "owner": user(OWNER), "team": null, "flags": 1 << 19})
        }
        ("GET", ["gateway", "bot"]) => json!({
            "url": format!("ws://{}", world.http), "shards": 1,
            "session_start_limit": {"total": 1000, "remaining": 999, "reset_after": 0, "max_concurrency": 1},
        }),
        ("GET", ["users", "@me", "guilds"]) => json!([{"id": GUILD.to_string(), "name": "Workshop"}]),
        ("GET", ["users", id]) if id.starts_with("40") => user(id.parse().unwrap()),
        ("GET", ["guilds", _, "channels"]) => channels(),
        _ => return refuse(StatusCode::NOT_FOUND, "404: Not Found"),
    };
    Json(answer).into_response()
}

impl World {
    fn post(&mut self, mut message: Posted) -> Response {
        self.check(&message.body);
        if self.limited_until.take().is_some_and(|until| Instant::now() < until) {
            self.offences.push("a retry came before the rate limit had passed".to_owned());
        }
        let needs_file = |fault: &Fault| matches!(fault, Fault::Forbidden | Fault::SlowUpload);
        let fault = self.faults.pop_front_if(|fault| !needs_file(fault) || message.file.is_some());
        match fault {
            Some(Fault::RouteLimit) => return self.limit("user"),
            Some(Fault::GlobalLimit) => return self.limit("global"),
            Some(Fault::Forbidden) => return refuse(StatusCode::FORBIDDEN, "Missing Permissions"),
            Some(Fault::AnswerLost | Fault::SlowUpload) | None => {}
        }
        let is_lost = fault.is_some() || (self.loses_answers_to_questions && !message.buttons().is_empty());
        let answer = |id: u64| match is_lost {
            true => (StatusCode::BAD_GATEWAY, "<html>").into_response(),
            false => Json(json!({"id": id.to_string()})).into_response(),
        };
        let is_repeat =
            |old: &&Posted| message.body["enforce_nonce"] == true && old.body["nonce"] == message.body["nonce"];
        if let Some(old) = self.posted.iter().find(is_repeat) {
            return answer(old.id);
        }
        message.id = self.new_id();
        // A bot is sent its own messages like anyone's.
        if message.bot != 0 {
            self.deliver(message.id, message.bot, message.channel, message.text());
        }
        let answer = answer(message.id);
        self.posted.push(message);
        answer
    }

    fn limit(&mut self, scope: &str) -> Response {
        self.limited_until = Some(Instant::now() + LIMITED_FOR);
        let seconds = LIMITED_FOR.as_secs_f64();
        let headers = [
            ("retry-after", "1"),
            ("x-ratelimit-scope", scope),
            ("x-ratelimit-bucket", "messages"),
            ("x-ratelimit-limit", "5"),
            ("x-ratelimit-remaining", "0"),
            ("x-ratelimit-reset-after", &seconds.to_string()),
        ];
        let body =
            json!({"message": "You are being rate limited.", "retry_after": seconds, "global": scope == "global"});
        (StatusCode::TOO_MANY_REQUESTS, headers, Json(body)).into_response()
    }

    fn check(&mut self, body: &Value) {
        let text = body["content"].as_str().unwrap_or_default();
        let fits = !text.trim().is_empty() && text.encode_utf16().count() <= 2000;
        let nonce_fits = body["nonce"].as_str().is_none_or(|nonce| nonce.len() <= 25);
        if !fits || !nonce_fits || body["allowed_mentions"] != json!({"parse": []}) {
            self.offences.push(body.to_string());
        }
    }
}

fn refuse(status: StatusCode, message: &str) -> Response {
    (status, Json(json!({"message": message, "code": 0}))).into_response()
}
