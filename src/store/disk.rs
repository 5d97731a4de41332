//! Writing that survives being killed.
//!
//! Unfinished work has a name that starts with [`PARTIAL_PREFIX`], and its writer holds a lock on
//! it. The system drops the lock with the process, so whatever is unlocked is litter.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, anyhow};
use tempfile::TempDir;

const LOCK_FILE: &str = ".azx-lock";
pub const PARTIAL_PREFIX: &str = ".azx-partial-";

/// A folder for a download, deleted on drop, or else by the next writer.
pub struct Scratch {
    _lock: File,
    folder: TempDir,
}

impl Scratch {
    pub(super) fn new(parent: &Path) -> Result<Self> {
        let create = || {
            let _no_sweeping = lock(parent)?;
            sweep(parent);
            let folder = tempfile::Builder::new().prefix(PARTIAL_PREFIX).tempdir_in(parent)?;
            Ok(Self { _lock: lock(folder.path())?, folder })
        };
        create().map_err(|error| write_error(parent, error))
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

/// Creates the folder, and waits until no other azx holds its lock.
pub(super) fn lock(folder: &Path) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    let file = File::create(folder.join(LOCK_FILE))?;
    // Some network file systems have no locks. Nothing is swept there, and renames stay atomic.
    let _ = file.lock();
    Ok(file)
}

/// Deletes what a killed writer left in a folder.
pub fn sweep(folder: &Path) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(PARTIAL_PREFIX)) {
        let (path, is_folder) = (entry.path(), entry.file_type().is_ok_and(|kind| kind.is_dir()));
        let is_abandoned = match File::open(if is_folder { path.join(LOCK_FILE) } else { path.clone() }) {
            Ok(file) => file.try_lock().is_ok(),
            Err(error) => error.kind() == io::ErrorKind::NotFound,
        };
        if is_abandoned {
            // What cannot be removed now is tried again next time.
            let _ = if is_folder { fs::remove_dir_all(path) } else { fs::remove_file(path) };
        }
    }
}

/// Replaces `path` in one step, so that it is never seen half written.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    sweep(folder);
    let write = || {
        // Created like any file, so the umask decides who may read it.
        let mut partial =
            tempfile::Builder::new().prefix(PARTIAL_PREFIX).make_in(folder, |path| File::create_new(path))?;
        let _ = partial.as_file().lock();
        partial.as_file_mut().write_all(bytes)?;
        partial.as_file().sync_all()?;
        // Unlike `persist`, this replaces a file that is open on Windows too.
        fs::rename(partial.path(), path)
    };
    write().map_err(|error| write_error(path, error))
}

pub fn is_disk_full(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded | io::ErrorKind::FileTooLarge)
}

pub(super) fn write_error(path: &Path, error: io::Error) -> anyhow::Error {
    let path = path.display();
    if is_disk_full(&error) {
        anyhow!("the disk is full, so {path} was not written; free some space and try again")
    } else {
        anyhow!("cannot write {path}: {error}; choose a folder that you can write (AZX_CACHE_DIR sets the cache's)")
    }
}
