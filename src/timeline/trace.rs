//! Where one property exists along both axes, and where it was added, changed or removed.

use foldhash::HashMap;
use itertools::{Itertools, izip};
use serde::Serialize;

use super::locate::{AtPath, LocatedPath};
use super::step::{self, EarlierPreviews};
use super::{Axis, Lifetime, Timeline, TraceError, compare, value};
use crate::arm::{self, API_VERSION_OUTPUT, Basis, Dialect};
use crate::diff::Change;
use crate::lineage::Known;
use crate::schema::{ApiVersion, Member, PathError, PathSearch, PropertyPath, ReleaseId, Side, Spelling};

/// Whether a point has a property.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Presence {
    Present,
    Absent,
    #[default]
    Unknown,
}

/// How a property differs from what it was at [`PropertyState::since`].
#[derive(Clone, Debug, PartialEq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Event {
    Added,
    Removed,
    /// Paths are relative to the property.
    Changed(Vec<Change>),
}

/// A change that a diff lists as a property removed or added, though it lives on.
#[derive(Clone, Debug, PartialEq)]
pub enum Shift {
    Respelled(PropertyPath),
    /// With the variants of a union in which that is so, unless it is in all.
    NowOnly(Side, Vec<String>),
    NowAlso(Side, Vec<String>),
}

/// One property at one point.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PropertyState {
    pub presence: Presence,
    /// The dialect of the shape that tells so.
    pub told_by: Option<Dialect>,
    /// Where it is present: the sides that have it, and its path as that shape spells it.
    pub sides: Vec<Side>,
    pub spelling: Option<String>,
    /// The position that it is compared with, and the dialect of the two shapes, if there are such.
    pub since: Option<usize>,
    pub compared_as: Option<Dialect>,
    pub event: Option<Event>,
    /// Whether the event is a preview's, and only brings again what an earlier preview had.
    pub is_repeat: bool,
    pub shifts: Vec<Shift>,
    /// Two sources can disagree about one API version. This is the source of the shapes compared,
    /// where it has the property and the point's own shape does not, or the other way round.
    pub contradicted_by: Option<ReleaseId>,
}

/// One property, or one of its values, along both axes.
#[derive(Clone, Debug)]
pub struct Trace {
    /// As the member spells it, else as another of Pulumi's shapes does, else as the catalog does.
    pub path: String,
    /// The enum value that is followed. Presence and events are then the value's.
    pub value: Option<String>,
    /// Whether only the end of the path was typed.
    pub is_completed: bool,
    /// The catalog's spelling, where that is another and is sure.
    pub arm_path: Option<String>,
    /// How its counterpart in the other dialect is known, where both have a shape to tell by.
    pub basis: Option<Basis>,
    /// The path that it may have in the other dialect. Nothing else in the trace rests on that.
    pub guess: Option<(Dialect, PropertyPath)>,
    pub versions: Vec<PropertyState>,
    pub releases: Vec<PropertyState>,
    pub lifetime: Option<Lifetime>,
}

impl Trace {
    pub fn along(&self, axis: Axis) -> &[PropertyState] {
        match axis {
            Axis::ApiVersions => &self.versions,
            Axis::Releases => &self.releases,
        }
    }
}

/// The point of an axis from which a property has been there without a break.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FirstSeen {
    /// The release or the API version.
    pub version: String,
    /// Whether what came before is unknown.
    pub or_earlier: bool,
}

impl Timeline<'_> {
    /// Follows a path in any spelling of either dialect, or the only path that ends so.
    pub fn follow(&self, typed: &str) -> Result<Trace, PathError> {
        Ok(Tracer::new(self, self.locate(typed)?).trace())
    }

    /// Follows one value of the enum at a path, in any SDK's spelling.
    pub fn follow_value(&self, path: &str, typed: &str) -> Result<Trace, TraceError> {
        let located = self.locate(path)?;
        let value = Some(self.locate_value(&located, typed)?);
        Ok(Tracer { value, ..Tracer::new(self, located) }.trace())
    }

    /// How long the member has had a property, by axis. It compares no shapes, so it can be asked
    /// at every move of a cursor.
    pub fn first_seen(&self, path: &str) -> [Option<FirstSeen>; 2] {
        let Ok(located) = self.locate(path) else { return [None, None] };
        let mut tracer = Tracer::new(self, located);
        Axis::BOTH.map(|axis| {
            let presence = (0..=self.current(axis)?).map(|at| tracer.at_point(axis, at).presence).collect_vec();
            if presence.last() != Some(&Presence::Present) {
                return None;
            }
            let after_absent = presence.iter().rposition(|&at| at == Presence::Absent).map_or(0, |last| last + 1);
            let first = (after_absent..presence.len()).find(|&at| presence[at] == Presence::Present)?;
            let is_bounded = after_absent > 0 || self.starts_at_the_beginning(axis);
            Some(FirstSeen { version: self.label(axis, first), or_earlier: first > after_absent || !is_bounded })
        })
    }

    /// Where a Pulumi member lacks a traced property: the API version to use for it instead. That
    /// is the newest one that has it, a stable one if possible, and then one on offer if possible.
    /// One that is not on offer counts only if the catalog has it, since code for it is written from that.
    pub fn version_with(&self, trace: &Trace) -> Option<ApiVersion> {
        let own = &trace.versions[self.current(Axis::ApiVersions)?];
        if own.presence != Presence::Absent || self.dialect() == Dialect::Arm {
            return None;
        }
        let points = self.versions.iter().zip(&trace.versions);
        let having = points.filter(|(_, state)| state.presence == Presence::Present).map(|(point, _)| point);
        let usable = having.filter(|point| point.is_offered || self.shapes.of_catalog(point.version).is_some());
        usable.max_by_key(|point| (point.version.is_stable(), point.is_offered)).map(|point| point.version)
    }

    /// Whether `resources:Resource` can create the member at an API version, going by the catalog.
    pub fn fits_generic_resource(&self, version: ApiVersion) -> bool {
        self.shapes.of_catalog(version).is_some_and(|known| arm::fits_generic_resource(known.member))
    }
}

