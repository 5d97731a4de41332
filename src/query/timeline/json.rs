//! A timeline as JSON.

use itertools::Itertools;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::History;
use crate::schema::Member;
use crate::timeline::{Axis, Event, Presence, Shift};

/// These fields are null where their value is unknown. Any other is then left out.
const NULLABLE: [&str; 6] = ["shape", "shapeFrom", "date", "token", "apiVersion", "present"];

impl Serialize for History<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let timeline = &self.timeline;
        let trace = self.trace.as_ref();
        let stops_at = timeline.stops_at().iter().map(|release| release.id()).collect_vec();
        let mut json = merged([json!({
            "token": timeline.member().token(),
            "release": timeline.release().id(),
            "armType": timeline.link().map(|link| &link.arm_type),
            "armTypeInferred": timeline.link().map(|link| link.is_inferred),
            "catalogDate": timeline.catalog().and_then(|catalog| catalog.release().date()),
            "mayBeAnotherIn": (!stops_at.is_empty()).then_some(stops_at),
            "path": trace.map(|trace| &trace.path),
            "value": trace.map(|trace| &trace.value),
            "likelySuccessor": trace.and_then(|trace| trace.lifetime.as_ref()).map(|lifetime| &lifetime.successor),
            "armPath": trace.map(|trace| &trace.arm_path),
            "armMapping": trace.map(|trace| trace.basis),
            "guessedPath": trace.and_then(|trace| trace.guess.as_ref()).map(|(_, path)| path),
        })]);
        for (field, axis) in [("apiVersions", Axis::ApiVersions), ("releases", Axis::Releases)] {
            let entry = |position| merged([self.point(axis, position), self.findings(axis, position)]);
            json[field] = timeline.positions(axis, self.previews).into_iter().map(entry).collect();
        }
        json.serialize(serializer)
    }
}

impl History<'_> {
    fn point(&self, axis: Axis, position: usize) -> Value {
        let releases = &self.timeline.releases;
        if axis == Axis::ApiVersions {
            let point = &self.timeline.versions[position];
            return json!({
                "version": point.version,
                "default": point.is_default,
                "preview": !point.version.is_stable(),
                "offered": point.is_offered,
                "defaultIn": point.default_in.iter().map(|&at| releases[at].release.id()).collect_vec(),
                "shape": point.dialect(),
                "shapeFrom": point.shape.ok().map(|known| known.origin.release().id()),
            });
        }
        let point = &releases[position];
        let other_tokens = point.alternatives.iter().copied().map(Member::token).collect_vec();
        json!({
            "release": point.release.id(),
            "date": point.release.date(),
            "token": point.member.map(Member::token),
            "otherTokens": (!other_tokens.is_empty()).then_some(other_tokens),
            "apiVersion": point.member.and_then(Member::api_version),
        })
    }

    /// What a [`Topic`](super::Topic) adds to a point.
    fn findings(&self, axis: Axis, position: usize) -> Value {
        let label = |since| self.timeline.label(axis, since);
        let Some(trace) = &self.trace else {
            let Some(Some(step)) = self.steps[axis as usize].get(position) else { return json!({}) };
            return json!({"since": label(step.since), "changesFrom": step.dialect, "changes": step.changes});
        };
        let state = &trace.along(axis)[position];
        json!({
            "present": (state.presence != Presence::Unknown).then_some(state.presence == Presence::Present),
            "path": state.spelling,
            "sides": (!state.sides.is_empty()).then_some(&state.sides),
            "event": state.event.as_ref().map(Event::to_string),
            "respelled": state.shifts.iter().find_map(|shift| match shift {
                Shift::Respelled(path) => Some(path),
                _ => None,
            }),
            "contradictedBy": state.contradicted_by,
            "since": state.since.filter(|_| state.event.is_some() || state.compared_as.is_some()).map(label),
            "changesFrom": state.compared_as,
            "changes": if let Some(Event::Changed(changes)) = &state.event { Some(changes) } else { None },
        })
    }
}

/// The fields of these objects in one, without the nulls that are not [`NULLABLE`].
fn merged(objects: impl IntoIterator<Item = Value>) -> Value {
    let fields = objects.into_iter().filter_map(|mut object| object.as_object_mut().map(std::mem::take)).flatten();
    fields.filter(|(name, value)| !value.is_null() || NULLABLE.contains(&name.as_str())).collect()
}
