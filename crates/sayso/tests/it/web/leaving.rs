//! The page and a terminal are in one room, whichever came first.

use serde_json::json;

use super::socket::Socket;
use super::{NO_MODELS, Served};
use crate::desk::{Desk, eventually};
use crate::devices::without_devices;
use crate::terminal::{CTRL_D, Terminal};

fn desk() -> Desk {
    let desk = Desk::new(&format!("{NO_MODELS}[web]\nlisten = '127.0.0.1:0'\n"));
    desk.script(json!({"permission": "./deploy.sh"}));
    desk
}

#[test]
fn serve_reaches_the_question_that_a_terminal_left_and_its_page_ends_with_it() {
    let desk = desk();
    let mut terminal = Terminal::attach(&desk, &[]);
    terminal.type_in("ship it");
    terminal.expect("tab choose");
    terminal.hang_up();

    let served = Served::start(&desk);
    let mut socket = Socket::join(&served, "tab=1");
    let question = socket.events.iter().find(|event| event["type"] == "question").unwrap()["id"].clone();
    socket.command(1, json!({"choose": {"question": question, "option": "no"}}));
    assert_eq!(desk.nth_received("permission", 0)["answer"], "reject_once");

    let port = served.port;
    drop(served);
    while socket.next().is_some() {}
    eventually("the port to close", || std::net::TcpStream::connect(("127.0.0.1", port)).err());
}

#[test]
fn a_terminal_attaches_to_the_room_of_serve_and_leaves_it_open() {
    let desk = desk();
    let served = Served::with(&desk, without_devices(&desk, desk.command(&["serve"])));
    let mut socket = Socket::join(&served, "tab=1");
    socket.type_in(1, "ship it");
    socket.nth("question", 0);

    let mut terminal = Terminal::attach(&desk, &[]);
    terminal.expect("tab choose");
    terminal.type_in("no");
    socket.nth("idle", 0);
    terminal.press(CTRL_D);
    assert!(terminal.exit().success());
    socket.type_in(2, "ship it again");
    socket.nth("question", 1);
}
