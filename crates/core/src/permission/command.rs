//! Words a shell command. What does not fit is left to the screen, but never a dangerous step, a force flag or a host.

use std::path::Path;

use super::known::Kind;
use super::place::{self, Place, ResolvedPath};
use super::programs::{DATABASE_CLIENTS, FIND_ACTIONS, INTERPRETERS, SHELLS, is_flag, is_system_program, program_name};
use super::shell::{Clarity, Connector, Flow, OUTPUT, Word};
use super::spoken::{Speech, host, is_safe, pair};
use super::steps::{Step, Steps};
use super::touches::{Effect, Touch};
use super::{activity, danger, distinct, listed, rules, terms};
use crate::language::fill;
use crate::secrets::{MARK, redact};
use crate::speakable::words::{file_name, has_extension, is_hash};

const MOST_STEPS: usize = 5;
const MOST_TARGETS: usize = 200;
const MOST_PATH_PARTS: usize = 4;
/// Counted apart, so that flags never crowd out a target.
const MOST_FLAGS: usize = 4;
const MOST_OPERANDS: usize = 8;
/// A limit even on what is dangerous. Each kind of danger still gets its own sentence.
const MOST_IMPORTANT: usize = 6;
const MOST_MESSAGE_WORDS: usize = 14;

impl Speech<'_> {
    pub fn command(&mut self, steps: &Steps) {
        let (wording, workspace) = (self.wording, self.workspace);
        self.is_partial |= steps.clarity != Clarity::Plain || steps.list.iter().any(Step::expands);
        let chain = self.chain(steps);
        if let Some(runner) = test_runner(steps)
            && let Some(runner) = self.phrase(&runner)
            && self.time_to_say(wording.run_tests, &runner) < self.time_to_say(wording.run, &chain)
        {
            self.is_partial = false;
            return self.say(wording.run_tests, &runner);
        }
        self.say(wording.run, &chain);
        let others = said_steps(steps)
            .filter(|(step, is_chosen)| !is_chosen && !step.name().is_empty())
            .filter_map(|(step, _)| self.word(&step.name()))
            .collect();
        self.say_names(wording.also_runs, others);

        for (flow, template) in
            [(Flow::Read, wording.reads), (Flow::Write, wording.writes), (Flow::Append, wording.appends)]
        {
            let redirects = steps.list.iter().flat_map(|step| &step.redirects);
            let targets = redirects.filter(|it| it.flow == flow && !place::is_stream(&it.target.text));
            let targets = distinct(targets.take(MOST_TARGETS).map(|it| Path::new(&it.target.text)));
            let names = match targets[..] {
                [path] if flow != Flow::Read && is_below(&path.to_string_lossy()) => vec![self.whole_path(path)],
                _ => self.files(targets),
            };
            self.say_names(template, names);
        }

        let unsaved = self.files(steps.unsaved());
        self.say_names(wording.loses_unsaved, unsaved);

        let start = workspace.find_file(&steps.directory);
        if steps.directory != workspace.root && start.is_in_project() {
            let folder = self.whole_path(&steps.directory);
            self.say(wording.runs_in, &folder);
        }
        let mut reaches = Vec::from_iter((!start.is_in_project()).then_some(start));
        for step in &steps.list {
            // Once a folder has been named, the paths in it add nothing.
            let is_in_named_folder = |spot: &ResolvedPath| {
                step.folders.iter().any(|it| workspace.find_file(it).place == spot.place && spot.path.starts_with(it))
            };
            let is_notable = |touch: &&Touch| match touch.spot.place {
                Place::Inside => false,
                Place::Protected => touch.effect != Effect::Reads || step.destination().is_some(),
                _ => !touch.spot.path.starts_with(place::UNKNOWN),
            };
            let spots = step.all_touches().filter(is_notable).map(|touch| &touch.spot);
            reaches.extend(spots.filter(|spot| !is_in_named_folder(spot)).cloned());
        }
        self.reaches(&reaches);
    }

    /// "a, then b, piped to c"
    pub fn chain(&mut self, steps: &Steps) -> String {
        let mut chain: Option<String> = None;
        let mut follows_gap = false;
        for (step, is_chosen) in said_steps(steps) {
            self.is_partial |= !is_chosen;
            if is_chosen {
                let template = match step.connector {
                    Connector::Pipe if !follows_gap => self.wording.piped,
                    Connector::Or if !follows_gap => self.wording.or_else,
                    _ => self.wording.then,
                };
                let said = self.step(step, steps);
                chain = Some(chain.map_or_else(|| said.clone(), |chain| pair(template, &chain, &said)));
            }
            follows_gap = !is_chosen;
        }
        self.is_partial |= chain.is_none();
        chain.unwrap_or_else(|| self.wording.a_command.to_owned())
    }

    fn step(&mut self, step: &Step, steps: &Steps) -> String {
        let (wording, name) = (self.wording, step.name());
        let runs_code = listed(INTERPRETERS, &name) || listed(SHELLS, &name) || listed(DATABASE_CLIENTS, &name);
        let mut remark = (step.input.is_some() && runs_code).then_some(wording.with_script);
        self.is_partial |= step.input.is_some();
        // A secret may be known for one only by the words before it.
        let shown = step.words.iter().map(|word| &word.text[..word.text.floor_char_boundary(200)]).take(100);
        let redacted = redact(&shown.collect::<Vec<_>>().join(" "));
        let (mut said, mut settings): (Vec<String>, Vec<String>) = (Vec::new(), Vec::new());
        let (mut flags, mut operands, mut important) = (MOST_FLAGS, MOST_OPERANDS, MOST_IMPORTANT);
        let mut has_message = false;
        for (at, word) in own_words(step) {
            if is_message(step, at) {
                has_message = true;
                continue;
            }
            let is_important = at == step.program || is_forceful(&word.text) || host(&word.text).is_some();
            let has_room = take_one(if word.text.starts_with('-') { &mut flags } else { &mut operands })
                || is_important && take_one(&mut important);
            let is_secret = || redacted.contains(MARK) && !redacted.contains(&word.text) && host(&word.text).is_none();
            if let Some((name, value)) =
                word.assignment().filter(|_| at < step.program && step.program < step.words.len())
            {
                match (has_room && !is_secret()).then(|| self.setting(name, &value.text)).flatten() {
                    Some(setting) => settings.push(setting),
                    None => (self.is_partial, remark) = (true, remark.or(Some(wording.with_more))),
                }
                continue;
            }
            let argument = if has_room && !is_secret() { self.argument(step, at, steps) } else { None };
            match argument.filter(|it| said.last().is_none_or(|last| is_safe(&format!("{last} {it}")))) {
                Some(argument) => said.push(argument),
                None => {
                    self.is_partial = true;
                    said.extend((at == step.program).then(|| wording.a_command.to_owned()));
                    remark = Some(if runs_code && word.text.contains([' ', '(']) {
                        wording.with_script
                    } else {
                        wording.with_more
                    });
                }
            }
        }
        said.retain(|word| !word.is_empty());
        let said = if said.is_empty() { wording.a_command.to_owned() } else { said.join(" ") };
        let said =
            self.names(settings).map_or_else(|| said.clone(), |settings| pair(wording.with_settings, &said, &settings));
        let said = match has_message.then(|| self.message(step)) {
            Some(Some(message)) => fill(wording.with_that_message, &[("what", &said), ("message", &message)]),
            Some(None) if remark.is_none() => fill(wording.with_message, &[("what", &said)]),
            _ => said,
        };
        remark.map_or_else(|| said.clone(), |remark| fill(remark, &[("what", &said)]))
    }

    /// The first line of a commit's message, if it is fit to be said.
    fn message(&self, step: &Step) -> Option<String> {
        let subject = terms::flag_value(step, "message")?.trim().lines().next()?;
        let words = subject.split(|it: char| !it.is_alphanumeric() && !"'.-".contains(it));
        let words: Vec<_> = words.map(|word| word.trim_matches(['.', '-'])).filter(|word| !word.is_empty()).collect();
        let is_fit = (1..=MOST_MESSAGE_WORDS).contains(&words.len()) && !self.secrets.touch(subject) && !step.expands();
        Some(words.join(" ")).filter(|said| is_fit && is_safe(subject) && is_safe(said))
    }

    /// "DATABASE URL set to db.example.com"
    fn setting(&mut self, name: &str, value: &str) -> Option<String> {
        let value = match host(value) {
            Some(_) => self.address(value, true),
            None if value.is_empty() => self.word("''"),
            None => self.phrase(value),
        };
        Some(pair(self.wording.set_to, &self.word(name)?, &value?))
    }

    /// The host, and with `has_path` what on it is meant. A query or a password is never said.
    fn address(&mut self, address: &str, has_path: bool) -> Option<String> {
        let site = self.word(host(address)?)?;
        let after_host =
            address.split_once("://").map_or_else(|| address.split_once(':'), |(_, rest)| rest.split_once('/'));
        let path = after_host.map_or("", |(_, path)| path.split(['?', '#']).next().unwrap_or(path)).trim_matches('/');
        if !has_path || path.is_empty() {
            return Some(site);
        }
        // The end of a long path tells most.
        let parts: Vec<&str> = path.split('/').collect();
        let kept = &parts[parts.len().saturating_sub(MOST_PATH_PARTS)..];
        let said = redact(address).contains(path).then(|| self.word(&format!("/{}", kept.join("/")))).flatten();
        self.is_partial |= said.is_none() || kept.len() < parts.len();
        Some(said.map_or_else(|| site.clone(), |path| format!("{site} {path}")))
    }

    fn argument(&mut self, step: &Step, at: usize, steps: &Steps) -> Option<String> {
        let text = step.words[at].text.as_str();
        let text = match Path::new(text).strip_prefix(self.workspace.root).ok().and_then(Path::to_str) {
            Some("") => return Some(self.wording.project_folder.to_owned()),
            Some(inside) if at != step.program => inside,
            _ => text,
        };
        match text {
            "" | "--" => Some(String::new()),
            OUTPUT => Some(self.wording.its_output.to_owned()),
            "{}" => Some(self.wording.each_match.to_owned()),
            _ if text.contains(char::is_whitespace) => {
                let parts: Option<Vec<String>> =
                    text.splitn(MOST_STEPS, " && ").map(|part| self.phrase(part)).collect();
                parts?.into_iter().reduce(|first, second| pair(self.wording.then, &first, &second))
            }
            _ if at <= step.program && is_system_program(text) => self.word(&program_name(text)),
            // `./cargo` must not sound like `cargo`.
            _ if at == step.program && text.starts_with("./") && !has_extension(text) => {
                self.word(&format!("./{text}"))
            }
            _ if is_hash(text) => self.word(&text[..text.floor_char_boundary(7)]),
            _ if host(text).is_some() => {
                let acts_on_it = !step.dangers.is_empty() || danger::changes_something(step.arguments());
                let address = self.address(text, acts_on_it || has_twin(text, steps, host))?;
                let flag = text.split_once('=').filter(|_| text.starts_with('-')).and_then(|(flag, _)| self.word(flag));
                Some(flag.map_or_else(|| address.clone(), |flag| format!("{flag} {address}")))
            }
            _ if at != step.program
                && has_extension(text)
                && !text.contains(['=', ':', '$', '*'])
                && !text.starts_with(['-', '+']) =>
            {
                let is_replaced = |touch: &Touch| {
                    matches!(touch.effect, Effect::Replaces | Effect::MovesAway) && touch.spot.path.ends_with(text)
                };
                let needs_folder = !step.dangers.is_empty()
                    || step.touches.iter().any(is_replaced)
                    || has_twin(text, steps, |word| Some(file_name(word)));
                if needs_folder && is_below(text) {
                    Some(self.whole_path(text.as_ref()))
                } else {
                    self.word(file_name(text))
                }
            }
            _ => self.word(text),
        }
    }
}

