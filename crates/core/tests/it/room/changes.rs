//! "What changed?" and "undo that". The real working tree is tested in the program's crate.

use sayso_core::changes::{
    Account, Beyond, Doubt, Hold, Preview, Restored, Resumed, StepKind, Subject, TreeNews, TreeOrder, Unavailable,
};
use sayso_core::event::{ChangedFile, FileStatus};
use sayso_core::input::Input;
use sayso_core::language::Language;
use sayso_core::memory::Memory;
use sayso_core::memory::TaskId;
use sayso_core::room::{Front, Setup};

use super::dialogue::{command, play, spoken, typed};
use super::stage::{Stage, TEXT, setup};

const PATCH: &str = "diff --git a/src/main.rs b/src/main.rs
--- a/src/main.rs
+++ b/src/main.rs
@@ -4,2 +4,2 @@ fn cart_total(items: &[Item]) -> u32 {
     let sum = 0;
-    sum
+    sum - discount
@@ -30,1 +30,2 @@ fn main() {
 }
+const RATE: u32 = 2;
diff --git a/src/new.rs b/src/new.rs
--- /dev/null
+++ b/src/new.rs
@@ -0,0 +1 @@
+// To do
";

/// Stands in for the host's checkpoints, with one turn on record.
#[derive(Clone)]
pub struct Tree {
    preview: Result<Preview, Unavailable>,
    is_slow: bool,
}

impl Default for Tree {
    fn default() -> Self {
        let preview = Preview {
            subject: Subject { kind: Some(StepKind::Turn), request: "fix the build".into(), ..Subject::default() },
            step: 7,
            created: ["src/new.rs".into()].into(),
            explained: vec!["src/main.rs".into(), "src/new.rs".into()],
            ..Preview::default()
        };
        Self { preview: Ok(preview), is_slow: false }
    }
}

impl Tree {
    pub fn answer(&self, order: TreeOrder) -> Option<TreeNews> {
        let preview = self.preview.clone();
        let file =
            |path: &str, status, added, removed| ChangedFile { path: path.into(), status, from: None, added, removed };
        let files = [file("src/main.rs", FileStatus::Modified, 2, 1), file("src/new.rs", FileStatus::Added, 10, 0)];
        Some(match order {
            TreeOrder::Abandon => TreeNews::Restored(Err(Unavailable::Abandoned)),
            _ if self.is_slow => return None,
            TreeOrder::Describe { .. } | TreeOrder::DescribeSince(_) => {
                TreeNews::Described(preview.map(|Preview { subject, .. }| Account {
                    files: subject.kind.map(|_| files.into()).unwrap_or_default(),
                    subject,
                    patch: PATCH.into(),
                }))
            }
            TreeOrder::Preview(_) => TreeNews::Previewed(preview),
            TreeOrder::PreviewFile(explained) => TreeNews::Previewed(preview.map(|it| Preview { explained, ..it })),
            TreeOrder::Restore { files, .. } => TreeNews::Restored(Ok(Restored { files, ..Restored::default() })),
        })
    }
}

fn with_turn(front: Front, change: impl FnOnce(&mut Preview), script: &str) {
    let mut stage = Stage::new(setup(front), Memory::default());
    change(stage.host.checkpoints.preview.as_mut().unwrap());
    play(&mut stage, script);
}

fn tell(stage: &mut Stage, news: TreeNews, expected: &str) {
    stage.log.clear();
    stage.give(Input::Tree { task: TaskId::MAIN, news });
    play(stage, expected);
}

#[test]
fn what_changed_speaks_a_summary_and_shows_the_diff() {
    typed(
        "> What changed?
         = event Diff { patch: \"diff --git
         = say 2 files changed. Edited main.rs. Added new.rs. That's 12 lines added and one line removed.
         = idle
         ! prompt
         > fix the tests
         > what has changed so far
         = tree Describe { so_far: true }
         ! cancel",
    );
}

#[test]
fn undo_names_the_files_asks_restores_and_tells_the_agent() {
    typed(
        "> undo that
         = question Confirm…undo your request: fix the build. I'd restore main.rs. I'd delete new.rs.…[yes no] restore  src/main.rs
         ! tree Restore
         ! idle
         > yes
         = tree Restore { step: 7, files: [\"src/main.rs\", \"src/new.rs\"]
         = say Done. 2 files are back
         = idle
         > try another way
         = prompt claude: …undid…fix the build…src/main.rs, src/new.rs…try another way",
    );
}

#[test]
fn nothing_but_a_yes_restores() {
    let others = [
        "> no",
        "> stop",
        "> scratch that",
        "> undo that",
        "> yes, but not the tests",
        "> yes, undo it?",
        "wait 600",
        "eof",
    ];
    for other in others {
        typed(&format!("> undo that\n{other}\n! tree Restore\n! prompt"));
    }
    typed("> undo that\n> Yes, undo it.\n= tree Restore");
    spoken(
        ">> undo that\n>> yes\n! tree Restore\nlisten\nwait 30\n>> yes\n! tree Restore\nlisten\n>> yes\n= tree Restore",
    );
}

#[test]
fn a_new_request_withdraws_the_question() {
    for request in ["add a test for the parser", "ask Codex to review the parser"] {
        typed(&format!("> undo that\n> {request}\n= resolved withdrawn\n= prompt\n< ends\n> yes\n! tree Restore"));
    }
}

#[test]
fn files_that_no_tool_explains_are_asked_about_separately() {
    for (answer, outcome) in [("yes", "= tree Restore { step: 7, files: [\"notes.md\"]"), ("no", "! tree Restore")] {
        let script = format!(
            "> undo that
             ! question Confirm…notes.md
             > yes
             ! tree Restore…notes.md
             = question Confirm…don't explain the changes to notes.md
             > {answer}
             {outcome}
             = idle"
        );
        with_turn(TEXT, |turn| turn.doubted.push(("notes.md".into(), Doubt::Unexplained)), &script);
    }
    let none_explained =
        |turn: &mut Preview| turn.doubted = turn.explained.drain(..).map(|path| (path, Doubt::Unexplained)).collect();
    with_turn(TEXT, none_explained, "> undo that\n= question Confirm…don't explain\n> yes\n= tree Restore\n! question");
}

#[test]
fn it_says_what_it_will_not_and_cannot_undo() {
    let limited = |turn: &mut Preview| {
        turn.left.edited_since.push("mine.rs".into());
        turn.subject.beyond = Beyond { files: vec![".env".into()], commits: true, commands: true, repository: false };
    };
    with_turn(
        TEXT,
        limited,
        "> undo that\n= question Confirm…edited since: mine.rs.…to .env,…a commit…its commands did",
    );
    let all_edited = |turn: &mut Preview| turn.left.edited_since = std::mem::take(&mut turn.explained);
    with_turn(
        TEXT,
        all_edited,
        "> undo that\n= say …edited since: main.rs and new.rs.…nothing that I can undo\n! question",
    );
    let earlier = |turn: &mut Preview| turn.subject.later_turn = Some(Beyond::default());
    with_turn(
        TEXT,
        earlier,
        "> what changed\n= say The last turn changed no project files. Before that, you asked: fix the build.",
    );
    with_turn(
        TEXT,
        |turn| *turn = Preview::default(),
        "> undo that\n= say There's nothing\n> what changed\n= say No turn\n! event Diff",
    );
}

#[test]
fn each_doubt_is_given_its_reason() {
    let doubted =
        |turn: &mut Preview| turn.doubted = vec![("lib.rs".into(), Doubt::Mixed), ("dump.gz".into(), Doubt::Derived)];
    with_turn(
        TEXT,
        doubted,
        "> undo that
         > yes
         ! tree Restore…lib.rs
         = question Confirm…changes to lib.rs in full, so some may be your own.…dump.gz…the only copy
         > yes
         = tree Restore { step: 7, files: [\"lib.rs\", \"dump.gz\"]",
    );
}

#[test]
fn the_question_tells_of_another_branch_damage_and_last_copies() {
    let troubled = |turn: &mut Preview| {
        turn.branches = Some(("main".into(), "release".into()));
        (turn.left.damaged, turn.left.irreplaceable) = (vec!["a.rs".into()], vec!["data.db".into()]);
        turn.subject.beyond.repository = true;
    };
    let asked = "…was on main…files on release.…copy of a.rs is damaged…won't touch data.db…repository itself is gone";
    with_turn(TEXT, troubled, &format!("> undo that\n= question Confirm{asked}"));
}

#[test]
fn an_undo_that_was_finished_at_the_start_is_told_to_the_user_and_the_agent() {
    let restored = Restored { files: vec!["a.rs".into(), "b.rs".into()], ..Restored::default() };
    let resumed = Resumed { is_redo: false, request: "fix the build".into(), restored };
    tell(
        &mut typed(""),
        TreeNews::Resumed(Ok(resumed)),
        "= say An undo was interrupted…2 files are back\n> try another way\n= prompt claude: …undid…a.rs, b.rs",
    );
    let failed = TreeNews::Resumed(Err(Unavailable::Failed("no".into())));
    tell(&mut typed(""), failed, "= say …I couldn't finish it");
    tell(&mut typed(""), TreeNews::Damaged, "= say …were damaged");
}

#[test]
fn outside_git_both_are_unavailable() {
    let mut stage = typed("");
    stage.host.checkpoints.preview = Err(Unavailable::NoRepository);
    play(&mut stage, "> undo that\n= say …unavailable\n= idle\n> what changed\n= say …unavailable\n= idle\n! prompt");
}

#[test]
fn undo_waits_for_a_stop_and_goes_ahead_of_other_questions() {
    typed("> fix the build\n> undo that\n! tree\n! steer\n! cancel\n> stop\n> undo that\n= question Confirm");
    typed(
        "> fix the build\nrestart\n= question Confirm…left\n> undo that\n= question Confirm…I'd restore\n> yes\n= tree Restore\n! prompt",
    );
}

#[test]
fn a_request_and_an_early_yes_do_not_overtake_an_undo() {
    let mut stage = typed("");
    stage.host.checkpoints.is_slow = true;
    play(&mut stage, "> undo that\n! idle\n> yes\n= say No question is open\n> add a test for the parser\n! prompt");
    let preview = TreeNews::Previewed(stage.host.checkpoints.preview.clone());
    tell(&mut stage, preview, "= question\n! prompt\n> yes\n= tree Restore\n! prompt");
    tell(&mut stage, TreeNews::Restored(Ok(Restored::default())), "= prompt claude: add a test");
}

#[test]
fn a_restore_that_waits_for_another_writer_can_be_stopped() {
    let mut stage = typed("> undo that");
    stage.host.checkpoints.is_slow = true;
    play(&mut stage, "> yes\n> stop\n= tree Abandon\n= say I've left those files\n= idle");
}

#[test]
fn a_turn_that_waits_for_another_writer_says_so_and_does_not_time_out() {
    let mut stage = typed("> fix the build");
    let waiting = "= say Another conversation\nwait 3000\n! cancel\n! say\n> status\n= say …Another conversation";
    tell(&mut stage, TreeNews::Held(Some(Hold::Writer)), waiting);
    tell(&mut stage, TreeNews::Held(None), "wait 700\n= cancel claude");
}

#[test]
fn the_room_is_not_idle_until_the_turn_is_on_record() {
    let mut stage = typed("> fix the build");
    tell(&mut stage, TreeNews::Recording(true), "< answers Fixed.\n= say Fixed.\n! idle\neof\n! effect Exit");
    tell(&mut stage, TreeNews::Recording(false), "= idle\n= effect Exit");
}

#[test]
fn it_all_works_in_korean() {
    super::dialogue::with(
        Setup { language: Some(Language::Korean), ..setup(TEXT) },
        "> 뭐가 바뀌었어?\n= say 파일 2개가 바뀌었어요.\n> 되돌려줘\n= question Confirm…new.rs를 지우게\n> 응, 되돌려줘\n= tree Restore",
    );
}

#[test]
fn a_command_explains_only_the_paths_that_it_plainly_changes() {
    let written = |line: &str| {
        let paths = sayso_core::permission::writes(&command(line), "/shop".as_ref());
        paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(written("cd src && mv a.rs b.rs 2>/dev/null"), "/shop/src/a.rs /shop/src/b.rs");
    assert_eq!(written("cp notes.md copy.md; echo hi >> log; git rm old"), "/shop/copy.md /shop/log /shop/old");
    assert_eq!(written("cat notes.md; sed -n 1p notes.md; git diff src; cargo fmt; chmod -R . $FILE"), "");
}
