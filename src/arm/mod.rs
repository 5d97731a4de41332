//! Links Pulumi's resources to the types of Azure's catalog, and their properties to ARM's.
//!
//! A schema.json states the type. For any other source it is inferred from the held catalog, one
//! resource at a time, and left out when in doubt.

mod id_parts;
mod infer;
mod map;
mod pairing;
mod reference;
mod replacement;
mod stems;
mod type_fit;
mod url;
mod variant;

use anyhow::Result;
use itertools::Itertools;

pub use crate::schema::Dialect;
use crate::schema::{ApiVersion, Kind, Member, Scope, Token};
use crate::store::{Release, Store};
pub use id_parts::{IdPart, id_parts, is_named_for};
pub use infer::TypeLinker;
pub use map::{Basis, Mapping, PropertyMap};
pub(crate) use pairing::MAX_FLATTENED;
pub use pairing::{API_VERSION_OUTPUT, Pairing};
pub use reference::reference_page;
pub use replacement::Replacement;
pub use url::url_parameters;

/// The ARM type that a resource stands for.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    /// Such as `Microsoft.Storage/storageAccounts`. Compare it without regard to letter case.
    pub arm_type: String,
    /// Whether azx worked it out, rather than read it in the resource's source.
    pub is_inferred: bool,
}

/// The ARM type of a resource, or `None` when in doubt. A type of the catalog is linked to itself.
///
/// For many resources, a [`TypeLinker`] saves work.
pub fn arm_type(store: &Store, release: &Release, member: Member) -> Result<Option<Link>> {
    let key = format!("{} of {release} at {:?}", member.token(), member.api_version());
    store.memo.get(key, || TypeLinker::new(store, release).link(member)).cloned()
}

/// The default-version resources of a release that are linked to an ARM type, in any letter case.
pub fn resources_of<'a>(store: &'a Store, release: &'a Release, arm_type: &str) -> Result<Vec<Member<'a>>> {
    let mut linker = TypeLinker::new(store, release);
    let mut found = Vec::new();
    for member in linker.possible_resources(arm_type)? {
        if linker.link(member)?.is_some_and(|link| link.arm_type.eq_ignore_ascii_case(arm_type)) {
            found.push(member);
        }
    }
    Ok(found)
}

/// Every version that the catalog has of an ARM type, oldest first. Where `resource` stands for
/// one variant of a discriminated body, each is narrowed to it, and those without it are left out.
pub fn catalog_versions<'a>(catalog: &'a Release, arm_type: &str, resource: Member) -> Result<Vec<Member<'a>>> {
    let (provider, name) = arm_type.split_once('/').unwrap_or_default();
    let mut versions = catalog.explicit_members_where(provider, |other| other.eq_ignore_ascii_case(name))?;
    versions.retain(|version| version.kind() == resource.kind());
    let versions = versions.into_iter().sorted_by_key(|version| version.api_version()).collect_vec();
    Ok(if Dialect::of(resource) == Dialect::Arm { versions } else { variant::narrow(versions, resource) })
}

/// The wanted version, else the newest stable one before it, else the newest before it, else the oldest.
pub fn nearest_version<'a>(versions: &[Member<'a>], wanted: Option<ApiVersion>) -> Option<(Member<'a>, ApiVersion)> {
    let dated = versions.iter().filter_map(|&member| Some((member, member.api_version()?)));
    let earlier = dated.clone().filter(|&(_, version)| wanted.is_none_or(|wanted| version <= wanted));
    earlier.max_by_key(|&(_, version)| (Some(version) == wanted, version.is_stable(), version)).or(dated.clone().next())
}

/// Whether `resources:Resource` can create a type of the catalog. Its URL always has a resource group.
pub fn fits_generic_resource(shape: Member) -> bool {
    !shape.extras().is_read_only() && matches!(usual_scope(shape), Scope::ResourceGroup | Scope::Extension)
}

/// Where a type of the catalog is most often deployed, of the scopes that it allows.
pub fn usual_scope(shape: Member) -> Scope {
    let extras = shape.extras();
    Scope::ALL.into_iter().find(|&scope| extras.has_scope(scope)).unwrap_or(Scope::ResourceGroup)
}

/// A catalog that does not open is left to the store's list of problems, and stops nothing.
pub fn readable_catalog(store: &Store) -> Option<&Release> {
    store.catalog().filter(|catalog| catalog.info().is_ok())
}

/// Decodes the catalog's likeliest provider for a namespace, for a caller that is about to read its API versions.
/// That caller meets any damage.
pub fn read_ahead(catalog: &Release, namespace: &str) {
    let _ = infer::provider_named(catalog, namespace).map(|provider| catalog.load(provider));
}

/// The function that is named after a resource with this verb, such as `get`.
fn function_of<'r>(release: &'r Release, resource: Member, verb: &str) -> Result<Option<Member<'r>>> {
    let name = [verb, resource.name()].concat();
    release.member(&Token { namespace: resource.namespace().to_owned(), name, version: resource.explicit_version() })
}

fn is_resource(member: &Member) -> bool {
    member.kind() == Kind::Resource
}
