//! What is pressed on a screen: each press names its task and what was shown, and its text is only text.

use sayso_core::command::Command;
use sayso_core::grammar::{PlanCommand, Step};
use sayso_core::input::Input;
use sayso_core::language::Language;
use sayso_core::memory::TaskId;
use sayso_core::room::Setup;
use sayso_core::screen::{Press, TaskOverview};
use sayso_core::side::TaskState;

use super::dialogue::{play, typed, with};
use super::stage::{Stage, TEXT, setup};

const PLAN: &str = r"< answers PLAN_BEGIN\n1. Read\n2. Write\nPLAN_END";

fn send(stage: &mut Stage, command: Command, expected: &str) {
    stage.log.clear();
    stage.give(Input::Command(command));
    play(stage, expected);
}

fn press(stage: &mut Stage, task: u64, press: Press, expected: &str) {
    send(stage, Command::Press { task: TaskId(task), press }, expected);
}

fn shown(stage: &Stage, task: usize) -> TaskOverview {
    stage.room.overview().tasks.remove(task)
}

#[test]
fn the_queue_is_reordered_and_withdrawn_from_by_id() {
    let mut stage = typed("> fix the build\n> update the docs\n> write the tests\n> bump the version");
    let ids: Vec<_> = shown(&stage, 0).queue.iter().map(|queued| queued.id).collect();
    press(&mut stage, 0, Press::Move { request: ids[2], before: Some(ids[0]) }, "! effect Refuse");
    press(&mut stage, 0, Press::Move { request: ids[0], before: None }, "! effect Refuse");
    press(&mut stage, 0, Press::Withdraw { request: ids[1] }, "= say …write the tests");
    play(&mut stage, "< answers Fixed.\n= prompt claude: bump the version");
    press(&mut stage, 0, Press::Withdraw { request: ids[2] }, "= effect Refuse(Stale(Queued))");
    press(&mut stage, 0, Press::Move { request: ids[0], before: Some(ids[1]) }, "= effect Refuse(Stale(Queued))");
    play(&mut stage, "< answers Bumped.\n= prompt claude: update the docs");
}

#[test]
fn a_stop_or_an_undo_reaches_one_task_and_no_work_newer_than_was_shown() {
    let mut stage = typed("> fix the build\n> meanwhile, have Codex update the docs\n2: runs cargo doc");
    let docs = shown(&stage, 1);
    assert_eq!((docs.state, docs.agent.as_deref(), &*docs.last_line), (TaskState::Working, Some("Codex"), "cargo doc"));
    play(&mut stage, "2: answers Done.\n> tell the docs task to add a licence section");
    press(&mut stage, 1, Press::Stop { request: docs.request }, "= effect Refuse(Stale(Request))\n! cancel");
    press(&mut stage, 1, Press::Undo { request: docs.request, names: vec![] }, "= effect Refuse(Stale(Changes))");
    let request = shown(&stage, 1).request;
    press(&mut stage, 1, Press::Stop { request }, "= cancel codex\n! cancel claude");
    press(&mut stage, 1, Press::Undo { request, names: vec!["a.md".into()] }, r#"= tree PreviewFile(["a.md"])"#);
    press(&mut stage, 7, Press::Stop { request }, "= effect Refuse(Stale(Task))");
}

#[test]
fn a_request_with_files_is_no_command_and_keeps_them_through_the_queue_and_a_restart() {
    let mut stage = typed("> fix the build");
    let request = |text: &str| Press::Request { text: text.into(), files: vec!["/a/b.png".into(), "/a/c.log".into()] };
    press(&mut stage, 0, request("stop"), "= heard stop\\n[b.png]\\n[c.log]\n! cancel");
    play(&mut stage, "< answers Fixed.\n= image /a/b.png\n= prompt claude: stop…/a/b.png…/a/c.log\n! image /a/c.log");
    play(&mut stage, "restart\n> yes\n= prompt claude: …/a/b.png");
}

#[test]
fn an_approval_that_follows_an_edit_holds_only_for_the_steps_that_were_shown() {
    let mut stage = typed(&format!("> /plan add caching\n{PLAN}"));
    let reading = shown(&stage, 0).plan.unwrap().reading;
    let edit = PlanCommand::Change { step: Step::Number(2), text: "Test".into() };
    send(&mut stage, Command::EditPlan { reading, edit }, "= resolved edited");
    let approve = |second: &str| Press::ApprovePlan { reading, steps: vec!["Read".into(), second.into()] };
    press(&mut stage, 0, approve("Write"), "= effect Refuse(Stale(Steps))\n! prompt");
    press(&mut stage, 0, approve("Test"), "= event Plan { steps: [\"Read\", \"Test\"] }\n= prompt claude: …2. Test");
}

#[test]
fn a_plan_takes_no_edit_while_it_is_being_revised() {
    let mut stage = typed(&format!("> /plan add caching\n{PLAN}\n> make it use Redis instead of a file"));
    let plan = shown(&stage, 0).plan.unwrap();
    assert!(plan.is_in_revision);
    let edit = PlanCommand::Skip(vec![Step::Number(1)]);
    send(&mut stage, Command::EditPlan { reading: plan.reading, edit }, "= effect Refuse(Stale(Plan))");
}

#[test]
fn a_pinned_model_and_the_language_outlast_a_restart_and_a_browsers_language_gives_way_to_words() {
    let mut stage = with(Setup { language: None, ..setup(TEXT) }, "");
    stage.give(Input::LikelyLanguage(Language::Korean));
    assert_eq!(stage.status.language, Language::Korean);
    send(&mut stage, Command::PinModel { agent: "claude".into(), model: Some("haiku".into()) }, "= say 이제부터");
    play(&mut stage, "> 빌드 고쳐줘\n< answers 고쳤어요.\nrestart");
    stage.give(Input::LikelyLanguage(Language::English));
    assert_eq!(stage.status.language, Language::Korean);
    play(&mut stage, "> 문서도 고쳐줘\n= model haiku");
}

#[test]
fn a_request_with_its_own_picture_takes_no_screenshot_from_the_desktop() {
    let text = "fix the layout in the screenshot I just took".into();
    let request = Press::Request { text, files: vec!["/a/b.png".into()] };
    press(&mut typed(""), 0, request, "= image /a/b.png\n! say I found no screenshot");
}
