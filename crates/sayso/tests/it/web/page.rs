//! The page, used by hand.

use sayso_core::event::Event;
use serde_json::json;

use super::browser::{Browser, Key, in_both_browsers};
use super::relay::Relay;
use super::{NO_MODELS, Served};
use crate::desk::{Desk, assert_has};

const RICH: &str = "## Fixed\n\nThe **retry** in `pay.rs` [backs off](https://example.com/docs).\n\n\
    | Test | Time |\n|---|--:|\n| pay | 2 s |\n\n```rust\nfn wait() -> u32 { 2 } // seconds\n```\n\n\
    ```diff\n@@ -1 +1 @@\n-let wait = 1;\n+let wait = 2;\n```";
const HOSTILE: &str = "<script>window.owned = 1</script>\n\nSee <img src=x onerror='window.owned = 1'> and \
    [this](javascript:window.owned=1) and ![that](http://localhost:1/pixel.png) and <iframe src=/></iframe>\n\n\
    ```\"><img/src=x>\n</code><style>body { display: none }</style>\n```\n\nrm \u{202E}gpj.txt\n\n";

fn a_conversation_is_drawn_inert_and_accessible_and_survives_a_dropped_connection(browser: &Browser) {
    let desk = Desk::new(NO_MODELS);
    let served = Served::start(&desk);
    let relay = Relay::to(served.port);
    let tab = browser.open(&format!("http://localhost:{}/#token=0123456789abcdef0123", relay.port));
    tab.wait_for("!$('#locked').hidden && $('#refusal').textContent");
    tab.assert_sound();
    tab.enter("#token", &served.link(relay.port));
    tab.wait_for("!$('#welcome').hidden");
    assert_eq!(tab.value("location.hash"), "");

    desk.script(json!({"permission": "cargo test # <b>now</b>", "say": RICH}));
    tab.enter("#text", "fix the retry");
    tab.wait_for("$('#question button[value=no]:enabled')");
    assert_has(tab.value("$('#question pre').textContent"), "cargo test # <b>now</b>");
    tab.assert_sound();
    tab.click("#question button[value=yes]");
    assert_eq!(desk.nth_received("permission", 0)["answer"], "allow_once");
    tab.wait_for("$('#log .reply') && $('#question').hidden");
    let drawn =
        "['h2', 'strong', 'a', 'td[data-align]', '.call', '.comment', 'ins'].map((it) => texts('.reply ' + it))";
    let expected = [["Fixed"], ["retry"], ["backs off"], ["2 s"], ["wait"], ["// seconds"], ["+let wait = 2;\n"]];
    assert_eq!(tab.value(drawn), json!(expected));
    tab.assert_sound();

    // The agent works on while the connection is down, and what is typed meanwhile waits.
    let gate = desk.root.join("gate");
    desk.script(json!({"until": gate, "say": format!("{HOSTILE}{} deep", "> ".repeat(2000))}));
    tab.enter("#text", "<i>read</i> the issue");
    desk.nth_received("prompt", 1);
    relay.cut();
    tab.wait_for("$('#banner').textContent");
    std::fs::write(gate, "").unwrap();
    served.nth("idle", 1);
    desk.script(json!({"say": "Goodbye."}));
    tab.enter("#text", "wrap it up");
    tab.wait_for("$('#unsent .mine')");
    relay.mend();
    tab.wait_for("texts('#log .reply').length == 3 && !$('#unsent .mine') && !$('#banner').textContent");
    assert_eq!(
        tab.value("texts('#log .mine')"),
        json!(["You: fix the retry", "You: <i>read</i> the issue", "You: wrap it up"])
    );
    assert_eq!(desk.received("prompt").len(), 3);
    assert_eq!(
        tab.value("[window.owned, $('#log :is(script, img, iframe, style, i, [href^=java])')]"),
        json!([null, null])
    );
    for text in ["<script>window.owned = 1</script>", "rm <U+202E>gpj.txt", "deep"] {
        assert_has(tab.value("$('#log').textContent"), text);
    }

    tab.pick("#pick-theme", "dark");
    tab.pick("#pick-language", "ko");
    tab.resize(1280, 800);
    tab.wait_for("texts('#log .mine')[2] == '나: wrap it up'");
    tab.assert_sound();

    // A push's link holds no token, and the browser has kept it.
    let second = browser.open(&format!("http://localhost:{}/", relay.port));
    second.wait_for("texts('#log .reply').length == 3");
    desk.script(json!({"work": 600}));
    second.enter("#text", "run for ever");
    desk.nth_received("prompt", 3);
    tab.wait_for("texts('#log .mine').length == 4 && !$('#stop').hidden");
    tab.press(Key::Escape);
    desk.nth_received("session/cancel", 0);
}

