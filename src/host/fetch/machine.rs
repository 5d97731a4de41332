//! Finds the copies of a release that Pulumi or the project has left on this machine.
//!
//! The explorer asks as it opens, so this lists two folders and reads no schema.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::host::project::Detection;
use crate::import::decode;
use crate::schema::{PACKAGE, Version};

/// The places on this machine that may have a release.
#[derive(Clone, Debug)]
pub struct Machine {
    pulumi_home: Option<PathBuf>,
    /// The release in the project's virtual environment, and the SDK's folder.
    installed_sdk: Option<(Version, PathBuf)>,
}

/// Something on this machine that is named after a release. It may yet turn out broken, or another release.
#[derive(Clone, Debug, PartialEq, derive_more::Display)]
pub enum LocalSource {
    #[display("Pulumi's schema cache")]
    SchemaCache(PathBuf),
    #[display("Pulumi's plugin")]
    Plugin(Plugin),
    #[display("the project's virtual environment")]
    Sdk(PathBuf),
}

/// An installed plugin, with the Pulumi CLI that can ask it for its schema.
#[derive(Clone, Debug, PartialEq)]
pub struct Plugin {
    pub(super) pulumi: PathBuf,
    pub(super) pulumi_home: PathBuf,
    /// As its folder spells it, which for a pre-release includes the commit.
    pub(super) version: String,
}

/// Where Pulumi keeps its plugins and schemas.
pub fn pulumi_home() -> Option<PathBuf> {
    let named = crate::store::variable("PULUMI_HOME").map(PathBuf::from);
    named.or_else(|| Some(std::env::home_dir()?.join(".pulumi")))
}

impl Machine {
    pub fn new(detection: Option<&Detection>) -> Self {
        Self::with_pulumi_home(pulumi_home(), detection)
    }

    pub fn with_pulumi_home(pulumi_home: Option<PathBuf>, detection: Option<&Detection>) -> Self {
        let installed = |detection: &Detection| {
            Some((detection.required.as_ref()?.version.exact()?, detection.project.python_sdk.clone()?))
        };
        Self {
            pulumi_home: pulumi_home.and_then(|folder| std::path::absolute(folder).ok()),
            installed_sdk: detection.and_then(installed),
        }
    }

    /// Those that tell most come first. The cache and the plugin tell the same, and the cache is quicker.
    pub fn sources(&self, version: Version) -> Vec<LocalSource> {
        let mut sources = self.pulumi_home.as_ref().map(|home| in_pulumi_home(home, version)).unwrap_or_default();
        let sdk = self.installed_sdk.clone().filter(|(installed, _)| *installed == version);
        sources.extend(sdk.map(|(_, folder)| LocalSource::Sdk(folder)));
        sources
    }
}

impl LocalSource {
    /// Whether it says which inputs force a replacement, as every schema does.
    pub fn has_flags(&self) -> bool {
        !matches!(self, Self::Sdk(_))
    }

    /// Why it was of no use, with its place, since the user may want to delete it.
    pub(super) fn explain(&self, why: &anyhow::Error) -> String {
        let place = match self {
            Self::SchemaCache(path) | Self::Sdk(path) => path.display().to_string(),
            Self::Plugin(plugin) => plugin.version.clone(),
        };
        // An import's advice follows the semicolon, and is for a file that the user has named.
        let why = format!("{why:#}");
        format!("passed over {self} ({place}): {}", why.split("; ").next().unwrap_or_default())
    }
}

fn in_pulumi_home(home: &Path, version: Version) -> Vec<LocalSource> {
    let (schemas, plugins) = (home.join("schemas"), home.join("plugins"));
    let in_plugins = names_in(&plugins);
    let is_cached = |name: &String, prefix| cached_release(name, prefix) == Some(version);
    // Since version 3.235 of the CLI, the cache has a folder of its own.
    let current = names_in(&schemas).into_iter().filter(|name| is_cached(name, "")).map(|name| schemas.join(name));
    let earlier = in_plugins.iter().filter(|name| is_cached(name, "schema-")).map(|name| plugins.join(name));
    let cached = current.chain(earlier).filter(|file| !is_added_package(file)).map(LocalSource::SchemaCache);

    let plugin = |name: &String| {
        let spelled = name.strip_prefix("resource-")?.strip_prefix(PACKAGE)?.strip_prefix("-v")?;
        // Pulumi keeps a `.partial` file beside the folder until the plugin is whole.
        let is_installed = Version::parse(spelled) == Some(version)
            && plugins.join(name).is_dir()
            && !in_plugins.contains(&format!("{name}.partial"));
        let pulumi = is_installed.then(|| find_pulumi(home)).flatten()?;
        Some(LocalSource::Plugin(Plugin { pulumi, pulumi_home: home.to_owned(), version: spelled.to_owned() }))
    };
    cached.chain(in_plugins.iter().filter_map(plugin)).collect()
}

/// Those that name the provider. The shortest come first, and so those without a hash.
fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let names = entries.filter_map(|entry| entry.file_name().into_string().ok()).filter(|name| name.contains(PACKAGE));
    names.sorted_by_key(|name| (name.len(), name.clone())).collect()
}

/// The 3.8.0 of `azure-native-3.8.0.json` or `schema-azure-native-3.8.0-.json`. A hash of the download
/// address and one of the parameters may follow it: `azure-native-3.8.0-0123456789ab.json`.
fn cached_release(name: &str, prefix: &str) -> Option<Version> {
    let rest = name.strip_prefix(prefix)?.strip_prefix(PACKAGE)?.strip_prefix('-')?.strip_suffix(".json")?;
    let is_hash = |part: &str| part.len() == 12 && part.bytes().all(|byte| byte.is_ascii_hexdigit());
    Version::parse(&rest.split('-').filter(|part| !part.is_empty() && !is_hash(part)).join("-"))
}

/// A schema starts with its name, and that of an added package is like `azure-native_storage_v20240101`.
fn is_added_package(file: &Path) -> bool {
    // Opening a named pipe would block.
    let start = file.is_file().then(|| File::open(file).and_then(decode::peek).ok()).flatten();
    start.is_some_and(|(start, _)| String::from_utf8_lossy(&start).contains(&format!("\"{PACKAGE}_")))
}

/// On the `PATH`, or else where Pulumi's own installer puts it.
fn find_pulumi(home: &Path) -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders = std::env::split_paths(&path).filter(|folder| folder.is_absolute()).chain([home.join("bin")]);
    let name = format!("pulumi{}", std::env::consts::EXE_SUFFIX);
    folders.map(|folder| folder.join(&name)).find(|program| program.is_file())
}
