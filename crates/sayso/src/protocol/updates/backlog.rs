//! What one front end has yet to take, in order and in bounded memory.

use std::collections::VecDeque;
use std::mem::discriminant;

use sayso_core::event::Live;
use sayso_core::protocol::Update;

/// With this many updates waiting, or this much text, a front end is behind. Events are then left in the store, the
/// pieces of a reply are joined, and of other passing state only the latest is kept.
pub const BEHIND: usize = 1024;
const BEHIND_BYTES: usize = 1 << 20;
/// Beyond this, replies no longer stream. Each still comes whole, in its `answer` event.
pub const MAX_BYTES: usize = 32 << 20;

#[derive(Default)]
pub struct Backlog {
    entries: VecDeque<Entry>,
    /// Of the text that `entries` hold.
    bytes: usize,
    /// Passing state that came while the front end was behind, one of each kind.
    latest: Vec<Live>,
}

pub enum Entry {
    Held(Update),
    Stored(Span),
}

/// A run of one stored room's events.
#[derive(Clone, Copy)]
pub struct Span {
    pub room: i64,
    pub after: i64,
    pub through: i64,
}

impl Backlog {
    /// `kept_in` is the stored room that has the event.
    pub fn push(&mut self, update: Update, kept_in: Option<i64>) {
        let is_behind = self.entries.len() >= BEHIND || self.bytes >= BEHIND_BYTES;
        let is_full = self.bytes >= MAX_BYTES;
        match update {
            Update::Event(record) if is_behind && let Some(room) = kept_in => {
                self.push_stored(Span { room, after: record.seq - 1, through: record.seq });
            }
            Update::Event(_) if is_full => {
                if !matches!(self.entries.back(), Some(Entry::Held(Update::Gap(_)))) {
                    self.hold(Update::Gap("events were lost, since they were neither read nor stored".to_owned()));
                }
            }
            Update::Live(Live::Reply { .. }) if is_full => {}
            Update::Live(Live::Reply { agent, delta }) => match self.entries.back_mut() {
                Some(Entry::Held(Update::Live(Live::Reply { agent: last, delta: text })))
                    if is_behind && *last == agent =>
                {
                    self.bytes += delta.len();
                    text.push_str(&delta);
                }
                _ => self.hold(Update::Live(Live::Reply { agent, delta })),
            },
            Update::Live(state) => {
                self.latest.retain(|earlier| discriminant(earlier) != discriminant(&state));
                if is_behind { self.latest.push(state) } else { self.hold(Update::Live(state)) }
            }
            other => self.hold(other),
        }
    }

    pub fn push_stored(&mut self, span: Span) {
        match self.entries.back_mut() {
            Some(Entry::Stored(last)) if (last.room, last.through) == (span.room, span.after) => {
                last.through = span.through
            }
            _ => self.entries.push_back(Entry::Stored(span)),
        }
    }

    pub fn pop(&mut self) -> Option<Entry> {
        let Some(entry) = self.entries.pop_front() else { return self.latest.pop().map(Update::Live).map(Entry::Held) };
        if let Entry::Held(update) = &entry {
            self.bytes -= size(update);
        }
        Some(entry)
    }

    fn hold(&mut self, update: Update) {
        self.bytes += size(&update);
        self.entries.push_back(Entry::Held(update));
    }
}

fn size(update: &Update) -> usize {
    match update {
        Update::Event(record) => record.json.len(),
        Update::Live(Live::Reply { delta, .. }) => delta.len(),
        _ => 0,
    }
}
