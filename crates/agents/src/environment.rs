//! The variables that a room's programs inherit. One process may host rooms for several terminals, each with its own.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::process::Command;
use std::sync::{Arc, LazyLock};

/// By default, this process's own.
#[derive(Clone)]
pub struct Environment(Arc<BTreeMap<OsString, OsString>>);

impl Environment {
    pub fn get(&self, name: &str) -> Option<&OsStr> {
        self.0.get(OsStr::new(name)).map(OsString::as_os_str)
    }

    /// `None` also if it is not UTF-8.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.get(name)?.to_str()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&OsString, &OsString)> {
        self.0.iter()
    }

    pub fn with(mut self, name: &str, value: impl Into<OsString>) -> Self {
        Arc::make_mut(&mut self.0).insert(name.into(), value.into());
        self
    }

    pub fn without(mut self, names: &[String]) -> Self {
        Arc::make_mut(&mut self.0).retain(|name, _| !names.iter().any(|unwanted| name == unwanted.as_str()));
        self
    }

    /// The command gets these variables and no others.
    pub fn apply_to(&self, command: &mut Command) {
        command.env_clear().envs(self.iter());
    }
}

impl Default for Environment {
    fn default() -> Self {
        static OWN: LazyLock<Environment> = LazyLock::new(|| std::env::vars_os().collect());
        OWN.clone()
    }
}

impl FromIterator<(OsString, OsString)> for Environment {
    fn from_iter<T: IntoIterator<Item = (OsString, OsString)>>(variables: T) -> Self {
        Self(Arc::new(variables.into_iter().collect()))
    }
}

/// The values hold keys.
impl fmt::Debug for Environment {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Environment")
    }
}
