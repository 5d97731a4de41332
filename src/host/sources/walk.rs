//! Lists the source files below a folder, leaving out what nobody there wrote.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use crate::host::project::PROJECT_FILES;
use crate::host::repository_top;
use crate::sdk::Language;

/// The files that hold a program of the `yaml` runtime.
const YAML_PROGRAMS: [&str; 4] = ["Pulumi.yaml", "Pulumi.yml", "Main.yaml", "PulumiPlugin.yaml"];

/// Folders of installed packages, of version control and of tools' caches.
const NOT_SOURCE: &str = "node_modules bower_components site-packages dist-packages __pypackages__ __pycache__ vendor \
                          .git .hg .svn .jj .yarn .pnpm-store .gradle .m2 .nuget .tox .nox .eggs .terraform .next";

/// Each marks its folder as a virtual environment, a conda environment or a cache, whatever its name.
const NOT_SOURCE_MARKS: [&str; 3] = ["pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"];

/// What has been seen so far, by absolute path.
#[derive(Default)]
pub struct Listing {
    pub files: BTreeSet<PathBuf>,
    /// The folders that hold a `Pulumi.yaml` or its like.
    pub pulumi_folders: BTreeSet<PathBuf>,
    /// Each with the system's reason.
    pub unreadable: BTreeSet<(PathBuf, String)>,
    walked: BTreeSet<PathBuf>,
}

/// The language that a file's name stands for. JavaScript counts as TypeScript.
pub fn language_of(file: &Path) -> Option<Language> {
    Some(match file.extension()?.to_str()? {
        "py" => Language::Python,
        "ts" | "tsx" | "mts" | "cts" | "js" | "jsx" | "mjs" | "cjs" => Language::TypeScript,
        "cs" => Language::CSharp,
        "go" => Language::Go,
        "java" => Language::Java,
        "yaml" | "yml" => Language::Yaml,
        _ => return None,
    })
}

pub fn is_javascript(file: &Path) -> bool {
    matches!(file.extension().and_then(OsStr::to_str), Some("js" | "jsx" | "mjs" | "cjs"))
}

pub fn is_project_file(file: &Path) -> bool {
    PROJECT_FILES.contains(&name_of(file))
}

pub fn is_yaml_program(file: &Path) -> bool {
    YAML_PROGRAMS.contains(&name_of(file))
}

fn name_of(path: &Path) -> &str {
    path.file_name().and_then(OsStr::to_str).unwrap_or_default()
}

impl Listing {
    /// Adds what is in and below `root`, or with a `depth` of 1 only what is in it.
    pub fn walk(&mut self, root: &Path, depth: Option<usize>) {
        if self.walked.contains(root) {
            return;
        }
        // Outside a repository a `.gitignore` still counts, but not one further up, which may be about anything.
        let is_in_repository = repository_top(root).is_some();
        let walker = WalkBuilder::new(root)
            .hidden(false)
            .ignore(false)
            .parents(is_in_repository)
            .require_git(is_in_repository)
            .git_global(is_in_repository)
            .max_depth(depth)
            .filter_entry(|entry| !entry.file_type().is_some_and(|kind| kind.is_dir() && is_not_source(entry.path())))
            .build();
        let mut files = BTreeSet::new();
        for entry in walker {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    self.unreadable.extend(unreadable(error));
                    continue;
                }
            };
            let (kind, path) = (entry.file_type(), entry.into_path());
            if kind.is_some_and(|kind| kind.is_dir()) {
                self.walked.extend(depth.is_none().then_some(path));
                continue;
            }
            if is_project_file(&path) {
                self.pulumi_folders.extend(path.parent().map(Path::to_owned));
            }
            let is_source =
                language_of(&path).is_some_and(|language| language != Language::Yaml || is_yaml_program(&path));
            if is_source && (kind.is_some_and(|kind| kind.is_file()) || is_link_to_file_outside(&path, root)) {
                files.insert(path);
            }
        }
        let written =
            files.iter().filter(|file| !is_compiled(file, &files) && !self.is_build_output(file, root, &files));
        let written: Vec<_> = written.cloned().collect();
        self.files.extend(written);
    }

    /// Whether a file is where its language's tools put their output. `bin/app.ts` and `build/main.go` are source.
    fn is_build_output(&self, file: &Path, root: &Path, files: &BTreeSet<PathBuf>) -> bool {
        let is_below_project = |folder: &&Path| *folder != root && !self.pulumi_folders.contains(*folder);
        file.ancestors().skip(1).take_while(is_below_project).any(|folder| match (language_of(file), name_of(folder)) {
            (Some(Language::TypeScript), "dist" | "build" | "out" | "obj" | "target") => is_javascript(file),
            (Some(Language::TypeScript), "bin") => is_javascript(file) && has_typescript_beside(folder, files),
            (Some(Language::CSharp), "bin" | "obj") | (Some(Language::Python), "build" | "dist") => true,
            // Below `src` these are the names of packages.
            (Some(Language::Java), "target" | "build" | "out" | "bin") => {
                !folder.ancestors().take_while(is_below_project).any(|above| name_of(above) == "src")
            }
            _ => false,
        })
    }
}

fn is_not_source(folder: &Path) -> bool {
    let has_project = |folder: &Path| PROJECT_FILES.iter().any(|name| folder.join(name).exists());
    match name_of(folder) {
        // `pulumi package add` writes there.
        "sdks" if folder.parent().is_some_and(has_project) => true,
        name if NOT_SOURCE.split(' ').any(|listed| listed == name) => !has_project(folder),
        // `python -m venv .` makes a project's own folder an environment.
        _ => NOT_SOURCE_MARKS.iter().any(|mark| folder.join(mark).exists()) && !has_project(folder),
    }
}

/// A link to a file below `root` would only repeat that file's findings.
fn is_link_to_file_outside(link: &Path, root: &Path) -> bool {
    dunce::canonicalize(link).is_ok_and(|target| target.is_file() && !target.starts_with(root))
}

/// Declarations, bundles, and JavaScript that stands beside the TypeScript it came from.
fn is_compiled(file: &Path, files: &BTreeSet<PathBuf>) -> bool {
    let has_source = || ["ts", "tsx", "mts", "cts"].iter().any(|source| files.contains(&file.with_extension(source)));
    match file.file_stem().map(Path::new).and_then(Path::extension).and_then(OsStr::to_str) {
        Some("d") if language_of(file) == Some(Language::TypeScript) && !is_javascript(file) => true,
        Some("min" | "bundle") => is_javascript(file),
        _ => is_javascript(file) && has_source(),
    }
}

fn has_typescript_beside(folder: &Path, files: &BTreeSet<PathBuf>) -> bool {
    let parent = folder.parent().unwrap_or(folder);
    let mut below = files.range(parent.to_owned()..).take_while(|file| file.starts_with(parent));
    below.any(|file| language_of(file) == Some(Language::TypeScript) && !is_javascript(file))
}

/// A pattern that a `.gitignore` gets wrong hides nothing, so only a failure to read counts.
fn unreadable(error: ignore::Error) -> Option<(PathBuf, String)> {
    let reason = error.io_error()?.kind().to_string();
    match error {
        ignore::Error::WithPath { path, .. } => Some((path, reason)),
        ignore::Error::WithDepth { err, .. } => unreadable(*err),
        _ => None,
    }
}
