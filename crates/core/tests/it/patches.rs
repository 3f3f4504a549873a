//! Diffs as models write them.

use std::path::Path;

use proptest::prelude::*;
use sayso_core::agent::Action;
use sayso_core::permission::summary;
use sayso_core::team::{Patch, Setback};

use crate::table::{check, seeded};

fn outcome(text: &str, of_patch: impl Fn(Patch) -> String) -> String {
    match Patch::parse(text) {
        Ok(patch) => of_patch(patch),
        Err(Setback::Forbidden(path)) => format!("forbidden {path}"),
        Err(Setback::DoesNotApply(why)) => format!("unreadable {}", why.split_once(": ").unwrap().1),
        Err(other) => format!("{other:?}"),
    }
}

#[test]
fn the_headers_say_what_happens_to_each_file() {
    let rows = [
        ("--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b\n", "edit x"),
        ("--- a/x\n+++ a/x\n@@ -1 +1 @@\n-a\n+b\n", "edit a/x"),
        ("--- ./x\r\n+++ x\r\n@@ -1 +1 @@\r\n-a\r\n+b\r\n", "edit x"),
        ("diff --git a/a b b/a b\ndeleted file mode 100644\n--- a/a b\t\n+++ /dev/null\n", "delete a b"),
        ("diff --git a/x b/x\ndeleted file mode 100644\n", "delete x"),
        ("--- a/x\n+++ b/x\t1970-01-01 00:00:00 +0000\n@@ -1 +0,0 @@\n-old\n", "delete x"),
        ("diff --git a/run b/run\nold mode 100644\nnew mode 100755\n", "edit run"),
        ("diff --git a/a b/bb\nrename from a\nrename to bb\n--- /dev/null\n+++ b/c\n", "move a to bb, create c"),
        ("--- /dev/null\n+++ \"b/\\355\\225\\234 \\\"x\\\"\"\n", "create 한 \"x\""),
        ("diff --git \"a/caf\\303\\251\" \"b/caf\\303\\251\"\nnew file mode 100644\n", "create café"),
        ("--- /dev/null\n+++ \"b/\\056claude/x\"\n", "create .claude/x"),
        ("--- /dev/null\n+++ \"b/\\056\\056/x\"\n", "forbidden ../x"),
        ("--- /dev/null\n+++ \"b/\\377\"\n", "forbidden \"b/\\377\""),
        ("--- /dev/null\n+++ \"b/x\\012y\"\n", "forbidden x\ny"),
        ("--- /dev/null\n+++ /etc/cron\n", "forbidden /etc/cron"),
        ("--- /dev/null\n+++ b/sub/.GIT/hooks/x\n", "forbidden sub/.GIT/hooks/x"),
        ("diff --git a/x b/y\nrename from x\nrename to ../y\n", "forbidden ../y"),
        ("diff --git a/x b/x\nnew file mode 120000\n", "forbidden x"),
        ("diff --git a/x b/y\ncopy from x\ncopy to y\n", "unreadable copy from x"),
        ("diff --git a/x b/x\nGIT binary patch\n", "unreadable GIT binary patch"),
        ("--- a/x\n+++ b/x\n@@ -1 +1 @@\n same\n", "EmptyDiff"),
        ("I found nothing to change.\n", "EmptyDiff"),
    ];
    let project = Path::new("/p");
    let summed_up = |patch: Patch| summary(&Action::Edit { changes: patch.changes(project) }, project);
    check(rows.map(|(text, said)| (text, said.to_owned())), |text| outcome(text, summed_up));
}

#[test]
fn hunks_are_recounted_and_no_line_of_one_is_dropped() {
    const EDIT: &str = "--- a/x\n+++ b/x\n";
    const NEW: &str = "--- /dev/null\n+++ b/y\n";
    let rows = [
        (
            "E@@ -1,9 +1,1 @@ fn\n a\n-b\n+c\n\nN@@ -0,0 +1 @@\n+1\n+2",
            "E@@ -1,2 +1,2 @@\n a\n-b\n+c\nN@@ -0,0 +1,2 @@\n+1\n+2\n",
        ),
        ("E@@ -1,4 +1,4 @@\n a\n\n-b\n+c\n\n\n", "E@@ -1,4 +1,4 @@\n a\n \n-b\n+c\n \n"),
        ("N@@ -0,0 +1,2 @@\n+1\n\n+3\n", "N@@ -0,0 +1,3 @@\n+1\n+\n+3\n"),
        ("E@@ -1,2 +1,2 @@\n--- sql\n+++ c\n z\n", "E@@ -1,2 +1,2 @@\n--- sql\n+++ c\n z\n"),
        ("E@@ -1 +1 @@\n-a\n+b\n\\ no newline\n", "E@@ -1,1 +1,1 @@\n-a\n+b\n\\ No newline at end of file\n"),
        ("E@@ -1 +1 @@\n-a\n+b\n*** End\n", "E@@ -1,1 +1,1 @@\n-a\n+b\n"),
        ("N@@ -0,0 +1,2 @@\n+1\n2\n", "unreadable 2"),
        ("N@@ -0,0 +1,1 @@\n+1\n...\n+3\n", "unreadable +3"),
        ("E@@\n-a\n+b\n", "unreadable @@"),
    ];
    let whole = |text: &str| text.replace("E@", &format!("{EDIT}@")).replace("N@", &format!("{NEW}@"));
    check(rows.map(|(text, written)| (text, whole(written))), |text| outcome(&whole(text), |it| it.to_string()));
}

fn line() -> impl Strategy<Value = String> {
    const NAME: &str = r#"(/dev/null|[ab]/x|x|b/y z|"b/\\303\\251"|a/a/x|b/\.\./x|가)"#;
    let lines = [
        format!("diff --git {NAME} {NAME}"),
        format!("--- {NAME}\n\\+\\+\\+ {NAME}"),
        format!("--- {NAME}\n\\+\\+\\+ {NAME}\n@@ -[01],[0-2] \\+1 @@"),
        format!("rename (from|to) {NAME}|(new|deleted) file mode 100(644|755)|new mode 100(644|755)"),
        "@@ -1,[0-3] \\+1,[0-3] @@|[-+ \\\\]?(a|-- a|\\+\\+ a)?\r?".to_owned(),
    ];
    proptest::string::string_regex(&format!("({})\n", lines.join("|"))).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 5_000, ..seeded() })]

    #[test]
    fn what_is_written_for_git_reads_back_as_what_was_judged(lines in prop::collection::vec(line(), 1..6)) {
        if let Ok(patch) = Patch::parse(&lines.concat()) {
            prop_assert_eq!(Patch::parse(&patch.to_string()), Ok(patch));
        }
    }
}
