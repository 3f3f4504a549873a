use std::fs;

use serde_json::json;

use super::{ANY_PORT, desk, finish, host, running, set_to_work};
use crate::desk::{Desk, assert_has, eventually, json_lines, wait_for_end_of};
use crate::devices::without_devices;
use crate::outside::ntfy_for;
use crate::terminal::{CTRL_D, Terminal};

#[test]
fn a_question_outlives_its_terminal_is_pushed_and_is_answered_on_return() {
    let desk = desk();
    let ntfy = ntfy_for(&desk);
    desk.configure(&(fs::read_to_string(desk.home.join("config.toml")).unwrap() + "question_after = 0.5\n"));
    desk.script(json!({"permission": "./build.sh", "say": "Shipped."}));
    let mut terminal = Terminal::attach(&desk, &[]);
    terminal.type_in("ship it");
    terminal.expect("tab choose");
    terminal.press("yes");
    assert_eq!(terminal.hang_up().code(), Some(129));

    assert_has(&ntfy.call(0).json["message"], "build");
    assert_eq!(running(&desk)[0]["activity"], "asking");
    assert!(desk.received("permission").is_empty());

    let mut terminal = Terminal::attach(&desk, &[]);
    let screen = terminal.expect("tab choose");
    ["› ship it", "./build.sh"].into_iter().for_each(|part| assert_has(&screen, part));
    terminal.type_in("yes");
    assert_eq!(desk.nth_received("permission", 0)["answer"], "allow_once");
    terminal.expect("Shipped.");
    assert_eq!(desk.prompts().len(), 1);
}

#[test]
fn work_ends_alone_the_process_exits_and_the_result_is_told_once() {
    let desk = desk();
    let mut terminal = Terminal::attach(&desk, &["--events", "events.jsonl"]);
    set_to_work(&desk, &mut terminal, "mend the parser");
    let host = host(&desk);
    drop(terminal);
    eventually("the host to notice", || desk.home.join("conversations/1/seen").exists().then_some(()));
    finish(&desk);
    wait_for_end_of(&host);
    let events = json_lines(&desk.project.join("events.jsonl"));
    assert_eq!(events.iter().filter(|event| event["type"] == "answer").count(), 1);

    let recap = "While you were away, Claude finished: mend the parser.";
    let mut terminal = Terminal::attach(&desk, &[]);
    assert_has(terminal.expect(recap), "The parser is mended.");
    terminal.hang_up();
    let mut terminal = Terminal::attach(&desk, &[]);
    terminal.type_in("how's it going?");
    assert_eq!(terminal.expect("Nothing is running").matches(recap).count(), 1);
}

#[test]
fn quitting_asks_only_during_work() {
    let desk = desk();
    let mut terminal = Terminal::attach(&desk, &[]);
    set_to_work(&desk, &mut terminal, "mend the parser");
    terminal.press(CTRL_D);
    terminal.expect("[Leave it running]");
    terminal.press("\r");
    assert!(terminal.exit().success());
    assert_has(terminal.text(), "goes on in the background");
    assert_eq!(running(&desk)[0]["request"], "mend the parser");

    let (host, agent) = (host(&desk), desk.nth_received("prompt", 0)["pid"].to_string());
    let mut terminal = Terminal::attach(&desk, &["talk"]);
    terminal.press(CTRL_D);
    terminal.expect("[Leave it running]");
    terminal.press("\t\r");
    assert!(terminal.exit().success());
    assert!(running(&desk).is_empty());
    [agent, host].iter().for_each(|pid| wait_for_end_of(pid));

    let mut terminal = Terminal::attach(&desk, &[]);
    terminal.expect("tab choose");
    terminal.press(CTRL_D);
    assert!(terminal.exit().success() && running(&desk).is_empty());
}

