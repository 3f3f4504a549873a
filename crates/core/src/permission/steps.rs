//! Finds the programs that a command would really run, and the folders that they may run in.

use std::path::{Path, PathBuf};

use super::place::{self, Place};
use super::programs::{PRIVILEGED, READERS, SHELLS, TAKE_A_PATTERN, WRAPPERS};
use super::shell::{self, Clarity, Flow, Joint, Redirect, Simple, Word};
use super::{Danger, danger, listed};

const MOST_STEPS: usize = 200;
const MOST_WORDS: usize = 2000;
const MOST_FOLDERS: usize = 16;
const DEEPEST: usize = 6;

pub(super) struct Steps<'a> {
    pub list: Vec<Step>,
    pub clarity: Clarity,
    pub project: &'a Path,
    /// Where the command starts.
    pub directory: PathBuf,
}

#[derive(Debug, Default)]
pub(super) struct Step {
    pub joint: Joint,
    /// Assignments and wrappers, then the program, then its arguments.
    pub words: Vec<Word>,
    /// The program's index in `words`, which is their length if there is none.
    pub program: usize,
    pub redirects: Vec<Redirect>,
    pub input: Option<Word>,
    /// More than one after a `cd` that may have failed or ended.
    pub folders: Vec<PathBuf>,
    /// Run by another step: a substitution, `sh -c` or `find -exec`.
    pub is_nested: bool,
    /// Its script follows as nested steps.
    pub has_script: bool,
    pub dangers: Vec<Danger>,
}

/// A path that a step names.
pub(super) struct Reach {
    pub path: PathBuf,
    pub place: Place,
}

impl<'a> Steps<'a> {
    pub fn new(command: &str, directory: Option<&Path>, project: &'a Path) -> Self {
        let directory = directory.map_or(project.to_owned(), |it| place::resolve(&it.to_string_lossy(), project));
        let mut steps = Self { list: Vec::new(), clarity: Clarity::Plain, project, directory: directory.clone() };
        steps.add_script(command, vec![directory], 0);
        steps
    }

    /// Each kind once, in order of appearance.
    pub fn dangers(&self) -> Vec<Danger> {
        let unreadable = (self.clarity == Clarity::Unreadable).then_some(Danger::Unknown);
        distinct(self.list.iter().flat_map(|step| step.dangers.iter().copied()).chain(unreadable))
    }

    fn add_script(&mut self, script: &str, folders: Vec<PathBuf>, depth: usize) {
        let (commands, clarity) = shell::parse(script);
        self.clarity = self.clarity.max(clarity);
        self.add_commands(commands, folders, depth);
    }

    fn add_commands(&mut self, commands: Vec<Simple>, mut folders: Vec<PathBuf>, depth: usize) {
        // A `cd` is certain only along the `&&` chain that follows it.
        let (mut visited, mut is_certain) = (folders.clone(), true);
        for command in commands {
            if self.list.len() >= MOST_STEPS
                || depth > DEEPEST
                || command.words.len() > MOST_WORDS
                || visited.len() > MOST_FOLDERS
            {
                self.clarity = Clarity::Unreadable;
                return;
            }
            if matches!(command.joint, Joint::Then | Joint::Or) || !is_certain {
                folders.clone_from(&visited);
            }
            let first_substitution = self.list.len();
            self.add_commands(command.substitutions, folders.clone(), depth + 1);
            let mut step = Step {
                joint: command.joint,
                program: program_index(&command.words),
                words: command.words,
                redirects: command.redirects,
                input: command.input,
                folders: folders.clone(),
                is_nested: depth > 0,
                ..Step::default()
            };
            // `a | cd b` and `a || cd b` may succeed without moving.
            is_certain = true;
            if let Some(target) = step.destination() {
                folders = distinct(folders.iter().map(|folder| place::resolve(target, folder)));
                visited = distinct(folders.iter().cloned().chain(visited));
                is_certain = matches!(step.joint, Joint::Then | Joint::And) && step.program == 0;
            }
            let (earlier, substitutions) = self.list.split_at(first_substitution);
            let piped = earlier.iter().rposition(|it| it.joint != Joint::Pipe).filter(|_| step.joint == Joint::Pipe);
            let sources: Vec<&Step> =
                piped.map_or(&[][..], |start| &earlier[start..]).iter().chain(substitutions).collect();
            let script = step.script();
            step.has_script = script.is_some();
            step.dangers = danger::of_step(&step, &sources, self.project);
            let (found, inner_folders) = (step.found_commands(), step.folders.clone());
            self.list.push(step);
            if let Some(script) = script {
                self.add_script(&script.text, inner_folders.clone(), depth + 1);
            }
            self.add_commands(found, inner_folders, depth + 1);
        }
    }
}

