//! What "always" grants, and what it then covers.

use sayso_core::agent::Action;
use sayso_core::agent::ChangeKind::{Create, Delete, Modify};
use sayso_core::language::Language::{English, Korean};
use sayso_core::permission::{Rule, covers};

use super::{assessed, command, command_in, edit, move_to, shop, tool};
use crate::table::{check, check_all};

/// The user said "always" to `granted`.
#[track_caller]
fn after(granted: &str, covered: &[&str], asked: &[&str]) {
    let rules = assessed(&command(granted)).rules;
    check_all(covered.iter().copied().chain([granted]), |text| covers(&rules, &command(text), shop()));
    check_all(asked.iter().copied(), |text| !covers(&rules, &command(text), shop()));
}

#[test]
fn the_rules_on_offer_are_read_back() {
    let rows = [
        ("cargo test -p core", "cargo test"),
        ("cd sub && cargo fmt && cargo test 2>&1 | tail -5", "cargo fmt + cargo test"),
        ("touch a", "touch"),
        ("echo hi > notes.txt", "echo + edits inside this project"),
        ("python3 build.py", "the exact command python3 build.py"),
        ("npm run dev", "the exact command npm run dev"),
        ("uv run python -m pytest -x", "pytest"),
        ("git stash list", "git stash list"),
        ("sed -i s/a/b/ notes.txt", "sed + edits inside this project"),
        ("git commit --amend", "the exact command git commit --amend"),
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
            "sudo cargo test", "env -i cargo test", "sh -c 'cargo test'", "cargo test --manifest-path ../a/Cargo.toml", "cargo test --target-dir=/etc",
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
            "touch sub/.GIT/config", "touch .gi*/config", "touch .[g]it/HEAD", "touch {a,../b}", "cp a .claude/settings.json", "cp a opencode.jso?", "cp a [o]pencode.json",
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
    after("xargs cargo test", &[], &["xargs id", "cargo test"]);
    after("echo a | python3", &[], &["echo b | python3", "python3 <<< b"]);
    after("sed -i s/a/b/ c", &[], &["sed -i 'e id' c"]);
    after("./tool 'a b'", &[], &["./tool a b"]);
    after("git checkout main", &[], &["git checkout assets"]);
    after("source .venv/bin/activate && pytest", &["pytest -x"], &["source a && pytest"]);
}

#[test]
#[rustfmt::skip]
fn only_forms_that_are_known_to_be_safe_are_covered() {
    after("git fetch", &["git fetch origin main", "git fetch --all --prune"], &["git fetch origin +main:main", "git fetch origin main:main",
        "git fetch -f", "git fetch --upload-pack=x", "git fetch --a-flag-of-next-year", "git fetch ../other"]);
    after("git pull", &["git pull --rebase origin main"], &["git pull --force", "git pull -X theirs", "git pull origin +a:b"]);
    after("git stash list", &["git stash list --stat"], &["git stash", "git stash --all", "git stash pop"]);
    after("git stash", &["git stash pop", "git stash push -m a src"], &["git stash --all", "git stash -a", "git stash drop", "git stash branch a"]);
    after("git merge a", &["git merge --no-ff b"], &["git merge --abort", "git merge -s ours a", "git merge -Xtheirs a"]);
    after("git commit -m a", &["git commit -am b"], &["git commit --amend", "git commit --no-verify -m a"]);
    after("docker build .", &["docker build -t a:b -f docs/guide.md ."], &["docker build --output type=registry .", "docker build -o ~ .",
        "docker build --push .", "docker build --secret id=a,src=.env .", "docker build https://example.com/a.git"]);
    after("npm install", &["npm install -D a@^2"], &["npm install --prefix .. a", "npm install --registry x a", "npm install git+ssh:a"]);
}

#[test]
#[rustfmt::skip]
fn one_rule_covers_a_tool_however_it_is_started() {
    let pytest = ["pytest", "python -m pytest tests/test_api.py::test_b -q", "python3.12 -m pytest -k 'a or b'", "uv run pytest -xvs",
        "uv run --extra dev python -m pytest", "poetry run pytest", ".venv/bin/pytest --lf", "./.venv/bin/python -m pytest", "env311/bin/pytest",
        "/home/kim/shop/.venv/bin/pytest", "source .venv/bin/activate && pytest", "PYTHONPATH=src timeout 60 pytest", "pytest 2>&1 | tail -20",
        "cd crates && pytest | grep -c FAILED", "pytest > /tmp/log 2>&1; tail /tmp/log", "pytest | tee /tmp/run/log", "pytest && git status"];
    for granted in pytest {
        after(granted, &pytest, &["python -m pip install a", "python a.py", "uv run --with a pytest", "npx pytest", "bin/pytest", "~/.venv/bin/pytest",
            "out/bin/pytest", "PYTHONPATH=/etc pytest", "PYTEST_ADDOPTS=-x pytest", "pytest -p a", "pytest /tmp/log", "pytest | tee a.txt", "pytest | sh",
            "pytest > /tmp/other/state", "pytest | tail /etc/passwd", "uv run --directory .. pytest"]);
    }
    after("npx vitest", &["npx vitest run src/app.ts -t a", "pnpm exec vitest", "yarn vitest", "node_modules/.bin/vitest", "CI=1 bunx vitest"],
        &["npx jest", "npx vitest@1", "npx -p a vitest", "npx @a/vitest", "npx vitest --config a.txt", "uvx vitest"]);
    after("npm test", &["npm test -- -t a", "npm test -w web"], &["npm run build", "npm test --script-shell=x"]);
    after("sed -n 1p a", &["sed -n '5,9p' b", "sed -n /a/p b"], &["sed -i 1d a", "sed -n 'w b' a"]);
    after("gh pr view 1", &["gh pr view 2 --json title"], &["gh pr close 1", "gh pr view --web", "gh issue view 1"]);
    after("touch a", &[], &["source venv/bin/activate; touch a", "npx touch a", ".venv/bin/touch a"]);
}

#[test]
#[rustfmt::skip]
fn another_spelling_is_covered_but_another_remote_is_not() {
    after("git push", &["git push origin a"], &["git push heroku main", "git push -u heroku"]);
    after("git push heroku main", &[], &["git push", "git push dokku main"]);
    after("npm test", &["npm run test"], &["npm run test:unit"]);
    after("npm run test", &["npm test"], &["npm run lint"]);
    after("bun test", &[], &["bun run test"]);
    after("make test", &["make -j4 test"], &["make -j4 install"]);
    after("cargo test", &["cargo +nightly test"], &["cargo +../a test"]);
    after("pytest", &["pytest -p no:cacheprovider", "pytest; echo \"exit: $?\""], &["pytest -p a", "pytest; echo \"exit: $A\""]);
}

#[test]
fn rules_that_an_earlier_version_stored_still_cover_their_commands() {
    let program =
        |name: &str, subcommand: &str| Rule::Program { program: name.into(), subcommand: Some(subcommand.into()) };
    let exact = |command: &str| Rule::Exact { command: command.to_owned() };
    let rules = [exact("python -m pytest"), exact("npm run lint"), program("go", "mod"), program("git", "stash")];
    let covered = ["python -m pytest", "npm run lint", "go mod tidy", "git stash list"];
    check_all(covered, |text| covers(&rules, &command(text), shop()));
    assert!(!covers(&rules, &command("python -m pytest -x"), shop()));
}

#[test]
fn a_stored_rule_never_covers_more_than_could_be_offered() {
    let program = |name: &str| Rule::Program { program: name.to_owned(), subcommand: None };
    let rules = [program("rm"), program("python3"), program("git"), Rule::Exact { command: "rm a".to_owned() }];
    check_all(["rm a", "python3 a.py", "git status", ""], |text| !covers(&rules, &command(text), shop()));
}

#[test]
fn the_folder_that_a_command_starts_in_counts() {
    let rules = assessed(&command("ls")).rules;
    let rows = [("sub", true), ("/home/kim", false), ("sub/../..", false), (".git", false)];
    check(rows, |folder| covers(&rules, &command_in(folder, "ls"), shop()));
}

#[test]
#[rustfmt::skip]
fn edits_are_covered_inside_the_project_but_not_in_its_settings() {
    let is_covered = |action: &Action| covers(&[Rule::Edits], action, shop());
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
