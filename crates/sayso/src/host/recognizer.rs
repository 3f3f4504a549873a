//! Offers Parakeet to whoever first talks to sayso, and downloads it while Whisper goes on listening.

use std::fs::{self, File};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::thread;

use sayso_core::input::Input;
use sayso_core::recognizer_offer::{RecognizerJob, RecognizerNews};
use sayso_speech::{Download, fetch_parakeet, suits_parakeet};

use super::Host;
use crate::disk::home::{PARAKEET_OFFERED, PARAKEET_WANTED};
use crate::outside::downloads::models_reporting_to;

/// One room offers it, and one fetches it, for all of them.
static IS_OFFERED: AtomicBool = AtomicBool::new(false);
static IS_FETCHING: AtomicBool = AtomicBool::new(false);
/// Progress is noted in steps of so many percent.
const STEP: u64 = 20;
/// The tokenizer is too small to report on.
const WORTH_REPORTING: u64 = 100_000_000;

impl Host {
    /// For whenever somebody has begun to be heard.
    pub(super) fn consider_parakeet(&mut self) {
        if !self.with.audio.would_gain_by_parakeet() {
            return;
        }
        let is_marked = |mark| self.with.home.data_file(mark).is_ok_and(|mark| mark.exists());
        if is_marked(PARAKEET_WANTED) {
            self.fetch_parakeet();
        } else if !is_marked(PARAKEET_OFFERED) && suits_parakeet() && !IS_OFFERED.swap(true, Ordering::Relaxed) {
            let is_piped = self.with.audio.is_piped();
            let news = if is_piped { RecognizerNews::AvailableToMention } else { RecognizerNews::Available };
            self.pending.push_back(Input::Recognizer(news));
        }
    }

    pub(super) fn do_recognizer_job(&mut self, job: RecognizerJob) {
        let mark = match job {
            RecognizerJob::NoteAsked => PARAKEET_OFFERED,
            RecognizerJob::Fetch => PARAKEET_WANTED,
        };
        self.check(self.with.home.data_file(mark).and_then(|mark| Ok(File::create(mark).map(drop)?)));
        if job == RecognizerJob::Fetch {
            self.fetch_parakeet();
        }
    }

    fn fetch_parakeet(&self) {
        if IS_FETCHING.swap(true, Ordering::Relaxed) {
            return;
        }
        let (tell, report) = (self.with.audio.recognizer_news(), self.with.audio.recognizer_news());
        let (wanted, reported) = (self.with.home.data_file(PARAKEET_WANTED), AtomicU64::new(0));
        let progress = move |Download { done, total, .. }| {
            let Some(total) = total.filter(|total| *total >= WORTH_REPORTING && done < *total) else { return };
            let percent = done * 100 / total / STEP * STEP;
            if reported.fetch_max(percent, Ordering::Relaxed) < percent {
                report(RecognizerNews::Downloaded { percent });
            }
        };
        thread::spawn(move || {
            let fetched = models_reporting_to(progress).and_then(|models| Ok(fetch_parakeet(&models)?));
            if let (Ok(_), Ok(wanted)) = (&fetched, wanted) {
                // Whoever deletes the model later does not want it again.
                let _ = fs::remove_file(wanted);
            }
            IS_FETCHING.store(false, Ordering::Relaxed);
            tell(
                fetched
                    .map_or_else(|error| RecognizerNews::NotFetched(format!("{error:#}")), |_| RecognizerNews::Fetched),
            );
        });
    }
}
