//! Judges whether a step, an edit or a tool call is destructive.
//!
//! Files are judged by what happens to them, in `touches`. For all else, `table` has what only a particular program's
//! flags show, and `verbs` reads the words of any program.

mod code;
mod database;
mod request;
mod table;
mod tool;
mod verbs;

use super::call::Call;
use super::known::Kind;
use super::place::{Place, UNKNOWN, Workspace};
use super::programs::{DATABASE_CLIENTS, DOWNLOADERS, INTERPRETERS, PACKAGE_MANAGERS, PRIVILEGED, SHELLS, is_flag};
use super::shell::{Sight, Word};
use super::steps::{Step, Steps};
use super::touches::{Effect, Touch};
use super::usage::Role;
use super::{build_outputs, distinct, listed, nested};
use crate::agent::{ChangeKind, FileChange};
pub(super) use code::{commands_in_code, files_written_by_code};
pub(super) use database::files_written_by_statements;
pub(super) use request::changes_something;
pub(super) use tool::of_tool;
pub(super) use verbs::{has_any_verb, has_harmless_verb, names_harm, parts, speaks_of_reading, takes_data};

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
    /// An argument that cannot be read could make it destructive.
    UnknownArgument,
    /// It runs whatever is typed into it later, and nobody is asked about that.
    Prompt,
    /// Its words speak of deleting, resetting or forcing.
    Suspect,
    Tool,
}

/// Each kind once, and the vague ones only if there is nothing better to say.
pub(super) fn most_telling(dangers: &[Danger]) -> Vec<Danger> {
    let is_vague = |danger: &Danger| matches!(danger, Danger::Suspect | Danger::UnknownArgument);
    let has_better = dangers.iter().any(|it| !is_vague(it) && *it != Danger::Privileged);
    distinct(dangers.iter().copied().filter(|it| !has_better || !is_vague(it)))
}

/// By the program and its arguments, apart from what it does to files.
pub(super) fn of_call(call: &Call) -> Vec<Danger> {
    let is_reader = call.kind() == Some(Kind::Reader) && call.unexplained().is_empty();
    // After another flag, `--help` may be that one's value.
    let asks_for_help = matches!(call.texts()[..], [.., "--help"] | ["--version"])
        && call.arguments.len() == call.operands("").len() + 1
        && !call.is(PACKAGE_MANAGERS)
        && !call.is("rm rmdir unlink kill");
    if nested::remote(call).is_some() || asks_for_help && call.feed.is_none() && !code::is_given(call) {
        return Vec::new();
    }
    if call.is(DATABASE_CLIENTS) {
        return Vec::from_iter(database::of_client(call));
    }
    let mut dangers = if is_reader { Vec::new() } else { table::dangers(call) };
    dangers.extend(code::dangers(call));
    dangers.extend(request::danger(call));
    if dangers.is_empty() && (call.kind() != Some(Kind::Reader) || call.is("git")) && !table::is_complete_for(call) {
        dangers.extend(verbs::danger(call));
    }
    dangers.extend(has_unknown_argument(call).then_some(Danger::UnknownArgument));
    dangers.extend(opens_a_prompt(call).then_some(Danger::Prompt));
    dangers
}

/// By its launchers, its files and `sources`, the steps whose output it is given.
pub(super) fn of_step(step: &Step, sources: &[Step], workspace: Workspace) -> Vec<Danger> {
    let losses = step.all_touches().filter(|touch| touch.effect != Effect::Removes && touch.is_beyond_undo(workspace));
    let losses =
        losses.map(|touch| if touch.spot.path.starts_with("/dev") { Danger::Disk } else { Danger::Overwrites });
    step.is_privileged()
        .then_some(Danger::Privileged)
        .into_iter()
        .chain(unseen_code(step, sources))
        .chain(losses)
        .collect()
}

/// A project's script is trusted with the project's own products, so only what it plainly does beyond them counts.
pub(super) fn of_stored(steps: &Steps) -> Vec<Danger> {
    let is_plain_loss = |touch: &Touch| {
        let inside = touch.spot.path.strip_prefix(steps.workspace.root);
        let is_product =
            inside.is_ok_and(|path| path.iter().any(|name| listed(build_outputs::FOLDERS, &name.to_string_lossy())));
        let is_kept_data =
            touch.effect == Effect::Removes && !is_product && steps.workspace.is_folder(&touch.spot.path);
        !touch.spot.path.starts_with(UNKNOWN)
            && (touch.spot.place == Place::Outside || touch.spot.is_in_git_folder() || is_kept_data)
            && touch.is_beyond_undo(steps.workspace)
    };
    let of_step = |step: &Step| {
        let counts = |danger: &Danger| match danger {
            Danger::Deletes | Danger::Overwrites => step.all_touches().any(is_plain_loss),
            Danger::Unknown | Danger::UnknownArgument | Danger::Prompt | Danger::Stops | Danger::Suspect => false,
            _ => true,
        };
        step.dangers.iter().copied().filter(counts).chain(step.stored_dangers.clone()).collect::<Vec<_>>()
    };
    steps.list.iter().flat_map(of_step).collect()
}

