//! What words mean while a permission is open, and the answers to questions about it.

use super::Task;
use super::questions::Permission;
use super::review::said_diff;
use crate::agent::Action;
use crate::command::Command;
use crate::context::Context;
use crate::grammar;
use crate::grammar::{Grant, Query, Reply, Restating};
use crate::language::Sentence;
use crate::memory::clip;
use crate::output::Direction;
use crate::permission::{terms, value_of};
use crate::question::{
    ALWAYS, Answer, Aside, Attempt, CONFIRM, FOR_TASK, Given, NO, Question, ROUTINE, Stake, Words, YES,
};
use crate::speakable::{sentences, verbatim};

const LONGEST_VALUE: usize = 400;

impl Task {
    pub(super) fn read_permission(&self, cx: &Context, asked: &Permission, words: Words) -> Option<Attempt> {
        let refusal = |answer| Some(Attempt::new(Stake::Refusal, answer).standing_alone());
        let consent = |answer| Some(Attempt::new(Stake::Consent, answer));
        let allow = |option: &str| match asked.is_destructive && option != CONFIRM {
            true => consent(Answer::Unsure(Sentence::NeedsConfirm)),
            false => consent(Answer::Given(Given::Option(option.to_owned()))),
        };
        let yes = if asked.offers_routine && !grammar::is_only_once(words.text) { ROUTINE } else { YES };
        let confirm = if asked.is_destructive { CONFIRM } else { YES };
        match (words.command, grammar::reply(words.text, &[])) {
            (Some(Command::Stop | Command::Spelling { .. }), _) => None,
            (_, Reply::No) => Some(Attempt::option(Stake::Refusal, NO)),
            // "No, switch to Codex" is a refusal as well as a command.
            (Some(_), Reply::NoInstead(_)) => refusal(Answer::NoAnd(words.text.to_owned())),
            (Some(Command::WhatChanged), _) if matches!(asked.action, Action::Edit { .. }) => {
                refusal(Answer::Aside(Aside::Query(Query::Details)))
            }
            (Some(_), _) => None,
            (None, Reply::NoInstead(instead)) => refusal(Answer::Given(Given::NoBut(instead))),
            (None, Reply::Yes) => allow(yes),
            (None, Reply::Confirm) => allow(confirm),
            (None, Reply::YesForTask) => allow(FOR_TASK),
            (None, Reply::Always) => allow(ALWAYS),
            (None, Reply::Grant(Grant::Routine)) => allow(ROUTINE),
            (None, Reply::Grant(grant)) => consent(Answer::Aside(Aside::Grant(grant))),
            (None, reply @ (Reply::YesBut(_) | Reply::Unrelated)) => {
                let unsure = |sentence| consent(Answer::Unsure(sentence)).map(Attempt::standing_alone);
                let terms = terms(&asked.action, self.workspace.files());
                match (grammar::restating(words.text, &terms), reply) {
                    // It names this action, and not what else is on offer.
                    (Restating::Yes, _) => allow(YES),
                    (Restating::Confirm, _) => allow(confirm),
                    (Restating::Differs, Reply::YesBut(condition)) => {
                        let words = cx.text(Sentence::AsideCondition, &[("condition", &condition)]);
                        refusal(Answer::Given(Given::NoBut(words)))
                    }
                    (Restating::Bare, _) | (_, Reply::YesBut(_)) if asked.is_destructive => {
                        unsure(Sentence::NeedsConfirm)
                    }
                    (Restating::Bare, _) | (_, Reply::YesBut(_)) => unsure(Sentence::WasThatAYes),
                    _ if let Some(query) = grammar::query(words.text, &terms) => {
                        refusal(Answer::Aside(Aside::Query(query)))
                    }
                    (_, reply) => Attempt::yes_or_no(reply, words),
                }
            }
            (None, reply) => Attempt::yes_or_no(reply, words),
        }
    }

    /// From the action itself and what the agent has already said, since the agent cannot be asked while it waits.
    pub(super) fn answer_query(&self, cx: &mut Context, action: &Action, open: &Question, query: &Query) {
        let Some(turn) = self.stage.turn() else { return };
        let value = if let Query::Value(name) = query { value_of(action, name, self.workspace.files()) } else { None };
        let said = match (query, value, action) {
            (Query::Why, ..) => match sentences(&turn.reply, cx.language).pop() {
                Some(last) => cx.text(Sentence::ItLastSaid, &[("agent", &cx.label(&turn.agent)), ("words", &last)]),
                None => cx.text(
                    Sentence::NoReasonGiven,
                    &[("agent", &cx.label(&turn.agent)), ("request", &turn.request.brief())],
                ),
            },
            (_, Some(value), _) => {
                let words = sentences(&clip(&crate::secrets::redact(&value), LONGEST_VALUE), cx.language).join(" ");
                cx.text(Sentence::ItReads, &[("words", &words)])
            }
            (.., Action::Edit { changes }) => {
                let diff: Vec<_> = changes.iter().map(|change| change.diff.as_str()).collect();
                said_diff(cx, &diff.join("\n"))
            }
            _ => cx.text(
                Sentence::ItReads,
                &[("words", &verbatim(open.detail.as_deref().unwrap_or_default(), cx.language))],
            ),
        };
        cx.inform(said);
        cx.direct(Direction::ReadQuestion);
    }
}
