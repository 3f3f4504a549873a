//! Turns VerbalCoding's settings into ours. Nothing is written here: the result is a [`Plan`].

mod agents;
mod command;
mod discord;
mod engines;
mod env_file;
mod general;
mod left_out;
mod plan;
mod sessions;
mod variables;
mod voices;

use std::path::Path;

use anyhow::{Context, Result, ensure};

pub use self::command::run;
pub use plan::Plan;

use crate::disk::home::Home;
use crate::disk::whole_file;
use variables::Variables;

const MAX_BYTES: usize = 1 << 20;
/// The bot of a `.env`, which is also the one that `sayso setup discord` makes.
const MAIN_BOT: &str = "main";

/// A `.env`, an instance file or a project-sessions file, whatever it is called.
pub fn from_file(home: &Home, path: &Path) -> Result<Plan> {
    let text = whole_file::read(path, MAX_BYTES)?.with_context(|| format!("there is no file {}", path.display()))?;
    let path = std::path::absolute(path)?;
    let mut plan = Plan::new(home)?;
    if text.trim_start().starts_with(['{', '[']) || path.extension().is_some_and(|it| it == "json") {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let bot = stem.strip_prefix("project-sessions.").map_or(MAIN_BOT.to_owned(), table_name);
        sessions::carry(&text, &path, &bot, &mut plan)?;
        return Ok(plan);
    }
    let file = env_file::parse(&text).with_context(|| format!("please correct {}", path.display()))?;
    for line in file.stray_lines {
        plan.leave_out(format!("line {line}"), "It is not NAME=value");
    }
    let is_instance = path.parent().is_some_and(|folder| folder.ends_with("instances"));
    let instance = path.file_stem().filter(|_| is_instance).map(|stem| stem.to_string_lossy().into_owned());
    let variables = Variables::new(file.pairs, install_folder(&path), true);
    carry(variables, instance, plan).with_context(|| format!("cannot import {}", path.display()))
}

/// Keys stay where they are.
pub fn from_environment(home: &Home) -> Result<Plan> {
    let pairs =
        std::env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
    carry(Variables::new(pairs, &std::env::current_dir()?, false), None, Plan::new(home)?)
}

fn carry(mut variables: Variables, instance: Option<String>, mut plan: Plan) -> Result<Plan> {
    let named = variables.take(&["INSTANCE_NAME", "VERBALCODING_INSTANCE_NAME"]);
    let instance = named.as_ref().map(|name| name.value.clone()).or(instance).map(|name| table_name(&name));
    let (variables, plan_ref) = (&mut variables, &mut plan);
    if let Some((named, instance)) = named.zip(instance.as_ref()) {
        plan_ref.mention(&named, format!("the bot {instance}"));
    }
    agents::carry(variables, instance.as_deref(), plan_ref);
    general::carry(variables, instance.is_some(), plan_ref);
    voices::carry(variables, instance.is_some(), plan_ref);
    discord::carry(variables, instance.as_deref(), plan_ref);
    ensure!(variables.list_the_rest(plan_ref), "none of VerbalCoding's variables is set there");
    Ok(plan)
}

/// Where VerbalCoding's relative paths start.
fn install_folder(file: &Path) -> &Path {
    let folder = file.parent().unwrap_or(file);
    let is_inner = folder.ends_with("instances") || folder.ends_with("config");
    folder.parent().filter(|_| is_inner).unwrap_or(folder)
}

fn table_name(name: &str) -> String {
    name.to_lowercase().replace(|letter: char| !letter.is_alphanumeric() && letter != '_', "-")
}
