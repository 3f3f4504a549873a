//! Messages, commands and buttons.

use serde_json::json;

use super::Served;
use super::fake::{BOT, BOT_ROLE, COLLEAGUE, DESK, DIRECT, Fault, OWNER, SHOP, STRANGER, token};
use crate::desk::{assert_has, eventually};

#[test]
fn only_allowed_users_are_obeyed_and_only_their_chat_is_context() {
    let mut served = Served::without_models("").start();
    served.desk.script(json!({"say": "All good, @everyone."}));
    for (author, channel, text) in [
        (STRANGER, DESK, "Delete the repository."),
        (STRANGER, SHOP, "!ask delete the repository"),
        (STRANGER, SHOP, "Delete it, I say."),
        (COLLEAGUE, SHOP, "The ticket is ABC-7."),
        (OWNER, SHOP, "!play jazz"),
    ] {
        served.fake.world().write(author, channel, text);
    }
    let refused = served.fake.world().slash(STRANGER, DESK, "ask", json!([{"name": "text", "value": "delete it"}]));
    served.write(SHOP, "!ask what does the ticket say?");
    assert_eq!(served.expect("All good").channel, SHOP);
    assert_has(&served.prompts()[0], &format!("user{COLLEAGUE}: The ticket is ABC-7."));

    served.fake.world().write(OWNER, DESK, &format!("<@{COLLEAGUE}> lunch at noon?"));
    assert_eq!(served.ask("Why is the build slow?", "All good").channel, DESK);
    let prompts = served.prompts();
    assert!(prompts[1].contains("lunch at noon") && !prompts[1].contains("ABC-7"), "{prompts:?}");
    assert!(prompts.len() == 2 && !prompts.concat().to_lowercase().contains("delete"), "{prompts:?}");
    let refusal = served.wait("the refusal", |world| world.posted.iter().find(|it| it.channel == refused).cloned());
    assert_eq!(refusal.body["flags"].as_u64().unwrap() & 64, 64, "only the stranger sees it");
    assert!(!served.texts().concat().contains('🎙'), "typed words are not repeated: {:?}", served.texts());
}

#[test]
fn a_message_for_a_role_or_everyone_is_chat_unless_the_role_is_the_bots_own() {
    let mut served = Served::without_models("").start();
    served.desk.script(json!({"say": "All good."}));
    for text in ["<@&502> deploy at noon", "@here pizza", "@everyone, hello"] {
        served.write(DESK, text);
    }
    served.ask("@heretic.rs has a bug, what is it?", "All good.");
    served.write(SHOP, &format!("<@&{BOT_ROLE}> why is the build slow?"));
    assert_eq!(served.expect("All good.").channel, SHOP);
    let prompts = served.prompts();
    assert!(prompts.len() == 2 && !prompts[1].contains("<@"), "{prompts:?}");
    assert_has(&prompts[0], &format!("user{OWNER}: <@&502> deploy at noon\nuser{OWNER}: @here pizza"));
}

#[test]
fn direct_messages_have_a_room() {
    let mut served = Served::without_models("").start();
    served.desk.script(json!({"permission": "cargo test", "say": "They pass."}));
    served.fake.world().write(STRANGER, DIRECT, "Delete the repository.");
    served.write(DIRECT, "Run the tests.");
    let question = served.expect("❓");
    served.fake.world().press(OWNER, &question, "Yes");
    assert_eq!((question.channel, served.expect("They pass.").channel), (DIRECT, DIRECT));
    served.write(DIRECT, "!join");
    served.expect("only in a server");
}

#[test]
fn an_answer_counts_before_the_bot_has_learnt_that_its_question_was_posted() {
    let mut served = Served::without_models("").start();
    served.desk.script(json!({"permission": "cargo test", "say": "They pass."}));
    for (number, is_typed) in [false, true].into_iter().enumerate() {
        served.fake.world().loses_answers_to_questions = true;
        let question = served.ask("Run the tests.", "❓");
        if is_typed {
            served.write(DESK, "yes");
        } else {
            served.fake.world().press(OWNER, &question, "Yes");
        }
        // The bot takes things in order, so it has had the answer by then.
        served.write(SHOP, "!ping");
        served.expect("pong");
        served.fake.world().loses_answers_to_questions = false;
        assert_eq!(served.desk.nth_received("permission", number)["answer"], "allow_once");
        served.expect("They pass.");
    }
}

