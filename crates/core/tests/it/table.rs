//! Checks that report every failing row, and the settings of the property tests.

use std::fmt::Debug;

use proptest::test_runner::{Config, RngSeed};

#[track_caller]
pub fn check<Input: Debug + Copy, Wanted: Debug, Got: Debug + PartialEq<Wanted>>(
    rows: impl IntoIterator<Item = (Input, Wanted)>,
    run: impl Fn(Input) -> Got,
) {
    let faults: Vec<String> = rows
        .into_iter()
        .map(|(input, wanted)| (input, run(input), wanted))
        .filter(|(_, got, wanted)| got != wanted)
        .map(|(input, got, wanted)| format!("{input:?}\n     got {got:?}\n  wanted {wanted:?}"))
        .collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[track_caller]
pub fn check_all<'a>(inputs: impl IntoIterator<Item = &'a str>, holds: impl Fn(&str) -> bool) {
    let faults: Vec<&str> = inputs.into_iter().filter(|input| !holds(input)).collect();
    assert!(faults.is_empty(), "{faults:#?}");
}

/// The same cases on every run. `PROPTEST_CASES` asks for more of them.
pub fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}
