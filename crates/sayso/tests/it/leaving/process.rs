use std::fs::{self, File};
use std::os::unix::net::UnixListener;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, SystemTime};

use serde_json::json;

use super::{desk, finish, host, kill_9, running, set_to_work, signal};
use crate::desk::{Desk, PYTHON, assert_has, eventually, wait_for_end_of};
use crate::devices::without_devices;
use crate::terminal::Terminal;

const SAYSO: &str = env!("CARGO_BIN_EXE_sayso");

#[test]
fn when_the_process_is_killed_no_agent_outlives_it_and_its_work_is_offered_again() {
    let desk = desk();
    desk.script(json!({"permission": "./build.sh"}));
    let mut terminal = Terminal::attach(&desk, &[]);
    terminal.type_in("ship it");
    terminal.expect("tab choose");
    kill_9(&host(&desk));
    assert_eq!(terminal.exit().code(), Some(1));
    assert_has(terminal.text(), "the background process has ended");
    wait_for_end_of(&desk.nth_received("prompt", 0)["pid"].to_string());
    assert!(desk.home.join("run/background.sock").exists(), "the socket is stale");

    desk.script(json!({"say": "Shipped."}));
    let mut terminal = Terminal::attach(&desk, &[]);
    terminal.expect("tab choose");
    assert_eq!(desk.prompts().len(), 1);
    terminal.type_in("yes");
    terminal.until("no question", |text| text.contains("Shipped.") && !text.contains("tab choose"));
    assert_has(&desk.prompts()[1], "ship it");
    assert!(desk.received("permission").iter().all(|asked| asked["answer"] != "allow_once"));
}

#[test]
fn a_window_that_closes_after_its_room_has_ended_leaves_no_process() {
    let desk = desk();
    let mut terminal = Terminal::run(without_devices(&desk, desk.command(&[])));
    terminal.leave_unanswered();
    assert_has(desk.output(&["quit", "--all"]), "Ended every room");
    terminal.hang_up();
}

#[test]
fn what_a_dead_process_left_is_replaced_and_a_deleted_socket_comes_back() {
    let desk = desk();
    let [lock, socket] = ["lock", "sock"].map(|kind| desk.home.join("run/background").with_extension(kind));
    fs::create_dir(desk.home.join("run")).unwrap();
    drop(UnixListener::bind(&socket).unwrap());
    // The id of a living process, as if one had been written down and given out again.
    fs::write(&lock, std::process::id().to_string()).unwrap();
    assert_has(desk.output(&["quit", "--all"]), "No background process");

    let mut terminal = Terminal::attach(&desk, &[]);
    set_to_work(&desk, &mut terminal, "mend the parser");
    terminal.hang_up();
    let first = host(&desk);
    fs::remove_file(&socket).unwrap();
    Terminal::attach(&desk, &[]).hang_up();
    assert_eq!(host(&desk), first);

    fs::remove_dir_all(desk.home.join("run")).unwrap();
    wait_for_end_of(&first);
}

#[test]
fn terminals_that_start_together_get_one_process_and_one_room() {
    let desk = desk();
    let mut terminals = [(); 4].map(|()| Terminal::run(without_devices(&desk, desk.command(&[]))));
    for terminal in &mut terminals {
        terminal.expect("ctrl-d quit");
    }
    assert_eq!(running(&desk).len(), 1);
    terminals[0].type_in("mend the parser");
    for terminal in &mut terminals {
        terminal.expect("Done.");
    }
}

#[test]
fn a_signal_ends_only_the_terminals_side() {
    let desk = desk();
    let mut terminal = Terminal::attach(&desk, &[]);
    set_to_work(&desk, &mut terminal, "mend the parser");
    signal("-TERM", &terminal.child.id().to_string());
    assert_eq!(terminal.exit().code(), Some(143));
    assert_eq!(running(&desk)[0]["request"], "mend the parser");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "only a signal tells of a hangup there")]
