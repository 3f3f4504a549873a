//! Where sayso keeps its files.

use std::fs::{DirBuilder, File, OpenOptions};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sayso_agents::Environment;

pub const CONVERSATIONS: &str = "conversations";
pub const LOG: &str = "sayso.log";
/// Empty files that mark that the user has been asked about Parakeet, and that they wait for its download.
pub const PARAKEET_OFFERED: &str = "parakeet-offered";
pub const PARAKEET_WANTED: &str = "parakeet-wanted";
pub const STORE: &str = "sayso.db";

#[derive(Debug, Clone)]
pub struct Home {
    config: PathBuf,
    data: PathBuf,
    /// Of whoever this home is used for, who may be a terminal that has attached to this process.
    environment: Environment,
}

impl Home {
    /// `SAYSO_HOME` if it is set, else the platform's usual folders. Nothing is created yet.
    pub fn find() -> Result<Self> {
        if let Some(folder) = folder_in("SAYSO_HOME")? {
            return Ok(Self::at(folder));
        }
        let usual = |folder: Option<PathBuf>| {
            folder.map(|folder| folder.join("sayso")).context("cannot find your home folder. Set HOME or SAYSO_HOME")
        };
        Ok(Self { config: usual(dirs::config_dir())?, ..Self::at(usual(dirs::data_dir())?) })
    }

    pub fn at(folder: PathBuf) -> Self {
        Self { config: folder.clone(), data: folder, environment: Environment::default() }
    }

    /// The same data, as another process sees it.
    pub fn seen_from(&self, config: PathBuf, environment: Environment) -> Self {
        Self { config, data: self.data.clone(), environment }
    }

    pub fn environment(&self) -> &Environment {
        &self.environment
    }

    pub fn config(&self) -> &Path {
        &self.config
    }

    /// The folder that `SAYSO_HOME` would have to name, if it is all in one.
    pub fn single_folder(&self) -> Option<&Path> {
        (self.config == self.data).then_some(&self.config)
    }

    pub fn settings(&self) -> PathBuf {
        self.config.join("config.toml")
    }

    pub fn credentials(&self) -> PathBuf {
        self.config.join("credentials.toml")
    }

    pub fn routing(&self) -> PathBuf {
        self.config.join("routing.json")
    }

    pub fn specialists(&self) -> PathBuf {
        self.config.join("specialists")
    }

    pub fn data(&self) -> &Path {
        &self.data
    }

    pub fn store(&self) -> PathBuf {
        self.data.join(STORE)
    }

    /// What a room's agents do not keep by themselves.
    pub fn conversations(&self, room: i64) -> PathBuf {
        self.data.join(CONVERSATIONS).join(room.to_string())
    }

    /// The files that were sent with a room's requests.
    pub fn attachments(&self, room: i64) -> PathBuf {
        self.conversations(room).join("attachments")
    }

    pub fn voice_sample(&self) -> PathBuf {
        self.data.join("voice-sample.wav")
    }

    /// A file in the data folder, which this creates.
    pub fn data_file(&self, name: &str) -> Result<PathBuf> {
        create_private_folder(&self.data).map(|()| self.data.join(name))
    }

    /// A lock or socket, in a folder that only the user can enter.
    pub fn run_file(&self, name: &str) -> Result<PathBuf> {
        let folder = self.data.join("run");
        create_private_folder(&folder).map(|()| folder.join(name))
    }

    /// Waits for a lock that lasts until the file is dropped.
    pub fn lock(&self, name: &str) -> Result<File> {
        let path = self.run_file(&format!("{name}.lock"))?;
        let file = open_private(&path)?;
        file.lock().with_context(|| format!("cannot lock {}", path.display()))?;
        Ok(file)
    }
}

/// This program, by its name on PATH if it has one there, which stays the same through an upgrade.
pub fn own_program() -> Result<String> {
    let running = std::env::current_exe().context("cannot tell where sayso itself is")?;
    let running = running.to_str().context("the path of sayso is not UTF-8. Move it")?;
    // Linux adds this once the file has been replaced.
    let running = running.trim_end_matches(" (deleted)");
    let real = Path::new(running).canonicalize().ok();
    let path = std::env::var_os("PATH").unwrap_or_default();
    let mut listed = std::env::split_paths(&path).filter(|folder| folder.is_absolute()).map(|it| it.join("sayso"));
    let listed = listed.find(|file| real.is_some() && file.canonicalize().ok() == real);
    Ok(listed.as_deref().and_then(Path::to_str).unwrap_or(running).to_owned())
}

/// The folder that an environment variable names.
pub fn folder_in(variable: &str) -> Result<Option<PathBuf>> {
    let named = std::env::var_os(variable).filter(|folder| !folder.is_empty());
    named.map(std::path::absolute).transpose().with_context(|| format!("{variable} does not name a folder"))
}

pub fn create_private_folder(folder: &Path) -> Result<()> {
    let created = DirBuilder::new().recursive(true).mode(0o700).create(folder);
    created
        .with_context(|| format!("cannot create {}. Set SAYSO_HOME to a folder that you can write", folder.display()))
}

/// Opens a file to append to, creating it for the user alone.
pub fn open_private(path: &Path) -> Result<File> {
    let opened = OpenOptions::new().append(true).create(true).mode(0o600).open(path);
    opened.with_context(|| format!("cannot write to {}", path.display()))
}

/// The directory, or the current one, by the name that the store knows it by.
pub fn real_directory(directory: Option<&Path>) -> Result<PathBuf> {
    let named = directory.unwrap_or(Path::new("."));
    let real = named.canonicalize().with_context(|| match directory {
        Some(directory) => format!("cannot use the directory {}", directory.display()),
        None => "the current directory is gone. Change to one that exists".to_owned(),
    })?;
    anyhow::ensure!(real.is_dir(), "{} is not a directory", named.display());
    anyhow::ensure!(
        real.to_str().is_some(),
        "the name of {} is not UTF-8, which agents need. Rename it",
        real.display()
    );
    Ok(real)
}
