//! Looks through the other releases for what the current one lacks.

use std::cell::LazyCell;
use std::collections::hash_map::Entry;

use anyhow::Result;
use foldhash::{HashMap, HashSet};

use super::member_name::MemberName;
use super::members::{self, Candidate};
use super::parse::ParsedQuery;
use super::properties::PropertyQuery;
use super::resolve::look_up;
use super::scorer::{NAMED_OUTRIGHT, Pass};
use super::{Cost, Hit, Mode, Reason, Searcher, arm_type};
use crate::arm;
use crate::lineage::Moves;
use crate::schema::ReleaseId;
use crate::store::scan::Scan;
use crate::store::{Name, Release};

/// A match in another release.
#[derive(Clone, Debug)]
pub struct Elsewhere {
    /// The first later release that has a match, or else the last earlier one, or else Azure's catalog.
    pub release: ReleaseId,
    /// Its best hit.
    pub hit: Hit,
    /// Whether the query plainly means this hit, so that guesses in the current release would mislead.
    pub is_sure: bool,
}

/// Even an obscure member costs less than this when it is named in full with its service.
const PLAINLY_MEANT: Cost = 15;
/// How many of a release's best properties are compared with the current release.
const MOST_COMPARED: usize = 20;

pub(super) fn find(searcher: Searcher, text: &str, mode: Mode) -> Result<Option<Elsewhere>> {
    if searcher.other_releases().next().is_none() {
        return Ok(None);
    }
    if mode == Mode::Properties {
        return Ok(find_property(searcher, text, PropertyQuery::of_words));
    }
    let query = ParsedQuery::parse(text);
    if let Some(typed) = query.arm_type() {
        return find_arm_type(searcher, &query, typed);
    }
    let member = find_member(searcher, &query)?;
    if member.as_ref().is_some_and(|found| found.is_sure) || query.terraform_name.is_some() {
        return Ok(member);
    }
    let inside = find_property(searcher, text, PropertyQuery::of_name);
    // A member that has all the words says more than a path that happens to have them.
    Ok(inside.or(member).or_else(|| find_property(searcher, text, PropertyQuery::of_words)))
}

/// The later releases and then the earlier ones, each nearest first. A damaged one is passed over.
fn first_answer<'a>(
    searcher: Searcher<'a>,
    mut ask: impl FnMut(&'a Release) -> Result<Option<Elsewhere>>,
) -> Option<Elsewhere> {
    let (later, earlier): (Vec<_>, Vec<_>) =
        searcher.other_releases().partition(|other| other.id() > searcher.release.id());
    later.into_iter().chain(earlier.into_iter().rev()).find_map(|other| ask(other).ok()?)
}

/// Whether the query plainly means a member that only another release has.
pub(super) fn has_member(searcher: Searcher, text: &str) -> Result<bool> {
    Ok(find_member(searcher, &ParsedQuery::parse(text))?.is_some_and(|found| found.is_sure))
}

fn find_member(searcher: Searcher, query: &ParsedQuery) -> Result<Option<Elsewhere>> {
    if let Some(spelling) = query.spelling.as_ref().filter(|spelling| spelling.namespace.is_some()) {
        // A later release may have it under a new token, with the typed one as an alias.
        let answers_to_it = |name: &Name| {
            spelling.matches(name.namespace, name.name)
                || name.other_names().any(|(namespace, name)| spelling.matches(namespace, name))
        };
        let mut unseen = Unseen::after(searcher.release)?;
        let found = first_answer(searcher, |other| {
            let hit = match spelling.version {
                Some(_) => look_up(other, spelling)?.first().map(|&member| Hit::of(member, None)),
                None => unseen.of(other)?.find(answers_to_it).map(|name| Hit::of_name(&name, None)),
            };
            Ok(hit.map(|hit| Elsewhere { release: other.id().clone(), hit, is_sure: true }))
        });
        if found.is_some() {
            return Ok(found);
        }
    }
    by_words(searcher, query, |_, _| Ok(()))
}

