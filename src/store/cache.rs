//! The user's folder of packs, one per release, named after it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::pack::{self, Contents, Effort, Pack, WriteOptions};
use super::{Locations, PACK_EXTENSION};
use crate::schema::{ReleaseId, ReleaseInfo, Schema};

const LOCK_FILE: &str = ".azx-lock";
const PARTIAL_PREFIX: &str = ".azx-partial-";

pub struct Cache {
    folder: PathBuf,
}

/// What became of one release that was offered to the cache.
#[derive(Debug)]
pub struct Saved {
    /// Describes what the cache now holds.
    pub info: ReleaseInfo,
    pub resources: u32,
    pub functions: u32,
    /// The cache already had a copy that tells more, so it was left alone.
    pub kept_existing: bool,
}

impl Cache {
    pub fn new(locations: &Locations) -> Result<Self> {
        let folder = locations
            .cache
            .clone()
            .context("there is no home folder for a cache; set AZX_CACHE_DIR to a folder that you can write")?;
        Ok(Self { folder })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn save(&self, schema: &Schema) -> Result<Saved> {
        self.commit(encode(schema.into())?)
    }

    /// Stores each release of a pack. Nothing is stored unless all of them are whole.
    pub fn save_pack(&self, pack: &Pack) -> Result<Vec<Saved>> {
        pack.verify()?;
        let split = pack
            .releases()
            .enumerate()
            .rev()
            .map(|(position, info)| encode(Contents { info: info.clone(), members: pack.all_members(position)? }));
        let packs = split.collect::<Result<Vec<_>>>()?;
        if let Some(problem) = pack.late_problem() {
            bail!("{problem}");
        }
        packs.into_iter().map(|bytes| self.commit(bytes)).collect()
    }

    pub fn holds(&self, id: &ReleaseId) -> bool {
        self.path_of(id).exists()
    }

    pub fn remove(&self, id: &ReleaseId) -> Result<()> {
        let path = self.path_of(id);
        fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))
    }

    fn path_of(&self, id: &ReleaseId) -> PathBuf {
        self.folder.join(format!("{id}.{PACK_EXTENSION}"))
    }

    fn commit(&self, bytes: Vec<u8>) -> Result<Saved> {
        let offered = Pack::from_bytes(bytes.clone(), "being written", "report this as a bug")?;
        let info = offered.info(0);
        let path = self.path_of(&info.id);
        let _lock = self.lock().map_err(|error| write_error(&self.folder, error))?;
        let richness = |info: &ReleaseInfo| (info.has_descriptions, info.source);
        match open(&path, &info.id) {
            Ok((held, position)) if richness(held.info(position)) > richness(info) && held.verify().is_ok() => {
                return Ok(saved(&held, position, true));
            }
            Err(error) if Pack::is_newer_format(&error) => bail!("{error}, or run `azx remove {}` first", info.id),
            _ => {}
        }
        write_atomically(&path, &bytes)?;
        Ok(saved(&offered, 0, false))
    }

    /// While the lock is held nobody else writes here, so any partial file is a dead writer's.
    fn lock(&self) -> io::Result<File> {
        fs::create_dir_all(&self.folder)?;
        let lock = File::create(self.folder.join(LOCK_FILE))?;
        lock.lock()?;
        for entry in fs::read_dir(&self.folder)?.flatten() {
            if entry.file_name().to_string_lossy().starts_with(PARTIAL_PREFIX) {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(lock)
    }
}

fn encode(contents: Contents) -> Result<Vec<u8>> {
    pack::write(vec![contents], WriteOptions { with_descriptions: true, effort: Effort::Fast })
}

fn saved(pack: &Pack, position: usize, kept_existing: bool) -> Saved {
    let (resources, functions) = pack.counts(position);
    Saved { info: pack.info(position).clone(), resources, functions, kept_existing }
}

/// Replaces `path` in one step, so that it is never seen half written.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let write = || {
        // Created like any file, so the umask decides who may read it.
        let mut partial =
            tempfile::Builder::new().prefix(PARTIAL_PREFIX).make_in(folder, |path| File::create_new(path))?;
        partial.write_all(bytes)?;
        partial.as_file().sync_all()?;
        partial.persist(path).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(|error| write_error(path, error))
}

fn write_error(path: &Path, error: io::Error) -> anyhow::Error {
    let path = path.display();
    match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded | io::ErrorKind::FileTooLarge => {
            anyhow!("the disk is full, so {path} was not written; free some space and try again")
        }
        _ => {
            anyhow!("cannot write {path}: {error}; choose a folder that you can write (AZX_CACHE_DIR sets the cache's)")
        }
    }
}

/// Opens a cached pack and finds the release that its name promises.
pub(super) fn open(path: &Path, id: &ReleaseId) -> Result<(Pack, usize)> {
    let remedy = format!("run `azx remove {id}`, then fetch or import it again");
    let pack = Pack::open(path, &remedy)?;
    let position = pack.releases().position(|info| info.id == *id);
    ensure!(position.is_some(), "the pack {} does not hold {id}; {remedy}", path.display());
    Ok((pack, position.unwrap_or_default()))
}

pub(super) fn packs_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut packs: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|extension| extension == PACK_EXTENSION)).collect();
    packs.sort();
    packs
}

/// The releases in a cache folder, by file name alone.
pub(super) fn releases_in(folder: &Path) -> impl Iterator<Item = (ReleaseId, PathBuf)> {
    packs_in(folder).into_iter().filter_map(|path| {
        let stem = path.file_stem()?.to_str()?;
        Some((ReleaseId::parse(stem).filter(|id| id.to_string() == stem)?, path))
    })
}
