//! A diff as text: unified, or side by side where there is room.

use rayon::prelude::*;

use super::aligned::{column_heads, zip_cells};
use super::folding::FoldedTrees;
use super::sections::{OFFERS_TITLE, Offers, folded_offers, listed, remarks, sections};
use super::summary::{entry_title, module_title, summary};
use super::wording::{self, Column, gutter, mark, phrase};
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

    fn wrap(self, line: Line, indent: usize) -> Vec<Line> {
        match self {
            Self::Unified(Some(width)) | Self::Columns(width) | Self::Trees(width) if line.width() > width => {
                layout::wrap(&line, width, indent)
            }
            _ => vec![line],
        }
    }
}

/// The summary, then every member, those with breaking changes first. `note` goes below the summary.
pub fn text(diff: &Diff, note: Option<&str>, layout: Layout, offers: Offers) -> Vec<Line> {
    let mut opening = summary(diff);
    let heading = Span::styled(format!("{} → {}", diff.old, diff.new), style::HEADING);
    opening[0].spans.splice(..0, [heading, Span::raw("  ")]);
    let opening = opening.into_iter().chain(note.map(|note| Span::faint(note.to_owned()).into()));
    let mut lines: Vec<_> = opening.flat_map(|line| layout.wrap(line, 4)).collect();
    for section in sections(diff, offers) {
        lines.push(Line::default());
        if diff.entries().nth(1).is_some() || diff.explicit_entries().next().is_some() {
            let title = Span::styled(section.title, if section.is_breaking { style::BREAKING } else { style::HEADING });
            lines.push(title.into());
        }
        if let Layout::Columns(width) = layout {
            let [old, new] = [&diff.old, &diff.new].map(|label| Line::styled(label, style::HEADING));
            lines.extend(three_columns(Line::default(), old, new, width));
        }
        let with_title = |entry| [layout.wrap(entry_title(entry), 8), entry_lines(diff, entry, layout, offers)];
        let entries: Vec<_> = section.entries.par_iter().copied().map(with_title).collect();
        lines.extend(entries.into_iter().flatten().flatten());
        let modules = section.modules.iter().map(|(namespace, module)| module_title(namespace, module));
        lines.extend(modules.flat_map(|line| layout.wrap(line, 8)));
    }
    let folded = folded_offers(diff, offers);
    if !folded.is_empty() {
        lines.extend([Line::default(), Span::styled(OFFERS_TITLE, style::HEADING).into()]);
    }
    for (namespace, words) in folded {
        let name = Span::styled(namespace.to_owned(), style::STRONG);
        let lead = Line::from(vec![layout::blank(2), mark(Effect::Informational), name, layout::blank(2)]);
        lines.extend(layout.wrap(lead.and(words), 8));
    }
    lines
}

/// One member's changes, to go below its title.
pub fn entry_lines(diff: &Diff, entry: &Entry, layout: Layout, offers: Offers) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut changes = listed(entry);
    let has_trees = matches!(layout, Layout::Trees(..)) && changes.iter().any(|change| change.side.is_some());
    changes.retain(|change| !has_trees || change.breaking || change.side.is_none());
    let path_width = changes.iter().map(|change| change.path.len()).filter(|&width| width <= MAX_PATH_COLUMN).max();
    for change in &changes {
        let indented = |line: Line| line.after(Span::raw(INDENT));
        lines.extend(match layout {
            Layout::Columns(width) => {
                let [old, new] = [Column::Old, Column::New].map(|column| wording::cell(change, column).into());
                three_columns(indented(lead(change, 0)).and(wording::whereabouts(change)), old, new, width)
            }
            Layout::Unified(Some(_)) => layout.wrap(indented(change_line(change, 0)), LEAD_WIDTH),
            _ => layout.wrap(indented(change_line(change, path_width.unwrap_or(0))), LEAD_WIDTH),
        });
    }
    for remark in remarks(entry, offers) {
        let lead = Line::from(vec![Span::raw(INDENT), Span::raw("  "), mark(Effect::Informational)]);
        lines.extend(layout.wrap(lead.and(remark), LEAD_WIDTH));
    }
    if has_trees && let Layout::Trees(width) = layout {
        lines.extend([Line::default(), column_heads(&diff.old, &diff.new, width)]);
        let trees = FoldedTrees::new(align(entry.old, entry.new, diff.options));
        lines.extend(trees.positions().flat_map(|position| trees.lines(position, width)));
    }
    lines
}

fn lead(change: &Change, path_width: usize) -> Line {
    let mut line = Line::from_iter(gutter(change));
    if let Some(side) = change.side {
        let path_style = if change.effect() == Effect::Informational { style::FAINT } else { style::PLAIN };
        // A span for each segment, so that a long path wraps at its dots.
        let segments = change.path.split_inclusive('.').map(|segment| Span::styled(segment.to_owned(), path_style));
        let padding = layout::blank(path_width.saturating_sub(change.path.len()));
        line.spans.extend([Span::faint(format!("{side:6} "))].into_iter().chain(segments).chain([padding]));
    }
    line
}

/// `! - input  vnetRouteAllEnabled  removed, was boolean`, with the path padded to `path_width`.
pub fn change_line(change: &Change, path_width: usize) -> Line {
    lead(change, path_width).and(change.side.map(|_| Span::raw("  "))).and(phrase(change))
}

fn three_columns(path: Line, old: Line, new: Line, width: usize) -> Vec<Line> {
    let value_width = ((width - 6) / 4).min(MAX_VALUE_COLUMN);
    zip_cells([(path, width - 6 - 2 * value_width, LEAD_WIDTH), (old, value_width, 0), (new, value_width, 0)])
}
