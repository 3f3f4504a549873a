//! Finds the files through which a repository can give an agent power: to run code, to act unasked, or to send the
//! user's keys elsewhere. Instructions such as `AGENTS.md` give none.

mod definitions;
mod scan;
mod variables;

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use encoding_rs::UTF_8;
pub(crate) use scan::TreeScan;

/// A larger file is not read, and a larger folder not searched, and so neither is taken to be harmless.
const MOST_BYTES: u64 = 1 << 20;
const MOST_ENTRIES: usize = 20_000;

/// When what lies at a path grants power.
#[derive(Clone, Copy)]
enum Power {
    /// Whatever it holds.
    Always,
    /// A file, judged by its text.
    If(fn(&str) -> bool),
    /// A folder, each of whose files has the power that its path says, if any.
    Within(fn(&Path) -> Option<Power>),
}

const DEFINITIONS: Power = Power::Within(definitions::power);
const OPENCODE_DEFINITIONS: Power = Power::Within(definitions::power_in_opencode);
const SKILLS: Power = Power::Within(definitions::power_in_skills);

/// By folder: names, and their power. Agents read each other's files, so all count whichever agent starts.
const PLACES: &[(&str, &str, Power)] = &[
    ("", ".mcp.json opencode.json opencode.jsonc", Power::Always),
    ("", ".aider.conf.yml .aider.model.settings.yml .aider.model.metadata.json", Power::Always),
    ("", ".env", Power::If(variables::steer_an_agent)),
    (".agents", "skills", SKILLS),
    (".agents", "plugins", Power::Always),
    (".claude", "settings.json settings.local.json hooks workflows scheduled_tasks.json", Power::Always),
    (".claude", "agents commands", DEFINITIONS),
    (".claude", "skills", SKILLS),
    (".codex", "config.toml hooks.json rules", Power::Always),
    (".codex", "agents", Power::Within(|_| Some(Power::If(definitions::configures_codex)))),
    (".codex", "skills", SKILLS),
    (".cursor", "cli.json hooks.json mcp.json permissions.json sandbox.json worktrees.json", Power::Always),
    (".cursor", "agents commands", DEFINITIONS),
    (".cursor", "skills", SKILLS),
    (".gemini", "settings.json .env extensions policies", Power::Always),
    (".gemini", "agents commands", DEFINITIONS),
    (".gemini", "skills", SKILLS),
    (".hermes", "plugins", Power::Always),
    (".openclaw", "extensions", Power::Always),
    (".opencode", "opencode.json opencode.jsonc plugin plugins tool tools .npmrc bunfig.toml", Power::Always),
    (".opencode", "package.json", Power::If(definitions::installs_packages)),
    (".opencode", "agent agents mode modes command commands", OPENCODE_DEFINITIONS),
    (".opencode", "skill skills", SKILLS),
];

/// The files with power that an agent loads as it starts in `directory`.
pub fn project_hooks(directory: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for folder in project_folders(directory) {
        for (parent, names, power) in PLACES.iter().filter(|(parent, ..)| folder.join(parent).exists()) {
            names.split(' ').for_each(|name| examine(&folder.join(parent).join(name), *power, &mut found));
        }
        // Gemini's sandbox is built from, or ruled by, files of several such names.
        let is_sandbox = |path: &PathBuf| file_name(path).starts_with("sandbox");
        found.extend(entries(&folder.join(".gemini")).into_iter().filter(is_sandbox));
    }
    found
}

/// `directory` and the folders above it that may have come with it. The user's home holds their own settings.
fn project_folders(directory: &Path) -> impl Iterator<Item = &Path> {
    let home = std::env::home_dir().and_then(|home| home.canonicalize().ok()).unwrap_or_default();
    let real = |folder: &Path| folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    let above: Vec<_> = directory.ancestors().take_while(|folder| !home.starts_with(real(folder))).collect();
    // A submodule, whose `.git` is a file, came with the repository around it. Nothing marks the top of an archive.
    let clone = above.iter().copied().find(|folder| folder.join(".git").is_dir());
    let top = clone.or(sayso_repository::root(directory)).or(above.last().copied()).unwrap_or(directory);
    directory.ancestors().take_while(move |folder| folder.starts_with(top)).filter(move |folder| real(folder) != home)
}

/// Links are followed, as agents follow them.
fn examine(path: &Path, power: Power, found: &mut Vec<PathBuf>) {
    let Ok(about) = path.metadata() else { return };
    match power {
        Power::Always if about.is_dir() && entries(path).is_empty() => {}
        Power::Always => found.push(path.to_owned()),
        // A virtual environment is often called `.env`.
        Power::If(_) if about.is_dir() => {}
        Power::If(grants) => {
            let bytes = Some(path).filter(|_| about.is_file() && about.len() <= MOST_BYTES).and_then(read);
            if bytes.is_none_or(|bytes| readings(&bytes).iter().any(|text| grants(text))) {
                found.push(path.to_owned());
            }
        }
        Power::Within(power_of) => {
            let mut seen = entries(path);
            for next in 0.. {
                let Some(entry) = seen.get(next).cloned() else { return };
                if seen.len() > MOST_ENTRIES {
                    return found.push(path.to_owned());
                }
                if let Some(power) = power_of(&entry) {
                    examine(&entry, power, found);
                }
                seen.extend(entries(&entry));
            }
        }
    }
}

fn read(path: &Path) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path).ok()?.take(MOST_BYTES).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

/// An agent may obey a byte-order mark, or take the file for UTF-8 whatever its mark says.
fn readings(bytes: &[u8]) -> [Cow<'_, str>; 2] {
    [UTF_8.decode(bytes).0, UTF_8.decode_with_bom_removal(bytes).0]
}

/// In order of name. None if it is no folder.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// In lower case, since some file systems ignore it.
fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}
