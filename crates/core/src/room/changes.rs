//! "What changed?", and what the room says while a turn waits for the working tree.

use super::Room;
use super::undoing::Errand;
use crate::agent::{ECHO, TurnId};
use crate::changes::{Account, Beyond, Hold, StepKind, Subject, TreeNews, TreeOrder};
use crate::effect::Effect;
use crate::event::{ChangedFile, Event, FileStatus};
use crate::language::Sentence;
use crate::memory::Purpose;

/// Of each kind of change. The screen has them all.
const FILES_NAMED: usize = 3;

#[derive(Debug, Default)]
pub(super) struct Tree {
    pub held: Option<Hold>,
    pub errand: Option<Errand>,
    descriptions_owed: usize,
    is_recording: bool,
    warned: bool,
}

impl Tree {
    pub fn is_busy(&self) -> bool {
        self.is_recording || self.errand.is_some() || self.descriptions_owed > 0
    }
}

impl Room {
    /// The undo step of the running turn and its request in brief, if it may write to the working tree.
    pub fn writing(&self) -> Option<(TurnId, String)> {
        let turn = self
            .turn
            .as_ref()
            .filter(|turn| matches!(turn.request.purpose, Purpose::Work | Purpose::Team) && turn.agent != ECHO)?;
        Some((turn.step, turn.request.brief()))
    }

    /// The task of the running turn, which is an earlier one if the agent has taken that up again.
    pub fn running_task(&self) -> Option<TurnId> {
        self.turn.as_ref().map(|turn| turn.task)
    }

    /// The latest task that has left work running, and so may change more files.
    pub fn paused_task(&self) -> Option<TurnId> {
        self.background.unfinished().map(|(_, task)| task).max()
    }

    /// Whether an agent that was stopped may still be writing.
    pub fn is_winding_down(&self) -> bool {
        !self.winding_down.is_empty()
    }

    pub(super) fn what_changed(&mut self) {
        if let Some(hold) = self.tree.held {
            return self.reply(hold_sentence(hold), &[]);
        }
        self.tree.descriptions_owed += 1;
        self.out.push(Effect::Tree(TreeOrder::Describe { so_far: self.writing().is_some() }));
    }

    pub(super) fn tree_news(&mut self, news: TreeNews) {
        match news {
            TreeNews::Held(hold) => {
                self.tree.held = hold;
                hold.into_iter().for_each(|hold| self.tell(hold_sentence(hold), &[]));
                self.turn.iter_mut().for_each(|turn| turn.quiet_since = self.now);
            }
            TreeNews::Recording(is_recording) => self.tree.is_recording = is_recording,
            TreeNews::Unprotected(_) if self.tree.warned => {}
            TreeNews::Unprotected(reason) => {
                self.tree.warned = true;
                self.tell(Sentence::NoCheckpoint, &[]);
                self.emit(Event::Note { text: reason });
            }
            TreeNews::Described(account) => {
                self.tree.descriptions_owed = self.tree.descriptions_owed.saturating_sub(1);
                match account {
                    Ok(account) => self.describe(account),
                    Err(why) => self.say_unavailable(why),
                }
            }
            TreeNews::Previewed(preview) => self.previewed(preview),
            TreeNews::Restored(restored) => self.restored(restored),
            TreeNews::Resumed(resumed) => self.undo_resumed(resumed),
            TreeNews::Damaged => self.tell(Sentence::CheckpointsDamaged, &[]),
        }
    }

    fn describe(&mut self, Account { subject, patch, files }: Account) {
        let mut parts = self.introduce(&subject, false);
        if files.is_empty() {
            parts.extend(parts.is_empty().then(|| self.text(Sentence::NoChanges, &[])));
        } else {
            parts.push(self.count(files.len(), Sentence::OneFileChanged, Sentence::FilesChanged));
            let kinds = [
                (FileStatus::Modified, Sentence::FilesEdited),
                (FileStatus::Added, Sentence::FilesAdded),
                (FileStatus::Deleted, Sentence::FilesDeleted),
                (FileStatus::Renamed, Sentence::FilesRenamed),
            ];
            for (status, sentence) in kinds {
                let mut of_kind: Vec<_> = files.iter().filter(|file| file.status == status).collect();
                of_kind.sort_by_key(|file| std::cmp::Reverse(file.added + file.removed));
                let names = of_kind.iter().map(|file| file.from.as_ref().unwrap_or(&file.path));
                parts.extend(self.about_files(sentence, names));
            }
            parts.extend(self.line_counts(&files));
            parts.extend(self.beyond_reach(&subject.beyond, false));
            parts.push(self.text(Sentence::DiffOnScreen, &[]));
            self.emit(Event::Diff { patch, files });
        }
        self.inform(parts.join(" "));
        self.read_question();
    }

