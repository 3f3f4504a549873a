//! Takes the user's answer to the open question. Every approval passes through here.

use super::Room;
use super::asking::{ALWAYS, CONFIRM, FOR_TASK, NO, WITHDRAWN, YES};
use super::planning::{APPROVE, YOU_DECIDE};
use super::recall::Undo;
use crate::agent::Verdict;
use crate::effect::Effect;
use crate::grammar::{self, Command, PlanCommand, Reply, UtteranceKind};
use crate::input::Utterance;
use crate::language::Sentence;
use crate::memory::Request;
use crate::permission::Rule;
use crate::question::{Question, Subject, Timing, VoiceTopic};

/// Unrelated words as few as this are more likely a misheard answer than a request.
const MISHEARD_ANSWER_WORDS: usize = 2;

pub(super) fn is_brief(text: &str) -> bool {
    text.split_whitespace().count() <= MISHEARD_ANSWER_WORDS && !grammar::is_question(text)
}

impl Room {
    /// Whether the words were taken as an answer, or an attempt at one.
    pub(super) fn answer(&mut self, utterance: &Utterance, command: Option<&Command>) -> bool {
        let Some(open) = self.questions.open().cloned() else { return false };
        if let Subject::Dispatch(topic) = &open.subject {
            return self.answer_dispatch(&open, topic, utterance, command);
        }
        if let Subject::Team = open.subject {
            return self.answer_team(&open, utterance, command);
        }
        if open.subject.asker().is_some() {
            return self.answer_inquiry(&open, utterance, command);
        }
        let text = utterance.text.trim();
        if self.leaves_voice_question(&open, text, command) {
            return self.answer(utterance, command);
        }
        let reply = self.read_reply(&open, text);
        // With nothing queued, "do it now" can only be about the question.
        let command = command.filter(|command| **command != Command::DoThatNow || !self.backlog.queue.is_empty());
        let reply = match (&open.subject, command, reply) {
            (Subject::Decision(_), _, reply @ Reply::Option(_)) => reply,
            (Subject::Plan, Some(Command::Team { request: None }), _) if !text.contains(['?', '？']) => {
                self.team.takes_plan = true;
                Reply::Yes
            }
            (Subject::Unfinished, Some(Command::GoOn), _) => Reply::Yes,
            (Subject::Undo(proposal), Some(Command::Undo(reach)), _) if proposal.is_meant_by(*reach) => {
                self.undo_echoed(text)
            }
            (Subject::Plan | Subject::Decision(_), None | Some(Command::Repeat), reply) => {
                match (grammar::plan_command(text), &open.subject) {
                    (Some(PlanCommand::Approve), Subject::Plan) => Reply::Yes,
                    (Some(PlanCommand::Approve), _) => Reply::Unclear,
                    (Some(PlanCommand::ReadAgain), Subject::Decision(_)) if command.is_some() => return false,
                    (Some(edit), _) => {
                        self.plan_command(edit);
                        return true;
                    }
                    (None, _) if command.is_some() => return false,
                    (None, _) => reply,
                }
            }
            (_, Some(Command::Stop | Command::Spelling { .. }), _) => return false,
            (Subject::Permission { .. }, Some(_), Reply::No) => Reply::No,
            // "No, switch to Codex" is a refusal as well as a command.
            (Subject::Permission { .. }, Some(_), Reply::NoInstead(_)) if open.timing(utterance) != Timing::Before => {
                self.apply(open.id, NO);
                return false;
            }
            (_, Some(_), _) => return false,
            (_, None, reply) => reply,
        };

        let is_refusal = matches!(reply, Reply::No | Reply::NoInstead(_) | Reply::YesBut(_));
        // The end of our own question, coming back, can pass for a yes.
        let may_be_our_voice = utterance.spoken
            && !matches!(open.subject, Subject::Decision(_))
            && self.narrator.could_be_echo(utterance.began, utterance.ended);
        match (open.timing(utterance), reply) {
            (timing, Reply::Unrelated) => return self.unrelated(&open, text, timing),
            (Timing::Prompt, _) if may_be_our_voice && !is_refusal => {
                self.narrator.drop_question(open.id, self.now, &mut self.out);
                self.reply(Sentence::TalkedOverYou, &[]);
            }
            (Timing::Prompt, reply) => self.take_reply(&open, reply, text),
            // Refusing is safe however early or late it comes, as long as it can be about this question.
            (Timing::Early | Timing::Late, reply) if is_refusal => self.take_reply(&open, reply, text),
            (Timing::Before, Reply::NoInstead(_) | Reply::YesBut(_)) => return false,
            _ if self.narrator.is_asking(open.id) => {
                self.reply(Sentence::HearItFirst, &[]);
                self.read_question();
            }
            _ => {
                self.reply(Sentence::AskingAgain, &[]);
                self.ask_again();
            }
        }
        true
    }

