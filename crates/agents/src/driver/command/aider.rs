//! Picks the reply out of Aider's output, which also holds a banner, errors, token counts and notes on edits.

use std::path::{Path, PathBuf};

use sayso_core::agent::{Action, Failure, FailureKind, Usage};

use crate::action;
use crate::driver::Outbox;
use crate::failure::{DETAIL_LIMIT, explained, failure};

const ERROR: &str = "litellm.";
const RETRY: &str = "Retrying in ";
const TOKENS: &str = "Tokens: ";
const COST: &str = "Cost: $";
const EDITED: &str = "Applied edit to ";
const NOT_EDITED: &str = "Did not apply edit to ";
const NO_KEY: &str = "No LLM model was specified";
const AT_LIMIT: (&str, &str) = ("Model ", " has hit a token limit!");
/// The line above a model's thoughts.
const THOUGHTS: &str = "--------------";
const MARKERS: [&str; 7] = [RETRY, TOKENS, COST, EDITED, NOT_EDITED, NO_KEY, AT_LIMIT.0];

pub(super) struct AiderOutput {
    root: PathBuf,
    stage: Stage,
    line: String,
    /// The start of the line has gone out as reply, so `line` is only its rest.
    streaming: bool,
    error: Option<Failure>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Warnings,
    Banner,
    Reply,
    /// After a reply. Another may follow, when Aider has gone back to the model with more files.
    Notes,
    /// After an error, the next line explains it.
    Explanation,
}

impl AiderOutput {
    pub fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), stage: Stage::Warnings, line: String::new(), streaming: false, error: None }
    }

    pub fn push(&mut self, text: &str, out: &mut Outbox) {
        for part in text.split_inclusive('\n') {
            self.line.push_str(part);
            // The error of a stream that breaks comes straight after its last word.
            if self.stage == Stage::Reply && (self.streaming || !may_be_marked(&self.line)) {
                let reply: String = self.line.drain(..start_of_error(&self.line)).collect();
                self.streaming |= !reply.is_empty();
                out.text(&reply);
            }
            if part.ends_with('\n') || self.line.len() > DETAIL_LIMIT {
                let line = std::mem::take(&mut self.line);
                self.take_line(&line, out);
                self.streaming = false;
            }
        }
    }

    /// The error that the run ended on. Aider exits with 0 all the same.
    pub fn finish(mut self, out: &mut Outbox) -> Option<Failure> {
        let line = std::mem::take(&mut self.line);
        self.take_line(&line, out);
        self.error
    }

    fn take_line(&mut self, line: &str, out: &mut Outbox) {
        let words = line.trim_end();
        if words.starts_with(NO_KEY) {
            // It would now open a browser and wait for a sign-in.
            return out.retrying(failure(FailureKind::SignedOut, words));
        }
        match self.stage {
            Stage::Warnings if words.starts_with("Aider v") => self.stage = Stage::Banner,
            Stage::Banner if words.is_empty() => self.stage = Stage::Reply,
            Stage::Warnings | Stage::Banner => {}
            _ if is_error(words) => {
                (self.error, self.stage) = (Some(explained(words, FailureKind::Other)), Stage::Explanation)
            }
            _ if words.starts_with(AT_LIMIT.0) && words.ends_with(AT_LIMIT.1) => {
                (self.error, self.stage) = (Some(failure(FailureKind::Incomplete, words)), Stage::Explanation);
            }
            _ if words.starts_with(RETRY)
                && let Some(error) = &self.error =>
            {
                out.cut();
                out.retrying(error.clone());
                self.stage = Stage::Reply;
            }
            Stage::Explanation => {}
            _ if words.starts_with(TOKENS) && words.contains(" sent") => {
                out.used(usage(words));
                out.end_message();
                (self.error, self.stage) = (None, Stage::Notes);
            }
            Stage::Notes if words.starts_with(COST) => out.used(usage(words)),
            Stage::Notes if words.starts_with(EDITED) => {
                let path = &words[EDITED.len()..];
                out.tool_started(path, Action::Edit { changes: vec![action::touched(&self.root, path)] });
                out.tool_ended(path, None);
            }
            Stage::Notes if words == THOUGHTS => {
                self.stage = Stage::Reply;
                out.text(line);
            }
            // A single word is the name of a file that it has added to the chat.
            Stage::Notes if words.starts_with(NOT_EDITED) || !words.contains(' ') => {}
            Stage::Notes | Stage::Reply => out.text(line),
        }
    }
}

