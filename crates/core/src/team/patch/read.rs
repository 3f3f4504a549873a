//! Reads a diff's headers and hunks. A line that may be part of the change is never skipped.

use super::{File, Hunk, NO_FILE, Setback, name};

const GIT_HEADER: &str = "diff --git ";
/// Lines between a `diff --git` and its hunks.
const DETAILS: [&str; 9] =
    ["index ", "new file", "deleted file", "old mode", "new mode", "similarity", "dissimilarity", "rename ", "copy "];
const MARKS: [char; 4] = [' ', '+', '-', '\\'];
const NO_LINE_BREAK: &str = "\\ No newline at end of file\n";

pub fn opens_diff(lines: &[&str]) -> bool {
    lines.first().is_some_and(|first| first.starts_with(GIT_HEADER)) || sides(lines).is_some()
}

pub fn is_of_diff(line: &str) -> bool {
    is_blank(line) || line.starts_with(MARKS) || is_detail(line) || line.starts_with("diff ") || line.starts_with("@@")
}

/// Those that change.
pub(super) fn files(text: &str) -> Result<Vec<File>, Setback> {
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    let (mut rest, mut files) = (&lines[..], Vec::new());
    while let [line, later @ ..] = rest {
        if opens_diff(rest) {
            files.push(file(&mut rest)?);
        } else if line.starts_with(['+', '-', '@']) || line.starts_with("Binary ") || line.starts_with("GIT binary") {
            return Err(unreadable(line));
        } else {
            rest = later;
        }
    }
    files.retain(|file| file.old != file.new || file.is_executable.is_some() || !file.hunks.is_empty());
    Ok(files)
}

fn file(rest: &mut &[&str]) -> Result<File, Setback> {
    let mut file = File::default();
    if let Some(both) = rest[0].strip_prefix(GIT_HEADER) {
        [file.old, file.new] = name::paths(name::of_both(both.trim_ascii()));
        rest.split_off_first();
        while let Some(detail) = rest.first().filter(|line| is_detail(line)) {
            file.note(detail.trim_ascii())?;
            rest.split_off_first();
        }
    }
    if let Some([old, new]) = sides(rest) {
        let [old, new] = name::paths([name::of_side(old)?, name::of_side(new)?]);
        // After a header with no hunks, such as a rename's, they are the next file's.
        if file.names().next().is_none() || file.names().any(|it| [old.as_deref(), new.as_deref()].contains(&Some(it)))
        {
            let is_new = file.old.is_none() && file.new.is_some();
            (file.old, file.new, *rest) = (old.filter(|_| !is_new), new, &rest[2..]);
            while let Some(at) = rest.iter().position(|line| !is_blank(line)).filter(|at| rest[*at].starts_with("@@")) {
                *rest = &rest[at..];
                let hunk = hunk(rest, &file)?;
                file.hunks.extend(Some(hunk).filter(|hunk| hunk.lines.iter().any(|it| it.starts_with(['+', '-']))));
            }
        }
    }
    for path in file.old.iter_mut().chain(&mut file.new) {
        *path = name::checked(path)?;
    }
    file.is_executable = match (&file.old, &file.new) {
        (None, None) => return Err(unreadable(NO_FILE)),
        (None, _) => file.is_executable.filter(|is| *is),
        (_, None) => None,
        _ => file.is_executable,
    };
    Ok(file)
}

impl File {
    fn note(&mut self, detail: &str) -> Result<(), Setback> {
        if let Some(mode) = detail.strip_prefix("new file mode ").or(detail.strip_prefix("new mode ")) {
            self.is_executable = match mode {
                "100644" | "100664" | "644" => Some(false),
                "100755" | "100775" | "755" => Some(true),
                // A link or a submodule.
                _ => return Err(Setback::Forbidden(self.new.take().unwrap_or_default())),
            };
        }
        if let Some(old) = detail.strip_prefix("rename from ") {
            self.old = Some(name::unquoted(old)?);
        } else if let Some(new) = detail.strip_prefix("rename to ") {
            self.new = Some(name::unquoted(new)?);
        } else if detail.starts_with("new file") {
            self.old = None;
        } else if detail.starts_with("deleted file") {
            self.new = None;
        } else if detail.starts_with("copy ") {
            return Err(unreadable(detail));
        }
        Ok(())
    }
}

