//! A resource along API versions and along releases.
//!
//! Making a [`Timeline`] compares no shapes. [`Timeline::steps`] and [`Timeline::follow`] do.

mod compare;
mod lifetime;
mod locate;
mod step;
mod trace;
mod value;

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use itertools::Itertools;

use crate::arm::{Dialect, Link};
use crate::lineage::{self, Access, Known, Origin, ShapePair, Shapes, Unknown};
use crate::schema::{ApiVersion, Member};
use crate::store::{Release, Store};
pub use lifetime::Lifetime;
pub use step::{Step, is_property};
pub use trace::{Event, FirstSeen, Presence, PropertyState, Shift, Trace};
pub use value::TraceError;

/// What the points of a timeline are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Axis {
    #[default]
    ApiVersions,
    Releases,
}

impl Axis {
    pub const BOTH: [Self; 2] = [Self::ApiVersions, Self::Releases];
}

/// Whether preview API versions are among the points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Previews {
    #[default]
    Shown,
    Hidden,
}

/// One API version of a member.
pub struct VersionPoint<'a> {
    pub version: ApiVersion,
    /// Whether it is the default of the release that was asked about.
    pub is_default: bool,
    /// Whether a program can use it with that release.
    pub is_offered: bool,
    /// The held releases whose default it is, as positions in [`Timeline::releases`].
    pub default_in: Vec<usize>,
    pub shape: Result<Known<'a>, Unknown>,
}

impl VersionPoint<'_> {
    /// Whose names its shape has, if that is known.
    pub fn dialect(&self) -> Option<Dialect> {
        Some(Dialect::of(self.shape.ok()?.member))
    }
}

/// A member in one release.
pub struct ReleasePoint<'a> {
    pub release: &'a Release,
    /// The resource, under the token that it has there.
    pub member: Option<Member<'a>>,
    /// Its other possible successors, where the aliases leave a move open.
    pub alternatives: Vec<Member<'a>>,
}

/// The points of both axes, and every shape that is held of them.
pub struct Timeline<'a> {
    /// Oldest first: those that this release or a later one names, and all whose shape is known.
    pub versions: Vec<VersionPoint<'a>>,
    /// Oldest first. A type of the catalog has none.
    pub releases: Vec<ReleasePoint<'a>>,
    shapes: Shapes<'a>,
    /// The position among `releases` of the one that was asked about.
    own_release: Option<usize>,
}

impl<'a> Timeline<'a> {
    pub fn new(store: &'a Store, release: &'a Release, member: Member<'a>) -> Result<Self> {
        let shapes = Shapes::gather(store, release, member)?;
        let releases = shapes.releases.iter().map(|entry| match member.explicit_version() {
            None => ReleasePoint {
                release: entry.release,
                member: entry.defaults.first().copied(),
                alternatives: entry.defaults.iter().skip(1).copied().collect(),
            },
            version => ReleasePoint {
                release: entry.release,
                member: entry.explicit.iter().copied().find(|member| member.api_version() == version),
                alternatives: Vec::new(),
            },
        });
        let releases = releases.collect();
        let own_release = shapes.releases.iter().position(|entry| entry.release == release);
        Ok(Self { versions: version_points(&shapes, own_release)?, releases, shapes, own_release })
    }

