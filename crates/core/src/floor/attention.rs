//! Whether speech is meant for sayso: the wake word, dozing, and "stop listening".

use std::time::Duration;

use crate::grammar::strip_wake_word;
use crate::time::Time;

/// Wakes a dozing room that has no wake word of its own.
const OWN_NAME: &str = "sayso";
/// How long sayso waits for the request after hearing only its name.
const ADDRESSED_FOR: Duration = Duration::from_secs(10);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Alertness {
    Awake,
    /// Nothing happened for a long time. Its name wakes it.
    Dozing,
    /// The user said "stop listening". Only "start listening" wakes it.
    Asleep,
}

#[derive(Debug)]
pub(crate) struct Attention {
    pub alertness: Alertness,
    names: Vec<String>,
    name_required: bool,
    doze_after: Option<Duration>,
    hears: bool,
    last_activity: Time,
    addressed_until: Option<Time>,
}

impl Attention {
    pub fn new(wake_words: &[String], doze_after: Option<Duration>, hears: bool, now: Time) -> Self {
        let name_required = !wake_words.is_empty();
        Self {
            alertness: Alertness::Awake,
            names: if name_required { wake_words.to_vec() } else { vec![OWN_NAME.to_owned()] },
            name_required,
            // A room that always needs its name gains nothing by dozing.
            doze_after: doze_after.filter(|_| !name_required),
            hears,
            last_activity: now,
            addressed_until: None,
        }
    }

    /// Someone has come to the microphone, or left it.
    pub fn start_over(&mut self, hears: bool, now: Time) {
        self.hears = hears;
        self.addressed();
        self.note_activity(now);
    }

    pub fn needs_name(&self) -> bool {
        self.name_required
    }

    pub fn name(&self) -> &str {
        &self.names[0]
    }

    /// The rest of the words, if they address sayso by name. An awake room with no wake word takes "say so" literally.
    pub fn after_name(&self, text: &str) -> Option<String> {
        let listening_for_name = self.name_required || self.alertness != Alertness::Awake;
        strip_wake_word(text, &self.names).filter(|_| listening_for_name)
    }

    /// Whether speech that began at `began` is taken without the name.
    pub fn is_listening(&self, began: Time) -> bool {
        (self.alertness == Alertness::Awake && !self.name_required)
            || self.addressed_until.is_some_and(|until| began <= until)
    }

    /// The next utterance needs no name.
    pub fn await_words(&mut self, now: Time) {
        self.addressed_until = Some(now + ADDRESSED_FOR);
    }

    /// The user said or typed something to sayso.
    pub fn addressed(&mut self) {
        self.addressed_until = None;
        if self.alertness == Alertness::Dozing {
            self.alertness = Alertness::Awake;
        }
    }

    pub fn note_activity(&mut self, now: Time) {
        self.last_activity = now;
    }

    pub fn last_activity(&self) -> Time {
        self.last_activity
    }

    pub fn doze_due(&self) -> Option<Time> {
        self.doze_after
            .filter(|_| self.hears && self.alertness == Alertness::Awake)
            .map(|after| self.last_activity + after)
    }
}
