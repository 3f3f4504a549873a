//! What is kept about a directory: its name and context, trust, "always" rules and spellings.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rusqlite::params;
use sayso_core::permission::Rule;

use super::Store;
use crate::disk::home::real_directory;

const MAX_NAME_CHARS: usize = 64;
const MAX_CONTEXT_BYTES: usize = 20_000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Project {
    pub name: String,
    pub directory: PathBuf,
    pub context: Option<String>,
}

impl Project {
    pub fn check_wording(name: &str, context: Option<&str>) -> Result<()> {
        let can_be_said = name.chars().any(char::is_alphanumeric) && !name.chars().any(char::is_control);
        ensure!(
            can_be_said && name.chars().count() <= MAX_NAME_CHARS,
            "{name:?} cannot be a project's name. Choose up to {MAX_NAME_CHARS} characters that you can say aloud"
        );
        ensure!(
            context.is_none_or(|context| context.len() <= MAX_CONTEXT_BYTES),
            "the context is over {MAX_CONTEXT_BYTES} bytes. Put the rest in the project's AGENTS.md"
        );
        Ok(())
    }
}

impl Store {
    /// What is not given stays as the project had it.
    pub fn define_project(&self, name: &str, directory: Option<&Path>, context: Option<String>) -> Result<Project> {
        Project::check_wording(name, context.as_deref())?;
        let old = self.project_named(name)?;
        let directory = real_directory(directory.or(old.as_ref().map(|old| old.directory.as_path())))?;
        let context = context.or(old.and_then(|old| old.context)).filter(|context| !context.trim().is_empty());
        let project = Project { name: name.to_owned(), directory, context };
        self.save_project(&project).map(|()| project)
    }

    pub fn projects(&self) -> Result<Vec<Project>> {
        self.all("SELECT name, directory, context FROM projects ORDER BY name", [], |row| {
            Ok(Project { name: row.get(0)?, directory: row.get::<_, String>(1)?.into(), context: row.get(2)? })
        })
    }

    pub fn project_named(&self, name: &str) -> Result<Option<Project>> {
        Ok(self.projects()?.into_iter().find(|project| project.name.eq_ignore_ascii_case(name)))
    }

    /// The innermost project that holds the directory.
    pub fn project_around(&self, directory: &Path) -> Result<Option<Project>> {
        let around = self.projects()?.into_iter().filter(|project| directory.starts_with(&project.directory));
        Ok(around.max_by_key(|project| project.directory.components().count()))
    }

    pub fn save_project(&self, project: &Project) -> Result<()> {
        let row = params![project.name, project.directory.to_string_lossy(), project.context];
        self.run("INSERT OR REPLACE INTO projects VALUES (?, ?, ?)", row).map(drop)
    }

    /// Whether there was one.
    pub fn remove_project(&self, name: &str) -> Result<bool> {
        Ok(self.run("DELETE FROM projects WHERE name = ?", [name])? > 0)
    }

    pub fn is_trusted(&self, directory: &Path) -> Result<bool> {
        let sql = "SELECT 1 FROM trusted_directories WHERE directory = ?";
        Ok(self.0.prepare_cached(sql)?.exists([directory.to_string_lossy()])?)
    }

    pub fn set_trusted(&self, directory: &Path, trusted: bool) -> Result<()> {
        let sql = match trusted {
            true => "INSERT OR IGNORE INTO trusted_directories VALUES (?)",
            false => "DELETE FROM trusted_directories WHERE directory = ?",
        };
        self.run(sql, [directory.to_string_lossy()]).map(drop)
    }

    /// Oldest first. A kind of rule that this version does not know allows nothing.
    pub fn rules(&self, directory: &Path) -> Result<Vec<Rule>> {
        let sql = "SELECT kind, subject, subcommand FROM rules WHERE directory = ? ORDER BY rowid";
        let rows: Vec<(String, String, String)> = self.all(sql, [directory.to_string_lossy()], |row| row.try_into())?;
        let rule = |(kind, subject, subcommand): (String, String, String)| match kind.as_str() {
            "edits" => Some(Rule::Edits),
            "routine" => Some(Rule::Routine),
            "program" => {
                Some(Rule::Program { program: subject, subcommand: Some(subcommand).filter(|it| !it.is_empty()) })
            }
            "exact" => Some(Rule::Exact { command: subject }),
            _ => None,
        };
        Ok(rows.into_iter().filter_map(rule).collect())
    }

    pub fn grant(&self, directory: &Path, rules: &[Rule]) -> Result<()> {
        self.for_each_rule("INSERT OR IGNORE INTO rules VALUES (?, ?, ?, ?)", directory, rules)
    }

    pub fn revoke(&self, directory: &Path, rules: &[Rule]) -> Result<()> {
        self.for_each_rule(
            "DELETE FROM rules WHERE (directory, kind, subject, subcommand) = (?, ?, ?, ?)",
            directory,
            rules,
        )
    }

    fn for_each_rule(&self, sql: &str, directory: &Path, rules: &[Rule]) -> Result<()> {
        rules.iter().try_for_each(|rule| {
            let (kind, subject, subcommand) = match rule {
                Rule::Edits => ("edits", "", ""),
                Rule::Routine => ("routine", "", ""),
                Rule::Program { program, subcommand } => ("program", &**program, subcommand.as_deref().unwrap_or("")),
                Rule::Exact { command } => ("exact", &**command, ""),
            };
            self.run(sql, [&*directory.to_string_lossy(), kind, subject, subcommand]).map(drop)
        })
    }

    /// Newest last.
    pub fn spellings(&self, directory: &Path) -> Result<Vec<String>> {
        let sql = "SELECT word FROM spellings WHERE directory = ? ORDER BY rowid";
        self.all(sql, [directory.to_string_lossy()], |row| row.get(0))
    }

    pub fn add_spelling(&self, directory: &Path, word: &str) -> Result<()> {
        self.run("INSERT OR REPLACE INTO spellings VALUES (?, ?)", [&*directory.to_string_lossy(), word]).map(drop)
    }
}
