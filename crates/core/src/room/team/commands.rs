//! What the user can say to a team and about it.

use super::{Doing, Room};
use crate::agent::Order;
use crate::effect::Effect;
use crate::event::Event;
use crate::grammar::Command;
use crate::language::Sentence;
use crate::memory::{Purpose, Request};
use crate::room::recall::Undo;
use crate::secrets::redact;
use crate::team::{EntryKind, Member, Run};

/// A board this long takes no more remarks, so that it still fits in a prompt.
const MAX_ENTRIES: usize = 200;

impl Room {
    /// "Put the team on it."
    pub(in crate::room) fn put_team_on(&mut self, request: Option<String>) {
        if let Some(text) = request {
            let (agent, text) = match self.command_in(&text) {
                Some(Command::Plan { request }) => {
                    self.team.takes_plan = true;
                    return self.plan_first(request);
                }
                Some(Command::Ask { agent, request }) => (Some(agent), request),
                _ => (None, text),
            };
            return self.submit(Request { text, agent, purpose: Purpose::Team, ..Request::default() });
        }
        if let Some(Undo::Request(last)) = &self.recall.undo
            && let Some(queued) = self.backlog.queue.back_mut()
            && (&queued.text, queued.purpose) == (&last.text, Purpose::Work)
        {
            queued.purpose = Purpose::Team;
            return self.reply(Sentence::TeamWillTakeQueued, &[]);
        }
        if self.team.is_at_work() {
            return self.reply(Sentence::TeamIsOnIt, &[]);
        }
        if self.is_planning() {
            self.team.takes_plan = true;
            self.reply(Sentence::TeamWillTakePlan, &[]);
            return self.read_question();
        }
        let running = self.cancel_turn().map(|turn| turn.request);
        match self.abandon_pending().or(running).or_else(|| self.backlog.take_unfinished()) {
            Some(request) => {
                self.withdraw_questions(|subject| matches!(subject, crate::question::Subject::Unfinished));
                let begun = request.purpose == Purpose::Team && request.begun;
                self.begin_first(Request { purpose: Purpose::Team, begun, ..request });
            }
            None => {
                self.route.next.team = true;
                self.attention.await_words(self.now);
                self.reply(Sentence::WhatShallTheTeamDo, &[]);
            }
        }
    }

    fn is_planning(&self) -> bool {
        let running = self.turn.iter().map(|turn| &turn.request);
        let mut requests = running.chain(self.gate.pending.iter().map(|it| &it.request)).chain(&self.backlog.queue);
        self.plan.is_some() || self.route.next.plan || requests.any(|request| request.purpose == Purpose::Plan)
    }

    /// A later plan is not the one that the user meant.
    pub(super) fn forget_plan_for_team(&mut self) {
        self.team.takes_plan = self.team.takes_plan && self.is_planning();
    }

    /// With no board, "tell the team…" and "show the board" are about the user's own team and board.
    pub(in crate::room) fn has_team_for(&self, command: &Command, text: &str) -> bool {
        text.trim_start().starts_with('/')
            || match command {
                Command::TellTeam { .. } | Command::ResumeTeam => self.team.run.as_ref().is_some_and(Run::is_open),
                Command::ShowBoard => self.team.run.is_some(),
                _ => true,
            }
    }

    pub(in crate::room) fn resume_team(&mut self) {
        let Some(run) = self.team.run.as_ref().filter(|run| run.is_open()) else {
            return self.reply(Sentence::NoTeam, &[]);
        };
        if self.team.is_at_work() {
            return self.reply(Sentence::TeamIsOnIt, &[]);
        }
        let afresh = Request { purpose: Purpose::Team, begun: true, ..Request::work(run.task()) };
        let kept = self.backlog.unfinished.take_if(|work| work.request.purpose == Purpose::Team);
        if kept.is_some() {
            self.withdraw_questions(|subject| matches!(subject, crate::question::Subject::Unfinished));
        }
        self.reply(if self.can_begin() { Sentence::TakingUp } else { Sentence::Queued }, &[]);
        self.begin_first(kept.map_or(afresh, |work| work.request));
    }

    pub(in crate::room) fn tell_team(&mut self, remark: &str) {
        if !self.team.run.as_ref().is_some_and(Run::is_open) {
            self.complain(self.text(Sentence::NoTeam, &[]), &[remark]);
        } else if self.team.has_turn() && !self.team.is_at_work() {
            self.complain(self.text(Sentence::NotNow, &[]), &[remark]);
        } else if self.add_remark(remark) {
            self.reply(if self.team.is_at_work() { Sentence::RemarkAdded } else { Sentence::RemarkKept }, &[]);
        }
    }

    /// Everyone reads it with their next prompt, and a working architect or developer hears it at once.
    pub(in crate::room) fn add_remark(&mut self, remark: &str) -> bool {
        if self.team.run.as_ref().is_some_and(|run| run.board.len() >= MAX_ENTRIES) {
            self.complain(self.text(Sentence::BoardFull, &[("limit", &MAX_ENTRIES.to_string())]), &[remark]);
            return false;
        }
        self.post(Member::User, Member::Everyone, EntryKind::Remark, remark);
        let working = [Member::Architect, Member::Developer].into_iter();
        let seat = working.filter(|member| self.team.is_doing(&Doing::Listening(*member))).find_map(|it| self.seat(it));
        if let Some((seat, turn)) = seat.filter(|seat| seat.abilities.is_some_and(|it| it.steer)).zip(self.turn_id()) {
            let order = Order::Steer { turn, text: redact(remark) };
            self.out.push(Effect::Send { conversation: seat.conversation, order });
        }
        true
    }

    pub(in crate::room) fn show_board(&mut self) {
        let Some(run) = &self.team.run else { return self.reply(Sentence::NoBoard, &[]) };
        let is_prose = |kind| !matches!(kind, EntryKind::Check | EntryKind::Ending | EntryKind::Note);
        let latest = run.board.iter().rfind(|entry| is_prose(entry.kind));
        let who = match latest.map(|entry| entry.from) {
            Some(Member::Architect) => Sentence::BoardFromArchitect,
            Some(Member::Developer) => Sentence::BoardFromDeveloper,
            Some(Member::Verifier) => Sentence::BoardFromVerifier,
            Some(Member::User) => Sentence::BoardFromUser,
            _ => Sentence::BoardFromSayso,
        };
        let words = self.opening_of(latest.map_or("", |entry| &entry.content), 3);
        let said = format!("{} {}", self.text(Sentence::BoardOnScreen, &[]), self.text(who, &[("words", &words)]));
        let text = run.board.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n\n");
        self.emit(Event::Note { text });
        self.inform(said);
    }

    /// The round and the stage, to go before what any turn's status holds.
    pub(in crate::room) fn team_status(&self) -> Option<String> {
        let (shift, run) = (self.team.shift.as_ref().filter(|shift| !shift.is_errand)?, self.team.run.as_ref()?);
        let (round, rounds) = (run.round().to_string(), shift.limits.rounds.to_string());
        let stage = if shift.doing == Doing::AskingUser { "" } else { &shift.stage };
        let slots = [("round", round.as_str()), ("rounds", &rounds), ("stage", stage)];
        Some(self.text(Sentence::TeamStatus, &slots).trim_end().to_owned())
    }
}
