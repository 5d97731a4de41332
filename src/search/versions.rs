//! Finds properties that only another API version has, in whatever holds such shapes: explicit-version
//! modules, supplements and Azure's catalog.

use std::collections::BTreeMap;

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;

use super::paths::{PathFinder, PathMatch};
use super::properties::{PropertyQuery, Split};
use super::shortlist::{Place, Shortlist};
use super::terms::TermSet;
use super::{Cost, Hit, OtherVersion, PropertyHit, Reason};
use crate::arm::{self, Dialect, PropertyMap};
use crate::lineage::Moves;
use crate::schema::{ApiVersion, Kind, Member, ReleaseId, Side, Token, flatten_path};
use crate::store::{Modules, Release, Store};

const IN_ANOTHER_VERSION: Cost = 6;
/// Tracing a shape back to its resources is slow, so it is done for this many of the best.
const MOST_TRACED: usize = 50;

/// One path of one resource or type, and the API versions that have it.
struct VersionedPath {
    /// Without a version.
    token: Token,
    wanted: TermSet,
    side: Side,
    path: String,
    cost: Cost,
    reason: Option<Reason>,
    versions: Vec<ApiVersion>,
}

/// A resource that the query names, and what it is called in some source of shapes.
struct NamedResource<'a> {
    resource: Member<'a>,
    split: &'a Split,
    token: Token,
}

/// The default version, then those that the release offers, then stable ones, then the newest.
type Preference = (bool, bool, bool, ApiVersion);

/// Looks at the resources that the query names best and, if nothing has been found yet, at all others.
pub(super) fn search(store: &Store, query: &PropertyQuery, found: &mut Shortlist) -> Result<()> {
    let release = query.release;
    let unsplit = (found.total == 0).then_some(query.finder.all());
    // By resource and by path, less the `properties` that Pulumi may flatten.
    let mut best: BTreeMap<(Token, String), (Preference, Place, Hit)> = BTreeMap::new();
    for source in sources(store, release) {
        let named = named_in(store, query, source)?;
        let mut paths = paths_in(source, query, &named, unsplit)?;
        paths.sort_by_key(|versioned| versioned.cost);
        let from_source = Moves::between(store, source, release);
        let mut owners = foldhash::HashMap::default();
        for versioned in paths {
            let is_owner =
                |own: &&NamedResource| own.split.wanted == versioned.wanted && is_same(&own.token, &versioned.token);
            let mut splits = named.iter().filter(is_owner).map(|own| (own.resource, own.split.clone())).collect_vec();
            if versioned.wanted == query.finder.all() {
                if !owners.contains_key(&versioned.token) && (source == release || owners.len() < MOST_TRACED) {
                    let resources = owners_of(store, source, release, &from_source, &versioned)?;
                    owners.insert(versioned.token.clone(), resources);
                }
                let resources = owners.get(&versioned.token).into_iter().flatten();
                splits.extend(resources.map(|&resource| (resource, query.unsplit(resource))));
            }
            for (resource, split) in splits {
                let (preference, hit) = hit(resource, &split, source, &versioned);
                let flat = flatten_path(&versioned.path).to_lowercase();
                let key = (hit.token.clone(), flat);
                if best.get(&key).is_none_or(|(known, ..)| preference > *known) {
                    let place = query.place(resource, split.cost + versioned.cost + IN_ANOTHER_VERSION);
                    best.insert(key, (preference, place, hit));
                }
            }
        }
    }
    for (_, place, hit) in best.into_values() {
        let hit = in_pulumis_spelling(store, release, &hit)?.unwrap_or(hit);
        found.offer(place, || hit);
    }
    Ok(())
}

/// The same hit on the default shape, where the catalog has it at that very API version and Pulumi only
/// calls it something else: ARM's `supportsHttpsTrafficOnly` is `enableHttpsTrafficOnly`.
fn in_pulumis_spelling(store: &Store, release: &Release, hit: &Hit) -> Result<Option<Hit>> {
    let Some(PropertyHit { side, path, only_in: Some(other) }) = &hit.property else { return Ok(None) };
    let Some(catalog) = store.catalog().filter(|catalog| *catalog.id() == other.source && *catalog != release) else {
        return Ok(None);
    };
    let resource = release.member(&hit.token)?.filter(|resource| resource.api_version() == Some(other.version));
    let (Some(resource), Some(arm_type)) = (resource, catalog.member(&other.token)?) else { return Ok(None) };
    let mapping = PropertyMap::new(release, resource, arm_type)?.get(*side, Dialect::Arm, path);
    let own = mapping.filter(|mapping| mapping.basis.is_definite()).and_then(|mapping| mapping.pulumi);
    Ok(own.map(|own| {
        let property = PropertyHit { side: *side, path: own.to_string(), only_in: None };
        let reason = hit.reason.clone().filter(Reason::is_about_property).unwrap_or(Reason::ArmProperty(path.clone()));
        Hit { property: Some(property), ..Hit::of(resource, Some(reason)) }
    }))
}

