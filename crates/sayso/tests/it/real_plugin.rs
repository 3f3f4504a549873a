//! The plugin in the real Claude Code, headless and in tmux. Run by `./check --agents`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::desk::{Desk, assert_has, eventually};
use crate::rig::{Rig, marker};

struct Claude {
    desk: Desk,
    rig: Rig,
}

impl Claude {
    fn new(desk: Desk) -> Self {
        let mut rig = Rig::real("claude");
        rig.env.insert("SAYSO_HOME".into(), desk.home.display().to_string());
        rig.configure(".claude/skills/tidy/SKILL.md", "---\nname: tidy\ndescription: Tidies\n---\nTidy the files.");
        assert!(desk.command(&["hook", "install"]).env("HOME", &rig.home).output().unwrap().status.success());
        Self { desk, rig }
    }

    /// A repository that Claude Code has been told to trust.
    fn project(&self, name: &str) -> PathBuf {
        let project = self.desk.root.join(name);
        assert!(Command::new("git").args(["init", "-q"]).arg(&project).status().unwrap().success());
        let remote = ["remote", "add", "origin", &format!("git@example.com:me/{name}.git")];
        assert!(Command::new("git").args(remote).current_dir(&project).status().unwrap().success());
        let earlier = fs::read(self.rig.home.join(".claude.json")).unwrap_or_default();
        let mut state: Value = serde_json::from_slice(&earlier).unwrap_or_default();
        state["hasCompletedOnboarding"] = true.into();
        state["customApiKeyResponses"] = json!({"approved": ["dummy"], "rejected": []});
        state["projects"][project.to_str().unwrap()] = json!({"hasTrustDialogAccepted": true});
        self.rig.configure(".claude.json", state);
        project
    }

    fn headless(&self, arguments: &[&str]) {
        let output = self.rig.native().arg("-p").args(arguments).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }

    /// The model's family and the effort of the last request whose last prompt holds `words`, once there is one.
    fn route_of(&self, words: &str) -> String {
        let is_it = |request: &Value| {
            let last = request["prompts"].as_array().and_then(|prompts| prompts.last()?.as_str()).unwrap_or_default();
            request["tools"] != json!([]) && last.contains(words) && !last.ends_with("]]")
        };
        let request = eventually(words, || self.rig.requests().into_iter().rfind(is_it));
        format!(
            "{} {}",
            request["model"].as_str().unwrap().split('-').nth(1).unwrap(),
            request["effort"].as_str().unwrap()
        )
    }

    fn routing(&self) -> Value {
        serde_json::from_slice(&fs::read(self.desk.home.join("routing.json")).unwrap()).unwrap()
    }
}

fn spawn(name: &str, prompt: &str) -> Value {
    json!({"name": "Agent", "args": {"subagent_type": name, "prompt": prompt, "description": "work"}})
}

fn spawning(name: &str, prompt: &str) -> String {
    marker(json!({"tool": spawn(name, prompt)}))
}

fn declaring(phase: &str) -> String {
    marker(json!({"tool": {"name": "mcp__sayso__route", "args": {"phase": phase}}}))
}

/// Claude Code in a tmux server of its own.
struct Terminal(PathBuf);

impl Terminal {
    fn open(claude: &Claude, project: &Path) -> Self {
        let terminal = Self(project.with_extension("tmux"));
        let mut tmux = terminal.tmux();
        tmux.env_clear().envs(&claude.rig.env).env("PATH", std::env::var_os("PATH").unwrap());
        // A sub-agent in the background would start a turn of its own in the middle of our typing.
        tmux.env("CLAUDE_CODE_DISABLE_BACKGROUND_TASKS", "1");
        tmux.args(["-f", "/dev/null", "new-session", "-d", "-x", "160", "-y", "90", "-c"]).arg(project);
        tmux.args([
            "env",
            &format!("PATH={}", claude.rig.env["PATH"]),
            &claude.rig.command[0],
            "--permission-mode=acceptEdits",
        ]);
        assert!(tmux.status().expect("these tests need tmux").success());
        terminal.wait_for("accept edits on");
        terminal
    }

    fn tmux(&self) -> Command {
        let mut tmux = Command::new("tmux");
        tmux.arg("-S").arg(&self.0);
        tmux
    }

    fn screen(&self) -> String {
        String::from_utf8_lossy(&self.tmux().args(["capture-pane", "-p"]).output().unwrap().stdout).into_owned()
    }

    fn wait_until(&self, what: &str, holds: impl Fn(&str) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(120);
        while !holds(&self.screen()) {
            assert!(Instant::now() < deadline, "gave up waiting for {what}:\n{}", self.screen());
            std::thread::sleep(Duration::from_millis(100));
        }
    }

    fn wait_for(&self, text: &str) {
        self.wait_until(text, |screen| screen.contains(text));
    }

    fn keys(&self, keys: &[&str]) {
        assert!(self.tmux().arg("send-keys").args(keys).status().unwrap().success());
    }

