//! Finds the programs that a command would really run, and the folders that they may run in.

use std::path::{Path, PathBuf};

use super::place;
use super::programs::{FIND_ACTIONS, PRIVILEGED, SHELLS, WRAPPERS};
use super::shell::{self, Clarity, Flow, Joint, KEYWORDS, Redirect, Simple, Word};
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
        let (mut visited, mut moved_after) = (folders.clone(), None);
        for command in commands {
            if self.list.len() >= MOST_STEPS
                || depth > DEEPEST
                || command.words.len() > MOST_WORDS
                || visited.len() > MOST_FOLDERS
            {
                self.clarity = Clarity::Unreadable;
                return;
            }
            // `a || cd b`, `a | cd b` and `cd b | a` may succeed without moving.
            let is_certain = match moved_after.take() {
                Some(joint) => matches!(joint, Joint::Then | Joint::And) && command.joint == Joint::And,
                None => matches!(command.joint, Joint::And | Joint::Pipe),
            };
            if !is_certain {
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
            if let Some(target) = step.destination() {
                folders = distinct(folders.iter().map(|folder| place::resolve(target, folder)));
                visited = distinct(folders.iter().cloned().chain(visited));
                moved_after = Some(step.joint);
            }
            let (earlier, substitutions) = self.list.split_at(first_substitution);
            let piped = earlier.iter().rposition(|it| it.joint != Joint::Pipe).filter(|_| step.joint == Joint::Pipe);
            let sources: Vec<&Step> =
                piped.map_or(&[][..], |start| &earlier[start..]).iter().chain(substitutions).collect();
            let script = step.script();
            step.has_script = script.is_some();
            step.dangers = danger::of_step(&step, &sources, self.project);
            if script.as_ref().is_some_and(|script| script.expands) && step.dangers.is_empty() {
                step.dangers.push(Danger::Unknown);
            }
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

    /// The end of a subshell, or only a redirection.
    pub fn runs_nothing(&self) -> bool {
        self.words.is_empty()
    }

    pub fn expands(&self) -> bool {
        let targets = self.redirects.iter().map(|redirect| &redirect.target);
        self.words.iter().chain(targets).chain(&self.input).any(|word| word.expands)
    }

    pub fn writes(&self) -> impl Iterator<Item = &Redirect> {
        self.redirects.iter().filter(|it| it.flow != Flow::Read && !place::is_stream(&it.target.text))
    }

    /// Where a `cd` goes.
    pub fn destination(&self) -> Option<&str> {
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
        // As in `watch 'a b'` and `env -S'a b'`.
        if self.program > 0 && self.words.get(self.program).is_some_and(|word| word.text.contains(' ')) {
            let Word { text, expands } = joined(&self.words[self.program..]);
            return Some(Word {
                text: text.trim_start_matches("-S").trim_start_matches("--split-string=").to_owned(),
                expands,
            });
        }
        let is_command_flag = |word: &Word| is_short_flag(&word.text, 'c') || word.text == "--command";
        if listed("su runuser", &name) {
            return arguments.iter().skip_while(|word| !is_command_flag(word)).nth(1).cloned();
        }
        let is_option = |at: &usize| {
            let follows_valued = *at > 0
                && arguments[at - 1].text.starts_with(['-', '+'])
                && arguments[at - 1].text.ends_with(['o', 'O']);
            arguments[*at].text.starts_with(['-', '+']) || follows_valued
        };
        let (options, operands) = arguments.split_at((0..arguments.len()).take_while(is_option).count());
        match operands.first() {
            _ if !listed(SHELLS, &name) => None,
            Some(script) => options.iter().any(is_command_flag).then(|| script.clone()),
            None => self.input.clone(),
        }
    }

    /// The commands of `find -exec`.
    fn found_commands(&self) -> Vec<Simple> {
        if self.name() != "find" {
            return Vec::new();
        }
        let clauses = self.arguments().split(|word| word.text == ";" || word.text == "+");
        let commands = clauses
            .filter_map(|it| it.iter().position(|word| listed(FIND_ACTIONS, &word.text)).map(|at| &it[at + 1..]));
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
        at += words[at..].iter().take_while(|word| is_assignment(word) || listed(KEYWORDS, &word.text)).count();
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
