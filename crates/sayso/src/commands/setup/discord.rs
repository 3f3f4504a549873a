//! `sayso setup discord`: from a token to a bot that is ready for `sayso serve`.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use sayso_discord::{Application, ChannelInfo, Error, Id, Named, Rest};
use toml_edit::{Array, Value};

use crate::console::print;
use crate::disk::credentials;
use crate::disk::home::{Home, real_directory};
use crate::disk::settings::{self, Bot, Settings};
use crate::front::discord::{bare_token, check_certificates};
use crate::front::terminal::prompt::{ask, ask_or, ask_unseen};

const CREATE: &str = "1. Token
   Create an application at https://discord.com/developers/applications. On its Bot page,
   turn on Message Content Intent, and choose Reset Token.";

/// Each answer that is left empty keeps what is set already.
pub async fn run(home: &Home, name: &str) -> Result<()> {
    let is_plain = !name.is_empty() && name.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it));
    ensure!(is_plain, "--bot {name:?} is not a usable name: use letters, digits, - and _");
    check_certificates()?;
    let discord = Settings::load(home)?.discord;
    let bot = discord.bots.get(name).cloned().unwrap_or_else(|| {
        let own = format!("{}_{}", Bot::USUAL_TOKEN, name.to_uppercase().replace('-', "_"));
        if name == Bot::USUAL_NAME { Bot::default() } else { Bot { token_env: own, ..Bot::default() } }
    });

    let (rest, application) = token(home, &discord, name, &bot.token_env).await?;
    let servers = invitation(&rest, &application).await?;
    let users = users(&rest, &application, discord.allowed_users.iter().copied().collect()).await?;

    let mut channels = Vec::new();
    for server in &servers {
        channels.extend(rest.channels(server.id).await?.into_iter().map(|channel| (server, channel)));
    }
    let of_kind = |is_kind: fn(&ChannelInfo) -> bool| channels.iter().filter(|it| is_kind(&it.1)).collect::<Vec<_>>();
    print("\n4. Channels")?;
    let voice = channel(&of_kind(ChannelInfo::is_voice), "None: follow me", "Voice channel", bot.voice_channel)?;
    let text = channel(&of_kind(ChannelInfo::is_text), "The voice channel's chat", "Text channel", bot.text_channel)?;

    print("\n5. Folders")?;
    let here = bot.directory.map_or_else(|| real_directory(None), Ok)?;
    let directory = folder("The project that it works on at first", &here)?;
    let mut roots: Vec<_> = discord.roots.iter().map(|root| root.display().to_string()).collect();
    if roots.is_empty() {
        roots.push(folder("The folder under which others may be chosen from Discord", Path::new(&directory))?);
    }

    let of_bot =
        [("token_env", bot.token_env), ("voice_channel", voice), ("text_channel", text), ("directory", directory)]
            .map(|(key, value)| (format!("discord.bots.{name}.{key}"), Value::from(value)));
    let mut changes = vec![("discord.allowed_users", Array::from_iter(users.iter().map(Id::to_string)).into())];
    changes.extend(discord.roots.is_empty().then(|| ("discord.roots", Array::from_iter(roots).into())));
    // Until now the first bot may have needed no table, and it would not start beside one.
    if discord.bots.is_empty() && credentials::find(home, Bot::USUAL_TOKEN)?.is_some() {
        changes.push(("discord.bots.main.token_env", Bot::USUAL_TOKEN.into()));
    }
    changes.extend(of_bot.iter().map(|(key, value)| (key.as_str(), value.clone())));
    settings::set(home, &changes)?;
    print(format!("\nSaved in {}.", home.settings().display()))?;
    Ok(print("Run `sayso serve`, go into the voice channel, and talk after the tone.")?)
}

