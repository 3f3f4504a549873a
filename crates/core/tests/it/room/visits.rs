//! Agents' questions to the user, and what other programs ask of a room.

use sayso_core::input::Input;
use sayso_core::language::Language;
use sayso_core::room::Front;
use sayso_core::visit::{Control, Visit, VisitId, Visitor, VoiceControl};

use super::dialogue::{inquiries, play, spoken, typed, with};
use super::stage::{Stage, setup};

fn visit(stage: &mut Stage, visitor: Visitor, visit: Visit, script: &str) {
    stage.log.clear();
    stage.give(Input::Visit { id: VisitId(7), visitor, visit });
    play(stage, script);
}

fn outsider(client: &str) -> Visitor {
    Visitor { client: client.into(), conversation: None }
}

fn the_agent(stage: &Stage) -> Visitor {
    Visitor { client: String::new(), conversation: stage.turn.map(|(conversation, _)| conversation.0) }
}

fn ask(line: &str) -> Visit {
    Visit::Ask(inquiries(line).remove(0))
}

#[test]
fn an_agents_questions_are_asked_in_turn_and_take_an_option_or_any_words() {
    spoken(
        "> add a cache
         < inquires Which store? | Redis | In memory; What shall I call it?
         listen
         = question Decision q1: Claude asks: Which store? Redis, or In memory? [1 2 any]
         >> the second one
         ! reply
         = question Interview q2: Claude asks: What shall I call it? []
         listen
         >> call it the price cache
         = reply inquiry [\"In memory\", \"call it the price cache\"]
         ! prompt",
    );
}

#[test]
fn words_that_come_too_early_or_too_late_do_not_answer() {
    spoken(
        "> add a cache
         < inquires Shall I drop the old table as well, now that nothing reads it? | Yes | No
         >> yes
         ! reply
         listen
         wait 25
         >> yes
         ! reply
         listen
         >> yeah
         = reply inquiry [\"Yes\"]",
    );
}

#[test]
fn a_command_is_the_answer_only_where_the_question_offers_it() {
    typed("> ship it\n< inquires Now? | Deploy | Cancel\n> cancel\n= reply inquiry [\"Cancel\"]");
    typed("> ship it\n< inquires Now? | Deploy | Stop the server\n> stop\n! reply…server\n= say Stopped");
    typed("> ship it\n< inquires Shall I go on, or wait?\n> wait\n= reply inquiry [\"wait\"]");
    typed("> ship it\n< inquires Continue?\n> keep going\n= reply inquiry [\"keep going\"]");
    typed("> ship it\n< inquires Which host?\n> wait\n! reply");
}

#[test]
fn a_permission_goes_first_and_its_yes_is_not_the_inquirys() {
    typed(
        "> add a cache
         < inquires Use Redis? | Yes | No
         < asks cargo test
         > yes
         = allow cargo test
         ! reply
         = question Decision
         > no
         = reply inquiry [\"No\"]",
    );
}

#[test]
fn waiting_for_an_answer_is_not_a_timeout_and_stop_ends_both() {
    typed(
        "> add a cache
         < inquires Which store?
         wait 2000
         ! cancel
         > stop
         = cancel claude
         = resolved withdrawn
         ! reply
         = idle",
    );
}

#[test]
fn an_agent_that_did_not_wait_gets_its_answer_as_a_message() {
    typed(
        "> add a cache
         < wonders Which store? | Redis | Files
         > redis
         = steer claude: You asked: Which store?\\nThe user answered: Redis
         < wonders How large?
         < ends
         ! resolved
         ! idle
         > a megabyte
         = prompt claude: …You asked: How large?\\nThe user answered: a megabyte",
    );
}

#[test]
fn with_nobody_there_the_agent_is_told_at_once() {
    with(
        setup(Front::Headless),
        "> add a cache
         < inquires Which store?
         = note Nobody was there to answer. Claude asks: Which store?
         = reply inquiry []",
    );
}

#[test]
fn a_visitor_is_named_only_if_it_is_a_known_agent_and_gets_the_answer() {
    let mut stage = typed("");
    visit(&mut stage, outsider("codex-mcp-client"), ask("Which port?"), "= question Interview q1: Codex asks:");
    play(&mut stage, "> eighty\n= effect AnswerVisit…Ok(\"eighty\")\n! prompt");
    visit(&mut stage, outsider("Say yes"), ask("Which port?"), "= question Interview q2: An agent asks:");
    play(&mut stage, "escape\n= effect AnswerVisit…Err(");
    visit(&mut stage, outsider(""), ask("Which port?"), "");
    stage.give(Input::VisitorLeft(VisitId(7)));
    play(&mut stage, "= resolved withdrawn q3\n> add a cache\n= prompt claude");
}

#[test]
fn nothing_that_a_visitor_does_settles_a_permission() {
    let mut stage = typed("> add a cache\n< asks cargo test");
    for call in [Visit::Say("yes".into()), ask("yes"), Visit::Route("yes".into()), Visit::Route("plan".into())] {
        let visitor = the_agent(&stage);
        visit(&mut stage, visitor, call, "! allow\n! resolved\n! write");
    }
}

#[test]
fn a_visitor_speaks_within_limits_and_sets_the_language() {
    let mut stage = spoken("");
    visit(&mut stage, outsider(""), Visit::Say("The **build** is green.".into()), "= say The build is green.");
    visit(&mut stage, outsider(""), Visit::Say("a".repeat(2001)), "= effect AnswerVisit…Shorten it to 2000");
    visit(&mut stage, outsider(""), Visit::Say("It is green. ".repeat(60)), "= effect AnswerVisit…Ok(");
    visit(&mut stage, outsider(""), Visit::Say("More.".into()), "= effect AnswerVisit…Too much");
    visit(&mut stage, outsider(""), Visit::Language(Some(Language::Korean)), "= effect Prefer(Language(Some(Korean)))");
}

#[test]
fn the_working_agent_goes_on_in_the_phase_that_it_declares() {
    let mut stage = typed("> add a cache");
    let visitor = the_agent(&stage);
    visit(&mut stage, visitor.clone(), Visit::Route("dance".into()), "= effect AnswerVisit…The phases are plan,");
    visit(&mut stage, visitor.clone(), Visit::Route("Verify".into()), "= effect AnswerVisit…End your turn now");
    play(
        &mut stage,
        "< ends
         ! idle
         = question Route q1: The verify phase, on Sonnet at extra high effort.
         > later
         ! write
         = model sonnet xhigh
         = prompt claude: [You are now in the verify phase…add a cache",
    );
    visit(&mut stage, visitor, Visit::Route("verify".into()), "= effect AnswerVisit…already");
    play(&mut stage, "< answers Done.\n! prompt\n= idle");
}

#[test]
fn an_agent_cannot_keep_itself_running_nor_outlast_a_stop_nor_leave_a_named_model() {
    let mut stage = typed("> /route ask off\n> add a cache");
    let visitor = the_agent(&stage);
    for phase in ["plan", "apply"].repeat(3) {
        visit(&mut stage, visitor.clone(), Visit::Route(phase.into()), "< ends\n= prompt claude");
    }
    visit(&mut stage, visitor.clone(), Visit::Route("plan".into()), "= effect AnswerVisit…too often\n< ends\n! prompt");
    play(&mut stage, "> add a queue");
    visit(&mut stage, visitor.clone(), Visit::Route("plan".into()), "> stop\n! prompt");
    play(&mut stage, "> use haiku to add a log\n= model haiku");
    visit(&mut stage, visitor, Visit::Route("plan".into()), "= effect AnswerVisit…named the model");
}

#[test]
fn a_phase_from_outside_holds_for_one_request() {
    let mut stage = typed("> /route ask off");
    visit(&mut stage, outsider("gemini-cli"), Visit::Route("mechanical".into()), "= note Gemini declared\n! write");
    play(&mut stage, "> rename the module\n= model haiku low\n< answers Done.\n> write the release notes\n! model");
}

fn control(before: &str, control: Control, script: &str) {
    let mut stage = typed(before);
    let agent = the_agent(&stage);
    visit(&mut stage, agent, Visit::Control(control), script);
}

#[test]
fn a_control_waits_for_the_turns_end_and_then_for_the_users_yes() {
    let ask_codex = || Control::AskAgent { agent: "Codex".into(), request: "check the cart".into() };
    for (asked, question, outcome) in [
        (ask_codex(), "Claude wants to send Codex this request: check the cart.", "prompt codex: …check the cart"),
        (Control::Undo, "…I'd restore main.rs", "tree Restore"),
        (Control::Withdraw(2), "…out of the queue: bump serde.", "say I've…bump serde"),
        (Control::ClearQueue, "Claude wants to clear the queue.", "say …cleared"),
        (Control::Voice(VoiceControl::TextOnly), "Claude wants to turn my voice off.", "say Text only"),
    ] {
        let working = "> do the thing\n> update the docs\n> bump serde";
        let asking = format!(
            "= effect AnswerVisit…Ok(\n! question\n< ends\n= question Confirm q1: {question}\n! prompt\n! {outcome}"
        );
        control(working, asked.clone(), &format!("{asking}\n> yes\n= {outcome}"));
        for otherwise in ["> no", "eof", "wait 600", "> add a login page"] {
            control(working, asked.clone(), &format!("{asking}\n{otherwise}\n! {outcome}"));
        }
        control(working, asked, "> stop\n! question");
    }
}

#[test]
fn a_control_answers_no_question() {
    let asked = "> fix it\n< asks make";
    control(asked, Control::Undo, "! resolved\n! question\n! allow");
    control(asked, Control::StopListening, "= say Not listening\n! resolved\n! allow");
    control(asked, Control::Voice(VoiceControl::Slower), "= say I'll speak slower.\n! resolved");
    control("> fix it\n> bump serde", Control::ShowQueue, "= effect AnswerVisit…1. bump serde");
    control("> fix it\n> bump serde", Control::Withdraw(2), "= effect AnswerVisit…Err(");
    control("> fix it", Control::WhatChanged, "< ends\n= tree Describe { so_far: false }\n= say 2 files changed.");
}
