//! Pushes from a Discord room.

use super::Served;
use super::fake::DESK;
use crate::outside::ntfy_for;

#[test]
fn with_nobody_in_a_call_a_tasks_end_is_pushed_with_a_link_to_its_channel() {
    let served = Served::without_models("");
    let ntfy = ntfy_for(&served.desk);
    let mut served = served.start();
    served.ask("Fix the parser.", "Done.");
    let push = ntfy.call(0).json;
    let link = push["click"].as_str().unwrap();
    assert!(link.starts_with("https://discord.com/channels/") && link.ends_with(&format!("/{DESK}")), "{link}");
}
