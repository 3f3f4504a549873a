//! `sayso route`, and many real processes writing one routing file.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::desk::{Desk, assert_has};

struct Routes(Desk);

impl Routes {
    /// Two projects, of which `app` has an origin.
    fn new() -> Self {
        let routes = Self(Desk::bare());
        routes.write("app/.git/config", "[remote \"origin\"]\n\turl = git@example.com:team/app.git\n");
        routes.write("other/.git/config", "");
        routes
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.root.join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn start(&self, home: &str, project: &str, arguments: &str) -> Child {
        let mut sayso = self.0.command(&["route"]);
        sayso.args(arguments.split_whitespace()).env("SAYSO_HOME", self.path(home)).current_dir(self.path(project));
        sayso.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    /// All that it printed, with the columns closed up: `Ok` if it succeeded.
    fn run_in(&self, project: &str, arguments: &str) -> Result<String, String> {
        let output = self.start("home", project, arguments).wait_with_output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        let printed = Vec::from_iter(printed.split(' ').filter(|word| !word.is_empty())).join(" ");
        if output.status.success() { Ok(printed) } else { Err(printed) }
    }

    #[track_caller]
    fn says(&self, arguments: &str, expected: &str) {
        assert_has(self.run_in("app", arguments).unwrap(), expected);
    }

    #[track_caller]
    fn refuses(&self, arguments: &str, expected: &str) {
        assert_has(self.run_in("app", arguments).unwrap_err(), expected);
    }

    fn file(&self) -> Value {
        serde_json::from_slice(&fs::read(self.path("home/routing.json")).unwrap()).unwrap()
    }
}

#[test]
fn set_moves_a_row_and_forget_takes_it_back() {
    let routes = Routes::new();
    routes.says("pending", "specialist reviewer reflect");
    routes.says("set reviewer judge", "The specialist reviewer now runs in judge. Changed ");
    routes.says("", "specialist reviewer judge changed from reflect");
    assert!(!routes.run_in("other", "pending").unwrap().contains("reviewer"));
    routes.says("forget reviewer", "Changed ");
    routes.says("show", "specialist reviewer reflect pending");
}

#[test]
fn a_specialist_file_that_cannot_be_read_is_named_with_its_cause() {
    let routes = Routes::new();
    routes.write("home/specialists/dba.toml", "name = 'dba'\ndescription = unquoted\n");
    for command in ["set dba verify", "check"] {
        routes.says(command, "dba.toml: skipped: line 2 is not TOML");
    }
}

#[test]
fn a_project_row_holds_in_that_project_alone() {
    let routes = Routes::new();
    routes.says("set tester apply --project", "in this project only");
    assert_eq!(routes.file()["projects"], json!({ "example.com/team/app": { "agents": { "tester": "apply" } } }));
    routes.says("show", "specialist tester apply this project");
    assert!(routes.run_in("other", "show").unwrap().contains("specialist tester verify confirmed"));
    assert!(routes.run_in("other", "set tester plan --project").unwrap_err().contains("no origin remote"));
}

#[test]
fn set_knows_a_skill_from_a_specialist_and_says_when_it_cannot() {
    let routes = Routes::new();
    routes.write(".claude/skills/deploy/SKILL.md", "---\nname: deploy\ndescription: Ships it\n---\nShip it.");
    routes.says("set deploy verify", "The skill deploy");
    routes.says("set reviewr judge", "No specialist or skill here is called \"reviewr\"");
    routes.says("set deploy plan --specialist", "The specialist deploy");
    routes.refuses("set deploy apply", "Add --specialist or --skill");
    routes.refuses("set reviewer ponder", "The phases are plan, reflect");
}

#[test]
fn the_switches_are_written_and_an_override_on_this_machine_is_pointed_out() {
    let routes = Routes::new();
    routes.says("ask off", "questions are off");
    routes.says("off", "Routing is off");
    assert_eq!([&routes.file()["ask"], &routes.file()["enabled"]], [false, false]);
    routes.says("on", "Routing is on");
    routes.write("home/config.toml", "[dispatch]\nask = false\nagents.reviewer = 'apply'");
    routes.says("ask on", "but ask is false in config.toml");
    routes.says("set reviewer judge", "config.toml overrides that");
}

#[test]
fn every_command_fails_on_a_broken_file_and_leaves_it_alone() {
    let routes = Routes::new();
    routes.write("home/routing.json", "{\n  \"ask\": true,\n}");
    for command in ["show", "pending", "reload", "check", "off", "ask off", "set reviewer judge", "forget all"] {
        routes.refuses(command, "trailing comma at line 3");
    }
    assert_eq!(fs::read_to_string(routes.path("home/routing.json")).unwrap(), "{\n  \"ask\": true,\n}");
}

#[test]
fn check_warns_of_drift_that_a_change_explains_and_fails_on_any_other() {
    let routes = Routes::new();
    let file = |name, model| format!("---\nname: {name}\ndescription: Looks at code\nmodel: {model}\n---\nLook.");
    routes.write("home/specialists/reviewer.md", &file("reviewer", "opus"));
    routes.write("app/.claude/agents/tester.md", &file("tester", "haiku"));
    routes.says("check", "No specialist file has drifted");
    routes.says("set reviewer apply", "Changed ");
    routes.says("check", "warning: specialist reviewer: its model is opus, but apply gives sonnet");
    routes.write("home/specialists/reviewer.md", &file("reviewer", "haiku"));
    routes.refuses("check", "failure: specialist reviewer: its model is haiku");
}

#[test]
fn eight_processes_writing_at_once_lose_no_decision() {
    let routes = Routes::new();
    let names = |round| (0..8).map(move |writer| format!("writer-{round}-{writer}"));
    for round in 0..4 {
        // The first round also races to create the file. In the later ones half come by a link from another home.
        let homes = ["home", if round == 0 { "home" } else { "linked" }].into_iter().cycle();
        let set = |(name, home)| routes.start(home, "app", &format!("set {name} apply --specialist"));
        for writer in Vec::from_iter(names(round).zip(homes).map(set)) {
            let output = writer.wait_with_output().unwrap();
            assert!(output.status.success(), "{output:?}");
        }
        if round == 0 {
            fs::create_dir(routes.path("linked")).unwrap();
            symlink("../home/routing.json", routes.path("linked/routing.json")).unwrap();
        }
    }
    let file = routes.file();
    for name in (0..4).flat_map(names) {
        assert_eq!([&file["agents"][&name], &file["confirmed"]["agents"][&name]], ["apply"; 2], "{name}");
    }
}

#[test]
fn a_process_killed_while_writing_loses_no_decision_and_leaves_no_broken_file() {
    let routes = Routes::new();
    routes.write("home/routing.json", &json!({ "notes": "x".repeat(50_000) }).to_string());
    let draft = routes.path("home/.routing.json.new");
    let mut interrupted = 0;
    for round in 0..200 {
        let mut victim = routes.start("home", "app", "set victim plan --specialist");
        while !draft.exists() && victim.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        victim.kill().unwrap();
        victim.wait().unwrap();
        interrupted += usize::from(draft.exists());
        assert_eq!(routes.file()["notes"].as_str().map(str::len), Some(50_000));

        routes.says(&format!("set kept-{round} apply --specialist"), "Changed ");
        assert!(!draft.exists());
        let file = routes.file();
        assert!((0..=round).all(|earlier| file["agents"][format!("kept-{earlier}")] == "apply"));
        if interrupted == 5 {
            break;
        }
    }
    println!("{interrupted} kills landed between the start of a write and its end");
}
