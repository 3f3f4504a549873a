//! Runs a team's loop, or a delegate alone, which has no board.
//!
//! A [`Team`] is lent the parts of its task that it works with. It never ends the turn itself: it leaves a [`Finish`].

mod commands;
mod delegate;
mod ending;
mod members;
mod prompts;
mod questions;
mod verdicts;

use super::recall::Recall;
use crate::team::{Check, Exit, Limits, News, Step};
use std::time::Duration;

use super::conversations::Conversations;
use super::questions::Questions;
use super::turn::Turn;
use crate::agent::{Action, Order};
use crate::context::Context;
use crate::dispatch::Placement;
use crate::event::Event;
use crate::language::{Language, Sentence};
use crate::memory::{History, clip};
use crate::output::{Manner, Output};
use crate::secrets::redact;
use crate::setup::Workspace;
use crate::speakable::{error_lines, sentences};
use crate::team::{Ending, Entry, EntryKind, Job, Member, Patch, Run};

/// A board this long takes no more remarks, so that it still fits in a prompt.
const MAX_ENTRIES: usize = 200;
const SPOKEN_BYTES: usize = 240;

/// What holds only while a run is under way, and starts afresh when it is taken up again.
#[derive(Debug, Default)]
pub(super) struct Shift {
    doing: Doing,
    /// What was last announced.
    announced: String,
    limits: Limits,
    spent: f64,
    seats: Vec<members::Seat>,
    /// Agents that turned out not to be usable.
    absent: Vec<String>,
    command: Option<String>,
    is_command_settled: bool,
    has_tried_baseline: bool,
    /// The developer asked to edit, with nobody there to let it.
    lacks_leave: bool,
    /// The attempt that is to be verified.
    inspected: Option<Inspected>,
    /// The last verifier gave no verdict.
    is_second_opinion: bool,
    /// The turn's working time by which the delegate must have finished.
    delegate_time: Option<Duration>,
    finish: Option<Finish>,
}

#[derive(Debug)]
struct Inspected {
    diff: Option<String>,
    has_check_failed: bool,
}

/// A delegate's diff, and what it said about it.
#[derive(Debug, Clone, PartialEq)]
struct Offer {
    patch: Patch,
    report: String,
}

/// What the loop waits for.
#[derive(Debug, Clone, Default, PartialEq)]
enum Doing {
    #[default]
    Preparing,
    Nothing,
    /// The member's agent is starting, and has yet to list its models.
    Seating(Member),
    Listening(Member),
    AskingUser,
    ApprovingCommand(String),
    TakingBaseline,
    Examining(Offer),
    ApprovingPatch(Offer),
    Applying(Offer),
    Inspecting,
    /// The verifier could have written, so its verdict waits until the diff is known to be the same.
    Rechecking(Entry),
}

#[derive(Debug)]
enum Finish {
    Run(Ending),
    /// A delegate that worked alone is done, with this report.
    Delivered(String),
    /// It has failed, and the user's own agent takes the request.
    HandedBack,
}

pub(super) struct Team<'a> {
    shift: &'a mut Shift,
    turn: &'a mut Turn,
    /// `None` for a delegate alone.
    run: Option<&'a mut Run>,
    conversations: &'a mut Conversations,
    questions: &'a mut Questions,
    recall: &'a mut Recall,
    placement: &'a Placement,
    history: &'a History,
    workspace: &'a Workspace,
}

