//! The stored timings of spoken turns, as medians and 95th percentiles.

use super::store::Timing;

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

pub fn table(timings: &[Timing]) -> String {
    if timings.is_empty() {
        return "No spoken turn has been timed yet. Talk to sayso, then look again.".to_owned();
    }
    let heading = format!("{:34}{:>10}{:>10}", format!("Spoken turns: {}", timings.len()), "median", "p95");
    figures(timings)
        .fold(heading, |table, (_, label, median, p95)| format!("{table}\n{label:34}{median:>7} ms{p95:>7} ms"))
}

/// Each stage's key and label, with its median and its 95th percentile.
pub fn figures(timings: &[Timing]) -> impl Iterator<Item = (&'static str, &'static str, u32, u32)> {
    STAGES.into_iter().filter_map(|(key, label, read)| {
        let mut values: Vec<_> = timings.iter().map(read).collect();
        values.sort_unstable();
        Some((key, label, percentile(&values, 50)?, percentile(&values, 95)?))
    })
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
