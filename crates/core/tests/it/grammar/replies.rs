//! Answers to a question. Nothing doubtful may approve.

use sayso_core::grammar::reply;

use super::{check, sorts};

fn approves(said: &str) -> bool {
    reply(said, &[]).approves()
}

#[test]
fn one_word_is_an_answer() {
    check("reply", &[("yes", "Yes"), ("no", "No"), ("Know.", "No"), ("네", "Yes"), ("실행", "Yes"), ("취소", "No")]);
}

#[test]
fn nothing_with_a_negation_condition_question_or_further_words_approves() {
    let doubts = [
        "don't {}",
        "not {}",
        "never {}",
        "{} no",
        "no {}",
        "{}, not",
        "{} but",
        "{}, but not on production",
        "{} if it passes",
        "if it passes, {}",
        "{} unless it fails",
        "{}?",
        "is that {}",
        "should I say {}",
        "can you {}",
        "maybe {}",
        "{}, wait",
        "{}, hold on",
        "{} and deploy",
        "{} 👎",
        "!{}",
        "/{}",
        "안 {}",
        "{} 하지 마",
        "{} 말고",
        "{} 아니",
        "{}할까",
        "{}하면 안 돼",
        "{} 안 해",
        "{}, 잠깐만",
    ];
    let words = [
        "yes",
        "okay",
        "go ahead",
        "approve",
        "confirm",
        "always",
        "yes, for this task",
        "yes to all",
        "accept all edits",
        "always work like that here",
        "네",
        "실행",
        "승인",
        "항상 허용",
    ];
    for word in words {
        assert!(approves(word), "{word}");
        for said in doubts.map(|doubt| doubt.replace("{}", word)) {
            assert!(!approves(&said), "{said}");
        }
    }
}

#[test]
fn murmurs_and_lookalikes_do_not_approve() {
    sorts(
        approves,
        "Yes. | um, yeah | YEP! | 예. | 응",
        "mm-hmm | uh-huh | hmm | uh-uh | right | 음 | 어 | yesterday's build | yeah right | okay, now | thank you | you
        | please | please confirm | 예약 | 네트워크 | 안녕하세요 | . | ",
    );
}

#[test]
fn words_after_a_yes_or_no_are_kept() {
    check(
        "reply",
        &[
            ("No, use ./Check instead.", "NoInstead(use ./Check instead)"),
            ("yes and also run Clippy", "YesBut(also run Clippy)"),
            ("no tests cover this", "Unrelated"),
            ("no-op the handler", "Unrelated"),
            ("no, go ahead", "Unclear"),
            ("yes but…", "Unclear"),
            ("is that okay?", "Unrelated"),
        ],
    );
}

#[test]
fn labels_win_over_yes_no_and_numbers() {
    check("reply:No/Yes", &[("yes", "Option(1)"), ("yeah", "Option(1)"), ("아니요", "Option(0)"), ("yes?", "Unclear")]);
    check("reply:No, keep it/Yes, migrate", &[("yes", "Option(1)"), ("no", "Option(0)"), ("migrate", "Option(1)")]);
    check(
        "reply:5 retries/3 retries/2 retries",
        &[("two", "Option(2)"), ("2", "Option(2)"), ("option 2", "Option(1)")],
    );
    check("reply:Last write wins/Merge", &[("last", "Option(0)"), ("the last one", "Option(1)")]);
    check("reply:C/C++/C#", &[("C++", "Option(1)"), ("c#", "Option(2)")]);
}

#[test]
fn a_doubtful_choice_is_not_made() {
    check(
        "reply:Redis cache/Memory cache/No index",
        &[
            ("cache", "Unclear"),
            ("option four", "Unclear"),
            ("0", "Unclear"),
            ("Redis?", "Unclear"),
            ("not Redis", "Unrelated"),
            ("index", "Unrelated"),
            ("is Redis faster", "Unrelated"),
            ("Reddis", "Option(0)"),
        ],
    );
    check("reply:Yes, for this task/No", &[("task", "Unrelated")]);
    check("reply", &[("the last one", "Unclear"), ("one", "Unclear")]);
}
