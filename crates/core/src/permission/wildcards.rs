//! Expands a word's wildcards against the disk, as the shell will.

use std::path::Path;

use glob::Pattern;

use super::place::Workspace;
use super::shell::{Sight, Word};

/// How many names are looked at for one word, or for one folder that is copied.
pub(super) const MOST_NAMES: usize = 5000;

/// The word itself if nothing matches, and an unknown one if there is too much to look at.
pub(super) fn expanded(word: &Word, folder: &Path, workspace: Workspace) -> Vec<Word> {
    if !word.is_pattern || word.is_opaque() {
        return vec![word.clone()];
    }
    let mut search = Search { folder, workspace, found: Vec::new(), room: MOST_NAMES };
    match search.walk("", &word.text.split('/').collect::<Vec<_>>()) {
        None => vec![Word { sight: Sight::AnyWord, ..word.clone() }],
        Some(()) if search.found.is_empty() => vec![word.clone()],
        Some(()) => {
            search.found.sort();
            // Brackets may match less than they are taken to, and then the word stays as it is.
            let unmatched = word.text.contains('[').then_some(&word.text);
            unmatched
                .into_iter()
                .chain(&search.found)
                .map(|text| Word { is_pattern: false, ..word.with_text(text) })
                .collect()
        }
    }
}

struct Search<'a> {
    folder: &'a Path,
    workspace: Workspace<'a>,
    found: Vec<String>,
    room: usize,
}

impl Search<'_> {
    /// `start` is empty, or ends in a slash.
    fn walk(&mut self, start: &str, parts: &[&str]) -> Option<()> {
        let (part, rest) = parts.split_first()?;
        for name in self.matches(start, part)? {
            let path = format!("{start}{name}");
            if rest.is_empty() {
                let spot = self.workspace.find_link(&Word::plain(&path), self.folder);
                self.found.extend(self.workspace.disk.entry(&spot.path).map(|_| path.clone()));
            } else {
                self.walk(&format!("{path}/"), rest)?;
            }
            if *part == "**"
                && self.workspace.is_folder(&self.workspace.find_link(&Word::plain(&path), self.folder).path)
            {
                self.walk(&format!("{path}/"), parts)?;
            }
        }
        // In zsh, `**/` also matches no folder at all.
        if *part == "**" && !rest.is_empty() {
            self.walk(start, rest)?;
        }
        Some(())
    }

    fn matches(&mut self, start: &str, part: &str) -> Option<Vec<String>> {
        if !part.contains(['*', '?', '[']) {
            return Some(vec![part.to_owned()]);
        }
        let folder = self.workspace.find(&Word::plain(start), self.folder).path;
        let names = self.workspace.disk.names(&folder, self.room + 1);
        self.room = self.room.checked_sub(names.len())?;
        // Shells differ on what a class such as `[[:alpha:]]` holds, so from there on anything is taken to match.
        let mut simple: Vec<char> =
            part.find('[').map_or(part.to_owned(), |at| format!("{}*", &part[..at])).chars().collect();
        simple.dedup_by(|next, last| *next == '*' && *last == '*');
        let pattern = Pattern::new(&String::from_iter(simple)).ok()?;
        // In some shells `.*` matches the folder above.
        let names = names.iter().map(|name| name.to_string_lossy().into_owned()).chain(["..".to_owned()]);
        let is_visible = |name: &String| !name.starts_with('.') || part.starts_with('.');
        Some(names.filter(|name| is_visible(name) && pattern.matches(name)).collect())
    }
}
