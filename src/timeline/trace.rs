//! Where one property exists along both axes, and where it was added, changed or removed.

use itertools::Itertools;

use super::path::{self, Bags, Search};
use super::{Axis, Known, Timeline, rename, step};
use crate::diff::{self, Change};
use crate::schema::{ApiVersion, Member, Side};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Present,
    Absent,
    Unknown,
}

/// How a point differs from the nearest earlier one at which the property's presence is known.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Added,
    Removed,
    /// Paths are relative to the property.
    Changed(Vec<Change>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sighting {
    pub presence: Presence,
    /// Where it is present: the sides that have it, and its path as that shape spells it.
    pub sides: Vec<Side>,
    pub spelling: Option<String>,
    pub event: Option<Event>,
}

impl Sighting {
    fn of(presence: Presence) -> Self {
        Self { presence, sides: Vec::new(), spelling: None, event: None }
    }
}

#[derive(Clone, Debug)]
pub struct Trace {
    /// As the newest of Pulumi's shapes that has it spells it, else as the catalog does, else as typed.
    pub path: String,
    /// The catalog's spelling, where that is another.
    pub arm_path: Option<String>,
    pub versions: Vec<Sighting>,
    pub releases: Vec<Sighting>,
}

impl Trace {
    pub fn along(&self, axis: Axis) -> &[Sighting] {
        match axis {
            Axis::ApiVersions => &self.versions,
            Axis::Releases => &self.releases,
        }
    }

    pub fn is_ever_present(&self) -> bool {
        self.versions.iter().chain(&self.releases).any(|sighting| sighting.presence == Presence::Present)
    }
}

/// How to look for the property in one source's shapes.
struct Lookup<'a> {
    path: String,
    bags: Bags,
    /// An SDK types some outputs as `any`. They hide nothing that is known to be an input.
    is_input: bool,
    searches: Vec<(Member<'a>, [Search<'a>; 2])>,
}

impl<'a> Lookup<'a> {
    fn new(path: &str, bags: Bags, shapes: &[Member<'a>]) -> Self {
        let searches: Vec<_> = shapes.iter().map(|&it| (it, path::search_sides(it, path, bags))).collect();
        let is_input = searches.iter().any(|(_, [inputs, _])| !inputs.found.is_empty());
        Self { path: path.to_owned(), bags, is_input, searches }
    }

    /// Takes the path as written if any shape has it so.
    fn closest(path: &str, shapes: &[Member<'a>]) -> Self {
        Some(Self::new(path, Bags::AsWritten, shapes))
            .filter(Self::finds_any)
            .unwrap_or_else(|| Self::new(path, Bags::Optional, shapes))
    }

    fn finds_any(&self) -> bool {
        self.searches.iter().flat_map(|(_, sides)| sides).any(|search| !search.found.is_empty())
    }

    fn sides(&self, member: Member<'a>) -> &[Search<'a>; 2] {
        &self.searches.iter().find(|(searched, _)| *searched == member).expect("every shape was searched").1
    }

    fn sighting(&self, member: Member<'a>) -> Sighting {
        let searches @ [inputs, outputs] = self.sides(member);
        match inputs.found.first().or(outputs.found.first()) {
            Some((spelling, _)) => Sighting {
                sides: Side::BOTH.into_iter().filter(|&side| !searches[side as usize].found.is_empty()).collect(),
                spelling: Some(spelling.clone()),
                ..Sighting::of(Presence::Present)
            },
            None if inputs.is_hidden || (outputs.is_hidden && !self.is_input) => Sighting::of(Presence::Unknown),
            None => Sighting::of(Presence::Absent),
        }
    }

    fn changes(&self, old: Member<'a>, new: Member<'a>) -> Vec<Change> {
        let mut changes = Vec::new();
        for side in Side::BOTH.into_iter().filter(|_| old != new) {
            let [before, now] = [old, new].map(|member| &self.sides(member)[side as usize]);
            // Where a union has it several times, only what no variant had before is a change.
            for &(_, property) in &now.found {
                let candidates =
                    before.found.iter().map(|&(_, earlier)| diff::properties((old, earlier), (new, property), side));
                changes.extend(candidates.min_by_key(Vec::len).unwrap_or_default());
            }
        }
        changes
            .into_iter()
            .unique_by(|it| (it.side, it.path.clone(), it.kind, it.old.clone(), it.new.clone()))
            .collect()
    }
}

/// A lookup for each source that can tell.
struct Lookups<'a> {
    pulumi: Option<Lookup<'a>>,
    catalog: Option<Lookup<'a>>,
}

impl<'a> Lookups<'a> {
    fn of(&self, known: Known) -> Option<&Lookup<'a>> {
        if known.origin.is_catalog() { self.catalog.as_ref() } else { self.pulumi.as_ref() }
    }
}