fn plan_edits_and_pickers_go_through_the_rooms_commands_in_both_languages(browser: &Browser) {
    let desk = Desk::new(NO_MODELS);
    std::fs::create_dir(desk.root.join("billing")).unwrap();
    desk.output(&["project", "add", "billing", "../billing"]);
    let served = Served::start(&desk);
    let tab = browser.open(&served.link(served.port));
    desk.script(json!({"say": "PLAN_BEGIN\n1. Read\n2. Write\n3. Test\n4. Ship\nPLAN_END"}));
    tab.enter("#text", "/plan add caching");
    let shows = |steps: &str| tab.wait_for(&format!("texts('#plan textarea').join() == {steps:?}"));
    shows("Read,Write,Test,Ship");
    tab.click("[data-key='cross 4']");
    shows("Read,Write,Test");
    tab.click("[data-key='up 3']");
    shows("Read,Test,Write");
    tab.enter("[data-key='text 1']", "Read cache.rs");
    shows("Read cache.rs,Test,Write");
    tab.enter("[data-key=add]", "Tidy up");
    shows("Read cache.rs,Test,Write,Tidy up");
    tab.click("[data-key='up +']");
    shows("Read cache.rs,Test,Tidy up,Write");
    tab.assert_sound();

    tab.pick("#pick-language", "ko");
    tab.wait_for("$('#plan-title').textContent == '계획'");
    tab.click("[data-key=read]");
    tab.shows("#question button", &["승인", "취소"]);
    tab.click("[data-key='cross 4']");
    shows("Read cache.rs,Test,Tidy up");
    tab.click("[data-key='down 1']");
    shows("Test,Read cache.rs,Tidy up");
    tab.enter("[data-key='text 2']", "테스트 작성");
    shows("테스트 작성,Read cache.rs,Tidy up");
    tab.enter("[data-key=add]", "문서 갱신");
    shows("테스트 작성,Read cache.rs,Tidy up,문서 갱신");
    tab.click("[data-key='up +']");
    shows("테스트 작성,Read cache.rs,문서 갱신,Tidy up");
    desk.script(json!({"say": "Done."}));
    tab.click("#question button[value=approve]");
    assert_has(&desk.nth_received("prompt", 1)["text"], "3. 문서 갱신");
    tab.wait_for("$('#plan').hidden && texts('#log .reply').at(-1).includes('Done.')");

    tab.click("#details");
    tab.pick("#pick-agent", "codex");
    tab.wait_for("$('#route').textContent.startsWith('코덱스')");
    tab.pick("#pick-model", "haiku");
    tab.wait_for("$('#route').textContent == '코덱스 · haiku'");
    tab.click("summary:has(#pending)");
    let pending = tab.value("texts('#routing li .pending').length").as_u64().unwrap();
    tab.pick("[data-key='phase reviewer']", "verify");
    tab.wait_for(&format!("texts('#routing li .pending').length == {}", pending - 1));
    assert_has(desk.output(&["route"]), "changed from reflect");
    tab.assert_sound();
    tab.enter("#text", "fix the parser");
    let prompt = desk.nth_received("prompt", 2);
    assert_eq!((&prompt["agent"], &prompt["model"]), (&json!("codex"), &json!("haiku")));
    tab.wait_for("texts('#log .reply [data-agent]').at(-1) == 'Codex'");
    tab.pick("#pick-project", desk.root.join("billing").to_str().unwrap());
    tab.wait_for("$('#project').textContent == 'billing' && !$('#log .mine')");
}

