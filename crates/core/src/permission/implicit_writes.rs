//! The files that a program replaces although its arguments do not name them.

use std::path::PathBuf;

use super::call::Call;
use super::disk::Entry;
use super::listed;
use super::programs::{GIT_VALUED, PACKERS};
use super::shell::Word;
use super::usage::Role;

const MOST_REVISIONS: usize = 4;

pub(super) fn replaced_by(call: &Call) -> Vec<PathBuf> {
    let found = |words: Vec<Word>| words.iter().map(|word| call.find(word).path).collect();
    match call.name.as_str() {
        "git" => in_the_way_of_git(call),
        "tar" | "unzip" => found(Vec::from_iter(unpacks_here(call).then(|| Word::plain(".")))),
        "curl" if call.has_word("--remote-name*") || call.has("-O") => found(downloads(call)),
        _ if call.is(PACKERS) && call.has("-f --force") && !call.has("-c --stdout") => found(counterparts(call)),
        _ => Vec::new(),
    }
}

/// git refuses to overwrite an untracked file, unless it is an ignored one.
fn in_the_way_of_git(call: &Call) -> Vec<PathBuf> {
    let operands = call.operands(&format!("{GIT_VALUED} -b -m -X --create"));
    let Some((subcommand, names)) = operands.split_first() else { return Vec::new() };
    let names = names.iter().map(|word| word.text.clone());
    let mut revisions: Vec<String> = match subcommand.text.as_str() {
        _ if call.has_word("--no-overwrite-ignore") => Vec::new(),
        "switch" | "checkout" | "merge" | "rebase" | "cherry-pick" => names.collect(),
        "reset" if call.has_word("--keep") => names.collect(),
        "revert" => names.map(|name| format!("{name}^")).collect(),
        "pull" => names.skip(1).chain(["HEAD".to_owned()]).collect(),
        _ => return Vec::new(),
    };
    revisions.extend(call.has_word("-").then(|| "@{-1}".to_owned()));
    if revisions.is_empty() && listed("merge rebase", &subcommand.text) && !call.has_word("--continue") {
        revisions.push("HEAD".to_owned());
    }
    let disk = call.workspace.disk;
    // A file that stands where a folder is needed goes too.
    let in_the_way = |path: PathBuf| {
        let (nearest, entry) = path.ancestors().find_map(|it| Some((it, disk.entry(it)?)))?;
        (nearest == path || entry != Entry::Folder).then(|| nearest.to_owned())
    };
    let added = revisions.iter().take(MOST_REVISIONS).flat_map(|revision| disk.added_by(revision));
    added.filter_map(in_the_way).collect()
}

/// An archive may hold any name, so all of the folder is at stake.
fn unpacks_here(call: &Call) -> bool {
    let overwrites = match call.is("tar") {
        true => call.has("-x --extract") && !call.has("-k -O --keep-old-files --skip-old-files --to-stdout"),
        false => call.has("-o"),
    };
    overwrites && call.usage.as_ref().is_some_and(|usage| usage.with(Role::Out).next().is_none())
}

fn downloads(call: &Call) -> Vec<Word> {
    let name = |word: &Word| {
        let (_, address) = word.text.split(['?', '#']).next()?.split_once("://")?;
        address.rsplit_once('/').filter(|(_, name)| !name.is_empty()).map(|(_, name)| word.with_text(name))
    };
    call.arguments.iter().filter_map(name).collect()
}

/// `a` for `a.gz`, and the other way round.
fn counterparts(call: &Call) -> Vec<Word> {
    let ending =
        [("bz", ".bz2"), ("bu", ".bz2"), ("g", ".gz")].into_iter().find(|(start, _)| call.name.starts_with(start));
    let ending = ending.map_or(".xz", |(_, ending)| ending);
    let other = |text: &str| text.strip_suffix(ending).map_or_else(|| format!("{text}{ending}"), str::to_owned);
    call.operands("").into_iter().map(|word| word.with_text(&other(&word.text))).collect()
}
