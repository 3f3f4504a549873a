//! From a request to its spoken answer.

use sayso_core::room::{Front, Opening};

use super::dialogue::{long_answer, spoken, typed, with};
use super::stage::{TEXT, setup};

#[test]
fn the_agent_is_warm_before_the_first_request_and_is_told_that_its_reader_listens() {
    typed(
        "= event Ready
         = open claude Fresh: …hears your replies read aloud
         ! idle
         > run the tests
         = heard run the tests
         = prompt claude: run the tests
         ! open
         ! prompt…read aloud",
    );
}

#[test]
fn the_project_context_reaches_every_agent() {
    let mut setup = setup(TEXT);
    setup.project.context = Some("A shop in Rust.".into());
    with(
        setup,
        "= open claude…A shop in Rust.
         > ask Aider what this is
         = open aider…A shop in Rust.",
    );
}

#[test]
fn the_answer_begins_while_the_agent_still_writes() {
    spoken(
        ">> run the tests
         < writes All of them pass. I also
         = say All of them pass.
         < answers  tidied `src/app/main.rs`.
         = answer claude: All of them pass. I also tidied `src/app/main.rs`.
         ! idle
         listen
         = say I also tidied main
         = idle",
    );
}

#[test]
fn a_sentence_is_not_kept_waiting_by_a_pause_in_the_stream() {
    typed(
        "> run the tests
         < writes I will look at the log.
         wait 1
         = say I will look at the log.",
    );
}

#[test]
fn a_long_answer_pauses_and_goes_on_when_asked() {
    spoken(&format!(
        ">> explain yourself
         < answers {}
         = answer claude: …Module 10 was
         listen
         = say Module 4 was
         = say There's more.
         = idle
         ! say Module 9 was
         ! question
         >> yes
         listen
         = say Module 10 was
         ! say Module 1 was
         ! prompt",
        long_answer(40)
    ));
}

#[test]
fn remarks_between_tools_do_not_use_up_the_answer() {
    let remarks = "< writes Let me look at one more of these files first. \n< runs ls\n".repeat(30);
    spoken(&format!(
        ">> fix the build
         {remarks}
         < answers The build is fixed.
         wait 20
         = say The build is fixed.
         ! say There's more"
    ));
}

#[test]
fn an_empty_answer_is_announced() {
    typed(
        "> tidy up
         < ends
         = say Claude finished without saying anything.
         = idle",
    );
}

#[test]
fn a_one_word_reply_to_the_agent_reaches_it() {
    spoken(
        ">> run the tests
         < asks cargo test
         listen
         >> yes
         < answers Two fail. Shall I fix them?
         listen
         >> Yes.
         = prompt claude: Yes.",
    );
}

#[test]
fn output_of_a_cancelled_turn_is_dropped() {
    typed(
        "> run the tests
         > stop
         < answers Too late.
         ! say
         ! answer
         < asks rm -rf build
         ! question",
    );
}

#[test]
fn with_no_agent_it_says_how_to_install_one() {
    let mut setup = setup(TEXT);
    setup.opening = Opening { no_agent: true, wanted_audio: true, ..Opening::default() };
    with(
        setup,
        "= note No audio device
         = note Install one…Claude: install-claude
         = say No coding agent is installed",
    );
}

#[test]
fn at_the_end_of_input_questions_are_declined_and_accepted_work_is_finished() {
    typed(
        "> first task please
         > update the readme
         < asks cargo test
         eof
         = resolved declined
         = deny cargo test
         ! effect Exit
         < answers Could not test.
         = prompt claude: update the readme
         < asks ls
         = deny ls
         < answers Done.
         = idle
         = effect Exit",
    );
}

#[test]
fn a_headless_turn_never_asks_and_takes_command_words_literally() {
    with(
        setup(Front::Headless),
        "> status
         = open claude Fresh
         = prompt claude: status
         ! open…read aloud
         < asks cargo test
         = deny cargo test
         ! question",
    );
}

#[test]
fn a_detected_language_follows_the_user() {
    let mut setup = setup(TEXT);
    setup.language = None;
    with(
        setup,
        "> 코덱스로 전환
         = say 코덱스로 전환했어요.
         > 테스트 돌려줘
         < answers 모두 통과했어요.
         = say 코덱스: 모두 통과했어요.
         > back to default
         = say Back to Claude.",
    );
}
