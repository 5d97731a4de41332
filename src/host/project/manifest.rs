//! `Pulumi.yaml`.

use yaml_rust2::parser::{Event, Parser};

use crate::schema::{PACKAGE, Version};
use crate::snippet::Language;

pub(super) const FILE_NAMES: [&str; 3] = ["Pulumi.yaml", "Pulumi.yml", "Pulumi.json"];
/// The deepest key that matters is `resources.NAME.options.version`.
const DEEPEST_KEY: usize = 4;

#[derive(Default)]
pub(super) struct Manifest {
    pub language: Option<Language>,
    pub main: Option<String>,
    pub virtualenv: Option<String>,
    /// From `packages`, or from the options of a YAML program's resources.
    pub version: Option<Version>,
}

impl Manifest {
    /// Takes what comes before any syntax error, since the file may be open in an editor.
    pub fn parse(text: &str) -> Self {
        let mut manifest = Self::default();
        let (mut own_resources, mut resource_versions) = (foldhash::HashSet::default(), Vec::new());
        for_each_scalar(text, |keys, value| match keys {
            ["runtime"] | ["runtime", "name"] => manifest.language = language_of(value),
            ["runtime", "options", "virtualenv"] => manifest.virtualenv = Some(value.to_owned()),
            ["main"] => manifest.main = Some(value.to_owned()),
            ["packages", PACKAGE] | ["packages", PACKAGE, "source" | "version"] => {
                manifest.version = value.rsplit('@').next().and_then(Version::parse).or(manifest.version);
            }
            ["resources", name, "type"] if is_own_type(value) => _ = own_resources.insert(name.to_string()),
            ["resources", name, "options", "version"] => {
                resource_versions.push((name.to_string(), Version::parse(value)))
            }
            _ => {}
        });
        let of_resources = resource_versions.into_iter().filter(|(name, _)| own_resources.contains(name));
        manifest.version = manifest.version.or(of_resources.filter_map(|(_, version)| version).max());
        manifest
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

fn is_own_type(token: &str) -> bool {
    token.strip_prefix("pulumi:providers:").unwrap_or(token).split(':').next() == Some(PACKAGE)
}

enum Level {
    Sequence,
    /// With the key whose value comes next, if it has been read.
    Mapping(Option<String>),
}

/// Calls `visit` with each value that only mappings lead to, and their keys. Reading events rather
/// than a document means that anchors are never expanded, however they nest.
fn for_each_scalar(text: &str, mut visit: impl FnMut(&[&str], &str)) {
    let (mut parser, mut levels) = (Parser::new_from_str(text), Vec::new());
    while let Ok((event, _)) = parser.next_token() {
        let scalar = match event {
            Event::StreamEnd | Event::DocumentEnd => return,
            Event::MappingStart(..) | Event::SequenceStart(..) => {
                levels.push(if matches!(event, Event::MappingStart(..)) {
                    Level::Mapping(None)
                } else {
                    Level::Sequence
                });
                continue;
            }
            Event::MappingEnd | Event::SequenceEnd => levels.pop().and(None),
            Event::Scalar(scalar, ..) => Some(scalar),
            Event::Alias(_) => None,
            _ => continue,
        };
        if let Some(value) = scalar.as_ref().filter(|_| levels.len() <= DEEPEST_KEY) {
            let keys = levels.iter().map(|level| match level {
                Level::Mapping(key) => key.as_deref(),
                Level::Sequence => None,
            });
            keys.collect::<Option<Vec<_>>>().inspect(|keys| visit(keys, value));
        }
        if let Some(Level::Mapping(key)) = levels.last_mut() {
            *key = key.is_none().then(|| scalar.unwrap_or_default());
        }
    }
}
