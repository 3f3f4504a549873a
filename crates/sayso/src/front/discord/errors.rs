//! Puts failures into words.

use anyhow::Result;
use sayso_discord::Outcome;

use crate::hub::Hub;

pub(super) fn report(hub: &Hub, line: &str) {
    hub.warn(format!("Discord: {line}"));
}

pub(super) fn worded<T>(result: Result<T>) -> Outcome<T> {
    result.map_err(|error| format!("{error:#}"))
}
