//! Finds the programs that a command would really run, the folders that they may run in, and what each would do.

use std::path::{Path, PathBuf};

use super::call::Call;
use super::disk::{Disk, Entry, PredictedDisk};
use super::known::Kind;
use super::launch::Launch;
use super::nested::{self, NestedCommand, Site};
use super::place::{self, ELSEWHERE, Workspace};
use super::programs::{FIND_ACTIONS, PRIVILEGED, SHELLS, VERSION_MANAGERS, is_flag, is_system_program, program_name};
use super::shell::{self, Clarity, Connector, Flow, OUTPUT, Redirect, Sight, SimpleCommand, Word};
use super::touches::{self, Effect, Touch};
use super::{Danger, danger, distinct, listed, supply, wildcards};

const MOST_STEPS: usize = 200;
/// Counting those of the scripts that are carried or looked into.
const MOST_STEPS_IN_ALL: usize = 1000;
const MOST_WORDS: usize = 2000;
const MOST_FOLDERS: usize = 16;
const DEEPEST: usize = 6;

pub(super) struct Steps<'a> {
    pub list: Vec<Step>,
    pub clarity: Clarity,
    pub workspace: Workspace<'a>,
    /// Where the command starts.
    pub directory: PathBuf,
    forecast: PredictedDisk<'a>,
    count: usize,
}

#[derive(Debug, Default)]
pub(super) struct Step {
    pub connector: Connector,
    /// Assignments and launchers, then the program, then its arguments.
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
    /// Its kind and subcommand, if every word of it is known to be safe.
    pub known: Option<(Kind, Vec<String>)>,
    pub touches: Vec<Touch>,
    /// Those of its redirections.
    pub redirected: Vec<Touch>,
    pub dangers: Vec<Danger>,
    /// Those of them that were found in a script of the project's.
    pub stored_dangers: Vec<Danger>,
}

impl<'a> Steps<'a> {
    pub fn new(command: &str, directory: Option<&Path>, workspace: Workspace<'a>) -> Self {
        let directory = directory.map_or(workspace.root.to_owned(), |it| workspace.find_file(it).path);
        let mut steps = Self::at(directory.clone(), workspace, 0);
        steps.add_script(command, vec![directory], 0);
        steps
    }

    /// Each kind once, in order of appearance.
    pub fn dangers(&self) -> Vec<Danger> {
        let unreadable = (self.clarity == Clarity::Unreadable).then_some(Danger::Unknown);
        distinct(self.list.iter().flat_map(|step| step.dangers.iter().copied()).chain(unreadable))
    }

    /// The files that would be replaced whole, with work in them that is nowhere else.
    pub fn unsaved(&self) -> Vec<&Path> {
        let lost = self.list.iter().filter(|step| step.dangers.is_empty()).flat_map(|step| {
            // These change a file's lines, so the work stays in it.
            let edits_in_place = listed("sed gsed perl ruby sd yq patch", &step.name());
            let replaced = step.touches.iter().filter(move |_| !edits_in_place).chain(&step.redirected);
            replaced.filter(|touch| touch.effect == Effect::Replaces && touch.spot.is_in_project())
        });
        let files = distinct(lost.map(|touch| &*touch.spot.path));
        files.into_iter().filter(|file| self.workspace.disk.has_unsaved_work(file)).collect()
    }

    fn at(directory: PathBuf, workspace: Workspace<'a>, count: usize) -> Self {
        let forecast = PredictedDisk::of(workspace.disk);
        Self { list: Vec::new(), clarity: Clarity::Plain, workspace, directory, forecast, count }
    }

