//! The entry gate and "ask once". The stage's matcher gives a wide lead to a specialist whose name is in the task,
//! no fit to a task about cake, and a narrow lead to the debugger otherwise.

use sayso_core::dispatch::Gate;
use sayso_core::memory::Memory;
use sayso_core::room::Front;
use sayso_core::routing::{Edit, RowKey};
use sayso_core::specialist::{Kind, Origin, Specialist};

use super::dialogue::{play, with};
use super::stage::{Stage, TEXT, VOICE, setup};

const REVIEW: &str = "> review the last commit\n";
const DRAFT: &str = r"---\nname: baker\ndescription: Bakes cakes.\n---\nWeigh everything.";

fn stage(gate: Gate, front: Front) -> Stage {
    let mut setup = setup(front);
    setup.gate = gate;
    Stage::new(setup, Memory::default())
}

fn learning(script: &str) -> Stage {
    played(stage(Gate::Learn, TEXT), script)
}

fn played(mut stage: Stage, script: &str) -> Stage {
    play(&mut stage, script);
    stage
}

fn with_one(name: &str, kind: Kind, origin: Origin) -> Stage {
    let mut stage = stage(Gate::Learn, TEXT);
    let (description, prompt) = ("Does it.".into(), format!("The text of {name}."));
    stage.host.roster.push(Specialist {
        name: name.into(),
        kind,
        origin,
        description,
        prompt,
        model: None,
        effort: None,
        path: None,
    });
    stage.restart();
    stage
}

#[test]
fn a_pinned_model_outranks_the_row_and_yields_to_a_named_one() {
    learning(&format!(
        "> /model haiku
         = say Claude stays on haiku from now on.
         {REVIEW}
         = model haiku
         ! question
         < answers Fine.
         > use Sonnet to review the parser module
         = model sonnet
         < answers Fine.
         > /model nonesuch
         = error Claude can't run on nonesuch
         > choose the model automatically
         = say I'll choose the model for Claude again.
         {REVIEW}
         = question Route q1: The reviewer, on Opus"
    ));
}

#[test]
fn the_first_use_asks_once_with_the_real_model_and_keep_is_remembered() {
    for answer in ["keep", "yes", "네"] {
        learning(&format!(
            "{REVIEW}
             = question Route q1: The reviewer, on Opus at high effort. Keep that? [later keep other-phase other-specialist]
             ! prompt
             > {answer}
             = resolved keep
             = write Keep…reviewer…reflect
             = note The routing file has changed.
             = model opus high
             = prompt claude: …You are the reviewer…review the last commit
             ! say
             < answers Fine.
             restart
             > review the parser module
             = event Route…reviewer
             = model opus high
             ! say
             ! question"
        ));
    }
}

#[test]
fn small_talk_commands_and_follow_ups_pass_the_gate() {
    learning(&format!(
        "> hello
         = prompt claude: hello
         ! question
         ! model
         < answers Hi.
         {REVIEW}> keep
         < answers One fault.
         > why?
         = model opus high
         = prompt claude: why?
         ! say"
    ));
}

#[test]
fn silence_or_anything_else_is_later() {
    for (answer, more) in [
        ("wait 6.1", ""),
        ("> later", ""),
        ("> banana", "! say I've queued"),
        ("> update the readme file", "= say I've queued"),
        ("eof", ""),
    ] {
        learning(&format!(
            "{REVIEW}wait 0\n{answer}\n= resolved\n= model opus high\n= prompt claude: …the last commit\n! write\n{more}"
        ));
    }
    learning(&format!(
        "{REVIEW}> later\n< ends\n> review the parser module\n! question\n< ends\n> /route pending\n= note …reviewer…put off"
    ));
}

#[test]
fn the_six_seconds_begin_when_the_question_has_been_spoken() {
    played(
        stage(Gate::Learn, VOICE),
        ">> review the last commit\nlisten\nwait 5\n! prompt\nwait 1\n= resolved later\n= prompt",
    );
}

