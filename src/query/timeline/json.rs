//! A timeline as JSON.

use serde::{Serialize, Serializer};

use super::History;
use crate::arm::{Basis, Dialect};
use crate::diff::Change;
use crate::schema::{ApiVersion, Member, PropertyPath, ReleaseId, Side, Token};
use crate::timeline::{Axis, Event, Presence, Shift};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Json<'t> {
    token: Token,
    release: &'t ReleaseId,
    #[serde(skip_serializing_if = "Option::is_none")]
    arm_type: Option<&'t str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    arm_type_inferred: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    catalog_date: Option<&'t str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<&'t str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    arm_path: Option<&'t str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    arm_mapping: Option<Basis>,
    #[serde(skip_serializing_if = "Option::is_none")]
    guessed_path: Option<&'t PropertyPath>,
    api_versions: Vec<VersionJson<'t>>,
    releases: Vec<ReleaseJson<'t>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct VersionJson<'t> {
    version: ApiVersion,
    default: bool,
    preview: bool,
    offered: bool,
    default_in: Vec<&'t ReleaseId>,
    shape: Option<Dialect>,
    shape_from: Option<&'t ReleaseId>,
    #[serde(flatten)]
    findings: Findings<'t>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ReleaseJson<'t> {
    release: &'t ReleaseId,
    date: Option<&'t str>,
    token: Option<Token>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    other_tokens: Vec<Token>,
    api_version: Option<ApiVersion>,
    #[serde(flatten)]
    findings: Findings<'t>,
}

/// What a [`Topic`](super::Topic) adds to a point.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Findings<'t> {
    /// Left out without a path, and null where it is unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    present: Option<Option<bool>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<&'t str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    sides: &'t [Side],
    #[serde(skip_serializing_if = "Option::is_none")]
    event: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    respelled: Option<&'t PropertyPath>,
    #[serde(skip_serializing_if = "Option::is_none")]
    contradicted_by: Option<&'t ReleaseId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    since: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    changes_from: Option<Dialect>,
    #[serde(skip_serializing_if = "Option::is_none")]
    changes: Option<&'t [Change]>,
}

impl History<'_> {
    fn findings(&self, axis: Axis, position: usize) -> Findings<'_> {
        let label = |since| self.timeline.label(axis, since);
        let Some(state) = self.trace.as_ref().map(|trace| &trace.along(axis)[position]) else {
            let step = self.steps[axis as usize].get(position).and_then(Option::as_ref);
            return Findings {
                since: step.map(|step| label(step.since)),
                changes_from: step.map(|step| step.dialect),
                changes: step.map(|step| &step.changes[..]),
                ..Findings::default()
            };
        };
        let event = state.event.as_ref().map(Event::verb);
        let changes = if let Some(Event::Changed(changes)) = &state.event { Some(&changes[..]) } else { None };
        Findings {
            present: Some((state.presence != Presence::Unknown).then_some(state.presence == Presence::Present)),
            path: state.spelling.as_deref(),
            sides: &state.sides,
            event,
            respelled: state.shifts.iter().find_map(|shift| match shift {
                Shift::Respelled(path) => Some(path),
                _ => None,
            }),
            contradicted_by: state.contradicted_by.as_ref(),
            since: state.since.filter(|_| event.is_some() || state.compared_as.is_some()).map(label),
            changes_from: state.compared_as,
            changes,
        }
    }
}

impl Serialize for History<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (timeline, trace) = (&self.timeline, self.trace.as_ref());
        let api_versions = timeline.versions.iter().enumerate().map(|(position, point)| VersionJson {
            version: point.version,
            default: point.is_default,
            preview: !point.version.is_stable(),
            offered: point.is_offered,
            default_in: point.default_in.iter().map(|&release| timeline.releases[release].release.id()).collect(),
            shape: point.dialect(),
            shape_from: point.shape.ok().map(|known| known.origin.release().id()),
            findings: self.findings(Axis::ApiVersions, position),
        });
        let releases = timeline.releases.iter().enumerate().map(|(position, point)| ReleaseJson {
            release: point.release.id(),
            date: point.release.date(),
            token: point.member.map(Member::token),
            other_tokens: point.alternatives.iter().copied().map(Member::token).collect(),
            api_version: point.member.and_then(Member::api_version),
            findings: self.findings(Axis::Releases, position),
        });
        let json = Json {
            token: timeline.member().token(),
            release: timeline.release().id(),
            arm_type: timeline.link().map(|link| &*link.arm_type),
            arm_type_inferred: timeline.link().map(|link| link.is_inferred),
            catalog_date: timeline.catalog().and_then(|catalog| catalog.release().date()),
            path: trace.map(|trace| &*trace.path),
            arm_path: trace.and_then(|trace| trace.arm_path.as_deref()),
            arm_mapping: trace.and_then(|trace| trace.basis),
            guessed_path: trace.and_then(|trace| Some(&trace.guess.as_ref()?.1)),
            api_versions: api_versions.collect(),
            releases: releases.collect(),
        };
        json.serialize(serializer)
    }
}
