//! Keeps copies of files that no repository could restore.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use itertools::Itertools;
use tempfile::TempDir;

/// The folder in the cache that has one folder for each fix.
const BACKUPS: &str = "backups";
const MOST_KEPT: usize = 10;

/// The copies for one fix. They are removed again unless they are [kept](Self::keep).
pub struct Backup(TempDir);

impl Backup {
    /// Each copy has the path that its file has below the working folder or, if some file is outside that,
    /// below the nearest folder above it that has them all.
    pub fn of(files: &[&Path], cache: &Path) -> io::Result<Self> {
        let backups = cache.join(BACKUPS);
        fs::create_dir_all(&backups)?;
        // The cache may be inside a project, whose check would otherwise read the copies and fix them.
        fs::write(backups.join(".gitignore"), "*\n")?;
        let prefix = format!("{:013}-", SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis());
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix(&prefix).tempdir_in(backups)?;

        let working = dunce::canonicalize(".")?;
        let root = working.ancestors().find(|above| files.iter().all(|file| file.starts_with(above)));
        for &file in files {
            let below = root.and_then(|root| file.strip_prefix(root).ok()).unwrap_or(file);
            let names = below.components().filter(|part| matches!(part, Component::Normal(_)));
            let path = folder.path().join(names.collect::<PathBuf>());
            fs::create_dir_all(path.parent().unwrap_or(folder.path()))?;
            let mut copy = File::create_new(path)?;
            copy.write_all(&fs::read(file)?)?;
            copy.set_permissions(file.metadata()?.permissions())?;
            copy.sync_all()?;
        }
        Ok(Self(folder))
    }

    /// Returns the folder, and removes the oldest others.
    pub fn keep(self) -> PathBuf {
        let folder = self.0.keep();
        let entries = folder.parent().into_iter().flat_map(fs::read_dir).flatten().flatten();
        let is_backup = |entry: &fs::DirEntry| {
            let name = entry.file_name().to_string_lossy().into_owned();
            name.split_once('-').is_some_and(|(time, _)| time.len() == 13 && time.parse::<u64>().is_ok())
        };
        let others = entries.filter(is_backup).map(|entry| entry.path()).filter(|other| *other != folder);
        for old in others.sorted().rev().skip(MOST_KEPT - 1) {
            // One that stays only takes up room.
            let _ = fs::remove_dir_all(old);
        }
        folder
    }
}
