//! `sayso transcribe`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use sayso_speech::Recognizer;
use sayso_speech::audio::read_file;

use crate::console::{print, warn};
use crate::disk::home::Home;
use crate::disk::settings::{LanguageSetting, Settings};
use crate::host::audio::recognizer_settings;
use crate::outside::downloads::Downloads;

pub fn run(home: &Home, files: &[PathBuf], language: Option<LanguageSetting>) -> Result<ExitCode> {
    let mut settings = Settings::load(home)?;
    settings.language = language.unwrap_or(settings.language);
    let recognition = recognizer_settings(&settings)?;
    // Loaded on first need, so that a mistyped file name is not preceded by a download.
    let mut loaded = None;
    let mut code = ExitCode::SUCCESS;
    for file in files {
        let text = match read_file(file) {
            Ok(samples) => {
                let recognizer = match &loaded {
                    Some(recognizer) => recognizer,
                    None => loaded.insert(Recognizer::load(&Downloads::default().models()?, &recognition)?),
                };
                recognizer
                    .transcribe_with_gaps(&samples, recognition.language, &[])
                    .map_err(|error| format!("{}: {error}", file.display()))
            }
            Err(error) => Err(error.to_string()),
        };
        match text {
            Ok((text, gaps)) => {
                print(text.split_whitespace().collect::<Vec<_>>().join(" "))?;
                for gap in gaps {
                    let (from, to) = (gap.start.as_secs(), gap.end.as_secs() + 1);
                    warn(format!("sayso: {}: words may be missing between {from} s and {to} s", file.display()));
                }
            }
            Err(message) => {
                warn(format!("sayso: {message}"));
                code = ExitCode::FAILURE;
                // An empty line keeps the other lines in step with their files.
                if files.len() > 1 {
                    print("")?;
                }
            }
        }
    }
    Ok(code)
}
