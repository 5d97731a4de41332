//! Reads Pulumi's schema.json, as checked in at a tag or as `pulumi package get-schema` prints it.

mod document;
mod namespace;
mod spec;

use std::collections::BTreeMap;
use std::io::Read;

use anyhow::{Context, Result, anyhow, ensure};

use super::limits::SCHEMA_PARSE_ALLOWANCE;
use super::{largest_first, release_of};
use crate::schema::{ApiVersion, Kind, PACKAGE, ReleaseId, ReleaseInfo, Schema, Source, Token, Version};
use namespace::{Declared, Shared};
use spec::Package;

/// `release` names a schema that states no version.
pub fn read(stream: impl Read, release: Option<Version>) -> Result<Schema> {
    let package = document::read(stream)?;
    let (id, api_version) = identify(&package, release)?;
    let csharp = package.language.as_ref().and_then(|languages| languages.csharp.as_ref());
    let declarations = package.types.iter().chain(&package.resources).chain(&package.functions);
    let length: usize = declarations.map(|declaration| declaration.length).sum();
    let shared = Shared {
        types: package.types.iter().map(|declaration| (&*declaration.token, declaration)).collect(),
        csharp_namespaces: csharp.and_then(|csharp| csharp.namespaces.as_ref()),
        marks_replacements: package.has_replacement_flags || id.version().is_some_and(|version| version.major >= 2),
        allowance: (2 * length + SCHEMA_PARSE_ALLOWANCE).into(),
    };
    let namespaces = by_namespace(&package, api_version)?;
    ensure!(!namespaces.is_empty(), "it holds no resources or functions; get the schema again");
    let size = |(_, members): &(String, Vec<Declared>)| members.iter().map(|member| member.json.length as u64).sum();
    let graphs = largest_first(namespaces, size, |(name, members)| namespace::read(&shared, &name, &members))?;
    Ok(Schema { info: ReleaseInfo { id, source: Source::SchemaJson, date: None, has_descriptions: true }, graphs })
}

/// A package such as `azure-native_storage_v20240101` holds one module at one API version.
fn identify(package: &Package, release: Option<Version>) -> Result<(ReleaseId, Option<ApiVersion>)> {
    let name = package.name.as_deref().context("it is JSON, but not a Pulumi package's schema: it has no name")?;
    let foreign = || anyhow!("it is the schema of {name:?}, and azx reads only {PACKAGE}'s");
    let one_module = match name.strip_prefix(PACKAGE).ok_or_else(foreign)? {
        "" => None,
        suffix => Some((
            suffix,
            suffix.rsplit_once('_').and_then(|(_, version)| ApiVersion::parse(version)).ok_or_else(foreign)?,
        )),
    };
    let of_provider =
        package.parameterization.as_ref().and_then(|added| added.base_provider.as_ref()?.version.as_deref());
    let stated = of_provider.into_iter().chain(package.version.as_str()).find_map(Version::parse);
    let version = release_of(stated, release)?;
    Ok(match one_module {
        None => (ReleaseId::Provider(version), None),
        Some((suffix, api_version)) => {
            let id =
                suffix.starts_with('_').then(|| ReleaseId::parse(&format!("{version}{}", suffix.replace('-', ""))));
            (id.flatten().ok_or_else(foreign)?, Some(api_version))
        }
    })
}

fn by_namespace<'j>(
    package: &'j Package,
    api_version: Option<ApiVersion>,
) -> Result<BTreeMap<String, Vec<Declared<'j>>>> {
    let mut namespaces: BTreeMap<String, Vec<Declared>> = BTreeMap::new();
    for (kind, entries) in [(Kind::Resource, &package.resources), (Kind::Function, &package.functions)] {
        // The provider's own methods have tokens like `pulumi:providers:azure-native/method`.
        for json in entries.iter().filter(|json| !json.token.starts_with("pulumi:")) {
            let parsed = module_and_name(&json.token)
                .and_then(|(module, name)| Some((module, Token::parse(&format!("{module}:{name}"))?)));
            let (module, mut token) = parsed.with_context(|| format!("{:?} is not a valid token", json.token))?;
            token.version = token.version.or(api_version);
            namespaces.entry(token.namespace.clone()).or_default().push(Declared { token, module, kind, json });
        }
    }
    Ok(namespaces)
}

fn module_and_name(token: &str) -> Option<(&str, &str)> {
    token.split_once(':')?.1.split_once(':')
}
