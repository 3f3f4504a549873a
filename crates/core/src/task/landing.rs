//! A side task's worktree: opening it, and landing, proposing or discarding the work in it.

use super::Task;
use super::beside::Role;
use super::questions::Subject;
use super::stage::Stage;
use crate::context::Context;
use crate::event::{Event, QuestionKind};
use crate::grammar::{self, Reply};
use crate::language::Sentence;
use crate::memory::{Request, TaskId, clip};
use crate::output::{Manner, Output};
use crate::question::{Answer, Attempt, CONFIRM, NO, Question, Stake, Urgency, Words};
use crate::secrets::redact;
use crate::side::{Extra, Inspection, Landed, TaskState, WorktreeNews, WorktreeOrder};
use crate::team::{Check, Exit};

const FILES_NAMED: usize = 3;
const FILES_LISTED: usize = 100;
const DIFF_BYTES: usize = 60_000;

/// What the host is doing about the worktree.
#[derive(Debug, Clone, Copy)]
pub(super) enum Errand {
    /// With what the user has already asked for.
    Opening(Option<Intent>),
    Inspecting(Intent),
    Landing,
    Proposing,
    /// The task then ends in this state.
    Removing(TaskState),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Intent {
    Verify,
    Land,
    PullRequest,
    Discard,
}

/// What "confirm" sets off.
#[derive(Debug)]
pub(super) enum WorktreeAction {
    /// With the very check that the question showed.
    Land(Option<String>),
    PullRequest,
    Discard,
}

impl Errand {
    /// `None` if it leaves the task's state as it was.
    pub fn state(self) -> Option<TaskState> {
        match self {
            Self::Landing | Self::Proposing | Self::Removing(TaskState::Landed) => Some(TaskState::Landing),
            Self::Opening(_) | Self::Inspecting(_) | Self::Removing(_) => None,
        }
    }
}

pub(super) fn read_confirmation(words: Words) -> Option<Attempt> {
    match grammar::reply(words.text, &[]) {
        Reply::Confirm => Some(Attempt::option(Stake::Consent, CONFIRM)),
        Reply::Yes | Reply::YesForTask | Reply::Always | Reply::YesBut(_) => {
            Some(Attempt::new(Stake::Consent, Answer::Unsure(Sentence::ConfirmToGoAhead)))
        }
        reply => Attempt::yes_or_no(reply, words),
    }
}

impl Task {
    pub(super) fn begin_errand(&mut self, cx: &mut Context, errand: Errand, order: WorktreeOrder) {
        self.stage = Stage::Worktree(errand);
        cx.output(Output::Worktree(order));
    }

    /// Whether the user has agreed to its end, so that a request made now might never run.
    pub fn is_leaving(&self) -> bool {
        matches!(self.stage, Stage::Worktree(Errand::Landing | Errand::Removing(_)))
    }

    pub fn consider(&mut self, cx: &mut Context, intent: Intent) {
        if self.side().is_none() {
            return cx.reply(Sentence::MainIsNoSideTask, &[]);
        }
        self.questions.withdraw(cx, Subject::is_about_worktree);
        let extra = match (&mut self.stage, intent) {
            (Stage::Worktree(Errand::Opening(then)), _) => return *then = Some(intent),
            (Stage::Worktree(_) | Stage::Undoing(_), _) => return cx.reply(Sentence::NotNow, &[]),
            (_, Intent::Discard) => {
                return self.ask_to(cx, WorktreeAction::Discard, cx.text(Sentence::WouldDiscard, &[]), None);
            }
            (Stage::Idle, _) if self.is_lost => return cx.reply(Sentence::WorktreeLost, &[]),
            (Stage::Idle, Intent::Verify) => Extra::Check,
            (Stage::Idle, Intent::Land) => Extra::Nothing,
            (Stage::Idle, Intent::PullRequest) => Extra::Destination,
            _ => return cx.say(cx.about(Sentence::StopItFirst, &self.working_agent(cx)), Manner::Reply),
        };
        if intent == Intent::Verify {
            cx.reply(Sentence::Verifying, &[]);
        }
        self.begin_errand(cx, Errand::Inspecting(intent), WorktreeOrder::Inspect(extra));
    }

