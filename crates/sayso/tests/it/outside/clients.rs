//! The rules that all requests share.

use serde_json::json;

use super::fake::Fake;
use crate::desk::{Desk, assert_has};

const SPEECH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../bench/requests/short_1.wav");

#[test]
fn speech_and_downloads_for_this_machine_go_to_no_proxy() {
    let (desk, proxy) = (Desk::bare(), Fake::new(|_| (502, json!({}))));
    let run = |arguments: &[&str], hub: &str| {
        let mut command = desk.command(arguments);
        command.env("HTTP_PROXY", &proxy.url).env("ALL_PROXY", &proxy.url);
        command.env("HF_ENDPOINT", hub).env("SAYSO_MODELS", desk.root.join("models")).output().unwrap()
    };
    let hub = Fake::new(|_| (404, json!({})));
    run(&["transcribe", SPEECH], &hub.url);
    assert!(!hub.calls().is_empty());

    let server = Fake::new(|_| (200, json!({"text": "Run the tests."})));
    desk.configure(&format!("[speech.server]\nurl = '{}'\nmodel = 'large'\n", server.url));
    assert_eq!(run(&["transcribe", SPEECH], &hub.url).stdout, b"Run the tests.\n");
    assert!(proxy.calls().is_empty());
}

#[test]
fn a_voice_server_is_sent_no_key_nor_a_secret_that_only_the_environment_names() {
    let (desk, server) = (Desk::bare(), Fake::new(|_| (500, json!({}))));
    desk.configure(&format!("[speech.voices]\nen = 'mine'\n[voices.mine]\nurl = '{}'\n", server.url));
    let text = format!("Use ghp_{} or quince42 there.", "quince".repeat(6));
    desk.command(&["say", "-o", "out.wav", &text]).env("SHOP_DB_PASSWORD", "quince42").output().unwrap();
    assert_has(server.call(0).json["input"].as_str().unwrap(), "Use redacted or redacted there.");
}

#[test]
fn transcribe_says_where_a_server_heard_what_it_could_not_write() {
    let (desk, server) = (Desk::bare(), Fake::new(|_| (200, json!({"text": "Delete *.log now. (inaudible)"}))));
    desk.configure(&format!("[speech.server]\nurl = '{}'\nmodel = 'large'\n", server.url));
    let output = desk.run(&["transcribe", SPEECH]);
    assert!(output.status.success() && output.stdout == b"Delete *.log now.\n");
    assert_has(String::from_utf8(output.stderr).unwrap(), "words may be missing between 0 s and");
}
