//! What utterances are taken to mean.

mod corpus;
mod dispatch;
mod hostile;
mod manual;
mod names;
mod own_words;
mod replies;
mod talk;
mod tasks;
mod whole_utterances;

use sayso_core::agent::Profile;
use sayso_core::grammar::{self, Command, Names, Terms};
use sayso_core::language::Language;
use sayso_core::voices::VoiceName;

const AGENTS: [(&str, &str, &str, &[&str]); 10] = [
    ("claude", "Claude", "클로드", &["claude code"]),
    ("codex", "Codex", "코덱스", &[]),
    ("gemini", "Gemini", "제미나이", &["gemini cli", "제미니"]),
    ("opencode", "OpenCode", "오픈코드", &["open code"]),
    ("openclaw", "OpenClaw", "오픈클로", &["open claw"]),
    ("aider", "Aider", "에이더", &[]),
    ("cursor", "Cursor", "커서", &["cursor cli", "cursor agent"]),
    ("hermes", "Hermes", "헤르메스", &["허미스"]),
    ("echo", "Echo", "에코", &[]),
    ("goose", "Goose", "Goose", &[]),
];

const VOICES: [(&str, [&str; 2]); 4] = [
    ("edge", ["edge tts", "엣지"]),
    ("supertonic", ["super tonic", "슈퍼토닉"]),
    ("speechswift", ["cosyvoice", "코지보이스"]),
    ("en_US-john-medium", ["john", "존"]),
];

fn command(utterance: &str) -> Option<Command> {
    with_names(|names| grammar::command(utterance, names))
}

fn with_names<T>(read: impl FnOnce(&Names) -> T) -> T {
    let agents = AGENTS.map(|(name, label, korean, aliases)| Profile {
        name: name.into(),
        label: label.into(),
        local_labels: [(Language::Korean, korean.into())].into(),
        aliases: aliases.iter().map(|&alias| alias.into()).collect(),
        ..Profile::default()
    });
    let projects = ["web-shop", "billing", "블로그"].map(String::from);
    let voices = VOICES.map(|(name, aliases)| VoiceName { name: name.into(), aliases: aliases.map(Into::into).into() });
    read(&Names { agents: &agents, projects: &projects, voices: &voices })
}

/// What one of the readers makes of an utterance, in short: `Ask(codex, review it)`, or `None`.
/// `reply` may be followed by options, as in `reply:Redis/SQLite`.
fn meaning(reader: &str, utterance: &str) -> String {
    let debug = match reader.split_once(':').unwrap_or((reader, "")) {
        ("command", _) => command(utterance).map(|command| format!("{command:?}")),
        ("own", scene) => own_words::read(scene, utterance).map(|command| format!("{command:?}")),
        ("alarm", _) => with_names(|names| grammar::alarm(utterance, names)).map(|alarm| format!("{alarm:?}")),
        ("restating", _) => {
            let push = Terms { verbs: vec![vec!["push".into()]], objects: vec!["origin".into(), "main".into()] };
            Some(format!("{:?}", grammar::restating(utterance, &push)))
        }
        ("task", _) => tasks::read(utterance),
        ("query", _) => grammar::query(utterance, &Terms::default()).map(|query| format!("{query:?}")),
        ("review", _) => grammar::review_command(utterance).map(|command| format!("{command:?}")),
        ("dictation", _) => grammar::dictation_command(utterance).map(|command| format!("{command:?}")),
        ("plan", _) => grammar::plan_command(utterance).map(|command| format!("{command:?}")),
        ("dispatch", _) => dispatch::read(utterance).map(|command| format!("{command:?}")),
        ("choice", _) => dispatch::read_reply(utterance).map(|reply| format!("{reply:?}")),
        ("kind", _) => Some(format!("{:?}", grammar::kind_of(utterance, true))),
        ("reply", options) => {
            Some(format!("{:?}", grammar::reply(utterance, &options.split_terminator('/').collect::<Vec<_>>())))
        }
        _ => panic!("no reader called {reader}"),
    };
    let short = debug.unwrap_or("None".into()).replace(" { ", "(").replace(" }", ")");
    let noise = [
        "agent: ",
        "request: ",
        "name: ",
        "topic: ",
        "word: ",
        "text: ",
        "place: ",
        "step: ",
        "specialist: ",
        "task: ",
        "model: ",
        "effort: ",
        "phase: ",
        "gender: ",
        "\"",
    ];
    noise.into_iter().fold(short, |text, noise| text.replace(noise, ""))
}

#[track_caller]
fn check(reader: &str, rows: &[(&str, &str)]) {
    let wrong = rows
        .iter()
        .map(|(said, meant)| (said, meaning(reader, said), meant))
        .filter(|(_, taken, meant)| taken != *meant);
    let wrong: Vec<_> = wrong.map(|(said, taken, meant)| format!("{said}: {taken}, not {meant}")).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// Checks a test of utterances against those that pass it and those that do not, each list parted by `|`.
#[track_caller]
fn sorts(test: impl Fn(&str) -> bool, passing: &str, failing: &str) {
    let wrong = |list: &str, expected| {
        list.split('|').map(str::trim).filter(|said| test(said) != expected).map(String::from).collect()
    };
    let (missed, taken): (Vec<_>, Vec<_>) = (wrong(passing, true), wrong(failing, false));
    assert!(missed.is_empty() && taken.is_empty(), "missed {missed:?}, wrongly took {taken:?}");
}
