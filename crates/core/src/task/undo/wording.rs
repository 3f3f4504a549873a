//! What is said and shown of changed files.

use super::Proposal;
use crate::changes::Subject;
use crate::changes::{Account, Beyond, Doubt, Hold, Left, Restored, StepKind, Unavailable};
use crate::context::Context;
use crate::event::{Event, FileStatus, QuestionKind};
use crate::language::{Language, Sentence};
use crate::question::{Question, Urgency};

/// Of each kind of change. The screen has them all.
const FILES_NAMED: usize = 3;
/// Paths listed on screen, or to the agent.
const PATHS_LISTED: usize = 200;

pub(in crate::task) fn hold_sentence(hold: Hold) -> Sentence {
    match hold {
        Hold::Writer => Sentence::WaitingForWriter,
        Hold::Checkpoint => Sentence::TakingCheckpoint,
    }
}

/// If the changes are to be walked through, they are only counted.
pub(super) fn describe(
    cx: &mut Context,
    Account { subject, patch, files }: Account,
    is_running: bool,
    is_walked: bool,
) {
    let language = cx.language;
    let mut parts = later_turn(&subject, is_running, language);
    let about = match subject.kind {
        Some(StepKind::Loss) => Some(Sentence::ChangesOfLoss),
        Some(StepKind::Undo) => Some(Sentence::ChangesOfUndo),
        Some(_) if subject.later_turn.is_some() => Some(Sentence::ChangesOfEarlier),
        _ => None,
    };
    parts.extend(about.map(|sentence| sentence.with(language, &[("request", &subject.request)])));
    if files.is_empty() {
        parts.extend(parts.is_empty().then(|| Sentence::NoChanges.plain(language)));
    } else if is_walked {
        parts.push(language.count(files.len(), Sentence::OneFileChanged, Sentence::FilesChanged));
        cx.emit(Event::Diff { patch, files });
    } else {
        parts.push(language.count(files.len(), Sentence::OneFileChanged, Sentence::FilesChanged));
        let kinds = [
            (FileStatus::Modified, Sentence::FilesEdited),
            (FileStatus::Added, Sentence::FilesAdded),
            (FileStatus::Deleted, Sentence::FilesDeleted),
            (FileStatus::Renamed, Sentence::FilesRenamed),
        ];
        for (status, sentence) in kinds {
            let mut of_kind: Vec<_> = files.iter().filter(|file| file.status == status).collect();
            of_kind.sort_by_key(|file| std::cmp::Reverse(file.added + file.removed));
            parts.extend(about_files(
                sentence,
                of_kind.iter().map(|file| file.from.as_ref().unwrap_or(&file.path)),
                language,
            ));
        }
        let counts = [files.iter().map(|file| file.added).sum(), files.iter().map(|file| file.removed).sum()];
        parts.extend(line_counts(counts, language));
        parts.extend(beyond_reach(&subject.beyond, false, language));
        parts.push(Sentence::DiffOnScreen.plain(language));
        cx.emit(Event::Diff { patch, files });
    }
    cx.inform(parts.join(" "));
}

/// Of those added and those removed.
pub(in crate::task) fn line_counts(counts: [usize; 2], language: Language) -> Option<String> {
    let [added, removed] = counts.map(|count| language.count(count, Sentence::OneLine, Sentence::Lines));
    let sentence = match counts {
        [0, 0] => return None,
        [_, 0] => Sentence::LinesAdded,
        [0, _] => Sentence::LinesRemoved,
        _ => Sentence::LinesAddedAndRemoved,
    };
    Some(sentence.with(language, &[("added", &added), ("removed", &removed)]))
}

/// Says why the step is not simply the last turn, if it is not.
fn later_turn(subject: &Subject, is_running: bool, language: Language) -> Vec<String> {
    let Some(later) = &subject.later_turn else { return Vec::new() };
    let sentence = if is_running { Sentence::NothingChangedYet } else { Sentence::LastTurnChangedNothing };
    [vec![sentence.plain(language)], beyond_reach(later, false, language)].concat()
}

pub(super) fn introduce_undo(subject: &Subject, language: Language) -> Vec<String> {
    let about = subject.kind.map(|kind| match kind {
        StepKind::Loss => Sentence::UndoLoss,
        StepKind::Undo => Sentence::RedoAbout,
        StepKind::Turn | StepKind::Redo => Sentence::UndoAbout,
    });
    let mut parts = later_turn(subject, false, language);
    parts.extend(about.map(|sentence| sentence.with(language, &[("request", &subject.request)])));
    parts
}

/// What an undo would leave as it is.
pub(super) fn caveats(left: &Left, beyond: &Beyond, language: Language) -> Vec<String> {
    [about_left(left, language), beyond_reach(beyond, true, language)].concat()
}

fn about_left(left: &Left, language: Language) -> Vec<String> {
    let reasons = [
        (Sentence::EditedSince, &left.edited_since),
        (Sentence::CopyDamaged, &left.damaged),
        (Sentence::Irreplaceable, &left.irreplaceable),
    ];
    reasons.into_iter().filter_map(|(sentence, paths)| about_files(sentence, paths, language)).collect()
}

fn beyond_reach(beyond: &Beyond, is_undoing: bool, language: Language) -> Vec<String> {
    let others = [
        (beyond.commits, Sentence::BeyondCommits),
        (beyond.repository, Sentence::BeyondRepository),
        (beyond.commands && is_undoing, Sentence::BeyondCommands),
    ];
    let others = others.into_iter().filter(|(applies, _)| *applies).map(|(_, sentence)| sentence.plain(language));
    about_files(Sentence::BeyondFiles, &beyond.files, language).into_iter().chain(others).collect()
}

