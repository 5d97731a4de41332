//! NuGet's restored assets and lock file, project files and central package versions.

use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use super::{Evidence, ProjectRelease, bracketed_version, element_text, entries, release_in, versions_after};
use crate::schema::Version;

const PACKAGE: &str = "Pulumi.AzureNative";
const SHARED_FILES: [&str; 2] = ["Directory.Packages.props", "Directory.Build.props"];

pub(super) fn release(folders: &[&Path]) -> Option<ProjectRelease> {
    let own = folders.first()?;
    let restored = |text: &str| versions_after(text, &format!("\"{PACKAGE}/")).pop();
    release_in(own.join("obj/project.assets.json"), Evidence::Installed, restored)
        .or_else(|| release_in(own.join("packages.lock.json"), Evidence::Locked, in_lock))
        .or_else(|| {
            let is_project =
                |file: &PathBuf| file.extension().is_some_and(|it| it == "csproj" || it == "fsproj" || it == "vbproj");
            let shared = folders.iter().flat_map(|folder| SHARED_FILES.map(|name| folder.join(name)));
            let mut files = entries(own).into_iter().filter(is_project).chain(shared);
            files.find_map(|file| release_in(file, Evidence::Pinned, in_project))
        })
}

fn in_lock(text: &str) -> Option<Version> {
    let lock: Json = serde_json::from_str(text).ok()?;
    let mut packages = lock["dependencies"].as_object()?.values().filter_map(Json::as_object).flatten();
    Version::parse(packages.find(|(name, _)| name.eq_ignore_ascii_case(PACKAGE))?.1["resolved"].as_str()?)
}

fn in_project(text: &str) -> Option<Version> {
    let document = roxmltree::Document::parse(text).ok()?;
    let mut references = document.descendants().filter(|node| {
        let name = node.attribute("Include").or(node.attribute("Update"));
        ["PackageReference", "PackageVersion"].contains(&node.tag_name().name())
            && name.is_some_and(|name| name.eq_ignore_ascii_case(PACKAGE))
    });
    references.find_map(|node| {
        let version =
            ["VersionOverride", "Version"].iter().find_map(|&key| node.attribute(key).or(element_text(node, key)))?;
        let property = version.strip_prefix("$(").and_then(|rest| rest.strip_suffix(')'));
        bracketed_version(property.map_or(Some(version), |property| element_text(document.root(), property))?)
    })
}
