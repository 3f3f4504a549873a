use sayso_core::routing::{Edit, Refusal};

use super::*;

fn route(offered: &[Model], want: Want) -> Result<String, Refusal> {
    resolve(&Table::default(), &Want { offered, ..want }).map(brief)
}

fn phase(name: &str) -> Want<'_> {
    Want { agent: "claude", phase: Some(name), ..Want::default() }
}

fn named(name: &str) -> Want<'_> {
    Want { agent: "claude", named_model: Some(name), ..Want::default() }
}

#[test]
fn a_named_model_comes_before_the_phase_and_the_phase_before_the_agents_own() {
    let offered = offer(&["haiku", "sonnet", "opus"]);
    assert_eq!(route(&offered, Want { named_model: Some("Haiku"), ..phase("plan") }).unwrap(), "haiku xhigh");
    assert_eq!(route(&offered, Want { named_effort: Some("low"), ..phase("plan") }).unwrap(), "opus low");
    assert_eq!(route(&offered, Want { own_model: Some("haiku"), ..phase("plan") }).unwrap(), "opus xhigh");
    assert_eq!(route(&offered, Want { own_model: Some("haiku"), ..Want::default() }).unwrap(), "own own");
}

#[test]
fn a_tier_takes_the_first_of_its_models_that_the_agent_offers() {
    assert_eq!(route(&offer(&["opus", "sonnet", "haiku"]), phase("mechanical")).unwrap(), "haiku low");
    assert_eq!(route(&offer(&["opus", "sonnet"]), phase("mechanical")).unwrap(), "sonnet low");
}

#[test]
fn each_agent_may_have_its_own_list() {
    let table = table(json!({ "tiers": { "work": { "codex": ["gpt-5.4"], "mine": [] }, "best": ["haiku"] } }));
    let offered = offer(&["gpt-5.4-mini", "gpt-5.4", "sonnet", "haiku"]);
    let on = |agent, name| brief(resolve(&table, &Want { agent, offered: &offered, ..phase(name) }).unwrap());
    assert_eq!(on("codex", "apply"), "gpt-5.4 low");
    assert_eq!(on("claude", "apply"), "sonnet low");
    assert_eq!(on("mine", "apply"), "own low");
    assert_eq!(on("claude", "plan"), "haiku xhigh");
}

#[test]
fn names_match_whole_words_of_the_id_or_the_name() {
    for (name, ids, expected) in [
        ("opus", &["claude-opus-4-20250514", "claude-opus-4-8", "claude-opus-4-1"][..], Some("claude-opus-4-8")),
        ("opus", &["opusplan", "opus[1m]", "opus"], Some("opus")),
        ("opus[1m]", &["opus", "opus[1m]"], Some("opus[1m]")),
        ("opus 4.1", &["claude-opus-4-8", "claude-opus-4-1"], Some("claude-opus-4-1")),
        ("GPT5.4", &["gpt-5.4-mini", "gpt-5.4"], Some("gpt-5.4")),
        ("flash", &["gemini-3-flash-lite", "gemini-3-flash"], Some("gemini-3-flash")),
        ("claude-opus-4-1", &["opus"], Some("claude-opus-4-1")),
        ("mini", &["gemini-3-pro"], None),
        ("opus", &["opusplan"], None),
        ("opus 9", &["opus"], None),
        ("", &["opus"], None),
    ] {
        let expected = expected.map(|id| format!("{id} own")).ok_or(Refusal::NotOffered { model: name.into() });
        assert_eq!(route(&offer(ids), named(name)), expected);
    }
    let by_name = [Model { name: "Opus 4.8".into(), ..model("m-17", &["high"]) }];
    assert_eq!(route(&by_name, phase("reflect")).unwrap(), "m-17 high");
}

#[test]
fn of_several_matches_the_users_own_variant_is_kept() {
    let want = Want { own_model: Some("claude-opus-4-8[1m]"), ..phase("reflect") };
    assert_eq!(route(&offer(&["claude-opus-4-8", "claude-opus-4-8[1m]"]), want).unwrap(), "claude-opus-4-8[1m] high");
}

#[test]
fn a_tier_never_moves_work_to_another_provider_unless_it_names_one() {
    let offered = offer(&["cloud/claude-opus-4-8", "local/qwen"]);
    let want = Want { offered: &offered, own_model: Some("local/qwen"), ..phase("reflect") };
    assert_eq!(route(&offered, want).unwrap(), "own high");
    let table = table(json!({ "tiers": { "best": ["cloud/claude-opus"] } }));
    assert_eq!(brief(resolve(&table, &want).unwrap()), "cloud/claude-opus-4-8 high");
}

