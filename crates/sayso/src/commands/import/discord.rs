//! The bot: its token, who may speak to it, its channels and its directory.

use sayso_discord::Id;

use super::variables::{Variables, path_value};
use super::{MAIN_BOT, MAX_BYTES, Plan, sessions};
use crate::disk::home::real_directory;
use crate::disk::store::Project;
use crate::disk::whole_file;

const TOKEN_NAMES: [&str; 2] = ["DISCORD_BOT_TOKEN", "DISCORD_TOKEN"];
const USUAL_CHANNELS: [&str; 3] = ["일반", "General", "general"];
const USUAL_SESSIONS: &str = "config/project-sessions.json";
const ALLOWED: &str = "discord.allowed_users";

pub fn carry(variables: &mut Variables, instance: Option<&str>, plan: &mut Plan) {
    let bot = instance.unwrap_or(MAIN_BOT);
    let key = |name| format!("discord.bots.{bot}.{name}");
    if let Some(users) = variables.take(&["DISCORD_ALLOWED_USERS"]) {
        let ids = users.items().into_iter().flat_map(str::split_whitespace).map(|id| id.parse::<Id>());
        let ids: Result<Vec<_>, _> = ids.map(|id| id.map(|id| id.to_string())).collect();
        plan.set(&users, ALLOWED, ids.map(|ids| plan.joined(ALLOWED, ids)));
        if instance.is_some() {
            plan.note(format!("All bots share {ALLOWED}, so whoever could speak to one can now speak to each."));
        }
    }
    if let Some(channels) = variables.take(&["AUTO_JOIN_VOICE_CHANNELS"]) {
        match channels.items()[..] {
            [first, ref others @ ..] if channels.items() != USUAL_CHANNELS => {
                plan.set_together(
                    &channels,
                    Ok(vec![(key("voice_channel"), first.into()), (key("follow"), true.into())]),
                );
                if !others.is_empty() {
                    let reason =
                        format!("A bot waits in one channel, and follows you to others: {}", others.join(", "));
                    plan.leave_out(format!("{} in part", channels.name), reason);
                }
            }
            _ => {
                plan.leave_out(&channels.name, "These are the usual guesses. The bot joins the channel that you are in")
            }
        }
    }
    if let Some(channel) = variables.take(&["TRANSCRIPT_CHANNEL_ID"]) {
        plan.set(&channel, &key("text_channel"), channel.value.parse::<Id>().map(|id| id.to_string().into()));
    }
    workdir(variables, instance, &key("directory"), plan);
    token(variables, instance, bot, plan);
    if plan.setting("discord.bots").is_some() && plan.setting(ALLOWED).is_none() {
        plan.note("Discord will not start until someone is allowed to speak to the bot. Run: sayso setup discord");
    }
    project_sessions(variables, instance.is_some(), bot, plan);
}

fn token(variables: &mut Variables, instance: Option<&str>, bot: &str, plan: &mut Plan) {
    let key = format!("discord.bots.{bot}.token_env");
    let own_name = instance.map_or(TOKEN_NAMES[0].to_owned(), |instance| {
        // A variable's name is ASCII, and an instance's need not be.
        let spelled = instance.chars().map(|it| match it {
            '-' => "_".to_owned(),
            _ if it.is_ascii() => it.to_ascii_uppercase().to_string(),
            _ => format!("{:X}", u32::from(it)),
        });
        format!("{}_{}", TOKEN_NAMES[0], spelled.collect::<String>())
    });
    let name = match variables.take(&TOKEN_NAMES) {
        Some(token) => {
            let name = if variables.is_file { own_name } else { token.name.clone() };
            plan.keep_key(&token, &name, variables.is_file);
            name
        }
        None if plan.setting(&format!("discord.bots.{bot}")).is_none() || plan.setting(&key).is_some() => return,
        // It may be exported from a shell's profile.
        None => {
            let exported = TOKEN_NAMES.into_iter().find(|name| instance.is_none() && std::env::var_os(name).is_some());
            let name = exported.map_or(own_name, str::to_owned);
            plan.note(format!(
                "The file holds no Discord token, so the bot {bot} looks for {name} in the environment."
            ));
            name
        }
    };
    plan.change(vec![(key.clone(), name.into())]).unwrap_or_else(|reason| plan.leave_out(key, reason));
}

fn workdir(variables: &mut Variables, instance: Option<&str>, key: &str, plan: &mut Plan) {
    let context = variables.take(&["AGENT_PROJECT_CONTEXT", "HERMES_PROJECT_CONTEXT"]);
    let mut directory = None;
    if let Some(workdir) = variables.take(&["AGENT_WORKDIR", "AGENT_CWD", "HERMES_WORKDIR"]) {
        let found = real_directory(Some(&variables.path(&workdir.value))).map_err(|error| format!("{error:#}"));
        plan.set(&workdir, key, found.clone().map(|directory| path_value(&directory)));
        directory = found.ok();
    }
    let Some(context) = context else { return };
    let Some(directory) = directory else {
        return plan
            .leave_out(&context.name, "It has no directory. Use: sayso project add NAME DIRECTORY --context TEXT");
    };
    let name = instance.map_or(directory.file_name().unwrap_or_default().to_string_lossy(), Into::into).into_owned();
    match plan.add_project(Project { name: name.clone(), directory, context: Some(context.value.clone()) }) {
        Ok(()) => plan.mention(&context, format!("the project {name}")),
        Err(reason) => plan.leave_out(&context.name, reason),
    }
}

fn project_sessions(variables: &mut Variables, is_instance: bool, bot: &str, plan: &mut Plan) {
    let usual = variables.usual(USUAL_SESSIONS).filter(|_| !is_instance && variables.path(USUAL_SESSIONS).exists());
    let Some(file) = variables.take(&["PROJECT_SESSIONS_FILE"]).or(usual) else { return };
    let path = variables.path(&file.value);
    let read = whole_file::read(&path, MAX_BYTES);
    match read.and_then(|text| text.map(|text| sessions::carry(&text, &path, bot, plan)).transpose()) {
        Ok(Some(())) => plan.mention(&file, "its projects and channels"),
        Ok(None) => plan.leave_out(&file.name, format!("There is no file {}", path.display())),
        Err(error) => plan.leave_out(&file.name, format!("{error:#}")),
    }
}
