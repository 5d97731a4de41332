//! The rows: a point with what it has to tell, or a fold with what its points have in common.

use itertools::Itertools;

use super::{Row, Status, View, joined};
use crate::arm::Dialect;
use crate::render::{Line, Span, layout, style};
use crate::schema::Member;
use crate::timeline::{Axis, Event, Presence, PropertyState, Shift};

/// In less room than this, the day that a release was built would crowd its row.
const ROOM_FOR_DATES: usize = 90;

impl<'v> View<'v, '_> {
    /// A line for each row, cut to `width`. The cursor is left to the caller.
    pub fn lines(&self, rows: &[Row], width: usize) -> Vec<Line> {
        let label_width = self.positions().into_iter().map(|position| self.label(position).len()).max().unwrap_or(0);
        let line = |row: &Row| {
            if row.is_fold() {
                return self.fold(row).into();
            }
            let position = row.position();
            let roles = if self.timeline.is_preview(self.axis, position) { style::PREVIEW } else { style::PLAIN };
            let roles = if self.is_current(position) { roles | style::STRONG } else { roles };
            let label = Span::styled(format!(" {:label_width$}  ", self.label(position)), roles);
            let line = Line::from(vec![self.glyph(position), label]);
            let words = self.words(position, width.saturating_sub(line.width()));
            line.and(words.spans)
        };
        rows.iter().map(|row| layout::truncate(line(row), width)).collect()
    }

    /// Such as `⋯ 12 releases, 3.1.0 to 3.10.1: no change`.
    fn fold(&self, Row { positions }: &Row) -> Span<'static> {
        let word = |&position: &usize| match self.status(position) {
            Status::Unchanged => "no change",
            Status::Unknown => "unknown",
            Status::Absent => "absent",
            Status::Present if self.trace.is_none() => "not compared",
            Status::Present => "present",
            Status::Changed | Status::Breaking => "changed",
        };
        let mut tally = positions.iter().map(word).sorted().dedup_with_count().collect_vec();
        if self.trace.is_none() && tally.iter().any(|(_, word)| *word == "changed") {
            tally.retain(|(_, word)| !["no change", "not compared"].contains(word));
        }
        let tally = match &tally[..] {
            [(count, only)] if *count == positions.len() => (*only).to_owned(),
            _ => tally.iter().map(|(count, word)| format!("{word} in {count}")).join(", "),
        };
        let last = self.label(positions[positions.len() - 1]);
        Span::faint(format!("⋯ {} up to {last}: {tally}", layout::count(positions.len(), self.noun())))
    }

    /// What must be said, then the changes in the room that is left, then whatever else fits whole.
    fn words(&self, position: usize, room: usize) -> Line {
        let state = self.state(position);
        let mut essentials = Vec::from_iter(state.map(presence));
        essentials.extend(match self.axis {
            Axis::ApiVersions => self.version_remarks(position, room),
            Axis::Releases => self.release_remarks(position),
        });
        essentials.extend(state.and_then(contradiction));
        essentials.extend(state.iter().flat_map(|state| &state.shifts).map(shift));
        let is_respelled =
            state.is_some_and(|state| state.shifts.iter().any(|shift| matches!(shift, Shift::Respelled(_))));
        essentials
            .extend(self.other_name(position).filter(|_| !is_respelled).map(|name| Span::raw(format!("as {name}"))));
        essentials.extend(match self.status(position) {
            _ if self.trace.is_some() => None,
            Status::Unchanged => Some(Span::faint("no change")),
            Status::Unknown => Some(Span::faint("properties unknown")),
            _ => None,
        });
        let lead = layout::separated(essentials);
        let gist = self.gist(position, room.saturating_sub(lead.width() + " · ".chars().count()));
        self.asides(position, room).into_iter().fold(joined([lead, gist]), |line, aside| {
            let longer = joined([line.clone(), Span::faint(aside).into()]);
            if longer.width() <= room { longer } else { line }
        })
    }

    fn asides(&self, position: usize, room: usize) -> Vec<String> {
        let timeline = self.timeline;
        let has_news = self.state(position).is_none_or(|state| state.event.is_some());
        let is_above = |since| self.positions().into_iter().rfind(|&before| before < position) == Some(since);
        let since = self.compared_with(position).filter(|&since| has_news && !is_above(since));
        let mut asides = Vec::from_iter(since.map(|since| format!("compared with {}", self.label(since))));
        if self.axis == Axis::Releases {
            let date = timeline.releases[position].release.date().filter(|_| room >= ROOM_FOR_DATES);
            asides.extend(date.map(|date| format!("built {date}")));
            return asides;
        }
        let point = &timeline.versions[position];
        let default_in = self.runs(Axis::Releases, point.default_in.iter().copied());
        asides.extend((!default_in.is_empty() && !point.is_default).then(|| format!("default in {default_in}")));
        asides.extend(self.uses_catalog(position).then(|| "from the catalog".to_owned()));
        asides.extend(timeline.catalog_lacks(position).then(|| "not in the catalog".to_owned()));
        asides
    }

    /// The default names its releases too, if that leaves room for the counts of its changes.
    fn version_remarks(&self, position: usize, room: usize) -> Vec<Span<'static>> {
        let point = &self.timeline.versions[position];
        let default = point.is_default.then(|| {
            let long = format!("default in {}", self.runs(Axis::Releases, point.default_in.iter().copied()));
            let fits = joined([long.clone().into(), self.gist(position, 0)]).width() <= room;
            Span::styled(if fits && !point.default_in.is_empty() { long } else { "default".to_owned() }, style::HEADING)
        });
        default.into_iter().chain((!point.is_offered).then(|| Span::faint("not offered"))).collect()
    }

    /// The API version is named where it is news, or goes with news of a property.
    fn release_remarks(&self, position: usize) -> Vec<Span<'static>> {
        let version = |position: usize| self.timeline.releases[position].member.and_then(Member::api_version);
        let is_new = position == 0 || version(position - 1) != version(position);
        let has_event = self.state(position).is_some_and(|state| state.event.is_some());
        let named = version(position).filter(|_| is_new || has_event || self.is_current(position));
        let is_missing = self.timeline.releases[position].member.is_none();
        [
            self.is_current(position).then(|| Span::styled("this release", style::HEADING)),
            self.release_remark(position)
                .or(is_missing.then(|| Span::faint(format!("no such {}", self.timeline.member().kind())))),
            named.map(|version| Span::raw(format!("API {version}"))),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    /// That the member came, went or moved in the release at this position.
    pub(super) fn release_remark(&self, position: usize) -> Option<Span<'static>> {
        let timeline = self.timeline;
        let point = &timeline.releases[position];
        let kind = timeline.member().kind();
        let was_there = position.checked_sub(1).map(|before| timeline.releases[before].member.is_some());
        Some(match (point.member, was_there) {
            (None, Some(true)) => Span::styled(format!("{kind} removed"), style::REMOVED),
            (Some(member), _) if timeline.moved_from(position).is_some() => {
                let mut names = [member].into_iter().chain(point.alternatives.clone()).map(|one| one.token().short());
                Span::styled(format!("moved to {}", names.join(" or ")), style::CHANGED)
            }
            (Some(member), None | Some(false)) if member.token() != timeline.member().token() => {
                Span::raw(format!("as {}", member.token().short()))
            }
            (Some(_), Some(false)) => Span::styled(format!("{kind} added"), style::ADDED),
            _ => return None,
        })
    }

    /// The traced property's path at a point, where Pulumi has another for it there.
    pub(super) fn other_name(&self, position: usize) -> Option<&'v str> {
        let (trace, state) = self.trace.zip(self.state(position))?;
        state.spelling.as_deref().filter(|name| *name != trace.path && state.told_by == Some(Dialect::Pulumi))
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

