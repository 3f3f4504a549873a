//! The recording that an engine clones, and its transcript.

use std::fs;
use std::path::Path;

use crate::{RATE, audio};

/// Cutting it would falsify its transcript. An engine may read formats that we cannot, and so has the last word.
pub(super) fn check_length(sample: &Path, longest: usize) -> Result<(), String> {
    match audio::read_file(sample).map(|samples| samples.len() / RATE as usize) {
        Ok(seconds) if seconds > longest => Err(format!(
            "takes a sample of up to {longest} seconds, and {} has {seconds}. Record a shorter one",
            sample.display()
        )),
        _ => Ok(()),
    }
}

/// Users correct it by hand, in any editor. Empty if there is none.
pub(super) fn transcript_beside(sample: &Path) -> Result<String, String> {
    let path = sample.with_extension("txt");
    match encoding_rs::UTF_8.decode(&fs::read(&path).unwrap_or_default()) {
        (text, _, false) => Ok(text.into_owned()),
        (_, _, true) => Err(format!("cannot read {}. Save it again as UTF-8", path.display())),
    }
}
