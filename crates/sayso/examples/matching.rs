//! Scores and times the specialist matcher. docs/specialists.md has the figures.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use clap::Parser;
use sayso::disk::specialists::{Matcher, Places};
use sayso_core::specialist::{Fit, UtteranceKind, built_in, kind_of};
use sayso_speech::Models;
use serde::Deserialize;

#[derive(Parser)]
struct Arguments {
    /// JSON lines of `text`, `lang` and `accept`: the right specialists, or NONE, or CHAT
    tasks: PathBuf,
    /// A folder of specialists to load beside the built-in ones
    #[arg(long)]
    roster: Option<PathBuf>,
    /// Use no embeddings
    #[arg(long)]
    lexical: bool,
    /// Print each miss. Never do this with a held-out set
    #[arg(long)]
    misses: bool,
}

#[derive(Deserialize)]
struct Labelled {
    text: String,
    lang: String,
    accept: Vec<String>,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let tasks = std::fs::read_to_string(&arguments.tasks).context("cannot read the tasks")?;
    let models = Models::new(std::env::var_os("SAYSO_MODELS").map(PathBuf::from), |_| {})?;
    let roster =
        timed("load", || arguments.roster.map_or_else(built_in, |folder| Places::only(folder).load().specialists));
    let matcher = timed("index", || match arguments.lexical {
        true => Matcher::lexical(&roster, Vec::new()),
        false => Matcher::start(&models, &roster, Vec::new()),
    });
    timed("warm", || matcher.wait_until_warm());
    if let Some(trouble) = matcher.trouble() {
        bail!(trouble);
    }

    let (mut tallies, mut times) = (BTreeMap::<String, (u32, u32)>::new(), Vec::new());
    for line in tasks.lines() {
        let Labelled { text, lang, accept } = serde_json::from_str(line)?;
        let start = cpu_time();
        let ranking = matcher.rank(&text);
        times.push(cpu_time() - start);
        let mut count = |name: &str, is_right: bool| {
            let (right, all) = tallies.entry(name.to_owned()).or_default();
            (*right, *all) = (*right + u32::from(is_right), *all + 1);
        };
        let is_chat = kind_of(&text, false) == UtteranceKind::Chat;
        let place = ranking.candidates.iter().position(|candidate| accept.contains(&candidate.name));
        match accept.first().map(String::as_str) {
            Some("CHAT") => count("chat recognised", is_chat),
            Some("NONE") => count("no-fit recognised", ranking.fit == Fit::None),
            _ => {
                count("top-1", place == Some(0));
                count(&format!("top-1 {lang}"), place == Some(0));
                count("top-3", place.is_some_and(|place| place < 3));
                count("wrongly refused", is_chat || ranking.fit == Fit::None);
                if ranking.fit == Fit::Clear {
                    count("wide leads right", place == Some(0));
                }
                if arguments.misses && place != Some(0) {
                    println!("{text}: {:?}, {:?}, not {accept:?}", ranking.fit, ranking.candidates.first());
                }
            }
        }
    }
    println!("{} specialists", roster.len());
    tallies
        .iter()
        .for_each(|(name, (right, all))| println!("{name}: {right} of {all} ({}%)", (right * 200 / all).div_ceil(2)));
    let first = *times.first().context("there are no tasks")?;
    times.sort();
    println!(
        "query CPU: first {first:.1?}, median {:.1?}, longest {:.1?}",
        times[times.len() / 2],
        times[times.len() - 1]
    );
    Ok(())
}

fn timed<T>(name: &str, work: impl FnOnce() -> T) -> T {
    let (start, cpu) = (Instant::now(), cpu_time());
    let result = work();
    println!("{name}: {:.1?} CPU, {:.1?} wall", cpu_time() - cpu, start.elapsed());
    result
}

/// Of all threads.
fn cpu_time() -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a live timespec.
    unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &raw mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}