fn presence(state: &PropertyState) -> Span<'static> {
    let event = state.event.as_ref().filter(|_| state.contradicted_by.is_none() && !state.is_repeat);
    let (text, roles) = match (event, state.presence) {
        (Some(Event::Added), _) => ("added", style::ADDED),
        (Some(Event::Removed), _) => ("removed", style::REMOVED),
        (_, Presence::Present) => ("present", style::PLAIN),
        (_, Presence::Absent) => ("absent", style::FAINT),
        (_, Presence::Unknown) => ("unknown", style::FAINT),
    };
    Span::styled(text, roles)
}

/// What a diff says, where its shapes are from a source that disagrees with the point's own.
fn contradiction(state: &PropertyState) -> Option<Span<'static>> {
    let source =
        state.contradicted_by.as_ref()?.version().map_or("the catalog".to_owned(), |version| version.to_string());
    Some(Span::styled(format!("{} according to {source}", state.event.as_ref()?), style::WARNING))
}

fn shift(shift: &Shift) -> Span<'static> {
    let within =
        |variants: &[String]| if variants.is_empty() { String::new() } else { format!(" in {}", variants.join(", ")) };
    let text = match shift {
        Shift::Respelled(path) => format!("renamed {path}"),
        Shift::NowOnly(side, variants) => format!("now only an {side}{}", within(variants)),
        Shift::NowAlso(side, variants) => format!("now also an {side}{}", within(variants)),
    };
    Span::styled(text, style::CHANGED)
}
