//! Keeps one input for each line that panics, and goes on. libFuzzer would stop at the first, or start afresh at each.

use std::panic;
use std::path::Path;
use std::sync::Mutex;

const FOLDER: &str = "fuzz/artifacts";

/// The place and the message of the last panic.
static LAST: Mutex<(String, String)> = Mutex::new((String::new(), String::new()));

pub fn watch() {
    panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(|place| format!("{}-{}", place.file(), place.line()));
        *LAST.lock().unwrap() = (place.unwrap_or_default().replace('/', "-"), panic.to_string());
    }));
}

pub fn keep_if_it_panics(input: &[u8], parse: fn(&[u8])) {
    if panic::catch_unwind(|| parse(input)).is_ok() {
        return;
    }
    let (place, message) = LAST.lock().unwrap().clone();
    let file = Path::new(FOLDER).join(format!("panic-{place}"));
    if !file.metadata().is_ok_and(|kept| kept.len() <= input.len() as u64) {
        eprintln!("{message}");
        std::fs::write(file, input).unwrap();
    }
}
