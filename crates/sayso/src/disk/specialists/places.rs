//! Where each tool keeps its agents and skills.

use std::path::{Path, PathBuf};

use sayso_core::specialist::Origin;

use super::Loaded;
use crate::disk::home::Home;

/// A tool's folder in the user's home, the variable that moves it, and its folder in a project.
const TOOLS: [(&str, Option<&str>, &str); 5] = [
    (".claude", Some("CLAUDE_CONFIG_DIR"), ".claude"),
    (".codex", Some("CODEX_HOME"), ".codex"),
    (".gemini", None, ".gemini"),
    (".config/opencode", Some("OPENCODE_CONFIG_DIR"), ".opencode"),
    (".agents", None, ".agents"),
];
const INSIDE_A_TOOL: [(&str, Holds); 3] =
    [("agents", Holds::Agents), ("agent", Holds::Agents), ("skills", Holds::Skills)];
const MANIFESTS: [&str; 2] = ["_byan/_config/agent-manifest.csv", "_bmad/_config/agent-manifest.csv"];

/// The files and folders to read. Of two that hold the same name, the earlier wins.
#[derive(Debug, Clone)]
pub struct Places(pub(super) Vec<Place>);

#[derive(Debug, Clone)]
pub(super) struct Place {
    pub path: PathBuf,
    pub holds: Holds,
    /// The project that it is in, which no link may leave.
    pub project: Option<PathBuf>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Holds {
    Anything,
    Agents,
    Skills,
}

impl Places {
    pub fn from_environment(home: &Home, project: &Path) -> Self {
        let moved = |variable: &str| std::path::absolute(home.environment().get(variable)?).ok();
        Self::new(home.specialists(), dirs::home_dir().as_deref(), moved, project)
    }

    /// One folder of the user's own, and nothing else.
    pub fn only(own: PathBuf) -> Self {
        Self(vec![Place { path: own, holds: Holds::Anything, project: None }])
    }

    pub fn load(&self) -> Loaded {
        super::roster::gather(self)
    }

    pub(super) fn new(
        own: PathBuf,
        user: Option<&Path>,
        moved: impl Fn(&str) -> Option<PathBuf>,
        project: &Path,
    ) -> Self {
        let mut places = Self::only(own);
        for (usual, variable, _) in TOOLS {
            let folder = variable.and_then(&moved).or_else(|| {
                match usual.strip_prefix(".config/").zip(moved("XDG_CONFIG_HOME")) {
                    Some((name, config)) => Some(config.join(name)),
                    None => Some(user?.join(usual)),
                }
            });
            folder.inspect(|folder| places.add_tool(folder, None));
        }
        let Ok(project) = project.canonicalize() else { return places };
        // From a folder inside a repository, the tools look in each folder up to its root.
        let root = sayso_repository::root(&project).unwrap_or(&project);
        for folder in project.ancestors().take_while(|folder| folder.starts_with(root)) {
            TOOLS.iter().for_each(|(.., name)| places.add_tool(&folder.join(name), Some(root)));
            let manifest = |name| Place { path: folder.join(name), holds: Holds::Anything, project: Some(root.into()) };
            places.0.extend(MANIFESTS.map(manifest));
        }
        places
    }

    fn add_tool(&mut self, folder: &Path, project: Option<&Path>) {
        let place = |(name, holds)| Place { path: folder.join(name), holds, project: project.map(Path::to_owned) };
        self.0.extend(INSIDE_A_TOOL.map(place));
    }
}

impl Place {
    pub fn origin(&self) -> Origin {
        if self.project.is_some() { Origin::Project } else { Origin::User }
    }
}
