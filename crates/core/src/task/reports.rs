//! Turns what an agent reports into speech, events and questions.

use super::Task;
use super::background::{fit_to_list, say_ended};
use super::conversations::Conversation;
use super::questions::{Inquirer, Permission, Requester, Subject};
use super::stage::Stage;
use crate::agent::{Action, FailureKind, Notice, Outcome, Progress, Report, ToolStatus};
use crate::context::Context;
use crate::effect::ConversationId;
use crate::event::{Event, ToolState};
use crate::language::Sentence;
use crate::memory::{Purpose, Request};
use crate::output::{Direction, Manner};
use crate::permission::summary;
use crate::side::TaskState;
use crate::speakable::error_lines;

impl Task {
    pub fn report(&mut self, cx: &mut Context, conversation: ConversationId, report: Report) {
        self.conversations.note(conversation, &report);
        let Some(Conversation { agent, member, .. }) = self.conversations.get(conversation) else { return };
        match (report, *member) {
            (Report::Untrusted(files), _) => self.found_untrusted(cx, &files),
            (Report::Remark { origin, text }, _) => self.remark_came(cx, agent.clone(), origin, text),
            (Report::Lost(commands), _) => say_ended(cx, &commands),
            (Report::Background(_), _) => {}
            (report, Some(member)) => self.member_reported(cx, member, report),
            (Report::Session { .. }, None) => {
                self.share_models(cx);
                self.warn_if_unasked(cx);
            }
            (Report::Unavailable(failure), None) => {
                // A request that is waiting for this agent is about to fail with the same news.
                let awaited = self.stage.pending().map(|pending| self.situation(cx).agent_for(pending.request()));
                if self.stage.turn().map(|turn| turn.agent.as_str()).or(awaited) != Some(agent) {
                    self.recall.explain_failure(cx, agent, &failure);
                }
            }
            (Report::Turn(turn, progress), None) if self.turn_id() == Some(turn) => self.progress(cx, progress),
            (Report::Turn(turn, Progress::SteerMissed(text)), None) if self.recall.last_completed == Some(turn) => {
                // What was said to a planner must not set the work going.
                let purpose = if self.plan.is_some() { Purpose::Revise } else { Purpose::Work };
                let request = Request { agent: Some(agent.clone()), purpose, ..Request::work(cx.ids.request(), text) };
                self.begin_first(cx, request);
            }
            // The one place where output of a turn that is over gets dropped.
            (Report::Turn(..), None) => {}
            (Report::Woke { .. }, None) if self.is_question() => {}
            (Report::Woke { origin }, None) => self.background.wake(conversation, origin),
            (Report::Rested, None) => self.background.forget_woken(|woken, _| woken == conversation),
        }
    }

    /// Of the running turn.
    pub(super) fn progress(&mut self, cx: &mut Context, progress: Progress) {
        if let Progress::Retrying(failure) | Progress::Ended(Outcome::Failed(failure)) = &progress
            && failure.kind == FailureKind::RateLimited
            && self.step_down(cx, matches!(progress, Progress::Retrying(_)))
        {
            return;
        }
        let is_of_team = matches!(self.stage, Stage::Team(..));
        let Some(turn) = self.stage.turn_mut() else { return };
        if !matches!(
            progress,
            Progress::Usage(_)
                | Progress::Tool { .. }
                | Progress::PrintedFailure { .. }
                | Progress::Ended(Outcome::Completed)
        ) && std::mem::take(&mut turn.is_unnamed)
        {
            self.background.name_request(cx, turn.origin);
        }
        match progress {
            Progress::Text(delta) => turn.add_text(cx, delta),
            Progress::Cut { kept } => turn.cut_reply(cx, kept, is_of_team),
            Progress::SubAgents(names) => turn.sub_agents = names.iter().map(|name| fit_to_list(name)).collect(),
            Progress::Notice(notice) => say_notice(cx, &turn.agent, notice),
            Progress::Tool { id, action, status } => self.tool(cx, id, &action, status),
            Progress::PrintedFailure { id } => turn.checks.note_printed_failure(id),
            Progress::Permission { id, action, leaves_sandbox } => {
                turn.end_passage(cx);
                self.recall.saw(&action);
                self.ask_permission(cx, id, action, leaves_sandbox);
            }
            Progress::Inquiry { id, inquiries } => {
                let inquirer = match id {
                    Some(key) => Inquirer::Waiting { turn: turn.id, conversation: turn.conversation, key },
                    None => Inquirer::Working { turn: turn.id, agent: turn.agent.clone() },
                };
                turn.end_passage(cx);
                self.inquire(cx, inquirer, inquiries);
            }
            Progress::PermissionWithdrawn { id } => {
                turn.held.retain(|held| held.key != id);
                self.questions.withdraw(cx, |subject| match subject {
                    Subject::Permission(Permission { requester: Requester::Agent(key), .. })
                    | Subject::Inquiry(Inquirer::Waiting { key, .. }, _) => *key == id,
                    _ => false,
                })
            }
            Progress::Retrying(failure) => self.retrying(cx, &failure),
            Progress::HistoryLost => cx.say(cx.about(Sentence::HistoryLost, &turn.agent), Manner::Notice),
            Progress::SteerMissed(text) => turn.missed_remarks.push(text),
            Progress::Usage(usage) => turn.usage = Some(usage),
            Progress::Ended(Outcome::Completed) => self.completed(cx),
            Progress::Ended(Outcome::Failed(failure)) => self.failed(cx, &failure),
            Progress::Ended(Outcome::Cancelled) => {
                turn.end_passage(cx);
                cx.say(cx.about(Sentence::EndedEarly, &turn.agent), Manner::Notice);
                if let Some(turn) = self.close_turn(cx, true) {
                    self.backlog.pause(cx, turn.remainder(), true);
                    self.backlog.mention_if_held(cx);
                }
            }
        }
    }

