//! The names of files in a diff's headers.

use super::{NO_FILE, Setback};

/// How `diff -N` dates a file that is not there, east and west of Greenwich.
const EPOCH: [&str; 2] = ["1970-01-01", "1969-12-31"];

/// The name after `---` or `+++`, or `None` for no file.
pub fn of_side(written: &str) -> Result<Option<String>, Setback> {
    let (name, date) = written.split_once('\t').unwrap_or((written, ""));
    let name = unquoted(name)?;
    Ok(Some(name).filter(|name| name != NO_FILE && !EPOCH.iter().any(|epoch| date.starts_with(epoch))))
}

/// The two names after `diff --git`, either of which may hold spaces.
pub fn of_both(written: &str) -> [Option<String>; 2] {
    let middle = Some(written.len() / 2).filter(|middle| written.as_bytes().get(*middle) == Some(&b' '));
    let space = middle.or_else(|| [" \"", " b/", " "].into_iter().find_map(|start| written.find(start)));
    let (old, new) = written.split_at(space.unwrap_or_default());
    // A rename's may be parted wrongly, and its own lines follow.
    [old, new].map(|name| Some(unquoted(name).unwrap_or_else(|_| name.to_owned())))
}

/// The paths in the project, without `a/` and `b/`. Those are folders only if both names begin alike.
pub fn paths([old, new]: [Option<String>; 2]) -> [Option<String>; 2] {
    let is_prefixed = old != new && old.iter().chain(&new).all(|name| name.starts_with("a/") || name.starts_with("b/"));
    [old, new].map(|name| name.map(|name| if is_prefixed { name[2..].to_owned() } else { name }))
}

/// In its one spelling, unless it leaves the project, enters `.git` or could not be shown.
pub fn checked(path: &str) -> Result<String, Setback> {
    let parts: Vec<_> = path.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    let is_inside = !path.starts_with('/') && !parts.iter().any(|it| *it == ".." || it.eq_ignore_ascii_case(".git"));
    match is_inside && !parts.is_empty() && !path.contains(|letter: char| letter == '\\' || letter.is_control()) {
        true => Ok(parts.join("/")),
        false => Err(Setback::Forbidden(path.to_owned())),
    }
}

/// git puts quotes round a name with odd bytes, and writes those as C does.
pub fn unquoted(written: &str) -> Result<String, Setback> {
    let written = written.trim_ascii();
    let Some(inner) = written.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else {
        return Ok(written.to_owned());
    };
    let forbidden = || Setback::Forbidden(written.to_owned());
    let (mut name, mut rest) = (Vec::new(), inner.as_bytes());
    loop {
        let (byte, length) = match *rest {
            [] => return String::from_utf8(name).map_err(|_| forbidden()),
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', ..] => {
                ([a, b, c].iter().fold(0, |value, digit| value * 8 + (digit - b'0')), 4)
            }
            [b'\\', b'"', ..] => (b'"', 2),
            // Every other escape stands for a backslash or a control character.
            [b'\\', ..] => return Err(forbidden()),
            [byte, ..] => (byte, 1),
        };
        name.push(byte);
        rest = &rest[length..];
    }
}

/// Letters beyond ASCII stay as they are, which both git and the user can read.
pub fn quoted(prefix: &str, path: &str) -> String {
    match path.contains([' ', '"']) {
        true => format!("\"{prefix}{}\"", path.replace('"', "\\\"")),
        false => format!("{prefix}{path}"),
    }
}
