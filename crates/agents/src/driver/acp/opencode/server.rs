//! A client for the HTTP server that OpenCode runs beside ACP. It is on loopback, and needs a password of ours.

use std::net::{Ipv4Addr, TcpListener};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper::header::{AUTHORIZATION, CONTENT_TYPE, HOST};
use hyper::{Method, Request};
use hyper_util::rt::TokioIo;
use sayso_core::agent::{Failure, FailureKind};
use serde_json::Value;
use tokio::net::TcpStream;
use tokio::task::JoinHandle;

use crate::driver::acp::launch::{Launch, flag_value, unprepared};
use crate::failure::failure;
use crate::roster::Agent;

const USER: &str = "sayso";
/// The longest real events are tool results that hold an image.
const EVENT_LIMIT: usize = 64 << 20;

#[derive(Clone)]
pub(super) struct Server {
    port: u16,
    password: String,
}

pub(super) struct Events {
    body: Incoming,
    unread: Vec<u8>,
    /// How much of that is known to hold no line end.
    searched: usize,
}

impl Server {
    /// Chooses where the server is to listen, and adds that to the launch.
    pub fn plan(agent: &Agent, launch: &mut Launch) -> Result<Self, Failure> {
        let given = flag_value(agent, "--port").and_then(|port| port.parse().ok());
        let free = || TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr().map(|address| address.port());
        let port = given.map_or_else(free, Ok).map_err(unprepared)?;
        let flags = [("--port", port.to_string()), ("--hostname", Ipv4Addr::LOCALHOST.to_string())];
        let missing = flags.iter().filter(|(flag, _)| flag_value(agent, flag).is_none());
        launch.flags.extend(missing.map(|(flag, value)| format!("{flag}={value}")));
        let password = uuid::Uuid::new_v4().simple().to_string();
        launch.env.extend([("OPENCODE_SERVER_USERNAME", USER.into()), ("OPENCODE_SERVER_PASSWORD", password.clone())]);
        Ok(Self { port, password })
    }

    pub async fn get(&self, path: &str) -> Result<Value, Failure> {
        let body = self.send(Method::GET, path, String::new()).await?.collect().await.map_err(lost)?;
        serde_json::from_slice(&body.to_bytes()).map_err(lost)
    }

    /// Unlike ACP's cancel, this tells when it is through.
    pub fn abort(&self, session: &str) -> JoinHandle<()> {
        self.post(format!("/session/{session}/abort"), &serde_json::json!({}))
    }

    /// Does not wait. What comes of it shows in the events.
    pub fn post(&self, path: String, body: &Value) -> JoinHandle<()> {
        let (server, body) = (self.clone(), body.to_string());
        tokio::spawn(async move {
            if let Err(failure) = server.send(Method::POST, &path, body).await {
                tracing::debug!(failure.detail, path, "OpenCode did not take a request");
            }
        })
    }

    pub async fn events(&self) -> Result<Events, Failure> {
        let body = self.send(Method::GET, "/global/event", String::new()).await?;
        let mut events = Events { body, unread: Vec::new(), searched: 0 };
        // Its greeting, after which nothing is missed.
        events.next().await?;
        Ok(events)
    }

    async fn send(&self, method: Method, path: &str, body: String) -> Result<Incoming, Failure> {
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).await.map_err(lost)?;
        let (mut sender, connection) =
            hyper::client::conn::http1::handshake(TokioIo::new(stream)).await.map_err(lost)?;
        tokio::spawn(connection);
        let request = Request::builder()
            .method(method)
            .uri(path)
            .header(HOST, format!("{}:{}", Ipv4Addr::LOCALHOST, self.port))
            .header(AUTHORIZATION, format!("Basic {}", BASE64_STANDARD.encode(format!("{USER}:{}", self.password))))
            .header(CONTENT_TYPE, "application/json");
        let response = sender.send_request(request.body(body).map_err(lost)?).await.map_err(lost)?;
        if response.status().is_success() { Ok(response.into_body()) } else { Err(lost(response.status())) }
    }
}

impl Events {
    /// Cancel safe.
    pub async fn next(&mut self) -> Result<Value, Failure> {
        loop {
            while let Some(length) = self.unread[self.searched..].iter().position(|&byte| byte == b'\n') {
                let line: Vec<u8> = self.unread.drain(..=std::mem::take(&mut self.searched) + length).collect();
                if let Some(Ok(Value::Object(mut event))) = line.strip_prefix(b"data:").map(serde_json::from_slice) {
                    return Ok(event.remove("payload").unwrap_or_default());
                }
            }
            self.searched = self.unread.len();
            if self.searched > EVENT_LIMIT {
                return Err(lost(format!("an event passed {} MiB", EVENT_LIMIT >> 20)));
            }
            let frame = self.body.frame().await.ok_or_else(|| lost("its events ended"))?.map_err(lost)?;
            self.unread.extend(frame.into_data().unwrap_or_default());
        }
    }
}

fn lost(reason: impl std::fmt::Display) -> Failure {
    failure(FailureKind::Crashed, format!("lost touch with OpenCode's server: {reason}"))
}
