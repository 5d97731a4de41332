//! Finds properties that only another API version has, in whatever holds such shapes: explicit-version
//! modules, supplements and Azure's catalog.

use std::collections::BTreeMap;

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;

use super::needles::Terms;
use super::paths::{Found, Walker};
use super::properties::{PropertyQuery, Reading};
use super::shortlist::Shortlist;
use super::{Cost, Hit, OtherVersion, PropertyHit};
use crate::schema::{ApiVersion, Kind, Member, ReleaseId, Side, Token};
use crate::store::{Release, Store};
use crate::{arm, lineage};

const IN_ANOTHER_VERSION: Cost = 6;
/// Tracing a shape back to its resources is slow, so it is done for this many of the best.
const MOST_TRACED: usize = 50;

/// One path of one resource or type, and the API versions that have it.
struct Sighting {
    /// Without a version.
    token: Token,
    wanted: Terms,
    side: Side,
    path: String,
    cost: Cost,
    versions: Vec<ApiVersion>,
}

/// A resource that the query names, and what it is called in some source of shapes.
struct Named<'a> {
    resource: Member<'a>,
    reading: &'a Reading,
    token: Token,
}

/// The default version, then those that the release offers, then stable ones, then the newest.
type Preference = (bool, bool, bool, ApiVersion);

/// Looks at the resources that the query names best and, if `everywhere`, at all others.
pub(super) fn search(store: &Store, query: &PropertyQuery, everywhere: bool, found: &mut Shortlist) -> Result<()> {
    let release = query.release;
    // By resource and by path, less the `properties` that Pulumi may flatten.
    let mut best: BTreeMap<(Token, String), (Preference, Cost, Hit)> = BTreeMap::new();
    for source in sources(store, release) {
        let named = named_in(store, query, source)?;
        let mut sightings = sightings_in(source, query, &named, everywhere)?;
        sightings.sort_by_key(|sighting| sighting.cost);
        let mut owners = foldhash::HashMap::default();
        for sighting in sightings {
            let is_owner = |it: &&Named| it.reading.wanted == sighting.wanted && is_same(&it.token, &sighting.token);
            let mut readings = named.iter().filter(is_owner).map(|it| (it.resource, it.reading.clone())).collect_vec();
            if sighting.wanted == query.needles.all() {
                if !owners.contains_key(&sighting.token) && (source == release || owners.len() < MOST_TRACED) {
                    owners.insert(sighting.token.clone(), owners_of(store, source, release, &sighting)?);
                }
                let resources = owners.get(&sighting.token).into_iter().flatten();
                readings.extend(resources.map(|&resource| (resource, query.whole_reading(resource))));
            }
            for (resource, reading) in readings {
                let (preference, hit) = hit(resource, &reading, source, &sighting);
                let flat = sighting.path.split('.').filter(|&name| name != "properties").join(".").to_lowercase();
                let key = (hit.token.clone(), flat);
                if best.get(&key).is_none_or(|(known, ..)| preference > *known) {
                    best.insert(key, (preference, reading.cost + sighting.cost + IN_ANOTHER_VERSION, hit));
                }
            }
        }
    }
    best.into_values().for_each(|(_, cost, hit)| found.offer(cost, || hit));
    Ok(())
}

/// Pulumi's own shapes come first, so that they win a tie.
fn sources<'a>(store: &'a Store, release: &'a Release) -> Vec<&'a Release> {
    if release.is_catalog() {
        return vec![release];
    }
    let has_twins = |release: &Release| release.id().version().is_some_and(|version| version.has_explicit_modules());
    let last_with_twins = store.releases().iter().rfind(|other| has_twins(other)).filter(|_| !has_twins(release));
    let supplements = store.supplements().filter(|supplement| *supplement != release);
    [release].into_iter().chain(supplements).chain(last_with_twins).chain(store.catalog()).collect()
}

fn is_same(a: &Token, b: &Token) -> bool {
    a.namespace.eq_ignore_ascii_case(&b.namespace) && a.name.eq_ignore_ascii_case(&b.name)
}

fn shares_names(source: &Release, release: &Release) -> bool {
    source == release || matches!(source.id(), ReleaseId::Supplement(..))
}