/// The runner, if all that the command does is to run tests in the project and trim what they print.
fn test_runner(steps: &Steps) -> Option<String> {
    let mut said = steps.list.iter().filter(|step| !adds_nothing(step, steps.workspace.root));
    let main = said.next().filter(|main| matches!(main.known, Some((Kind::Local, _))))?;
    let only_trims = |step: &Step| step.connector == Connector::Pipe && listed("head tail", &step.name());
    let is_plain = |step: &Step| {
        let updates_snapshots =
            step.arguments().iter().any(|it| listed("--update* --fix", &it.text) || is_flag(&it.text, "-u"));
        step.input.is_none()
            && !updates_snapshots
            && step.all_touches().all(|it| !it.changes() && it.spot.place == Place::Inside)
    };
    let is_proven = terms::verb_of(main).iter().any(|verb| verb == terms::TEST)
        && said.all(only_trims)
        && steps.list.iter().all(is_plain)
        && steps.directory == steps.workspace.root
        && rules::for_command(steps).is_some();
    is_proven.then(|| activity::headline(main))
}

/// Any other path is said in a sentence of its own.
fn is_below(path: &str) -> bool {
    !path.starts_with(['/', '~']) && !path.starts_with("..")
}

/// Whether another word of the command would sound the same, were both cut down by `shortened`.
fn has_twin(text: &str, steps: &Steps, shortened: fn(&str) -> Option<&str>) -> bool {
    let words = steps.list.iter().flat_map(|step| step.words.iter().chain(step.redirects.iter().map(|it| &it.target)));
    words.take(MOST_TARGETS).any(|other| other.text != text && shortened(&other.text) == shortened(text))
}

