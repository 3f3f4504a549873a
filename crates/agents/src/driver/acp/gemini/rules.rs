//! Reads the user's own Gemini settings and policies.
//!
//! Gemini would do something destructive unasked if a rule allowed it. So the rules for commands and edits are
//! restated with "ask" in place of "allow", and sayso says yes wherever the user has.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use regex_lite::Regex;
use sayso_core::agent::Action;
use serde_json::{Value, json};

use crate::conversation::Open;
use crate::driver::acp::launch::{expanded, flag_value, path_in, read_settings};
use crate::driver::{Context, OwnRule, count, items, text};
use crate::guard::only_reads;

pub(super) const SHELL: &str = "run_shell_command";
pub(super) const EDITS: [&str; 2] = ["write_file", "replace"];
const SYSTEM_FOLDER: &str =
    if cfg!(target_os = "macos") { "/Library/Application Support/GeminiCli" } else { "/etc/gemini-cli" };

/// The lists under `tools` in the settings, with the decision and the priority that Gemini gives to each.
const TOOL_LISTS: [(&str, &str, u64); 4] = [
    ("exclude", "deny", 400),
    ("confirmationRequired", "ask_user", 350),
    ("allowed", "allow", 300),
    ("core", "allow", 250),
];
/// Leaves room above for our own rules.
const TOP_PRIORITY: u64 = 997;

#[derive(Default)]
pub(super) struct UserRules {
    /// In the form of a policy file, each for one tool, the highest priority first.
    rules: Vec<Value>,
    /// Those that can do more than read, and that a rule may let run.
    pub sub_agents: BTreeSet<String>,
    pub admin_policies: Vec<PathBuf>,
    pub has_sandbox: bool,
    pub has_tool_hooks: bool,
}

impl UserRules {
    pub fn read(context: &Context) -> Self {
        let (agent, project) = (&context.agent, &context.options.directory);
        let home = path_in(agent, "GEMINI_CLI_HOME").unwrap_or_else(|| expanded(agent, "~"));
        let folders = [project.join(".gemini"), home.join(".gemini")];
        let system =
            path_in(agent, "GEMINI_CLI_SYSTEM_SETTINGS_PATH").unwrap_or(Path::new(SYSTEM_FOLDER).join("settings.json"));
        let defaults =
            path_in(agent, "GEMINI_CLI_SYSTEM_DEFAULTS_PATH").unwrap_or(system.with_file_name("system-defaults.json"));
        let layers = [system, folders[0].join("settings.json"), folders[1].join("settings.json"), defaults]
            .map(|file| read_settings(&file));
        let list = |pointer: &str| -> Vec<&str> {
            layers.iter().filter_map(|layer| layer.pointer(pointer)).flat_map(items).map(text).collect()
        };
        let paths = |names: Vec<&str>| -> Vec<PathBuf> {
            names.iter().map(|name| project.join(expanded(agent, name))).collect()
        };

        let admin_policies = paths(list("/adminPolicyPaths"));
        let mut policies =
            paths(flag_value(agent, "--policy").map_or_else(|| list("/policyPaths"), |flag| flag.split(',').collect()));
        if policies.is_empty() {
            policies.push(folders[1].join("policies"));
        }
        let mut rules: Vec<Value> = policies.iter().flat_map(|path| rules_in(path)).collect();
        for (name, decision, priority) in TOOL_LISTS {
            rules.extend(listed_rules(&list(&format!("/tools/{name}")), decision, priority));
        }

        let allowed_tools =
            rules.iter().filter(|rule| rule["decision"] == "allow").flat_map(|rule| strings(&rule["toolName"]));
        let defined = folders.iter().flat_map(|folder| files_in(&folder.join("agents"), "md"));
        let defined = defined.filter_map(|file| Some(file.file_stem()?.to_str()?.to_owned()));
        let sub_agents = allowed_tools
            .chain(["generalist"])
            .map(str::to_owned)
            .chain(defined)
            .filter(|name| !name.is_empty())
            .collect();

        let mut rules: Vec<Value> = [SHELL].into_iter().chain(EDITS).flat_map(|tool| rules_for(tool, &rules)).collect();
        rules.sort_by_key(|rule| (std::cmp::Reverse(count(&rule["priority"])), rule["decision"] == "allow"));
        Self {
            // Restated, the user's rules would rank with an administrator's.
            rules: if admin_policies.is_empty() { rules } else { Vec::new() },
            sub_agents,
            admin_policies,
            has_sandbox: layers.iter().find_map(|layer| layer["security"]["toolSandboxing"].as_bool()) == Some(true),
            has_tool_hooks: !list("/hooks/BeforeTool").is_empty(),
        }
    }