impl Team<'_> {
    /// Takes the loop as far as it can go now.
    pub fn advance(&mut self, cx: &mut Context) {
        while self.shift.doing == Doing::Nothing && self.shift.finish.is_none() {
            let Some(run) = &self.run else { return self.call(cx, Member::Developer, Step::Develop) };
            let step = run.next(&self.shift.limits, self.shift.spent);
            match step {
                Step::End(ending) => self.conclude(cx, ending),
                Step::Frame | Step::Advise => self.call(cx, Member::Architect, step),
                Step::AskUser => self.ask_user(cx),
                _ if !self.shift.is_command_settled => self.settle_command(cx),
                // As late as can be, so that nobody else's edits are taken for the developer's.
                _ if !self.shift.has_tried_baseline && (run.needs_baseline() || run.baseline.is_some()) => {
                    self.order(cx, Job::TakeBaseline { earlier: self.baseline() }, Doing::TakingBaseline);
                }
                Step::Develop => self.call(cx, Member::Developer, step),
                Step::Verify if self.shift.inspected.is_some() => self.call(cx, Member::Verifier, step),
                Step::Check | Step::Verify => self.inspect(cx),
            }
        }
    }

    fn news(&mut self, cx: &mut Context, news: News) {
        match (std::mem::replace(&mut self.shift.doing, Doing::Nothing), news) {
            (Doing::Preparing, News::Prepared { limits, command }) => {
                (self.shift.limits, self.shift.command) = (limits, command)
            }
            (Doing::TakingBaseline, News::Baseline(baseline)) => {
                self.shift.has_tried_baseline = true;
                if let Some(run) = &mut self.run {
                    run.baseline = baseline;
                }
            }
            (Doing::Examining(offer), News::Examined { unkept }) => self.examined(cx, offer, &unkept),
            (Doing::Applying(offer), News::Applied(result)) => self.applied(cx, &offer.report, result),
            (Doing::Inspecting, News::Inspected { diff, check }) => self.inspected(cx, diff, check),
            (Doing::Rechecking(verdict), News::Inspected { diff, .. }) => self.rechecked(cx, verdict, diff),
            (doing, _) => self.shift.doing = doing,
        }
    }

    fn inspect(&mut self, cx: &mut Context) {
        let command = self.shift.command.clone();
        if let Some(command) = &command {
            self.turn.latest_action = Some(Action::Command { command: command.clone(), directory: None });
            self.recall.left_out.command = Some(command.clone());
            self.announce(cx, cx.text(Sentence::TeamChecking, &[]));
        }
        self.order(cx, Job::Inspect { baseline: self.baseline(), command }, Doing::Inspecting);
    }

    fn inspected(&mut self, cx: &mut Context, diff: Option<String>, check: Option<Check>) {
        let has_check_failed = check.as_ref().is_some_and(|check| check.exit != Exit::Status(0));
        if diff.is_none() && self.shift.inspected.is_none() {
            cx.tell(Sentence::TeamHasNoDiff, &[]);
        }
        self.shift.inspected = Some(Inspected { diff, has_check_failed });
        let content = match (&self.shift.command, check) {
            (Some(command), Some(Check { exit, output })) => {
                if has_check_failed {
                    self.recall.left_out.error = error_lines(&output);
                }
                let end = match exit {
                    Exit::Status(status) => cx.text(Sentence::BoardExit, &[("status", &status.to_string())]),
                    Exit::TimedOut(after) => cx.text(Sentence::BoardTimedOut, &[("seconds", &after.to_string())]),
                    Exit::NotStarted => cx.text(Sentence::BoardNotStarted, &[]),
                };
                format!("{}\n{end}", format!("$ {command}\n{output}").trim_end())
            }
            _ => cx.text(Sentence::BoardNoCommand, &[]),
        };
        self.post(cx, Member::Sayso, Member::Verifier, EntryKind::Check, &content);
    }

    /// Everyone reads it with their next prompt, and a working architect or developer hears it at once.
    pub fn add_remark(&mut self, cx: &mut Context, remark: &str) -> bool {
        let is_added = self.run.as_mut().is_some_and(|run| post_remark(cx, run, remark));
        if let Doing::Listening(member @ (Member::Architect | Member::Developer)) = self.shift.doing
            && let Some((id, working)) = self.conversations.of_member(member)
            && working.abilities.is_some_and(|it| it.steer && is_added)
        {
            cx.send(id, Order::Steer { turn: self.turn.id, text: redact(remark) });
        }
        is_added
    }

    fn baseline(&self) -> Option<String> {
        self.run.as_ref()?.baseline.clone()
    }

    fn last(&self, kind: EntryKind) -> Option<&str> {
        Some(&self.run.as_ref()?.last(kind)?.content)
    }

    /// The agent that would have taken the request alone.
    fn own_agent(&self, cx: &Context) -> String {
        cx.situation(self.placement, self.history).agent_for(&self.turn.request).to_owned()
    }

    fn order(&mut self, cx: &mut Context, job: Job, doing: Doing) {
        self.shift.doing = doing;
        cx.output(Output::Team(self.turn.id, job));
    }

    fn announce(&mut self, cx: &mut Context, news: String) {
        cx.say(news.clone(), Manner::Notice);
        self.shift.announced = news;
    }

    fn post(&mut self, cx: &mut Context, from: Member, to: Member, kind: EntryKind, content: &str) {
        self.post_entry(cx, Entry { from, to, kind, content: content.to_owned() });
    }

    fn post_entry(&mut self, cx: &mut Context, entry: Entry) {
        if let Some(run) = &mut self.run {
            post(cx, run, entry);
        }
    }
}

fn post(cx: &mut Context, run: &mut Run, entry: Entry) {
    run.board.push(entry.clone());
    cx.emit(Event::Board(entry));
}

/// Says so if the board is full. Returns whether it was added.
fn post_remark(cx: &mut Context, run: &mut Run, remark: &str) -> bool {
    let has_room = run.board.len() < MAX_ENTRIES;
    if has_room {
        post(
            cx,
            run,
            Entry { from: Member::User, to: Member::Everyone, kind: EntryKind::Remark, content: remark.to_owned() },
        );
    } else {
        cx.complain(cx.text(Sentence::BoardFull, &[("limit", &MAX_ENTRIES.to_string())]), &[remark]);
    }
    has_room
}

/// The first sentences of an agent's Markdown, for the ear.
fn opening_of(markdown: &str, count: usize, language: Language) -> String {
    let first = sentences(markdown, language).into_iter().take(count);
    first.map(|sentence| clip(&sentence, SPOKEN_BYTES)).collect::<Vec<_>>().join(" ")
}
