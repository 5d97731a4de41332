//! One resource in every held release, following its moves.

use anyhow::Result;

use crate::schema::Member;
use crate::store::{Release, Store};

/// What one release has of a resource.
#[derive(Clone)]
pub(super) struct Holding<'a> {
    pub release: &'a Release,
    pub default: Option<Member<'a>>,
    /// Its explicit-version members, oldest first.
    pub twins: Vec<Member<'a>>,
}

/// One holding per release of the provider, oldest first.
pub(super) fn trace<'a>(store: &'a Store, _release: &'a Release, member: Member<'a>) -> Result<Vec<Holding<'a>>> {
    let token = member.token().unversioned();
    let hold = |release: &'a Release| {
        Ok(Holding { release, twins: release.twins(&token.namespace, &token.name)?, default: release.member(&token)? })
    };
    store.releases().iter().map(hold).collect()
}
