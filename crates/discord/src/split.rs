//! Cuts Markdown into messages that Discord accepts.

use crate::markup::{head, length};

pub(crate) const MAX_MESSAGE: usize = 2000;
/// A longer run of backticks or a longer language is not repeated when a block is reopened.
const MAX_REPEATED: usize = 24;
/// Leaves room to close a code block.
const MAX_BODY: usize = MAX_MESSAGE - MAX_REPEATED - 1;

/// Breaks between lines where it can, else between words. A code block that is cut is closed, and opened again.
pub(crate) fn split(text: &str) -> Vec<String> {
    let mut parts = Parts::default();
    for line in text.lines() {
        let closes = parts.fence.as_ref().is_some_and(|fence| fence.is_closed_by(line));
        let opens = Fence::opened_by(line).filter(|_| parts.fence.is_none());
        match (closes, opens) {
            // There is always room for it.
            (true, _) => parts.close(),
            (_, Some(fence)) => {
                // A message should not end on a block with nothing in it.
                if parts.used + length(line) + 100 > MAX_BODY {
                    parts.flush();
                }
                let opening = head(line, MAX_BODY / 2);
                parts.add(opening);
                parts.fence = Some(fence);
                if opening.len() < line.len() {
                    parts.add(&line[opening.len()..]);
                }
            }
            _ => parts.add(line),
        }
    }
    parts.close();
    parts.flush();
    parts.done
}

#[derive(Default)]
struct Parts {
    done: Vec<String>,
    /// Whole lines, each with its line break.
    current: String,
    used: usize,
    fence: Option<Fence>,
}

impl Parts {
    fn add(&mut self, mut line: &str) {
        // A line that would fit in a message of its own is kept whole.
        if self.used + length(line) > MAX_BODY && (length(line) < MAX_BODY - 2 * MAX_REPEATED || self.room() < 100) {
            self.flush();
        }
        while let fitting = head(line, self.room())
            && fitting.len() < line.len()
        {
            let space = fitting.rfind(' ').filter(|space| *space > fitting.len() / 2);
            let (first, rest) = line.split_at(space.map_or(fitting.len(), |space| space + 1));
            self.push(first);
            self.flush();
            line = rest;
        }
        self.push(line);
    }

    fn room(&self) -> usize {
        MAX_BODY.saturating_sub(self.used)
    }

    fn push(&mut self, line: &str) {
        self.current.extend([line, "\n"]);
        self.used += length(line) + 1;
    }

    fn close(&mut self) {
        if let Some(fence) = self.fence.take() {
            self.push(&fence.run);
        }
    }

    fn flush(&mut self) {
        let fence = self.fence.clone();
        self.close();
        let part = std::mem::take(&mut self.current);
        self.done.extend(Some(part.trim_matches('\n').to_owned()).filter(|part| !part.trim().is_empty()));
        self.used = 0;
        if let Some(fence) = &fence {
            self.push(&format!("{}{}", fence.run, fence.language));
        }
        self.fence = fence;
    }
}

#[derive(Clone)]
struct Fence {
    run: String,
    language: String,
}

impl Fence {
    fn opened_by(line: &str) -> Option<Self> {
        let line = line.trim_start();
        let info = line.trim_start_matches('`');
        let run = &line[..line.len() - info.len()];
        let language = info.split_whitespace().next().filter(|word| length(word) <= MAX_REPEATED);
        ((3..=MAX_REPEATED).contains(&run.len()) && !info.contains('`'))
            .then(|| Self { run: run.to_owned(), language: language.unwrap_or_default().to_owned() })
    }

    fn is_closed_by(&self, line: &str) -> bool {
        line.trim().strip_prefix(&self.run).is_some_and(|rest| rest.bytes().all(|byte| byte == b'`'))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn is_fence(line: &str) -> bool {
        line.starts_with("```")
    }

    /// All but the fences and the spacing.
    fn substance(text: &str) -> String {
        text.lines().filter(|line| !is_fence(line)).flat_map(str::split_whitespace).collect()
    }

    #[track_caller]
    fn check(text: &str) -> Vec<String> {
        let parts = split(text);
        for part in &parts {
            assert!(length(part) <= MAX_MESSAGE && !part.trim().is_empty(), "{} units", length(part));
            assert_eq!(part.lines().filter(|line| is_fence(line)).count() % 2, 0, "{part}");
        }
        assert_eq!(substance(&parts.join("\n")), substance(text));
        parts
    }

    #[test]
    fn a_long_block_with_a_long_opening_line_keeps_all_of_its_text() {
        let opening = format!("```rust {}", "t".repeat(292));
        let code = "    let 이름 = \"👩‍💻 값\"; // 설명\n".repeat(200);
        let parts = check(&format!("Here:\n{opening}\n{code}```\nDone."));
        assert!(parts[0].contains(&opening) && parts.len() > 2);
        assert!(parts[1..].iter().all(|part| part.starts_with("```rust\n    let 이름")));
    }

    #[test]
    fn a_short_text_is_left_alone_and_an_empty_one_is_no_message() {
        assert_eq!(check("One.\n\n```sh\nls\n```\nTwo."), ["One.\n\n```sh\nls\n```\nTwo."]);
        assert!(check(" \n\n").is_empty());
        assert_eq!(check("```\nnever closed"), ["```\nnever closed\n```"]);
    }

    #[test]
    fn prose_breaks_between_words() {
        assert!(check(&"breakfast ".repeat(600)).iter().all(|part| part.trim_end().ends_with("breakfast")));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 40, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn every_part_fits_and_balances(lines in prop::collection::vec((0..6_usize, 0..1500_usize), 0..14)) {
            let line = |&(kind, count): &(usize, usize)| match kind {
                0 => "```".to_owned(),
                _ => ["x", "한 ", "😀", "e\u{301}", "\u{301}"][kind - 1].repeat(count * 2),
            };
            check(&lines.iter().map(line).collect::<Vec<_>>().join("\n"));
        }
    }
}
