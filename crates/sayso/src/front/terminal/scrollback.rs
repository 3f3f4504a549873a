//! Lays the transcript out as finished lines, which are printed once and then belong to the terminal.

use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};

use super::text::{break_row, tail, wrap};
use super::transcript::{Entry, Kind};

/// Every line begins with a mark or as many spaces, so an agent's words cannot pass for the user's or for a question.
const MARGIN: &str = "  ";
const TAB: &str = "    ";

#[derive(Default)]
pub(super) struct Scrollback {
    finished: Vec<Line<'static>>,
    /// The end of a streaming reply, which stays in the live area until its row is certain.
    unfinished: String,
    /// The agent whose name heads the current reply.
    speaker: Option<String>,
    in_code: bool,
    /// Blank lines are held back, so that none is left at either end of a reply.
    blank_lines: usize,
    mid_reply: bool,
}

impl Scrollback {
    pub fn add(&mut self, entry: Entry, width: usize) {
        let width = width.saturating_sub(MARGIN.len());
        match entry {
            Entry::Reply { agent, piece } => {
                if self.speaker.as_ref() != Some(&agent) {
                    self.pause_reply();
                    self.finished.push(Line::from(format!("● {agent}").magenta().bold()));
                    self.speaker = Some(agent);
                }
                self.reply(&piece.replace('\t', TAB), width);
            }
            Entry::ReplyEnded => {
                self.pause_reply();
                (self.speaker, self.in_code) = (None, false);
            }
            // The live area shows them, with their keys.
            Entry::Text(Kind::Options, _) => {}
            Entry::Text(kind, text) => {
                self.pause_reply();
                if !matches!(kind, Kind::Tool | Kind::ToolFailed) {
                    self.speaker = None;
                }
                self.text(kind, &text, width);
            }
        }
    }

    pub fn take_finished(&mut self) -> Vec<Line<'static>> {
        std::mem::take(&mut self.finished)
    }

    pub fn unfinished(&self, width: usize) -> Vec<Line<'static>> {
        if self.unfinished.trim().is_empty() {
            return Vec::new();
        }
        let row = tail(self.unfinished.trim_end(), width.saturating_sub(MARGIN.len()));
        let gap = (self.blank_lines > 0).then(Line::default);
        gap.into_iter().chain([line(MARGIN, row, Style::new())]).collect()
    }

    fn text(&mut self, kind: Kind, text: &str, width: usize) {
        let plain = Style::new();
        let (mut mark, style) = match kind {
            Kind::Detail => return self.detail(text),
            Kind::Heard => ("› ", plain.cyan().bold()),
            Kind::Notice => ("• ", plain),
            Kind::Error => ("! ", plain.red()),
            Kind::Tool => ("· ", plain.dim()),
            Kind::ToolFailed => ("× ", plain.red()),
            Kind::Plan => ("≡ ", plain),
            Kind::Question => ("? ", plain.yellow().bold()),
            Kind::Outcome => ("→ ", plain.yellow()),
            Kind::Options | Kind::Usage => (MARGIN, plain.dim()),
        };
        if kind == Kind::Heard {
            self.finished.push(Line::default());
        }
        for row in text.replace('\t', TAB).lines().flat_map(|text| wrap(text, width)) {
            self.finished.push(line(std::mem::replace(&mut mark, MARGIN), row, style));
        }
    }

    /// Long lines are left for the terminal to wrap, so a command can be copied as it is.
    fn detail(&mut self, detail: &str) {
        let is_diff = detail.lines().any(|text| text.starts_with("@@") || text.starts_with('+'));
        self.finished.extend(detail.lines().map(|text| {
            let style = match text.chars().next() {
                _ if !is_diff => Style::new().bold(),
                Some('+') => Style::new().green(),
                Some('-') => Style::new().red(),
                Some('@') => Style::new().cyan(),
                _ => Style::new(),
            };
            line(TAB, text, style)
        }));
    }

    fn reply(&mut self, piece: &str, width: usize) {
        for (index, part) in piece.split('\n').enumerate() {
            if index > 0 {
                self.end_line();
            }
            self.unfinished.push_str(part);
            if !self.is_verbatim() {
                let text = std::mem::take(&mut self.unfinished);
                let mut rest = text.as_str();
                while let Some((row, after)) = break_row(rest, width) {
                    self.reply_row(row);
                    rest = after;
                }
                self.unfinished = rest.to_owned();
            }
        }
    }

    /// Code and tables are not broken between words.
    fn is_verbatim(&self) -> bool {
        self.in_code || self.unfinished.trim_start().starts_with('|')
    }

    fn end_line(&mut self) {
        let text = std::mem::take(&mut self.unfinished);
        if text.trim().is_empty() {
            self.blank_lines += usize::from(self.mid_reply);
            return;
        }
        self.in_code ^= ["```", "~~~"].iter().any(|fence| text.trim_start().starts_with(fence));
        self.reply_row(text.trim_end());
    }

    fn reply_row(&mut self, row: &str) {
        self.finished.extend((0..std::mem::take(&mut self.blank_lines)).map(|_| Line::default()));
        self.finished.push(line(MARGIN, row, Style::new()));
        self.mid_reply = true;
    }

    fn pause_reply(&mut self) {
        self.end_line();
        (self.blank_lines, self.mid_reply) = (0, false);
    }
}

pub(super) fn line(mark: &str, text: &str, style: Style) -> Line<'static> {
    Line::from(Span::styled(format!("{mark}{text}"), style))
}
