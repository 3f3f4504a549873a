//! Reads one file of specialists, in whichever tool's format.

use std::fs::OpenOptions;
use std::io::Read;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use sayso_core::specialist::{Fields, Kind, Specialist};

use super::manifest;
use super::places::{Holds, Place};

pub(super) const SKILL_FILE: &str = "SKILL.md";
const MOST_BYTES: u64 = 256 * 1024;
/// What lies beside the agents in a cloned collection of them.
const NOT_AGENTS: [&str; 7] = ["readme", "license", "changelog", "contributing", "claude", "agents", "gemini"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    /// Claude Code, Gemini and OpenCode.
    Markdown,
    Skill,
    /// Codex.
    Toml,
    /// BYAN.
    Manifest,
}

impl Format {
    pub fn of(path: &Path, holds: Holds) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        match name.rsplit_once('.')? {
            ("skill", "md") => Some(Self::Skill),
            _ if holds == Holds::Skills => None,
            (stem, "md" | "markdown") if !NOT_AGENTS.contains(&stem) => Some(Self::Markdown),
            (_, "toml") => Some(Self::Toml),
            (_, "csv") if holds == Holds::Anything => Some(Self::Manifest),
            _ => None,
        }
    }

    pub fn read(self, path: &Path, place: &Place) -> Result<Vec<Result<Specialist>>> {
        let text = read_text(path)?;
        let (kind, file_name) = match self {
            Self::Skill => (Kind::Skill, path.parent().and_then(Path::file_name).unwrap_or_default().into()),
            // OpenCode knows an agent by its path, such as `team/reviewer`.
            _ => (Kind::Specialist, path.strip_prefix(&place.path).unwrap_or(path).with_extension("")),
        };
        let all = match self {
            Self::Markdown | Self::Skill => vec![Fields::of_markdown(&text)],
            Self::Toml => vec![of_toml(&text)?],
            Self::Manifest => manifest::rows(&text)?,
        };
        // Without a head it is only a note, except in sayso's own folder.
        let is_note = |fields: &Fields| {
            self == Self::Markdown
                && place.holds == Holds::Agents
                && fields.name.is_empty()
                && fields.description.is_empty()
        };
        let file_name = if self == Self::Manifest { "".into() } else { file_name.to_string_lossy() };
        let checked = |fields: Fields| Ok(fields.into_specialist(&file_name, kind, place.origin())?);
        Ok(all.into_iter().filter(|fields| !is_note(fields)).map(checked).collect())
    }
}

fn read_text(path: &Path) -> Result<String> {
    // Opening a pipe would otherwise wait for a writer.
    let file = OpenOptions::new().read(true).custom_flags(libc::O_NONBLOCK).open(path)?;
    ensure!(file.metadata()?.is_file(), "it is not a regular file");
    let mut bytes = Vec::new();
    file.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MOST_BYTES, "it is over {} KB. Shorten it", MOST_BYTES / 1024);
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!malformed && !text.contains('\0'), "it is not UTF-8 text. Save it again as UTF-8");
    Ok(text.into_owned())
}

fn of_toml(text: &str) -> Result<Fields> {
    let document: toml_edit::DocumentMut = text.parse().map_err(|error: toml_edit::TomlError| {
        let line =
            error.span().and_then(|span| text.get(..span.start)).map_or(0, |before| before.matches('\n').count()) + 1;
        anyhow!("line {line} is not TOML: {}", error.message())
    })?;
    let get = |key| document.get(key).and_then(|value| value.as_str()).unwrap_or_default().replace("\r\n", "\n");
    Ok(Fields {
        name: get("name"),
        description: get("description"),
        prompt: get("developer_instructions"),
        model: get("model"),
        effort: get("model_reasoning_effort"),
    })
}
