//! The life of a call. Nothing here has to be understood, so a faint hiss stands for speech.

use std::time::Duration;

use serde_json::json;

use super::Served;
use super::fake::{BOT, DESK, FRAME, LOUNGE, OWNER, STRANGER, Talker, WAR_ROOM};

fn hiss(frames: usize) -> Vec<f32> {
    (0..frames * FRAME).map(|at| (at * at % 97) as f32 * 1e-5).collect()
}

/// Talks until `!status` counts more packets than it did.
fn be_heard(served: &mut Served, talker: &mut Talker) {
    let mut heard = || {
        talker.say(&hiss(10));
        let status = served.ask("!status", "packets heard");
        let before = status.text().split(" packets heard").next().unwrap();
        before.rsplit(' ').next().unwrap().parse::<u32>().unwrap()
    };
    let first = heard();
    assert!((0..50).any(|_| heard() > first));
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
    served.fake.world().calls.remove(&BOT).unwrap().close(4014);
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
    served.terminate();
    served.expect("shutting down");
    served.until("the bot to leave", |world| !world.places.contains_key(&BOT));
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
