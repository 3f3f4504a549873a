//! What sayso answers by itself, the agent's own commands, text only, and screenshots.

use std::time::Duration;

use sayso_core::agent::{ContextUse, Progress, Usage};
use sayso_core::dispatch::Gate;
use sayso_core::lookup::{Screenshot, Spending};
use sayso_core::room::Setup;

use super::dialogue::{play, spoken, typed, with};
use super::stage::{TEXT, setup};

#[test]
fn spending_is_said_in_money_where_there_is_a_price() {
    for (dollars, unpriced_tokens, said) in [
        (0.0, 0, "No agent has reported"),
        (0.42, 0, "42 cents today."),
        (3.456, 123_456, "3.46 dollars today. About 120000 tokens today came with no price."),
    ] {
        let mut stage = typed("");
        stage.host.spending = Spending { dollars, unpriced_tokens };
        play(&mut stage, &format!("> how much have I spent today?\n= say {said}\n= idle\n! prompt"));
        assert_eq!(stage.log.iter().filter(|line| *line == "idle").count(), 1);
    }
}

#[test]
fn the_context_and_the_agent_are_named_without_a_turn() {
    let mut stage = with(
        Setup { gate: Gate::Learn, ..setup(TEXT) },
        "> how full is the context?\n= say Claude hasn't said\n> review the last commit\n> keep",
    );
    let context = Some(ContextUse { used: 50_000, size: Some(200_000) });
    stage.agent(Progress::Usage(Usage { context, ..Usage::default() }));
    play(
        &mut stage,
        "< ends
         > 컨텍스트 얼마나 찼어?
         = say Claude's context is 25 percent full.
         > who am I talking to?
         = say You're talking to Claude. It runs on opus. Its role is the reviewer.
         ! prompt",
    );
}

#[test]
fn what_was_missed_is_what_ended_since_the_last_request() {
    spoken(
        "> what did I miss?
         = say Nothing has happened
         > fix the build
         >> hold on, phone call
         < answers It builds now.
         listen
         >> start listening
         listen
         >> what did I miss?
         listen
         = say While you were away, Claude finished: fix the build.
         = say It builds now.
         > add a test
         < asks pytest
         listen
         > what did I miss?
         listen
         = say Claude has been working
         = say Claude wants to run pytest
         ! say While",
    );
}

#[test]
fn text_only_silences_the_voice_until_it_is_asked_back() {
    let mut stage = spoken(
        ">> text only\n= say Text only\nwait 5\n>> fix it\n! effect Speech\n< answers One. Two. Three.\n= say Three.\n= idle",
    );
    play(&mut stage, "leave\nreturn\n> look again\n< answers One. Two. Three.\n= idle");
    play(&mut stage, "> speak again\n= say I'm speaking again.\n! idle\nlisten\n= idle");
    typed("> voice on\n= say No speaker is on");
}

#[test]
fn an_agents_own_command_goes_to_it_bare_and_past_the_gate() {
    let gated = || Setup { gate: Gate::Learn, ..setup(TEXT) };
    for (words, line) in [
        ("/compact keep the API notes", "/compact keep the API notes"),
        ("Slash compact.", "/compact"),
        ("compact the conversation", "/compact"),
        ("슬래시 리뷰", "/review"),
    ] {
        with(
            gated(),
            &format!(
                "> it's spelled S E R D E\n> {words}\n= command claude: {line}\n! question\n! prompt…serde\n< ends\n= say Done.
                 > hello\n= prompt claude: …serde"
            ),
        );
    }
    typed("> /nonesuch\n= prompt claude: /nonesuch\n= say Claude lists no command nonesuch\n! command");
    typed("> /tmp is full\n= prompt claude: /tmp is full\n! command\n! say");
    typed("> slash the timeout in half\n= prompt claude: slash the timeout");
    typed("> /context\n= say Claude hasn't said how full\n= idle\n! prompt");
    spoken(">> Slash compact.\n>> Fix the build.\n! command\n< ends\n= prompt claude: Fix the build.");
    typed("> /compact\n> don't touch the tests\n! steer\n< ends\n= prompt claude: don't touch");
    typed("> /clear\n= close claude");
}

#[test]
fn the_last_screenshot_is_named_and_attached_to_that_request_alone() {
    let with_one = |script: &str| {
        let mut stage = typed("");
        stage.host.screenshot =
            Some(Screenshot { path: "/home/me/Desktop/Screenshot 1.png".into(), age: Duration::from_secs(130) });
        play(&mut stage, script);
    };
    for words in [
        "Look at my last screenshot",
        "fix the layout in the screenshot I just took",
        "방금 찍은 스크린샷 봐 줘",
        "ask Codex to look at my latest screenshot",
    ] {
        with_one(&format!(
            "> {words}\n= image /home/me/Desktop/Screenshot 1.png\n= say Attaching Screenshot 1.png, from 2 minutes ago.\n< ends\n> thanks\n! image"
        ));
    }
    with_one("> /team fix the layout in my last screenshot\n= board…Screenshot 1.png");
    with_one("> fix it\n> look at my last screenshot\n= say Attaching\n< ends\n= image");
    for words in
        ["delete my last screenshot", "show the latest screenshot in the gallery", "check the last screenshot test"]
    {
        with_one(&format!("> {words}\n= prompt\n! image"));
    }
    typed("> look at my last screenshot\n= prompt claude: look at\n= say I found no screenshot");
}

#[test]
fn a_handoff_carries_the_work_after_any_amount_of_talk() {
    let talk = "> why?\n< answers Because.\n".repeat(30);
    typed(&format!(
        "> mend the cart\n< edits src/cart.rs\n< answers The total is right now.\n{talk}> ask Codex what it thinks
         = prompt codex: …Files touched: src/cart.rs…mend the cart…The total is right now."
    ));
}