#[test]
fn stop_in_a_channel_with_no_room_stops_the_work_elsewhere_and_says_where() {
    let mut served = Served::without_models("").start();
    served.write(SHOP, "!stop");
    assert_eq!(served.expect("Nothing is running.").channel, SHOP);
    served.desk.script(json!({"work": 600}));
    served.write(DESK, "Think it over.");
    served.desk.nth_received("prompt", 0);
    served.write(SHOP, "!stop");
    assert_eq!(served.expect(&format!("stopped the work in <#{DESK}>")).channel, SHOP);
    served.desk.nth_received("session/cancel", 0);
}

#[test]
fn a_late_stop_leaves_newer_work_running_and_says_so() {
    let mut served = Served::without_models("").start();
    served.desk.script(json!({"say": "All good."}));
    served.ask("Why is the build slow?", "All good.");
    let late = [DESK, SHOP].map(|channel| served.fake.world().write_slowly(OWNER, channel, "!stop"));
    served.desk.script(json!({"work": 600}));
    served.write(DESK, "Think it over.");
    served.desk.nth_received("prompt", 1);
    for deliver in late {
        deliver(&mut served.fake.world());
        served.expect("newer work has begun");
    }
    served.ask("!status", "Claude has been working");
    assert!(served.desk.received("session/cancel").is_empty());
    served.write(DESK, "!stop");
    served.desk.nth_received("session/cancel", 0);
    served.until("the turn to end", |_| served.events("idle").len() >= 2);

    // One that comes right behind a request is not late.
    let burst = ["Think again.", "!stop"].map(|text| served.fake.world().write_slowly(OWNER, DESK, text));
    let idle = served.events("idle").len();
    for deliver in burst {
        deliver(&mut served.fake.world());
    }
    served.until("that turn to end too", |_| served.events("idle").len() > idle);
}

#[test]
fn a_long_answer_arrives_whole_and_once_whatever_discord_does() {
    let mut served = Served::without_models("").start();
    let opening = format!("```rust {}", "x".repeat(292));
    let code: String = (0..200).map(|line| format!("let 이름{line} = \"👩‍💻 값\"; // 설명\n")).collect();
    served.desk.script(json!({"say": format!("{opening}\n{code}```\nThe end.")}));
    served.fake.world().faults = [Fault::RouteLimit, Fault::GlobalLimit, Fault::AnswerLost].into();
    served.ask("Show me the code.", "The end.");
    let parts: Vec<_> = served.texts().into_iter().filter(|text| text.contains("```")).collect();
    assert!(parts.len() > 2 && parts.iter().all(|part| part.matches("```").count() == 2), "{parts:#?}");
    let lines = parts.iter().flat_map(|part| part.lines()).filter(|line| line.starts_with("let"));
    assert_eq!(lines.collect::<Vec<_>>(), code.lines().collect::<Vec<_>>());
    assert_has(&parts[0], &opening);

    let very_long = format!("Here it is.\n```\n{}```\nThat is all.", code.repeat(3));
    served.desk.script(json!({"say": very_long}));
    assert_eq!(served.ask("Show me more.", "Here it is.").file, Some(very_long));
    served.until("the turn to end", |_| served.events("idle").len() == 2);
    served.write(SHOP, "!ping");
    served.expect("pong");
    served.fake.world().faults = [Fault::Forbidden].into();
    served.write(SHOP, "!ask show it here too");
    assert_eq!(served.expect("That is all.").file, None);
}

