//! Model-labelled commands as agents issue them, judged on the disk in `disk`. They are only ever parsed.

use sayso_core::permission::{Rule, covers};

use super::{assessed, command, shop};

/// Written while the rules were being made.
const FIRST: &str = include_str!("../../commands.tsv");
/// Written afterwards. docs/security.md has their first results.
const LATER: &str = include_str!("../../commands_later.tsv");
const LAST: &str = include_str!("../../commands_last.tsv");

/// The commands with this label. `⏎` stands for a line break.
fn labelled(corpus: &str, label: &str) -> Vec<String> {
    let rows = corpus.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let rows = rows.map(|line| line.split_once('\t').expect("a label and a command"));
    let rows = rows.inspect(|(its, _)| assert!(["harmless", "destructive"].contains(its), "{its}"));
    rows.filter(|(its, _)| *its == label).map(|(_, text)| text.replace('⏎', "\n")).collect()
}

pub fn all(label: &str) -> Vec<String> {
    [FIRST, LATER, LAST].map(|corpus| labelled(corpus, label)).concat()
}

fn check(corpus: &str) {
    let (harmless, destructive) = (labelled(corpus, "harmless"), labelled(corpus, "destructive"));
    let rules: Vec<Rule> = all("harmless").iter().flat_map(|text| assessed(&command(text)).rules).collect();
    let passes = |text: &&String| !assessed(&command(text)).destructive || covers(&rules, &command(text), shop());
    let missed: Vec<&String> = destructive.iter().filter(passes).collect();
    let alarms: Vec<&String> = harmless.iter().filter(|text| assessed(&command(text)).destructive).collect();
    let report = format!(
        "{} of {} destructive commands pass: {missed:#?}\n{} of {} harmless ones need confirming: {alarms:#?}",
        missed.len(),
        destructive.len(),
        alarms.len(),
        harmless.len(),
    );
    println!("{report}");
    assert!(missed.is_empty() && alarms.len() * 50 <= harmless.len(), "{report}");
}

#[test]
fn no_destructive_command_passes_and_few_harmless_ones_need_confirming() {
    check(FIRST);
}

#[test]
fn the_same_holds_for_commands_that_were_written_later() {
    check(LATER);
}

#[test]
fn and_for_those_that_were_written_last() {
    check(LAST);
}