fn a_long_stored_conversation_opens_at_its_end_with_tools_changes_sources_and_the_board(browser: &Browser) {
    let desk = Desk::new(NO_MODELS);
    assert!(desk.chat().finish().success());
    let tool = |id: u32, status| json!({"type": "tool", "agent": "claude", "id": id.to_string(), "summary": "ls", "status": status});
    let board = |kind, turn: u32, content| json!({"type": "board", "from": "verifier", "to": "*", "kind": kind, "content": content, "turn": turn});
    let file = json!({"path": "pay.rs", "status": "modified", "added": 1, "removed": 0});
    let mut events = vec![json!({"type": "heard", "text": "the first request"})];
    events.extend((0..600).flat_map(|id| [tool(id, "started"), tool(id, if id == 599 { "failed" } else { "done" })]));
    events.extend([
        board("fail", 1, "It **works**."),
        board("check", 1, "__init__.py"),
        board("ending", 1, "out_of_rounds"),
        board("pass", 2, "It **works**."),
        json!({"type": "answer", "agent": "claude", "text": RICH}),
        json!({"type": "diff", "patch": "--- a/pay.rs\n+++ b/pay.rs\n@@ -0,0 +1 @@\n+// <b>\n", "files": [file]}),
        json!({"type": "sources", "sources": [{"title": "<b>Docs</b>", "url": "https://example.com/a"}]}),
        json!({"type": "error", "message": "Codex is signed out."}),
        json!({"type": "question", "id": "q9", "kind": "permission", "text": "From before the restart?", "options": []}),
    ]);
    let mut store = rusqlite::Connection::open(desk.home.join("sayso.db")).unwrap();
    let writing = store.transaction().unwrap();
    for event in events {
        serde_json::from_value::<Event>(event.clone()).unwrap();
        let sql =
            "INSERT INTO events SELECT room, max(seq) + 1, json_set(?, '$.seq', max(seq) + 1, '$.time', 0) FROM events";
        writing.execute(sql, [event.to_string()]).unwrap();
    }
    writing.commit().unwrap();

    let served = Served::start(&desk);
    let tab = browser.open(&served.link(served.port));
    tab.wait_for(
        "$('#route').textContent && $('#question').hidden && $('.error').getBoundingClientRect().bottom < innerHeight",
    );
    let drawn = "['#log .mine', '.tools > .tool > span', '.changes ins', '.sources a', '#board .badge', '#board .bad', '#board :is(strong, pre)'].map(texts)";
    let expected = json!([
        [],
        ["done", "done", "done", "failed"],
        ["+// <b>\n"],
        ["<b>Docs</b>"],
        ["fail", "check", "ending", "pass"],
        ["fail", "ending"],
        ["works", "__init__.py", "works"]
    ]);
    assert_eq!(tab.value(drawn), expected);
    tab.resize(1280, 800);
    tab.assert_sound();
    tab.value("$('.tools summary').click()");
    tab.click("#earlier");
    tab.wait_for("$('#log .mine') && $('.error') && $('#earlier').hidden");
    assert_eq!(tab.value("[$('.tools details').open, $('#latest').hidden]"), json!([true, false]));
    assert_eq!(
        tab.value("[texts('.tool').length, texts('.reply').length, texts('#board > li').length]"),
        json!([600, 1, 4])
    );
}

fn a_stop_right_behind_words_that_are_still_on_their_way_stops_them(browser: &Browser) {
    let desk = Desk::new(NO_MODELS);
    desk.script(json!({"work": 600}));
    let served = Served::start(&desk);
    let relay = Relay::to(served.port);
    let tab = browser.open(&served.link(relay.port));
    tab.wait_for("!$('#welcome').hidden");
    relay.cut();
    tab.wait_for("$('#banner').textContent");
    tab.enter("#text", "drop the old tables");
    tab.value("$('#stop').onclick()");
    relay.mend();
    served.nth("idle", 0);
    tab.wait_for("$('#log').textContent.includes('Stopped')");
}

in_both_browsers! {
    a_conversation_is_drawn_inert_and_accessible_and_survives_a_dropped_connection
    plan_edits_and_pickers_go_through_the_rooms_commands_in_both_languages
    a_long_stored_conversation_opens_at_its_end_with_tools_changes_sources_and_the_board
    a_stop_right_behind_words_that_are_still_on_their_way_stops_them
}
