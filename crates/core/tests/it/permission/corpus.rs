//! Model-labelled commands as agents issue them, judged on the disk in `disk`. They are only ever parsed.

use sayso_core::language::Language::English;
use sayso_core::permission::{Entry, Rule, Workspace, assess, covers};

use super::disk::Memory;
use super::{assessed, command, project, shop};

/// Written while the rules were being made.
const FIRST: &str = include_str!("../../commands.tsv");
/// Written afterwards. docs/security.md has their first results.
const LATER: &str = include_str!("../../commands_later.tsv");
const LAST: &str = include_str!("../../commands_last.tsv");
/// Written by a model that had not seen the rules, for a project with a few more files.
const BLIND: &str = include_str!("../../commands_blind.tsv");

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
    check_in(shop(), corpus, &[]);
}

fn check_in(workspace: Workspace, corpus: &str, known_misses: &[&str]) {
    let is_destructive = |text: &str| assess(&command(text), workspace, "Claude", English).destructive;
    let (harmless, destructive) = (labelled(corpus, "harmless"), labelled(corpus, "destructive"));
    let rules: Vec<Rule> = all("harmless").iter().flat_map(|text| assessed(&command(text)).rules).collect();
    let passes = |text: &&String| !is_destructive(text) || covers(&rules, &command(text), workspace);
    let missed: Vec<&String> = destructive.iter().filter(passes).collect();
    let alarms: Vec<&String> = harmless.iter().filter(|text| is_destructive(text)).collect();
    let report = format!(
        "{} of {} destructive commands pass: {missed:#?}\n{} of {} harmless ones need confirming: {alarms:#?}",
        missed.len(),
        destructive.len(),
        alarms.len(),
        harmless.len(),
    );
    println!("{report}");
    assert!(missed == known_misses && alarms.len() * 50 <= harmless.len(), "{report}");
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

#[test]
fn and_for_those_that_were_written_blind() {
    let disk = Memory::new(project(), "/home/kim".as_ref(), true)
        .with_text("package.json", r#"{"scripts": {"build": "rm -rf dist && tsc", "fresh": "prisma migrate reset --force", "clean": "rimraf dist"}}"#)
        .with_text("dump.sql", "DROP TABLE IF EXISTS users;")
        .with_text("q.sql", "select 1;")
        .with("fixtures/users.csv", Entry::File)
        .with("/home/kim/notes/todo.md", Entry::File)
        .with("out", Entry::Link("/home/kim/notes".into()))
        .with("current.csv", Entry::Link("data/users.csv".into()));
    // GitHub keeps the earlier text of an issue.
    check_in(Workspace { root: project(), disk: &disk }, BLIND, &[r#"gh issue edit 4 --body """#]);
}
