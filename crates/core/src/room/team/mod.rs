//! Runs a team's loop. The whole run is one turn, so whatever stops, times or resumes a turn does so for a team.
//!
//! A task that the runtime table delegates outside a team is an errand: a developer alone, with no board.

mod commands;
mod delegate;
mod ending;
mod members;
mod prompts;
mod questions;
mod seats;
mod verdicts;

use super::Room;
use crate::agent::{Action, TurnId};
use crate::effect::{ConversationId, Effect};
use crate::event::Event;
use crate::language::Sentence;
use crate::memory::{Purpose, Request};
use crate::team::{Check, Entry, EntryKind, Exit, Job, Limits, Member, News, Patch, Run, Step};
use crate::time::Time;
use crate::turn::Turn;
use seats::Seat;

#[derive(Debug, Default)]
pub(super) struct Team {
    /// The latest run, whether or not it is over.
    pub run: Option<Run>,
    /// The plan that is being made goes to the team once it is approved.
    pub takes_plan: bool,
    shift: Option<Shift>,
}

/// What holds only while a run is under way, and starts afresh when it is taken up again.
#[derive(Debug, Default)]
struct Shift {
    is_errand: bool,
    doing: Doing,
    /// The stage that was last announced.
    stage: String,
    limits: Limits,
    spent: f64,
    seats: Vec<Seat>,
    /// Agents that turned out not to be usable.
    absent: Vec<String>,
    command: Option<String>,
    command_is_settled: bool,
    has_tried_baseline: bool,
    /// The developer asked to edit, with nobody there to let it.
    lacks_leave: bool,
    /// The attempt that is to be verified.
    inspected: Option<Inspected>,
    /// The last verifier gave no verdict.
    is_second_opinion: bool,
    /// The turn's working time by which the delegate must have finished.
    delegate_due: Option<Time>,
}

#[derive(Debug, Clone)]
struct Inspected {
    diff: Option<String>,
    check_failed: bool,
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

impl Team {
    pub fn new(run: Option<Run>) -> Self {
        Self { run, ..Self::default() }
    }

    /// A team or an errand has the turn.
    pub fn has_turn(&self) -> bool {
        self.shift.is_some()
    }

    pub fn is_at_work(&self) -> bool {
        self.shift.as_ref().is_some_and(|shift| !shift.is_errand)
    }

    pub fn awaits_user(&self) -> bool {
        self.is_doing(&Doing::AskingUser)
    }

    fn is_doing(&self, doing: &Doing) -> bool {
        self.shift.as_ref().is_some_and(|shift| shift.doing == *doing)
    }

    fn set(&mut self, doing: Doing) {
        if let Some(shift) = &mut self.shift {
            shift.doing = doing;
        }
    }
}

impl Room {
    /// Begins the turn of a team, or of an errand. A team's request that was begun goes on from its board.
    pub(super) fn start_team(&mut self, mut request: Request) {
        self.turns += 1;
        let (id, is_errand) = (TurnId(self.turns), request.purpose != Purpose::Team);
        let open_run = self.team.run.as_ref().filter(|run| request.begun && run.is_open());
        let added = open_run.and_then(|run| request.text.strip_prefix(run.task())).map(str::to_owned);
        request.text.truncate(request.text.len() - added.as_ref().map_or(0, String::len));

        let (task, agent) = (request.text.clone(), self.agent_for(&request));
        self.gate.in_hand = Some(request.clone());
        self.narrator.end_passage();
        self.recall.begin_turn();
        // No conversation has this id. Each member's takes its place in turn.
        let turn = self.turn.insert(Turn::new(id, request, agent, ConversationId(0), self.language, self.now));
        turn.is_chat = false;
        self.team.shift = Some(Shift { is_errand, ..Shift::default() });
        match added.as_deref().map(str::trim) {
            _ if is_errand => {}
            Some("") => {}
            Some(remark) => self.post(Member::User, Member::Everyone, EntryKind::Remark, remark),
            None => {
                self.team.run = Some(Run::new(id));
                self.post(Member::User, Member::Everyone, EntryKind::Task, &task);
            }
        }
        self.order_job(Job::Prepare, Doing::Preparing);
    }

