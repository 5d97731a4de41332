//! What a check found in the open stack, as a list whose rows lead to their diffs.

use std::ops::Range;

use super::DetailRoom;
use crate::query::check::Report;
use crate::render::check::{self as render, Item, Outputs};
use crate::schema::{ReleaseId, Side, Token};
use crate::tui::prelude::*;

/// Resources with the same findings share a row, which counts any more than these.
const MOST_NAMES: usize = 12;

/// The place in a diff that a row is about.
#[derive(Clone)]
pub struct Target {
    pub from: ReleaseId,
    pub level: Level,
    pub row: Option<(Side, String)>,
}

enum Text {
    Heading(Line),
    Finding(Item),
}

struct Row {
    text: Text,
    target: Option<Target>,
}

/// A report in words. It borrows nothing, so it outlives the store.
pub struct Findings {
    title: String,
    verdict: Line,
    rows: Vec<Row>,
    /// The number of outputs that are gone but not listed.
    unlisted_outputs: usize,
    pub lacks_replacement_flags: bool,
    pub markdown: String,
}

impl Findings {
    pub fn new(report: &Report, outputs: Outputs) -> Self {
        let way_to_fetch = |release| {
            let [pick, close] = [Action::PickRelease, Action::CloseStack].map(key_for);
            Span::raw(format!("fetching {release} with {pick}, closing the stack with {close}, and opening it again"))
        };
        let mut rows = Vec::new();
        for (title, roles, groups) in render::sections(report, outputs, way_to_fetch) {
            rows.push(Row { text: Text::Heading(Line::styled(title, roles)), target: None });
            for group in groups {
                let target = |in_new: &Option<Token>, row| {
                    let level =
                        Level::Member { listed_as: group.affected.resource.token.clone()?, in_new: in_new.clone() };
                    Some(Target { from: group.affected.from.clone(), level, row })
                };
                let title = Text::Heading(render::group_title(&group, MOST_NAMES));
                rows.push(Row { text: title, target: group.items.first().and_then(|item| target(&item.in_new, None)) });
                for item in group.items {
                    let target = target(&item.in_new, item.side.map(|side| (side, item.path.clone())));
                    rows.push(Row { text: Text::Finding(item), target });
                }
            }
        }
        Self {
            title: render::title(report),
            verdict: render::all_clear(report).map_or_else(|| render::styled_verdict(report).into(), Line::from),
            rows,
            unlisted_outputs: if outputs == Outputs::Counted { report.gone_output_count() } else { 0 },
            lacks_replacement_flags: report.findings().any(|finding| finding.replacement_unknown),
            markdown: render::stack_markdown(report, outputs),
        }
    }

    pub fn is_finding(&self, row: usize) -> bool {
        self.rows.get(row).is_some_and(|row| matches!(row.text, Text::Finding(_)))
    }

    pub fn target(&self, row: usize) -> Option<&Target> {
        self.rows.get(row)?.target.as_ref()
    }
}

/// The findings, once they are worked out, and the user's place in them.
#[derive(Default)]
pub struct FindingsView {
    pub report: Load<Findings>,
    pub cursor: Cursor,
    pub outputs: Outputs,
}

impl Pane for &FindingsView {
    fn title(&self) -> Line {
        title("This stack".to_owned(), self.report.ready().map(|findings| findings.title.clone()))
    }

    fn head(&self, width: usize) -> Vec<Line> {
        let findings = match &self.report {
            Load::Ready(findings) => findings,
            Load::Failed(error) => return paragraph(&remedy::explain(error), width),
            _ => return paragraph("Checking…", width),
        };
        let mut lines = vec![findings.verdict.clone()];
        let outputs = layout::count(findings.unlisted_outputs, "lost output");
        let hints = [
            Some(hint(Action::CloseStack, "closes")),
            findings.lacks_replacement_flags.then(|| hint(Action::Fetch, "fetches which inputs force a replacement")),
            (findings.unlisted_outputs > 0).then(|| hint(Action::FoldUnchanged, format_args!("lists {outputs}"))),
        ];
        lines.extend(hints.into_iter().flatten().reduce(|line, next| line.and([layout::blank(2)]).and(next.spans)));
        lines.extend((!findings.rows.is_empty()).then(|| Line::styled("─".repeat(width), style::FAINT)));
        wrap_all(lines, width, 2)
    }

    fn row_count(&self) -> usize {
        self.report.ready().map_or(0, |findings| findings.rows.len())
    }

    fn rows(&self, window: Range<usize>, width: usize) -> Vec<Line> {
        let rows = self.report.ready().map_or(&[][..], |findings| &findings.rows[window]);
        let lines = |row: &Row| match &row.text {
            Text::Heading(line) => layout::wrap(line, width, 2),
            Text::Finding(item) => wrap_all(render::item_lines(item, Some(width)), width, 12),
        };
        rows.iter().flat_map(lines).collect()
    }

    fn row_height(&self, row: usize, width: usize) -> usize {
        self.rows(row..row + 1, width).len()
    }

    fn detail_room(&self) -> DetailRoom {
        DetailRoom::None
    }
}