#[test]
fn with_no_match_the_agent_keeps_its_own_model_at_an_effort_that_it_has() {
    let offered = [model("gpt-a", &["low", "high", "xhigh"]), model("gpt-b", &["low", "high"])];
    assert_eq!(route(&offered, Want { own_model: Some("gpt-a"), ..phase("escalate") }).unwrap(), "own xhigh");
    assert_eq!(route(&offered, Want { own_model: Some("unlisted"), ..phase("escalate") }).unwrap(), "own high");
}

#[test]
fn an_agent_that_lists_no_models_keeps_its_own_unless_the_user_names_one() {
    assert_eq!(route(&[], phase("plan")).unwrap(), "own own");
    assert_eq!(route(&[], Want { named_effort: Some("low"), ..named("gpt-4o") }).unwrap(), "gpt-4o low");
}

#[test]
fn an_effort_clamps_to_the_nearest_that_the_model_offers() {
    for (efforts, name, expected) in [
        (&["low", "medium", "high"][..], "escalate", "opus high"),
        (&["high", "max"], "plan", "opus high"),
        (&["default", "high", "max"], "orchestrate", "opus high"),
        (&["Low", "Extra High"], "plan", "opus Extra High"),
        (&[], "plan", "opus own"),
    ] {
        assert_eq!(route(&[model("opus", efforts)], phase(name)).unwrap(), expected);
    }
}

#[test]
fn a_rate_limited_model_steps_down_the_list() {
    let offered = offer(&["haiku", "sonnet", "opus"]);
    for down in ["opus", "claude-opus-4-8"] {
        let down = [down.to_owned()];
        let route = resolve(&Table::default(), &Want { offered: &offered, down: &down, ..phase("plan") }).unwrap();
        assert!(route.reasons.contains(&"opus is rate-limited.".to_owned()));
        assert_eq!(brief(route), "sonnet xhigh");
    }
}

#[test]
fn a_forbidden_model_is_refused_however_it_is_named_and_the_refusal_says_how_to_allow_it() {
    let disguised = [Model { name: "Fable 5".into(), ..model("top", &[]) }];
    for (offered, name) in [
        (&offer(&["claude-fable-5"])[..], "FABLE"),
        (&disguised, "top"),
        (&[], "claude-fable-5"),
        (&offer(&["opus"]), "fable"),
    ] {
        let refusal = route(offered, named(name)).unwrap_err();
        assert_eq!(refusal, Refusal::Forbidden { model: name.into() });
        assert!(refusal.to_string().contains("forbidden_models in routing.json"));
    }
}

#[test]
fn a_tier_or_a_phase_cannot_reach_a_forbidden_model_until_the_user_allows_it() {
    let file = json!({ "tiers": { "best": ["fable", "sonnet"] }, "phases": { "judge": { "model": "fable" } } });
    assert_eq!(runs(&table(file.clone()), "plan"), "sonnet xhigh");
    assert_eq!(runs(&table(file.clone()), "judge"), "own xhigh");
    assert_eq!(runs(&layered(file, json!({ "forbidden_models": [] })), "plan"), "fable xhigh");
}

#[test]
fn an_agent_is_moved_off_its_own_model_if_that_is_forbidden() {
    let want = Want { agent: "claude", own_model: Some("claude-fable-5"), ..Want::default() };
    assert_eq!(route(&offer(&["haiku", "fable", "opus"]), want).unwrap(), "opus own");
    assert_eq!(route(&offer(&["default", "fable", "other"]), want).unwrap(), "other own");
    for offered in [offer(&["fable"]), Vec::new()] {
        assert_eq!(route(&offered, want), Err(Refusal::Forbidden { model: "claude-fable-5".into() }));
    }
}

#[test]
fn with_routing_off_phases_choose_nothing_and_the_ban_still_holds() {
    let table = Table::default().after(&Edit::Enabled(false));
    assert_eq!(runs(&table, "plan"), "own own");
    assert!(resolve(&table, &named("fable")).is_err());
    assert_eq!(runs(&table.after(&Edit::Enabled(true)), "plan"), "opus xhigh");
}

#[test]
fn each_step_gives_its_reason() {
    let offered = [model("sonnet", &["low", "high"])];
    let route = resolve(&Table::default(), &Want { offered: &offered, ..phase("plan") }).unwrap();
    let expected = [
        "The phase plan runs on tier best: opus, then sonnet.",
        "opus is not on offer.",
        "claude offers sonnet.",
        "The model's nearest effort to xhigh is high.",
    ];
    assert_eq!(route.reasons, expected);
}
