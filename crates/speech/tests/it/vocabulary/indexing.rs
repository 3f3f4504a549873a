use super::{Project, folder_with, write};

#[test]
fn symbols_come_from_the_common_languages() {
    let files = [
        ("a.py", "class OrderBook:\n    def match_orders(self): pass"),
        ("b.go", "func (s *Server) HandleLogin(w Writer) {}"),
        ("c.ts", "export const formatPrice = (cents: number) => cents"),
        ("d.java", "public void closeAccount(int id) {}"),
        ("e.c", "#define MAX_RETRY_COUNT 3"),
    ];
    Project::with(&files, &[]).check(
        "Move match orders out of order book. => Move match_orders out of OrderBook.
         Fix handle login. => Fix HandleLogin.
         Use format price in close account. => Use formatPrice in closeAccount.
         Double max retry count. => Double MAX_RETRY_COUNT.",
    );
}

#[test]
fn dependencies_come_from_manifests() {
    let files = [
        ("Cargo.toml", "[dependencies]\ntokio = \"1\"\n[dev-dependencies.pretty_assertions]\nversion = \"1\""),
        ("pyproject.toml", "[project]\ndependencies = [\n  \"httpx[cli]>=0.27\",\n  \"pydantic\",\n]"),
        ("package.json", r#"{"devDependencies": {"@tanstack/react-query": "5"}}"#),
        ("go.mod", "require (\n\tgithub.com/rs/zerolog/v2 v2.0.0\n)"),
    ];
    Project::with(&files, &[]).check(
        "Upgrade Tokyo. => Upgrade tokio.
         Remove the pretty assertions crate. => Remove the pretty_assertions crate.
         Upgrade HTTP X and pie dantic. => Upgrade httpx and pydantic.
         Replace react query with zero log. => Replace react-query with zerolog.",
    );
}

#[test]
fn branches_come_from_loose_and_packed_refs_also_in_a_worktree() {
    let files = [
        ("main/.git/refs/heads/feature/dark-theme", ""),
        ("main/.git/packed-refs", "# pack-refs\n1234 refs/remotes/origin/retry-uploads\n5678 refs/tags/first-light"),
        ("main/.git/worktrees/side/gitdir", "../../../../side/.git"),
        ("side/.git", "gitdir: ../main/.git/worktrees/side"),
        ("impostor/.git", "gitdir: ../main/.git/worktrees/side"),
    ];
    for checkout in ["main", "side"] {
        Project::in_folder(folder_with(&files), checkout, &[]).check(
            "Merge feature slash dark theme. => Merge feature/dark-theme.
             Rebase the retry uploads branch. => Rebase the retry-uploads branch.
             Rebase the first light branch.",
        );
    }
    Project::in_folder(folder_with(&files), "impostor", &[]).check("Rebase the retry uploads branch.");
}

#[test]
fn what_git_ignores_is_not_indexed() {
    let files = [
        (".git/info/exclude", "scratch_pad.rs"),
        (".gitignore", "generated/\n*.gen.rs"),
        ("app/.gitignore", "!kept.gen.rs"),
        ("app/generated/a.rs", "fn build_table() {}"),
        ("app/b.gen.rs", "fn build_index() {}"),
        ("app/scratch_pad.rs", ""),
        ("app/node_modules/c.js", "function buildBundle() {}"),
        ("app/kept.gen.rs", "fn build_report() {}"),
    ];
    Project::in_folder(folder_with(&files), "app", &[]).check(
        "Fix build table.
         Fix build index.
         Fix build bundle.
         Open scratch pad dot RS.
         Fix build report. => Fix build_report.",
    );
}

#[test]
fn secrets_are_not_indexed() {
    let files = [
        (".env", "PASSWORD=correct_horse_battery"),
        ("keys.py", "db_password = 'purple_monkey_dishwasher'  # was open_sesame_please"),
    ];
    Project::with(&files, &[]).check(
        "Use correct horse battery.
         Use purple monkey dishwasher.
         Use open sesame please.
         Use DB password. => Use db_password.",
    );
}

#[cfg(unix)]
#[test]
fn links_are_not_followed_and_fifos_not_opened() {
    let folder = folder_with(&[("outside/lib.rs", "fn launch_rocket() {}"), ("app/src/ok.rs", "fn land_rocket() {}")]);
    let app = folder.path().join("app");
    for (target, link) in [("../outside", "linked"), ("../outside/lib.rs", "linked.rs"), (".", "circle")] {
        std::os::unix::fs::symlink(target, app.join(link)).unwrap();
    }
    let fifos = ["pipe.rs", "src/.gitignore", ".git"].map(|name| app.join(name));
    assert!(std::process::Command::new("mkfifo").args(fifos).status().unwrap().success());
    Project::in_folder(folder, "app", &[]).check("Fix launch rocket.\nFix land rocket. => Fix land_rocket.");
}

#[test]
fn a_huge_folder_leaves_room_for_others_and_a_huge_file_is_cut_short() {
    let folder = folder_with(&[(".git/HEAD", ""), ("src/lib.rs", "fn count_sheep() {}")]);
    (0..5_100).for_each(|number| write(folder.path(), &format!("data/{number}"), ""));
    write(folder.path(), "long.rs", &("\n".repeat(300_000) + "fn count_goats() {}"));
    Project::in_folder(folder, "", &[]).check("Fix count sheep. => Fix count_sheep.\nFix count goats.");
}

#[test]
fn a_refresh_picks_up_changes() {
    let project = Project::with(&[("a.rs", "fn paint_fence() {}")], &[]);
    write(project.folder.path(), "a.rs", "fn water_garden() {}");
    project.vocabulary.refresh();
    project.wait();
    project.check("Fix water garden. => Fix water_garden.\nFix paint fence.");
}

#[test]
fn a_missing_folder_still_gives_the_agents() {
    Project::in_folder(folder_with(&[]), "gone", &[]).check("Ask Cloud. => Ask Claude.");
}
