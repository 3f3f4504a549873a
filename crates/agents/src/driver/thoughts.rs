//! Takes out of a message the thoughts that some models write into it.
//!
//! A thought opens at the start of a line, outside a code block. Anywhere else its tag is only being quoted.

/// What opens a thought, and what closes it. The last pair is how Aider prints any model's.
const MARKS: [(&str, &str); 4] = [
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<thought>", "</thought>"),
    ("--------------\n► **THINKING**", "------------\n► **ANSWER**"),
];

/// No more than this is kept of a thought, in bytes.
const THOUGHT_LIMIT: usize = 64 << 10;

#[derive(Default)]
pub(super) struct Thoughts {
    state: State,
    /// Text that cannot be passed on yet, or the thought so far.
    held: String,
    in_code: bool,
}

#[derive(Default, Clone, Copy)]
enum State {
    #[default]
    LineStart,
    Line,
    Thinking {
        close: &'static str,
    },
    /// In the white space between a thought and its answer.
    Thought,
}

impl Thoughts {
    /// The part of the message that `piece` shows to be answer.
    pub fn strip(&mut self, piece: &str) -> String {
        let mut answer = String::new();
        for letter in piece.chars() {
            self.take(letter, &mut answer);
        }
        answer
    }

    /// Ends the message, and returns what was held back in vain.
    pub fn finish(&mut self) -> String {
        let Self { state, held, .. } = std::mem::take(self);
        // "<think> is a tag" never closes, and reads on as a sentence.
        let reads_on = MARKS.iter().any(|(open, _)| held.trim_start().starts_with(&format!("{open} ")));
        if matches!(state, State::Thinking { .. }) && !reads_on { String::new() } else { held }
    }

    fn take(&mut self, letter: char, answer: &mut String) {
        match self.state {
            State::Line => {
                answer.push(letter);
                if letter == '\n' {
                    self.state = State::LineStart;
                }
            }
            State::Thinking { close } => {
                self.held.push(letter);
                if self.held.ends_with(close) {
                    (self.state, self.held) = (State::Thought, String::new());
                } else if self.held.len() > THOUGHT_LIMIT {
                    self.held.drain(..self.held.floor_char_boundary(THOUGHT_LIMIT / 2));
                }
            }
            State::Thought if letter.is_whitespace() => {}
            State::Thought | State::LineStart => {
                self.held.push(letter);
                self.judge_line_start(answer);
            }
        }
    }

    fn judge_line_start(&mut self, answer: &mut String) {
        // Four spaces would make it code.
        let indent = self.held.bytes().take(3).take_while(|&byte| byte == b' ').count();
        let start = &self.held[indent..];
        let marks = if self.in_code { &[][..] } else { &MARKS };
        let fences = ["```", "~~~"];
        let mut openings = marks.iter().map(|mark| mark.0).chain(fences);
        if let Some(&(_, close)) = marks.iter().find(|(open, _)| *open == start) {
            self.state = State::Thinking { close };
        } else if openings.any(|opening| opening.len() > start.len() && opening.starts_with(start)) {
            self.state = State::LineStart;
        } else {
            self.in_code ^= fences.contains(&start);
            self.state = State::Line;
            // It may hold the start of another line.
            for letter in std::mem::take(&mut self.held).chars() {
                self.take(letter, answer);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Thoughts;

    fn answer(pieces: impl IntoIterator<Item = String>) -> String {
        let mut thoughts = Thoughts::default();
        pieces.into_iter().map(|piece| thoughts.strip(&piece)).collect::<String>() + &thoughts.finish()
    }

    fn check(message: &str, expected: &str) {
        assert_eq!(answer([message.to_owned()]), expected);
        assert_eq!(answer(message.chars().map(String::from)), expected);
    }

    #[test]
    fn thoughts_are_dropped_however_they_are_split() {
        check("<think>Is 1 < 2? 아마.</think>\n\nYes.", "Yes.");
        check(" <thinking>\n```\n</thinking><think>More.</think> Yes.", "Yes.");
        check("One.\n<think>\nNext?\n</think>\nTwo.", "One.\nTwo.");
        check("\n--------------\n► **THINKING**\n\nHm.\n\n------------\n► **ANSWER**\n\nYes.", "\nYes.");
        check("<think>\nI never finish", "");
        check(&format!("<think>{}</think>Yes.", "음".repeat(50_000)), "Yes.");
    }

    #[test]
    fn a_quoted_tag_stays() {
        for message in [
            "It wraps them in <think>these</think> tags.",
            "`<think>` opens one, and `</think>` closes it.",
            "Like so:\n```xml\n<think>plan</think>\n```\nSee?",
            "<think> is the tag that it uses.",
            "Code:\n\n    <think>plan</think>\n",
            "A rule:\n--------------\n- and a list\n<thin",
        ] {
            check(message, message);
        }
    }
}
