//! The user's folder of packs, one per release, named after it.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::disk::{self, Scratch, write_atomically};
use super::pack::{self, Contents, Effort, Members, Pack, WriteOptions};
use super::{Locations, PACK_EXTENSION};
use crate::import;
use crate::schema::{ReleaseId, ReleaseInfo, Schema, Source, Version};

/// A pack of every release there is takes under 20 MB.
const MAX_PIPED_PACK_BYTES: u64 = 200 << 20;
const COPY_AGAIN: &str = "export and copy it again";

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

    /// A folder in the cache for a download.
    pub fn scratch(&self) -> Result<Scratch> {
        Scratch::new(&self.folder)
    }

    /// Stores a file or folder of any kind that azx reads. `release` overrides its own version.
    pub fn import(&self, path: &Path, release: Option<Version>) -> Result<Vec<Saved>> {
        let import = || {
            if path.is_dir() {
                return self.save(&import::read(path, release)?);
            }
            let file = File::open(path)?;
            if !path.is_file() {
                return self.import_stream(file, release);
            }
            match pack::is_pack(&import::peek(file)?.0) {
                true => self.save_pack(&Pack::open(path, COPY_AGAIN)?, release),
                false => self.save(&import::read(path, release)?),
            }
        };
        import().with_context(|| format!("cannot import {}", path.display()))
    }

    /// As [`Self::import`], from a pipe.
    pub fn import_stream(&self, stream: impl Read, release: Option<Version>) -> Result<Vec<Saved>> {
        let (start, stream) = import::peek(stream)?;
        if !pack::is_pack(&start) {
            return self.save(&import::read_stream(stream, release)?);
        }
        let mut bytes = Vec::new();
        ensure!(
            (stream.take(MAX_PIPED_PACK_BYTES).read_to_end(&mut bytes)? as u64) < MAX_PIPED_PACK_BYTES,
            "a pack from a pipe has a limit of {} MB; save it to a file, and import that",
            MAX_PIPED_PACK_BYTES >> 20
        );
        self.save_pack(&Pack::from_bytes(bytes, "from the pipe", COPY_AGAIN)?, release)
    }

    /// The first of the results is the schema's own release.
    ///
    /// A 3.x plugin's schema has explicit versions that the SDK lacks. They become a supplement,
    /// so that they give shapes to the timeline without showing as added in a diff of releases.
    pub fn save(&self, schema: &Schema) -> Result<Vec<Saved>> {
        let whole = Contents::from(schema);
        let parts = match schema.info {
            ReleaseInfo { id: ReleaseId::Provider(version), source: Source::SchemaJson, .. }
                if !version.has_explicit_modules() && whole.explicit.has_explicit() =>
            {
                let info = ReleaseInfo { id: ReleaseId::Supplement(version, "explicit".into()), ..whole.info.clone() };
                vec![
                    Contents { explicit: Members::NONE, ..whole },
                    Contents { info, default: Members::NONE, explicit: whole.explicit },
                ]
            }
            _ => vec![whole],
        };
        parts.into_iter().map(|part| self.commit(part)).collect()
    }

    /// Nothing is stored unless the whole pack decodes.
    fn save_pack(&self, pack: &Pack, release: Option<Version>) -> Result<Vec<Saved>> {
        ensure!(release.is_none(), "a pack names its own releases, so leave out --as");
        pack.decode_all()?;
        (0..pack.releases().len()).rev().map(|position| self.commit(Contents::stored(pack, position))).collect()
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

    /// Never loses what the cache knew: of two copies of a release, the one that tells more stays,
    /// and takes from the other the date and explicit versions that a tag's schema.json lacks.
    fn commit(&self, offered: Contents) -> Result<Saved> {
        let id = offered.info.id.clone();
        let path = self.path_of(&id);
        let _lock = disk::lock(&self.folder).map_err(|error| disk::write_error(&self.folder, error))?;
        let held = match open(&path, &id) {
            Err(error) if Pack::is_newer_format(&error) => bail!("{error}, or run `azx remove {id}` first"),
            opened => opened.ok().filter(|(pack, _)| pack.verify().is_ok()),
        };
        let held = held.as_ref().map(|(pack, position)| Contents::stored(pack, *position));
        let richness = |contents: &Contents| (contents.info.has_descriptions, contents.info.source);
        let kept_existing = held.as_ref().is_some_and(|held| richness(held) > richness(&offered));
        let (mut chosen, other) = match held {
            Some(held) if kept_existing => (held, Some(offered)),
            held => (offered, held),
        };
        let atlas = super::atlas()?;
        if chosen.info.source == Source::SchemaJson && matches!(id, ReleaseId::Provider(_)) {
            let built_in = atlas.position(&id).map(|position| Contents::stored(&atlas, position));
            for other in other.into_iter().chain(built_in) {
                chosen.info.date = chosen.info.date.or(other.info.date);
                if !chosen.explicit.has_explicit() {
                    chosen.explicit = other.explicit;
                }
            }
        }
        let bytes = pack::write(vec![chosen], WriteOptions { with_descriptions: true, effort: Effort::Fast })?;
        let written = Pack::from_bytes(bytes.clone(), "being written", "report this as a bug")?;
        write_atomically(&path, &bytes)?;
        let (resources, functions) = written.counts(0);
        Ok(Saved { info: written.info(0).clone(), resources, functions, kept_existing })
    }
}

/// Opens a cached pack and finds the release that its name promises.
pub(super) fn open(path: &Path, id: &ReleaseId) -> Result<(Pack, usize)> {
    let remedy = format!("run `azx remove {id}`, then fetch or import it again");
    ensure!(path.symlink_metadata().is_ok(), "{id} is no longer in the cache; fetch or import it again");
    let pack = Pack::open(path, &remedy)?;
    let position =
        pack.position(id).with_context(|| format!("the pack {} does not hold {id}; {remedy}", path.display()))?;
    Ok((pack, position))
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