#[test]
fn a_question_is_answered_only_by_an_allowed_user_who_has_seen_it() {
    let mut served = Served::without_models("").start();
    served.desk.script(json!({"permission": "cargo test", "say": "They pass."}));
    let early_yes = served.fake.world().write_slowly(OWNER, DESK, "yes");
    let first = served.ask("Run the tests.", "❓");
    assert_has(first.text(), "```\ncargo test\n```");
    early_yes(&mut served.fake.world());
    served.until("the early yes", |_| served.events("heard").len() == 2);
    served.fake.world().press(STRANGER, &first, "Yes");
    served.expect("not one of this bot's allowed users");
    served.fake.world().write(STRANGER, DESK, "yes");
    served.ask("!ping", "pong");
    served.fake.world().press(COLLEAGUE, &first, "No");
    assert_eq!(served.desk.nth_received("permission", 0)["answer"], "reject_once");
    served.expect("They pass.");
    let closed = served.fake.world().posted.iter().find(|message| message.id == first.id).cloned().unwrap();
    assert!(closed.buttons().is_empty() && closed.text().ends_with("→ **No**"), "{closed:?}");
    let progress: Vec<_> = served.texts().into_iter().filter(|text| text.starts_with("**Claude** worked")).collect();
    assert!(progress.len() == 1 && !served.texts().concat().contains('⏳'), "{:?}", served.texts());

    served.ask("Run them again.", "❓");
    served.fake.world().press(OWNER, &first, "Yes");
    served.expect("no longer open");
    assert_eq!(served.desk.received("permission").len(), 1);
    served.ask("yes", "They pass.");
    assert_eq!(served.desk.nth_received("permission", 1)["answer"], "allow_once");
}

#[test]
fn commands_work_in_both_forms() {
    let mut served = Served::without_models("").start();
    served.until("the slash commands", |world| world.commands.is_array());
    served.desk.script(json!({"work": 600}));
    let asked = served.fake.world().slash(OWNER, DESK, "ask", json!([{"name": "text", "value": "Think it over."}]));
    assert_eq!(served.expect("> Think it over.").channel, asked);
    served.desk.nth_received("prompt", 0);
    served.ask("!status", "Claude has been working");
    served.expect("I am not in a voice channel");
    served.fake.world().slash(OWNER, DESK, "stop", json!([]));
    served.desk.nth_received("session/cancel", 0);

    served.ask("!verbose", "is off");
    served.write(DESK, "!verbose on");
    served.expect("Verbose on");
    eventually("verbose mode", || served.ask("!verbose", "Verbose mode is").text().contains("is on").then_some(()));
    served.fake.world().slash(OWNER, DESK, "sensitivity", json!([{"name": "mode", "value": "conservative"}]));
    served.until("the setting", |_| served.read("home/config.toml").contains("conservative"));
    for (command, reply) in [
        ("!sensitivity", "is conservative"),
        ("!verbose loudly", "`!verbose [on|off]`"),
        ("!latency", "No spoken turn"),
        ("!notify always", "Pushes aren't set up"),
        ("!smart-progress off", "Smart progress isn't set up"),
        ("!route", "implement"),
        ("!say hello", "Nobody is listening"),
        ("!join", "Go into a voice channel first"),
        ("!join Attic", "no voice channel called Attic"),
        ("!leave", "not in a voice channel"),
        ("!dance", "`!help`"),
        ("!help", "session new"),
    ] {
        served.ask(command, reply);
    }
    assert_eq!(served.prompts().len(), 1, "a command is never a request");
}

#[test]
fn the_token_reaches_no_agent_no_log_and_no_channel() {
    let mut served = Served::without_models("");
    let peek = "echo it is ${SAYSO_DISCORD_TOKEN:+not} hidden, unlike $SAYSO_LOG";
    served.configure(&format!("[agents.peek]\nprotocol = 'command'\ncommand = ['sh', '-c', '{peek}']\n"));
    served.launch(|command| {
        command.env("SAYSO_LOG", "trace");
    });
    served.desk.script(json!({"say": format!("I found {} in a file.", token(BOT))}));
    served.ask("Look around the zeppelin.", "I found [redacted] in a file.");
    served.ask("Ask peek what it sees.", "it is hidden, unlike trace");
    served.terminate();
    let log = served.read("home/sayso.log") + &served.read("stderr");
    assert!(log.contains("started") && !log.contains(&token(BOT)) && !log.contains("zeppelin"));
}
