//! How the user wants words to be said.

use std::collections::BTreeMap;

use crate::{Language, is_hangul};

/// Case, spaces and hyphens make no difference, since a recogniser puts them where it likes.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Pronunciations(BTreeMap<String, String>);

impl Pronunciations {
    /// `None` goes back to the usual way. Returns whether the word had a way of its own before.
    pub fn set(&mut self, written: &str, spoken: Option<&str>) -> bool {
        match spoken {
            Some(spoken) => self.0.insert(Self::key(written), spoken.to_owned()).is_some(),
            None => self.0.remove(&Self::key(written)).is_some(),
        }
    }

    /// The same for all ways of writing one word.
    pub fn key(written: &str) -> String {
        written.to_lowercase().replace(|letter: char| letter.is_whitespace() || letter == '-', "")
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// An English voice cannot read Hangul.
    pub(crate) fn get(&self, written: &str, language: Language) -> Option<&str> {
        let spoken = self.0.get(&Self::key(written))?;
        (language == Language::Korean || !spoken.contains(is_hangul)).then_some(spoken)
    }
}

impl<'a> FromIterator<(&'a str, &'a str)> for Pronunciations {
    fn from_iter<I: IntoIterator<Item = (&'a str, &'a str)>>(pairs: I) -> Self {
        Self(pairs.into_iter().map(|(written, spoken)| (Self::key(written), spoken.to_owned())).collect())
    }
}
