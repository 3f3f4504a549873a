//! Cuts a patch into hunks, and finds the function that each touches.

use crate::changes::DEFINING;
use crate::event::ChangedFile;
use crate::word_list::listed;

const MODIFIERS: &str =
    "pub* export default async static public private protected final unsafe const override abstract";
const STATEMENTS: &str =
    "if for while switch return else elif catch with match await new raise throw assert print yield";

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Hunk {
    /// An index into the changed files.
    pub file: usize,
    /// Of the first change, in the file as it is now.
    pub line: usize,
    pub function: Option<String>,
    /// As the patch has them, with their context.
    pub lines: String,
}

impl Hunk {
    /// The lines added, and those removed.
    pub fn counts(&self) -> [usize; 2] {
        ['+', '-'].map(|sign| self.lines.lines().filter(|line| line.starts_with(sign)).count())
    }

    fn new(file: usize, text: &str) -> Self {
        let (header, lines) = text.split_once('\n').unwrap_or((text, ""));
        let (ranges, heading) = header.split_once("@@").unwrap_or((header, ""));
        let start = ranges.split_once('+').and_then(|(_, new)| new.split([',', ' ']).next()?.parse::<usize>().ok());
        let is_changed = |line: &&str| line.starts_with(['+', '-']);
        let context: Vec<_> =
            lines.lines().take_while(|line| !is_changed(line)).map(|line| line.get(1..).unwrap_or("")).collect();
        let first =
            lines.lines().filter(is_changed).map(|line| &line[1..]).find(|line| !line.trim().is_empty()).unwrap_or("");
        let above = context.iter().rev().copied().chain([heading.strip_prefix(' ').unwrap_or(heading)]);
        let function = defined_by(first).or_else(|| enclosing(first, above));
        Self { file, line: start.unwrap_or(1).max(1) + context.len(), function, lines: lines.to_owned() }
    }
}

pub(super) fn read(patch: &str, files: &[ChangedFile]) -> Vec<Hunk> {
    let patch = format!("\n{patch}");
    let sections: Vec<_> = patch.split("\ndiff --git ").collect();
    let of_file = |(index, file): (usize, &ChangedFile)| {
        let ending = format!(" b/{}", file.path);
        let section =
            sections.iter().find(|section| section.lines().next().is_some_and(|head| head.ends_with(&ending)));
        let hunks: Vec<_> =
            section.into_iter().flat_map(|it| it.split("\n@@ ").skip(1)).map(|text| Hunk::new(index, text)).collect();
        if hunks.is_empty() { vec![Hunk { file: index, ..Hunk::default() }] } else { hunks }
    };
    files.iter().enumerate().flat_map(of_file).collect()
}

/// The nearest definition above that is indented less than all between it and `line`.
fn enclosing<'a>(line: &str, above: impl Iterator<Item = &'a str>) -> Option<String> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let mut depth = indent(line);
    // A line that closes a signature or opens a body stands level with its definition.
    for line in above.filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with([')', '{'])) {
        if indent(line) < depth {
            if let Some(name) = defined_by(line) {
                return Some(name);
            }
            depth = indent(line);
        }
    }
    None
}

fn defined_by(line: &str) -> Option<String> {
    let is_in_name = |letter: char| letter.is_alphanumeric() || "_$".contains(letter);
    let mut words = line.split_whitespace().skip_while(|word| listed(MODIFIERS, word)).peekable();
    let name = match *words.peek()? {
        keyword if listed(DEFINING, keyword) => {
            // Go puts a method's receiver first.
            let name =
                words.skip(1).find(|word| !word.starts_with('(') && (!word.ends_with(')') || word.contains('(')))?;
            name.split(|letter| !is_in_name(letter)).next()?
        }
        first if listed(STATEMENTS, first) || !first.starts_with(is_in_name) || !line.trim_end().ends_with('{') => {
            return None;
        }
        // "total = (items) => {", "int total(Cart cart) {"
        _ => match line.split_once('(')?.0.split_once('=') {
            Some((name, _)) if line.contains("=>") || line.contains("function") => {
                name.split_whitespace().next_back()?
            }
            None if !line.contains("=>") => line.split_once('(')?.0.rsplit([' ', '*', '&', ':']).next()?,
            _ => return None,
        },
    };
    (!name.is_empty() && name.chars().all(is_in_name)).then(|| name.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_function_is_the_one_that_holds_the_change() {
        for (hunk, function) in [
            ("-1 +1 @@ def total(items):\n     x = 1\n-    a\n+    b", Some("total")),
            ("-1 +1 @@ def total(items):\n     x\n def tax(sum):\n-    a", Some("tax")),
            ("-1 +1 @@ def total(items):\n     x\n \n+RATE = 2", None),
            ("-1 +1 @@ class Cart:\n     x\n+\n+    def add_item(self):", Some("add_item")),
            ("-1 +1 @@     pub(crate) async fn load<T>(\n     ) {\n         if a {\n+            b", Some("load")),
            ("-1 +1 @@ func (c *Cart) Total() int {\n+\treturn 1", Some("Total")),
            ("-1 +1 @@ export const total = (items) => {\n+  a", Some("total")),
            ("-1 +1 @@ static int *total(Cart cart) {\n   if (a) {\n+    b", Some("total")),
            ("-1 +1 @@ Some prose (with a remark)\n+ more", None),
        ] {
            assert_eq!(Hunk::new(0, hunk).function.as_deref(), function, "{hunk}");
        }
    }
}
