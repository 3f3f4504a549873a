//! An engine that runs once for each passage.

use std::fs::File;
use std::io::Write;
use std::thread;

use super::process::{self, Process};
use super::template::{self, Values};
use super::{Engine, Halt, MAX_AUDIO, Patience, read_audio};

/// The text goes to standard input and the sound comes from standard output, unless the template has slots for them.
pub(super) fn run(engine: &Engine, mut values: Values, patience: &Patience) -> Result<Vec<u8>, Halt> {
    let has = |wanted: &[&str]| template::slots(&engine.command).any(|slot| wanted.contains(&slot));
    let folder = process::scratch().map_err(Halt::Failed)?;
    let file = folder.path().join("speech.wav");
    values.set_path("folder", folder.path());
    values.set_path("output", &file);

    let line = values.fill(&engine.command);
    let (mut process, mut input, output) = Process::start(&line, &engine.environment, folder.path(), &engine.advice())?;
    if !has(&["text"]) {
        // A passage is far smaller than a pipe, so this cannot block. Failure shows in the exit status.
        let _ = writeln!(input, "{}", values.text("text"));
    }
    drop(input);
    let (sender, printed) = crossbeam_channel::bounded(1);
    thread::spawn(move || sender.send(read_audio(output).unwrap_or_default()));

    let status = process.wait(patience)?;
    // What it left running would hold its output open.
    process.end();
    let printed = patience.receive(&printed)?.unwrap_or_default();
    let is_flood = printed.len() as u64 > MAX_AUDIO;
    if !status.success() && !is_flood {
        return Err(process.failure(&format!("failed ({status})"), &printed));
    }
    let (sound, printed) = match has(&["output", "folder"]) {
        true => (File::open(&file).and_then(read_audio).unwrap_or_default(), printed),
        false => (printed, Vec::new()),
    };
    if sound.is_empty() { Err(process.failure("gave no sound", &printed)) } else { Ok(sound) }
}
