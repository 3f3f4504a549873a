//! Smart Turn's real weights, against Pipecat's own use of them.

use sayso_speech::{Intonation, RATE};

use crate::sound::request;

#[test]
#[ignore = "needs Smart Turn"]
fn smart_turn_judges_as_it_does_in_pipecat() {
    let path =
        std::env::var_os("SAYSO_TEST_SMART_TURN").expect("set SAYSO_TEST_SMART_TURN to the model, or run ./check");
    let intonation = Intonation::load(path.as_ref()).unwrap();
    // From `clips/smart_turn.py`.
    for (name, seconds, expected) in
        [("short_1", 9, 0.969), ("long_1", 4, 0.086), ("long_1", 9, 0.947), ("long_2", 15, 0.02)]
    {
        let mut samples = request(name);
        samples.truncate(seconds * RATE as usize);
        let finished = intonation.finished(&samples).unwrap();
        // Its 8-bit arithmetic rounds differently on each runtime, and far more so where it is undecided.
        assert!((finished - expected).abs() < 0.15, "{name} after {seconds} s: {finished}");
    }
    assert!(intonation.finished(&[]).is_some());
}
