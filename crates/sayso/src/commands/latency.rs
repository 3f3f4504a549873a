//! `sayso latency`.

use anyhow::Result;
use serde_json::json;

use super::print;
use crate::home::Home;
use crate::store::{Store, Timing};

type Stage = (&'static str, &'static str, fn(&Timing) -> u32);

const STAGES: [Stage; 6] = [
    ("end_of_turn", "Last word to final text", |timing| timing.end_of_turn),
    ("recognition", "  of which recognition", |timing| timing.recognition),
    ("dispatch", "Storing and sending the request", |timing| timing.dispatch),
    ("agent", "The agent's first sentence", |timing| timing.agent),
    ("voice", "That sentence to first audio", |timing| timing.voice),
    ("total", "Last word to first audio", |timing| {
        [timing.dispatch, timing.agent, timing.voice].into_iter().fold(timing.end_of_turn, u32::saturating_add)
    }),
];

pub fn run(home: &Home, json: bool) -> Result<()> {
    let timings = Store::open(home)?.timings()?;
    let figures = STAGES.into_iter().filter_map(|(key, label, read)| {
        let mut values: Vec<_> = timings.iter().map(read).collect();
        values.sort_unstable();
        Some((key, label, percentile(&values, 50)?, percentile(&values, 95)?))
    });
    if json {
        let stages =
            figures.map(|(key, _, median, p95)| (key.to_owned(), json!({ "median_ms": median, "p95_ms": p95 })));
        print(json!({ "turns": timings.len(), "stages": stages.collect::<serde_json::Map<_, _>>() }).to_string())?;
    } else if timings.is_empty() {
        print("No spoken turn has been timed yet. Talk to sayso, then look again.")?;
    } else {
        print(format!("{:34}{:>10}{:>10}", format!("Spoken turns: {}", timings.len()), "median", "p95"))?;
        for (_, label, median, p95) in figures {
            print(format!("{label:34}{median:>7} ms{p95:>7} ms"))?;
        }
    }
    Ok(())
}

/// By nearest rank.
fn percentile(sorted: &[u32], percent: usize) -> Option<u32> {
    sorted.get((sorted.len() * percent).div_ceil(100).checked_sub(1)?).copied()
}

#[cfg(test)]
mod tests {
    use super::percentile;

    #[test]
    fn percentiles_are_values_that_occurred() {
        let values: Vec<_> = (1..=20).collect();
        assert_eq!((percentile(&values, 50), percentile(&values, 95)), (Some(10), Some(19)));
        assert_eq!((percentile(&[7], 95), percentile(&[], 50)), (Some(7), None));
    }
}
