//! What tasks without the focus have to report. It counts as delivered only once it has been played.

use super::{Narrator, Role, SpokenLine};
use crate::effect::Effect;
use crate::question::Owner;
use crate::time::Time;

pub(super) fn is_announcement(line: &SpokenLine) -> bool {
    matches!(line.role, Role::Announcement { .. })
}

impl Narrator {
    pub fn keep_announcement(&mut self, line: SpokenLine) {
        self.announcements.push_back(line);
    }

    pub fn has_announcements(&self) -> bool {
        !self.announcements.is_empty()
    }

    pub fn next_announcement(&mut self) -> Option<SpokenLine> {
        self.announcements.pop_front()
    }

    pub fn take_announcements(&mut self, owner: Owner) -> Vec<SpokenLine> {
        let (taken, kept): (Vec<_>, Vec<_>) = self.announcements.drain(..).partition(|it| it.author.owner == owner);
        self.announcements = kept.into();
        taken
    }

    /// Those that were cut short wait for the next quiet moment.
    pub(super) fn put_announcements_back(&mut self) {
        for line in self.waiting.iter().rev().filter(|line| is_announcement(line)) {
            self.announcements.push_front(line.clone());
        }
    }

    /// Drops the one that is being played.
    pub fn dismiss_announcement(&mut self, now: Time, out: &mut Vec<Effect>) {
        if self.sent.front().is_some_and(|sent| is_announcement(&sent.line)) {
            self.recall(now, out);
            self.waiting.pop_front();
        }
    }
}