    /// The box that is typed in lies between the last two rules.
    fn is_typed(screen: &str, line: &str) -> bool {
        let start: String = line.chars().take(20).collect();
        screen.rsplit("\n────").nth(1).is_some_and(|input| input.contains(&start))
    }

    fn enter(&self, line: &str) {
        self.wait_until("the turn to end", |screen| !screen.contains("esc to interrupt"));
        self.keys(&["-l", line]);
        self.wait_until("the words to be typed", |screen| Self::is_typed(screen, line));
        self.press_until("Enter", |screen| !Self::is_typed(screen, line));
    }

    fn choose(&self, question: &str, key: &str) {
        let is_open =
            |screen: &str| screen.rsplit_once("Ask · sayso").is_some_and(|(_, dialog)| dialog.contains(question));
        self.wait_until(question, is_open);
        self.press_until(key, |screen| !is_open(screen));
    }

    /// Claude Code ignores a key that comes too soon after a paste, or after a dialog has opened.
    fn press_until(&self, key: &str, done: impl Fn(&str) -> bool) {
        for _ in 0..8 {
            std::thread::sleep(Duration::from_millis(500));
            self.keys(&[key]);
            let deadline = Instant::now() + Duration::from_secs(15);
            while Instant::now() < deadline {
                if done(&self.screen()) {
                    return;
                }
                std::thread::sleep(Duration::from_millis(100));
            }
        }
        panic!("{key} did nothing:\n{}", self.screen());
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.tmux().arg("kill-server").status();
    }
}

#[test]
#[ignore = "needs the real CLIs"]
fn real_claude_routes_at_three_sites_and_never_asks_when_headless() {
    let claude = Claude::new(Desk::bare());
    let plugin = claude.rig.home.join(".claude/skills/sayso");
    let validated = claude.rig.native().args(["plugin", "validate", "--strict"]).arg(&plugin).output().unwrap();
    assert!(validated.status.success(), "{}", String::from_utf8_lossy(&validated.stdout));
    claude.desk.output(&["route", "set", "tidy", "mechanical", "--skill"]);
    let before = claude.routing();

    claude.headless(&["/tidy the shed"]);
    assert_eq!(claude.route_of("the shed"), "haiku low");
    claude.headless(&[&spawning("Plan", "weigh the design")]);
    assert_eq!(claude.route_of("weigh the design"), "opus xhigh");
    claude.headless(&[&declaring("verify")]);
    assert_eq!(claude.route_of("Address the message above"), "sonnet xhigh");
    assert_eq!(claude.routing(), before);

    fs::write(plugin.join("hooks/register.js"), "export function register() {}").unwrap();
    claude.headless(&[&spawning("Explore", "look without the mod")]);
    assert_eq!(claude.route_of("look without the mod"), "sonnet medium");
}

#[test]
#[ignore = "needs the real CLIs"]
fn real_claude_changes_phase_without_talking_over_the_user_or_their_stop_hook() {
    let claude = Claude::new(Desk::bare());
    let log = claude.desk.root.join("stops");
    let refusing = format!("cat >> {0}; echo >> {0}; [ $(grep -c . {0}) -gt 2 ] || exit 2", log.display());
    let settings = json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": refusing}]}]}});
    claude.headless(&["--settings", &settings.to_string(), &declaring("verify")]);
    assert_eq!(fs::read_to_string(log).unwrap().matches("The phase is now").count(), 1);

    claude.desk.output(&["route", "ask", "off"]);
    let terminal = Terminal::open(&claude, &claude.project("shop"));
    let typed = claude.desk.root.join("typed");
    terminal
        .enter(&marker(json!({"until": typed, "tool": {"name": "mcp__sayso__route", "args": {"phase": "verify"}}})));
    terminal.keys(&["-l", "actually stop"]);
    terminal.press_until("Enter", |screen| !Terminal::is_typed(screen, "actually stop"));
    fs::write(typed, "").unwrap();
    let is_told = |request: &Value| request["tools"] != json!([]) && request.to_string().contains("actually stop");
    let request = eventually("the user's words", || claude.rig.requests().into_iter().find(is_told));
    assert!(!request.to_string().contains("Go on with the user's task"), "{request}");
}

#[test]
#[ignore = "needs the real CLIs"]
fn real_claude_goes_on_unrouted_when_sayso_is_missing() {
    let claude = Claude::new(Desk::bare());
    for file in ["program.js", "hooks.json"] {
        let path = claude.rig.home.join(".claude/skills/sayso/hooks").join(file);
        fs::write(&path, fs::read_to_string(&path).unwrap().replace(env!("CARGO_BIN_EXE_sayso"), "/gone/sayso"))
            .unwrap();
    }
    claude.headless(&[&spawning("Plan", "weigh the design")]);
    assert_eq!(claude.route_of("weigh the design"), "opus medium");
}