pub(super) fn doubts(doubted: &[(String, Doubt)], language: Language) -> Vec<String> {
    let reasons = [
        (Doubt::Mixed, Sentence::PartlyExplained),
        (Doubt::Unexplained, Sentence::Unexplained),
        (Doubt::Derived, Sentence::MayBeLastCopy),
    ];
    let with = |wanted: Doubt| doubted.iter().filter(move |(_, doubt)| *doubt == wanted).map(|(path, _)| path);
    reasons.into_iter().filter_map(|(doubt, sentence)| about_files(sentence, with(doubt), language)).collect()
}

/// The sentence with the first few of the files in it, by name alone. `None` if there are none.
fn about_files<'a>(
    sentence: Sentence,
    paths: impl IntoIterator<Item = &'a String>,
    language: Language,
) -> Option<String> {
    let mut names: Vec<_> = paths.into_iter().map(|path| path.rsplit('/').next().unwrap_or(path)).collect();
    // "And one more" takes as long to say as the name.
    let unnamed = if names.len() > FILES_NAMED + 1 { names.split_off(FILES_NAMED).len() } else { 0 };
    let files = match names.split_last()? {
        _ if unnamed > 0 => {
            Sentence::AndMoreFiles.with(language, &[("files", &names.join(", ")), ("count", &unnamed.to_string())])
        }
        (only, []) => (*only).to_owned(),
        (last, others) => Sentence::AndLastFile.with(language, &[("files", &others.join(", ")), ("last", last)]),
    };
    Some(sentence.with(language, &[("files", &files)]))
}

/// `opening` and `caveats` are spoken around the files, and `left` is shown below them.
pub(super) fn question(
    cx: &Context,
    proposal: &Proposal,
    mut opening: Vec<String>,
    caveats: Vec<String>,
    left: Vec<String>,
) -> Question {
    let language = cx.language;
    let (deleted, restored): (Vec<_>, Vec<_>) =
        proposal.files.iter().cloned().partition(|path| proposal.created.contains(path));
    opening.extend(about_files(Sentence::WouldRestore, &restored, language));
    opening.extend(about_files(Sentence::WouldDelete, &deleted, language));
    opening.extend(caveats);
    let limits = vec![Sentence::UndoLimits.plain(language)];
    let detail = [
        listed(Sentence::ListRestore, &restored, language),
        listed(Sentence::ListDelete, &deleted, language),
        left,
        limits,
    ];
    Question::new(QuestionKind::Confirm, Urgency::Undo, opening.join(" "), cx.yes_or_no())
        .followed_by([Sentence::ShallIUndo.plain(language)])
        .showing(detail.concat().join("\n"))
}

pub(super) fn list_left(left: &Left, beyond: &Beyond, language: Language) -> Vec<String> {
    let lists = [
        (Sentence::ListEditedSince, &left.edited_since),
        (Sentence::ListDamaged, &left.damaged),
        (Sentence::ListIrreplaceable, &left.irreplaceable),
        (Sentence::ListBeyond, &beyond.files),
    ];
    lists.into_iter().flat_map(|(label, paths)| listed(label, paths, language)).collect()
}

fn listed(label: Sentence, paths: &[String], language: Language) -> Vec<String> {
    let rows =
        paths.iter().take(PATHS_LISTED).map(|path| label.with(language, &[("path", &path.replace('\n', "\\n"))]));
    rows.chain((paths.len() > PATHS_LISTED).then(|| format!("… +{}", paths.len() - PATHS_LISTED))).collect()
}

/// What the agent must know before it goes on.
pub(super) fn aside(restored: &Restored, is_redo: bool, request: &str, language: Language) -> Option<String> {
    let sentence = match is_redo {
        _ if restored.files.is_empty() => return None,
        _ if request.is_empty() => Sentence::AsideRestored,
        true => Sentence::AsideRedone,
        false => Sentence::AsideUndone,
    };
    let paths = restored.files[..restored.files.len().min(PATHS_LISTED)].join(", ");
    Some(sentence.with(language, &[("request", request), ("files", &paths)]))
}

pub(super) fn say_restored(cx: &mut Context, mut parts: Vec<String>, Restored { files, left, failed }: &Restored) {
    parts.extend(
        (!files.is_empty()).then(|| cx.language.count(files.len(), Sentence::RestoredOne, Sentence::RestoredMany)),
    );
    parts.extend(about_left(left, cx.language));
    if !parts.is_empty() || failed.is_empty() {
        cx.inform(if parts.is_empty() { cx.text(Sentence::NothingToUndo, &[]) } else { parts.join(" ") });
    }
    if !failed.is_empty() {
        cx.complain(cx.text(Sentence::RestoreFailed, &[]), &[&failed.join("\n")]);
    }
}

pub(super) fn say_unavailable(cx: &mut Context, why: Unavailable) {
    match why {
        Unavailable::NoRepository => cx.inform(cx.text(Sentence::NoRepository, &[])),
        Unavailable::Abandoned => cx.reply(Sentence::NotUndoing, &[]),
        Unavailable::BranchChanged => cx.inform(cx.text(Sentence::BranchChangedMeanwhile, &[])),
        Unavailable::WithinTurn => cx.inform(cx.text(Sentence::UndoWithinTurn, &[])),
        Unavailable::Failed(reason) => {
            cx.inform(cx.text(Sentence::CheckpointsFailed, &[]));
            cx.emit(Event::Error { message: reason });
        }
    }
}
