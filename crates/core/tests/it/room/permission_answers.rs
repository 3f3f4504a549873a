//! What is said at a permission beyond a plain yes or no.

use super::dialogue::{spoken, typed};

fn each(asked: &str, answers: &str, outcome: &str) {
    for answer in answers.split('|').map(str::trim) {
        typed(&format!("> ship it\n< {asked}\n> {answer}\n{outcome}"));
    }
}

#[test]
fn a_yes_that_restates_the_action_allows_it_once() {
    let rows = [
        (
            "asks git push origin main",
            "Yes, push it|yeah push to main|okay, go ahead and push|네, 푸시해 줘|응 올려|그래 메인에 올려",
        ),
        ("asks python -m pytest -q", "sure, go ahead and run pytest|yes, run the tests please|네 테스트 돌려줘"),
        ("asks git add . && git commit -m wip && git push", "yes, commit and push|응 커밋하고 푸시해"),
        ("asks-to-edit src/cart.rs", "yes, make the change|yes, edit cart.rs|네 수정해 주세요"),
    ];
    for (asked, answers) in rows {
        each(asked, answers, "= allow\n! effect Grant\n! say For this task");
    }
}

#[test]
fn another_action_a_condition_or_a_time_is_refused_and_passed_on() {
    let answers = "yes, commit it|yes, pull|yes, push it to staging|yes, force push|yes, push it and deploy|yes, push it if CI is green
        |yes, push it tomorrow|yes, push it after lunch|yes, in ten minutes|yes, run the tests first|yes, don't push|yes, push only main
        |네, 커밋해 줘|네, 테스트 통과하면 푸시해|응 내일 푸시해|네 푸시하지 마|네 스테이징에 푸시해 줘|네 테스트 통과하면요";
    each("asks npm install lodash", "yes, uninstall lodash", "= deny\n! allow");
    each("asks git merge main", "네 메인에 머지해", "! allow");
    each("asks git push origin main", answers, "= deny git push origin main …\n= say I refused it\n! allow");
    each("asks git commit -m 'push the button'", "yes, push it", "= deny\n! allow");
    each("asks git stash pop", "yes, stash it", "! allow");
    each("asks git merge main", "yes, merge it into main", "! allow");
}

#[test]
fn any_other_tail_is_asked_about() {
    let outcome = "= say Was that a yes?\n! allow\n! deny\n! resolved\n> yes\n= allow";
    each(
        "asks git push",
        "yes, I suppose that's the plan|yeah whatever|yes, push it?|push it|네 뭐 그러시든가",
        outcome,
    );
    each("asks git commit -m wip && git push", "yes, commit it", outcome);
    each("asks cargo test", "Yes, go Hank.|Yeah, do eat.|yes, carry un|Sure, keep glowing.", outcome);
    each("asks cargo test", "yes, go fix the parser|yes, do a rebase", "= deny");
}

#[test]
fn a_restated_yes_is_held_to_every_rule_for_a_yes() {
    each("asks rm -rf tests", "yes, delete it|confirm, whatever|delete it", "= say …say confirm\n! allow");
    each("asks rm -rf tests", "confirm, run the tests", "! allow");
    each("asks rm -rf tests", "confirm, delete it", "= allow");
    spoken(">> ship it\nwait 5\n< asks git push\n>> yes, push it\n! allow\n= say Hear me out");
    spoken(">> ship it\nwait 5\n< asks git push\nlisten\n>> yes, push it ✂\n! allow\nlisten\n>> yes, push it\n= allow");
    spoken(">> ship it\nwait 5\n< asks git push\nlisten\nwait 25\n>> yes, push it\n! allow");
}

#[test]
fn its_own_was_that_a_yes_approves_nothing() {
    spoken(">> ship it\nwait 5\n< asks git push\nlisten\n>> yeah whatever\n= say Was that\n>> yes\n! allow");
}

#[test]
fn wider_answers_give_the_matching_grant_and_read_it_back() {
    each("asks cargo test", "yes and don't ask again|네, 다시 묻지 마", "= allow\n= say From now on…cargo test");
    each(
        "asks git push",
        "yes to all|전부 허용해",
        "= allow git push\n= say For this task, I'll allow edits, builds\n< asks git push\n= question",
    );
    each(
        "asks-to-edit a.rs",
        "accept all edits|수정은 다 허용해",
        "= allow a.rs\n= say For this task, I'll allow edits inside",
    );
    each("asks cargo test", "accept all edits", "! allow\n! resolved\n< asks-to-edit a.rs\n= allow a.rs");
    each("asks rm -rf src", "yes to all", "= say …say confirm\n! allow");
    typed("> ship it\n> accept all edits\n= say No question is open\n< ends\n! prompt");
}

#[test]
fn a_question_about_the_permission_is_answered_and_leaves_it_open() {
    let pr = "asks gh pr create --title 'Round the totals' --body x";
    let rows = [
        (
            "asks-to-edit a.rs",
            "what's the change?|show me the diff|뭘 바꾸는데?",
            "It takes out: old. It puts in: new.",
        ),
        (pr, "what's the title?|제목이 뭐야?", "It reads: Round the totals"),
        ("asks git commit -m 'Fix it'", "what's the commit message?|커밋 메시지 뭐야", "It reads: Fix it"),
        ("asks cargo test -q", "what does that do?|is it safe?", "It reads: cargo test dash q"),
        (
            "asks git push origin main",
            "which branch is it going to?|어느 브랜치로 가는데?",
            "It reads: git push origin main",
        ),
        ("asks git push origin main", "why do you need to push|푸시는 왜 하는데?", "Claude gave no reason"),
        ("asks npm install lodash", "what's lodash for?", "Claude gave no reason"),
        ("asks cargo test", "why does it need that?|왜 필요해?", "Claude gave no reason. It is working on: ship it"),
    ];
    for (asked, questions, answer) in rows {
        each(asked, questions, &format!("= say {answer}\n! resolved\n! say I've queued\n> yes\n= allow"));
    }
    typed(
        "> ship it\n< writes The lock file is stale.\n< asks npm install\n> why?\n= say Claude last said: The lock file is stale.",
    );
    each("asks cargo test", "how does the cart round its totals?", "= say I've queued");
}

#[test]
fn scratching_an_always_leaves_what_was_granted_before() {
    typed(
        "> fix it
         < asks cargo test
         > always
         < asks cargo test && npm test
         > always
         > scratch that
         < asks cargo test
         = allow cargo test
         < asks npm test
         = question",
    );
}
