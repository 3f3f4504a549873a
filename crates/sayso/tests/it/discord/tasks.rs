//! Side tasks in a channel.

use serde_json::json;

use super::Served;
use crate::desk::assert_has;

#[test]
fn one_message_shows_all_tasks_and_who_needs_the_user() {
    let mut served = Served::without_models("");
    crate::tasks::commit_in(&served.desk);
    served.launch(|_| {});
    served.desk.script(json!({"say": "It is written.", "cases": [{"if": ["parser"], "permission": "cargo bench"}]}));
    served.ask("/task update the docs", "**From the docs task**\nIt is written.");
    served.ask("meanwhile, speed up the parser", "❓ In the parser task");
    let list = served.expect("❓ parser · waiting for you");
    assert_has(list.text(), "**Tasks**\n✓ docs · done\n");
    served.desk.script(json!({"permission": "./build.sh"}));
    served.ask("fix the build", "❓ main task · waiting for you");
}
