//! Turns what an agent reports into speech, events and questions.

use super::Room;
use super::asking::WITHDRAWN;
use crate::agent::{Action, Failure, FailureKind, Notice, Outcome, Progress, Report, ToolStatus, TurnId};
use crate::background::fit_to_list;
use crate::backlog::is_about_plan;
use crate::effect::{ConversationId, Effect};
use crate::event::{Event, Live, ToolState};
use crate::language::Sentence;
use crate::memory::{Purpose, Request, clip};
use crate::permission::{activity, summary};
use crate::question::{Asker, Question, Subject};
use crate::speakable::{Speakable, error_lines, sentences};
use crate::turn::Turn;

/// As much of a hook's reason as is spoken.
const REASON_BYTES: usize = 300;

impl Room {
    pub(super) fn report(&mut self, conversation: ConversationId, report: Report) {
        if self.is_seated(conversation) {
            return self.seat_reported(conversation, report);
        }
        let Some(agent) = self.conversations.agent_of(conversation).map(str::to_owned) else { return };
        match report {
            Report::Session { session, model, own_model, models, abilities } => {
                self.conversations.offers(&agent, own_model, models);
                self.recast();
                self.conversations.describe(&agent, session, model, abilities);
                self.warn_if_unasked();
            }
            Report::Untrusted(files) => self.found_untrusted(&files),
            Report::Unavailable(failure) => {
                self.conversations.failed_to_start(&agent);
                // A request that is waiting for this agent is about to fail with the same news.
                let at_the_gate = self.gate.pending.as_ref().map(|pending| self.agent_for(&pending.request));
                if self.turn.as_ref().map(|turn| turn.agent.clone()).or(at_the_gate).as_ref() != Some(&agent) {
                    self.explain_failure(&agent, &failure);
                }
            }
            Report::Turn(turn, progress) if self.turn_id() == Some(turn) => self.progress(turn, progress),
            Report::Turn(turn, progress) => self.late_progress(turn, agent, progress),
            Report::Background(commands) => self.background.set_commands(&agent, commands),
            Report::Remark { task, text } => self.remark_came(agent, task, text),
            Report::Woke { task } => self.background.wake(&agent, task),
            Report::Rested => self.background.stop_waiting(&agent),
            Report::Lost(commands) => self.say_ended(&commands),
        }
    }

    /// The one place where output of a turn that is over gets dropped.
    fn late_progress(&mut self, turn: TurnId, agent: String, progress: Progress) {
        match progress {
            Progress::Ended(_) => self.winding_down.retain(|(cancelled, _)| *cancelled != turn),
            Progress::SteerMissed(text) if self.recall.last_completed == Some(turn) => self.send_again(text, agent),
            _ => {}
        }
    }

    fn send_again(&mut self, text: String, agent: String) {
        self.told.owed_idle = true;
        self.begin_first(Request { agent: Some(agent), ..Request::work(text) });
    }

