//! Turns a NAME into one member, or into an error that says what to type instead.

use anyhow::{Result, anyhow, bail};
use itertools::Itertools;

use super::spelling::{Spelling, is_same_name};
use super::{Mode, Searcher};
use crate::schema::{Member, Token, text};
use crate::store::{Origin, Release, Store};
use crate::{arm, lineage};

const MOST_CANDIDATES: usize = 20;
const MOST_SUGGESTIONS: usize = 5;

/// The one member that NAME means in `release`.
pub fn resolve<'a>(store: &'a Store, release: &'a Release, name: &str) -> Result<Member<'a>> {
    match find(store, release, name)? {
        Some((_, member)) => Ok(member),
        None => Err(explain_absence(store, release, name)?),
    }
}

/// As [`resolve`], but a name that `release` lacks is taken from the newest release that has it.
pub fn resolve_anywhere<'a>(store: &'a Store, release: &'a Release, name: &str) -> Result<(&'a Release, Member<'a>)> {
    if let Some(found) = find(store, release, name)? {
        return Ok(found);
    }
    let holder = Spelling::parse(name).and_then(|spelling| holders(store, release, &spelling).next());
    match holder.map(|holder| find(store, holder, name)).transpose()?.flatten() {
        Some(found) => Ok(found),
        None => Err(explain_absence(store, release, name)?),
    }
}

/// The member and what holds it, which is `release` or a supplement. An ambiguous name is an error.
fn find<'a>(store: &'a Store, release: &'a Release, name: &str) -> Result<Option<(&'a Release, Member<'a>)>> {
    let Some(spelling) = Spelling::parse(name) else { return Ok(None) };
    let mut members = match spelling.is_arm() && !release.is_catalog() {
        true if spelling.version.is_none() => arm::resources_of(store, release, name.trim())?,
        _ => look_up(release, &spelling)?,
    };
    if members.is_empty() && spelling.version.is_some() && !release.is_catalog() {
        let own_first = store.supplements().sorted_by_key(|it| it.id().version() == release.id().version()).rev();
        for supplement in own_first {
            if let [member] = look_up(supplement, &spelling)?[..] {
                return Ok(Some((supplement, member)));
            }
        }
        // A 3.x release has no explicit-version modules, but its default is one of those versions.
        members = look_up(release, &Spelling { version: None, ..spelling.clone() })?;
        members.retain(|member| member.api_version() == spelling.version);
    }
    match members[..] {
        [] => Ok(None),
        [member] => Ok(Some((release, member))),
        _ => {
            let ranked = Searcher::new(store, release).search(name, Mode::Members, usize::MAX)?.hits;
            let rank = |token: &Token| ranked.iter().position(|hit| hit.token == token.unversioned());
            let tokens = members.iter().map(|member| member.token()).sorted_by_key(|it| rank(it).unwrap_or(usize::MAX));
            let more = match members.len().checked_sub(MOST_CANDIDATES) {
                Some(more @ 1..) => format!("\n  and {more} more, which `azx search` lists"),
                _ => String::new(),
            };
            bail!("{} is ambiguous; name one of these:{}{more}", name.trim(), listed(tokens.take(MOST_CANDIDATES)))
        }
    }
}

/// The members of one release that a spelling fits. With a namespace it reads only that namespace.
pub(super) fn look_up<'a>(release: &'a Release, spelling: &Spelling) -> Result<Vec<Member<'a>>> {
    let namespaces: Vec<&str> = match &spelling.namespace {
        Some(namespace) => vec![namespace],
        None => release
            .names()?
            .filter(|it| spelling.matches(it.namespace, it.name))
            .map(|it| it.namespace)
            .dedup()
            .collect(),
    };
    let mut found = Vec::new();
    for namespace in namespaces {
        let named = |members: Vec<Member<'a>>| members.into_iter().filter(|it| is_same_name(&spelling.name, it.name()));
        let before = found.len();
        match spelling.version {
            Some(version) => found.extend(
                named(release.explicit_members(namespace)?).filter(|it| it.explicit_version() == Some(version)),
            ),
            None => found.extend(named(release.members(namespace)?)),
        }
        if found.len() == before && spelling.version.is_none() {
            found.extend(named(release.explicit_members(namespace)?).next_back());
        }
    }
    // Names that differ only in letter case are told apart by an exact spelling.
    if found.iter().map(|member| member.namespace()).all_equal() && found.iter().any(|it| it.name() == spelling.name) {
        found.retain(|member| member.name() == spelling.name);
    }
    Ok(found)
}

