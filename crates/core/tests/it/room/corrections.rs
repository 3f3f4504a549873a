//! Second thoughts, and words that must reach the right request.

use sayso_core::dispatch::Gate;
use sayso_core::room::Setup;
use sayso_core::routing::{Document, Edit, Machine, RowKey, Scope, Table};

use super::dialogue::{long_answer, play, spoken, typed, with};
use super::stage::{Stage, TEXT, setup};

const TWO: &str = "> fix the build\n> add a changelog\n";

#[test]
fn a_correction_goes_to_the_request_that_was_just_queued() {
    typed(&format!(
        "{TWO}> no, call it NEWS
         = say I've added that to the queued request.
         ! steer
         > and keep it short
         > also use bullet points
         > scratch that
         ! steer
         < ends
         = prompt claude: add a changelog…NEWS…keep it short
         ! prompt…bullet"
    ));
}

#[test]
fn a_correction_goes_to_the_running_work_if_that_is_what_the_user_has_in_mind() {
    typed(&format!("{TWO}> wait, you're editing the wrong file\n= steer claude\n> use main.rs\n= steer claude"));
    typed(&format!("{TWO}wait 30\n> don't touch the tests\n= steer claude"));
    typed(&format!("{TWO}< asks touch file\n> yes\n> don't touch the tests\n= steer claude"));
    typed(&format!("{TWO}< ends\n> no, call it NEWS\n= steer claude"));
}

#[test]
fn another_specialist_or_spelling_goes_to_the_request_that_was_just_queued() {
    typed(&format!(
        "{TWO}> no, the writer\n= say The queued request\n! cancel\n< ends\n> later\n= event Route…writer\n= prompt…add a changelog"
    ));
    typed(&format!("{TWO}> it's spelled N E W S\n! steer\n> scratch that\n! cancel\n< ends\n! prompt"));
}

#[test]
fn scratch_that_takes_back_a_switch_along_with_its_request() {
    let back = "> scratch that\n= say Switched to Claude.\n< ends\n> hello\n= prompt claude";
    typed(&format!("> switch to Codex and fix the build\n= prompt codex\n{back}"));
    typed(&format!("> fix the tests\n> switch to Codex and fix the build\n{back}"));
    typed(&format!("> continue my last Codex conversation\n{back}"));
    spoken(
        ">> Switch to Codex and fix the build.\n>> in the parser crate\n>> scratch that\nlisten\n= say Switched to Claude.",
    );
    typed(
        "> switch to Codex and fix the build\n< ends\n> fix the build again\n> scratch that\n! say Switched\n> hello\n= prompt codex",
    );
}

#[test]
fn a_queued_turns_answer_leaves_the_rest_of_the_last_one_to_be_heard() {
    let answer = long_answer(40);
    spoken(&format!(
        "{TWO}< answers {answer}
         < answers The changelog is in.
         listen
         = say The changelog is in.
         = say There was more of the earlier answer.
         ! say Module 10 was
         >> yes
         listen
         = say Module 10 was
         ! prompt"
    ));
    typed(&format!(
        "{TWO}< answers {answer}\n< answers The changelog is in.\n> fix the tests\n< answers Fixed.\n! say There was more\n> go on\n! say Module"
    ));
}

#[test]
fn an_answer_that_was_silenced_is_kept_for_go_on_and_not_offered() {
    spoken(&format!(
        "{TWO}listen\n< answers {}\nwait 5\n>> stop talking\n< answers The changelog is in.\nlisten\n! say There was more
         >> go on\nlisten\n= say Module 4 was",
        long_answer(16)
    ));
}

#[test]
fn a_model_at_the_end_needs_no_comma() {
    spoken(">> fix the login bug on haiku\n= model haiku\n= prompt claude: fix the login bug\n! prompt…haiku");
    spoken(">> make the bot run on haiku\n= prompt claude: make the bot run on haiku\n! model");
}

fn asked_about_the_reviewer() -> Stage {
    with(Setup { gate: Gate::Learn, ..setup(TEXT) }, "> review the last commit\n= question Route")
}

#[test]
fn keep_does_not_endorse_a_row_that_moved_while_the_question_was_open() {
    for scope in [Scope::Everywhere, Scope::Project] {
        let mut stage = asked_about_the_reviewer();
        stage.host.table =
            stage.host.table.after(&Edit::Change { row: RowKey::specialist("reviewer"), to: "verify".into(), scope });
        play(&mut stage, "> keep\n= say That route was changed elsewhere\n! write\n! question");
        assert!(stage.room.running().is_some());
    }
}

#[test]
fn keep_asks_again_about_a_phase_that_was_redefined_while_the_question_was_open() {
    let mut stage = asked_about_the_reviewer();
    let mut file: serde_json::Value = serde_json::from_str(include_str!("../../../src/routing/starter.json")).unwrap();
    file["phases"]["reflect"]["effort"] = "low".into();
    stage.host.table = Table::new(Document::parse(&file.to_string()).unwrap(), None, Machine::default());
    play(&mut stage, "> keep\n= question Route…at low effort\n! write\n! prompt\n> keep\n= write Keep\n= prompt");
}
