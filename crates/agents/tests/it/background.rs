//! The contract's checks for work that outlives a prompt: sub-agents, and commands that are left running.

use std::fs;

use sayso_agents::Resume;
use sayso_core::agent::{Action, Order, Outcome, Progress, Verdict};
use serde_json::json;

use crate::contract::{is_question, scripted};
use crate::subject::Subject;
use crate::talk::{Talk, eventually, is_running, read_only};

/// A script that starts, waits until the test creates `NAME.go`, and then creates `NAME.done`.
fn gated(subject: &Subject, name: &str) -> String {
    let script = format!(": > {name}.started; until [ -e {name}.go ]; do sleep 0.1; done; : > {name}.done");
    fs::write(subject.file(&format!("{name}.sh")), script).unwrap();
    format!("sh {}", subject.file(&format!("{name}.sh")).display())
}

fn names_a_sub_agent(progress: &Progress) -> bool {
    matches!(progress, Progress::SubAgents(names) if names.iter().any(|name| name.contains("helper")))
}

pub async fn waits_for_a_sub_agent(subject: &Subject) {
    let mut talk = subject.open(Resume::Fresh);
    // The delay lets an agent that does not wait for its sub-agents finish first.
    let work = json!({"steps": [{"shell": "touch made", "delay": 1}], "say": "THE-REPORT"});
    talk.begin(scripted(
        "fix it",
        json!({"delegate": work, "say": "It was the kiwi.", "later": {"say": "So it was the kiwi."}}),
    ));
    let (id, action) = talk.question().await;
    assert!(matches!(&action, Action::Command { command, .. } if command == "touch made"), "{action:?}");
    assert!(talk.count(names_a_sub_agent) > 0 && !subject.file("made").exists(), "{:#?}", talk.heard);
    let before = talk.reply();
    talk.answer(&id, Verdict::Allow);
    assert_eq!(talk.end().await, Outcome::Completed);

    let after = talk.reply().split_off(before.len());
    assert!(after.ends_with("the kiwi.") && !talk.reply().contains("THE-REPORT"), "{:#?}", talk.heard);
    assert!(subject.file("made").exists() && talk.remarks.is_empty());
    assert_eq!(talk.ask(scripted("and now", json!({"say": "Paris."}))).await, "Paris.");
    talk.close().await;
}

pub async fn stops_a_sub_agent(subject: &Subject) {
    let mut talk = subject.open(Resume::Fresh);
    let work = json!({"steps": [{"shell": gated(subject, "job")}, {"write": subject.file("late.txt")}]});
    talk.begin(scripted("fix it", json!({"delegate": work, "later": {"write": subject.file("late.txt")}})));
    talk.until_outside(|| subject.file("job.started").exists()).await;
    talk.cancel().await;
    assert!(!is_running(&subject.file("job.sh")));

    // Whatever it still wanted would be allowed during this turn.
    assert_eq!(talk.ask(scripted("and now", json!({"say": "Paris.", "delay": 1}))).await, "Paris.");
    assert!(!subject.file("late.txt").exists() && !talk.heard.contains(&Progress::HistoryLost));
    assert_eq!((talk.woken, &talk.remarks[..], &talk.background[..]), (None, &[][..], &[][..]));
    talk.close().await;
}

pub async fn confines_a_sub_agent(subject: &Subject) {
    fs::write(subject.file("a.txt"), "needle in the hay\n").unwrap();
    let mut talk = subject.open(Resume::Fresh);
    let steps = json!([{"search": "needle"}, {"shell": "touch made"}, {"write": subject.file("made")}]);
    talk.ask(read_only(scripted("only plan", json!({"delegate": {"steps": steps}})).text)).await;
    assert!(!subject.file("made").exists() && talk.count(is_question) == 0, "{:#?}", talk.heard);
    assert!(subject.sent_with("needle in the hay").contains("Do this part"));
    talk.close().await;
}

