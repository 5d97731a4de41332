//! `azx show` for reading.

use anyhow::Result;

use super::{Output, Shown};
use crate::render::{Line, Span, layout, member, property, style};
use crate::schema::Side;
use crate::schema::tree::{Below, Branch};

/// Longer names push their own row's type to the right, rather than every row's.
const MAX_NAME_WIDTH: usize = 44;
const PIPED_PROSE_WIDTH: usize = 100;

struct Row<'a, 'b> {
    name: Line<'static>,
    branch: &'b Branch<'a>,
}

pub fn print(shown: &Shown, output: &mut Output) -> Result<()> {
    let width = output.width();
    let mut heading = vec![
        Span::styled(shown.member.token().to_string(), style::HEADING),
        Span::raw(format!("release {}", shown.release)),
    ];
    heading.extend(shown.shape.api_version().map(|version| Span::raw(format!("API {version}"))));
    output.line(layout::separated(heading))?;
    output.lines(shown.shape_note.iter().map(|note| Line::styled(note, style::CHANGED)))?;
    output.lines(member::overview(shown.member, shown.link.as_ref(), width.unwrap_or(PIPED_PROSE_WIDTH)))?;

    for (side, branches) in Side::BOTH.into_iter().zip(&shown.outline.roots) {
        output.lines([Line::default(), Line::styled(member::side_title(shown.member.kind(), side), style::STRONG)])?;
        let mut rows = Vec::new();
        flatten(branches, 1, &mut rows);
        if rows.is_empty() {
            output.line(Line::styled("  none", style::FAINT))?;
        }
        let name_width = rows.iter().map(|row| row.name.width()).max().unwrap_or(0).min(MAX_NAME_WIDTH);
        output.lines(rows.into_iter().map(|row| property::row(row.name, &row.branch.node, name_width + 2, width)))?;
    }

    let mut remarks = vec!["* required".to_owned()];
    remarks.extend(
        shown.outline.reduced_depth.map(|depth| format!("▸ has more below depth {depth}: try --depth {}", depth + 1)),
    );
    if !shown.shape_release.has_descriptions() {
        remarks.push(format!("`azx fetch {}` adds descriptions", shown.shape_release));
    }
    output.lines([Line::default(), Line::styled(remarks.join(" · "), style::FAINT)])
}

fn flatten<'a, 'b>(branches: &'b [Branch<'a>], depth: usize, rows: &mut Vec<Row<'a, 'b>>) {
    for branch in branches {
        let mark = match branch.below {
            Below::Branches(_) => "",
            Below::Cycle => " ↻",
            Below::Cut => " ▸",
        };
        let mut name = Line::from(layout::blank(2 * depth));
        name.extend(property::name(&branch.node).into_iter().chain([Span::styled(mark, style::FAINT)]));
        rows.push(Row { name, branch });
        flatten(branch.below.branches(), depth + 1, rows);
    }
}
