//! Serves the page and Discord, for `sayso serve` and for a terminal's own room.

use anyhow::Result;
use tokio::sync::mpsc;
use tokio::task::JoinHandle;

use super::guest;
use crate::front::discord;
use crate::front::web::{Invitation, Server};
use crate::hub::{Hub, Opener, RoomHandle};
use crate::protocol::background::{Caller, Connection, Notice};

const WARNINGS_WAITING: usize = 64;

/// Until the hub ends or is dismissed.
pub async fn serve(hub: &Hub, page: Server) -> Result<()> {
    warm_up(hub.clone());
    tokio::try_join!(page.run(hub.clone(), None), discord::serve(hub.clone())).map(drop)
}

/// Typing works meanwhile, and also if this fails. Whoever first takes a room's audio waits for it, or tries again.
fn warm_up(hub: Hub) {
    std::thread::spawn(move || {
        if let Err(error) = hub.engines().warm(hub.settings(), true) {
            hub.warn(format!("sayso: cannot speak or listen yet: {error:#}"));
        }
    });
}

/// For a `sayso serve` in another process, until that ends.
pub async fn serve_for(hub: &Hub, caller: Caller, connection: &mut Connection) -> Result<Notice> {
    let (flags, mut opener) = guest::serve(hub, caller)?;
    let (warn, mut warnings) = mpsc::channel(WARNINGS_WAITING);
    opener.warnings = Some(warn);
    let hub = hub.for_guest(opener);
    let page = Server::bind(hub.home(), &flags.page.over(&hub.settings().web), flags.page.new_token)?;
    connection.outgoing.send(&guest::invitation(page.invitation())).await?;
    let mut served = std::pin::pin!(serve(&hub, page));
    let outcome = loop {
        tokio::select! {
            outcome = &mut served => break outcome,
            Some(line) = warnings.recv() => drop(connection.outgoing.send(&Notice::Warn(line)).await),
            () = connection.incoming.closed() => {
                hub.dismiss();
                break served.await;
            }
        }
    };
    hub.dismiss();
    outcome.map(|()| Notice::Done)
}

/// A page that a terminal started for its room. It is served for as long as the room is open.
pub struct RoomPage {
    pub invitation: Invitation,
    hub: Hub,
    served: JoinHandle<()>,
}

impl RoomPage {
    pub fn start(terminal: &Hub, page: Server, room: RoomHandle) -> Self {
        let (home, settings) = (terminal.home().clone(), terminal.settings().clone());
        let opener = Opener::new(home, settings, terminal.directory().to_owned(), room.opener().journal.clone());
        let (hub, invitation) = (terminal.for_guest(opener), page.invitation());
        let own = hub.clone();
        let served = tokio::spawn(async move {
            tokio::select! {
                Err(error) = page.run(own.clone(), Some(room.clone())) => tracing::warn!("{error:#}"),
                () = own.ending() => {}
                _ = room.ended() => {}
            }
            own.dismiss();
        });
        Self { invitation, hub, served }
    }

    /// Returns when its port is free.
    pub async fn stop(self) {
        self.hub.dismiss();
        let _ = self.served.await;
    }
}
