//! Words a shell command. What does not fit is left to the screen, but never a dangerous step, a force flag or a host.

use std::path::Path;

use super::danger::is_flag;
use super::listed;
use super::place::{self, Place};
use super::programs::{DATABASE_CLIENTS, FIND_ACTIONS, INTERPRETERS, SHELLS};
use super::reach::Reach;
use super::shell::{Clarity, Flow, Joint, OUTPUT, Word};
use super::spoken::{Speech, host, is_safe, pair};
use super::steps::{Step, Steps, distinct, is_system_program, program_name};
use crate::language::fill;
use crate::secrets::{MARK, redact};
use crate::speakable::words::{file_name, has_extension, is_hash};

const MOST_STEPS: usize = 5;
const MOST_TARGETS: usize = 200;
/// Counted apart, so that flags never crowd out a target.
const MOST_FLAGS: usize = 4;
const MOST_OPERANDS: usize = 8;
/// A limit even on what is dangerous. Each kind of danger still gets its own sentence.
const MOST_IMPORTANT: usize = 6;

impl Speech<'_> {
    pub fn command(&mut self, steps: &Steps) {
        let (wording, project) = (self.wording, self.project);
        self.is_partial |= steps.clarity != Clarity::Plain || steps.list.iter().any(Step::expands);
        let chain = self.chain(steps);
        self.say(wording.run, &chain);
        let others = said_steps(steps)
            .filter(|(_, is_chosen)| !is_chosen)
            .filter_map(|(step, _)| self.word(&step.name()))
            .collect();
        self.say_names(wording.also_runs, others);

        for (flow, template) in
            [(Flow::Read, wording.reads), (Flow::Write, wording.writes), (Flow::Append, wording.appends)]
        {
            let redirects = steps.list.iter().flat_map(|step| &step.redirects);
            let targets = redirects.filter(|it| it.flow == flow && !place::is_stream(&it.target.text));
            let names = self.files(distinct(targets.take(MOST_TARGETS).map(|it| Path::new(&it.target.text))));
            self.say_names(template, names);
        }

        let starts_outside = place::locate(&steps.directory, project) == Place::Outside;
        if steps.directory != project && !starts_outside {
            let folder = self.whole_path(&steps.directory);
            self.say(wording.runs_in, &folder);
        }
        // Once a folder has been named, the paths in it add nothing.
        let mut reaches =
            Vec::from_iter(starts_outside.then(|| Reach { path: steps.directory.clone(), place: Place::Outside }));
        for step in &steps.list {
            let is_in_named_folder = |reach: &Reach| {
                step.folders.iter().any(|it| place::locate(it, project) == reach.place && reach.path.starts_with(it))
            };
            // That `*.json` could match a settings file keeps a rule from covering it, but is not worth saying.
            let is_far_fetched = |reach: &Reach| {
                place::locate_file(&reach.path, project) == Place::Inside
                    && !reach.path.iter().any(|name| place::is_dotted_wildcard(&name.to_string_lossy()))
            };
            reaches
                .extend(step.reaches(project).into_iter().filter(|it| !is_in_named_folder(it) && !is_far_fetched(it)));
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
                let template = match step.joint {
                    Joint::Pipe if !follows_gap => self.wording.piped,
                    Joint::Or if !follows_gap => self.wording.or_else,
                    _ => self.wording.then,
                };
                let said = self.step(step);
                chain = Some(chain.map_or_else(|| said.clone(), |chain| pair(template, &chain, &said)));
            }
            follows_gap = !is_chosen;
        }
        self.is_partial |= chain.is_none();
        chain.unwrap_or_else(|| self.wording.a_command.to_owned())
    }

    fn step(&mut self, step: &Step) -> String {
        let (wording, name) = (self.wording, step.name());
        let runs_code = listed(INTERPRETERS, &name) || listed(SHELLS, &name) || listed(DATABASE_CLIENTS, &name);
        let mut remark = (step.input.is_some() && runs_code).then_some(wording.with_script);
        self.is_partial |= step.input.is_some();
        // A secret may be known for one only by the words before it.
        let shown = step.words.iter().map(|word| &word.text[..word.text.floor_char_boundary(200)]).take(100);
        let redacted = redact(&shown.collect::<Vec<_>>().join(" "));
        let mut said: Vec<String> = Vec::new();
        let (mut flags, mut operands, mut important) = (MOST_FLAGS, MOST_OPERANDS, MOST_IMPORTANT);
        for (at, word) in own_words(step) {
            if is_message(step, at) {
                remark = remark.or(Some(wording.with_message));
                continue;
            }
            let is_important = at == step.program || is_forceful(&word.text) || host(&word.text).is_some();
            let has_room = take_one(if word.text.starts_with('-') { &mut flags } else { &mut operands })
                || is_important && take_one(&mut important);
            let is_secret = || redacted.contains(MARK) && !redacted.contains(&word.text) && host(&word.text).is_none();
            let argument = if has_room && !is_secret() { self.argument(step, at) } else { None };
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
        remark.map_or_else(|| said.clone(), |remark| fill(remark, &[("what", &said)]))
    }

    fn argument(&mut self, step: &Step, at: usize) -> Option<String> {
        let text = step.words[at].text.as_str();
        let text = match Path::new(text).strip_prefix(self.project).ok().and_then(Path::to_str) {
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
            _ => match host(text) {
                Some(host) => self.word(host),
                None if at != step.program
                    && has_extension(text)
                    && !text.contains(['=', ':', '$', '*'])
                    && !text.starts_with(['-', '+']) =>
                {
                    self.word(file_name(text))
                }
                None => self.word(text),
            },
        }
    }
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
    let follows_flag = at > 0 && listed("-m -am --message", &step.words[at - 1].text) && !word.expands;
    (follows_flag || listed("-m --message", &word.text))
        && step.name() == "git"
        && step.dangers.is_empty()
        && step.arguments().iter().take(4).any(|it| listed("commit tag stash merge", &it.text))
}

/// The steps worth naming, and whether each is said with its arguments.
fn said_steps<'a>(steps: &'a Steps) -> impl Iterator<Item = (&'a Step, bool)> {
    let is_said = |step: &&Step| !adds_nothing(step, steps.project);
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
    let stays = step.folders == [project] && step.destination().is_some_and(|folder| Path::new(folder) == project);
    step.program == 0 && (is_plain_shell || stays)
}

fn is_forceful(word: &str) -> bool {
    word.len() <= 4 && is_flag(word, "-f")
        || listed("--force* --hard --delete* -delete -D --no-verify --mirror", word)
        || word.starts_with('+') && word.len() > 2
}
