//! Tells a model that a command which it left running has ended. Over ACP no agent does that by itself.

use sayso_core::agent::{Prompt, TurnId};

use crate::driver::Outbox;
use crate::lookup::program_name;

/// How many such commands are remembered.
const COMMAND_LIMIT: usize = 64;
/// How often in a row the model is woken, so that a loop of commands ends.
const WAKE_LIMIT: u8 = 8;

#[derive(Default)]
pub(super) struct LeftRunning {
    lines: Vec<(TurnId, String)>,
    ended: Vec<(TurnId, String)>,
    announced: bool,
    wakes: u8,
}

impl LeftRunning {
    pub fn started(&mut self, task: TurnId, lines: Vec<String>) {
        self.lines.extend(lines.into_iter().map(|line| (task, line)));
        self.lines.drain(..self.lines.len().saturating_sub(COMMAND_LIMIT));
    }

    /// A process of the task's has ended. It may be one of the agent's own, or a daemon that a build left behind.
    pub fn process_ended(&mut self, task: TurnId, process: &str) {
        let shared = |line: &str| words(process).filter(|word| words(line).any(|it| it == *word)).count();
        let lines = self.lines.iter().enumerate().filter(|(_, line)| line.0 == task && shared(&line.1) > 0);
        if let Some((index, _)) = lines.max_by_key(|(_, line)| shared(&line.1)) {
            let line = self.lines.remove(index);
            self.ended.extend((self.wakes < WAKE_LIMIT).then_some(line));
        }
    }

    pub fn forget(&mut self, task: TurnId) {
        self.lines.retain(|line| line.0 != task);
        self.ended.retain(|line| line.0 != task);
        self.announced = false;
    }

    /// Between turns. False if there is nothing new.
    pub fn announce(&mut self, out: &mut Outbox) -> bool {
        let Some(&(task, _)) = self.ended.first().filter(|_| !self.announced) else { return false };
        self.announced = true;
        out.woke(task);
        true
    }

    /// `text`, after the news that this prompt is for.
    pub fn with_news(&mut self, prompt: &Prompt, text: String) -> String {
        self.announced = false;
        self.wakes = if prompt.continues.is_some() { self.wakes.saturating_add(1) } else { 0 };
        let ended = self.ended.extract_if(.., |line| Some(line.0) == prompt.continues);
        let news: String = ended.map(|(_, line)| format!("`{line}`, which you left running, has ended.\n")).collect();
        let next =
            "This notice is not from the user. Collect the output, go on with that task, and tell them the result.";
        if news.is_empty() { text } else { format!("{news}{next}\n\n{text}").trim_end().to_owned() }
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
        left.process_ended(TurnId(1), "git --git-dir /snapshots write-tree");
        left.process_ended(TurnId(2), "npm test");
        assert_eq!(left.ended, []);
        left.process_ended(TurnId(1), "/usr/bin/node /usr/bin/npm test");
        assert_eq!(left.ended, [(TurnId(1), "nohup npm test >log &".to_owned())]);
    }
}