    fn ask_to(&mut self, cx: &mut Context, agreed: WorktreeAction, action: String, detail: Option<String>) {
        let options = cx.choices(&[(CONFIRM, Sentence::OptionConfirm), (NO, Sentence::OptionNo)]);
        let question = Question::new(QuestionKind::Confirm, Urgency::Undo, action, options);
        let question = question.followed_by([cx.text(Sentence::ConfirmToGoAhead, &[])]).showing(detail);
        self.questions.ask(cx, Subject::Worktree(agreed), question);
    }

    pub(super) fn confirmed(&mut self, cx: &mut Context, agreed: WorktreeAction) {
        match agreed {
            WorktreeAction::Discard if !matches!(self.stage, Stage::Worktree(_) | Stage::Undoing(_)) => {
                self.halt(cx);
                self.remove(cx, TaskState::Discarded);
            }
            WorktreeAction::Land(check) if self.stage.is_idle() => {
                if check.is_some() {
                    cx.reply(Sentence::Checking, &[]);
                }
                let step = self.of_task(cx, Sentence::LandingStep, &[]);
                self.begin_errand(cx, Errand::Landing, WorktreeOrder::Land { step, check });
            }
            WorktreeAction::PullRequest if self.stage.is_idle() => {
                let title = redact(self.side().map_or("", |side| &side.title));
                let body = redact(self.history.exchanges.last().map_or("", |last| &last.answer));
                self.begin_errand(cx, Errand::Proposing, WorktreeOrder::PullRequest { title, body });
            }
            _ => cx.reply(Sentence::NotNow, &[]),
        }
    }

    fn remove(&mut self, cx: &mut Context, ending: TaskState) {
        // With the rest of the backlog, these are named once the task has gone.
        let dictated = self.dictated.take().filter(|request| !request.text.is_empty());
        for request in self.take_fallback(cx).into_iter().chain(dictated) {
            self.backlog.pause(cx, request, false);
        }
        self.questions.withdraw(cx, |_| true);
        self.close_conversations(cx);
        self.begin_errand(cx, Errand::Removing(ending), WorktreeOrder::Remove);
    }

    /// Whether the host was doing something that a stop ends. What has begun to write is finished, and reported.
    pub(super) fn stop_errand(&mut self, cx: &mut Context) -> bool {
        match &mut self.stage {
            Stage::Worktree(Errand::Opening(then)) => {
                *then = None;
                if let Some(request) = self.backlog.next(false) {
                    self.backlog.pause(cx, request, true);
                    self.rest = TaskState::Stopped;
                }
            }
            Stage::Worktree(Errand::Inspecting(_) | Errand::Landing) => {
                self.backlog.hold();
                cx.output(Output::Worktree(WorktreeOrder::Abandon));
            }
            _ => return false,
        }
        true
    }

    /// Returns the request for a verifier, if that is what the news was awaited for.
    pub fn worktree_news(&mut self, cx: &mut Context, news: WorktreeNews) -> Option<String> {
        let Stage::Worktree(errand) = self.stage else { return None };
        if news == WorktreeNews::AwaitsWriter {
            self.announce(cx, Sentence::LandingWaits, &[]);
            return None;
        }
        self.stage = Stage::Idle;
        match (errand, news) {
            (Errand::Opening(then), news) => self.opened(cx, news, then),
            (Errand::Removing(ending), news) => self.removed(cx, news, ending),
            (Errand::Inspecting(intent), WorktreeNews::Inspected(found)) => return self.inspected(cx, intent, *found),
            (_, WorktreeNews::Landed(landed)) => self.landed(cx, &landed),
            (_, WorktreeNews::Conflicted(files)) => {
                let names = files.iter().take(FILES_NAMED).map(|path| path.rsplit('/').next().unwrap_or(path));
                let request = cx.text(Sentence::PromptResolve, &[("files", &listed(&files, ", "))]);
                let named = names.collect::<Vec<_>>().join(", ");
                self.offer_repair(cx, (Sentence::TaskConflicts, &named), request, listed(&files, "\n"));
            }
            (_, WorktreeNews::CheckFailed(Check { output, .. })) => {
                self.recall.left_out.error = crate::speakable::error_lines(&output);
                let request = cx.text(Sentence::PromptFixCheck, &[("output", &output)]);
                self.offer_repair(cx, (Sentence::TaskCheckFailed, ""), request, output);
            }
            (_, WorktreeNews::Proposed(address)) => {
                cx.emit(Event::Note { text: address });
                self.announce(cx, Sentence::TaskProposed, &[]);
            }
            (_, WorktreeNews::OnlyPushed(reason)) => cx.complain(cx.text(Sentence::OnlyPushed, &[]), &[&reason]),
            (_, WorktreeNews::Failed(reason)) => cx.complain(cx.text(Sentence::WorktreeTrouble, &[]), &[&reason]),
            _ => cx.tell(Sentence::LeftAsItIs, &[]),
        }
        None
    }

