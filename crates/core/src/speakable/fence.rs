//! Follows a fenced code block to its end, which its writer may have forgotten.

use super::lines::{MarkdownLine, reads_as_prose};

/// Bytes of prose kept in case the fence is never closed.
const MOST_HELD: usize = 64 * 1024;

#[derive(Debug)]
pub(super) struct Fence {
    run: String,
    quoted: bool,
    /// The indent of the list item that holds it.
    indent: usize,
    is_markdown: bool,
    nested: usize,
    /// The lines that read as prose.
    pub held: String,
}

/// What a line is to the open fence.
pub(super) enum Fenced {
    Inside,
    Closed,
    /// The line belongs to what follows, and the fence was never closed.
    Abandoned,
}

impl Fence {
    pub fn new(line: &MarkdownLine, run: &str, language: &str, list_indent: usize) -> Self {
        Self {
            run: run.to_owned(),
            quoted: line.quoted,
            indent: line.item_indent().unwrap_or(list_indent.min(line.indent)),
            is_markdown: matches!(language, "md" | "markdown" | "mdx"),
            nested: 0,
            held: String::new(),
        }
    }

    pub fn read(&mut self, line: &MarkdownLine) -> Fenced {
        let is_sentence = line.indent <= self.indent && reads_as_prose(line.content);
        // Code is often not indented to match its list item, so only prose or the next number ends it.
        let has_left_list = line.indent < self.indent && (is_sentence || line.marker.is_some_and(|it| it.len() > 1));
        if has_left_list || self.quoted && !line.quoted {
            return Fenced::Abandoned;
        }
        let is_own_level = line.marker.is_none() && line.quoted == self.quoted && line.indent <= self.indent + 4;
        match line.fence().filter(|(run, _)| is_own_level && run.starts_with(&self.run)) {
            Some((_, "")) if self.nested > 0 => self.nested -= 1,
            Some((_, "")) => return Fenced::Closed,
            Some(_) if self.is_markdown => self.nested += 1,
            Some(_) => return Fenced::Abandoned,
            None if is_own_level && self.closes_after_code(line.content) => return Fenced::Closed,
            None => {
                let follows_prose = !self.held.is_empty() && (line.marker.is_some() || line.content.is_empty());
                if (is_sentence || follows_prose) && self.held.len() < MOST_HELD {
                    self.held.extend([line.unquoted, "\n"]);
                }
            }
        }
        Fenced::Inside
    }

    /// The closing run lacks its line break. In a comment it is an example's own fence.
    fn closes_after_code(&self, content: &str) -> bool {
        let code = content.trim_end().strip_suffix(&self.run).filter(|_| !self.is_markdown);
        code.is_some_and(|code| {
            !code.contains(&self.run)
                && !code.starts_with(['/', '#', '*'])
                && !code.trim_end().ends_with(['+', '-'])
                && !code.is_empty()
        })
    }
}
