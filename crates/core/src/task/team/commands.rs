//! A task's side of a team: starting it, lending it what it needs, ending its turn, and what the user can say to it.

use super::{Doing, Finish, Shift, Team, opening_of, post_remark};
use crate::agent::Report;
use crate::context::Context;
use crate::effect::ConversationId;
use crate::event::Event;
use crate::language::Sentence;
use crate::memory::{Purpose, Request};
use crate::output::Direction;
use crate::side::TaskState;
use crate::speakable::{LeftOut, sentences};
use crate::task::Task;
use crate::task::questions::Subject;
use crate::task::stage::Stage;
use crate::task::turn::Turn;
use crate::team::News;
use crate::team::{Ending, EntryKind, Job, Member, Run};

impl Task {
    /// Begins the turn of a team, or of a delegate. A team's request that was begun goes on from its board.
    pub(in crate::task) fn start_team(&mut self, cx: &mut Context, mut request: Request) {
        let (id, is_whole) = (cx.ids.turn(), request.purpose == Purpose::Team);
        let own_run = self
            .run
            .as_ref()
            .filter(|run| is_whole && request.begun && run.is_open() && run.request == Some(request.id));
        let opening = match own_run {
            // What has been added to the request since goes on the board as a remark.
            Some(run) => {
                let text = std::mem::replace(&mut request.text, run.task().to_owned());
                (EntryKind::Remark, text.strip_prefix(run.task()).unwrap_or(&text).trim().to_owned())
            }
            None if is_whole => {
                self.run = Some(Run { request: Some(request.id), ..Run::new(id) });
                (EntryKind::Task, request.text.clone())
            }
            None => (EntryKind::Task, String::new()),
        };
        self.placement.in_hand = Some(request.clone());
        self.recall.left_out = LeftOut::default();
        let agent = self.situation(cx).agent_for(&request).to_owned();
        // No conversation has this id. Each member's takes its place in turn.
        let mut turn = Turn::new(cx, id, request, agent, ConversationId(0));
        turn.is_chat = false;
        self.stage = Stage::Team(Box::new(turn), Box::<Shift>::default());
        self.announce_turn(cx);
        self.with_team(cx, |team, cx| {
            if !opening.1.is_empty() {
                team.post(cx, Member::User, Member::Everyone, opening.0, &opening.1);
            }
            team.order(cx, Job::Prepare, Doing::Preparing);
        });
    }