    fn announce(&self, cx: &mut Context, sentence: Sentence, slots: &[(&str, &str)]) {
        cx.output(Output::Announce(self.of_task(cx, sentence, slots)));
    }

    fn opened(&mut self, cx: &mut Context, news: WorktreeNews, then: Option<Intent>) {
        let Role::Side(side) = &mut self.role else { return };
        match (news, side.worktree.is_some()) {
            (WorktreeNews::Opened(workspace, worktree), is_known) => {
                (self.workspace, side.worktree) = (workspace, Some(worktree));
                // So that its state is put on record now, whatever it was.
                side.state = TaskState::Starting;
                if self.rest == TaskState::Starting {
                    self.rest = TaskState::Stopped;
                }
                if !is_known && self.backlog.is_due() {
                    cx.say(self.of_task(cx, Sentence::TaskStarted, &[]), Manner::Named);
                }
            }
            (WorktreeNews::Landed(_), true) => return self.rest = TaskState::Landed,
            (WorktreeNews::Removed(_), true) => return self.rest = TaskState::Discarded,
            (news, is_known) => {
                let (sentence, reason) = match news {
                    WorktreeNews::Failed(reason) if is_known => (Sentence::WorktreeLost, reason),
                    WorktreeNews::Failed(reason) => (Sentence::NoWorktree, reason),
                    _ => (Sentence::TaskNeedsGit, String::new()),
                };
                if !is_known {
                    cx.say(cx.text(sentence, &[]), Manner::Named);
                    if !reason.is_empty() {
                        cx.emit(Event::Note { text: reason });
                    }
                    let agent = self.placement.sticky.clone();
                    let place =
                        |request: Request| Request { agent: request.agent.or_else(|| agent.clone()), ..request };
                    self.handover.requests = self.backlog.take_all().into_iter().map(place).collect();
                    return self.rest = TaskState::Discarded;
                }
                cx.complain(cx.text(sentence, &[]), &[&reason]);
                (self.is_lost, self.rest) = (true, TaskState::Failed);
            }
        }
        if let Some(intent) = then {
            self.consider(cx, intent);
        }
    }

    fn inspected(&mut self, cx: &mut Context, intent: Intent, found: Inspection) -> Option<String> {
        let Inspection { patch, files, command, check, destination } = found;
        let count = cx.language.count(files.len(), Sentence::OneFile, Sentence::SomeFiles);
        let (slots, list) = ([("files", count.as_str())], listed(&files, "\n"));
        match (intent, destination) {
            _ if files.is_empty() => cx.say(self.of_task(cx, Sentence::TaskChangedNothing, &[]), Manner::Named),
            (Intent::Verify, _) => return Some(self.verification(cx, &patch, check)),
            (Intent::PullRequest, Some(to)) => {
                let mut action = cx.text(Sentence::WouldPropose, &[slots[0], ("remote", &to.remote)]);
                if to.unpushed > 0 {
                    action = format!("{action} {}", cx.text(Sentence::WithYourCommits, &[]));
                }
                self.ask_to(cx, WorktreeAction::PullRequest, action, Some(format!("{}\n{list}", redact(&to.address))));
            }
            (Intent::Land, _) => {
                let (sentence, check) = match &command {
                    Some(command) => (Sentence::LandAfterCheck, format!("$ {command}")),
                    None => (Sentence::LandUnchecked, cx.text(Sentence::HowToSetCheck, &[])),
                };
                self.ask_to(
                    cx,
                    WorktreeAction::Land(command),
                    cx.text(sentence, &slots),
                    Some(format!("{check}\n{list}")),
                );
            }
            (Intent::PullRequest | Intent::Discard, _) => {}
        }
        None
    }

