//! What an import would change, and its account of every variable.

use std::fs;
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sayso_discord::Binding;
use toml_edit::{Array, DocumentMut, Item, Value};

use super::variables::{Converted, Variable};
use crate::disk::credentials;
use crate::disk::home::Home;
use crate::disk::settings::{self, Settings};
use crate::disk::store::{Project, Store};
use crate::outside::voices::sample;

pub struct Plan {
    home: Home,
    /// Planning makes no store where there is none.
    store: Option<Store>,
    /// The settings as they would be.
    draft: DocumentMut,
    changes: Vec<(String, Value)>,
    keys: Vec<(String, String)>,
    projects: Vec<Project>,
    bindings: Vec<Binding>,
    /// The recording that becomes the voice sample, and its words.
    pub(super) sample: Option<(PathBuf, String)>,
    /// What each variable has become. Never a value, which may be secret.
    pub carried: Vec<(String, String)>,
    pub left_out: Vec<(String, String)>,
    pub notes: Vec<String>,
}

impl Plan {
    pub(super) fn new(home: &Home) -> Result<Self> {
        Settings::load(home)?;
        Ok(Self {
            home: home.clone(),
            store: home.store().exists().then(|| Store::open(home)).transpose()?,
            draft: settings::read(&home.settings())?.parse()?,
            changes: Vec::new(),
            keys: Vec::new(),
            projects: Vec::new(),
            bindings: Vec::new(),
            sample: None,
            carried: Vec::new(),
            left_out: Vec::new(),
            notes: Vec::new(),
        })
    }

    /// Carries it out, and returns the backups of the files that it has changed.
    pub fn apply(&self) -> Result<Vec<PathBuf>> {
        let (home, mut backups) = (&self.home, Vec::new());
        let mut new_keys = Vec::new();
        for (name, value) in &self.keys {
            let saved = credentials::saved(home, name)?;
            new_keys.extend(saved.is_none_or(|saved| saved.expose() != value).then_some((name, value)));
        }
        let settings_change =
            self.draft.to_string() != settings::read(&home.settings())?.parse::<DocumentMut>()?.to_string();
        for (path, changes) in [(home.settings(), settings_change), (home.credentials(), !new_keys.is_empty())] {
            if changes && path.exists() {
                backups.push(back_up(&path).with_context(|| format!("cannot back up {}", path.display()))?);
            }
        }
        if settings_change {
            let changes: Vec<_> = self.changes.iter().map(|(key, value)| (key.as_str(), value.clone())).collect();
            settings::set(home, &changes)?;
        }
        new_keys.into_iter().try_for_each(|(name, value)| credentials::save(home, name, value))?;
        if let Some((recording, words)) = self.sample.as_ref().filter(|_| !home.voice_sample().exists()) {
            sample::adopt(home, recording, words).with_context(|| format!("cannot copy {}", recording.display()))?;
        }
        let store = Store::open(home)?;
        self.projects.iter().try_for_each(|project| store.save_project(project))?;
        self.bindings.iter().try_for_each(|binding| store.bind_discord_channel(binding))?;
        Ok(backups)
    }

    /// Whether the variable has become that setting.
    pub(super) fn set(&mut self, from: &Variable, key: &str, value: Converted) -> bool {
        self.set_together(from, value.map(|value| vec![(key.to_owned(), value)]))
    }

    /// All or none: a value that sayso would refuse to start with costs only its own variable.
    pub(super) fn set_together(&mut self, from: &Variable, changes: Result<Vec<(String, Value)>, String>) -> bool {
        let keys: Vec<_> = changes.iter().flatten().map(|(key, _)| key.clone()).collect();
        let result = changes.and_then(|changes| self.change(changes));
        match &result {
            Ok(()) => self.mention(from, keys.join(", ")),
            Err(reason) => self.leave_out(&from.name, reason),
        }
        result.is_ok()
    }

    pub(super) fn change(&mut self, changes: Vec<(String, Value)>) -> Result<(), String> {
        let mut draft = self.draft.clone();
        let mut tried = || {
            changes.iter().try_for_each(|(key, value)| settings::put(&mut draft, key, value.clone()))?;
            Settings::parse(&draft.to_string(), self.home.settings().parent().unwrap_or(Path::new("/")))
        };
        // The lines before the last quote the value.
        tried().map_err(|error| format!("{error:#}").trim_end().lines().last().unwrap_or_default().to_owned())?;
        self.draft = draft;
        self.changes.extend(changes);
        Ok(())
    }

    pub(super) fn setting(&self, key: &str) -> Option<&Item> {
        key.split('.').try_fold(self.draft.as_item(), |item, name| item.get(name))
    }

