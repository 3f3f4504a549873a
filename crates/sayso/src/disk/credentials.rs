//! Tokens and keys: in the environment, or in a file that only the user can read.

use std::fmt;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use sayso_core::secrets;
use toml_edit::DocumentMut;

use crate::disk::home::Home;
use crate::disk::whole_file;

const MAX_BYTES: usize = 64 << 10;
const MOST_ENV_FILES: usize = 16;
/// A turn waits while a folder is listed.
const MOST_ENTRIES: usize = 2000;

#[derive(Clone, PartialEq, Eq)]
pub struct Secret(String);

impl Secret {
    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Secret")
    }
}

/// The environment variable of that name, or else the entry in `credentials.toml`.
pub fn find(home: &Home, name: &str) -> Result<Option<Secret>> {
    home.environment().text(name).and_then(filled).map_or_else(|| saved(home, name), |it| Ok(Some(it)))
}

fn filled(value: &str) -> Option<Secret> {
    Some(value.trim()).filter(|value| !value.is_empty()).map(|value| Secret(value.into()))
}

/// Only the entry in `credentials.toml`.
pub fn saved(home: &Home, name: &str) -> Result<Option<Secret>> {
    let document = read(home)?;
    let Some(entry) = document.get(name) else { return Ok(None) };
    let value = entry.as_str().with_context(|| format!("put {name} in quotes in {}", home.credentials().display()))?;
    Ok(filled(value))
}

/// Has the secret filter look for our own keys, and for those in the environment, which every agent can read.
pub fn withhold(home: &Home) {
    let saved = read(home).unwrap_or_default();
    let saved = saved.iter().filter_map(|(_, entry)| Some(entry.as_str()?.trim().to_owned()));
    let variables = home.environment().iter().filter_map(|(name, value)| name.to_str().zip(value.to_str()));
    let inherited = variables.filter(|(name, _)| secrets::is_secret_name(name)).map(|(_, value)| value.to_owned());
    secrets::withhold(saved.chain(inherited).filter(|value| !value.starts_with('/') && !value.contains("://")));
}

/// Has the secret filter look for the secrets in a project's `.env` files, which serve nothing else here.
pub fn withhold_of_project(directory: &Path) {
    let is_env_file = |name: &String| {
        let is_sample = [".example", ".sample", ".template", ".dist"].iter().any(|end| name.ends_with(end));
        (name.starts_with(".env") || name.ends_with(".env") || name == ".dev.vars") && name != ".env" && !is_sample
    };
    let entries = std::fs::read_dir(directory).into_iter().flatten().flatten().take(MOST_ENTRIES);
    let others = entries.filter_map(|entry| entry.file_name().into_string().ok()).filter(is_env_file);
    for name in others.take(MOST_ENV_FILES - 1).chain([".env".to_owned()]) {
        match whole_file::read_bytes(&directory.join(name), MAX_BYTES) {
            // A stray byte in a comment must not let the keys out.
            Ok(bytes) => secrets::withhold_env_file(&encoding_rs::UTF_8.decode(&bytes.unwrap_or_default()).0),
            // `.env` is also a common name for a virtualenv.
            Err(error) => tracing::debug!("{error:#}"),
        }
    }
}

/// Whether the file can be read.
pub fn verify(home: &Home) -> Result<()> {
    read(home).map(drop)
}

pub fn save(home: &Home, name: &str, value: &str) -> Result<()> {
    let _lock = home.lock("credentials")?;
    let (mut document, path) = (read(home)?, home.credentials());
    document[name] = toml_edit::value(value.trim());
    if path.exists() {
        std::fs::set_permissions(&path, PermissionsExt::from_mode(0o600))?;
    }
    whole_file::replace(&path, &document.to_string())
}

fn read(home: &Home) -> Result<DocumentMut> {
    let path = home.credentials();
    let text = whole_file::read(&path, MAX_BYTES)?.unwrap_or_default();
    // The parser's own message quotes the line, and with it the secret.
    text.parse().map_err(|error: toml_edit::TomlError| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        anyhow!("line {} of {} is not NAME = \"value\". Correct it", before.matches('\n').count() + 1, path.display())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_saved_secret_is_private_and_found_again() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path().to_owned());
        std::fs::write(home.credentials(), "\u{feff}OTHER = 'kept'\r\n").unwrap();
        save(&home, "SOME_TOKEN", " abc\n").unwrap();
        assert_eq!(find(&home, "SOME_TOKEN").unwrap().unwrap().expose(), "abc");
        assert_eq!(find(&home, "OTHER").unwrap().unwrap().expose(), "kept");
        assert_eq!(find(&home, "UNHEARD_OF").unwrap(), None);
        assert_eq!(home.credentials().metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }

    #[test]
    fn a_projects_secret_is_withheld_however_its_file_was_saved() {
        let folder = tempfile::tempdir().unwrap();
        let starts: [(&[u8], &str); 2] = [(b"# caf\xe9\n", "plumtree7harbour"), (b"A=1\r", "figtree8anchor")];
        for (start, secret) in starts {
            std::fs::write(folder.path().join(".env"), [start, b"DB_PASSWORD=", secret.as_bytes()].concat()).unwrap();
            let is_said = || secrets::redact(&format!("I tried {secret} there.")).contains(secret);
            assert!(is_said());
            withhold_of_project(folder.path());
            assert!(!is_said(), "{secret}");
        }
    }

    #[test]
    fn a_broken_file_is_reported_without_its_secrets() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path().to_owned());
        std::fs::write(home.credentials(), "A = 'one'\nSOME_TOKEN=hunter2\n").unwrap();
        let error = format!("{:#}", find(&home, "SOME_TOKEN").unwrap_err());
        assert!(error.contains("line 2") && !error.contains("hunter2"), "{error}");
    }
}
