//! A web service on loopback, which keeps what it was sent and can be told to fail.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use axum::body::Bytes;
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use serde_json::Value;
use tokio::runtime::Runtime;

use crate::desk::eventually;

/// A status and a body. A body that is a string goes as it is.
pub type Reply = (u16, Value);
pub const NEVER: Reply = (0, Value::Null);

pub struct Fake {
    pub url: String,
    state: Arc<Mutex<(Vec<Call>, VecDeque<Reply>)>>,
    _runtime: Runtime,
}

#[derive(Clone, Debug)]
pub struct Call {
    /// Such as `POST /search`.
    pub route: String,
    pub headers: HeaderMap,
    /// From the query, or from a form.
    pub fields: HashMap<String, String>,
    pub json: Value,
    pub at: Instant,
}

impl Call {
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    pub fn field(&self, name: &str) -> &str {
        self.fields.get(name).map_or("", String::as_str)
    }
}

impl Fake {
    pub fn new(service: fn(&Call) -> Reply) -> Self {
        let state = Arc::new(Mutex::new((Vec::new(), VecDeque::new())));
        let shared = state.clone();
        let handler = move |method: Method, uri: Uri, headers: HeaderMap, body: Bytes| async move {
            let is_form = headers.get("content-type").is_some_and(|kind| kind == "application/x-www-form-urlencoded");
            let encoded = if is_form { str::from_utf8(&body).unwrap() } else { uri.query().unwrap_or_default() };
            let url = reqwest::Url::parse(&format!("http://localhost/?{encoded}")).unwrap();
            let call = Call {
                route: format!("{method} {}", uri.path()),
                headers,
                fields: url.query_pairs().into_owned().collect(),
                json: serde_json::from_slice(&body).unwrap_or_default(),
                at: Instant::now(),
            };
            let (status, body) = {
                let (calls, planned) = &mut *shared.lock().unwrap();
                calls.push(call.clone());
                planned.pop_front().unwrap_or_else(|| service(&call))
            };
            let Ok(status) = StatusCode::from_u16(status) else { return std::future::pending().await };
            (status, body.as_str().map_or_else(|| body.to_string(), str::to_owned))
        };
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        runtime.spawn(async { axum::serve(listener, axum::Router::new().fallback(handler)).await });
        Self { url, state, _runtime: runtime }
    }

    /// Answers one request so, whatever it is.
    pub fn plan(&self, reply: Reply) {
        self.state.lock().unwrap().1.push_back(reply);
    }

    pub fn calls(&self) -> Vec<Call> {
        self.state.lock().unwrap().0.clone()
    }

    pub fn call(&self, index: usize) -> Call {
        eventually(&format!("request {index}"), || self.calls().get(index).cloned())
    }
}