    fn verification(&self, cx: &mut Context, patch: &str, check: Option<Check>) -> String {
        let check = match check {
            None => cx.text(Sentence::CheckNotSet, &[]),
            Some(Check { exit: Exit::Status(0), .. }) => cx.text(Sentence::CheckPassed, &[]),
            Some(Check { output, .. }) => {
                // Whatever the verifier goes on to say.
                cx.complain(cx.text(Sentence::CheckDidNotPass, &[]), &[&output]);
                format!("{}\n{output}", cx.text(Sentence::CheckDidNotPass, &[]))
            }
        };
        let requests: Vec<_> = self.history.exchanges.iter().map(|exchange| exchange.request.as_str()).collect();
        let (request, diff) = (redact(&requests.join("\n")), clip(&redact(patch), DIFF_BYTES));
        cx.text(Sentence::PromptVerifyTask, &[("request", &request), ("check", &check), ("diff", &diff)])
    }

    fn offer_repair(&mut self, cx: &mut Context, (sentence, files): (Sentence, &str), request: String, detail: String) {
        let action = cx.text(sentence, &[("files", files), ("agent", &cx.label(&self.current_agent(cx)))]);
        let question = Question::new(QuestionKind::Confirm, Urgency::Inquiry, action, cx.yes_or_no()).showing(detail);
        self.rest = TaskState::Failed;
        self.questions.ask(cx, Subject::Repair(request), question);
    }

    fn landed(&mut self, cx: &mut Context, Landed { files, remaining }: &Landed) {
        if files.is_empty() {
            self.announce(cx, Sentence::TaskLandedBefore, &[]);
        } else {
            let count = cx.language.count(files.len(), Sentence::OneFile, Sentence::SomeFiles);
            self.announce(cx, Sentence::TaskLanded, &[("files", &count)]);
            let slots = [("request", self.side().map_or("", |side| &side.title)), ("files", &listed(files, ", "))];
            self.handover.aside = Some((TaskId::MAIN, cx.text(Sentence::AsideLanded, &slots)));
        }
        if !remaining.is_empty() {
            cx.note(Sentence::ChangedWhileLanding, &[("files", &listed(remaining, ", "))]);
        }
        self.remove(cx, TaskState::Landed);
    }

    fn removed(&mut self, cx: &mut Context, news: WorktreeNews, ending: TaskState) {
        match news {
            // It stays on the list, so that its worktree is not forgotten.
            WorktreeNews::Failed(reason) => {
                self.rest = TaskState::Failed;
                return cx.complain(cx.text(Sentence::WorktreeNotRemoved, &[]), &[&reason]);
            }
            WorktreeNews::Removed(Some(command)) if ending == TaskState::Discarded => {
                cx.note(Sentence::SnapshotKept, &[("command", &command)]);
            }
            _ => {}
        }
        if ending == TaskState::Discarded {
            self.announce(cx, Sentence::TaskDiscarded, &[]);
        }
        for request in self.backlog.take_all() {
            cx.note(Sentence::LeavingUnfinished, &[("request", &request.text)]);
        }
        self.rest = ending;
    }
}

fn listed(files: &[String], separator: &str) -> String {
    let more = (files.len() > FILES_LISTED).then_some("…");
    files.iter().take(FILES_LISTED).map(String::as_str).chain(more).collect::<Vec<_>>().join(separator)
}
