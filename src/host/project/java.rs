//! Maven's `pom.xml`, and Gradle's build files, version catalog and lock file.

use std::path::Path;

use anyhow::Result;
use itertools::Itertools;

use super::Required;
use super::files::{self, Files, versions_after};
use super::variables::{Build, child_text};
use crate::schema::PACKAGE;

const GROUP: &str = "com.pulumi";
const MODULE: &str = "com.pulumi:azure-native";
const QUOTES: [char; 2] = ['"', '\''];

type Reader = fn(&mut Build, &Path, &str) -> Result<()>;
const READERS: [(&str, Reader); 7] = [
    ("pom.xml", read_pom),
    ("build.gradle", read_gradle),
    ("build.gradle.kts", read_gradle),
    ("app/build.gradle", read_gradle),
    ("app/build.gradle.kts", read_gradle),
    ("gradle.properties", read_gradle),
    ("gradle/libs.versions.toml", read_catalog),
];

pub fn locked(files: &Files, folders: &[&Path]) -> Option<Required> {
    let in_lock = |text: &str| Ok(versions_after(text, &format!("{MODULE}:")).pop());
    folders.iter().find_map(|folder| files.locked(&folder.join("gradle.lockfile"), in_lock))
}

/// The folders above hold the parent POM, or Gradle's root project.
pub fn declared(files: &Files, folders: &[&Path]) -> Option<Required> {
    let mut build = Build::default();
    for (folder, (name, read)) in folders.iter().cartesian_product(READERS) {
        let file = folder.join(name);
        files.read(&file, |text| read(&mut build, &file, text).map(Some));
    }
    build.declared(files)
}

fn read_pom(build: &mut Build, file: &Path, text: &str) -> Result<()> {
    let document = roxmltree::Document::parse(text.trim_start())?;
    build.define_children_of(&document, "properties");
    for node in document.descendants().filter(|node| node.tag_name().name() == "dependency") {
        if child_text(node, "groupId") == Some(GROUP) && child_text(node, "artifactId") == Some(PACKAGE) {
            build.depend(file, child_text(node, "version"));
        }
    }
    Ok(())
}

/// A build script is a program, so this knows only the usual forms: `name = "value"`,
/// `"com.pulumi:azure-native:3.2.0"` and `group: 'com.pulumi', name: 'azure-native', version: '3.2.0'`.
fn read_gradle(build: &mut Build, file: &Path, text: &str) -> Result<()> {
    let code = text.lines().map(str::trim).filter(|line| !line.starts_with(['/', '*', '#'])).join("\n");
    for (left, right) in code.lines().filter_map(|line| line.split_once('=')) {
        let name = left.split(':').next().and_then(|name| name.split_whitespace().last()).unwrap_or_default();
        build.define(name.trim_start_matches("ext."), right.split(QUOTES).nth(1).unwrap_or(right));
    }
    for (before, after) in code.split(PACKAGE).tuple_windows() {
        if before.ends_with(&format!("{GROUP}:")) && after.starts_with([':', '"', '\'']) {
            build.depend(file, after.strip_prefix(':').and_then(|rest| rest.split(QUOTES).next()));
        } else if before.ends_with(QUOTES) && before.rsplit(QUOTES).nth(2) == Some(GROUP) {
            let named = after.trim_start_matches(['"', '\'', ',', ' ', '\n']).strip_prefix("version");
            let value = named.map(|rest| rest.trim_start_matches([':', '=', ' ']));
            let version = value.and_then(|value| match value.strip_prefix(QUOTES) {
                Some(quoted) => quoted.split(QUOTES).next().map(str::to_owned),
                None => value.split([')', ',', ' ', '\n']).next().map(|variable| format!("${variable}")),
            });
            build.depend(file, version.as_deref());
        }
    }
    Ok(())
}

fn read_catalog(build: &mut Build, file: &Path, text: &str) -> Result<()> {
    let catalog = files::toml(text)?;
    for library in catalog.get("libraries").and_then(toml::Value::as_table).into_iter().flat_map(|all| all.values()) {
        let field = |key| library.get(key).and_then(toml::Value::as_str);
        if let Some(version) = library.as_str().and_then(|text| text.strip_prefix(MODULE)?.strip_prefix(':')) {
            build.depend(file, Some(version));
        } else if field("module") == Some(MODULE) || (field("group"), field("name")) == (Some(GROUP), Some(PACKAGE)) {
            let own = library.get("version");
            let name = own.and_then(|own| own.get("ref")?.as_str());
            let referred = || catalog.get("versions")?.get(name?);
            let version = referred().or(own).and_then(|version| {
                let rich = ["prefer", "strictly", "require"].into_iter().find_map(|key| version.get(key));
                rich.unwrap_or(version).as_str()
            });
            match name.zip(version) {
                Some((name, version)) => {
                    build.define(name, version);
                    build.depend(file, Some(&format!("${{{name}}}")));
                }
                None => build.depend(file, version),
            }
        }
    }
    Ok(())
}
