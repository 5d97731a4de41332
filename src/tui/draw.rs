//! Places the presented lines on the screen. It only reads.

use ratatui::Frame;
use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::{Color, Modifier};
use ratatui::widgets::{Block, BorderType, Clear, Paragraph, Widget};

use super::app::{App, Focus};
use super::cursor::Cursor;
use super::field::Field;
use super::geometry::{self, Geometry, text_area};
use super::present;
use super::state::{Choice, Overlay, Paged, Picker};
use crate::render::{Line, Look, Span, layout, style};

pub fn draw(app: &App, frame: &mut Frame) {
    // The runtime follows such a frame with a resize and another frame.
    if frame.area().as_size() != app.size {
        return;
    }
    let panes = Geometry::of(app);
    lines(frame, panes.header, [present::header(app, panes.header.width.into())]);
    search(app, frame, &panes);
    view(app, frame, &panes);
    lines(frame, panes.footer, present::footer(app, panes.footer.width.into()));
    match &app.overlay {
        Some(Overlay::Pager { text, scroll }) => pager(app, frame, text, *scroll),
        Some(Overlay::Picker(open)) => picker(app, frame, open),
        Some(Overlay::Prompt(prompt)) => {
            input(frame, panes.footer.rows().next_back().unwrap_or_default(), prompt.label, &prompt.field, true)
        }
        None => {}
    }
    adapt(frame.buffer_mut(), app.setup.look);
}

fn search(app: &App, frame: &mut Frame, panes: &Geometry) {
    if panes.search.is_empty() {
        return;
    }
    let (is_focused, search) = (app.focus == Focus::Search && app.overlay.is_none(), &app.search);
    let (title, count) = present::search::titles(app);
    border(frame, panes.search, title, count, is_focused);
    input(frame, panes.query, ">", &search.field, is_focused);
    if search.is_query_stale && is_focused {
        let width = (Span::raw(search.field.text()).width() as u16).min(panes.query.width.saturating_sub(3));
        frame.buffer_mut().set_style(Rect { x: panes.query.x + 3, width, ..panes.query }, style::SELECTED);
    } else if search.field.text().is_empty() {
        let after_caret = Rect { x: panes.query.x + 3, width: panes.query.width.saturating_sub(3), ..panes.query };
        lines(frame, after_caret, [Line::styled(present::search::placeholder(app), style::FAINT)]);
    }
    let window = search.cursor.window(search.row_count(), panes.results.height.into());
    let rows = present::search::rows(app, window.clone(), row_width(panes.results));
    match rows.is_empty() {
        true => lines(frame, padded(panes.results), present::search::advice(app, row_width(panes.results))),
        false => list(frame, panes.results, rows, Some(search.cursor.row - window.start), is_focused),
    }
}

fn view(app: &App, frame: &mut Frame, panes: &Geometry) {
    if panes.main.is_empty() {
        return;
    }
    let (view, is_focused) = (present::view(app), app.focus == Focus::View && app.overlay.is_none());
    let (cursor, length) = (view.cursor(), view.row_count());
    let position =
        cursor.filter(|_| length > panes.rows.height.into()).map(|cursor| format!("{}/{length}", cursor.row + 1));
    border(frame, panes.main, view.title(), position.unwrap_or_default().into(), is_focused);
    lines(frame, padded(panes.head), view.head(padded(panes.head).width.into()));
    let window = cursor.unwrap_or_default().window(length, panes.rows.height.into());
    let selected = cursor.map(|Cursor { row, .. }| row.saturating_sub(window.start));
    list(frame, panes.rows, view.rows(window, row_width(panes.rows)), selected, is_focused);

    let area = text_area(panes.detail);
    let detail = view.detail(area.width.into(), app.detail_scroll, area.height.into());
    let more = match (app.detail_scroll > 0, app.detail_scroll < detail.max_scroll) {
        (false, false) => "",
        (false, true) => "J ↓",
        (true, false) => "K ↑",
        (true, true) => "K ↑ J ↓",
    };
    border(frame, panes.detail, detail.title, more.into(), false);
    lines(frame, area, detail.lines);
}

fn pager(app: &App, frame: &mut Frame, text: &Paged, scroll: usize) {
    let [outside, inside] = geometry::pager(app, text);
    Clear.render(outside, frame.buffer_mut());
    let mut rest = present::paged(app, text, inside.width.into()).skip(scroll);
    lines(frame, inside, rest.by_ref().take(inside.height.into()));
    let more = Line::from(if rest.next().is_some() { "more ↓" } else { "" });
    match text {
        Paged::Help => border(frame, outside, "Keys".into(), more, true),
        Paged::Findings(_) => border(frame, outside, "This stack".into(), more, true),
        Paged::Bare(_) => {}
    }
}

