//! A query as the name of a namespace, which may have been renamed or split.

use std::cmp::Reverse;

use anyhow::Result;
use foldhash::HashSet;
use itertools::Itertools;

use super::Subject;
use super::members::by_words;
use super::parse::ParsedQuery;
use super::scorer::Pass;
use crate::schema::Kind;
use crate::store::{Name, Release};

/// The resources that were in `namespace` and are now in another, each with its former name.
pub(super) fn moved_out<'a>(release: &'a Release, namespace: &str) -> Result<Vec<(Name<'a>, &'a str)>> {
    let mut stayed = HashSet::default();
    let mut moved = Vec::new();
    for name in release.names()? {
        if name.namespace == namespace {
            stayed.insert(name.name);
        } else {
            let former = name.other_names().filter(|(own, _)| *own == namespace);
            moved.extend(former.map(|(_, former)| (name, former)));
        }
    }
    // An alias is a move only when the old token is gone.
    moved.retain(|(_, former)| !stayed.contains(former));
    moved.dedup_by_key(|(name, _)| name.index);
    Ok(moved)
}

/// The namespaces that have taken over resources of this one, with the largest share first.
pub(super) fn successors(release: &Release, namespace: &str) -> Result<Vec<String>> {
    let shares = moved_out(release, namespace)?.into_iter().map(|(name, _)| name.namespace).dedup_with_count();
    Ok(shares.sorted_by_key(|&(share, _)| Reverse(share)).map(|(_, successor)| successor.to_owned()).collect())
}

/// The namespace, present or former, that has this name in any letter case.
pub(super) fn named(release: &Release, typed: &str) -> Result<Option<Subject>> {
    let present = release.find_namespace(typed)?;
    let name = present.map_or_else(|| typed.to_ascii_lowercase(), str::to_owned);
    let moved_to = successors(release, &name)?;
    if present.is_none() && moved_to.is_empty() {
        return Ok(None);
    }
    let count = release.names()?.filter(|own| own.namespace == name && own.kind == Kind::Resource).count();
    Ok(Some(Subject::Namespace { name, resources: present.map(|_| count), moved_to }))
}

/// The namespace that a program most likely imports under this name, such as `kv` or `postgresql`.
pub(super) fn meant_by(release: &Release, alias: &str) -> Result<Option<String>> {
    let candidates = by_words(release, &ParsedQuery::parse(alias), Pass::Words, release.names()?);
    let best = candidates.iter().filter(|(_, found)| found.is_close()).min_by_key(|(_, found)| found.cost);
    Ok(best.map(|(name, _)| name.namespace.to_owned()))
}
