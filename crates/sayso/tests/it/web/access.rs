//! Who is let in, and within which limits.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::Arc;

use rustls::crypto::CryptoProvider;
use serde_json::json;
use tokio_tungstenite::tungstenite::Message;

use super::socket::Socket;
use super::{NO_MODELS, Served};
use crate::desk::{Desk, assert_has, eventually};

/// The whole response, in lower case.
fn get(mut stream: impl Read + Write, path: &str, host: &str) -> String {
    write!(stream, "GET {path} HTTP/1.1\r\nHost: {host}\r\n\r\n").unwrap();
    let mut response = Vec::new();
    let _ = stream.read_to_end(&mut response);
    String::from_utf8_lossy(&response).to_lowercase()
}

fn connect(served: &Served) -> TcpStream {
    TcpStream::connect(("127.0.0.1", served.port)).unwrap()
}

#[test]
fn a_missing_token_a_foreign_origin_and_a_foreign_host_are_refused() {
    let desk = Desk::new(NO_MODELS);
    let served = Served::start(&desk);
    let (right, own) = (format!("sayso, token.{}", served.token), format!("http://127.0.0.1:{}", served.port));
    let status = |protocols: &str, header: (&'static str, &str)| {
        Socket::open(&served, "tab=1", &[("sec-websocket-protocol", protocols), header]).err()
    };
    for wrong in ["sayso", "sayso, token.", "sayso, token.0123456789abcdef0123456789abcdef"] {
        assert_eq!(status(wrong, ("origin", &own)), Some(401), "{wrong}");
    }
    for foreign in ["https://example.com", "http://127.0.0.1:1", "null"] {
        assert_eq!(status(&right, ("origin", foreign)), Some(403), "{foreign}");
    }
    assert_eq!(status(&right, ("host", "example.com")), Some(403));
    assert_has(get(connect(&served), "/", "example.com"), "403 forbidden");
    assert_has(get(connect(&served), "/access", "localhost"), "401 unauthorized");
    assert_has(get(connect(&served), "/../config.toml", "localhost"), "404 not found");
    let page = get(connect(&served), "/", "localhost");
    assert_has(&page, "content-security-policy: default-src 'none'; script-src 'self';");
    assert!(!page.contains(&served.token) && served.events().is_empty(), "a room was opened, or the token shown");
    assert_eq!(status(&right, ("origin", &own)), None);
}

#[test]
fn the_token_is_kept_until_a_new_one_is_asked_for() {
    let desk = Desk::new(NO_MODELS);
    let first = Served::start(&desk).token.clone();
    assert_eq!(Served::start(&desk).token, first);
    let renewed = Served::with(&desk, desk.command(&["serve", "--listen", "0", "--new-token"])).token.clone();
    assert_ne!(renewed, first);
    assert_eq!(Served::start(&desk).token, renewed);
}

#[test]
fn a_mistake_in_the_flags_is_named_before_anything_starts() {
    let desk = Desk::new(NO_MODELS);
    let served = Served::start(&desk);
    fs::write(desk.project.join("notes.pem"), "not a certificate").unwrap();
    for (flags, named) in [
        (&["--listen", &served.port.to_string()][..], "Name another address or port"),
        (&["--listen", "box"], "expected an IP address"),
        (&["--proxy", "http://box.example"], "https address"),
        (&["--cert", "notes.pem"], "--key"),
        (&["--listen", "0", "--cert", "notes.pem", "--key", "notes.pem"], "holds no certificate"),
    ] {
        assert_has(desk.complaint(&[&["serve"], flags].concat()), named);
    }
}

