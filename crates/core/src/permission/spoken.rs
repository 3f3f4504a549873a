//! Words a question from an action's real arguments.

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

use serde_json::Value;

use super::place::{self, Place, ResolvedPath, Workspace};
use super::{Danger, Wording, danger, distinct, listed};
use crate::agent::{ChangeKind, FileChange};
use crate::grammar::reply;
use crate::language::{Language, fill};
use crate::secrets::{MARK, Secrets, redact};
use crate::speakable::{Pronunciations, aloud, speaking_time, words};

const MOST_NAMES: usize = 3;
const MOST_ARGUMENTS: usize = 8;
const LONGEST_WORD: usize = 60;

pub(super) struct Speech<'a> {
    pub workspace: Workspace<'a>,
    pub wording: &'static Wording,
    agent: &'a str,
    language: Language,
    sentences: Vec<String>,
    /// Something was left unsaid, so the listener must be sent to the screen.
    pub is_partial: bool,
    /// Those of the command, which are never said.
    pub secrets: Secrets,
}

impl<'a> Speech<'a> {
    pub fn new(workspace: Workspace<'a>, agent: &'a str, language: Language) -> Self {
        let (wording, secrets) = (Wording::of(language), Secrets::default());
        Self { workspace, wording, agent, language, sentences: Vec::new(), is_partial: false, secrets }
    }

    pub fn changes(&mut self, changes: &[FileChange]) {
        let wording = self.wording;
        let mut clauses = Vec::new();
        let kinds = [
            (ChangeKind::Delete, wording.delete),
            (ChangeKind::Create, wording.create),
            (ChangeKind::Modify, wording.modify),
        ];
        for (kind, template) in kinds {
            let names = self.files(changes.iter().filter(|it| it.kind == kind).map(|it| &*it.path).collect());
            clauses.extend(self.names(names).map(|names| fill(template, &[("what", &names)])));
        }
        let moves: Vec<(&Path, &Path)> = changes
            .iter()
            .filter_map(|it| if let ChangeKind::Move { to } = &it.kind { Some((&*it.path, &**to)) } else { None })
            .collect();
        for (from, to) in moves.iter().take(MOST_NAMES) {
            let to = if from.file_name() == to.file_name() { to.parent().unwrap_or(to) } else { to };
            clauses.push(fill(wording.rename, &[("what", &self.file(from)), ("to", &self.file(to))]));
        }
        self.is_partial |= moves.len() > MOST_NAMES || clauses.is_empty();
        let all = clauses.into_iter().reduce(|first, second| pair(wording.and_also, &first, &second));
        self.say(wording.change, &all.unwrap_or_else(|| fill(wording.modify, &[("what", wording.some_files)])));
        self.places(changes.iter().map(|it| &*it.path).chain(moves.iter().map(|(_, to)| *to)));
    }

    pub fn read(&mut self, path: &Path) {
        let name = self.file(path);
        self.say(self.wording.read, &name);
        if !self.workspace.find_file(path).is_in_project() {
            self.places([path].into_iter());
        }
    }

    pub fn search(&mut self, query: &str) {
        let query = self.phrase(query).unwrap_or_else(|| self.wording.something.to_owned());
        self.say(self.wording.search, &query);
    }

    pub fn fetch(&mut self, url: &str) {
        let host = self.site(url);
        self.say(self.wording.fetch, &host);
    }

    pub fn tool(&mut self, name: &str, arguments: &str) {
        let name = self.tool_name(name);
        self.say(self.wording.tool, &name);
        // Only short values can be targets, and a description is the agent's own account.
        let parsed: Value = serde_json::from_str(arguments).unwrap_or_default();
        self.is_partial |= !parsed.is_object() && !arguments.trim().is_empty();
        let mut targets = Vec::new();
        self.is_partial |= parsed.as_object().is_some_and(|all| all.len() > MOST_ARGUMENTS);
        for (key, value) in parsed.as_object().into_iter().flatten().take(MOST_ARGUMENTS) {
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            let is_plain = text.len() <= LONGEST_WORD && !value.is_object() && !value.is_array();
            let is_target = is_plain
                && !listed("description reason justification explanation", key)
                && !redact(&format!("{key}={text}")).contains(MARK);
            match self.phrase(&format!("{key} {text}")).filter(|_| is_target) {
                Some(target) => targets.push(target),
                None => self.is_partial = true,
            }
        }
        self.say_names(self.wording.targets, targets);
    }

