//! The user's own settings in Codex, and what sayso sends so that they hold.

use std::path::{Path, PathBuf};

use sayso_core::agent::Failure;
use serde_json::{Map, Value, json};

use crate::driver::rpc::Rpc;
use crate::driver::{items, text};

pub(super) struct Config {
    effective: Value,
    /// From the strongest down. The project's are among them unless the user distrusts it.
    layers: Vec<Value>,
    is_distrusted: bool,
}

impl Config {
    pub async fn read(rpc: &mut Rpc, directory: &Path) -> Result<Self, Failure> {
        let read = rpc.attempt("config/read", json!({"cwd": directory, "includeLayers": true})).await?;
        Ok(Self::new(&read.unwrap_or_default(), directory))
    }

    fn new(read: &Value, directory: &Path) -> Self {
        let projects = read["config"]["projects"].as_object().into_iter().flatten();
        let nearest = projects.filter(|(path, _)| directory.starts_with(path)).max_by_key(|(path, _)| path.len());
        let is_distrusted = nearest.is_some_and(|(_, project)| project["trust_level"] == "untrusted");
        // Codex has yet to be told of our trust, so it lists the project's layers as disabled.
        let counts = |layer: &&Value| layer["disabledReason"].is_null() || (is_project(layer) && !is_distrusted);
        let layers = items(&read["layers"]).iter().filter(counts).cloned().collect();
        Self { effective: read["config"].clone(), layers, is_distrusted }
    }

    pub fn get(&self, key: &str) -> &Value {
        let strongest = self.layers.iter().find(|layer| !layer["config"][key].is_null());
        strongest.filter(|layer| is_project(layer)).map_or(&self.effective[key], |layer| &layer["config"][key])
    }

    /// The user's word that Codex may work inside its sandbox unasked, with the policy that says so.
    pub fn own_policy(&self) -> Option<&Value> {
        Some(self.get("approval_policy")).filter(|it| !it.is_null() && *it != "untrusted" && !self.is_distrusted)
    }

    /// Told nothing of the folder, Codex would write its trust into the user's settings.
    pub fn projects(&self, directory: &Path) -> Value {
        json!({directory.to_string_lossy(): {"trust_level": if self.is_distrusted { "untrusted" } else { "trusted" }}})
    }

    pub fn folders(&self) -> Vec<PathBuf> {
        let folder = |layer: &Value| match layer["name"]["dotCodexFolder"].as_str() {
            Some(folder) => Some(PathBuf::from(folder)),
            None => Path::new(layer["name"]["file"].as_str()?).parent().map(Path::to_owned),
        };
        self.layers.iter().filter_map(folder).collect()
    }

    /// The user's own profile with every write turned into a read, so that what it hides stays hidden.
    pub fn read_only_profile(&self) -> Value {
        let (mut filesystem, mut name) = (Map::new(), text(self.get("default_permissions")));
        let mut seen = Vec::new();
        while !name.is_empty() && !name.starts_with(':') && !seen.contains(&name) {
            seen.push(name);
            let parts: Vec<_> = self.layers.iter().map(|layer| &layer["config"]["permissions"][name]).collect();
            parts.iter().for_each(|part| add_missing(&mut filesystem, &part["filesystem"]));
            name = parts.iter().find_map(|part| part["extends"].as_str()).unwrap_or_default();
        }
        // Codex's own profiles can read everything.
        if seen.is_empty() || name.starts_with(':') {
            add_missing(&mut filesystem, &json!({":root": "read"}));
        }
        // A command that the user's rules allow runs outside the sandbox, unless that hides a path. Nobody has this one.
        add_missing(&mut filesystem, &json!({"/.sayso-nothing": "deny"}));
        json!({"filesystem": filesystem})
    }
}

fn is_project(layer: &Value) -> bool {
    layer["name"]["type"] == "project"
}

fn add_missing(entries: &mut Map<String, Value>, weaker: &Value) {
    for (path, access) in weaker.as_object().into_iter().flatten() {
        let own = match access {
            Value::Object(_) => json!({}),
            _ if access == "write" => json!("read"),
            _ => access.clone(),
        };
        if let Value::Object(inner) = entries.entry(path).or_insert(own) {
            add_missing(inner, access);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_read_only_profile_keeps_every_denial_and_no_write() {
        let permissions = json!({
            "mine": {"extends": "base", "filesystem": {":workspace_roots": {"*.env": "deny"}, "/data": "deny"}},
            "base": {"extends": ":workspace", "filesystem": {":workspace_roots": {".": "write"}, "/data": "write"}},
        });
        let layers = json!([{"name": {"type": "user"}, "config": {"permissions": permissions}}]);
        let config =
            Config::new(&json!({"config": {"default_permissions": "mine"}, "layers": layers}), Path::new("/p"));
        let filesystem = json!({
            ":workspace_roots": {"*.env": "deny", ".": "read"}, "/data": "deny", ":root": "read", "/.sayso-nothing": "deny",
        });
        assert_eq!(config.read_only_profile()["filesystem"], filesystem);
    }

    #[test]
    fn a_distrusted_project_sets_nothing() {
        let layers = json!([{"name": {"type": "project"}, "disabledReason": "untrusted", "config": {"approval_policy": "never"}}]);
        for (level, policy) in [("untrusted", None), ("trusted", Some(json!("never")))] {
            let read = json!({"config": {"projects": {"/p": {"trust_level": level}}}, "layers": layers});
            let config = Config::new(&read, Path::new("/p/sub"));
            assert_eq!(config.own_policy(), policy.as_ref());
            assert_eq!(config.projects(Path::new("/p/sub"))["/p/sub"]["trust_level"], level);
        }
    }
}
