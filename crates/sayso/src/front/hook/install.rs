//! Puts the plugin where Claude Code finds it in every project, and takes it away again.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};
use tokio::process::Command;

use super::settings_hooks;
use crate::disk::home::{folder_in, own_program};
use crate::disk::whole_file;

/// The oldest version that the mod is known to work in. The first ones with mods send a model's alias to the API as it is.
const WITH_MODS: [u32; 3] = [2, 1, 321];
const MAX_SETTINGS_BYTES: usize = 4 << 20;
const PATIENCE: Duration = Duration::from_secs(20);
const MANIFEST: &str = include_str!("../../../plugin/.claude-plugin/plugin.json");
const MOD: &str = include_str!("../../../plugin/hooks/register.js");
/// Written first, so that even half a plugin is known to be ours.
const PROGRAM_FILE: &str = "hooks/program.js";
const PROGRAM_IS: &str = "export const PROGRAM = ";
const MOD_FILE: &str = "hooks/register.js";

/// Returns what to tell the user.
pub fn install() -> Result<Vec<String>> {
    let (claude, program, version) = (Claude::find()?, own_program()?, installed_version());
    if let Some(version) = version.filter(|version| *version < WITH_MODS) {
        bail!(
            "the plugin needs Claude Code {} or later, and this is {}. Run: claude update, and then: sayso hook install",
            dotted(WITH_MODS),
            dotted(version)
        );
    }
    write_plugin(&claude.plugin, &program)?;
    let mut lines =
        vec![format!("Installed the plugin in {}. New Claude Code sessions load it.", claude.plugin.display())];
    if version.is_none() {
        lines.push(format!(
            "No claude on PATH told its version. The plugin needs version {} or later.",
            dotted(WITH_MODS)
        ));
    }
    if disables_hooks(&claude.settings) {
        lines.push(format!("It does nothing while {} sets disableAllHooks.", claude.settings.display()));
    }
    Ok(lines)
}

pub fn uninstall() -> Result<Vec<String>> {
    let plugin = Claude::find()?.plugin;
    if !is_ours(&plugin) {
        return Ok(vec!["The plugin is not installed.".to_owned()]);
    }
    fs::remove_dir_all(&plugin).with_context(|| format!("cannot remove {}", plugin.display()))?;
    // This fails, as it should, if the user has skills.
    let _ = plugin.parent().map(fs::remove_dir);
    Ok(vec![format!("Removed {}.", plugin.display())])
}

/// Where the plugin is, if it is installed. An error says why it would not work.
pub fn examine() -> Result<Option<PathBuf>> {
    let Some(Claude { plugin, settings }) = Claude::find().ok().filter(|claude| is_ours(&claude.plugin)) else {
        return Ok(None);
    };
    let read = |name| fs::read_to_string(plugin.join(name)).unwrap_or_default();
    let recorded = read(PROGRAM_FILE);
    let program = recorded.trim().strip_prefix(PROGRAM_IS).and_then(|rest| rest.strip_suffix(';')).unwrap_or_default();
    let program: PathBuf = serde_json::from_str(program).unwrap_or_default();
    ensure!(program.is_file(), "it runs {}, which is gone. Run: sayso hook install", program.display());
    ensure!(read(MOD_FILE) == MOD, "it is that of another version. Run: sayso hook install");
    ensure!(!disables_hooks(&settings), "it does nothing while {} sets disableAllHooks", settings.display());
    Ok(Some(plugin))
}

fn write_plugin(plugin: &Path, program: &str) -> Result<()> {
    let is_free = plugin.symlink_metadata().is_err() || is_ours(plugin);
    ensure!(is_free, "{} is something else of that name. Rename it first", plugin.display());
    let hooks = json!({"modules": ["./register.js"], "hooks": settings_hooks::by_event(program)?});
    let files = [
        (PROGRAM_FILE, format!("{PROGRAM_IS}{};\n", json!(program))),
        (MOD_FILE, MOD.to_owned()),
        ("hooks/hooks.json", format!("{hooks:#}\n")),
        (".claude-plugin/plugin.json", MANIFEST.replace("0.0.0", env!("CARGO_PKG_VERSION"))),
    ];
    files.iter().try_for_each(|(name, text)| whole_file::replace(&plugin.join(name), text))
}

struct Claude {
    /// Claude Code loads a plugin among the user's skills with no entry in any settings.
    plugin: PathBuf,
    settings: PathBuf,
}

impl Claude {
    fn find() -> Result<Self> {
        let folder = folder_in("CLAUDE_CONFIG_DIR")?.or_else(|| Some(dirs::home_dir()?.join(".claude")));
        let folder = folder.context("cannot find your home folder. Set HOME or CLAUDE_CONFIG_DIR")?;
        Ok(Self { plugin: folder.join("skills/sayso"), settings: folder.join("settings.json") })
    }
}

fn is_ours(plugin: &Path) -> bool {
    plugin.join(PROGRAM_FILE).is_file()
}

/// Whether the user has turned every hook off, ours with them.
fn disables_hooks(settings: &Path) -> bool {
    let text = whole_file::read(settings, MAX_SETTINGS_BYTES).ok().flatten().unwrap_or_default();
    serde_json::from_str::<Value>(&text).is_ok_and(|settings| settings["disableAllHooks"] == true)
}

fn installed_version() -> Option<[u32; 3]> {
    // Away from the project, whose own files a relative entry of PATH would find.
    let mut claude = Command::new("claude");
    claude.arg("--version").current_dir("/").stdin(Stdio::null()).kill_on_drop(true);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().ok()?;
    let output = runtime.block_on(async { tokio::time::timeout(PATIENCE, claude.output()).await }).ok()?.ok()?;
    let version = |word: &str| {
        let numbers: Option<Vec<u32>> = word.split(['.', '-']).take(3).map(|part| part.parse().ok()).collect();
        numbers?.try_into().ok()
    };
    String::from_utf8_lossy(&output.stdout).split_whitespace().find_map(version)
}

fn dotted(version: [u32; 3]) -> String {
    version.map(|number| number.to_string()).join(".")
}
