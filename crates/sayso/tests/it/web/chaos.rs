//! Two tabs type while the link is cut, replies are lost, tabs reload and the server is killed, in a seeded order.

use serde_json::json;

use super::browser::{Browser, in_both_browsers};
use super::relay::Relay;
use super::{NO_MODELS, Served};
use crate::desk::{Desk, eventually};

const STEPS: usize = 16;
/// It takes up what a restart has cut short, and says whether all is done.
const SETTLE: &str = "($('#question button[value=yes]:enabled') ?? $('#release:not([hidden])'))?.click(),
    $('#question').hidden && $('#queue').hidden && $('#state').hidden && !$('#unsent > *, #drafts > *')";

/// `SAYSO_TEST_SEED` plays another order.
fn nothing_is_lost_or_doubled_and_every_tab_ends_the_same(browser: &Browser) {
    let mut seed: u64 = std::env::var("SAYSO_TEST_SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut below = |limit: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (seed >> 33) as usize % limit
    };
    let desk = Desk::new(NO_MODELS);
    desk.script(json!({"first": "Looking into it. ", "work": 0.7, "say": "Fixed."}));
    let mut served = Served::start(&desk);
    let relay = Relay::to(served.port);
    let tabs = [(); 2].map(|()| browser.open(&served.link(relay.port)));
    let requests: Vec<_> = (0..STEPS).map(|step| format!("fix the parser for the format number {step}.")).collect();
    let heard = |served: &Served, text: &str| served.all("heard").iter().filter(|it| it["text"] == text).count();

    for request in &requests {
        let (tab, before, after) = (&tabs[below(2)], below(3), below(4));
        println!("{request} {before} {after}");
        tab.reconnect();
        match before {
            0 => relay.cut(),
            1 => relay.lose_replies(),
            _ => {}
        }
        tab.enter("#text", request);
        if before == 1 {
            eventually("the request to arrive", || (heard(&served, request) > 0).then_some(()));
            tab.wait_for("$('#unsent .mine')");
        }
        if before < 2 || after < 2 {
            relay.cut();
            tabs.iter().for_each(|tab| tab.wait_for("$('#banner').textContent"));
        }
        if after == 0 {
            served = served.restart(&desk);
        }
        relay.mend_to(served.port);
        if after == 2 {
            tab.reload();
        }
    }
    for tab in &tabs {
        tab.reconnect();
        tab.wait_for("!$('#unsent > *')");
    }
    tabs[0].wait_for(SETTLE);

    let (prompts, notes) = (desk.prompts(), json!(served.all("note")).to_string());
    for request in &requests {
        // Work that a restart has cut short goes to the agent again only with a word about that.
        let afresh = prompts.iter().filter(|prompt| *prompt == request).count();
        assert!(afresh <= 1 && heard(&served, request) <= 1, "{request} was doubled: {prompts:#?}");
        let is_sent = prompts.iter().any(|prompt| prompt.ends_with(request));
        assert!(is_sent || notes.contains(request), "{request} was lost: {prompts:#?}");
    }
    assert!(served.all("ready").len() > 1, "this seed has no restart");
    let fresh = browser.open(&served.link(relay.port));
    fresh.reconnect();
    let log = |tab: &super::browser::Tab| tab.value("$('#log').innerHTML");
    eventually("the tabs to show the same", || tabs.iter().all(|tab| log(tab) == log(&fresh)).then_some(()));
    assert_eq!(fresh.value("texts('#log .mine').length"), served.all("heard").len());
    tabs.iter().for_each(|tab| assert_eq!(tab.value("faults"), json!([])));
}

in_both_browsers! {
    nothing_is_lost_or_doubled_and_every_tab_ends_the_same
}