    fn foreseen(&self) -> Workspace<'_> {
        Workspace { root: self.workspace.root, disk: &self.forecast }
    }

    fn add_script(&mut self, script: &str, folders: Vec<PathBuf>, depth: usize) {
        let (commands, clarity) = shell::parse(script);
        self.clarity = self.clarity.max(clarity);
        self.add_commands(commands, folders, depth, None);
    }

    /// `finder` is the index of the `find` that runs them.
    fn add_commands(
        &mut self,
        commands: Vec<SimpleCommand>,
        mut folders: Vec<PathBuf>,
        depth: usize,
        finder: Option<usize>,
    ) {
        // A `cd` is certain only along the `&&` chain that follows it.
        let (mut visited, mut moved_after) = (folders.clone(), None);
        for command in commands {
            self.count += 1;
            if self.list.len() >= MOST_STEPS
                || self.count > MOST_STEPS_IN_ALL
                || depth > DEEPEST
                || command.words.len() > MOST_WORDS
                || visited.len() > MOST_FOLDERS
            {
                self.clarity = Clarity::Unreadable;
                return;
            }
            // `a || cd b`, `a | cd b` and `cd b | a` may succeed without moving.
            let is_certain = match moved_after.take() {
                Some(connector) => {
                    matches!(connector, Connector::Then | Connector::And) && command.connector == Connector::And
                }
                None => matches!(command.connector, Connector::And | Connector::Pipe),
            };
            if !is_certain {
                folders.clone_from(&visited);
            }
            let first_substitution = self.list.len();
            self.add_commands(command.substitutions, folders.clone(), depth + 1, None);
            let launch = Launch::of(&command.words, &folders[0], self.foreseen());
            let mut step = Step {
                connector: command.connector,
                program: launch.program,
                words: command.words,
                redirects: command.redirects,
                input: command.input,
                folders: folders.clone(),
                is_nested: depth > 0,
                ..Step::default()
            };
            if let Some(target) = step.destination() {
                folders = distinct(folders.iter().flat_map(|folder| self.foreseen().entered(&target, folder)));
                visited = distinct(folders.iter().cloned().chain(visited));
                moved_after = Some(step.connector);
            }
            let script = step.script();
            step.has_script = script.is_some();

            let earlier = &self.list[..first_substitution];
            let piped = earlier
                .iter()
                .rposition(|it| it.connector != Connector::Pipe)
                .filter(|_| step.connector == Connector::Pipe);
            let sources = match finder {
                Some(at) => &self.list[at..=at],
                None => &self.list[piped.unwrap_or(first_substitution)..],
            };
            let is_setup = step.evals_shell_setup(sources);
            let piped = piped.map_or(&[][..], |start| &earlier[start..]);
            let (carried, text) = self.judge(&mut step, &launch, piped, sources);
            for (carried, folder) in carried {
                let dangers = self.dangers_of(&carried, &folder, depth + 1);
                if matches!(carried.site, Site::Stored(_)) {
                    step.stored_dangers.extend(&dangers);
                }
                step.dangers.extend(dangers);
            }
            let script = script.filter(|_| !is_setup);
            if script.as_ref().is_some_and(Word::is_opaque) && step.dangers.is_empty() {
                step.dangers.push(Danger::Unknown);
            }
            step.dangers = danger::most_telling(&step.dangers);
            self.foresee(&step, text);

            let (found, inner_folders, at) = (step.found_commands(), step.folders.clone(), self.list.len());
            self.list.push(step);
            if let Some(script) = script {
                self.add_script(&script.text, inner_folders.clone(), depth + 1);
            }
            self.add_commands(found, inner_folders, depth + 1, Some(at));
        }
    }

    /// Fills in what the step does in each of its folders. Returns the scripts that it carries, and what it prints.
    fn judge(
        &self,
        step: &mut Step,
        launch: &Launch,
        piped: &[Step],
        sources: &[Step],
    ) -> (Vec<(NestedCommand, PathBuf)>, Option<String>) {
        let workspace = self.foreseen();
        let (mut carried, mut known, mut text) = (Vec::new(), Vec::new(), None);
        for folder in step.folders.clone() {
            step.redirected.extend(redirected(&step.redirects, &folder, workspace));
            step.touches.extend(touches::mentioned(&step.launchers(), &folder, workspace));
            let entered = step.destination().map(|word| workspace.find(&word, &folder));
            step.touches.extend(entered.map(|spot| Touch { spot, effect: Effect::Reads }));
            let Some(program) = step.words.get(step.program).filter(|_| !step.has_script) else { continue };
            let folder = launch.folder.as_ref().map_or(folder.clone(), |word| workspace.find(word, &folder).path);
            let written = supply::arguments(step, sources, workspace);
            let arguments = written.iter().flat_map(|word| wildcards::expanded(word, &folder, workspace)).collect();
            let feed = supply::feed(step, piped, &folder, workspace);
            let call = Call::new(program.clone(), arguments, feed, &folder, workspace);

            let usage = call.usage.as_ref().filter(|usage| usage.is_known() && launch.is_plain);
            let usage = usage.filter(|_| !call.arguments.iter().any(Word::expands));
            known.push(usage.map(|usage| (usage.form.kind, usage.subcommand.clone())));
            step.touches.extend(touches::of(&call));
            step.dangers.extend(danger::of_call(&call));
            carried.extend(nested::by(&call).into_iter().map(|it| (it, folder.clone())));
            text = supply::printed(step, &folder, workspace);
            for word in step.words[..=step.program].iter().filter(|word| is_own_program(word)) {
                step.touches.push(Touch { spot: workspace.find_link(word, &folder), effect: Effect::Mentions });
            }
        }
        step.known = known.first().cloned().flatten().filter(|_| known.iter().all(|it| *it == known[0]));
        step.dangers.extend(danger::of_step(step, sources, workspace));
        (carried, text)
    }

    fn dangers_of(&mut self, carried: &NestedCommand, folder: &Path, depth: usize) -> Vec<Danger> {
        let (workspace, folder) = match &carried.site {
            // No path there is this project's, however it is spelled.
            Site::Elsewhere => (Workspace::unseen(Path::new("/no project")), Path::new(ELSEWHERE)),
            Site::Here => (self.foreseen(), folder),
            Site::Stored(folder) => (self.foreseen(), folder.as_path()),
        };
        let mut steps = Steps::at(folder.to_owned(), workspace, self.count);
        steps.add_script(&carried.script, vec![folder.to_owned()], depth);
        let is_stored = matches!(carried.site, Site::Stored(_));
        let dangers = if is_stored { danger::of_stored(&steps) } else { steps.dangers() };
        self.count = steps.count;
        dangers
    }

    /// Later steps will find the links, folders and scripts that this one makes.
    fn foresee(&mut self, step: &Step, text: Option<String>) {
        let moves_only_copy = step.touches.iter().any(|Touch { spot, effect }| {
            *effect == Effect::MovesAway && spot.is_in_project() && touches::is_unkept(&spot.path, self.foreseen())
        });
        for Touch { spot, effect } in step.all_touches().filter(|touch| touch.changes()) {
            let path = spot.path.clone();
            match effect {
                Effect::Redirects(target) => self.forecast.put(path, Entry::Link(target.clone())),
                Effect::Adds if step.name() == "mkdir" && self.forecast.entry(&path).is_none() => {
                    self.forecast.put(path, Entry::Folder);
                }
                Effect::Replaces if moves_only_copy => self.forecast.put_only_copy(path),
                Effect::Replaces if text.is_some() => self.forecast.write(path, text.clone()),
                // What a database is then given is not what the file holds now.
                Effect::Replaces | Effect::Adds if path.extension().is_some_and(|it| it == "sql") => {
                    self.forecast.write(path, None);
                }
                _ => {}
            }
        }
    }
}

