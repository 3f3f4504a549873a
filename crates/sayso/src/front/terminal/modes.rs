//! The terminal modes that the live view needs, and their undoing on every way out.

use std::io::{self, stdout};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use crossterm::event::{
    DisableBracketedPaste, DisableFocusChange, EnableBracketedPaste, EnableFocusChange, KeyboardEnhancementFlags,
    PopKeyboardEnhancementFlags, PushKeyboardEnhancementFlags,
};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{execute, style::Print};

/// While the modes are on: whether key releases are reported. Global, as the terminal and the panic hook are.
static ENTERED: Mutex<Option<bool>> = Mutex::new(None);

/// Restores the terminal when dropped, and before any thread's panic is printed.
pub(super) struct Modes {
    pub reports_releases: bool,
}

impl Modes {
    pub fn enter() -> io::Result<Self> {
        static HOOK: Once = Once::new();
        HOOK.call_once(|| {
            let report = std::panic::take_hook();
            std::panic::set_hook(Box::new(move |panic| {
                // The core catches these, and takes the command for one that cannot be read.
                if panic.location().is_some_and(|place| place.file().contains("brush-parser")) {
                    return;
                }
                if leave() {
                    let _ = execute!(stdout(), Print("\n"), Clear(ClearType::FromCursorDown));
                }
                report(panic);
            }));
        });
        let modes = Self { reports_releases: false };
        modes.switch_on()?;
        Ok(modes)
    }

    /// Waits for the terminal's reply, which takes two seconds if there is none. Nothing else may be reading keys.
    pub fn ask_for_releases(&mut self) -> io::Result<()> {
        self.reports_releases = terminal::supports_keyboard_enhancement().unwrap_or(false);
        self.switch_on()
    }

    pub fn switch_on(&self) -> io::Result<()> {
        *entered() = Some(self.reports_releases);
        terminal::enable_raw_mode()?;
        if self.reports_releases {
            let flags =
                KeyboardEnhancementFlags::DISAMBIGUATE_ESCAPE_CODES | KeyboardEnhancementFlags::REPORT_EVENT_TYPES;
            execute!(stdout(), PushKeyboardEnhancementFlags(flags), EnableFocusChange)?;
        }
        execute!(stdout(), EnableBracketedPaste)
    }

    /// False once a panic has switched them off.
    pub fn are_on() -> bool {
        entered().is_some()
    }
}

impl Drop for Modes {
    fn drop(&mut self) {
        leave();
    }
}

fn entered() -> MutexGuard<'static, Option<bool>> {
    ENTERED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Says whether the modes were on. Each step is tried whatever became of the last: the terminal may be gone.
fn leave() -> bool {
    let Some(reports_releases) = entered().take() else { return false };
    if reports_releases {
        let _ = execute!(stdout(), PopKeyboardEnhancementFlags, DisableFocusChange);
    }
    let _ = execute!(stdout(), DisableBracketedPaste);
    let _ = terminal::disable_raw_mode();
    true
}
