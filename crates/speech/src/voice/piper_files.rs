//! Finds a Piper voice's two files, and reads the one that describes it.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;

use serde::Deserialize;

use crate::{Error, Models};

const REPOSITORY: &str = "rhasspy/piper-voices";

#[derive(Deserialize)]
pub(super) struct Description {
    pub audio: Audio,
    pub espeak: Espeak,
    pub inference: Inference,
    phoneme_type: Option<String>,
    phoneme_id_map: HashMap<String, Vec<i32>>,
}

#[derive(Deserialize)]
pub(super) struct Audio {
    pub sample_rate: u32,
}

#[derive(Deserialize)]
pub(super) struct Espeak {
    pub voice: String,
}

#[derive(Deserialize)]
pub(super) struct Inference {
    pub noise_scale: f32,
    pub length_scale: f32,
    pub noise_w: f32,
}

/// The model's path and its description, for a name such as `en_US-ljspeech-medium` or the path of an `.onnx` file.
pub(super) fn find(models: &Models, name: &str) -> Result<(PathBuf, Description), Error> {
    if name.ends_with(".onnx") {
        let model = PathBuf::from(name);
        if !model.is_file() {
            return Err(Error::Voice(format!("there is no voice at {name}. Check the path")));
        }
        return Ok((model, Description::read(PathBuf::from(format!("{name}.json")))?));
    }
    let file = address(name).ok_or_else(|| {
        Error::Voice(format!(
            "{name:?} is not a voice. Name a Piper voice such as en_US-ljspeech-medium, an .onnx file, kokoro or espeak-ng"
        ))
    })?;
    let description = Description::read(models.fetch(REPOSITORY, &format!("{file}.json"))?)?;
    Ok((models.fetch(REPOSITORY, &file)?, description))
}

pub(super) fn is_name(name: &str) -> bool {
    name.ends_with(".onnx") || address(name).is_some()
}

fn address(name: &str) -> Option<String> {
    let (locale, rest) = name.split_once('-')?;
    let (speaker, quality) = rest.rsplit_once('-')?;
    let (family, _) = locale.split_once('_')?;
    Some(format!("{family}/{locale}/{speaker}/{quality}/{name}.onnx"))
}

impl Description {
    fn read(path: PathBuf) -> Result<Self, Error> {
        let refuse = |problem: &dyn std::fmt::Display| {
            Error::Voice(format!(
                "cannot use {}: {problem}. A Piper voice needs its own .onnx.json beside it",
                path.display()
            ))
        };
        let json = fs::read(&path).map_err(|error| refuse(&error))?;
        let description: Self = serde_json::from_slice(&json).map_err(|error| refuse(&error))?;
        if !crate::audio::RATES.contains(&description.audio.sample_rate) {
            return Err(refuse(&"its sample rate is out of range"));
        }
        match description.phoneme_type.as_deref() {
            None | Some("espeak" | "text" | "PhonemeType.ESPEAK") => Ok(description),
            Some(other) => Err(Error::Voice(format!(
                "{} needs {other:?} phonemes, and sayso only has espeak-ng's. Choose another voice",
                path.display()
            ))),
        }
    }

    /// A few voices were trained on letters.
    pub fn reads_letters(&self) -> bool {
        self.phoneme_type.as_deref() == Some("text")
    }

    /// The model's input: start, then each known symbol and a pad, then end. Empty if no symbol is known.
    pub fn ids(&self, phonemes: &str) -> Vec<i32> {
        let of = |symbol: char| self.phoneme_id_map.get(&symbol.to_string()).map_or(&[][..], Vec::as_slice);
        // Piper trains on decomposed characters; this is the one composed character in espeak-ng's IPA.
        let phonemes = phonemes.replace('ç', "c\u{327}");
        let known = phonemes.chars().map(of).filter(|ids| !ids.is_empty());
        let body: Vec<i32> = known.flat_map(|ids| [ids, of('_')].concat()).collect();
        if body.is_empty() { body } else { [of('^'), of('_'), &body, of('$')].concat() }
    }
}