/// Pulumi's own shapes come first, so that they win a tie.
fn sources<'a>(store: &'a Store, release: &'a Release) -> Vec<&'a Release> {
    if release.is_catalog() {
        return vec![release];
    }
    let with_modules = store.releases().iter().rfind(|other| other.has_explicit_modules());
    let last_with_modules = with_modules.filter(|_| !release.has_explicit_modules());
    let supplements = store.supplements().filter(|supplement| *supplement != release);
    [release].into_iter().chain(supplements).chain(last_with_modules).chain(store.catalog()).collect()
}

fn is_same(a: &Token, b: &Token) -> bool {
    a.namespace.eq_ignore_ascii_case(&b.namespace) && a.name.eq_ignore_ascii_case(&b.name)
}

/// The resources that the query names best, with what `source` calls them.
fn named_in<'a>(store: &Store, query: &'a PropertyQuery, source: &'a Release) -> Result<Vec<NamedResource<'a>>> {
    let to_source = Moves::between(store, query.release, source);
    let mut named = Vec::new();
    for (token, split) in query.best_named() {
        let Some(resource) = query.release.member(&token)? else { continue };
        let tokens: Vec<Token> = match source.id() {
            ReleaseId::Arm if source != query.release => {
                let link = arm::arm_type(store, query.release, resource)?;
                link.iter().filter_map(|link| Token::parse(&link.arm_type)).collect()
            }
            ReleaseId::Provider(_) if source != query.release => {
                to_source.counterparts(resource)?.iter().map(|other| other.token().unversioned()).collect()
            }
            _ => vec![token],
        };
        named.extend(tokens.into_iter().map(|token| NamedResource { resource, split, token }));
    }
    Ok(named)
}

/// The other way round: the resources of the searched release that a path of `source` belongs to.
fn owners_of<'a>(
    store: &'a Store,
    source: &'a Release,
    release: &'a Release,
    from_source: &Moves<'a>,
    VersionedPath { token, versions, .. }: &VersionedPath,
) -> Result<Vec<Member<'a>>> {
    match source.id() {
        ReleaseId::Arm if source != release => arm::resources_of(store, release, &token.to_string()),
        ReleaseId::Provider(_) if source != release => {
            source.member(token)?.map_or(Ok(Vec::new()), |old| from_source.counterparts(old))
        }
        _ => {
            let newest = Token { version: versions.last().copied(), ..token.clone() };
            Ok(release.member(token)?.or(release.member(&newest)?).into_iter().collect())
        }
    }
}

/// `unsplit` is the terms to look for in resources that the query does not name, if any.
fn paths_in(
    source: &Release,
    query: &PropertyQuery,
    named: &[NamedResource],
    unsplit: Option<TermSet>,
) -> Result<Vec<VersionedPath>> {
    let in_namespace = |namespace: &&str| -> Result<Vec<VersionedPath>> {
        let named = named.iter().filter(|own| own.token.namespace.eq_ignore_ascii_case(namespace)).collect_vec();
        if named.is_empty() && unsplit.is_none() {
            return Ok(Vec::new());
        }
        let mentioned = query.finder.mentioned_in(source, namespace, Modules::Explicit)?.unwrap_or(0);
        if named.iter().map(|own| own.split.wanted).chain(unsplit).all(|wanted| wanted & !mentioned != 0) {
            return Ok(Vec::new());
        }
        let wanted_of = |member: &Member| {
            let own = named.iter().filter(|own| own.token.name.eq_ignore_ascii_case(member.name()));
            own.map(|own| own.split.wanted).chain(unsplit).unique().collect_vec()
        };
        source.with_explicit_members(namespace, |members| paths_among(members, query, wanted_of))
    };
    Ok(source.namespaces()?.par_iter().map(in_namespace).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

/// `members` are every version of one namespace's members.
fn paths_among(
    mut members: Vec<Member>,
    query: &PropertyQuery,
    wanted_of: impl Fn(&Member) -> Vec<TermSet>,
) -> Vec<VersionedPath> {
    members.retain(|member| member.kind() == Kind::Resource && !wanted_of(member).is_empty());
    let mut walker = PathFinder::new(&query.finder, &members, &members);
    let mut paths = BTreeMap::new();
    for member in members {
        for wanted in wanted_of(&member) {
            for PathMatch { side, cost, path, property } in walker.walk(member, wanted) {
                let known = paths.entry((member.name(), wanted, path)).or_insert_with(|| {
                    let token = member.token().unversioned();
                    let reason = walker.reason(property);
                    VersionedPath { token, wanted, side, path: walker.spell(path), cost, reason, versions: Vec::new() }
                });
                if query.admits(member, || known.path.clone()) {
                    known.versions.extend(member.api_version());
                }
            }
        }
    }
    paths.into_values().filter(|versioned| !versioned.versions.is_empty()).collect()
}

fn hit(resource: Member, split: &Split, source: &Release, versioned: &VersionedPath) -> (Preference, Hit) {
    let offered = resource.api_versions();
    let preferences = versioned.versions.iter().map(|&version| {
        (Some(version) == resource.api_version(), offered.contains(&version), version.is_stable(), version)
    });
    let preference @ (.., version) = preferences.max().expect("a path is listed only with a version");
    let token = Token { version: Some(version), ..versioned.token.clone() };
    let only_in = Some(OtherVersion { version, source: source.id().clone(), token });
    let property = PropertyHit { side: versioned.side, path: versioned.path.clone(), only_in };
    (preference, split.hit(resource, property, versioned.reason.clone()))
}
