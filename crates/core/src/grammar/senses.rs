//! The few things that can be said to sayso itself, and which of them a clause holds.
//!
//! Each language lists its words for each sense. A word that has none is the name of something in the project, so a
//! clause that holds one has no reading here at all.

use super::matcher::Matcher;
use super::phrasebook::PHRASEBOOK;
use super::utterance::Utterance;

/// Words with several senses multiply the readings.
const MOST_READINGS: usize = 128;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sense {
    /// Articles, endings and politeness.
    Filler,
    /// "Whoa", "oh no".
    Cry,
    /// "That's wrong", "not what I meant".
    Complaint,
    /// "I get it", "I'll do it myself".
    Aside,

    It,
    All,
    You,
    Me,
    Not,
    Can,
    Past,
    What,
    /// What makes a question of a statement.
    Whether,
    /// "Show me", "list".
    Tell,
    Sum,

    Halt,
    Pause,
    Moment,
    Resume,
    /// Do, touch.
    Act,
    Work,
    Progress,

    Speak,
    Hush,
    /// What sayso is saying: "the answer", "the last part".
    Answer,
    Rest,
    Again,
    Missed,
    Hear,

    /// "Your voice", "you're talking": beyond doubt sayso's own speech.
    OwnVoice,
    /// A word for how something is set or done, which could as well be about the project.
    Setting,
    TooFast,
    TooSlow,
    Faster,
    Slower,
    Pace,
    Louder,
    Softer,
    Volume,
    Raise,
    Lower,
    Normal,

    Queue,
    Request,
    /// "First", "last".
    Nth,
    Remove,
    Begin,
    Now,

    Change,
    Undo,
    /// "How it was".
    Before,
    Error,
    Shell,

    Fresh,
    Conversation,
    Listen,
    On,
    Off,
    /// The user has someone else to talk to.
    Away,
    Allowed,
    Help,

    Spend,
    /// "Today", "so far".
    Today,
    Context,
    Fullness,
    /// "Only text".
    Text,

    /// "The docs task". This one and the rest have words only in `directing.rs`.
    Task,
    /// "The agents", "who needs me".
    Tasks,
    /// "Everything", "both".
    Everyone,
    TakeUp,
    /// "Switch to".
    Turn,
    Review,
    Verify,
    Land,
    Propose,
    Discard,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Senses(u128);

impl Senses {
    pub const fn of(senses: &[Sense]) -> Self {
        match senses {
            [] => Self(0),
            [first, rest @ ..] => Self(1 << *first as u32 | Self::of(rest).0),
        }
    }

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn has_any(self, senses: &[Sense]) -> bool {
        self.0 & Self::of(senses).0 != 0
    }

    pub fn is_within(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }
}

/// Each way of giving every word of the clause a sense.
pub(super) fn readings(clause: &Utterance) -> Vec<Senses> {
    readings_with(clause, &Matcher::new(clause), &[])
}

/// The same, where the words of these rules have a sense too.
pub(super) fn readings_with(clause: &Utterance, matcher: &Matcher, more: &[(Sense, &str)]) -> Vec<Senses> {
    let more = more.iter().map(|(sense, rule)| (*sense, PHRASEBOOK.rule(rule)));
    let senses: Vec<_> = more.chain(PHRASEBOOK.senses.iter().map(|(sense, words)| (*sense, words))).collect();
    let mut reached = vec![Vec::new(); clause.len() + 1];
    reached[0].push(Senses::default());
    for at in 0..clause.len() {
        let so_far = std::mem::take(&mut reached[at]);
        for (sense, words) in senses.iter().filter(|_| !so_far.is_empty()) {
            for end in matcher.ends(words, at).filter(|end| *end > at) {
                for reading in so_far.iter().map(|reading| reading.and(Senses::of(&[*sense]))) {
                    if reached[end].len() < MOST_READINGS && !reached[end].contains(&reading) {
                        reached[end].push(reading);
                    }
                }
            }
        }
    }
    reached.pop().unwrap_or_default()
}
