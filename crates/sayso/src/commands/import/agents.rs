//! The default agent, and the commands that start each.

use sayso_core::secrets::redact;
use toml_edit::Value;

use super::Plan;
use super::variables::{Variable, Variables, path_value};

const CUSTOM: &str = "custom";

/// Our name for it, its program, and the words with which VerbalCoding had it answer once and exit.
const AGENTS: [(&str, &str, &str); 8] = [
    ("hermes", "hermes", "chat -Q -q"),
    ("claude", "claude", "-p --print"),
    ("codex", "codex", "exec"),
    ("gemini", "gemini", "-p --prompt"),
    ("opencode", "opencode", "run"),
    ("openclaw", "openclaw", "run"),
    ("aider", "aider", "--no-pretty --yes-always --message"),
    ("cursor", "cursor-agent", "--print --prompt -p"),
];

pub fn carry(variables: &mut Variables, instance: Option<&str>, plan: &mut Plan) {
    let backend = variables.take(&["AGENT_BACKEND", "AGENT_PROVIDER"]);
    // An instance took what it did not set from `.env`.
    let inherited = plan.setting("agent").and_then(|agent| agent.as_str()).filter(|_| instance.is_some());
    let written = backend.as_ref().map(|backend| backend.value.as_str()).or(inherited).map(str::to_lowercase);
    let chosen = written.as_deref().map_or("hermes", |name| name.trim_end_matches("-code").trim_end_matches("-cli"));
    // Each instance could have a script of its own.
    let custom = instance.filter(|_| variables.peek("AGENT_COMMAND").is_some()).map(|it| format!("{CUSTOM}-{it}"));
    let custom = custom.as_deref().unwrap_or(CUSTOM);
    let chosen = if chosen == CUSTOM { custom } else { chosen };
    for name in AGENTS.map(|(name, ..)| name).into_iter().chain([custom]) {
        let own = (name != custom).then(|| format!("{}_COMMAND", name.to_uppercase()));
        let aliases: Vec<_> = (name == chosen).then(|| "AGENT_COMMAND".to_owned()).into_iter().chain(own).collect();
        if let Some(command) = variables.take(&aliases) {
            let changes = variables.command(&command.value).map(|words| replace(name, words, &command, plan));
            match changes {
                Ok(changes) if changes.is_empty() => plan.mention(&command, "replaced by sayso's own way to run it"),
                changes => drop(plan.set_together(&command, changes)),
            }
        }
    }
    if instance.is_some() && plan.setting("agent").is_some_and(|agent| agent.as_str() != Some(chosen)) {
        if let Some(backend) = &backend {
            plan.leave_out(&backend.name, "The default agent is that of every bot");
        }
        plan.note(format!("This instance had an agent of its own. In its channel, type once: /switch {chosen}"));
    } else if let Some(backend) = &backend {
        plan.set(backend, "agent", Ok(chosen.into()));
    } else if instance.is_none() && plan.setting("agent").is_none() {
        plan.note("No agent was set. VerbalCoding then used Hermes; for that, set agent = \"hermes\".");
    }
    // An instance's label names the bot, and not the agent.
    if instance.is_none()
        && let Some(label) = variables.take(&["AGENT_LABEL"])
    {
        plan.set(&label, &format!("agents.{}.label", super::table_name(chosen)), Ok((&label.value).into()));
    }
    if let Some(profile) = variables.take(&["HERMES_HOME"]) {
        let (folder, agent) = (path_value(&variables.path(&profile.value)), instance.map(|it| format!("hermes-{it}")));
        let key = |name| format!("agents.{}.{name}", agent.as_deref().unwrap_or("hermes"));
        let mut changes = vec![(key("env.HERMES_HOME"), folder)];
        if let Some(agent) = &agent {
            changes
                .splice(..0, [(key("protocol"), "acp".into()), (key("command"), Value::from_iter(["hermes", "acp"]))]);
            plan.note(format!(
                "This instance's Hermes profile is an agent of its own. In its channel, type once: /switch {agent}"
            ));
        }
        plan.set_together(&profile, Ok(changes));
    }
}

/// Whether the word is the agent's program, or its package as `npx` takes it.
fn starts(name: &str, program: &str, word: &str) -> bool {
    let file = word.rsplit('/').next().and_then(|last| last.split('@').next()).unwrap_or(word);
    let is_package = file.strip_prefix(name).is_some_and(|rest| ["-code", "-cli", "-ai"].contains(&rest));
    file == program || is_package || (name, file) == ("cursor", "agent")
}

/// The settings that run the same program today. None are needed for the usual one.
fn replace(name: &str, mut words: Vec<String>, from: &Variable, plan: &mut Plan) -> Vec<(String, Value)> {
    let key = |setting| format!("agents.{name}.{setting}");
    let known = AGENTS.into_iter().find(|(known, ..)| *known == name).and_then(|(_, program, one_shot)| {
        Some((words.iter().rposition(|word| starts(name, program, word))?, program, one_shot))
    });
    let Some((position, program, one_shot)) = known else {
        plan.note(format!("{} runs once for each turn, as before, so it cannot ask for your permission.", from.name));
        words.push("{prompt}".into());
        return vec![(key("protocol"), "command".into()), (key("command"), Value::from_iter(words))];
    };
    let (mut changes, mut dropped) = (Vec::new(), Vec::new());
    let mut flags = words.split_off(position + 1).into_iter();
    while let Some(flag) = flags.next() {
        if let Some(model) = flag.strip_prefix("--model=") {
            changes.push((key("model"), model.into()));
        } else if ["--model", "-m"].contains(&flag.as_str()) {
            changes.extend(flags.next().map(|model| (key("model"), model.into())));
        } else if name == "hermes" && ["--profile", "-p"].contains(&flag.as_str()) {
            words.extend(std::iter::once(flag).chain(flags.next()));
        } else if flag == "--output-last-message" {
            flags.next();
        } else if !one_shot.split(' ').any(|usual| usual == flag) {
            dropped.push(flag);
        }
    }
    if !dropped.is_empty() {
        let reason = format!("sayso keeps the agent running and asks you first, so it drops: {}", dropped.join(" "));
        plan.leave_out(format!("{} in part", from.name), redact(&reason));
    }
    changes.extend((words != [program]).then(|| (key("command"), Value::from_iter(words))));
    changes
}
