//! The files that a program reads and changes: by its known form, or else by what its flags and verbs suggest.

use std::path::{Path, PathBuf};

use super::call::Call;
use super::disk::Entry;
use super::place::{self, ELSEWHERE, Place, ResolvedPath, UNKNOWN, Workspace};
use super::programs::{DATABASE_CLIENTS, INTERPRETERS, PACKERS, SHELLS};
use super::shell::Word;
use super::usage::{Role, Usage};
use super::wildcards::MOST_NAMES;
use super::{build_outputs, danger, implicit_writes, listed};

const OUTPUT_FLAGS: &str = "-o -O -out -keyout --out --output --outfile --out-file --output-file --outdir --out-dir --output-dir \
    --dest --destination --target --target-directory --log-file --result-file --save";
/// A flag with one of these in its name may write to its value.
const OUTPUT_WORDS: &str = "out* dest* report* export save write html";
const INPUT_FLAGS: &str = "-i -f -c -F -in --*";
const SOURCE_FLAGS: &str =
    "-i -f -c -F -T -in --in --input* --file* --from* --source --src --config* --data* --env-file --db";
const FEW_FILES: usize = 8;
const IN_PLACE_FLAGS: &str = "--in-place* --inplace inplace --write --fix --overwrite* -overwrite*";
/// A file that is new here is still obeyed by something.
const SYSTEM_FOLDERS: &str = "etc usr bin sbin lib* boot opt var sys proc dev root Library System Applications private";

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Touch {
    pub spot: ResolvedPath,
    pub effect: Effect,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Effect {
    Reads,
    /// It is named to a program that may do anything with it.
    Mentions,
    Adds,
    /// Replaced by what is built or formatted from the project, where nothing is lost by that.
    Builds,
    Replaces,
    /// Replaced by a link, or by a folder that was moved, so that paths through it now lead to this one.
    Redirects(PathBuf),
    MovesAway,
    Removes,
}

impl Touch {
    pub fn changes(&self) -> bool {
        !matches!(self.effect, Effect::Reads | Effect::Mentions)
    }

    /// Whether something is lost that undo cannot bring back.
    pub fn is_beyond_undo(&self, workspace: Workspace) -> bool {
        let Self { spot, effect } = self;
        match (spot.place, effect) {
            (_, Effect::Reads | Effect::Mentions | Effect::Adds) | (Place::Temporary, _) => false,
            (Place::Outside, _) => {
                holds_something(&spot.path, workspace) || !is_ordinary_new_file(&spot.path, workspace)
            }
            _ if spot.is_in_git_folder() => true,
            (_, Effect::Builds | Effect::MovesAway) => false,
            _ => is_unkept(&spot.path, workspace),
        }
    }
}

fn holds_something(path: &Path, workspace: Workspace) -> bool {
    match workspace.disk.entry(path) {
        Some(Entry::Folder) => !workspace.disk.names(path, 1).is_empty(),
        entry => entry.is_some(),
    }
}

/// Something is there that undo could not bring back.
pub(super) fn is_unkept(path: &Path, workspace: Workspace) -> bool {
    holds_something(path, workspace) && !workspace.disk.can_restore(path)
}

/// It is in the project, undo has no copy, and no tool makes it again. A folder counts only if it is ignored as a
/// whole, since tools that walk a tree pass over the ignored parts.
fn is_only_copy(spot: &ResolvedPath, workspace: Workspace) -> bool {
    let path = &spot.path;
    let is_lost = || match workspace.is_folder(path) {
        true => holds_something(path, workspace) && workspace.disk.leaves_out(path),
        false => is_unkept(path, workspace),
    };
    spot.is_in_project() && is_lost() && !build_outputs::is_product(path, workspace)
}

fn is_ordinary_new_file(path: &Path, workspace: Workspace) -> bool {
    let home = workspace.home();
    let is_system = || path.iter().nth(1).is_some_and(|top| listed(SYSTEM_FOLDERS, &top.to_string_lossy()));
    let own = path.strip_prefix(&home).ok().or_else(|| (!is_system()).then_some(path));
    own.is_some_and(|own| !own.iter().any(|name| name.as_encoded_bytes().starts_with(b".")))
        && !path.starts_with(UNKNOWN)
        && !path.starts_with(ELSEWHERE)
        && path.parent().is_some_and(|folder| workspace.is_folder(folder))
}

pub(super) fn of(call: &Call) -> Vec<Touch> {
    let mut touches = Touches { call, all: Vec::new() };
    if let Some(usage) = &call.usage {
        touches.by_role(usage);
    }
    touches.by_guess();
    for path in implicit_writes::replaced_by(call) {
        touches.push(call.workspace.find_file(&path), Effect::Replaces);
    }
    for word in danger::files_written_by_code(call).into_iter().chain(danger::files_written_by_statements(call)) {
        touches.add(&word, Effect::Replaces);
    }
    touches.all.extend(mentioned(call.unexplained(), call.folder, call.workspace));
    touches.all
}

/// Any word may be a path, and so may the value that is joined to an option: `--out=x`, `-ox`, `of=x`, `@x`.
pub(super) fn mentioned(words: &[Word], folder: &Path, workspace: Workspace) -> Vec<Touch> {
    let mut paths = Vec::new();
    for word in words.iter().filter(|word| !word.is_opaque()) {
        let text = word.text.as_str();
        paths.push(text);
        paths.extend(text.split_once('=').filter(|(name, _)| !name.contains("://")).map(|(_, value)| value));
        if let Some(cluster) = text.strip_prefix('-').filter(|rest| !rest.starts_with('-')) {
            let letters = cluster.chars().take_while(char::is_ascii_alphanumeric).take(64).count();
            paths.extend((1..=letters).map(|at| &cluster[at..]));
        }
    }
    let paths = paths.into_iter().map(|path| path.trim_start_matches('@').trim_start_matches("file://"));
    let spots = paths.filter(|path| !place::is_stream(path)).map(|path| workspace.find(&Word::plain(path), folder));
    spots.map(|spot| Touch { spot, effect: Effect::Mentions }).collect()
}

struct Touches<'a> {
    call: &'a Call<'a>,
    all: Vec<Touch>,
}