pub(super) fn of_edit(changes: &[FileChange], workspace: Workspace) -> Vec<Danger> {
    let has_undo = workspace.disk.has_undo();
    let loses = |change: &FileChange| {
        let touch = |path, effect| Touch { spot: workspace.find_file(path), effect };
        match &change.kind {
            ChangeKind::Create | ChangeKind::Modify => {
                let touch = touch(&change.path, Effect::Replaces);
                // Where nothing can be undone, editing is still the work that was asked for, and the diff records it.
                let is_on_record = !has_undo && touch.spot.is_in_project() && !change.diff.is_empty();
                touch.is_beyond_undo(workspace) && !is_on_record
            }
            ChangeKind::Move { to } => [touch(&change.path, Effect::MovesAway), touch(to, Effect::Replaces)]
                .iter()
                .any(|it| it.is_beyond_undo(workspace)),
            ChangeKind::Delete => false,
        }
    };
    Vec::from_iter(changes.iter().any(loses).then_some(Danger::Overwrites))
}

/// Whether this program can do harm that its words alone would not show.
pub(super) fn is_watched(program: &str) -> bool {
    [SHELLS, PRIVILEGED, DATABASE_CLIENTS, "cp mv sed tee"].iter().any(|list| listed(list, program))
        || table::has_program(program)
}

/// Its quoted arguments are code or statements, and not commands.
pub(super) fn takes_code(call: &Call) -> bool {
    call.is(INTERPRETERS) || call.is(DATABASE_CLIENTS)
}

/// The step runs what another prints, or a program whose name is not written out.
fn unseen_code(step: &Step, sources: &[Step]) -> Option<Danger> {
    let name = step.name();
    let is_shell = listed(SHELLS, &name) || listed("eval source .", &name);
    let first_operand = step.arguments().iter().find(|word| !word.text.starts_with('-'));
    let reads_code = first_operand.is_none_or(|word| word.expands() || word.text == "/dev/stdin")
        || step.arguments().iter().any(|word| word.text == "-" || is_shell && is_flag(&word.text, "-s"));
    let runs_input = (is_shell || listed(INTERPRETERS, &name))
        && reads_code
        && !sources.is_empty()
        && !step.evals_shell_setup(sources);
    // In `$GOPATH/bin/tool` only the folder is unknown.
    let is_computed = step.words.get(step.program).is_some_and(|it| it.is_opaque() && it.text.contains(['{', '(']))
        || name.contains(['$', '*', '?', '[', '{']) && !listed("[ [[", &name) && !step.has_script;
    if (runs_input || is_computed) && sources.iter().any(|source| listed(DOWNLOADERS, &source.name())) {
        return Some(Danger::RunsDownload);
    }
    (runs_input && is_shell || is_computed).then_some(Danger::Unknown)
}

/// Search terms, messages and the values of flags cannot change what a program does. Other unknown words can.
fn has_unknown_argument(call: &Call) -> bool {
    let Some(usage) = &call.usage else {
        let words = call.unexplained();
        let is_unknown = |at: &usize| {
            let follows_flag = *at > 0 && (words[at - 1].text.starts_with("--") || takes_data(&words[at - 1].text));
            let is_unknown_flag = words[*at].is_opaque() && listed("-$* --$*", &words[*at].text);
            words[*at].is_blank() && !follows_flag && !words[*at].text.contains('/') || is_unknown_flag
        };
        return (0..words.len())
            .find(is_unknown)
            .is_some_and(|at| !has_harmless_verb(&words[..at]) || table::has_row_for(call));
    };
    let could_be_flags = |role: Role, word: &Word| match role {
        _ if !word.is_blank() => false,
        Role::Text => false,
        Role::Name | Role::Sed | Role::Awk => true,
        _ => word.sight == Sight::AnyWords,
    };
    let can_harm = table::has_row_for(call) || call.is("sed gsed sort awk");
    can_harm && usage.arguments.iter().any(|(role, word)| could_be_flags(*role, word))
        || (can_harm || usage.form.kind != Kind::Reader) && usage.unexplained.iter().any(Word::is_blank)
}

/// A shell, an interpreter or a console that is given nothing to run.
fn opens_a_prompt(call: &Call) -> bool {
    let operands = call.operands("-o -O --rcfile -W -X -r");
    let is_console =
        |word: &&Word| listed("console dbconsole shell dbshell shell_plus tinker repl psql pg:psql", &word.text);
    match () {
        () if call.feed.is_some() => false,
        () if call.is(SHELLS) => operands.is_empty() || call.has("-s"),
        () if call.is(INTERPRETERS) && call.texts().first() == Some(&"-i") && !call.is("perl ruby php") => true,
        () if code::is_given(call) => false,
        () if call.is(INTERPRETERS) && operands.is_empty() => !call.has_word("-v -V -h -m -i --test*"),
        () => {
            call.usage.is_none()
                && !has_harmless_verb(&call.arguments)
                && call
                    .unexplained()
                    .iter()
                    .take(2)
                    .rfind(is_console)
                    .is_some_and(|last| Some(&last) == operands.last())
        }
    }
}
