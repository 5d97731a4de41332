//! The Pulumi project that azx was started in: its language, and the release that it uses.
//!
//! This runs before every command, so it reads as little as it can, and a file that cannot be read
//! or understood counts as a file that is not there.

mod dotnet;
mod go;
mod java;
mod manifest;
mod node;
mod python;

use std::fmt;
use std::fs;
use std::path::{Path, PathBuf};

use crate::schema::{Version, text};
use crate::snippet::Language;
use manifest::Manifest;

/// The lock file of a large monorepo is about 10 MB.
const MAX_FILE_SIZE: u64 = 64 << 20;

#[derive(Clone, Debug, PartialEq)]
pub struct Project {
    /// The folder of `Pulumi.yaml`.
    pub folder: PathBuf,
    pub language: Option<Language>,
    /// `None` where nothing names one exact release.
    pub release: Option<ProjectRelease>,
    /// The installed `pulumi_azure_native` package, which `azx import` reads.
    pub python_sdk: Option<PathBuf>,
}

/// Displays as where the release came from: `installed in venv`, `pinned in requirements.txt`.
#[derive(Clone, Debug, PartialEq)]
pub struct ProjectRelease {
    pub version: Version,
    pub evidence: Evidence,
    /// The file that names the version, or the folder that the package is installed in.
    pub file: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    Installed,
    Locked,
    Pinned,
}

impl fmt::Display for ProjectRelease {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let how = match self.evidence {
            Evidence::Installed => "installed",
            Evidence::Locked => "locked",
            Evidence::Pinned => "pinned",
        };
        let name = self.file.file_name().unwrap_or_default().to_string_lossy();
        write!(formatter, "{how} in {}", text::clean_line(&name))
    }
}

/// The project whose `Pulumi.yaml` is in `start` or nearest above it.
pub fn detect(start: &Path) -> Option<Project> {
    let candidates = start.ancestors().flat_map(|folder| manifest::FILE_NAMES.map(|name| folder.join(name)));
    let file = candidates.into_iter().find(|file| file.is_file())?;
    let (folder, manifest) = (file.parent()?, Manifest::parse(&read(&file).unwrap_or_default()));
    let program = manifest.main.as_ref().and_then(|main| dunce::canonicalize(folder.join(main)).ok());
    let program = program.as_deref().and_then(|main| main.ancestors().find(|it| it.is_dir())).unwrap_or(folder);
    let folders = within_repository(program);
    let mut python_sdk = None;
    let of_language = match manifest.language {
        Some(Language::Python) => {
            let environment = manifest.virtualenv.as_ref().map(|environment| folder.join(environment));
            let installed = python::installed(&folders, environment);
            python_sdk = installed.as_ref().map(|(_, sdk)| sdk.clone());
            installed.map(|(release, _)| release).or_else(|| python::declared(&folders))
        }
        Some(Language::TypeScript) => node::release(&folders),
        Some(Language::Go) => go::release(&folders),
        Some(Language::CSharp) => dotnet::release(&folders),
        Some(Language::Java) => java::release(&folders),
        _ => None,
    };
    let of_manifest =
        manifest.version.map(|version| ProjectRelease { version, evidence: Evidence::Pinned, file: file.clone() });
    let release = of_language.or(of_manifest);
    Some(Project { folder: folder.to_owned(), language: manifest.language, release, python_sdk })
}

/// A folder and those above it, as far as the top of its repository.
fn within_repository(folder: &Path) -> Vec<&Path> {
    let top = folder.ancestors().position(|folder| folder.join(".git").exists());
    folder.ancestors().take(top.map_or(usize::MAX, |top| top + 1)).collect()
}

fn read(file: &Path) -> Option<String> {
    fs::metadata(file).ok().filter(|metadata| metadata.is_file() && metadata.len() <= MAX_FILE_SIZE)?;
    Some(encoding_rs::UTF_8.decode(&fs::read(file).ok()?).0.into_owned())
}

/// The release that `parse` finds in a file's text.
fn release_in(
    file: PathBuf,
    evidence: Evidence,
    parse: impl FnOnce(&str) -> Option<Version>,
) -> Option<ProjectRelease> {
    Some(ProjectRelease { version: parse(&read(&file)?)?, evidence, file })
}

/// A folder's entries, in order. One that cannot be listed has none.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// The versions that directly follow `prefix`, wherever it stands in `text`.
fn versions_after(text: &str, prefix: &str) -> Vec<Version> {
    let ends_version = |c: char| !c.is_ascii_alphanumeric() && !".-+".contains(c);
    let rests = memchr::memmem::find_iter(text.as_bytes(), prefix).map(|start| &text[start + prefix.len()..]);
    rests.filter_map(|rest| Version::parse(rest.split(ends_version).next()?)).collect()
}

/// An exact version as NuGet and Maven write it: `3.2.0` or `[3.2.0]`.
fn bracketed_version(text: &str) -> Option<Version> {
    let text = text.trim();
    Version::parse(text.strip_prefix('[').and_then(|inner| inner.strip_suffix(']')).unwrap_or(text))
}

/// The text of the first element with this name at or below `node`.
fn element_text<'a>(node: roxmltree::Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.descendants().find(|node| node.tag_name().name() == name)?.text().map(str::trim)
}
