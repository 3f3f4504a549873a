//! What routing needs of an agent: its list of models, the one that ran, and a way back to its own.

use sayso_agents::Resume;
use sayso_core::agent::Prompt;
use sayso_core::routing::{Table, Want, resolve};
use serde_json::{Value, json};

use crate::subject::Subject;
use crate::talk::{Talk, prompt};

#[tokio::test]
async fn the_fakes_list_their_models_and_go_back_to_their_own() {
    for name in ["claude", "codex", "cursor"] {
        let want = Want { named_model: Some("mock 2"), named_effort: Some("max"), ..Want::default() };
        assert_eq!(there_and_back(&Subject::fake(name), want).await, ["mock-1", "mock-2", "high"], "{name}");
    }
}

#[tokio::test]
#[ignore = "needs the real CLI"]
async fn real_claude_goes_back_to_the_model_in_the_users_settings() {
    let subject = Subject::real("claude");
    subject.rig.configure(".claude/settings.json", json!({"model": "haiku"}));
    let [own, routed, effort] = there_and_back(&subject, Want { phase: Some("verify"), ..Want::default() }).await;
    assert!(own.contains("haiku") && routed.contains("sonnet") && effort == "xhigh", "{own} {routed} {effort}");
}

#[tokio::test]
#[ignore = "needs the real CLI"]
async fn real_claude_is_moved_off_a_forbidden_model_before_its_first_turn() {
    let subject = Subject::real("claude");
    subject.rig.configure(".claude/settings.json", json!({"model": "fable"}));
    let mut talk = subject.open(Resume::Fresh);
    talk.ready().await;
    for words in ["first words", "second words"] {
        talk.ask(routed(&talk, "claude", Want::default(), words)).await;
        assert!(subject.request_with(words)["model"].as_str().unwrap().contains("opus"));
    }
    talk.close().await;
}

#[tokio::test]
#[ignore = "needs the real CLI"]
async fn real_codex_does_cheap_work_on_its_small_model() {
    let want = Want { phase: Some("mechanical"), named_effort: Some("xhigh"), ..Want::default() };
    let [own, routed, effort] = there_and_back(&Subject::real("codex"), want).await;
    assert!(!own.contains("luna") && routed.contains("luna") && effort == "xhigh", "{own} {routed} {effort}");
}

fn routed(talk: &Talk, agent: &str, want: Want, words: &str) -> Prompt {
    let want = Want { agent, offered: &talk.models.offered, own_model: talk.models.own.as_deref(), ..want };
    let route = resolve(&Table::default(), &want).unwrap();
    Prompt { model: route.model.map(|model| model.id), effort: route.effort, ..prompt(words) }
}

/// Routes turns away from the agent's own choices and back, also across a resume. Returns what the API was sent: the
/// agent's own model, then the routed model and effort.
async fn there_and_back(subject: &Subject, want: Want<'_>) -> [String; 3] {
    let ask = async |talk: &mut Talk, prompt: Prompt| -> [Value; 2] {
        let words = prompt.text.clone();
        talk.ask(prompt).await;
        let request = subject.request_with(&words);
        assert_eq!(talk.models.running.as_deref(), request["model"].as_str());
        [request["model"].clone(), request["effort"].clone()]
    };
    let mut talk = subject.open(Resume::Fresh);
    talk.ready().await;
    let own_model = talk.models.own.clone();
    let [away, again] = ["away we go", "away again"].map(|words| routed(&talk, &subject.rig.name, want, words));

    let own = ask(&mut talk, prompt("at home")).await;
    assert_eq!(own_model.as_deref(), own[0].as_str());
    let [model, effort] = ask(&mut talk, away).await;
    assert_eq!(talk.models.own, own_model);
    assert_eq!(ask(&mut talk, prompt("back home")).await, own);

    ask(&mut talk, again).await;
    let session = talk.session.clone().unwrap();
    talk.close().await;
    let mut talk = subject.open(Resume::Session(session));
    assert_eq!(ask(&mut talk, prompt("the next day")).await, own);
    assert_eq!(talk.models.own, own_model);
    talk.close().await;
    [&own[0], &model, &effort].map(|sent| sent.as_str().unwrap().to_owned())
}
