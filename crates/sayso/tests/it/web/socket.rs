//! A page's socket with no browser, for what a browser cannot be made to do.

use std::net::TcpStream;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::{self, HandshakeError, Message, WebSocket};

use super::Served;

const PATIENCE: Duration = Duration::from_secs(120);

pub struct Socket {
    pub raw: WebSocket<TcpStream>,
    /// Every event that has come.
    pub events: Vec<Value>,
    /// The frames of sound that have come.
    pub sound: Vec<Vec<u8>>,
    /// While set, each frame is played as it comes, and comes back through the microphone.
    pub plays: bool,
    played: usize,
    /// As its query names it.
    tab: String,
}

impl Socket {
    /// Returns once it has caught up.
    pub fn join(served: &Served, query: &str) -> Self {
        let protocols = format!("sayso, token.{}", served.token);
        let mut socket = Self::open(served, query, &[("sec-websocket-protocol", &protocols)]).unwrap();
        socket.expect("caught_up");
        socket
    }

    /// The HTTP status if it is refused.
    pub fn open(served: &Served, query: &str, headers: &[(&'static str, &str)]) -> Result<Self, u16> {
        let mut request = format!("ws://127.0.0.1:{}/socket?{query}", served.port).into_client_request().unwrap();
        for (name, value) in headers {
            request.headers_mut().insert(*name, value.parse().unwrap());
        }
        let stream = TcpStream::connect(("127.0.0.1", served.port)).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        match tungstenite::client(request, stream) {
            Ok((raw, _)) => Ok(Self {
                raw,
                events: Vec::new(),
                sound: Vec::new(),
                plays: false,
                played: 0,
                tab: query.split('&').next().unwrap().to_owned(),
            }),
            Err(HandshakeError::Failure(tungstenite::Error::Http(response))) => Err(response.status().as_u16()),
            Err(error) => panic!("{error}"),
        }
    }

    pub fn send(&mut self, message: Value) {
        self.raw.send(Message::text(message.to_string())).unwrap();
    }

    /// Types with no question on screen.
    pub fn type_in(&mut self, serial: u64, text: &str) {
        self.deliver(serial, json!({"type": "typed", "text": text, "age_ms": 0}));
    }

    pub fn command(&mut self, serial: u64, command: Value) {
        self.deliver(serial, json!({"type": "command", "command": command}));
    }

    /// The same tab and `serial` make the same message.
    pub fn deliver(&mut self, serial: u64, message: Value) {
        self.send(json!({"type": "message", "id": format!("{} {serial}", self.tab), "message": message}));
    }

    /// The next message of this type.
    pub fn expect(&mut self, kind: &str) -> Value {
        self.until(kind, |_, message| (message["type"] == kind).then(|| message.clone()))
    }

    /// The event of this type that has this index among its like.
    pub fn nth(&mut self, kind: &str, index: usize) -> Value {
        let find = |socket: &Self| socket.events.iter().filter(|event| event["type"] == kind).nth(index).cloned();
        find(self).unwrap_or_else(|| self.until(kind, |socket, _| find(socket)))
    }

    /// `found` sees each message, and `null` for each frame of sound.
    pub fn until<T>(&mut self, what: &str, found: impl Fn(&Self, &Value) -> Option<T>) -> T {
        let deadline = Instant::now() + PATIENCE;
        while Instant::now() < deadline {
            let message = self.next().unwrap_or_else(|| panic!("it closed before {what}: {:#?}", self.events));
            if let Some(found) = found(self, &message) {
                return found;
            }
        }
        panic!("no {what} came: {:#?}", self.events);
    }

    /// `None` once it has closed.
    pub fn next(&mut self) -> Option<Value> {
        let message = match self.raw.read().ok()? {
            Message::Text(text) => serde_json::from_str(&text).unwrap(),
            Message::Binary(frame) => {
                self.sound.push(frame.into());
                if self.plays {
                    self.report_played();
                }
                Value::Null
            }
            _ => return None,
        };
        self.events.extend(message["events"].as_array().into_iter().flatten().cloned());
        if message["type"] == "beat" {
            let _ = self.raw.send(Message::text(message.to_string()));
            self.report_played();
        }
        Some(message)
    }

    /// Sends a frame of the microphone.
    pub fn report_played(&mut self) {
        let mut input = vec![0; 640];
        if let Some(frame) = self.sound[self.played..].last().filter(|_| self.plays) {
            // Two samples of every three make 24 kHz into 16.
            input = frame.chunks(6).flat_map(|three| &three[..4]).copied().collect();
            self.played = self.sound.len();
        }
        let count = u32::try_from(self.played).unwrap().to_le_bytes();
        let _ = self.raw.send(Message::binary([&count[..], &input].concat()));
    }
}
