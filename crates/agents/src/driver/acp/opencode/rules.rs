//! The user's permission rules in OpenCode, and the configuration that makes it ask without overriding them.
//!
//! Each of OpenCode's agents has one list of rules, of which the last that matches wins: its defaults, then our
//! [`CONFIG`], then the user's. Where the user's let a command or an edit through, the list is restated with "ask" in
//! place of "allow". OpenCode still refuses what they deny, and sayso says yes to what they allow.

use regex_lite::Regex;
use serde_json::{Map, Value, json};

use crate::catalog::OPENCODE_CONFIG as CONFIG;
use crate::conversation::Open;
use crate::driver::acp::launch::parse_settings;
use crate::driver::{OwnRule, items, text};

const READ_ONLY: &str = "readonly";
/// The permissions that are always asked, and our keys for them in [`CONFIG`].
const GATED: [(&str, &str); 2] = [("bash", "bash*"), ("edit", "edit*")];
/// What the read-only agent may do, as far as the user's main agent may.
const LOOKING: [&str; 5] = ["read", "grep", "glob", "skill", "external_directory"];
const WEB: [&str; 2] = ["webfetch", "websearch"];

#[derive(Default)]
pub(super) struct Rules {
    agents: Vec<AgentRules>,
}

struct AgentRules {
    name: String,
    /// It is the main agent, or can be a sub-agent.
    can_run: bool,
    rules: Vec<Rule>,
}

struct Rule {
    permission: String,
    pattern: String,
    action: String,
    source: Source,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Default,
    Ours,
    User,
}

/// Ours, on top of the user's own value of the variable that carries it.
pub(super) fn first_config(users: &str, options: &Open) -> Value {
    let mut config = parse_settings(users);
    merge(&mut config, parse_settings(CONFIG));
    for server in &options.mcp_servers {
        for tool in &server.harmless {
            config["agent"][READ_ONLY]["permission"][format!("{}_{tool}", server.name)] = "allow".into();
        }
    }
    config
}

fn set_permission(config: &mut Value, agent: &str, key: &str, value: Value) {
    // Null first, so that the value replaces what is there and does not merge with it.
    for value in [Value::Null, value] {
        merge(config, json!({"agent": {agent: {"permission": {key: value}}}}));
    }
}

fn merge(base: &mut Value, more: Value) {
    match (base, more) {
        (Value::Object(base), Value::Object(more)) => {
            for (key, value) in more {
                merge(base.entry(key).or_insert(Value::Null), value);
            }
        }
        // A bare action is short for that action under `*`.
        (base @ Value::String(_), more @ Value::Object(_)) => {
            *base = json!({"*": base.take()});
            merge(base, more);
        }
        (base, more) => *base = more,
    }
}

impl Rules {
    /// `agents` is the server's list of them, which has the main agent first.
    pub fn new(agents: &Value) -> Self {
        let visible = items(agents).iter().filter(|agent| agent["hidden"] != true || agent["mode"] != "primary");
        let main = visible.clone().position(|agent| agent["mode"] != "subagent");
        let read = |(index, agent): (usize, &Value)| AgentRules {
            name: text(&agent["name"]).to_owned(),
            can_run: Some(index) == main || agent["mode"] != "primary",
            rules: rules_of(agent),
        };
        Self { agents: visible.enumerate().map(read).collect() }
    }

