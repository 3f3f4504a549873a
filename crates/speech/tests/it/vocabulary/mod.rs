mod indexing;
mod listening;
mod restoring;

use std::fs;
use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use sayso_speech::{Models, Vocabulary};
use tempfile::TempDir;

const AGENTS: [&str; 8] = ["Claude", "Codex", "Gemini", "OpenCode", "OpenClaw", "Aider", "Cursor", "Hermes"];

struct Project {
    folder: TempDir,
    vocabulary: Vocabulary,
    ready: Receiver<()>,
}

impl Project {
    fn with(files: &[(&str, &str)], own: &[&str]) -> Self {
        Self::in_folder(folder_with(files), "", own)
    }

    fn in_folder(folder: TempDir, inside: &str, own: &[&str]) -> Self {
        let models = Models::new(std::env::var_os("SAYSO_MODELS").map(Into::into), |_| {}).unwrap();
        let owned = |words: &[&str]| words.iter().map(|word| word.to_string()).collect();
        let (notify, ready) = mpsc::channel();
        let vocabulary =
            Vocabulary::start(&folder.path().join(inside), &models, owned(&AGENTS), owned(own), move || {
                let _ = notify.send(());
            });
        let project = Self { folder, vocabulary, ready };
        project.wait();
        project
    }

    fn wait(&self) {
        self.ready.recv_timeout(Duration::from_secs(300)).expect("the vocabulary never became ready");
    }

    /// Each line is `heard => restored`, or just a sentence that must not change.
    #[track_caller]
    fn check(&self, cases: &str) {
        let mut wrong = Vec::new();
        for case in cases.lines().map(str::trim).filter(|case| !case.is_empty()) {
            let (heard, expected) = case.split_once(" => ").unwrap_or((case, case));
            let restored = self.vocabulary.restore(heard);
            if restored != expected {
                wrong.push(format!("{case}\n    gave {restored}"));
            }
        }
        assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
    }
}

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    files.iter().for_each(|(path, text)| write(folder.path(), path, text));
    folder
}

fn write(folder: &Path, path: &str, text: &str) {
    let path = folder.join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}