/// It runs to the next header, whatever length it claims.
fn hunk(rest: &mut &[&str], file: &File) -> Result<Hunk, Setback> {
    let header = rest[0];
    let [old, new] = ranges(header).ok_or_else(|| unreadable(header))?;
    let is_inside = |at: &usize| (is_blank(rest[*at]) || rest[*at].starts_with(MARKS)) && !opens_next(&rest[*at..]);
    let (body, later) = rest[1..].split_at((1..rest.len()).take_while(is_inside).count());
    // Models, and editors, drop the mark of an empty line.
    let mark = match (&file.old, &file.new) {
        (None, _) => "+",
        (_, None) => "-",
        _ => " ",
    };
    let whole = |line: &&str| match *line {
        line if line.starts_with('\\') => NO_LINE_BREAK.to_owned(),
        line => [if is_blank(line) { mark } else { "" }, line.trim_end_matches('\n'), "\n"].concat(),
    };
    // Empty lines at its end only set the next header apart, unless the claimed length says that they belong.
    let (filled, blank) = body.split_at(body.iter().rposition(|line| !is_blank(line)).map_or(0, |last| last + 1));
    let mut hunk = Hunk { starts: [old.0, new.0], lines: filled.iter().map(whole).collect() };
    let [old_length, new_length] = hunk.lengths();
    let missing = old.1.checked_sub(old_length).filter(|count| new.1.checked_sub(new_length) == Some(*count));
    let last = missing.and_then(|count| blank.get(..count));
    hunk.lines.extend(last.into_iter().flatten().map(whole));
    // A line with no mark ends a hunk that is complete. Otherwise it may be one of the file's.
    let is_header = |line: &str| line.starts_with("@@") || line.starts_with("diff ") || opens_diff(later);
    if let Some(stray) = later.first().filter(|line| last.is_none() && !is_header(line)) {
        return Err(unreadable(stray));
    }
    *rest = later;
    Ok(hunk)
}

/// The start and the claimed length, in the old file and in the new.
fn ranges(header: &str) -> Option<[(u32, usize); 2]> {
    let mut words = header.strip_prefix("@@")?.split_ascii_whitespace();
    let mut range = |mark| {
        let word = words.next()?.strip_prefix(mark)?;
        let (start, length) = word.split_once(',').unwrap_or((word, "1"));
        Some((start.parse().ok()?, length.parse().ok()?))
    };
    Some([range('-')?, range('+')?])
}

fn sides<'a>(lines: &[&'a str]) -> Option<[&'a str; 2]> {
    let [old, new, ..] = lines else { return None };
    Some([old.strip_prefix("--- ")?, new.strip_prefix("+++ ")?])
}

/// Within a hunk, `--- x` above `+++ y` may also be the line `-- x` giving way to `++ y`.
fn opens_next(lines: &[&str]) -> bool {
    let has_hunk = || lines[2..].iter().find(|line| !is_blank(line)).is_some_and(|line| line.starts_with("@@"));
    sides(lines).is_some_and(|sides| has_hunk() || sides.iter().any(|side| side.starts_with(NO_FILE)))
}

fn is_detail(line: &str) -> bool {
    DETAILS.iter().any(|start| line.starts_with(start))
}

fn is_blank(line: &str) -> bool {
    matches!(line, "\n" | "\r\n")
}

fn unreadable(line: &str) -> Setback {
    Setback::DoesNotApply(format!("cannot read this line of the diff: {}", crate::memory::clip(line.trim_end(), 200)))
}