    pub fn brief(&self) -> Option<String> {
        let ([only], [opening, ending]) = (&self.sentences[..], self.wording.frame) else { return None };
        let brief = only.strip_prefix(&fill(opening, &[("agent", self.agent)]))?.strip_suffix(ending)?;
        // It opens with its verb, unless the ending does that work.
        let at = if ending == "." { brief.ceil_char_boundary(1) } else { 0 };
        (!self.is_partial).then(|| brief[..at].to_uppercase() + &brief[at..])
    }

    pub fn finish(mut self, dangers: &[Danger]) -> String {
        self.sentences.extend(dangers.iter().map(|danger| (self.wording.danger)(*danger).to_owned()));
        if self.is_partial {
            self.sentences.push(self.wording.see_screen.to_owned());
        }
        self.sentences.join(" ")
    }

    pub fn say(&mut self, template: &str, what: &str) {
        self.sentences.push(fill(template, &[("agent", self.agent), ("what", what)]));
    }

    pub fn time_to_say(&self, template: &str, what: &str) -> Duration {
        let sentence = fill(template, &[("agent", self.agent), ("what", what)]);
        speaking_time(&aloud(&sentence, self.language, &Pronunciations::default()))
    }

    pub fn say_names(&mut self, template: &str, names: Vec<String>) {
        if let Some(names) = self.names(names) {
            self.say(template, &names);
        }
    }

    /// Paths outside the project and among its settings are said in full.
    pub fn reaches(&mut self, spots: &[ResolvedPath]) {
        let outside = (&[Place::Outside, Place::Temporary][..], self.wording.outside);
        for (places, template) in [outside, (&[Place::Protected], self.wording.protected)] {
            let at =
                |place: &Place| spots.iter().filter(|it| it.place == *place).map(|it| &*it.path).collect::<Vec<_>>();
            let mut paths: Vec<&Path> = places.iter().flat_map(at).collect();
            let mut seen = HashSet::new();
            paths.retain(|path| seen.insert(*path));
            let names: Vec<String> = paths.iter().take(MOST_NAMES + 1).map(|path| self.whole_path(path)).collect();
            let names = if paths.len() > names.len() { vec![self.first_names(&names, paths.len())] } else { names };
            self.say_names(template, names);
        }
    }

    pub fn whole_path(&mut self, path: &Path) -> String {
        let shown = self.workspace.shown(path);
        let parts: Vec<&str> = shown.split('/').collect();
        let shortened = (parts.len() > 4).then(|| [&parts[..2], &parts[parts.len() - 2..]].concat().join("/"));
        let whole = self.word(&shown).or_else(|| self.word(&shortened?));
        whole.unwrap_or_else(|| self.file(path))
    }

    pub fn file(&mut self, path: &Path) -> String {
        let name = path.file_name().map_or("/".into(), |name| name.to_string_lossy());
        self.word(&name).unwrap_or_else(|| self.wording.a_file.to_owned())
    }

    pub fn site(&mut self, url: &str) -> String {
        self.word(host(url).unwrap_or(url)).unwrap_or_else(|| self.wording.something.to_owned())
    }

    /// `mcp__github__createIssue` is "github create issue".
    pub fn tool_name(&mut self, name: &str) -> String {
        let words: Vec<String> = danger::parts(name).into_iter().filter(|word| word != "mcp").collect();
        self.phrase(&words.join(" ")).unwrap_or_else(|| self.wording.something.to_owned())
    }

    /// "a, b and c", or "a, b, c and 4 more".
    pub fn names(&mut self, names: Vec<String>) -> Option<String> {
        let mut names = distinct(names);
        if names.len() > MOST_NAMES + 1 {
            return Some(self.first_names(&names, names.len()));
        }
        let last = names.pop()?;
        Some(if names.is_empty() { last } else { pair(self.wording.and, &names.join(", "), &last) })
    }

    /// Files by name, or by path where names are shared.
    pub fn files(&mut self, paths: Vec<&Path>) -> Vec<String> {
        let is_shared = |path: &Path| paths.iter().any(|other| *other != path && other.file_name() == path.file_name());
        let names: Vec<String> = paths
            .iter()
            .take(MOST_NAMES + 1)
            .map(|path| if is_shared(path) { self.whole_path(path) } else { self.file(path) })
            .collect();
        if paths.len() > names.len() { vec![self.first_names(&names, paths.len())] } else { names }
    }

