//! Dropped connections, slow pages and several tabs.

use serde_json::{Value, json};

use super::socket::Socket;
use super::{NO_MODELS, Served};
use crate::desk::{Desk, assert_has};

fn numbers(events: &[Value]) -> Vec<i64> {
    events.iter().map(|event| event["seq"].as_i64().unwrap()).collect()
}

#[test]
fn a_page_that_returns_gets_each_event_once_and_its_request_runs_once() {
    let desk = Desk::new(NO_MODELS);
    let gate = desk.root.join("gate");
    desk.script(json!({"until": gate, "say": "All done."}));
    let served = Served::start(&desk);
    let mut first = Socket::join(&served, "tab=7");
    first.type_in(1, "fix the parser");
    first.nth("heard", 0);
    let mut seen = std::mem::take(&mut first.events);
    drop(first);
    std::fs::write(gate, "").unwrap();
    served.nth("idle", 0);

    let (key, after) = (desk.project.display(), &seen.last().unwrap()["seq"]);
    let mut second = Socket::join(&served, &format!("tab=7&key={key}&after={after}"));
    // It never saw the acknowledgement.
    second.type_in(1, "fix the parser");
    second.type_in(2, "fix the loader");
    second.nth("idle", 1);
    seen.append(&mut second.events);
    assert_eq!(numbers(&seen), (1..=seen.len() as i64).collect::<Vec<_>>());
    assert_eq!(seen.iter().filter(|event| event["type"] == "answer").count(), 2);
    assert_eq!(desk.received("prompt").len(), 2);

    let stranger = Socket::join(&served, "tab=8&key=another-room&after=3");
    assert_eq!(stranger.events[0]["seq"], 1);
}

#[test]
fn a_yes_that_was_held_up_does_not_answer_a_question_that_came_since() {
    let desk = Desk::new(NO_MODELS);
    desk.script(json!({"permission": "cargo publish"}));
    let served = Served::start(&desk);
    let mut socket = Socket::join(&served, "tab=1");
    socket.type_in(1, "release it");
    let id = socket.nth("question", 0)["id"].clone();
    socket.type_in(2, "yes");
    socket.nth("heard", 1);
    let refusal = json!({"type": "typed", "text": "no", "age_ms": 0, "on_screen": {"question": id}});
    socket.deliver(3, refusal);
    assert_eq!(socket.nth("resolved", 0)["outcome"], "no");
}

#[test]
fn a_page_that_reads_nothing_holds_nobody_up_and_then_catches_up() {
    const TURNS: usize = 4;
    let desk = Desk::new(NO_MODELS);
    // More pieces than the room's feed keeps, and more bytes than a socket's buffers.
    desk.script(json!({"say": format!("```\n{}\n```", format!("{} ", "x".repeat(400)).repeat(1200))}));
    let served = Served::start(&desk);
    let (mut slow, mut quick) = (Socket::join(&served, "tab=1"), Socket::join(&served, "tab=2"));
    for turn in 0..TURNS {
        quick.type_in(turn as u64 + 1, "print the log");
        quick.nth("idle", turn);
        // It may have been given up on by now, on a very slow machine.
        let _ = slow.raw.send(r#"{"type":"beat"}"#.into());
    }
    while slow.events.len() < quick.events.len() {
        if slow.next().is_none() {
            let query = format!("tab=1&key={}&after={}", desk.project.display(), slow.events.len());
            slow.events.extend(Socket::join(&served, &query).events);
        }
    }
    assert_eq!(numbers(&slow.events), numbers(&quick.events));
}

#[test]
fn the_conversation_outlives_a_restart_and_a_voice_that_cannot_load_says_why() {
    let desk = Desk::new(NO_MODELS);
    let served = Served::start(&desk);
    let mut socket = Socket::join(&served, "tab=1");
    socket.send(json!({"type": "take_audio", "resume": false, "half_duplex": false, "output_latency_ms": 0}));
    let audio = socket.expect("audio");
    assert_eq!(audio["state"], "failed");
    assert_has(&audio["reason"], "absent");
    socket.type_in(1, "fix the parser");
    socket.nth("idle", 0);
    drop(served);
    assert_eq!(Socket::join(&Served::start(&desk), "tab=2").nth("heard", 0)["text"], "fix the parser");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "cannot hide the machine's devices")]
