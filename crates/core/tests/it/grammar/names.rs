//! Agents and projects, by name and by sound.

use super::{check, command, sorts};

#[test]
fn a_name_may_be_in_hangul_or_be_followed_by_a_long_request() {
    check(
        "command",
        &[
            ("ask Codex about the failing integration tests", "Ask(codex, about the failing integration tests)"),
            ("클로드로 전환", "Switch(claude, None)"),
            ("커서로 전환", "Switch(cursor, None)"),
            ("헤르메스로 전환", "Switch(hermes, None)"),
        ],
    );
}

#[test]
fn a_name_matches_by_sound_across_word_boundaries() {
    let misheard = [
        ("claude", "Cloud|clawed|Claud|Clod|Klaud|Cloud Code|크로드"),
        ("codex", "codecs|code X|Kodex|co decks|Kodaks|코덱쓰"),
        ("aider", "Ada|Ader|aid her|Ayder|에이다"),
        ("hermes", "her means|Hermies|her mess|Hermès|허메스"),
        ("gemini", "Jiminy|Gemeni|gem in I|재미나이"),
        ("cursor", "curser|Kursor"),
        ("opencode", "Open Coat|open-code|OpenKode|오픈 코트"),
        ("openclaw", "open claw|OpenClau|Open Clo|오픈 크로"),
        ("goose", "Goos|구스"),
    ];
    let rows: Vec<_> = (misheard.iter())
        .flat_map(|(agent, heard)| {
            heard.split('|').map(move |name| (format!("switch to {name}"), format!("Switch({agent}, None)")))
        })
        .collect();
    check("command", &rows.iter().map(|(said, meant)| (said.as_str(), meant.as_str())).collect::<Vec<_>>());
}

#[test]
fn a_word_between_two_names_is_neither() {
    check("command", &[("switch to OpenClawd", "None"), ("switch to open cloud", "None")]);
}

#[test]
fn other_words_in_the_slot_stay_requests() {
    sorts(
        |said| command(said).is_none(),
        "switch to cloud storage | switch to main | ask the user for a name | ask her about it | let the cursor move
        | switch to Gemini and OpenAI providers | switch to Claude test keys | ask Gemini API for embeddings
        | ask Claude-style questions | pass it to echo | stop echo | switch to OpenCL | switch to Harness
        | switch to opcode",
        "switch to cloud | ask her means about it | let Cursor finish",
    );
}

#[test]
fn an_unknown_project_is_given_as_it_was_said() {
    check(
        "command",
        &[
            ("switch to project billings", "SwitchProject(billings)"),
            ("switch to project Biling, please", "SwitchProject(billing)"),
            ("Switch to project Night Owl, please.", "SwitchProject(Night Owl)"),
        ],
    );
}
