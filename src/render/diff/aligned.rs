//! A row of two aligned property trees: old on the left, new on the right.

use itertools::Itertools;

use super::folding::FoldedTrees;
use super::wording::{self, Column, Spans, alarm, mark};
use crate::diff::{Effect, PairedRow, Status};
use crate::render::layout::{self, count};
use crate::render::member::side_title;
use crate::render::property::{self, Marked};
use crate::render::{Line, Span, style};
use crate::schema::Kind;
use crate::schema::tree::Node;

const GUTTER: usize = 4;
/// An added or removed enum lists as many values as fill about this many lines.
const ENUM_LINES: usize = 6;
const DIVIDER: &str = " │ ";

/// The width of the left cell, which holds the gutter too, and of the right one.
fn cell_widths(width: usize) -> (usize, usize) {
    let right = width.saturating_sub(GUTTER + 3) / 2;
    (width.saturating_sub(right + 3), right)
}

/// The names of the two sides, to stand above their columns.
pub fn column_heads(old: &str, new: &str, width: usize) -> Line {
    let head = |text: &str| Span::styled(text.to_owned(), style::HEADING);
    one_line([vec![layout::blank(GUTTER), head(old)].into(), head(new).into()], width)
}

impl FoldedTrees<'_> {
    /// One position in exactly `width` columns, cut where it does not fit.
    pub fn line(&self, position: usize, width: usize) -> Line {
        one_line(self.cells(position, cell_widths(width).1), width)
    }

    /// One position. A changed row takes as many lines as it needs, and any other is cut to one.
    pub fn lines(&self, position: usize, width: usize) -> Vec<Line> {
        let (left, right) = cell_widths(width);
        let Some(row) = self.row(position).filter(|row| !row.changes.is_empty()) else {
            return vec![self.line(position, width)];
        };
        let [old, new] = self.cells(position, right);
        let indent = indent(row, right) + 4;
        zip_cells([(old, left, GUTTER + indent), (new, right, indent)])
    }

    fn cells(&self, position: usize, cell_width: usize) -> [Line; 2] {
        let Some(row) = self.row(position) else {
            let cell = fold_cell(&self.rows_at(position).collect_vec(), cell_width);
            return [Line::from(vec![layout::blank(2); 2]).and(cell.clone()), cell.into()];
        };
        let is_open = self.is_open(position);
        let effect = match row.status {
            Status::Added => Some(Effect::Added),
            Status::Removed => Some(Effect::Removed),
            Status::Changed => Some(Effect::Changed),
            Status::ChangedInside if !is_open => Some(Effect::Informational),
            Status::ChangedInside | Status::Unchanged => None,
        };
        let is_alarming = row.changes.iter().any(|change| change.breaking) || (row.breaks && !is_open);
        let gutter = Line::from(vec![alarm(is_alarming), effect.map_or(layout::blank(2), mark)]);
        let arrow = if is_open { "▾ " } else { "▸ " };
        [gutter.and(cell(row, Column::Old, arrow, cell_width)), cell(row, Column::New, arrow, cell_width).into()]
    }
}

fn one_line([old, new]: [Line; 2], width: usize) -> Line {
    let (left, right) = cell_widths(width);
    let spans = [layout::fit(old, left).spans, vec![Span::faint(DIVIDER)], layout::fit(new, right).spans];
    layout::truncate(spans.concat().into(), width)
}

/// Wraps each cell to its width and hanging indent, and sets them side by side.
pub(super) fn zip_cells<const N: usize>(cells: [(Line, usize, usize); N]) -> Vec<Line> {
    let mut columns = cells.map(|(line, width, indent)| {
        let lines = if line.width() > width { layout::wrap(&line, width, indent) } else { vec![line] };
        (lines.into_iter(), width)
    });
    let height = columns.iter().map(|(lines, _)| lines.len()).max().unwrap_or(0);
    let next_line = |_| {
        let cells = columns.iter_mut().map(|(lines, width)| {
            let cell = layout::fit(lines.next().unwrap_or_default(), *width);
            cell.spans.into_iter().map(|span| span.also(cell.roles)).collect_vec()
        });
        Itertools::intersperse(cells, vec![Span::faint(DIVIDER)]).flatten().collect()
    };
    (0..height).map(next_line).collect()
}

/// Deep rows give up their indent before they give up their name.
fn indent(row: &PairedRow, cell_width: usize) -> usize {
    (2 * row.depth).min(cell_width / 3)
}

fn fold_cell(rows: &[&PairedRow], width: usize) -> Spans {
    let text = match rows.iter().filter(|row| row.status != Status::Unchanged).count() {
        0 => format!("⋯ {} unchanged", rows.len()),
        repeats => format!("⋯ {}, {repeats} changed alike", count(rows.len(), "variant")),
    };
    vec![layout::blank(indent(rows[0], width)), Span::faint(text)]
}

fn cell(row: &PairedRow, column: Column, arrow: &'static str, width: usize) -> Spans {
    let indent = layout::blank(indent(row, width));
    if let Some(side) = row.heading {
        return vec![indent, Span::faint(arrow), Span::styled(side_title(Kind::Resource, side), style::STRONG)];
    }
    let Some(node) = [row.old, row.new][column as usize] else {
        let guess = row.changes.iter().flat_map(wording::successor_cell);
        return [indent, layout::blank(2)].into_iter().chain(guess).collect();
    };
    let role = match row.status {
        Status::Added => style::ADDED,
        Status::Removed => style::REMOVED,
        Status::Changed => style::CHANGED,
        Status::ChangedInside | Status::Unchanged => style::PLAIN,
    };
    let mut spans = vec![indent, Span::faint(if node.has_children() { arrow } else { "  " })];
    spans.extend(property::name(&node, style::PLAIN).into_iter().map(|span| span.also(role)));
    spans.push(Span::raw("  "));
    spans.extend(facts(row, node, column, width.saturating_sub(spans.iter().map(Span::width).sum())));
    spans
}

/// What changed about the row on this side, or else its type.
fn facts(row: &PairedRow, node: Node, column: Column, width: usize) -> Spans {
    let room_to_wrap = width.max(20) * ENUM_LINES;
    let changes = row.changes.iter().filter(|_| row.old.is_some() && row.new.is_some());
    let parts = changes.map(|change| wording::cell(change, column));
    let mut spans = parts.filter(|part| !part.is_empty()).collect_vec().join(&Span::faint(", "));
    if spans.is_empty() {
        spans = property::summary(Marked::alone(node), if row.changes.is_empty() { width } else { room_to_wrap }).spans;
    }
    if column == Column::New || row.new.is_none() {
        let widest = row.changes.iter().max_by_key(|change| change.other_places);
        spans.extend(widest.into_iter().flat_map(wording::whereabouts));
    }
    spans
}
