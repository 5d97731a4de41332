//! An installed or unpacked SDK.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use itertools::Itertools;
use walkdir::WalkDir;

use super::{FileEntry, Files, ROOT};
use crate::import::limits::MAX_FILES;

/// Deep enough for `.venv/lib/python3.12/site-packages/pulumi_azure_native`.
const SEARCH_DEPTH: usize = 5;

pub struct Folder {
    entries: Vec<FileEntry>,
    paths: Vec<PathBuf>,
}

impl Folder {
    /// The SDK's package at or below `path`, which may be a virtual environment or a project.
    pub fn locate(path: &Path) -> Option<PathBuf> {
        let path = dunce::canonicalize(path).ok()?;
        let is_package = |folder: &Path| folder.ends_with(ROOT) && folder.join("__init__.py").is_file();
        if let Some(near) = [path.clone(), path.join(ROOT)].into_iter().find(|folder| is_package(folder)) {
            return Some(near);
        }
        let walk = WalkDir::new(path).max_depth(SEARCH_DEPTH).sort_by_file_name().into_iter();
        walk.flatten().take(MAX_FILES).map(walkdir::DirEntry::into_path).find(|folder| is_package(folder))
    }

    pub fn open(path: &Path) -> Result<Self> {
        let package = Self::locate(path)
            .with_context(|| format!("it holds neither a {ROOT} folder nor the catalog's `generated` folder; name one, or a virtual environment"))?;
        let parent = package.parent().unwrap_or(&package);
        let metadata_folders = fs::read_dir(parent)?
            .flatten()
            .filter(|entry| entry.file_name().to_string_lossy().starts_with(&format!("{ROOT}-")));
        let metadata = metadata_folders.map(|folder| folder.path().join("METADATA")).chain([parent.join("PKG-INFO")]);
        let mut paths = metadata.filter(|path| path.is_file()).collect_vec();
        let walk = WalkDir::new(&package)
            .follow_links(true)
            .into_iter()
            .filter_entry(|entry| entry.file_name() != "__pycache__");
        for entry in walk.take(2 * MAX_FILES) {
            let entry = entry?;
            if entry.file_type().is_file() {
                paths.push(entry.into_path());
            }
        }
        let entry = |path: &PathBuf| {
            let parts = path.strip_prefix(parent)?.components();
            Ok(FileEntry {
                path: parts.map(|part| part.as_os_str().to_string_lossy()).join("/"),
                size: path.metadata()?.len(),
            })
        };
        Ok(Self { entries: paths.iter().map(entry).collect::<Result<_>>()?, paths })
    }
}

impl Files for Folder {
    fn entries(&self) -> &[FileEntry] {
        &self.entries
    }

    fn read(&self, entry: usize) -> Result<Vec<u8>> {
        Ok(fs::read(&self.paths[entry])?)
    }

    /// File times tell when the SDK was installed, not when it was built.
    fn date(&self) -> Option<String> {
        None
    }
}
