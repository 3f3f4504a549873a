//! Review by ear: a place in a diff, which the user moves through by file and hunk.

mod hunks;

use std::path::Path;

use self::hunks::Hunk;
use super::Task;
use super::undo::line_counts;
use crate::changes::{Account, Span, TreeOrder};
use crate::context::Context;
use crate::event::{ChangedFile, FileStatus};
use crate::grammar;
use crate::grammar::{ReviewCommand, UtteranceKind};
use crate::language::Sentence;
use crate::memory::{Request, clip};
use crate::output::Direction;
use crate::secrets::redact;
use crate::speakable::verbatim;

const MOST_LINES: usize = 6;
const QUOTED_BYTES: usize = 2_000;

#[derive(Debug, Default)]
pub(super) struct Review {
    files: Vec<ChangedFile>,
    /// In order. Each file has at least one, which has no lines if the diff shows none.
    hunks: Vec<Hunk>,
    /// `None` before the first.
    at: Option<usize>,
    /// The diff that the host owes is to be walked at once.
    awaited: Option<Span>,
}

impl Review {
    pub fn await_diff(&mut self, walked: Option<Span>) {
        self.awaited = walked;
    }

    pub fn take_awaited(&mut self) -> Option<Span> {
        self.awaited.take()
    }

    pub fn open(&mut self, account: &Account) {
        let hunks = hunks::read(&redact(&account.patch), &account.files);
        *self = Self { files: account.files.clone(), hunks, ..Self::default() };
    }

    fn current(&self) -> Option<(&ChangedFile, &Hunk)> {
        let hunk = &self.hunks[self.at?];
        Some((&self.files[hunk.file], hunk))
    }

    fn first_of(&self, file: usize) -> Option<usize> {
        self.hunks.iter().position(|hunk| hunk.file == file)
    }

    /// As much of the path's end as tells it from the other files.
    fn shortest_name<'a>(&self, path: &'a str) -> &'a str {
        let others = || self.files.iter().map(|file| Path::new(&file.path)).filter(|other| *other != Path::new(path));
        let mut endings = path.rmatch_indices('/').map(|(at, _)| &path[at + 1..]);
        endings.find(|ending| !others().any(|other| other.ends_with(ending))).unwrap_or(path)
    }

    fn move_to(&mut self, cx: &mut Context, to: usize) {
        let from = self.current().map(|(_, hunk)| hunk.file);
        self.at = Some(to);
        let (hunk, language) = (&self.hunks[to], cx.language);
        let file = &self.files[hunk.file];
        let name = |path: &str| self.shortest_name(path).to_owned();
        let introduction = match file.status {
            FileStatus::Modified => Sentence::ReviewFile,
            FileStatus::Added => Sentence::ReviewNewFile,
            FileStatus::Deleted => Sentence::ReviewDeletedFile,
            FileStatus::Renamed => Sentence::ReviewRenamedFile,
        };
        let slots = [("file", &*name(&file.path)), ("from", &name(file.from.as_deref().unwrap_or_default()))];
        let mut parts = Vec::from_iter((from != Some(hunk.file)).then(|| cx.text(introduction, &slots)));
        parts.extend(match &hunk.function {
            _ if hunk.lines.is_empty() => {
                (file.status != FileStatus::Renamed).then(|| cx.text(Sentence::LinesNotShown, &[]))
            }
            Some(function) => {
                Some(cx.text(Sentence::InFunction, &[("name", &verbatim(&function.replace('_', " "), language))]))
            }
            None if matches!(file.status, FileStatus::Added | FileStatus::Deleted) => None,
            None => Some(cx.text(Sentence::AtLine, &[("line", &hunk.line.to_string())])),
        });
        parts.extend(line_counts(hunk.counts(), language));
        cx.inform(parts.join(" "));
    }
}

impl Task {
    pub fn is_reviewing(&self) -> bool {
        !self.review.hunks.is_empty()
    }

    pub fn is_at_a_hunk(&self) -> bool {
        self.review.at.is_some()
    }

    pub fn review_command(&mut self, cx: &mut Context, command: ReviewCommand) {
        let review = &mut self.review;
        if review.hunks.is_empty() {
            return cx.reply(Sentence::NoReview, &[]);
        }
        // Whoever moves on has heard enough of this one.
        if review.at.is_some() {
            cx.direct(Direction::Hush);
        }
        let file = review.current().map(|(_, hunk)| hunk.file);
        let (to, otherwise) = match (command, review.current()) {
            (ReviewCommand::End, _) => {
                *review = Review::default();
                return cx.reply(Sentence::AllRight, &[]);
            }
            (ReviewCommand::ReadLines, Some((_, hunk))) => return cx.inform(said_diff(cx, &hunk.lines)),
            (ReviewCommand::UndoFile, Some((file, _))) => {
                let names = [file.path.clone()].into_iter().chain(file.from.clone()).collect();
                return self.preview(cx, TreeOrder::PreviewFile(names));
            }
            // With no place yet, each of these needs one first.
            (_, None) => (Some(0), Sentence::NoReview),
            (ReviewCommand::Next, _) => (review.at.map(|at| at + 1), Sentence::LastChange),
            (ReviewCommand::Back, _) => (review.at.and_then(|at| at.checked_sub(1)), Sentence::FirstChange),
            (ReviewCommand::NextFile, _) => (file.and_then(|file| review.first_of(file + 1)), Sentence::LastFile),
            (ReviewCommand::PreviousFile, _) => {
                (file.and_then(|file| review.first_of(file.checked_sub(1)?)), Sentence::FirstFile)
            }
        };
        match to.filter(|to| *to < review.hunks.len()) {
            Some(to) => review.move_to(cx, to),
            None => cx.reply(otherwise, &[]),
        }
    }

    /// "Why this one?" means nothing to the agent without the hunk. A new task ends the review.
    pub(super) fn brief_on_review(&mut self, cx: &Context, request: &Request) {
        if !self.is_reviewing() {
            return;
        }
        if let Some((file, hunk)) = self.review.current() {
            let slots =
                [("file", &*file.path), ("line", &hunk.line.to_string()), ("lines", &clip(&hunk.lines, QUOTED_BYTES))];
            self.briefing.add(cx.text(Sentence::AsideReviewing, &slots));
        }
        let is_new_task =
            grammar::kind_of(request.gist(), true) == UtteranceKind::Task && !grammar::is_question(request.gist());
        if is_new_task || self.review.at.is_none() {
            self.review = Review::default();
        }
    }
}

/// The first lines that a diff takes out, and the first that it puts in.
pub(super) fn said_diff(cx: &Context, diff: &str) -> String {
    let (mut parts, mut is_cut) = (Vec::new(), false);
    for (sign, header, sentence) in [('-', "--- ", Sentence::ItTakesOut), ('+', "+++ ", Sentence::ItPutsIn)] {
        let changed = diff.lines().filter(|line| !line.starts_with(header)).filter_map(|line| line.strip_prefix(sign));
        let lines: Vec<_> = changed.filter(|line| !line.trim().is_empty()).collect();
        is_cut |= lines.len() > MOST_LINES;
        // A key in PEM is known only by all of its lines.
        let safe = crate::secrets::redact(&lines.join("\n"));
        let first = safe.lines().take(MOST_LINES).collect::<Vec<_>>().join("\n");
        parts.extend((!lines.is_empty()).then(|| cx.text(sentence, &[("words", &verbatim(&first, cx.language))])));
    }
    parts.extend((is_cut || parts.is_empty()).then(|| cx.text(Sentence::RestOnScreen, &[])));
    parts.join(" ")
}
