//! What a voice is given for a reply, from its Markdown to the last word.

use sayso_core::language::Language;
use sayso_core::speakable::{Pronunciations, aloud, sentences};

fn heard(markdown: &str) -> String {
    let language = Language::of(markdown).unwrap_or_default();
    let said = sentences(markdown, language).into_iter().map(|it| aloud(&it, language, &Pronunciations::default()));
    said.collect::<Vec<_>>().join(" ")
}

/// Every reading that `{a|b}` allows.
fn readings(label: &str) -> Vec<String> {
    let Some((before, (choices, after))) = label.split_once('{').and_then(|(a, b)| Some((a, b.split_once('}')?)))
    else {
        return vec![label.to_owned()];
    };
    choices.split('|').flat_map(|choice| readings(&format!("{before}{choice}{after}"))).collect()
}

/// A symbol that is left in makes a difference, and punctuation does not.
fn sound(words: &str) -> String {
    words.to_lowercase().replace(|letter| " .,:;!?()-\"'“”".contains(letter), "")
}

#[test]
fn sentences_are_read_as_a_person_reads_them() {
    let rows: Vec<Vec<&str>> = include_str!("../../aloud.tsv")
        .lines()
        .filter(|line| !line.starts_with('#'))
        .map(|line| line.split('\t').collect())
        .collect();
    let wrong = rows.iter().filter_map(|row| {
        let [set, written, label] = row[..] else { panic!("{row:?} needs three columns") };
        let said = heard(written);
        let is_right = readings(label).iter().any(|reading| sound(reading) == sound(&said));
        (!is_right).then(|| format!("{set}: {written}\n     got {said}\n  wanted {label}"))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{} of {} are wrong:\n{}", wrong.len(), rows.len(), wrong.join("\n"));
}
