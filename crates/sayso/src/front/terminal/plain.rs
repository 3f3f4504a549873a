//! The conversation as plain lines, for pipes, logs and `sayso chat`.

use std::io::{self, Write};

use sayso_core::protocol::Update;

use super::transcript::{Entry, Kind, Transcript};

/// Before a reply's later lines, so that none can pass for a line of ours.
const REPLY_MARGIN: &str = "  | ";

pub struct Plain<W: Write> {
    output: W,
    transcript: Transcript,
    /// The agent whose reply was written last, while more of it may follow.
    replying: Option<String>,
    mid_line: bool,
}

impl<W: Write> Plain<W> {
    pub fn new(output: W) -> Self {
        Self { output, transcript: Transcript::default(), replying: None, mid_line: false }
    }

    /// Writes whatever the update adds to the conversation, and flushes it.
    pub fn show(&mut self, update: &Update) -> io::Result<()> {
        for entry in self.transcript.entries(update) {
            match entry {
                Entry::Text(kind, text) => self.text(kind, &text)?,
                Entry::Reply { agent, piece } => self.reply(agent, &piece)?,
                Entry::ReplyEnded => self.end_reply()?,
            }
            self.output.flush()?;
        }
        Ok(())
    }

    fn text(&mut self, kind: Kind, text: &str) -> io::Result<()> {
        self.end_reply()?;
        let (first, later) = match kind {
            Kind::Heard => ("you: ", "  "),
            Kind::Notice => ("sayso: ", "  "),
            Kind::Error => ("error: ", "  "),
            Kind::Tool | Kind::ToolFailed => ("  tool: ", "    "),
            Kind::Plan => ("", "  "),
            Kind::Question => ("question: ", "  "),
            Kind::Detail => ("    ", "    "),
            Kind::Options => ("  options: ", "    "),
            Kind::Outcome => ("  outcome: ", "    "),
            Kind::Usage => ("  usage: ", "    "),
        };
        for (index, line) in text.lines().enumerate() {
            writeln!(self.output, "{}{line}", if index == 0 { first } else { later })?;
        }
        Ok(())
    }

    fn reply(&mut self, agent: String, mut piece: &str) -> io::Result<()> {
        if self.replying.as_ref() != Some(&agent) {
            piece = piece.trim_start();
            if piece.is_empty() {
                return Ok(());
            }
            self.end_reply()?;
            write!(self.output, "{agent}: ")?;
            (self.replying, self.mid_line) = (Some(agent), true);
        }
        for line in piece.split_inclusive('\n') {
            let margin = match (self.mid_line, line.trim()) {
                (true, _) => "",
                (false, "") if line.ends_with('\n') => REPLY_MARGIN.trim_end(),
                (false, _) => REPLY_MARGIN,
            };
            write!(self.output, "{margin}{line}")?;
            self.mid_line = !line.ends_with('\n');
        }
        Ok(())
    }

    fn end_reply(&mut self) -> io::Result<()> {
        self.replying = None;
        if std::mem::take(&mut self.mid_line) { writeln!(self.output) } else { Ok(()) }
    }
}