    /// What must be added to `config`, under which these rules were listed. `None` if it will do as it is.
    /// `servers` names the user's MCP servers, whose tools are asked about too.
    pub fn amended(&self, config: &Value, servers: &[&String]) -> Option<Value> {
        let mut amended = config.clone();
        for agent in self.agents.iter().filter(|agent| agent.can_run && agent.name != READ_ONLY) {
            for (permission, key) in GATED {
                let wanted = asking(agent.as_the_user_has(permission));
                if !wanted.iter().eq(&agent.in_force(permission)) {
                    set_permission(&mut amended, &agent.name, key, wanted.into());
                }
            }
            for server in servers {
                let prefix = server.replace(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-', "_") + "_";
                // This hides their rules for single tools from OpenCode, so [`Rules::own_rule`] keeps those.
                if agent.deciding(&prefix, "*").is_some_and(|rule| rule.action == "allow") {
                    set_permission(&mut amended, &agent.name, &format!("{prefix}**"), "ask".into());
                }
            }
        }
        if let Some((main, read_only)) = self.main().zip(self.named(READ_ONLY)) {
            let permissions = &mut amended["agent"][READ_ONLY]["permission"];
            let limits = |rules: Map<String, Value>| Vec::from_iter(rules.into_iter().filter(|rule| rule.1 != "allow"));
            for permission in LOOKING.into_iter().chain(WEB) {
                let theirs = main.as_the_user_has(permission);
                let wanted = if WEB.contains(&permission) { asking(theirs) } else { theirs };
                if limits(wanted.clone()) != limits(read_only.in_force(permission)) {
                    permissions[permission] = wanted.into();
                }
            }
            if main.deciding("task", READ_ONLY).is_some_and(|rule| rule.action != "allow") {
                permissions["task"] = "deny".into();
            }
        }
        (amended != *config).then_some(amended)
    }

    /// What the user's rules say to a request of `agent`'s, or `None` if they deny it. Theirs for the main agent
    /// stand for the read-only one.
    pub fn own_rule(&self, agent: &str, permission: &str, patterns: &[Value]) -> Option<OwnRule> {
        let agent = self.named(agent).filter(|_| agent != READ_ONLY).or(self.main());
        let deciding: Vec<&Rule> =
            patterns.iter().filter_map(|pattern| agent?.deciding(permission, text(pattern))).collect();
        // That OpenCode allows every command and edit by default is not the user's choice.
        let is_gated = GATED.iter().any(|(gated, _)| *gated == permission);
        let allows = |rule: &&Rule| rule.action == "allow" && (rule.source == Source::User || !is_gated);
        if deciding.iter().any(|rule| rule.action == "deny") {
            None
        } else if deciding.iter().any(|rule| rule.action == "ask" && rule.pattern != "*") {
            Some(OwnRule::Asked)
        } else if !deciding.is_empty() && deciding.iter().all(allows) {
            Some(OwnRule::Allowed)
        } else {
            Some(OwnRule::Unset)
        }
    }

    fn main(&self) -> Option<&AgentRules> {
        self.agents.first()
    }

    fn named(&self, name: &str) -> Option<&AgentRules> {
        self.agents.iter().find(|agent| agent.name == name)
    }
}

fn rules_of(agent: &Value) -> Vec<Rule> {
    let mut past_ours = false;
    let read = |rule: &Value| {
        let [permission, pattern, action] = ["permission", "pattern", "action"].map(|key| text(&rule[key]).to_owned());
        let is_ours = GATED.iter().any(|(_, key)| *key == permission);
        past_ours |= is_ours;
        let source = if is_ours {
            Source::Ours
        } else if past_ours {
            Source::User
        } else {
            Source::Default
        };
        Rule { permission, pattern, action, source }
    };
    items(&agent["permission"]).iter().map(read).collect()
}

impl AgentRules {
    fn deciding(&self, permission: &str, subject: &str) -> Option<&Rule> {
        self.about(permission).rfind(|rule| rule.source != Source::Ours && fits(&rule.pattern, subject))
    }

    fn in_force(&self, permission: &str) -> Map<String, Value> {
        by_pattern(self.about(permission))
    }

    fn as_the_user_has(&self, permission: &str) -> Map<String, Value> {
        by_pattern(self.about(permission).filter(|rule| rule.source != Source::Ours))
    }

    fn about(&self, permission: &str) -> impl DoubleEndedIterator<Item = &Rule> {
        self.rules.iter().filter(move |rule| fits(&rule.permission, permission))
    }
}

/// Rules as the configuration writes them, in order, without those that a later one overrides.
fn by_pattern<'a>(rules: impl Iterator<Item = &'a Rule>) -> Map<String, Value> {
    let mut actions = Map::new();
    for rule in rules {
        actions.retain(|pattern, _| rule.pattern != "*" && *pattern != rule.pattern);
        actions.insert(rule.pattern.clone(), rule.action.as_str().into());
    }
    actions
}

