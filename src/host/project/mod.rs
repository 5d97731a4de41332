//! The project that azx was started in: its language, and the releases that it accepts.
//!
//! This runs before most commands, so it reads as little as it can. Each language has a file, which
//! finds what is *declared* in a manifest, *locked* in a lock file, and *installed*. For an upgrade,
//! [`raise()`] edits what is declared.

mod dotnet;
mod files;
mod go;
mod java;
mod node;
mod pulumi;
mod python;
mod raise;
mod refresh;
mod variables;

use std::fmt;
use std::path::{Path, PathBuf};

use crate::schema::{Requirement, Version, text};
use crate::sdk::Language;
use files::Files;
pub use files::{Problem, ProblemKind};
pub use pulumi::FILE_NAMES as PROJECT_FILES;
use pulumi::ProjectFile;
pub use raise::{GoImports, Unraised, manifests, raise};
pub use refresh::{Refresh, refresh};

const WITH_MANIFESTS: [Language; 5] =
    [Language::Python, Language::TypeScript, Language::Go, Language::CSharp, Language::Java];

/// All that a project's files say.
#[derive(Clone, Debug, PartialEq)]
pub struct Detection {
    pub project: Project,
    /// The release or the range that the project uses.
    pub required: Option<Required>,
    /// The files that may name a release, and could not be understood.
    pub problems: Vec<Problem>,
}

/// A Pulumi project, or a library or Automation API program that depends on the SDK.
#[derive(Clone, Debug, PartialEq)]
pub struct Project {
    /// The folder of `Pulumi.yaml`, or else of the manifest.
    pub folder: PathBuf,
    /// The folder of its source, which `main` may move.
    pub program: PathBuf,
    pub language: Option<Language>,
    /// The installed `pulumi_azure_native` package, which can be imported.
    pub python_sdk: Option<PathBuf>,
}

/// Displays as where the version came from: `installed in venv`, `pinned in requirements.txt`.
#[derive(Clone, Debug, PartialEq)]
pub struct Required {
    pub version: Requirement,
    pub evidence: Evidence,
    /// The file that names the version, or the folder that the package is installed in.
    pub file: PathBuf,
}

/// How a project's release is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    Installed,
    Locked,
    Pinned,
    /// A manifest gives a range.
    Allowed,
}

impl Required {
    fn exact(version: Version, evidence: Evidence, file: &Path) -> Self {
        Self { version: Requirement::Exact(version), evidence, file: file.to_owned() }
    }
}

impl fmt::Display for Required {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let how = match self.evidence {
            Evidence::Installed => "installed",
            Evidence::Locked => "locked",
            Evidence::Pinned => "pinned",
            Evidence::Allowed => "allowed",
        };
        let name = self.file.file_name().unwrap_or_default().to_string_lossy();
        write!(formatter, "{how} in {}", text::clean_line(&name))
    }
}

/// As [`detect`], with the virtual environment that this process was started in.
pub fn detect_in_shell(start: &Path) -> Option<Detection> {
    detect(start, crate::store::variable("VIRTUAL_ENV").map(PathBuf::from))
}

/// The nearest project in or above `start`. `active_environment` is the shell's Python virtual environment.
pub fn detect(start: &Path, active_environment: Option<PathBuf>) -> Option<Detection> {
    let files = Files::default();
    let pulumi = ProjectFile::nearest(&files, start);
    let library = nearest_library(start, pulumi.as_ref());
    let (folder, program, language, files, pulumi) = match (library, &pulumi) {
        (Some((folder, language)), _) => (folder, folder, Some(language), Files::default(), None),
        (None, Some(pulumi)) => {
            let language = pulumi.language.or_else(|| language_of_manifest(&pulumi.program));
            (&*pulumi.folder, &*pulumi.program, language, files, Some(pulumi))
        }
        (None, None) => return None,
    };

    let folders = within_repository(program);
    let named_environment = pulumi.and_then(|pulumi| pulumi.virtualenv.clone());
    let (installed, python_sdk) = match language {
        Some(Language::Python) => python::installed(&folders, named_environment, active_environment).unzip(),
        Some(Language::TypeScript) => (node::installed(&files, &folders), None),
        Some(Language::CSharp) => (dotnet::installed(&files, program), None),
        _ => (None, None),
    };
    let required = match installed.or_else(|| locked_or_declared(&files, &folders, language?)) {
        Some(exact) if exact.version.exact().is_some() => Some(exact),
        range => pulumi.and_then(|pulumi| pulumi.pin(&files)).filter(|pin| fits(pin, range.as_ref())).or(range),
    };

    let mut problems = files.into_problems();
    problems.retain(|problem| required.is_none() || matches!(problem.kind, ProblemKind::Unreadable(_)));
    let project = Project { folder: folder.to_owned(), program: program.to_owned(), language, python_sdk };
    Some(Detection { project, required, problems })
}

