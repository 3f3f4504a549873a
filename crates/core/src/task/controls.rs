//! sayso's controls, worked by an agent. What starts work, loses a request or silences the voice needs the user's yes.

use super::Task;
use super::questions::Subject;
use crate::changes::{Reach, TreeOrder};
use crate::command::Command;
use crate::context::Context;
use crate::event::QuestionKind;
use crate::grammar::VoiceCommand;
use crate::language::Sentence;
use crate::output::Output;
use crate::question::{Question, Urgency};
use crate::secrets::redact;
use crate::speakable::phrase;
use crate::visit::{Answer, Control, Visitor, VoiceControl};
use crate::visitors::name_aloud;
use crate::voices::Loudness;

#[derive(Debug)]
pub(super) enum Relayed {
    WhatChanged,
    /// It asks a question of its own.
    Undo,
    Proposal(Command, Box<Question>),
}

impl Task {
    pub fn control(&mut self, cx: &mut Context, visitor: &Visitor, control: Control) -> Answer {
        let own = visitor.conversation.and(self.stage.turn()).map(|turn| cx.label(&turn.agent));
        let who = own.unwrap_or_else(|| name_aloud(cx, visitor));
        let proposal = |command, sentence, other: &str, request: &str| {
            let slots = [("agent", &*who), ("other", other), ("request", &phrase(request, cx.language))];
            let question =
                Question::new(QuestionKind::Confirm, Urgency::Undo, cx.text(sentence, &slots), cx.yes_or_no());
            let detail = (!request.is_empty()).then(|| request.to_owned());
            Relayed::Proposal(
                command,
                Box::new(question.followed_by([cx.text(Sentence::ShallILetIt, &[])]).showing(detail)),
            )
        };
        let relayed = match control {
            Control::StopListening => return obey(cx, Command::StopListening),
            Control::Voice(VoiceControl::Slower) => return obey(cx, Command::Slower),
            Control::Voice(VoiceControl::Faster) => return obey(cx, Command::Faster),
            Control::Voice(VoiceControl::NormalSpeed) => return obey(cx, Command::NormalSpeed),
            Control::Voice(VoiceControl::Louder) => {
                return obey(cx, Command::Voice(VoiceCommand::Volume(Loudness::Louder)));
            }
            Control::Voice(VoiceControl::Quieter) => {
                return obey(cx, Command::Voice(VoiceCommand::Volume(Loudness::Quieter)));
            }
            Control::Voice(VoiceControl::Aloud) => return obey(cx, Command::Aloud(true)),
            Control::ShowQueue | Control::ClearQueue | Control::Withdraw(_) if self.queued().next().is_none() => {
                return Ok("The queue is empty.".to_owned());
            }
            Control::ShowQueue => {
                let rows = (1..).zip(self.queued()).map(|(place, request)| format!("{place}. {}", request.brief()));
                return Ok(redact(&rows.collect::<Vec<_>>().join("\n")));
            }
            Control::WhatChanged => Relayed::WhatChanged,
            Control::Undo => Relayed::Undo,
            Control::Voice(VoiceControl::TextOnly) => proposal(Command::Aloud(false), Sentence::WantsTextOnly, "", ""),
            Control::ClearQueue => proposal(Command::ClearQueue, Sentence::WantsQueueCleared, "", ""),
            Control::Withdraw(place) => {
                let queued = place.checked_sub(1).and_then(|index| self.queued().nth(index));
                let request = queued.ok_or("No request has that place in the queue.")?;
                proposal(
                    Command::Withdraw { request: Some(request.id) },
                    Sentence::WantsWithdrawn,
                    "",
                    &request.brief(),
                )
            }
            Control::AskAgent { agent, request } => {
                let agent = installed_agent(cx, &agent)?;
                let (label, words) = (cx.label(&agent), request.clone());
                proposal(Command::Ask { agent, request }, Sentence::WantsToAsk, &label, &words)
            }
        };
        if self.relayed.is_some() {
            return Err("sayso has yet to deal with the last such call. End your turn first.".to_owned());
        }
        self.relayed = Some(relayed);
        Ok("sayso takes this up with the user once no turn is running. It is not done yet, so do not say that it is, and do \
            not do it yourself. End your turn now, in a few words."
            .to_owned())
    }

    pub(super) fn take_up_relayed(&mut self, cx: &mut Context) {
        if !self.stage.is_idle() || !self.questions.is_none_open(cx) {
            return;
        }
        match self.relayed.take() {
            Some(Relayed::WhatChanged) => self.what_changed(cx),
            Some(Relayed::Undo) => self.preview(cx, TreeOrder::Preview(Reach::Last)),
            Some(Relayed::Proposal(command, question)) => self.questions.ask(cx, Subject::Relayed(command), *question),
            None => {}
        }
    }
}

/// Each of these says aloud what it has done.
fn obey(cx: &mut Context, command: Command) -> Answer {
    cx.output(Output::Obey(command));
    Ok("Done, and the user has been told.".to_owned())
}

fn installed_agent(cx: &Context, name: &str) -> Result<String, String> {
    let installed: Vec<_> = cx.real_agents().filter(|agent| agent.installed).collect();
    let is_named = |names: [&String; 2]| names.iter().any(|known| known.eq_ignore_ascii_case(name.trim()));
    match installed.iter().find(|agent| is_named([&agent.name, &agent.label])) {
        Some(agent) => Ok(agent.name.clone()),
        None => {
            let names: Vec<_> = installed.iter().map(|agent| agent.name.as_str()).collect();
            Err(format!("No such agent is installed. There are: {}.", names.join(", ")))
        }
    }
}
