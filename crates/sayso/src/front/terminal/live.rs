//! The live view's loop. It sleeps until a key or an update comes, and paints once for each burst of them.

use std::io::{self, Write};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::{Duration, Instant};

use crossterm::event::{self, Event};
use ratatui::layout::Size;
use sayso_core::protocol::{Message, Refusal, Update};

use super::area::Area;
use super::modes::Modes;
use super::screen::Screen;
use super::transcript::{Entry, Kind, entry};
use super::view::View;
use crate::protocol::inbox::{self, Receipt, Sender};
use crate::protocol::updates::Updates;

/// The most inputs that wait, and the most that are handled between two paints.
const BURST: usize = 256;
/// How often the thread that reads keys looks whether the view has ended.
const KEY_POLL: Duration = Duration::from_millis(500);
/// Long enough for a panic to be printed and, if it is fatal, for the process to end.
const AFTER_PANIC: Duration = Duration::from_secs(1);
/// For a terminal that does not know its size, such as a serial line.
const USUAL_SIZE: Size = Size::new(80, 24);

enum Input {
    Update(Update),
    Refused(Refusal),
    Terminal(io::Result<Event>),
    /// A panic on some thread has restored the terminal, so no keys will come until it is taken again.
    ModesOff,
    Closed,
}

/// The live view. Blocks until `updates` closes, then restores the terminal. Run it on its own thread.
pub fn run_live(updates: Updates, messages: &Sender) -> io::Result<()> {
    let messages = &messages.clone().at(inbox::Keyboard::Terminal);
    let modes = Modes::enter()?;
    let running = Arc::new(());
    let (receipts, awaited) = sync_channel(BURST);
    let inputs = gather(updates, awaited, Arc::downgrade(&running))?;
    let (mut view, mut screen) = (View::default(), Screen::default());
    view.keyboard.reports_releases = modes.reports_releases;
    let mut first = None;
    loop {
        if !Modes::are_on() && !matches!(first, Some(Input::Closed)) {
            thread::sleep(AFTER_PANIC);
            modes.switch_on()?;
            screen = Screen::default();
        }
        let size = terminal_size();
        let mut closed = false;
        for input in first.into_iter().chain(inputs.try_iter().take(BURST)) {
            match input {
                Input::Update(update) => view.update(update, size.width.into(), Instant::now()),
                Input::Terminal(event) => {
                    if let Some(message) = message_for(&mut view, event?) {
                        let _ = receipts.try_send(messages.send(message));
                    }
                }
                // A room that has closed is about to end `updates`.
                Input::Refused(Refusal::Closed) => {}
                Input::Refused(refusal) => {
                    view.scrollback.add(entry(Kind::Notice, &refusal.to_string()), size.width.into())
                }
                Input::ModesOff => {}
                Input::Closed => closed = true,
            }
        }
        let now = Instant::now();
        if closed {
            view.scrollback.add(Entry::ReplyEnded, size.width.into());
        }
        let area = if closed { Area::default() } else { Area::of(&view, size, now) };
        if Modes::are_on() {
            let bytes = screen.paint(&view.scrollback.take_finished(), area, size)?;
            let mut stdout = io::stdout().lock();
            stdout.write_all(&bytes)?;
            stdout.flush()?;
        }
        if closed {
            return Ok(());
        }
        let patience = view.keyboard.quits_until(now).map_or(Duration::MAX, |until| until - now);
        first = match inputs.recv_timeout(patience) {
            Ok(input) => Some(input),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => Some(Input::Closed),
        };
    }
}

fn message_for(view: &mut View, event: Event) -> Option<Message> {
    match event {
        Event::Key(key) => view.key(key, Instant::now()).or_else(|| view.sign_of_typing(Instant::now())),
        Event::Paste(text) => {
            view.paste(&text, Instant::now());
            view.sign_of_typing(Instant::now())
        }
        Event::FocusLost => view.focus_lost(),
        // A resize only has to wake the loop, which asks for the size each time round.
        Event::Resize(..) | Event::FocusGained | Event::Mouse(_) => None,
    }
}

fn terminal_size() -> Size {
    match crossterm::terminal::window_size() {
        Ok(size) if size.columns > 0 && size.rows > 0 => Size::new(size.columns, size.rows),
        _ => USUAL_SIZE,
    }
}

/// One queue for all sources, so that the loop can sleep on it.
fn gather(updates: Updates, receipts: Receiver<Receipt>, running: Weak<()>) -> io::Result<Receiver<Input>> {
    let (sender, inputs) = sync_channel(BURST);
    let (keys, refusals) = (sender.clone(), sender.clone());
    thread::Builder::new().name("terminal receipts".into()).spawn(move || {
        receipts.iter().filter_map(|it| it.blocking_wait().err()).all(|it| refusals.send(Input::Refused(it)).is_ok())
    })?;
    thread::Builder::new().name("terminal keys".into()).spawn(move || read_keys(&keys, &running))?;
    thread::Builder::new()
        .name("terminal updates".into())
        .spawn(move || updates.map(Input::Update).chain([Input::Closed]).all(|input| sender.send(input).is_ok()))?;
    Ok(inputs)
}

fn read_keys(inputs: &SyncSender<Input>, running: &Weak<()>) {
    while running.strong_count() > 0 {
        let input = match event::poll(KEY_POLL) {
            Ok(true) => Input::Terminal(event::read()),
            Ok(false) if Modes::are_on() => continue,
            Ok(false) => Input::ModesOff,
            Err(error) => Input::Terminal(Err(error)),
        };
        if inputs.send(input).is_err() {
            return;
        }
    }
}
