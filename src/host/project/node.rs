//! `node_modules`, the lock files of npm, pnpm, Yarn and Bun, and `package.json`.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
use itertools::Itertools;
use serde::Deserialize;
use serde_json::Value as Json;

use super::files::{Files, versions_after};
use super::pulumi::for_each_scalar;
use super::{Evidence, Required, fits};
use crate::schema::{MissingNumber, Version};

const PACKAGE: &str = "@pulumi/azure-native";
const SECTIONS: [&str; 4] = ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"];

#[derive(Deserialize)]
struct Package {
    version: Option<String>,
}

impl Package {
    fn version(&self) -> Option<Version> {
        Version::parse(self.version.as_ref()?)
    }
}

/// The copy that Node would load. One further up that the manifest rules out is another package's.
pub fn installed(files: &Files, folders: &[&Path]) -> Option<Required> {
    let version_in = |text: &str| Ok(serde_json::from_str::<Package>(text)?.version());
    let (below, installed) = folders.iter().enumerate().find_map(|(position, folder)| {
        let modules = folder.join("node_modules");
        let version = files.read(&modules.join(PACKAGE).join("package.json"), version_in)?;
        Some((&folders[..position], Required::exact(version, Evidence::Installed, &modules)))
    })?;
    fits(&installed, declared(files, below).as_ref()).then_some(installed)
}

pub fn declared(files: &Files, folders: &[&Path]) -> Option<Required> {
    let mut manifests = folders.iter().map(|folder| folder.join("package.json"));
    let (ranges, file) = manifests.find_map(|file| Some((files.read(&file, in_manifest)?, file)))?;
    ranges[1..].iter().for_each(|range| files.note(range));
    files.declared(&file, &ranges[0], MissingNumber::Any)
}

/// The SDK's range in each section, or else that of an alias such as `"azure": "npm:@pulumi/azure-native@2"`.
fn in_manifest(text: &str) -> Result<Option<Vec<String>>> {
    let manifest: Json = serde_json::from_str(text)?;
    let mut ranges = SECTIONS.iter().filter_map(|section| manifest[section][PACKAGE].as_str()).collect_vec();
    let prefix = format!("npm:{PACKAGE}@");
    let mut all = SECTIONS.iter().filter_map(|section| manifest[section].as_object()).flatten();
    if ranges.is_empty() {
        ranges.extend(all.find_map(|(_, range)| range.as_str().filter(|range| range.starts_with(&prefix))));
    }
    Ok((!ranges.is_empty()).then(|| ranges.iter().map(|range| range.trim_start_matches(&prefix).to_owned()).collect()))
}

/// A workspace's lock file holds every member's version, and one that the manifest rules out is stale.
pub fn locked(files: &Files, folders: &[&Path], declared: Option<&Required>) -> Option<Required> {
    let own = declared.map_or(folders.first().copied(), |declared| declared.file.parent())?;
    let only_allowed = |versions: Vec<Version>| {
        let allowed = versions.into_iter().filter(|&version| declared.is_none_or(|own| own.version.allows(version)));
        allowed.unique().exactly_one().ok()
    };
    // pnpm and Bun write each resolved package as its name and version.
    let only_resolved = |text: &str| {
        only_allowed(['@', '/'].iter().flat_map(|mark| versions_after(text, &format!("{PACKAGE}{mark}"))).collect())
    };
    let found = folders.iter().find_map(|folder| {
        let member = own.strip_prefix(folder).ok()?.iter().map(|part| part.to_string_lossy()).join("/");
        let lock = |name, parse: &dyn Fn(&str) -> Result<Option<Version>>| files.locked(&folder.join(name), parse);
        lock("npm-shrinkwrap.json", &|text| in_npm_lock(text, &member))
            .or_else(|| lock("package-lock.json", &|text| in_npm_lock(text, &member)))
            .or_else(|| lock("yarn.lock", &|text| Ok(only_allowed(in_yarn_lock(text, declared)))))
            .or_else(|| {
                lock("pnpm-lock.yaml", &|text| Ok(in_pnpm_lock(text, &member)?.or_else(|| only_resolved(text))))
            })
            .or_else(|| lock("bun.lock", &|text| Ok(only_resolved(text))))
    });
    found.filter(|lock| fits(lock, declared))
}

fn in_npm_lock(text: &str, member: &str) -> Result<Option<Version>> {
    #[derive(Deserialize)]
    struct Lock {
        #[serde(default)]
        packages: HashMap<String, Package>,
        /// Only this is in the first version of the format.
        #[serde(default)]
        dependencies: HashMap<String, Package>,
    }
    let Lock { packages, dependencies } = serde_json::from_str(text)?;
    let places = [format!("{member}/node_modules/{PACKAGE}"), format!("node_modules/{PACKAGE}")];
    Ok(places.iter().find_map(|place| packages.get(place)).or(dependencies.get(PACKAGE)).and_then(Package::version))
}

/// The version that the manifest's own range resolves to, or else all of the SDK's versions. An entry
/// starts with the ranges that it resolves, such as `"@pulumi/azure-native@npm:^3.0.0":`.
fn in_yarn_lock(text: &str, declared: Option<&Required>) -> Vec<Version> {
    let own_range = declared.map(|declared| declared.version.to_string());
    let mut versions = Vec::new();
    let mut ranges: Vec<&str> = Vec::new();
    for line in text.lines() {
        if !line.starts_with(' ') {
            let descriptors = line.split(',').map(|descriptor| descriptor.trim_matches([' ', '"', ':']));
            let own = descriptors.filter_map(|descriptor| descriptor.strip_prefix(PACKAGE)?.strip_prefix('@'));
            ranges = own.map(|range| range.trim_start_matches("npm:")).collect();
        } else if let Some(version) = line.strip_prefix("  version").filter(|_| !ranges.is_empty()) {
            let version = Version::parse(version.trim_matches([' ', '"', ':']));
            if own_range.as_deref().is_some_and(|own| ranges.contains(&own)) {
                return Vec::from_iter(version);
            }
            versions.extend(version);
        }
    }
    versions
}

/// Each member's own dependencies come before `packages`, which is nearly all of the file.
fn in_pnpm_lock(text: &str, member: &str) -> Result<Option<Version>> {
    let member = if member.is_empty() { "." } else { member };
    let mut version = None;
    for_each_scalar(text.split("\npackages:").next().unwrap_or(text), |keys, value| {
        let own = keys.strip_prefix(&["importers", member]).or((member == ".").then_some(keys));
        if let Some([section, PACKAGE] | [section, PACKAGE, "version"]) = own
            && SECTIONS.contains(section)
        {
            // What follows the number names the peer dependencies.
            version = value.split(['(', '_']).next().and_then(Version::parse);
        }
    })?;
    Ok(version)
}
