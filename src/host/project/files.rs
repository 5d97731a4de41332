//! Reads a project's files, and keeps a list of those that cannot be understood.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use anyhow::{Result, ensure};

use super::{Evidence, Required};
use crate::schema::{MissingNumber, Requirement, Version, text};

/// The lock file of a large monorepo is about 10 MB.
const MAX_FILE_SIZE: u64 = 64 << 20;
/// How many files one manifest may bring in. This also ends files that include each other.
pub const MOST_INCLUDED_FILES: usize = 64;

/// A file that may name the project's release. It displays as a clause that names the file.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub file: PathBuf,
    pub kind: ProblemKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ProblemKind {
    /// The file cannot be read or parsed, for this reason.
    Unreadable(String),
    /// The SDK's version is this text, such as a path or a variable that is not defined.
    UnknownVersion(String),
}

impl Problem {
    pub(super) fn mentions_sdk(&self) -> bool {
        let is_small = self.file.metadata().is_ok_and(|file| file.len() <= MAX_FILE_SIZE);
        let bytes = if is_small { fs::read(&self.file).unwrap_or_default() } else { Vec::new() };
        // Letters alone match every spelling of the name, in any encoding.
        let letters: String = bytes.into_iter().filter(u8::is_ascii_alphabetic).map(char::from).collect();
        letters.to_ascii_lowercase().contains("azurenative")
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let file = self.file.display();
        formatter.write_str(&text::clean_line(&match &self.kind {
            ProblemKind::Unreadable(why) => format!("cannot read {file} ({why:.200})"),
            // An address can hold a login.
            ProblemKind::UnknownVersion(version) if version.is_empty() || version.contains(['/', '@']) => {
                format!("{file} names the SDK, but no release of it")
            }
            ProblemKind::UnknownVersion(version) => format!("cannot tell which release `{version:.80}` is in {file}"),
        }))
    }
}

#[derive(Default)]
pub struct Files<'t> {
    problems: RefCell<Vec<Problem>>,
    /// Texts that stand in for files, to see what an edit would do.
    drafts: Vec<(&'t Path, &'t str)>,
    /// The files that were read, in order.
    pub paths: RefCell<Vec<PathBuf>>,
    /// Each version or range that they give for the SDK, as it is written.
    pub versions: RefCell<Vec<String>>,
    /// The variables that those come from.
    pub variables: RefCell<Vec<String>>,
}

impl<'t> Files<'t> {
    /// The first draft of a file counts. Their paths are canonical.
    pub fn with_drafts(drafts: Vec<(&'t Path, &'t str)>) -> Self {
        Self { drafts, ..Self::default() }
    }

    pub fn text(&self, file: &Path) -> Result<String> {
        let canonical = if self.drafts.is_empty() { file.to_owned() } else { dunce::canonicalize(file)? };
        match self.drafts.iter().find(|(path, _)| *path == canonical) {
            Some((_, draft)) => Ok((*draft).to_owned()),
            None => Ok(crate::host::decode(&fs::read(file)?)),
        }
    }

    /// What `parse` finds in a file. A file that is not there is no problem.
    pub fn read<T>(&self, file: &Path, parse: impl FnOnce(&str) -> Result<Option<T>>) -> Option<T> {
        let size = fs::metadata(file).ok().filter(fs::Metadata::is_file)?.len();
        let read = || {
            ensure!(size <= MAX_FILE_SIZE, "it is larger than {} MB", MAX_FILE_SIZE >> 20);
            let text = self.text(file)?;
            self.paths.borrow_mut().push(file.to_owned());
            ensure!(!text.contains('\0'), "it is not UTF-8, or UTF-16 with a byte order mark");
            let has_conflict = text.starts_with("<<<<<<< ") || text.contains("\n<<<<<<< ");
            ensure!(!has_conflict, "it has a merge conflict");
            parse(&text)
        };
        read().inspect_err(|error| self.report(file, ProblemKind::Unreadable(error.to_string()))).ok()?
    }

    /// The version that `parse` finds in a lock file.
    pub fn locked(&self, file: &Path, parse: impl FnOnce(&str) -> Result<Option<Version>>) -> Option<Required> {
        Some(Required::exact(self.read(file, parse)?, Evidence::Locked, file))
    }

    /// The version or the range that a manifest gives for the SDK.
    pub fn declared(&self, file: &Path, version: &str, missing: MissingNumber) -> Option<Required> {
        self.note(version);
        let Some(version) = Requirement::parse(version, missing) else {
            self.report(file, ProblemKind::UnknownVersion(version.to_owned()));
            return None;
        };
        let evidence = if version.exact().is_some() { Evidence::Pinned } else { Evidence::Allowed };
        Some(Required { version, evidence, file: file.to_owned() })
    }

    /// Records a version that an upgrade has to raise, though another may say which release is in use.
    pub fn note(&self, version: &str) {
        self.versions.borrow_mut().push(version.to_owned());
    }

    pub fn report(&self, file: &Path, kind: ProblemKind) {
        let mut problems = self.problems.borrow_mut();
        if !problems.iter().any(|problem| problem.file == file) {
            problems.push(Problem { file: file.to_owned(), kind });
        }
    }

    pub fn into_problems(self) -> Vec<Problem> {
        self.problems.into_inner()
    }
}

/// The entries of a folder whose names pass `is_wanted`, in order. One that cannot be listed has none.
pub fn entries(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let all = fs::read_dir(folder).into_iter().flatten().flatten();
    let wanted = all.filter(|entry| entry.file_name().to_str().is_some_and(&is_wanted));
    itertools::sorted(wanted.map(|entry| entry.path())).collect()
}

/// The versions that directly follow `prefix`, wherever it stands in `text`.
pub fn versions_after(text: &str, prefix: &str) -> Vec<Version> {
    let ends_version = |c: char| !c.is_ascii_alphanumeric() && !".-+".contains(c);
    let rests = memchr::memmem::find_iter(text.as_bytes(), prefix).map(|start| &text[start + prefix.len()..]);
    rests.filter_map(|rest| Version::parse(rest.split(ends_version).next()?)).collect()
}

/// A TOML file, with an error of one line that quotes none of it.
pub fn toml(text: &str) -> Result<toml::Table> {
    text.parse().map_err(|error: toml::de::Error| {
        let before = text.bytes().take(error.span().map_or(0, |span| span.start));
        anyhow::anyhow!("{} at line {}", error.message(), before.filter(|&byte| byte == b'\n').count() + 1)
    })
}
