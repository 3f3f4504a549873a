//! What a command does to files is judged where its paths really lead, and by what undo keeps.

use std::path::Path;

use sayso_core::agent::Action;
use sayso_core::agent::ChangeKind::{Create, Modify};
use sayso_core::language::Language;
use sayso_core::permission::{Entry, Rule, Workspace, assess, covers, only_reads};

use super::disk::Memory;
use super::{command, edit, move_to, project, shop, tool};
use crate::table::{check, check_all};
use Verdict::{Confirm, Covered, Yes};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Verdict {
    Covered,
    Yes,
    Confirm,
}

/// After "always" to the usual ways to write a file.
fn verdict(action: &Action, workspace: Workspace) -> Verdict {
    let program = |name: &str| Rule::Program { program: name.to_owned(), subcommand: None };
    let rules: Vec<Rule> =
        ["echo", "cat", "cp", "mv", "sort", "sed", "mkdir"].map(program).into_iter().chain([Rule::Edits]).collect();
    match (covers(&rules, action, workspace), assess(action, workspace, "Claude", Language::English).destructive) {
        (true, false) => Covered,
        (false, false) => Yes,
        (false, true) => Confirm,
        (true, true) => panic!("a rule covers {action:?}"),
    }
}

#[test]
#[rustfmt::skip]
fn links_and_wildcards_are_followed() {
    let rows = [
        ("echo x > core/a", Covered), ("echo x > out/hosts", Confirm), ("echo x > out/new", Confirm), ("echo x >> out/hosts", Yes),
        ("echo x > meta/hooks/pre-commit", Confirm), ("echo x >> meta/config", Yes), ("cp notes.txt profile", Confirm), ("cat profile", Yes),
        ("echo x > core/../../../.bashrc", Confirm), ("cd out && echo x > hosts", Confirm), ("cd core && cd ../.. && echo x > .bashrc", Confirm),
        ("sed -i s/a/b/ src/*.rs", Covered), ("sed -i s/a/b/ docs/*", Confirm), ("sed -i s/a/b/ **/*.md", Confirm), ("cp a.txt {b,profile}", Confirm),
        // These replace the link, and not what it leads to.
        ("mv a.txt profile", Covered), ("ln -sfn src out", Yes),
        ("ln -s ~ up && echo x > up/.zshrc", Confirm), ("mv out in && echo x > in/hosts", Confirm), ("mv linked l && echo x > l/system/hosts", Confirm),
        ("cp -r linked l && echo x > l/system/hosts", Confirm), ("mkdir new && cp .env new && mv new old", Covered),
    ];
    check(rows, |text| verdict(&command(text), shop()));
}

#[test]
#[rustfmt::skip]
fn a_folder_that_is_copied_is_looked_into() {
    let rows = [
        ("cp -r src lib", Covered), ("cp -r dev/. prod", Covered), ("cp -r template/. .", Yes), ("cp -r template new", Yes),
        ("cp -r fixtures/. data", Confirm), ("cp -rT fixtures data", Confirm), ("cp -r fixtures data", Covered), ("cp -r src ../other", Confirm),
    ];
    check(rows, |text| verdict(&command(text), shop()));
}

#[test]
#[rustfmt::skip]
fn only_what_undo_cannot_restore_needs_confirming() {
    let rows = [
        ("cp .env.example .env", Covered), ("sort -o notes.txt a.txt", Covered), ("echo x > dist/new.js", Covered), ("echo x >> dist/app.js", Covered),
        ("echo x > dist/app.js", Confirm), ("cp a.txt model.bin", Confirm), ("cp -n a.txt model.bin", Covered), ("mv model.bin m", Yes),
        ("echo x > /tmp/log", Covered), ("cp a.txt /tmp/other/state", Yes), ("mv model.bin /tmp/m", Confirm),
        ("cp a.txt ~/Documents", Yes), ("cp a.txt ~/Documents/notes.md", Confirm), ("cp a.txt ~/.zshenv", Confirm), ("cp a.txt /usr/local/bin", Confirm),
        ("rg -l a | xargs sed -i s/a/b/", Yes), ("find . -name '*.rs' | xargs sed -i s/a/b/", Yes), ("find . -name '*.js' | xargs sed -i s/a/b/", Confirm),
        ("cat notes.txt | xargs sed -i s/a/b/", Confirm),
    ];
    check(rows, |text| verdict(&command(text), shop()));
}