#[test]
#[ignore = "needs the real CLIs"]
fn real_claude_is_routed_by_settings_hooks_and_reminded_once() {
    let claude = Claude::new(Desk::bare());
    // As where the mod does not load.
    let file = claude.rig.home.join(".claude/skills/sayso/hooks/hooks.json");
    let hooks: Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
    fs::write(file, json!({"hooks": hooks["hooks"]}).to_string()).unwrap();
    claude.rig.script(json!({"write": claude.rig.project.join("notes.txt")}));
    claude.headless(&["--permission-mode=acceptEdits", "hello"]);
    claude.rig.script(json!({}));
    claude.headless(&["--continue", "thanks"]);
    claude.headless(&["--continue", "Review the last commit"]);
    let conversation = claude.rig.requests().pop().unwrap()["body"]["messages"].to_string();
    assert_eq!(conversation.matches("sayso reminder").count(), 1);
    assert_has(conversation, "sayso proposes the specialist reviewer");

    claude.headless(&[&spawning("Explore", "look around")]);
    assert_has(claude.route_of("look around"), "sonnet");
}

#[test]
#[ignore = "needs the real CLIs"]
fn real_claude_is_reminded_of_what_its_shell_wrote() {
    let claude = Claude::new(Desk::bare());
    claude.rig.script(json!({"shell": "echo hi > notes.txt; exit 3"}));
    claude.headless(&["--allowedTools=Bash", "hello"]);
    claude.rig.script(json!({}));
    claude.headless(&["--continue", "thanks"]);
    assert_has(&claude.rig.requests().pop().unwrap()["body"]["messages"], "sayso reminder");
}

#[test]
#[ignore = "needs the real CLIs"]
fn real_claude_asks_once_in_its_terminal_for_every_project_and_for_the_room() {
    let claude = Claude::new(Desk::dispatching("[plugin]\nspeak = true\n"));
    claude.rig.configure(".claude/agents/tester.md", "---\nname: tester\ndescription: Tests\n---\nYou test.");
    let mut chat = claude.desk.start(claude.desk.command(&["chat"]), Stdio::null());
    // Both are trusted first, since Claude Code writes its own copy of that list back as it exits.
    let (shop, blog) = (claude.project("shop"), claude.project("blog"));
    let shop = Terminal::open(&claude, &shop);

    shop.enter(&marker(json!({"tool": spawn("tester", "test the shop"), "also": [spawn("Plan", "weigh meanwhile")]})));
    shop.wait_for("Keep that?");
    // Either may be the one that is asked about. The other runs while the dialog is open.
    if shop.screen().contains("The Plan sub-agent") {
        assert_eq!(claude.route_of("test the shop"), "sonnet xhigh");
        shop.choose("The Plan sub-agent", "Escape");
        shop.enter(&spawning("tester", "test it again"));
    } else {
        assert_eq!(claude.route_of("weigh meanwhile"), "opus xhigh");
    }
    shop.choose("The tester sub-agent, on Sonnet at extra high effort. Keep that?", "3");
    shop.choose("plan: Opus at extra high effort", "3");
    shop.choose("on Opus at high effort. Everywhere, or this project only?", "3");
    eventually("the exception", || {
        (claude.routing()["projects"]["example.com/me/shop"]["agents"]["tester"] == "reflect").then_some(())
    });
    eventually("the new route", || claude.rig.requests().into_iter().find(|it| it["effort"] == "high"));

    shop.enter(&declaring("apply"));
    shop.choose("The apply phase, on Sonnet at low effort. Keep that?", "Escape");
    assert_eq!(claude.route_of("Address the message above"), "sonnet low");
    assert_eq!(claude.routing()["confirmed"]["phases"], json!({}));
    shop.enter("/route pending");
    shop.wait_for("Phases not yet confirmed");
    drop(shop);

    let mut routing = claude.routing();
    routing["skills"]["tidy"] = "mechanical".into();
    fs::write(claude.desk.home.join("routing.json"), routing.to_string()).unwrap();
    let blog = Terminal::open(&claude, &blog);
    blog.enter(&spawning("tester", "test the blog"));
    assert_eq!(claude.route_of("test the blog"), "sonnet xhigh");
    // Escaped, so that the mock reads the inner marker only when it is a sub-agent's prompt.
    let inner =
        json!(spawning("Explore", "look from within")).to_string().replace('[', "\\u005b").replace(']', "\\u005d");
    blog.enter(&spawning("general-purpose", "INNER").replace("\"INNER\"", &inner));
    assert_eq!(claude.route_of("look from within"), "sonnet medium");
    blog.enter("/tidy the shed");
    blog.choose("The tidy skill, on Haiku at low effort. Keep that?", "2");
    assert_eq!(claude.route_of("the shed"), "haiku low");
    eventually("the turn to be spoken", || {
        chat.texts("say").iter().any(|it| it.contains("finished in blog")).then_some(())
    });
    blog.enter("/route off");
    blog.wait_for("Routing is off");
    blog.enter(&spawning("Explore", "look unrouted"));
    assert!(!claude.route_of("look unrouted").contains("sonnet"));

    chat.turn("Have the tester check the login page");
    assert_eq!(chat.events().iter().find(|event| event["type"] == "route").unwrap()["phase"], "verify");
    assert!(chat.texts("question").is_empty());
}
