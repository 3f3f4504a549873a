//! The rooms of one process. Each runs on its own thread, and all share the speech models.

mod handle;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, ensure};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::{mpsc, oneshot, watch};

pub use handle::RoomHandle;

use crate::disk::home::{Home, real_directory};
use crate::disk::settings::Settings;
use crate::disk::store::Store;
pub use crate::host::Address;
use crate::host::audio::{Audio, Engines};
pub use crate::host::audio::{AudioLink, Microphone};
use crate::host::{Ending, Host, Journal, Resources};
use crate::protocol::inbox;
use crate::protocol::updates::{Detail, Updates};

/// Each room keeps an agent running.
pub const MAX_ROOMS: usize = 32;

#[derive(Clone)]
pub struct Hub {
    shared: Arc<Shared>,
    rooms: Arc<Mutex<Vec<RoomHandle>>>,
    /// Held while a room opens, so that two callers get the same one.
    opening: Arc<tokio::sync::Mutex<()>>,
}

struct Shared {
    home: Home,
    settings: Settings,
    directory: PathBuf,
    store: Arc<Mutex<Store>>,
    journal: Journal,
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
    pub fn new(home: Home, settings: Settings, journal: Journal) -> Result<Self> {
        let shared = Shared {
            directory: real_directory(None)?,
            store: Arc::new(Mutex::new(Store::open(&home)?)),
            home,
            settings,
            journal,
            engines: Engines::default(),
            pusher: Default::default(),
            rooms_opened: AtomicU64::new(0),
            ending: watch::Sender::new(None),
        };
        Ok(Self { shared: Arc::new(shared), rooms: Arc::default(), opening: Arc::default() })
    }

    pub fn home(&self) -> &Home {
        &self.shared.home
    }

    /// As they were at the start.
    pub fn settings(&self) -> &Settings {
        &self.shared.settings
    }

    /// Where the process was started.
    pub fn directory(&self) -> &Path {
        &self.shared.directory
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

    /// Opens the room, or gives the one that is hosted already.
    pub async fn room(&self, mut address: Address) -> Result<RoomHandle> {
        let (Address::Directory(directory) | Address::Channel { directory, .. }) = &mut address;
        *directory = real_directory(Some(directory))?;
        let directory = directory.clone();
        let _opening = self.opening.lock().await;
        for room in self.rooms() {
            let is_there = room.view().room.directory == directory;
            match (&room.address, &address) {
                (Address::Directory(_), Address::Directory(_)) if is_there => return Ok(room),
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
        ensure!(self.shared.ending.borrow().is_none(), "sayso is shutting down");
        ensure!(self.rooms().len() < MAX_ROOMS, "{MAX_ROOMS} rooms are open, which is the limit. Restart sayso");
        let Shared { home, settings, journal, engines, ending, .. } = &*self.shared;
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
        let room = RoomHandle { id, address, shared: self.shared.clone(), feed, messages, audio_requests, ended };
        self.rooms.lock().unwrap_or_else(PoisonError::into_inner).push(room.clone());
        let updates = room.follow(room.view().cursor(), Detail::Everything);
        let _ = start.send(());
        Ok((room, updates))
    }

    /// From now on, a signal ends the process in good order.
    pub fn end_on_signals(&self) -> Result<()> {
        for kind in [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()] {
            let (mut signals, hub) = (signal(kind)?, self.clone());
            tokio::spawn(async move {
                signals.recv().await;
                hub.end(Ending::Signal(kind.as_raw_value()));
            });
        }
        Ok(())
    }

    /// Resolves when the process is to end.
    pub async fn ending(&self) {
        let _ = self.shared.ending.subscribe().wait_for(Option::is_some).await;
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

    pub fn end(&self, ending: Ending) {
        self.shared.ending.send_modify(|first| *first = first.or(Some(ending)));
    }
}

impl Shared {
    fn store(&self) -> MutexGuard<'_, Store> {
        self.store.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
