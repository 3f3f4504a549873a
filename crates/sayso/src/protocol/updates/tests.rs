use sayso_core::event::{Live, Status};
use serde_json::json;
use tempfile::TempDir;

use super::backlog::{BEHIND, MAX_BYTES};
use super::*;
use crate::disk::home::Home;

/// A front end that takes nothing until the room has closed.
struct Stalled {
    follower: Follower,
    updates: Updates,
    store: Arc<Mutex<Store>>,
    rooms: [i64; 2],
    _folder: TempDir,
}

impl Stalled {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(&Home::at(folder.path().to_owned())).unwrap();
        let rooms = ["a", "b"].map(|key| store.channel_room(key, folder.path()).unwrap().id);
        let store = Arc::new(Mutex::new(store));
        let (follower, updates) = channel(Detail::Everything, store.clone());
        Self { follower, updates, store, rooms, _folder: folder }
    }

    fn far_behind() -> Self {
        let stalled = Self::new();
        for _ in 0..BEHIND {
            stalled.live(Live::Level(0.5));
        }
        stalled
    }

    fn store(&self, room: i64, seq: i64) -> Update {
        let update = note(seq);
        let Update::Event(record) = &update else { unreachable!() };
        lock(&self.store).add_event(room, seq, &record.json).unwrap();
        update
    }

    fn event(&self, room: i64, seq: i64) {
        self.follower.send(&self.store(room, seq), Some(room));
    }

    fn live(&self, live: Live) {
        self.follower.send(&Update::Live(live), None);
    }

    fn read_all(self) -> Vec<Update> {
        drop(self.follower);
        self.updates.filter(|update| !matches!(update, Update::Live(Live::Level(_)))).collect()
    }
}

fn note(seq: i64) -> Update {
    Update::Event(Arc::new(parse(json!({"type": "note", "text": "hello", "seq": seq}).to_string()).unwrap()))
}

fn reply(delta: &str) -> Live {
    Live::Reply { agent: "Claude".to_owned(), delta: delta.to_owned() }
}

fn queued(queued: usize) -> Live {
    Live::Status(Status { queued, ..Status::default() }.into())
}

#[test]
fn a_front_end_that_is_far_behind_gets_events_and_replies_in_order_and_then_the_latest_status() {
    let stalled = Stalled::far_behind();
    let [first, second] = stalled.rooms;
    stalled.event(first, 1);
    for live in [reply("Let "), queued(1), reply("me look."), queued(2)] {
        stalled.live(live);
    }
    stalled.event(first, 2);
    // The store was locked.
    stalled.follower.send(&note(3), None);
    stalled.event(first, 4);
    stalled.follower.send(&Update::Moved, None);
    stalled.event(second, 1);
    let (reply, status) = (Update::Live(reply("Let me look.")), Update::Live(queued(2)));
    assert_eq!(stalled.read_all(), [note(1), reply, note(2), note(3), note(4), Update::Moved, note(1), status]);
}

#[test]
fn what_is_stored_joins_what_follows_with_no_gap_and_nothing_twice() {
    let stalled = Stalled::new();
    let (room, stored) = (stalled.rooms[0], 2 * BATCH as i64 + 7);
    for seq in 1..=stored {
        stalled.store(room, seq);
    }
    stalled.follower.send_stored(Cursor { room, seq: 3 }, stored);
    stalled.event(room, stored + 1);
    assert_eq!(stalled.read_all(), (4..=stored + 1).map(note).collect::<Vec<_>>());
}

#[test]
fn memory_is_bounded_and_a_loss_is_told() {
    let stalled = Stalled::far_behind();
    let piece = "x".repeat(1 << 20);
    for _ in 0..2 * (MAX_BYTES >> 20) {
        stalled.live(reply(&piece));
    }
    stalled.follower.send(&note(1), None);
    stalled.event(stalled.rooms[0], 2);
    let updates = stalled.read_all();
    let [Update::Live(Live::Reply { delta, .. }), Update::Gap(_), stored] = &updates[..] else { panic!() };
    assert_eq!((delta.len(), stored), (MAX_BYTES, &note(2)));
}
