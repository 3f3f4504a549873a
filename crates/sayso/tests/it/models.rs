//! The models that sayso finds in a test: always the same few, whatever else this machine has downloaded.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use sayso_speech::{Language, Models, Recognizer, RecognizerSettings};
use serde_json::Value;

const USUAL_VOICE: &str = "en_US-ljspeech-medium";
pub const ANOTHER_VOICE: &str = "en_US-john-medium";
const VOICES: &str = "rhasspy/piper-voices";
const WHISPER: &str = "openai--whisper-base-q8_0.bin";

/// Where tests download to.
pub fn downloads() -> Models {
    Models::new(std::env::var_os("SAYSO_MODELS").map(Into::into), |_| {}).unwrap()
}

/// Whisper base, and two of Piper's voices with their randomness off.
pub fn models() -> Models {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("models");
        fill(&folder);
        folder
    });
    Models::new(Some(FOLDER.clone()), |_| {}).unwrap().offline()
}

pub fn whisper(models: &Models) -> Recognizer {
    Recognizer::load(models, &RecognizerSettings { language: Some(Language::English), ..Default::default() }).unwrap()
}

/// A copy of [`models`] for one test to add to.
pub fn own_models(root: &Path) -> PathBuf {
    let own = root.join("models");
    fill(&own);
    own
}

fn fill(folder: &Path) {
    let downloads = downloads();
    let converted = downloads.folder().join(WHISPER);
    if !converted.exists() {
        whisper(&downloads);
    }
    place(&folder.join(WHISPER), |path| symlink(converted.canonicalize()?, path));

    for voice in [USUAL_VOICE, ANOTHER_VOICE] {
        let file = format!("en/en_US/{}/medium/{voice}.onnx", voice.split('-').nth(1).unwrap());
        let fetch = |ending| downloads.fetch(VOICES, &format!("{file}{ending}")).unwrap();
        let mut description: Value = serde_json::from_slice(&fs::read(fetch(".json")).unwrap()).unwrap();
        for noise in ["noise_scale", "noise_w"] {
            description["inference"][noise] = 0.into();
        }
        let model = folder.join(VOICES).join(&file);
        place(&model, |path| symlink(fetch("").canonicalize()?, path));
        place(&model.with_added_extension("json"), |path| fs::write(path, description.to_string()));
    }
}

/// In one step, since another run of the tests may be reading it.
fn place(path: &Path, make: impl FnOnce(&Path) -> std::io::Result<()>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let drafts = tempfile::tempdir_in(path.parent().unwrap()).unwrap();
    let draft = drafts.path().join("draft");
    make(&draft).and_then(|()| fs::rename(draft, path)).unwrap();
}