/// Looks for one property in the shapes of a timeline, once in each.
struct Tracer<'t, 'a> {
    timeline: &'t Timeline<'a>,
    located: LocatedPath<'a>,
    value: Option<String>,
    found: HashMap<Member<'a>, [AtPath<'a>; 2]>,
    states: HashMap<Member<'a>, PropertyState>,
}

impl<'t, 'a> Tracer<'t, 'a> {
    fn new(timeline: &'t Timeline<'a>, located: LocatedPath<'a>) -> Self {
        Self { timeline, located, value: None, found: HashMap::default(), states: HashMap::default() }
    }

    fn trace(mut self) -> Trace {
        let [versions, releases] = Axis::BOTH.map(|axis| self.along(axis));
        let own = self.sides(self.timeline.own_shape()).iter().find_map(AtPath::resolved);
        let path = own.map(|found| found.path.to_string()).unwrap_or_else(|| self.located.path());
        let LocatedPath { probes, mapping, is_completed } = self.located;
        let untraced = Dialect::BOTH.into_iter().find(|&dialect| probes[dialect as usize].is_none());
        let guessed = mapping.as_ref().filter(|entry| entry.basis == Basis::Guessed).zip(untraced);
        let [_, in_arm] = probes;
        let trace = Trace {
            arm_path: in_arm.map(|probe| probe.path).filter(|arm_path| *arm_path != path),
            path,
            value: self.value,
            is_completed,
            basis: mapping.as_ref().map(|entry| entry.basis),
            guess: guessed.and_then(|(entry, dialect)| Some((dialect, entry.path(dialect)?.clone()))),
            versions,
            releases,
            lifetime: None,
        };
        Trace { lifetime: self.timeline.lifetime(&trace), ..trace }
    }

    fn sides(&mut self, shape: Known<'a>) -> &[AtPath<'a>; 2] {
        self.found.entry(shape.member).or_insert_with(|| self.timeline.find(&self.located, shape))
    }

    fn in_shape(&mut self, shape: Known<'a>) -> PropertyState {
        if !self.states.contains_key(&shape.member) {
            let found = self.sides(shape).clone();
            self.states.insert(shape.member, self.state_of(shape.member, &found));
        }
        self.states[&shape.member].clone()
    }

