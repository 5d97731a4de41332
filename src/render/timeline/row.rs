//! One row per point, and the changes behind a row.

use std::ops::Range;

use itertools::Itertools;

use super::{CATALOG_SHAPE, View};
use crate::diff::{Change, ChangeKind, Counts};
use crate::render::diff::{change_line, counts, gutter, phrase};
use crate::render::{Line, Span, layout, style};
use crate::timeline::{Axis, Event, Presence, Sighting};

/// More names than this never fit a row.
const NAMES_PER_ROW: usize = 6;

/// The columns before the remarks.
type Cells = [Line<'static>; 4];

impl View<'_, '_> {
    /// The headings, then a row for each wanted point. The cursor is left to the caller.
    pub fn table(&self, width: usize, wanted: Range<usize>) -> (Line<'static>, Vec<Line<'static>>) {
        let positions = 0..self.timeline.point_count(self.axis);
        let subject = if self.trace.is_some() { "PROPERTY" } else { "CHANGES" };
        let headings = match self.axis {
            Axis::ApiVersions => ["  API VERSION", "SHAPE", "", subject],
            Axis::Releases => ["  RELEASE", "BUILT", "API VERSION", subject],
        };
        let headings = headings.map(|text| Span::styled(text, style::STRONG).into());
        let rows = positions.clone().map(|position| self.cells(position)).collect_vec();
        let widths: [usize; 4] = std::array::from_fn(|column| {
            rows.iter().chain([&headings]).map(|row| row[column].width()).max().unwrap_or(0)
        });
        let join = |cells: Cells, remarks: Line<'static>| {
            let mut line = Line::default();
            for (cell, width) in cells.into_iter().zip(widths).filter(|(_, width)| *width > 0) {
                line.extend(layout::fit(cell, width + 2).spans);
            }
            line.extend(remarks.spans);
            layout::truncate(line, width)
        };
        let rows = rows.into_iter().zip(positions).filter(|(_, position)| wanted.contains(position));
        let rows = rows.map(|(cells, position)| join(cells, self.remarks(position))).collect();
        (join(headings, Line::default()), rows)
    }

    /// Whether a release's row says nothing that the row before it does not.
    pub fn repeats(&self, position: usize) -> bool {
        let facts = |position: usize| {
            let member = self.timeline.releases[position].member;
            let presence = self.sighting(position).map(|sighting| sighting.presence);
            (member.map(|member| (member.token(), member.api_version())), presence)
        };
        self.axis == Axis::Releases
            && position > 0
            && self.timeline.current(self.axis) != Some(position)
            && facts(position) == facts(position - 1)
            && self.changes_at(position).is_empty()
    }

    /// What a point changed, one line each.
    pub fn changes(&self, position: usize) -> Vec<Line<'static>> {
        let line = |change: &Change| {
            let path = match self.trace {
                Some(trace) if change.path.is_empty() => trace.path.clone(),
                Some(trace) => format!("{}.{}", trace.path, change.path),
                None => change.path.clone(),
            };
            change_line(&Change { path, ..change.clone() }, 0)
        };
        self.changes_at(position).iter().map(line).collect()
    }

    fn changes_at(&self, position: usize) -> &[Change] {
        match self.sighting(position) {
            Some(Sighting { event: Some(Event::Changed(changes)), .. }) => changes,
            Some(_) => &[],
            None => self.step(position).map_or(&[], |step| &step.changes),
        }
    }

    fn cells(&self, position: usize) -> Cells {
        let is_current = self.timeline.current(self.axis) == Some(position);
        let label = Span::styled(
            self.timeline.label(self.axis, position),
            if is_current { style::STRONG } else { style::PLAIN },
        );
        let faint = |text: &str| Line::from(Span::styled(text.to_owned(), style::FAINT));
        let (second, third) = match self.axis {
            Axis::ApiVersions => match self.timeline.versions[position].shape {
                Ok(known) if known.origin.is_catalog() => (faint("catalog"), Line::default()),
                Ok(known) => (faint(&known.origin.release().id().version().iter().join("")), Line::default()),
                Err(_) => (faint("unknown"), Line::default()),
            },
            Axis::Releases => {
                let point = &self.timeline.releases[position];
                let version = point.member.and_then(|member| member.api_version());
                (faint(point.release.date().unwrap_or("unknown")), version.iter().join("").into())
            }
        };
        let last = self.sighting(position).map_or_else(|| self.counts(position), presence);
        [Line::from_iter([self.glyph(position), layout::blank(1), label]), second, third, last]
    }

    fn counts(&self, position: usize) -> Line<'static> {
        let Some(step) = self.step(position) else { return Line::default() };
        let mut line = Line::from(counts(Counts::of(&step.changes)));
        line.extend(step.changes.is_empty().then(|| Span::styled("none", style::FAINT)));
        if step.is_from_catalog && !self.timeline.release().is_catalog() {
            line.extend([layout::blank(1), CATALOG_SHAPE.span()]);
        }
        line
    }

    fn remarks(&self, position: usize) -> Line<'static> {
        let mut remarks = match self.axis {
            Axis::ApiVersions => self.version_remarks(position),
            Axis::Releases => self.release_remarks(position),
        };
        if let Some(step) = self.step(position).filter(|step| step.since + 1 < position && self.trace.is_none()) {
            remarks.push(Span::styled(format!("vs {}", self.timeline.label(self.axis, step.since)), style::FAINT));
        }
        let mut line = layout::separated(remarks);
        // What breaks, and then what is nearest the top, says the most.
        let changes = self.changes_at(position).iter();
        let changes =
            changes.k_smallest_by_key(NAMES_PER_ROW * 2, |it| (!it.breaking, it.path.matches('.').count(), &it.path));
        for name in changes
            .map(|change| brief(change, self.timeline.is_one_sided(self.axis, position, change)))
            .unique()
            .take(NAMES_PER_ROW)
        {
            line.extend((line.width() > 0).then(|| layout::blank(2)).into_iter().chain([name]));
        }
        line
    }

    fn version_remarks(&self, position: usize) -> Vec<Span<'static>> {
        let (timeline, point) = (self.timeline, &self.timeline.versions[position]);
        let mut remarks = Vec::new();
        let text = match self.runs(Axis::Releases, point.default_in.iter().copied()) {
            releases if releases.is_empty() => point.is_default.then(|| "default".to_owned()),
            releases => Some(format!("default in {releases}")),
        };
        remarks
            .extend(text.map(|text| Span::styled(text, if point.is_default { style::HEADING } else { style::ACCENT })));
        remarks.extend((!point.is_offered).then(|| Span::styled("not offered", style::FAINT)));
        remarks.extend(timeline.catalog_lacks(position).then(|| Span::styled("not in the catalog", style::FAINT)));
        remarks
    }

    fn release_remarks(&self, position: usize) -> Vec<Span<'static>> {
        let (timeline, point) = (self.timeline, &self.timeline.releases[position]);
        let was_there = position.checked_sub(1).map(|before| timeline.releases[before].member.is_some());
        let mut remarks = Vec::new();
        match (point.member, was_there) {
            (None, Some(true)) => remarks.push(Span::styled("- resource removed", style::REMOVED)),
            (None, _) => remarks.push(Span::styled("no such resource", style::FAINT)),
            (Some(member), _) if timeline.moved_from(position).is_some() => {
                let names = [member].iter().chain(&point.alternatives).map(|it| it.token().short()).join(" or ");
                remarks.push(Span::styled(format!("→ {names}"), style::CHANGED));
            }
            (Some(member), None | Some(false)) if member.token() != timeline.member().token() => {
                remarks.push(Span::raw(format!("as {}", member.token().short())));
            }
            (Some(_), Some(false)) => remarks.push(Span::styled("+ resource added", style::ADDED)),
            _ => {}
        }
        remarks
    }

    /// Ascending positions as `3.0.0–3.15.0, 3.17.0`.
    pub(super) fn runs(&self, axis: Axis, positions: impl Iterator<Item = usize>) -> String {
        let runs =
            positions.map(|at| (at, at)).coalesce(|a, b| if a.1 + 1 == b.0 { Ok((a.0, b.1)) } else { Err((a, b)) });
        let label = |position| self.timeline.label(axis, position);
        runs.map(|(first, last)| if first == last { label(first) } else { format!("{}–{}", label(first), label(last)) })
            .join(", ")
    }
}

