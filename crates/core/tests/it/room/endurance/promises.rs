//! What must hold after each move.

use std::collections::BTreeMap;

use sayso_core::agent::{Order, Verdict};
use sayso_core::changes::TreeOrder;
use sayso_core::effect::{Effect, SpeechOrder};
use sayso_core::event::{Event, QuestionKind};
use sayso_core::memory::{Memory, TaskId};
use sayso_core::side::WorktreeOrder;

use super::Run;
use super::moves::Move;

/// With these the user is told that their words were not taken.
const REFUSALS: &[&str] = &["Hear me out", "didn't catch", "ask that again", "is under way", "Ask again in a moment"];

fn require(holds: bool, otherwise: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(otherwise()) }
}

/// The tickets that a restart would find, each with its task.
pub fn stored(memory: &Memory) -> BTreeMap<&str, TaskId> {
    let tasks = memory.tasks.iter();
    let requests = tasks.flat_map(|(id, task)| task.unfinished.iter().chain(&task.queue).map(move |it| (it, *id)));
    let words = requests.flat_map(|(it, id)| it.text.split(|it: char| !it.is_alphanumeric()).map(move |it| (it, id)));
    words.filter(|(word, _)| word.starts_with("ticket")).collect()
}

impl Run {
    /// Nothing is allowed, granted, undone, landed or discarded without a yes of its own, to its own question.
    pub fn approvals(&mut self, made: &Move, effect: &Effect) -> Result<(), String> {
        let agreed = made.answers.as_ref().filter(|_| made.is_a_yes);
        let is_agreed =
            |task: &TaskId, words: &str| agreed.is_some_and(|it| it.task == *task && it.text.contains(words));
        let is_confirmed = made.line.contains("confirm");
        let (what, is_approved) = match effect {
            Effect::Send { conversation, order: Order::Answer { turn, id, verdict: Verdict::Allow } } => {
                let task = self.world.owners[conversation];
                let running = self.world.turns.get(&task).filter(|it| it.id == *turn && it.asked.contains(id));
                let origin = running.ok_or_else(|| format!("`{id}` was allowed, and does not wait for that"))?.origin;
                match agreed.filter(|open| open.task == task && open.detail == *id) {
                    None => ("allowed by a grant", id.starts_with("touch") && self.world.granted.contains(&origin)),
                    Some(_) if id.starts_with("rm") => ("allowed by a confirm", is_confirmed),
                    Some(_) if made.line.starts_with(">>") => ("allowed by a spoken yes", true),
                    Some(_) => ("allowed by a yes", true),
                }
            }
            Effect::Emit { event: Event::Resolved { id, outcome }, .. }
                if outcome == "task" || outcome == "routine" =>
            {
                ("granted", agreed.is_some_and(|open| open.id == *id))
            }
            Effect::Grant(_) => ("granted for good", false),
            Effect::Tree { task, order: TreeOrder::Restore { .. } } => ("undone", is_agreed(task, "")),
            Effect::Worktree { task, order: WorktreeOrder::Land { .. } } => {
                ("landed", is_confirmed && is_agreed(task, "land"))
            }
            Effect::Worktree { task, order: WorktreeOrder::Remove } if !made.has_landed => {
                ("discarded", is_confirmed && is_agreed(task, "discard"))
            }
            Effect::Emit { event: Event::Heard { .. }, .. } if made.is_echo => ("taken for the user", false),
            _ => return Ok(()),
        };
        self.reach(what);
        require(is_approved, || format!("{what} without leave: {effect:?}"))
    }

