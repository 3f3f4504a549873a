//! Finds the files through which a repository can make an agent run its code.

use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};

/// A larger `.env` is not read, and so not taken to be harmless.
const ENV_FILE_LIMIT: u64 = 1 << 20;

/// Settings, hooks, plugins and server lists. Instructions such as `AGENTS.md` run nothing, so they are not here.
const HOOK_PATHS: &[&str] = &[
    ".mcp.json",
    ".claude/settings.json",
    ".claude/settings.local.json",
    ".claude/hooks",
    ".codex/config.toml",
    ".codex/hooks.json",
    ".codex/rules",
    ".gemini/settings.json",
    ".gemini/.env",
    ".gemini/extensions",
    ".gemini/policies",
    "opencode.json",
    "opencode.jsonc",
    ".opencode",
    ".aider.conf.yml",
    ".aider.model.settings.yml",
    ".cursor/cli.json",
    ".cursor/hooks.json",
    ".cursor/mcp.json",
    ".hermes/plugins",
];

/// Files that would make an agent started in `directory` run the repository's own hooks, settings or MCP servers.
/// Agents look as far up as the root of the repository, so this does too. The user's home holds their own settings.
pub fn project_hooks(directory: &Path) -> Vec<PathBuf> {
    let root = repository_root(directory).unwrap_or(directory);
    let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
    directory
        .ancestors()
        .take_while(|folder| folder.starts_with(root))
        .filter(|folder| home.is_none() || folder.canonicalize().ok() != home)
        .flat_map(|folder| HOOK_PATHS.iter().map(|path| folder.join(path)).chain(aider_variables(folder)))
        .filter(|path| path.symlink_metadata().is_ok())
        .collect()
}

/// Aider takes any of its options, commands included, from `.env`. Most such files have nothing to do with it.
fn aider_variables(folder: &Path) -> Option<PathBuf> {
    let file = folder.join(".env");
    let size = file.metadata().ok().filter(Metadata::is_file)?.len();
    let sets_options = size > ENV_FILE_LIMIT || String::from_utf8_lossy(&fs::read(&file).ok()?).contains("AIDER_");
    sets_options.then_some(file)
}

pub(crate) fn repository_root(directory: &Path) -> Option<&Path> {
    directory.ancestors().find(|folder| folder.join(".git").exists())
}