/// A step's words, less those that are said as steps of their own.
fn own_words(step: &Step) -> impl Iterator<Item = (usize, &Word)> {
    let is_find = step.name() == "find";
    let mut is_in_clause = false;
    step.words.iter().enumerate().filter(move |(at, word)| {
        let is_own = !is_in_clause;
        is_in_clause =
            is_find && if is_in_clause { !listed("; +", &word.text) } else { listed(FIND_ACTIONS, &word.text) };
        let is_script = step.has_script && (*at > step.program || *at == step.program && word.text.contains(' '));
        is_own && !is_in_clause && !is_script
    })
}

/// `-m` or its value, in a harmless git command.
fn is_message(step: &Step, at: usize) -> bool {
    let word = &step.words[at];
    let follows_flag = at > 0 && listed("-m -am --message", &step.words[at - 1].text) && !word.expands();
    (follows_flag || listed("-m --message", &word.text))
        && step.name() == "git"
        && step.dangers.is_empty()
        && step.arguments().iter().take(4).any(|it| listed("commit tag stash merge", &it.text))
}

/// The steps worth naming, and whether each is said with its arguments.
fn said_steps<'a>(steps: &'a Steps) -> impl Iterator<Item = (&'a Step, bool)> {
    let is_said = |step: &&Step| !adds_nothing(step, steps.workspace.root);
    let is_important = |step: &Step| {
        !step.dangers.is_empty() || step.words.iter().any(|it| is_forceful(&it.text) || host(&it.text).is_some())
    };
    let said = steps.list.iter().filter(is_said);
    let dangerous = said.clone().filter(|step| !step.dangers.is_empty()).count().min(MOST_IMPORTANT);
    let important = said.clone().filter(|step| is_important(step)).count().min(MOST_IMPORTANT);
    let mut room = [MOST_STEPS.saturating_sub(important).max(1), important - dangerous, dangerous];
    said.map(move |step| {
        (step, take_one(&mut room[usize::from(is_important(step)) + usize::from(!step.dangers.is_empty())]))
    })
}

fn take_one(room: &mut usize) -> bool {
    room.checked_sub(1).map(|left| *room = left).is_some()
}

/// A plain `sh -c` around a script, or the `cd` to where the command already is.
fn adds_nothing(step: &Step, project: &Path) -> bool {
    let Some(first) = step.words.first() else { return true };
    let is_plain_shell = step.has_script
        && listed(SHELLS, &step.name())
        && (!first.text.contains('/') || is_system_program(&first.text));
    let stays =
        step.folders == [project] && step.destination().is_some_and(|folder| Path::new(&folder.text) == project);
    step.program == 0 && (is_plain_shell || stays)
}

fn is_forceful(word: &str) -> bool {
    word.len() <= 4 && is_flag(word, "-f")
        || listed("--force* --hard --delete* -delete -D --no-verify --mirror", word)
        || word.starts_with('+') && word.len() > 2
}
