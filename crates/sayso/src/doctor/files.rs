//! The settings, the routing table, the credentials and the store.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::Result;
use sayso_core::routing::Table;

use super::{Finding, State};
use crate::home::Home;
use crate::store::Store;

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
        if_present("store", &store, |path| Store::verify(path).map(|()| None)),
    ];
    let credentials = home.credentials();
    if credentials.exists() {
        findings.push(if_present("credentials", &credentials, |_| crate::credentials::verify(home).map(|()| None)));
    }
    let is_shared = |path: &&Path| path.metadata().is_ok_and(|file| file.permissions().mode() & 0o077 != 0);
    findings.extend([&*credentials, &store].into_iter().filter(is_shared).map(|path| {
        let quoted = shlex::try_quote(&path.to_string_lossy()).unwrap_or_default().into_owned();
        let detail = format!("other users may be able to read {}", path.display());
        Finding::new("privacy", State::Warning, detail).with_fix(format!("chmod 600 {quoted}"))
    }));
    findings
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
    let table = Table::new(crate::routing::read(path)?, None, Default::default());
    Ok(Some(table.problems().join("\n")).filter(|problems| !problems.is_empty()))
}
