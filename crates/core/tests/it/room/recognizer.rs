//! The offer of the better recogniser.

use sayso_core::input::Input;
use sayso_core::recognizer_offer::RecognizerNews;

use super::dialogue::{play, spoken};
use super::stage::Stage;

fn told(mut stage: Stage, news: RecognizerNews, script: &str) -> Stage {
    stage.log.clear();
    stage.give(Input::Recognizer(news));
    play(&mut stage, script);
    stage
}

fn offered() -> Stage {
    let script = "= effect Recognizer(NoteAsked)\n= question Confirm…2.5 gigabytes\nlisten";
    told(spoken(""), RecognizerNews::Available, script)
}

#[test]
fn only_a_yes_begins_the_download() {
    play(&mut offered(), ">> yes please\n= effect Recognizer(Fetch)\n! prompt");
    play(&mut offered(), ">> no thanks\n= say …won't ask again\n! Recognizer(Fetch)");
    play(&mut offered(), "wait 30\n= resolved\n! Recognizer(Fetch)");
}

#[test]
fn a_request_goes_ahead_and_the_offer_is_not_made_again() {
    let script =
        ">> run tests\n= resolved\n= prompt…run tests\n< answers Done.\nlisten\n! question\n! Recognizer(Fetch)";
    play(&mut offered(), script);
}

#[test]
fn it_waits_until_the_work_is_done() {
    let script = "! question\n< answers Done.\nlisten\n= question Confirm…2.5 gigabytes";
    told(spoken(">> run the tests"), RecognizerNews::Available, script);
}

#[test]
fn a_program_is_told_the_cost_and_asked_nothing() {
    told(spoken(""), RecognizerNews::AvailableToMention, "= note…2.5 GB…sayso setup…CC BY 4.0\n! question\n! say");
}
