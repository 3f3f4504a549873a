//! Decides who is let in, and what each connection is for.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::terminals::TerminalsByRoom;
use super::{attachment, pages};
use crate::host::Ending;
use crate::hub::Hub;
use crate::protocol::background::{Build, Connection, Greeting, Notice, PROTOCOL, Request};

const NOT_FOR_AGENTS: &str = "only the user can do that, and an agent started this process. \
                              To try sayso, use `sayso chat`, or set SAYSO_HOME to another folder";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Background,
    /// `sayso serve`, standing in for it. That ends only when it is told to.
    Serve,
}

#[derive(Clone)]
pub struct Server {
    pub hub: Hub,
    pub role: Role,
    pub terminals: TerminalsByRoom,
    build: Build,
    guests: Arc<Guests>,
}

/// Its token is cloned by each connection that uses the hub, from before it has a room.
#[derive(Default)]
struct Guests(Arc<()>);

impl Server {
    pub fn new(hub: Hub, role: Role) -> Self {
        Self { hub, role, terminals: TerminalsByRoom::default(), build: Build::own(), guests: Arc::default() }
    }

    pub async fn answer(self, mut connection: Connection) {
        let outcome = self.carry_out(&mut connection).await;
        let last = outcome.unwrap_or_else(|error| {
            Notice::Failed(format!("{:#}", crate::disk::store::explain(error, &self.hub.home().store())))
        });
        let _ = connection.outgoing.send(&last).await;
        // Its end then tells the other side that the process has gone.
        if self.hub.is_ending() {
            std::mem::forget(connection);
        }
    }

    async fn carry_out(&self, connection: &mut Connection) -> Result<Notice> {
        let is_agent = connection.is_with_agent();
        connection.outgoing.send(&Greeting { protocol: PROTOCOL, build: self.build.clone() }).await?;
        while let Some(request) = connection.incoming.receive().await? {
            ensure!(!is_agent, NOT_FOR_AGENTS);
            let _guest = Arc::clone(&self.guests.0);
            match request {
                Request::Talk(caller) => {
                    return attachment::attend(&self.hub, &self.terminals, caller, connection).await;
                }
                Request::Serve(_) if self.role == Role::Serve => break,
                Request::Serve(caller) => return pages::serve_for(&self.hub, caller, connection).await,
                Request::Quit(Some(directory)) => return Ok(self.quit(&directory).await),
                Request::GiveWay if !self.is_idle() => connection.outgoing.send(&Notice::Declined).await?,
                Request::Quit(None) | Request::GiveWay => {
                    self.hub.end(Ending::Done);
                    return Ok(Notice::Done);
                }
            }
        }
        Ok(Notice::Declined)
    }

    async fn quit(&self, directory: &Path) -> Notice {
        let Some(room) = self.hub.room_in(directory) else { return Notice::Declined };
        room.close().await;
        Notice::Done
    }

    fn is_idle(&self) -> bool {
        // One count is the server's, and one is that of the connection which asks.
        let is_alone = self.role == Role::Background && Arc::strong_count(&self.guests.0) <= 2;
        is_alone && self.hub.rooms().iter().all(|room| !room.is_in_use() && room.presence().holds() == 0)
    }
}
