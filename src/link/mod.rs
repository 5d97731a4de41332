//! Links Pulumi's resources to the types of Azure's catalog.

use anyhow::Result;

use crate::schema::{Kind, Member};
use crate::store::{Release, Store};

/// The ARM type that a resource stands for.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    /// Such as `Microsoft.Storage/storageAccounts`. Compare it without regard to letter case.
    pub arm_type: String,
    /// Whether azx worked it out, rather than read it in the resource's source.
    pub is_inferred: bool,
}

/// The ARM type of a resource, or `None` when in doubt. A type of the catalog is linked to itself.
pub fn arm_type(_store: &Store, release: &Release, member: Member) -> Result<Option<Link>> {
    let stated = match release.is_catalog() {
        true => Some(member.token().unversioned().to_string()),
        false => member.extras().arm_type,
    };
    Ok(stated.filter(|_| member.kind() == Kind::Resource).map(|arm_type| Link { arm_type, is_inferred: false }))
}

/// The default-version resources of a release that are linked to an ARM type, in any letter case.
pub fn resources_of<'a>(store: &'a Store, release: &'a Release, arm_type: &str) -> Result<Vec<Member<'a>>> {
    let mut found = Vec::new();
    for namespace in release.namespaces()? {
        for member in release.members(namespace)? {
            if self::arm_type(store, release, member)?.is_some_and(|it| it.arm_type.eq_ignore_ascii_case(arm_type)) {
                found.push(member);
            }
        }
    }
    Ok(found)
}

/// Every version that the catalog has of a linked type, oldest first.
pub fn catalog_versions<'a>(catalog: &'a Release, link: &Link) -> Result<Vec<Member<'a>>> {
    let (provider, name) = link.arm_type.split_once('/').unwrap_or_default();
    let mut versions = catalog.explicit_members(provider)?;
    versions.retain(|version| version.kind() == Kind::Resource && version.name().eq_ignore_ascii_case(name));
    versions.sort_by_key(|version| version.api_version());
    Ok(versions)
}
