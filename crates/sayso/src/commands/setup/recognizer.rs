//! The part of `sayso setup` that offers Parakeet.

use std::fs::{self, File};

use anyhow::Result;
use sayso_speech::{Intonation, fetch_parakeet, suits_parakeet};

use super::Guide;
use crate::console::print;
use crate::disk::home::{PARAKEET_OFFERED, PARAKEET_WANTED};
use crate::host::audio::recognizer_settings;
use crate::outside::downloads::Downloads;

const OPTIONS: [&str; 2] = [
    "Parakeet, which makes fewer mistakes. It takes a 2.5 GB download, 650 MB of disk and 700 MB more memory",
    "Whisper, for a small machine or a slow connection",
];
const CREDIT: &str = "Parakeet is NVIDIA's parakeet-tdt-0.6b-v3, under CC BY 4.0 \
                      (https://creativecommons.org/licenses/by/4.0/). sayso keeps it in 8 bits.";

/// Asks only where the download would change which model listens.
pub fn offer(guide: &Guide) -> Result<()> {
    Intonation::fetch(&Downloads::default().models()?);
    if !recognizer_settings(&guide.settings()?)?.would_gain_by_parakeet() {
        return Ok(());
    }
    let choice = guide.choose("Recogniser", &OPTIONS.map(String::from), usize::from(!suits_parakeet()))?;
    File::create(guide.home.data_file(PARAKEET_OFFERED)?)?;
    // This answer outranks an earlier yes, which a start would go on with.
    let _ = fs::remove_file(guide.home.data_file(PARAKEET_WANTED)?);
    if choice == 0 {
        print(format!("   {CREDIT}"))?;
        if let Err(error) = fetch_parakeet(&Downloads::default().models()?) {
            print(format!("   Whisper listens until `sayso setup` is run again: {error}"))?;
        }
    }
    Ok(())
}