#[test]
fn the_users_certificate_is_served_and_nothing_goes_out_unencrypted() {
    let desk = Desk::new(NO_MODELS);
    let own = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
    // As an editor on Windows saves them.
    let save = |name, pem: String| fs::write(desk.project.join(name), format!("\u{feff}{}", pem.replace('\n', "\r\n")));
    save("cert.pem", own.cert.pem()).and(save("key.pem", own.signing_key.serialize_pem())).unwrap();
    let served =
        Served::with(&desk, desk.command(&["serve", "--listen", "0", "--cert", "cert.pem", "--key", "key.pem"]));
    assert_has(&served.printed, "https://127.0.0.1:");

    let mut roots = rustls::RootCertStore::empty();
    roots.add(own.cert.der().clone()).unwrap();
    sayso_http::install_tls_provider();
    let builder = rustls::ClientConfig::builder_with_provider(CryptoProvider::get_default().unwrap().clone());
    let config = builder.with_safe_default_protocol_versions().unwrap().with_root_certificates(roots);
    let client = rustls::ClientConnection::new(Arc::new(config.with_no_client_auth()), "localhost".try_into().unwrap());
    assert_has(get(rustls::StreamOwned::new(client.unwrap(), connect(&served)), "/", "localhost"), "<title>sayso");
    let (mut plain, mut response) = (connect(&served), Vec::new());
    let _ = plain.write_all(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n").and(plain.read_to_end(&mut response));
    assert!(!response.starts_with(b"HTTP"));
}

#[test]
fn behind_a_proxy_its_origin_is_let_in_and_secrets_stay_here() {
    let desk = Desk::new(NO_MODELS);
    let key = format!("sk-ant-api03-{}", "aB3dE5".repeat(8));
    desk.script(json!({"say": format!("The key is {key} and it works.")}));
    let served = Served::with(&desk, desk.command(&["serve", "--listen", "0", "--proxy", "https://box.example"]));
    assert!(served.printed.contains("https://box.example/#token=") && served.printed.contains('█'));
    let protocols = format!("sayso, token.{}", served.token);
    let headers = [("sec-websocket-protocol", &*protocols), ("origin", "https://box.example"), ("host", "box.example")];
    let mut socket = Socket::open(&served, "tab=1", &headers).unwrap();
    socket.type_in(1, "what is the key?");
    let answer = socket.nth("answer", 0).to_string();
    assert!(answer.contains("it works") && !answer.contains("aB3dE5aB3dE5"), "{answer}");
}

#[test]
fn a_page_that_goes_over_a_limit_is_dropped_and_the_room_goes_on() {
    let desk = Desk::new(NO_MODELS);
    let served = Served::start(&desk);
    let is_dropped = |messages: Vec<Message>| {
        let mut socket = Socket::join(&served, "tab=1");
        let _ = messages.into_iter().try_for_each(|message| socket.raw.send(message).map_err(drop));
        // A page that is not dropped gets a beat every ten seconds.
        std::iter::from_fn(|| socket.next()).filter(|message| message["type"] == "beat").nth(6).is_none()
    };
    let padded = json!({"type": "beat", "padding": "x".repeat(1 << 20)});
    assert!(is_dropped(vec![Message::text(padded.to_string())]));
    assert!(is_dropped(vec![Message::text(r#"{"type":"beat"}"#); 5_000]));
    assert!(is_dropped(vec![Message::binary(vec![0; 644]); 20_000]));
    assert!(is_dropped(vec![Message::text("not JSON")]));

    let protocols = format!("sayso, token.{}", served.token);
    let open = || Socket::open(&served, "tab=2", &[("sec-websocket-protocol", &protocols)]);
    let mut pages: Vec<_> = (0..32).map(|_| eventually("a place", || open().ok())).collect();
    assert_eq!(open().err(), Some(503));
    pages[0].expect("caught_up");
    pages[0].type_in(1, &"x".repeat(100_001));
    pages[0].type_in(2, "fix the parser");
    pages[0].nth("answer", 0);
    assert_eq!(desk.received("prompt").len(), 1);
}

#[test]
fn a_file_that_is_given_the_link_is_made_private() {
    use std::os::unix::fs::PermissionsExt;
    let desk = Desk::new(NO_MODELS);
    let _served = Served::start(&desk);
    assert_eq!(desk.root.join("printed").metadata().unwrap().permissions().mode() & 0o077, 0);
}
