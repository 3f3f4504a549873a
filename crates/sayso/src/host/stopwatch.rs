//! Times a spoken turn from its last word to the first audio of its answer.

use std::time::{Duration, Instant};

use sayso_core::agent::Order;
use sayso_core::effect::{Effect, LineId, SpeechOrder};
use sayso_core::event::Live;

use crate::disk::store::Timing;

#[derive(Debug, Default)]
pub struct Stopwatch(Option<Lap>);

#[derive(Debug)]
struct Lap {
    last_word: Instant,
    recognition: Duration,
    heard: Instant,
    sent: Option<Instant>,
    replying: bool,
    sentence: Option<(LineId, Instant)>,
}

impl Stopwatch {
    pub fn heard(&mut self, last_word: Instant, recognition: Duration) {
        self.0 =
            Some(Lap { last_word, recognition, heard: Instant::now(), sent: None, replying: false, sentence: None });
    }

    /// Words that went to no agent at once are a command or a queued request, and are not timed.
    pub fn handled(&mut self) {
        self.0.take_if(|lap| lap.sent.is_none());
    }

    pub fn observe(&mut self, effect: &Effect) {
        let Some(lap) = &mut self.0 else { return };
        match effect {
            Effect::Send { order: Order::Prompt(_), .. } if lap.sent.is_none() => lap.sent = Some(Instant::now()),
            Effect::Send { order: Order::Prompt(_), .. } => self.0 = None,
            Effect::Show(Live::Reply { .. }) => lap.replying = true,
            Effect::Speech(SpeechOrder::Speak { line, .. }) if lap.replying => {
                lap.sentence.get_or_insert((*line, Instant::now()));
            }
            _ => {}
        }
    }

    /// The turn's timing, if this line is the first of its answer.
    pub fn playing(&mut self, line: LineId, at: Instant) -> Option<Timing> {
        let lap = self.0.take_if(|lap| lap.sentence.is_some_and(|(first, _)| first == line))?;
        let (sent, (_, written)) = (lap.sent?, lap.sentence?);
        let millis = |duration: Duration| u32::try_from(duration.as_millis()).unwrap_or(u32::MAX);
        Some(Timing {
            end_of_turn: millis(lap.heard - lap.last_word),
            recognition: millis(lap.recognition),
            dispatch: millis(sent - lap.heard),
            agent: millis(written - sent),
            voice: millis(at - written),
        })
    }
}