fn picker(app: &App, frame: &mut Frame, picker: &Picker) {
    let [area, field, rows] = geometry::picker(app, picker);
    Clear.render(area, frame.buffer_mut());
    border(frame, area, picker.title.clone().into(), Line::default(), true);
    input(frame, field, ">", &picker.field, true);
    let window = picker.cursor.window(picker.shown.len(), rows.height.into());
    let name_width = picker.shown.iter().map(|choice| choice.name.len()).max().unwrap_or(0) + 2;
    let row = |choice: &Choice| {
        Line::from_iter([Span::raw(format!("{:name_width$}", choice.name))].into_iter().chain(choice.remark.clone()))
    };
    match picker.shown.is_empty() {
        true => lines(frame, padded(rows), [Line::styled("Nothing matches.", style::FAINT)]),
        false => list(
            frame,
            rows,
            picker.shown[window.clone()].iter().map(row).collect(),
            Some(picker.cursor.row - window.start),
            true,
        ),
    }
}

fn padded(area: Rect) -> Rect {
    area.inner(Margin::new(1, 0))
}

fn row_width(area: Rect) -> usize {
    padded(area).width.into()
}

fn border(frame: &mut Frame, area: Rect, mut title: Line, corner: Line, is_focused: bool) {
    let room = usize::from(area.width).saturating_sub(4);
    // Half a version or a date would mislead, so a remark is shown whole or not at all.
    while title.width() > room && title.spans.len() > 1 {
        title.spans.pop();
    }
    let spaced = |line: Line<'_>, style| {
        let spans = line.spans.into_iter().map(|span| Span::styled(span.content.into_owned(), span.style));
        Line::from_iter([Span::raw(" ")].into_iter().chain(spans).chain([Span::raw(" ")])).style(style)
    };
    let mut block = Block::bordered().border_type(BorderType::Rounded).border_style(if is_focused {
        style::ACCENT
    } else {
        style::FAINT
    });
    if title.width() > 0 {
        let title_style = if is_focused { style::HEADING } else { style::STRONG }.remove_modifier(Modifier::DIM);
        block = block.title(spaced(layout::truncate(title, room), title_style));
    }
    if corner.width() > 0 {
        block = block.title_bottom(spaced(corner, style::PLAIN).right_aligned());
    }
    block.render(area, frame.buffer_mut());
}

fn lines<'a>(frame: &mut Frame, area: Rect, lines: impl IntoIterator<Item = Line<'a>>) {
    for (row, line) in area.rows().zip(lines) {
        layout::truncate(line, area.width.into()).render(row, frame.buffer_mut());
    }
}

/// The selected row is reversed where the keys act, and marked elsewhere. Neither needs colour.
fn list(frame: &mut Frame, area: Rect, rows: Vec<Line>, selected: Option<usize>, is_focused: bool) {
    let selected = selected.filter(|&row| row < rows.len()).and_then(|row| area.rows().nth(row));
    lines(frame, padded(area), rows);
    let Some(row) = selected else { return };
    if !is_focused {
        return Span::styled("▌", style::ACCENT).render(row, frame.buffer_mut());
    }
    Span::raw("›").render(row, frame.buffer_mut());
    for position in row.positions() {
        frame.buffer_mut()[position].set_style(style::SELECTED.fg(Color::Reset).remove_modifier(Modifier::DIM));
    }
}

fn input(frame: &mut Frame, area: Rect, label: &str, field: &Field, has_caret: bool) {
    Clear.render(area, frame.buffer_mut());
    let label = Span::styled(format!(" {label} "), style::HEADING);
    let offset = (label.width() as u16).min(area.width);
    label.render(area, frame.buffer_mut());
    let area = Rect { x: area.x + offset, width: area.width - offset, ..area };
    let (scroll, caret) = field.view(area.width.into());
    Paragraph::new(field.text()).scroll((0, scroll as u16)).render(area, frame.buffer_mut());
    if has_caret && !area.is_empty() {
        frame.set_cursor_position((area.x + caret as u16, area.y));
    }
}

/// Under NO_COLOR crossterm turns each colour into a full reset, which would also undo the
/// selection's highlight, so no cell may have one.
fn adapt(buffer: &mut Buffer, look: Look) {
    for cell in &mut buffer.content {
        if !look.color {
            cell.set_fg(Color::Reset);
        }
        if !look.unicode && !cell.symbol().is_ascii() {
            cell.set_char(cell.symbol().chars().next().map_or(' ', Look::stand_in));
        }
    }
}
