//! Tells a model that a command which it left running has ended. Over ACP no agent does that by itself.

use sayso_core::agent::TurnId;

use crate::lookup::program_name;

/// How many such commands are remembered.
const COMMAND_LIMIT: usize = 64;

#[derive(Default)]
pub(super) struct LeftRunning {
    lines: Vec<(TurnId, String)>,
}

impl LeftRunning {
    pub fn started(&mut self, origin: TurnId, lines: Vec<String>) {
        self.lines.extend(lines.into_iter().map(|line| (origin, line)));
        self.lines.drain(..self.lines.len().saturating_sub(COMMAND_LIMIT));
    }

    /// The line of a process that has ended. `None` if it has none: it may be one of the agent's own, or a daemon that a build left behind.
    pub fn process_ended(&mut self, origin: TurnId, process: &str) -> Option<String> {
        let shared = |line: &str| words(process).filter(|word| words(line).any(|it| it == *word)).count();
        let lines = self.lines.iter().enumerate().filter(|(_, line)| line.0 == origin && shared(&line.1) > 0);
        let (index, _) = lines.max_by_key(|(_, line)| shared(&line.1))?;
        Some(self.lines.remove(index).1)
    }

    pub fn forget(&mut self, origin: TurnId) {
        self.lines.retain(|line| line.0 != origin);
    }
}

/// Whether a shell line ends a command with `&`.
pub(super) fn detaches(line: &str) -> bool {
    let joins =
        |index: usize| line[..index].ends_with(['&', '>', '<', '|']) || line[index + 1..].starts_with(['&', '>']);
    line.match_indices('&').any(|(index, _)| !joins(index))
}

/// Programs and files without their folders, which a process may show differently than its line did.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let words = line.split(|letter: char| letter.is_whitespace() || "'\";&|()<>".contains(letter));
    words.map(program_name).filter(|word| word.starts_with(char::is_alphabetic))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_end_of_a_command_that_was_left_running_is_news() {
        assert!(detaches("make >log 2>&1 & echo $!") && !detaches("make 2>&1 && ls &>log"));
        let mut left = LeftRunning::default();
        left.started(TurnId(1), vec!["npm run dev &".into(), "nohup npm test >log &".into()]);
        assert_eq!(left.process_ended(TurnId(1), "git --git-dir /snapshots write-tree"), None);
        assert_eq!(left.process_ended(TurnId(2), "npm test"), None);
        let line = left.process_ended(TurnId(1), "/usr/bin/node /usr/bin/npm test");
        assert_eq!(line.as_deref(), Some("nohup npm test >log &"));
    }
}
