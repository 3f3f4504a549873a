//! The first byte of an input chooses a parser, and the rest is its text. No text may make one panic or hang.
//!
//! `fuzz/run.sh` fuzzes it. Built the usual way, it replays the files that are named.

#![cfg_attr(fuzzing, no_main)]

use std::path::Path;

use sayso_core::agent::{Action, Profile};
use sayso_core::language::Language;
use sayso_core::routing::{self, Document, Table};
use sayso_core::speakable::{self, Speakable};
use sayso_core::specialist::{self, Fields, Kind, Origin};
use sayso_core::team::{self, Delivery, Patch};
use sayso_core::{grammar, permission, plan, secrets};

#[cfg(fuzzing)]
libfuzzer_sys::fuzz_target!(|input: &[u8]| parse(input));

#[cfg(not(fuzzing))]
fn main() -> std::io::Result<()> {
    std::env::args_os().skip(1).try_for_each(|file| std::fs::read(file).map(|input| parse(&input)))
}

fn parse(input: &[u8]) {
    const PARSERS: [fn(&str); 7] = [utterance, shell_command, reply, routing_file, specialist_file, secret, team_reply];
    if let Some((choice, text)) = input.split_first() {
        PARSERS[usize::from(*choice) % PARSERS.len()](&String::from_utf8_lossy(text));
    }
}

fn utterance(text: &str) {
    let agents = [Profile { name: "codex".into(), label: "Codex".into(), installed: true, ..Profile::default() }];
    grammar::command(text, &grammar::Names { agents: &agents, projects: &["shop".into()], voices: &[] });
    grammar::reply(text, &["red", "green"]);
    grammar::plan_command(text);
    grammar::kind_of(text, true);
    grammar::strip_wake_word(text, &["sayso".into()]);
}

fn shell_command(text: &str) {
    let (action, project) = (Action::Command { command: text.to_owned(), directory: None }, Path::new("/shop"));
    let workspace = permission::Workspace { root: project, disk: &permission::NoFiles };
    let assessed = permission::assess(&action, workspace, "Codex", Language::English);
    let is_covered = permission::covers(&assessed.rules, &action, workspace);
    assert!(!(assessed.destructive && is_covered), "a rule covers a destructive command");
    permission::summary(&action, project);
    speakable::verbatim(text, Language::Korean);
}

fn reply(text: &str) {
    let mut stream = Speakable::new(Language::English);
    let mut spoken: Vec<_> = text.split_inclusive(['e', ' ', '`']).flat_map(|piece| stream.push(piece)).collect();
    spoken.extend(stream.finish());
    assert!(!spoken.concat().contains('\x1b'), "an escape would be spoken");
    speakable::left_out(text);
    plan::parse(text);
    plan::without_blocks(text);
}

fn routing_file(text: &str) {
    routing::repo_key(text);
    let Ok(document) = Document::parse(text) else { return };
    if let Ok(written) = document.to_text() {
        Document::parse(&written).expect("what was written cannot be read");
    }
    routing::show(&Table::new(document, Some("example.com/shop".into()), Default::default()));
}

fn specialist_file(text: &str) {
    let _ = Fields::of_markdown(text).into_specialist("file", Kind::Specialist, Origin::BuiltIn);
    specialist::parse_draft(text);
}

fn secret(text: &str) {
    secrets::redact(text);
}

fn team_reply(text: &str) {
    team::reply::passes(text);
    team::reply::question(text);
    team::reply::check_command(text);
    let Ok(patch) = Patch::parse(&Delivery::read(text).patch) else { return };
    let is_inside = |path: &&str| path.split('/').all(|part| !matches!(part, "" | ".." | ".git"));
    assert!(patch.paths().iter().all(is_inside), "a path leaves the project");
    assert_eq!(Patch::parse(&patch.to_string()), Ok(patch), "git would be given another patch than was judged");
}
