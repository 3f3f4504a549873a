use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use sayso_core::routing::{RowKey, Scope};
use serde_json::{Value, json};

use super::*;

struct Desk {
    folder: tempfile::TempDir,
    home: Home,
}

impl Desk {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("home")).unwrap();
        Self { home: Home::at(folder.path().join("home")), folder }
    }

    fn with(file: impl ToString) -> Self {
        let desk = Self::new();
        desk.save(file.to_string());
        desk
    }

    fn save(&self, bytes: impl AsRef<[u8]>) {
        fs::write(self.home.routing(), bytes).unwrap();
    }

    fn text(&self) -> String {
        fs::read_to_string(self.home.routing()).unwrap()
    }

    fn open(&self) -> RoutingFile {
        RoutingFile::open(&self.home, &Settings::load(&self.home).unwrap(), self.folder.path())
    }

    fn git(&self, arguments: &str) {
        let mut git = Command::new("git");
        git.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).current_dir(self.folder.path());
        let output =
            git.args(["-c", "user.name=a", "-c", "user.email=a@example.com"]).args(arguments.split(' ')).output();
        assert!(output.as_ref().unwrap().status.success(), "{output:?}");
    }

    fn key_of(&self, directory: &str) -> Option<String> {
        origin::repo_key(&self.folder.path().join(directory))
    }
}

fn phase_of(routing: &RoutingFile, name: &str) -> Option<String> {
    routing.table().row(&RowKey::specialist(name)).map(|row| row.phase)
}

fn change(name: &str, to: &str) -> Edit {
    Edit::Change { row: RowKey::specialist(name), to: to.into(), scope: Scope::Everywhere }
}

fn refusal(routing: &mut RoutingFile) -> String {
    format!("{:#}", routing.apply(&change("reviewer", "judge")).unwrap_err())
}

#[test]
fn the_first_start_writes_the_file_and_a_later_one_leaves_it() {
    let desk = Desk::new();
    assert_eq!(desk.open().problems(), [""; 0]);
    assert_eq!(desk.text(), STARTER);
    desk.save("{}");
    desk.open();
    assert_eq!(desk.text(), "{}");
}

#[test]
fn a_bad_file_is_skipped_at_first_load_and_the_other_layers_hold() {
    let desk = Desk::with("{ \"agents\": ");
    fs::write(desk.home.settings(), "[dispatch.agents]\ntester = 'apply'").unwrap();
    let routing = desk.open();
    assert_eq!((phase_of(&routing, "reviewer"), phase_of(&routing, "tester")), (None, Some("apply".into())));
    assert_eq!(routing.table().forbidden_models(), ["fable"]);
    assert!(!routing.table().may_ask());
    assert!(routing.problems()[0].contains("routing.json: it is not valid JSON"));
}

#[test]
fn a_failed_read_of_any_layer_keeps_the_whole_previous_table_until_it_is_mended() {
    let desk = Desk::with(json!({ "agents": { "reviewer": "plan" } }));
    let mut routing = desk.open();
    let before = routing.table().clone().while_unreadable();
    let moved = r#"{ "agents": { "reviewer": "apply" } }"#;
    for (file, settings) in [("{", "[dispatch.agents]\ntester = 'apply'"), (moved, "[dispatch")] {
        desk.save(file);
        fs::write(desk.home.settings(), settings).unwrap();
        assert_eq!(routing.reload().len(), 1);
        assert_eq!(routing.table(), &before);
    }
    fs::write(desk.home.settings(), "").unwrap();
    assert_eq!(routing.reload(), [""; 0]);
    assert_eq!(phase_of(&routing, "reviewer").unwrap(), "apply");
    assert!(routing.table().may_ask());
}

#[test]
fn the_machine_layer_takes_every_part_of_the_table() {
    let desk = Desk::new();
    let settings = "[dispatch]\nask = false\nforbidden_models = ['opus']\ntiers.local.opencode = ['qwen']\n\
        phases.offline = { tier = 'local', effort = 'low' }\nagents = { reviewer = 'offline', tester = false }\n\
        skills.deploy = 'apply'";
    fs::write(desk.home.settings(), settings).unwrap();
    let routing = desk.open();
    assert_eq!((phase_of(&routing, "reviewer"), phase_of(&routing, "tester")), (Some("offline".into()), None));
    assert_eq!(routing.table().row(&RowKey::skill("deploy")).unwrap().phase, "apply");
    assert_eq!(routing.table().forbidden_models(), ["opus"]);
    assert!(!routing.table().may_ask());
}

#[test]
fn a_write_builds_on_what_another_process_decided() {
    let desk = Desk::new();
    let (mut first, mut second) = (desk.open(), desk.open());
    first.apply(&change("reviewer", "judge")).unwrap();
    second.apply(&change("tester", "apply")).unwrap();
    assert_eq!([phase_of(&second, "reviewer").unwrap(), phase_of(&second, "tester").unwrap()], ["judge", "apply"]);
}

#[test]
fn a_write_keeps_a_link_and_permissions_and_leaves_nothing_else_in_the_repository() {
    let desk = Desk::new();
    let real = desk.folder.path().join("dotfiles/routes.json");
    fs::create_dir(real.parent().unwrap()).unwrap();
    fs::write(&real, "{}").unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o664)).unwrap();
    symlink("../dotfiles/routes.json", desk.home.routing()).unwrap();

    desk.open().apply(&Edit::Ask(false)).unwrap();

    assert!(desk.home.routing().is_symlink());
    assert_eq!(fs::read_to_string(&real).unwrap(), "{\n  \"ask\": false\n}\n");
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o664);
    assert_eq!(fs::read_dir(real.parent().unwrap()).unwrap().count(), 1);
}