    fn line_counts(&self, files: &[ChangedFile]) -> Option<String> {
        let counts = [files.iter().map(|file| file.added).sum(), files.iter().map(|file| file.removed).sum()];
        let [added, removed] = counts.map(|count| self.count(count, Sentence::OneLine, Sentence::Lines));
        match counts {
            [0, 0] => None,
            [_, 0] => Some(self.text(Sentence::LinesAdded, &[("added", &added)])),
            [0, _] => Some(self.text(Sentence::LinesRemoved, &[("removed", &removed)])),
            _ => Some(self.text(Sentence::LinesAddedAndRemoved, &[("added", &added), ("removed", &removed)])),
        }
    }

    /// Says which step this is about, where that is not simply the last turn or the user is to decide on it.
    pub(super) fn introduce(&self, subject: &Subject, is_undoing: bool) -> Vec<String> {
        let mut parts = Vec::new();
        if let Some(later) = &subject.later_turn {
            let is_running = !is_undoing && self.writing().is_some();
            parts.push(
                self.text(if is_running { Sentence::NothingChangedYet } else { Sentence::LastTurnChangedNothing }, &[]),
            );
            parts.extend(self.beyond_reach(later, false));
        }
        let sentence = match (subject.kind, is_undoing) {
            (Some(StepKind::Loss), true) => Some(Sentence::UndoLoss),
            (Some(StepKind::Loss), false) => Some(Sentence::ChangesOfLoss),
            (Some(StepKind::Undo), true) => Some(Sentence::RedoAbout),
            (Some(_), true) => Some(Sentence::UndoAbout),
            (Some(StepKind::Undo), false) => Some(Sentence::ChangesOfUndo),
            (Some(_), false) if subject.later_turn.is_some() => Some(Sentence::ChangesOfEarlier),
            _ => None,
        };
        parts.extend(sentence.map(|sentence| self.text(sentence, &[("request", &subject.request)])));
        parts
    }

    pub(super) fn beyond_reach(&self, beyond: &Beyond, is_undoing: bool) -> Vec<String> {
        let others = [
            (beyond.commits, Sentence::BeyondCommits),
            (beyond.repository, Sentence::BeyondRepository),
            (beyond.commands && is_undoing, Sentence::BeyondCommands),
        ];
        let others = others.into_iter().filter(|(applies, _)| *applies).map(|(_, sentence)| self.text(sentence, &[]));
        self.about_files(Sentence::BeyondFiles, &beyond.files).into_iter().chain(others).collect()
    }

    /// The sentence with the first few of the files in it, by name alone. `None` if there are none.
    pub(super) fn about_files<'a>(
        &self,
        sentence: Sentence,
        paths: impl IntoIterator<Item = &'a String>,
    ) -> Option<String> {
        let mut names: Vec<_> = paths.into_iter().map(|path| path.rsplit('/').next().unwrap_or(path)).collect();
        // "And one more" takes as long to say as the name.
        let unnamed = if names.len() > FILES_NAMED + 1 { names.split_off(FILES_NAMED).len() } else { 0 };
        let files = match names.split_last()? {
            _ if unnamed > 0 => {
                self.text(Sentence::AndMoreFiles, &[("files", &names.join(", ")), ("count", &unnamed.to_string())])
            }
            (only, []) => (*only).to_owned(),
            (last, others) => self.text(Sentence::AndLastFile, &[("files", &others.join(", ")), ("last", last)]),
        };
        Some(self.text(sentence, &[("files", &files)]))
    }
}

pub(super) fn hold_sentence(hold: Hold) -> Sentence {
    match hold {
        Hold::Writer => Sentence::WaitingForWriter,
        Hold::Checkpoint => Sentence::TakingCheckpoint,
    }
}
