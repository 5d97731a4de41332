//! Virtual environments, lock files and requirements.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::Value as Json;

use super::{Evidence, ProjectRelease, entries, read, release_in};
use crate::schema::Version;

const DISTRIBUTION: &str = "pulumi_azure_native";
const USUAL_ENVIRONMENTS: [&str; 2] = [".venv", "venv"];
const TOML_LOCKS: [&str; 4] = ["uv.lock", "poetry.lock", "pdm.lock", "pylock.toml"];
/// Also ends files that include each other.
const MOST_REQUIREMENT_FILES: usize = 32;

/// The release in the project's virtual environment, and the SDK's folder. A project that names no
/// environment uses one in a usual place, or else the active one.
pub(super) fn installed(folders: &[&Path], named: Option<PathBuf>) -> Option<(ProjectRelease, PathBuf)> {
    if let Some(environment) = named {
        return installed_in(environment);
    }
    // Above the folder that declares the dependencies, an environment belongs to something else.
    let own = folders.iter().take_while_inclusive(|folder| !folder.join("requirements.txt").exists());
    let usual = own.flat_map(|folder| USUAL_ENVIRONMENTS.map(|name| folder.join(name)));
    usual.chain(std::env::var_os("VIRTUAL_ENV").map(PathBuf::from)).find_map(installed_in)
}

fn installed_in(environment: PathBuf) -> Option<(ProjectRelease, PathBuf)> {
    let libraries = entries(&environment.join("lib")).into_iter().rev().chain([environment.join("Lib")]);
    let mut sdks = libraries.map(|library| library.join("site-packages").join(DISTRIBUTION));
    let sdk = sdks.find(|sdk| sdk.is_dir())?;
    let version_of = |entry: &PathBuf| {
        let (name, version) = entry.file_name()?.to_str()?.strip_suffix(".dist-info")?.split_once('-')?;
        is_the_sdk(name).then(|| Version::parse(version))?
    };
    let version = entries(sdk.parent()?).iter().filter_map(version_of).max()?;
    Some((ProjectRelease { version, evidence: Evidence::Installed, file: environment }, sdk))
}

/// The release in the nearest lock file or pinned requirement.
pub(super) fn declared(folders: &[&Path]) -> Option<ProjectRelease> {
    for folder in folders {
        let found = TOML_LOCKS
            .iter()
            .find_map(|name| release_in(folder.join(name), Evidence::Locked, in_toml_lock))
            .or_else(|| release_in(folder.join("Pipfile.lock"), Evidence::Locked, in_pipfile_lock))
            .or_else(|| in_requirements(folder.join("requirements.txt")))
            .or_else(|| release_in(folder.join("pyproject.toml"), Evidence::Pinned, in_toml_manifest))
            .or_else(|| release_in(folder.join("Pipfile"), Evidence::Pinned, in_toml_manifest));
        if found.is_some() || folder.join("requirements.txt").exists() {
            return found;
        }
    }
    None
}

fn is_the_sdk(name: &str) -> bool {
    name.len() == DISTRIBUTION.len() && name.replace(['-', '.'], "_").eq_ignore_ascii_case(DISTRIBUTION)
}

/// Lock files run to megabytes of hashes, so only the lines that name a package are looked at.
fn in_toml_lock(text: &str) -> Option<Version> {
    let value = |line: &str, key: &str| {
        let table: toml::Table = line.starts_with(key).then(|| line.parse().ok())??;
        Some(table.get(key)?.as_str()?.to_owned())
    };
    let is_its_name = |line: &&str| line.contains("native") && value(line, "name").is_some_and(|it| is_the_sdk(&it));
    let mut package = text.lines().skip_while(|line| !is_its_name(line)).take_while(|line| !line.starts_with('['));
    Version::parse(&package.find_map(|line| value(line, "version"))?)
}

fn in_pipfile_lock(text: &str) -> Option<Version> {
    let lock: Json = serde_json::from_str(text).ok()?;
    let (_, package) = lock["default"].as_object()?.iter().find(|(name, _)| is_the_sdk(name))?;
    exact(package["version"].as_str()?)
}

/// Follows `-r` and `-c` to other files.
fn in_requirements(first: PathBuf) -> Option<ProjectRelease> {
    let mut files = vec![first];
    for next in 0..MOST_REQUIREMENT_FILES {
        let file = files.get(next)?.clone();
        for line in read(&file).unwrap_or_default().lines().map(|line| line.split('#').next().unwrap_or(line).trim()) {
            if let Some(version) = in_requirement(line) {
                return Some(ProjectRelease { version, evidence: Evidence::Pinned, file });
            }
            let included =
                ["--requirement", "--constraint", "-r", "-c"].iter().find_map(|flag| line.strip_prefix(flag));
            files.extend(included.map(|path| file.with_file_name(path.trim_start_matches([' ', '\t', '=']))));
        }
    }
    None
}

/// Reads `pulumi-azure-native[extra] == 3.2.0 ; marker --hash=…`.
fn in_requirement(requirement: &str) -> Option<Version> {
    let (name, rest) = requirement.split_at(requirement.find(|c: char| !c.is_alphanumeric() && !"-_.".contains(c))?);
    let specifiers = rest.split([';', '\\']).next()?.split(" --").next()?.rsplit(']').next()?;
    is_the_sdk(name).then(|| specifiers.split([',', '(', ')']).find_map(exact))?
}

fn exact(specifier: &str) -> Option<Version> {
    Version::parse(specifier.trim().strip_prefix("==")?.trim_start_matches('=').trim())
}

/// A `pyproject.toml`, in the standard's form or Poetry's, or a `Pipfile`.
fn in_toml_manifest(text: &str) -> Option<Version> {
    let manifest = toml::Value::Table(text.parse().ok()?);
    let at = |keys: &[&str]| keys.iter().try_fold(&manifest, |table, key| table.get(key));
    let listed = at(&["project", "dependencies"]).and_then(toml::Value::as_array).into_iter().flatten();
    let tables = [at(&["tool", "poetry", "dependencies"]), at(&["packages"])];
    let mut keyed = tables.into_iter().filter_map(|table| table?.as_table()).flatten();
    listed.filter_map(toml::Value::as_str).find_map(in_requirement).or_else(|| {
        let (_, dependency) = keyed.find(|(name, _)| is_the_sdk(name))?;
        let specifier = dependency.get("version").unwrap_or(dependency).as_str()?;
        exact(specifier).or_else(|| Version::parse(specifier))
    })
}
