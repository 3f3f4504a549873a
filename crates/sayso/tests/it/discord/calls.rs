//! The life of a call. Nothing here has to be understood.

use serde_json::json;

use super::fake::{BOT, COLLEAGUE, DESK, LOUNGE, OWNER, STRANGER, WAR_ROOM};
use super::{Served, hiss};
use crate::desk::{eventually, wait_for_end_of};

fn lounge() -> Served {
    Served::without_models("voice_channel = 'lounge'")
}

#[test]
fn the_bot_follows_and_obeys_the_voice_close_codes() {
    let mut served = Served::without_models("").start();
    served.fake.world().offers_only_chacha = true;
    served.fake.world().put(STRANGER, Some(WAR_ROOM));
    served.enter(OWNER, LOUNGE);
    let mut owner = served.fake.talker(OWNER, 64_000);
    let joins = |served: &Served| served.fake.world().joins();

    let before = joins(&served);
    served.fake.world().calls[&BOT].close(4015);
    served.until("the resume", |world| world.voice_resumes == 1);
    served.hear(&mut owner);
    assert_eq!(joins(&served), before);

    served.fake.world().calls.remove(&BOT).unwrap().close(4006);
    served.await_call(OWNER);

    let before = joins(&served);
    served.fake.world().put(BOT, None);
    served.expect("Discord disconnected me");
    served.ask("!status", "I am not in a voice channel");
    assert_eq!(joins(&served), before);
    served.ask("!join", "Joining");
    served.await_call(OWNER);

    served.enter(OWNER, WAR_ROOM);
    served.hear(&mut owner);
    served.ask("!leave", "I have left");
    served.until("the bot to leave", |world| !world.places.contains_key(&BOT));
    served.enter(OWNER, LOUNGE);

    served.fake.world().calls.remove(&BOT).unwrap().close(4021);
    served.expect("4021");
    served.until("the bot to leave", |world| !world.places.contains_key(&BOT));
}

#[test]
fn a_bot_that_is_shut_down_says_so_and_leaves() {
    let mut served = Served::without_models("");
    served.fake.world().put(OWNER, Some(LOUNGE));
    // No shutdown waits long for Discord, so one on a stalled machine may rightly go without a word.
    let has_taken_leave = (0..20).any(|_| {
        served.fake.world().put(BOT, None);
        served.launch(|_| {});
        served.await_call(OWNER);
        served.terminate();
        served.texts().concat().contains("shutting down") && !served.fake.world().places.contains_key(&BOT)
    });
    assert!(has_taken_leave, "{:?}", served.texts());
}

#[test]
fn a_commit_that_does_not_fit_is_mended_in_place() {
    let mut served = lounge();
    served.fake.world().put(OWNER, Some(LOUNGE));
    let mut owner = served.call();
    let joins = served.fake.world().joins();
    assert_eq!(served.fake.world().calls[&BOT].complaints, 0, "the founder's commit is no fault");
    served.fake.world().call_with(OWNER).unwrap().announce_damaged_commit();
    served.until("new keys", |world| world.call_with(OWNER).is_some_and(|call| call.complaints == 1));
    served.hear(&mut owner);
    assert_eq!(served.fake.world().joins(), joins);
}

#[test]
fn whoever_is_back_at_once_is_heard_whatever_the_server_says_of_them() {
    let mut served = lounge();
    let mut owner = served.call();
    let joins = served.fake.world().joins();
    let mut reconnect = |served: &mut Served, times| {
        let mut world = served.fake.world();
        [None, Some(LOUNGE)].repeat(times).into_iter().for_each(|place| world.put(OWNER, place));
        drop(world);
        served.until("new keys", |world| world.call_with(OWNER).is_some());
        served.hear(&mut owner);
    };
    reconnect(&mut served, 1);
    // The first welcomes are then for keys that the bot has dropped.
    reconnect(&mut served, 3);
    // With someone else there the group goes on, and the owner is taken out of it and put back.
    served.fake.world().put(STRANGER, Some(LOUNGE));
    served.until("the stranger's keys", |world| world.call_with(STRANGER).is_some());
    reconnect(&mut served, 1);
    // Word that the old connection has ended can come last.
    served.fake.world().call_with(OWNER).unwrap().announce_departure(OWNER);
    served.hear(&mut owner);
    assert_eq!(served.fake.world().joins(), joins);
}

