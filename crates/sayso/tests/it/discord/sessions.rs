//! Channels, projects and several bots.

use serde_json::json;

use super::Served;
use super::fake::{BOT, DESK, DIRECT, LOUNGE, OTHER_BOT, OWNER, SHOP, WAR_ROOM, token};
use crate::desk::assert_has;

fn is_running(prompt: &serde_json::Value) -> bool {
    let probe = format!("kill -0 {} 2>/dev/null", prompt["pid"]);
    std::process::Command::new("sh").args(["-c", &probe]).status().unwrap().success()
}

#[test]
fn each_channel_has_its_own_room_and_rebinding_drops_its_agents() {
    let mut served = Served::without_models("").start();
    let code = served.file("code");
    ["shop", "blog"].iter().for_each(|name| std::fs::create_dir(code.join(name)).unwrap());
    served.desk.script(json!({"work": 600}));
    served.write(DESK, "Think it over.");
    let thinker = served.desk.nth_received("prompt", 0);

    served.desk.script(json!({"say": "Hello from here."}));
    served.write(SHOP, "!session new shop shop It sells hats. --voice \"war room\"");
    assert_has(served.expect("now works on **shop**").text(), &format!("<#{WAR_ROOM}>"));
    served.until("the bot to go there", |world| world.places.get(&BOT) == Some(&WAR_ROOM));
    served.write(SHOP, "What does this project sell?");
    assert_eq!(served.expect("Hello from here.").channel, SHOP);
    let in_shop = served.desk.nth_received("prompt", 1);
    assert_has(&in_shop["text"], "It sells hats.");

    let options = json!([{"name": "name", "value": "blog"}, {"name": "workdir", "value": code.join("blog")}]);
    served.fake.world().slash(OWNER, SHOP, "session", json!([{"name": "new", "options": options}]));
    served.expect("now works on **blog**");
    served.until("the old agent to end", |_| !is_running(&in_shop));
    served.write(SHOP, "What is this project about?");
    served.expect("Hello from here.");
    let in_blog = served.desk.nth_received("prompt", 2);
    assert!(in_blog["session"] != in_shop["session"] && !in_blog["text"].to_string().contains("hats"), "{in_blog}");
    let was_cancelled = served.desk.received("session/cancel").iter().any(|cancel| cancel["pid"] == thinker["pid"]);
    assert!(is_running(&thinker) && !was_cancelled, "the desk works on");

    served.write(SHOP, "!session reset");
    served.expect("new conversation");
    served.write(SHOP, "Which files are in this project?");
    assert_ne!(served.desk.nth_received("prompt", 3)["session"], in_blog["session"]);
    served.expect("Hello from here.");
    served.write(SHOP, "Switch to project shop.");
    served.expect("in project shop");
    served.terminate();
    served.launch(|_| {});
    served.write(SHOP, "!session");
    served.expect("works on **shop**");
    assert_has(served.ask("!session list", "**blog**").text(), &format!("<#{SHOP}> <#{WAR_ROOM}>"));
}

#[test]
fn after_a_restart_each_channel_with_unfinished_work_is_told_unasked() {
    let mut served = Served::without_models("").start();
    served.desk.script(json!({"say": "Finished."}));
    served.ask("What is this project about?", "Finished.");
    served.desk.script(json!({"work": 600}));
    served.write(SHOP, "!ask rename the till");
    served.write(DIRECT, "Tidy the cart.");
    served.desk.nth_received("prompt", 2);
    served.terminate();

    served.desk.script(json!({"say": "Taken up."}));
    served.seen = served.texts().len();
    served.launch(|_| {});
    let (in_shop, direct) = (served.expect("rename the till"), served.expect("Tidy the cart"));
    assert_eq!((in_shop.channel, direct.channel, served.prompts().len()), (SHOP, DIRECT, 3));
    served.fake.world().press(OWNER, &in_shop, "Yes");
    assert_eq!(served.expect("Taken up.").channel, SHOP);
}

#[test]
fn no_directory_outside_the_roots_can_be_chosen() {
    let mut served = Served::without_models("").start();
    let (code, private) = (served.file("code"), served.file("code-private"));
    std::fs::create_dir(&private).unwrap();
    std::os::unix::fs::symlink(&private, code.join("link")).unwrap();
    served.desk.output(&["project", "add", "diary", private.to_str().unwrap()]);
    for command in [
        &format!("!session new x {}", private.display()),
        "!session new x ../code-private",
        "!session new x link",
        "!session new x ~",
        "!session new diary .",
        "!session use diary",
        "Switch to project diary.",
    ] {
        served.ask(command, "cannot be chosen from Discord");
    }
    served.ask("!session new x missing", "cannot use the directory");
    served.ask("!session new x . --voice Attic", "no voice channel");
    served.ask("!session list", "no projects yet");
    served.ask("!session", "no project of its own");
}

#[test]
fn two_bots_keep_to_their_own_channels() {
    let mut served = Served::without_models(
        "[discord.bots.second]\ntoken_env = 'SECOND'\ntext_channel = 202\nvoice_channel = 'War Room'",
    );
    served.launch(|command| {
        command.env("SECOND", token(OTHER_BOT));
    });
    served.until("the second to wait in its channel", |world| world.places.get(&OTHER_BOT) == Some(&WAR_ROOM));
    served.desk.script(json!({"say": "At your service."}));
    assert_eq!(served.ask("What is this project about?", "At your service.").bot, BOT);
    served.write(SHOP, "What is this project about?");
    assert_eq!(served.expect("At your service.").bot, OTHER_BOT);

    served.enter(OWNER, WAR_ROOM);
    served.ask("!join", "Another of your bots");
    assert_eq!(served.fake.world().places.get(&BOT), None);
    served.enter(OWNER, LOUNGE);
    let places = served.fake.world().places.clone();
    assert_eq!((places[&BOT], places[&OTHER_BOT], served.prompts().len()), (LOUNGE, WAR_ROOM, 2));

    served.await_call(OWNER);
    served.fake.world().put(BOT, Some(WAR_ROOM));
    served.until("it to leave where it was dragged", |world| !world.places.contains_key(&BOT));
}
