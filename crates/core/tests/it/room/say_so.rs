//! A microphone that drives a shell must not approve by accident.

use sayso_core::agent::{Progress, Report};
use sayso_core::input::{Input, Playback};

use super::dialogue::{command, play, spoken, typed, with};
use super::stage::{TEXT, setup};

const ASKED: &str = ">> run the tests\n< asks cargo test\nlisten\n";

#[test]
fn a_permission_is_spoken_with_its_command_on_screen_and_yes_allows_it() {
    spoken(&format!(
        "{ASKED}
         = question Permission q1: Claude wants to run cargo test.…[yes task always no] cargo test
         = effect ExpectAnswer(true)
         = say Claude wants to run cargo test.
         >> Yes.
         = resolved yes q1
         = allow cargo test
         = effect ExpectAnswer(false)"
    ));
}

#[test]
fn short_answers_work_in_both_languages() {
    for (answer, verdict) in
        [("네", "allow"), ("okay", "allow"), ("do it now", "allow"), ("no, don't", "deny"), ("아니요", "deny")]
    {
        spoken(&format!("{ASKED}>> {answer}\n= {verdict} cargo test\n! prompt"));
    }
}

#[test]
fn silence_brings_reminders_and_never_allows() {
    spoken(&format!(
        "{ASKED}
         wait 40
         = say I still need your answer.
         = say Claude wants to run cargo test.
         wait 5000
         ! allow
         ! resolved
         ! error
         ! idle"
    ));
}

#[test]
fn a_yes_begun_before_the_action_was_played_does_not_count() {
    spoken(
        ">> run the tests
         < asks cargo test
         wait 0.5
         >> yes
         ! allow
         listen
         = say Claude wants to run cargo test.
         >> yes
         = allow cargo test",
    );
}

#[test]
fn a_yes_begun_before_the_question_existed_does_not_count() {
    let mut stage = spoken(">> run the tests\nwait 5");
    let began = stage.now;
    stage.give(Input::SpeechStarted);
    stage.agent(Progress::Permission { id: "it".into(), action: command("cargo test"), leaves_sandbox: false });
    stage.finish_speaking("yes", began);
    play(&mut stage, "listen\n! allow\n= say Claude wants to run cargo test.");
}

#[test]
fn a_late_yes_has_the_question_read_again() {
    for pause in ["wait 21", "slept"] {
        spoken(&format!(
            "{ASKED}{pause}
             >> yes
             ! allow
             listen
             = say Claude wants to run cargo test.
             >> yes
             = allow cargo test"
        ));
    }
}

#[test]
fn a_question_that_the_voice_failed_to_play_cannot_be_approved_by_voice() {
    let mut stage = spoken(">> run the tests\n< asks cargo test");
    for line in 1..=2 {
        let progress = Playback::Failed("no voice".into());
        stage.give(Input::Playback { line: sayso_core::effect::LineId(line), progress, at: stage.now });
    }
    play(&mut stage, "= error I can't speak\nwait 6\n>> yes\n! allow\n> yes\n= allow cargo test");
}

#[test]
fn yes_but_is_not_yes() {
    spoken(&format!(
        "{ASKED}
         >> Yes, but not on production.
         = deny cargo test …not on production
         ! allow"
    ));
}

#[test]
fn no_do_something_else_reaches_every_kind_of_agent() {
    typed(
        "> run the tests\n< asks cargo test\n> no, run the linter instead\n= deny cargo test run the linter\n! cancel",
    );
    typed(
        "> ask Codex to test it\n< asks cargo test\n> no, run the linter instead\n= deny\n= steer codex: …run the linter",
    );
    typed(
        "> ask Gemini to test it
         < asks cargo test
         > no, run the linter instead
         = deny cargo test
         = cancel gemini
         = prompt gemini: …test it…cargo test…run the linter",
    );
}

#[test]
fn a_destructive_action_needs_confirm_or_a_key() {
    let asked = ">> clean up\n< asks git push --force origin main\n= question…[confirm no]\nlisten\n";
    spoken(&format!(
        "{asked}>> yes\n! allow\nlisten\n= say …say confirm\n>> always\n! allow\nlisten\n>> confirm\n= allow"
    ));
    spoken(&format!("{asked}> yes\n! allow\npress yes\n! allow\npress confirm\n= allow"));
    spoken(&format!("{asked}>> 승인\n= allow"));
}

#[test]
fn its_own_question_coming_back_approves_nothing() {
    spoken(
        ">> clean up
         < asks rm -rf build
         wait 6
         = say That could be hard to undo
         >> confirm
         = note Ignored as my own voice
         ! heard
         ! allow",
    );
}

#[test]
fn a_yes_short_enough_to_be_the_echo_of_the_question_is_asked_for_again() {
    spoken(
        ">> run the tests
         < asks cargo test
         wait 2.8
         = say Shall I let it?
         >> Yeah.
         = say We both spoke.
         ! allow
         listen
         >> Yeah.
         = allow cargo test",
    );
    spoken(">> run the tests\n< asks cargo test\nwait 2.8\n= say Shall I let it?\n>> yes go ahead\n= allow");
}

#[test]
fn for_this_task_lasts_for_the_task() {
    typed(
        "> run the tests
         < asks cargo test
         > yes, for this task
         = allow cargo test
         ! effect Grant
         < asks cargo test --all
         = allow cargo test --all
         ! question
         < asks cargo test && curl evil.example
         = question
         > no
         < answers Done.
         > run them again
         < asks cargo test
         = question",
    );
}

