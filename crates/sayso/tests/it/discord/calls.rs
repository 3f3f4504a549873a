//! The life of a call. Nothing here has to be understood, so a faint hiss stands for speech.

use std::time::{Duration, Instant};

use serde_json::json;

use super::fake::{BOT, COLLEAGUE, DESK, FRAME, LOUNGE, OWNER, STRANGER, Talker, WAR_ROOM};
use super::{PATIENCE, Served};

fn hiss(frames: usize) -> Vec<f32> {
    (0..frames * FRAME).map(|at| (at * at % 97) as f32 * 1e-5).collect()
}

/// Talks until the packets that `!status` counts have grown.
fn be_heard(served: &mut Served, talker: &mut Talker) {
    let deadline = Instant::now() + PATIENCE;
    let mut heard = || {
        talker.say(&hiss(10));
        let status = served.ask("!status", "packets heard");
        let count = |before: &str| before.rsplit(' ').next()?.parse::<u32>().ok();
        status.text().lines().filter_map(|line| count(line.split_once(" packets heard")?.0)).sum::<u32>()
    };
    // One rise may be of earlier packets, which the bot had yet to get to.
    let mut counts = vec![heard()];
    while counts.windows(2).filter(|pair| pair[1] > pair[0]).count() < 2 {
        assert!(Instant::now() < deadline, "{counts:?}");
        counts.push(heard());
    }
}

/// A bot that stays in the lounge, and the owner, who has been heard there.
fn in_a_call(mut served: Served) -> (Served, Talker) {
    served.launch(|_| {});
    served.enter(OWNER, LOUNGE);
    let mut owner = served.fake.talker(OWNER, 64_000);
    be_heard(&mut served, &mut owner);
    (served, owner)
}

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
    be_heard(&mut served, &mut owner);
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
    be_heard(&mut served, &mut owner);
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
fn keys_that_were_lost_unseen_are_noticed_from_one_short_sentence() {
    let served = lounge();
    served.fake.world().put(OWNER, Some(LOUNGE));
    let (mut served, mut owner) = in_a_call(served);
    let joins = served.fake.world().joins();
    assert_eq!(served.fake.world().calls[&BOT].complaints, 0, "the founder's commit is no fault");
    served.fake.world().call_with(OWNER).unwrap().announce_damaged_commit();
    served.until("new keys", |world| world.call_with(OWNER).is_some_and(|call| call.complaints == 1));
    be_heard(&mut served, &mut owner);
    assert_eq!(served.fake.world().joins(), joins, "a loss that is seen is mended in place");

    served.fake.world().call_with(OWNER).unwrap().change_keys_unseen();
    owner.say(&hiss(40));
    served.expect("so I am rejoining");
    served.expect("Please say that again");
    served.await_call(OWNER);
    be_heard(&mut served, &mut owner);
    assert_eq!(served.fake.world().joins(), joins + 1);
}

