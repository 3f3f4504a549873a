//! What a room keeps across a restart.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::dispatch::Assignment;
use crate::grammar::Cast;
use crate::plan::Plan;
use crate::secrets::find_near;
use crate::side::SideMemory;
use crate::team::Run;

#[derive(Debug, Clone, PartialEq)]
pub struct Memory {
    pub counters: Counters,
    /// [`TaskId::MAIN`] is always among them.
    pub tasks: BTreeMap<TaskId, TaskMemory>,
    /// The id of the model that each agent stays on.
    pub pins: BTreeMap<String, String>,
}

impl Default for Memory {
    fn default() -> Self {
        TaskMemory::default().into()
    }
}

impl From<TaskMemory> for Memory {
    fn from(main: TaskMemory) -> Self {
        Self { counters: Counters::default(), tasks: [(TaskId::MAIN, main)].into(), pins: BTreeMap::new() }
    }
}

impl Memory {
    pub fn main(&self) -> &TaskMemory {
        &self.tasks[&TaskId::MAIN]
    }
}

/// The last id of each kind that was given out. None comes twice, so an old button cannot hit newer work.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Counters {
    pub turns: u64,
    pub questions: u64,
    pub requests: u64,
    /// Of a plan: see [`Plan::reading`].
    pub readings: u64,
    pub tasks: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct TaskId(pub u64);

impl TaskId {
    /// The task that a room opens with.
    pub const MAIN: Self = Self(0);

    /// `None` for the main task, which events do not name.
    pub fn if_side(self) -> Option<Self> {
        (self != Self::MAIN).then_some(self)
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct TaskMemory {
    /// `None` for the main task.
    pub side: Option<SideMemory>,
    /// The agent that the user switched to.
    pub sticky: Option<String>,
    /// Requests that were under way or cut short, the most pressing first. They are offered, never rerun unasked.
    pub unfinished: Vec<Request>,
    pub queue: Vec<Request>,
    pub plan: Option<Plan>,
    /// The latest team run, with its board.
    pub team: Option<Run>,
    pub history: History,
    /// Each agent's own id for its conversation.
    pub sessions: BTreeMap<String, String>,
}

/// A request keeps its id however it is reworded, moved or tried again.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct RequestId(pub u64);

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Request {
    pub id: RequestId,
    pub text: String,
    /// `None` goes to whichever agent is current when its turn comes.
    pub agent: Option<String>,
    pub purpose: Purpose,
    pub assignment: Assignment,
    /// An agent has already begun it, and must look at what is done before going on.
    pub begun: bool,
}

impl Request {
    pub fn work(id: RequestId, text: impl Into<String>) -> Self {
        Self { id, text: text.into(), ..Self::default() }
    }

    pub fn brief(&self) -> String {
        brief(&self.text)
    }

    /// The user's own words, without a plan or remarks that were added below them.
    pub(crate) fn gist(&self) -> &str {
        self.text.split("\n\n").next().unwrap_or_default()
    }

    /// Moves a specialist, skill, phase or model that the text names into the assignment.
    pub(crate) fn read_assignment(&mut self, cast: &Cast) {
        self.text = self.assignment.read(&self.text, cast);
    }

    /// The name in "/compact keep the API", which may be one of the agent's own commands.
    pub(crate) fn slash_command(&self) -> Option<&str> {
        let name = self.text.strip_prefix('/')?.split(char::is_whitespace).next()?;
        let is_name = !name.is_empty() && name.chars().all(|letter| letter.is_alphanumeric() || "-_:".contains(letter));
        (is_name && self.purpose == Purpose::Work).then_some(name)
    }

    pub(crate) fn is_about_plan(&self) -> bool {
        matches!(self.purpose, Purpose::Discuss | Purpose::Revise)
    }
}

/// Enough of a request to recognise it by ear.
pub fn brief(request: &str) -> String {
    const WORDS: usize = 12;
    const BYTES: usize = 160;
    let line = request.lines().next().unwrap_or_default();
    let words: Vec<_> = line.split_whitespace().take(WORDS + 1).collect();
    let brief = clip(&words[..words.len().min(WORDS)].join(" "), BYTES);
    let brief = brief.trim_end_matches(['.', '?', '!']);
    if words.len() > WORDS { format!("{brief}…") } else { brief.to_owned() }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Purpose {
    #[default]
    Work,
    /// Have a team frame, do and verify it.
    Team,
    /// Draw up a plan.
    Plan,
    /// Change the open plan as the user says.
    Revise,
    /// Answer a question about the open plan.
    Discuss,
    /// Find out about a topic on the web.
    Research,
    /// Research a trade and draft a specialist for it.
    Draft,
}

/// The recent past, as far as a handoff needs it. The whole past is in the room's events.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct History {
    pub exchanges: Vec<Exchange>,
    pub decisions: Vec<Settled>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Exchange {
    pub agent: String,
    pub request: String,
    pub answer: String,
    /// Files that the turn changed.
    pub files: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Settled {
    pub question: String,
    pub answer: String,
}

impl History {
    const EXCHANGES: usize = 12;
    const DECISIONS: usize = 12;
    const FILES: usize = 200;
    const TEXT_BYTES: usize = 4_000;

    pub(crate) fn record(&mut self, exchange: Exchange) {
        self.exchanges.push(Exchange {
            request: clip(&exchange.request, Self::TEXT_BYTES),
            answer: clip(&exchange.answer, Self::TEXT_BYTES),
            ..exchange
        });
        // Talk goes before work does, or a handoff after a dozen questions would name no file.
        while self.exchanges.len() > Self::EXCHANGES {
            let older = &self.exchanges[..Self::EXCHANGES / 2];
            let gone = self.exchanges.remove(older.iter().position(|it| it.files.is_empty()).unwrap_or(0));
            let kept = &mut self.exchanges[0].files;
            let new: Vec<_> = gone.files.into_iter().filter(|file| !kept.contains(file)).collect();
            kept.extend(new.into_iter().take(Self::FILES.saturating_sub(kept.len())));
        }
    }

    /// Whether the latest answer holds a question mark.
    pub(crate) fn may_have_asked(&self) -> bool {
        self.exchanges.last().is_some_and(|last| last.answer.contains(['?', '？']))
    }

    pub(crate) fn settle(&mut self, decision: Settled) {
        self.decisions.retain(|earlier| earlier.question != decision.question);
        self.decisions.push(decision);
        keep_last(&mut self.decisions, Self::DECISIONS);
    }
}

fn keep_last<T>(items: &mut Vec<T>, count: usize) {
    items.drain(..items.len().saturating_sub(count));
}

/// At most `bytes` of `text`. The middle goes, since an answer opens with its point and closes with its question.
pub(crate) fn clip(text: &str, bytes: usize) -> String {
    const GAP: &str = " … ";
    const LONGEST_NAME: usize = 80;
    if text.len() <= bytes {
        return text.to_owned();
    }
    let room = bytes.saturating_sub(GAP.len());
    let mut head = text.floor_char_boundary(room * 2 / 3);
    let mut tail = text.ceil_char_boundary(text.len() - (room - head));
    // The filter would not know half of a secret, nor one whose name was cut off.
    head = find_near(text, head).find(|secret| secret.contains(&head)).map_or(head, |secret| secret.start);
    let orphaned = find_near(text, tail).filter(|secret| secret.start < tail + LONGEST_NAME);
    tail = orphaned.map(|secret| secret.end).max().unwrap_or(tail).max(tail);
    format!("{}{GAP}{}", &text[..head], &text[tail..])
}
