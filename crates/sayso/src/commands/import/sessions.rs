//! The project-sessions file: projects, and the Discord channels that are bound to them.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use sayso_discord::{Binding, Id};
use serde_json::{Map, Value};

use super::variables::path_from;
use super::{Plan, install_folder};
use crate::disk::home::real_directory;
use crate::disk::store::Project;

const ROOTS: &str = "discord.roots";
/// The fields of a session that are carried, or hold nothing of the user's.
const FIELDS: [&str; 8] =
    ["name", "slug", "workdir", "mcpContext", "transcriptChannelId", "voiceChannelId", "createdAt", "updatedAt"];

pub fn carry(text: &str, path: &Path, bot: &str, plan: &mut Plan) -> Result<()> {
    let file: Value = serde_json::from_str(text).with_context(|| format!("please correct {}", path.display()))?;
    let (sessions, none) = (file["sessions"].as_object(), Map::new());
    ensure!(sessions.is_some(), "{} has no \"sessions\", so it is not a project-sessions file", path.display());
    let (sessions, channels) = (sessions.unwrap_or(&none), file["channelSessions"].as_object().unwrap_or(&none));
    for (channel, _) in channels.iter().filter(|(_, slug)| !sessions.contains_key(slug.as_str().unwrap_or_default())) {
        plan.leave_out(format!("channel {channel}"), "Its project is not in the file");
    }
    for (slug, session) in sessions {
        let what = format!("project {slug}");
        let name = match project(slug, session, install_folder(path), plan) {
            Ok(name) => name,
            Err(reason) => {
                plan.leave_out(what, reason);
                continue;
            }
        };
        plan.carried.push((what, format!("the project {name}, and its directory in {ROOTS}")));
        for field in session.as_object().into_iter().flat_map(Map::keys).filter(|it| !FIELDS.contains(&it.as_str())) {
            let reason = if field == "sessionFile" { super::left_out::CONVERSATION } else { "sayso has no such field" };
            plan.leave_out(format!("{field} of {slug}"), reason);
        }
        bind_channels(slug, session, channels, Binder { bot, project: &name }, plan);
    }
    Ok(())
}

fn project(slug: &str, session: &Value, root: &Path, plan: &mut Plan) -> Result<String, String> {
    let field = |name: &str| session[name].as_str().map(str::trim).filter(|text| !text.is_empty());
    let workdir = path_from(root, field("workdir").ok_or("It has no workdir")?);
    let directory = real_directory(Some(&workdir)).map_err(|error| format!("{error:#}"))?;
    let (name, roots) =
        (field("name").unwrap_or(slug).to_owned(), plan.joined(ROOTS, [directory.display().to_string()]));
    plan.add_project(Project { name: name.clone(), directory, context: field("mcpContext").map(str::to_owned) })?;
    plan.change(vec![(ROOTS.to_owned(), roots)]).map(|()| name)
}

struct Binder<'a> {
    bot: &'a str,
    project: &'a str,
}

/// VerbalCoding lists voice channels beside text channels. Here one belongs to the text channel that shows its talk.
fn bind_channels(slug: &str, session: &Value, channels: &Map<String, Value>, to: Binder, plan: &mut Plan) {
    let id = |name: &str| serde_json::from_value::<Id>(session[name].clone()).ok();
    let is_free = |id: &Id| channels.get(&id.to_string()).is_none_or(|owner| owner == slug);
    let (transcript, voice) = (id("transcriptChannelId").filter(is_free), id("voiceChannelId").filter(is_free));
    let mut texts: Vec<Id> = transcript.into_iter().collect();
    for (channel, _) in channels.iter().filter(|(_, owner)| *owner == slug) {
        match channel.parse::<Id>() {
            Ok(id) if Some(id) != voice && !texts.contains(&id) => texts.push(id),
            Ok(_) => {}
            Err(reason) => plan.leave_out(format!("channel {channel}"), reason),
        }
    }
    // A voice channel has a text chat of its own.
    texts.extend(voice.filter(|_| texts.is_empty()));
    for (index, channel) in texts.into_iter().enumerate() {
        let (bot, project, voice) = (to.bot.to_owned(), Some(to.project.to_owned()), voice.filter(|_| index == 0));
        match plan.bind(Binding { channel, bot, project, voice }) {
            Ok(()) => plan
                .carried
                .push((format!("channel {channel}"), format!("bound to {} for the bot {}", to.project, to.bot))),
            Err(reason) => plan.leave_out(format!("channel {channel}"), reason),
        }
    }
}
