//! Finds the unified diff in a delegate's reply, and what it would touch.

use std::path::{Component, Path};

use crate::agent::{ChangeKind, FileChange};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Delivery {
    /// Empty if there is none. It is never trimmed: a last line of one space is context.
    pub patch: String,
    /// The rest of the reply.
    pub report: String,
}

impl Delivery {
    pub fn read(reply: &str) -> Self {
        let lines: Vec<_> = reply.split_inclusive('\n').collect();
        let (mut delivery, mut at) = (Self::default(), 0);
        while let Some(line) = lines.get(at) {
            let fence = line.len() - line.trim_start_matches('`').len();
            let rest = &lines[at + 1..];
            let (taken, diff) = if fence >= 3 {
                // Each line of a diff has a mark before it, so a fence in the first column is never part of one.
                let closes =
                    |line: &&str| line.trim_end().len() >= fence && line.trim_end().bytes().all(|it| it == b'`');
                let inside = &rest[..rest.iter().position(closes).unwrap_or(rest.len())];
                let start = (0..inside.len()).find(|&start| opens_diff(&inside[start..]));
                ((inside.len() + 2).min(lines.len() - at), start.map(|start| &inside[start..]))
            } else if opens_diff(&lines[at..]) {
                let length = lines[at..].iter().take_while(|line| is_of_diff(line)).count();
                let blank =
                    lines[at..at + length].iter().rev().take_while(|line| line.trim_matches(['\r', '\n']).is_empty());
                (length, Some(&lines[at..at + length - blank.count()]))
            } else {
                (1, None)
            };
            match diff {
                Some(diff) => {
                    delivery.patch.extend(diff.iter().copied());
                    if !delivery.patch.ends_with('\n') {
                        delivery.patch.push('\n');
                    }
                }
                None => delivery.report.extend(lines[at..at + taken].iter().copied()),
            }
            at += taken;
        }
        Self { report: delivery.report.trim().to_owned(), ..delivery }
    }

    /// The files that the headers name, or else a name that is outside the project, inside `.git`, a new link, or
    /// escaped so that it cannot be judged here.
    pub fn changes(&self, project: &Path) -> Result<Vec<FileChange>, String> {
        let lines: Vec<_> = self.patch.lines().collect();
        let mut named: Vec<(&str, ChangeKind)> = Vec::new();
        for (index, line) in lines.iter().enumerate() {
            let new = lines.get(index + 1).and_then(|next| next.strip_prefix("+++ ")).map(name_in);
            // git deletes without a `/dev/null` too: an empty file, or one that is emptied and dated 1970.
            let is_emptied = line.starts_with("@@ ") && line.contains(" +0,0 @@");
            match named.last_mut() {
                Some((name, _)) if line.starts_with("new ") && line.trim_end().ends_with(LINK_MODE) => {
                    return Err((*name).to_owned());
                }
                Some((_, kind)) if is_emptied || line.starts_with("deleted file mode") => *kind = ChangeKind::Delete,
                _ => {}
            }
            match (line.strip_prefix("--- ").map(name_in), new) {
                (Some(NO_FILE), Some(new)) => named.push((new, ChangeKind::Create)),
                (Some(old), Some(NO_FILE)) => named.push((old, ChangeKind::Delete)),
                (Some(old), Some(new)) => named.extend([(old, ChangeKind::Modify), (new, ChangeKind::Modify)]),
                _ => {
                    let moved = ["rename from ", "rename to ", "copy to "].iter().find_map(|it| line.strip_prefix(it));
                    let both = line.strip_prefix("diff --git ");
                    // Both halves are one name, unless a rename's own lines follow.
                    let second = both.and_then(|both| both.get(both.len() / 2 + 1..).filter(|it| is_twice(both, it)));
                    named.extend(moved.or(second).map(|name| (name_in(name), ChangeKind::Modify)));
                }
            }
        }
        let mut changes: Vec<FileChange> = Vec::new();
        for (name, kind) in named {
            let inner = Path::new(name.strip_prefix("a/").or(name.strip_prefix("b/")).unwrap_or(name));
            let is_inside = |part| match part {
                Component::Normal(part) => !part.eq_ignore_ascii_case(".git"),
                other => other == Component::CurDir,
            };
            if name.contains('\\') || !inner.components().all(is_inside) {
                return Err(inner.display().to_string());
            }
            let path = project.join(inner);
            match changes.iter_mut().find(|change| change.path == path) {
                Some(change) if kind != ChangeKind::Modify => change.kind = kind,
                Some(_) => {}
                None => changes.push(FileChange { path, kind, diff: String::new() }),
            }
        }
        changes.last_mut().into_iter().for_each(|last| last.diff.clone_from(&self.patch));
        Ok(changes)
    }
}

const LINK_MODE: &str = "mode 120000";
const NO_FILE: &str = "/dev/null";

fn name_in(header: &str) -> &str {
    header.split('\t').next().unwrap_or(header).trim_end().trim_matches('"')
}

fn is_twice(both: &str, second: &str) -> bool {
    let bare = |name: &str| name_in(name).split_once('/').map(|(_, rest)| rest.to_owned());
    both.get(..second.len()).is_some_and(|first| first == second || bare(first) == bare(second))
}

fn opens_diff(lines: &[&str]) -> bool {
    match lines {
        [first, ..] if first.starts_with("diff --git ") => true,
        [old, new, ..] => old.starts_with("--- ") && new.starts_with("+++ "),
        _ => false,
    }
}

fn is_of_diff(line: &str) -> bool {
    const HEADERS: [&str; 10] =
        ["diff ", "index ", "@@", "new file", "deleted file", "old mode", "new mode", "similarity", "rename ", "copy "];
    line.starts_with([' ', '+', '-', '\\', '\r', '\n']) || HEADERS.iter().any(|header| line.starts_with(header))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_deletion_is_one_and_a_link_is_refused() {
        let changes = |patch: &str| Delivery::read(patch).changes(Path::new("/shop"));
        for deletion in [
            "--- a/x\n+++ b/x\t1970-01-01 00:00:00 +0000\n@@ -1 +0,0 @@\n-old\n",
            "diff --git a/x b/x\ndeleted file mode 100644\n",
        ] {
            assert_eq!(changes(deletion).unwrap()[0].kind, ChangeKind::Delete, "{deletion}");
        }
        assert!(changes("diff --git a/x b/x\nnew file mode 120000\n").is_err());
    }
}
