//! "What changed?" and "undo that": says what would be restored, asks, and has the host restore it.

mod steps;
mod wording;

pub(super) use steps::Checkpoints;
pub(super) use wording::{hold_sentence, line_counts};

use std::collections::BTreeSet;

use super::Task;
use super::questions::Subject;
use super::recall::Latest;
use super::stage::Stage;
use super::turn::Turn;
use crate::agent::TurnId;
use crate::changes::{
    Account, Doubt, Preview, Reach, Restored, Resumed, Span, StepKind, TreeNews, TreeOrder, Unavailable,
};
use crate::context::Context;
use crate::grammar::ReviewCommand;
use crate::language::{Language, Sentence};
use crate::output::{Direction, Manner};

/// What the host is doing about an undo.
#[derive(Debug)]
pub(super) enum Undoing {
    /// With no reach, of one file.
    Previewing(Option<Reach>),
    Restoring(Proposal),
}

/// What a yes to an undo question sets off.
#[derive(Debug)]
pub(super) struct Proposal {
    /// Its request may have left work running, which would go on writing.
    is_paused: bool,
    step: u64,
    is_redo: bool,
    request: String,
    files: Vec<String>,
    /// Asked about next.
    doubted: Vec<(String, Doubt)>,
    /// The files that the step created, and that restoring therefore deletes.
    created: BTreeSet<String>,
}

impl Proposal {
    pub fn is_meant_by(&self, reach: Reach) -> bool {
        reach == Reach::Last || (reach == Reach::Redo && self.is_redo)
    }

    /// Makes the doubted files the ones to ask about, and says why.
    fn turn_to_doubted(&mut self, language: Language) -> Vec<String> {
        let doubted = std::mem::take(&mut self.doubted);
        self.files = doubted.iter().map(|(path, _)| path.clone()).collect();
        wording::doubts(&doubted, language)
    }
}

impl Task {
    pub(super) fn mark_undo_steps(&mut self, cx: &mut Context) {
        let leftovers =
            steps::Leftovers { is_winding_down: self.conversations.is_winding_down(), origin: self.paused_origin() };
        let is_writing = self.is_writing();
        self.checkpoints.follow(cx, self.stage.turn().filter(|_| is_writing), leftovers);
    }

    /// What the commands of a task that has been dropped wrote in this tree still belongs to its undo step.
    pub fn take_over_tree(&self, cx: &mut Context, mut dropped: Self) {
        if dropped.workspace.directory == self.workspace.directory {
            dropped.checkpoints.catch_up(cx);
        }
    }

    /// The latest turn that has left work running, and so may change more files.
    fn paused_origin(&self) -> Option<TurnId> {
        self.left_running().map(|(_, origin)| origin).max()
    }

    fn is_writing(&self) -> bool {
        self.stage.turn().is_some_and(Turn::may_write) && !self.is_question()
    }

    pub fn what_changed(&mut self, cx: &mut Context) {
        self.describe(cx, None);
    }

    /// The same, and goes on to the first change.
    pub fn walk_changes(&mut self, cx: &mut Context, span: Span) {
        cx.direct(Direction::Hush);
        self.describe(cx, Some(span));
    }

    pub fn describe(&mut self, cx: &mut Context, walked: Option<Span>) {
        if let Some(hold) = self.checkpoints.hold() {
            return cx.reply(hold_sentence(hold), &[]);
        }
        self.review.await_diff(walked);
        let order = match walked {
            None | Some(Span::LastTurn) => TreeOrder::Describe { so_far: self.is_writing() },
            Some(span) => TreeOrder::DescribeSince(span),
        };
        self.checkpoints.order(cx, order);
    }

    fn described(&mut self, cx: &mut Context, account: Result<Account, Unavailable>) {
        let walked = self.review.take_awaited();
        match (account, walked) {
            (Err(why), _) => wording::say_unavailable(cx, why),
            (Ok(account), Some(Span::Today)) if account.files.is_empty() => {
                cx.inform(cx.text(Sentence::NoChangesToday, &[]))
            }
            (Ok(account), Some(Span::Branch)) if account.files.is_empty() => {
                cx.inform(cx.text(Sentence::NoChangesOnBranch, &[]))
            }
            (Ok(account), _) => {
                self.review.open(&account);
                wording::describe(cx, account, self.is_writing(), walked.is_some());
                if walked.is_some() && self.is_reviewing() {
                    self.review_command(cx, ReviewCommand::Next);
                }
                cx.direct(Direction::ReadQuestion);
            }
        }
    }

    pub fn undo(&mut self, cx: &mut Context, reach: Reach) {
        let has_edited_plan = self.plan.is_some() && matches!(self.recall.latest, Some(Latest::Plan(_)));
        if reach == Reach::Last && has_edited_plan && self.stage.turn().is_none() {
            return self.scratch_that(cx);
        }
        self.preview(cx, TreeOrder::Preview(reach));
    }

    /// Of the file with these names, or with none of the last turn.
    pub fn propose_undo(&mut self, cx: &mut Context, names: Vec<String>) {
        self.preview(
            cx,
            if names.is_empty() { TreeOrder::Preview(Reach::Last) } else { TreeOrder::PreviewFile(names) },
        );
    }