impl Step {
    /// The program without its folder, in lower case, since some file systems ignore case.
    pub fn name(&self) -> String {
        self.words.get(self.program).map(|word| program_name(&word.text)).unwrap_or_default()
    }

    pub fn arguments(&self) -> &[Word] {
        self.words.get(self.program + 1..).unwrap_or_default()
    }

    pub fn is_wrapped_in(&self, programs: &str) -> bool {
        self.words[..self.program].iter().any(|word| listed(programs, &program_name(&word.text)))
    }

    pub fn is_privileged(&self) -> bool {
        self.is_wrapped_in(PRIVILEGED) || listed(PRIVILEGED, &self.name())
    }

    /// The end of a subshell.
    pub fn runs_nothing(&self) -> bool {
        self.words.iter().all(|word| word.text.is_empty() && !word.expands)
    }

    pub fn expands(&self) -> bool {
        let targets = self.redirects.iter().map(|redirect| &redirect.target);
        self.words.iter().chain(targets).chain(&self.input).any(|word| word.expands)
    }

    pub fn writes(&self) -> impl Iterator<Item = &Redirect> {
        self.redirects.iter().filter(|it| it.flow != Flow::Read && !place::is_stream(&it.target.text))
    }

    /// The paths that it names outside the project, or among the settings of git or an agent.
    pub fn reaches(&self, project: &Path) -> Vec<Reach> {
        let name = self.name();
        let only_reads = listed(READERS, &name) && self.program == 0;
        let pattern = self.arguments().iter().position(|word| !word.text.starts_with('-'));
        let names_pattern = self.arguments().iter().any(|it| {
            listed("--file* --regexp* --expression* --from-file", &it.text)
                || is_short_flag(&it.text, 'f')
                || is_short_flag(&it.text, 'e')
        });
        let pattern =
            pattern.filter(|_| listed(TAKE_A_PATTERN, &name) && !names_pattern).map(|at| self.program + 1 + at);
        let is_text = |at: usize| match at.checked_sub(1).filter(|before| *before >= self.program) {
            _ if at == self.program => is_system_program(&self.words[at].text),
            Some(before) => {
                let is_message = name == "git"
                    && listed("-m -am --message", &self.words[before].text)
                    && self.words[at].text.contains(' ');
                Some(at) == pattern || is_message || self.has_script || listed("echo printf", &name)
            }
            None => is_system_program(&self.words[at].text),
        };
        let arguments = (0..self.words.len()).filter(|at| !is_text(*at)).flat_map(|at| paths_in(&self.words[at].text));
        let targets = self.redirects.iter().map(|it| (it.target.text.as_str(), it.flow == Flow::Read));
        let named = arguments.chain(self.destination()).map(|path| (path, only_reads)).chain(targets);
        named
            .filter(|(word, _)| !place::is_stream(word) && (!word.starts_with('$') || word.starts_with("$HOME")))
            .flat_map(|(word, only_reads)| self.folders.iter().map(move |it| (place::resolve(word, it), only_reads)))
            .filter_map(|(path, only_reads)| match place::locate(&path, project) {
                Place::Inside => None,
                // `.*` matches `..` in some shells.
                Place::Protected if only_reads && !path.to_string_lossy().contains(['*', '?', '[']) => None,
                place => Some(Reach { path, place }),
            })
            .collect()
    }

    fn destination(&self) -> Option<&str> {
        let operands: Vec<&Word> = self.arguments().iter().filter(|it| !listed("-L -P -e --", &it.text)).collect();
        match (self.name().as_str(), &operands[..]) {
            ("cd" | "pushd", [target]) if !target.text.starts_with(['-', '+']) => Some(&target.text),
            ("cd", []) => Some("~"),
            ("cd" | "pushd" | "popd", _) => Some("$OLDPWD"),
            _ => None,
        }
    }

