//! Judges whether a step or a tool call is destructive.

use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;
use serde_json::Value;

use super::dangers::{COMMANDS, DELETING_CODE, DESTRUCTIVE_VERBS, EMBEDDED_STATEMENTS, STATEMENTS};
use super::listed;
use super::place::{self, Place};
use super::programs::{CARRIERS, DATABASE_CLIENTS, DOWNLOADERS, INTERPRETERS, PRIVILEGED, SHELLS};
use super::shell::{self, Flow, Simple};
use super::steps::{Step, Steps, distinct, is_short_flag, program_name};
use crate::pattern::pattern;
use crate::speakable::words::has_extension;

/// How far into its arguments a program such as `ssh` is searched for the command that it carries.
const LONGEST_PREAMBLE: usize = 40;
const DEEPEST: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Danger {
    Deletes,
    Overwrites,
    RewritesRemote,
    DeletesRemote,
    DiscardsWork,
    RewritesHistory,
    Disk,
    Permissions,
    Database,
    Infrastructure,
    Publishes,
    Stops,
    RunsDownload,
    Privileged,
    /// Something runs, and its text does not show what.
    Unknown,
    /// It runs whatever is typed into it later, and nobody is asked about that.
    Prompt,
    Tool,
}

/// `sources` are the steps whose output it is given, by a pipe or a substitution.
pub(super) fn of_step(step: &Step, sources: &[&Step], project: &Path) -> Vec<Danger> {
    let words: Vec<&str> = step.words[step.program..].iter().map(|word| word.text.as_str()).collect();
    let piped = sources.iter().flat_map(|source| source.arguments().iter().chain(&source.input));
    let input: Vec<&str> = step.input.iter().chain(piped).map(|word| word.text.as_str()).collect();
    let mut dangers = if step.has_script { Vec::new() } else { of_words(&words, &input.join("\n"), 0) };
    if step.is_privileged() {
        dangers.push(Danger::Privileged);
    }

    dangers.extend(unseen_code(step, sources));
    let is_fed = !sources.is_empty() || step.input.is_some() || step.redirects.iter().any(|it| it.flow == Flow::Read);
    dangers.extend((!is_fed && !step.has_script && opens_a_prompt(&words)).then_some(Danger::Prompt));
    dangers.extend(overwriting(step, project));
    distinct(dangers)
}

/// A shell, an interpreter or a client that is given nothing to run.
fn opens_a_prompt(words: &[&str]) -> bool {
    let Some((program, arguments)) = words.split_first() else { return false };
    let name = program_name(program);
    let has = |flags: &str| arguments.iter().any(|word| flags.split(' ').any(|flag| is_flag(word, flag)));
    let operands = |valued: &str| {
        let is_operand =
            |at: &usize| !arguments[*at].starts_with('-') && (*at == 0 || !listed(valued, arguments[at - 1]));
        (0..arguments.len()).filter(is_operand).count()
    };
    match name.as_str() {
        _ if has("--version --help") => false,
        _ if listed(SHELLS, &name) => operands("-o -O --rcfile") == 0 || has("-s"),
        _ if listed(INTERPRETERS, &name) => {
            operands("") == 0 && !has("-v -V -h --test") || arguments.first() == Some(&"-i")
        }
        "ssh" => operands("-p -i -l -o -F -J -L -R") == 1 && !has("-N -T"),
        "psql" | "mysql" | "mariadb" | "mongosh" => !has("-c -f -l -e --command --file --list --execute --eval"),
        "sqlite3" | "duckdb" => operands("") < 2,
        "redis-cli" => operands("-h -p -a -n -u") == 0 && !has("--scan"),
        _ => false,
    }
}

/// The step runs what another prints, or a program whose name is not written out.
fn unseen_code(step: &Step, sources: &[&Step]) -> Option<Danger> {
    let name = step.name();
    let is_shell = listed(SHELLS, &name) || listed("eval source .", &name);
    let first_operand = step.arguments().iter().find(|word| !word.text.starts_with('-'));
    let reads_code = first_operand.is_none_or(|word| word.expands || word.text == "/dev/stdin")
        || step.arguments().iter().any(|word| word.text == "-" || is_shell && is_short_flag(&word.text, 's'));
    let runs_input = (is_shell || listed(INTERPRETERS, &name)) && reads_code && !sources.is_empty();
    // In `$HOME/bin/tool` only the folder is unknown.
    let is_computed = step
        .words
        .get(step.program)
        .is_some_and(|it| it.expands && (it.text.contains(['{', '(']) || !it.text.contains('/')))
        || name.contains(['$', '*', '?', '[', '{']) && !listed("[ [[", &name);
    if (runs_input || is_computed) && sources.iter().any(|source| listed(DOWNLOADERS, &source.name())) {
        return Some(Danger::RunsDownload);
    }
    (runs_input && is_shell || is_computed).then_some(Danger::Unknown)
}

