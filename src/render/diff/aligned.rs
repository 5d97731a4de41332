//! A row of two aligned property trees: old on the left, new on the right.

use itertools::Itertools;

use super::wording::{self, Spans, alarm, faint, mark};
use crate::diff::{Effect, Row, RowKind, Status};
use crate::render::layout::{self, count};
use crate::render::{Line, Span, property, style};
use crate::schema::Side;
use crate::schema::tree::Node;

const GUTTER: usize = 4;
const DIVIDER: &str = " │ ";

/// The width of the left cell, which holds the gutter too, and of the right one.
fn cell_widths(width: usize) -> (usize, usize) {
    let right = width.saturating_sub(GUTTER + 3) / 2;
    (width.saturating_sub(right + 3), right)
}

/// The names of the two sides, to stand above their columns.
pub fn column_heads(old: &str, new: &str, width: usize) -> Line<'static> {
    let head = |text: &str| Span::styled(text.to_owned(), style::HEADING);
    one_line([vec![layout::blank(GUTTER), head(old)].into(), head(new).into()], width)
}

/// One row in exactly `width` columns, cut where it does not fit.
pub fn row(row: &Row, width: usize) -> Line<'static> {
    one_line(cells(row, width), width)
}

/// As [`row`], but a changed row takes as many lines as it needs.
pub fn row_lines(row: &Row, width: usize) -> Vec<Line<'static>> {
    if row.changes.is_empty() {
        return vec![self::row(row, width)];
    }
    let ([old, new], (left, right)) = (cells(row, width), cell_widths(width));
    let indent = indent(row, right) + 4;
    zip_cells([(old, left, GUTTER + indent), (new, right, indent)])
}

fn one_line([old, new]: [Line<'static>; 2], width: usize) -> Line<'static> {
    let (left, right) = cell_widths(width);
    let spans = [layout::fit(old, left).spans, vec![faint(DIVIDER)], layout::fit(new, right).spans];
    layout::truncate(spans.concat().into(), width)
}

/// Wraps each cell to its width and hanging indent, and sets them side by side.
pub(super) fn zip_cells<const N: usize>(cells: [(Line<'static>, usize, usize); N]) -> Vec<Line<'static>> {
    let mut columns = cells.map(|(line, width, indent)| {
        let lines = if line.width() > width { layout::wrap(&line, width, indent) } else { vec![line] };
        (lines.into_iter(), width)
    });
    let height = columns.iter().map(|(lines, _)| lines.len()).max().unwrap_or(0);
    let next_line = |_| {
        let cells = columns.iter_mut().map(|(lines, width)| {
            let cell = layout::fit(lines.next().unwrap_or_default(), *width);
            cell.spans.into_iter().map(|span| Span { style: cell.style.patch(span.style), ..span }).collect_vec()
        });
        Itertools::intersperse(cells, vec![faint(DIVIDER)]).flatten().collect()
    };
    (0..height).map(next_line).collect()
}

/// Deep rows give up their indent before they give up their name.
fn indent(row: &Row, cell_width: usize) -> usize {
    (2 * row.depth).min(cell_width / 3)
}

fn cells(row: &Row, width: usize) -> [Line<'static>; 2] {
    let cell_width = cell_widths(width).1;
    let effect = match row.status {
        Status::Added => Some(Effect::Added),
        Status::Removed => Some(Effect::Removed),
        Status::Changed => Some(Effect::Changed),
        Status::ChangedInside if !row.is_open => Some(Effect::Informational),
        Status::ChangedInside | Status::Unchanged => None,
    };
    let is_alarming = row.changes.iter().any(|change| change.breaking) || (row.breaks && !row.is_open);
    let mut old = Line::from(vec![alarm(is_alarming), effect.map_or(layout::blank(2), mark)]);
    old.extend(cell(row, false, cell_width));
    [old, cell(row, true, cell_width).into()]
}

fn cell(row: &Row, is_new: bool, width: usize) -> Spans {
    let node = if is_new { row.new } else { row.old };
    let arrow = match row.has_children && node.is_none_or(|node| node.has_children()) {
        true if row.is_open => "▾ ",
        true => "▸ ",
        false => "  ",
    };
    let mut spans = vec![layout::blank(indent(row, width)), faint(arrow)];
    match (row.kind, node) {
        (RowKind::Heading, _) => {
            spans.push(Span::styled(if row.side == Side::Input { "Inputs" } else { "Outputs" }, style::STRONG));
        }
        (RowKind::Fold { rows, repeats: 0 }, _) => spans[1] = faint(format!("⋯ {rows} unchanged")),
        (RowKind::Fold { rows, repeats }, _) => {
            spans[1] = faint(format!("⋯ {}, {repeats} changed alike", count(rows, "variant")));
        }
        (RowKind::Node, None) => return Vec::new(),
        (RowKind::Node, Some(node)) => {
            spans.extend(name(&node, row.status));
            let used: usize = spans.iter().map(Span::width).sum();
            spans.push(Span::raw("  "));
            spans.extend(facts(row, &node, is_new, width.saturating_sub(used + 2)));
        }
    }
    spans
}

fn name(node: &Node, status: Status) -> Spans {
    let color = match status {
        Status::Added => style::ADDED,
        Status::Removed => style::REMOVED,
        Status::Changed => style::CHANGED,
        Status::ChangedInside | Status::Unchanged => style::PLAIN,
    };
    property::name(node).into_iter().map(|span| Span { style: color.patch(span.style), ..span }).collect()
}

/// What changed about the row on this side, or else its type.
fn facts(row: &Row, node: &Node, is_new: bool, width: usize) -> Spans {
    let is_paired = row.old.is_some() && row.new.is_some();
    let mut spans = Vec::new();
    for change in row.changes.iter().filter(|_| is_paired) {
        let [old, new] = wording::columns(change);
        let part = if is_new { new } else { old };
        spans.extend((!spans.is_empty() && !part.is_empty()).then(|| faint(", ")));
        spans.extend(part);
    }
    if spans.is_empty() {
        spans = property::summary(node, width).spans;
    }
    let widest = row.changes.iter().max_by_key(|change| change.other_places);
    if is_new || row.new.is_none() {
        spans.extend(widest.into_iter().flat_map(wording::whereabouts));
    }
    spans
}