    fn first_names(&mut self, names: &[String], total: usize) -> String {
        self.is_partial = true;
        let (first, count) = (names[..MOST_NAMES].join(", "), (total - MOST_NAMES).to_string());
        fill(self.wording.and_others, &[("first", &first), ("count", &count)])
    }

    /// A few words of free text.
    pub fn phrase(&mut self, text: &str) -> Option<String> {
        if text.len() > LONGEST_WORD || !is_safe(text) {
            self.is_partial = true;
            return None;
        }
        let said: Option<Vec<String>> = text.split_whitespace().map(|word| self.word(word)).collect();
        said.filter(|words| !words.is_empty()).map(|words| words.join(" "))
    }

    /// One argument or name. `None` if it cannot be followed by ear or must not be spoken.
    pub fn word(&mut self, word: &str) -> Option<String> {
        let symbols = word.chars().filter(|it| !it.is_alphanumeric() && !" -_./".contains(*it)).count();
        if word.chars().count() > LONGEST_WORD
            || symbols > 3
            || !is_safe(word)
            || self.secrets.touch(word)
            || word.contains(|it| words::audible(it) != Some(it))
        {
            self.is_partial = true;
            return None;
        }
        let word = if word.len() > 1 { word.trim_end_matches('/') } else { word };
        let word = word.strip_prefix("./").unwrap_or(word);
        match word {
            "/" | "" => Some(self.wording.root.to_owned()),
            "." => Some(self.wording.this_folder.to_owned()),
            "~" => Some(self.wording.home.to_owned()),
            word => Some(self.written(word)),
        }
    }

    /// As it is, if no reader could take it for a range, a sum or a sentence's end: "notes.txt", "--no-verify".
    fn written(&self, word: &str) -> String {
        let word = word.replace(['"', '\''], " ");
        let is_plain = |part: &str| {
            let mut pieces = part.split('-').skip(1);
            part.chars().all(|it| it.is_alphanumeric() || "-_.".contains(it))
                && part.split('.').skip(1).all(|piece| piece.starts_with(|it: char| it.is_ascii_alphanumeric()))
                && part.ends_with(char::is_alphanumeric)
                && !pieces.any(|piece| piece.starts_with(char::is_numeric))
        };
        let written = |part: &str| if is_plain(part) { part.to_owned() } else { words::exactly(part, self.language) };
        word.split_whitespace().map(written).collect::<Vec<_>>().join(" ")
    }

    fn places<'p>(&mut self, paths: impl Iterator<Item = &'p Path>) {
        let spots: Vec<ResolvedPath> = paths.map(|path| self.workspace.find_file(path)).collect();
        self.reaches(&spots);
    }
}

/// A command's programs and arguments, without the sentences about them.
pub(crate) fn brief(command: &str, language: Language) -> String {
    let workspace = Workspace::unseen(Path::new(place::UNKNOWN));
    Speech { secrets: Secrets::of(command), ..Speech::new(workspace, "", language) }
        .chain(&super::Steps::new(command, None, workspace))
}

pub(super) fn pair(template: &str, first: &str, second: &str) -> String {
    fill(template, &[("first", first), ("second", second)])
}

/// The host of a URL or of `user@host:path`, never the user name that may be dressed up as one.
pub(super) fn host(word: &str) -> Option<&str> {
    let authority = match word.split_once("://") {
        Some((_, rest)) => rest.split(['/', '\\', '?', '#']).next()?,
        None => word
            .split_once(':')
            .map(|(login, _)| login)
            .filter(|it| it.find('@').is_some_and(|at| at > 0) && !it.contains('/'))?,
    };
    let host = authority.rsplit('@').next()?;
    let host = if host.starts_with('[') { host } else { host.split(':').next()? };
    Some(host.trim_start_matches("www.")).filter(|host| !host.is_empty())
}

/// Holds no secret, and no words that would approve if the microphone heard them. `approved.txt` is only a name.
pub(super) fn is_safe(text: &str) -> bool {
    let words: Vec<&str> = text.split_whitespace().collect();
    // The letter of `-y` is said among other words, never alone.
    let runs = (1..=3)
        .flat_map(|length| words.windows(length))
        .map(|run| run.join(" "))
        .filter(|run| run.trim_matches('-').len() > 1);
    let mut replies = runs.map(|run| reply(run.trim_end_matches('?'), &[]));
    !replies.any(|it| it.approves()) && redact(text) == text
}
