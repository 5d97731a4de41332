//! `Pulumi.yaml`, and the files of a YAML program.

use std::path::{Path, PathBuf};

use anyhow::Result;
use itertools::Itertools;
use yaml_rust2::parser::{Event, Parser};

use super::Required;
use super::files::{Files, entries};
use crate::schema::{MissingNumber, PACKAGE, Version};
use crate::sdk::Language;

pub const FILE_NAMES: [&str; 4] = ["Pulumi.yaml", "Pulumi.yml", "Pulumi.json", "PulumiPlugin.yaml"];
/// `components.NAME.variables.NAME.fn::invoke.options.version` is the deepest key that matters.
const DEEPEST_KEY: usize = 7;

#[derive(Default)]
pub struct ProjectFile {
    file: PathBuf,
    pub folder: PathBuf,
    /// The folder of the program, which `main` may move.
    pub program: PathBuf,
    pub language: Option<Language>,
    pub virtualenv: Option<PathBuf>,
}

impl ProjectFile {
    /// Takes what comes before any syntax error, since the file may be open in an editor.
    pub fn nearest(files: &Files, start: &Path) -> Option<Self> {
        let mut candidates = start.ancestors().flat_map(|folder| FILE_NAMES.map(|name| folder.join(name)));
        let file = candidates.find(|file| file.is_file())?;
        let folder = file.parent()?;
        let mut project = Self { file: file.clone(), folder: folder.into(), program: folder.into(), ..Self::default() };
        let visit = |keys: &[&str], value: &str| match keys {
            ["runtime"] | ["runtime", "name"] => project.language = language_of(value),
            ["runtime", "options", "virtualenv"] => project.virtualenv = Some(folder.join(value)),
            ["main"] => {
                let main = dunce::canonicalize(folder.join(value)).unwrap_or_default();
                project.program = main.ancestors().find(|path| path.is_dir()).unwrap_or(folder).into();
            }
            _ => {}
        };
        files.read(&file, |text| for_each_scalar(text, visit).map(Some));
        Some(project)
    }

    /// Whether a manifest in `folder` would be this project's own.
    pub fn covers(&self, folder: &Path) -> bool {
        self.folder.starts_with(folder) || self.program.starts_with(folder)
    }

    /// The release named in this file, in `Main.yaml`, or in what `pulumi package add` wrote for a YAML program.
    pub fn pin(&self, files: &Files) -> Option<Required> {
        let mut candidates = vec![self.file.clone()];
        if self.language == Some(Language::Yaml) {
            candidates.extend(["Main.yaml", "Main.json"].map(|name| self.program.join(name)));
            let packages = entries(&self.folder.join("sdks"), |name| name.starts_with(PACKAGE));
            candidates.extend(packages.iter().flat_map(|folder| entries(folder, |name| name.ends_with(".yaml"))));
        }
        candidates.iter().find_map(|file| {
            let mut versions = files.read(file, |text| versions_in(text).map(Some))?;
            let last = versions.pop()?;
            versions.iter().for_each(|version| files.note(version));
            files.declared(file, &last, MissingNumber::Zero)
        })
    }
}

fn language_of(runtime: &str) -> Option<Language> {
    Some(match runtime {
        "python" => Language::Python,
        "nodejs" | "bun" => Language::TypeScript,
        "go" => Language::Go,
        "dotnet" => Language::CSharp,
        "java" => Language::Java,
        "yaml" => Language::Yaml,
        _ => return None,
    })
}

/// The versions of each added package, plugin, resource and function call of this provider, oldest
/// first, and then the one under `packages.azure-native`.
///
/// Which provider an entry belongs to and its version are separate keys, in either order. So both are
/// collected under the entry's own keys, such as `resources.site`, and matched at the end.
fn versions_in(text: &str) -> Result<Vec<String>> {
    let own_package = vec!["packages".to_owned(), PACKAGE.to_owned()];
    let mut own_entries = foldhash::HashSet::from_iter([own_package.clone()]);
    let mut versions = Vec::new();
    for_each_scalar(text, |keys, value| {
        let (entry, provider, version) = match keys {
            ["packages", _] | ["packages", _, "source"] => {
                let (source, version) = value.rsplit_once('@').unzip();
                let name = source.unwrap_or(value).rsplit('/').next();
                (&keys[..2], name, version.or(Version::parse(value).map(|_| value)))
            }
            [entry @ .., "options", "version"] => (entry, None, Some(value)),
            ["version"] | ["packages", _, "version"] | ["plugins", "providers", _, "version"] => {
                (&keys[..keys.len() - 1], None, Some(value))
            }
            ["name"] | ["plugins", "providers", _, "name"] | [.., "resources", _, "type"] | [.., "function"] => {
                (&keys[..keys.len() - 1], value.trim_start_matches("pulumi:providers:").split(':').next(), None)
            }
            _ => return,
        };
        let entry: Vec<_> = entry.iter().map(|&key| key.to_owned()).collect();
        versions.extend(version.map(|version| (entry.clone(), version.to_owned())));
        if provider == Some(PACKAGE) {
            own_entries.insert(entry);
        }
    })?;
    let own = versions.into_iter().filter(|(entry, _)| own_entries.contains(entry));
    let sorted = own.sorted_by_key(|(entry, version)| (*entry == own_package, Version::parse(version)));
    Ok(sorted.map(|(_, version)| version).collect())
}

/// A mapping or a sequence that is being read.
struct Collection {
    /// The key or the position of the value that comes next. In a mapping, `None` means that a key comes next.
    key: Option<String>,
    /// For a sequence, how many items have been read.
    items: Option<usize>,
}

/// Calls `visit` with each scalar value and the keys that lead to it. Reading events rather than a
/// document means that only anchors of scalars are expanded, so nested ones cannot blow up.
pub fn for_each_scalar(text: &str, mut visit: impl FnMut(&[&str], &str)) -> Result<()> {
    let mut parser = Parser::new_from_str(text);
    let mut open: Vec<Collection> = Vec::new();
    let mut anchors = foldhash::HashMap::default();
    loop {
        let scalar = match parser.next_token()?.0 {
            Event::StreamEnd | Event::DocumentEnd => return Ok(()),
            Event::MappingStart(..) => {
                open.push(Collection { key: None, items: None });
                continue;
            }
            Event::SequenceStart(..) => {
                open.push(Collection { key: Some(0.to_string()), items: Some(0) });
                continue;
            }
            Event::MappingEnd | Event::SequenceEnd => open.pop().and(None),
            Event::Scalar(scalar, _, anchor, _) => {
                // Only a version is worth expanding, and a long text could be repeated without end.
                anchors.extend(Version::parse(&scalar).map(|version| (anchor, version.semver())));
                Some(scalar)
            }
            Event::Alias(anchor) => anchors.get(&anchor).cloned(),
            _ => continue,
        };
        if let Some(value) = scalar.as_ref().filter(|_| open.len() <= DEEPEST_KEY)
            && let Some(keys) = open.iter().map(|collection| collection.key.as_deref()).collect::<Option<Vec<_>>>()
        {
            visit(&keys, value);
        }
        if let Some(Collection { key, items }) = open.last_mut() {
            *items = items.map(|count| count + 1);
            *key = items.map(|count| count.to_string()).or(key.is_none().then(|| scalar.unwrap_or_default()));
        }
    }
}
