//! Replies while they stream. Markdown cannot be drawn piece by piece, so each is sent whole, a few times a second.

use std::collections::BTreeMap;
use std::time::Duration;

use sayso_core::agent::TurnId;
use sayso_core::event::Event;
use tokio::time::Instant;

/// The rest of a longer reply comes with its answer event.
const MAX_BYTES: usize = 64 * 1024;
const SHORTEST_GAP: Duration = Duration::from_millis(80);
/// Longer drafts are sent less often, so that they never crowd the sound out.
const BYTES_PER_SECOND: f64 = 32_000.0;

#[derive(Debug, Default)]
pub struct Drafts {
    /// By agent: the text, and whether it has changed since it was sent.
    texts: BTreeMap<String, (String, bool)>,
    turn: Option<TurnId>,
    due: Option<Instant>,
}

impl Drafts {
    pub fn add(&mut self, agent: String, delta: &str) {
        let (text, changed) = self.texts.entry(agent).or_default();
        if text.len() < MAX_BYTES {
            text.push_str(&delta[..delta.floor_char_boundary(MAX_BYTES)]);
            *changed = true;
            let gap = SHORTEST_GAP + Duration::from_secs_f64(text.len() as f64 / BYTES_PER_SECOND);
            self.due.get_or_insert(Instant::now() + gap);
        }
    }

    pub fn due(&self) -> Option<Instant> {
        self.due
    }

    /// Each changed draft, without an unfinished word, which may be half a secret that the filter would not know.
    pub fn changed(&mut self) -> Vec<(String, String)> {
        self.due = None;
        let changed = self.texts.iter_mut().filter_map(|(agent, (text, changed))| {
            let whole_words = text.trim_end_matches(|letter: char| letter.is_ascii_graphic());
            let shown = if text.ends_with(['.', '?', '!', ':']) { text.as_str() } else { whole_words };
            std::mem::take(changed).then(|| (agent.clone(), shown.to_owned()))
        });
        changed.collect()
    }

    /// Takes note of an event, and gives the drafts that will now never be finished.
    pub fn settle(&mut self, turn: Option<TurnId>, event: &Event) -> Vec<(String, String)> {
        if let Event::Answer { agent, .. } = event {
            self.texts.remove(agent);
        }
        let is_new_turn = turn.is_some_and(|turn| self.turn.replace(turn).is_some_and(|last| last != turn));
        // A queued request begins with no event, so its reply may be under way when its first one comes.
        let is_over = matches!(event, Event::Idle) || (is_new_turn && matches!(event, Event::Heard { .. }));
        let abandoned = if is_over { std::mem::take(&mut self.texts) } else { BTreeMap::new() };
        abandoned.into_iter().map(|(agent, (text, _))| (agent, text)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_draft_is_replaced_by_its_answer_or_else_kept_as_cut_short() {
        let mut drafts = Drafts::default();
        drafts.add("claude".into(), "The key is sk-ant");
        assert_eq!(drafts.changed(), [("claude".into(), "The key is ".into())]);
        assert!(drafts.changed().is_empty());
        drafts.add("codex".into(), "Half of");
        assert!(drafts.settle(Some(TurnId(1)), &Event::Answer { agent: "claude".into(), text: "".into() }).is_empty());
        assert_eq!(drafts.settle(None, &Event::Idle), [("codex".into(), "Half of".into())]);
    }
}
