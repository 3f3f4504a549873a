//! The few rows under the transcript that change: what is being said, the question, the editor, the state and the tasks.

use std::time::Instant;

use ratatui::layout::{Position, Size};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use sayso_core::event::{Activity, Microphone};
use unicode_width::UnicodeWidthStr;

use super::scrollback::line;
use super::tasks;
use super::text::{head, one_line, tail};
use super::view::{Question, View};

const METER_CELLS: usize = 6;

/// No row is wider than the terminal, and there are no more rows than it has.
#[derive(Default)]
pub(super) struct Area {
    pub rows: Vec<Line<'static>>,
    pub cursor: Position,
}

/// In the order in which rows give way on a short terminal.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Gap,
    Hints,
    Reply,
    Partial,
    Tasks,
    Status,
    Question,
    Options,
    Selection,
    Editor,
}

impl Area {
    pub fn of(view: &View, size: Size, now: Instant) -> Self {
        let width = usize::from(size.width);
        let inner = width.saturating_sub(2);
        let mut rows: Vec<_> = view.scrollback.unfinished(width).into_iter().map(|row| (Part::Reply, row)).collect();
        rows.push((Part::Gap, Line::default()));
        let quitting = view.quitting.as_ref().map(|quitting| (&quitting.question, Some(quitting.selected)));
        if let Some((question, selected)) = quitting.or(view.question().map(|question| (question, view.selected))) {
            rows.push((Part::Question, line("? ", &one_line(&question.text), Style::new().yellow())));
            rows.extend(options(question, selected, width));
        }
        if !view.partial.is_empty() {
            rows.push((Part::Partial, line("… ", tail(&one_line(&view.partial), inner), Style::new().dim().italic())));
        }
        let (typed, column) = view.editor.window(inner);
        rows.push((Part::Editor, Line::from(vec!["› ".cyan().bold(), typed.into()])));
        rows.push((Part::Status, status(view)));
        rows.extend(tasks::rows(&view.status, width).into_iter().map(|row| (Part::Tasks, row)));
        rows.push((Part::Hints, hints(view, inner, now)));

        while rows.len() > usize::from(size.height.max(1)) {
            let least = (0..rows.len()).rev().min_by_key(|&index| rows[index].0);
            rows.remove(least.unwrap_or_default());
        }
        let editor = rows.iter().position(|(part, _)| *part == Part::Editor).unwrap_or_default();
        Self {
            cursor: Position::new((column + 2).min(width.saturating_sub(1)) as u16, editor as u16),
            rows: rows.into_iter().map(|(_, row)| clip(row, width)).collect(),
        }
    }
}

/// On one row if they fit, else on a row each. Brackets mark the selection, so it shows without colour.
fn options(question: &Question, selected: Option<usize>, width: usize) -> Vec<(Part, Line<'static>)> {
    let buttons = question.options.iter().enumerate().map(|(index, option)| {
        let label = one_line(&option.label);
        if selected == Some(index) {
            (Part::Selection, format!("[{label}]").yellow().reversed())
        } else {
            (Part::Options, format!(" {label} ").bold())
        }
    });
    let together: Line = buttons.clone().flat_map(|(_, button)| [" ".into(), button]).collect();
    match together.width() {
        0 => Vec::new(),
        needed if needed <= width => vec![(Part::Options, together)],
        _ => buttons.map(|(part, button)| (part, Line::from(vec![" ".into(), button]))).collect(),
    }
}

fn status(view: &View) -> Line<'static> {
    let status = &view.status;
    let microphone = if view.keyboard.talking { Microphone::Open } else { status.microphone };
    let state = match (status.activity, microphone) {
        _ if !view.ready => "starting".dim(),
        _ if view.keyboard.talking => "talk now".green().bold(),
        (Activity::Listening, Microphone::Open) => "listening".green(),
        (Activity::Listening, _) => "ready".green(),
        (Activity::Hearing, _) => "hearing you".green().bold(),
        (Activity::Thinking, _) => "thinking".magenta(),
        (Activity::Speaking, _) => "speaking".cyan(),
        (Activity::Asking, _) => "your answer?".yellow(),
    };
    let mut spans = vec!["  ".into()];
    match microphone {
        Microphone::Absent => {}
        Microphone::Muted => spans.push("muted  ".red()),
        Microphone::Dozing => spans.push("dozing ".yellow()),
        Microphone::Open => {
            let lit = (view.level.clamp(0.0, 1.0) * METER_CELLS as f32).round() as usize;
            spans.extend(["▮".repeat(lit).green(), "·".repeat(METER_CELLS - lit).dim(), " ".into()]);
        }
    }
    // Padded to the longest state, so that the rest of the row stands still.
    spans.push(Span::styled(format!("{:13}", state.content), state.style));
    let queued = (status.queued > 0).then(|| format!("{} queued", status.queued));
    let background = (!status.background.is_empty()).then(|| format!("{} in the background", status.background.len()));
    let focus = tasks::focus(status);
    let facts = [
        focus.as_ref(),
        Some(&status.agent),
        status.model.as_ref(),
        queued.as_ref(),
        background.as_ref(),
        status.project.as_ref(),
    ];
    let facts: Vec<_> = facts
        .into_iter()
        .flatten()
        .chain(&status.sub_agents)
        .filter(|fact| !fact.is_empty())
        .map(|f| one_line(f))
        .collect();
    spans.push(facts.join(" · ").into());
    Line::from(spans)
}

/// As many as fit, the most useful first.
fn hints(view: &View, width: usize, now: Instant) -> Line<'static> {
    let keyboard = &view.keyboard;
    let mut hints = Vec::new();
    if view.selected.is_some() || view.quitting.is_some() {
        hints.extend(["enter confirm", "tab next", "esc back"]);
    } else if keyboard.quits_until(now).is_some() {
        hints.push("ctrl-c again to quit");
    } else if keyboard.talking {
        hints.push(if keyboard.reports_releases { "release to send" } else { "ctrl-t send" });
    } else {
        if !view.editor.is_empty() {
            hints.push("enter send");
        } else if view.question().is_some_and(|question| !question.options.is_empty()) {
            hints.push("tab choose");
        }
        hints.push("esc stop");
        if view.status.microphone != Microphone::Absent {
            hints.push(if view.status.microphone == Microphone::Muted { "ctrl-o unmute" } else { "ctrl-o mute" });
            hints.push(if keyboard.reports_releases { "hold ctrl-t talk" } else { "ctrl-t talk" });
        }
        hints.push(if view.editor.is_empty() { "ctrl-d quit" } else { "ctrl-c clear" });
    }
    while hints.len() > 1 && hints.join(" · ").width() > width {
        hints.pop();
    }
    line("  ", &hints.join(" · "), Style::new().dim())
}

fn clip(row: Line<'static>, width: usize) -> Line<'static> {
    if row.width() <= width {
        return row;
    }
    let mut room = width.saturating_sub(1);
    let mut spans = Vec::new();
    for span in row.spans {
        let kept = head(&span.content, room);
        if kept.len() < span.content.len() {
            spans.push(Span::styled(format!("{kept}…"), span.style));
            break;
        }
        room = room.saturating_sub(kept.width());
        spans.push(span);
    }
    Line::from(spans)
}
