//! What a room's updates add to the written conversation, however it is then drawn.

use std::collections::HashMap;

use sayso_core::agent::Usage;
use sayso_core::event::{Choice, Event, Live, Source, ToolState};
use sayso_core::memory::TaskId;
use sayso_core::protocol::Update;

use super::tasks::Names;
use super::text::one_line;
use crate::console::printable;

const MOST_HELD: usize = 100;

/// All text in an entry is printable.
#[derive(Debug, PartialEq)]
pub(super) enum Entry {
    /// One or more whole lines.
    Text(Kind, String),
    /// The next piece of a reply, which may stop anywhere.
    Reply { agent: String, piece: String },
    /// No more of this reply will come.
    ReplyEnded,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Heard,
    Notice,
    Error,
    Tool,
    ToolFailed,
    Plan,
    Question,
    /// A question's exact command or diff.
    Detail,
    Options,
    Outcome,
    Usage,
}

type ToolKey = (Option<TaskId>, String, String);

#[derive(Default)]
pub(super) struct Transcript {
    names: Names,
    /// What has been shown of each agent's current reply.
    streamed: HashMap<(Option<TaskId>, String), String>,
    /// The summaries of running tools, by agent and id.
    tools: HashMap<ToolKey, String>,
    options: HashMap<String, Vec<Choice>>,
    /// While a reply streams: the progress of other tasks, which would cut into its sentences.
    held: Option<Vec<Entry>>,
}

impl Transcript {
    pub fn entries(&mut self, update: &Update) -> Vec<Entry> {
        self.names.follow(update);
        let entries = match update {
            Update::Event(record) => self.of_task(record.task, &record.event),
            Update::Gap(cause) => vec![entry(Kind::Error, cause)],
            Update::Live(Live::Reply { agent, delta }) => {
                self.streamed.entry((self.names.focus, agent.clone())).or_default().push_str(delta);
                self.held.get_or_insert_default();
                return reply(&self.speaker(self.names.focus, agent), delta).into_iter().collect();
            }
            Update::Live(Live::Partial(_) | Live::Level(_) | Live::Status(_)) | Update::CaughtUp | Update::Moved => {
                Vec::new()
            }
        };
        match self.held.take_if(|_| !entries.is_empty()) {
            Some(held) if entries.last() == Some(&Entry::ReplyEnded) => entries.into_iter().chain(held).collect(),
            held => held.into_iter().flatten().chain(entries).collect(),
        }
    }

    /// Two tasks may have the same agent.
    fn speaker(&self, task: Option<TaskId>, agent: &str) -> String {
        self.names.of(task).map_or_else(|| agent.to_owned(), |name| format!("{agent} ({name})"))
    }

    fn of_task(&mut self, task: Option<TaskId>, event: &Event) -> Vec<Entry> {
        let mut entries = self.event(task, event);
        // What is spoken names its task already. With no task, some events may as well be the room's own.
        let is_named = matches!(event, Event::Say { .. } | Event::Question { .. } | Event::Resolved { .. });
        let is_rooms =
            task.is_none() && matches!(event, Event::Heard { .. } | Event::Note { .. } | Event::Error { .. });
        if let (Some(Entry::Text(kind, text)), Some(name)) = (entries.first_mut(), self.names.of(task))
            && !(is_named || is_rooms || *kind == Kind::Detail)
        {
            *text = format!("{name}: {text}");
        }
        match (&mut self.held, event) {
            (Some(held), Event::Tool { .. } | Event::Usage { .. } | Event::Route { .. })
                if task != self.names.focus && held.len() < MOST_HELD =>
            {
                held.extend(entries);
                Vec::new()
            }
            _ => entries,
        }
    }