    pub(super) fn progress(&mut self, id: TurnId, progress: Progress) {
        if let Progress::Retrying(failure) | Progress::Ended(Outcome::Failed(failure)) = &progress
            && failure.kind == FailureKind::RateLimited
            && self.step_down(matches!(progress, Progress::Retrying(_)))
        {
            return;
        }
        if !matches!(progress, Progress::Usage(_) | Progress::Tool { .. } | Progress::Ended(Outcome::Completed))
            && let Some(task) = self.turn.as_mut().and_then(|turn| turn.unnamed_task.take())
        {
            self.name_task(task);
        }
        let Some(turn) = &mut self.turn else { return };
        let agent = turn.agent.clone();
        match progress {
            Progress::Text(delta) => self.reply_grew(delta),
            Progress::Cut { kept } => self.reply_was_cut(kept),
            Progress::SubAgents(names) => turn.sub_agents = names.iter().map(|name| fit_to_list(name)).collect(),
            Progress::Notice(notice) => self.notice(&agent, notice),
            Progress::Tool { id, action, status } => {
                self.setup.project.witness(&id, &action, &status);
                self.tool(agent, id, &action, status);
            }
            Progress::Permission { id: key, action, leaves_sandbox } => {
                self.end_of_passage();
                self.recall.saw(&action);
                self.ask_permission(id, key, action, leaves_sandbox);
            }
            Progress::Inquiry { id: key, inquiries } => {
                let asker = match key {
                    Some(key) => Asker::Waiting { turn: id, conversation: turn.conversation, key },
                    None => Asker::Working { turn: id, agent: agent.clone() },
                };
                self.end_of_passage();
                self.inquire(asker, self.label(&agent), inquiries);
            }
            Progress::PermissionWithdrawn { id } => {
                let withdrawn =
                    |asked: &Question| matches!(&asked.subject, Subject::Permission { key, .. } if *key == id);
                self.resolve(withdrawn, WITHDRAWN);
                self.withdraw_questions(|it| matches!(it.asker(), Some(Asker::Waiting { key, .. }) if *key == id));
            }
            Progress::Retrying(failure) => self.retrying(&agent, failure),
            Progress::HistoryLost => self.tell(Sentence::HistoryLost, &[("agent", &self.label(&agent))]),
            Progress::SteerMissed(text) => turn.missed_remarks.push(text),
            Progress::Usage(usage) => turn.usage = Some(usage),
            Progress::Ended(Outcome::Completed) => self.completed(),
            Progress::Ended(Outcome::Cancelled) => {
                self.end_of_passage();
                self.tell(Sentence::EndedEarly, &[("agent", &self.label(&agent))]);
                if let Some(turn) = self.close_turn(true) {
                    self.backlog.set_aside(turn.remainder(), true);
                    self.mention_held_queue();
                }
            }
            Progress::Ended(Outcome::Failed(failure)) => {
                let reached_agent = turn.has_begun();
                self.explain_failure(&agent, &failure);
                if let Some(turn) = self.close_turn(reached_agent) {
                    self.after_failure(&turn, failure.kind);
                }
            }
        }
    }

    fn reply_grew(&mut self, delta: String) {
        let Some(turn) = &mut self.turn else { return };
        turn.add_text(&delta, self.now);
        // A plan is read only once it is whole, so that no marker is ever spoken.
        if turn.request.purpose == Purpose::Work {
            let (agent, sentences) = (turn.agent.clone(), turn.speakable.push(&delta));
            self.out.push(Effect::Show(Live::Reply { agent: agent.clone(), delta }));
            self.narrate(&agent, sentences);
        }
    }

    fn reply_was_cut(&mut self, kept: usize) {
        let Some(turn) = &mut self.turn else { return };
        turn.reply.truncate(turn.reply.floor_char_boundary(kept));
        if turn.request.purpose != Purpose::Work || self.team.has_turn() {
            return;
        }
        (turn.speakable, turn.stall_due) = (Speakable::new(self.language), None);
        let agent = turn.agent.clone();
        self.out.push(Effect::Show(Live::Reply { agent: agent.clone(), delta: "…\n\n".to_owned() }));
        self.narrator.take_back_passage(self.now, &mut self.out);
        self.tell(Sentence::AnswerCut, &[("agent", &self.label(&agent))]);
    }

    fn notice(&mut self, agent: &str, notice: Notice) {
        let agent = self.label(agent);
        match notice {
            Notice::ServersUnconfined => self.tell(Sentence::ServersUnconfined, &[("agent", &agent)]),
            Notice::WorksElsewhere => self.tell(Sentence::WorksElsewhere, &[("agent", &agent)]),
            Notice::HooksSkipped => self.tell(Sentence::HooksSkipped, &[("agent", &agent)]),
            Notice::ApprovesItself => self.tell(Sentence::ApprovesItself, &[("agent", &agent)]),
            Notice::StoppedWaiting => self.tell(Sentence::StoppedWaiting, &[("agent", &agent)]),
            Notice::SubAgentUnseen => self.tell(Sentence::SubAgentUnseen, &[("agent", &agent)]),
            Notice::FormDeclined { server } => {
                self.tell(Sentence::FormDeclined, &[("agent", &agent), ("server", &server)]);
            }
        }
    }

