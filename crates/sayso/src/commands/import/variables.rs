//! VerbalCoding's variables, and which of them have been dealt with.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use toml_edit::Value;

use super::{Plan, left_out};

pub struct Variables {
    values: BTreeMap<String, String>,
    taken: BTreeSet<String>,
    /// Each name that is set beside an alias that wins, and that alias.
    overruled: BTreeMap<String, String>,
    root: PathBuf,
    /// Otherwise they are the environment, where keys can stay and most names are no concern of ours.
    pub is_file: bool,
}

#[derive(Debug, Clone)]
pub struct Variable {
    pub name: String,
    pub value: String,
}

/// A setting's value, or why there is none.
pub type Converted = Result<Value, String>;

impl Variables {
    /// Of two with one name the later wins, and an empty one is as good as unset.
    pub fn new(pairs: impl IntoIterator<Item = (String, String)>, root: &Path, is_file: bool) -> Self {
        let mut values: BTreeMap<_, _> =
            pairs.into_iter().map(|(name, value)| (name, value.trim().to_owned())).collect();
        values.retain(|_, value| !value.is_empty());
        Self { values, taken: BTreeSet::new(), overruled: BTreeMap::new(), root: root.to_owned(), is_file }
    }

    /// The first of these aliases that is set.
    pub fn take(&mut self, names: &[impl AsRef<str>]) -> Option<Variable> {
        let mut set = names.iter().filter_map(|name| self.values.get_key_value(name.as_ref()));
        let (name, value) = set.next()?;
        self.taken.insert(name.clone());
        for (alias, _) in set {
            self.taken.insert(alias.clone());
            self.overruled.insert(alias.clone(), name.clone());
        }
        Some(Variable { name: name.clone(), value: value.clone() })
    }

    pub fn peek(&self, name: &str) -> Option<&str> {
        self.values.get(name).map(String::as_str)
    }

    /// As if the user had written it.
    pub fn imply(&mut self, name: &str, value: &str) {
        self.values.insert(name.to_owned(), value.to_owned());
    }

    /// What VerbalCoding found in its own folder, with no variable to name it. The environment does not say where that
    /// folder is, and the current one may be a repository that is not trusted.
    pub fn usual(&self, path: &str) -> Option<Variable> {
        self.is_file.then(|| Variable { name: path.to_owned(), value: path.to_owned() })
    }

    pub fn path(&self, written: &str) -> PathBuf {
        path_from(&self.root, written)
    }

    /// The words of a command, with the paths of its program and its scripts made absolute.
    pub fn command(&self, line: &str) -> Result<Vec<String>, String> {
        let mut words = shlex::split(line).filter(|words| !words.is_empty()).ok_or("Its quotes do not match")?;
        for (at, word) in words.iter_mut().enumerate() {
            let path = self.path(word);
            let is_script = at > 0 && word.contains(['/', '.']) && path.is_file();
            if is_script || (at == 0 && word.contains('/')) {
                *word = path.display().to_string();
            }
        }
        Ok(words)
    }

    /// Lists what nobody has taken. False if no variable at all was VerbalCoding's.
    pub fn list_the_rest(&self, plan: &mut Plan) -> bool {
        let mut any_known = !self.taken.is_empty();
        for (name, winner) in &self.overruled {
            let is_carried = plan.carried.iter().any(|(carried, _)| carried == winner);
            match (self.values.get(name) == self.values.get(winner), is_carried) {
                (true, true) => plan.carried.push((name.clone(), format!("the same as {winner}"))),
                (true, false) => plan.leave_out(name, format!("It is the same as {winner}")),
                (false, _) => plan.leave_out(name, format!("It differs from {winner}, which wins")),
            }
        }
        for name in self.values.keys().filter(|name| !self.taken.contains(*name)) {
            let reason = left_out::reason(name);
            any_known |= reason.is_some();
            match reason {
                Some(reason) => plan.leave_out(name, reason),
                None if self.is_file => plan.leave_out(name, left_out::UNKNOWN),
                None => {}
            }
        }
        any_known
    }
}

/// Links stay as they are, since a virtual environment's Python is one.
pub fn path_from(root: &Path, written: &str) -> PathBuf {
    let in_home = ["~", "$HOME", "${HOME}"].iter().find_map(|home| Path::new(written).strip_prefix(home).ok());
    let whole = in_home.zip(dirs::home_dir()).map_or_else(|| root.join(written), |(rest, home)| home.join(rest));
    whole.components().collect()
}

impl Variable {
    /// Parted by commas or semicolons.
    pub fn items(&self) -> Vec<&str> {
        self.value.split([',', ';', '，', '\n']).map(str::trim).filter(|item| !item.is_empty()).collect()
    }

    pub fn flag(&self) -> Result<bool, String> {
        match self.value.to_lowercase().as_str() {
            "1" | "true" | "yes" | "on" => Ok(true),
            "0" | "false" | "no" | "off" => Ok(false),
            _ => Err("It is neither 1 nor 0".into()),
        }
    }

    pub fn number(&self) -> Result<f64, String> {
        let number = self.value.parse().ok().filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| "It is not a plain number, such as 1500 or 1.5".into())
    }

    pub fn seconds(&self) -> Converted {
        self.number().map(|milliseconds| numeral(milliseconds / 1000.0))
    }
}

/// A whole number is written without a point.
pub fn numeral(number: f64) -> Value {
    if number.fract() == 0.0 { (number as i64).into() } else { number.into() }
}

pub fn path_value(path: &Path) -> Value {
    path.display().to_string().into()
}