fn redirected(redirects: &[Redirect], folder: &Path, workspace: Workspace) -> Vec<Touch> {
    let mut touches = Vec::new();
    for Redirect { flow, target } in redirects.iter().filter(|it| !place::is_stream(&it.target.text)) {
        let effect = match flow {
            Flow::Read if target.is_opaque() => continue,
            Flow::Read => Effect::Reads,
            Flow::Write => Effect::Replaces,
            Flow::Append => Effect::Adds,
        };
        let targets = wildcards::expanded(target, folder, workspace).into_iter();
        touches.extend(targets.map(|word| Touch { spot: workspace.find(&word, folder), effect: effect.clone() }));
    }
    touches
}

/// A program that is named by a path, and is not the system's.
fn is_own_program(word: &Word) -> bool {
    word.text.contains('/') && !word.is_opaque() && word.assignment().is_none() && !is_system_program(&word.text)
}

impl Step {
    pub fn name(&self) -> String {
        self.words.get(self.program).map(|word| program_name(&word.text)).unwrap_or_default()
    }

    pub fn is_reader(&self) -> bool {
        matches!(self.known, Some((Kind::Reader, _)))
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
        self.words.iter().chain(targets).chain(&self.input).any(Word::expands)
    }

    /// Another step supplies some of its arguments.
    pub fn is_supplied(&self) -> bool {
        self.is_wrapped_in("xargs")
            || self.arguments().iter().any(|word| word.text.contains("{}") || word.text == OUTPUT)
    }