#[test]
fn a_write_is_refused_if_the_file_has_gone_is_unparsable_or_is_read_only() {
    let desk = Desk::new();
    let mut routing = desk.open();

    fs::remove_file(desk.home.routing()).unwrap();
    assert!(refusal(&mut routing).contains("is gone"));
    assert!(!desk.home.routing().exists());

    desk.save("<<<<<<< HEAD\n{}");
    assert!(refusal(&mut routing).contains("not valid JSON"));
    assert_eq!(desk.text(), "<<<<<<< HEAD\n{}");
    assert_eq!(phase_of(&routing, "reviewer").unwrap(), "reflect");

    desk.save("{}");
    fs::set_permissions(desk.home.routing(), fs::Permissions::from_mode(0o444)).unwrap();
    assert!(refusal(&mut routing).contains("read-only"));
    assert_eq!(desk.text(), "{}");
}

#[test]
fn a_link_to_nothing_is_reported_and_not_replaced() {
    let desk = Desk::new();
    symlink("../unmounted/routing.json", desk.home.routing()).unwrap();
    assert!(refusal(&mut desk.open()).contains("links to ../unmounted/routing.json, which is gone"));
    assert!(desk.home.routing().is_symlink());
}

#[test]
fn the_file_is_capped_in_size_both_ways() {
    let desk = Desk::with(json!({ "notes": "x".repeat(MAX_BYTES - 40) }));
    let before = desk.text();
    assert!(refusal(&mut desk.open()).contains("would grow past 64 KiB"));
    assert_eq!(desk.text(), before);
    desk.save(json!({ "notes": "x".repeat(MAX_BYTES) }).to_string());
    assert!(desk.open().problems()[0].contains("over 64 KiB"));
}

#[test]
fn a_file_saved_by_a_windows_editor_reads_and_writes_like_a_clean_one() {
    let text = "\u{feff}{\r\n\t\"agents\": {\"검토자\": \"judge\"}\r\n}\r\n";
    let utf16 = |order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
    for bytes in [text.as_bytes().to_vec(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        let desk = Desk::new();
        desk.save(bytes);
        desk.open().apply(&Edit::Ask(true)).unwrap();
        let written: Value = serde_json::from_str(&desk.text()).unwrap();
        assert_eq!(written, json!({ "agents": { "검토자": "judge" }, "ask": true }));
    }
}

#[test]
fn the_origin_is_found_from_a_subfolder_and_from_a_worktree() {
    let desk = Desk::new();
    desk.git("init -q app");
    desk.git("-C app remote add upstream https://example.com/other/app");
    assert_eq!(desk.key_of("app"), None);
    desk.git("-C app remote add origin https://me:secret@example.com/team/app.git#main");
    desk.git("-C app commit -q --allow-empty -m first");
    desk.git("-C app worktree add -q ../side");
    desk.git("init -q app/vendored");
    fs::create_dir(desk.folder.path().join("side/src")).unwrap();
    for directory in ["app", "side", "side/src"] {
        assert_eq!(desk.key_of(directory).as_deref(), Some("example.com/team/app"), "{directory}");
    }
    assert_eq!(desk.key_of("app/vendored"), None);
}

#[test]
fn git_settings_written_by_hand_give_the_same_key() {
    let desk = Desk::new();
    fs::create_dir(desk.folder.path().join(".git")).unwrap();
    for config in [
        "[Remote \"origin\"]\r\n\tpushurl = git@example.com:no/no\r\n\tURL=git@example.com:a/b ; mine\r\n",
        "[remote.origin] url = \"git@example.com:a/b\"\nurl = git@example.com:no/no",
        "[remote \"origin2\"]\nurl = git@example.com:no/no\n[remote \"origin\"]\n# url = x\nurl = git@example.com:a/b",
    ] {
        fs::write(desk.folder.path().join(".git/config"), config).unwrap();
        assert_eq!(desk.key_of(".").as_deref(), Some("example.com/a/b"), "{config}");
    }
}

#[test]
fn a_change_of_project_brings_its_rows_even_while_the_file_is_unreadable() {
    let projects = json!({ "example.com/a": { "agents": { "reviewer": "apply" } } });
    let desk = Desk::with(json!({ "agents": { "reviewer": "plan" }, "projects": projects }));
    desk.git("init -q app");
    desk.git("-C app remote add origin git@example.com:a.git");
    let mut routing = desk.open();
    routing.enter(&desk.folder.path().join("app"));
    assert_eq!(phase_of(&routing, "reviewer").unwrap(), "apply");
    desk.save("{");
    routing.enter(desk.folder.path());
    assert_eq!(phase_of(&routing, "reviewer").unwrap(), "plan");
}

#[test]
fn the_manuals_examples_load_without_a_problem() {
    let manual = include_str!("../../../../../docs/routing.md");
    let example = |fence: &str| manual.split(fence).nth(1).unwrap().split("```").next().unwrap();
    let desk = Desk::with(example("```json"));
    fs::write(desk.home.settings(), example("```toml")).unwrap();
    assert_eq!(desk.open().problems(), [""; 0]);
}
