//! A resource and the functions that read it.

use anyhow::Result;

use crate::schema::{Kind, Member};
use crate::sdk::{Module, words};
use crate::store::Release;

/// The family that `member` belongs to, itself included: the resource, its `get` function, and then
/// its other functions.
pub fn related<'a>(release: &'a Release, member: Member<'a>) -> Result<Vec<Member<'a>>> {
    let module = Module::members_beside(release, member)?;
    let (resources, mut family): (Vec<_>, Vec<_>) =
        module.into_iter().partition(|other| other.kind() == Kind::Resource);
    let owner = if member.kind() == Kind::Resource { Some(member) } else { words::owner_of(member, &resources) };
    let Some(resource) = owner else { return Ok(vec![member]) };
    family.retain(|&function| words::owner_of(function, &resources) == Some(resource));
    family.sort_by_key(|function| words::resource_read_by(function.name()) != Some(resource.name()));
    family.insert(0, resource);
    Ok(family)
}