    pub fn all_touches(&self) -> impl Iterator<Item = &Touch> {
        self.touches.iter().chain(&self.redirected)
    }

    /// Where a `cd` goes.
    pub fn destination(&self) -> Option<Word> {
        let operands: Vec<&Word> = self.arguments().iter().filter(|it| !listed("-L -P -e --", &it.text)).collect();
        match (self.name().as_str(), &operands[..]) {
            ("cd" | "pushd", [target]) if !target.text.starts_with(['-', '+']) && !target.is_pattern => {
                Some((*target).clone())
            }
            ("cd", []) => Some(Word::plain("~")),
            ("cd" | "pushd" | "popd", _) => Some(Word { sight: Sight::AnyWord, ..Word::plain("$OLDPWD") }),
            _ => None,
        }
    }

    /// As `eval "$(pyenv init -)"` does.
    pub fn evals_shell_setup(&self, sources: &[Self]) -> bool {
        self.name() == "eval"
            && matches!(self.arguments(), [word] if word.text == OUTPUT)
            && matches!(sources, [source] if source.prints_shell_setup())
    }

    fn prints_shell_setup(&self) -> bool {
        let is_setup = |word: &Word| listed("init env shellenv hook shell.* activate -s", &word.text);
        self.program == 0
            && listed(VERSION_MANAGERS, self.words.first().map_or("", |word| &word.text))
            && self.arguments().first().is_some_and(is_setup)
    }

    /// The assignments and flags before the program.
    fn launchers(&self) -> Vec<Word> {
        let is_setting = |word: &&Word| word.text.starts_with('-') || word.assignment().is_some();
        self.words[..self.program].iter().filter(is_setting).cloned().collect()
    }

    /// Shell code that the step hands to a shell.
    fn script(&self) -> Option<Word> {
        let (name, arguments) = (self.name(), self.arguments());
        let joined = |words: &[Word]| Word {
            sight: words.iter().map(|word| word.sight).max().unwrap_or_default(),
            ..Word::plain(&words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" "))
        };
        if name == "eval" {
            return Some(joined(arguments));
        }
        // As in `watch 'a b'` and `env -S'a b'`.
        let is_launched = self.words[..self.program].iter().any(|word| word.assignment().is_none());
        if is_launched && self.words.get(self.program).is_some_and(|word| word.text.contains(' ')) {
            let script = joined(&self.words[self.program..]);
            return Some(script.with_text(script.text.trim_start_matches("-S").trim_start_matches("--split-string=")));
        }
        let is_command_flag = |word: &Word| is_flag(&word.text, "-c") || word.text == "--command";
        if listed("su runuser", &name) {
            return arguments.iter().skip_while(|word| !is_command_flag(word)).nth(1).cloned();
        }
        let is_option = |at: &usize| {
            let before = at.checked_sub(1).map_or("", |at| &arguments[at].text);
            let follows_valued = before.starts_with(['-', '+']) && before.ends_with(['o', 'O'])
                || listed("--rcfile --init-file", before);
            arguments[*at].text.starts_with(['-', '+']) || follows_valued
        };
        let (options, operands) = arguments.split_at((0..arguments.len()).take_while(is_option).count());
        match operands.first() {
            _ if !listed(SHELLS, &name) => None,
            Some(script) if options.iter().any(is_command_flag) => Some(script.clone()),
            Some(_) if !options.iter().any(|word| is_flag(&word.text, "-s")) => None,
            _ => self.input.clone(),
        }
    }

    /// The commands of `find -exec`.
    fn found_commands(&self) -> Vec<SimpleCommand> {
        if self.name() != "find" {
            return Vec::new();
        }
        let clauses = self.arguments().split(|word| word.text == ";" || word.text == "+");
        let commands = clauses
            .filter_map(|it| it.iter().position(|word| listed(FIND_ACTIONS, &word.text)).map(|at| &it[at + 1..]));
        commands.map(|words| SimpleCommand { words: words.to_vec(), ..SimpleCommand::default() }).collect()
    }
}
