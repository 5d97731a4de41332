//! Reads Pulumi's schema.json, as checked in at a tag or as `pulumi package get-schema` prints it.

mod document;
mod link;
mod spec;

use std::collections::BTreeMap;
use std::io::Read;

use anyhow::{Context, Result, anyhow, ensure};

use super::limits::SCHEMA_PARSE_ALLOWANCE;
use super::{UNVERSIONED, largest_first};
use crate::schema::{ApiVersion, Kind, PACKAGE, ReleaseId, ReleaseInfo, Schema, Source, Token, Version};
use document::Document;
use link::{Declared, Shared};
use spec::Package;

/// `release` overrides the version that the schema states.
pub fn read(stream: impl Read, release: Option<Version>) -> Result<Schema> {
    let document = Document::read(stream)?;
    let package: Package = document.parse(&document.text)?;
    let (id, api_version) = identify(&package, release)?;
    let csharp = package.language.as_ref().and_then(|languages| languages.csharp.as_ref());
    let shared = Shared {
        document: &document,
        types: package.types.0.iter().map(|(token, json)| (&**token, *json)).collect(),
        csharp_namespaces: csharp.iter().flat_map(|it| &it.namespaces.0).map(|(key, name)| (&**key, &**name)).collect(),
        marks_replacements: id.version().is_some_and(|version| version.major >= 2)
            || document.text.contains("\"willReplaceOnChanges\""),
        allowance: (2 * document.text.len() + SCHEMA_PARSE_ALLOWANCE).into(),
    };
    let namespaces = by_namespace(&package, api_version)?;
    ensure!(!namespaces.is_empty(), "it holds no resources or functions; get the schema again");
    let size = |(_, members): &(String, Vec<Declared>)| members.iter().map(|it| it.json.get().len() as u64).sum();
    let graphs = largest_first(namespaces, size, |(name, members)| link::namespace(&shared, &name, &members))?;
    Ok(Schema { info: ReleaseInfo { id, source: Source::SchemaJson, date: None, has_descriptions: true }, graphs })
}

/// A package such as `azure-native_storage_v20240101` holds one module at one API version.
fn identify(package: &Package, release: Option<Version>) -> Result<(ReleaseId, Option<ApiVersion>)> {
    let name = package.name.as_deref().context("it is JSON, but not a Pulumi package's schema: it has no name")?;
    let foreign = || anyhow!("it is the schema of {name:?}, and azx reads only {PACKAGE}'s");
    let one_module = match name.strip_prefix(PACKAGE).ok_or_else(foreign)? {
        "" => None,
        suffix => Some((suffix, suffix.rsplit_once('_').and_then(|it| ApiVersion::parse(it.1)).ok_or_else(foreign)?)),
    };
    let of_provider = package.parameterization.as_ref().and_then(|it| it.base_provider.as_ref()?.version.as_deref());
    let stated = of_provider.into_iter().chain(package.version.as_str()).find_map(Version::parse);
    let version = release.or(stated).context(UNVERSIONED)?;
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
    package: &'j Package<'j>,
    api_version: Option<ApiVersion>,
) -> Result<BTreeMap<String, Vec<Declared<'j>>>> {
    let mut namespaces: BTreeMap<String, Vec<Declared>> = BTreeMap::new();
    for (kind, entries) in [(Kind::Resource, &package.resources), (Kind::Function, &package.functions)] {
        // The provider's own methods have tokens like `pulumi:providers:azure-native/method`.
        for (text, json) in entries.0.iter().filter(|(text, _)| !text.starts_with("pulumi:")) {
            let parsed = module_and_name(text)
                .and_then(|(module, name)| Some((module, Token::parse(&format!("{module}:{name}"))?)));
            let (module, mut token) = parsed.with_context(|| format!("{:?} is not a valid token", &**text))?;
            token.version = token.version.or(api_version);
            namespaces.entry(token.namespace.clone()).or_default().push(Declared { token, module, kind, json });
        }
    }
    Ok(namespaces)
}

fn module_and_name(token: &str) -> Option<(&str, &str)> {
    token.split_once(':')?.1.split_once(':')
}