impl<'a> Timeline<'a> {
    /// Follows a path in any letter case, in Pulumi's spelling or ARM's.
    pub fn trace(&self, path: &str) -> Trace {
        let lookups = self.lookups(path);
        let mut trace = self.sightings(path, &lookups);
        for (axis, sightings) in [(Axis::ApiVersions, &mut trace.versions), (Axis::Releases, &mut trace.releases)] {
            let known = sightings.iter().positions(|sighting| sighting.presence != Presence::Unknown).collect_vec();
            for (&before, &now) in known.iter().tuple_windows() {
                sightings[now].event = match (sightings[before].presence, sightings[now].presence) {
                    (Presence::Absent, Presence::Present) => Some(Event::Added),
                    (Presence::Present, Presence::Absent) => Some(Event::Removed),
                    (Presence::Present, _) => self.comparable(axis, before, now).and_then(|(old, new)| {
                        let changes = step::essential(lookups.of(new)?.changes(old.member, new.member));
                        (!changes.is_empty()).then_some(Event::Changed(changes))
                    }),
                    _ => None,
                };
            }
        }
        trace
    }

    /// One line on how long a property has been there, such as `since 3.16.0 · API 2024-11-01`.
    /// It compares no shapes, so it can be asked at every move of a cursor.
    pub fn since(&self, path: &str) -> String {
        let trace = self.sightings(path, &self.lookups(path));
        let parts = [(Axis::Releases, ""), (Axis::ApiVersions, "API ")].into_iter().filter_map(|(axis, lead)| {
            let (sightings, current) = (trace.along(axis), self.current(axis)?);
            if sightings[current].presence != Presence::Present {
                return None;
            }
            let last_absent = sightings[..current].iter().rposition(|it| it.presence == Presence::Absent);
            let after_absent = last_absent.map_or(0, |position| position + 1);
            let first = (after_absent..=current).find(|&at| sightings[at].presence == Presence::Present)?;
            // Releases before the oldest held are unknown too.
            let is_exact = first == after_absent && (last_absent.is_some() || self.starts_at_the_beginning(axis));
            Some(format!("{lead}{}{}", self.label(axis, first), if is_exact { "" } else { " or earlier" }))
        });
        match parts.collect_vec() {
            parts if parts.is_empty() => String::new(),
            parts => format!("since {}", parts.join(" · ")),
        }
    }

    /// Where the member lacks a traced property: the API version to use for it instead. That is
    /// the newest one on offer that has it, and a stable one if possible.
    pub fn version_with(&self, trace: &Trace) -> Option<ApiVersion> {
        (trace.versions[self.current(Axis::ApiVersions)?].presence == Presence::Absent).then_some(())?;
        let points = self.versions.iter().zip(&trace.versions);
        let having = points.filter(|(point, sighting)| point.is_offered && sighting.presence == Presence::Present);
        having.map(|(point, _)| point.version).max_by_key(ApiVersion::is_stable)
    }

    /// A few paths that may have been meant by one that no shape has.
    pub fn paths_like(&self, path: &str) -> Vec<String> {
        let newest = [&self.shapes.pulumi, &self.shapes.catalog].map(|shapes| Some(shapes.last()?.1.member));
        let mut misses =
            [self.member()].into_iter().chain(newest.into_iter().flatten()).map(|it| path::near_misses(it, path));
        let misses = misses.find(|misses| !misses.is_empty()).unwrap_or_default();
        misses.into_iter().sorted_by_key(|(distance, _)| *distance).map(|(_, path)| path).unique().take(3).collect()
    }

