//! sayso in a real pseudo-terminal, whose screen an emulator keeps.

use std::fs::File;
use std::io::{ErrorKind, Read, Write};
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::fs::OpenOptionsExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use crate::desk::{Desk, PATIENCE};
use crate::devices::without_devices;

pub const CTRL_D: &str = "\x04";
const ROWS: u16 = 200;
const COLUMNS: u16 = 200;
const WHAT_ARE_YOU: &[u8] = b"\x1b[c";

pub struct Terminal {
    pub child: Child,
    /// `None` once the window has been closed.
    master: Option<File>,
    screen: vt100::Parser,
}

impl Terminal {
    /// `sayso` with these arguments on a machine with no audio device, once it shows its prompt.
    pub fn attach(desk: &Desk, arguments: &[&str]) -> Self {
        Self::ready(without_devices(desk, desk.command(arguments)))
    }

    pub fn ready(command: Command) -> Self {
        let mut terminal = Self::run(command);
        terminal.expect("ctrl-d quit");
        terminal
    }

    pub fn run(mut command: Command) -> Self {
        let size = libc::winsize { ws_row: ROWS, ws_col: COLUMNS, ws_xpixel: 0, ws_ypixel: 0 };
        // Unlike `openpty`, this lets no other test's child inherit either end.
        let master = File::options().read(true).write(true).custom_flags(libc::O_NOCTTY).open("/dev/ptmx").unwrap();
        // SAFETY: `master` is open, `size` outlives its call, and the lock guards the name that `ptsname` returns.
        let slave = unsafe {
            static NAME: std::sync::Mutex<()> = std::sync::Mutex::new(());
            let (master, _name) = (master.as_raw_fd(), NAME.lock().unwrap());
            assert_eq!([libc::grantpt(master), libc::unlockpt(master)], [0, 0]);
            let slave = libc::open(libc::ptsname(master), libc::O_RDWR | libc::O_NOCTTY | libc::O_CLOEXEC);
            assert_eq!(libc::ioctl(slave, libc::TIOCSWINSZ, &size), 0);
            libc::fcntl(master, libc::F_SETFL, libc::O_NONBLOCK);
            File::from_raw_fd(slave)
        };
        command.stdin(slave.try_clone().unwrap()).stdout(slave.try_clone().unwrap()).stderr(slave);
        // SAFETY: both calls are safe between fork and exec, and take no pointers.
        unsafe {
            command.pre_exec(|| {
                libc::setsid();
                libc::ioctl(0, libc::TIOCSCTTY as _, 0);
                Ok(())
            });
        }
        Self {
            child: command.spawn().unwrap(),
            master: Some(master),
            screen: vt100::Parser::new(ROWS.try_into().unwrap(), COLUMNS.try_into().unwrap(), 0),
        }
    }

    pub fn press(&mut self, keys: &str) {
        self.master.as_ref().unwrap().write_all(keys.as_bytes()).unwrap();
    }

    pub fn type_in(&mut self, line: &str) {
        self.press(&format!("{line}\r"));
    }

    pub fn text(&mut self) -> String {
        let mut bytes = Vec::new();
        while let Some(master) = &mut self.master
            && master.read_to_end(&mut bytes).is_err_and(|error| error.kind() == ErrorKind::Interrupted)
        {}
        if bytes.windows(WHAT_ARE_YOU.len()).any(|part| part == WHAT_ARE_YOU) {
            let _ = self.master.as_ref().unwrap().write_all(b"\x1b[?6c");
        }
        self.screen.process(&bytes);
        self.screen.screen().contents()
    }

    /// Returns the screen once it shows these words.
    #[track_caller]
    pub fn expect(&mut self, words: &str) -> String {
        self.until(words, |text| text.contains(words))
    }

    #[track_caller]
    pub fn until(&mut self, what: &str, is_so: impl Fn(&str) -> bool) -> String {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let (has_ended, text) = (self.child.try_wait().unwrap().is_some(), self.text());
            if is_so(&text) {
                return text;
            }
            assert!(!has_ended && Instant::now() < deadline, "the screen never showed {what:?}:\n{text}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    /// Returns once sayso has asked what terminal this is, and leaves it waiting for the answer.
    pub fn leave_unanswered(&mut self) {
        let mut bytes = Vec::new();
        crate::desk::eventually("the question to the terminal", || {
            let _ = self.master.as_mut()?.read_to_end(&mut bytes);
            bytes.windows(WHAT_ARE_YOU.len()).any(|part| part == WHAT_ARE_YOU).then_some(())
        });
    }

    /// Closes the window.
    pub fn hang_up(mut self) -> ExitStatus {
        self.master = None;
        self.exit()
    }

    pub fn exit(&mut self) -> ExitStatus {
        crate::desk::eventually("sayso to exit", || {
            self.text();
            self.child.try_wait().unwrap()
        })
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
