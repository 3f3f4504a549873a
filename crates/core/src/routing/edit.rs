//! What each of the user's answers and commands writes in the file.

use serde_json::json;

use super::{Document, Invalid, RowKey, RowKind, Table};

const MAX_NAME: usize = 200;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Edit {
    /// Endorses a phase, and the row that leads to it. A missing row is created.
    Keep {
        row: Option<RowKey>,
        phase: String,
    },
    Change {
        row: RowKey,
        to: String,
        scope: Scope,
    },
    Forget(Forget),
    Ask(bool),
    Enabled(bool),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Everywhere,
    Project,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Forget {
    /// All that was decided about the skill, specialist or phase of this name.
    Name(String),
    All,
    /// Every project's own rows.
    Projects,
}

impl From<&str> for Forget {
    fn from(word: &str) -> Self {
        match word {
            "all" => Self::All,
            "projects" => Self::Projects,
            name => Self::Name(name.to_owned()),
        }
    }
}

impl Table {
    /// The file with `edit` made.
    pub fn edited(&self, edit: &Edit) -> Result<Document, Invalid> {
        let mut file = self.file.clone();
        match edit {
            Edit::Keep { row, phase } => {
                self.known_phase(phase)?;
                if let Some(row) = row {
                    // The row moved while the question was open, so the answer endorses neither it nor the phase.
                    if self.base_row(checked(row)?).is_some_and(|base| base.name != *phase) {
                        return Ok(file);
                    }
                    file.set(&[row.kind.section(), &row.name], phase.as_str())?;
                    confirm(&mut file, row, phase)?;
                }
                file.set(&["confirmed", "phases", phase], phase.as_str())?;
            }
            Edit::Change { row, to, scope } => {
                self.known_phase(to)?;
                match scope {
                    Scope::Everywhere => self.change_everywhere(&mut file, checked(row)?, to)?,
                    Scope::Project => self.change_here(&mut file, checked(row)?, to)?,
                }
            }
            Edit::Forget(Forget::Name(name)) => {
                forget(&mut file, |other| other == name)?;
                if file == self.file {
                    return Err(Invalid(format!(
                        "nothing has been decided about {name:?}. `route show` lists the names"
                    )));
                }
            }
            Edit::Forget(Forget::All) => forget(&mut file, |_| true)?,
            Edit::Forget(Forget::Projects) => forget_in_projects(&mut file, |_| true),
            Edit::Ask(ask) => file.set(&["ask"], *ask)?,
            Edit::Enabled(enabled) => file.set(&["enabled"], *enabled)?,
        }
        Ok(file)
    }

    fn change_everywhere(&self, file: &mut Document, row: &RowKey, to: &str) -> Result<(), Invalid> {
        let (section, name) = (row.kind.section(), row.name.as_str());
        let first = self.file.text(&["changed", section, name, "from"]);
        match first.or(self.base_row(row).map(|base| base.name.as_str())) {
            Some(from) if from != to && first.is_some() => file.set(&["changed", section, name, "to"], to)?,
            Some(from) if from != to => file.set(&["changed", section, name], json!({ "from": from, "to": to }))?,
            _ => drop(file.remove(&["changed", section, name])),
        }
        file.set(&[section, name], to)?;
        // Everywhere includes here.
        if let Some(project) = &self.repo_key {
            remove_project_row(file, project, section, name);
        }
        confirm(file, row, to)
    }

    fn change_here(&self, file: &mut Document, row: &RowKey, to: &str) -> Result<(), Invalid> {
        let no_key = || Invalid("this directory has no origin remote to know it by. Change the row everywhere".into());
        let project = self.repo_key.as_deref().ok_or_else(no_key)?;
        file.set(&["projects", project, row.kind.section(), &row.name], to)?;
        self.base_row(row).map_or(Ok(()), |base| confirm(file, row, &base.name))
    }
}

fn checked(row: &RowKey) -> Result<&RowKey, Invalid> {
    if row.name.trim().is_empty() || row.name.len() > MAX_NAME || row.name.contains(char::is_control) {
        return Err(Invalid(format!("a name must be one line of at most {MAX_NAME} bytes, and not blank")));
    }
    Ok(row)
}

fn confirm(file: &mut Document, row: &RowKey, phase: &str) -> Result<(), Invalid> {
    file.set(&["confirmed", row.kind.section(), &row.name], phase)
}

fn forget(file: &mut Document, chosen: impl Fn(&str) -> bool) -> Result<(), Invalid> {
    for section in RowKind::ALL.map(RowKind::section) {
        for name in file.keys(&["changed", section]).iter().filter(|name| chosen(name)) {
            let Some(change) = file.remove(&["changed", section, name]) else { continue };
            // A row that was edited by hand since is the user's newer word.
            if let Some(from) = change["from"].as_str()
                && file.get(&[section, name]) == change.get("to")
            {
                file.set(&[section, name], from)?;
            }
        }
    }
    for section in ["skills", "agents", "phases"] {
        for name in file.keys(&["confirmed", section]).iter().filter(|name| chosen(name)) {
            file.remove(&["confirmed", section, name]);
        }
    }
    forget_in_projects(file, chosen);
    Ok(())
}

fn forget_in_projects(file: &mut Document, chosen: impl Fn(&str) -> bool) {
    for project in file.keys(&["projects"]) {
        for section in RowKind::ALL.map(RowKind::section) {
            for name in file.keys(&["projects", &project, section]).iter().filter(|name| chosen(name)) {
                remove_project_row(file, &project, section, name);
            }
        }
    }
}

/// Also removes what that leaves empty.
fn remove_project_row(file: &mut Document, project: &str, section: &str, name: &str) {
    let path = ["projects", project, section, name];
    for depth in [4, 3, 2] {
        if file.remove(&path[..depth]).is_none() || !file.keys(&path[..depth - 1]).is_empty() {
            break;
        }
    }
}
