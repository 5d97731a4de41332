//! A diff as text: unified, or side by side where there is room.

use rayon::prelude::*;

use super::aligned::{column_heads, row_lines, zip_cells};
use super::sections::{listed, remarks, sections};
use super::summary::{entry_title, module_title, summary};
use super::wording::{self, faint, gutter, mark, phrase};
use crate::diff::{Change, Diff, Effect, Entry, align};
use crate::render::{Line, Span, layout, style};

const INDENT: &str = "    ";
/// The indent, the gutter and the side.
const LEAD_WIDTH: usize = INDENT.len() + 4 + "output ".len();
/// Longer paths are not lined up with the others.
const MAX_PATH_COLUMN: usize = 44;
const MAX_VALUE_COLUMN: usize = 48;

#[derive(Clone, Copy)]
pub enum Layout {
    /// A line for each change, wrapped if there is a width.
    Unified(Option<usize>),
    /// A path, an old column and a new column for each change.
    Columns(usize),
    /// The breaking changes, then both property trees.
    Trees(usize),
}

impl Layout {
    const MIN_SIDE_BY_SIDE: usize = 100;

    /// Trees show every change of their member, so they are only for a diff that was not filtered.
    pub fn choose(width: Option<usize>, diff: &Diff) -> Self {
        match width {
            None | Some(..Self::MIN_SIDE_BY_SIDE) => Self::Unified(width),
            Some(width) if !diff.is_breaking_only && diff.entries().count() == 1 => Self::Trees(width),
            Some(width) => Self::Columns(width),
        }
    }

    fn wrap(self, line: Line<'static>, indent: usize) -> Vec<Line<'static>> {
        match self {
            Self::Unified(Some(width)) | Self::Columns(width) | Self::Trees(width) if line.width() > width => {
                layout::wrap(&line, width, indent)
            }
            _ => vec![line],
        }
    }
}

/// The summary, then every member, those with breaking changes first. `note` goes below the summary.
pub fn text(diff: &Diff, note: Option<&str>, layout: Layout) -> Vec<Line<'static>> {
    let opening = summary(diff).into_iter().chain(note.map(|note| faint(note).into()));
    let mut lines: Vec<_> = opening.flat_map(|line| layout.wrap(line, 4)).collect();
    for section in sections(diff) {
        lines.push(Line::default());
        if diff.entries().nth(1).is_some() || diff.modules().next().is_some() {
            let title = Span::styled(section.title, if section.is_breaking { style::BREAKING } else { style::HEADING });
            lines.push(title.into());
        }
        if let Layout::Columns(width) = layout {
            let [old, new] = [&diff.old, &diff.new].map(|label| Line::styled(label.clone(), style::HEADING));
            lines.extend(three_columns(Line::default(), old, new, width));
        }
        let entries: Vec<_> = section.entries.par_iter().map(|entry| entry_lines(diff, entry, layout)).collect();
        lines.extend(entries.into_iter().flatten());
        let modules = section.modules.iter().map(|(namespace, module)| module_title(namespace, module));
        lines.extend(modules.flat_map(|line| layout.wrap(line, 8)));
    }
    lines
}

/// One member: its title and its changes.
pub fn entry_lines(diff: &Diff, entry: &Entry, layout: Layout) -> Vec<Line<'static>> {
    let mut lines = layout.wrap(entry_title(entry), 8);
    let mut changes = listed(entry);
    let has_trees = matches!(layout, Layout::Trees(..)) && changes.iter().any(|change| change.side.is_some());
    changes.retain(|change| !has_trees || change.breaking || change.side.is_none());
    let path_width = changes.iter().map(|it| it.path.len()).filter(|&it| it <= MAX_PATH_COLUMN).max().unwrap_or(0);
    for change in &changes {
        let mut line = match layout {
            Layout::Columns(_) => lead(change, 0),
            Layout::Unified(Some(_)) => change_line(change, 0),
            _ => change_line(change, path_width),
        };
        line.spans.insert(0, Span::raw(INDENT));
        lines.extend(match layout {
            Layout::Columns(width) => {
                let [old, new] = wording::columns(change).map(Line::from);
                line.extend(wording::whereabouts(change));
                three_columns(line, old, new, width)
            }
            _ => layout.wrap(line, LEAD_WIDTH),
        });
    }
    for remark in remarks(entry) {
        let line =
            [Span::raw(INDENT), Span::raw("  "), mark(Effect::Informational)].into_iter().chain(remark).collect();
        lines.extend(layout.wrap(line, LEAD_WIDTH));
    }
    if let (true, Layout::Trees(width)) = (has_trees, layout) {
        lines.extend([Line::default(), column_heads(&diff.old, &diff.new, width)]);
        let alignment = align(entry.old, entry.new, diff.options);
        lines.extend(alignment.rows().flat_map(|row| row_lines(row, width)));
    }
    lines
}

fn lead(change: &Change, path_width: usize) -> Line<'static> {
    let mut line = Line::from_iter(gutter(change));
    if let Some(side) = change.side {
        let path_style = if change.effect() == Effect::Informational { style::FAINT } else { style::PLAIN };
        // A span for each segment, so that a long path wraps at its dots.
        let segments = change.path.split_inclusive('.').map(|segment| Span::styled(segment.to_owned(), path_style));
        let padding = layout::blank(path_width.saturating_sub(change.path.len()));
        line.extend([faint(format!("{side:6} "))].into_iter().chain(segments).chain([padding]));
    }
    line
}

/// `! - input  vnetRouteAllEnabled  removed, was boolean`, with the path padded to `path_width`.
pub fn change_line(change: &Change, path_width: usize) -> Line<'static> {
    let mut line = lead(change, path_width);
    line.extend(change.side.map(|_| Span::raw("  ")).into_iter().chain(phrase(change)));
    line
}

fn three_columns(path: Line<'static>, old: Line<'static>, new: Line<'static>, width: usize) -> Vec<Line<'static>> {
    let value_width = ((width - 6) / 4).min(MAX_VALUE_COLUMN);
    zip_cells([(path, width - 6 - 2 * value_width, LEAD_WIDTH), (old, value_width, 0), (new, value_width, 0)])
}
