//! What a room's richer events look like in its channel, in both languages.

use serde_json::json;

use super::Served;
use super::fake::{DESK, OWNER};
use crate::desk::assert_has;
use crate::outside::fake::Fake;

#[test]
fn a_teams_board_its_changes_and_a_searchs_sources_are_posted() {
    let page = |_: &_| {
        (200, json!({"results": [{"title": "**Keys** @everyone", "url": "https://a.example/x_y", "content": "Safe."}]}))
    };
    let (search, mut served) = (Fake::new(page), Served::without_models(""));
    crate::team::make_repository(&served.desk);
    served.launch(|command| {
        command.env("SEARXNG_URL", &search.url);
    });
    let case = |sign: &str, say: &str| json!({"if": [sign], "say": say});
    let edit = json!({"deploy.sh": "echo ```\nAPI_TOKEN=s3cr3t\n"});
    served.desk.script(json!({"say": "It prints.", "write": edit, "cases": [
        {"if": ["You are the architect"], "say": "It must print a fence.", "write": {}},
        case("You are the verifier", "No test covers it.\nVERDICT: FAIL"),
    ]}));
    served.ask("/team print a fence", "still fails");
    served.expect("**The architect's design**\nIt must print a fence.");
    served.expect("**The verifier failed it**\nNo test covers it.");
    served.expect("sayso · ending: out");
    served.ask("Show me the board.", "```\nuser → * (task)\nprint a fence");

    let changes = served.ask("What changed?", "```diff");
    assert_has(changes.text(), "-# deploy.sh +2 −1");
    assert!(changes.text().matches("```").count() == 2 && !changes.text().contains("s3cr3t"), "{changes:?}");

    served.desk.script(json!({"say": "- They are safe."}));
    let sources = served.ask("Research passkeys.", "**Sources**");
    assert!(sources.text().ends_with("@everyone <https://a.example/x_y>"), "{sources:?}");
}

#[test]
fn the_bot_writes_in_korean_for_a_room_that_speaks_it() {
    let mut served = Served::without_models("");
    served.launch(|command| {
        command.args(["--language", "ko"]);
    });
    served.ask("!dance", "없는 명령입니다");
    served.desk.script(json!({"permission": "cargo test", "say": "모두 통과했어요."}));
    let question = served.ask("테스트 돌려줘", "❓");
    let approval = question.buttons()[0]["label"].as_str().unwrap().to_owned();
    assert!(!approval.is_ascii() && question.channel == DESK, "{question:?}");
    served.fake.world().press(OWNER, &question, &approval);
    served.expect("모두 통과했어요.");
    served.expect("작업 시간");
    served.expect(&format!("→ **{approval}**"));
    served.ask("!status", "음성 채널에 있지 않습니다");
}
