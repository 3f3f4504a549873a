//! What words mean as the answer to a task's question, and what follows from an answer that counts.

use super::Task;
use super::alarm;
use super::landing::read_confirmation;
use super::permissions::Term;
use super::planning::{APPROVE, agent_option};
use super::questions::{Permission, Subject};
use super::route_answers;
use super::stage::Stage;
use crate::command::Command;
use crate::context::Context;
use crate::grammar;
use crate::grammar::{DispatchReply, Grant, PlanCommand, Reply, UtteranceKind};
use crate::input::Utterance;
use crate::language::Sentence;
use crate::output::{Direction, Output};
use crate::permission::{Rule, summary};
use crate::question::{
    ANSWER_WINDOW, ANSWERED, Answer, Aside, Asker, Attempt, CONFIRM, DECLINED, Given, LATER, NO, Question, Stake,
    WITHDRAWN, Words, YES, YOU_DECIDE,
};

impl Asker for Task {
    fn read_answer(&self, cx: &Context, open: &Question, words: Words) -> Option<Attempt> {
        let subject = self.questions.get(open.id)?;
        // With nothing queued, "do it now" can only be about the question.
        let command =
            words.command.filter(|command| **command != Command::DoThatNow || !self.backlog.queued().is_empty());
        let reply = || grammar::reply(words.text, &[]);
        match (subject, command) {
            (Subject::Admission(topic), _) => route_answers::read_answer(cx, topic, open, words),
            (Subject::Inquiry(_, inquiries), _) => inquiries.read_answer(cx, open, words),
            (Subject::Doubt(_), _) => alarm::read_answer(cx, words),
            (Subject::Team, _) => read_for_architect(words),
            (Subject::Permission(permission), _) => self.read_permission(cx, permission, Words { command, ..words }),
            (Subject::Plan, _) => self.read_approval(reply(), Words { command, ..words }),
            (Subject::Decision(index), _) => self.read_decision(cx, *index, open, Words { command, ..words }),
            (Subject::Unfinished, Some(Command::GoOn)) => Some(Attempt::option(Stake::Consent, YES)),
            (Subject::Undo(proposal), Some(Command::Undo(reach))) if proposal.is_meant_by(*reach) => {
                // "Yes, undo it" is a yes. The command alone may be only impatience, so it is asked again.
                let first_word = words.text.split([' ', ',', '.']).next().unwrap_or_default();
                let is_yes = grammar::reply(first_word, &[]) == Reply::Yes && !words.text.contains('?');
                Attempt::yes_or_no(if is_yes { Reply::Yes } else { Reply::Unclear }, words)
            }
            (_, Some(_)) => None,
            (Subject::Worktree(_), None) => read_confirmation(words),
            (Subject::Unfinished, None) if reply() == Reply::Unrelated => {
                let is_about_it =
                    grammar::is_question(words.text) || grammar::kind_of(words.text, true) == UtteranceKind::FollowUp;
                is_about_it.then(Attempt::misheard)
            }
            (
                Subject::Fallback { .. }
                | Subject::Undo(_)
                | Subject::Routine
                | Subject::Relayed(_)
                | Subject::Trust
                | Subject::Repair(_)
                | Subject::Unfinished,
                None,
            ) => Attempt::yes_or_no(reply(), words),
        }
    }