fn a_terminal_that_closes_without_a_signal_has_gone_all_the_same() {
    let desk = desk();
    // A session leader that neither ends nor passes the hangup on, as some wrappers do not.
    let script = format!("trap '' HUP; {SAYSO}; exit $?");
    let mut terminal = Terminal::ready(in_place_of_sayso(&desk, "/bin/sh".as_ref(), &["-c", &script]));
    set_to_work(&desk, &mut terminal, "mend the parser");
    assert_eq!(terminal.hang_up().code(), Some(129));
    assert_eq!(running(&desk)[0]["request"], "mend the parser");
}

fn in_place_of_sayso(desk: &Desk, program: &Path, arguments: &[&str]) -> Command {
    let (usual, mut command) = (without_devices(desk, desk.command(&[])), Command::new(program));
    command.args(arguments).current_dir(&desk.project).env_clear();
    command.envs(usual.get_envs().filter_map(|(name, value)| Some((name, value?))));
    command
}

fn newer_sayso(desk: &Desk) -> impl Fn() -> Terminal {
    let newer = desk.root.join("newer");
    // By another process, or a test that forks meanwhile could keep the file open for writing.
    assert!(Command::new("cp").arg(SAYSO).arg(&newer).status().unwrap().success());
    File::open(&newer).unwrap().set_modified(SystemTime::now() + Duration::from_secs(60)).unwrap();
    move || Terminal::ready(in_place_of_sayso(desk, &newer, &[]))
}

#[test]
fn the_process_gives_way_to_a_newer_program_only_when_idle_and_never_to_an_older() {
    let desk = desk();
    let attach_newer = newer_sayso(&desk);
    // The page keeps it from ending by itself.
    let mut terminal = Terminal::attach(&desk, &["--web"]);
    set_to_work(&desk, &mut terminal, "mend the parser");
    terminal.hang_up();
    let older = host(&desk);

    let mut terminal = attach_newer();
    assert_has(terminal.text(), "An older sayso is still in use");
    assert_eq!(host(&desk), older);
    finish(&desk);
    terminal.expect("The parser is mended.");
    terminal.hang_up();
    eventually("the older one to give way", || {
        let _terminal = attach_newer();
        (host(&desk) != older).then_some(())
    });
    wait_for_end_of(&older);

    let _terminal = attach_newer();
    let newer = host(&desk);
    assert!(!Terminal::attach(&desk, &[]).text().contains("older sayso"));
    assert_eq!(host(&desk), newer);
}

/// An agent that tries its user's program out, as it would any other: in a pseudo-terminal.
#[test]
fn an_agent_can_neither_attach_nor_quit() {
    let desk = desk();
    let in_terminal = "import os, pty, sys; pty.spawn(sys.argv[1:], lambda screen: (open('shown', 'ab').write(shown := os.read(screen, 4096)), shown)[1])";
    let run = format!("{} -c \"{in_terminal}\" {SAYSO}; {SAYSO} quit --all 2> complaint", *PYTHON);
    desk.script(json!({"run": run}));
    let mut terminal = Terminal::attach(&desk, &[]);
    terminal.type_in("try the program");
    terminal.expect("Done.");
    for file in ["shown", "complaint"] {
        assert_has(fs::read_to_string(desk.project.join(file)).unwrap(), "only the user can do that");
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "cannot tell another sayso's agents")]
fn a_terminal_does_not_attach_to_a_process_that_an_agent_started() {
    let desk = desk();
    desk.script(json!({"run": format!("{SAYSO} serve")}));
    let mut chat = desk.chat();
    chat.type_in("try the program");
    eventually("its socket", || desk.home.join("run/background.sock").exists().then_some(()));
    let mut terminal = Terminal::run(without_devices(&desk, desk.command(&[])));
    assert_eq!(terminal.exit().code(), Some(1));
    assert_has(terminal.text(), "an agent started the background process");
    assert_has(desk.output(&["quit", "--all"]), "Ended");
}
