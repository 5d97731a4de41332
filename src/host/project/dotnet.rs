//! NuGet's restored assets and lock file, project files and central package versions.

use std::path::Path;

use serde_json::Value as Json;

use super::files::{Files, MOST_INCLUDED_FILES, entries, versions_after};
use super::variables::{Build, child_text};
use super::{Evidence, Required};
use crate::schema::Version;

const PACKAGE: &str = "Pulumi.AzureNative";
const PROJECT_EXTENSIONS: [&str; 3] = [".csproj", ".fsproj", ".vbproj"];
const SHARED_FILES: [&str; 3] = ["Directory.Packages.props", "Directory.Build.props", "Directory.Build.targets"];

pub fn installed(files: &Files, folder: &Path) -> Option<Required> {
    let file = folder.join("obj/project.assets.json");
    let version = files.read(&file, |text| Ok(versions_after(text, &format!("\"{PACKAGE}/")).pop()))?;
    Some(Required::exact(version, Evidence::Installed, &file))
}

pub fn locked(files: &Files, folder: &Path) -> Option<Required> {
    files.locked(&folder.join("packages.lock.json"), |text| {
        let lock: Json = serde_json::from_str(text)?;
        let frameworks = lock["dependencies"].as_object().into_iter().flat_map(|frameworks| frameworks.values());
        let mut packages = frameworks.filter_map(Json::as_object).flatten();
        let sdk = packages.find(|(name, _)| name.eq_ignore_ascii_case(PACKAGE));
        Ok(sdk.and_then(|(_, package)| Version::parse(package["resolved"].as_str()?)))
    })
}

/// Reads the project file, the shared files above it, and then whatever they import or refer to.
pub fn declared(files: &Files, folders: &[&Path]) -> Option<Required> {
    let mut queue = entries(folders.first()?, |name| PROJECT_EXTENSIONS.iter().any(|ending| name.ends_with(ending)));
    let shared = folders.iter().flat_map(|folder| SHARED_FILES.map(|name| folder.join(name)));
    queue.extend(shared.filter(|file| file.is_file()));
    let mut build = Build::default();
    for next in 0..MOST_INCLUDED_FILES {
        let Some(file) = queue.get(next).cloned() else { break };
        files.read(&file, |text| {
            let document = roxmltree::Document::parse(text.trim_start())?;
            build.define_children_of(&document, "PropertyGroup");
            for node in document.descendants() {
                let subject = ["Include", "Update", "Project"].into_iter().find_map(|key| node.attribute(key));
                match (node.tag_name().name(), subject) {
                    ("PackageReference" | "PackageVersion", Some(name)) if name.eq_ignore_ascii_case(PACKAGE) => {
                        let value_of = |key| node.attribute(key).or(child_text(node, key));
                        build.depend(&file, value_of("VersionOverride").or(value_of("Version")));
                    }
                    ("Import" | "ProjectReference", Some(path)) => {
                        let path = path.trim_start_matches("$(MSBuildThisFileDirectory)").replace('\\', "/");
                        let other = dunce::canonicalize(file.with_file_name(path));
                        queue.extend(other.ok().filter(|other| !queue.contains(other)));
                    }
                    _ => {}
                }
            }
            Ok(Some(()))
        });
    }
    build.declared(files)
}
