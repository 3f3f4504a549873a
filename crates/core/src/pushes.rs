//! Decides what is worth a push, and words it. The host knows whether anyone is listening.

use pulldown_cmark::{Event as Markdown, Parser, Tag, TagEnd};

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use crate::agent::TurnId;
use crate::context::Context;
use crate::effect::{Effect, Preference};
use crate::event::Event;
use crate::language::Sentence;
use crate::memory::{TaskId, clip};
use crate::outside::{Notify, Occasion, Outbound, Push, fit_to_send};
use crate::question::QuestionId;
use crate::time::Time;

/// About what a lock screen shows.
const BODY_BYTES: usize = 400;

#[derive(Debug, Default)]
pub(crate) struct Pusher {
    /// Names a project that has no name.
    folder: String,
    /// Each task's running turn, its agent, and from when its end is worth a push.
    turns: BTreeMap<TaskId, (TurnId, String, Time)>,
    /// When each question that has been open is due to be pushed. `None` once it has been.
    questions: BTreeMap<QuestionId, Option<Time>>,
    failure: Option<String>,
}

/// An agent, and the name of its side task.
type Worker<'a> = (&'a str, Option<&'a str>);

/// A running turn, as far as a push goes.
pub(crate) struct Watched<'a> {
    pub turn: TurnId,
    pub agent: &'a str,
    pub started: Time,
    /// Nobody asked for it, so the user may not be waiting.
    pub is_unprompted: bool,
    /// It took over from a turn that was rate limited.
    pub is_second_try: bool,
}

impl Pusher {
    pub fn new(directory: &Path) -> Self {
        Self { folder: directory.file_name().unwrap_or_default().to_string_lossy().into_owned(), ..Self::default() }
    }

    /// Looks at the `effects` of an input, so that every way for a turn to end is covered. One that the user ended
    /// needs no push.
    pub fn follow_task(
        &mut self,
        cx: &Context,
        (task, name, running): (TaskId, Option<&str>, Option<Watched>),
        effects: &[Effect],
        by_user: bool,
    ) -> Option<Effect> {
        let pushes = cx.services.pushes?;
        if self.turns.get(&task).map(|(turn, ..)| *turn) == running.as_ref().map(|running| running.turn) {
            return None;
        }
        let mut ended = self.turns.remove(&task);
        if let Some(Watched { turn, agent, started, is_unprompted, is_second_try }) = running {
            let wait = if is_unprompted { Duration::ZERO } else { pushes.task_after };
            let due = ended.take_if(|_| is_second_try).map_or(started + wait, |(.., due)| due);
            self.turns.insert(task, (turn, agent.to_owned(), due));
        }
        let (_, agent, _) = ended.filter(|(.., due)| !by_user && cx.now >= *due)?;
        let (mut answer, mut error) = ("", None);
        for effect in effects {
            match effect {
                Effect::Emit { event: Event::Answer { text, .. }, .. } => answer = text,
                // The lines after the first are the agent's own output.
                Effect::Emit { event: Event::Error { message }, .. } => error = error.or(message.lines().next()),
                _ => {}
            }
        }
        match error {
            Some(error) => self.push(cx, Occasion::Failed, (&agent, name), error),
            None => self.push_answer(cx, (&agent, name), answer),
        }
    }

    /// `questions` begins with the open one.
    pub fn follow_questions(&mut self, cx: &Context, questions: impl Iterator<Item = QuestionId>) {
        let Some(pushes) = cx.services.pushes else { return };
        let questions: Vec<_> = questions.collect();
        self.questions.retain(|id, _| questions.contains(id));
        if let Some(open) = questions.first() {
            self.questions.entry(*open).or_insert(pushes.question_after.map(|wait| cx.now + wait));
        }
    }

    pub fn question_due(&self, question: QuestionId) -> Option<Time> {
        *self.questions.get(&question)?
    }

    pub fn push_question(&mut self, cx: &Context, by: Worker, question: QuestionId, text: &str) -> Option<Effect> {
        self.questions.insert(question, None);
        self.push(cx, Occasion::Question, by, text)
    }

    pub fn push_answer(&self, cx: &Context, by: Worker, answer: &str) -> Option<Effect> {
        self.push(cx, Occasion::Finished, by, &prose(&fit_to_send(answer)))
    }

    fn push(&self, cx: &Context, occasion: Occasion, (agent, task): Worker, detail: &str) -> Option<Effect> {
        let pushes = cx.services.pushes.filter(|pushes| pushes.notify != Notify::Off)?;
        let (title, plain) = match occasion {
            Occasion::Finished => (Sentence::PushFinished, Sentence::PushSeeAnswer),
            Occasion::Failed => (Sentence::PushFailed, Sentence::PushSeeError),
            Occasion::Question => (Sentence::PushAsks, Sentence::PushSeeQuestion),
        };
        let project = cx.project.name.as_ref().unwrap_or(&self.folder);
        // A task's name is a word of its request.
        let task = task.filter(|_| pushes.details);
        let project = task.map_or_else(|| project.clone(), |task| format!("{project} ({task})"));
        let title = fit_to_send(&cx.text(title, &[("agent", &cx.label(agent)), ("project", &project)]));
        let has_detail = pushes.details && !detail.trim().is_empty();
        let body = if has_detail { clip(fit_to_send(detail).trim(), BODY_BYTES) } else { cx.text(plain, &[]) };
        let only_if_unattended = occasion != Occasion::Question && pushes.notify != Notify::Always;
        Some(Effect::Outside(Outbound::Push(Push { occasion, title, body, only_if_unattended })))
    }

    /// A failure is shown once however often it repeats, and is no error of the turn.
    pub fn pushed(&mut self, cx: &mut Context, result: Result<(), String>) {
        let before = std::mem::replace(&mut self.failure, result.clone().err());
        if let Some(cause) = result.err().filter(|cause| before.as_ref() != Some(cause)) {
            cx.note(Sentence::PushNotSent, &[("cause", &cause)]);
        }
    }
}

/// `None` only says how it is.
pub(crate) fn set_notify(cx: &mut Context, wanted: Option<Notify>) {
    let Some(pushes) = &mut cx.services.pushes else {
        cx.reply(Sentence::NoPushService, &[]);
        return cx.note(Sentence::HowToSetUpPush, &[]);
    };
    pushes.notify = wanted.unwrap_or(pushes.notify);
    let sentence = match pushes.notify {
        Notify::Off => Sentence::NotifyOff,
        Notify::On => Sentence::NotifyOn,
        Notify::Always => Sentence::NotifyAlways,
    };
    if let Some(notify) = wanted {
        cx.effect(Effect::Prefer(Preference::Notify(notify)));
    }
    cx.reply(sentence, &[]);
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
