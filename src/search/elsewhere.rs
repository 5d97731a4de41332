//! Looks through the other releases for what the current one lacks.

use std::collections::hash_map::Entry;

use anyhow::Result;
use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::members::Ranker;
use super::properties::PropertyQuery;
use super::query::Query;
use super::resolve::{holders, look_up};
use super::spelling::Spelling;
use super::{Cost, Hit, Mode, Searcher, pinned};
use crate::lineage::Moves;
use crate::schema::ReleaseId;
use crate::store::{Name, Release, Store};

#[derive(Clone, Debug)]
pub struct Elsewhere {
    /// The first later release that has a match, or else the last earlier one.
    pub release: ReleaseId,
    /// Its best hit.
    pub hit: Hit,
    /// Whether the query plainly means this hit, so that guesses in the current release would mislead.
    pub is_sure: bool,
}

/// An obscure member, named in full with its service, costs less.
const PLAINLY_MEANT: Cost = 15;
/// How many of a release's best properties are compared with the current release.
const MOST_COMPARED: usize = 20;

pub(super) fn find(Searcher { store, release }: Searcher, text: &str, mode: Mode) -> Result<Option<Elsewhere>> {
    if release.is_catalog() {
        return Ok(None);
    }
    if let Some(spelling) = Spelling::parse(text).filter(|it| mode == Mode::Members && it.namespace.is_some())
        && let Some(holder) = holders(store, release, &spelling).next()
        && let Some(&member) = look_up(holder, &spelling)?.first()
    {
        return Ok(Some(Elsewhere { release: holder.id().clone(), hit: pinned::hit(member, None), is_sure: true }));
    }
    // The atlas has the same facts as a fetched copy of one of its releases, in one pack for all.
    let atlas = Store::built_in();
    let releases = store.releases().iter().map(|held| {
        atlas.find(held.id()).filter(|built_in| built_in.counts().ok() == held.counts().ok()).unwrap_or(held)
    });
    let releases = releases.collect_vec();
    let current = releases.iter().find(|it| **it == release).unwrap_or(&release);
    let (earlier, later) = releases.split_at(releases.partition_point(|other| other.id() <= release.id()));
    let mut finder: Box<dyn Finder> = match mode {
        Mode::Members => Box::new(MemberFinder::new(current, text)?),
        Mode::Properties => {
            Box::new(PropertyFinder { text, current, queries: HashMap::default(), silent: HashSet::default() })
        }
    };
    let mut previous = *current;
    for &other in later.iter().chain(earlier.iter().rev()).filter(|other| **other != release) {
        let newest_mate = releases.iter().rfind(|it| **it != other && it.shares_pack_with(other));
        let place = Place {
            is_same_pack: previous.shares_pack_with(other),
            is_newest_of_pack: newest_mate.is_none_or(|mate| mate.id() < other.id()),
        };
        // What is decoded for one release alone is freed at once. A damaged release has nothing to say.
        let found = match newest_mate {
            Some(_) => finder.find(other, other, place),
            None => other.detached().and_then(|detached| finder.find(other, &detached, place)),
        };
        if let Ok(Some(found)) = found {
            return Ok(Some(found));
        }
        previous = other;
    }
    Ok(None)
}

/// Releases of one pack share most of their content, so what one lacked need not be tried again.
#[derive(Clone, Copy)]
struct Place {
    /// As the release tried before.
    is_same_pack: bool,
    is_newest_of_pack: bool,
}

trait Finder<'a> {
    /// `release` is `held`, or a detached copy of it.
    fn find(&mut self, held: &'a Release, release: &Release, place: Place) -> Result<Option<Elsewhere>>;
}

struct MemberFinder<'a> {
    query: Query,
    current: &'a Release,
    /// By [`Name::index`], within the pack last tried.
    is_tried: Vec<bool>,
}

impl<'a> MemberFinder<'a> {
    fn new(current: &'a Release, text: &str) -> Result<Self> {
        let mut finder = Self { query: Query::parse(text), current, is_tried: Vec::new() };
        current.names()?.for_each(|name| _ = first_try(&mut finder.is_tried, &name));
        Ok(finder)
    }
}

fn first_try(is_tried: &mut Vec<bool>, name: &Name) -> bool {
    if name.index >= is_tried.len() {
        is_tried.resize(name.index + 1, false);
    }
    !std::mem::replace(&mut is_tried[name.index], true)
}

impl<'a> Finder<'a> for MemberFinder<'a> {
    fn find(&mut self, _: &'a Release, release: &Release, place: Place) -> Result<Option<Elsewhere>> {
        if !place.is_same_pack {
            self.is_tried.clear();
        }
        let untried = release.names()?.filter(|name| first_try(&mut self.is_tried, name));
        let mut candidates = Ranker::new(release).among(&self.query, untried);
        candidates.retain(|(_, found)| found.is_close());
        candidates.sort_by_key(|(name, found)| (found.cost, name.name.len()));
        for (name, found) in candidates {
            if !self.current.names()?.any(|own| (own.namespace, own.name) == (name.namespace, name.name)) {
                let is_sure = found.cost <= PLAINLY_MEANT;
                return Ok(Some(Elsewhere { release: release.id().clone(), hit: found.into_hit(&name), is_sure }));
            }
        }
        Ok(None)
    }
}

struct PropertyFinder<'a> {
    text: &'a str,
    current: &'a Release,
    /// By major version, within which resources keep their names.
    queries: HashMap<Option<u32>, Option<PropertyQuery<'a>>>,
    /// Namespaces in which no release of the pack last tried mentions the query.
    silent: HashSet<String>,
}

impl<'a> Finder<'a> for PropertyFinder<'a> {
    fn find(&mut self, held: &'a Release, release: &Release, place: Place) -> Result<Option<Elsewhere>> {
        let query = match self.queries.entry(held.id().version().map(|version| version.major)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(PropertyQuery::new(held, self.text)?),
        };
        let Some(query) = query else { return Ok(None) };
        if !place.is_same_pack {
            self.silent.clear();
        }
        let mut namespaces = release.namespaces()?;
        namespaces.retain(|namespace| !self.silent.contains(*namespace) || query.names_any_of(namespace));
        let found = query.in_default_versions(release, &namespaces, MOST_COMPARED)?;
        // The newest release is stored apart from the rest, and so tells nothing about them.
        if !place.is_newest_of_pack {
            self.silent.extend(found.silent.iter().map(|&namespace| namespace.to_owned()));
        }
        let moves = Moves::new(release, self.current);
        for hit in found.shortlist.finish().hits {
            let (Some(member), Some(property)) = (release.member(&hit.token)?, &hit.property) else { continue };
            if moves.counterparts(member)?.iter().all(|own| own.find(&property.path).is_none()) {
                return Ok(Some(Elsewhere { release: release.id().clone(), hit, is_sure: true }));
            }
        }
        Ok(None)
    }
}
