//! Everything that azx holds: the cache, a shared folder, the atlas and what the build carries, all as packs.

mod cache;
mod compare;
mod disk;
mod locations;
mod memo;
pub mod pack;
mod release;
pub mod scan;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use itertools::Itertools;
use rayon::prelude::*;

pub use cache::{Cache, Saved};
pub use disk::{PARTIAL_PREFIX, is_disk_full, sweep, write_atomically};
pub use locations::{Locations, variable};
use memo::Memo;
use pack::{Descriptions, Effort, Pack, Pool};
pub use pack::{Modules, Name};
use release::StoredCopy;
pub use release::{PackOrigin, Release};

use crate::import::{part_id, whole_of};
use crate::schema::ReleaseId;

static ATLAS: &[u8] = include_bytes!("../../assets/atlas.azx");
/// The packs that this build was given, and the notices that come with their text. See `build.rs`.
static CARRIED_PACKS: &[&[u8]] = include!(concat!(env!("OUT_DIR"), "/packs.rs"));
pub static NOTICES: &str = include_str!(concat!(env!("OUT_DIR"), "/notices.txt"));
const PACK_EXTENSION: &str = "azx";

fn atlas() -> Result<Pack> {
    built_in_pack(ATLAS)
}

fn built_in_pack(bytes: &'static [u8]) -> Result<Pack> {
    Pack::from_bytes(bytes, "built into azx", "install azx again")
}

/// The store lacks what was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{} is not held", match .0 {
    ReleaseId::Arm => "Azure's type catalog".to_owned(),
    id @ ReleaseId::Supplement(..) => id.to_string(),
    ReleaseId::Provider(version) => format!("release {version}"),
})]
pub struct NotHeld(pub ReleaseId);

/// Opening a store lists folders and reads the atlas's header; cached packs open on first use.
pub struct Store {
    /// The catalog, then supplements, then the provider's releases, each oldest first.
    held: Vec<Release>,
    problems: Vec<String>,
    atlas: Option<Arc<Pack>>,
    pub(crate) memo: Box<Memo>,
}

/// Collects the copies of each release. Of equally good copies, the one added first is read.
#[derive(Default)]
struct StoreBuilder {
    copies: BTreeMap<ReleaseId, Vec<StoredCopy>>,
    problems: Vec<String>,
    /// What parts are told by.
    atlas: Option<Arc<Pack>>,
}

impl StoreBuilder {
    fn add_pack(&mut self, pack: Arc<Pack>, origin: PackOrigin) {
        for release in pack.releases() {
            let copy = StoredCopy::opened(Arc::clone(&pack), release.position, origin);
            let part = if origin == PackOrigin::Shared { self.part_id_of(&copy) } else { None };
            // Most releases have one copy, and every page of memory adds to the start.
            let id = part.unwrap_or_else(|| release.info().id.clone());
            self.copies.entry(id).or_insert_with(|| Vec::with_capacity(1)).push(copy);
        }
    }

    /// Goes by file names, and opens only a pack that is too small for a whole release.
    fn add_own_folder(&mut self, folder: &Path, pool: &Pool) {
        for path in packs_in(folder) {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            let Some(id) = ReleaseId::parse(&stem).filter(|id| id.to_string() == stem) else { continue };
            // A release takes 1.1 MB, or 2.6 MB with descriptions. A larger part of a built-in
            // release needs no look now, since it loses to that release when a copy is chosen.
            let is_built_in = self.atlas.as_ref().is_some_and(|atlas| atlas.find(&id).is_some());
            let is_small =
                path.metadata().is_ok_and(|file| file.len() < if is_built_in { 1_000_000 } else { 2_400_000 });
            let may_be_part = is_small && matches!(id, ReleaseId::Provider(_));
            let copy = StoredCopy::cached(path, id.clone(), pool.clone());
            let part = if may_be_part { self.part_id_of(&copy) } else { None };
            self.copies.entry(part.unwrap_or(id)).or_default().push(copy);
        }
    }

    /// azx 0.1 stored a part under the name of its release, and such packs are still about.
    fn part_id_of(&self, copy: &StoredCopy) -> Option<ReleaseId> {
        let atlas = self.atlas.as_ref()?;
        copy.open().ok().filter(|&packed| compare::is_part(packed, atlas))?.info().id.version().map(part_id)
    }

    fn report(&mut self, pack: Result<Pack>) -> Option<Arc<Pack>> {
        pack.inspect_err(|error| self.problems.push(format!("{error:#}"))).ok().map(Arc::new)
    }

    fn finish(self) -> Store {
        let held = self.copies.into_iter().map(|(id, copies)| Release::new(id, copies)).collect();
        Store { held, problems: self.problems, atlas: self.atlas, memo: Box::default() }
    }
}

fn packs_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == PACK_EXTENSION)).sorted().collect()
}

impl Store {
    /// A folder that is missing or unreadable is the same as an empty one.
    pub fn open(locations: &Locations) -> Self {
        Self::carrying(CARRIED_PACKS, locations)
    }