#[test]
fn two_terminals_share_a_room_and_one_that_quits_leaves_it_to_the_other() {
    let desk = desk();
    let mut first = Terminal::attach(&desk, &[]);
    first.type_in("how's it going?");
    first.expect("Nothing is running");
    let mut second = Terminal::attach(&desk, &["--events", "second.jsonl", "--agent", "codex"]);
    assert_has(second.text(), "keeps its agent");
    second.type_in("mend the parser");
    assert_has(first.expect("Done."), "› mend the parser");
    let types = || json_lines(&desk.project.join("second.jsonl")).into_iter().map(|event| event["type"].clone());
    eventually("the end of the turn", || types().skip_while(|kind| kind != "answer").find(|kind| kind == "idle"));
    assert_eq!(types().filter(|kind| kind == "heard").count(), 1);
    second.press(CTRL_D);
    assert!(second.exit().success());
    first.type_in("mend the loader");
    desk.nth_received("prompt", 1);
}

#[test]
fn each_room_has_the_environment_and_the_flags_of_its_own_terminal() {
    let desk = desk();
    desk.script(json!({"run": "echo \"$COLOUR,$ONLY_FIRST,$SAYSO_DISCORD_TOKEN\" > seen"}));
    let open = |name: &str, variables: &[(&str, &str)], arguments: &[&str]| {
        let (mut command, folder) = (without_devices(&desk, desk.command(arguments)), desk.root.join(name));
        fs::create_dir(&folder).unwrap();
        command.current_dir(&folder).envs(variables.iter().copied());
        let mut terminal = Terminal::ready(command);
        terminal.type_in("mend the parser");
        terminal.expect("Done.");
        (terminal, fs::read_to_string(folder.join("seen")).unwrap())
    };
    let (_first, seen) = open("first", &[("COLOUR", "red"), ("ONLY_FIRST", "1")], &[]);
    assert_eq!(seen, "red,1,\n");
    let (_second, seen) = open("second", &[("COLOUR", "파랑"), ("SAYSO_DISCORD_TOKEN", "x")], &["--agent", "codex"]);
    assert_eq!(seen, "파랑,,\n");
    let agents: Vec<_> = desk.received("prompt").iter().map(|prompt| prompt["agent"].clone()).collect();
    assert_eq!(agents, ["claude", "codex"]);
    let rooms = running(&desk);
    assert_eq!((rooms.len(), &rooms[0]["pid"]), (2, &rooms[1]["pid"]));
}

#[test]
fn quit_ends_this_directorys_room_and_with_all_everything() {
    let desk = desk();
    assert_has(desk.output(&["quit"]), "No room");
    assert_has(desk.output(&["quit", "--all"]), "No background process");
    let mut here = Terminal::attach(&desk, &[]);
    set_to_work(&desk, &mut here, "mend the parser");
    let mut command = without_devices(&desk, desk.command(&[]));
    command.current_dir(&desk.home);
    let (mut there, host) = (Terminal::ready(command), host(&desk));

    assert_has(desk.output(&["quit"]), "Ended");
    assert_eq!(running(&desk).len(), 1);
    assert!(here.exit().success());
    assert_has(desk.output(&["status"]), "Unfinished mend the parser");
    assert_has(desk.output(&["quit"]), "No room");

    desk.output(&["quit", "--all"]);
    assert!(running(&desk).is_empty() && there.exit().success());
    wait_for_end_of(&host);
}

#[test]
fn a_mistake_is_reported_at_the_terminal_and_leaves_no_room() {
    let desk = Desk::new(ANY_PORT);
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    for (arguments, complaint) in [
        (&["--agent", "nobody"][..], "there is no agent called"),
        (&["--listen", &port], "cannot serve the page"),
        (&["--cert", "chain.pem", "--key", "key.pem"], desk.project.to_str().unwrap()),
    ] {
        let mut terminal = Terminal::run(without_devices(&desk, desk.command(arguments)));
        assert_eq!(terminal.exit().code(), Some(1));
        assert_has(terminal.text(), complaint);
        assert!(running(&desk).is_empty());
    }
}