    /// Whether the words could be taken as consent, to our question or to one that an agent put in its answer.
    pub(super) fn could_agree(&self, text: &str, command: Option<&Command>) -> bool {
        let Some(open) = self.questions.open() else {
            let agrees = matches!(
                grammar::reply(text, &[]),
                Reply::Yes | Reply::YesBut(_) | Reply::YesForTask | Reply::Always | Reply::Confirm
            );
            return agrees && command.is_none() && !self.narrator.is_offering();
        };
        // To these questions any words are an answer.
        let is_open_ended = open.subject.asker().is_some() || matches!(open.subject, Subject::Team);
        match (command, self.read_reply(open, text)) {
            (Some(Command::Stop), _) | (_, Reply::No | Reply::NoInstead(_)) => false,
            (Some(Command::GoOn | Command::DoThatNow | Command::Undo(_) | Command::Team { request: None }), _) => true,
            (_, Reply::YesBut(_)) => !open.subject.is_permission(),
            (Some(command), Reply::Unrelated) => is_open_ended && super::hearing::carries_request(command),
            (None, Reply::Unrelated) => is_open_ended || self.is_set_phrase(text),
            _ => true,
        }
    }

    /// The part that is missing may be a condition, or a change of mind.
    pub(super) fn ask_for_all_of_it(&mut self) {
        self.reply(Sentence::SayItAllAgain, &[]);
        self.ask_again();
    }

    pub(super) fn read_reply(&self, question: &Question, text: &str) -> Reply {
        let labels: Vec<_> = match question.subject {
            Subject::Decision(_) => question.options.iter().filter(|option| option.id != YOU_DECIDE).collect(),
            _ => Vec::new(),
        };
        let labels: Vec<_> = labels.into_iter().map(|option| option.label.as_str()).collect();
        match grammar::reply(text, &labels) {
            Reply::Unrelated | Reply::Unclear if let Some(index) = self.agent_option(question, text) => {
                Reply::Option(index)
            }
            _ if matches!(question.subject, Subject::Voice(VoiceTopic::Sample)) && grammar::claims_voice(text) => {
                Reply::Yes
            }
            reply => reply,
        }
    }

    /// Whether the words end here. If not they are a request, and the question waits.
    fn unrelated(&mut self, open: &Question, text: &str, timing: Timing) -> bool {
        let is_question = grammar::is_question(text);
        let is_misheard_answer = match open.subject {
            Subject::Unfinished => is_question || grammar::kind_of(text, true) == UtteranceKind::FollowUp,
            // "Use MySQL" is an answer of its own, which the planner will understand.
            Subject::Decision(_) => text.split_whitespace().count() == 1 && !is_question,
            _ => false,
        };
        let is_brief = is_brief(text) && !matches!(open.subject, Subject::Decision(_) | Subject::Unfinished);
        if (is_misheard_answer || is_brief) && timing != Timing::Before {
            self.take_reply(open, Reply::Unclear, text);
            return true;
        }
        if let Subject::Unfinished = open.subject {
            self.resolve(|question| question.id == open.id, WITHDRAWN);
            self.backlog.take_unfinished().into_iter().for_each(|request| self.backlog.queue.push_front(request));
            self.backlog.hold();
        }
        false
    }

    fn take_reply(&mut self, open: &Question, reply: Reply, text: &str) {
        let option = match (&open.subject, reply) {
            (Subject::Permission { .. }, Reply::NoInstead(instead)) => return self.refuse_with(open, instead),
            (Subject::Permission { .. }, Reply::YesBut(condition)) => {
                let instead = self.text(Sentence::AsideCondition, &[("condition", &condition)]);
                return self.refuse_with(open, instead);
            }
            (Subject::Permission { destructive: true, .. }, Reply::Confirm) => CONFIRM.to_owned(),
            (Subject::Permission { destructive: true, .. }, Reply::Yes | Reply::YesForTask | Reply::Always) => {
                return self.reply(Sentence::NeedsConfirm, &[]);
            }
            (Subject::Permission { .. }, Reply::YesForTask) => FOR_TASK.to_owned(),
            (Subject::Permission { .. }, Reply::Always) => ALWAYS.to_owned(),

            (Subject::Plan, Reply::Yes | Reply::Confirm) => APPROVE.to_owned(),
            (Subject::Plan, Reply::No) => return self.plan_command(PlanCommand::Hold),
            (Subject::Plan | Subject::Decision(_), Reply::NoInstead(_) | Reply::YesBut(_)) => {
                return self.submit(Request::work(text));
            }
            (Subject::Decision(_), Reply::Option(index)) => (index + 1).to_string(),
            (Subject::Decision(_), Reply::YouDecide) => YOU_DECIDE.to_owned(),

            (Subject::Plan | Subject::Decision(_), _) | (_, Reply::Unclear | Reply::Option(_) | Reply::YouDecide) => {
                self.reply(Sentence::NotUnderstood, &[]);
                return self.ask_again();
            }
            (_, Reply::NoInstead(instead)) => {
                self.apply(open.id, NO);
                return match self.command_in(&instead) {
                    Some(command) => self.command(command),
                    None => self.submit(Request::work(instead)),
                };
            }
            (_, Reply::YesBut(_) | Reply::Unrelated) => {
                self.reply(Sentence::PlainAnswerPlease, &[]);
                return self.ask_again();
            }
            (_, Reply::Yes | Reply::Confirm | Reply::YesForTask | Reply::Always) => YES.to_owned(),
            (_, Reply::No) => NO.to_owned(),
        };
        self.apply(open.id, &option);
    }

