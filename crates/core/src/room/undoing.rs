//! "Undo that": says what would be restored, asks, and has the host restore it.

use super::Room;
use super::asking::{WITHDRAWN, YES};
use super::recall::Undo;
use crate::changes::{Doubt, Left, Preview, Proposal, Reach, Restored, Resumed, StepKind, TreeOrder, Unavailable};
use crate::effect::Effect;
use crate::event::Event;
use crate::grammar::{self, Reply};
use crate::language::Sentence;
use crate::question::Subject;

/// Paths listed on screen, or to the agent.
const PATHS_LISTED: usize = 200;

/// What the host is doing about an undo. No request starts meanwhile.
#[derive(Debug)]
pub(super) enum Errand {
    Preview(Reach),
    Restore(Proposal),
}

impl Room {
    pub(super) fn undo(&mut self, reach: Reach) {
        if let Some(turn) = &self.turn {
            return self.reply(Sentence::StopItFirst, &[("agent", &self.label(&turn.agent))]);
        }
        if reach == Reach::Last && self.plan.is_some() && matches!(self.recall.undo, Some(Undo::Plan(_))) {
            return self.scratch_that();
        }
        if self.gate.is_busy() || self.tree.errand.is_some() {
            return self.reply(Sentence::NotNow, &[]);
        }
        self.withdraw_questions(Subject::is_undo);
        self.hush();
        self.tree.errand = Some(Errand::Preview(reach));
        self.out.push(Effect::Tree(TreeOrder::Preview(reach)));
    }

    /// Whether there was an undo to stop. A restore that has begun is finished, and reported.
    pub(super) fn stop_undoing(&mut self) -> bool {
        match self.tree.errand {
            None => return false,
            Some(Errand::Restore(_)) => self.out.push(Effect::Tree(TreeOrder::Abandon)),
            Some(Errand::Preview(_)) => {
                self.tree.errand = None;
                self.reply(Sentence::NotUndoing, &[]);
            }
        }
        self.backlog.hold();
        true
    }

    pub(super) fn previewed(&mut self, preview: Result<Preview, Unavailable>) {
        let Some(Errand::Preview(reach)) = self.tree.errand.take_if(|it| matches!(it, Errand::Preview(_))) else {
            return;
        };
        let Preview { subject, step, created, explained, doubted, left, branches, is_paused } = match preview {
            Ok(preview) => preview,
            Err(why) => return self.say_unavailable(why),
        };
        let mut parts = self.introduce(&subject, true);
        let mut caveats = self.about_left(&left);
        caveats.extend(self.beyond_reach(&subject.beyond, true));
        if explained.is_empty() && doubted.is_empty() {
            parts.append(&mut caveats);
            parts.push(
                self.text(if reach == Reach::Redo { Sentence::NothingToRedo } else { Sentence::NothingToUndo }, &[]),
            );
            return self.inform(parts.join(" "));
        }
        if let Some((then, now)) = branches {
            parts.push(self.text(Sentence::OnAnotherBranch, &[("then", &then), ("now", &now)]));
        }
        let mut proposal = Proposal {
            step,
            is_paused,
            is_redo: subject.kind == Some(StepKind::Undo),
            request: subject.request,
            files: explained,
            doubted,
            created,
        };
        if proposal.files.is_empty() {
            parts.extend(self.turn_to_doubted(&mut proposal));
        }
        let left = [
            (Sentence::ListEditedSince, &left.edited_since),
            (Sentence::ListDamaged, &left.damaged),
            (Sentence::ListIrreplaceable, &left.irreplaceable),
            (Sentence::ListBeyond, &subject.beyond.files),
        ];
        let left = left.into_iter().flat_map(|(label, paths)| self.listed(label, paths)).collect();
        self.ask_undo(proposal, parts, caveats, left);
    }

    fn about_left(&self, left: &Left) -> Vec<String> {
        let reasons = [
            (Sentence::EditedSince, &left.edited_since),
            (Sentence::CopyDamaged, &left.damaged),
            (Sentence::Irreplaceable, &left.irreplaceable),
        ];
        reasons.into_iter().filter_map(|(sentence, paths)| self.about_files(sentence, paths)).collect()
    }

    /// Makes the doubted files the ones to ask about, and says why.
    fn turn_to_doubted(&self, proposal: &mut Proposal) -> Vec<String> {
        let doubted = std::mem::take(&mut proposal.doubted);
        proposal.files = doubted.iter().map(|(path, _)| path.clone()).collect();
        let reasons = [
            (Doubt::Mixed, Sentence::PartlyExplained),
            (Doubt::Unexplained, Sentence::Unexplained),
            (Doubt::Derived, Sentence::MayBeLastCopy),
        ];
        let with = |wanted: Doubt| doubted.iter().filter(move |(_, doubt)| *doubt == wanted).map(|(path, _)| path);
        reasons.into_iter().filter_map(|(doubt, sentence)| self.about_files(sentence, with(doubt))).collect()
    }