    fn answered(&mut self, cx: &mut Context, open: &Question, answer: Given) {
        let is_about_plan = self.questions.get(open.id).is_some_and(Subject::is_about_plan);
        let option = match &answer {
            // The "no" of a stop. One in words only holds the plan.
            Given::Option(option) if option == NO && is_about_plan => return self.cancel_plan(cx),
            Given::Option(option) => option,
            Given::Words(_) => ANSWERED,
            Given::NoBut(_) => NO,
            Given::OnModel(_) => LATER,
            Given::ForTeam => APPROVE,
        };
        let Some(subject) = self.questions.close(cx, open.id, option) else { return };
        match (subject, option) {
            (Subject::Permission(permission), _) => self.permission_answered(cx, permission, open, answer),
            (Subject::Doubt(doubt), _) => self.doubt_answered(cx, doubt, answer),
            (Subject::Admission(topic), _) => self.admission_answered(cx, topic, answer),
            (Subject::Inquiry(inquirer, mut inquiries), _) => {
                inquiries.record(open, answer);
                self.ask_next_inquiry(cx, inquirer, inquiries);
            }
            (Subject::Team, _) => {
                let words = if let Given::Words(words) = answer { Some(words) } else { None };
                self.with_team(cx, |team, cx| team.user_answered(cx, words));
            }
            (Subject::Fallback { request, agent }, YES) => self.fall_back(cx, request, agent),
            (Subject::Fallback { request, .. }, _) => {
                self.backlog.pause(cx, request, true);
                cx.reply(Sentence::NotSending, &[]);
            }
            (Subject::Plan, APPROVE) => {
                self.next.plan_is_for_team |= matches!(answer, Given::ForTeam);
                self.approve_plan(cx);
            }
            (Subject::Plan, _) => self.cancel_plan(cx),
            (Subject::Decision(index), _) => {
                self.decide(cx, index, open.label_of(option).filter(|_| option != YOU_DECIDE))
            }
            (Subject::Undo(proposal), YES) => self.restore(cx, proposal),
            (Subject::Undo(_), _) => cx.reply(Sentence::NotUndoing, &[]),
            (Subject::Worktree(agreed), CONFIRM) => self.confirmed(cx, agreed),
            (Subject::Repair(request), YES) => self.begin_unprompted(cx, request),
            (Subject::Worktree(_) | Subject::Repair(_), _) => cx.reply(Sentence::LeftAsItIs, &[]),
            (Subject::Routine, YES) => self.grant(cx, vec![Rule::Routine], Term::ForGood),
            (Subject::Relayed(command), YES) => cx.output(Output::Obey(command)),
            (Subject::Routine | Subject::Relayed(_), _) => cx.reply(Sentence::AllRight, &[]),
            (Subject::Trust, YES) => self.trust(cx),
            (Subject::Trust, _) => self.refuse_trust(cx),
            (Subject::Unfinished, YES) => {
                // The question named all of it.
                let first = self.backlog.take_next_paused();
                self.backlog.queue_paused();
                self.take_up(cx, first);
            }
            (Subject::Unfinished, _) => {
                self.backlog.stop_paused();
                cx.reply(Sentence::AllRight, &[]);
                self.backlog.mention_if_held(cx);
            }
        }
    }

    fn aside(&mut self, cx: &mut Context, open: &Question, aside: Aside) {
        let Some(Subject::Permission(asked)) = self.questions.get(open.id) else { return };
        let (rule, term) = match aside {
            Aside::Query(query) => return self.answer_query(cx, &asked.action, open, &query),
            Aside::Grant(Grant::Edits) => (Rule::Edits, Term::ForTask),
            Aside::Grant(Grant::Routine) => (Rule::Routine, Term::ForTask),
            Aside::Grant(Grant::RoutineForGood) => (Rule::Routine, Term::ForGood),
        };
        self.grant(cx, vec![rule], term);
        if self.questions.get(open.id).is_some() {
            cx.direct(Direction::ReadQuestion);
        }
    }

    /// The yes that follows is for the team too.
    fn answered_too_soon(&mut self, answer: &Given) {
        self.next.plan_is_for_team |= matches!(answer, Given::ForTeam);
    }