#[test]
fn another_phase_asks_for_its_scope_and_applies_at_once() {
    for (answer, scope) in [("everywhere", "Everywhere"), ("this project only", "Project")] {
        learning(&format!(
            "{REVIEW}> verify
             = question Scope…Everywhere, or this project only?
             > {answer}
             = write Change…reviewer…verify…{scope}
             = model sonnet xhigh"
        ));
    }
}

#[test]
fn with_no_remote_there_is_no_question_of_scope() {
    let mut stage = stage(Gate::Learn, TEXT);
    stage.host.table = stage.host.table.in_repository(None);
    played(stage, &format!("{REVIEW}> verify\n= write Change…Everywhere\n! question"));
}

#[test]
fn no_holds_the_task_and_offers_the_alternatives() {
    learning(&format!(
        "{REVIEW}> no
         = question Specialist…debugger…on hold
         wait 100
         ! prompt
         > the debugger
         = teach review the last commit: debugger
         = question Route…The debugger"
    ));
}

#[test]
fn no_the_tester_reassigns_a_running_task_and_teaches_the_matcher() {
    learning(&format!(
        "{REVIEW}> keep
         > no, the tester
         = cancel claude
         = teach review the last commit: tester
         > keep
         = model sonnet xhigh
         = prompt claude: …You are the tester…review the last commit"
    ));
}

#[test]
fn a_narrow_lead_goes_to_the_developer() {
    learning("> tidy the parser module\n= question Route…The developer, on Sonnet at medium effort.");
}

#[test]
fn a_run_asks_at_most_three_first_use_questions() {
    let asked: String = ["reviewer", "tester", "writer"]
        .map(|who| format!("> have the {who} look at it\n= question\n> later\n< ends\n"))
        .concat();
    learning(&format!("{asked}> have the explorer look at it\n! question\n= model sonnet medium"));
}

#[test]
fn a_decision_made_elsewhere_is_seen_just_before_asking() {
    let mut stage = stage(Gate::Learn, TEXT);
    stage.host.table =
        stage.host.table.after(&Edit::Keep { row: Some(RowKey::specialist("reviewer")), phase: "reflect".into() });
    played(stage, &format!("{REVIEW}= prompt\n! question"));
}

#[test]
fn a_write_that_is_refused_is_later() {
    let mut stage = stage(Gate::Learn, TEXT);
    stage.host.refuses_writes = true;
    played(
        stage,
        &format!(
            "{REVIEW}> verify\n> everywhere\n= error I couldn't change the routing file\n= model opus high\n< ends\n> review the parser module\n! question"
        ),
    );
}

#[test]
fn it_never_asks_when_headless_with_a_named_model_with_ask_off_or_while_the_file_is_unreadable() {
    played(stage(Gate::Always, Front::Headless), &format!("{REVIEW}= model opus high\n! question"));
    learning(
        "> use haiku to review the last commit\n= model haiku high\n= prompt claude: …You are the reviewer\n! question",
    );
    learning(&format!("> /route ask off\n= write Ask(false)\n= idle\n{REVIEW}= model opus high\n! question"));
    let mut unreadable = stage(Gate::Learn, TEXT);
    unreadable.host.table = unreadable.host.table.clone().while_unreadable();
    played(unreadable, &format!("{REVIEW}= model opus high\n! question"));
}

#[test]
fn a_forbidden_model_is_refused_with_the_remedy() {
    learning("> use fable to review the last commit\n= error fable is forbidden…forbidden_models\n= idle\n! prompt");
}

