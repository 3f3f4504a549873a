//! A user's words with whatever came with them, and how all that becomes one utterance.

use std::path::PathBuf;
use std::time::Duration;

use sayso_core::language::Language;

use crate::wire::{Attachment, Content, Message};
use crate::wording::Text;
use crate::{Outcome, Room, Transcript};

#[derive(Debug, Clone, Default)]
pub(crate) struct Parcel {
    pub words: String,
    /// Someone else's text.
    forwarded: String,
    files: Vec<Attachment>,
    /// The user's own voice message. One that they forward is just a file.
    recording: Option<Attachment>,
}

pub(crate) struct Unpacked {
    /// It names the files too, so that a correction, a restart or another agent does not lose them.
    pub text: String,
    pub files: Vec<PathBuf>,
}

impl Parcel {
    pub fn of_files(files: Vec<Attachment>) -> Self {
        Self { files, ..Self::default() }
    }

    /// All of a message but its own words.
    pub fn enclosed_in(message: &Message) -> Self {
        let mut files = message.body.attachments.clone();
        let recording = files.pop_if(|_| message.is_voice());
        let forwards = || message.message_snapshots.iter().map(|snapshot| &snapshot.message);
        files.extend(forwards().flat_map(|forward| forward.attachments.clone()));
        let forwarded = forwards().flat_map(Content::texts).collect::<Vec<_>>().join("\n");
        Self { words: String::new(), forwarded, files, recording }
    }

    pub fn keep_only_words(&mut self) {
        *self = Self { words: std::mem::take(&mut self.words), ..Self::default() };
    }

    pub fn is_spoken(&self) -> bool {
        self.recording.is_some()
    }

    pub fn needs_fetching(&self) -> bool {
        self.is_spoken() || !self.files.is_empty()
    }

    /// How long before it was sent the user began on it, as far as is known.
    pub fn age(&self) -> Duration {
        let seconds = self.recording.as_ref().and_then(|recording| recording.duration_secs).unwrap_or_default();
        Duration::try_from_secs_f64(seconds).unwrap_or_default()
    }

    /// With each file as its link.
    pub fn as_text(&self, language: Language) -> String {
        self.text_with(self.files.iter().chain(&self.recording).map(|file| link(file, language)).collect(), language)
    }

    /// Fetches the files, or makes out what was said.
    pub async fn unpack(&self, room: &dyn Room, language: Language) -> Outcome<Unpacked> {
        if let Some(recording) = &self.recording {
            let refusal = |text: Text, slot: &str| Err(text.with(language, &[("detail", slot)]));
            return match room.transcribe(&recording.url, language).await {
                Ok(Transcript { text, is_whole: false }) => refusal(Text::RecordingHasGaps, &text),
                Ok(Transcript { text, .. }) if text.trim().is_empty() => refusal(Text::RecordingIsSilent, ""),
                Ok(Transcript { text, .. }) => Ok(Unpacked { text, files: Vec::new() }),
                Err(cause) => refusal(Text::RecordingFailed, &cause),
            };
        }
        let (mut lines, mut files) = (Vec::new(), Vec::new());
        for file in &self.files {
            let kept = room.keep(&file.filename, &file.url).await;
            lines.push(match kept.as_ref().map(|path| path.to_string_lossy()) {
                Some(path) => {
                    Text::AttachedFile.with(language, &[("name", &file.filename), ("path", &path), ("url", &file.url)])
                }
                None => link(file, language),
            });
            files.extend(kept);
        }
        Ok(Unpacked { text: self.text_with(lines, language), files })
    }

    /// A forward is quoted under a line of our own, so that nothing in it can be a command or an answer.
    fn text_with(&self, files: Vec<String>, language: Language) -> String {
        let heading = (!self.forwarded.is_empty()).then(|| Text::Forwarded.with(language, &[]));
        let quoted = self.forwarded.lines().map(|line| format!("> {line}"));
        let lines: Vec<_> = [self.words.clone()].into_iter().chain(heading).chain(quoted).chain(files).collect();
        lines.join("\n").trim().to_owned()
    }
}

fn link(file: &Attachment, language: Language) -> String {
    Text::Attached.with(language, &[("name", &file.filename), ("url", &file.url)])
}