    fn state_of(&self, shape: Member<'a>, found: &[AtPath<'a>; 2]) -> PropertyState {
        let spelling = found.iter().find_map(AtPath::resolved).map(|resolved| resolved.path.to_string());
        let is_input = || self.located.probe_for(shape).is_some_and(|probe| probe.model_has(&probe.path, Side::Input));
        let presence = match found {
            _ if spelling.is_some() => self.value.as_ref().map_or(Presence::Present, |value| presence_of(value, found)),
            [AtPath::Unknown, _] => Presence::Unknown,
            // An SDK types some outputs as `any`. They hide nothing that is known to be an input.
            [_, AtPath::Unknown] if !is_input() => Presence::Unknown,
            _ => Presence::Absent,
        };
        let state = PropertyState { presence, told_by: Some(Dialect::of(shape)), ..PropertyState::default() };
        if presence != Presence::Present {
            return state;
        }
        let sides = Side::BOTH.into_iter().filter(|&side| found[side as usize].resolved().is_some()).collect();
        PropertyState { sides, spelling, ..state }
    }

    /// Pulumi's shape answers if it can, and else the catalog's.
    fn at_point(&mut self, axis: Axis, position: usize) -> PropertyState {
        let timeline = self.timeline;
        let shapes = match axis {
            Axis::Releases if timeline.releases[position].member.is_none() => {
                return PropertyState { presence: Presence::Absent, ..PropertyState::default() };
            }
            Axis::Releases => [timeline.in_release(position), None],
            Axis::ApiVersions => {
                let point = &timeline.versions[position];
                [point.shape.ok(), timeline.shapes.of_catalog(point.version)]
            }
        };
        let mut states = shapes.into_iter().flatten().map(|known| self.in_shape(known));
        states.find(|state| state.presence != Presence::Unknown).unwrap_or_default()
    }

    /// The state at each point. A point that no diff reaches is set against the last one that is
    /// known: of absent, unknown, present, the third is added since the first.
    fn along(&mut self, axis: Axis) -> Vec<PropertyState> {
        let mut states = (0..self.timeline.point_count(axis)).map(|at| self.at_point(axis, at)).collect_vec();
        // The provider's own output tells which release a shape is from, and nothing of its API version.
        let is_generated = self.located.probes[0].as_ref().is_some_and(|probe| probe.path == API_VERSION_OUTPUT);
        if axis == Axis::ApiVersions && is_generated {
            return states;
        }
        let known = states.iter().positions(|state| state.presence != Presence::Unknown).collect_vec();
        for (&previous, &position) in known.iter().tuple_windows() {
            let was = states[previous].presence;
            let is_back = axis == Axis::Releases && self.timeline.releases[previous].member.is_none();
            let state = &mut states[position];
            if is_back || self.compare(axis, position, state).is_none() {
                state.since = Some(previous);
                state.event = arrival_or_departure(was, state.presence);
            }
        }
        let previews = known.into_iter().filter(|&position| self.timeline.is_preview(axis, position));
        mark_repeats(&mut states, previews);
        states
    }

    /// Fills in how a point differs from the one that its [`Step`](super::Step) is compared with,
    /// from the same two shapes as a diff of those points. It is `None` if they cannot tell.
    fn compare(&mut self, axis: Axis, position: usize, state: &mut PropertyState) -> Option<()> {
        let (since, old, new) = self.timeline.predecessor(axis, position)?;
        let [before, now] = [old, new].map(|known| self.in_shape(known));
        if before.presence == Presence::Unknown || now.presence == Presence::Unknown {
            return None;
        }
        state.since = Some(since);
        state.compared_as = Some(Dialect::of(new.member));
        state.contradicted_by = (now.presence != state.presence).then(|| new.origin.release().id().clone());
        state.event = arrival_or_departure(before.presence, now.presence);
        match (before.spelling, now.presence) {
            _ if self.value.is_some() => {}
            (Some(_), Presence::Present) if old.member != new.member => self.compare_sides(old, new, state),
            // A shape can have both spellings for a while, and then drop one.
            (Some(path), Presence::Absent) => {
                let kept = PathSearch::new(&new.member.sides(), &path, Spelling::AnySdk).found();
                state.shifts.extend(kept.map(|kept| Shift::Respelled(kept.path)));
            }
            _ => {}
        }
        Some(())
    }

    fn compare_sides(&mut self, old: Known<'a>, new: Known<'a>, state: &mut PropertyState) {
        let [before, now] = [old, new].map(|shape| self.sides(shape).clone());
        let [old, new] = [old.member, new.member];
        let mut changes = Vec::new();
        for (side, before, now) in izip!(Side::BOTH, &before, &now) {
            if matches!(before, AtPath::Unknown) || matches!(now, AtPath::Unknown) {
                continue;
            }
            let paths =
                [before, now].into_iter().filter_map(AtPath::resolved).map(|found| &found.path).dedup().collect_vec();
            let on_side = paths.iter().flat_map(|path| compare::changes_at(old, new, side, path)).collect_vec();
            match paths[..] {
                [_, respelled] => state.shifts.push(Shift::Respelled(respelled.clone())),
                [path] => {
                    state.shifts.extend(on_side.iter().filter_map(|change| compare::shift(old, new, path, change)))
                }
                _ => {}
            }
            changes.extend(on_side);
        }
        state.shifts.dedup();
        let changes = step::essential(&mut changes);
        state.event = (!changes.is_empty()).then_some(Event::Changed(changes));
    }
}

/// A property that is a plain string may take any value or none. Azure often changes only the letter
/// case of a value, which leaves it the same value.
fn presence_of(value: &str, found: &[AtPath; 2]) -> Presence {
    match &value::listed(found)[..] {
        [] => Presence::Unknown,
        listed if listed.iter().any(|other| other.eq_ignore_ascii_case(value)) => Presence::Present,
        _ => Presence::Absent,
    }
}

fn mark_repeats(states: &mut [PropertyState], previews: impl Iterator<Item = usize>) {
    let mut earlier = EarlierPreviews::default();
    let mut last_presence = Presence::Unknown;
    for position in previews {
        let state = &mut states[position];
        state.is_repeat = match &state.event {
            Some(Event::Changed(changes)) => changes.iter().filter(|change| !earlier.had(change)).count() == 0,
            Some(Event::Added | Event::Removed) => last_presence == state.presence,
            None => false,
        };
        last_presence = state.presence;
    }
}

fn arrival_or_departure(before: Presence, now: Presence) -> Option<Event> {
    match (before, now) {
        (Presence::Absent, Presence::Present) => Some(Event::Added),
        (Presence::Present, Presence::Absent) => Some(Event::Removed),
        _ => None,
    }
}
