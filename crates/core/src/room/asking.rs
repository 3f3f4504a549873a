//! Raises questions, reads them out, and closes each exactly once.

use super::choosing::{ANYWAY, LATER};
use super::{Front, Room};
use crate::agent::{Action, Order, TurnId, Verdict};
use crate::dispatch::Gate;
use crate::effect::Effect;
use crate::event::{Choice, Event};
use crate::language::Sentence;
use crate::memory::Request;
use crate::narrator::Role;
use crate::permission::{CallNews, Rule, assess, covers, summary};
use crate::question::{Asking, Inquiries, Question, Subject, Topic};

pub(super) const YES: &str = "yes";
pub(super) const NO: &str = "no";
pub(super) const FOR_TASK: &str = "task";
pub(super) const ALWAYS: &str = "always";
pub(super) const CONFIRM: &str = "confirm";
pub(super) const WITHDRAWN: &str = "withdrawn";
const DECLINED: &str = "declined";
/// An agent that asks for more than this at once is refused the rest.
const MAX_QUESTIONS: usize = 64;

impl Room {
    pub(super) fn ask(&mut self, subject: Subject, action: String, tail: Vec<String>, options: Vec<Choice>) {
        self.ask_showing(subject, action, tail, options, None);
    }

    pub(super) fn ask_showing(
        &mut self,
        subject: Subject,
        action: String,
        tail: Vec<String>,
        options: Vec<Choice>,
        detail: Option<String>,
    ) {
        self.questions_asked += 1;
        let asking = Asking::default();
        let question =
            Question { id: self.questions_asked, subject, action, tail, detail, options, asking, was_shown: false };
        if let Some(suspended) = self.questions.add(question) {
            self.narrator.drop_question(suspended, self.now, &mut self.out);
        }
    }

    pub(super) fn choices(&self, choices: &[(&str, Sentence)]) -> Vec<Choice> {
        choices.iter().map(|(id, label)| Choice { id: (*id).to_owned(), label: self.text(*label, &[]) }).collect()
    }

    pub(super) fn yes_or_no(&self) -> Vec<Choice> {
        self.choices(&[(YES, Sentence::OptionYes), (NO, Sentence::OptionNo)])
    }

    pub(super) fn ask_permission(&mut self, turn: TurnId, key: String, action: Action, leaves_sandbox: bool) {
        if !leaves_sandbox && self.is_allowed(&action) {
            return self.allow_by_rule(turn, key, &action);
        }
        let Some(running) = &self.turn else { return };
        if self.questions.iter().count() >= MAX_QUESTIONS {
            let (limit, action) = (MAX_QUESTIONS.to_string(), summary(&action, &self.setup.project.directory));
            self.note(Sentence::TooManyQuestions, &[("limit", &limit), ("action", &action)]);
            let instead = Some(self.text(Sentence::AsideAskLater, &[]));
            return self.send_verdict(turn, key, Verdict::Deny { instead });
        }
        let mut asked = assess(&action, self.setup.project.workspace(), &self.label(&running.agent), self.language);
        if leaves_sandbox {
            // It belongs to what must have been heard before a yes counts.
            asked.spoken = format!("{} {}", asked.spoken, self.text(Sentence::LeavesSandbox, &[]));
            asked.rules.clear();
        }
        // The running work has the user's attention again.
        self.recall.queued = None;
        let (mut tail, mut options) = match asked.destructive {
            true => (vec![Sentence::SayConfirm], vec![(CONFIRM, Sentence::OptionConfirm)]),
            false => (vec![Sentence::ShallILetIt], vec![(YES, Sentence::OptionYes)]),
        };
        if !asked.destructive && !asked.rules.is_empty() {
            options.extend([(FOR_TASK, Sentence::OptionForTask), (ALWAYS, Sentence::OptionAlways)]);
            // Offered aloud once, at the point where being asked starts to grate.
            self.recall.permissions_asked += 1;
            if self.recall.permissions_asked == 2 {
                tail.push(Sentence::StandingHint);
            }
        }
        options.push((NO, Sentence::OptionNo));
        let tail = tail.into_iter().map(|sentence| self.text(sentence, &[])).collect();
        let subject = Subject::Permission { turn, key, action, destructive: asked.destructive, rules: asked.rules };
        self.ask_showing(subject, asked.spoken, tail, self.choices(&options), Some(asked.detail));
    }

    pub(super) fn is_allowed(&self, action: &Action) -> bool {
        covers(&self.rules_in_force(), action, self.setup.project.workspace())
    }

    /// What "always" has granted, and then what "for this task" has.
    pub(super) fn rules_in_force(&self) -> Vec<Rule> {
        let always = &self.setup.surroundings.rules;
        let for_task = self.turn.iter().flat_map(|turn| &turn.granted).filter(|rule| !always.contains(rule));
        always.iter().chain(for_task).cloned().collect()
    }

    pub(super) fn allow_by_rule(&mut self, turn: TurnId, key: String, action: &Action) {
        self.note(Sentence::AllowedByRule, &[("action", &summary(action, &self.setup.project.directory))]);
        self.send_verdict(turn, key, Verdict::Allow);
    }

    pub(super) fn send_verdict(&mut self, turn: TurnId, id: String, verdict: Verdict) {
        if self.team_asks_leave() {
            if let Verdict::Deny { instead: Some(instead) } = verdict {
                self.add_remark(&instead);
            }
            return self.team_was_answered(NO);
        }
        if let Some(running) = self.turn.as_ref().filter(|running| running.id == turn) {
            self.setup.project.workspace().disk.witness(CallNews::Resumed);
            let order = Order::Answer { turn, id, verdict };
            self.out.push(Effect::Send { conversation: running.conversation, order });
        }
    }