    /// Takes the loop as far as it can go now.
    pub(super) fn advance_team(&mut self) {
        self.forget_plan_for_team();
        while let Some(shift) = self.team.shift.as_ref().filter(|shift| shift.doing == Doing::Nothing) {
            let Some(run) = self.team.run.as_ref().filter(|_| !shift.is_errand) else {
                return self.call(Member::Developer, Step::Develop);
            };
            let (step, is_inspected) = (run.next(&shift.limits, shift.spent), shift.inspected.is_some());
            match step {
                Step::End(ending) => self.conclude(ending),
                Step::Frame | Step::Advise => self.call(Member::Architect, step),
                Step::AskUser => self.ask_for_team(),
                _ if !shift.command_is_settled => self.settle_command(),
                // As late as can be, so that nobody else's edits are taken for the developer's.
                _ if !shift.has_tried_baseline && (run.needs_baseline() || run.baseline.is_some()) => {
                    self.order_job(Job::TakeBaseline { earlier: self.baseline() }, Doing::TakingBaseline);
                }
                Step::Develop => self.call(Member::Developer, step),
                Step::Verify if is_inspected => self.call(Member::Verifier, step),
                Step::Check | Step::Verify => self.inspect(),
            }
        }
    }

    pub(super) fn team_news(&mut self, turn: TurnId, news: News) {
        let is_current = self.turn_id() == Some(turn);
        let Some(shift) = self.team.shift.as_mut().filter(|_| is_current) else { return };
        match (std::mem::replace(&mut shift.doing, Doing::Nothing), news) {
            (Doing::Preparing, News::Prepared { limits, command }) => (shift.limits, shift.command) = (limits, command),
            (Doing::TakingBaseline, News::Baseline(baseline)) => {
                shift.has_tried_baseline = true;
                self.team.run.iter_mut().for_each(|run| run.baseline.clone_from(&baseline));
            }
            (Doing::Examining(offer), News::Examined { unkept }) => self.examined(offer, &unkept),
            (Doing::Applying(offer), News::Applied(result)) => self.applied(&offer.report, result),
            (Doing::Inspecting, News::Inspected { diff, check }) => self.inspected(diff, check),
            (Doing::Rechecking(verdict), News::Inspected { diff, .. }) => self.rechecked(verdict, diff),
            (doing, _) => shift.doing = doing,
        }
    }

    fn inspect(&mut self) {
        let command = self.team.shift.as_ref().and_then(|shift| shift.command.clone());
        if let (Some(command), Some(turn)) = (&command, &mut self.turn) {
            turn.latest_action = Some(Action::Command { command: command.clone(), directory: None });
            self.recall.left_out.command = Some(command.clone());
            self.announce(self.text(Sentence::TeamChecking, &[]));
        }
        self.order_job(Job::Inspect { baseline: self.baseline(), command }, Doing::Inspecting);
    }

    fn inspected(&mut self, diff: Option<String>, check: Option<Check>) {
        let Some(shift) = &mut self.team.shift else { return };
        let check_failed = check.as_ref().is_some_and(|check| check.exit != Exit::Status(0));
        let (is_news, command) = (diff.is_none() && shift.inspected.is_none(), shift.command.clone());
        shift.inspected = Some(Inspected { diff, check_failed });
        if is_news {
            self.tell(Sentence::TeamHasNoDiff, &[]);
        }
        let content = match (command, check) {
            (Some(command), Some(Check { exit, output })) => {
                if check_failed {
                    self.recall.left_out.error = crate::speakable::error_lines(&output);
                }
                let end = match exit {
                    Exit::Status(status) => self.text(Sentence::BoardExit, &[("status", &status.to_string())]),
                    Exit::TimedOut(after) => self.text(Sentence::BoardTimedOut, &[("seconds", &after.to_string())]),
                    Exit::NotStarted => self.text(Sentence::BoardNotStarted, &[]),
                };
                format!("{}\n{end}", format!("$ {command}\n{output}").trim_end())
            }
            _ => self.text(Sentence::BoardNoCommand, &[]),
        };
        self.post(Member::Sayso, Member::Verifier, EntryKind::Check, &content);
    }

    fn baseline(&self) -> Option<String> {
        self.team.run.as_ref().and_then(|run| run.baseline.clone())
    }

    fn order_job(&mut self, job: Job, doing: Doing) {
        self.team.set(doing);
        self.out.extend(self.turn_id().map(|turn| Effect::Team { turn, job }));
    }

    fn announce(&mut self, stage: String) {
        self.narrator.queue(self.line(stage.clone(), crate::narrator::Role::Notice));
        self.team.shift.iter_mut().for_each(|shift| shift.stage.clone_from(&stage));
    }

    fn post(&mut self, from: Member, to: Member, kind: EntryKind, content: &str) {
        self.post_entry(Entry { from, to, kind, content: content.to_owned() });
    }

    fn post_entry(&mut self, entry: Entry) {
        let is_errand = self.team.shift.as_ref().is_some_and(|shift| shift.is_errand);
        if let Some(run) = self.team.run.as_mut().filter(|_| !is_errand) {
            run.board.push(entry.clone());
            self.emit(Event::Board(entry));
        }
    }
}
