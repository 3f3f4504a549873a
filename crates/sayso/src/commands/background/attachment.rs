//! One terminal's time in a room: it comes, converses and goes.

use anyhow::{Result, bail};
use futures_util::StreamExt;
use futures_util::stream::FuturesOrdered;
use sayso_core::event::Live;
use sayso_core::protocol::{Message, Refusal, Update};
use tokio::sync::mpsc;

use super::pages::RoomPage;
use super::terminals::{Terminals, TerminalsByRoom};
use super::{away, guest};
use crate::commands::cli::Talk;
use crate::disk::settings::Settings;
use crate::front::web::Server;
use crate::host::Ending;
use crate::host::audio::{Audio, Transport};
use crate::hub::{Hold, Hub, RoomHandle, RoomOptions};
use crate::protocol::background::{Caller, Connection, FromTerminal, Incoming, Notice, Outgoing};
use crate::protocol::inbox::Keyboard;
use crate::protocol::updates::{Cursor, Detail};

/// How many earlier events a terminal is shown, and how many if more than that happened while the user was away.
const RECENT: i64 = 100;
const MOST_MISSED: i64 = 1000;
const NOTICES_WAITING: usize = 256;

struct Arrival {
    room: RoomHandle,
    _hold: Hold,
    /// It was opened for this terminal, with its devices.
    is_new: bool,
    page: Option<Server>,
}

/// Returns the last that the terminal is told.
pub async fn attend(
    hub: &Hub,
    by_room: &TerminalsByRoom,
    caller: Caller,
    connection: &mut Connection,
) -> Result<Notice> {
    let events = caller.events.clone();
    let (talk, opener) = guest::talk(hub, caller)?;
    let hub = hub.for_guest(opener);
    let settings = talk.over(hub.settings());
    let Arrival { room, _hold, is_new, page } = arrive(&hub, &talk, &settings, connection).await?;
    // From here on it is the hold that keeps the room open.
    hub.dismiss();

    let shared = by_room.of(&room);
    let mut terminals = shared.lock().await;
    offer_page(&hub, &talk, &room, page, &mut terminals, connection).await?;
    let journal = &room.opener().journal;
    let is_written = events.is_some_and(|events| journal.file() == Some(events.as_ref()));
    let unwritten_after = (!is_written).then(|| if is_new { room.opened_at() } else { room.view().cursor() }.seq);
    connection.outgoing.send(&Notice::Attached { unwritten_after }).await?;

    let seen = away::take_mark(hub.home(), room.view().room.id);
    let mut untold = seen;
    let needs_devices = !is_new && (terminals.count == 0 || talk.input.is_some() || talk.output.is_some());
    (terminals.count, terminals.arrivals, terminals.seen) = (terminals.count + 1, terminals.arrivals + 1, None);
    let keyboard = Keyboard::Terminal(terminals.arrivals);
    // The transcript does not wait for the devices.
    let welcome = async {
        let devices = if needs_devices { room.open_devices(settings).await? } else { None };
        room.welcome(devices, seen.map(|seen| away::missed_since(&room, seen)).unwrap_or_default()).await;
        untold = None;
        drop(terminals);
        std::future::pending().await
    };
    let (notify, notices) = mpsc::channel(NOTICES_WAITING);
    let parting = tokio::select! {
        failure = welcome => failure,
        parting = show(&room, seen, notices, &mut connection.outgoing) => parting,
        parting = take_keys(&room, keyboard, notify, &mut connection.incoming) => parting,
    };

    let mut terminals = shared.lock().await;
    terminals.count -= 1;
    if terminals.count == 0 {
        room.close_devices().await;
        away::mark(hub.home(), *terminals.seen.insert(untold.unwrap_or(room.view().cursor())));
    }
    parting
}

async fn arrive(hub: &Hub, talk: &Talk, settings: &Settings, connection: &mut Connection) -> Result<Arrival> {
    let (mut page, mut audio) = (None, None);
    if hub.room_in(hub.directory()).is_none_or(|room| room.presence().hold().is_none()) {
        let bind = || Server::bind(hub.home(), &settings.web, talk.page.new_token);
        page = talk.wants_page().then(bind).transpose()?;
        let (mut local, settings) = (Audio::new(settings, hub.engines().clone()), settings.clone());
        let open = move || local.open_local(&settings, Transport::Devices).map(|()| local);
        let local = guest::with_progress(hub, connection, async { tokio::task::spawn_blocking(open).await? }).await??;
        if page.is_none() && !local.hears() {
            let notice = match bind() {
                Ok(bound) => {
                    page = Some(bound);
                    Notice::Print("No microphone was found here. You can type, or talk through the page.".to_owned())
                }
                Err(error) => Notice::Warn(format!("sayso: {error:#}")),
            };
            connection.outgoing.send(&notice).await?;
        }
        // With the page as its voice, the room has no missing device to report.
        audio = Some((page.is_none() || local.hears() || local.speaks()).then_some(local));
    }
    let is_prepared = audio.is_some();
    let (room, _hold, is_opened) = hub.enter(RoomOptions { audio: audio.flatten(), ..RoomOptions::default() }).await?;
    let (own, asked) = (&room.opener().settings, &talk.conversation);
    let differs = asked.agent.is_some() && own.agent != settings.agent
        || asked.language.is_some_and(|language| own.language != language);
    if differs {
        let advice =
            "This room is open already, and keeps its agent and language. Ask it to switch, or first run: sayso quit";
        connection.outgoing.send(&Notice::Warn(advice.to_owned())).await?;
    }
    Ok(Arrival { room, _hold, is_new: is_opened && is_prepared, page })
}

