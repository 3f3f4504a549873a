//! Every test has a home of its own, and reads nothing from the environment's.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;

use sayso_core::specialist::{Fit, Kind, Lesson, Origin, Specialist, parse_draft};
use sayso_speech::Models;
use tempfile::TempDir;

use super::vectors::VectorCache;
use super::word_pieces::WordPieces;
use super::{Loaded, Matcher, Places, save};
use crate::disk::home::Home;

const BUILT_IN: usize = 8;

struct Machine(TempDir);

impl Machine {
    fn with(files: &[(&str, &str)]) -> Self {
        let machine = Self(TempDir::new().unwrap());
        machine.write("project/.git/HEAD", "");
        files.iter().for_each(|(path, text)| machine.write(path, text));
        machine
    }

    fn path(&self, path: &str) -> PathBuf {
        let path = self.0.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(path), bytes).unwrap();
    }

    fn link(&self, link: &str, target: &str) {
        symlink(self.path(target), self.path(link)).unwrap();
    }

    fn load_in(&self, project: &str) -> Loaded {
        Places::new(self.path("sayso/specialists"), Some(&self.path("user")), |_| None, &self.path(project)).load()
    }

    fn load(&self) -> Loaded {
        self.load_in("project")
    }
}

fn agent(name: &str) -> String {
    format!("---\nname: {name}\ndescription: Does {name} work.\nmodel: opus\n---\nBe {name}.\n")
}

fn added(loaded: &Loaded) -> Vec<&str> {
    loaded.specialists[BUILT_IN..].iter().map(|one| one.name.as_str()).collect()
}

fn named<'a>(loaded: &'a Loaded, name: &str) -> &'a Specialist {
    loaded.specialists.iter().find(|one| one.name == name).unwrap()
}

#[test]
fn each_tools_format_is_read() {
    let codex =
        "name = 'c'\ndescription = 'C.'\nmodel_reasoning_effort = 'high'\ndeveloper_instructions = '''\nBe c.'''";
    let manifest = "name,displayName,title,role\nm,Mary,R&amp;D lead,\"Plans, then asks\"\n";
    let loaded = Machine::with(&[
        ("sayso/specialists/plain.md", "Just a prompt."),
        ("sayso/specialists/README.md", "Not an agent."),
        ("user/.claude/agents/deep/x.md", &agent("a")),
        ("user/.claude/agents/notes.md", "Not an agent."),
        ("user/.claude/skills/deploy/SKILL.md", "---\ndescription: Ships.\n---\nShip it."),
        ("user/.claude/skills/deploy/references/SKILL.md", &agent("inner")),
        ("user/.codex/agents/c.toml", codex),
        ("user/.gemini/agents/g.md", &agent("g")),
        ("user/.config/opencode/agents/team/o.md", "---\ndescription: O.\nmode: subagent\n---\nBe o."),
        ("project/.agents/skills/s/SKILL.md", &agent("s")),
        ("project/_byan/_config/agent-manifest.csv", manifest),
        ("project/src/main.rs", ""),
    ])
    .load_in("project/src");
    assert_eq!(
        (added(&loaded), &loaded.problems),
        (vec!["plain", "a", "deploy", "c", "g", "team/o", "s", "m"], &vec![])
    );
    assert_eq!((named(&loaded, "deploy").kind, named(&loaded, "s").origin), (Kind::Skill, Origin::Project));
    assert_eq!((&*named(&loaded, "c").prompt, named(&loaded, "c").effort.as_deref()), ("Be c.", Some("high")));
    assert_eq!(named(&loaded, "m").description, "R&D lead. Plans, then asks");
}

