//! A forwarded port, as ssh makes one, that can be cut or can lose what the server sends.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

pub struct Relay {
    pub port: u16,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    target: u16,
    is_cut: bool,
    streams: Vec<TcpStream>,
    /// Shared by the connections that are open.
    loses_replies: Arc<AtomicBool>,
}

impl Relay {
    pub fn to(target: u16) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let state = Arc::new(Mutex::new(State { target, ..State::default() }));
        let relay = Self { port: listener.local_addr().unwrap().port(), state: state.clone() };
        thread::spawn(move || {
            for near in listener.incoming().flatten() {
                let mut state = state.lock().unwrap();
                let Some(Ok(far)) = (!state.is_cut).then(|| TcpStream::connect(("127.0.0.1", state.target))) else {
                    continue;
                };
                for (from, to, is_lost) in [(&near, &far, Arc::default()), (&far, &near, state.loses_replies.clone())] {
                    let (from, to) = (from.try_clone().unwrap(), to.try_clone().unwrap());
                    thread::spawn(move || (pass(&from, &to, &is_lost), to.shutdown(Shutdown::Write)));
                }
                state.streams.extend([near, far]);
            }
        });
        relay
    }

    pub fn cut(&self) {
        let mut state = self.state.lock().unwrap();
        state.is_cut = true;
        for stream in state.streams.drain(..) {
            let _ = stream.shutdown(Shutdown::Both);
        }
    }

    pub fn mend(&self) {
        self.state.lock().unwrap().is_cut = false;
    }

    pub fn mend_to(&self, target: u16) {
        self.state.lock().unwrap().target = target;
        self.mend();
    }

    /// On the connections that are open now. They do not close.
    pub fn lose_replies(&self) {
        std::mem::take(&mut self.state.lock().unwrap().loses_replies).store(true, Ordering::SeqCst);
    }
}

fn pass(mut from: &TcpStream, mut to: &TcpStream, is_lost: &AtomicBool) -> io::Result<()> {
    to.set_nodelay(true)?;
    let mut bytes = [0; 8192];
    while let count @ 1.. = from.read(&mut bytes)? {
        if !is_lost.load(Ordering::SeqCst) {
            to.write_all(&bytes[..count])?;
        }
    }
    Ok(())
}
