//! The timeline view: the axis, a row per point, and what the selected point changed.

use std::ops::Range;

use itertools::Itertools;

use super::{Detail, Notice, Presenter, key_hint, title};
use crate::render::timeline::View;
use crate::render::{Line, layout, style};
use crate::tui::cursor::Cursor;
use crate::tui::state::Page;

struct TimelineView<'a> {
    page: &'a Page,
    view: View<'a, 'static>,
}

pub fn view(page: &Page) -> Box<dyn Presenter + '_> {
    let timeline = match &page.timeline {
        Some(Ok(timeline)) => timeline,
        Some(Err(error)) => return Box::new(Notice("Timeline", format!("{error:#}"))),
        None => return Box::new(Notice("Timeline", "Gathering…".to_owned())),
    };
    let view = View {
        steps: page.chart.as_ref().map_or(&[], |chart| &chart.steps),
        trace: page.chart.as_ref().and_then(|chart| chart.trace.as_ref()),
        cursor: page.point.map(|point| point.row),
        marks: page.mark.as_slice(),
        ..View::new(timeline, page.axis)
    };
    Box::new(TimelineView { page, view })
}

/// One line on how long a property has been there.
pub fn history_of(page: &Page, path: &str) -> Option<Line<'static>> {
    let since = page.timeline().filter(|_| !path.is_empty())?.since(path);
    (!since.is_empty()).then(|| Line::styled(since, style::KEYWORD))
}

impl TimelineView<'_> {
    fn above_table(&self, width: usize) -> Vec<Line<'static>> {
        let mut lines = layout::wrap(&self.view.summary(), width, 2);
        if self.row_count() > 0 {
            lines.extend(self.view.axis(width).into_iter().chain(self.view.legend(width)));
        }
        lines
    }
}

impl Presenter for TimelineView<'_> {
    fn title(&self) -> Line<'static> {
        title(self.page.member.token().short(), self.view.trace.map(|trace| trace.path.clone()))
    }

    fn head(&self, width: usize) -> Vec<Line<'static>> {
        let mut lines = self.above_table(width);
        lines.extend((self.row_count() > 0).then(|| self.view.table(width, 0..0).0));
        lines
    }

    fn head_height(&self, width: usize) -> usize {
        self.above_table(width).len() + self.row_count().min(1)
    }

    fn row_count(&self) -> usize {
        self.view.timeline.point_count(self.view.axis)
    }

    fn cursor(&self) -> Option<Cursor> {
        self.page.point
    }

    fn rows(&self, window: Range<usize>, width: usize) -> Vec<Line<'static>> {
        self.view.table(width, window).1
    }

    fn detail(&self, width: usize, scroll: usize, height: usize) -> Detail {
        let Some(position) = self.view.cursor.filter(|&position| position < self.row_count()) else {
            return Detail::default();
        };
        let (timeline, axis) = (self.view.timeline, self.view.axis);
        let mut lines: Vec<_> =
            self.view.changes(position).iter().flat_map(|line| layout::wrap(line, width, 4)).collect();
        let step = self.view.steps.get(position).and_then(Option::as_ref);
        if lines.is_empty() && self.view.trace.is_none() && step.is_some() {
            lines.push("No property changed.".into());
        }
        if let Some(sighting) = self.view.trace.map(|trace| &trace.along(axis)[position]) {
            let spelling =
                sighting.spelling.iter().map(|path| format!("{} {path}", sighting.sides.iter().join(" and ")));
            let hint = key_hint("esc", "shows the whole resource instead of one property");
            lines.extend(
                spelling.map(Line::from).chain([Line::from_iter(hint)]).flat_map(|line| layout::wrap(&line, width, 2)),
            );
        }
        lines.extend(self.view.notes(width));
        let since = step.map(|step| format!("compared with {}", timeline.label(axis, step.since)));
        Detail::of(title(timeline.label(axis, position), since), lines, scroll, height)
    }
}