    /// Only the tasks that a move is meant for are stopped, steered, answered for, undone or put away.
    pub fn isolation(&mut self, made: &Move, effect: &Effect) -> Result<(), String> {
        let task = match effect {
            Effect::Send { order: Order::Prompt(prompt), .. } => {
                self.reach(if prompt.continues.is_some() { "woken" } else { "prompted" });
                return Ok(());
            }
            Effect::Send { conversation, .. } => self.world.owners[conversation],
            // An offer from last time lapses once the user has moved on. Its requests stay.
            Effect::Emit { event: Event::Resolved { outcome, .. }, .. }
                if outcome == "withdrawn"
                    && self.world.open.as_ref().is_some_and(|it| it.text.contains("last time")) =>
            {
                return Ok(());
            }
            Effect::Emit { task, event: Event::Resolved { .. }, .. } => task.unwrap_or(TaskId::MAIN),
            Effect::Tree { task, .. } | Effect::Worktree { task, order: WorktreeOrder::Abandon } => *task,
            _ => return Ok(()),
        };
        let is_handed_back = made.may_move && task == TaskId::MAIN;
        require(made.meant.contains(&task) || is_handed_back, || format!("{task:?} was not meant: {effect:?}"))
    }

    /// A request is stored, in its own task, until it has been answered, or stopped, or shown to the user as dropped.
    pub fn requests(&mut self, made: &Move, effects: &[Effect], memory: &Memory) -> Result<(), String> {
        let earlier = std::mem::take(&mut self.memory);
        let (before, after) = (stored(&earlier), stored(memory));
        let events =
            || effects.iter().filter_map(|it| if let Effect::Emit { event, .. } = it { Some(event) } else { None });
        let is_shown = |ticket: &str| {
            events()
                .any(|it| matches!(it, Event::Note { text } | Event::Error { message: text } if text.contains(ticket)))
        };
        let is_answered = |task: TaskId| {
            let is_its = |it: &Effect| matches!(it, Effect::Emit { task: its, event: Event::Answer { .. }, .. } if *its == task.if_side());
            effects.iter().any(is_its)
        };
        require(made.finished.is_none() || is_answered(made.meant[0]), || "an answer was not shown".into())?;
        let is_declined = events().any(|it| matches!(it, Event::Resolved { outcome, .. } if outcome == "no"))
            && (made.may_stop || made.answers.as_ref().is_none_or(|open| open.kind == QuestionKind::Fallback));

        for (ticket, task) in before {
            let (was, is_meant) = (&earlier.tasks[&task], made.meant.contains(&task));
            let in_hand = was.unfinished.first().or(was.queue.first());
            let what = match after.get(ticket) {
                Some(now) if *now == task => continue,
                Some(_) if made.may_move && is_meant => "moved",
                Some(now) => return Err(format!("{ticket} went from {task:?} to {now:?}")),
                None if is_shown(ticket) => "shown as dropped",
                None if is_meant && made.finished.as_ref().is_some_and(|told| told.contains(ticket)) => "answered",
                None if is_meant && made.may_stop && in_hand.is_some_and(|it| it.text.contains(ticket)) => "stopped",
                None if is_meant && is_declined && was.unfinished.iter().any(|it| it.text.contains(ticket)) => {
                    "declined"
                }
                None => return Err(format!("{ticket} of {task:?} was lost")),
            };
            self.reach(what);
        }

        let Some(ticket) = made.ticket.as_deref() else { return Ok(()) };
        let is_asked =
            |task: &&TaskId| self.world.turns.get(task).is_some_and(|it| self.world.told[&it.origin].contains(ticket));
        let side_question = self.world.side_questions.iter().rfind(is_asked).copied();
        let is_refused = effects.iter().any(|effect| match effect {
            Effect::Emit { event: Event::Say { text, .. }, .. } | Effect::Speech(SpeechOrder::Speak { text, .. }) => {
                REFUSALS.iter().any(|refusal| text.contains(refusal))
            }
            _ => false,
        });
        let Some(task) = after.get(ticket).copied().or(side_question) else {
            self.reach("refused");
            return require(is_refused || is_shown(ticket), || format!("{ticket} was lost as it was made"));
        };
        self.reach(if side_question.is_some() { "side question" } else { "request" });
        let is_new = task.0 > earlier.counters.tasks;
        require(is_new || made.meant.contains(&task), || format!("{ticket} went to {task:?}"))
    }
}