    pub fn release(&self) -> &'a Release {
        self.shapes.release
    }

    pub fn member(&self) -> Member<'a> {
        self.shapes.member
    }

    /// Whether the member is a resource of Pulumi's or a type of the catalog.
    pub fn dialect(&self) -> Dialect {
        Dialect::of(self.member())
    }

    /// Whether some shape is unknown only because the catalog is not held.
    pub fn needs_catalog(&self) -> bool {
        self.versions.iter().any(|point| matches!(point.shape, Err(Unknown::NoCatalog)))
    }

    /// The releases next to its first and its last in which the token may name another Azure resource.
    /// The timeline goes no further.
    pub fn stops_at(&self) -> &[&'a Release] {
        &self.shapes.stops_at
    }

    pub fn link(&self) -> Option<&Link> {
        self.shapes.link.as_ref()
    }

    /// The catalog, if it has any version of this resource.
    pub fn catalog(&self) -> Option<Origin<'a>> {
        self.shapes.catalog.first().map(|(_, known)| known.origin)
    }

    pub fn point_count(&self, axis: Axis) -> usize {
        match axis {
            Axis::ApiVersions => self.versions.len(),
            Axis::Releases => self.releases.len(),
        }
    }

    /// The position of the member's own API version, or of the release that was asked about.
    pub fn current(&self, axis: Axis) -> Option<usize> {
        match axis {
            Axis::ApiVersions => {
                self.versions.binary_search_by_key(&self.member().api_version()?, |point| point.version).ok()
            }
            Axis::Releases => self.own_release,
        }
    }

    /// The API version or the release at a position.
    pub fn label(&self, axis: Axis, position: usize) -> String {
        match axis {
            Axis::ApiVersions => self.versions[position].version.to_string(),
            Axis::Releases => self.releases[position].release.to_string(),
        }
    }

    /// Whether the point is an API version that is not stable.
    pub fn is_preview(&self, axis: Axis, position: usize) -> bool {
        axis == Axis::ApiVersions && !self.versions[position].version.is_stable()
    }

    /// The points of an axis. The member's own is never hidden.
    pub fn positions(&self, axis: Axis, previews: Previews) -> Vec<usize> {
        let current = self.current(axis);
        let is_hidden = |position| previews == Previews::Hidden && self.is_preview(axis, position);
        (0..self.point_count(axis)).filter(|&position| !is_hidden(position) || Some(position) == current).collect()
    }

    /// Only the catalog goes back to the very first point. Releases before the oldest held are unknown.
    fn starts_at_the_beginning(&self, axis: Axis) -> bool {
        axis == Axis::ApiVersions && self.catalog().is_some()
    }

    /// What a program on this release needs for an API version: a command in 3.x, and before that a token.
    pub fn way_to_use(&self, version: ApiVersion) -> Option<String> {
        match lineage::way_to_api_version(self.release(), self.member(), version).ok()? {
            Access::Package(package) => Some(package.to_string()),
            Access::Module(member) | Access::Default(member) => Some(member.token().to_string()),
            Access::NotOffered(_) => None,
        }
    }

    /// The resource as it last was, if the release at this position gives it another token.
    pub fn moved_from(&self, position: usize) -> Option<Member<'a>> {
        let now = self.releases[position].member?;
        let before = self.releases[..position].iter().rev().find_map(|point| point.member)?;
        ((before.namespace(), before.name()) != (now.namespace(), now.name())).then_some(before)
    }

    /// Whether the catalog has this resource, but not the API version at this position.
    pub fn catalog_lacks(&self, position: usize) -> bool {
        self.catalog().is_some() && self.shapes.of_catalog(self.versions[position].version).is_none()
    }

    /// The two members to diff for any two points. Where there are none, the error says why.
    pub fn pair(&self, axis: Axis, old: usize, new: usize) -> Result<ShapePair<'a>> {
        if axis == Axis::ApiVersions {
            return self.shapes.pair(self.versions[old].version, self.versions[new].version);
        }
        let [old, new] = [old, new].map(|position| {
            let missing = || format!("release {} has no {}", self.label(axis, position), self.member().token().short());
            self.in_release(position).with_context(missing)
        });
        Ok(self.shapes.describe(old?, new?))
    }

    fn in_release(&self, position: usize) -> Option<Known<'a>> {
        let point = &self.releases[position];
        Some(Known { member: point.member?, origin: Origin::Release(point.release) })
    }

    /// Two points' shapes, if one source has both.
    fn comparable(&self, axis: Axis, old: usize, new: usize) -> Option<(Known<'a>, Known<'a>)> {
        match axis {
            Axis::ApiVersions => self.shapes.comparable(self.versions[old].version, self.versions[new].version),
            Axis::Releases => self.in_release(old).zip(self.in_release(new)),
        }
    }
}

fn version_points<'a>(shapes: &Shapes<'a>, own: Option<usize>) -> Result<Vec<VersionPoint<'a>>> {
    let default = shapes.release.member(&shapes.member.token().unversioned())?.and_then(Member::api_version);
    let known = shapes.pulumi.iter().chain(&shapes.catalog).map(|(version, _)| *version).dedup();
    let mut offered = BTreeMap::from_iter(known.map(|version| (version, own.is_none())));
    if let Some(own) = own {
        let changed = shapes.releases[own..].windows(2).filter(|pair| pair[0].defaults != pair[1].defaults);
        offered.extend(changed.flat_map(|pair| pair[1].offers()).map(|version| (version, false)));
        offered.extend(shapes.releases[own].offers().into_iter().map(|version| (version, true)));
    }
    let defaults: Vec<_> = shapes.releases.iter().map(|entry| entry.default()?.api_version()).collect();
    let point = |(version, is_offered)| VersionPoint {
        version,
        is_default: Some(version) == default,
        is_offered,
        default_in: (0..defaults.len()).filter(|&position| defaults[position] == Some(version)).collect(),
        shape: shapes.at(version),
    };
    Ok(offered.into_iter().map(point).collect())
}
