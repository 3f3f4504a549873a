//! Each limit takes its stated amount, refuses one more in words that name it, and is in docs/limits.md.

use std::fs;

use serde_json::json;

use crate::desk::{Desk, assert_has};
use crate::devices::without_devices;

/// The first number in the manual's row.
fn stated(what: &str) -> usize {
    let row =
        include_str!("../../../../docs/limits.md").lines().find_map(|row| row.strip_prefix(&format!("| {what} | ")));
    let mut words = row.unwrap_or_else(|| panic!("{what} has no row")).split(' ');
    let number: usize = words.next().unwrap().replace(',', "").parse().unwrap();
    number
        * [("KiB", 1 << 10), ("MiB", 1 << 20)]
            .into_iter()
            .find(|(unit, _)| words.clone().next() == Some(unit))
            .map_or(1, |(_, bytes)| bytes)
}

#[test]
fn an_utterance() {
    let (desk, limit) = (Desk::new(""), stated("An utterance"));
    let mut chat = desk.chat();
    chat.turn(&"a".repeat(limit + 1));
    assert_has(chat.texts("error").concat(), &format!("{limit} bytes"));
    chat.turn(&"a".repeat(limit));
    assert_eq!(desk.received("prompt").len(), 1);
}

#[test]
fn the_queue() {
    let (desk, limit) = (Desk::new(""), stated("Queued requests"));
    desk.script(json!({"work": 600}));
    let mut chat = desk.chat();
    // The first one runs.
    (0..=limit + 1).for_each(|number| chat.type_in(&format!("Explain item {number} of the list")));
    let refusal = chat.expect("error")["message"].clone();
    assert_has(&refusal, &format!("{limit} requests"));
    assert_has(&refusal, &format!("item {}", limit + 1));
}

#[test]
fn a_reply() {
    let desk = Desk::new("");
    let megabytes = stated("An agent's reply") >> 20;
    desk.script(json!({"flood": megabytes + 1}));
    assert_has(desk.complaint(&["ask", "explain the list"]), &format!("{megabytes} M"));
}

#[test]
fn the_files_that_a_user_writes() {
    for name in ["config.toml", "credentials.toml"] {
        let (desk, limit) = (Desk::bare(), stated(&format!("`{name}`")));
        let complaint = |size| {
            fs::write(desk.home.join(name), "#".repeat(size)).unwrap();
            let mut doctor = without_devices(&desk, desk.command(&["doctor"]));
            String::from_utf8(doctor.env("SAYSO_MODELS", desk.root.join("models")).output().unwrap().stdout).unwrap()
        };
        assert!(!complaint(limit).contains("is over"));
        assert_has(complaint(limit + 1), &format!("{name} is over {} KiB", limit >> 10));
    }
}