#[test]
#[rustfmt::skip]
fn an_only_copy_stays_one_when_it_is_moved() {
    let rows = [
        ("mv big.db b2.txt && echo x > b2.txt", Confirm), ("mv data/users.csv u && mv u v && cp a.txt v", Confirm),
        ("mv data d && cp a.txt d/users.csv", Confirm), ("mv big.db b2.txt && echo x >> b2.txt", Yes), ("mv a.txt b && echo x > b", Covered),
    ];
    check(rows, |text| verdict(&command(text), shop()));
    assert!(super::assessed(&command("mv data/users.csv u.csv")).spoken.contains("mv `data/users.csv`"));
}

#[test]
#[rustfmt::skip]
fn no_rule_covers_replacing_work_that_no_checkpoint_holds() {
    let rows = [
        ("cp .env.example .env.local", Yes), ("echo a > .env.local", Yes), ("mv a.txt .env.local", Yes), ("mv .env.local e && echo a > e", Yes),
        ("echo a >> .env.local", Covered), ("sed -i s/a/b/ .env.local", Covered), ("cp .env.local e", Covered),
    ];
    check(rows, |text| verdict(&command(text), shop()));
    let asked = super::assessed(&command("cp .env.example .env.local"));
    assert!(asked.rules.is_empty() && asked.spoken.contains("recent changes to .env.local"), "{asked:?}");
}

#[test]
#[rustfmt::skip]
fn a_tool_may_overwrite_only_what_is_plainly_built() {
    let rows = [
        ("pytest --junitxml=data/users.csv", Confirm), ("go test -coverprofile=data/app.db", Confirm), ("npx prettier --write data", Confirm),
        ("black data", Confirm), ("gcc -o data/app.db a.c", Confirm), ("npx tsc --outFile data/users.csv", Confirm), ("go build -o big.db", Confirm),
        ("pytest --html=data/users.csv", Confirm), ("black data/*.csv a b c d e f g h", Confirm), ("black src/* a b c d e f g h", Yes),
        ("tsc --outDir data", Confirm), ("pytest --junitxml=data/new.xml", Yes), ("go build -o server", Yes), ("tsc --outDir dist", Yes),
        ("esbuild a.ts --outfile=dist/app.js", Yes), ("prettier --write .", Yes), ("black src", Yes), ("black --check data", Yes), ("eslint data", Yes),
    ];
    check(rows, |text| verdict(&command(text), shop()));
}

#[test]
#[rustfmt::skip]
fn files_that_a_command_does_not_name_count_too() {
    let rows = [
        ("git switch old", Confirm), ("git merge --no-ff old", Confirm), ("git checkout old", Confirm), ("git switch -c new old", Confirm),
        ("git pull origin old", Confirm), ("git rebase split", Confirm), ("git switch feat", Yes), ("git switch -c old", Yes), ("git log old", Yes),
        ("tar -xf backup.tar", Confirm), ("unzip -o backup.zip", Confirm), ("tar -xkf backup.tar", Yes), ("tar -xf backup.tar -C new", Yes),
        ("cd src && tar xf ../a.tar", Yes), ("unzip backup.zip", Yes), ("tar -tf backup.tar", Yes),
        ("gunzip -f data/users.csv.gz", Confirm), ("gzip data/users.csv", Yes), ("curl -O https://example.com/big.db", Confirm),
        ("curl -O https://example.com/new.db", Yes),
    ];
    check(rows, |text| verdict(&command(text), shop()));
}

#[test]
#[rustfmt::skip]
fn an_unknown_program_is_not_trusted_with_an_only_copy() {
    let rows = [
        ("optipng data/uploads/p.jpg", Confirm), ("sox a.wav big.db", Confirm), ("tool export data", Confirm), ("optipng docs/guide.md", Yes),
        ("convert data/uploads/p.jpg small.jpg", Yes), ("csvstat data/users.csv", Yes), ("tool validate data", Yes),
        ("tool --input data/users.csv", Yes), ("python3 report.py data/users.csv", Yes), ("strip target/debug/shop", Yes),
    ];
    check(rows, |text| verdict(&command(text), shop()));
}