    fn starts_at_the_beginning(&self, axis: Axis) -> bool {
        axis == Axis::ApiVersions && self.catalog().is_some()
    }

    fn sightings(&self, typed: &str, lookups: &Lookups<'a>) -> Trace {
        let look = |known: Option<Known<'a>>| {
            let sighting = lookups.of(known?)?.sighting(known?.member);
            (sighting.presence != Presence::Unknown).then_some(sighting)
        };
        let unknown = || Sighting::of(Presence::Unknown);
        let versions = self.versions.iter().map(|point| {
            look(point.shape.ok()).or_else(|| look(self.shapes.of_catalog(point.version))).unwrap_or_else(unknown)
        });
        let releases = (0..self.releases.len()).map(|position| match self.in_release(position) {
            None => Sighting::of(Presence::Absent),
            known => look(known).unwrap_or_else(unknown),
        });
        let [pulumi_path, arm_path] = [&self.shapes.pulumi, &self.shapes.catalog]
            .map(|shapes| shapes.iter().rev().find_map(|&(_, known)| look(Some(known))?.spelling));
        let releases = releases.collect_vec();
        let current = self.current(Axis::Releases).and_then(|position| releases[position].spelling.clone());
        let path = current.or(pulumi_path).or(arm_path.clone()).unwrap_or_else(|| typed.to_owned());
        Trace { arm_path: arm_path.filter(|arm_path| *arm_path != path), path, versions: versions.collect(), releases }
    }

    fn lookups(&self, path: &str) -> Lookups<'a> {
        let in_releases = self.releases.iter().filter_map(|point| point.member);
        let pulumi = self.shapes.pulumi.iter().map(|(_, known)| known.member).chain(in_releases).unique().collect_vec();
        let catalog = self.shapes.catalog.iter().map(|(_, known)| known.member).collect_vec();
        let (in_pulumi, in_catalog) = (Lookup::closest(path, &pulumi), Lookup::closest(path, &catalog));
        // Only an API version that both sources have shows how one spells the other's path.
        let shared = self
            .shapes
            .catalog
            .iter()
            .rev()
            .filter_map(|&(version, arm)| Some((self.shapes.of_pulumi(version).next()?.member, arm.member)));
        let carry = |from: &Lookup, pairs: Vec<(Member, Member)>, to: &[Member<'a>]| {
            let witness = pairs.iter().find(|(member, _)| path::has(*member, &from.path, from.bags)).or(pairs.first());
            let translated = witness.map_or(Some(path.to_owned()), |&(from, to)| rename::translate(path, from, to))?;
            Some(Lookup::new(&translated, Bags::Optional, to))
        };
        let to_catalog = || carry(&in_pulumi, shared.clone().collect(), &catalog).filter(Lookup::finds_any);
        let to_pulumi = || carry(&in_catalog, shared.clone().map(|(ours, arm)| (arm, ours)).collect(), &pulumi);
        match (in_pulumi.finds_any(), in_catalog.finds_any()) {
            (true, true) => Lookups { pulumi: Some(in_pulumi), catalog: Some(in_catalog) },
            // A path that the catalog never has is Pulumi's own, or renamed past recognition.
            (true, false) => Lookups { catalog: to_catalog(), pulumi: Some(in_pulumi) },
            // Every resource has an `id`, which no SDK declares.
            (false, true) if path.eq_ignore_ascii_case("id") => Lookups { pulumi: None, catalog: Some(in_catalog) },
            (false, true) => Lookups { pulumi: to_pulumi(), catalog: Some(in_catalog) },
            (false, false) => {
                let (pulumi, catalog) = (to_pulumi().filter(Lookup::finds_any), to_catalog());
                Lookups { pulumi: pulumi.or(Some(in_pulumi)), catalog: catalog.or(Some(in_catalog)) }
            }
        }
    }
}
