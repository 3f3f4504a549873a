//! Who takes each seat, on which model, and what they are shown.

use sayso_core::room::Setup;
use sayso_core::routing::{Edit, RowKey, Scope};

use super::{DEVELOPING, VERIFYING, ready, team};
use crate::room::dialogue::play;
use crate::room::stage::{TEXT, setup};

fn only(agent: &str) -> Setup {
    let mut setup = Setup { default_agent: agent.into(), ..setup(TEXT) };
    setup.surroundings.agents.iter_mut().for_each(|profile| profile.installed = profile.name == agent);
    setup
}

#[test]
fn claude_verifies_whoever_developed_and_a_user_without_it_is_told() {
    let codex = || Setup { default_agent: "codex".into(), ..setup(TEXT) };
    play(&mut ready(codex()), &format!("{DEVELOPING}\n= prompt codex:\n< answers Done.\n= prompt claude (read-only)"));
    let alone = "= open codex Fresh\n= say Claude isn't available\n= prompt codex (read-only): You are the verifier";
    play(&mut ready(only("codex")), &format!("{VERIFYING}\n{alone}"));
    play(&mut ready(codex()), &format!("{VERIFYING}\n< fails SignedOut\n{alone}"));
    play(
        &mut ready(codex()),
        &format!("{VERIFYING}\n< fails RateLimited\n= board sayso * ending: unverified\n! prompt"),
    );
}

#[test]
fn an_agent_with_no_read_only_mode_is_refused_every_write_and_caught_if_it_makes_one() {
    let mut stage = ready(only("hermes"));
    play(
        &mut stage,
        "> /team add it\n= say Hermes has no read-only mode\n< asks-to-edit a.rs\n= deny a.rs\n! question",
    );
    play(&mut stage, "< answers A design.\n< answers Done.\n< answers PASS\n= board sayso * ending: passed");
    play(&mut stage, VERIFYING);
    stage.host.tree.diff = Some("+the verifier's own fix\n".into());
    play(&mut stage, "< answers PASS\n= board sayso * ending: unverified\n! board verifier * pass");
}

#[test]
fn an_agent_with_no_history_is_given_the_board_again() {
    let script =
        format!("{VERIFYING}\n< answers FAIL\n= recap aider: You are the developer…it logs out\n= prompt aider");
    play(&mut ready(only("aider")), &script);
}

#[test]
fn outside_git_the_verifier_is_told_which_files_to_read() {
    let mut stage = ready(setup(TEXT));
    stage.host.tree.diff = None;
    play(&mut stage, "> /team add it\n< answers A design.\n< edits a.rs\n< answers Done.\n= say I can't take a diff");
    play(&mut stage, "= prompt claude (read-only): …No diff could be taken…a.rs");
}

#[test]
fn the_developers_model_is_the_named_one_then_its_rows_then_the_complexitys() {
    let framed = "< answers A design.";
    team(&format!("> /team fix the typo\n! model\n{framed}\n= model haiku"));
    team(&format!("> /team use opus to fix the typo\n{framed}\n= model opus\n< answers Done.\n= model sonnet xhigh"));
    let mut stage = ready(setup(TEXT));
    for (name, to) in [("developer", "reflect"), ("verifier", "escalate")] {
        let change = Edit::Change { row: RowKey::specialist(name), to: to.into(), scope: Scope::Everywhere };
        stage.host.table = stage.host.table.after(&change);
    }
    stage.reload_routing();
    play(&mut stage, &format!("> /team fix the typo\n{framed}\n= model opus high\n< answers Done.\n= model opus max"));
}