    pub(super) fn narrate(&mut self, agent: &str, sentences: Vec<String>) {
        if let Some(turn) = &mut self.turn {
            turn.narrated |= !sentences.is_empty();
        }
        self.narrate_for(self.turn_id(), agent, sentences);
    }

    /// Speaks an agent's sentences, naming the agent if it is not the one who spoke last.
    pub(super) fn narrate_for(&mut self, turn: Option<TurnId>, agent: &str, sentences: Vec<String>) {
        for mut sentence in sentences {
            if self.route.last_speaker != agent {
                agent.clone_into(&mut self.route.last_speaker);
                sentence = self.text(Sentence::AgentSays, &[("agent", &self.label(agent)), ("words", &sentence)]);
            }
            if !self.narrator.in_passage() {
                self.recall.repeatable.clear();
            }
            self.recall.repeatable.push(sentence.clone());
            self.narrator.narrate(sentence, turn, self.language);
        }
    }

    fn end_of_passage(&mut self) {
        if let Some(turn) = &mut self.turn {
            turn.stall_due = None;
            let (agent, sentences) = (turn.agent.clone(), turn.speakable.finish());
            self.narrate(&agent, sentences);
        }
        self.narrator.end_passage();
    }

    fn tool(&mut self, agent: String, id: String, action: &Action, status: ToolStatus) {
        if status == ToolStatus::Started {
            self.end_of_passage();
            self.recall.saw(action);
            self.add_step(action);
        }
        let Some(turn) = &mut self.turn else { return };
        let project = &self.setup.project.directory;
        let status = match status {
            ToolStatus::Started => {
                turn.tool_started(action);
                if self.verbose {
                    turn.add_progress(activity(action, self.language), self.now);
                }
                ToolState::Started
            }
            ToolStatus::Done => {
                turn.tool_ended(action, true, project);
                ToolState::Done
            }
            ToolStatus::Failed { output } => {
                turn.tool_ended(action, false, project);
                self.recall.left_out.error = error_lines(&output).or(self.recall.left_out.error.take());
                ToolState::Failed
            }
        };
        let summary = summary(action, project);
        self.emit(Event::Tool { agent, id, summary, status });
    }

    fn retrying(&mut self, agent: &str, failure: Failure) {
        let Some(turn) = self.turn.as_ref().filter(|turn| !turn.retry_announced) else { return };
        // Retries can go on for minutes. If nothing is done yet and another agent could do it, offer that now.
        if !turn.has_begun() && self.stand_in(agent, failure.kind).is_some() {
            if let Some(turn) = self.cancel_turn() {
                self.history.exchanges.pop();
                self.explain_failure(agent, &failure);
                self.after_failure(&turn, failure.kind);
            }
            return;
        }
        self.mention_retry(agent, &failure);
    }

    /// Once a turn.
    pub(super) fn mention_retry(&mut self, agent: &str, failure: &Failure) {
        if self.turn.as_mut().is_none_or(|turn| std::mem::replace(&mut turn.retry_announced, true)) {
            return;
        }
        let sentence =
            if failure.kind == FailureKind::RateLimited { Sentence::RetryingLimited } else { Sentence::Retrying };
        self.complain(self.text(sentence, &[("agent", &self.label(agent))]), &[&failure.detail]);
    }

