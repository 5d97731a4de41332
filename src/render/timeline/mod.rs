//! A timeline as one sentence, a drawn axis, and a row per point that has news.

mod answer;
mod axis;
mod changes;
mod fold;
mod row;
mod summary;

use itertools::Itertools;

use super::{Line, Span, style};
use crate::arm::{Basis, Dialect};
use crate::schema::text::clean_line;
use crate::timeline::{Axis, Event, FirstSeen, Presence, Previews, PropertyState, Step, Timeline, Trace};
pub use fold::Row;

/// One axis of a timeline, with whatever has been worked out about it so far.
#[derive(Clone, Copy)]
pub struct View<'v, 'a> {
    pub timeline: &'v Timeline<'a>,
    pub axis: Axis,
    /// From [`Timeline::steps`], or empty until they are known.
    pub steps: &'v [Option<Step>],
    /// With a trace, points tell of that property instead of the whole resource.
    pub trace: Option<&'v Trace>,
    pub previews: Previews,
    /// The position of the selected point.
    pub cursor: Option<usize>,
    /// The position of the point to diff against, which is drawn as `A`.
    pub mark: Option<usize>,
}

/// What a point has to tell, the least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Unchanged,
    Unknown,
    Absent,
    Present,
    Changed,
    Breaking,
}

/// What a trace follows, as it is typed: `PATH` or `PATH=VALUE`.
pub fn followed(trace: &Trace) -> String {
    [trace.path.as_str()].into_iter().chain(trace.value.as_deref()).map(clean_line).join("=")
}

/// What a traced property is in the other dialect, where there is something to say.
pub fn counterpart(trace: &Trace) -> Option<Span<'static>> {
    match (&trace.arm_path, &trace.guess, trace.basis) {
        (Some(path), ..) => Some(Span::raw(format!("in ARM {path}"))),
        (_, Some((dialect, path)), _) => {
            let name = if *dialect == Dialect::Arm { "ARM" } else { "Pulumi" };
            Some(Span::styled(format!("in {name} perhaps {path} (a guess)"), style::WARNING))
        }
        (.., Some(Basis::UrlParameter)) => Some(Span::raw("a URL parameter")),
        (.., Some(Basis::Flattened)) => Some(Span::raw("Pulumi flattens this object into its parent")),
        _ => None,
    }
}

/// Such as `since 3.16.0 · API 2024-11-01`, from [`Timeline::first_seen`].
pub fn since([api_version, release]: &[Option<FirstSeen>; 2]) -> Option<String> {
    let word = |(lead, seen): (&str, &Option<FirstSeen>)| {
        seen.as_ref().map(|seen| format!("{lead}{}{}", seen.version, if seen.or_earlier { " or earlier" } else { "" }))
    };
    let points = [("", release), ("API ", api_version)].into_iter().filter_map(word).join(" · ");
    (!points.is_empty()).then(|| format!("since {points}"))
}

/// The parts that are not empty, on one line with dots between them.
fn joined(parts: impl IntoIterator<Item = Line>) -> Line {
    let parts = parts.into_iter().filter(|part| part.width() > 0);
    parts.flat_map(|part| part.after(Span::faint(" · ")).spans).skip(1).collect()
}

impl<'v, 'a> View<'v, 'a> {
    /// With every point, and without steps, a trace, a cursor or a mark.
    pub fn new(timeline: &'v Timeline<'a>, axis: Axis) -> Self {
        Self { timeline, axis, steps: &[], trace: None, previews: Previews::Shown, cursor: None, mark: None }
    }

    /// The position that a point's changes are counted from.
    pub fn compared_with(&self, position: usize) -> Option<usize> {
        self.state(position).map_or_else(|| Some(self.step(position)?.since), |state| state.since)
    }

    fn positions(&self) -> Vec<usize> {
        self.timeline.positions(self.axis, self.previews)
    }

    fn label(&self, position: usize) -> String {
        self.timeline.label(self.axis, position)
    }

    fn noun(&self) -> &'static str {
        if self.axis == Axis::Releases { "release" } else { "API version" }
    }

    fn is_current(&self, position: usize) -> bool {
        self.timeline.current(self.axis) == Some(position)
    }

    fn step(&self, position: usize) -> Option<&'v Step> {
        self.steps.get(position)?.as_ref()
    }

    fn state(&self, position: usize) -> Option<&'v PropertyState> {
        self.trace.map(|trace| &trace.along(self.axis)[position])
    }

    fn status(&self, position: usize) -> Status {
        if let Some(state) = self.state(position) {
            return match state.presence {
                Presence::Present if matches!(state.event, Some(Event::Changed(_))) && !state.is_repeat => {
                    Status::Changed
                }
                Presence::Present => Status::Present,
                Presence::Absent => Status::Absent,
                Presence::Unknown => Status::Unknown,
            };
        }
        match (self.axis, self.step(position)) {
            (Axis::Releases, _) if self.timeline.releases[position].member.is_none() => Status::Absent,
            (Axis::Releases, _) if self.timeline.moved_from(position).is_some() => Status::Breaking,
            (Axis::ApiVersions, _) if self.timeline.versions[position].shape.is_err() => Status::Unknown,
            (_, None) => Status::Present,
            (_, Some(step)) if step.news().iter().any(|change| change.breaking) => Status::Breaking,
            (_, Some(step)) if step.changes.is_empty() => Status::Unchanged,
            (_, Some(_)) => Status::Changed,
        }
    }

    /// The point as the axis draws it. Its row has the same symbol, and the words for it.
    fn glyph(&self, position: usize) -> Span<'static> {
        let plain = self.symbol(self.status(position));
        if self.mark == Some(position) {
            Span::styled("A", style::WARNING)
        } else if self.is_current(position) {
            Span::styled("◆", style::HEADING)
        } else {
            plain
        }
    }

    fn symbol(&self, status: Status) -> Span<'static> {
        let (symbol, roles) = match status {
            Status::Unchanged => ("─", style::FAINT),
            Status::Unknown => ("?", style::FAINT),
            Status::Absent => ("·", style::FAINT),
            Status::Present if self.trace.is_some() => ("■", style::ADDED),
            Status::Changed if self.trace.is_some() => ("■", style::CHANGED),
            Status::Present => ("●", style::PLAIN),
            Status::Changed => ("●", style::CHANGED),
            Status::Breaking => ("●", style::BREAKING),
        };
        Span::styled(symbol, roles)
    }
}
