//! Shows the progress of model downloads.

use std::collections::HashMap;
use std::io::{IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use indicatif::{HumanBytes, MultiProgress, ProgressBar, ProgressStyle};
use sayso_speech::{Download, Models};
use tokio::sync::mpsc;

const BAR: &str = "{msg:34!} {bar:24} {bytes:>10} of {total_bytes:<10} {eta}";

/// Bars on a terminal, and one line for each file elsewhere.
#[derive(Clone, Default)]
pub struct Downloads {
    group: MultiProgress,
    bars: Arc<Mutex<HashMap<String, ProgressBar>>>,
    hidden: Arc<AtomicBool>,
    watchers: Arc<Mutex<Vec<mpsc::UnboundedSender<Download>>>>,
}

pub fn models_reporting_to(progress: impl Fn(Download) + Send + Sync + 'static) -> Result<Models> {
    Ok(Models::new(crate::disk::home::folder_in("SAYSO_MODELS")?, progress)?)
}

impl Downloads {
    pub fn models(&self) -> Result<Models> {
        let downloads = self.clone();
        models_reporting_to(move |download| downloads.show(&download))
    }

    /// The conversation is taking over the screen.
    pub fn hide(&self) {
        self.hidden.store(true, Ordering::Relaxed);
        self.group.set_draw_target(indicatif::ProgressDrawTarget::hidden());
    }

    /// The progress from now on, for another process to show.
    pub fn watch(&self) -> mpsc::UnboundedReceiver<Download> {
        let (watcher, progress) = mpsc::unbounded_channel();
        let mut watchers = self.watchers.lock().unwrap_or_else(PoisonError::into_inner);
        watchers.retain(|earlier| !earlier.is_closed());
        watchers.push(watcher);
        progress
    }

    pub fn show(&self, download: &Download) {
        for watcher in self.watchers.lock().unwrap_or_else(PoisonError::into_inner).iter() {
            let _ = watcher.send(download.clone());
        }
        if self.hidden.load(Ordering::Relaxed) {
            return;
        }
        let mut bars = self.bars.lock().unwrap_or_else(PoisonError::into_inner);
        let bar = bars.entry(download.name.clone()).or_insert_with(|| self.begin(download));
        if let Some(total) = download.total {
            bar.set_length(total);
        }
        bar.set_position(download.done);
        if download.finished {
            bar.abandon();
        }
    }

    fn begin(&self, download: &Download) -> ProgressBar {
        if !std::io::stderr().is_terminal() {
            let size = download.total.map(|total| format!(" ({})", HumanBytes(total))).unwrap_or_default();
            let _ = writeln!(std::io::stderr(), "Downloading {}{size}", download.name);
        }
        let style = ProgressStyle::with_template(BAR).unwrap_or_else(|_| ProgressStyle::default_bar());
        let name = download.name.rsplit('/').next().unwrap_or(&download.name).to_owned();
        self.group.add(ProgressBar::no_length().with_style(style).with_message(name))
    }
}
