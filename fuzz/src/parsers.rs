//! The parsers that can be called by themselves, and what must hold of their results.

use std::path::Path;
use std::sync::LazyLock;

use sayso_core::agent::{Abilities, Action, Profile};
use sayso_core::grammar::{Cast, KnownTask, Names, Scene, TaskScene, Terms};
use sayso_core::language::Language;
use sayso_core::memory::{self, RequestId, TaskId};
use sayso_core::routing::{self, Document, Table};
use sayso_core::speakable::{self, Pronunciations, Speakable};
use sayso_core::specialist::{self, Fields, Kind, Origin};
use sayso_core::team::{self, Delivery, Patch};
use sayso_core::{env_file, grammar, outside, permission, plan, plugin, secrets};

use crate::{command, markup, split};

pub static AGENTS: LazyLock<Vec<Profile>> = LazyLock::new(|| {
    let abilities = Abilities { steer: true, hears_refusal: true, read_only: true, asks_first: true, remembers: true };
    let agent = |(label, korean): (&str, &str)| Profile {
        name: label.to_lowercase(),
        label: label.into(),
        aliases: vec![korean.into()],
        installed: true,
        abilities,
        ..Profile::default()
    };
    [("Claude", "클로드"), ("Codex", "코덱스")].map(agent).into()
});

/// Either, by the text's length, which halves the cost of an input.
pub fn language_for(text: &str) -> Language {
    if text.len().is_multiple_of(2) { Language::English } else { Language::Korean }
}

pub fn utterance(text: &str) {
    thread_local!(static CAST: Cast = Cast::new(&specialist::built_in(), &["review"], ["opus"]));
    grammar::command(text, &Names { agents: &AGENTS, projects: &["shop".into()], voices: &[] });
    CAST.with(|cast| (grammar::dispatch(text, cast), grammar::dispatch_reply(text, cast)));
    grammar::kind_of(text, true);
    grammar::strip_wake_word(text, &["sayso".into()]);
    memory::brief(text);
}

pub fn answer(text: &str) {
    let terms = Terms { verbs: vec![vec!["push".into()]], objects: vec!["origin".into(), "main".into()] };
    grammar::reply(text, &["red", "green"]);
    grammar::restating(text, &terms);
    grammar::query(text, &terms);
    grammar::plan_command(text);
    grammar::review_command(text);
    grammar::split_dictation(text);
    let (heard, spoken) = text.split_once('\n').unwrap_or((text, "Claude wants to push to origin. Allow it?"));
    grammar::is_echo(heard, spoken);
}

pub fn own_words(text: &str) {
    let names = Names { agents: &AGENTS, projects: &[], voices: &[] };
    let has = |bit: usize| text.len() >> bit & 1 == 0;
    let queue = [(RequestId(1), "fix the login test"), (RequestId(2), "문서 고쳐줘")];
    let scene =
        Scene { is_working: has(0), is_speaking: has(1), is_asking: !has(2), is_mid_request: !has(3), queue: &queue };
    grammar::own_command(text, &names, &scene);
    grammar::alarm(text, &names);
    grammar::forbids_stopping(text, &names);
}

pub fn task_words(text: &str) {
    let known =
        |(id, name, title): (u64, &str, &str)| KnownTask { id: TaskId(id), name: name.into(), title: title.into() };
    let tasks = [(1, "docs", "update the docs"), (2, "login", "fix the login test"), (3, "문서", "문서 고쳐줘")];
    let scene = TaskScene {
        tasks: tasks.map(known).into(),
        it: Some(TaskId(1)),
        agents: vec![(TaskId::MAIN, "claude".into()), (TaskId(2), "codex".into())],
        is_working: true,
        ..TaskScene::default()
    };
    grammar::task_command(text, &AGENTS, &scene);
    grammar::task_spoken_of(text, &AGENTS, &scene);
    let name = grammar::task_name(text, &["docs".into()]);
    assert!(name != "docs" && !name.is_empty() && name.chars().all(char::is_alphabetic), "a branch is named {name:?}");
}

pub fn shell_command(text: &str) {
    let (action, project) = (Action::Command { command: text.to_owned(), directory: None }, Path::new("/shop"));
    let workspace = permission::Workspace { root: project, disk: &permission::NoFiles };
    let assessed = permission::assess(&action, workspace, "Codex", language_for(text));
    let is_covered = permission::covers(&assessed.rules, &action, workspace);
    assert!(!(assessed.destructive && is_covered), "a rule covers a destructive command");
    permission::summary(&action, project);
    speakable::verbatim(text, language_for(text));
}

pub fn reply(text: &str) {
    let mut stream = Speakable::new(language_for(text));
    let mut spoken: Vec<_> = text.split_inclusive(['e', ' ', '`']).flat_map(|piece| stream.push(piece)).collect();
    spoken.extend(stream.finish());
    assert!(!spoken.concat().contains('\x1b'), "an escape would be spoken");
    speakable::left_out(text);
    plan::parse(text);
    plan::without_blocks(text);
}

pub fn sentence_aloud(text: &str) {
    let own: Pronunciations = [("Qt", "cute"), ("Acme DB", "애크미")].into_iter().collect();
    for language in [Language::English, Language::Korean] {
        let said = speakable::aloud(text, language, &own);
        assert!(!said.contains(|letter: char| letter.is_control() || letter.is_ascii_digit()), "a voice gets {said:?}");
    }
    speakable::spelled(text, language_for(text));
}

pub fn routing_file(text: &str) {
    routing::repo_key(text);
    let Ok(document) = Document::parse(text) else { return };
    if let Ok(written) = document.to_text() {
        Document::parse(&written).expect("what was written cannot be read");
    }
    routing::show(&Table::new(document, Some("example.com/shop".into()), Default::default()));
}

pub fn specialist_file(text: &str) {
    let _ = Fields::of_markdown(text).into_specialist("file", Kind::Specialist, Origin::BuiltIn);
    specialist::parse_draft(text);
}

pub fn secret(text: &str) {
    secrets::redact(text);
    outside::fit_to_send(text);
    env_file::assignments(text).for_each(drop);
}

pub fn team_reply(text: &str) {
    team::reply::passes(text);
    team::reply::question(text);
    team::reply::check_command(text);
    let Ok(patch) = Patch::parse(&Delivery::read(text).patch) else { return };
    let is_inside = |path: &&str| path.split('/').all(|part| !matches!(part, "" | ".." | ".git"));
    assert!(patch.paths().iter().all(is_inside), "a path leaves the project");
    assert_eq!(Patch::parse(&patch.to_string()), Ok(patch), "git would be given another patch than was judged");
}

pub fn tool_output(text: &str) {
    permission::reports_failure(text);
    speakable::error_lines(text);
    plugin::users_words(text);
}

pub fn discord_text(text: &str) {
    command::in_message(text);
    markup::brief(text, 20);
    assert_eq!(markup::block("sh", text).matches("```").count(), 2, "the text gets out of its block");
    // Few inputs are long enough to be split as they are.
    for part in split::split(&text.repeat(2 * split::MAX_MESSAGE / (text.len() + 1) + 1)) {
        assert!(
            markup::length(&part) <= split::MAX_MESSAGE && !part.trim().is_empty(),
            "Discord would refuse {part:?}"
        );
    }
}