fn talk_serves_its_own_room_and_stays_when_its_input_ends() {
    let desk = Desk::new("");
    let mut command = desk.command(&["talk", "--web", "--listen", "0"]);
    command.env("ALSA_CONFIG_PATH", "/dev/null").env("PULSE_SERVER", format!("unix:{}/none", desk.root.display()));
    let served = Served::with(&desk, command);
    let mut socket = Socket::join(&served, "tab=1");
    socket.type_in(1, "fix the parser");
    assert_eq!(socket.nth("answer", 0)["room"], desk.project.to_str().unwrap());
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "cannot hide the machine's devices")]
fn a_terminal_with_no_microphone_offers_the_page() {
    const AT_TERMINAL: &str = "import fcntl, os, pty, struct, sys, termios
child, screen = pty.fork()
if not child:
    fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack('4H', 24, 100, 0, 0))
    os.execvp('env', ['env', '-i', *sys.argv[1:]])
while shown := os.read(screen, 4096):
    os.write(1, shown)";
    let desk = Desk::new("[web]\nlisten = '127.0.0.1:0'\n");
    let mut sayso = desk.command(&[]);
    sayso.env("ALSA_CONFIG_PATH", "/dev/null").env("PULSE_SERVER", format!("unix:{}/none", desk.root.display()));
    let variables = sayso.get_envs().map(|(name, value)| format!("{}={}", name.display(), value.unwrap().display()));
    let mut command = std::process::Command::new("python3");
    command.args(["-c", AT_TERMINAL]).args(variables).arg(sayso.get_program()).arg("talk").current_dir(&desk.project);
    let served = Served::with(&desk, command);
    assert!(served.printed.contains("No microphone was found here"), "{}", served.printed);
    let mut socket = Socket::join(&served, "tab=1");
    socket.type_in(1, "fix the parser");
    socket.nth("answer", 0);
    let shown = || std::fs::read_to_string(desk.root.join("printed")).ok().filter(|it| it.contains("fix the parser"));
    crate::desk::eventually("the terminal to show the page's words", shown);
}

#[test]
fn a_message_from_another_version_of_the_page_is_refused_so_that_it_is_not_sent_for_ever() {
    let desk = Desk::new(NO_MODELS);
    let served = Served::start(&desk);
    let mut socket = Socket::join(&served, "tab=1");
    socket.command(1, json!({"no_such_command": {}}));
    assert_eq!(socket.expect("refused")["id"], "tab=1 1");
    socket.type_in(2, "fix the parser");
    assert_eq!(socket.expect("done")["id"], "tab=1 2");
}

#[test]
fn a_press_that_was_meant_for_another_room_answers_nothing_here() {
    let desk = Desk::new(NO_MODELS);
    desk.script(json!({"permission": "./deploy.sh"}));
    let served = Served::start(&desk);
    let mut socket = Socket::join(&served, "tab=1");
    socket.type_in(1, "ship it");
    let question = socket.nth("question", 0);
    let press = |serial: u64, key: &serde_json::Value, option: &str| {
        let message = json!({"type": "command", "command": {"choose": {"question": question["id"], "option": option}}});
        json!({"type": "message", "id": serial.to_string(), "key": key, "message": message})
    };
    socket.send(press(2, &json!("/another/project"), "yes"));
    assert!(socket.expect("refused")["message"].to_string().contains("another room"));
    socket.send(press(3, &question["room"], "no"));
    assert_eq!(socket.nth("resolved", 0)["outcome"], "no");
}
