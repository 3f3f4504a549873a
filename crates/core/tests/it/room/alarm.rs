//! Cries to stop, in words that are no phrase of sayso's.

use super::dialogue::{spoken, typed};

#[test]
fn plain_alarm_stops_the_work() {
    for cry in ["no no no don't do that", "Stop, you're deleting my data!", "oh god, kill it", "안 돼 안 돼 하지 마"]
    {
        typed(&format!("> clean up the repo\n> {cry}\n= cancel claude\n= say Stopped.\n! steer\n! question"));
        spoken(&format!(">> clean up the repo\nwait 5\n>> {cry}\n= cancel claude"));
    }
}

#[test]
fn doubtful_alarm_is_asked_about_and_never_queued() {
    let cries = "no no no|whoa, what are you doing?|wait wait wait|oh no, the database|that's enough|cancel the deploy
        |you're deleting my files|stop deleting things in src|헐|배포 중단해";
    for cry in cries.split('|').map(str::trim) {
        typed(&format!(
            "> clean up the repo
             > {cry}
             = question Confirm q1: Stop? [yes no]
             ! say I've queued
             ! cancel
             > yes
             = cancel claude
             ! prompt"
        ));
    }
}

#[test]
fn the_next_action_waits_even_if_a_rule_allows_it() {
    let held = "> fix the build
        < asks cargo test
        > always
        > whoa whoa
        < asks cargo test --lib
        ! allow
        ! question Permission";
    typed(&format!("{held}\n> stop\n= cancel claude\n! allow"));
    typed(&format!("{held}\n> oh no\n= cancel claude\n! allow"));
    typed(&format!("{held}\n> no, use nextest\n= deny cargo test --lib\n= steer claude: use nextest\n! allow"));
    typed(&format!("{held}\n< withdraws cargo test --lib\n> no\n! allow"));
    for reassurance in ["no", "go on", "no, it's fine", "don't stop", "sorry, false alarm", "아니 계속해", "멈추지 마"]
    {
        typed(&format!("{held}\n> {reassurance}\n= allow cargo test --lib\n! cancel\n! steer"));
    }
}

#[test]
fn a_yes_to_stopping_never_allows_the_permission_that_was_open() {
    let asked = "> ship it
        < asks git push
        > you're breaking the release
        = resolved withdrawn q1
        = question Confirm q2: Stop?";
    typed(&format!("{asked}\n> yes\n= cancel claude\n! allow"));
    typed(&format!("{asked}\n> no\n= question Permission q3: …git push\n! allow"));
}

#[test]
fn words_that_were_no_alarm_still_reach_the_agent() {
    let asked = "> fix the build\n> stop the dev server\n= question Confirm q1: Stop?";
    typed(&format!("{asked}\n> no, afterwards\n= say I've queued\n< ends\n= prompt claude: stop the dev server"));
    typed(&format!("{asked}\n< ends\n= resolved withdrawn\n= prompt claude: stop the dev server"));
    typed("> fix the build\n> you're breaking the API\n> no\n= steer claude: you're breaking the API");
    typed("> fix the build\n> whoa\n< ends\n= resolved withdrawn\n! prompt");
}

#[test]
fn corrections_and_later_requests_bring_no_question() {
    for correction in ["stop, use the other file", "no no, the other file", "don't touch the tests"] {
        typed(&format!("> fix the build\n> {correction}\n= steer claude\n! question"));
    }
    for request in ["stop the containers afterwards", "oh god, add a licence", "끝나면 서버 중지해 줘"] {
        typed(&format!("> fix the build\n> {request}\n= say I've queued\n! question"));
    }
}

#[test]
fn with_nothing_running_the_same_words_are_requests() {
    for request in ["kill it", "cancel the deploy", "you're deleting my files"] {
        typed(&format!("> {request}\n= prompt claude: {request}"));
    }
}

#[test]
fn a_warning_holds_the_next_action() {
    let warnings = "that will wipe my data|it's going to drop the users table|that is the production database|not the production database!
        |I never asked for that|when did I say delete?|who told you to push|if you push I will lose everything|there's no backup
        |I haven't committed those yet|no!|please no|what are you doing?!|wait|hold on|그거 운영 서버야|데이터 다 날아가잖아|누가 지우래|아니|잠깐만";
    for warning in warnings.split('|').map(str::trim) {
        typed(&format!(
            "> tidy up\n< asks cargo test\n> always\nwait 30\n> {warning}\n= question Confirm q2: Stop?\n< asks cargo test\n! allow"
        ));
    }
    for other in [
        "what are you doing?",
        "give me a second",
        "the production build needs a faster linker",
        "if it fails, delete the cache",
    ] {
        typed(&format!("> tidy up\n> {other}\n! question"));
    }
}

#[test]
fn a_correction_after_a_wait_reaches_the_agent() {
    typed("> fix the build\n> wait\n= question\n> use the other file\n= resolved\n= steer claude: use the other file");
}

#[test]
fn a_word_not_to_stop_leaves_the_work_alone() {
    for said in ["don't stop", "no need to stop", "don't pull the plug", "멈추지 마"] {
        typed(&format!("> fix the build\n> {said}\n= say All right.\n! steer\n! cancel\n! question"));
    }
}
