//! `sayso latency`.

use anyhow::Result;
use serde_json::json;

use crate::console::print;
use crate::disk::home::Home;
use crate::disk::latency::{figures, table};
use crate::disk::store::Store;

pub fn run(home: &Home, json: bool) -> Result<()> {
    let timings = Store::open(home)?.timings()?;
    if !json {
        return Ok(print(table(&timings))?);
    }
    let stages =
        figures(&timings).map(|(key, _, median, p95)| (key.to_owned(), json!({ "median_ms": median, "p95_ms": p95 })));
    Ok(print(json!({ "turns": timings.len(), "stages": stages.collect::<serde_json::Map<_, _>>() }).to_string())?)
}