fn presence(sighting: &Sighting) -> Line<'static> {
    let (text, color) = match (&sighting.event, sighting.presence) {
        (Some(Event::Added), _) => ("+ added", style::ADDED),
        (Some(Event::Removed), _) => ("- removed", style::REMOVED),
        (Some(Event::Changed(_)), _) => ("~ changed", style::CHANGED),
        (None, Presence::Present) => ("■ present", style::PLAIN),
        (None, Presence::Absent) => ("· absent", style::FAINT),
        (None, Presence::Unknown) => ("? unknown", style::FAINT),
    };
    Span::styled(text, color).into()
}

/// A sign and the last name of the path, with the value that an enum or a union gained or lost.
fn brief(change: &Change, names_side: bool) -> Span<'static> {
    use ChangeKind::*;
    let ([_, sign], name) = (gutter(change), change.path.rsplit('.').next().unwrap_or_default());
    let text = match (change.kind, change.new.as_ref().or(change.old.as_ref())) {
        (EnumValueAdded | EnumValueRemoved | VariantAdded | VariantRemoved, Some(value)) if name.is_empty() => {
            value.to_string()
        }
        (EnumValueAdded | EnumValueRemoved | VariantAdded | VariantRemoved, Some(value)) => format!("{name}={value}"),
        _ if name.is_empty() => Line::from(phrase(change)).to_string(),
        _ if names_side => format!("{name}({})", change.side.iter().join("")),
        _ => name.to_owned(),
    };
    Span::styled(format!("{}{text}", sign.content.trim_end()), sign.style)
}
