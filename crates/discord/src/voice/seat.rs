//! Holds a room's audio while an allowed user is in the call, and lets nobody else be heard.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::future::BoxFuture;

use super::connection::Connection;
use super::deafness::Deafness;
use super::ear::Ear;
use super::mouth::Mouth;
use super::packet::{Frame, Packet};
use super::pulse::Pulse;
use super::{Report, Tallies, Wish};
use crate::wording::Text;
use crate::{AudioLink, Id, Outcome, Room, lock};

/// Nothing tells when a newcomer has the call's keys, and what is said before then is lost on them.
const KEYS_EXCHANGED: Duration = Duration::from_millis(1200);
/// Of someone who has been here this long without a single packet, it is worth asking.
const NEVER_HEARD: Duration = Duration::from_secs(120);
const MAX_STREAMS: usize = 512;

pub(super) struct Seat {
    room: Option<Arc<dyn Room>>,
    listeners: BTreeSet<Id>,
    audio: Audio,
    streams: HashMap<u32, Stream>,
    /// When the first of the listeners and the bot came together.
    met: Instant,
    has_heard: bool,
    pulse: Pulse,
    tallies: Tallies,
}

enum Audio {
    Free,
    /// The models may have to be loaded first.
    Taking(BoxFuture<'static, Outcome<Box<dyn AudioLink>>>),
    Held {
        line: Box<dyn AudioLink>,
        mouth: Mouth,
        ears: HashMap<Id, Ear>,
    },
    /// Not to be taken again until something changes.
    Lost,
}

#[derive(Default)]
struct Stream {
    user: Option<Id>,
    deafness: Deafness,
}

impl Seat {
    pub fn new(tallies: Tallies) -> Self {
        let (listeners, streams) = Default::default();
        let (met, pulse) = (Instant::now(), Pulse::new(Instant::now()));
        Self { room: None, listeners, audio: Audio::Free, streams, met, has_heard: false, pulse, tallies }
    }

    pub fn follow(&mut self, Wish { room, listeners, .. }: Wish) {
        let is_same_room = self.room.as_ref().is_some_and(|old| Arc::ptr_eq(old, &room));
        let has_newcomer = !listeners.is_subset(&self.listeners);
        if self.listeners.is_empty() {
            self.met = Instant::now();
        }
        // The reports may have been on account of someone who has left.
        if listeners != self.listeners {
            self.pulse = Pulse::new(Instant::now());
        }
        if listeners.is_empty() || !is_same_room || (has_newcomer && matches!(self.audio, Audio::Lost)) {
            self.audio = Audio::Free;
        }
        if !listeners.is_empty() && matches!(self.audio, Audio::Free) {
            let room = room.clone();
            self.audio = Audio::Taking(Box::pin(async move { room.take_audio().await }));
        }
        (self.room, self.listeners) = (Some(room), listeners);
        self.lend_ears();
    }

    fn lend_ears(&mut self) {
        let Audio::Held { line, ears, .. } = &mut self.audio else { return };
        ears.retain(|user, _| self.listeners.contains(user));
        for user in &self.listeners {
            if let Entry::Vacant(place) = ears.entry(*user) {
                match Ear::new(line.microphone(), Instant::now()) {
                    Ok(ear) => drop(place.insert(ear)),
                    Err(error) => tracing::error!(%error, "cannot create an Opus decoder"),
                }
            }
        }
    }

    /// Resolves when the audio has been got, with `None`, or has been lost. It may be cancelled.
    pub async fn change(&mut self) -> Option<Report> {
        let report = match &mut self.audio {
            Audio::Taking(taking) => match taking.await {
                Ok(line) => {
                    self.audio = Audio::Held { mouth: Mouth::new(&*line), line, ears: HashMap::new() };
                    self.lend_ears();
                    return None;
                }
                Err(cause) => Report::Failed(cause),
            },
            Audio::Held { line, .. } => {
                line.lost().await;
                Report::AudioLost(self.room.clone()?)
            }
            Audio::Free | Audio::Lost => std::future::pending().await,
        };
        self.audio = Audio::Lost;
        Some(report)
    }

    /// After a resume the keys may be new, and the way for packets may be gone.
    pub fn doubt(&mut self) {
        (self.met, self.has_heard) = (Instant::now(), false);
    }

    pub fn is_held(&self) -> bool {
        matches!(self.audio, Audio::Held { .. })
    }

    pub fn identify(&mut self, ssrc: u32, user: Id, is_speaking: bool) {
        self.streams.retain(|known, stream| *known == ssrc || stream.user != Some(user));
        // On arrival Discord names everyone who has ever spoken.
        let is_news = is_speaking && self.listeners.contains(&user) && self.met.elapsed() > KEYS_EXCHANGED;
        let stream = self.streams.entry(ssrc).or_default();
        if stream.user.replace(user) != Some(user) {
            stream.deafness = Deafness::default();
        }
        if is_news {
            stream.deafness.announce(Instant::now());
        }
    }

    pub fn forget(&mut self, user: Id) {
        self.streams.retain(|_, stream| stream.user != Some(user));
    }

    pub fn hear_report(&mut self) {
        self.pulse.report_came(Instant::now());
    }

    pub fn hear(&mut self, packet: Packet) {
        self.pulse.audio_came(Instant::now());
        if self.streams.len() >= MAX_STREAMS && !self.streams.contains_key(&packet.ssrc) {
            return;
        }
        let (stream, now) = (self.streams.entry(packet.ssrc).or_default(), Instant::now());
        stream.deafness.note(packet.sequence, &packet.frame, now);
        if let (Audio::Held { ears, .. }, Some(user)) = (&mut self.audio, stream.user)
            && let Some(ear) = ears.get_mut(&user)
        {
            self.has_heard |= matches!(packet.frame, Frame::Voice(_));
            ear.hear(packet, now);
        }
    }

    pub fn tick(&mut self, connection: &mut Connection) -> Option<Report> {
        let Audio::Held { mouth, ears, .. } = &mut self.audio else { return None };
        let (now, mut tallies) = (Instant::now(), lock(&self.tallies));
        for (user, ear) in ears {
            let (new, total) = (ear.tick(now), tallies.entry(*user).or_default());
            total.heard += new.heard;
            total.lost += new.lost;
        }
        if now >= self.met + KEYS_EXCHANGED
            && let Some(track) = mouth.next_track()
        {
            connection.play(track);
        }
        if mouth.is_playing() {
            self.pulse.audio_sent(now);
        }
        let is_worth_asking = now >= self.met + NEVER_HEARD && !std::mem::replace(&mut self.has_heard, true);
        is_worth_asking.then_some(Report::Write(Text::NeverHeard))
    }

    /// Whether a listener has talked without being heard, or would. A stream with no name may be one whose name we
    /// missed.
    pub fn take_deafness(&mut self) -> bool {
        let is_named = |user: &Id| self.streams.values().any(|stream| stream.user == Some(*user));
        let (lacks_name, now) = (!self.listeners.iter().all(is_named), Instant::now());
        self.pulse.take_verdict(now)
            || self.streams.values_mut().any(|stream| {
                stream.deafness.take_verdict(now)
                    && stream.user.map_or(lacks_name, |user| self.listeners.contains(&user))
            })
    }
}
