//! Which member has the shape of an API version, and where that member comes from.

use anyhow::{Result, bail};
use derive_more::Display;
use itertools::Itertools;

use super::history::{History, InRelease, history};
use crate::arm::{self, Link};
use crate::schema::{ApiVersion, Kind, Member, Token};
use crate::store::{Release, Store};

/// Displays as `release 3.12.0` or `Azure's catalog of 2026-08-20`.
#[derive(Clone, Copy, Debug, Display, PartialEq)]
pub enum Origin<'a> {
    /// The release that was asked about, or another that is held.
    #[display("release {_0}")]
    Release(&'a Release),
    #[display("the imported {_0}")]
    Supplement(&'a Release),
    #[display("Azure's catalog{}", _0.date().map(|date| format!(" of {date}")).unwrap_or_default())]
    Catalog(&'a Release),
}

impl<'a> Origin<'a> {
    pub fn release(self) -> &'a Release {
        let (Self::Release(release) | Self::Supplement(release) | Self::Catalog(release)) = self;
        release
    }

    pub fn is_catalog(self) -> bool {
        matches!(self, Self::Catalog(_))
    }
}

/// A member that has the shape of one API version.
#[derive(Clone, Copy, Debug)]
pub struct Known<'a> {
    pub member: Member<'a>,
    pub origin: Origin<'a>,
}

/// Why a shape is unknown.
#[derive(Clone, Copy, Debug, Display, PartialEq, Eq)]
pub enum Unknown {
    #[display("not in any release held")]
    NoCatalog,
    #[display("not in the catalog")]
    NotInCatalog,
    #[display("not in any release held, and no type of Azure's catalog is linked to this resource")]
    NotLinked,
    /// The catalog has no shapes for Pulumi's functions.
    #[display("not in any release held")]
    Function,
}

/// An API version of a member whose shape no source held has.
#[derive(Debug, thiserror::Error)]
#[error("{}: it is {why}", if *.is_offered {
    format!("the shape of {} at API version {} is unknown", .member.short(), .version)
} else {
    format!("{} has no known API version {}", .member.short(), .version)
})]
pub struct ShapeUnknown {
    pub member: Token,
    pub version: ApiVersion,
    /// Whether the member's release names that API version.
    pub is_offered: bool,
    pub why: Unknown,
}

/// The shape of one API version.
#[derive(Debug)]
pub struct ShapeAt<'a> {
    pub member: Member<'a>,
    pub origin: Origin<'a>,
    /// Where the shape is from, unless that is the release that was asked about.
    pub note: Option<String>,
}

/// Two shapes that may be compared: both are Pulumi's, or both are the catalog's.
#[derive(Clone, Debug)]
pub struct ShapePair<'a> {
    /// The resource or function that was asked about.
    pub subject: Member<'a>,
    pub old: Member<'a>,
    pub new: Member<'a>,
    pub old_origin: Origin<'a>,
    pub new_origin: Origin<'a>,
    /// One line that says where the shapes are from.
    pub note: String,
    sources: [String; 2],
}

impl<'a> ShapePair<'a> {
    fn new(subject: Member<'a>, old: Known<'a>, new: Known<'a>, sources: [String; 2]) -> Self {
        let note = match &sources {
            [old, new] if old == new => format!("Both shapes are from {new}."),
            [old, new] => format!("The old shape is from {old}, and the new one from {new}."),
        };
        Self {
            subject,
            old: old.member,
            new: new.member,
            old_origin: old.origin,
            new_origin: new.origin,
            note,
            sources,
        }
    }

    /// The two API versions.
    pub fn labels(&self) -> [String; 2] {
        [self.old, self.new].map(|member| member.api_version().iter().join(""))
    }

    pub fn swapped(&self) -> Self {
        let [old, new] = self.sources.clone();
        let known = |member, origin| Known { member, origin };
        Self::new(self.subject, known(self.new, self.new_origin), known(self.old, self.old_origin), [new, old])
    }
}

/// The shape of `member` at an API version: Pulumi's own if any held release has it, else the catalog's.
/// The outer error is a damaged pack.
pub fn shape_at<'a>(
    store: &'a Store,
    release: &'a Release,
    member: Member<'a>,
    version: ApiVersion,
) -> Result<Result<ShapeAt<'a>, ShapeUnknown>> {
    if member.api_version() == Some(version) {
        let origin = if release.is_catalog() { Origin::Catalog(release) } else { Origin::Release(release) };
        return Ok(Ok(ShapeAt { member, origin, note: None }));
    }
    let shapes = Shapes::gather(store, release, member)?;
    Ok(match shapes.at(version) {
        Ok(known) => {
            let note = (known.origin.release() != release).then(|| format!("Shape from {}.", shapes.source_of(known)));
            Ok(ShapeAt { member: known.member, origin: known.origin, note })
        }
        Err(why) => Err(shapes.explain(version, why)),
    })
}

