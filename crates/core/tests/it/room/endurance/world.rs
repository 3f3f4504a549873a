//! What the user, the agents and the host know, from the room's effects alone.

use std::collections::{BTreeMap, BTreeSet};

use sayso_core::agent::{Order, TurnId};
use sayso_core::effect::{ConversationId, Effect};
use sayso_core::event::{Event, QuestionKind, Source};
use sayso_core::language::Language;
use sayso_core::memory::TaskId;
use sayso_core::side::WorktreeOrder;
use sayso_core::speakable::aloud;
use sayso_core::time::Time;

/// All of it ends with the process.
#[derive(Default)]
pub struct World {
    pub owners: BTreeMap<ConversationId, TaskId>,
    pub turns: BTreeMap<TaskId, Turn>,
    /// All that an agent was told for each origin.
    pub told: BTreeMap<TurnId, String>,
    /// The origins for which the user has allowed more than one command.
    pub granted: BTreeSet<TurnId>,
    /// The origins of commands that run on.
    pub left: BTreeSet<(ConversationId, TurnId)>,
    /// What the host has yet to do about each worktree.
    pub errands: BTreeMap<TaskId, WorktreeOrder>,
    pub side_questions: BTreeSet<TaskId>,
    pub open: Option<Shown>,
    pub is_away: bool,
    /// When each task was last spoken to. Speech that follows at once may be the second half of that.
    pub spoken_to: BTreeMap<TaskId, Time>,
}

#[derive(Clone)]
pub struct Turn {
    pub conversation: ConversationId,
    pub id: TurnId,
    pub origin: TurnId,
    /// The commands that wait for an answer.
    pub asked: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct Shown {
    pub id: String,
    pub task: TaskId,
    pub kind: QuestionKind,
    pub text: String,
    pub detail: String,
    /// The voice's words for what it asks, once those have begun to play.
    reading: Option<String>,
    pub is_heard: bool,
}

fn without_name(question: &str) -> &str {
    question.split_once(" task: ").map_or(question, |(_, words)| words)
}

impl World {
    pub fn absorb(&mut self, effect: &Effect) {
        match effect {
            Effect::Open { task, conversation, .. } => _ = self.owners.insert(*conversation, *task),
            Effect::Close { conversation } => {
                self.turns.retain(|_, turn| turn.conversation != *conversation);
                self.left.retain(|(its, _)| its != conversation);
            }
            Effect::Send { conversation, order } => self.order(*conversation, order),
            Effect::Worktree { task, order: WorktreeOrder::Share { .. } } => _ = self.side_questions.insert(*task),
            Effect::Worktree { task, order: WorktreeOrder::Abandon | WorktreeOrder::Release } => {
                self.errands.remove(task);
            }
            Effect::Worktree { task, order } => _ = self.errands.insert(*task, order.clone()),
            Effect::Emit { task, event, .. } => self.event(task.unwrap_or(TaskId::MAIN), event),
            _ => {}
        }
    }

    fn order(&mut self, conversation: ConversationId, order: &Order) {
        let task = self.owners[&conversation];
        match (order, self.turns.get_mut(&task)) {
            (Order::Prompt(prompt), _) => {
                let (id, origin) = (prompt.turn, prompt.origin());
                self.told.entry(origin).or_default().push_str(&prompt.text);
                self.turns.insert(task, Turn { conversation, id, origin, asked: Vec::new() });
            }
            (Order::Steer { text, .. }, Some(turn)) => self.told.entry(turn.origin).or_default().push_str(text),
            (Order::Answer { id, .. }, Some(turn)) => turn.asked.retain(|asked| asked != id),
            (Order::Cancel { .. }, Some(turn)) => {
                self.left.remove(&(conversation, turn.origin));
                self.turns.remove(&task);
            }
            (Order::EndBackground { origin }, _) => _ = self.left.remove(&(conversation, *origin)),
            _ => {}
        }
    }

    fn event(&mut self, task: TaskId, event: &Event) {
        match (event.clone(), &mut self.open) {
            (Event::Question { id, .. }, Some(open)) if open.id == id => {}
            (Event::Question { id, kind, text, detail, .. }, _) => {
                let detail = detail.unwrap_or_default();
                self.open = Some(Shown { id, task, kind, text, detail, reading: None, is_heard: false });
            }
            (Event::Resolved { id, outcome }, open) => {
                open.take_if(|open| open.id == id);
                let grants = ["task", "routine"].contains(&outcome.as_str());
                self.granted.extend(self.turns.get(&task).filter(|_| grants).map(|turn| turn.origin));
            }
            (Event::Say { text, source: Source::Question }, Some(open))
                // It is named or not by how many tasks there are as it is read.
                if !self.is_away && without_name(&open.text).starts_with(without_name(&text)) =>
            {
                open.reading = Some(aloud(&text, Language::English, &Default::default()));
            }
            _ => {}
        }
    }

    pub fn note_played(&mut self, lines: &[String]) {
        if let Some(open) = &mut self.open {
            open.is_heard |= open.reading.as_ref().is_some_and(|reading| lines.contains(reading));
        }
    }

    /// Whoever listens next has heard nothing.
    pub fn change_audio(&mut self, is_away: bool) {
        self.is_away = is_away;
        if let Some(open) = &mut self.open {
            (open.reading, open.is_heard) = (None, false);
        }
    }
}
