//! Works out what an ACP tool call really does. Agents send its parts at different times and under different names.

use std::path::Path;

use agent_client_protocol_schema::v1::{self as acp, Meta, ToolCallContent, ToolCallStatus, ToolCallUpdate, ToolKind};
use sayso_core::agent::{Action, ChangeKind, FileChange};
use serde_json::{Value, json};

use super::background::detaches;
use super::wire;
use crate::action;
use crate::catalog::AcpQuirks;
use crate::driver::{items, text};

const PATH_KEYS: &[&str] = &["file_path", "filePath", "filepath", "path"];

pub(super) struct ToolCall {
    pub id: String,
    /// The room has been told that it started.
    pub announced: bool,
    /// Its first title, which in some agents is the tool's name.
    first_title: Option<String>,
    /// All that its updates have said so far.
    known: acp::ToolCall,
}

impl ToolCall {
    pub fn new(id: &str) -> Self {
        Self { id: id.to_owned(), announced: false, first_title: None, known: acp::ToolCall::new(id.to_owned(), "") }
    }

    pub fn merge(&mut self, ToolCallUpdate { mut fields, meta, .. }: ToolCallUpdate) {
        self.first_title = self.first_title.take().or_else(|| fields.title.clone());
        fields.raw_input = laid_over(self.known.raw_input.take(), fields.raw_input);
        fields.raw_output = laid_over(self.known.raw_output.take(), fields.raw_output);
        self.known.update(fields);
        self.known.meta.get_or_insert_with(Meta::new).extend(meta.into_iter().flatten());
    }

    /// `None` while its arguments are not known, and for a tool of no familiar kind.
    pub fn action(&self, quirks: &AcpQuirks, project: &Path) -> Option<Action> {
        if let Some(query) = self.web_query(quirks) {
            return Some(Action::Search { query: query.to_owned() });
        }
        match self.known.kind {
            ToolKind::Execute => {
                let directory = self.argument(&["cwd", "workdir", "dir_path"]).or_else(|| self.noted_directory());
                Some(action::command(&self.command(quirks)?, directory, project))
            }
            ToolKind::Edit | ToolKind::Delete | ToolKind::Move => {
                let changes = self.changes(project);
                (!changes.is_empty()).then_some(Action::Edit { changes })
            }
            ToolKind::Read => Some(Action::Read { path: action::resolved(project, self.paths().first()?) }),
            ToolKind::Search => {
                let in_title = || self.title().split('\'').nth(1).filter(|_| quirks.name_in_id.is_some());
                Some(Action::Search { query: self.argument(&["pattern", "query"]).or_else(in_title)?.to_owned() })
            }
            ToolKind::Fetch => {
                Some(Action::Fetch { url: self.argument(&["url"]).or_else(|| self.address_in_title())?.to_owned() })
            }
            _ => None,
        }
    }

    /// What it searches for, if it is the agent's own web search.
    pub fn web_query(&self, quirks: &AcpQuirks) -> Option<&str> {
        let name = self.first_title.as_deref()?;
        let in_title = || Some(name.strip_prefix(quirks.web_search?)?.trim_matches('"'));
        match self.known.kind {
            ToolKind::Other if quirks.web_search == Some(name) => self.argument(&["query"]),
            ToolKind::Search => in_title(),
            _ => None,
        }
    }

    /// Gemini gives a fetch no arguments. A title that was cut short, or names several pages, could hide one.
    fn address_in_title(&self) -> Option<&str> {
        let title = self.title();
        let is_plain = title.matches("://").count() == 1 && !title.ends_with("...\"");
        let address = title.split_whitespace().find(|word| word.contains("://")).filter(|_| is_plain)?;
        Some(address.trim_matches('"'))
    }

    pub fn unrecognised(&self, quirks: &AcpQuirks) -> Action {
        // Gemini titles an MCP tool with its arguments, which the model writes, and names it here.
        let mcp = &wire::meta(&self.known.meta, "gemini-cli")["mcp"];
        if let Some((server, tool)) = mcp["server_name"].as_str().zip(mcp["tool_name"].as_str()) {
            let shown = json!({"call": self.title(), "details": self.content_text()});
            return action::other(&format!("mcp__{server}__{tool}"), &shown);
        }
        let kind = json!(self.known.kind);
        let name = self.name(quirks).or(kind.as_str().filter(|_| self.known.kind != ToolKind::Other)).unwrap_or("tool");
        match self.input() {
            Value::Null => action::other(name, &json!({"call": self.title(), "details": self.content_text()})),
            arguments => action::other(name, arguments),
        }
    }

    /// The tool's own name, which is spoken. A title that reads as words is a description, and may be the model's.
    pub fn name(&self, quirks: &AcpQuirks) -> Option<&str> {
        let name = match quirks.name_in_id {
            Some(separator) => self.id.split_once(separator)?.0,
            None => self.first_title.as_deref()?.split(':').next()?,
        };
        let is_identifier = name.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-./".contains(letter));
        Some(name).filter(|name| is_identifier && !name.is_empty())
    }