/// The shapes of two API versions: Pulumi's where it has both, otherwise both from the catalog.
/// Where neither source has both, the error says why.
pub fn shape_pair<'a>(
    store: &'a Store,
    release: &'a Release,
    member: Member<'a>,
    old: ApiVersion,
    new: ApiVersion,
) -> Result<ShapePair<'a>> {
    Shapes::gather(store, release, member)?.pair(old, new)
}

/// Decodes what the shapes of a namespace's members take, before the member is known. The releases and the
/// catalog are then read side by side from the start, and each in one pass.
pub fn read_ahead(store: &Store, release: &Release, namespace: &str) {
    let in_releases = || store.read_ahead(namespace);
    match store.catalog() {
        Some(catalog) if release != catalog => _ = rayon::join(in_releases, || arm::read_ahead(catalog, namespace)),
        Some(catalog) => _ = catalog.load(namespace),
        None => in_releases(),
    }
}

/// Every shape that is held of one resource.
pub(crate) struct Shapes<'a> {
    pub release: &'a Release,
    pub member: Member<'a>,
    pub releases: Vec<InRelease<'a>>,
    /// See [`History::stops_at`].
    pub stops_at: Vec<&'a Release>,
    /// By API version, and within one version the best first.
    pub pulumi: Vec<(ApiVersion, Known<'a>)>,
    pub link: Option<Link>,
    /// By API version.
    pub catalog: Vec<(ApiVersion, Known<'a>)>,
    /// Why a version that neither list has is unknown.
    pub gap: Unknown,
}

impl<'a> Shapes<'a> {
    pub fn gather(store: &'a Store, release: &'a Release, member: Member<'a>) -> Result<Self> {
        let in_releases =
            || if release.is_catalog() { Ok(History::default()) } else { history(store, release, member) };
        let in_catalog = || InCatalog::find(store, release, member);
        // Each takes milliseconds to decode in a large namespace. Without the catalog, a thread would have no work.
        let (in_releases, in_catalog) = if store.catalog().is_some() {
            rayon::join(in_releases, in_catalog)
        } else {
            (in_releases(), in_catalog())
        };
        let History { releases, stops_at } = in_releases?;
        let InCatalog { link, shapes: catalog, gap } = in_catalog?;
        let pulumi = pulumi_shapes(store, release, member, &releases)?;
        Ok(Self { release, member, releases, stops_at, pulumi, link, catalog, gap })
    }

    pub fn of_pulumi(&self, version: ApiVersion) -> impl Iterator<Item = Known<'a>> + Clone {
        let rest = &self.pulumi[self.pulumi.partition_point(|(held, _)| *held < version)..];
        rest[..rest.partition_point(|(held, _)| *held == version)].iter().map(|(_, known)| *known)
    }

    pub fn of_catalog(&self, version: ApiVersion) -> Option<Known<'a>> {
        self.catalog.binary_search_by_key(&version, |(held, _)| *held).ok().map(|position| self.catalog[position].1)
    }

    pub fn at(&self, version: ApiVersion) -> Result<Known<'a>, Unknown> {
        self.of_pulumi(version).next().or_else(|| self.of_catalog(version)).ok_or(self.gap)
    }

    /// Two shapes from one source, if there are such.
    pub fn comparable(&self, old: ApiVersion, new: ApiVersion) -> Option<(Known<'a>, Known<'a>)> {
        // One release has one generator, so that only the API version tells its two shapes apart.
        let mut pairs = self.of_pulumi(new).cartesian_product(self.of_pulumi(old));
        let of_one_release = pairs.clone().find(|(new, old)| new.origin == old.origin);
        let from_catalog = || self.of_catalog(new).zip(self.of_catalog(old));
        of_one_release.or_else(|| pairs.next()).or_else(from_catalog).map(|(new, old)| (old, new))
    }

    pub fn pair(&self, old: ApiVersion, new: ApiVersion) -> Result<ShapePair<'a>> {
        let Some((old, new)) = self.comparable(old, new) else {
            for version in [old, new] {
                self.at(version).map_err(|why| self.explain(version, why))?;
            }
            let (missing, other) = if self.of_catalog(old).is_none() { (old, new) } else { (new, old) };
            bail!(
                "API version {missing} of {} is not in the catalog, and only the catalog has {other}; Pulumi flattens \
                 and renames properties, so its shapes cannot be compared with the catalog's",
                self.member.token().unversioned().short()
            );
        };
        Ok(self.describe(old, new))
    }

    pub fn describe(&self, old: Known<'a>, new: Known<'a>) -> ShapePair<'a> {
        ShapePair::new(self.member, old, new, [old, new].map(|known| self.source_of(known)))
    }

    /// The origin, with the name that the resource has there if that is another.
    fn source_of(&self, Known { member, origin }: Known) -> String {
        let token = member.token().unversioned();
        match &self.link {
            _ if token == self.member.token().unversioned() => origin.to_string(),
            Some(link) if origin.is_catalog() && link.is_inferred => {
                format!("{origin} ({token}, matched by its names)")
            }
            _ => format!("{origin} ({})", token.short()),
        }
    }

    fn explain(&self, version: ApiVersion, why: Unknown) -> ShapeUnknown {
        let is_offered = self.member.offers(version);
        ShapeUnknown { member: self.member.token().unversioned(), version, is_offered, why }
    }
}