/// The folder of the project that [`detect`] finds, without the cost of reading its lock file.
pub fn locate(start: &Path) -> Option<PathBuf> {
    let pulumi = ProjectFile::nearest(&Files::default(), start);
    nearest_library(start, pulumi.as_ref()).map(|(folder, _)| folder.to_owned()).or(pulumi.map(|pulumi| pulumi.folder))
}

/// The folder of the source of the Pulumi project in or above `start`.
pub fn program_of(start: &Path) -> Option<PathBuf> {
    Some(ProjectFile::nearest(&Files::default(), start)?.program)
}

/// What one language's files say in and above `folder`, for source that is not in a project of its language.
pub fn detect_for(language: Language, folder: &Path) -> Detection {
    let files = Files::default();
    let required = locked_or_declared(&files, &within_repository(folder), language);
    let project = Project { folder: folder.into(), program: folder.into(), language: Some(language), python_sdk: None };
    Detection { project, required, problems: files.into_problems() }
}

/// The nearest folder whose manifest depends on the SDK, and is not that of the Pulumi project.
fn nearest_library<'p>(start: &'p Path, pulumi: Option<&ProjectFile>) -> Option<(&'p Path, Language)> {
    let is_outside_program = |folder: &&Path| pulumi.is_none_or(|pulumi| !pulumi.covers(folder));
    within_repository(start)
        .into_iter()
        .take_while(is_outside_program)
        .find_map(|folder| Some((folder, language_of_manifest(folder)?)))
}

/// The language of a manifest in this very folder that depends on the SDK, or is broken and seems to.
fn language_of_manifest(folder: &Path) -> Option<Language> {
    WITH_MANIFESTS.into_iter().find(|&language| {
        let files = Files::default();
        declared(&files, &[folder], language).is_some() || files.into_problems().iter().any(Problem::mentions_sdk)
    })
}

fn declared(files: &Files, folders: &[&Path], language: Language) -> Option<Required> {
    match language {
        Language::Python => python::declared(files, folders),
        Language::TypeScript => node::declared(files, folders),
        Language::Go => go::declared(files, folders),
        Language::CSharp => dotnet::declared(files, folders),
        Language::Java => java::declared(files, folders),
        _ => None,
    }
}

fn locked_or_declared(files: &Files, folders: &[&Path], language: Language) -> Option<Required> {
    let declared = declared(files, folders, language);
    let locked = match language {
        Language::Python => python::locked(files, folders),
        Language::TypeScript => node::locked(files, folders, declared.as_ref()),
        Language::CSharp => dotnet::locked(files, folders[0]),
        Language::Java => java::locked(files, folders),
        _ => None,
    };
    // A lock file further up may belong to something else, so it counts only if it fits the manifest.
    let is_beside = |lock: &Required| declared.as_ref().is_some_and(|own| own.file.parent() == lock.file.parent());
    locked.filter(|lock| is_beside(lock) || fits(lock, declared.as_ref())).or(declared)
}

/// Whether `declared`, if there is one, allows the release that `exact` names.
fn fits(exact: &Required, declared: Option<&Required>) -> bool {
    exact.version.exact().is_some_and(|version| declared.is_none_or(|declared| declared.version.allows(version)))
}

/// A folder and those above it, as far as the top of its repository.
fn within_repository(folder: &Path) -> Vec<&Path> {
    let top = super::repository_top(folder);
    folder.ancestors().take_while(|above| top.is_none_or(|top| above.starts_with(top))).collect()
}
