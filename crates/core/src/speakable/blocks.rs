//! Sorts a growing reply into sentences of prose and things to leave out.
//!
//! A Markdown parser cannot do this part. It needs a block's end before it yields the start, takes a bare diff for a
//! list, and lets an unclosed fence run to the end of the message.

use std::mem::take;

use super::boundary::Search;
use super::fence::{Fence, Fenced};
use super::lines::{MarkdownLine, reads_as_prose};
use super::{Omitted, boundary};

/// Bytes kept of a line that is not prose, or not yet known to be.
const LONGEST_LINE: usize = 2 * boundary::LONGEST_SPAN;
/// No word this long is spoken, so the rest of it is not kept.
const LONGEST_WORD: usize = 200;
/// Except for a few marks that may close a link, a code span or a tag.
const SPARE_CLOSERS: usize = 8;
const MOST_SPACES: usize = 32;
/// A shorter line was ended on purpose, not wrapped.
const WRAPPED_LINE: usize = 60;
const RAW_HTML: [(&str, &str); 6] = [
    ("<!--", "-->"),
    ("<script", "</script>"),
    ("<style", "</style>"),
    ("<pre", "</pre>"),
    ("<table", "</table>"),
    ("<oai-mem-citation", "</oai-mem-citation>"),
];

#[derive(Debug)]
pub(super) enum Piece {
    /// One sentence of inline Markdown.
    Prose(String),
    Omitted(Omitted),
}

#[derive(Debug, Default)]
pub(super) struct Blocks {
    pieces: Vec<Piece>,
    /// The current line, until it is known to be prose.
    line: String,
    /// Where the line's content begins, and the search in it.
    line_search: (usize, Search),
    state: State,
    word_length: usize,
    spaces: usize,
    line_length: usize,
    /// The unfinished sentence.
    prose: String,
    search: Search,
    above: Above,
    list_indent: usize,
    fence: Option<Fence>,
    html_closer: Option<&'static str>,
}

#[derive(Debug, Default, PartialEq)]
enum State {
    #[default]
    Undecided,
    Prose,
    Heading,
    Skipped,
}

/// The line before the current one.
#[derive(Debug, Default)]
struct Above {
    omitted: Option<Omitted>,
    blank: bool,
    wrapped: bool,
    dashed: bool,
}

impl Blocks {
    pub fn push(&mut self, letter: char) {
        if letter == '\n' {
            return self.end_line();
        }
        self.line_length += 1;
        if !self.keeps(letter) {
            return;
        }
        match self.state {
            State::Prose | State::Heading => {
                self.prose.push(letter);
                self.cut(false);
            }
            State::Undecided => {
                self.line.push(letter);
                if self.line.len() > LONGEST_LINE {
                    self.decide();
                } else if !self.is_raw() {
                    self.decide_early();
                }
            }
            State::Skipped => {}
        }
    }

    pub fn stalled(&mut self) {
        if self.state == State::Undecided
            && !self.is_raw()
            && boundary::looks_complete(MarkdownLine::new(&self.line).content)
        {
            self.decide();
        }
        if boundary::looks_complete(&self.prose) {
            self.flush();
        }
    }

    pub fn finish(&mut self) {
        self.end_line();
        self.abandon_fence();
        self.flush();
    }

    pub fn take(&mut self) -> Vec<Piece> {
        take(&mut self.pieces)
    }

    /// Cuts short an endless word or run of spaces.
    fn keeps(&mut self, letter: char) -> bool {
        if letter.is_whitespace() {
            (self.word_length, self.spaces) = (0, self.spaces + 1);
            return self.spaces <= MOST_SPACES;
        }
        self.spaces = 0;
        let is_kept = self.word_length < LONGEST_WORD + if ")`>".contains(letter) { SPARE_CLOSERS } else { 0 };
        // Some scripts have no spaces.
        let is_word = !letter.is_ascii() && letter.is_alphabetic();
        self.word_length = if is_word { 0 } else { self.word_length + usize::from(is_kept) };
        is_kept || is_word
    }

    fn is_raw(&self) -> bool {
        self.fence.is_some() || self.html_closer.is_some()
    }

    /// A line need not end before its first sentence is spoken, or the list item above it.
    fn decide_early(&mut self) {
        let line = MarkdownLine::new(&self.line);
        let opens_block = line.marker.is_some_and(|marker| marker != "+")
            || line.content.starts_with("# ")
            || line.content.starts_with("##");
        let start = self.line.len() - line.content.len();
        if start != self.line_search.0 {
            self.line_search = (start, Search::default());
        }
        if self.line_search.1.resume(line.content, false).is_some()
            && !line.content.starts_with("~~~")
            && !line.content.starts_with("```")
        {
            self.decide();
        } else if opens_block && !line.content.is_empty() && !line.content.starts_with(['|', '-']) {
            self.flush();
        }
    }

    fn end_line(&mut self) {
        let blank = self.state == State::Undecided && MarkdownLine::new(&self.line).unquoted.trim().is_empty();
        if self.state == State::Undecided {
            self.decide();
        }
        let ends_here = self.state == State::Heading || self.prose.trim_end_matches(['*', ' ']).ends_with(':');
        if !self.prose.is_empty() {
            self.prose.push(' ');
            self.cut(true);
        }
        if ends_here || blank {
            self.flush();
        }
        self.above.blank = blank;
        self.above.wrapped = self.line_length >= WRAPPED_LINE;
        (self.state, self.word_length, self.spaces, self.line_length) = (State::Undecided, 0, 0, 0);
    }

