//! Makes a call through the fake Discord look like `sayso talk --pipe`, for `bench/latency.py`.
//!
//!     discord_pipe /path/to/sayso EVENTS_FILE
//!
//! It adds a bot to the settings in `SAYSO_HOME`, so that must be a throwaway folder.

#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
#[path = "../tests/it/discord/fake/mod.rs"]
mod fake;

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use fake::{BOT, FRAME, Fake, LOUNGE, OWNER};

/// A client goes on sending for a moment after the voice has stopped, then sends five frames of silence.
const HANGOVER: u32 = 10;
const POLL: Duration = Duration::from_millis(2);
/// `serve` ends when the pipe from this program closes, even if this program is killed.
const TIED: &str = r#""$0" serve --listen 0 --events "$1" </dev/null & read -r _; kill $!"#;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [sayso, events] = &arguments[..] else { bail!("usage: discord_pipe SAYSO EVENTS_FILE") };
    let home = std::env::var("SAYSO_HOME").context("set SAYSO_HOME to a throwaway folder")?;
    let fake = Fake::start();
    fake.world().put(OWNER, Some(LOUNGE));
    let mut settings = File::options().append(true).create(true).open(Path::new(&home).join("config.toml"))?;
    writeln!(settings, "\n[discord]\napi_url = '{}'\nallowed_users = [{OWNER}]", fake.url())?;

    // The rig starts talking at `ready`, which a room says before its call is up. So it is shown the events only then.
    let own_events = format!("{events}.serve");
    let mut command = Command::new("sh");
    command.args(["-c", TIED, sayso, &own_events]).env("SAYSO_DISCORD_TOKEN", fake::token(BOT));
    fake.be_trusted_by(&mut command);
    let mut serve = command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn()?;
    for second in 0.. {
        ensure!(second < 240, "the bot never spoke in the call");
        fake.world().write(OWNER, LOUNGE, "!say Ready.");
        std::thread::sleep(Duration::from_secs(1));
        if fake.world().call_with(OWNER).is_some_and(|call| call.has_spoken) {
            break;
        }
    }
    std::thread::sleep(Duration::from_secs(2));
    fake.world().call_with(OWNER).into_iter().for_each(|call| call.played.clear());
    fs::hard_link(&own_events, events)?;

    std::thread::scope(|scope| {
        let microphone = scope.spawn(|| talk(&fake));
        let mut loudspeaker = std::io::stdout();
        while !microphone.is_finished() {
            let played = fake.world().call_with(OWNER).map(|call| std::mem::take(&mut call.played)).unwrap_or_default();
            let bytes: Vec<_> = played.iter().flat_map(|sample| ((sample * 32768.0) as i16).to_le_bytes()).collect();
            loudspeaker.write_all(&bytes).and_then(|()| loudspeaker.flush())?;
            std::thread::sleep(POLL);
        }
        anyhow::Ok(())
    })?;
    Ok(serve.wait().map(drop)?)
}

fn talk(fake: &Fake) {
    let (mut talker, mut bytes, mut quiet_frames) = (fake.talker(OWNER, 64_000), [0; FRAME * 2], u32::MAX);
    while std::io::stdin().read_exact(&mut bytes).is_ok() {
        let frame: Vec<_> =
            bytes.as_chunks().0.iter().map(|pair| f32::from(i16::from_le_bytes(*pair)) / 32768.0).collect();
        quiet_frames = if frame.iter().all(|sample| *sample == 0.0) { quiet_frames.saturating_add(1) } else { 0 };
        if quiet_frames <= HANGOVER {
            talker.send_frame(&frame);
        } else if quiet_frames <= HANGOVER + 5 {
            talker.send_silence();
        }
    }
}
