//! Starting, setting up, and staying connected to the gateway.

use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use serde_json::json;

use super::Served;
use super::fake::{BOT, COLLEAGUE, DESK, LOUNGE, OWNER, WAR_ROOM, token};
use crate::desk::assert_has;

fn complaint(served: &Served, adjust: impl FnOnce(&mut std::process::Command) -> &mut std::process::Command) -> String {
    let output = adjust(&mut served.command(&["serve", "--listen", "0"])).output().unwrap();
    assert_eq!((output.status.code(), served.fake.world().count(2)), (Some(1), 0));
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn setup_leads_from_nothing_to_a_bot_that_answers() {
    let mut served = Served::without_models("");
    let settings = served.read("home/config.toml");
    let (before, after) = (settings.find("allowed_users").unwrap(), settings.find("[speech]").unwrap());
    served.desk.configure(&format!("# mine\n{}{}", &settings[..before], &settings[after..]));
    let set_up = |arguments: &[&str], answers: &str| {
        let mut command = served.command(arguments);
        command.env_remove("SAYSO_DISCORD_TOKEN").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut setup = command.spawn().unwrap();
        setup.stdin.take().unwrap().write_all(answers.as_bytes()).unwrap();
        let output = setup.wait_with_output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    let shown = set_up(&["setup", "discord"], &format!("wrong\n{}\nme\n77\n\n9\n2\n#desk\n/nowhere\n\n\n", token(BOT)));
    for part in ["refused it", &format!("client_id={BOT}"), "Copy ID", "cannot find user 77", "from 0 to 2", "Saved"] {
        assert_has(&shown, part);
    }
    let settings = served.read("home/config.toml");
    assert!(settings.starts_with("# mine") && !(shown + &settings).contains(&token(BOT)), "{settings}");
    assert_eq!(served.file("home/credentials.toml").metadata().unwrap().permissions().mode() & 0o777, 0o600);

    assert_has(set_up(&["setup", "discord"], "\n\n\n\n\n"), "Saved");
    assert_has(set_up(&["setup", "discord"], "\n"), "the input ended");
    assert_has(set_up(&["setup", "discord", "--bot", "twin"], &format!("{}\n", token(BOT))), "the token of bot main");
    assert_eq!(served.read("home/config.toml"), settings);
    assert_has(set_up(&["doctor"], ""), "Helper is in Workshop");

    served.launch(|command| {
        command.env_remove("SAYSO_DISCORD_TOKEN");
    });
    served.until("the bot in its channel", |world| world.places.get(&BOT) == Some(&WAR_ROOM));
    served.ask("What is this project about?", "Done.");
}

#[test]
fn an_unsafe_or_hopeless_start_is_refused() {
    let served = Served::without_models("");
    assert_has(complaint(&served, |it| it.env_remove("SAYSO_DISCORD_TOKEN")), "has no token");
    assert_has(complaint(&served, |it| it.env("SAYSO_DISCORD_TOKEN", "stale")), "refused the bot token");
    assert_has(complaint(&served, |it| it.env("SSL_CERT_FILE", "/dev/null")), "certificates");

    served.configure("[discord.bots.twin]\ntoken_env = 'TWIN'\n");
    let twins = complaint(&served, |it| it.env("TWIN", format!("Bot {}", token(BOT))));
    assert!(twins.contains("main and twin have the same token") && !twins.contains(&token(BOT)), "{twins}");

    let settings = served.read("home/config.toml");
    served.desk.configure(&settings.replace(&format!("[{OWNER}, '{COLLEAGUE}']"), "[]"));
    assert_has(complaint(&served, |it| it), "discord.allowed_users is empty");
}

#[test]
fn the_gateway_is_resumed_or_entered_anew_until_discord_forbids_it() {
    let mut served = Served::without_models("").start();
    served.desk.script(json!({"say": "Still here."}));
    served.enter(OWNER, LOUNGE);
    served.fake.world().close_gateway(4000);
    served.ask("Which files are in this project?", "Still here.");
    let counts = |served: &Served| [2, 6].map(|opcode| served.fake.world().count(opcode));
    assert_eq!(counts(&served), [1, 1], "it resumed, and was sent the message that it had missed");

    served.fake.world().close_gateway(4009);
    served.await_call(OWNER);
    assert_eq!(counts(&served)[0], 2);

    served.desk.script(json!({"until": served.file("go"), "say": "Finished regardless."}));
    served.write(DESK, "Count the lines of code.");
    served.desk.nth_received("prompt", 1);
    let before = counts(&served);
    served.fake.world().close_gateway(4004);
    served.until("the report", |_| served.read("stderr").contains("refused the bot token"));
    std::fs::write(served.file("go"), "").unwrap();
    served.expect("Finished regardless.");
    assert_eq!(counts(&served), before);
}