/// What Azure's catalog has of a resource. See [`Shapes`].
struct InCatalog<'a> {
    link: Option<Link>,
    shapes: Vec<(ApiVersion, Known<'a>)>,
    gap: Unknown,
}

impl<'a> InCatalog<'a> {
    fn find(store: &'a Store, release: &'a Release, member: Member<'a>) -> Result<Self> {
        let link = arm::arm_type(store, release, member)?;
        let own_type = release.is_catalog().then(|| member.token().unversioned().to_string());
        let (shapes, gap) = match (arm::readable_catalog(store), own_type.or_else(|| Some(link.clone()?.arm_type))) {
            (_, None) if member.kind() == Kind::Function => (Vec::new(), Unknown::Function),
            (None, _) => (Vec::new(), Unknown::NoCatalog),
            (Some(_), None) => (Vec::new(), Unknown::NotLinked),
            (Some(catalog), Some(arm_type)) => {
                let versions = arm::catalog_versions(catalog, &arm_type, member)?;
                (dated(versions, Origin::Catalog(catalog)).collect(), Unknown::NotInCatalog)
            }
        };
        Ok(Self { link, shapes, gap })
    }
}

fn dated<'a>(
    members: impl IntoIterator<Item = Member<'a>>,
    origin: Origin<'a>,
) -> impl Iterator<Item = (ApiVersion, Known<'a>)> {
    members.into_iter().filter_map(move |member| Some((member.api_version()?, Known { member, origin })))
}

/// The release's own shapes come first, then supplements, then the nearest other releases.
fn pulumi_shapes<'a>(
    store: &'a Store,
    release: &'a Release,
    member: Member<'a>,
    releases: &[InRelease<'a>],
) -> Result<Vec<(ApiVersion, Known<'a>)>> {
    if release.is_catalog() {
        return Ok(Vec::new());
    }
    let own = releases.iter().position(|entry| entry.release == release).unwrap_or_default();
    // Most releases have the very shapes of their nearer neighbour, and so add nothing.
    let adds_shapes = |&(position, entry): &(usize, &InRelease)| {
        let nearer = || &releases[if position < own { position + 1 } else { position - 1 }];
        position == own || (&entry.defaults, &entry.explicit) != (&nearer().defaults, &nearer().explicit)
    };
    let nearest_first =
        releases.iter().enumerate().filter(adds_shapes).sorted_by_key(|(position, _)| position.abs_diff(own));
    let mut of_releases = nearest_first.map(|(_, entry)| dated(entry.shapes(), Origin::Release(entry.release)));
    let mut shapes: Vec<_> = dated([member], Origin::Release(release)).collect();
    shapes.extend(of_releases.next().into_iter().flatten());
    let supplements = store.supplements().filter(|supplement| supplement.info().is_ok()).collect_vec();
    for supplement in supplements.into_iter().rev() {
        let versions = supplement.explicit_versions(member.namespace(), member.name())?;
        shapes.extend(dated(versions, Origin::Supplement(supplement)));
    }
    shapes.extend(of_releases.flatten());
    shapes.sort_by_key(|(version, _)| *version);
    Ok(shapes)
}
