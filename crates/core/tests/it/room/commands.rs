//! Commands from keys, buttons and pickers. Each names what it acts on, so a late one cannot hit newer work.

use sayso_core::command::Command;
use sayso_core::grammar::{PlanCommand, Step};
use sayso_core::input::Input;

use super::dialogue::{play, typed};
use super::stage::Stage;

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
    send(&mut stage, late, "= effect Refuse(Request)\n! cancel");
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
    send(&mut stage, late, "= effect Refuse(Request)\n! cancel");
}

#[test]
fn a_choice_is_refused_unless_its_question_is_open_and_offers_it() {
    typed(
        "> fix the build
         < asks touch a
         < withdraws touch a
         < asks rm -rf b
         press confirm q1
         = effect Refuse(Question)
         ! allow
         press yes q2
         = effect Refuse(Question)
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
    send(&mut stage, late, "= effect Refuse(Plan)\n! resolved");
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