    fn decide(&mut self) {
        let text = take(&mut self.line);
        self.line_search = Default::default();
        let line = MarkdownLine::new(&text);
        let is_raw = self.is_in_fence(&line) || self.is_in_html(&line);
        self.state = State::Skipped;
        if is_raw || line.unquoted.trim().is_empty() {
            return;
        }
        if line.indent < self.list_indent && self.above.blank {
            self.list_indent = 0;
        }
        if let Some((run, language)) = line.fence() {
            return self.open_fence(&line, run, language);
        }
        let omitted = self.omitted(&line);
        self.above.omitted = omitted;
        self.above.dashed = line.marker == Some("-") && line.indent == 0;
        match omitted {
            Some(kind) => self.omit(kind),
            None if line.is_silent() => self.flush(),
            None => self.begin_prose(&line),
        }
    }

    fn omitted(&mut self, line: &MarkdownLine) -> Option<Omitted> {
        // The line above passed for prose, and only this one shows what it was.
        let replaces_line = line.marker == Some("+") && line.indent == 0 && self.above.dashed && !self.above.blank;
        if replaces_line || line.is_table_rule() && self.prose.contains('|') {
            self.take_prose();
            return Some(if replaces_line { Omitted::Diff } else { Omitted::Table });
        }
        // Blank lines occur inside a diff or an indented block, but a list after one is a list.
        let above = self.above.omitted.filter(|_| !self.above.blank || line.marker.is_none() && line.indent > 0);
        if above.is_none() && line.is_silent() {
            return None;
        }
        let is_indented = line.indent >= self.list_indent + 4 && line.marker.is_none() && self.prose.is_empty();
        line.omitted(above).or((is_indented && !reads_as_prose(line.content)).then_some(Omitted::Code))
    }

    fn begin_prose(&mut self, line: &MarkdownLine) {
        let continues =
            self.above.wrapped || line.content.starts_with(char::is_lowercase) || self.prose.ends_with(", ");
        if line.marker.is_some() || line.heading().is_some() || !continues {
            self.flush();
        }
        self.list_indent = line.item_indent().unwrap_or(self.list_indent);
        self.state = if line.heading().is_some() { State::Heading } else { State::Prose };
        // People answer a numbered list by number.
        if let Some(number) = line.marker.and_then(|marker| marker.strip_suffix(['.', ')'])) {
            self.prose = format!("{number}: ");
        }
        self.prose.push_str(line.heading().unwrap_or(line.content));
        self.cut(false);
    }

    fn open_fence(&mut self, line: &MarkdownLine, run: &str, language: &str) {
        self.omit(match language {
            "diff" | "patch" => Omitted::Diff,
            "log" => Omitted::Log,
            _ => Omitted::Code,
        });
        self.above.omitted = None;
        self.fence = Some(Fence::new(line, run, language, self.list_indent));
    }

    fn is_in_fence(&mut self, line: &MarkdownLine) -> bool {
        match self.fence.as_mut().map(|fence| fence.read(line)) {
            None => return false,
            Some(Fenced::Inside) => {}
            Some(Fenced::Closed) => self.fence = None,
            Some(Fenced::Abandoned) => {
                self.abandon_fence();
                return false;
            }
        }
        true
    }

    /// The fence was never closed, so the sentences in it were not code.
    fn abandon_fence(&mut self) {
        if let Some(fence) = self.fence.take() {
            let mut held = Self::default();
            fence.held.chars().for_each(|letter| held.push(letter));
            held.flush();
            self.pieces.append(&mut held.pieces);
        }
    }

    fn is_in_html(&mut self, line: &MarkdownLine) -> bool {
        if self.html_closer.is_none() {
            let opens = |opener: &str| {
                line.content.strip_prefix(opener).is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
            };
            match RAW_HTML.into_iter().find(|(opener, _)| opens(opener)) {
                Some(("<!--", closer)) if line.content.contains(closer) => return false,
                Some((opener, closer)) => {
                    self.html_closer = Some(closer);
                    match opener {
                        "<pre" => self.omit(Omitted::Code),
                        "<table" => self.omit(Omitted::Table),
                        _ => {}
                    }
                }
                None => return false,
            }
        } else if self.above.blank && line.indent == 0 && reads_as_prose(line.content) {
            self.html_closer = None;
            return false;
        }
        self.html_closer = self.html_closer.filter(|closer| !line.content.contains(closer));
        true
    }

    fn omit(&mut self, kind: Omitted) {
        self.flush();
        self.pieces.push(Piece::Omitted(kind));
    }

    fn cut(&mut self, line_ended: bool) {
        while let Some(end) = self.search.resume(&self.prose, line_ended) {
            let mut sentence = self.take_prose();
            self.prose = sentence.split_off(end).trim_start().to_owned();
            self.pieces.push(Piece::Prose(sentence));
        }
    }

    fn flush(&mut self) {
        self.cut(true);
        let sentence = self.take_prose();
        if !sentence.trim().is_empty() {
            self.pieces.push(Piece::Prose(sentence + "\n"));
        }
    }

    fn take_prose(&mut self) -> String {
        self.search = Search::default();
        take(&mut self.prose)
    }
}
