//! Puts lines, lists and borders on the screen.

use ratatui::Frame;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Modifier, Style};
use ratatui::widgets::{Block, BorderType};

use crate::render::{Line, Look, Span, layout, style};
use crate::tui::{Cursor, padded};

/// Whether the keys act on what is being drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Attention {
    Focused,
    Aside,
}

/// A frame with a title at the top and a remark in its lower corner. Either may be empty.
pub fn border(frame: &mut Frame, area: Rect, mut title: Line, corner: &str, attention: Attention) {
    fn spaced(line: Line, style: Style) -> Line {
        Line::from_iter([Span::raw(" ")].into_iter().chain(line).chain([Span::raw(" ")])).style(style)
    }
    let room = usize::from(area.width).saturating_sub(4);
    // Half a version or a date would mislead, so a remark is shown whole or not at all.
    while title.width() > room && title.spans.len() > 1 {
        title.spans.pop();
    }
    let (border_style, title_style) = match attention {
        Attention::Focused => (style::ACCENT, style::HEADING),
        Attention::Aside => (style::FAINT, style::STRONG),
    };
    let mut block = Block::bordered().border_type(BorderType::Rounded).border_style(border_style);
    if title.width() > 0 {
        block = block.title(spaced(layout::truncate(title, room), title_style.remove_modifier(Modifier::DIM)));
    }
    if !corner.is_empty() {
        block = block.title_bottom(spaced(corner.into(), style::PLAIN).right_aligned());
    }
    frame.render_widget(block, area);
}

pub fn lines<'a>(frame: &mut Frame, area: Rect, lines: impl IntoIterator<Item = Line<'a>>) {
    for (row, line) in area.rows().zip(lines) {
        frame.render_widget(layout::truncate(line, area.width.into()), row);
    }
}

/// The rows of a cursor's window. The selected one is reversed where the keys act, and marked
/// elsewhere. Neither needs colour.
pub fn list(frame: &mut Frame, area: Rect, rows: Vec<Line>, cursor: Option<Cursor>, attention: Attention) {
    let selected = cursor.map(Cursor::line).filter(|&line| line < rows.len()).and_then(|line| area.rows().nth(line));
    lines(frame, padded(area), rows);
    match (selected, attention) {
        (None, _) => {}
        (Some(row), Attention::Aside) => frame.render_widget(Span::styled("▌", style::ACCENT), row),
        (Some(row), Attention::Focused) => {
            frame.render_widget(Span::raw("›"), row);
            frame.buffer_mut().set_style(row, style::SELECTED.fg(Color::Reset).remove_modifier(Modifier::DIM));
        }
    }
}

/// Under NO_COLOR crossterm turns each colour into a full reset, which would also undo the
/// selection's highlight, so no cell may have one.
pub fn adapt(buffer: &mut Buffer, look: Look) {
    for cell in &mut buffer.content {
        if !look.color {
            cell.set_fg(Color::Reset);
        }
        if !look.unicode && !cell.symbol().is_ascii() {
            cell.set_char(cell.symbol().chars().next().map_or(' ', Look::stand_in));
        }
    }
}