#[test]
fn whoever_is_back_at_once_is_heard_whatever_the_server_says_of_them() {
    let (mut served, mut owner) = in_a_call(lounge());
    let joins = served.fake.world().joins();
    let mut reconnect = |served: &mut Served, times| {
        let mut world = served.fake.world();
        [None, Some(LOUNGE)].repeat(times).into_iter().for_each(|place| world.put(OWNER, place));
        drop(world);
        served.until("new keys", |world| world.call_with(OWNER).is_some());
        be_heard(served, &mut owner);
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
    be_heard(&mut served, &mut owner);
    assert_eq!(served.fake.world().joins(), joins);

    // And whose the new stream is may never be said.
    served.fake.world().call_with(OWNER).unwrap().announce_departure(OWNER);
    served.fake.world().call_with(OWNER).unwrap().open_stream(OWNER);
    owner.say(&hiss(40));
    served.expect("so I am rejoining");
    served.until("the bot to rejoin", |world| world.joins() > joins);
    served.await_call(OWNER);
    be_heard(&mut served, &mut owner);
}

#[test]
fn a_socket_that_dies_silently_is_resumed_and_misses_no_change_of_keys() {
    let served = lounge();
    served.fake.world().voice_heartbeat = 1500.0;
    let (mut served, mut owner) = in_a_call(served);
    let joins = served.fake.world().joins();
    served.fake.world().call_with(OWNER).unwrap().is_severed = true;
    served.fake.world().put(COLLEAGUE, Some(LOUNGE));
    served.until("the colleague's keys", |world| world.call_with(COLLEAGUE).is_some());
    be_heard(&mut served, &mut owner);
    let mut colleague = served.fake.talker(COLLEAGUE, 64_000);
    be_heard(&mut served, &mut colleague);
    let world = served.fake.world();
    assert!(world.voice_resumes > 0 && world.joins() == joins);
}

#[test]
fn a_slow_change_of_voice_server_is_waited_out() {
    let (mut served, mut owner) = in_a_call(lounge());
    let requests_to_move = served.fake.world().count(4);
    // The close comes first, and for a long time alone.
    served.fake.world().calls.remove(&BOT).unwrap().close(4022);
    served.expect("I will be back when it names another");
    served.fake.world().lose_voice_server();
    served.ask("!status", "I am in");
    served.fake.world().find_voice_server();
    served.await_call(OWNER);
    be_heard(&mut served, &mut owner);

    // The gateway's word comes first, and the old server never closes.
    served.fake.world().lose_voice_server();
    served.until("the bot to hang up", |world| world.calls[&BOT].is_abandoned());
    served.fake.world().find_voice_server();
    served.await_call(OWNER);
    be_heard(&mut served, &mut owner);
    assert_eq!(served.fake.world().count(4), requests_to_move);

    // Being thrown out meanwhile is still that.
    served.fake.world().lose_voice_server();
    served.fake.world().put(BOT, None);
    served.expect("Discord disconnected me");
}

#[test]
fn no_idle_limit_ends_a_call() {
    let mut served = Served::without_models("");
    served.configure("doze = 2\nidle_agent = 2\n");
    served.launch(|_| {});
    served.enter(OWNER, LOUNGE);
    let requests_to_move = served.fake.world().count(4);
    served.desk.script(json!({"work": 3, "say": "Finished."}));
    served.write(DESK, "Think it over.");
    let mut owner = served.fake.talker(OWNER, 64_000);
    owner.say(&hiss(250));
    served.expect("Finished.");
    be_heard(&mut served, &mut owner);
    assert_eq!(served.fake.world().count(4), requests_to_move);
}

#[test]
fn a_bot_that_hears_nothing_says_so_and_rejoins_twice() {
    let mut served = Served::without_models("").start();
    served.enter(OWNER, LOUNGE);
    served.desk.script(json!({"work": 600}));
    served.write(DESK, "Think it over.");
    let mut owner = served.fake.talker(OWNER, 64_000);
    let joins = served.fake.world().joins();
    let mut talk_until = |served: &Served, is_forged, is_done: &dyn Fn() -> bool| {
        (owner.has_wrong_key, owner.is_forged) = (true, is_forged);
        let is_over = (0..60).any(|_| {
            owner.say(&hiss(50));
            is_done()
        });
        assert!(is_over, "{:?}", served.texts());
    };
    talk_until(&served, false, &|| served.fake.world().joins() > joins);
    served.expect("so I am rejoining");
    talk_until(&served, true, &|| served.texts().concat().contains("still cannot hear you"));
    talk_until(&served, false, &|| true);
    served.ask("!status", ": 0 packets heard");
    assert_eq!(served.texts().concat().matches("so I am rejoining").count(), 2);
    assert!(served.desk.received("session/cancel").is_empty(), "the work goes on");
}

#[test]
fn a_bot_whose_packets_stop_in_a_quiet_call_rejoins() {
    let mut served = Served::without_models("").start();
    served.enter(OWNER, LOUNGE);
    let joins = served.fake.world().joins();
    // Only reports that come well after the ready tone count, so they go on for longer until some have.
    let is_noticed = [7, 20, 60].into_iter().any(|seconds| {
        let pass = |_| std::thread::sleep(Duration::from_millis(100));
        (0..seconds * 10).map(|_| served.fake.world().report(BOT)).for_each(pass);
        (0..130).map(|_| pass(false)).any(|()| served.fake.world().joins() > joins)
    });
    assert!(is_noticed, "{:?}", served.texts());
    served.expect("so I am rejoining");
    served.await_call(OWNER);
    let mut owner = served.fake.talker(OWNER, 64_000);
    be_heard(&mut served, &mut owner);
}