    pub fn title(&self) -> &str {
        &self.known.title
    }

    /// What it printed, if it failed. OpenCode calls a command completed whatever its exit status.
    pub fn error(&self) -> Option<String> {
        let exit = self.known.raw_output.as_ref().and_then(|output| output["metadata"]["exit"].as_i64()).unwrap_or(0);
        (self.known.status == ToolCallStatus::Failed || exit != 0).then(|| self.content_text())
    }

    /// Its line, if it is a command that has been put in the background.
    pub fn left_running(&self, quirks: &AcpQuirks) -> Option<String> {
        let is_running = self.known.kind == ToolKind::Execute && self.error().is_none();
        let noted = quirks.background_note.is_some_and(|note| self.content_text().contains(note));
        self.command(quirks).filter(|line| is_running && (noted || detaches(line)))
    }

    fn command(&self, quirks: &AcpQuirks) -> Option<String> {
        let input = self.input();
        match input.get("command").or(input.get("cmd")) {
            Some(Value::String(line)) => Some(line.clone()),
            Some(Value::Array(words)) => shlex::try_join(words.iter().map(text)).ok(),
            _ => self.title().strip_prefix(quirks.command_in_title?).map(str::to_owned),
        }
    }

    /// Gemini opens its note on a command with `[in DIRECTORY]` when that is not the project.
    fn noted_directory(&self) -> Option<&str> {
        let note = text_in(self.known.content.first()?)?;
        Some(note.strip_prefix("[in ")?.split_once(']')?.0)
    }

    /// Every file that the call names, whether or not it comes with a diff.
    fn changes(&self, project: &Path) -> Vec<FileChange> {
        let mut changes = Vec::new();
        for part in &self.known.content {
            let ToolCallContent::Diff(diff) = part else { continue };
            let mut change =
                action::change(project, &diff.path.to_string_lossy(), diff.old_text.as_deref(), &diff.new_text);
            if wire::meta(&diff.meta, "kind") == "delete" {
                change.kind = ChangeKind::Delete;
            }
            changes.push(change);
        }
        for change in self.patched_files(project).chain(self.paths().iter().map(|it| action::touched(project, it))) {
            match changes.iter_mut().find(|known| known.path == change.path) {
                Some(known) if matches!(change.kind, ChangeKind::Delete | ChangeKind::Move { .. }) => *known = change,
                Some(_) => {}
                None => changes.push(change),
            }
        }
        match (self.known.kind, changes.as_mut_slice()) {
            (ToolKind::Delete, all) => all.iter_mut().for_each(|change| change.kind = ChangeKind::Delete),
            (ToolKind::Move, [from, to]) => {
                from.kind = ChangeKind::Move { to: to.path.clone() };
                changes.truncate(1);
            }
            (_, [only]) if only.diff.is_empty() => only.diff = self.argument(&["diff"]).unwrap_or_default().to_owned(),
            _ => {}
        }
        changes
    }

    /// The files of one of OpenCode's patches.
    fn patched_files(&self, project: &Path) -> impl Iterator<Item = FileChange> {
        items(&self.input()["files"]).iter().filter_map(move |file| {
            let mut change = action::touched(project, file["filePath"].as_str()?);
            change.diff = text(&file["patch"]).to_owned();
            if let Some(to) = file["movePath"].as_str() {
                change.kind = ChangeKind::Move { to: action::resolved(project, to) };
            } else if file["type"] == "delete" {
                change.kind = ChangeKind::Delete;
            }
            Some(change)
        })
    }

    fn paths(&self) -> Vec<&str> {
        let located: Vec<&str> = self.known.locations.iter().filter_map(|it| it.path.to_str()).collect();
        if located.is_empty() { self.argument(PATH_KEYS).into_iter().collect() } else { located }
    }

    fn argument(&self, keys: &[&str]) -> Option<&str> {
        keys.iter().find_map(|key| self.input()[key].as_str())
    }

    fn input(&self) -> &Value {
        self.known.raw_input.as_ref().unwrap_or(&Value::Null)
    }

    pub fn content_text(&self) -> String {
        self.known.content.iter().filter_map(text_in).collect::<Vec<_>>().join("\n")
    }
}

fn text_in(part: &ToolCallContent) -> Option<&str> {
    let ToolCallContent::Content(part) = part else { return None };
    wire::text_of(&part.content)
}

/// A permission request may repeat the command and leave out its directory.
fn laid_over(known: Option<Value>, newer: Option<Value>) -> Option<Value> {
    match (known, newer) {
        (Some(Value::Object(mut known)), Some(Value::Object(more))) => {
            known.extend(more);
            Some(known.into())
        }
        (known, newer) => newer.or(known),
    }
}
