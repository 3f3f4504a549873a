//! The thread that turns the player's waiting lines into sound, a little ahead of need.

use std::panic::{self, AssertUnwindSafe};
use std::sync::PoisonError;

use super::player::Order;
use super::{PLAYER_RATE, Shared};
use crate::audio::{Resampler, duration_of};
use crate::voice::{Reading, Request};
use crate::{Error, Scheduler, Voices};

pub(super) fn work(shared: &Shared, voices: &Voices, scheduler: &Scheduler) {
    while let Some(order) = next_order(shared) {
        // A model file is outside input: if it trips the runtime, that costs one line and not the voice.
        let failure = match panic::catch_unwind(AssertUnwindSafe(|| make(shared, voices, scheduler, &order))) {
            Ok(result) => result.err().map(|error| error.to_string()),
            Err(_) => Some("the voice crashed on this sentence. If it keeps happening, choose another".to_owned()),
        };
        shared.change(|player| player.complete(&order, failure));
    }
}

fn next_order(shared: &Shared) -> Option<Order> {
    let idle = shared.changed.wait_while(shared.lock(), |player| !player.is_closed() && player.order().is_none());
    idle.unwrap_or_else(PoisonError::into_inner).order()
}

fn make(shared: &Shared, voices: &Voices, scheduler: &Scheduler, order: &Order) -> Result<(), Error> {
    let Order { text, language, speed, hurried, cancel } = order;
    let in_hand = || duration_of(shared.lock().in_hand(), PLAYER_RATE);
    let line = Request { text, language: *language, speed: *speed, hurried: *hurried, in_hand: Some(&in_hand), cancel };
    voices.perform(line, |reading| feed(shared, scheduler, order, reading))
}

fn feed(shared: &Shared, scheduler: &Scheduler, order: &Order, mut reading: Reading) -> Result<(), Error> {
    let mut resampler = Resampler::new(reading.rate(), PLAYER_RATE);
    while reading.prepare()? {
        let mut slot = None;
        if reading.is_computed() {
            let ahead = |player: &mut super::Player| player.has_enough() && !order.cancel.is_cancelled();
            drop(shared.changed.wait_while(shared.lock(), ahead));
            let Some(turn) = scheduler.acquire_as(|| shared.lock().priority(), &order.cancel) else { return Ok(()) };
            slot = Some(turn);
        }
        let samples = reading.step()?;
        drop(slot);
        let samples = resampler.push(&samples);
        shared.change(|player| player.append(order, &samples));
    }
    let rest = resampler.finish();
    shared.change(|player| player.append(order, &rest));
    Ok(())
}
