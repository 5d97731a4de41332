//! Writes the fixes of programs, and the new version in their manifests, to the user's files.
//!
//! Nothing is written unless all of it can be: every file is first checked and written out under another
//! name, and only then do the renames start.

mod backup;
mod encoding;
mod git;
mod plan;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use rayon::prelude::*;
use tempfile::TempPath;

pub use git::Unsaved;
pub use plan::{Plan, Upgrade};

use super::sources::shown_path;
use crate::store;
use backup::Backup;

/// One file's text as it was read, and as it is to be.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    /// Canonical, so that a link to the file stays a link.
    pub path: PathBuf,
    pub before: String,
    pub after: String,
}

/// Why the files were not written. Each path is as a report shows it.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("nothing was changed, since git could not undo it:\n{}", .0.iter().map(|(path, why)| format!("  {path} {why}")).join("\n"))]
    Unsaved(Vec<(String, Unsaved)>),
    #[error("nothing was changed, since the files are in no git repository, and cannot be copied to {0} first: {1}")]
    NoBackup(String, io::Error),
    #[error("nothing was changed, since {0} has changed after it was read; try again")]
    Stale(String),
    #[error(
        "nothing was changed, since {0} has bytes that are not valid in its encoding, and would be lost; save it as UTF-8"
    )]
    Undecodable(String),
    #[error("nothing was changed, since {0} is read-only")]
    ReadOnly(String),
    #[error("nothing was changed, since the disk has no room for {0}; free some space and try again")]
    DiskFull(String),
    #[error("nothing was changed, since {0} cannot be written: {1}")]
    Unwritable(String, io::Error),
    #[error("{path} cannot be replaced: {cause}; it is as it was, and {written} other files are already fixed{}", .backup.iter().map(|folder| format!(", with copies in {}", folder.display())).join(""))]
    Interrupted { path: String, cause: io::Error, written: usize, backup: Option<PathBuf> },
}

impl Change {
    /// What a patch has to put before the first line, or `None` if the file's bytes are not those of its text.
    pub fn byte_order_mark(&self) -> Option<&'static str> {
        let bytes = fs::read(&self.path).ok()?;
        ["", "\u{feff}"].into_iter().find(|mark| bytes.strip_prefix(mark.as_bytes()) == Some(self.before.as_bytes()))
    }

    fn refusal(&self, error: io::Error) -> Refusal {
        let path = shown_path(&self.path);
        if store::is_disk_full(&error) { Refusal::DiskFull(path) } else { Refusal::Unwritable(path, error) }
    }

    /// The file's bytes, if they still hold the text that was read.
    fn current(&self) -> Result<Vec<u8>, Refusal> {
        let bytes = fs::read(&self.path).map_err(|error| self.refusal(error))?;
        if super::decode(&bytes) == self.before { Ok(bytes) } else { Err(Refusal::Stale(shown_path(&self.path))) }
    }

    /// Writes the new content beside the file.
    fn stage(&self) -> Result<TempPath, Refusal> {
        let bytes = encoding::encode_like(&self.current()?, &self.after);
        let bytes = bytes.ok_or_else(|| Refusal::Undecodable(shown_path(&self.path)))?;
        let metadata = self.path.metadata().map_err(|error| self.refusal(error))?;
        if metadata.permissions().readonly() {
            return Err(Refusal::ReadOnly(shown_path(&self.path)));
        }
        let write = || {
            // Only its owner can read it until it has the file's own mode.
            let mut partial = tempfile::Builder::new().prefix(store::PARTIAL_PREFIX).tempfile_in(self.folder())?;
            partial.as_file_mut().write_all(&bytes)?;
            keep_owner(partial.as_file(), &metadata);
            partial.as_file().set_permissions(metadata.permissions())?;
            partial.as_file().sync_all()?;
            Ok(partial.into_temp_path())
        };
        write().map_err(|error| self.refusal(error))
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }
}

/// The files are replaced in this order, each in one step.
pub fn write(changes: &[Change]) -> Result<(), Refusal> {
    changes.iter().map(Change::folder).unique().for_each(store::sweep);
    let staged: Vec<_> = changes.iter().map(Change::stage).try_collect()?;
    // Syncing takes long enough for an editor to save.
    changes.iter().try_for_each(|change| change.current().map(drop))?;
    for (written, (change, partial)) in changes.iter().zip(staged).enumerate() {
        let interrupted = |cause| Refusal::Interrupted { path: shown_path(&change.path), cause, written, backup: None };
        partial.persist(&change.path).map_err(|failure| interrupted(failure.error))?;
    }
    Ok(())
}

/// As [`write`], if it can be undone. A file in a repository has to be committed, and any other is first copied to a
/// new folder in `cache`, which is returned. One that is just as an `earlier` change left it needs neither.
pub fn write_undoably(
    changes: &[Change],
    earlier: &[Change],
    cache: Option<&Path>,
) -> Result<Option<PathBuf>, Refusal> {
    changes.iter().try_for_each(|change| change.current().map(drop))?;
    let is_own_work = |change: &Change| earlier.iter().any(|own| own.path == change.path && own.after == change.before);
    let at_risk = changes.par_iter().filter(|change| !is_own_work(change));
    let unsaved = at_risk.filter_map(|change| Some((&*change.path, git::unsaved(&change.path, &change.before)?)));
    let (outside, in_repository): (Vec<_>, Vec<_>) = unsaved.partition(|(_, why)| *why == Unsaved::NoRepository);
    let shown = |files: Vec<(&Path, _)>| files.into_iter().map(|(path, why)| (shown_path(path), why)).collect();
    if !in_repository.is_empty() {
        return Err(Refusal::Unsaved(shown(in_repository)));
    }
    if outside.is_empty() {
        return write(changes).map(|()| None);
    }
    let Some(cache) = cache else { return Err(Refusal::Unsaved(shown(outside))) };
    let files = outside.iter().map(|&(path, _)| path).collect_vec();
    let backup = Backup::of(&files, cache).map_err(|cause| Refusal::NoBackup(shown_path(cache), cause))?;
    match write(changes) {
        Ok(()) => Ok(Some(backup.keep())),
        Err(Refusal::Interrupted { path, cause, written, .. }) => {
            Err(Refusal::Interrupted { path, cause, written, backup: Some(backup.keep()) })
        }
        Err(refusal) => Err(refusal),
    }
}

/// In a container azx often runs as root, on another user's files. Anyone else may not give a file away.
#[cfg(unix)]
fn keep_owner(file: &File, original: &fs::Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};

    let _ =
        fchown(file, Some(original.uid()), Some(original.gid())).or_else(|_| fchown(file, None, Some(original.gid())));
}

#[cfg(not(unix))]
fn keep_owner(_: &File, _: &fs::Metadata) {}
