//! Draws the findings, and below them the selected one's line of source with its part of the diff.

use std::ops::Range;

use super::{FindingsView, Peek, Row, Text};
use crate::query::check::Safety;
use crate::render::check::diagnostic::Diagnostic;
use crate::render::check::{self as render, Frame as FindingFrame};
use crate::tui::context::Checkable;
use crate::tui::prelude::*;
use crate::tui::views::DetailRoom;

/// From this width on, the diff stands beside the source rather than below it.
const DIFF_BESIDE_FROM: usize = 120;
/// Below the source, the diff gets these lines even if it then has to be scrolled to.
const FEWEST_DIFF_LINES: usize = 3;

pub struct FindingsPane<'v, 'a> {
    pub of: Checkable,
    pub view: &'v FindingsView,
    pub peek: &'v Peek<'a>,
}

impl Pane for FindingsPane<'_, '_> {
    fn title(&self) -> Line {
        let name = if self.of == Checkable::Stack { "This stack" } else { "This project" };
        let remark = self.view.report.ready().map(|findings| findings.title.clone());
        title(name.to_owned(), remark.filter(|remark| !remark.is_empty()))
    }

    fn head(&self, width: usize) -> Vec<Line> {
        let findings = match &self.view.report {
            Load::Ready(findings) => findings,
            Load::Failed(error) => return paragraph(&remedy::explain(error), width),
            _ => return paragraph("Checking…", width),
        };
        let mut lines = findings.summary.clone();
        lines.extend(findings.hints.iter().cloned().reduce(|line, next| line.and([layout::blank(2)]).and(next.spans)));
        lines.extend((!findings.rows.is_empty()).then(|| Line::styled("─".repeat(width), style::FAINT)));
        wrap_all(lines, width, 2)
    }

    fn row_count(&self) -> usize {
        self.view.report.ready().map_or(0, |findings| findings.rows.len())
    }

    fn rows(&self, window: Range<usize>, width: usize) -> Vec<Line> {
        let rows = self.view.report.ready().map_or(&[][..], |findings| &findings.rows[window]);
        let lines = |row: &Row| match &row.text {
            Text::Heading(line) => layout::wrap(line, width, 2),
            Text::InStack(item) => wrap_all(render::item_lines(item, Some(width)), width, 12),
            Text::InSource(_, diagnostic) => vec![source_row(diagnostic, width)],
        };
        rows.iter().flat_map(lines).collect()
    }

    fn row_height(&self, row: usize, width: usize) -> usize {
        self.rows(row..row + 1, width).len()
    }

    fn detail_room(&self) -> DetailRoom {
        if self.of == Checkable::Project && self.row_count() > 0 { DetailRoom::Half } else { DetailRoom::None }
    }

    fn detail(&self, viewport: Viewport) -> Details {
        let Some((_, diagnostic)) = self.view.selected_in_source() else { return Details::default() };
        let Viewport { width, height, .. } = viewport;
        let has_diff =
            self.view.selected().and_then(|row| row.target.as_ref()).is_some_and(|target| target.to.is_some());
        let lines = if has_diff && width >= DIFF_BESIDE_FROM {
            let left = width * 9 / 20;
            let diff = self.peek.lines(width - left - 3, height);
            beside(source_lines(diagnostic, left), left, diff)
        } else {
            let source = source_lines(diagnostic, width);
            let diff = self.peek.lines(width, height.saturating_sub(source.len()).max(FEWEST_DIFF_LINES));
            [source, diff].concat()
        };
        let place = diagnostic.location();
        let kind = format!("{}[{}]", diagnostic.level, diagnostic.kind);
        viewport.show(title(crate::schema::text::clean_line(&place.unwrap_or_default()).into_owned(), [kind]), lines)
    }
}

/// `  12 error   network.Zone moved to dns.Zone          fix`
fn source_row(diagnostic: &Diagnostic, width: usize) -> Line {
    let line = diagnostic.place.as_ref().map(|place| place.start.line.to_string()).unwrap_or_default();
    let level = Span::styled(format!("{:8}", diagnostic.level), render::level_roles(diagnostic.level));
    let fix = match diagnostic.safety() {
        Some(Safety::Safe) => Span::styled(" fix", style::ADDED),
        Some(Safety::Unsafe) => Span::styled(" unsafe fix", style::CHANGED),
        None => Span::default(),
    };
    let row = Line::from(vec![Span::faint(format!("{line:>5} ")), level]).and(diagnostic.message.clone());
    layout::fit(row, width.saturating_sub(fix.width())).and([fix])
}

fn source_lines(diagnostic: &Diagnostic, width: usize) -> Vec<Line> {
    let frame = FindingFrame::around(diagnostic, Some(width));
    let mut lines = layout::wrap(&diagnostic.message.clone().into(), width, 2);
    lines.extend(frame.brief(diagnostic));
    if let Some((_, action)) = &diagnostic.fix {
        lines.extend(frame.fix(Span::styled(Scope::PROJECT.key_for(Action::Fix), style::HEADING), action));
    }
    wrap_all(lines, width, 4)
}

fn beside(left: Vec<Line>, left_width: usize, right: Vec<Line>) -> Vec<Line> {
    let pairs = left.into_iter().zip_longest(right).map(|pair| pair.or_default());
    pairs.map(|(left, right)| layout::fit(left, left_width).and([Span::faint(" │ ")]).and(right.spans)).collect()
}
