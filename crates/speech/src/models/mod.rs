//! Model files: downloaded by name on first use, and read from disk ever after.

mod converting;
mod download;
mod hub;

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{fmt, thread};

use crate::Error;
use download::{Form, Transfer};
use hub::Hub;

/// The folder of model files. Any number of processes may share it.
#[derive(Clone)]
pub struct Models {
    folder: PathBuf,
    hub: Hub,
    is_offline: bool,
    progress: Arc<dyn Fn(Download) + Send + Sync>,
}

/// How far one file has come. Its last report has `finished` set, also when the download failed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Download {
    pub name: String,
    pub done: u64,
    pub total: Option<u64>,
    pub finished: bool,
}

impl Models {
    /// Keeps models in `folder`, or else in the platform's cache. Honours `HF_ENDPOINT` and `HF_TOKEN`.
    pub fn new(folder: Option<PathBuf>, progress: impl Fn(Download) + Send + Sync + 'static) -> Result<Self, Error> {
        let folder = folder.map_or_else(shared_cache, Ok)?;
        Ok(Self { folder, hub: Hub::from_environment(), is_offline: false, progress: Arc::new(progress) })
    }

    /// Downloads from this hub, whatever the environment says.
    pub fn with_hub(mut self, endpoint: &str, token: Option<&str>) -> Self {
        self.hub.endpoint = endpoint.to_owned();
        self.hub.token = token.map(str::to_owned);
        self
    }

    /// Downloads nothing: what is missing is [`Error::NotDownloaded`].
    pub fn offline(self) -> Self {
        Self { is_offline: true, ..self }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The path of a repository's file. Blocks while it downloads; uses no network once it is there.
    pub fn fetch(&self, repository: &str, file: &str) -> Result<PathBuf, Error> {
        self.fetch_as(repository, file, Form::AsSent)
    }

    /// Like [`Self::fetch`], for a Parakeet checkpoint, of which only the int8 form is kept.
    pub(crate) fn fetch_as_int8(&self, repository: &str, file: &str) -> Result<PathBuf, Error> {
        self.fetch_as(repository, file, Form::Int8)
    }

    fn fetch_as(&self, repository: &str, file: &str, form: Form) -> Result<PathBuf, Error> {
        let address = format!("{repository}/{file}");
        if !address.split('/').all(is_plain_name) {
            return Err(Error::Model(format!(
                "{address:?} is not the name of a model file. Name a repository as owner/name, like openai/whisper-base"
            )));
        }
        let path = match form {
            Form::AsSent => self.folder.join(&address),
            Form::Int8 => self.folder.join(&address).with_extension("int8"),
        };
        if path.is_file() {
            return Ok(path);
        }
        if self.is_offline {
            return Err(Error::NotDownloaded(label(repository, file)));
        }

        let mut last = None;
        let mut report = |done, total| {
            let download = Download { name: label(repository, file), done, total, finished: false };
            last = Some(download.clone());
            (self.progress)(download);
        };
        let transfer = Transfer { hub: &self.hub, repository, file, path: &path, form };
        let result = match take_turn(&transfer, &mut report) {
            Ok(_turn) if path.is_file() => Ok(()),
            Ok(_turn) => transfer.run(&mut report),
            Err(error) => Err(transfer.disk_error(&error)),
        };
        if let Some(last) = last {
            (self.progress)(Download { finished: true, ..last });
        }
        result.map(|()| path)
    }
}

impl fmt::Debug for Models {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Models").field("folder", &self.folder).finish_non_exhaustive()
    }
}

fn shared_cache() -> Result<PathBuf, Error> {
    let cache = dirs::cache_dir().ok_or_else(|| {
        Error::Model("there is no home folder to keep models in. Set SAYSO_MODELS to a folder".to_owned())
    })?;
    Ok(cache.join("sayso").join("models"))
}

/// Safe both as a part of a path and as a part of an address.
fn is_plain_name(part: &str) -> bool {
    !part.is_empty() && !part.starts_with('.') && part.chars().all(|c| c.is_alphanumeric() || "-_.+".contains(c))
}

/// "whisper-base/model.safetensors", but only the name of a file that lies deep in a collection.
fn label(repository: &str, file: &str) -> String {
    match file.rsplit_once('/') {
        Some((_, name)) => name.to_owned(),
        None => format!("{}/{file}", repository.rsplit('/').next().unwrap_or(repository)),
    }
}

/// Waits for any other download of this file, showing its progress. The lock dies with its process.
fn take_turn(transfer: &Transfer, report: &mut dyn FnMut(u64, Option<u64>)) -> io::Result<File> {
    if let Some(folder) = transfer.path.parent() {
        fs::create_dir_all(folder)?;
    }
    let lock = File::options().create(true).append(true).open(transfer.path.with_added_extension("lock"))?;
    loop {
        match lock.try_lock() {
            Ok(()) => return Ok(lock),
            Err(TryLockError::WouldBlock) => report(transfer.bytes_kept(), None),
            Err(TryLockError::Error(error)) => return Err(error),
        }
        thread::sleep(Duration::from_millis(100));
    }
}
