//! Commands from keys, buttons and pickers. Each names what it acts on, so a late one cannot hit newer work.

use sayso_core::command::Command;
use sayso_core::grammar::{Place, PlanCommand, Step};
use sayso_core::input::Input;
use sayso_core::room::Setup;

use super::dialogue::{play, typed, with};
use super::stage::{Stage, TEXT, setup};

const PLAN: &str = r"< answers PLAN_BEGIN\n1. Read\n2. Write\nPLAN_END";

fn send(stage: &mut Stage, command: Command, expected: &str) {
    stage.log.clear();
    stage.give(Input::Command(command));
    play(stage, expected);
}

fn stop_seen(stage: &Stage) -> Command {
    Command::StopRequest { request: stage.status.request_id }
}

fn edit_seen(stage: &Stage, edit: PlanCommand) -> Command {
    Command::EditPlan { reading: stage.room.memory().main().plan.as_ref().unwrap().reading, edit }
}

#[test]
fn a_late_stop_leaves_the_next_request_running() {
    let mut stage = typed("> fix the build\n> update the docs");
    let late = stop_seen(&stage);
    play(&mut stage, "< answers Fixed.\n= prompt claude: update the docs");
    send(&mut stage, late, "= effect Refuse(Stale(Request))\n! cancel");
    let timely = stop_seen(&stage);
    send(&mut stage, timely, "= cancel claude");
}

#[test]
fn a_stop_still_hits_its_request_after_a_restart_with_a_remark() {
    let mut stage = typed("> ask Gemini to fix the build");
    let stop = stop_seen(&stage);
    play(&mut stage, "> also keep the old API\n= cancel gemini\n= prompt gemini");
    send(&mut stage, stop, "= cancel gemini");
}

#[test]
fn a_stop_from_before_a_restart_does_not_hit_a_new_request() {
    let mut stage = typed("> fix the build\n< answers Fixed.");
    let late = stop_seen(&stage);
    play(&mut stage, "restart\n> update the docs");
    send(&mut stage, late, "= effect Refuse(Stale(Request))\n! cancel");
}

#[test]
fn a_choice_is_refused_unless_its_question_is_open_and_offers_it() {
    typed(
        "> fix the build
         < asks touch a
         < withdraws touch a
         < asks rm -rf b
         press confirm q1
         = effect Refuse(Stale(Question))
         ! allow
         press yes q2
         = effect Refuse(Stale(Question))
         ! allow",
    );
}

#[test]
fn an_edit_of_an_earlier_reading_is_refused() {
    let mut stage = typed(&format!("> tidy the parser, but plan it first\n{PLAN}"));
    let [first, second, late] = [1, 2, 1].map(|step| {
        edit_seen(&stage, PlanCommand::Change { step: Step::Number(step), text: "Stop, and skip step 2".into() })
    });
    send(&mut stage, first, "= say…Stop, and skip step 2\n! prompt");
    send(&mut stage, second, "= resolved edited");
    play(&mut stage, "> read the plan again");
    send(&mut stage, late, "= effect Refuse(Stale(Plan))\n! resolved");
}

#[test]
fn no_edit_approves_a_plan() {
    let mut stage = typed(&format!("> tidy the parser, but plan it first\n{PLAN}"));
    let approval = edit_seen(&stage, PlanCommand::Approve);
    send(&mut stage, approval, "! prompt\n! resolved");
}

#[test]
fn a_model_is_pinned_for_the_agent_that_the_picker_showed() {
    let mut stage = typed("> switch to Codex");
    send(&mut stage, Command::PinModel { agent: "claude".into(), model: Some("haiku".into()) }, "= idle");
    play(&mut stage, "> fix the build\n! model\n< ends\n> ask Claude to check it\n= model haiku");
}

#[test]
fn what_parsing_would_rule_out_is_refused() {
    let mut stage = typed("> fix the build\n< answers Fixed.");
    for command in [
        Command::Ask { agent: "claude".into(), request: " ".into() },
        Command::Team { request: Some(String::new()) },
        Command::PinModel { agent: "nobody".into(), model: Some("haiku".into()) },
        Command::Reassign { specialist: "../tester".into() },
    ] {
        send(&mut stage, command, "= effect Refuse(Because\n! prompt\n! say\n! teach");
    }
}

#[test]
fn a_step_stays_one_step_whatever_its_text() {
    let mut stage = typed(&format!("> tidy the parser, but plan it first\n{PLAN}"));
    let [lines, blank] = ["Test\n9. Deploy", ""]
        .map(|text| edit_seen(&stage, PlanCommand::Add { text: text.into(), place: Place::End }));
    send(&mut stage, blank, "= effect Refuse(Because");
    send(&mut stage, lines, "> approve\n= prompt claude: …3. Test 9. Deploy");
}

#[test]
fn the_language_follows_the_request_in_a_command() {
    let mut stage = with(Setup { language: None, ..setup(TEXT) }, "");
    send(&mut stage, Command::Plan { request: Some("로그인 버그를 고쳐줘".into()) }, "= say 클로드");
}
