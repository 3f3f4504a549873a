//! Finds the unified diff in a delegate's reply.

use super::patch::{is_of_diff, opens_diff};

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
}
