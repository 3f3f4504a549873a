//! What "always" grants, and what it then covers.

use sayso_core::agent::Action;
use sayso_core::agent::ChangeKind::{Create, Delete, Modify};
use sayso_core::language::Language::{English, Korean};
use sayso_core::permission::{Rule, covers};

use super::{assessed, command, command_in, edit, move_to, project, tool};
use crate::table::{check, check_all};

/// The user said "always" to `granted`.
#[track_caller]
fn after(granted: &str, covered: &[&str], asked: &[&str]) {
    let rules = assessed(&command(granted)).rules;
    check_all(covered.iter().copied().chain([granted]), |text| covers(&rules, &command(text), project()));
    check_all(asked.iter().copied(), |text| !covers(&rules, &command(text), project()));
}

#[test]
fn the_rules_on_offer_are_read_back() {
    let rows = [
        ("cargo test -p core", "cargo test"),
        ("cd sub && cargo fmt && cargo test 2>&1 | tail -5", "cargo fmt + cargo test + tail"),
        ("touch a", "touch"),
        ("echo hi > notes.txt", "echo + edits inside this project"),
        ("python3 build.py", "the exact command python3 build.py"),
        ("npm run lint", "the exact command npm run lint"),
        ("cat /etc/hosts", ""),
        ("cargo test $FLAGS", ""),
        ("python3 <<EOF\nprint(1)\nEOF", ""),
        ("for a in b; do ls; done", ""),
        ("", ""),
    ];
    check(rows, |text| {
        assessed(&command(text)).rules.iter().map(|rule| rule.describe(English)).collect::<Vec<_>>().join(" + ")
    });
    assert_eq!(Rule::Edits.describe(Korean), "이 프로젝트 안의 파일 수정");
}

#[test]
#[rustfmt::skip]
fn a_subcommand_covers_only_itself() {
    after(
        "cargo test",
        &["cargo test -p a -- --nocapture", "cargo  'test' 2>&1", "cargo test >/dev/null", "cd crates/a && cargo test", "(cd a && cargo test)",
            "cd /home/kim/shop && cargo test", "cargo test; cargo test --doc"],
        &["cargo build", "cargo testx", "cargo", "cargo test > ~/.bashrc", "cargo test >> ../log", "cargo test > src/main.rs", "cargo test < /etc/passwd",
            "cargo test $(id)", "cargo test `id`", "cargo test \"$A\"", "cargo test <(id)", "LD_PRELOAD=x cargo test", "PATH=x; cargo test",
            "export A=b && cargo test", "./cargo test", "/tmp/cargo test", "CARGO test", "cd /elsewhere && cargo test", "cd .. && cargo test",
            "cd && cargo test", "cd - && cargo test", "cd a; cd .. && cargo test", "cargo test && id", "cargo test\nid", "cargo test & id", "cargo test | sh",
            "sudo cargo test", "env cargo test", "sh -c 'cargo test'", "cargo test --manifest-path ../a/Cargo.toml", "cargo test --target-dir=/etc",
            "cargo test --config build.rustc-wrapper=x", "cargo test '", "(cargo test) > a", "> a; cargo test", "cargo test\u{a0}x", "cargo test; ''"],
    );
    after("git push", &["git push -u origin main"], &["git push -f", "git push origin +a", "git push https://example.com/a.git",
        "git push box:a", "git push --receive-pack=x", "git -c core.sshCommand=x push", "git -C ../a push", "git pull"]);
    after("git commit -m a", &["git commit -am \"$(cat <<'EOF'\n/api is fixed\nEOF\n)\""], &["git commit -F /etc/passwd"]);
    after("make test", &["make test -j4"], &["make install", "make test install", "make test CC=x", "make test -f x", "make"]);
    after("npm install", &["npm install serde", "npm install @types/node"], &["npm install -g a", "npm install https://example.com/a.tgz"]);
}