/// The nearest release with a close match among the names that the current one lacks, once `sift` has had them.
fn by_words<'a>(
    searcher: Searcher<'a>,
    query: &ParsedQuery,
    sift: impl Fn(&'a Release, &mut Vec<Candidate<'a>>) -> Result<()>,
) -> Result<Option<Elsewhere>> {
    let mut unseen = Unseen::after(searcher.release)?;
    Ok(first_answer(searcher, |other| {
        let mut close = members::by_words(other, query, Pass::Words, unseen.of(other)?);
        close.retain(|(_, found)| found.is_close());
        sift(other, &mut close)?;
        Ok(close.into_iter().min_by_key(|(name, found)| (found.cost, name.name.len())).map(|(name, found)| {
            let is_sure = found.cost <= PLAINLY_MEANT;
            Elsewhere { release: other.id().clone(), hit: Hit::of_name(&name, found.reason), is_sure }
        }))
    }))
}

/// A release that has a resource of this type or, failing that, the type itself in Azure's catalog.
fn find_arm_type(searcher: Searcher, query: &ParsedQuery, typed: &MemberName) -> Result<Option<Elsewhere>> {
    let store = searcher.store;
    let in_a_release = by_words(searcher, query, |release, close| {
        let (Some(arm_type), false) = (typed.arm_type(), close.is_empty()) else { return Ok(()) };
        let linked = arm::resources_of(store, release, &arm_type)?;
        let is_known = |(name, found): &Candidate| {
            found.cost <= NAMED_OUTRIGHT / 2 || linked.iter().any(|member| member.token() == name.token())
        };
        if close.iter().any(is_known) {
            close.retain(is_known);
            return Ok(());
        }
        arm_type::keep_plausible(Searcher::new(store, release), typed, close).map(drop)
    })?;
    let Some(catalog) = arm::readable_catalog(store).filter(|_| in_a_release.is_none()) else {
        return Ok(in_a_release);
    };
    let hit = look_up(catalog, &typed.unversioned())?.first().map(|&ty| Hit::of(ty, None));
    Ok(hit.map(|hit| Elsewhere { release: ReleaseId::Arm, hit, is_sure: true }))
}

/// Releases share most names, and each is worth one look.
struct Unseen<'a> {
    previous: &'a Release,
    seen: HashSet<(&'a str, &'a str)>,
}

impl<'a> Unseen<'a> {
    fn after(release: &'a Release) -> Result<Self> {
        Ok(Self { previous: release, seen: release.names()?.map(|name| (name.namespace, name.name)).collect() })
    }

    fn of(&mut self, release: &'a Release) -> Result<impl Iterator<Item = Name<'a>>> {
        let new = release.names_beyond(self.previous)?;
        self.previous = release;
        Ok(new.filter(|name| self.seen.insert((name.namespace, name.name))))
    }
}

fn find_property<'a>(
    searcher: Searcher<'a>,
    text: &str,
    parse: impl Fn(&'a Release, &str) -> Result<Option<PropertyQuery<'a>>>,
) -> Option<Elsewhere> {
    // Resources keep their names within a major version, so one parsed query serves all its releases.
    let mut queries = HashMap::default();
    let mut scan = Scan::new(searcher.store);
    first_answer(searcher, |other| {
        let query = match queries.entry(other.major()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(parse(other, text)?),
        };
        let Some(query) = query else { return Ok(None) };
        let (found, _) =
            scan.read(other, |source, progress| query.in_default_versions(source, progress, MOST_COMPARED))?;
        let moves = LazyCell::new(|| Moves::between(searcher.store, other, searcher.release));
        for hit in found.finish().hits {
            let (Some(member), Some(property)) = (other.member(&hit.token)?, &hit.property) else { continue };
            // A type or a value would have been found here, though the property that takes it may be here too.
            if hit.reason.as_ref().is_some_and(Reason::is_about_property)
                || moves.counterparts(member)?.iter().all(|own| own.find(&property.path).is_none())
            {
                return Ok(Some(Elsewhere { release: other.id().clone(), hit, is_sure: true }));
            }
        }
        Ok(None)
    })
}
