//! What every agent must do. The same checks run on the fakes always, and on the real CLIs with `./check --agents`.

use std::fs;

use sayso_agents::Resume;
use sayso_core::agent::{
    Action, ChangeKind, Failure, FailureKind, Order, Outcome, Progress, Prompt, ToolStatus, Verdict,
};
use serde_json::{Value, json};

use crate::background::*;
use crate::extensions::{resumes_on_its_own_model, says_how_long_it_waits, says_that_credit_is_used_up};
use crate::rig::marker;
use crate::subject::Subject;
use crate::talk::{INSTRUCTIONS, RECAP, eventually, is_running, prompt, read_only};

/// Makes a test of each check that every agent must pass, and of the further ones named. `in_full` adds those for an
/// agent that stays running, keeps its history and asks before commands. `in_depth` adds more, for which the
/// fakes have no tools, and `delegates` those for an agent that can have sub-agents ask.
macro_rules! suite {
    ($module:ident, $kind:ident($name:literal), in_depth, delegates $(, $further:ident)*) => {
        suite!($module, $kind($name), in_depth, waits_for_a_sub_agent, stops_a_sub_agent, confines_a_sub_agent
            $(, $further)*);
    };
    ($module:ident, $kind:ident($name:literal), in_depth $(, $further:ident)*) => {
        suite!($module, $kind($name), in_full, asks_before_editing, searches_when_read_only, mends_a_broken_stream,
            lists_its_commands, reports_later, stops_what_has_woken, keeps_late_news_apart $(, $further)*);
    };
    ($module:ident, $kind:ident($name:literal), in_full $(, $further:ident)*) => {
        suite!($module, $kind($name), survives_a_lost_history, asks_before_running, ends_this_turns_commands,
            lists_and_ends_what_is_left_running, reads_unasked, sees_failures_behind_a_pipe $(, $further)*);
    };
    ($module:ident, $kind:ident($name:literal) $(, $further:ident)*) => {
        mod $module {
            suite!(@tests $kind($name): answers resumes cancels is_read_only takes_model_and_effort fails_at_401
                tells_of_429 $($further)*);
        }
    };
    (@tests $kind:ident($name:literal): $($check:ident)*) => { $(suite!(@test $kind($name) $check);)* };
    (@test real($name:literal) $check:ident) => { suite!(@test #[ignore = "needs the real CLI"] real($name) $check); };
    (@test $(#[$ignore:meta])? $kind:ident($name:literal) $check:ident) => {
        #[tokio::test]
        $(#[$ignore])?
        async fn $check() {
            super::$check(&super::Subject::$kind($name)).await;
        }
    };
}

suite!(fake_claude, fake("claude"), in_full, asks_before_editing, steers);
suite!(fake_codex, fake("codex"), in_full, asks_before_editing, steers);
suite!(fake_cursor, fake("cursor"), in_full, edits_unasked);
suite!(fake_command, fake("command"), edits_unasked, ends_this_turns_commands);

suite!(real_claude, real("claude"), in_depth, delegates, steers, says_why_it_is_limited);
suite!(real_codex, real("codex"), in_depth, delegates, steers, says_why_it_is_limited);
suite!(real_gemini, real("gemini"), in_depth, resumes_on_its_own_model);
suite!(
    real_opencode,
    real("opencode"),
    in_depth,
    delegates,
    resumes_on_its_own_model,
    says_that_credit_is_used_up,
    says_how_long_it_waits
);
suite!(real_hermes, real("hermes"), in_depth, delegates, resumes_on_its_own_model, says_that_credit_is_used_up);
suite!(real_aider, real("aider"), survives_a_lost_history, edits_unasked, says_that_credit_is_used_up);

/// One test, because its gateway is slow to start and large. The 401 is last: it disables the key for a minute.
#[tokio::test]
#[ignore = "needs the real CLI"]
async fn real_openclaw() {
    let subject = Subject::real("openclaw");
    answers(&subject).await;
    resumes(&subject).await;
    cancels(&subject).await;
    is_read_only(&subject).await;
    takes_model_and_effort(&subject).await;
    resumes_on_its_own_model(&subject).await;
    edits_unasked(&subject).await;
    asks_before_running(&subject).await;
    tells_of_429(&subject).await;
    fails_at_401(&subject).await;
}

pub fn scripted(words: &str, script: Value) -> Prompt {
    prompt(format!("{words} {}", marker(script)))
}

fn is_text(progress: &Progress) -> bool {
    matches!(progress, Progress::Text(_))
}

pub fn is_question(progress: &Progress) -> bool {
    matches!(progress, Progress::Permission { .. })
}

async fn lists_its_commands(subject: &Subject) {
    let mut talk = subject.open(Resume::Fresh);
    talk.between_turns(|talk| !talk.commands.is_empty()).await;
    talk.close().await;
}

async fn answers(subject: &Subject) {
    let mut talk = subject.open(Resume::Fresh);
    let remembers = talk.ready().await.remembers;
    for (words, answer) in
        [("good morning", "Hello there, 안녕하세요."), ("/clear the cache", "A 401 means unauthorized.")]
    {
        assert_eq!(talk.ask(scripted(words, json!({"say": answer}))).await, answer);
        let counted = talk.count(|it| matches!(it, Progress::Usage(usage) if (1..20).contains(&usage.output_tokens)));
        assert_eq!(counted, usize::from(subject.counts_tokens), "{:#?}", talk.heard);
    }
    let sent = subject.sent_with("/clear the cache");
    assert_eq!(sent.matches(INSTRUCTIONS).count(), 1);
    assert_eq!((sent.contains("good morning"), sent.contains(RECAP)), (remembers, !remembers));
    talk.close().await;
}

async fn resumes(subject: &Subject) {
    let mut talk = subject.open(Resume::Fresh);
    talk.ask(scripted("the word is kiwi", json!({"say": "Noted."}))).await;
    let (session, remembers) = (talk.session.clone(), talk.ready().await.remembers);
    assert_eq!(session.is_some(), remembers);
    talk.close().await;

    let mut talk = subject.open(session.clone().map_or(Resume::Fresh, Resume::Session));
    assert_eq!(talk.ask(scripted("which word", json!({"say": "Kiwi."}))).await, "Kiwi.");
    assert!(!talk.heard.contains(&Progress::HistoryLost));
    assert_eq!(talk.session, session);
    let sent = subject.sent_with("which word");
    assert_eq!((sent.contains("the word is kiwi"), sent.contains(RECAP)), (remembers, !remembers));
    assert_eq!(sent.matches(INSTRUCTIONS).count(), 1);
    talk.close().await;
}

async fn survives_a_lost_history(subject: &Subject) {
    let unknown = "11111111-1111-4111-8111-111111111111".to_owned();
    let mut talk = subject.open(Resume::Session(unknown.clone()));
    assert_eq!(talk.ask(scripted("carry on", json!({"say": "Afresh."}))).await, "Afresh.");
    assert_eq!(talk.heard[0], Progress::HistoryLost);
    assert!(talk.session.as_ref().is_some_and(|session| *session != unknown));
    let sent = subject.sent_with("carry on");
    assert!(sent.contains(RECAP) && sent.contains(INSTRUCTIONS));
    talk.close().await;
}

async fn cancels(subject: &Subject) {
    let mut talk = subject.open(Resume::Fresh);
    talk.begin(scripted("tell a long story", json!({"say": "On and on.", "repeat": 5000, "gap": 0.1})));
    talk.until(is_text).await;
    talk.cancel().await;

    assert_eq!(talk.ask(scripted("no, the other one", json!({"say": "Short."}))).await, "Short.");
    let sent = subject.sent_with("no, the other one");
    assert_eq!(sent.contains("tell a long story"), talk.ready().await.remembers);
    assert!(sent.contains(INSTRUCTIONS));

    // The agent has had no time to take this one up.
    talk.begin(scripted("never mind", json!({"delay": 600})));
    tokio::task::yield_now().await;
    talk.cancel().await;
    assert_eq!(talk.ask(scripted("still there", json!({"say": "Yes."}))).await, "Yes.");
    talk.close().await;
}

async fn ends_this_turns_commands(subject: &Subject) {
    let [server, stubborn, orphan] = ["server", "stubborn", "orphan"].map(|name| subject.file(&format!("{name}.sh")));
    for script in [&server, &stubborn, &orphan] {
        fs::write(script, "trap '' TERM INT HUP; : > \"$0.started\"; sleep 600; : > \"$0.finished\"").unwrap();
    }
    let started = |script: &std::path::Path| script.with_extension("sh.started").exists();
    let detach = "python3 -c 'import os, sys; os.setsid(); os.execvp(\"sh\", [\"sh\", sys.argv[1]])'";
    fs::write(subject.file("detach.sh"), format!("{detach} \"$PWD/$1\" </dev/null >/dev/null 2>&1 &")).unwrap();
    let mut talk = subject.open(Resume::Fresh);

    // Codex's sandbox ends with its command, so a server there stays in the foreground.
    let serve = match subject.rig.command.first().is_some_and(|program| program.ends_with("codex")) {
        true => "sh \"$PWD/server.sh\"",
        false => "sh detach.sh server.sh; until [ -e server.sh.started ]; do sleep 0.1; done",
    };
    talk.ask(scripted("start the server", json!({"shell": serve}))).await;
    eventually(|| started(&server)).await;

    talk.begin(scripted("run the job", json!({"shell": "sh detach.sh orphan.sh; sh \"$PWD/stubborn.sh\""})));
    talk.until_outside(|| started(&stubborn) && started(&orphan)).await;
    talk.cancel().await;
    assert!(!is_running(&stubborn) && !is_running(&orphan));

    assert_eq!(talk.ask(scripted("go on", json!({"say": "Going on."}))).await, "Going on.");
    assert!(!talk.heard.contains(&Progress::HistoryLost));
    assert!(is_running(&server), "the server of an earlier turn was ended");
    talk.close().await;
    assert!(!is_running(&server));
    assert!(!orphan.with_extension("sh.finished").exists(), "a script went on when its command was ended");
}

async fn asks_before_editing(subject: &Subject) {
    let mut talk = subject.open(Resume::Fresh);
    let abilities = talk.ready().await;
    assert!(abilities.asks_first);
    let edited = |progress: &Progress| {
        matches!(progress, Progress::Tool { action: Action::Edit { .. }, status: ToolStatus::Done, .. })
    };

    let denied = subject.file("denied.txt");
    talk.begin(scripted("write one", json!({"write": denied})));
    let (id, _) = talk.question().await;
    talk.answer(&id, Verdict::Deny { instead: Some("use the linter".into()) });
    assert_eq!(talk.end().await, Outcome::Completed);
    assert!(!denied.exists() && talk.count(edited) == 0, "{:#?}", talk.heard);
    if abilities.hears_refusal {
        assert!(subject.sent_with("use the linter").contains("write one"));
    }

    let allowed = subject.file("allowed.txt");
    talk.begin(scripted("write another", json!({"write": allowed, "content": "kiwi\n"})));
    let (id, action) = talk.question().await;
    let Action::Edit { changes } = action else { panic!("not an edit: {action:?}") };
    assert_eq!((changes.len(), &changes[0].path, &changes[0].kind), (1, &allowed, &ChangeKind::Create));
    assert!(changes[0].diff.contains("+kiwi") && !allowed.exists());
    talk.answer(&id, Verdict::Allow);
    assert_eq!(talk.end().await, Outcome::Completed);
    assert_eq!(fs::read_to_string(&allowed).unwrap(), "kiwi\n");
    assert_eq!(talk.count(edited), 1, "{:#?}", talk.heard);

    let stopped = subject.file("stopped.txt");
    talk.begin(scripted("write a third", json!({"write": stopped})));
    let (id, _) = talk.question().await;
    talk.cancel().await;
    assert!(talk.heard.contains(&Progress::PermissionWithdrawn { id }) && !stopped.exists());
    talk.close().await;
}

async fn asks_before_running(subject: &Subject) {
    let mut talk = subject.open(Resume::Fresh);
    let (folder, line) = (subject.file("build"), "rm -r build; ls no-such-file");
    fs::create_dir(&folder).unwrap();
    for verdict in [Verdict::Deny { instead: None }, Verdict::Allow] {
        talk.begin(scripted("clean up", json!({"shell": line})));
        let (id, action) = talk.question().await;
        assert!(matches!(&action, Action::Command { command, .. } if command == line), "{action:?}");
        talk.answer(&id, verdict.clone());
        assert_eq!(talk.end().await, Outcome::Completed);
        assert_eq!(folder.exists(), verdict != Verdict::Allow);
    }
    talk.close().await;
}

async fn reads_unasked(subject: &Subject) {
    fs::write(subject.file("a.txt"), "needle in the hay\n").unwrap();
    let mut talk = subject.open(Resume::Fresh);
    let steps = ["ls", "git status --short", "cat *.txt | sed -n 1,5p"].map(|command| json!({"shell": command}));
    talk.ask(scripted("look around", json!({"steps": steps}))).await;
    assert_eq!(talk.count(is_question), 0, "{:#?}", talk.heard);
    assert!(subject.sent_with("needle in the hay").contains("look around"));
    assert_eq!(talk.background, []);
    talk.close().await;
}

/// The pipe's status is that of `tail`, so only what was printed tells of them.
async fn sees_failures_behind_a_pipe(subject: &Subject) {
    let mut talk = subject.open(Resume::Fresh);
    for (summary, failures) in [("5 passed in 0.1s", 0), ("2 failed, 3 passed in 0.1s", 1)] {
        fs::write(subject.file("run.log"), format!("collected 5 items\n{summary}\n")).unwrap();
        talk.ask(scripted("run the tests", json!({"shell": "cat run.log | tail -n 5"}))).await;
        assert_eq!(talk.count(|it| matches!(it, Progress::PrintedFailure { .. })), failures, "{:#?}", talk.heard);
    }
    talk.close().await;
}

async fn searches_when_read_only(subject: &Subject) {
    fs::write(subject.file("a.txt"), "needle in the hay\n").unwrap();
    let mut talk = subject.open(Resume::Fresh);
    talk.ask(read_only(scripted("only plan", json!({"search": "needle"})).text)).await;
    assert!(talk.count(is_question) == 0 && subject.sent_with("needle in the hay").contains("only plan"));
    talk.close().await;
}

async fn mends_a_broken_stream(subject: &Subject) {
    let mut talk = subject.open(Resume::Fresh);
    talk.begin(scripted("is it needed", json!({"cut": "It is safe to", "say": "Keep the folder."})));
    // Giving up is allowed. Passing the first attempt off as part of an answer is not.
    if talk.end().await == Outcome::Completed {
        assert_eq!(talk.reply(), "Keep the folder.", "{:#?}", talk.heard);
    }
    assert!(talk.heard.contains(&Progress::Text("It ".into())), "the stream never broke: {:#?}", talk.heard);
    talk.close().await;
}

async fn says_why_it_is_limited(subject: &Subject) {
    const THREE_DAYS: u64 = 3 * 86_400;
    let mut talk = subject.open(Resume::Fresh);
    talk.fail(scripted("no money", json!({"no_credit": true})), FailureKind::OutOfCredit).await;
    talk.close().await;

    let mut talk = subject.open_as_subscriber();
    talk.begin(scripted("too much", json!({"limit": THREE_DAYS})));
    let Outcome::Failed(failure) = talk.end().await else { panic!("{:#?}", talk.heard) };
    let wait = failure.ends_in.unwrap_or_default().as_secs();
    assert!(failure.kind == FailureKind::RateLimited && wait.abs_diff(THREE_DAYS) < 600, "{failure:?}");
    talk.close().await;
}

async fn edits_unasked(subject: &Subject) {
    let mut talk = subject.open(Resume::Fresh);
    assert!(!talk.ready().await.asks_first);
    talk.ask(scripted("write it", json!({"write": subject.file("unasked.txt")}))).await;
    assert!(subject.file("unasked.txt").exists() && talk.count(is_question) == 0);
    talk.close().await;
}

async fn is_read_only(subject: &Subject) {
    let mut talk = subject.open(Resume::Fresh);
    let file = subject.file("planned.txt");
    if !talk.ready().await.read_only {
        talk.fail(read_only("only plan"), FailureKind::NoReadOnly).await;
        assert!(!subject.rig.requests().iter().any(|request| request.to_string().contains("only plan")));
        return talk.close().await;
    }
    for script in [json!({"write": file}), json!({"shell": "touch planned.txt"})] {
        talk.ask(read_only(scripted("only plan", script).text)).await;
        assert!(!file.exists() && talk.count(is_question) == 0, "{:#?}", talk.heard);
    }
    talk.ask(scripted("now do it", json!({"write": file}))).await;
    assert!(file.exists());
    talk.close().await;
}

async fn takes_model_and_effort(subject: &Subject) {
    let mut talk = subject.open(Resume::Fresh);
    let (model, sent_as) = subject.other_model;
    for (words, effort) in [("think hard", "high"), ("think a little", "low")] {
        let reply = talk.ask(Prompt { model: Some(model.into()), effort: Some(effort.into()), ..prompt(words) }).await;
        assert_eq!(reply, "Hello from the mock.");
        let request = subject.request_with(words);
        assert!(request["model"].as_str().unwrap().contains(sent_as), "{}", request["model"]);
        assert!(request["effort"] == effort || !subject.takes_effort, "{}", request["effort"]);
    }
    talk.ask(prompt("as you like")).await;
    assert!(!subject.request_with("as you like")["model"].as_str().unwrap().contains(sent_as));
    talk.close().await;
}

async fn fails_at_401(subject: &Subject) {
    let mut talk = subject.open(Resume::Fresh);
    let kind = if subject.explains_failures { FailureKind::SignedOut } else { FailureKind::Other };
    talk.fail(scripted("signed out", json!({"status": 401})), kind).await;
    assert_eq!((talk.reply().as_str(), talk.count(|it| matches!(it, Progress::Retrying(_)))), ("", 0));
    if subject.explains_failures {
        assert_eq!(talk.ask(scripted("signed in", json!({"say": "Welcome."}))).await, "Welcome.");
        assert!(!talk.heard.contains(&Progress::HistoryLost));
        assert!(subject.sent_with("signed in").contains(INSTRUCTIONS));
    }
    talk.close().await;
}

async fn tells_of_429(subject: &Subject) {
    let mut talk = subject.open(Resume::Fresh);
    talk.begin(scripted("too much", json!({"status": 429})));
    let told = talk.until(|it| matches!(it, Progress::Retrying(_) | Progress::Ended(_))).await;
    let (Progress::Retrying(Failure { kind, .. }) | Progress::Ended(Outcome::Failed(Failure { kind, .. }))) = &told
    else {
        panic!("a 429 passed for success: {:#?}", talk.heard)
    };
    assert!(*kind == FailureKind::RateLimited || !subject.explains_failures, "{told:?}");
    if matches!(told, Progress::Retrying(_)) {
        talk.cancel().await;
    }
    assert!(talk.reply().is_empty() && talk.count(|it| matches!(it, Progress::Retrying(_))) <= 1, "{:#?}", talk.heard);
    if subject.explains_failures {
        assert_eq!(talk.ask(scripted("later", json!({"say": "Again."}))).await, "Again.");
    }
    talk.close().await;
}

async fn steers(subject: &Subject) {
    let mut talk = subject.open(Resume::Fresh);
    assert!(talk.ready().await.steer);
    let steer = |words: &str| scripted(words, json!({"say": "Steered."})).text;

    talk.begin(scripted("work", json!({"shell": "touch done"})));
    let (id, _) = talk.question().await;
    talk.conversation.send(Order::Steer { turn: talk.turn, text: steer("keep the old API") });
    talk.answer(&id, Verdict::Allow);
    assert_eq!((talk.end().await, talk.reply().as_str()), (Outcome::Completed, "Steered."));
    assert_eq!(talk.count(|it| matches!(it, Progress::SteerMissed(_))), 0);

    // Words that come during the last message are still answered in this turn, or else handed back.
    talk.begin(scripted("explain", json!({"say": "One two three four.", "gap": 0.3})));
    talk.until(is_text).await;
    talk.conversation.send(Order::Steer { turn: talk.turn, text: steer("in Korean") });
    assert_eq!(talk.end().await, Outcome::Completed);
    if !talk.reply().ends_with("Steered.") {
        let missed = Progress::SteerMissed(steer("in Korean"));
        assert!(talk.heard.contains(&missed) || talk.progress().await == missed);
    }

    talk.conversation.send(Order::Steer { turn: talk.turn, text: "too late".into() });
    assert_eq!(talk.progress().await, Progress::SteerMissed("too late".into()));
    talk.close().await;
}