#[test]
#[rustfmt::skip]
fn a_program_is_covered_only_inside_the_project() {
    after(
        "touch a && cp a b",
        &["touch src/a.rs .gitignore .github/a", "cp -r a/../b /home/kim/shop/c", "cp src/*.rs b", "cd a && touch ../b"],
        &["touch ../a", "touch /etc/a", "touch ~/a", "touch ~kim/a", "touch $HOME/a", "touch a/../../b", "touch /home/kim/shop2/a", "touch .git/hooks/a",
            "touch sub/.GIT/config", "touch .gi*/config", "touch .[g]it/a", "touch {a,../b}", "cp a .claude/settings.json", "cp a opencode.jso?", "cp a [o]pencode.json",
            "cp -t/etc a", "cp -at.git a", "cp --target-directory=.. a", "cp /etc/passwd a", "cp -s a b", "cd .git && touch a", "cd a; touch ../b",
            "(cd a) && touch ../b", "cd a || touch ../b", "cd a | touch ../b", "touch a || cd a && touch ../b", "cp a x://../../../b"],
    );
    after("grep a b", &["grep -rn /api/ src", "grep -r a --exclude-dir=.git ."], &["grep a /etc/passwd", "grep -e a /etc/passwd", "grep -f/etc/a b", "grep -r a .*"]);
    after("find .", &["find src -name '*.rs'"], &["find . -delete", "find . -exec id \\;", "find . -fprint a", "find /"]);
    after("echo a > b", &["echo /etc >> c"], &["echo a > .git/config", "echo a > .mcp.json", "echo a >& ../b", "echo a > /dev/tcp/example.com/80"]);
}

#[test]
#[rustfmt::skip]
fn what_runs_other_programs_is_covered_only_exactly() {
    after("python3 build.py", &["python3  \"build.py\""], &["python3 other.py", "python3 build.py a", "python3 -c a", "cd a && python3 build.py", "python3 build.py > a"]);
    after("bash -c 'cargo test'", &[], &["bash -c 'cargo build'", "bash", "cargo test"]);
    after("timeout 60 cargo test", &[], &["timeout 60 id"]);
    after("echo a | python3", &[], &["echo b | python3", "python3 <<< b"]);
    after("sed -i s/a/b/ c", &[], &["sed -i 'e id' c"]);
    after("./tool 'a b'", &[], &["./tool a b"]);
    after("git checkout main", &[], &["git checkout assets"]);
    after("source .venv/bin/activate && pytest", &["pytest -x"], &["source a && pytest"]);
}

#[test]
fn a_stored_rule_never_covers_more_than_could_be_offered() {
    let program = |name: &str| Rule::Program { program: name.to_owned(), subcommand: None };
    let rules = [program("rm"), program("python3"), program("git"), Rule::Exact { command: "rm a".to_owned() }];
    check_all(["rm a", "python3 a.py", "git status", ""], |text| !covers(&rules, &command(text), project()));
}

#[test]
fn the_folder_that_a_command_starts_in_counts() {
    let rules = assessed(&command("ls")).rules;
    let rows = [("sub", true), ("/home/kim", false), ("sub/../..", false), (".git", false)];
    check(rows, |folder| covers(&rules, &command_in(folder, "ls"), project()));
}

#[test]
#[rustfmt::skip]
fn edits_are_covered_inside_the_project_but_not_in_its_settings() {
    let is_covered = |action: &Action| covers(&[Rule::Edits], action, project());
    check_all(["a", "src/a.rs", ".gitignore", "docs/claude.md", "app/[id]/page.tsx", "[slug].json", ".github/a.yml"], |path| is_covered(&edit(&[(Modify, path)])));
    check_all(
        [".git", ".git/config", "sub/.Git/hooks/a", ".git./a", ".g\u{200c}it/a", ".claude/settings.json", ".CLAUDE/a", ".codex/a", ".gemini/a", ".cursor/a",
            ".opencode/a", "OpenCode.json", ".mcp.json", ".aider.conf.yml", "../a", "a/../../b", "/etc/a", "/home/kim/shop2/a"],
        |path| [edit(&[(Create, path)]), edit(&[(Modify, "a"), (Modify, path)]), edit(&[(move_to(path), "a")]), edit(&[(move_to("a"), path)])]
            .iter().all(|action| !is_covered(action) && assessed(action).rules.is_empty()),
    );
    for action in [edit(&[(Delete, "a")]), edit(&[]), command("touch a"), tool("write", "{}")] {
        assert!(!is_covered(&action), "{action:?}");
    }
}
