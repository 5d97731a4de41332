//! Raises the SDK's version in a project's manifests.
//!
//! The readers of this module know what a manifest means, but not where it says so. So each place that
//! has the text of a version is tried in turn, and the edit is kept if the readers then find the new one.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::files::Files;
use super::pulumi::ProjectFile;
use super::{Project, go, within_repository};
use crate::schema::{MissingNumber, Requirement, Version, text};
use crate::sdk::Language;

/// How many places with the text of one version are tried.
const MOST_TRIES: usize = 500;

/// Why a version is left for a person to raise.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Unraised {
    #[error("it is not written as a version or a range in one piece")]
    NotLiteral,
    #[error("the project names no release, so until you pin one a check cannot tell that it has been upgraded")]
    Unpinned,
    #[error("other packages may take their version from `{0}` too")]
    SharedVariable(String),
    #[error("its requirement lists the hashes of the old release")]
    Hashed,
    #[error("go.mod replaces a module of the SDK")]
    Replaced,
    /// The folders of the projects.
    #[error("the manifest also serves source that was not named, and has findings of its own, in {}", .0.join(", "))]
    SharedManifest(Vec<String>),
}

/// The SDK's modules that the Go source below one `go.mod` imports, before and after its fixes.
#[derive(Default)]
pub struct GoImports {
    before: BTreeSet<String>,
    after: BTreeSet<String>,
}

impl GoImports {
    pub fn add(&mut self, before: &str, after: &str) {
        self.before.extend(go::modules_in(before));
        self.after.extend(go::modules_in(after));
    }
}

/// What a project's manifests say, with `drafts` in the place of some.
fn read<'t>(project: &Project, drafts: Vec<(&'t Path, &'t str)>) -> Files<'t> {
    let files = Files::with_drafts(drafts);
    match project.language {
        Some(Language::Yaml) => drop(ProjectFile::nearest(&files, &project.folder).and_then(|own| own.pin(&files))),
        Some(language) => drop(super::declared(&files, &within_repository(&project.program), language)),
        None => {}
    }
    files
}

fn canonical_paths(files: &Files) -> Vec<PathBuf> {
    files.paths.borrow().iter().filter_map(|path| dunce::canonicalize(path).ok()).unique().collect()
}

/// The files that may give a project its version, by their canonical paths.
pub fn manifests(project: &Project) -> Vec<PathBuf> {
    canonical_paths(&read(project, Vec::new()))
}

/// Each manifest that has to change for the project to use `to`, with its text before and after.
/// `drafts` are files that have been edited and not yet written.
pub fn raise(
    project: &Project,
    drafts: &[(&Path, &str)],
    imports: &GoImports,
    to: Version,
) -> Result<Vec<(PathBuf, String, String)>, Unraised> {
    let files = read(project, drafts.to_vec());
    let paths = canonical_paths(&files).into_iter();
    let before = paths.filter_map(|path| Some((files.text(&path).ok()?, path))).collect_vec();
    let mut after = before.clone();
    if project.language == Some(Language::Go) {
        for (text, _) in &mut after {
            let replaces_sdk = |line: &str| {
                line.contains("=>") && line.contains("pulumi-azure-native") && !line.trim().starts_with("//")
            };
            let raised = go::raised(text, &imports.before, &imports.after, to);
            if raised != *text && text.lines().any(replaces_sdk) {
                return Err(Unraised::Replaced);
            }
            *text = raised;
        }
    } else {
        raise_versions(project, &files, &mut after, to)?;
    }
    let changed = before.into_iter().zip(after).filter(|(before, after)| before != after);
    Ok(changed.map(|((before, path), (after, _))| (path, before, after)).collect())
}