    fn ask_undo(&mut self, proposal: Proposal, mut parts: Vec<String>, caveats: Vec<String>, left: Vec<String>) {
        let (deleted, restored): (Vec<_>, Vec<_>) =
            proposal.files.iter().cloned().partition(|path| proposal.created.contains(path));
        parts.extend(self.about_files(Sentence::WouldRestore, &restored));
        parts.extend(self.about_files(Sentence::WouldDelete, &deleted));
        parts.extend(caveats);
        let limits = vec![self.text(Sentence::UndoLimits, &[])];
        let detail =
            [self.listed(Sentence::ListRestore, &restored), self.listed(Sentence::ListDelete, &deleted), left, limits];
        let options = self.yes_or_no();
        let tail = vec![self.text(Sentence::ShallIUndo, &[])];
        self.ask_showing(Subject::Undo(proposal), parts.join(" "), tail, options, Some(detail.concat().join("\n")));
    }

    fn listed(&self, label: Sentence, paths: &[String]) -> Vec<String> {
        let rows =
            paths.iter().take(PATHS_LISTED).map(|path| self.text(label, &[("path", &path.replace('\n', "\\n"))]));
        rows.chain((paths.len() > PATHS_LISTED).then(|| format!("… +{}", paths.len() - PATHS_LISTED))).collect()
    }

    /// "Yes, undo it" is a yes. The command alone may be only impatience, so it is asked again.
    pub(super) fn undo_echoed(&self, text: &str) -> Reply {
        let first_word = text.split([' ', ',', '.']).next().unwrap_or_default();
        let is_yes = grammar::reply(first_word, &[]) == Reply::Yes && !text.contains('?');
        if is_yes { Reply::Yes } else { Reply::Unclear }
    }

    pub(super) fn undo_answered(&mut self, mut proposal: Proposal, option: &str) {
        if option != YES {
            return self.reply(Sentence::NotUndoing, &[]);
        }
        if let Some(paused) = self.paused_task().filter(|_| std::mem::take(&mut proposal.is_paused)) {
            self.end_background(|task| task == paused);
        }
        let order = TreeOrder::Restore { step: proposal.step, files: std::mem::take(&mut proposal.files) };
        self.out.push(Effect::Tree(order));
        self.tree.errand = Some(Errand::Restore(proposal));
    }

    /// The user has moved on, and a later yes must not be taken for this.
    pub(super) fn drop_undo_question(&mut self) {
        if self.resolve(|question| question.subject.is_undo(), WITHDRAWN).is_some() {
            self.reply(Sentence::NotUndoing, &[]);
        }
    }

    pub(super) fn restored(&mut self, restored: Result<Restored, Unavailable>) {
        let Some(Errand::Restore(mut proposal)) = self.tree.errand.take_if(|it| matches!(it, Errand::Restore(_)))
        else {
            return;
        };
        match restored {
            Ok(restored) => {
                if !restored.files.is_empty() {
                    self.recall.remember(Undo::Restore);
                }
                self.report_restored(Vec::new(), restored, proposal.is_redo, &proposal.request);
            }
            Err(why) => return self.say_unavailable(why),
        }
        let reasons = self.turn_to_doubted(&mut proposal);
        if !reasons.is_empty() {
            self.ask_undo(proposal, reasons, Vec::new(), Vec::new());
        }
    }

    pub(super) fn undo_resumed(&mut self, resumed: Result<Resumed, Unavailable>) {
        match resumed {
            Ok(Resumed { is_redo, request, restored }) => {
                self.report_restored(vec![self.text(Sentence::UndoResumed, &[])], restored, is_redo, &request);
            }
            Err(why) => {
                self.inform(self.text(Sentence::UndoNotResumed, &[]));
                self.say_unavailable(why);
            }
        }
    }

    fn report_restored(&mut self, mut parts: Vec<String>, restored: Restored, is_redo: bool, request: &str) {
        let Restored { files, left, failed } = restored;
        if !files.is_empty() {
            parts.push(self.count(files.len(), Sentence::RestoredOne, Sentence::RestoredMany));
            let aside = match is_redo {
                _ if request.is_empty() => Sentence::AsideRestored,
                true => Sentence::AsideRedone,
                false => Sentence::AsideUndone,
            };
            let paths = files.iter().take(PATHS_LISTED).map(String::as_str).collect::<Vec<_>>().join(", ");
            self.route.asides.push(self.text(aside, &[("request", request), ("files", &paths)]));
        }
        parts.extend(self.about_left(&left));
        if !parts.is_empty() || failed.is_empty() {
            self.inform(if parts.is_empty() { self.text(Sentence::NothingToUndo, &[]) } else { parts.join(" ") });
        }
        if !failed.is_empty() {
            self.complain(self.text(Sentence::RestoreFailed, &[]), &[&failed.join("\n")]);
        }
    }

    pub(super) fn say_unavailable(&mut self, why: Unavailable) {
        match why {
            Unavailable::NoRepository => self.inform(self.text(Sentence::NoRepository, &[])),
            Unavailable::Abandoned => self.reply(Sentence::NotUndoing, &[]),
            Unavailable::BranchChanged => self.inform(self.text(Sentence::BranchChangedMeanwhile, &[])),
            Unavailable::WithinTurn => self.inform(self.text(Sentence::UndoWithinTurn, &[])),
            Unavailable::Failed(reason) => {
                self.inform(self.text(Sentence::CheckpointsFailed, &[]));
                self.emit(Event::Error { message: reason });
            }
        }
    }
}