    fn team(&mut self) -> Option<Team<'_>> {
        let Self {
            stage: Stage::Team(turn, shift),
            run,
            conversations,
            questions,
            recall,
            placement,
            history,
            workspace,
            ..
        } = self
        else {
            return None;
        };
        let run = run.as_mut().filter(|_| turn.request.purpose == Purpose::Team);
        Some(Team { shift, turn, run, conversations, questions, recall, placement, history, workspace })
    }

    /// Does nothing unless a team or a delegate has the turn.
    pub(in crate::task) fn with_team(&mut self, cx: &mut Context, act: impl FnOnce(&mut Team, &mut Context)) {
        let Some(mut team) = self.team() else { return };
        act(&mut team, cx);
        match team.shift.finish.take() {
            None => {}
            Some(Finish::Run(ending)) => {
                if ending == Ending::Passed {
                    self.report_result(cx, "", false);
                }
                if let Some(turn) = self.disband(cx, ending).filter(|_| ending != Ending::Passed) {
                    self.backlog.pause(cx, turn.remainder(), false);
                }
                self.rest = if ending == Ending::Passed { TaskState::Done } else { TaskState::Failed };
                self.backlog.mention_if_held(cx);
            }
            // From here the turn ends as any does.
            Some(Finish::Delivered(report)) => {
                team.dismiss(cx);
                report.trim().clone_into(&mut team.turn.reply);
                team.turn.narrate(cx, sentences(&report, cx.language));
                self.stage.end_shift();
                self.completed(cx);
            }
            Some(Finish::HandedBack) => {
                let agent = Some(team.own_agent(cx));
                team.dismiss(cx);
                if let Some(turn) = self.close_turn(cx, false) {
                    self.begin_first(cx, Request { agent, begun: !turn.files_changed.is_empty(), ..turn.request });
                }
            }
        }
    }

    /// Ends the turn of a team or a delegate, and all that runs for it.
    pub(in crate::task) fn disband(&mut self, cx: &mut Context, ending: Ending) -> Option<Turn> {
        let mut team = self.team()?;
        let agent = team.own_agent(cx);
        team.close(cx, ending);
        let mut turn = self.close_turn(cx, true)?;
        (turn.agent, turn.reply) = (agent, String::new());
        Some(turn)
    }

    pub fn team_news(&mut self, cx: &mut Context, news: News) {
        self.with_team(cx, |team, cx| team.news(cx, news));
    }

    pub(in crate::task) fn member_reported(&mut self, cx: &mut Context, member: Member, report: Report) {
        let mut as_any_turn = None;
        self.with_team(cx, |team, cx| as_any_turn = team.reported(cx, member, report));
        if let Some(progress) = as_any_turn {
            self.progress(cx, progress);
        }
    }

    /// "Put the team on it", of the request in hand or the next.
    pub(in crate::task) fn put_team_on_it(&mut self, cx: &mut Context) {
        let newest = self.recall.last_request().and_then(|last| self.backlog.newest_mut(last));
        if let Some(queued) = newest.filter(|queued| queued.purpose == Purpose::Work) {
            queued.purpose = Purpose::Team;
            cx.reply(Sentence::TeamWillTakeQueued, &[]);
        } else if self.stage.has_whole_team() {
            cx.reply(Sentence::TeamIsOnIt, &[]);
        } else if self.is_planning() {
            self.next.plan_is_for_team = true;
            cx.reply(Sentence::TeamWillTakePlan, &[]);
            cx.direct(Direction::ReadQuestion);
        } else if let Some(request) = self.take_in_hand(cx) {
            self.questions.withdraw(cx, |subject| matches!(subject, Subject::Unfinished));
            let begun = request.purpose == Purpose::Team && request.begun;
            self.begin_first(cx, Request { purpose: Purpose::Team, begun, ..request });
        } else {
            self.next.is_for_team = true;
            cx.direct(Direction::AwaitWords);
            cx.reply(Sentence::WhatShallTheTeamDo, &[]);
        }
    }

    pub fn resume_team(&mut self, cx: &mut Context) {
        let Some(run) = self.run.as_mut().filter(|run| run.is_open()) else { return cx.reply(Sentence::NoTeam, &[]) };
        if self.stage.has_whole_team() {
            return cx.reply(Sentence::TeamIsOnIt, &[]);
        }
        let id = *run.request.get_or_insert_with(|| cx.ids.request());
        let afresh = Request { purpose: Purpose::Team, begun: true, ..Request::work(id, run.task()) };
        let is_the_runs = |request: &Request| request.id == id && request.purpose == Purpose::Team;
        let paused = self.backlog.take_paused(is_the_runs).map(|paused| paused.request);
        if paused.is_some() {
            self.questions.withdraw(cx, |subject| matches!(subject, Subject::Unfinished));
        }
        let kept =
            paused.or_else(|| self.backlog.queued().iter().any(is_the_runs).then(|| self.backlog.take_queued(id))?);
        cx.reply(if self.can_begin(cx) { Sentence::TakingUp } else { Sentence::Queued }, &[]);
        self.begin_first(cx, kept.unwrap_or(afresh));
    }

    pub fn tell_team(&mut self, cx: &mut Context, remark: &str) {
        match (self.run.as_mut().filter(|run| run.is_open()), &self.stage) {
            (None, _) => cx.complain(cx.text(Sentence::NoTeam, &[]), &[remark]),
            (Some(_), stage) if stage.has_whole_team() => self.with_team(cx, |team, cx| {
                if team.add_remark(cx, remark) {
                    cx.reply(Sentence::RemarkAdded, &[]);
                }
            }),
            (Some(_), Stage::Team(..)) => cx.complain(cx.text(Sentence::NotNow, &[]), &[remark]),
            (Some(run), _) => {
                if post_remark(cx, run, remark) {
                    cx.reply(Sentence::RemarkKept, &[]);
                }
            }
        }
    }

    pub fn show_board(&self, cx: &mut Context) {
        let Some(run) = &self.run else { return cx.reply(Sentence::NoBoard, &[]) };
        let latest = run
            .board
            .iter()
            .rfind(|entry| !matches!(entry.kind, EntryKind::Check | EntryKind::Ending | EntryKind::Note));
        let who = match latest.map(|entry| entry.from) {
            Some(Member::Architect) => Sentence::BoardFromArchitect,
            Some(Member::Developer) => Sentence::BoardFromDeveloper,
            Some(Member::Verifier) => Sentence::BoardFromVerifier,
            Some(Member::User) => Sentence::BoardFromUser,
            _ => Sentence::BoardFromSayso,
        };
        let words = opening_of(latest.map_or("", |entry| &entry.content), 3, cx.language);
        cx.emit(Event::Note { text: run.board.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n\n") });
        cx.inform(format!("{} {}", cx.text(Sentence::BoardOnScreen, &[]), cx.text(who, &[("words", &words)])));
    }

    /// The round and what is being done, to go before what any turn's status holds.
    pub(in crate::task) fn team_status(&self, cx: &Context) -> Option<String> {
        let (Stage::Team(_, shift), Some(run), true) = (&self.stage, &self.run, self.stage.has_whole_team()) else {
            return None;
        };
        let (round, rounds) = (run.round().to_string(), shift.limits.rounds.to_string());
        let stage = if shift.doing == Doing::AskingUser { "" } else { &shift.announced };
        Some(
            cx.text(Sentence::TeamStatus, &[("round", &round), ("rounds", &rounds), ("stage", stage)])
                .trim_end()
                .to_owned(),
        )
    }
}
