//! Notices that the way for packets has died while the WebSocket lives, as when a router forgets the call.
//!
//! A quiet call carries no audio, so the server is probed with IP discovery. Discord does not promise to answer that in
//! mid-call, so answers are missed only once one has come.

use super::transport::Arrival;

/// The last of them has only just been sent.
const MAX_UNANSWERED: u32 = 4;

#[derive(Default)]
pub(super) struct Pulse {
    is_answered: bool,
    /// The probes since the last packet of any kind.
    unanswered: u32,
    has_moved: bool,
}

impl Pulse {
    pub fn probed(&mut self) {
        self.unanswered = self.unanswered.saturating_add(1);
    }

    pub fn note(&mut self, arrival: &Arrival) {
        self.unanswered = 0;
        if let Arrival::Address { has_changed } = *arrival {
            (self.is_answered, self.has_moved) = (true, has_changed);
        }
    }

    /// Whether it has stopped. The same evidence is not given twice.
    pub fn take_verdict(&mut self) -> bool {
        let has_stopped = self.has_moved || (self.is_answered && self.unanswered >= MAX_UNANSWERED);
        if has_stopped {
            (self.unanswered, self.has_moved) = (0, false);
        }
        has_stopped
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each sign is a probe, an answer with the same or a new address, or another packet.
    fn is_dead(signs: &str) -> bool {
        let mut pulse = Pulse::default();
        for sign in signs.chars() {
            match sign {
                '?' => pulse.probed(),
                '=' | '≠' => pulse.note(&Arrival::Address { has_changed: sign == '≠' }),
                _ => pulse.note(&Arrival::Other),
            }
        }
        let verdict = pulse.take_verdict();
        assert!(!pulse.take_verdict());
        verdict
    }

    #[test]
    fn the_way_is_dead_once_answers_stop_or_name_another_address() {
        assert!(is_dead("?=????") && is_dead("?=?≠."));
        assert!(!is_dead("?=???"), "two were lost");
        assert!(!is_dead("?=???.???"), "something else came");
        assert!(!is_dead("?=???????="), "it came back while nobody was listening");
        assert!(!is_dead("?.????????"), "a server that never answers");
    }
}