    pub(super) fn completed(&mut self) {
        self.end_of_passage();
        let Some(turn) = &self.turn else { return };
        let (agent, reply, purpose) = (turn.agent.clone(), turn.reply.trim().to_owned(), turn.request.purpose);
        let (usage, narrated, is_unprompted) = (turn.usage, turn.narrated, turn.is_unprompted());
        let reply = if purpose == Purpose::Research { crate::research::without_sources(&reply).into() } else { reply };
        let label = self.label(&agent);
        if !reply.is_empty() {
            self.recall.read(&reply);
            self.emit(Event::Answer { agent: agent.clone(), text: reply.clone() });
        }
        if let Some(usage) = usage {
            let model = self.conversations.get(&agent).and_then(|conversation| conversation.model.clone());
            self.emit(Event::Usage { agent: agent.clone(), model, usage });
        }
        match purpose {
            Purpose::Work
                if reply.is_empty() && (is_unprompted || self.has_declared() || !self.questions.is_empty()) => {}
            Purpose::Work if reply.is_empty() => self.tell(Sentence::EmptyAnswer, &[("agent", &label)]),
            Purpose::Work if !narrated => self.tell(Sentence::AnswerOnScreen, &[]),
            Purpose::Work => self.mention_held_queue(),
            Purpose::Team => {}
            Purpose::Research => self.research_came(),
            Purpose::Draft => self.draft_came(&reply),
            Purpose::Plan | Purpose::Revise | Purpose::Discuss => self.planner_replied(&reply),
        }
        let Some(turn) = self.close_turn(true) else { return };
        self.recall.last_completed = Some(turn.id);
        self.narrator.offer_earlier(self.language);
        self.go_on_in_declared_phase(&turn);
        if !turn.missed_remarks.is_empty() {
            let purpose = if self.plan.is_some() { Purpose::Revise } else { purpose };
            let text = turn.missed_remarks.join("\n");
            self.begin_first(Request { text, agent: Some(agent), purpose, ..Request::default() });
        }
    }

    pub(super) fn timed_out(&mut self) {
        if self.team.is_at_work() {
            return self.conclude(crate::team::Ending::OutOfTime);
        }
        if let Some(turn) = self.cancel_turn() {
            let detail = self.text(if turn.is_chat { Sentence::HowToRaiseChat } else { Sentence::HowToRaiseTask }, &[]);
            self.explain_failure(&turn.agent, &Failure::new(FailureKind::TimedOut, detail));
            self.after_failure(&turn, FailureKind::TimedOut);
        }
    }

    /// Says what went wrong and what to do next.
    pub(super) fn explain_failure(&mut self, agent: &str, failure: &Failure) {
        let profile = self.profile(agent);
        let (sentence, command) = match failure.kind {
            FailureKind::NotInstalled => (Sentence::NotInstalled, profile.and_then(|it| it.install_command.clone())),
            FailureKind::SignedOut => (Sentence::SignedOut, profile.and_then(|it| it.sign_in_command.clone())),
            FailureKind::RateLimited if failure.ends_in.is_some() => (Sentence::LimitedFor, None),
            FailureKind::RateLimited => (Sentence::RateLimited, None),
            FailureKind::OutOfCredit => (Sentence::OutOfCredit, None),
            FailureKind::Blocked => (Sentence::Blocked, None),
            FailureKind::Incomplete => (Sentence::Incomplete, None),
            FailureKind::TimedOut => (Sentence::TimedOut, None),
            FailureKind::Crashed => (Sentence::Crashed, None),
            FailureKind::NoReadOnly => (Sentence::NoReadOnly, None),
            FailureKind::Other => (Sentence::Failed, None),
        };
        let command = command.map(|command| self.text(Sentence::RunThis, &[("command", &command)])).unwrap_or_default();
        if !failure.detail.trim().is_empty() {
            self.recall.left_out.error = error_lines(&failure.detail).or_else(|| Some(failure.detail.clone()));
        }
        let time = self.span(failure.ends_in.unwrap_or_default());
        let reason = sentences(&clip(&failure.detail, REASON_BYTES), self.language).join(" ");
        let said = self.text(sentence, &[("agent", &self.label(agent)), ("time", &time), ("reason", &reason)]);
        self.complain(said, &[&failure.detail, &command]);
    }

    /// Keeps the request, and offers another agent where one could help.
    fn after_failure(&mut self, turn: &Turn, kind: FailureKind) {
        self.say_where_to_look(turn);
        self.backlog.hold();
        let request = turn.retry();
        match self.stand_in(&turn.agent, kind).filter(|_| request.purpose != Purpose::Draft) {
            Some(agent) => self.ask_fallback(request, agent),
            None if is_about_plan(&request) => {}
            None => {
                self.backlog.set_aside(request, false);
                self.mention_held_queue();
            }
        }
    }
}