fn may_be_marked(start: &str) -> bool {
    MARKERS.iter().any(|marker| marker.starts_with(start) || start.starts_with(marker))
}

/// Where an error begins or may be about to, or else the end of `text`.
fn start_of_error(text: &str) -> usize {
    let may_be_error = |rest: &str| {
        ERROR.starts_with(rest) || is_error(rest) || (rest.starts_with(ERROR) && !rest.contains(char::is_whitespace))
    };
    text.match_indices('l').map(|(index, _)| index).find(|&index| may_be_error(&text[index..])).unwrap_or(text.len())
}

/// As in `litellm.RateLimitError: ...`.
fn is_error(line: &str) -> bool {
    let name = line.strip_prefix(ERROR).and_then(|rest| rest.split_once(": ")).map(|(name, _)| name);
    name.is_some_and(|name| name.starts_with(char::is_uppercase) && name.chars().all(char::is_alphanumeric))
}

/// Reads `Tokens: 2.1k sent, 22 received. Cost: $0.0054 message, $0.0054 session.`
fn usage(line: &str) -> Usage {
    let words: Vec<&str> = line.split_whitespace().collect();
    let before = |label: &str| {
        let number = words.windows(2).find(|pair| pair[1].starts_with(label))?[0].trim_start_matches('$');
        let scale = if number.ends_with('k') { 1000.0 } else { 1.0 };
        Some(number.trim_end_matches('k').parse::<f64>().ok()? * scale)
    };
    let tokens = |label| before(label).unwrap_or(0.0).round() as u64;
    Usage {
        input_tokens: tokens("sent"),
        output_tokens: tokens("received"),
        cost_usd: before("message"),
        context: None,
    }
}

#[cfg(test)]
mod tests {
    use sayso_core::agent::{Outcome, Progress, ToolStatus};

    use super::*;

    const BANNER: &str = "\nUpdate git name with: git config\nAider v0.86.2\nMain model: x\nGit repo: none\n\n";

    /// Feeds one character at a time, the hardest way for output to arrive.
    fn read(output: &str) -> (String, Vec<Progress>, Option<Failure>) {
        let (mut aider, mut out) = (AiderOutput::new(Path::new("/nowhere")), Outbox::default());
        format!("{BANNER}{output}").chars().for_each(|letter| aider.push(&letter.to_string(), &mut out));
        let failure = aider.finish(&mut out);
        out.close(&Outcome::Completed);
        let (mut reply, mut rest) = (String::new(), Vec::new());
        while let Some(crate::driver::News::Progress(progress)) = out.pop() {
            match progress {
                Progress::Text(text) => reply += &text,
                Progress::Cut { kept } => reply.truncate(kept),
                other => rest.push(other),
            }
        }
        (reply, rest, failure)
    }

    #[test]
    fn notes_become_events_and_stay_out_of_the_reply() {
        let (reply, rest, failure) = read(
            "Tokens are cheap.\n\nTokens: 2.1k sent, 22 received. Cost: $0.0054 message, $0.01 session.\n\n\
             a.txt\nApplied edit to a.txt\n",
        );
        assert_eq!((reply.trim(), failure), ("Tokens are cheap.", None));
        assert!(matches!(&rest[1], Progress::Tool { status: ToolStatus::Done, .. }));
        assert_eq!(
            rest[2],
            Progress::Usage(Usage { input_tokens: 2100, output_tokens: 22, cost_usd: Some(0.0054), context: None })
        );
    }

