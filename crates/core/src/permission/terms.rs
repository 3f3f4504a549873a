//! The words by which a user can name an action, and the values in it that they may ask for.

use std::path::Path;

use super::known::Kind;
use super::place::Workspace;
use super::steps::{Step, Steps};
use super::{activity, distinct, listed};
use crate::agent::{Action, ChangeKind};
use crate::grammar::Terms;

pub(super) const TEST: &str = "test";
/// Each is the same runner, whether `python -m`, `npx` or the like starts it.
pub(super) const TEST_RUNNERS: &str = "pytest unittest vitest jest mocha rspec phpunit pest ctest nextest";
const MOST_OBJECTS: usize = 32;

/// Programs and subcommands whose verb has another name.
const VERBS: [(&str, &str); 10] = [
    (TEST, TEST_RUNNERS),
    (TEST, "test*"),
    ("lint", "clippy eslint ruff flake8 pylint rubocop shellcheck lint*"),
    ("format", "fmt rustfmt gofmt black prettier"),
    ("install", "i ci"),
    ("delete", "rm rmdir unlink"),
    ("copy", "cp"),
    ("move", "mv"),
    ("create", "mkdir touch"),
    ("fetch", "curl wget"),
];

pub(crate) fn terms(action: &Action, workspace: Workspace) -> Terms {
    let one = |verb: &str, objects| Terms { verbs: vec![vec![verb.to_owned()]], objects };
    match action {
        Action::Command { command, directory } => of_command(&Steps::new(command, directory.as_deref(), workspace)),
        Action::Edit { changes } => {
            let verb = |kind: &ChangeKind| match kind {
                ChangeKind::Create => "create",
                ChangeKind::Modify => "edit",
                ChangeKind::Delete => "delete",
                ChangeKind::Move { .. } => "move",
            };
            let verbs = distinct(changes.iter().map(|change| vec![verb(&change.kind).to_owned()]));
            // To name one of several files may be to leave the others out.
            Terms { verbs, objects: if let [only] = &changes[..] { names_of(&only.path) } else { Vec::new() } }
        }
        Action::Read { path } => one("read", names_of(path)),
        Action::Search { .. } => one("search", Vec::new()),
        Action::Fetch { .. } => one("fetch", Vec::new()),
        Action::Other { .. } => one("use", Vec::new()),
    }
}

fn of_command(steps: &Steps) -> Terms {
    let is_incidental = |step: &Step| {
        step.known
            .as_ref()
            .is_some_and(|(kind, words)| *kind == Kind::Reader || step.name() == "git" && words == &["add"])
    };
    let all: Vec<_> = steps.list.iter().filter(|step| !step.has_script && !step.runs_nothing()).collect();
    let is_main = |step: &Step| !is_incidental(step) || all.iter().all(|step| is_incidental(step));
    let verbs = distinct(all.iter().filter(|step| is_main(step)).map(|step| verb_of(step)));
    let words = all.iter().flat_map(|step| &step.words[step.program..]).map(|word| word.text.as_str());
    let is_name = |word: &&str| !word.starts_with('-') && !word.contains(char::is_whitespace);
    let objects = words.filter(is_name).take(MOST_OBJECTS).flat_map(|word| names_of(Path::new(word)));
    Terms { verbs, objects: distinct(objects) }
}

/// The word that says what a step does, and the usual name for that if there is one.
pub(super) fn verb_of(step: &Step) -> Vec<String> {
    let subcommand =
        step.known.iter().flat_map(|(_, words)| words).rfind(|word| !word.starts_with('-') && *word != "run");
    let headline = activity::headline(step);
    let word = subcommand.map(String::as_str).or(headline.rsplit(' ').next()).unwrap_or_default();
    let usual = VERBS.iter().find(|(_, words)| listed(words, word)).map(|(verb, _)| *verb);
    distinct([word].into_iter().chain(usual).map(String::from))
}

fn names_of(path: &Path) -> Vec<String> {
    distinct([path.file_name(), path.file_stem()].into_iter().flatten().map(|name| name.to_string_lossy().into_owned()))
}

/// What the action gives as its `name`: the value of `--title`, or of a tool's argument "title".
pub(crate) fn value_of(action: &Action, name: &str, workspace: Workspace) -> Option<String> {
    match action {
        Action::Command { command, directory } => {
            let steps = Steps::new(command, directory.as_deref(), workspace);
            steps.list.iter().find_map(|step| flag_value(step, name)).map(str::to_owned)
        }
        Action::Other { arguments, .. } => {
            let value = serde_json::from_str::<serde_json::Value>(arguments).ok()?.get(name)?.clone();
            Some(value.as_str().map_or_else(|| value.to_string(), str::to_owned))
        }
        _ => None,
    }
}

pub(super) fn flag_value<'a>(step: &'a Step, name: &str) -> Option<&'a str> {
    let short = match (step.name().as_str(), name) {
        ("git", "message") => "-m -am",
        ("gh", "title") => "-t",
        ("gh", "body") => "-b",
        _ => "",
    };
    let (long, words) = (format!("--{name}"), step.arguments());
    let is_its_flag = |flag: &str| flag == long || !short.is_empty() && listed(short, flag);
    let joined = words.iter().find_map(|word| word.text.strip_prefix(&long)?.strip_prefix('='));
    joined.or_else(|| Some(&words.windows(2).find(|pair| is_its_flag(&pair[0].text))?[1].text))
}