/// The step replaces a file outside the project, by a redirection or with `tee`.
fn overwriting(step: &Step, project: &Path) -> Option<Danger> {
    let appends = step.arguments().iter().any(|word| is_flag(&word.text, "-a") || is_flag(&word.text, "--append"));
    let teed = if step.name() == "tee" && !appends { step.arguments() } else { &[] };
    let redirected = step.writes().filter(|it| it.flow == Flow::Write).map(|it| &it.target);
    let mut paths =
        redirected.chain(teed.iter().filter(|it| !it.text.starts_with('-'))).flat_map(|word| step.paths(&word.text));
    let path = paths.find(|path| place::locate(path, project) == Place::Outside && !place::is_temporary(path))?;
    Some(if path.starts_with("/dev") { Danger::Disk } else { Danger::Overwrites })
}

/// A tool is judged by the verb in its name, and by any command or query among its arguments.
pub(super) fn of_tool(name: &str, arguments: &str, project: &Path) -> Vec<Danger> {
    let is_named_so = tool_words(name).iter().any(|word| listed(DESTRUCTIVE_VERBS, word));
    let mut dangers = Vec::from_iter(is_named_so.then_some(Danger::Tool));
    let arguments: Value = serde_json::from_str(arguments).unwrap_or_default();
    for (key, value) in arguments.as_object().into_iter().flatten() {
        match (key.as_str(), value.as_str()) {
            ("command" | "cmd" | "script", Some(command)) => {
                dangers.extend(Steps::new(command, None, project).dangers())
            }
            ("sql" | "statement", Some(text)) if PATTERNS.statements.is_match(text) => dangers.push(Danger::Database),
            ("query", Some(text)) if PATTERNS.embedded_statements.is_match(text) || text.starts_with("TRUNCATE") => {
                dangers.push(Danger::Database)
            }
            ("method" | "action" | "operation", Some(verb)) if listed(DESTRUCTIVE_VERBS, &verb.to_lowercase()) => {
                dangers.push(Danger::Tool)
            }
            _ => {}
        }
    }
    distinct(dangers)
}

/// `mcp__github__createIssue` is "github create issue".
pub(super) fn tool_words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphanumeric() { letter } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_lowercase).filter(|word| word != "mcp").collect()
}

/// Whether `word` gives `flag`: in a cluster, with a value, or shortened as git and GNU tools allow.
pub(super) fn is_flag(word: &str, flag: &str) -> bool {
    let given = word.split('=').next().unwrap_or(word);
    match flag.as_bytes() {
        [b'-', letter] if *letter != b'-' => is_short_flag(word, char::from(*letter)),
        [b'-', b'-', _, ..]
            if given.len() >= 3 && given.starts_with("--") && flag.starts_with(given) && !flag.contains('=') =>
        {
            // A whole flag is not short for a longer one.
            given != "--force" || flag.trim_end_matches('*') == given
        }
        _ => listed(flag, word),
    }
}

struct Patterns {
    statements: Regex,
    embedded_statements: Regex,
    deleting_code: Regex,
}

static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| Patterns {
    statements: pattern(STATEMENTS),
    embedded_statements: pattern(EMBEDDED_STATEMENTS),
    deleting_code: pattern(DELETING_CODE),
});

fn of_words(words: &[&str], input: &str, depth: usize) -> Vec<Danger> {
    let mut dangers = of_program(words, input);
    let Some((program, arguments)) = words.split_first() else { return dangers };
    let name = program_name(program);
    let is_running_git = name == "git"
        && arguments
            .iter()
            .any(|word| listed("foreach bisect rebase filter-branch", word) || word.starts_with("alias."));
    if !(listed(CARRIERS, &name) || listed(SHELLS, &name) || is_running_git || depth > 0) {
        return dangers;
    }
    if depth > DEEPEST {
        return vec![Danger::Unknown];
    }
    let installs =
        arguments.first().is_some_and(|word| listed("install i add remove rm uninstall view", word)) && name != "ssh";
    let is_inline_code = listed(INTERPRETERS, &name) && arguments.contains(&"-c");
    for (at, word) in arguments.iter().enumerate().take(if installs || is_inline_code { 0 } else { LONGEST_PREAMBLE }) {
        if word.contains(char::is_whitespace) || word.starts_with("alias.") {
            let script = word.strip_prefix("alias.").and_then(|it| it.split_once('=')).map(|(_, it)| it);
            let script =
                script.map_or(word.to_string(), |it| it.strip_prefix('!').map_or(format!("git {it}"), str::to_owned));
            dangers.extend(of_carried(&shell::parse(&script).0, input, depth + 1));
        } else if !word.starts_with('-') {
            dangers.extend(of_program(&arguments[at..], input));
        }
    }
    if name == "ssh" && depth == 0 {
        dangers.extend(of_carried(&shell::parse(input).0, "", depth + 1));
    }
    dangers
}