#[test]
fn a_declared_phase_has_only_later_and_keep() {
    learning(
        "> /phase verify check the diff
         = question Route…The verify phase, on Sonnet at extra high effort. Keep that? [later keep] 
         > keep
         = write Keep { row: None, phase: \"verify\"
         = prompt claude: check the diff",
    );
}

#[test]
fn a_plan_runs_in_the_planning_phase_and_its_work_meets_the_gate() {
    learning(
        r"> add caching, but plan it first
          > keep
          = model opus xhigh
          = prompt claude (read-only)
          < answers PLAN_BEGIN\n1. Cache it\nPLAN_END
          > approve
          > keep
          = model sonnet medium
          = prompt claude: …You are the developer…1. Cache it",
    );
}

#[test]
fn always_has_every_task_validated_and_silence_runs_nothing() {
    played(
        stage(Gate::Always, TEXT),
        &format!(
            "{REVIEW}= question Route
             wait 100
             ! prompt
             > keep
             < ends
             > review the parser module
             = question Specialist…The reviewer, on Opus at high effort.
             > yes
             = prompt
             < ends
             > tidy the parser module
             = question…The debugger
             eof
             = effect Exit
             ! prompt"
        ),
    );
}

#[test]
fn off_leaves_the_agent_alone_unless_a_specialist_is_named() {
    with(
        setup(TEXT),
        &format!(
            "{REVIEW}= prompt claude: review the last\n! model\n< ends\n> have the reviewer check it\n> later\n= model opus high"
        ),
    );
}

#[test]
fn which_specialist_only_asks_the_matcher() {
    learning("> which specialist for reviewing a commit?\n= say That would be the reviewer.\n= idle\n! prompt");
}

#[test]
fn a_skill_runs_by_name_or_slash_and_is_offered_a_row() {
    for words in ["run the deploy skill", "/deploy"] {
        played(
            with_one("deploy", Kind::Skill, Origin::User),
            &format!(
                "> {words}\n= question Route…The deploy skill\n> keep\n= write Keep…Skill…deploy\n= prompt claude: …The text of deploy."
            ),
        );
    }
}

#[test]
fn a_projects_specialist_inherits_no_row_or_confirmation() {
    let mut stage = with_one("auditor", Kind::Specialist, Origin::Project);
    stage.host.table =
        stage.host.table.after(&Edit::Keep { row: Some(RowKey::specialist("auditor")), phase: "escalate".into() });
    stage.restart();
    played(
        stage,
        "> audit the login code\n= question Specialist\n> yes\n= event Route…phase: None\n= prompt claude: …The text of auditor.\n! model opus\n! write",
    );
}

#[test]
fn a_rate_limited_model_steps_down_once() {
    learning(&format!(
        "{REVIEW}> keep
         < retries RateLimited
         = cancel claude
         = model sonnet high
         = say opus is rate limited, so this runs on sonnet.
         < fails RateLimited
         = error Claude is rate limited
         ! prompt"
    ));
}

#[test]
fn a_task_that_steps_down_stays_one_undo_step() {
    for limit in ["fails", "retries"] {
        learning(&format!(
            "{REVIEW}> keep
             = step Begin {{ step: StepId(TurnId(1))
             < edits src/cart.rs
             < {limit} RateLimited
             = model sonnet high
             ! step
             < answers Done.
             = step End {{ step: StepId(TurnId(1))"
        ));
    }
}

#[test]
fn routing_off_lasts_through_a_reload() {
    learning(&format!("> /route off\n> /route reload\n= idle\n{REVIEW}= prompt\n! model\n! question\n! write"));
}

#[test]
fn a_request_at_the_gate_can_be_stopped_corrected_and_survives_a_restart() {
    learning(&format!(
        "{REVIEW}> stop\n= resolved withdrawn\n= idle\n! prompt\n> go on\n> later\n= prompt claude: …the last commit"
    ));
    learning(&format!("{REVIEW}> scratch that\n= idle\n! prompt"));
    learning(&format!("{REVIEW}restart\n= question Confirm…review the last commit"));
    played(
        stage(Gate::Learn, VOICE),
        ">> Review the last commit.\n>> and the one before it\nlisten\nwait 7\n= prompt claude: …last commit and the one before it",
    );
}

#[test]
fn with_no_fit_it_offers_to_go_on_anyway() {
    learning(
        "> bake a lemon cake\n= question Specialist…No specialist fits\n> go on anyway\n= event Route…specialist: None, phase: None\n= prompt claude: bake a lemon cake",
    );
}

fn interviewed(script: &str) -> Stage {
    learning(&format!(
        "> bake a lemon cake
         > create one
         = question Interview…job
         > It bakes cakes
         = question Interview…cover
         > Cakes, and not bread
         = question Interview…never
         > Never use nuts
         = prompt claude (read-only): …It bakes cakes…Cakes, and not bread…Never use nuts…research
         {script}"
    ))
}

#[test]
fn a_specialist_is_created_by_interview_and_then_takes_the_waiting_task() {
    interviewed(&format!(
        "< answers {DRAFT}
         = question Confirm…baker…Bakes cakes.…Weigh everything.
         ! save
         > yes
         = save baker
         = prompt claude: …Weigh everything.…bake a lemon cake"
    ));
}

#[test]
fn an_interview_that_comes_to_nothing_keeps_the_task() {
    for ending in [format!("< answers {DRAFT}\n> no"), "< answers I cannot.".into(), "< fails Crashed".into()] {
        interviewed(&format!(
            "{ending}\n= question Specialist\n! save\n> go on anyway\n= prompt claude: bake a lemon cake"
        ));
    }
    interviewed("> stop\n= cancel claude\n= idle\n> go on\n= question Specialist");
}

#[test]
fn whatever_begins_with_no_or_wait_holds_the_task() {
    for words in ["hold on", "wait, no", "no, that's the wrong folder"] {
        learning(&format!(
            "{REVIEW}> {words}\n= question Specialist\nwait 30\n! prompt\n> keep\n= model opus high\n! write"
        ));
    }
    learning(&format!("{REVIEW}> no\n> never mind\n= idle\n! prompt"));
}

#[test]
fn a_model_named_in_the_answer_wins_for_that_task() {
    for words in ["no, use haiku", "Haiku.", "on haiku"] {
        learning(&format!("{REVIEW}> {words}\n= model haiku high\n! write"));
    }
    learning(&format!("{REVIEW}> not haiku\n! model haiku"));
}

#[test]
fn a_short_request_at_the_question_is_kept_and_a_late_keep_is_no_task() {
    learning(&format!("{REVIEW}> run lint\n= say I've queued that"));
    learning(&format!("{REVIEW}wait 7\n> keep\n= say No question is open\n! write"));
}

#[test]
fn a_follow_up_keeps_its_own_agents_route_after_a_side_request() {
    learning(
        "> have the tester cover the parser\n> later\n< ends\n> ask Codex to review it all\n> later\n< ends\n> try again\n= model sonnet xhigh\n= prompt claude",
    );
}

#[test]
fn the_row_of_an_agents_own_specialist_comes_before_a_skill_of_that_name() {
    played(
        with_one("explore", Kind::Skill, Origin::User),
        "> /route set Explore apply\n= write Change…Specialist…\"Explore\"\n> /route set /explore apply\n= write Change…Skill",
    );
}

#[test]
fn route_set_knows_its_names() {
    learning(
        "> /route set Tester apply\n= write Change…\"tester\"\n> /route set nobody apply\n= error There's no specialist\n= idle\n! write",
    );
}

#[test]
fn a_models_name_in_other_talk_does_not_answer_a_room_that_needs_its_name() {
    let setup = sayso_core::room::Setup { gate: Gate::Always, wake_words: vec!["jarvis".into()], ..setup(VOICE) };
    with(
        setup,
        &format!("{REVIEW}listen\n>> I like opus.\n! resolved\n! prompt\n>> Jarvis, use haiku.\n= model haiku"),
    );
}

#[test]
fn the_question_does_not_lapse_under_the_users_fingers() {
    learning(&format!("{REVIEW}wait 5\nkeystroke\nwait 15\n! resolved\nkeystroke\nwait 15\n> keep\n= write Keep"));
    learning(&format!("{REVIEW}keystroke\nwait 21\n= resolved later\n= prompt"));
    learning(&format!("keystroke\n{REVIEW}wait 7\n= resolved later"));
}

#[test]
fn every_option_can_be_said_as_it_is_listed() {
    for (words, outcome) in [
        ("Just this time", "= resolved later\n= prompt\n! write"),
        ("Keep it: use this from now on, and don't ask", "= write Keep"),
        ("another specialist", "= question Specialist…on hold\n> Keep it as proposed\n= model opus high\n! write"),
        (
            "another model",
            "= question Specialist…Which phase…verify\nwait 60\npress verify\n> everywhere\n= model sonnet xhigh",
        ),
        ("다른 모델", "= question Specialist…Which phase\n> 검증\n= question Scope"),
        ("no use haiku for this", "= model haiku\n! write"),
        ("I'd rather use Sonnet for this one", "= model sonnet"),
        ("아니 하이쿠로 해줘", "= model haiku"),
        ("don't use haiku", "! model haiku"),
    ] {
        learning(&format!("{REVIEW}> {words}\n{outcome}"));
    }
}

#[test]
fn the_specialist_is_named_only_into_silence() {
    let second = format!("{REVIEW}> keep\n< ends\nlisten\n> review the parser module\n! say\n");
    for rest in [
        "< answers It is fine.\n= say It is fine.\nwait 30\n! say That's one",
        "< asks cargo test\nlisten\n> yes\nwait 10\n! say That's one",
        "wait 4.1\n= say That's one for the reviewer.\n< answers It is fine.\n= say It is fine.\nlisten\n! say That's one",
    ] {
        played(stage(Gate::Learn, VOICE), &format!("{second}{rest}"));
    }
}

#[test]
fn a_change_never_runs_under_a_role_that_forbids_it() {
    let explained = "> have the explorer explain the TTL cache\n> keep\n";
    for words in [
        "yes, fix it",
        "yes please",
        "go ahead",
        "okay, can you change that to an hour?",
        "go ahead and address that",
        "take care of it",
        "응 고쳐줘",
        "그렇게 해",
        "그럼 그거 비동기로 가자",
        "비동기로 가자",
        "두 번째 방법으로 해줘",
    ] {
        learning(&format!(
            "{explained}< answers It never expires. Shall I fix it?\n> {words}\n> later
             = event Route…developer\n= prompt claude: …overrides what the role explorer says…You are the developer"
        ));
    }
    for words in
        ["why?", "and the other cache too", "dig into that", "그거 설명해 줘", "what would it take to fix that cache?"]
    {
        learning(&format!(
            "{explained}< answers The cache never expires.\n> {words}\n= event Route…explorer\n! prompt…overrides"
        ));
    }
    learning("> explore the cache module and rename it\n= question Route…The developer");
    learning(
        "> have the explorer look into the cache and fix it\n> keep\n= prompt claude: …overrides…You are the explorer",
    );
    learning(&format!("{explained}> actually, fix it too\n= steer claude: …overrides"));
}

#[test]
fn a_new_task_is_no_change_only_for_being_an_order() {
    for words in ["reviewer 관점에서 결제 모듈 채점해줘", "explorer 방식으로 캐시 구조 도식화해줘"]
    {
        let name = words.split(' ').next().unwrap();
        learning(&format!("> {words}\n= question Route…The {name}"));
    }
    learning(
        "> have the explorer explain the TTL cache\n> keep\n< answers It never expires.
         > 결제 모듈 채점해줘\n> later\n= prompt\n! prompt…overrides",
    );
}

#[test]
fn a_question_about_the_last_answer_is_no_new_task() {
    let answered = "> start debugging the cart\n> keep\n< answers The total ignored discounts. 할인이 빠져 있었어요.\n";
    for words in [
        "Did the tests actually pass?",
        "next file",
        "are the tests green now?",
        "which tests failed?",
        "how is a discount stored?",
        "테스트 진짜 통과했어?",
        "할인은 어디서 계산해?",
    ] {
        learning(&format!("{answered}> {words}\n= event Route…debugger\n! question"));
    }
    for words in ["write tests for the discounts", "how should we test the mailer?"] {
        learning(&format!("{answered}> {words}\n= question Route"));
    }
}

#[test]
fn a_draft_that_gives_way_is_not_queued() {
    let stage = interviewed("> fix the build\n> do that now\n= cancel");
    assert_eq!(
        stage.room.memory().main().queue.iter().find(|it| it.purpose == sayso_core::memory::Purpose::Draft),
        None
    );
}