#[test]
fn a_socket_that_dies_silently_is_resumed_and_misses_no_change_of_keys() {
    let mut served = lounge();
    let mut owner = served.call();
    let joins = served.fake.world().joins();
    served.fake.world().call_with(OWNER).unwrap().sever();
    served.fake.world().put(COLLEAGUE, Some(LOUNGE));
    served.until("the colleague's keys", |world| world.call_with(COLLEAGUE).is_some());
    served.hear(&mut owner);
    let mut colleague = served.fake.talker(COLLEAGUE, 64_000);
    served.hear(&mut colleague);
    let world = served.fake.world();
    assert!(world.voice_resumes > 0 && world.joins() == joins);
}

#[test]
fn a_call_goes_on_through_a_downgrade_and_back() {
    let mut served = lounge();
    let mut owner = served.call();
    served.fake.world().call_with(OWNER).unwrap().downgrade();
    served.write(DESK, &format!("!say {}", "This goes on for a long while. ".repeat(50)));
    served.until("plain audio", |world| world.calls[&BOT].plain_frames > 0);
    assert!(served.fake.world().calls[&BOT].is_in_step);

    served.fake.world().call_with(OWNER).unwrap().begin_new_group();
    served.wait("new keys", |world| world.call_with(OWNER).map(|call| call.played.clear()));
    served.await_voice();
    served.hear(&mut owner);
}

#[test]
fn a_first_word_that_outruns_its_speakers_name_is_accounted_for() {
    let mut served = lounge().start();
    served.enter(OWNER, LOUNGE);
    served.fake.world().call_with(OWNER).unwrap().open_stream(OWNER);
    let mut owner = served.fake.talker(OWNER, 64_000);
    owner.say(&hiss(10));
    owner.mute();
    assert_eq!(served.tally(), [0, 0]);
    served.fake.world().call_with(OWNER).unwrap().name_stream(OWNER);
    // If this machine has stalled meanwhile, they are too old, and count as lost.
    eventually("the packets", || (served.tally().iter().sum::<usize>() >= 10).then_some(()));
}

#[test]
fn no_idle_limit_ends_a_call() {
    let mut served = Served::without_models("");
    served.configure("doze = 1\nidle_agent = 1\n");
    let mut owner = served.call();
    let requests_to_move = served.fake.world().count(4);
    served.ask("Ask Codex why the build is slow.", "Done.");
    wait_for_end_of(&served.desk.nth_received("prompt", 0)["pid"].to_string());
    served.hear(&mut owner);
    assert_eq!(served.fake.world().count(4), requests_to_move);
}

#[test]
fn a_bot_whose_router_forgets_the_call_rejoins_though_nobody_talks() {
    let mut served = Served::without_models("").start();
    served.fake.world().router_forgets = true;
    served.fake.world().put(OWNER, Some(LOUNGE));
    served.expect("so I am rejoining");
    served.until("the bot to rejoin", |world| world.joins() == 2);
    served.await_call(OWNER);
    let mut owner = served.fake.talker(OWNER, 64_000);
    served.hear(&mut owner);
}

#[test]
fn whoever_returns_is_told_what_finished_and_asked_what_is_open() {
    let mut served = Served::without_models("").start();
    served.enter(OWNER, LOUNGE);
    served.desk.script(json!({"permission": "make all of the tests", "say": "It is built."}));
    let question = served.ask("Run the tests.", "❓");
    let said = |served: &Served| served.texts_of("say");
    let go_away = |served: &Served| {
        served.fake.world().put(OWNER, None);
        served.until("the bot to leave", |world| !world.places.contains_key(&BOT));
    };
    go_away(&served);
    served.until("the first reading", |_| said(&served).contains("Shall I let it?"));
    let before = said(&served).len();
    served.enter(OWNER, LOUNGE);
    served.until("the second reading", |_| said(&served)[before..].contains("Shall I let it?"));
    served.await_voice();

    go_away(&served);
    served.fake.world().press(OWNER, &question, "Yes");
    served.expect("It is built.");
    served.enter(OWNER, LOUNGE);
    let is_recapped =
        |said: &str| said.split_once("While you were away").is_some_and(|it| it.1.contains("It is built."));
    served.until("the recap", |_| is_recapped(&said(&served)));
    served.await_voice();
}
