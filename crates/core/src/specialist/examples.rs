//! Example tasks for the built-in specialists, and which of them a task is worded like.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::LazyLock;

use super::words::{fold, stems};

/// The label of the examples and triggers that are about something other than software.
pub(super) const ELSEWHERE: &str = "elsewhere";
/// How often a word is taken to occur where it was never seen.
const UNSEEN: f32 = 0.3;

/// Each is a label and a task in English. The label is a built-in specialist's name, or stands for none of them.
pub fn examples() -> impl Iterator<Item = (&'static str, &'static str)> {
    let lines = include_str!("../language/en/examples.txt").lines();
    lines.filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(": "))
}

/// Naive Bayes: for each label, the log of how much likelier the wording is there than on average.
pub(super) fn wording(stemmed: &str) -> BTreeMap<&'static str, f32> {
    static LABELS: LazyLock<HashMap<String, Vec<&str>>> = LazyLock::new(|| {
        let mut labels = HashMap::<_, Vec<_>>::new();
        for (label, task) in examples() {
            features(&stems(&fold(task)))
                .into_iter()
                .for_each(|feature| labels.entry(feature).or_default().push(label));
        }
        labels
    });
    let mut scores: BTreeMap<_, f32> = examples().map(|(label, _)| (label, 0.0)).collect();
    for seen in features(stemmed).iter().filter_map(|feature| LABELS.get(feature)) {
        for (label, score) in &mut scores {
            *score += (seen.iter().filter(|seen| *seen == label).count() as f32 / UNSEEN).ln_1p();
        }
    }
    let mean = scores.values().sum::<f32>() / scores.len() as f32;
    scores.values_mut().for_each(|score| *score -= mean);
    scores
}

/// Words and pairs of words, small ones included: "why is", "should we" and an opening "the" say a lot.
fn features(stemmed: &str) -> BTreeSet<String> {
    let words = || stemmed.split_whitespace();
    let pairs = std::iter::once("^").chain(words()).zip(words()).map(|(first, second)| format!("{first} {second}"));
    pairs.chain(words().map(String::from)).collect()
}
