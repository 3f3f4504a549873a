//! The settings, the routing table, the credentials, the store and the specialists.

use std::ffi::CString;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::Result;
use sayso_core::routing::Table;

use super::{Finding, State};
use crate::disk::home::{Home, real_directory};
use crate::disk::store::Store;

pub fn settings(home: &Home, problem: Option<&anyhow::Error>) -> Finding {
    let path = home.settings();
    match problem {
        Some(problem) => Finding::new("settings", State::Failed, format!("{problem:#}").trim_end()),
        None if path.exists() => Finding::new("settings", State::Ok, path.display().to_string()),
        None => Finding::new("settings", State::Ok, format!("the defaults, since there is no {}", path.display())),
    }
}

pub fn stored(home: &Home) -> Vec<Finding> {
    let store = home.store();
    let mut findings = vec![
        if_present("routing", &home.routing(), routing),
        unwritable(&store).unwrap_or_else(|| if_present("store", &store, |path| Store::verify(path).map(|()| None))),
    ];
    let credentials = home.credentials();
    if credentials.exists() {
        findings
            .push(if_present("credentials", &credentials, |_| crate::disk::credentials::verify(home).map(|()| None)));
    }
    let is_shared = |path: &&Path| path.metadata().is_ok_and(|file| file.permissions().mode() & 0o077 != 0);
    findings.extend([&*credentials, &store].into_iter().filter(is_shared).map(|path| {
        let quoted = shlex::try_quote(&path.to_string_lossy()).unwrap_or_default().into_owned();
        let detail = format!("other users may be able to read {}", path.display());
        Finding::new("privacy", State::Warning, detail).with_fix(format!("chmod 600 {quoted}"))
    }));
    findings
}

/// The user's, and those of the current directory.
pub fn specialists(home: &Home) -> Finding {
    let loaded = match real_directory(None) {
        Ok(directory) => crate::disk::specialists::load(home, &directory),
        Err(error) => return Finding::of("specialists", Err(error)),
    };
    if loaded.problems.is_empty() {
        return Finding::new("specialists", State::Ok, format!("{} specialists and skills", loaded.specialists.len()));
    }
    Finding::new("specialists", State::Warning, loaded.problems.join("\n"))
}

/// Asks the system about the nearest folder that is there, so that nothing has to be created.
fn unwritable(store: &Path) -> Option<Finding> {
    let folder = store.ancestors().skip(1).find(|folder| folder.exists())?;
    let name = CString::new(folder.as_os_str().as_bytes()).ok()?;
    // SAFETY: the name is a C string that outlives the call.
    let is_writable = folder.is_dir() && unsafe { libc::access(name.as_ptr(), libc::W_OK | libc::X_OK) } == 0;
    let finding = Finding::new("store", State::Failed, format!("no file can be made in {}", folder.display()));
    (!is_writable).then(|| finding.with_fix("make it a folder that you may write, or set SAYSO_HOME to one"))
}

/// `check` gives a warning, if it has one.
fn if_present(part: &str, path: &Path, check: impl FnOnce(&Path) -> Result<Option<String>>) -> Finding {
    if path.symlink_metadata().is_err() {
        return Finding::new(part, State::Skipped, "made at the first start");
    }
    match check(path) {
        Ok(Some(warning)) => Finding::new(part, State::Warning, warning).with_fix(format!("edit {}", path.display())),
        checked => Finding::of(part, checked.map(|_| path.display().to_string())),
    }
}

fn routing(path: &Path) -> Result<Option<String>> {
    let table = Table::new(crate::disk::routing::read(path)?, None, Default::default());
    Ok(Some(table.problems().join("\n")).filter(|problems| !problems.is_empty()))
}