    pub fn restated(&self) -> Vec<Value> {
        let restated = |rule: &Value| {
            let mut rule = rule.clone();
            rule["priority"] = count(&rule["priority"]).min(TOP_PRIORITY).into();
            // ACP does not give an edit's arguments, so only Gemini can match a pattern against them.
            if rule["decision"] == "allow" && (rule["toolName"] == SHELL || !has_pattern(&rule)) {
                rule["decision"] = "ask_user".into();
            }
            rule
        };
        self.rules.iter().map(restated).collect()
    }

    /// `tool` is the name of the one that asks.
    pub fn own_rule(&self, tool: &str, action: &Action, options: &Open) -> OwnRule {
        let mut rules = self.rules.iter().filter(|rule| rule["toolName"] == tool && is_in_force(rule));
        match action {
            Action::Command { command, directory } => self.own_rule_for_line(command, directory, options),
            // A pattern that asks may be what has matched.
            _ => match rules.find(|rule| !has_pattern(rule) || rule["decision"] == "ask_user") {
                Some(rule) if rule["decision"] == "allow" => OwnRule::Allowed,
                Some(_) => OwnRule::Asked,
                None => OwnRule::Unset,
            },
        }
    }

    /// A line is allowed if each of its commands is, or only reads.
    fn own_rule_for_line(&self, line: &str, directory: &Option<PathBuf>, options: &Open) -> OwnRule {
        let Some(commands) = simple_commands(line) else { return OwnRule::Unset };
        let (mut allowed, mut unset) =
            (false, directory.as_ref().is_some_and(|it| !it.starts_with(&options.directory)));
        for (command, redirects) in commands {
            let alone = Action::Command { command: command.to_owned(), directory: directory.clone() };
            match self.rules.iter().find(|rule| rule["toolName"] == SHELL && is_in_force(rule) && covers(rule, command))
            {
                Some(rule) if rule["decision"] != "allow" && has_pattern(rule) => return OwnRule::Asked,
                Some(rule) if rule["decision"] == "allow" && (!redirects || rule["allowRedirection"] == true) => {
                    allowed = true
                }
                _ => unset |= !only_reads(&alone, options),
            }
        }
        if allowed && !unset { OwnRule::Allowed } else { OwnRule::Unset }
    }
}

/// `path` is a policy file, or a folder of them.
fn rules_in(path: &Path) -> Vec<Value> {
    let files = if path.is_dir() { files_in(path, "toml") } else { vec![path.to_owned()] };
    let parse = |file| toml_edit::de::from_str::<Value>(&std::fs::read_to_string(file).ok()?).ok();
    let rules = files.iter().filter_map(parse).flat_map(|policy| items(&policy["rule"]).to_vec());
    rules
        .filter(|rule| rule["priority"].is_u64() && ["allow", "ask_user", "deny"].contains(&text(&rule["decision"])))
        .collect()
}

fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| path.extension().is_some_and(|it| it == extension)).collect()
}

/// An entry is a tool, or `run_shell_command(PREFIX)`. To allow only some commands that way denies the rest.
fn listed_rules(entries: &[&str], decision: &str, priority: u64) -> Vec<Value> {
    let mut rules = Vec::new();
    for entry in entries {
        let (tool, prefix) = entry.strip_suffix(')').and_then(|it| it.split_once('(')).unwrap_or((entry, ""));
        let tool = if tool == "ShellTool" { SHELL } else { tool };
        let mut rule = json!({"toolName": tool, "decision": decision, "priority": priority});
        if tool == SHELL && !prefix.is_empty() {
            rule["commandPrefix"] = prefix.into();
            if decision == "allow" {
                rules.push(json!({"toolName": SHELL, "decision": "deny", "priority": priority - 10}));
            }
        }
        rules.push(rule);
    }
    rules
}

fn strings(value: &Value) -> impl Iterator<Item = &str> {
    value.as_str().into_iter().chain(items(value).iter().map(text))
}