async fn token(home: &Home, discord: &settings::Discord, name: &str, variable: &str) -> Result<(Rest, Application)> {
    print(CREATE)?;
    let stored = credentials::find(home, variable)?;
    let (token, rest, application) = loop {
        let typed = ask_unseen(if stored.is_some() { "Bot token [keep it]" } else { "Bot token" })?;
        let kept = stored.as_ref().filter(|_| typed.is_empty());
        let token = bare_token(kept.map_or(&typed, |stored| stored.expose())).to_owned();
        for (other, bot) in discord.bots.iter().filter(|(other, _)| *other != name) {
            let is_same = credentials::find(home, &bot.token_env)?.is_some_and(|it| bare_token(it.expose()) == token);
            ensure!(!is_same, "that is the token of bot {other}. Each bot needs an application of its own");
        }
        let rest = Rest::new(&discord.api()?, &token);
        match rest.application().await {
            Ok(application) => break (token, rest, application),
            Err(Error::Token) => {
                print("   Discord refused it. The token is on the Bot page, and is not the client secret.")?
            }
            Err(error) => return Err(error.into()),
        }
    };
    print(format!("   That is {}.", application.name))?;
    if stored.is_none_or(|stored| bare_token(stored.expose()) != token) {
        credentials::save(home, variable, &token)?;
        print(format!("   The token is saved in {}, which only you can read.", home.credentials().display()))?;
        if std::env::var_os(variable).is_some_and(|value| !value.is_empty()) {
            print(format!("   Unset {variable}, which holds another token and would be used instead."))?;
        }
    }
    if !application.reads_messages() {
        print("   Message Content Intent is off. Until you turn it on, it will not see messages or ! commands.")?;
    }
    Ok((rest, application))
}

async fn invitation(rest: &Rest, application: &Application) -> Result<Vec<Named>> {
    print(format!(
        "\n2. Invitation\n   This link adds the bot to a server of yours:\n   {}",
        application.invitation()
    ))?;
    loop {
        let servers = rest.servers().await?;
        if !servers.is_empty() {
            let names: Vec<_> = servers.iter().map(|server| server.name.as_str()).collect();
            print(format!("   It is in {}.", names.join(", ")))?;
            return Ok(servers);
        }
        ask("It is in no server yet. Press Enter when you have added it")?;
    }
}

async fn users(rest: &Rest, application: &Application, mut usual: Vec<Id>) -> Result<Vec<Id>> {
    print("\n3. Who may speak\n   They can run commands on this machine. To get an id, turn on Developer Mode under")?;
    print("   Settings > Advanced in Discord, then right-click a person and choose Copy User ID.")?;
    let owner = application.owner.as_ref().filter(|_| application.team.is_none() && usual.is_empty());
    if let Some(Named { id, name }) = owner {
        print(format!("   The application belongs to {name}, whose id is {id}."))?;
        usual.push(*id);
    }
    let usual = usual.iter().map(Id::to_string).collect::<Vec<_>>().join(" ");
    loop {
        let typed = ask_or("User ids", &usual)?;
        let look_up = async {
            let mut users = Vec::new();
            for word in typed.split([',', ' ']).filter(|word| !word.is_empty()) {
                let id = word.parse().map_err(|error: String| anyhow!(error))?;
                users.push(rest.user(id).await.with_context(|| format!("cannot find user {id}"))?);
            }
            ensure!(!users.is_empty(), "name at least one");
            Ok(users)
        };
        match look_up.await {
            Ok(users) => {
                let names: Vec<_> = users.iter().map(|user| user.name.as_str()).collect();
                print(format!("   Allowed: {}.", names.join(", ")))?;
                return Ok(users.iter().map(|user| user.id).collect());
            }
            Err(error) => print(format!("   {error:#}."))?,
        }
    }
}

/// The chosen one's id, or an empty text for none.
fn channel(channels: &[&(&Named, ChannelInfo)], none: &str, question: &str, old: Option<String>) -> Result<String> {
    print(format!("    0  {none}"))?;
    for (number, (server, channel)) in (1..).zip(channels) {
        print(format!("{number:5}  {} in {}", channel.name, server.name))?;
    }
    let number_of = |written: &str| {
        let is_meant = |it: &ChannelInfo| it.id.to_string() == written || it.name.eq_ignore_ascii_case(written);
        channels.iter().position(|(_, channel)| is_meant(channel)).map(|index| index + 1)
    };
    let usual = old.and_then(|old| number_of(&old)).unwrap_or(0).to_string();
    loop {
        let typed = ask_or(question, &usual)?;
        match typed.parse().ok().filter(|number| *number <= channels.len()).or(number_of(typed.trim_start_matches('#')))
        {
            Some(0) => return Ok(String::new()),
            Some(number) => return Ok(channels[number - 1].1.id.to_string()),
            None => print(format!("   Choose a number from 0 to {}.", channels.len()))?,
        }
    }
}

fn folder(question: &str, usual: &Path) -> Result<String> {
    loop {
        let typed = ask_or(question, &usual.display().to_string())?;
        match real_directory(Some(&settings::resolve(Path::new(&typed), Path::new(".")))) {
            Ok(folder) => return Ok(folder.display().to_string()),
            Err(error) => print(format!("   {error:#}."))?,
        }
    }
}
