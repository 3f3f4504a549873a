//! Tells what a project's tools make, and can make again, from what may be the only copy of something.

use std::path::Path;

use super::listed;
use super::place::Workspace;

pub(super) const FOLDERS: &str = "dist build target out lib bin obj node_modules coverage htmlcov tmp .next .nuxt .cache .turbo .venv \
    venv __pycache__ .pytest_cache .mypy_cache .tox";
const EXTENSIONS: &str = "o a so dylib dll exe out wasm class jar pyc map test prof tfplan";
const REPORTS: &str = "junit* cover* report* test-results*";

/// By its name or its folder's. Within an ignored folder of some other name, nothing is.
pub(super) fn is_product(path: &Path, workspace: Workspace) -> bool {
    let is_named = |path: &&Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        listed(FOLDERS, &name) || listed(REPORTS, &name) && workspace.is_folder(path)
    };
    let is_program = || {
        let extension = path.extension().map(|it| it.to_string_lossy());
        !workspace.is_folder(path) && extension.is_none_or(|it| listed(EXTENSIONS, &it))
    };
    let inside = path.ancestors().take_while(|it| *it != workspace.root);
    let top = inside.filter(is_named).last().or_else(|| is_program().then_some(path));
    top.and_then(Path::parent).is_some_and(|folder| !workspace.disk.leaves_out(folder))
}