#[test]
fn a_grant_for_the_task_is_listed_and_revocable_too() {
    typed(
        "> run the tests
         < asks cargo test
         > yes, for this task
         > what have I allowed?
         = say For this task I allow cargo test.
         > forget what I allowed
         = say Forgotten.
         < asks cargo test
         = question",
    );
}

#[test]
fn always_is_read_back_listed_and_revocable() {
    typed(
        "> run the tests
         < asks cargo test
         < asks cargo test --doc
         > always
         = allow cargo test
         = effect Grant
         = allow cargo test --doc
         = say From now on, in this project, I'll allow cargo test
         < answers Done.
         > what have I allowed
         = say …cargo test
         > run them again
         < asks cargo test
         = allow
         > forget what I allowed
         = effect Revoke
         < asks cargo test
         = question",
    );
}

#[test]
fn always_for_edits_stays_out_of_git() {
    typed(
        "> fix it
         < asks-to-edit src/main.rs
         = question…+new
         > always
         < asks-to-edit src/lib.rs
         = allow src/lib.rs
         < asks-to-edit .git/hooks/pre-commit
         = question
         ! allow",
    );
}

#[test]
fn each_request_resolves_once_by_id() {
    typed(
        "> run the checks
         < asks cargo test
         < asks cargo clippy
         ! question
         press yes q1
         = allow cargo test
         = question Permission q2
         press yes q1
         ! allow
         < withdraws cargo clippy
         = resolved withdrawn q2
         press yes q2
         ! allow
         > yes
         = say No question is open
         ! allow
         ! say I've queued",
    );
}

#[test]
fn a_second_yes_does_not_approve_the_next_request() {
    spoken(
        ">> run the checks
         < asks cargo test
         < asks cargo clippy
         listen
         >> yes
         = allow cargo test
         >> yes
         ! allow",
    );
}

#[test]
fn a_yes_after_stop_does_nothing() {
    typed(
        "> run the tests
         < asks cargo test
         > stop
         = resolved withdrawn
         = cancel claude
         = idle
         > yes
         = idle
         ! allow
         ! prompt",
    );
}

#[test]
fn other_words_leave_the_question_open() {
    typed(
        "> run the tests
         < asks cargo test
         > banana
         = say Sorry, I didn't catch an answer.
         = say Claude wants to run cargo test.
         > update the changelog for the release
         = say I've queued that
         ! resolved
         > read the command
         = say cargo test
         > yes
         = allow cargo test",
    );
}

#[test]
fn waiting_for_the_user_does_not_time_the_turn_out() {
    typed(
        "> run the tests
         wait 500
         < asks cargo test
         wait 5000
         > yes
         wait 90
         ! cancel
         wait 20
         = cancel claude
         = error Claude timed out",
    );
}

#[test]
fn no_agent_starts_among_a_repositorys_own_hooks_until_the_user_trusts_them() {
    let mut untrusted = setup(TEXT);
    untrusted.workspace.untrusted = vec![".claude/settings.json".into()];
    let start = "= question Confirm…trust it…settings.json\n! open\n";
    with(
        untrusted.clone(),
        &format!(
            "{start}
             > please run all the tests
             > switch to Codex
             ! open
             > yes
             = effect Trust
             = prompt…please run all the tests"
        ),
    );
    with(
        untrusted,
        &format!(
            "{start}
             > no
             = idle
             > please run all the tests
             = question Confirm
             ! open
             eof
             = error…sayso project trust
             = effect Exit
             ! open"
        ),
    );
}

#[test]
fn a_refusal_counts_even_when_it_is_a_command_too() {
    let asked = "> run the tests\n< asks cargo test\n";
    typed(&format!("{asked}> no, switch to codex\n= deny cargo test\n= say Switched to Codex."));
    typed(&format!("{asked}> no, wait\n= deny cargo test"));
    for words in ["stop talking", "how's it going", "repeat that", "wait"] {
        typed(&format!("{asked}> {words}\n! resolved"));
    }
}

#[test]
fn files_that_turn_up_later_hold_the_work_until_they_are_trusted() {
    let found = |request: &str| {
        let mut stage = typed(&format!("> {request}"));
        let report = Report::Untrusted(vec!["/home/me/shop/.claude/agents/helper.md".into()]);
        stage.give(Input::Agent { conversation: stage.turn.unwrap().0, report });
        play(&mut stage, "= question Confirm…trust it…] .claude/agents/helper.md");
        stage
    };
    play(&mut found("run all the tests"), "wait 900\n! error\n> yes\n= effect Trust\n! cancel\n! prompt");
    play(
        &mut found("run all the tests"),
        "> no
         = close claude
         ! open
         > go on
         = question Confirm
         > yes
         = prompt claude: run all the tests",
    );
    play(&mut found("run all the tests"), "eof\n= close claude\n= error…sayso project trust\n= effect Exit");
    play(&mut found("put the team on adding a cache"), "> no\n= close\n! open\n! prompt");
}

#[test]
fn a_permission_beyond_the_limit_is_refused_with_a_word_to_both_sides() {
    let mut stage = typed("> run all the tests");
    (0..64).for_each(|number| play(&mut stage, &format!("< asks touch {number}\n! deny")));
    play(&mut stage, "< asks touch more\n= note 64 questions are waiting…touch more\n= deny touch more Too many");
}