    /// A key or button. One aimed at a question that is no longer open does nothing.
    pub(super) fn choose(&mut self, question: &str, option: &str) {
        let open = self.questions.open().filter(|open| open.public_id() == question);
        if let Some(open) = open.filter(|open| open.options.iter().any(|offered| offered.id == option)) {
            self.told.owed_idle = true;
            self.apply(open.id, option);
        }
    }

    /// Closes a question with one of its options, and acts on it.
    pub(super) fn apply(&mut self, id: u64, option: &str) {
        let Some(question) = self.resolve(|question| question.id == id, option) else { return };
        match (question.subject, option) {
            (Subject::Permission { .. }, _) if self.team_asks_leave() => self.team_was_answered(option),
            (Subject::Team, _) => self.leave_it_to_team(),
            (Subject::Permission { turn, key, .. }, NO) => {
                self.send_verdict(turn, key, Verdict::Deny { instead: None })
            }
            (Subject::Permission { turn, key, rules, .. }, _) => {
                self.send_verdict(turn, key, Verdict::Allow);
                if matches!(option, FOR_TASK | ALWAYS) {
                    self.grant(rules, option == ALWAYS);
                }
            }
            (Subject::Fallback { request, agent }, YES) => self.fall_back(request, agent),
            (Subject::Fallback { request, .. }, _) => {
                self.backlog.set_aside(request, true);
                self.reply(Sentence::NotSending, &[]);
            }
            (Subject::Plan, APPROVE) => self.approve_plan(),
            (Subject::Plan, _) => self.cancel_plan(),
            (Subject::Decision(index), _) => {
                let chosen = question.options.iter().find(|offered| offered.id == option && option != YOU_DECIDE);
                self.decide(index, chosen.map(|chosen| chosen.label.clone()));
            }
            (Subject::Inquiry(inquiries), _) => self.apply_inquiry(inquiries, &question.options, option),
            (Subject::Dispatch(topic), _) => self.apply_dispatch(topic, option),
            (Subject::Voice(topic), _) => self.apply_voice(topic, option),
            (Subject::Undo(proposal), _) => self.undo_answered(proposal, option),
            (Subject::Trust, YES) => self.trust(),
            (Subject::Trust, _) => self.refuse_trust(),
            (Subject::Unfinished, YES) => self.take_up_work(),
            (Subject::Unfinished, _) => {
                self.backlog.unfinished.iter_mut().for_each(|work| work.stopped = true);
                self.reply(Sentence::AllRight, &[]);
                self.mention_held_queue();
            }
        }
    }

    fn grant(&mut self, rules: Vec<Rule>, for_good: bool) {
        if rules.is_empty() {
            return self.reply(Sentence::OnlyThisOnce, &[]);
        }
        let what = self.describe_rules(&rules);
        if for_good {
            self.reply(Sentence::GrantedAlways, &[("rules", &what)]);
            self.setup.surroundings.rules.extend(rules.iter().cloned());
            self.out.push(Effect::Grant(rules.clone()));
            self.recall.remember(Undo::Grant(rules));
        } else if let Some(turn) = &mut self.turn {
            turn.granted.extend(rules);
            self.reply(Sentence::GrantedForTask, &[("rules", &what)]);
        }
        // Requests already waiting are not asked about either.
        let covered = |question: &&Question| matches!(&question.subject, Subject::Permission { action, rules, .. } if !rules.is_empty() && self.is_allowed(action));
        for id in self.questions.iter().filter(covered).map(|question| question.id).collect::<Vec<_>>() {
            if let Some(Question { subject: Subject::Permission { turn, key, action, .. }, .. }) =
                self.resolve(|question| question.id == id, YES)
            {
                self.allow_by_rule(turn, key, &action);
            }
        }
    }

    pub(super) fn describe_rules(&self, rules: &[Rule]) -> String {
        rules.iter().map(|rule| rule.describe(self.language)).collect::<Vec<_>>().join(", ")
    }

    /// "No, do X instead."
    fn refuse_with(&mut self, open: &Question, instead: String) {
        let Some(Question { subject: Subject::Permission { turn, key, .. }, detail, .. }) =
            self.resolve(|question| question.id == open.id, NO)
        else {
            return;
        };
        if self.turn.as_ref().is_some_and(|running| self.abilities(&running.agent).hears_refusal) {
            self.send_verdict(turn, key, Verdict::Deny { instead: Some(instead) });
        } else {
            self.send_verdict(turn, key, Verdict::Deny { instead: None });
            let refused = crate::memory::clip(&detail.unwrap_or_default(), 300);
            self.steer(&self.text(Sentence::AsideRefused, &[("action", &refused), ("instead", &instead)]));
        }
        self.reply(Sentence::RefusedAndPassedOn, &[]);
    }
}
