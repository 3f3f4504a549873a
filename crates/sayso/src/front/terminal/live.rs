//! The live view's loop. It sleeps until a key or an update comes, and paints once for each burst of them.

use std::io::{self, Write};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::{Duration, Instant};

use crossterm::event::{self, Event};
use ratatui::layout::Size;
use sayso_core::protocol::{Refusal, Update};
use tokio::sync::mpsc;

use super::area::Area;
use super::modes::Modes;
use super::quitting::Quitting;
use super::screen::Screen;
use super::transcript::{Entry, Kind, entry};
use super::view::View;
use super::wording::Wording;
use crate::protocol::background::FromTerminal;

/// The most inputs that wait, and the most that are handled between two paints.
const BURST: usize = 256;
/// How often the thread that reads keys looks whether the view has ended.
const KEY_POLL: Duration = Duration::from_millis(500);
/// Long enough for a panic to be printed and, if it is fatal, for the process to end.
const AFTER_PANIC: Duration = Duration::from_secs(1);
/// For a terminal that does not know its size, such as a serial line.
const USUAL_SIZE: Size = Size::new(80, 24);

/// What the view is told from the room's side.
pub enum News {
    Update(Update),
    Refused(Refusal),
    /// The user wants to quit, and work is running.
    Working,
}

enum Input {
    News(News),
    Terminal(io::Result<Event>),
    /// A panic on some thread has restored the terminal, so no keys will come until it is taken again.
    ModesOff,
    Closed,
}

/// The live view. Blocks until `news` closes or the user leaves, then restores the terminal. Run it on its own thread.
pub fn run_live(news: mpsc::Receiver<News>, room: &mpsc::Sender<FromTerminal>, wording: &Wording) -> io::Result<()> {
    let mut modes = Modes::enter()?;
    let running = Arc::new(());
    let (inputs, keys) = gather(news)?;
    let mut keys = Some(keys);
    let (mut view, mut screen) = (View::default(), Screen::default());
    let mut first = None;
    loop {
        if !Modes::are_on() && !matches!(first, Some(Input::Closed)) {
            thread::sleep(AFTER_PANIC);
            modes.switch_on()?;
            screen = Screen::default();
        }
        let size = terminal_size();
        let mut closed = false;
        let refuse = |view: &mut View, refusal: Refusal| {
            view.scrollback.add(entry(Kind::Notice, &refusal.to_string()), size.width.into());
        };
        for input in first.into_iter().chain(inputs.try_iter().take(BURST)) {
            match input {
                Input::News(News::Update(update)) => view.update(update, size.width.into(), Instant::now()),
                Input::News(News::Refused(refusal)) => refuse(&mut view, refusal),
                Input::News(News::Working) => view.quitting = Some(Quitting::new(wording)),
                Input::Terminal(event) => match message_for(&mut view, event?) {
                    // This needs no answer, so it works even if the other process hangs.
                    Some(FromTerminal::Leave) => closed = true,
                    Some(message) => room.try_send(message).unwrap_or_else(|_| refuse(&mut view, Refusal::Busy)),
                    None => {}
                },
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
        // The transcript does not wait for the terminal's reply.
        if let Some(keys) = keys.take_if(|_| view.ready) {
            modes.ask_for_releases()?;
            view.keyboard.reports_releases = modes.reports_releases;
            let running = Arc::downgrade(&running);
            thread::Builder::new().name("terminal keys".into()).spawn(move || read_keys(&keys, &running))?;
        }
        let patience = view.keyboard.quits_until(now).map_or(Duration::MAX, |until| until - now);
        first = match inputs.recv_timeout(patience) {
            Ok(input) => Some(input),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => Some(Input::Closed),
        };
    }
}

fn message_for(view: &mut View, event: Event) -> Option<FromTerminal> {
    let message = match event {
        Event::Key(key) => match view.key(key, Instant::now()) {
            None => view.sign_of_typing(Instant::now()),
            pressed => return pressed,
        },
        Event::Paste(text) => {
            view.paste(&text, Instant::now());
            view.sign_of_typing(Instant::now())
        }
        Event::FocusLost => view.focus_lost(),
        // A resize only has to wake the loop, which asks for the size each time round.
        Event::Resize(..) | Event::FocusGained | Event::Mouse(_) => None,
    };
    message.map(FromTerminal::Message)
}

fn terminal_size() -> Size {
    match crossterm::terminal::window_size() {
        Ok(size) if size.columns > 0 && size.rows > 0 => Size::new(size.columns, size.rows),
        _ => USUAL_SIZE,
    }
}

/// One queue for all sources, so that the loop can sleep on it. Also gives the way in for keys.
fn gather(mut news: mpsc::Receiver<News>) -> io::Result<(Receiver<Input>, SyncSender<Input>)> {
    let (sender, inputs) = sync_channel(BURST);
    let (keys, news) = (sender.clone(), std::iter::from_fn(move || news.blocking_recv()));
    thread::Builder::new()
        .name("terminal updates".into())
        .spawn(move || news.map(Input::News).chain([Input::Closed]).all(|input| sender.send(input).is_ok()))?;
    Ok((inputs, keys))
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
