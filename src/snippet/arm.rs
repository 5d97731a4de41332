//! A type of Azure's catalog, with what it takes to place a resource of it.

use anyhow::{Result, bail, ensure};
use heck::ToKebabCase;
use itertools::Itertools;

use super::{SnippetError, placeholder};
use crate::arm;
use crate::schema::{ApiVersion, Kind, Member, ReleaseId, Scope};
use crate::sdk::{text_of, words};
use crate::store::{Release, Store};

/// A resource that another lies inside, such as the account of a blob container.
pub struct Ancestor {
    /// `Microsoft.Storage/storageAccounts`
    pub arm_type: String,
    pub version: ApiVersion,
    /// The only name that it can have, or else a placeholder.
    pub name: String,
    /// Whether it can be looked up at its descendant's scope.
    pub is_in_scope: bool,
}

impl Ancestor {
    /// `storageAccounts`
    pub fn segment(&self) -> &str {
        self.arm_type.rsplit('/').next().unwrap_or_default()
    }
}

/// A type at the API version that the snippet is written for.
pub struct ArmType<'a> {
    pub shape: Member<'a>,
    /// The same type at the API version of Pulumi's resource, or the nearest to it. Names pair best there.
    pub counterpart: Member<'a>,
    pub version: ApiVersion,
    pub scope: Scope,
    /// Such a type can be looked up but not created.
    pub is_read_only: bool,
    /// The outermost first.
    pub ancestors: Vec<Ancestor>,
}

impl<'a> ArmType<'a> {
    pub fn locate(
        store: &'a Store,
        release: &'a Release,
        member: Member<'a>,
        asked: Option<ApiVersion>,
        remarks: &mut Vec<String>,
    ) -> Result<Self> {
        let name = member.token().short();
        ensure!(member.kind() == Kind::Resource, "{name} is a function; bicep and azapi snippets are for resources");
        let catalog = store.get(&ReleaseId::Arm)?;
        let link =
            arm::arm_type(store, release, member)?.ok_or(SnippetError::UnknownArmType { member: member.token() })?;
        if link.is_inferred {
            remarks.push(format!("The ARM type was inferred from {name}."));
        }
        let versions = arm::catalog_versions(catalog, &link.arm_type, member)?;
        let wanted = asked.or(member.api_version());
        let Some((shape, version)) = arm::nearest_version(&versions, wanted) else {
            bail!(SnippetError::NotInCatalog { arm_type: link.arm_type });
        };
        if let Some(wanted) = wanted.filter(|&wanted| wanted != version) {
            let held = versions.iter().filter_map(|held| held.api_version()).join(", ");
            ensure!(asked.is_none(), "{}@{wanted} is not in the catalog, which has {held}", link.arm_type);
            remarks.push(format!("Pulumi's API version, {wanted}, is not in the catalog; this is the nearest."));
        }
        let scope = arm::usual_scope(shape);
        let ancestors = ancestors(catalog, shape, version, scope)?;
        let counterpart = arm::nearest_version(&versions, member.api_version()).map_or(shape, |(own, _)| own);
        Ok(Self { shape, counterpart, version, scope, is_read_only: shape.extras().is_read_only(), ancestors })
    }

    /// `Microsoft.Storage/storageAccounts@2024-01-01`
    pub fn versioned_name(&self) -> String {
        format!("{}@{}", self.shape.token().unversioned(), self.version)
    }
}

fn ancestors(catalog: &Release, shape: Member, version: ApiVersion, scope: Scope) -> Result<Vec<Ancestor>> {
    let ancestor = |(end, _): (usize, &str)| {
        let name = &shape.name()[..end];
        let arm_type = format!("{}/{name}", shape.namespace());
        let found = arm::nearest_version(&arm::catalog_versions(catalog, &arm_type, shape)?, Some(version));
        let property = found.iter().flat_map(|(parent, _)| parent.inputs().find("name")).exactly_one().ok();
        let fixed = property.and_then(|name| name.ty().enum_values().into_iter().exactly_one().ok());
        let words = words::singular(name.rsplit('/').next().unwrap_or_default()).to_kebab_case() + "-name";
        Ok(Ancestor {
            arm_type,
            version: found.map_or(version, |(_, version)| version),
            name: fixed.map_or_else(|| placeholder::prompt(&words, property), |name| text_of(name.value())),
            is_in_scope: found.is_none_or(|(parent, _)| parent.extras().has_scope(scope)),
        })
    };
    shape.name().match_indices('/').map(ancestor).collect()
}
