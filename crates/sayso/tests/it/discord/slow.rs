//! What the bot does only after seconds. The cases spend their time waiting, so they wait side by side.

use serde_json::json;

use super::fake::{BOT, DESK, Fault, LOUNGE, OWNER};
use super::{Served, hiss};

const REJOINING: &str = "so I am rejoining";

#[test]
fn what_takes_seconds_to_notice_or_to_finish() {
    std::thread::scope(|scope| {
        let run =
            |name: &str, case: fn()| std::thread::Builder::new().name(name.into()).spawn_scoped(scope, case).unwrap();
        run("upload", a_file_is_given_time_to_upload);
        run("no keys", keys_that_never_come_are_noticed_with_no_packet);
        run("voice server", a_slow_change_of_voice_server_is_waited_out);
        run("deaf", a_bot_that_hears_nothing_says_so_and_rejoins_twice);
        run("lost keys", keys_that_were_lost_unseen_are_noticed_from_one_short_sentence);
        run("no name", a_returning_speaker_who_is_never_named_is_noticed);
    });
}

fn a_file_is_given_time_to_upload() {
    let mut served = Served::without_models("").start();
    served.desk.script(json!({"say": "A line of the answer.\n".repeat(500)}));
    served.fake.world().faults = [Fault::SlowUpload].into();
    assert!(served.ask("Show me all of it.", "A line of the answer.").file.is_some());
    assert_eq!(served.fake.world().uploads, 1);
}

fn keys_that_never_come_are_noticed_with_no_packet() {
    let served = Served::without_models("").start();
    served.fake.world().loses_key_packages = true;
    served.fake.world().put(OWNER, Some(LOUNGE));
    served.expect(REJOINING);
    served.fake.world().loses_key_packages = false;
    served.await_call(OWNER);
}

fn a_slow_change_of_voice_server_is_waited_out() {
    let mut served = Served::without_models("");
    let mut owner = served.call();
    let requests_to_move = served.fake.world().count(4);
    // The close comes first, and for a long time alone.
    served.fake.world().calls.remove(&BOT).unwrap().close(4022);
    served.expect("I will be back when it names another");
    served.fake.world().lose_voice_server();
    served.ask("!status", "I am in");
    served.fake.world().find_voice_server();
    served.await_call(OWNER);
    served.hear(&mut owner);

    // The gateway's word comes first, and the old server never closes.
    served.fake.world().lose_voice_server();
    served.until("the bot to hang up", |world| world.calls[&BOT].is_abandoned());
    served.fake.world().find_voice_server();
    served.await_call(OWNER);
    served.hear(&mut owner);
    assert_eq!(served.fake.world().count(4), requests_to_move);

    // Being thrown out meanwhile is still that.
    served.fake.world().lose_voice_server();
    served.fake.world().put(BOT, None);
    served.expect("Discord disconnected me");
}

fn a_bot_that_hears_nothing_says_so_and_rejoins_twice() {
    let mut served = Served::without_models("").start();
    served.enter(OWNER, LOUNGE);
    served.desk.script(json!({"work": 600}));
    served.write(DESK, "Think it over.");
    let mut owner = served.fake.talker(OWNER, 64_000);
    owner.has_wrong_key = true;
    served.talk_until(&mut owner, REJOINING, 1);
    owner.is_forged = true;
    served.talk_until(&mut owner, "still cannot hear you", 1);
    assert_eq!((served.tally()[0], served.fake.world().joins()), (0, 3));
    assert!(served.desk.received("session/cancel").is_empty(), "the work goes on");
}

fn keys_that_were_lost_unseen_are_noticed_from_one_short_sentence() {
    let mut served = Served::without_models("");
    let mut owner = served.call();
    served.fake.world().call_with(OWNER).unwrap().change_keys_unseen();
    owner.say(&hiss(40));
    served.expect(REJOINING);
    served.expect("Please say that again");
    served.await_call(OWNER);
    served.hear(&mut owner);
    assert_eq!(served.fake.world().joins(), 2);
}

fn a_returning_speaker_who_is_never_named_is_noticed() {
    let mut served = Served::without_models("");
    let mut owner = served.call();
    served.fake.world().call_with(OWNER).unwrap().announce_departure(OWNER);
    served.fake.world().call_with(OWNER).unwrap().open_stream(OWNER);
    owner.say(&hiss(40));
    served.expect(REJOINING);
    served.until("the bot to rejoin", |world| world.joins() == 2);
    served.await_call(OWNER);
    served.hear(&mut owner);
}