    /// As [`Self::open`], in a build that has these packs besides the atlas.
    pub fn carrying(packs: &[&'static [u8]], locations: &Locations) -> Self {
        let mut found = StoreBuilder::default();
        found.atlas = found.report(atlas());
        let pool = Pool::default();
        for folder in locations.cache.iter().chain(&locations.former_cache()) {
            found.add_own_folder(folder, &pool);
        }
        for path in locations.shared.iter().flat_map(|folder| packs_in(folder)) {
            if let Some(pack) = found.report(Pack::open(&path, "ask its owner to copy it again")) {
                found.add_pack(pack, PackOrigin::Shared);
            }
        }
        if let Some(atlas) = found.atlas.clone() {
            found.add_pack(atlas, PackOrigin::BuiltIn);
        }
        for bytes in packs {
            if let Some(pack) = found.report(built_in_pack(bytes)) {
                found.add_pack(pack, PackOrigin::BuiltIn);
            }
        }
        found.finish()
    }

    /// The atlas alone.
    pub fn built_in() -> Self {
        Self::carrying(&[], &Locations::default())
    }

    /// This store's atlas alone, with nothing decoded. What it decodes is freed with it.
    fn detached_atlas(&self) -> Self {
        let mut found = StoreBuilder::default();
        if let Some(atlas) = &self.atlas {
            found.add_pack(Arc::new(atlas.detached()), PackOrigin::BuiltIn);
        }
        found.finish()
    }

    /// Decodes a namespace of every release, for a caller that is about to read them one by one. Those with
    /// a pack of their own are decoded on all cores. That caller meets any damage.
    pub fn read_ahead(&self, namespace: &str) {
        let read = |release: &Release| _ = release.load(namespace);
        let (fetched, others): (Vec<_>, Vec<_>) =
            self.releases().iter().partition(|release| release.own_files().next().is_some());
        // Oldest first, since the tier that they need includes the others.
        let read_others = || others.iter().copied().for_each(read);
        if fetched.len() > 2 {
            rayon::join(read_others, || fetched.par_iter().copied().for_each(read));
        } else {
            read_others();
        }
    }

    /// These schemas alone, in memory.
    #[cfg(feature = "internals")]
    pub fn of(schemas: &[crate::schema::Schema]) -> Result<Self> {
        let mut found = StoreBuilder::default();
        found.add_pack(Arc::new(Pack::of(schemas.iter().map(pack::Contents::from).collect())?), PackOrigin::Cache);
        Ok(found.finish())
    }

    /// Everything held, the catalog and supplements included.
    pub fn held(&self) -> &[Release] {
        &self.held
    }

    /// The provider's releases, oldest first.
    pub fn releases(&self) -> &[Release] {
        &self.held[self.held.partition_point(|release| !matches!(release.id(), ReleaseId::Provider(_)))..]
    }

    /// Extra explicit-version shapes, such as those of `azure-native_storage_v20240101`.
    pub fn supplements(&self) -> impl Iterator<Item = &Release> {
        self.held.iter().filter(|release| matches!(release.id(), ReleaseId::Supplement(..)))
    }

    /// Azure's type catalog, if it is held.
    pub fn catalog(&self) -> Option<&Release> {
        self.find(&ReleaseId::Arm)
    }

    pub fn find(&self, id: &ReleaseId) -> Option<&Release> {
        self.held.binary_search_by(|release| release.id().cmp(id)).ok().map(|position| &self.held[position])
    }

    /// The part that is held of a release of the provider.
    pub fn find_part(&self, id: &ReleaseId) -> Option<&Release> {
        if let ReleaseId::Provider(version) = id { self.find(&part_id(*version)) } else { None }
    }

    /// As [`Self::find`], where a release that is missing is an error.
    pub fn get(&self, id: &ReleaseId) -> Result<&Release, NotHeld> {
        self.find(id).ok_or_else(|| NotHeld(id.clone()))
    }

    /// The newest stable release, or the newest of any kind if none is stable.
    pub fn newest(&self) -> Result<&Release> {
        let is_stable = |release: &&Release| release.id().version().is_some_and(|version| version.is_stable());
        let releases = self.releases();
        releases.iter().rfind(is_stable).or(releases.last()).context("no release is held; run `azx fetch latest`")
    }

    /// One pack of these releases.
    pub fn export(releases: &[&Release], descriptions: Descriptions) -> Result<Vec<u8>> {
        let contents = releases.iter().map(|release| release.contents()).collect::<Result<_>>()?;
        pack::write(contents, descriptions, Effort::Small)
    }

    /// The releases of the pack at `path` that would be lost, whole or in part, if `new` replaced it.
    pub fn lost_by_replacing(path: &Path, new: &[u8]) -> Result<Vec<ReleaseId>> {
        let old = Pack::open(path, "what it holds cannot be told")?;
        let new = Pack::from_bytes(new.to_vec(), "in memory", "report this as a bug")?;
        let lost = old.releases().rev().filter(|&old| {
            let id = &old.info().id;
            let whole = || new.find(&ReleaseId::Provider(whole_of(id)?));
            !new.find(id).or_else(whole).is_some_and(|new| compare::covers(new, old))
        });
        Ok(lost.map(|release| release.info().id.clone()).collect())
    }

    /// Damage met so far that did not stop the work, each with its remedy.
    pub fn problems(&self) -> Vec<String> {
        let met_later = self.held.iter().flat_map(Release::problems);
        met_later.chain(self.problems.clone()).sorted().dedup().collect()
    }
}