fn asking(mut actions: Map<String, Value>) -> Map<String, Value> {
    for action in actions.values_mut().filter(|action| **action == "allow") {
        *action = "ask".into();
    }
    actions
}

/// OpenCode's wildcards: `*`, `?`, and a closing ` *` that may also stand for nothing.
fn fits(pattern: &str, subject: &str) -> bool {
    if pattern == "*" || !pattern.contains(['*', '?']) {
        return pattern == "*" || pattern == subject;
    }
    let (body, rest) = pattern.strip_suffix(" *").map_or((pattern, ""), |body| (body, "( .*)?"));
    let body = regex_lite::escape(body).replace(r"\*", ".*").replace(r"\?", ".");
    Regex::new(&format!("(?s)^{body}{rest}$")).is_ok_and(|pattern| pattern.is_match(subject))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// OpenCode's list of agents, for a user whose own rules are `permission pattern action`.
    fn listed(users: &[&str]) -> Rules {
        let rule = |line: &&str| {
            let (permission, rest) = line.split_once(' ').unwrap();
            let (pattern, action) = rest.rsplit_once(' ').unwrap();
            json!({"permission": permission, "pattern": pattern, "action": action})
        };
        let shared = [&["* * allow", "read *.env ask", "edit* * ask", "bash* * ask"], users].concat();
        let read_only = ["* * deny", "read * allow", "read *.env ask", "grep * allow", "glob * allow", "skill * allow"];
        let read_only =
            [&shared[..], &read_only, &["external_directory * allow", "webfetch * ask", "websearch * ask"]].concat();
        let agent = |name, mode, rules: &[&str]| json!({"name": name, "mode": mode, "permission": Vec::from_iter(rules.iter().map(rule))});
        Rules::new(&json!([agent("build", "primary", &shared), agent(READ_ONLY, "all", &read_only)]))
    }

    #[test]
    fn the_configuration_is_amended_only_for_rules_that_need_it() {
        let config = first_config("", &Open::default());
        assert_eq!(listed(&["bash git push * deny"]).amended(&config, &[]), None);

        let amended =
            listed(&["bash git * allow", "bash git push * deny", "read secret deny"]).amended(&config, &[]).unwrap();
        let [commands, reading] =
            [&amended["agent"]["build"]["permission"]["bash*"], &amended["agent"][READ_ONLY]["permission"]["read"]];
        assert_eq!(commands.to_string(), r#"{"*":"ask","git *":"ask","git push *":"deny"}"#);
        assert_eq!(reading.to_string(), r#"{"*":"allow","*.env":"ask","secret":"deny"}"#);
    }

    #[test]
    fn a_request_is_allowed_only_if_the_user_allows_all_of_it() {
        let rules = listed(&["bash git * allow", "bash git push * ask"]);
        let cases = [
            ("bash", json!(["git", "git add ."]), OwnRule::Allowed),
            ("bash", json!(["git add .", "make"]), OwnRule::Unset),
            ("bash", json!(["gitk"]), OwnRule::Unset),
            ("bash", json!(["git add .", "git push"]), OwnRule::Asked),
            ("edit", json!(["a.rs"]), OwnRule::Unset),
            ("read", json!(["prod.env"]), OwnRule::Asked),
        ];
        for (permission, patterns, own_rule) in cases {
            assert_eq!(rules.own_rule("build", permission, items(&patterns)), Some(own_rule), "{patterns}");
        }
    }

    #[test]
    fn the_tools_of_a_server_are_asked_about_and_keep_their_own_rules() {
        let rules = listed(&["my_db_drop * deny", "closed_* * deny"]);
        let amended = rules.amended(&json!({}), &[&"my.db".into(), &"closed".into()]).unwrap();
        assert_eq!(amended["agent"]["build"], json!({"permission": {"my_db_**": "ask"}}));
        let own_rule = |tool| rules.own_rule("build", tool, &[json!("*")]);
        assert_eq!([own_rule("my_db_query"), own_rule("my_db_drop")], [Some(OwnRule::Allowed), None]);
    }
}