    pub(super) fn preview(&mut self, cx: &mut Context, order: TreeOrder) {
        if let Some(turn) = self.stage.turn() {
            return cx.say(cx.about(Sentence::StopItFirst, &turn.agent), Manner::Reply);
        }
        if !self.stage.is_idle() {
            return cx.reply(Sentence::NotNow, &[]);
        }
        self.questions.withdraw(cx, Subject::is_undo);
        cx.direct(Direction::Hush);
        let reach = if let TreeOrder::Preview(reach) = order { Some(reach) } else { None };
        self.stage = Stage::Undoing(Undoing::Previewing(reach));
        self.checkpoints.order(cx, order);
    }

    /// Whether there was an undo to stop. A restore that has begun is finished, and reported.
    pub(super) fn stop_undoing(&mut self, cx: &mut Context) -> bool {
        match self.stage {
            Stage::Undoing(Undoing::Restoring(_)) => self.checkpoints.order(cx, TreeOrder::Abandon),
            Stage::Undoing(Undoing::Previewing(_)) => {
                self.stage = Stage::Idle;
                cx.reply(Sentence::NotUndoing, &[]);
            }
            _ => return false,
        }
        self.backlog.hold();
        true
    }

    pub(super) fn restore(&mut self, cx: &mut Context, mut proposal: Proposal) {
        if !self.stage.is_idle() {
            return cx.reply(Sentence::NotNow, &[]);
        }
        if let Some(paused) = self.paused_origin().filter(|_| std::mem::take(&mut proposal.is_paused)) {
            self.end_background(cx, |origin| origin == paused);
            self.mark_undo_steps(cx);
        }
        self.checkpoints
            .order(cx, TreeOrder::Restore { step: proposal.step, files: std::mem::take(&mut proposal.files) });
        self.stage = Stage::Undoing(Undoing::Restoring(proposal));
    }

    pub fn tree_news(&mut self, cx: &mut Context, news: TreeNews) {
        self.checkpoints.note(cx, &news);
        match news {
            TreeNews::Held(_) => {
                if let Some(turn) = self.stage.turn_mut() {
                    turn.working_since = cx.now;
                }
            }
            TreeNews::NeverSent(turn) => self.conversations.wound_down(turn),
            TreeNews::Described(account) => self.described(cx, account),
            TreeNews::Previewed(preview) => self.previewed(cx, preview),
            TreeNews::Restored(restored) => self.restored(cx, restored),
            TreeNews::Resumed(Ok(Resumed { is_redo, request, restored })) => {
                self.briefing.extend(wording::aside(&restored, is_redo, &request, cx.language));
                wording::say_restored(cx, vec![cx.text(Sentence::UndoResumed, &[])], &restored);
            }
            TreeNews::Resumed(Err(why)) => {
                cx.inform(cx.text(Sentence::UndoNotResumed, &[]));
                wording::say_unavailable(cx, why);
            }
            TreeNews::Damaged => cx.tell(Sentence::CheckpointsDamaged, &[]),
            TreeNews::Recording(_) | TreeNews::Unprotected(_) => {}
        }
    }

    fn previewed(&mut self, cx: &mut Context, preview: Result<Preview, Unavailable>) {
        let Stage::Undoing(Undoing::Previewing(reach)) = self.stage else { return };
        self.stage = Stage::Idle;
        let Preview { subject, step, created, explained, doubted, left, branches, is_paused } = match preview {
            Ok(preview) => preview,
            Err(why) => return wording::say_unavailable(cx, why),
        };
        let mut parts = match reach {
            Some(_) => wording::introduce_undo(&subject, cx.language),
            None => {
                Vec::from_iter(subject.kind.map(|_| cx.text(Sentence::UndoPartOf, &[("request", &subject.request)])))
            }
        };
        let caveats = wording::caveats(&left, &subject.beyond, cx.language);
        if explained.is_empty() && doubted.is_empty() {
            let nothing = cx
                .text(if reach == Some(Reach::Redo) { Sentence::NothingToRedo } else { Sentence::NothingToUndo }, &[]);
            return cx.inform([parts, caveats, vec![nothing]].concat().join(" "));
        }
        parts.extend(branches.map(|(then, now)| cx.text(Sentence::OnAnotherBranch, &[("then", &then), ("now", &now)])));
        let (is_redo, request) = (subject.kind == Some(StepKind::Undo), subject.request);
        let mut proposal = Proposal { step, is_paused, is_redo, request, files: explained, doubted, created };
        if proposal.files.is_empty() {
            parts.extend(proposal.turn_to_doubted(cx.language));
        }
        let question =
            wording::question(cx, &proposal, parts, caveats, wording::list_left(&left, &subject.beyond, cx.language));
        self.questions.ask(cx, Subject::Undo(proposal), question);
    }

    fn restored(&mut self, cx: &mut Context, restored: Result<Restored, Unavailable>) {
        let mut proposal = match std::mem::take(&mut self.stage) {
            Stage::Undoing(Undoing::Restoring(proposal)) => proposal,
            other => return self.stage = other,
        };
        let restored = match restored {
            Ok(restored) => restored,
            Err(why) => return wording::say_unavailable(cx, why),
        };
        if !restored.files.is_empty() {
            self.recall.latest = Some(Latest::Restore);
        }
        self.briefing.extend(wording::aside(&restored, proposal.is_redo, &proposal.request, cx.language));
        wording::say_restored(cx, Vec::new(), &restored);
        let reasons = proposal.turn_to_doubted(cx.language);
        if !reasons.is_empty() {
            let question = wording::question(cx, &proposal, reasons, Vec::new(), Vec::new());
            self.questions.ask(cx, Subject::Undo(proposal), question);
        }
    }
}