/// A script that runs somewhere else, where paths mean nothing to this project.
fn of_carried(commands: &[Simple], input: &str, depth: usize) -> Vec<Danger> {
    let mut dangers = Vec::new();
    let mut has_download = false;
    for command in commands {
        let words: Vec<&str> = command.words.iter().map(|word| word.text.as_str()).collect();
        let name = program_name(words.first().unwrap_or(&""));
        dangers.extend(of_words(&words, input, depth));
        dangers.extend(of_carried(&command.substitutions, input, depth));
        dangers.extend((has_download && listed(SHELLS, &name)).then_some(Danger::RunsDownload));
        has_download |= listed(DOWNLOADERS, &name);
    }
    distinct(dangers)
}

fn of_program(words: &[&str], input: &str) -> Vec<Danger> {
    let Some((program, arguments)) = words.split_first() else { return Vec::new() };
    let name = program_name(program);
    let has = |flag: &str| arguments.iter().any(|word| is_flag(word, flag));
    let rows = COMMANDS.iter().filter(|(_, programs, subcommand, flags)| {
        let has_flags = || match flags.strip_prefix('!') {
            Some(harmless) => !arguments.iter().take_while(|word| **word != "--").any(|word| {
                harmless
                    .split(' ')
                    .any(|flag| *word == flag || flag.len() == 2 && word.len() <= 4 && is_flag(word, flag))
            }),
            None => flags.is_empty() || flags.split(' ').any(has),
        };
        listed(programs, &name) && has_subcommand(arguments, subcommand) && has_flags()
    });
    let mut dangers: Vec<Danger> = rows.map(|(danger, ..)| *danger).collect();
    let holds = |pattern: &Regex| pattern.is_match(input) || pattern.is_match(&arguments.join(" "));
    let Patterns { statements, embedded_statements, deleting_code } = &*PATTERNS;
    let is_interpreter = listed(INTERPRETERS, &name) || name == "awk";
    let found = [
        (Danger::Privileged, listed(PRIVILEGED, &name)),
        (Danger::DiscardsWork, name == "git" && checks_out_paths(arguments)),
        (Danger::Database, listed(DATABASE_CLIENTS, &name) && holds(statements)),
        (Danger::Database, is_interpreter && holds(embedded_statements)),
        (Danger::Deletes, is_interpreter && holds(deleting_code)),
    ];
    dangers.extend(found.into_iter().filter(|(_, applies)| *applies).map(|(danger, _)| danger));
    dangers
}

/// A word that follows a flag may be that flag's value, so it may be passed over.
fn has_subcommand(arguments: &[&str], subcommand: &str) -> bool {
    let mut starts = vec![0];
    let mut skips_any = false;
    for wanted in subcommand.split_whitespace() {
        if wanted == "…" {
            skips_any = true;
            continue;
        }
        let wanted = wanted.replace('|', " ");
        let (mut matched, mut is_reachable) = (Vec::new(), false);
        for (at, word) in arguments.iter().enumerate() {
            is_reachable |= starts.binary_search(&at).is_ok();
            if is_reachable && listed(&wanted, word) {
                matched.push(at + 1);
            }
            let may_be_value = at > 0 && arguments[at - 1].starts_with('-') && !arguments[at - 1].contains('=');
            is_reachable &= skips_any || may_be_value || word.starts_with(['-', '+']);
        }
        (starts, skips_any) = (matched, false);
    }
    !starts.is_empty()
}

/// `git checkout` discards changes when it is given a path and not a branch, which only the name can suggest.
fn checks_out_paths(arguments: &[&str]) -> bool {
    if !has_subcommand(arguments, "checkout") {
        return false;
    }
    let rest = || arguments.iter().skip_while(|word| **word != "checkout").skip(1);
    let operands: Vec<&&str> = rest().filter(|word| !word.starts_with('-')).collect();
    let is_path = |word: &&&str| {
        word.starts_with(['.', '/', ':', '$'])
            || word.ends_with('/')
            || word.contains('*')
            || has_extension(word) && !word.ends_with(".x")
            || listed("src src/* lib app tests test docs Makefile Dockerfile LICENSE README", word)
    };
    !rest().any(|word| listed("-b -B --orphan", word)) && (operands.len() > 1 || operands.iter().any(is_path))
}
