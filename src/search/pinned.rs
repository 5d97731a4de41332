//! The members that a query names outright but not by their present name.

use anyhow::Result;
use itertools::Itertools;

use super::judge::CONVINCING;
use super::members::Candidate;
use super::resolve::{holders, look_up, moves};
use super::spelling::Spelling;
use super::{Hit, Reason, Searcher};
use crate::arm;
use crate::schema::{Member, PACKAGE, Source};

pub(super) fn hit(member: Member, reason: Option<Reason>) -> Hit {
    Hit { token: member.token(), kind: member.kind(), reason, property: None }
}

/// What an explicit-version token, or a token of another release, is in this one: nothing if it is
/// gone. `candidates` are what its words match.
pub(super) fn by_token(
    searcher: Searcher,
    text: &str,
    spelling: &Spelling,
    candidates: &[Candidate],
) -> Result<Option<Vec<Hit>>> {
    let Searcher { store, release } = searcher;
    let Some(namespace) = spelling.namespace.as_ref().filter(|_| spelling.is_arm() == release.is_catalog()) else {
        return Ok(None);
    };
    let (mut is_here, mut is_alias, mut is_being_typed) = (false, false, false);
    for name in release.names()? {
        is_here |= spelling.matches(name.namespace, name.name);
        is_alias |= name.other_names().any(|(namespace, name)| spelling.matches(namespace, name));
        is_being_typed |= name.name.get(..spelling.name.len()).is_some_and(|it| spelling.matches(name.namespace, it));
    }
    let twins = if is_here && spelling.version.is_some() { look_up(release, spelling)? } else { Vec::new() };
    if !twins.is_empty() {
        return Ok(Some(twins.into_iter().map(|twin| hit(twin, None)).collect()));
    }
    // Asking every other release is too slow to do at each key, or for a name that an SDK has decorated.
    let is_decorated = !text.contains(':')
        && candidates.iter().any(|(name, it)| it.cost <= CONVINCING && name.namespace.eq_ignore_ascii_case(namespace));
    let is_exact = is_alias || text.trim_start().starts_with(PACKAGE) || !(is_decorated || is_being_typed);
    let may_be_elsewhere = if is_here { spelling.version.is_some() } else { is_exact };
    if release.is_catalog() || !may_be_elsewhere {
        return Ok(None);
    }
    let unversioned = Spelling { version: None, ..spelling.clone() };
    for spelling in [spelling].into_iter().chain((!is_here).then_some(&unversioned)).dedup() {
        if let Some(holder) = holders(store, release, spelling).next() {
            let reason = if holder.id() < release.id() { Reason::MovedFrom } else { Reason::MovesTo };
            let moves = moves(holder, release, spelling)?.into_iter().map(|(old, new)| hit(new, Some(reason(old))));
            return Ok(Some(moves.collect_vec()).filter(|moves| !(moves.is_empty() && is_here)));
        }
    }
    Ok(None)
}

/// The resources that are linked to an ARM type. `is_listed` says that the table has named one.
pub(super) fn by_arm_type(
    Searcher { store, release }: Searcher,
    spelling: &Spelling,
    is_listed: bool,
) -> Result<Vec<Hit>> {
    let Some(provider) = spelling.namespace.as_ref().filter(|_| spelling.is_arm() && !release.is_catalog()) else {
        return Ok(Vec::new());
    };
    let unversioned = Spelling { version: None, ..spelling.clone() };
    let in_catalog = store.catalog().map(|catalog| look_up(catalog, &unversioned)).transpose()?.unwrap_or_default();
    // Linking takes longer than the rest of a search, and adds to the table only where each variant
    // of a type is a resource of its own.
    let is_worth_linking = match is_listed {
        true => in_catalog.iter().any(|ty| ty.inputs().objects().len() > 1),
        false => !in_catalog.is_empty() || release.info()?.source == Source::SchemaJson,
    };
    if !is_worth_linking {
        return Ok(Vec::new());
    }
    let arm_type = format!("{provider}/{}", spelling.name);
    let resources = arm::resources_of(store, release, &arm_type)?;
    Ok(resources.into_iter().map(|resource| hit(resource, Some(Reason::ArmType(arm_type.clone())))).collect())
}