    #[test]
    fn thoughts_stay_out_of_every_reply() {
        let reply =
            |words| format!("\n{THOUGHTS}\n► **THINKING**\n\nLet me see.\n\n------------\n► **ANSWER**\n\n{words}\n");
        let tokens = "Tokens: 5 sent, 1 received.\n";
        let (reply, ..) = read(&format!("{}{tokens}a.txt\n{}{tokens}", reply("Show a.txt."), reply("It is all well.")));
        assert_eq!(reply.trim(), "Show a.txt.\n\nIt is all well.");
    }

    #[test]
    fn a_reply_that_breaks_off_never_passes_for_whole() {
        let broken = "It is safe tolitellm.APIConnectionError: peer closed connection\nRetrying in 0.2 seconds...\n";
        let (reply, _, failure) = read(&format!("{broken}Keep litellm.py: all of it.\nTokens: 5 sent, 1 received."));
        assert_eq!((reply.trim(), failure), ("Keep litellm.py: all of it.", None));

        let (reply, _, failure) =
            read("It is safe to\n\n\nModel x has hit a token limit!\nToken counts below are approximate.\n");
        assert_eq!((reply.trim(), failure.map(|it| it.kind)), ("It is safe to", Some(FailureKind::Incomplete)));
    }

    #[test]
    fn an_error_is_a_failure_unless_a_retry_succeeds() {
        let limited = "litellm.RateLimitError: slow down\nThe API provider has rate limited you.\n";
        let (reply, _, failure) = read(limited);
        assert_eq!((reply.as_str(), failure.map(|it| it.kind)), ("", Some(FailureKind::RateLimited)));

        let (reply, rest, failure) =
            read(&format!("{limited}Retrying in 0.2 seconds...\nHi.\nTokens: 5 sent, 1 received."));
        assert_eq!((reply.trim(), failure), ("Hi.", None));
        assert!(matches!(&rest[0], Progress::Retrying(Failure { kind: FailureKind::RateLimited, .. })));
    }

    #[test]
    fn a_cost_that_is_no_amount_is_left_out() {
        for amount in ["NaN", "inf", "1e999", "-1"] {
            let line = |amount| format!("Tokens: 5 sent, 1 received. Cost: ${amount} message\n");
            let (_, rest, _) = read(&[line("0.5"), line(amount)].concat());
            let usage = Usage { input_tokens: 10, output_tokens: 2, cost_usd: Some(0.5), context: None };
            assert_eq!(rest, [Progress::Usage(usage)], "{amount}");
        }
    }

    #[test]
    fn mangled_output_has_a_real_cost_and_hides_no_later_error() {
        let examples = [
            "--------------\n► **THINKING**\n\n음.\n\n------------\n► **ANSWER**\n\n```\n<think>\n```\n고쳤어요.\n",
            "안전해요litellm.RateLimitError: try again in 2h10m\nIt is slow.\nRetrying in 0.2 seconds...\nHi.\n",
            "Tokens: 2.1k sent, 22 received. Cost: $0.0054 message, $0.01 session.\na.txt\nApplied edit to a.txt\n",
        ];
        for mut dice in crate::mangle::cases(1500) {
            let output = [(); 3].map(|()| *dice.pick(&examples)).map(|example| dice.text(example)).concat();
            let (_, rest, failure) = read(&format!("{output}\nlitellm.AuthenticationError: no key\n"));
            assert_eq!(failure.map(|it| it.kind), Some(FailureKind::SignedOut));
            for progress in rest {
                if let Progress::Usage(Usage { cost_usd: Some(cost), .. }) = progress {
                    assert!(cost.is_finite() && cost >= 0.0, "{cost}");
                }
            }
        }
    }
}