    pub(super) fn ask_fallback(&mut self, request: Request, agent: String) {
        let action = self.text(Sentence::UseInstead, &[("agent", &self.label(&agent))]);
        self.ask(Subject::Fallback { request, agent }, action, Vec::new(), self.yes_or_no());
    }

    pub(super) fn offer_unfinished(&mut self) {
        let unfinished = self.backlog.unfinished.iter().map(|work| &work.request);
        let all: Vec<_> = unfinished.chain(&self.backlog.queue).collect();
        let Some(first) = all.first() else { return };
        let mut action = self.text(Sentence::LeftUnfinished, &[("request", &first.brief())]);
        if all.len() > 1 {
            action = format!("{action} {}", self.count(all.len() - 1, Sentence::OneMoreWaits, Sentence::MoreWait));
        }
        let detail = all.iter().map(|request| request.text.as_str()).collect::<Vec<_>>().join("\n");
        let tail = vec![self.text(Sentence::TakeItUp, &[])];
        self.ask_showing(Subject::Unfinished, action, tail, self.yes_or_no(), Some(detail));
    }

    /// Shows and reads the first question, if that has not been done.
    pub(super) fn present_question(&mut self) {
        if self.questions.open().is_some_and(|open| open.asking.shown.is_none()) {
            self.show_question();
            self.read_question();
        }
    }

    fn show_question(&mut self) {
        let Some(open) = self.questions.open_mut() else { return };
        open.asking.shown.get_or_insert(self.now);
        open.was_shown = true;
        let event = Event::Question {
            id: open.public_id(),
            kind: open.subject.kind(),
            text: std::iter::once(&open.action).chain(&open.tail).cloned().collect::<Vec<_>>().join(" "),
            options: open.options.clone(),
            detail: open.detail.clone(),
        };
        self.emit(event);
    }

    pub(super) fn read_question(&mut self) {
        let Some(open) = self.questions.open().cloned() else { return };
        self.narrator.drop_question(open.id, self.now, &mut self.out);
        for (index, text) in std::iter::once(open.action).chain(open.tail).enumerate() {
            let line = self.line(text, Role::Question { id: open.id, states_action: index == 0 });
            if open.subject.is_permission() { self.narrator.queue_next(line) } else { self.narrator.queue(line) }
        }
    }

    /// The user's words did not settle the question.
    pub(super) fn ask_again(&mut self) {
        // A permission's command or diff is still on screen, and may be long.
        if !self.questions.awaits_permission() {
            self.show_question();
        }
        self.read_question();
    }

    /// Closes the first question that `wanted` picks.
    pub(super) fn resolve(&mut self, wanted: impl Fn(&Question) -> bool, outcome: &str) -> Option<Question> {
        let question = self.questions.take(wanted)?;
        self.narrator.drop_question(question.id, self.now, &mut self.out);
        self.recall.question_closed = Some(self.now);
        if question.was_shown {
            self.emit(Event::Resolved { id: question.public_id(), outcome: outcome.to_owned() });
        }
        Some(question)
    }

    pub(super) fn withdraw_questions(&mut self, about: impl Fn(&Subject) -> bool) {
        while let Some(question) = self.resolve(|question| about(&question.subject), WITHDRAWN) {
            // Whoever still waits must hear that no answer is coming.
            if let Subject::Inquiry(inquiries) = question.subject {
                self.hand_back(Inquiries { answers: Vec::new(), ..inquiries });
            }
        }
    }

    /// Nobody is there to answer. Nothing is approved, and what can wait is kept for next time.
    pub(super) fn decline_questions(&mut self) {
        while !self.questions.is_empty() {
            if self.setup.front != Front::Headless && self.questions.open().is_some_and(|q| q.asking.shown.is_none()) {
                self.show_question();
            }
            let Some(question) = self.resolve(|_| true, DECLINED) else { return };
            match question.subject {
                Subject::Permission { turn, key, action, .. } => {
                    self.note(
                        Sentence::RefusedUnattended,
                        &[("action", &summary(&action, &self.setup.project.directory))],
                    );
                    self.send_verdict(turn, key, Verdict::Deny { instead: None });
                }
                Subject::Team => self.leave_it_to_team(),
                Subject::Undo(_) => self.note(Sentence::NotUndoing, &[]),
                Subject::Inquiry(inquiries) => {
                    self.note(Sentence::AskedUnattended, &[("question", &question.action)]);
                    self.hand_back(inquiries);
                }
                Subject::Fallback { request, .. } => self.backlog.set_aside(request, false),
                Subject::Voice(_) => {}
                Subject::Dispatch(topic) if topic.lapses() => self.apply_dispatch(topic, LATER),
                Subject::Dispatch(topic)
                    if self.setup.gate == Gate::Always || !matches!(topic, Topic::NoFit | Topic::Validate) =>
                {
                    self.abandon_pending().into_iter().for_each(|request| self.backlog.set_aside(request, false));
                }
                // Without a specialist that the user has accepted, the agent takes it alone.
                Subject::Dispatch(_) => self.apply_dispatch(Topic::NoFit, ANYWAY),
                Subject::Trust => self.lack_trust(),
                Subject::Plan | Subject::Decision(_) | Subject::Unfinished => {}
            }
        }
    }
}
