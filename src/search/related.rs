//! A resource and the functions that read it.

use anyhow::Result;

use super::words::noun_of;
use crate::schema::{Kind, Member};
use crate::store::Release;

/// The family that `member` belongs to, itself included: the resource, its `get` function, and then
/// its other functions. A function belongs to the resource with the longest name that starts its own.
pub fn related<'a>(release: &'a Release, member: Member<'a>) -> Result<Vec<Member<'a>>> {
    let mut module = match member.explicit_version() {
        Some(_) => release.explicit_members(member.namespace())?,
        None => release.members(member.namespace())?,
    };
    module.retain(|other| other.explicit_version() == member.explicit_version());
    let (resources, functions): (Vec<_>, Vec<_>) = module.into_iter().partition(|it| it.kind() == Kind::Resource);
    let owner_of = |member: Member<'a>| match member.kind() {
        Kind::Resource => Some(member),
        Kind::Function => {
            let owners = resources.iter().filter(|resource| belongs_to(member.name(), resource.name()));
            owners.max_by_key(|resource| resource.name().len()).copied()
        }
    };
    let Some(resource) = owner_of(member) else { return Ok(vec![member]) };
    let mut family: Vec<_> = functions.into_iter().filter(|&function| owner_of(function) == Some(resource)).collect();
    family.sort_by_key(|function| function.name().strip_prefix("get") != Some(resource.name()));
    family.insert(0, resource);
    Ok(family)
}

/// Whether a function is named after a resource, as `listVaultKeys` and `listVaults` are after `Vault`.
pub(super) fn belongs_to(function: &str, resource: &str) -> bool {
    let rest = noun_of(function).strip_prefix(resource);
    rest.is_some_and(|rest| rest == "s" || !rest.starts_with(|c: char| c.is_ascii_lowercase()))
}
