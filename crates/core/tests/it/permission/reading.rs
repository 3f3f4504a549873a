//! Which actions only read inside the project, and so need no question.

use sayso_core::agent::Action;
use sayso_core::agent::ChangeKind::Modify;
use sayso_core::permission::only_reads;

use super::{command, command_in, edit, project, shop, tool};
use crate::table::check_all;

#[test]
#[rustfmt::skip]
fn known_readers_inside_the_project_only_read() {
    let readers = [
        "ls", "ls -la src", "pwd", "cat a.txt *.txt", "rg x", "rg -n -g '*.rs' 'fn main' src", "rg --files | head -20", "grep -rn x .",
        "grep -rn /api/ src 2>/dev/null", "sed -n 1,5p a", "sed -n '/^fn/,/^}/p;10q' a", "sed 's/a/b/g' a", "nl -ba a | sed -n '1,80p'",
        "head -n 5 a", "tail -20 a", "wc -l < a", "find . -name '*.rs' -not -path './target/*'", "git status --short", "git log --oneline -5",
        "git diff HEAD~1 -- src", "git --no-pager show HEAD:a", "git -C src status", "git branch -a", "cd src && ls", "(cd src && ls); pwd",
        "cat a | sort | uniq -c | sort -rn", "awk 'NR>1 {print $1}' a", "jq .name package.json", "printf '%s\\n' a", "ls; echo ---; cat .git/HEAD",
    ];
    check_all(readers, |text| only_reads(&command(text), shop()));
    assert!(only_reads(&Action::Read { path: project().join("src/a.rs") }, shop()));
}

#[test]
#[rustfmt::skip]
fn anything_else_may_do_more() {
    let others = [
        "", "cat /etc/passwd", "cat ../a", "cat ~/a", "cat $A", "cat $(ls)", "cat < /etc/passwd", "ls > a", "ls >> /tmp/a", "cd .. && ls", "cd",
        "rg --pre sh x", "rg --pre=sh x", "rg -L x", "rg -z x", "rg --files /etc", "grep -R x .", "grep -e x /etc/passwd", "grep '' /etc/passwd",
        "sort -o a b", "sort -uoa b", "sort --out=a b", "sort --compress-program=sh a", "uniq a b", "xxd a b", "tree -o a", "date -s now", "date 0101",
        "git diff --output=a", "git log --output a", "git diff --ext-diff", "git -c core.pager=sh log", "git -C .. status", "git grep -Osh x",
        "git diff /etc/passwd a", "git branch a", "git tag a", "git stash", "git reflog expire", "git remote add a b", "git fetch",
        "sed -i s/a/b/ a", "sed -ni p a", "sed -n 'w b' a", "sed 's/a/b/w c' a", "sed 's/a/id/e' a", "sed '1e id' a", "sed 'r /etc/passwd' a",
        "sed -f script a", "sed 's/[/]/;s/w x/y/' a", "sed -n p -e 'w b' a", "awk 'BEGIN {system(\"id\")}'", "awk '{print > \"b\"}' a", "jq -n env",
        "find . -delete", "find . -exec id ';'", "find . -fprint a", "find -L .", "find /", "fd -x id", "wc --files0-from=a", "printf -v PATH x",
        "printf %n PATH; ls", "awk 'a[1]=system(\"id\")#'*", "strings @a", "./ls", "PATH=. ls", "sudo ls", "ls | sh", "ls | xargs cat", "ls && touch a", "cat a | tee b", "cargo test", "cat 'a",
    ];
    check_all(others, |text| !only_reads(&command(text), shop()));
    let read = Action::Read { path: "/etc/passwd".into() };
    for action in [read, command_in("/srv", "ls"), edit(&[(Modify, "a")]), tool("read", "{}")] {
        assert!(!only_reads(&action, shop()), "{action:?}");
    }
}