impl Touches<'_> {
    fn by_role(&mut self, usage: &Usage) {
        let call = self.call;
        for (role, word) in &usage.arguments {
            match role {
                Role::In | Role::Copied => self.add(word, Effect::Reads),
                Role::Made => self.add(word, Effect::Adds),
                Role::Built | Role::Formatted if word.is_opaque() || call.has_word("--check --check-only --diff") => {
                    self.add(word, Effect::Reads)
                }
                Role::Built if is_only_copy(&call.find(word), call.workspace) => self.add(word, Effect::Replaces),
                Role::Formatted if self.rewrites_only_copy(word) => self.add(word, Effect::Replaces),
                Role::Built | Role::Formatted => self.add(word, Effect::Builds),
                Role::Out => self.add(word, Effect::Replaces),
                Role::Removed => self.push(call.workspace.find_link(word, call.folder), Effect::Removes),
                Role::Moved => self.push(call.workspace.find_link(word, call.folder), Effect::MovesAway),
                _ => {}
            }
        }
        let here = Word::plain(".");
        // A patch lands in the working folder, unless it is given another.
        if call.is("patch") && usage.with(Role::Out).next().is_none() && !call.find(&here).is_in_project() {
            self.add(&here, Effect::Replaces);
        }
        let (into, onto) = (usage.with(Role::Into).last(), usage.with(Role::Onto).last());
        let sources =
            usage.arguments.iter().filter(|(role, _)| matches!(role, Role::Copied | Role::Moved | Role::Linked));
        for (role, source) in sources {
            self.transfer(*role, source, into.or(onto).unwrap_or(&here), into.is_some());
        }
    }

    /// Outside git, formatting is still the work that was asked for. Packing a file loses nothing.
    fn rewrites_only_copy(&self, word: &Word) -> bool {
        let call = self.call;
        let needs_telling =
            call.is("eslint prettier biome rubocop gofmt clang-format") || call.has_word("check lint test");
        let writes = !needs_telling || call.has_word("--write --fix --autocorrect") || call.has("-w -i -a -A");
        let (spot, disk) = (call.find(word), call.workspace.disk);
        // Asking about each of many files would take too long, so their folders answer for them.
        let is_passed = || {
            call.arguments.len() > FEW_FILES
                && !call.workspace.is_folder(&spot.path)
                && spot.path.parent().is_some_and(|folder| !disk.leaves_out(folder))
        };
        writes && !call.is(PACKERS) && disk.has_undo() && !is_passed() && is_only_copy(&spot, call.workspace)
    }

    fn transfer(&mut self, role: Role, source: &Word, target: &Word, is_into: bool) {
        let (call, workspace) = (self.call, self.call.workspace);
        if call.is("rsync") && call.has("-n --dry-run") {
            return;
        }
        if is_remote(&target.text) && !call.is("cp mv ln install") {
            return self.add_remote(target);
        }
        // Onto a link, a copy is written through it, but a move or a new link takes its place.
        let find =
            |word: &Word| if role == Role::Copied { call.find(word) } else { workspace.find_link(word, call.folder) };
        let takes_contents = source.text.ends_with("/.") || call.is("rsync") && source.text.ends_with('/');
        let is_exact = call.has("--no-target-directory") || call.has("-T") || role == Role::Linked && call.has("-n");
        let enters = is_into || target.text.ends_with('/') || workspace.is_folder(&call.find(target).path) && !is_exact;
        let name = Path::new(source.text.rsplit(':').next().unwrap_or_default()).file_name().and_then(|it| it.to_str());
        let destination = match name.filter(|_| enters && !takes_contents) {
            Some(name) => target.with_text(&format!("{}/{name}", target.text)),
            None => target.clone(),
        };
        let (spot, from) = (find(&destination), workspace.find_link(source, call.folder));
        // What a remote folder holds cannot be seen.
        let is_remote_folder = is_remote(&source.text) && call.has_word("sync rsync --recursive");
        if (source.is_opaque() || is_remote_folder) && enters {
            return self.add(target, Effect::Replaces);
        }
        let exists = workspace.disk.entry(&spot.path).is_some();
        let spares = if role == Role::Linked {
            !call.has("-f --force")
        } else {
            call.is("cp mv") && call.has("-n --no-clobber")
        };
        if exists && spares {
            return self.push(spot, Effect::Adds);
        }
        // What is moved out of the project is lost to it, unless undo has a copy.
        if role == Role::Moved && !spot.is_in_project() {
            self.push(from.clone(), Effect::Replaces);
        }
        let effect = match (role, workspace.disk.entry(&from.path)) {
            (Role::Linked, _) if !exists && call.has("-s --symbolic") => {
                Effect::Redirects(workspace.find(source, spot.path.parent().unwrap_or(call.folder)).path)
            }
            (Role::Copied, _) if workspace.is_folder(&call.find(source).path) => {
                return self.copy_folder(&call.find(source).path, &destination);
            }
            (Role::Linked, _) | (_, Some(Entry::Link(_))) => Effect::Redirects(UNKNOWN.into()),
            (Role::Moved, Some(Entry::Folder)) if !exists => Effect::Redirects(from.path),
            _ => Effect::Replaces,
        };
        self.push(spot, effect);
    }

    /// Each file in the folder lands on one of its own.
    fn copy_folder(&mut self, source: &Path, destination: &Word) {
        let workspace = self.call.workspace;
        let top = self.call.find(destination);
        let is_new = workspace.disk.entry(&top.path).is_none();
        self.push(top, if is_new { Effect::Replaces } else { Effect::Adds });
        let (mut waiting, mut room) = (vec![(source.to_owned(), destination.clone())], MOST_NAMES);
        while let Some((folder, destination)) = waiting.pop() {
            let names = workspace.disk.names(&folder, room + 1);
            let Some(left) = room.checked_sub(names.len()) else {
                let spot = ResolvedPath { path: UNKNOWN.into(), place: Place::Outside };
                return self.push(spot, if is_new { Effect::Mentions } else { Effect::Replaces });
            };
            room = left;
            for name in names {
                let (from, to) =
                    (folder.join(&name), destination.with_text(&format!("{}/{}", destination.text, name.display())));
                match workspace.disk.entry(&from) {
                    Some(Entry::Folder) => waiting.push((from, to)),
                    Some(Entry::Link(_)) if !is_new || self.call.find(&to).is_in_project() => {
                        self.add(&to, Effect::Redirects(UNKNOWN.into()));
                    }
                    _ => self.add(&to, if is_new { Effect::Adds } else { Effect::Replaces }),
                }
            }
        }
    }

    /// For what no form explains. A wrong guess costs only a "confirm".
    fn by_guess(&mut self) {
        let call = self.call;
        if call.unexplained().is_empty() {
            return;
        }
        let is_local = !call.folder.starts_with(ELSEWHERE);
        let is_unexplained = |flag: &&str| call.unexplained().iter().any(|word| word.text.starts_with(flag));
        for flag in OUTPUT_FLAGS.split_whitespace().filter(is_unexplained) {
            // Elsewhere, `-o json` cannot be told from a file by looking.
            let is_path = |word: &&Word| !word.text.starts_with('-') && (is_local || word.text.starts_with(['/', '~']));
            for word in call.values(flag).iter().filter(is_path) {
                self.add(word, Effect::Replaces);
            }
        }
        let flags =
            call.unexplained().iter().filter_map(|word| word.text.split('=').next().filter(|it| it.starts_with('-')));
        for flag in flags.filter(|flag| danger::parts(flag).iter().any(|part| listed(OUTPUT_WORDS, part))) {
            for word in call.values(flag).iter().filter(|word| is_only_copy(&call.find(word), call.workspace)) {
                self.add(word, Effect::Replaces);
            }
        }
        let is_file = |word: &Word| call.workspace.disk.entry(&call.find(word).path) == Some(Entry::File);
        let operands = call.operands("");
        if call.has_word(IN_PLACE_FLAGS) {
            let files = operands.iter().filter(|word| is_file(word) || word.is_blank() || word.text.starts_with('~'));
            for word in files {
                self.add(word, Effect::Replaces);
            }
        }
        if call.usage.is_some() {
            return;
        }
        // As in `aws s3 cp a s3://b` and `docker cp box:a b`.
        let is_verb = |word: &Word| listed("cp mv sync rsync copy copyto move", &word.text);
        let after_verb =
            operands.iter().take(3).position(|word| is_verb(word)).map_or(&[][..], |at| &operands[at + 1..]);
        if let Some(at) = after_verb.iter().rposition(|word| is_remote(&word.text) || call.positional().contains(word))
            && at > 0
            && !call.has_word("--dry-run --dryrun")
        {
            return self.transfer(Role::Copied, after_verb[at - 1], after_verb[at], false);
        }
        // Programs that convert or rewrite a file take it last.
        let only = operands.first().copied().filter(|_| operands.len() == 1 && !call.has_word(INPUT_FLAGS));
        if let Some(last) = call.positional().last().copied().or(only).filter(|word| is_file(word))
            && !call.is(INTERPRETERS)
            && !call.is(SHELLS)
            && !call.is("source .")
            && !danger::has_harmless_verb(&call.arguments)
            && let spot = call.find(last)
            && (!spot.is_in_project() || spot.is_in_git_folder())
        {
            self.push(spot, Effect::Replaces);
        }
        // So an only copy that comes last is at stake, unless the words say that it is read.
        let is_operand = |word: &Word| !word.text.starts_with('-') && !word.is_opaque();
        if let Some(at) = call.arguments.iter().rposition(is_operand)
            && (at == 0 || !listed(SOURCE_FLAGS, &call.arguments[at - 1].text))
            && ![INTERPRETERS, SHELLS, DATABASE_CLIENTS, "source . git"].iter().any(|programs| call.is(programs))
            && !danger::speaks_of_reading(call)
            && call.workspace.disk.has_undo()
            && is_only_copy(&call.find(&call.arguments[at]), call.workspace)
        {
            self.add(&call.arguments[at], Effect::Replaces);
        }
    }

    fn add(&mut self, word: &Word, effect: Effect) {
        let is_unsaid = word.is_opaque() && effect == Effect::Reads;
        if !place::is_stream(&word.text) && word.text != "-" && !is_unsaid {
            self.push(self.call.find(word), effect);
        }
    }

    fn add_remote(&mut self, word: &Word) {
        let path = Path::new(ELSEWHERE).join(word.text.rsplit(':').next().unwrap_or_default().trim_start_matches('/'));
        self.push(ResolvedPath { path, place: Place::Outside }, Effect::Replaces);
    }

    fn push(&mut self, spot: ResolvedPath, effect: Effect) {
        self.all.push(Touch { spot, effect });
    }
}

/// `host:path`, or a URL.
fn is_remote(word: &str) -> bool {
    word.split_once(':').is_some_and(|(host, _)| !host.is_empty() && !host.starts_with(['.', '/', '~']))
}