    fn event(&mut self, task: Option<TaskId>, event: &Event) -> Vec<Entry> {
        match event {
            Event::Heard { text } => vec![entry(Kind::Heard, text)],
            Event::Say { text, source: Source::Notice } | Event::Note { text } => vec![entry(Kind::Notice, text)],
            Event::Ready | Event::Say { .. } | Event::CutShort { .. } | Event::Task(_) => Vec::new(),
            Event::Error { message } => vec![entry(Kind::Error, message)],
            Event::Answer { agent, text } => {
                let streamed = self.streamed.remove(&(task, agent.clone())).unwrap_or_default();
                reply(&self.speaker(task, agent), unseen(text, &streamed))
                    .into_iter()
                    .chain([Entry::ReplyEnded])
                    .collect()
            }
            Event::Sources { sources } => {
                let rows = (1..).zip(sources).map(|(number, link)| format!("{number}. {} <{}>", link.title, link.url));
                vec![entry(Kind::Notice, &rows.collect::<Vec<_>>().join("\n"))]
            }
            Event::Idle => {
                self.streamed.clear();
                self.tools.clear();
                vec![Entry::ReplyEnded]
            }
            Event::Tool { agent, id, summary, status } => {
                self.tool((task, agent.clone(), id.clone()), summary, *status)
            }
            Event::Diff { patch, .. } => vec![entry(Kind::Detail, patch)],
            Event::Question { id, text, options, detail, .. } => {
                self.options.insert(id.clone(), options.clone());
                let labels: Vec<_> = options.iter().map(|option| one_line(&option.label)).collect();
                let mut entries = vec![entry(Kind::Question, text)];
                entries.extend(detail.iter().map(|detail| entry(Kind::Detail, detail)));
                entries.extend((!labels.is_empty()).then(|| Entry::Text(Kind::Options, labels.join(" / "))));
                entries
            }
            Event::Resolved { id, outcome } => {
                let chosen = self.options.remove(id).into_iter().flatten().find(|option| option.id == *outcome);
                vec![entry(Kind::Outcome, &chosen.map_or_else(|| outcome.replace('_', " "), |option| option.label))]
            }
            Event::Route { specialist, phase, model, effort, .. } => {
                let parts: Vec<_> =
                    [specialist, phase, model, effort].into_iter().flatten().map(|it| one_line(it)).collect();
                vec![entry(Kind::Usage, &parts.join(" · "))]
            }
            Event::Board(posted) => vec![entry(Kind::Plan, &posted.to_string())],
            Event::Plan { steps } if steps.is_empty() => Vec::new(),
            Event::Plan { steps } => {
                let steps: String = (1..).zip(steps).map(|(number, step)| format!("\n{number}. {step}")).collect();
                vec![entry(Kind::Plan, &format!("Plan{steps}"))]
            }
            Event::Usage { agent, model, usage } => {
                vec![entry(Kind::Usage, &usage_line(model.as_ref().unwrap_or(agent), usage))]
            }
        }
    }

    /// A tool takes one line, and a second only if it fails.
    fn tool(&mut self, key: ToolKey, summary: &str, status: ToolState) -> Vec<Entry> {
        let summary = one_line(summary);
        let shown = match status {
            ToolState::Started => self.tools.insert(key, summary.clone()),
            ToolState::Done | ToolState::Failed => self.tools.remove(&key),
        };
        match status {
            ToolState::Failed => vec![Entry::Text(Kind::ToolFailed, format!("{summary} failed"))],
            _ if shown.as_ref() == Some(&summary) => Vec::new(),
            _ => vec![Entry::Text(Kind::Tool, summary)],
        }
    }
}

pub(super) fn entry(kind: Kind, text: &str) -> Entry {
    Entry::Text(kind, printable(text).trim_end().to_owned())
}

fn reply(agent: &str, text: &str) -> Option<Entry> {
    // A CRLF may be cut between two deltas, and nobody approves a reply, so its returns can simply go.
    let piece = printable(&text.replace('\r', ""));
    (!piece.is_empty()).then(|| Entry::Reply { agent: one_line(agent), piece })
}

/// The part of a whole answer that its deltas did not show. Drivers join messages differently, so spacing is ignored.
fn unseen<'a>(answer: &'a str, streamed: &str) -> &'a str {
    let squeeze = |text: &str| text.split_whitespace().collect::<String>();
    let (whole, seen) = (squeeze(answer), squeeze(streamed));
    if seen.contains(&whole) {
        return "";
    }
    if seen.is_empty() || !whole.starts_with(&seen) {
        return answer;
    }
    let last_seen = answer.char_indices().filter(|(_, c)| !c.is_whitespace()).nth(seen.chars().count() - 1);
    let rest = last_seen.map_or("", |(at, character)| &answer[at + character.len_utf8()..]);
    rest.strip_prefix(&streamed[streamed.trim_end().len()..]).unwrap_or(rest)
}

fn usage_line(name: &str, usage: &Usage) -> String {
    let cost = usage.cost_usd.map_or_else(String::new, |cost| format!(", ${cost:.3}"));
    format!("{name}: {} tokens in, {} out{cost}", usage.input_tokens, usage.output_tokens)
}
