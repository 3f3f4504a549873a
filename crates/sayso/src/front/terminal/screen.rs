//! Prints finished lines and repaints the live area under them.
//!
//! This stands in for ratatui's inline viewport, which has one fixed height, cuts long lines into rows that cannot be
//! copied or reflowed, and asks the terminal where the cursor is. Here every move is relative to the cursor.

use std::io::{self, Write};

use crossterm::cursor::{Hide, MoveDown, MoveToColumn, MoveUp, Show};
use crossterm::queue;
use crossterm::style::{ContentStyle, PrintStyledContent};
use crossterm::terminal::{
    BeginSynchronizedUpdate, Clear, ClearType, DisableLineWrap, EnableLineWrap, EndSynchronizedUpdate,
};
use ratatui::backend::IntoCrossterm;
use ratatui::layout::Size;
use ratatui::text::Line;

use super::area::Area;

#[derive(Default)]
pub(super) struct Screen {
    painted: Area,
    size: Size,
}

impl Screen {
    /// The bytes that bring the terminal up to date: none if nothing has changed.
    pub fn paint(&mut self, finished: &[Line], area: Area, size: Size) -> io::Result<Vec<u8>> {
        let in_place = finished.is_empty() && size == self.size && area.rows.len() == self.painted.rows.len();
        let mut out = Vec::new();
        if in_place && area.rows == self.painted.rows && area.cursor == self.painted.cursor {
            return Ok(out);
        }
        queue!(out, BeginSynchronizedUpdate, Hide)?;
        let mut at = self.painted.cursor.y;
        if !in_place {
            self.erase(&mut out, size)?;
            for line in finished {
                write_line(&mut out, line)?;
                out.extend(b"\r\n");
            }
            at = area.rows.len().saturating_sub(1) as u16;
            out.extend(b"\n".repeat(at.into()));
        }
        // A terminal may count some character as wider than we do, and a wrapped row would shift all the others.
        queue!(out, DisableLineWrap)?;
        for (y, row) in (0..).zip(&area.rows) {
            if !in_place || *row != self.painted.rows[usize::from(y)] {
                move_rows(&mut out, std::mem::replace(&mut at, y), y)?;
                queue!(out, MoveToColumn(0), Clear(ClearType::CurrentLine))?;
                write_line(&mut out, row)?;
            }
        }
        move_rows(&mut out, at, area.cursor.y)?;
        queue!(out, MoveToColumn(area.cursor.x), EnableLineWrap, Show, EndSynchronizedUpdate)?;
        (self.painted, self.size) = (area, size);
        Ok(out)
    }

    /// Removes the live area and leaves the cursor where it began.
    fn erase(&self, out: &mut Vec<u8>, size: Size) -> io::Result<()> {
        // A terminal that has become narrower has already wrapped the rows that no longer fit.
        let (width, cursor) = (size.width.max(1), self.painted.cursor);
        let above = self.painted.rows.iter().take(cursor.y.into());
        let rows: u16 = above.map(|row| (row.width() as u16).div_ceil(width).max(1)).sum();
        move_rows(out, rows + cursor.x / width, 0)?;
        // From the second column: tmux copies the screen into its history when it is cleared from the very corner.
        queue!(out, MoveToColumn(1), Clear(ClearType::FromCursorDown), MoveToColumn(0), Clear(ClearType::CurrentLine))
    }
}

fn move_rows(out: &mut Vec<u8>, from: u16, to: u16) -> io::Result<()> {
    match from.abs_diff(to) {
        0 => Ok(()),
        rows if to < from => queue!(out, MoveUp(rows)),
        rows => queue!(out, MoveDown(rows)),
    }
}

/// Crossterm leaves the colours out when `NO_COLOR` is set.
fn write_line(out: &mut impl Write, line: &Line) -> io::Result<()> {
    line.spans.iter().try_for_each(|span| {
        let style: ContentStyle = span.style.into_crossterm();
        queue!(out, PrintStyledContent(style.apply(&span.content)))
    })
}