    fn passed_over(&mut self, cx: &mut Context, open: &Question, words: Words) -> bool {
        match self.questions.get(open.id) {
            Some(Subject::Unfinished)
                if words.command.is_none() && grammar::reply(words.text, &[]) == Reply::Unrelated =>
            {
                self.questions.close(cx, open.id, WITHDRAWN);
                self.backlog.queue_paused();
                self.backlog.hold();
                false
            }
            Some(Subject::Admission(topic)) if topic.lapses() && !route_answers::leaves_open(words) => {
                self.answered(cx, open, Given::Option(LATER.to_owned()));
                self.advance_admission(cx);
                let is_noise = words.command.is_none() && words.text.split_whitespace().count() == 1;
                if is_noise {
                    cx.reply(Sentence::TakenAsLater, &[]);
                }
                is_noise
            }
            _ => false,
        }
    }

    fn declined(&mut self, cx: &mut Context, open: &Question) {
        let Some(subject) = self.questions.close(cx, open.id, DECLINED) else { return };
        match subject {
            Subject::Permission(Permission { requester, action, .. }) => {
                cx.note(Sentence::RefusedUnattended, &[("action", &summary(&action, &self.workspace.directory))]);
                if let Some(turn) = self.stage.turn_mut() {
                    turn.checks.note_refusal(action);
                }
                self.deny(cx, requester, None);
            }
            Subject::Team => self.with_team(cx, |team, cx| team.user_answered(cx, None)),
            Subject::Doubt(doubt) => self.doubt_answered(cx, doubt, Given::Option(NO.to_owned())),
            Subject::Undo(_) => cx.note(Sentence::NotUndoing, &[]),
            Subject::Worktree(_) | Subject::Repair(_) => cx.note(Sentence::LeftAsItIs, &[]),
            Subject::Inquiry(inquirer, inquiries) => {
                cx.note(Sentence::AskedUnattended, &[("question", &open.action)]);
                self.hand_back(cx, inquirer, inquiries.into_answers());
            }
            Subject::Fallback { request, .. } => self.backlog.pause(cx, request, false),
            Subject::Admission(topic) => self.admission_declined(cx, topic),
            Subject::Trust => self.lack_trust(cx),
            Subject::Plan | Subject::Decision(_) | Subject::Routine | Subject::Relayed(_) | Subject::Unfinished => {}
        }
    }
}

impl Task {
    fn read_approval(&self, reply: Reply, words: Words) -> Option<Attempt> {
        let edit =
            matches!(words.command, None | Some(Command::Repeat)).then(|| grammar::plan_command(words.text)).flatten();
        match (words.command, edit, reply) {
            (Some(Command::Team { request: None }), ..) if !words.text.contains(['?', '？']) => {
                Some(Attempt::new(Stake::Consent, Answer::Given(Given::ForTeam)))
            }
            (_, Some(PlanCommand::Approve), _) | (None, None, Reply::Yes | Reply::Confirm) => {
                Some(Attempt::option(Stake::Consent, APPROVE))
            }
            (_, Some(edit), _) => self.edit_attempt(Stake::Order, edit),
            (Some(_), ..) => None,
            (None, None, Reply::No) => self.edit_attempt(Stake::Refusal, PlanCommand::Hold),
            (None, None, Reply::NoInstead(_) | Reply::YesBut(_)) => Some(revision(words)),
            (None, None, Reply::Unrelated) => words.is_brief().then(Attempt::misheard),
            (None, None, _) => Some(Attempt::not_understood(Stake::Consent)),
        }
    }

