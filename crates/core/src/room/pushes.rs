//! Decides what is worth a push, and words it. The host knows whether anyone is listening.

use std::collections::BTreeMap;
use std::time::Duration;

use pulldown_cmark::{Event as Markdown, Parser, Tag, TagEnd};

use super::Room;
use crate::agent::TurnId;
use crate::effect::{Effect, Preference};
use crate::event::Event;
use crate::language::Sentence;
use crate::memory::clip;
use crate::outside::{Notify, Occasion, Outbound, Push, fit_to_send};
use crate::permission::activity;
use crate::question::Subject;
use crate::time::Time;

/// About what a lock screen shows.
const BODY_BYTES: usize = 400;

#[derive(Debug, Default)]
pub(super) struct Lookout {
    /// The running turn, its agent, and from when its end is worth a push.
    task: Option<(TurnId, String, Time)>,
    /// When each question that has been open is due to be pushed. `None` once it has been.
    questions: BTreeMap<u64, Option<Time>>,
    failure: Option<String>,
}

impl Room {
    /// `None` only says how it is.
    pub(super) fn set_notify(&mut self, wanted: Option<Notify>) {
        let Some(pushes) = &mut self.setup.services.pushes else {
            self.reply(Sentence::NoPushService, &[]);
            return self.note(Sentence::HowToSetUpPush, &[]);
        };
        pushes.notify = wanted.unwrap_or(pushes.notify);
        let sentence = match pushes.notify {
            Notify::Off => Sentence::NotifyOff,
            Notify::On => Sentence::NotifyOn,
            Notify::Always => Sentence::NotifyAlways,
        };
        self.out.extend(wanted.map(|notify| Effect::Prefer(Preference::Notify(notify))));
        self.reply(sentence, &[]);
    }

    /// Looks at what an input has led to, so that every way for a turn to end is covered. One that the user ended
    /// needs no push.
    pub(super) fn look_out(&mut self, by_user: bool) {
        let Some(pushes) = self.setup.services.pushes else { return };
        let running = self.turn_id();
        let mut ended = self.lookout.task.take_if(|(turn, ..)| Some(*turn) != running);
        if let Some(turn) = self.turn.as_ref().filter(|_| self.lookout.task.is_none()) {
            // On the next model of its tier it is still the same task.
            let wait = if turn.is_unprompted() { Duration::ZERO } else { pushes.task_after };
            let due = ended.take_if(|_| turn.stepped_down).map_or(turn.started + wait, |(.., due)| due);
            self.lookout.task = Some((turn.id, turn.agent.clone(), due));
        }
        if let Some((_, agent, _)) = ended.filter(|(.., due)| !by_user && self.now >= *due) {
            self.push_ending(&agent);
        }

        self.lookout.questions.retain(|id, _| self.questions.iter().any(|question| question.id == *id));
        if let Some(open) = self.questions.open() {
            self.lookout.questions.entry(open.id).or_insert(pushes.question_after.map(|wait| self.now + wait));
        }
    }

    fn push_ending(&mut self, agent: &str) {
        let (mut answer, mut error) = (None, None);
        for effect in &self.out {
            match effect {
                Effect::Emit { event: Event::Answer { text, .. }, .. } => answer = Some(text),
                // The lines after the first are the agent's own output.
                Effect::Emit { event: Event::Error { message }, .. } => error = error.or(message.lines().next()),
                _ => {}
            }
        }
        match (error.map(str::to_owned), answer.cloned()) {
            (Some(error), _) => self.push(Occasion::Failed, agent, &error),
            (None, answer) => self.push_answer(agent, &answer.unwrap_or_default()),
        }
    }

    pub(super) fn push_answer(&mut self, agent: &str, answer: &str) {
        self.push(Occasion::Finished, agent, &prose(&fit_to_send(answer)));
    }

    pub(super) fn question_push_due(&self) -> Option<Time> {
        *self.lookout.questions.get(&self.questions.open()?.id)?
    }

    pub(super) fn push_question(&mut self) {
        let Some(open) = self.questions.open() else { return };
        self.lookout.questions.insert(open.id, None);
        let detail = match &open.subject {
            // The whole command is code, and spelled out for the ear its secrets would no longer look like any.
            Subject::Permission { action, .. } => {
                self.text(Sentence::PushPermission, &[("action", &activity(action, self.language))])
            }
            _ => open.action.clone(),
        };
        let agent = self.turn.as_ref().map_or_else(|| self.current_agent(), |turn| turn.agent.clone());
        self.push(Occasion::Question, &agent, &detail);
    }

    fn push(&mut self, occasion: Occasion, agent: &str, detail: &str) {
        let Some(pushes) = self.setup.services.pushes.filter(|pushes| pushes.notify != Notify::Off) else { return };
        let (title, plain) = match occasion {
            Occasion::Finished => (Sentence::PushFinished, Sentence::PushSeeAnswer),
            Occasion::Failed => (Sentence::PushFailed, Sentence::PushSeeError),
            Occasion::Question => (Sentence::PushAsks, Sentence::PushSeeQuestion),
        };
        let project = &self.setup.project;
        let folder = project.directory.file_name().unwrap_or_default().to_string_lossy();
        let title =
            self.text(title, &[("agent", &self.label(agent)), ("project", project.name.as_deref().unwrap_or(&folder))]);
        let has_detail = pushes.details && !detail.trim().is_empty();
        let body = if has_detail { clip(fit_to_send(detail).trim(), BODY_BYTES) } else { self.text(plain, &[]) };
        let only_if_unattended = occasion != Occasion::Question && pushes.notify != Notify::Always;
        self.out.push(Effect::Outside(Outbound::Push(Push {
            occasion,
            title: fit_to_send(&title),
            body,
            only_if_unattended,
        })));
    }

    /// A failure is shown once however often it repeats, and is no error of the turn.
    pub(super) fn pushed(&mut self, result: Result<(), String>) {
        let before = std::mem::replace(&mut self.lookout.failure, result.clone().err());
        if let Some(cause) = result.err().filter(|cause| before.as_ref() != Some(cause)) {
            self.note(Sentence::PushNotSent, &[("cause", &cause)]);
        }
    }
}

/// The words of an answer, without its code blocks and its marks.
fn prose(answer: &str) -> String {
    let (mut text, mut in_code) = (String::new(), false);
    for event in Parser::new(&crate::plan::without_blocks(answer)) {
        match event {
            Markdown::Start(Tag::CodeBlock(_)) => in_code = true,
            Markdown::End(TagEnd::CodeBlock) => in_code = false,
            Markdown::Text(words) | Markdown::Code(words) if !in_code => text.push_str(&words),
            Markdown::SoftBreak
            | Markdown::HardBreak
            | Markdown::Start(Tag::Paragraph | Tag::Item | Tag::Heading { .. }) => text.push('\n'),
            _ => {}
        }
    }
    // Agents also write diffs with no fence around them.
    let before_diff =
        text.lines().take_while(|line| !["diff --git", "@@ ", "--- a/"].iter().any(|it| line.starts_with(it)));
    before_diff.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}