#[test]
#[rustfmt::skip]
fn edits_and_tools_are_held_to_the_same() {
    let rows = [
        (edit(&[(Modify, "src/main.rs"), (Create, "dist/new.js")]), Covered), (edit(&[(Modify, "dist/app.js")]), Confirm),
        (edit(&[(Modify, "/home/kim/.bashrc")]), Confirm), (edit(&[(Modify, "meta/config")]), Confirm), (edit(&[(move_to("model.bin"), "a.txt")]), Confirm),
        (edit(&[(Create, "/home/kim/Documents/new.md")]), Yes),
        (tool("mcp__files__write_file", r#"{"path": "~/.bashrc"}"#), Confirm), (tool("mcp__files__read_file", r#"{"path": "~/.bashrc"}"#), Yes),
    ];
    check(rows.iter().map(|(action, wanted)| (action, *wanted)), |action| verdict(action, shop()));
}

#[test]
fn outside_git_nothing_can_be_restored_but_an_edit_is_on_record() {
    let disk = Memory::new(project(), "/home/kim".as_ref(), false);
    let workspace = Workspace { root: project(), disk: &disk };
    let rows = [
        (command("cp .env.example .env"), Confirm),
        (command("echo x > notes.txt"), Confirm),
        (command("rg -l a | xargs sed -i s/a/b/"), Confirm),
        (command("echo x > new.txt"), Covered),
        (command("mv a.txt b.txt"), Covered),
        (command("prettier --write src/app.ts"), Yes),
        (edit(&[(Modify, "notes.txt")]), Covered),
    ];
    check(rows.iter().map(|(action, wanted)| (action, *wanted)), |action| verdict(action, workspace));
}

#[test]
fn a_home_or_a_neighbour_in_a_temporary_folder_is_not_scratch() {
    let root = Path::new("/tmp/work/shop");
    let disk = Memory::new(root, "/tmp/kim".as_ref(), true)
        .with("/tmp/work/kept", Entry::File)
        .with("away", Entry::Link("/tmp/other".into()));
    let rows = [
        ("echo x > ~/.bashrc", Confirm),
        ("echo x > ../kept", Confirm),
        ("echo x > away/state", Confirm),
        ("echo x > ../new", Yes),
        ("echo x > /tmp/log", Covered),
    ];
    check(rows, |text| verdict(&command(text), Workspace { root, disk: &disk }));
}

#[test]
fn reading_stops_at_a_link_that_leads_outside() {
    check_all(["cat core/Cargo.toml", "cat src/*", "cat meta/HEAD"], |text| only_reads(&command(text), shop()));
    check_all(["cat profile", "ls out", "cat docs/*.md", "cd out", "wc < profile", "cat .*/.bashrc"], |text| {
        !only_reads(&command(text), shop())
    });
    assert!(!only_reads(&Action::Read { path: project().join("profile") }, shop()));
}

#[test]
fn a_file_that_is_named_like_a_flag_is_one_after_a_wildcard() {
    let disk = Memory::new(project(), "/home/kim".as_ref(), true).with("--pre=sh.txt", Entry::File);
    assert!(only_reads(&command("rg a *.txt"), shop()));
    assert!(!only_reads(&command("rg a *.txt"), Workspace { root: project(), disk: &disk }));
}

#[test]
fn a_wildcard_over_very_many_files_is_not_taken_on_trust() {
    let disk = Memory::new(project(), "/home/kim".as_ref(), true);
    let disk = (0..5001).fold(disk, |disk, number| disk.with(&format!("many/{number}"), Entry::File));
    let rows = [("sed -i s/a/b/ many/*", Confirm), ("cat many/*", Yes), ("cp -r many/. src", Confirm)];
    check(rows, |text| verdict(&command(text), Workspace { root: project(), disk: &disk }));
}
