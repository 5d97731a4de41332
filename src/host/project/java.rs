//! Maven's `pom.xml`, and Gradle's build and lock files.

use std::path::Path;

use super::{Evidence, ProjectRelease, bracketed_version, element_text, release_in, versions_after};
use crate::schema::{PACKAGE, Version};

const GROUP: &str = "com.pulumi";
const GRADLE_FILES: [&str; 5] =
    ["build.gradle", "build.gradle.kts", "app/build.gradle", "app/build.gradle.kts", "gradle/libs.versions.toml"];

pub(super) fn release(folders: &[&Path]) -> Option<ProjectRelease> {
    folders.iter().find_map(|folder| {
        release_in(folder.join("gradle.lockfile"), Evidence::Locked, in_gradle)
            .or_else(|| release_in(folder.join("pom.xml"), Evidence::Pinned, in_pom))
            .or_else(|| GRADLE_FILES.iter().find_map(|name| release_in(folder.join(name), Evidence::Pinned, in_gradle)))
    })
}

fn in_gradle(text: &str) -> Option<Version> {
    let (prefix, is_comment) = (format!("{GROUP}:{PACKAGE}:"), |line: &str| line.starts_with(['/', '*', '#']));
    // A version that ends in `+` is a range.
    let mut lines = text.lines().map(str::trim).filter(|line| !is_comment(line) && !line.contains('+'));
    lines.find_map(|line| versions_after(line, &prefix).pop())
}

fn in_pom(text: &str) -> Option<Version> {
    let document = roxmltree::Document::parse(text).ok()?;
    let mut dependencies = document.descendants().filter(|&node| {
        node.tag_name().name() == "dependency"
            && (element_text(node, "groupId"), element_text(node, "artifactId")) == (Some(GROUP), Some(PACKAGE))
    });
    let version = dependencies.find_map(|dependency| element_text(dependency, "version"))?;
    let property = version.strip_prefix("${").and_then(|rest| rest.strip_suffix('}'));
    bracketed_version(property.map_or(Some(version), |property| element_text(document.root(), property))?)
}
