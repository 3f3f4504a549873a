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
use super::packet::Frame;
use super::pulse::Pulse;
use super::signalling::Speaker;
use super::stream::Stream;
use super::transport::{Arrival, Sealed};
use super::{Report, Tallies, Wish};
use crate::wording::Text;
use crate::{AudioLink, Id, Outcome, Room, lock};

/// A newcomer has the call's keys a little after the bot does, and what is said before then is lost on them.
const KEYS_EXCHANGED: Duration = Duration::from_millis(600);
/// Someone who has connected and shares no keys with the bot after this long never will: a message of the exchange was
/// lost. Their client sends nothing without keys, so no packet shows it.
const KEYS_OVERDUE: Duration = Duration::from_secs(10);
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
    /// Since when the bot has shared keys with a listener.
    audible_since: Option<Instant>,
    /// Since when it has shared them with none, though one is connected.
    keyless_since: Option<Instant>,
    /// How often the keys had changed at the last tick.
    key_changes: u64,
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

impl Seat {
    pub fn new(tallies: Tallies) -> Self {
        let (room, listeners, streams, has_heard, audible_since, keyless_since, key_changes, pulse) =
            Default::default();
        let (met, audio) = (Instant::now(), Audio::Free);
        Self {
            room,
            listeners,
            audio,
            streams,
            met,
            has_heard,
            audible_since,
            keyless_since,
            key_changes,
            pulse,
            tallies,
        }
    }

    pub fn follow(&mut self, Wish { room, listeners, .. }: Wish) {
        let is_same_room = self.room.as_ref().is_some_and(|old| Arc::ptr_eq(old, &room));
        let has_newcomer = !listeners.is_subset(&self.listeners);
        if self.listeners.is_empty() {
            (self.met, self.audible_since) = (Instant::now(), None);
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
            Audio::Taking(taking) => {
                let with_mouth = |line: Box<dyn AudioLink>| match Mouth::new(&*line) {
                    Ok(mouth) => Ok((mouth, line)),
                    Err(error) => Err(format!("cannot create an Opus encoder: {error}")),
                };
                match taking.await.and_then(with_mouth) {
                    Ok((mouth, line)) => {
                        (self.audio, self.keyless_since) = (Audio::Held { mouth, line, ears: HashMap::new() }, None);
                        self.lend_ears();
                        return None;
                    }
                    Err(cause) => Report::Failed(cause),
                }
            }
            Audio::Held { line, .. } => {
                line.lost().await;
                Report::AudioLost(self.room.clone()?)
            }
            Audio::Free | Audio::Lost => std::future::pending().await,
        };
        self.audio = Audio::Lost;
        Some(report)
    }

    pub fn is_held(&self) -> bool {
        matches!(self.audio, Audio::Held { .. })
    }

    pub fn identify(&mut self, Speaker { ssrc, user_id: user }: Speaker, connection: &Connection) {
        self.streams.retain(|known, stream| *known == ssrc || stream.user != Some(user));
        for sealed in self.streams.entry(ssrc).or_default().name(user, Instant::now()) {
            self.listen_to(sealed, connection);
        }
    }

    pub fn see_off(&mut self, user: Id) {
        self.streams.values_mut().filter(|stream| stream.user == Some(user)).for_each(|stream| stream.has_left = true);
    }

    pub fn probed(&mut self) {
        self.pulse.probed();
    }

    pub fn hear(&mut self, arrival: Arrival, connection: &Connection) {
        self.pulse.note(&arrival);
        if let Arrival::Audio(sealed) = arrival {
            self.listen_to(sealed, connection);
        }
    }

    fn listen_to(&mut self, sealed: Sealed, connection: &Connection) {
        if self.streams.len() >= MAX_STREAMS && !self.streams.contains_key(&sealed.ssrc) {
            return;
        }
        let (stream, now) = (self.streams.entry(sealed.ssrc).or_default(), Instant::now());
        if stream.user.is_some_and(|user| !self.listeners.contains(&user)) {
            return;
        }
        let Some(packet) = stream.open(sealed, now, |user, frame| connection.keys().decrypt(user, frame)) else {
            return;
        };
        self.has_heard |= matches!(packet.frame, Frame::Voice(_));
        if let (Audio::Held { ears, .. }, Some(user)) = (&mut self.audio, stream.user)
            && let Some(ear) = ears.get_mut(&user)
        {
            ear.hear(packet, now);
        }
    }

    fn review_keys(&mut self, connection: &Connection) {
        let keys = connection.keys();
        let is_audible = self.listeners.iter().any(|user| keys.reach(*user));
        self.audible_since = is_audible.then(|| self.audible_since.unwrap_or_else(Instant::now));
        let is_keyless = !is_audible && self.listeners.iter().any(|user| keys.is_present(*user));
        self.keyless_since = is_keyless.then(|| self.keyless_since.unwrap_or_else(Instant::now));
        // What the old keys could not decrypt says nothing of the new.
        if std::mem::replace(&mut self.key_changes, keys.changes()) != self.key_changes {
            self.streams.values_mut().for_each(|stream| stream.deafness = Deafness::default());
        }
    }

    pub fn tick(&mut self, connection: &Connection) -> Option<Report> {
        self.review_keys(connection);
        let Audio::Held { mouth, ears, .. } = &mut self.audio else { return None };
        let (now, mut tallies) = (Instant::now(), lock(&self.tallies));
        for (user, ear) in ears {
            let (new, total) = (ear.tick(now), tallies.entry(*user).or_default());
            total.heard += new.heard;
            total.lost += new.lost;
        }
        if self.audible_since.is_some_and(|since| now >= since + KEYS_EXCHANGED) {
            mouth.tick(now, |sound| connection.send(sound));
        }
        let is_worth_asking = now >= self.met + NEVER_HEARD && !std::mem::replace(&mut self.has_heard, true);
        is_worth_asking.then_some(Report::Write(Text::NeverHeard))
    }

    /// Whether a listener has talked without being heard, or would. A stream with no name may be one whose name we
    /// missed.
    pub fn take_deafness(&mut self) -> bool {
        let is_named = |user: &Id| self.streams.values().any(|stream| stream.user == Some(*user) && !stream.has_left);
        let (lacks_name, now) = (!self.listeners.iter().all(is_named), Instant::now());
        self.pulse.take_verdict()
            || self.keyless_since.take_if(|since| now >= *since + KEYS_OVERDUE).is_some()
            || self.streams.values_mut().any(|stream| {
                stream.deafness.take_verdict(now)
                    && stream.user.map_or(lacks_name, |user| self.listeners.contains(&user))
            })
    }
}
