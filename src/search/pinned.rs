//! The members that a query names outright but not by their present name.

use anyhow::Result;
use itertools::Itertools;

use super::resolve::{holders, look_up, moves};
use super::spelling::Spelling;
use super::{Hit, Reason, Searcher};
use crate::link;
use crate::schema::{Member, Source};

fn hit(member: Member, reason: Option<Reason>) -> Hit {
    Hit { token: member.token(), kind: member.kind(), reason, property: None }
}

/// What an explicit-version token, or a token of another release, is in this one.
pub(super) fn by_token(Searcher { store, release }: Searcher, spelling: &Spelling) -> Result<Vec<Hit>> {
    if spelling.namespace.is_none() || spelling.is_arm() != release.is_catalog() {
        return Ok(Vec::new());
    }
    let is_here = release.names()?.any(|name| spelling.matches(name.namespace, name.name));
    if is_here && spelling.version.is_none() {
        return Ok(Vec::new());
    }
    let twins = if is_here { look_up(release, spelling)? } else { Vec::new() };
    if !twins.is_empty() || release.is_catalog() {
        return Ok(twins.into_iter().map(|twin| hit(twin, None)).collect());
    }
    let unversioned = Spelling { version: None, ..spelling.clone() };
    for spelling in [spelling].into_iter().chain((!is_here).then_some(&unversioned)).dedup() {
        if let Some(holder) = holders(store, release, spelling).next() {
            let reason = if holder.id() < release.id() { Reason::MovedFrom } else { Reason::MovesTo };
            let moves = moves(holder, release, spelling)?;
            return Ok(moves.into_iter().map(|(old, new)| hit(new, Some(reason(old)))).collect());
        }
    }
    Ok(Vec::new())
}

/// The resources that are linked to an ARM type. An SDK has no links without the catalog.
pub(super) fn by_arm_type(Searcher { store, release }: Searcher, spelling: &Spelling) -> Result<Vec<Hit>> {
    let has_links = store.catalog().is_some() || release.info()?.source == Source::SchemaJson;
    let Some(provider) =
        spelling.namespace.as_ref().filter(|_| spelling.is_arm() && has_links && !release.is_catalog())
    else {
        return Ok(Vec::new());
    };
    let arm_type = format!("{provider}/{}", spelling.name);
    let resources = link::resources_of(store, release, &arm_type)?;
    Ok(resources.into_iter().map(|resource| hit(resource, Some(Reason::ArmType(arm_type.clone())))).collect())
}
