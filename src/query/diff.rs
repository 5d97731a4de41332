//! What changed between two releases, or two API versions?

mod links;

use anyhow::{Result, bail, ensure};
use itertools::Itertools;

use super::Query;
use super::pair::Pair;
pub use crate::diff::{Diff, DiffFilters, Effect, Entry, ModuleDiff, NamespaceDiff, Options, Scope};
use crate::lineage::{self, Moves, ShapePair};
use crate::schema::{ApiVersion, Member, ReleaseId, Token};
use crate::store::{NotHeld, Release};

impl<'a> Query<'a> {
    /// Two API versions are those of one member, whatever the scope.
    pub fn diff(self, pair: &Pair<'a>, scope: &Scope, options: Options) -> Result<Diff<'a>> {
        match pair {
            Pair::Releases(old, new) => self.diff_releases(old, new, scope, options),
            Pair::Shapes(pair) => Ok(Diff::of_shapes(pair, options)),
        }
    }

    /// `old` may be the later release.
    pub fn diff_releases(
        self,
        old: &'a Release,
        new: &'a Release,
        scope: &Scope,
        options: Options,
    ) -> Result<Diff<'a>> {
        check_parts(old, new, scope)?;
        Diff::of_releases(self.store, old, new, scope, options)
    }

    /// As [`Self::diff_releases`] without the guesses at successors, for a reader who sees counts and no single change.
    pub fn diff_overview(
        self,
        old: &'a Release,
        new: &'a Release,
        scope: &Scope,
        options: Options,
    ) -> Result<Diff<'a>> {
        check_parts(old, new, scope)?;
        Diff::without_guesses(self.store, old, new, scope, options)
    }

    /// All that some names mean in a diff, or everything if there are none.
    pub fn diff_scope(self, old: &'a Release, new: &'a Release, names: &[String]) -> Result<Scope> {
        let scopes: Vec<_> = names.iter().map(|name| self.scope_named(old, new, name)).try_collect()?;
        Ok(if scopes.is_empty() { Scope::All } else { Scope::Several(scopes) })
    }

    /// What a name means in a diff: a namespace, an explicit-version module, or a member of either release.
    fn scope_named(self, old: &'a Release, new: &'a Release, name: &str) -> Result<Scope> {
        let namespaces = [old.namespaces()?, new.namespaces()?].concat();
        let is_namespace = |name: &str| namespaces.iter().any(|known| known.eq_ignore_ascii_case(name));
        if namespaces.contains(&name) {
            return Ok(Scope::Namespace(name.to_owned()));
        }
        if let Some((namespace, version)) = name.split_once('/')
            && let Some(version) = ApiVersion::parse(version).filter(|_| is_namespace(namespace))
        {
            let members = [old.explicit_members(namespace)?, new.explicit_members(namespace)?].concat();
            let is_held = members.iter().any(|member| member.explicit_version() == Some(version));
            ensure!(is_held, "neither {old} nor {new} has the module {name}; leave out the API version");
            return Ok(Scope::Module(namespace.to_owned(), version));
        }
        if let Some(token) = Token::parse(name)
            && let Some(member) = old.member(&token)?.or(new.member(&token)?)
        {
            return Ok(Scope::member(member.token()));
        }
        match [new, old].map(|release| self.resolve(release, name)) {
            [Err(_), Err(_)] if is_namespace(name) => Ok(Scope::Namespace(name.to_owned())),
            [Err(error), Err(_)] => Err(error),
            found => Ok(Scope::Members(found.into_iter().flatten().map(|found| found.member.token()).collect())),
        }
    }

    /// What a member of one release is in another: nothing if it is gone, and several members where
    /// a move stays open.
    pub fn counterparts(self, member: Member, from: &'a Release, to: &'a Release) -> Result<Vec<Member<'a>>> {
        Moves::between(self.store, from, to).counterparts(member)
    }

    /// Two API versions' shapes from one source.
    pub fn shape_pair(
        self,
        release: &'a Release,
        member: Member<'a>,
        old: ApiVersion,
        new: ApiVersion,
    ) -> Result<ShapePair<'a>> {
        lineage::shape_pair(self.store, release, member, old, new)
    }
}

/// Beside a whole release, all that a part lacks would read as added or removed.
fn check_parts(old: &Release, new: &Release, scope: &Scope) -> Result<()> {
    if let Ok(part) = [old, new].into_iter().filter(|release| release.is_part()).exactly_one() {
        let is_held = |token: &Token| part.member(token).is_ok_and(|member| member.is_some());
        if !scope.has_only_tokens(&is_held) {
            bail!(NotHeld(part.id().version().map_or(part.id().clone(), ReleaseId::Provider)));
        }
    }
    Ok(())
}
