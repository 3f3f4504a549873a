//! What a room shows to any number of front ends, none of which can hold it up.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use sayso_core::event::{Event, Live, Microphone, Status};
use sayso_core::protocol::{Record, Update};

use super::updates::{self, Cursor, Detail, Follower, Updates};
use crate::disk::store::{RoomRecord, Store};

/// The room as it is now.
#[derive(Debug, Clone)]
pub struct View {
    pub room: RoomRecord,
    pub last_seq: i64,
    pub status: Status,
    pub question: Option<OpenQuestion>,
    /// Closing the room would cut something short.
    pub has_work: bool,
    /// Someone holds the audio and is awake to it, or is looking at a page.
    pub attended: bool,
    /// The key of the channel that has joined this room, which is not the channel's own.
    pub guest_channel: Weak<String>,
    /// The address of its channel.
    link: Option<String>,
    /// That of the page, where one is served.
    page: Option<String>,
}

#[derive(Debug, Clone)]
pub struct OpenQuestion {
    pub id: String,
    /// The number of the event that asked it.
    pub seq: i64,
}

/// The front ends' side.
#[derive(Clone)]
pub struct Feed(Arc<Mutex<State>>);

/// The room's side. Dropping it ends every front end's updates, once they have been read.
pub struct Publisher(Feed);

/// Someone is looking at the room for as long as this is kept.
pub struct Attendance(Feed);

struct State {
    view: View,
    attendants: usize,
    /// `None` once the room has closed.
    followers: Option<Vec<Follower>>,
}

impl Feed {
    pub fn view(&self) -> View {
        let state = self.lock();
        let is_listening = matches!(state.view.status.microphone, Microphone::Open | Microphone::Muted);
        View { attended: is_listening || state.attendants > 0, ..state.view.clone() }
    }

    /// The events after `from`, the status and [`Update::CaughtUp`], and then whatever happens.
    pub fn follow(&self, from: Cursor, detail: Detail, store: Arc<Mutex<Store>>) -> Updates {
        let (follower, updates) = updates::channel(detail, store);
        let mut state = self.lock();
        let view = &state.view;
        if from.room == view.room.id {
            follower.send_stored(from, view.last_seq);
        } else {
            follower.send_stored(from, i64::MAX);
            follower.send(&Update::Moved, None);
        }
        follower.send(&Update::Live(Live::Status(view.status.clone().into())), None);
        follower.send(&Update::CaughtUp, None);
        if let Some(followers) = &mut state.followers {
            followers.push(follower);
        }
        updates
    }

    pub fn attend(&self) -> Attendance {
        self.lock().attendants += 1;
        Attendance(self.clone())
    }

    /// Lets that channel in for as long as the result is kept. `None` if another one is in.
    pub fn admit_channel(&self, key: &str) -> Option<Arc<String>> {
        let guest = &mut self.lock().view.guest_channel;
        let admitted = guest.upgrade().unwrap_or_else(|| Arc::new(key.to_owned()));
        *guest = Arc::downgrade(&admitted);
        (*admitted == key).then_some(admitted)
    }

    pub fn set_link(&self, url: String) {
        self.lock().view.link = Some(url);
    }

    pub fn set_page(&self, url: String) {
        self.lock().view.page = Some(url);
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl View {
    /// The number of the last event before the open question, or of the very last.
    pub fn last_settled(&self) -> i64 {
        self.question.as_ref().map_or(self.last_seq, |open| open.seq - 1)
    }

    /// Where a person can reach the room, and on the page its open question. It holds no token and no path.
    pub fn link(&self, to_question: bool) -> Option<String> {
        let question = self.question.as_ref().filter(|_| to_question).map(|open| format!("&question={}", open.id));
        let page =
            self.page.as_ref().map(|page| format!("{page}#room={}{}", self.room.id, question.unwrap_or_default()));
        self.link.clone().or(page)
    }

    /// Where the room has got to.
    pub fn cursor(&self) -> Cursor {
        Cursor { room: self.room.id, seq: self.last_seq }
    }
}

impl Publisher {
    pub fn new(room: RoomRecord, last_seq: i64) -> Self {
        let view = View {
            room,
            last_seq,
            status: Status::default(),
            question: None,
            has_work: false,
            attended: false,
            guest_channel: Weak::new(),
            link: None,
            page: None,
        };
        Self(Feed(Arc::new(Mutex::new(State { view, attendants: 0, followers: Some(Vec::new()) }))))
    }

    pub fn feed(&self) -> &Feed {
        &self.0
    }

    /// Only an event that `is_kept` in the store is left for a slow front end to fetch from there.
    pub fn event(&self, record: Record, is_kept: bool) {
        let mut state = self.0.lock();
        let view = &mut state.view;
        view.last_seq = record.seq;
        match &record.event {
            Event::Question { id, .. } => view.question = Some(OpenQuestion { id: id.clone(), seq: record.seq }),
            Event::Resolved { id, .. } => drop(view.question.take_if(|open| open.id == *id)),
            _ => {}
        }
        let kept_in = is_kept.then_some(view.room.id);
        state.tell(&Update::Event(Arc::new(record)), kept_in);
    }

    pub fn live(&self, live: Live) {
        let mut state = self.0.lock();
        if let Live::Status(status) = &live {
            state.view.status.clone_from(status);
        }
        state.tell(&Update::Live(live), None);
    }

    pub fn set_has_work(&self, has_work: bool) {
        self.0.lock().view.has_work = has_work;
    }

    pub fn moved(&self, room: RoomRecord, last_seq: i64) {
        let mut state = self.0.lock();
        (state.view.room, state.view.last_seq, state.view.question) = (room, last_seq, None);
        state.tell(&Update::Moved, None);
    }
}

impl State {
    fn tell(&mut self, update: &Update, kept_in: Option<i64>) {
        if let Some(followers) = &mut self.followers {
            followers.retain(|follower| follower.send(update, kept_in));
        }
    }
}

impl Drop for Publisher {
    fn drop(&mut self) {
        self.0.lock().followers = None;
    }
}

impl Drop for Attendance {
    fn drop(&mut self) {
        self.0.lock().attendants -= 1;
    }
}
