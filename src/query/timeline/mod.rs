//! Which API versions and releases have this?

mod json;

use anyhow::{Context, Result};

use super::Query;
use super::member::Description;
use crate::lineage;
use crate::schema::{Member, PathError, Side, Token};
use crate::store::Release;
pub use crate::timeline::{Axis, Previews, Timeline};
use crate::timeline::{Step, Trace, TraceError};

/// What to work out about each point.
#[derive(Clone, Copy, Debug)]
pub enum Topic<'p> {
    /// Nothing, which compares no shapes.
    Points,
    /// What changed anywhere in the member, to be told in a few words.
    Summary,
    /// The same, to be listed with a guess at each removed property's successor.
    Changes,
    /// What became of one property or, as `PATH=VALUE`, of one of its values.
    Path(&'p str),
}

/// A timeline with what was asked about its points. It serializes as the JSON of `timeline`.
pub struct History<'a> {
    pub timeline: Timeline<'a>,
    pub trace: Option<Trace>,
    /// By axis, and empty unless the topic is the changes or their summary.
    pub steps: [Vec<Option<Step>>; 2],
    pub previews: Previews,
}

/// A path or a value that no known shape of a member has.
#[derive(Debug, thiserror::Error)]
#[error("in the known shapes of {name}, {cause}")]
pub struct UnknownPath {
    /// The member's short token.
    pub name: String,
    pub cause: TraceError,
    /// Whether Azure's catalog, which is not held, would give more shapes to look in.
    pub needs_catalog: bool,
}

/// What changed at each point of one axis: in the whole member, and in one property if one is followed.
pub struct Chart {
    axis: Axis,
    pub steps: Vec<Option<Step>>,
    pub trace: Option<Trace>,
    /// Why there is no trace of the path that was asked for.
    pub unknown_path: Option<UnknownPath>,
}

impl<'a> Query<'a> {
    /// A member along its API versions and along the releases held.
    pub fn timeline(self, release: &'a Release, member: Member<'a>) -> Result<Timeline<'a>> {
        Timeline::new(self.store, release, member)
    }

    /// One property along a timeline. The path may be in any spelling, or be the end of only one path.
    /// `PATH=VALUE` follows one value of its enum.
    pub fn trace(self, timeline: &Timeline<'a>, path: &str) -> Result<Trace, UnknownPath> {
        let trace = match path.split_once('=') {
            Some((path, value)) => timeline.follow_value(path.trim_end(), value),
            None => timeline.follow(path).map_err(TraceError::from),
        };
        trace.map_err(|cause| UnknownPath {
            name: timeline.member().token().short(),
            needs_catalog: cause != PathError::TooLong.into() && timeline.needs_catalog(),
            cause,
        })
    }

    /// One topic along the timeline of a name, which is as of another release if this one lacks the
    /// name. A bad path is an [`UnknownPath`].
    pub fn history(self, release: &'a Release, name: &str, topic: Topic) -> Result<History<'a>> {
        if let Some(token) = Token::parse(name) {
            lineage::read_ahead(self.store, release, &token.namespace);
        }
        let found = self.resolve_anywhere(release, name)?;
        let timeline = self.timeline(found.release, found.member)?;
        let (trace, steps) = match topic {
            Topic::Points => Default::default(),
            Topic::Summary => (None, Axis::BOTH.map(|axis| timeline.steps_without_guesses(axis))),
            Topic::Changes => (None, Axis::BOTH.map(|axis| timeline.steps(axis))),
            Topic::Path(path) => (Some(self.trace(&timeline, path)?), Default::default()),
        };
        Ok(History { timeline, trace, steps, previews: Previews::Shown })
    }

    /// An empty `path` follows no property.
    pub fn chart(self, timeline: &Timeline<'a>, axis: Axis, path: &str) -> Chart {
        let chart = Chart { axis, steps: timeline.steps(axis), trace: None, unknown_path: None };
        match (!path.is_empty()).then(|| self.trace(timeline, path)).transpose() {
            Ok(trace) => Chart { trace, ..chart },
            Err(unknown) => Chart { unknown_path: Some(unknown), ..chart },
        }
    }

    /// The member as it is at one point of a timeline.
    pub fn describe_point(self, timeline: &Timeline<'a>, axis: Axis, position: usize) -> Result<Description<'a>> {
        if axis == Axis::ApiVersions {
            let version = timeline.versions[position].version;
            return self.describe_member(timeline.release(), timeline.member(), Some(version));
        }
        let point = &timeline.releases[position];
        let missing = || format!("release {} does not have this {}", point.release, timeline.member().kind());
        self.describe_member(point.release, point.member.with_context(missing)?, None)
    }
}

impl Chart {
    /// Whether a point changed the followed property or, without one, anything.
    pub fn has_change(&self, position: usize) -> bool {
        match &self.trace {
            Some(trace) => trace.along(self.axis)[position].event.is_some(),
            None => self.steps[position].as_ref().is_some_and(|step| !step.changes.is_empty()),
        }
    }

    /// The nearest earlier point that this one can be compared with, or else just the one before.
    pub fn point_before(&self, position: usize) -> Option<usize> {
        let traced = self.trace.as_ref().and_then(|trace| trace.along(self.axis)[position].since);
        traced.or(self.steps[position].as_ref().map(|step| step.since)).or(position.checked_sub(1))
    }

    /// The side and the path that the followed property has at a point.
    pub fn spelling_at(&self, position: usize) -> Option<(Side, String)> {
        let state = &self.trace.as_ref()?.along(self.axis)[position];
        Some((*state.sides.first()?, state.spelling.clone()?))
    }
}