fn named_in<'a>(store: &Store, query: &'a PropertyQuery, source: &'a Release) -> Result<Vec<Named<'a>>> {
    let mut named = Vec::new();
    for (token, reading) in query.best_named() {
        let Some(resource) = query.release.member(&token)? else { continue };
        let tokens: Vec<Token> = if shares_names(source, query.release) {
            vec![token]
        } else if source.is_catalog() {
            arm::arm_type(store, query.release, resource)?
                .and_then(|it| Token::parse(&it.arm_type))
                .into_iter()
                .collect()
        } else {
            lineage::counterparts(resource, query.release, source)?.iter().map(|it| it.token().unversioned()).collect()
        };
        named.extend(tokens.into_iter().map(|token| Named { resource, reading, token }));
    }
    Ok(named)
}

fn owners_of<'a>(
    store: &'a Store,
    source: &'a Release,
    release: &'a Release,
    sighting: &Sighting,
) -> Result<Vec<Member<'a>>> {
    let newest = Token { version: sighting.versions.last().copied(), ..sighting.token.clone() };
    if shares_names(source, release) {
        return Ok(release.member(&sighting.token)?.or(release.member(&newest)?).into_iter().collect());
    }
    if source.is_catalog() {
        return arm::resources_of(store, release, &sighting.token.to_string());
    }
    match source.member(&sighting.token)? {
        Some(member) => lineage::counterparts(member, source, release),
        None => Ok(Vec::new()),
    }
}

fn sightings_in(source: &Release, query: &PropertyQuery, named: &[Named], everywhere: bool) -> Result<Vec<Sighting>> {
    let in_namespace = |namespace: &&str| -> Result<Vec<Sighting>> {
        let named = named.iter().filter(|it| it.token.namespace.eq_ignore_ascii_case(namespace)).collect_vec();
        let whole = everywhere.then_some(query.needles.all());
        if !query.is_worth_reading(source, namespace, true, named.iter().map(|it| it.reading.wanted).chain(whole))? {
            return Ok(Vec::new());
        }
        // Every version of a namespace can take many megabytes, which must not stay.
        let source = source.detached()?;
        let wanted_of = |member: &Member| {
            let own = named.iter().filter(|it| it.token.name.eq_ignore_ascii_case(member.name()));
            own.map(|it| it.reading.wanted).chain(whole).unique().collect_vec()
        };
        let mut members = source.explicit_members(namespace)?;
        members.retain(|member| member.kind() == Kind::Resource && !wanted_of(member).is_empty());
        let mut walker = Walker::new(&query.needles, members.iter().copied());
        let mut sightings: BTreeMap<(&str, Terms, String), Sighting> = BTreeMap::new();
        for member in members {
            for wanted in wanted_of(&member) {
                walker.walk(member, wanted, |found| {
                    if query.admits(member, &found) {
                        let (token, path, Found { side, cost, .. }) =
                            (member.token().unversioned(), found.path(), found);
                        let key = (member.name(), wanted, path.clone());
                        let new = Sighting { token, wanted, side, path, cost, versions: Vec::new() };
                        sightings.entry(key).or_insert(new).versions.extend(member.api_version());
                    }
                });
            }
        }
        Ok(sightings.into_values().filter(|sighting| !sighting.versions.is_empty()).collect())
    };
    Ok(source.namespaces()?.par_iter().map(in_namespace).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

fn hit(resource: Member, reading: &Reading, source: &Release, sighting: &Sighting) -> (Preference, Hit) {
    let offered = resource.api_versions();
    let preferences = sighting.versions.iter().map(|&version| {
        (Some(version) == resource.api_version(), offered.contains(&version), version.is_stable(), version)
    });
    let preference @ (.., version) = preferences.max().expect("a sighting has a version");
    let token = Token { version: Some(version), ..sighting.token.clone() };
    let only_in = Some(OtherVersion { version, source: source.id().clone(), token });
    let property = Some(PropertyHit { side: sighting.side, path: sighting.path.clone(), only_in });
    (preference, Hit { token: resource.token(), kind: resource.kind(), reason: reading.reason.clone(), property })
}