/// Those that cover the tool, each narrowed to it.
fn rules_for(tool: &str, rules: &[Value]) -> Vec<Value> {
    let is_for_servers = |rule: &Value| !rule["mcpName"].is_null() || !rule["toolAnnotations"].is_null();
    let names_it = |rule: &Value| strings(&rule["toolName"]).any(|name| [tool, "*"].contains(&name));
    let mut rules: Vec<Value> = rules.iter().filter(|rule| names_it(rule) && !is_for_servers(rule)).cloned().collect();
    for rule in &mut rules {
        rule["toolName"] = tool.into();
    }
    rules
}

/// For the main agent, in the mode in which it asks.
fn is_in_force(rule: &Value) -> bool {
    let modes = items(&rule["modes"]);
    rule["subagent"].is_null()
        && rule["interactive"] != false
        && (modes.is_empty() || modes.contains(&"default".into()))
}

fn has_pattern(rule: &Value) -> bool {
    ["commandPrefix", "commandRegex", "argsPattern"].iter().any(|key| !rule[key].is_null())
}

fn covers(rule: &Value, command: &str) -> bool {
    // Gemini matches its patterns against the arguments as JSON, with a zero byte around each.
    let arguments = format!("{{\0\"command\":{}\0}}", json!(command));
    let matches = |pattern: &str| Regex::new(pattern).is_ok_and(|pattern| pattern.is_match(&arguments));
    let opens = |prefix| {
        command.strip_prefix(prefix).is_some_and(|rest| rest.is_empty() || rest.starts_with(char::is_whitespace))
    };
    match (&rule["commandPrefix"], rule["commandRegex"].as_str(), rule["argsPattern"].as_str()) {
        (Value::Null, Some(pattern), _) => matches(&format!("\\x00\"command\":\"(?:{pattern})")),
        (Value::Null, None, pattern) => pattern.is_none_or(matches),
        (prefixes, ..) => strings(prefixes).any(opens),
    }
}

/// The commands of a line, each with whether it redirects. `None` if the line hides one inside another.
fn simple_commands(line: &str) -> Option<Vec<(&str, bool)>> {
    let (mut commands, mut start, mut quote, mut redirects) = (Vec::new(), 0, None, false);
    let mut letters = line.char_indices();
    while let Some((index, letter)) = letters.next() {
        match (quote, letter) {
            (Some(open), _) if letter == open => quote = None,
            (Some('\''), _) => {}
            (_, '\\') => drop(letters.next()),
            (_, '`') | (None, '(' | '#') => return None,
            (_, '$') if line[index + 1..].starts_with(['(', '\'']) => return None,
            (None, '\'' | '"') => quote = Some(letter),
            (None, '<' | '>') => redirects = true,
            (None, '&') if line[..index].ends_with(['<', '>']) => {}
            (None, ';' | '&' | '|' | '\n') => {
                commands.push((line[start..index].trim(), std::mem::take(&mut redirects)));
                start = index + 1;
            }
            _ => {}
        }
    }
    commands.push((line[start..].trim(), redirects));
    commands.retain(|(command, _)| !command.is_empty());
    quote.is_none().then_some(commands)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_allowed_only_if_all_of_it_is() {
        let rules = [
            json!({"toolName": SHELL, "commandPrefix": "git push", "decision": "ask_user"}),
            json!({"toolName": SHELL, "commandPrefix": ["git", "npm test"], "decision": "allow"}),
            json!({"toolName": SHELL, "commandRegex": "make \\w+\"", "decision": "allow", "allowRedirection": true}),
            json!({"toolName": SHELL, "commandPrefix": "cargo", "decision": "allow", "modes": ["yolo"]}),
        ];
        let rules = UserRules { rules: rules.into(), ..UserRules::default() };
        let options = Open { directory: "/project".into(), ..Open::default() };
        let cases = [
            ("git commit -m 'a; b' && npm test | wc -l", OwnRule::Allowed),
            ("make all", OwnRule::Allowed),
            ("git add . && git push", OwnRule::Asked),
            ("gitk", OwnRule::Unset),
            ("make all install", OwnRule::Unset),
            ("cargo build", OwnRule::Unset),
            ("npm test; touch a", OwnRule::Unset),
            ("npm test > log", OwnRule::Unset),
            ("git commit -m \"$(touch a)\"", OwnRule::Unset),
            ("npm test # '\ntouch a # '", OwnRule::Unset),
        ];
        for (line, own_rule) in cases {
            assert_eq!(rules.own_rule_for_line(line, &None, &options), own_rule, "{line}");
        }
    }
}