/// The room's page stays as it is, unless flags ask for another.
async fn offer_page(
    hub: &Hub,
    talk: &Talk,
    room: &RoomHandle,
    mut bound: Option<Server>,
    terminals: &mut Terminals,
    connection: &mut Connection,
) -> Result<()> {
    if let Some(old) = terminals.page.take_if(|_| talk.page != Default::default()) {
        old.stop().await;
    }
    if terminals.page.is_none() {
        if bound.is_none() && talk.wants_page() {
            bound = Some(Server::bind(hub.home(), &talk.page.over(&hub.settings().web), talk.page.new_token)?);
        }
        terminals.page = bound.map(|page| RoomPage::start(hub, page, room.clone()));
    }
    if talk.wants_page() {
        room.presence().linger();
    }
    match &terminals.page {
        Some(page) => connection.outgoing.send(&guest::invitation(page.invitation.clone())).await,
        None => Ok(()),
    }
}

/// The recent transcript, and then whatever happens.
async fn show(
    room: &RoomHandle,
    seen: Option<Cursor>,
    mut notices: mpsc::Receiver<Notice>,
    outgoing: &mut Outgoing,
) -> Result<Notice> {
    let view = room.view();
    let settled = view.last_settled();
    let missed = seen.map_or(view.last_seq, |seen| seen.seq.max(view.last_seq - MOST_MISSED));
    let from = Cursor { seq: settled.min(missed).min(view.last_seq - RECENT).max(0), ..view.cursor() };
    // It has the names of the tasks that the transcript speaks of.
    outgoing.send(&Notice::Live(Live::Status(view.status.into()))).await?;
    let (mut updates, mut is_history) = (room.follow(from, Detail::Everything), true);
    loop {
        let update = tokio::select! {
            Some(notice) = notices.recv() => {
                outgoing.send(&notice).await?;
                continue;
            }
            update = updates.recv() => update,
        };
        let Some(update) = update else { break };
        // A process that was killed never closed its questions, and they must not look open.
        if is_history && !matches!(&update, Update::Event(record) if record.seq <= settled) {
            is_history = false;
            outgoing.send(&Notice::Moved).await?;
        }
        outgoing.send(&Notice::from(update)).await?;
    }
    match room.ended().await {
        Ending::Done => Ok(Notice::Done),
        Ending::Signal(_) => bail!(super::client::GONE),
        Ending::Crashed => bail!("the room has failed. Start sayso again, and it offers what was unfinished"),
    }
}

/// Returns when the terminal goes and the room stays.
async fn take_keys(
    room: &RoomHandle,
    keyboard: Keyboard,
    notify: mpsc::Sender<Notice>,
    incoming: &mut Incoming,
) -> Result<Notice> {
    let (messages, mut receipts) = (room.sender().at(keyboard), FuturesOrdered::new());
    loop {
        let pressed = tokio::select! {
            pressed = incoming.receive() => pressed?,
            Some(ack) = receipts.next() => {
                // A room that has closed is about to say so.
                if let Err(refusal) = ack && refusal != Refusal::Closed {
                    let _ = notify.try_send(Notice::Refused(refusal));
                }
                continue;
            }
        };
        if let Some(FromTerminal::Message(message)) = pressed {
            receipts.push_back(messages.send(message));
            continue;
        }
        // Words that are still on their way may be about to start work.
        let _ = messages.send(Message::Status).await;
        let is_shared = room.presence().holds() > 1 || room.is_kept_by_opener();
        match pressed {
            Some(FromTerminal::Quit) if room.view().has_work => drop(notify.try_send(Notice::Working)),
            Some(FromTerminal::Quit) if is_shared => return Ok(Notice::Left),
            Some(FromTerminal::Quit | FromTerminal::StopAndQuit) => messages.queue(Message::Quit).await,
            _ => return Ok(Notice::Left),
        }
    }
}