    fn tool(&mut self, cx: &mut Context, id: String, action: &Action, status: ToolStatus) {
        let (Some(turn), directory) = (self.stage.turn_mut(), &self.workspace.directory) else { return };
        self.workspace.witness(&id, action, &status);
        turn.checks.note(&id, action, &status, self.workspace.files());
        let summary = summary(action, directory);
        let status = match status {
            ToolStatus::Started => {
                turn.end_passage(cx);
                self.recall.saw(action);
                self.summaries.add_step(cx, turn, &summary);
                turn.tool_started(cx, action);
                ToolState::Started
            }
            ToolStatus::Done => {
                turn.tool_ended(action, true, directory);
                ToolState::Done
            }
            ToolStatus::Failed { output } => {
                turn.tool_ended(action, false, directory);
                self.recall.left_out.error = error_lines(&output).or(self.recall.left_out.error.take());
                ToolState::Failed
            }
        };
        cx.emit(Event::Tool { agent: turn.agent.clone(), id, summary, status });
    }

    pub(super) fn completed(&mut self, cx: &mut Context) {
        let (unanswered, is_question) = (self.drop_doubt(cx), self.is_question());
        let Some(turn) = self.stage.turn_mut() else { return };
        turn.missed_remarks.extend(unanswered);
        turn.end_passage(cx);
        let (agent, purpose, whole_reply) = (turn.agent.clone(), turn.request.purpose, turn.reply.trim().to_owned());
        let reply =
            if purpose == Purpose::Research { crate::research::without_sources(&whole_reply) } else { &whole_reply };
        if !reply.is_empty() {
            self.recall.read(reply);
            cx.emit(Event::Answer { agent: agent.clone(), text: reply.to_owned() });
        }
        if let Some(usage) = turn.usage {
            cx.emit(Event::Usage { agent: agent.clone(), model: self.conversations.model_of(&agent), usage });
        }
        // A side question may run no check, so one that failed there was refused.
        if purpose == Purpose::Work && !is_question {
            turn.checks.say_if_failing(cx);
        }
        cx.direct(Direction::EndAnswer);
        let (has_failing_checks, is_narrated) = (turn.checks.is_failing(), turn.is_narrated);
        let last_message = if is_question { reply } else { turn.last_message() }.to_owned();
        let (is_agent_command, is_unprompted, id) = (turn.is_agent_command, turn.is_unprompted(), turn.id);
        if matches!(purpose, Purpose::Work | Purpose::Research) {
            self.report_result(cx, &last_message, has_failing_checks);
        }
        let may_be_silent = is_unprompted || self.phases.is_declared_by(id) || !self.questions.is_none_open(cx);
        match purpose {
            Purpose::Work if reply.is_empty() && is_agent_command => cx.tell(Sentence::CommandDone, &[]),
            Purpose::Work if reply.is_empty() && may_be_silent => {}
            Purpose::Work if reply.is_empty() => cx.say(cx.about(Sentence::EmptyAnswer, &agent), Manner::Notice),
            Purpose::Work if !is_narrated && cx.floor.has_focus => cx.tell(Sentence::AnswerOnScreen, &[]),
            Purpose::Work => self.backlog.mention_if_held(cx),
            Purpose::Team => {}
            Purpose::Research => {
                self.search.say_findings(cx, &agent, &whole_reply);
                self.backlog.mention_if_held(cx);
            }
            Purpose::Draft => self.draft_came(cx, reply),
            Purpose::Plan | Purpose::Revise | Purpose::Discuss => self.planner_replied(cx, reply),
        }
        let Some(turn) = self.close_turn(cx, true) else { return };
        (self.recall.last_completed, self.rest) = (Some(turn.id), TaskState::Done);
        cx.direct(Direction::OfferEarlier);
        self.go_on_in_declared_phase(cx, &turn);
        if !turn.missed_remarks.is_empty() {
            let purpose = if self.plan.is_some() { Purpose::Revise } else { purpose };
            let request = Request::work(cx.ids.request(), turn.missed_remarks.join("\n"));
            self.begin_first(cx, Request { agent: Some(agent), purpose, ..request });
        }
    }
}

fn say_notice(cx: &mut Context, agent: &str, notice: Notice) {
    let (sentence, server) = match &notice {
        Notice::ServersUnconfined => (Sentence::ServersUnconfined, ""),
        Notice::WorksElsewhere => (Sentence::WorksElsewhere, ""),
        Notice::HooksSkipped => (Sentence::HooksSkipped, ""),
        Notice::ApprovesItself => (Sentence::ApprovesItself, ""),
        Notice::StoppedWaiting => (Sentence::StoppedWaiting, ""),
        Notice::SubAgentUnseen => (Sentence::SubAgentUnseen, ""),
        Notice::FormDeclined { server } => (Sentence::FormDeclined, server.as_str()),
    };
    cx.tell(sentence, &[("agent", &cx.label(agent)), ("server", server)]);
}