fn raise_versions(
    project: &Project,
    files: &Files,
    texts: &mut [(String, PathBuf)],
    to: Version,
) -> Result<(), Unraised> {
    let versions = |texts: &[(String, PathBuf)]| {
        read(project, texts.iter().map(|(text, path)| (&**path, &**text)).collect()).versions.into_inner()
    };
    let count =
        |texts: &[(String, PathBuf)], version: &str| versions(texts).iter().filter(|own| *own == version).count();
    let (missing, spelled) = match project.language {
        Some(Language::Python) => (MissingNumber::Zero, to.to_string()),
        Some(Language::TypeScript) => (MissingNumber::Any, to.semver()),
        _ => (MissingNumber::Zero, to.semver()),
    };
    let sources = texts.iter().map(|(_, path)| path.clone()).collect_vec();
    for old in files.versions.borrow().iter().unique() {
        let new = Requirement::raised(old, missing, to, &spelled).ok_or(Unraised::NotLiteral)?;
        if new == *old {
            continue;
        }
        if let Some(shared) = files.variables.borrow().iter().find(|name| is_shared(name, texts)) {
            return Err(Unraised::SharedVariable(text::clean_line(shared).into_owned()));
        }
        let mut left = count(texts, old);
        let mut in_locks = 0;
        for file in 0..texts.len() {
            // From the end, so that an edit moves no place that is still to be tried.
            for start in places(&texts[file].0, old).into_iter().rev().take(MOST_TRIES) {
                let original = texts[file].0.clone();
                texts[file].0.replace_range(start..start + old.len(), &new);
                let now = versions(texts);
                let now_left = now.iter().filter(|own| *own == old).count();
                let is_right = now_left < left && now.contains(&new);
                if is_right && is_generated(&sources[file], &original, &sources) {
                    in_locks += left - now_left;
                } else if is_right && original[start..].lines().take(2).any(|line| line.contains("--hash")) {
                    return Err(Unraised::Hashed);
                } else if is_right {
                    left = now_left;
                    continue;
                }
                texts[file].0 = original;
            }
        }
        if left > in_locks {
            return Err(Unraised::NotLiteral);
        }
    }
    Ok(())
}

/// Where `version` stands in a text, and is not part of a longer one.
fn places(text: &str, version: &str) -> Vec<usize> {
    let continues = |c: char| c.is_ascii_alphanumeric() || c == '.';
    let is_whole = |&start: &usize| {
        (!text[..start].ends_with(continues) || !version.starts_with(continues))
            && !text[start + version.len()..].starts_with(continues)
    };
    text.match_indices(version).map(|(start, _)| start).filter(is_whole).collect()
}

/// Whether more lines have a variable than the one that defines it and the one that gives it to the SDK.
fn is_shared(variable: &str, texts: &[(String, PathBuf)]) -> bool {
    let name = variable.rsplit('.').next().filter(|_| variable.starts_with("project.")).unwrap_or(variable);
    let has_it = |line: &&str| {
        line.split(|c: char| !c.is_alphanumeric() && !"._-".contains(c))
            .any(|word| word.trim_start_matches("project.").trim_start_matches("ext.").eq_ignore_ascii_case(name))
    };
    !text::fold_name(name).contains("native")
        && texts.iter().flat_map(|(text, _)| text.lines()).filter(has_it).count() > 2
}

/// Whether a file is a lock file in a manifest's form: requirements that were compiled or exported from
/// another file, or what `pulumi package add` wrote.
fn is_generated(file: &Path, text: &str, others: &[PathBuf]) -> bool {
    match file.extension().and_then(|extension| extension.to_str()) {
        Some("txt") => {
            let is_exported = text.lines().take(4).any(|line| line.contains("autogenerated"));
            others.contains(&file.with_extension("in"))
                || (is_exported && others.contains(&file.with_file_name("pyproject.toml")))
        }
        Some("yaml") => {
            let is_project = super::PROJECT_FILES.iter().any(|name| file.ends_with(name));
            !is_project && file.ancestors().nth(2).is_some_and(|folder| folder.ends_with("sdks"))
        }
        _ => false,
    }
}
