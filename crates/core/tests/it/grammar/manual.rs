//! Every phrase that the manual quotes does what its row says, and every command has a row.

use super::meaning;

const MANUAL: &str = include_str!("../../../../../docs/things-to-say.md");

/// Each row of the manual ends in `<!-- reader meaning -->`, where the meaning may be only a beginning.
#[test]
fn every_quoted_phrase_is_understood() {
    let mut wrong = Vec::new();
    let mut checked = 0;
    for line in MANUAL.lines().filter(|line| line.contains('"')) {
        let note = line.split_once("<!-- ").and_then(|(_, note)| note.split_once(" -->")?.0.split_once(' '));
        let (reader, meant) = note.unwrap_or_else(|| panic!("this line quotes a phrase and gives no meaning: {line}"));
        for said in line.split('"').skip(1).step_by(2) {
            let taken = match reader {
                "correction" => sayso_core::grammar::is_correction(said).to_string(),
                "question" => sayso_core::grammar::is_question(said).to_string(),
                "murmur" => sayso_core::grammar::is_murmur(said).to_string(),
                "skip" => sayso_core::grammar::is_skip(said).to_string(),
                "screenshot" => sayso_core::grammar::names_screenshot(said).to_string(),
                "wake" => format!("{:?}", sayso_core::grammar::strip_wake_word(said, &["sayso".into()])),
                _ => meaning(reader, said),
            };
            checked += 1;
            if taken.strip_prefix(meant).is_none_or(|rest| rest.starts_with(char::is_alphabetic)) {
                wrong.push(format!("{said}: {taken}, not {meant}"));
            }
        }
    }
    assert!(checked > 0 && wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn every_command_of_the_corpus_has_a_row() {
    let commands =
        super::corpus::rows().filter(|(reader, ..)| ["command", "plan", "dispatch", "choice"].contains(reader));
    for (reader, said, meant) in commands {
        let name = meant.split('(').next().unwrap();
        let has_row = [" ", "("].iter().any(|end| MANUAL.contains(&format!("<!-- {reader} {name}{end}")));
        assert!(name == "None" || has_row, "nothing like {said:?} ({meant}) is in docs/things-to-say.md");
    }
}
