//! Times the way from an agent's Markdown to the words for a voice: `cargo run --release --example aloud_time`.

use std::hint::black_box;
use std::time::{Duration, Instant};

use sayso_core::language::Language;
use sayso_core::speakable::{Pronunciations, aloud, sentences};

const SENTENCE: &str = "It needs Node >=18, `kubectl` and 2**10 files (~1.5 GB, $19.50) by 6:00 ✅. ";

/// The time in all, and that of the last step alone.
fn time(markdown: &str) -> [Duration; 2] {
    let (began, language) = (Instant::now(), Language::of(markdown).unwrap_or_default());
    let sentences = sentences(markdown, language);
    let cut = Instant::now();
    black_box(Vec::from_iter(sentences.iter().map(|it| aloud(it, language, &Pronunciations::default()))));
    [began.elapsed(), cut.elapsed()]
}

fn main() {
    println!("first sentence of a process, in all and from text to words: {:.2?}", time(SENTENCE));
    println!("the next: {:.2?}", time(SENTENCE));
    for part in [SENTENCE, "파일 3개를 10~15분에 GitHub에 올렸어요. ", "1.", "<a ", "$1 ", "\\frac{", "[^", "3개"]
    {
        let times = [10_000, 100_000].map(|bytes| time(&part.repeat(bytes / part.len()))[0]);
        println!("10 and 100 kB of {part:?}: {times:.1?}, {:.1} times as long", times[1].div_duration_f32(times[0]));
    }
}
