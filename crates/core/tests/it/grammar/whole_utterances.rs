//! Command words inside a request stay the request's, and a command's own free text stays the user's.

use super::{check, command, sorts};

#[test]
fn command_words_inside_a_request_are_not_commands() {
    sorts(
        |said| command(said).is_none(),
        "get the tests to pass | add a stopwatch | switch to cursor based pagination | set the timeout back to default
        | make the verbose flag optional | change the voice to passive | look up where we parse the config
        | 이 버그 조사해줘 | 구독 결제 코드 고쳐줘",
        "stop | switch to cursor | back to default | verbose on | change voice to Korean",
    );
}

#[test]
fn a_negated_or_retracted_command_is_not_one() {
    sorts(
        |said| command(said).is_none(),
        "don't stop | no new conversation | never switch to Codex | clear the queue, no wait | don't plan it first
        | 취소하지 마 | 취소해도 돼? | 감도 낮추지 마 | 코덱스로 바꾸지 마",
        "no, new conversation | no stop | no no no stop",
    );
}

#[test]
fn only_the_known_slash_commands_are_taken() {
    sorts(
        |said| command(said).is_some(),
        "/stop | /help | /new | /plan add caching | /switch codex",
        "/compact | /stop the server | /plans | /plan.md is stale | /tmp/stop | !stop | ! stop | !git status | /",
    );
}

#[test]
fn free_text_keeps_the_users_spelling() {
    check(
        "command",
        &[
            ("ask Codex to rename Foo_Bar::new() in src/İ.rs", "Ask(codex, rename Foo_Bar::new() in src/İ.rs)"),
            ("ask Codex to ./check --agents", "Ask(codex, ./check --agents)"),
            ("ask Codex to look in ../", "Ask(codex, look in ../)"),
            ("Ask Codex: why doesn’t it build?", "Ask(codex, why doesn’t it build?)"),
            ("ask Codex to 'Fix It'.", "Ask(codex, 'Fix It')"),
            ("ask Codex to deploy it for now", "Ask(codex, deploy it for now)"),
            ("ask Codex to say thanks, please", "Ask(codex, say thanks)"),
            ("ask Codex to", "None"),
            ("no caching in prod, but plan it first", "Plan(Some(no caching in prod))"),
            ("자동 배포 추가해줘, 계획 먼저", "Plan(Some(자동 배포 추가해줘))"),
        ],
    );
}

#[test]
fn korean_may_be_spaced_freely_or_decomposed() {
    check(
        "command",
        &[
            ("코덱스로전환해줘", "Switch(codex, None)"),
            ("코 덱스 로 전환 해 줘", "Switch(codex, None)"),
            ("\u{1106}\u{1165}\u{11b7}\u{110e}\u{116f}", "Stop"),
        ],
    );
}

#[test]
fn a_plan_survives_edits_and_questions() {
    check(
        "plan",
        &[
            ("skip step three", "Skip([Number(3)])"),
            ("don't go ahead", "Hold"),
            ("실행하지 마", "Hold"),
            ("실행", "Approve"),
            ("취소", "Cancel"),
            ("go ahead?", "None"),
            ("go ahead but skip step two", "None"),
            ("mm-hmm", "None"),
            ("why step two?", "None"),
            ("should we skip step two", "None"),
            ("don't skip step two", "None"),
            ("skip step two?", "None"),
            ("cancel?", "None"),
            ("can you skip step two?", "Skip([Number(2)])"),
            ("cancel step two", "Skip([Number(2)])"),
            ("move step one to position three", "Move(Number(1), After(Number(3)))"),
            ("move step three up", "Move(Number(3), Before(Number(2)))"),
            ("put step three after step one", "Move(Number(3), After(Number(1)))"),
        ],
    );
}

#[test]
fn spelling_takes_letters_and_joiners_but_not_remarks() {
    check(
        "command",
        &[
            ("no, it's spelled capital T O double L", "Spelling(Toll)"),
            ("it's spelled voice underscore turn dot R S", "Spelling(voice_turn.rs)"),
            ("it's spelled tokio-util", "Spelling(tokio-util)"),
            ("it's spelled useEffect", "Spelling(useEffect)"),
            ("it's spelled S 3 dash A W S", "Spelling(s3-aws)"),
            ("it's spelled wrong", "None"),
            ("it's spelled two ways", "None"),
            ("it's spelled like the city", "None"),
        ],
    );
}
