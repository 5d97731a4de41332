//! `node_modules`, the lock files of npm, pnpm, Yarn and Bun, and `package.json`.

use std::collections::HashMap;
use std::path::Path;

use itertools::Itertools;
use serde::Deserialize;
use serde_json::Value as Json;

use super::{Evidence, ProjectRelease, read, release_in, versions_after};
use crate::schema::Version;

const PACKAGE: &str = "@pulumi/azure-native";

pub(super) fn release(folders: &[&Path]) -> Option<ProjectRelease> {
    folders.iter().find_map(|folder| installed(folder)).or_else(|| {
        let (file, range) = folders.iter().find_map(|folder| {
            let file = folder.join("package.json");
            let manifest: Json = serde_json::from_str(&read(&file)?).ok()?;
            let range = ["dependencies", "devDependencies"].iter().find_map(|kind| manifest[kind][PACKAGE].as_str())?;
            Some((file, range.trim().to_owned()))
        })?;
        let own_folder = file.parent()?;
        let exact = semver::Version::parse(range.trim_start_matches(['=', 'v'])).ok();
        let pinned = exact.and_then(|exact| Version::parse(&exact.to_string()));
        let locked = folders.iter().find_map(|folder| locked(folder, own_folder, &range));
        // A workspace's lock file may hold another member's version.
        match (locked, pinned) {
            (Some(locked), _) if pinned.is_none_or(|pinned| pinned == locked.version) => Some(locked),
            _ => Some(ProjectRelease { version: pinned?, evidence: Evidence::Pinned, file }),
        }
    })
}

#[derive(Deserialize)]
struct Package {
    version: Option<String>,
}

fn installed(folder: &Path) -> Option<ProjectRelease> {
    let modules = folder.join("node_modules");
    let package: Package = serde_json::from_str(&read(&modules.join(PACKAGE).join("package.json"))?).ok()?;
    Some(ProjectRelease { version: Version::parse(&package.version?)?, evidence: Evidence::Installed, file: modules })
}

fn locked(folder: &Path, own_folder: &Path, range: &str) -> Option<ProjectRelease> {
    let member = own_folder.strip_prefix(folder).ok()?.iter().map(|part| part.to_string_lossy()).join("/");
    let lock = |name, parse: &dyn Fn(&str) -> Option<Version>| release_in(folder.join(name), Evidence::Locked, parse);
    lock("npm-shrinkwrap.json", &|text| in_npm_lock(text, &member))
        .or_else(|| lock("package-lock.json", &|text| in_npm_lock(text, &member)))
        .or_else(|| lock("yarn.lock", &|text| in_yarn_lock(text, range)))
        .or_else(|| lock("pnpm-lock.yaml", &|text| among_resolved(text, range)))
        .or_else(|| lock("bun.lock", &|text| among_resolved(text, range)))
}

fn in_npm_lock(text: &str, member: &str) -> Option<Version> {
    #[derive(Deserialize)]
    struct Lock {
        #[serde(default)]
        packages: HashMap<String, Package>,
        /// Only this is in the first version of the format.
        #[serde(default)]
        dependencies: HashMap<String, Package>,
    }
    let Lock { packages, dependencies } = serde_json::from_str(text).ok()?;
    let places = [format!("{member}/node_modules/{PACKAGE}"), format!("node_modules/{PACKAGE}")];
    let package = places.iter().find_map(|place| packages.get(place)).or(dependencies.get(PACKAGE))?;
    Version::parse(package.version.as_ref()?)
}

/// An entry starts with the ranges that it resolves, such as `"@pulumi/azure-native@npm:^3.0.0":`.
fn in_yarn_lock(text: &str, range: &str) -> Option<Version> {
    let is_wanted = |descriptor: &str| {
        let own =
            descriptor.trim_matches([' ', '"', ':']).strip_prefix(PACKAGE).and_then(|rest| rest.strip_prefix('@'));
        own.is_some_and(|own| own.strip_prefix("npm:").unwrap_or(own) == range)
    };
    let mut entry = text.lines().skip_while(|line| line.starts_with(' ') || !line.split(',').any(is_wanted));
    Version::parse(entry.find_map(|line| line.strip_prefix("  version"))?.trim_matches([' ', '"', ':']))
}

/// pnpm and Bun write each resolved package as its name and version.
fn among_resolved(text: &str, range: &str) -> Option<Version> {
    let resolved = ['@', '/'].iter().flat_map(|mark| versions_after(text, &format!("{PACKAGE}{mark}")));
    let range = semver::VersionReq::parse(range).ok();
    let is_in_range = |version: &Version| match (&range, semver::Version::parse(&version.semver())) {
        (Some(range), Ok(version)) => range.matches(&version),
        _ => true,
    };
    resolved.filter(is_in_range).unique().exactly_one().ok()
}