    /// The list in that setting, with whichever of `items` it lacks.
    pub(super) fn joined(&self, key: &str, items: impl IntoIterator<Item = String>) -> Value {
        let mut list: Array = self.setting(key).and_then(Item::as_array).cloned().unwrap_or_default();
        for item in items {
            let is_it = |old: &Value| {
                old.as_str() == Some(item.as_str()) || old.as_integer().is_some_and(|id| id.to_string() == item)
            };
            if !list.iter().any(is_it) {
                list.push(item);
            }
        }
        list.into()
    }

    /// A key in a file is copied to the credentials. One in the environment stays there. False if it is no key.
    pub(super) fn keep_key(&mut self, from: &Variable, name: &str, is_file: bool) -> bool {
        if from.value.starts_with('#') || from.value.contains(char::is_whitespace) {
            self.leave_out(&from.name, "It looks like a remark, not a key");
            return false;
        } else if !is_file {
            self.mention(from, "stays in the environment");
        } else if from.value.starts_with('$') {
            self.leave_out(&from.name, format!("It refers to another variable. Export the key itself as {name}"));
        } else {
            let is_other =
                credentials::saved(&self.home, name).ok().flatten().is_some_and(|it| it.expose() != from.value);
            let replacing = if is_other { ", in place of the one that was there" } else { "" };
            self.keys.push((name.to_owned(), from.value.clone()));
            self.mention(from, format!("{name} in credentials.toml{replacing}"));
        }
        true
    }

    /// Whether sayso will find that key.
    pub(super) fn has_key(&self, name: &str) -> bool {
        self.keys.iter().any(|(kept, _)| kept == name)
            || std::env::var_os(name).is_some()
            || credentials::saved(&self.home, name).is_ok_and(|saved| saved.is_some())
    }

    /// Makes it the voice sample, unless there is another already.
    pub(super) fn adopt_sample(&mut self, from: &Variable, recording: PathBuf) {
        let own = fs::read(self.home.voice_sample()).ok();
        if recording.is_file() && (own.is_none() || own == fs::read(&recording).ok()) {
            let words = fs::read_to_string(recording.with_extension("txt")).unwrap_or_default();
            self.sample = Some((recording, words));
            self.mention(from, "your voice sample");
        }
    }

    /// The store has no backup, so nothing in it is replaced.
    pub(super) fn add_project(&mut self, mut project: Project) -> Result<(), String> {
        let planned = self.projects.iter().find(|it| it.name.eq_ignore_ascii_case(&project.name)).cloned();
        match planned.map_or_else(|| self.stored(|store| store.project_named(&project.name)), |it| Ok(Some(it)))? {
            Some(old) if old.directory != project.directory => {
                return Err(format!("There is a project of that name already, in {}", old.directory.display()));
            }
            Some(Project { context: Some(own), .. }) => {
                if project.context.as_ref().is_some_and(|context| *context != own) {
                    self.note(format!("The project {} keeps the context that it had.", project.name));
                }
                project.context = Some(own);
            }
            _ => {}
        }
        Project::check_wording(&project.name, project.context.as_deref()).map_err(|error| error.to_string())?;
        self.projects.push(project);
        Ok(())
    }

    pub(super) fn bind(&mut self, binding: Binding) -> Result<(), String> {
        let clashes =
            |old: &Binding| old.channel == binding.channel || (old.voice.is_some() && old.voice == binding.voice);
        if self.stored(Store::discord_bindings)?.iter().any(|old| clashes(old) && *old != binding) {
            return Err("The channel is bound already. Change that in Discord".into());
        }
        self.bindings.push(binding);
        Ok(())
    }

    fn stored<T: Default>(&self, read: impl FnOnce(&Store) -> Result<T>) -> Result<T, String> {
        self.store.as_ref().map_or_else(|| Ok(T::default()), read).map_err(|error| error.to_string())
    }

    pub(super) fn mention(&mut self, from: &Variable, now: impl Into<String>) {
        self.carried.push((from.name.clone(), now.into()));
    }

    pub(super) fn leave_out(&mut self, name: impl Into<String>, reason: impl Into<String>) {
        self.left_out.push((name.into(), reason.into()));
    }

    pub(super) fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }
}

/// An earlier backup is never replaced.
fn back_up(path: &Path) -> Result<PathBuf> {
    let numbered = |number| PathBuf::from(format!("{}.before-import-{number}", path.display()));
    let backup = (1..).map(numbered).find(|backup| backup.symlink_metadata().is_err()).context("no name is free")?;
    let mut file = fs::OpenOptions::new().write(true).create_new(true).mode(0o600).open(&backup)?;
    file.write_all(&fs::read(path)?)?;
    file.sync_all()?;
    Ok(backup)
}
