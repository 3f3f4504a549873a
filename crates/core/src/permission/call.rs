//! One program, with the arguments that it would really get in one folder.

use std::path::Path;

use super::known::Kind;
use super::listed;
use super::place::{ResolvedPath, Workspace};
use super::programs::{INERT, is_flag, program_name};
use super::shell::Word;
use super::usage::Usage;

pub(super) struct Call<'a> {
    pub workspace: Workspace<'a>,
    pub folder: &'a Path,
    pub program: Word,
    pub name: String,
    pub arguments: Vec<Word>,
    pub usage: Option<Usage>,
    /// What it is given to read, if anything.
    pub feed: Option<Word>,
}

impl<'a> Call<'a> {
    pub fn new(
        program: Word,
        mut arguments: Vec<Word>,
        feed: Option<Word>,
        folder: &'a Path,
        workspace: Workspace<'a>,
    ) -> Self {
        let name = program_name(&program.text);
        // `tar xzf` is `tar -xzf`.
        if let Some(first) = arguments.first_mut().filter(|first| name == "tar" && !first.text.starts_with('-')) {
            first.text.insert(0, '-');
        }
        Self { workspace, folder, usage: Usage::of(&name, &arguments), program, name, arguments, feed }
    }

    pub fn is(&self, programs: &str) -> bool {
        listed(programs, &self.name)
    }

    pub fn texts(&self) -> Vec<&str> {
        self.arguments.iter().map(|word| word.text.as_str()).collect()
    }

    /// Whether any of the space-separated `flags` is given, in any spelling.
    pub fn has(&self, flags: &str) -> bool {
        self.arguments.iter().any(|word| flags.split(' ').any(|flag| is_flag(&word.text, flag)))
    }

    pub fn has_word(&self, words: &str) -> bool {
        self.arguments.iter().any(|word| listed(words, &word.text))
    }

    /// What is given to any of `flags`, in the next word or in the same one.
    pub fn values(&self, flags: &str) -> Vec<Word> {
        let value = |(at, word): (usize, &Word)| {
            let text = word.text.as_str();
            let is_cluster =
                text.len() <= 5 && text.strip_prefix('-').is_some_and(|it| it.chars().all(char::is_alphabetic));
            flags.split(' ').find_map(|flag| match text.strip_prefix(flag) {
                Some("") => self.arguments.get(at + 1).cloned(),
                Some(rest) if rest.starts_with('=') => Some(word.with_text(&rest[1..])),
                Some(rest) if flag.len() == 2 => Some(word.with_text(rest)),
                None if flag.len() == 2 && is_cluster && text.ends_with(&flag[1..]) => {
                    self.arguments.get(at + 1).cloned()
                }
                _ => None,
            })
        };
        self.arguments.iter().enumerate().filter_map(value).collect()
    }

    /// The words that are neither flags nor the values of `valued` ones.
    pub fn operands(&self, valued: &str) -> Vec<&Word> {
        let is_operand = |(at, word): &(usize, &Word)| {
            !word.text.starts_with('-') && (*at == 0 || !listed(valued, &self.arguments[at - 1].text))
        };
        self.arguments.iter().enumerate().filter(is_operand).map(|(_, word)| word).collect()
    }

    /// The words that cannot be a flag's value.
    pub fn positional(&self) -> Vec<&Word> {
        let is_sure = |(at, word): &(usize, &Word)| {
            let before = at.checked_sub(1).map_or("", |at| &self.arguments[at].text);
            let may_take_it =
                before.starts_with('-') && !before.contains('=') && !listed("-- -r -R -a -y --recursive", before);
            !word.text.starts_with('-') && !may_take_it
        };
        self.arguments.iter().enumerate().filter(is_sure).map(|(_, word)| word).collect()
    }

    pub fn kind(&self) -> Option<Kind> {
        self.usage.as_ref().map(|usage| usage.form.kind)
    }

    /// The arguments that no known form accounts for.
    pub fn unexplained(&self) -> &[Word] {
        match &self.usage {
            Some(usage) => &usage.unexplained,
            None if self.is(INERT) => &[],
            None => &self.arguments,
        }
    }

    pub fn find(&self, word: &Word) -> ResolvedPath {
        self.workspace.find(word, self.folder)
    }

    pub fn text_of(&self, file: &Word) -> Option<String> {
        self.workspace.disk.text(&self.find(file).path)
    }
}
