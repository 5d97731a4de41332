//! Everything that azx holds: the cache, a shared folder and the built-in atlas, all as packs.

mod cache;
mod disk;
mod locations;
pub mod pack;
mod release;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};

pub use cache::{Cache, Saved};
pub use disk::{Scratch, write_atomically};
pub use locations::Locations;
pub use pack::Name;
use pack::{Contents, Effort, Pack, Pool, WriteOptions};
use release::Copy;
pub use release::{Origin, Release};

use crate::schema::{ReleaseId, Schema};

static ATLAS: &[u8] = include_bytes!("../../assets/atlas.azx");
const PACK_EXTENSION: &str = "azx";

fn atlas() -> Result<Pack> {
    Pack::from_bytes(ATLAS, "built into azx", "install azx again")
}

/// Opening a store lists folders and reads the atlas's header; cached packs open on first use.
pub struct Store {
    /// The catalog, then supplements, then the provider's releases, each oldest first.
    held: Vec<Release>,
    problems: Vec<String>,
}

#[derive(Default)]
struct Gathering {
    /// The copies of each release, the preferred one first.
    copies: BTreeMap<ReleaseId, Vec<Copy>>,
    problems: Vec<String>,
}

impl Gathering {
    fn add_pack(&mut self, pack: Result<Pack>, origin: Origin) {
        match pack.map(Arc::new) {
            Ok(pack) => {
                for (position, info) in pack.releases().enumerate() {
                    self.copies.entry(info.id.clone()).or_default().push(Copy::opened(
                        Arc::clone(&pack),
                        position,
                        origin,
                    ));
                }
            }
            Err(error) => self.problems.push(format!("{error:#}")),
        }
    }

    fn add_shared_folder(&mut self, folder: &Path) {
        for path in cache::packs_in(folder) {
            self.add_pack(Pack::open(&path, "ask its owner to copy it again"), Origin::Shared);
        }
    }

    fn finish(self) -> Store {
        Store {
            held: self.copies.into_iter().map(|(id, copies)| Release::new(id, copies)).collect(),
            problems: self.problems,
        }
    }
}

impl Store {
    /// A folder that is missing or unreadable is the same as an empty one.
    pub fn open(locations: &Locations) -> Self {
        let mut found = Gathering::default();
        let pool = Pool::default();
        for (id, path) in locations.cache.iter().flat_map(|folder| cache::releases_in(folder)) {
            found.copies.entry(id).or_default().push(Copy::cached(path, pool.clone()));
        }
        for folder in &locations.shared {
            found.add_shared_folder(folder);
        }
        found.add_pack(atlas(), Origin::BuiltIn);
        found.finish()
    }

    /// The atlas alone.
    pub fn built_in() -> Self {
        Self::open(&Locations::default())
    }

    /// These schemas alone, in memory.
    pub fn of(schemas: &[Schema]) -> Result<Self> {
        let options = WriteOptions { with_descriptions: true, effort: Effort::Fast };
        let bytes = pack::write(schemas.iter().map(Contents::from).collect(), options)?;
        let mut found = Gathering::default();
        found.add_pack(Ok(Pack::from_bytes(bytes, "in memory", "report this as a bug")?), Origin::Cache);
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

    /// As [`Self::find`], with an error that says how to get the release.
    pub fn get(&self, id: &ReleaseId) -> Result<&Release> {
        self.find(id).ok_or_else(|| match id {
            ReleaseId::Arm => anyhow!("Azure's type catalog is not held; run `azx fetch arm`"),
            ReleaseId::Supplement(..) => anyhow!("{id} is not held; `azx list` shows what is"),
            ReleaseId::Provider(_) => {
                anyhow!("release {id} is not held; run `azx fetch {id}`, or see `azx list` for those that are")
            }
        })
    }

    /// The newest stable release, or the newest of any kind if none is stable.
    pub fn newest(&self) -> Result<&Release> {
        let is_stable = |release: &&Release| release.id().version().is_some_and(|version| version.is_stable());
        let releases = self.releases();
        releases.iter().rfind(is_stable).or(releases.last()).context("no release is held; run `azx fetch latest`")
    }

    /// One pack of these releases.
    pub fn export(releases: &[&Release], with_descriptions: bool) -> Result<Vec<u8>> {
        let contents = releases.iter().map(|release| release.contents()).collect::<Result<_>>()?;
        pack::write(contents, WriteOptions { with_descriptions, effort: Effort::Small })
    }

    /// Damage met so far that did not stop the work, each with its remedy.
    pub fn problems(&self) -> Vec<String> {
        let mut problems = self.problems.clone();
        problems.extend(self.held.iter().flat_map(Release::problems));
        problems.sort();
        problems.dedup();
        problems
    }
}
