//! The rooms of one process. Each runs on its own thread, and all share the speech models.

mod handle;
mod opener;
mod presence;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, ensure};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::{mpsc, oneshot, watch};

pub use handle::RoomHandle;
pub use opener::Opener;
pub use presence::Hold;

use crate::console::warn;
use crate::disk::home::{Home, real_directory};
use crate::disk::settings::Settings;
use crate::disk::store::Store;
pub use crate::host::Address;
use crate::host::audio::{Audio, Engines};
pub use crate::host::audio::{AudioLink, Microphone};
use crate::host::{Ending, Host, Resources};
use crate::protocol::inbox;
use crate::protocol::updates::{Detail, Updates};

/// Each room keeps an agent running.
const MAX_ROOMS: usize = 32;

#[derive(Clone)]
pub struct Hub {
    shared: Arc<Shared>,
    opener: Arc<Opener>,
    rooms: Arc<Mutex<Vec<RoomHandle>>>,
    /// Held while a room opens, so that two callers get the same one.
    opening: Arc<tokio::sync::Mutex<()>>,
}

struct Shared {
    store: Arc<Mutex<Store>>,
    engines: Engines,
    pusher: crate::outside::push::Pusher,
    rooms_opened: AtomicU64,
    ending: watch::Sender<Option<Ending>>,
}

/// For the room that a process is started for.
#[derive(Default)]
pub struct RoomOptions {
    /// This machine's devices or pipe.
    pub audio: Option<Audio>,
    pub is_headless: bool,
    /// A team's run for the room to take over.
    pub team_run: Option<i64>,
}

impl Hub {
    pub fn new(opener: Opener) -> Result<Self> {
        let shared = Shared {
            store: Arc::new(Mutex::new(Store::open(&opener.home)?)),
            engines: Engines::default(),
            pusher: Default::default(),
            rooms_opened: AtomicU64::new(0),
            ending: watch::Sender::new(None),
        };
        Ok(Self { shared: Arc::new(shared), opener: Arc::new(opener), rooms: Arc::default(), opening: Arc::default() })
    }

    /// The same rooms and models. Rooms that it opens get the settings and the environment of `opener`.
    pub fn for_guest(&self, opener: Opener) -> Self {
        Self { opener: Arc::new(opener), ..self.clone() }
    }

    /// Ends its front ends. The rooms that it opened stay for as long as they are in use.
    pub fn dismiss(&self) {
        self.opener.is_dismissed.send_replace(true);
    }

    pub async fn dismissed(&self) {
        let _ = self.opener.is_dismissed.subscribe().wait_for(|is_dismissed| *is_dismissed).await;
    }

    /// Tells whoever ran the command.
    pub fn warn(&self, line: String) {
        match &self.opener.warnings {
            Some(warnings) => drop(warnings.try_send(line)),
            None => warn(line),
        }
    }

    pub fn home(&self) -> &Home {
        &self.opener.home
    }

    /// As they were at the start.
    pub fn settings(&self) -> &Settings {
        &self.opener.settings
    }

    /// Where the command was run.
    pub fn directory(&self) -> &Path {
        &self.opener.directory
    }