    fn read_decision(&self, cx: &Context, index: usize, open: &Question, words: Words) -> Option<Attempt> {
        let chooses_agent = self.plan.as_ref()?.decisions.get(index)?.chooses_agent();
        let reply = match grammar::reply(words.text, &open.labels()) {
            Reply::Unrelated | Reply::Unclear if chooses_agent && let Some(at) = agent_option(cx, open, words.text) => {
                Reply::Option(at)
            }
            reply => reply,
        };
        let edit =
            matches!(words.command, None | Some(Command::Repeat)).then(|| grammar::plan_command(words.text)).flatten();
        match (words.command, edit, reply) {
            (.., Reply::Option(at)) => Some(Attempt::option(Stake::Choice, &(at + 1).to_string())),
            (_, Some(PlanCommand::Approve), _) => Some(Attempt::not_understood(Stake::Choice)),
            (Some(_), None | Some(PlanCommand::ReadAgain), _) => None,
            (_, Some(edit), _) => self.edit_attempt(Stake::Order, edit),
            (None, None, Reply::YouDecide) => Some(Attempt::option(Stake::Choice, YOU_DECIDE)),
            (None, None, Reply::NoInstead(_) | Reply::YesBut(_)) => Some(revision(words)),
            // "Use MySQL" is an answer of its own, which the planner will understand.
            (None, None, Reply::Unrelated) => {
                (words.is_brief() && words.text.split_whitespace().count() == 1).then(Attempt::misheard)
            }
            (None, None, Reply::No) => Some(Attempt::not_understood(Stake::Refusal)),
            (None, None, _) => Some(Attempt::not_understood(Stake::Choice)),
        }
    }

    fn edit_attempt(&self, stake: Stake, edit: PlanCommand) -> Option<Attempt> {
        Some(Attempt::new(stake, Answer::Command(Command::EditPlan { reading: self.plan_reading()?, edit })))
    }

    /// A command that holds only while a plan is open, or a request is awaited.
    pub fn situated_command_in(&self, text: &str) -> Option<Command> {
        match self.plan_reading() {
            Some(reading) => grammar::plan_command(text).map(|edit| Command::EditPlan { reading, edit }),
            None if self.next.is_armed() && self.stage.turn().is_none() => {
                (grammar::plan_command(text)? == PlanCommand::Cancel).then_some(Command::Stop)
            }
            None => None,
        }
    }

    /// Whether the words are one of the phrases that fit what it is doing, with no free text in them.
    pub fn is_set_phrase(&self, cx: &Context, text: &str) -> bool {
        let edit = self.plan.as_ref().and_then(|_| grammar::plan_command(text));
        (self.stage.is_before_turn() && grammar::dispatch_reply(text, cx.dispatch.cast()).is_some())
            || edit.is_some_and(|edit| !matches!(edit, PlanCommand::Add { .. } | PlanCommand::Change { .. }))
    }

    /// Whether the words answer a question about a route that silence has already settled.
    pub fn answers_lapsed_question(&self, cx: &Context, Utterance { text, began, .. }: &Utterance) -> bool {
        self.recall.route_asked.is_some_and(|asked| *began <= asked + ANSWER_WINDOW * 2)
            && matches!(
                grammar::dispatch_reply(text, cx.dispatch.cast()),
                Some(DispatchReply::Keep | DispatchReply::Later)
            )
            && !grammar::is_bare_reply(text)
    }

    /// No agent can be waiting for a yes or no in words.
    pub fn is_deaf_to_replies(&self) -> bool {
        self.stage.turn().is_some() || matches!(self.stage, Stage::Undoing(_))
    }

    /// The user's next words may well be owed to it.
    pub fn awaits_reply(&self) -> bool {
        self.history.may_have_asked() || self.next.is_armed() || self.plan.is_some() || self.is_dictating()
    }
}

/// Words for the planner.
fn revision(words: Words) -> Attempt {
    Attempt::new(Stake::Refusal, Answer::Request(words.text.to_owned())).standing_alone()
}

/// Any words answer the architect, and they approve nothing.
fn read_for_architect(words: Words) -> Option<Attempt> {
    let text = match words.command {
        Some(Command::TellTeam { remark }) => remark,
        Some(_) => return None,
        None => words.text,
    };
    let is_left_open = grammar::reply(text, &[]) == Reply::YouDecide;
    Some(
        if is_left_open { Attempt::option(Stake::Advice, YOU_DECIDE) } else { Attempt::words(Stake::Advice, text) }
            .standing_alone(),
    )
}
