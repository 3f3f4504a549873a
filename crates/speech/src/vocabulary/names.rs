//! A name worth restoring, and the bounded tally that a project's names are gathered in.

use std::collections::HashMap;

const MAX_NAMES: usize = 60_000;
const MAX_LENGTH: usize = 64;

/// What a name stands for. Where one spelling has several kinds, the later one here counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// Seen in the code, but not where it is declared.
    Used,
    Path,
    Value,
    /// A folder, or a file without its extension.
    Module,
    Function,
    Type,
    File,
    Branch,
    Dependency,
    Recent,
    Own,
}

#[derive(Debug, Clone)]
pub struct Name {
    pub text: Box<str>,
    pub kind: Kind,
    pub uses: u32,
}

impl Name {
    pub fn new(text: &str, kind: Kind) -> Self {
        Self { text: text.into(), kind, uses: 1 }
    }

    /// A one-word symbol reads the same in prose, and may well be a word that the lexicon lacks.
    pub fn is_plain_symbol(&self) -> bool {
        !matches!(self.kind, Kind::Own | Kind::Dependency | Kind::Branch)
            && self.text.chars().all(char::is_alphabetic)
            && !self.text.chars().skip(1).any(char::is_uppercase)
    }
}

#[derive(Default)]
pub struct Tally(HashMap<Box<str>, (Kind, u32)>);

impl Tally {
    pub fn add(&mut self, text: &str, kind: Kind) {
        if let Some((known, uses)) = self.0.get_mut(text) {
            *known = kind.max(*known);
            *uses += 1;
        } else if self.0.len() < room_for(kind) && is_sayable(text) && !looks_random(text) {
            self.0.insert(text.into(), (kind, 1));
        }
    }

    /// Most used first.
    pub fn into_names(self) -> Vec<Name> {
        let mut names: Vec<_> = self.0.into_iter().map(|(text, (kind, uses))| Name { text, kind, uses }).collect();
        names.sort_unstable_by(|a, b| b.uses.cmp(&a.uses).then_with(|| a.text.cmp(&b.text)));
        names
    }
}

/// The less telling kinds stop early, so that a huge project still has room for its declarations.
fn room_for(kind: Kind) -> usize {
    match kind {
        Kind::Path => MAX_NAMES / 4,
        Kind::Module => MAX_NAMES / 2,
        Kind::File | Kind::Used => MAX_NAMES * 2 / 3,
        _ => MAX_NAMES,
    }
}

/// Restored names end up in prompts and terminals, so they hold nothing but letters, digits and joiners.
pub fn is_sayable(text: &str) -> bool {
    (2..=MAX_LENGTH).contains(&text.len())
        && text.chars().any(char::is_alphabetic)
        && text.chars().all(|c| c.is_alphanumeric() || "_-./@+#:' ".contains(c))
}

/// Hashes and keys: nobody says them, and they must not travel to a recognition server as hints.
pub fn looks_random(text: &str) -> bool {
    let pairs = || text.as_bytes().windows(2);
    let numbers = pairs().filter(|pair| !pair[0].is_ascii_digit() && pair[1].is_ascii_digit()).count();
    let humps = pairs().filter(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase()).count();
    let digits = text.bytes().filter(u8::is_ascii_digit).count();
    numbers > 2 || digits > 6 || humps > 6 || (text.len() >= 16 && (numbers + humps) * 4 > text.len())
}
