//! A channel joins the room that a terminal has in its directory.

use serde_json::json;

use super::Served;
use crate::desk::assert_has;
use crate::terminal::Terminal;

#[test]
fn a_channel_answers_what_a_terminal_left_stays_within_the_roots_and_then_has_its_own_room_again() {
    let served = Served::without_models("");
    served.configure("[web]\nlisten = '127.0.0.1:0'\n");
    let mut served = served.start();
    served.ask("Fix the parser.", "Done.");

    served.desk.script(json!({"permission": "./deploy.sh", "say": "Not shipped."}));
    let mut terminal = Terminal::attach(&served.desk, &[]);
    terminal.type_in("ship it");
    terminal.expect("tab choose");
    terminal.hang_up();
    served.ask("How's it going?", "joined the conversation");
    served.expect("./deploy.sh");
    served.ask("No.", "Not shipped.");

    served.desk.output(&["project", "add", "vault", served.desk.home.to_str().unwrap()]);
    served.ask("Switch to project vault.", "cannot be chosen from Discord");
    Terminal::attach(&served.desk, &[]).expect("› No.");

    served.desk.output(&["quit"]);
    served.desk.script(json!({"say": "Mended."}));
    served.ask("Fix the loader.", "Mended.");
    assert_has(&served.events("answer").pop().unwrap()["room"], "discord:");
}