#[test]
fn files_are_read_as_windows_and_spreadsheets_save_them() {
    let machine =
        Machine::with(&[("sayso/specialists/m.csv", "\u{feff}Agents;\r\n\r\nName;Title\r\n;\r\nm;Café, bar\r\n")]);
    let text = format!("\u{feff}{}", agent("검토").replace('\n', "\r\n"));
    machine.write("sayso/specialists/w.md", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let loaded = machine.load();
    assert_eq!((added(&loaded), &loaded.problems), (vec!["m", "검토"], &vec![]));
    assert_eq!((&*named(&loaded, "m").description, &*named(&loaded, "검토").prompt), ("Café, bar", "Be 검토."));
}

#[test]
fn a_bad_file_costs_only_itself() {
    let machine = Machine::with(&[
        ("sayso/specialists/empty.md", ""),
        ("sayso/specialists/huge.md", &"x".repeat(300_000)),
        ("sayso/specialists/broken.toml", "name = 'a'\nmodel ="),
        ("sayso/specialists/prices.csv", "item,price"),
        ("sayso/specialists/good.md", &agent("good")),
        ("sayso/specialists/twin.md", &agent("good")),
    ]);
    machine.write("sayso/specialists/latin.md", b"caf\xe9");
    machine.link("sayso/specialists/loop", "sayso/specialists");
    machine.link("sayso/specialists/dangling.md", "nowhere");
    assert!(
        std::process::Command::new("mkfifo").arg(machine.path("sayso/specialists/pipe.md")).status().unwrap().success()
    );
    let loaded = machine.load();
    assert_eq!(added(&loaded), ["good"]);
    for file in
        ["empty.md", "huge.md", "broken.toml: skipped: line 2", "prices", "twin", "latin", "loop", "dangling", "pipe"]
    {
        assert_eq!(loaded.problems.iter().filter(|problem| problem.contains(file)).count(), 1, "{file}: {loaded:?}");
    }
}

#[test]
fn a_roster_has_a_limit() {
    let rows: String = (0..1200).map(|number| format!("a{number},Title\n")).collect();
    let loaded = Machine::with(&[("sayso/specialists/m.csv", &format!("name,title\n{rows}"))]).load();
    assert_eq!((loaded.specialists.len(), loaded.problems.len()), (1000, 51));
}

#[test]
fn a_project_offers_a_prompt_and_takes_nobodys_name() {
    let loaded = Machine::with(&[
        ("user/.claude/agents/tester.md", &agent("tester")),
        ("user/.claude/agents/mine.md", &agent("mine")),
        ("project/.claude/agents/mine.md", &agent("Mine")),
        ("project/.claude/agents/reviewer.md", &agent("reviewer")),
    ])
    .load();
    assert_eq!(added(&loaded), ["mine", "project-Mine", "project-reviewer"]);
    let facts = |name| (named(&loaded, name).origin, named(&loaded, name).model.as_deref());
    assert_eq!(facts("tester"), (Origin::User, Some("opus")));
    assert_eq!(facts("reviewer"), (Origin::BuiltIn, None));
    assert_eq!(facts("project-reviewer"), (Origin::Project, None));
    assert!(loaded.problems[1].ends_with("this project's is called project-reviewer"), "{:?}", loaded.problems);
}

#[test]
fn only_the_users_own_links_may_lead_anywhere() {
    let machine = Machine::with(&[
        ("outside/agents/secret.md", &agent("secret")),
        ("dotfiles/linked.md", &agent("linked")),
        ("project/docs/inside.md", &agent("inside")),
    ]);
    machine.link("user/.claude/agents", "dotfiles");
    machine.link("project/.claude/agents/inside.md", "project/docs/inside.md");
    machine.link("project/.claude/agents/file.md", "outside/agents/secret.md");
    machine.link("project/.claude/agents/folder", "outside");
    machine.link("project/.claude/skills/s/SKILL.md", "outside/agents/secret.md");
    machine.link("project/.gemini", "outside");
    let loaded = machine.load();
    assert_eq!(added(&loaded), ["linked", "inside"]);
    assert_eq!(loaded.problems.iter().filter(|problem| problem.contains("leads out of the project")).count(), 4);
}

#[test]
fn working_in_the_home_folder_reads_its_files_once() {
    let loaded = Machine::with(&[("user/.claude/agents/a.md", &agent("a"))]).load_in("user");
    assert_eq!((added(&loaded), named(&loaded, "a").origin, &loaded.problems), (vec!["a"], Origin::User, &vec![]));
}

#[test]
fn a_saved_specialist_loads_and_is_never_overwritten() {
    let machine = Machine::with(&[]);
    let (home, draft) = (Home::at(machine.path("sayso")), parse_draft(&agent("chef")).unwrap());
    let path = save(&home, &draft).unwrap();
    let other = Specialist { prompt: "Another.".into(), ..draft.clone() };
    assert!(save(&home, &other).unwrap_err().to_string().contains("already there"));
    assert!(save(&home, &Specialist { name: "../chef".into(), ..other }).is_err());
    assert_eq!(named(&machine.load(), "chef"), &Specialist { path: Some(path), ..draft });
}

#[test]
#[ignore = "needs a collection of specialists"]
fn a_real_collection_loads_whole() {
    let roster = PathBuf::from(std::env::var_os("SAYSO_TEST_ROSTER").expect("set SAYSO_TEST_ROSTER to its folder"));
    let loaded = Places::only(roster).load();
    let own = loaded.specialists.iter().filter(|one| one.origin == Origin::User);
    let whole = own.filter(|one| one.description.len() > 50 && one.prompt.len() > one.description.len());
    assert_eq!((whole.count(), loaded.problems), (158, vec![]));
}

#[test]
fn words_are_cut_into_the_longest_known_pieces() {
    let pieces = WordPieces::new("[UNK]\n[CLS]\n[SEP]\nre\nread\n##me\n##ad\n.\ncafe").unwrap();
    assert_eq!(pieces.encode("README. Café 한글", 9), [1, 4, 5, 7, 8, 0, 2]);
    assert_eq!(pieces.encode("README. Café", 1), [1, 4, 2]);
}

fn with_a_vet() -> Vec<Specialist> {
    let vet = "---\nname: vet\ndescription: Treats sick animals and pets.\n---\nCare for them.";
    Machine::with(&[("sayso/specialists/vet.md", vet)]).load().specialists
}

#[test]
fn the_real_model_matches_a_task_that_shares_no_word() {
    let models = Models::new(std::env::var_os("SAYSO_MODELS").map(PathBuf::from), |_| {}).unwrap();
    let (roster, task) = (with_a_vet(), "the kitten has a fever");
    assert_ne!(Matcher::lexical(&roster, Vec::new()).rank(task).candidates[0].name, "vet");
    let mut matcher = Matcher::start(&models, &roster, Vec::new());
    matcher.wait_until_warm();
    assert_eq!((matcher.trouble(), &*matcher.rank(task).candidates[0].name), (None, "vet"));
    assert_eq!(matcher.rank("review my last commit").candidates[0].name, "reviewer");
    assert_eq!(matcher.rank("who painted the Sistine Chapel").fit, Fit::None);
    assert!(VectorCache::open(&models).get(&sayso_core::specialist::summary(&roster[BUILT_IN])).is_some());
    matcher.teach(Lesson { task: task.into(), specialist: "debugger".into() });
    assert_eq!(matcher.rank(task).candidates[0].name, "debugger");
}

#[test]
fn a_damaged_model_leaves_words_to_match_by() {
    let machine = Machine::with(&[
        ("models/Xenova/all-MiniLM-L6-v2/vocab.txt", "[UNK]\n[CLS]\n[SEP]"),
        ("models/Xenova/all-MiniLM-L6-v2/onnx/model_quantized.onnx", "not a model"),
    ]);
    let (models, roster) = (Models::new(Some(machine.path("models")), |_| {}).unwrap(), with_a_vet());
    let matcher = Matcher::start(&models, &roster, Vec::new());
    matcher.wait_until_warm();
    assert!(matcher.trouble().unwrap().contains("damaged"));
    assert_eq!(matcher.rank("ask about sick animals and pets").candidates[0].name, "vet");
}
