//! Kinds of talk, wake words and echo.

use sayso_core::grammar::{is_correction, is_echo, is_murmur, is_question, is_small_talk, strip_wake_word};

use super::sorts;

#[test]
fn corrections_and_constraints_differ_from_new_requests() {
    sorts(
        is_correction,
        "no, wait, use the other file | no wait use the other file | also keep the old API | Actually, make it async.
        | don't touch the tests | I meant the staging config | use tabs instead | make sure it stays backwards compatible
        | that's the wrong file | and don't rename anything | not that one | put it in utils instead | hold on, the tests are red
        | 아니, 다른 파일 써 | 테스트는 건드리지 마 | 그거 말고 설정 파일 | 기존 API는 유지해줘 | 잠깐, 다른 파일이야",
        "add a stopwatch | get the tests to pass | after that, update the docs | also update the readme | no thanks
        | why not use Redis instead | notify me by email | note the version | no tests cover this | 문서도 업데이트해줘
        | 그리고 배포해줘 | 단위 테스트 추가해줘",
    );
}

#[test]
fn questions_differ_from_orders() {
    sorts(
        is_question,
        "why step two? | what does step 3 touch | is that safe | do we need step four | can you explain step two
        | wait, how long will it take | step two touches the database? | 2단계는 왜 필요해 | 이거 안전한가요 | 3단계 설명해 줄래?",
        "skip step two | can you add a test? | do the migration first | have a look at the logs | why don't you use Redis
        | when you're done, run the tests | whatever works | 테스트 추가해 줄래? | 왜 느린지 찾아줘 | 캐시 추가해",
    );
}

#[test]
fn small_talk_is_the_whole_utterance() {
    sorts(
        is_small_talk,
        "Hello. | hi there, how are you? | thanks a lot | Good morning! | okay, great job | can you hear me | 안녕하세요 | 고마워요",
        "hello world in Rust | thanks, now fix the build | how are you parsing dates | hey deploy | 안녕 메시지 바꿔줘 | ",
    );
}

#[test]
fn a_murmur_asks_for_nothing() {
    sorts(
        is_murmur,
        "Mm-hmm. | uh-huh | Mmm | okay | right, right | yeah | I see | 음 | 응 | 네네 | 아 그렇구나",
        "no | uh-uh | stop | wait | okay stop | yeah but | huh? | right file | 아니 | 응답 | ",
    );
}

#[test]
fn a_wake_word_is_stripped_only_where_it_is_an_address() {
    let wake_words = ["sayso", "헤르메스", "hermes"].map(String::from);
    for (said, rest) in [
        ("Hey sayso, run the Tests", Some("run the Tests")),
        ("Say so run the tests", Some("run the tests")),
        ("세이소야 테스트 돌려줘", Some("테스트 돌려줘")),
        ("run the tests, sayso.", Some("run the tests")),
        ("fix it say so", Some("fix it")),
        ("sayso is the build green?", Some("is the build green?")),
        ("Hey, sayso!", Some("")),
        ("헤르메스, 헤르메스로 전환", Some("헤르메스로 전환")),
        ("Hermes, switch to Hermes", Some("switch to Hermes")),
        ("헤르메스로 전환", None),
        ("헤르메스 로 전환", None),
        ("switch to Hermes", None),
        ("upgrade Hermes", None),
        ("Hermes is broken", None),
        ("if it fails, say so", None),
        ("say something", None),
        ("the sayso config is wrong", None),
    ] {
        assert_eq!(strip_wake_word(said, &wake_words).as_deref(), rest, "{said}");
    }
    assert_eq!(strip_wake_word("hey sayso, stop", &[]), None);
}

#[test]
fn our_own_words_are_known_when_misheard_or_cut() {
    sorts(
        |heard| is_echo(heard, "Claude wants to run cargo test in three crates. Say yes or no."),
        "Claude wants to run cargo test in three crates. Say yes or no. | cloud wants to run cargo tests | cargo test | Yes.
        | test in 3 crates | once to run car go test in three",
        "stop | go ahead | yeah | don't run cargo test | no run the linter | run cargo test in three crates stop
        | run cargo build first | what does it do | argo | ",
    );
    sorts(|heard| is_echo(heard, "Step two is risky. Say confirm to go on."), "Confirmed. | step 2", "stop | yes");
    sorts(
        |heard| is_echo(heard, "네트워크 테스트를 모두 통과했습니다."),
        "테스트를 모두 통과 했습니다 | 테스트를 모두 통과했읍니다 | 네트워크 테스트",
        "네 | 멈춰 | 테스트 다시 돌려줘",
    );
}