    pub fn store(&self) -> MutexGuard<'_, Store> {
        self.shared.store()
    }

    pub fn engines(&self) -> &Engines {
        &self.shared.engines
    }

    pub fn rooms(&self) -> Vec<RoomHandle> {
        let mut rooms = self.rooms.lock().unwrap_or_else(PoisonError::into_inner);
        rooms.retain(|room| room.ended.has_changed().is_ok());
        rooms.iter().filter(|room| room.is_open()).cloned().collect()
    }

    /// The room of this directory, if it is hosted here.
    pub fn room_in(&self, directory: &Path) -> Option<RoomHandle> {
        let is_there = |room: &RoomHandle| !room.is_channel() && room.view().room.directory == directory;
        self.rooms().into_iter().filter(is_there).max_by_key(|room| room.view().room.is_own())
    }

    /// Holds the room of our directory for a terminal, and says whether it had to be opened, with `options`.
    pub async fn enter(&self, options: RoomOptions) -> Result<(RoomHandle, Hold, bool)> {
        let _opening = self.opening.lock().await;
        if let Some(room) = self.room_in(self.directory())
            && let Some(hold) = room.presence.hold()
        {
            room.has_had_terminal.store(true, Ordering::Relaxed);
            return Ok((room, hold, false));
        }
        self.await_closing_in(self.directory()).await;
        let (room, _) = self.host(Address::Directory(self.directory().to_owned()), options).await?;
        let hold = room.presence.hold().context("the room closed as it opened")?;
        room.has_had_terminal.store(true, Ordering::Relaxed);
        Ok((room, hold, true))
    }

    /// A room keeps its lock until its agents have ended. One that opened before then would be a second room.
    async fn await_closing_in(&self, directory: &Path) {
        let rooms = self.rooms.lock().unwrap_or_else(PoisonError::into_inner).clone();
        for room in rooms.iter().filter(|room| !room.is_channel() && room.view().room.directory == directory) {
            room.ended().await;
        }
    }

    /// Closes the rooms that nobody needs any more, and says whether any room is left, closing or not.
    pub fn close_unused(&self) -> bool {
        for room in self.rooms() {
            if room.presence.lapses(room.is_in_use(), std::time::Instant::now()) {
                tokio::spawn(async move { room.close().await });
            }
        }
        !self.rooms.lock().unwrap_or_else(PoisonError::into_inner).is_empty()
    }

    /// Opens the room, or gives the one that is hosted already.
    pub async fn room(&self, mut address: Address) -> Result<RoomHandle> {
        let (Address::Directory(directory) | Address::Channel { directory, .. }) = &mut address;
        *directory = real_directory(Some(directory))?;
        let directory = directory.clone();
        let _opening = self.opening.lock().await;
        if let Address::Directory(_) = address {
            if let Some(room) = self.room_in(&directory) {
                return Ok(room);
            }
            self.await_closing_in(&directory).await;
        }
        for room in self.rooms() {
            let is_there = room.view().room.directory == directory;
            match (&room.address, &address) {
                (Address::Channel { key, directory: first, .. }, Address::Channel { key: wanted, .. })
                    if key == wanted =>
                {
                    let has_moved_there = *first != directory;
                    if is_there && (has_moved_there || room.address == address) {
                        return Ok(room);
                    }
                    room.close().await;
                }
                _ => {}
            }
        }
        self.host(address, RoomOptions::default()).await.map(|(room, _)| room)
    }

    /// Also gives the room's updates from its very first.
    pub async fn host(&self, address: Address, options: RoomOptions) -> Result<(RoomHandle, Updates)> {
        ensure!(!self.is_ending(), "sayso is shutting down");
        ensure!(
            self.rooms().len() < MAX_ROOMS,
            "{MAX_ROOMS} rooms are open, which is the limit. End one with: sayso quit"
        );
        let (Opener { home, settings, journal, .. }, Shared { engines, ending, .. }) = (&*self.opener, &*self.shared);
        let with = Resources {
            home: home.clone(),
            settings: settings.clone(),
            roster: settings.roster()?,
            store: Store::open(home)?,
            journal: journal.clone(),
            pusher: self.shared.pusher.clone(),
            wanted_audio: options.audio.is_some(),
            audio: options.audio.unwrap_or_else(|| Audio::new(settings, engines.clone())),
            is_headless: options.is_headless,
            team_run: options.team_run,
        };
        let wiring = with.audio.wiring();
        let ((messages, inbox), (audio_requests, asked)) = (inbox::channel(), mpsc::channel(4));
        let ((opened, feed), (end, ended)) = (oneshot::channel(), watch::channel(None));
        let (start, started) = oneshot::channel();
        let (runtime, place, ending) = (tokio::runtime::Handle::current(), address.clone(), ending.subscribe());
        let run = async move {
            match Host::open(with, place) {
                Ok(host) => {
                    let _ = opened.send(Ok(host.feed().clone()));
                    let _ = started.await;
                    end.send_replace(Some(host.run(inbox, asked, ending).await));
                }
                Err(error) => drop(opened.send(Err(error))),
            }
        };
        std::thread::Builder::new().name("room".into()).stack_size(8 << 20).spawn(move || runtime.block_on(run))?;
        let feed = feed.await.context("the room failed as it opened")??;
        let id = self.shared.rooms_opened.fetch_add(1, Ordering::Relaxed);
        let room = RoomHandle {
            id,
            address,
            shared: self.shared.clone(),
            opener: self.opener.clone(),
            opened_at: feed.view().cursor(),
            presence: Default::default(),
            has_had_terminal: Arc::default(),
            feed,
            messages,
            wiring,
            audio_requests,
            ended,
        };
        self.rooms.lock().unwrap_or_else(PoisonError::into_inner).push(room.clone());
        let updates = room.follow(room.opened_at, Detail::Everything);
        let _ = start.send(());
        Ok((room, updates))
    }

    /// From now on, a signal ends the process in good order.
    pub fn end_on_signals(&self) -> Result<()> {
        let (signal, hub) = (next_signal()?, self.clone());
        tokio::spawn(async move { hub.end(signal.await) });
        Ok(())
    }

    /// Resolves when the process is to end, or the opener has been dismissed.
    pub async fn ending(&self) {
        let mut ending = self.shared.ending.subscribe();
        tokio::select! {
            _ = ending.wait_for(Option::is_some) => {}
            () = self.dismissed() => {}
        }
    }

    /// Closes every room, and returns the first reason that was given for it.
    pub async fn shut_down(&self, ending: Ending) -> Ending {
        self.end(ending);
        let rooms = self.rooms.lock().unwrap_or_else(PoisonError::into_inner).clone();
        for room in rooms {
            room.ended().await;
        }
        self.shared.ending.borrow().unwrap_or(ending)
    }

    pub fn is_ending(&self) -> bool {
        self.shared.ending.borrow().is_some()
    }

    pub fn end(&self, ending: Ending) {
        self.shared.ending.send_modify(|first| *first = first.or(Some(ending)));
    }
}

/// From now on the signals that would end the process do not. This resolves at the first of them.
pub fn next_signal() -> Result<impl Future<Output = Ending>> {
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    let mut hangup = signal(SignalKind::hangup())?;
    Ok(async move {
        Ending::Signal(tokio::select! {
            _ = interrupt.recv() => libc::SIGINT,
            _ = terminate.recv() => libc::SIGTERM,
            _ = hangup.recv() => libc::SIGHUP,
        })
    })
}

impl Shared {
    fn store(&self) -> MutexGuard<'_, Store> {
        self.store.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
