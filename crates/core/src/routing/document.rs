//! `routing.json` as plain JSON, so that keys unknown to us, and the order of all keys, outlive a write.

use serde_json::{Map, Value};

use super::Invalid;

/// What the first start writes. Its phases, tiers, runtime table and forbidden models are also the built-in layer.
pub const STARTER: &str = include_str!("starter.json");

pub const MAX_BYTES: usize = 64 * 1024;

pub(super) type Object = Map<String, Value>;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Document(pub(super) Object);

impl Document {
    pub fn starter() -> Self {
        Self::parse(STARTER).expect("the starter file is valid")
    }

    /// Checks the outline only. One bad phase or row is the table's to report, and costs only itself.
    pub fn parse(text: &str) -> Result<Self, Invalid> {
        let value = serde_json::from_str(text).map_err(|error| Invalid(format!("it is not valid JSON: {error}")))?;
        let Value::Object(object) = value else { return Err(Invalid("it must be a JSON object, in { }".into())) };
        for (key, value) in &object {
            let (fits, expected) = match key.as_str() {
                "phases" | "tiers" | "skills" | "agents" | "projects" | "confirmed" | "changed" | "natures"
                | "complexity" => (value.is_object(), "an object, in { }"),
                "ask" | "enabled" => (value.is_boolean(), "true or false"),
                "forbidden_models" => (names(value).is_some(), "a list of names, such as [\"fable\"]"),
                _ => continue,
            };
            if !fits {
                return Err(Invalid(format!("\"{key}\" must be {expected}")));
            }
        }
        Ok(Self(object))
    }

    pub fn to_text(&self) -> Result<String, Invalid> {
        let text = format!("{:#}\n", Value::Object(self.0.clone()));
        if text.len() > MAX_BYTES {
            return Err(Invalid("it would grow past 64 KiB. Remove rows or projects that you no longer use".into()));
        }
        Ok(text)
    }

    pub(super) fn get(&self, path: &[&str]) -> Option<&Value> {
        let (first, rest) = path.split_first()?;
        rest.iter().try_fold(self.0.get(*first)?, |value, key| value.get(key))
    }

    pub(super) fn text(&self, path: &[&str]) -> Option<&str> {
        self.get(path)?.as_str()
    }

    pub(super) fn keys(&self, path: &[&str]) -> Vec<String> {
        self.get(path).and_then(Value::as_object).into_iter().flat_map(Map::keys).cloned().collect()
    }

    /// An existing key keeps its place and a new one goes last.
    pub(super) fn set(&mut self, path: &[&str], value: impl Into<Value>) -> Result<(), Invalid> {
        let Some((last, parents)) = path.split_last() else { return Ok(()) };
        let mut object = &mut self.0;
        for (depth, key) in parents.iter().enumerate() {
            let inner = object.entry(*key).or_insert_with(|| Object::new().into()).as_object_mut();
            object =
                inner.ok_or_else(|| Invalid(format!("{} must be an object, in {{ }}", path[..=depth].join("."))))?;
        }
        object.insert((*last).to_owned(), value.into());
        Ok(())
    }

    pub(super) fn remove(&mut self, path: &[&str]) -> Option<Value> {
        let (last, parents) = path.split_last()?;
        parents.iter().try_fold(&mut self.0, |object, key| object.get_mut(*key)?.as_object_mut())?.shift_remove(*last)
    }
}

/// A list of model names, each with something in it to match.
pub(super) fn names(value: &Value) -> Option<Vec<String>> {
    value.as_array()?.iter().map(name).collect()
}

pub(super) fn name(value: &Value) -> Option<String> {
    value.as_str().filter(|name| name.chars().any(char::is_alphanumeric)).map(str::to_owned)
}