    /// Shell code that the step hands to a shell.
    fn script(&self) -> Option<Word> {
        let (name, arguments) = (self.name(), self.arguments());
        let joined = |words: &[Word]| Word {
            text: words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" "),
            expands: words.iter().any(|word| word.expands),
        };
        if name == "eval" {
            return Some(joined(arguments));
        }
        // As in `watch 'a b'` and `env -S 'a b'`.
        if self.program > 0 && self.words.get(self.program).is_some_and(|word| word.text.contains(' ')) {
            return Some(joined(&self.words[self.program..]));
        }
        if !listed(SHELLS, &name) && !listed("su runuser", &name) {
            return None;
        }
        let Some(flag) = arguments.iter().position(|it| is_short_flag(&it.text, 'c') || it.text == "--command") else {
            return self.input.clone();
        };
        let is_option =
            |at: &usize| arguments[*at].text.starts_with(['-', '+']) || listed("-o -O +o +O", &arguments[at - 1].text);
        (flag + 1..arguments.len()).find(|at| !is_option(at)).map(|at| arguments[at].clone())
    }

    /// The commands of `find -exec`.
    fn found_commands(&self) -> Vec<Simple> {
        if self.name() != "find" {
            return Vec::new();
        }
        let clauses = self.arguments().split(|word| word.text == ";" || word.text == "+");
        let commands = clauses.filter_map(|it| {
            it.iter()
                .position(|word| listed("-exec* -ok*", &word.text) && word.text != "-executable")
                .map(|at| &it[at + 1..])
        });
        commands.map(|words| Simple { words: words.to_vec(), ..Simple::default() }).collect()
    }
}

pub(super) fn program_name(word: &str) -> String {
    word.rsplit('/').next().unwrap_or(word).trim_start_matches('=').to_lowercase()
}

pub(super) fn is_system_program(word: &str) -> bool {
    word.rsplit_once('/')
        .is_some_and(|(folder, _)| listed("/bin /sbin /usr/bin /usr/sbin /usr/local/bin /opt/homebrew/bin", folder))
}

/// Whether `word` is `-x`, alone or in a cluster such as `-xyz`.
pub(super) fn is_short_flag(word: &str, letter: char) -> bool {
    word.strip_prefix('-')
        .is_some_and(|rest| rest.chars().take_while(char::is_ascii_alphanumeric).any(|it| it == letter))
}

pub(super) fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}

fn program_index(words: &[Word]) -> usize {
    let is_assignment = |word: &Word| {
        word.text.split_once('=').is_some_and(|(name, _)| {
            !name.is_empty() && name.chars().all(|letter| letter.is_ascii_alphanumeric() || "_+[]".contains(letter))
        })
    };
    let mut at = 0;
    loop {
        at += words[at..].iter().take_while(|word| is_assignment(word)).count();
        let name = words.get(at).map(|word| program_name(&word.text)).unwrap_or_default();
        let Some(wrapper) = WRAPPERS.iter().find(|wrapper| listed(wrapper.names, &name)) else { return at };
        let mut next = at + 1;
        while let Some(flag) =
            words.get(next).map(|word| &word.text).filter(|it| it.starts_with('-') && !it.contains(' '))
        {
            if name == "command" && listed("-v -V", flag) {
                return at;
            }
            let ends_cluster =
                flag.len() == 3 && flag.get(2..).is_some_and(|last| listed(wrapper.valued, &format!("-{last}")));
            next += if listed(wrapper.valued, flag) || ends_cluster { 2 } else { 1 };
        }
        if next + wrapper.operands >= words.len() {
            return at;
        }
        at = next + wrapper.operands;
    }
}

/// The word, or for an option the value that may be joined to it: `--out=x`, `-ox`, `of=x`, `@x`.
fn paths_in(word: &str) -> Vec<&str> {
    if word.contains("://") && !word.starts_with(['/', '.', '~']) {
        return word.strip_prefix("file://").into_iter().collect();
    }
    let mut paths = vec![word.trim_start_matches('@')];
    paths.extend(word.split_once('=').map(|(_, value)| value.trim_start_matches('@')));
    if let Some(cluster) = word.strip_prefix('-').filter(|rest| !rest.starts_with('-')) {
        let letters = cluster.chars().take(8).take_while(char::is_ascii_alphabetic).count();
        paths.extend((1..=letters).map(|at| &cluster[at..]));
    }
    paths
}
