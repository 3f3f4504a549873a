//! Questions that a command asks on its own line, outside any conversation.

use std::io::{IsTerminal, Write, stdin, stdout};

use anyhow::{Result, bail, ensure};
use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};

use crate::console::{print, printable};

pub fn confirm(question: &str, usual: bool) -> Result<bool> {
    loop {
        match ask_or(question, if usual { "yes" } else { "no" })?.to_lowercase().as_str() {
            "y" | "yes" => return Ok(true),
            "n" | "no" => return Ok(false),
            _ => print("   Type yes or no.")?,
        }
    }
}

/// An empty answer means `usual`.
pub fn ask_or(question: &str, usual: &str) -> Result<String> {
    let typed = ask(&if usual.is_empty() { question.to_owned() } else { format!("{question} [{usual}]") })?;
    Ok(if typed.is_empty() { usual.to_owned() } else { typed })
}

pub fn ask(question: &str) -> Result<String> {
    prompt(question)?;
    let mut line = String::new();
    ensure!(stdin().read_line(&mut line)? > 0, "the input ended before an answer came");
    if !stdin().is_terminal() {
        print("")?;
    }
    Ok(line.trim().to_owned())
}

fn prompt(question: &str) -> Result<()> {
    write!(stdout(), "   {}: ", printable(question))?;
    Ok(stdout().flush()?)
}

/// What is typed does not show, and so stays out of the scrollback.
pub fn ask_unseen(question: &str) -> Result<String> {
    if !stdin().is_terminal() {
        return ask(question);
    }
    crossterm::terminal::enable_raw_mode()?;
    let typed = prompt(&format!("{question} (it will not show)")).and_then(|()| read_keys());
    crossterm::terminal::disable_raw_mode()?;
    print("")?;
    typed
}

fn read_keys() -> Result<String> {
    let mut typed = String::new();
    loop {
        let Event::Key(key) = event::read()? else { continue };
        match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
            _ if key.kind == KeyEventKind::Release => {}
            (KeyCode::Enter, _) | (KeyCode::Char('j'), true) => return Ok(typed.trim().to_owned()),
            (KeyCode::Char('c' | 'd'), true) => bail!("cancelled"),
            (KeyCode::Char('u'), true) => typed.clear(),
            (KeyCode::Backspace, _) => drop(typed.pop()),
            (KeyCode::Char(character), false) => typed.push(character),
            _ => {}
        }
    }
}