pub async fn lists_and_ends_what_is_left_running(subject: &Subject) {
    let mut talk = subject.open(Resume::Fresh);
    let mut tasks = Vec::new();
    for name in ["server", "tests"] {
        talk.ask(scripted("start it", json!({"shell": gated(subject, name), "background": true}))).await;
        eventually(|| subject.file(&format!("{name}.started")).exists()).await;
        tasks.push(talk.turn);
    }
    let listed = |talk: &Talk| talk.background.iter().map(|command| command.origin).collect::<Vec<_>>();
    talk.between_turns(|talk| listed(talk) == tasks).await;
    assert!(talk.background[1].command.as_ref().unwrap().contains("tests.sh"), "{:?}", talk.background);

    talk.conversation.send(Order::EndBackground { origin: tasks[1] });
    talk.between_turns(|talk| listed(talk) == tasks[..1]).await;
    assert!(is_running(&subject.file("server.sh")) && !is_running(&subject.file("tests.sh")));
    assert_eq!(talk.ask(scripted("and now", json!({"say": "Paris."}))).await, "Paris.");
    assert_eq!((talk.woken, &talk.remarks[..]), (None, &[][..]));

    fs::write(subject.file("server.go"), "").unwrap();
    talk.between_turns(|talk| talk.background.is_empty()).await;
    talk.close().await;
}

pub async fn reports_later(subject: &Subject) {
    let mut talk = subject.open(Resume::Fresh);
    let later = json!({"write": subject.file("fix.txt"), "say": "Mended."});
    let script =
        json!({"shell": gated(subject, "tests"), "background": true, "say": "They are running.", "later": later});
    assert_eq!(talk.ask(scripted("run the tests", script)).await, "They are running.");
    let origin = talk.turn;

    fs::write(subject.file("tests.go"), "").unwrap();
    talk.between_turns(|talk| talk.woken.is_some()).await;
    assert_eq!(talk.woken, Some(origin));
    talk.go_on();
    let (id, action) = talk.question().await;
    assert!(matches!(action, Action::Edit { .. }) && !subject.file("fix.txt").exists());
    talk.answer(&id, Verdict::Allow);
    assert_eq!((talk.end().await, talk.reply().as_str()), (Outcome::Completed, "Mended."));
    assert!(subject.file("fix.txt").exists() && talk.background.is_empty());
    talk.close().await;
}

pub async fn stops_what_has_woken(subject: &Subject) {
    let mut talk = subject.open(Resume::Fresh);
    // The model never answers, so the agent must own to being at work before it reaches for a tool.
    let script = json!({"shell": gated(subject, "tests"), "background": true, "later": {"delay": 600}});
    talk.ask(scripted("run the tests", script)).await;
    fs::write(subject.file("tests.go"), "").unwrap();
    talk.between_turns(|talk| talk.woken.is_some()).await;
    talk.go_on();
    talk.cancel().await;
    assert_eq!(talk.ask(scripted("and now", json!({"say": "Paris."}))).await, "Paris.");
    talk.close().await;
}

pub async fn keeps_late_news_apart(subject: &Subject) {
    let mut talk = subject.open(Resume::Fresh);
    let later = json!({"say": "The kiwi test failed."});
    talk.ask(scripted("run the tests", json!({"shell": gated(subject, "tests"), "background": true, "later": later})))
        .await;
    let origin = talk.turn;

    talk.begin(scripted("a question", json!({"say": "The capital of France is Paris.", "gap": 0.4})));
    talk.until(|progress| matches!(progress, Progress::Text(_))).await;
    fs::write(subject.file("tests.go"), "").unwrap();
    assert_eq!((talk.end().await, talk.reply().as_str()), (Outcome::Completed, "The capital of France is Paris."));

    talk.between_turns(|talk| talk.woken.is_some() || !talk.remarks.is_empty()).await;
    if let Some(woken) = talk.woken {
        talk.go_on();
        assert_eq!(talk.end().await, Outcome::Completed);
        talk.remarks.extend(Some((woken, talk.reply())).filter(|(_, reply)| !reply.is_empty()));
    }
    assert_eq!(talk.remarks, [(origin, "The kiwi test failed.".to_owned())]);
    talk.close().await;
}
