//! Walking through changes by ear. The stage's diff has two hunks in main.rs, and a new file.

use super::dialogue::{spoken, typed};

#[test]
fn a_review_moves_by_hunk_and_file_with_no_turn() {
    let languages = [
        ["read me the diff", "next hunk", "back", "read the lines", "skip this file", "next", "previous file"],
        ["변경 사항 읽어줘", "다음", "이전", "코드 읽어줘", "이 파일은 건너뛰어", "다음 거", "이전 파일"],
    ];
    for [begin, next, back, lines, skip, past_the_end, previous] in languages {
        spoken(&format!(
            ">> {begin}
             listen
             = event Diff
             = say 2 files changed.
             = say main.rs. In cart total. That's one line added and one line removed.
             >> {next}
             = say At line 31. That's one line added.
             listen
             >> {back}
             = say In cart total.
             listen
             >> {lines}
             = say It takes out: sum. It puts in: sum dash discount.
             listen
             >> {skip}
             = say A new file, new.rs. That's one line added.
             listen
             >> {past_the_end}
             = say That was the last change.
             listen
             >> {previous}
             = say main.rs. In cart total.
             ! prompt"
        ));
    }
}

#[test]
fn what_changed_can_be_walked_and_so_can_a_day_or_a_branch() {
    typed("> what changed?\n> next\n= say main.rs. In cart total.");
    for (words, span) in [
        ("walk me through everything that changed today", "Today"),
        ("what have we changed today?", "Today"),
        ("오늘 뭐 바뀌었어?", "Today"),
        ("what's changed on this branch?", "Branch"),
        ("이 브랜치에서 바뀐 거 읽어줘", "Branch"),
    ] {
        typed(&format!("> {words}\n= tree DescribeSince({span})\n= say main.rs.\n= idle\n! prompt"));
    }
}

#[test]
fn a_question_takes_the_hunk_along_and_keeps_the_place() {
    typed(
        "> fix it
         < ends
         > read me the diff
         > why this one?
         = prompt claude: …src/main.rs, line 5…+    sum - discount…why this one?
         < answers It was missing.
         > next
         = say At line 31.",
    );
}

#[test]
fn one_file_is_undone_after_a_yes() {
    for words in ["undo just this file", "undo this one", "undo this change", "이 파일만 되돌려줘"] {
        typed(&format!(
            "> read me the diff
             > {words}
             = question Confirm…last changed for: fix the build. I'd restore main.rs.
             ! tree Restore
             > yes
             = tree Restore {{ step: 7, files: [\"src/main.rs\"] }}
             > next file
             = say A new file"
        ));
    }
}

#[test]
fn outside_a_review_its_words_are_the_agents() {
    typed("> next\n= prompt claude: next");
    typed("> read me the diff\n> add a login page\n< ends\n> next\n= prompt claude: next");
    typed("> read me the diff\n> done reviewing\n> back\n= prompt claude: back");
    typed("> read me the diff\n> skip the flaky test\n= prompt claude: …skip the flaky test");
}

#[test]
fn a_word_of_approval_or_to_go_on_moves_to_the_next_hunk() {
    for words in ["looks good, next", "keep going", "continue", "that's fine, move on", "좋아 다음", "계속"] {
        typed(&format!("> read me the diff\n> {words}\n= say At line 31.\n! prompt"));
    }
}