/// The other releases that have a name, newest first. One that cannot be read has nothing.
pub(super) fn holders<'a>(
    store: &'a Store,
    release: &'a Release,
    spelling: &Spelling,
) -> impl Iterator<Item = &'a Release> {
    let has_name = move |other: &Release| -> Result<bool> {
        if let Some(namespace) = &spelling.namespace
            && !other.namespaces()?.iter().any(|held| held.eq_ignore_ascii_case(namespace))
        {
            return Ok(false);
        }
        // The atlas's releases share what they decode; for any other, it should not stay.
        let detached = (other.origin()? != Origin::BuiltIn).then(|| other.detached()).transpose()?;
        let other = detached.as_ref().unwrap_or(other);
        Ok(match spelling.version {
            Some(_) => !look_up(other, spelling)?.is_empty(),
            None => other.names()?.any(|it| spelling.matches(it.namespace, it.name)),
        })
    };
    store.releases().iter().rev().filter(move |other| *other != release && has_name(other).unwrap_or(false))
}

/// Where the members that `spelling` names in `holder` are in `release`, as pairs of old and new.
pub(super) fn moves<'a>(
    holder: &'a Release,
    release: &'a Release,
    spelling: &Spelling,
) -> Result<Vec<(Token, Member<'a>)>> {
    let mut moves = Vec::new();
    for old in look_up(holder, spelling)? {
        moves.extend(lineage::counterparts(old, holder, release)?.into_iter().map(|new| (old.token(), new)));
    }
    Ok(moves)
}

fn explain_absence(store: &Store, release: &Release, name: &str) -> Result<anyhow::Error> {
    let shown = text::clean_line(name.trim());
    let mut message = match release.is_catalog() {
        true => format!("Azure's catalog has no {shown}"),
        false => format!("release {release} has no {shown}"),
    };
    if let Some(spelling) = Spelling::parse(name) {
        let default = look_up(release, &Spelling { version: None, ..spelling.clone() })?;
        let holder = if release.is_catalog() { None } else { holders(store, release, &spelling).next() };
        if let (Some(version), [member]) = (spelling.version, &default[..]) {
            message += &match release.is_catalog() {
                true => format!("; `azx timeline -r arm {}` lists its API versions", member.token()),
                false => format!("; name {} and add `--api {version}`", member.token()),
            };
            message.extend(holder.map(|holder| format!(", or add `-r {holder}`, which has that module")));
            return Ok(anyhow!(message));
        }
        if let Some(holder) = holder {
            let is_past = holder.id() < release.id();
            let new = moves(holder, release, &spelling)?.into_iter().map(|(_, new)| new.token()).unique().join(" or ");
            message += &match (new.is_empty(), is_past) {
                (false, true) => format!("; it moved to {new}"),
                (false, false) => format!("; its token there is {new}"),
                (true, true) => format!("; the last release that has it is {holder}, so add `-r {holder}`"),
                (true, false) => format!("; release {holder} has it, so add `-r {holder}`"),
            };
            return Ok(anyhow!(message));
        }
        if spelling.is_arm() && !release.is_catalog() && store.catalog().is_some() {
            message += " (ARM types are browsed with `-r arm`)";
        }
    }
    let hits = Searcher::new(store, release).search(name, Mode::Members, MOST_SUGGESTIONS)?.hits;
    Ok(match hits.is_empty() {
        true => anyhow!("{message}; `azx search WORDS` finds names"),
        false => anyhow!("{message}; did you mean one of these?{}", listed(hits.into_iter().map(|hit| hit.token))),
    })
}

fn listed(tokens: impl Iterator<Item = Token>) -> String {
    tokens.map(|token| format!("\n  {token}")).collect()
}
