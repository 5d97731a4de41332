//! Reads a pack, one block at a time and only when it is needed.

use std::borrow::Cow;
use std::fs::File;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Context, Result};
use foldhash::HashMap;
use rayon::prelude::*;

use super::blocks::{Blocks, Bytes, NewerFormat};
use super::layout::{self, BlockEntry, PART_COUNT, Part, ReleaseEntry, TIER_COUNT};
use super::names::{Name, Names};
use crate::schema::tables::{Strings, Tables};
use crate::schema::{Family, Graph, Member, Prose, ReleaseId, ReleaseInfo, prose, text};

struct Namespace {
    family: Family,
    descriptions: Prose,
    examples: Prose,
    /// A failure is not kept, since another pack may have the same blocks undamaged.
    tiers: [OnceLock<Graph>; TIER_COUNT],
}

/// Decoded namespaces, by their name and the checksums of their blocks.
///
/// Most namespaces are the same from one release to the next. Packs that share a pool decode such
/// a namespace once, and its members are then equal, so that a diff skips them.
#[derive(Clone, Default)]
pub struct Pool(Arc<Mutex<HashMap<Identity, Arc<Namespace>>>>);

type Identity = (String, [BlockEntry; PART_COUNT]);

pub struct Pack {
    blocks: Arc<Blocks>,
    pool: Option<Pool>,
    namespaces: Vec<OnceLock<Arc<Namespace>>>,
    names: OnceLock<Result<Names>>,
}

impl Pack {
    /// `remedy` ends any message about damage, as in "copy it again".
    pub fn open(path: &Path, remedy: &str) -> Result<Self> {
        let label = text::clean_line(&path.to_string_lossy()).into_owned();
        let file = File::open(path).with_context(|| format!("cannot open the pack {label}"))?;
        let length = file.metadata()?.len();
        Self::new(Bytes::File(Mutex::new(file)), length, label, remedy)
    }

    pub fn from_bytes(bytes: impl Into<Cow<'static, [u8]>>, label: &str, remedy: &str) -> Result<Self> {
        let bytes = bytes.into();
        let length = bytes.len() as u64;
        Self::new(Bytes::Memory(bytes), length, label.to_owned(), remedy)
    }

    fn new(bytes: Bytes, length: u64, label: String, remedy: &str) -> Result<Self> {
        Ok(Self::over(Arc::new(Blocks::new(bytes, length, label, remedy)?)))
    }

    fn over(blocks: Arc<Blocks>) -> Self {
        let namespaces = (0..blocks.namespaces.count()).map(|_| OnceLock::new()).collect();
        Self { blocks, pool: None, namespaces, names: OnceLock::new() }
    }

    pub fn sharing(self, pool: &Pool) -> Self {
        Self { pool: Some(pool.clone()), ..self }
    }

    /// The same pack with nothing decoded. What it decodes is freed with it.
    pub fn detached(&self) -> Self {
        Self::over(Arc::clone(&self.blocks))
    }

    /// Whether an error from opening a pack says that a newer azx wrote it.
    pub fn is_newer_format(error: &anyhow::Error) -> bool {
        error.is::<NewerFormat>()
    }

    /// The releases, newest first. Other methods take a position in this list.
    pub fn releases(&self) -> impl ExactSizeIterator<Item = &ReleaseInfo> + DoubleEndedIterator {
        self.blocks.releases.iter().map(|entry| &entry.info)
    }

    pub fn position(&self, id: &ReleaseId) -> Option<usize> {
        self.releases().position(|info| info.id == *id)
    }

    pub fn info(&self, release: usize) -> &ReleaseInfo {
        &self.blocks.releases[release].info
    }

    /// The numbers of default-version resources and functions.
    pub fn counts(&self, release: usize) -> (u32, u32) {
        (self.blocks.releases[release].resources, self.blocks.releases[release].functions)
    }

    pub fn namespaces(&self, release: usize) -> impl Iterator<Item = &str> {
        let ReleaseEntry { default_namespaces, explicit_namespaces, .. } = &self.blocks.releases[release];
        let is_present = |index: &usize| default_namespaces.contains(*index) || explicit_namespaces.contains(*index);
        (0..self.namespaces.len()).filter(is_present).map(|index| self.blocks.namespaces.get(index as u32))
    }

    pub fn names(&self, release: usize) -> Result<impl Iterator<Item = Name<'_>>> {
        let decode =
            || self.blocks.decode(0, |bytes| Names::decode(bytes, self.namespaces.len(), self.blocks.releases.len()));
        let names = self.names.get_or_init(decode).as_ref().map_err(|cause| self.blocks.damaged(cause))?;
        Ok(names.of_release(release, &self.blocks.namespaces))
    }

    pub(super) fn has_explicit(&self, release: usize) -> bool {
        (0..self.namespaces.len()).any(|index| self.blocks.releases[release].explicit_namespaces.contains(index))
    }

    /// The index of a namespace, and the tier and roster that hold these members, if there are any.
    fn locate(&self, release: usize, namespace: &str, explicit: bool) -> Option<(usize, usize, usize)> {
        let entry = &self.blocks.releases[release];
        let (present, tier, roster) = match (explicit, release) {
            (true, _) => (&entry.explicit_namespaces, Part::Explicit, self.blocks.releases.len() + release),
            (false, 0) => (&entry.default_namespaces, Part::Newest, 0),
            (false, _) => (&entry.default_namespaces, Part::Older, release),
        };
        let index = self.find_namespace(namespace).filter(|&index| present.contains(index))?;
        Some((index, tier as usize, roster))
    }

    /// A namespace's default-version or explicit-version members.
    pub fn members(&self, release: usize, namespace: &str, explicit: bool) -> Result<Vec<Member<'_>>> {
        match self.locate(release, namespace, explicit) {
            Some((index, tier, roster)) => Ok(self.graph(index, tier)?.roster(roster)),
            None => Ok(Vec::new()),
        }
    }

    /// See [`Release::mentions`](crate::store::Release::mentions).
    pub fn mentions(
        &self,
        release: usize,
        namespace: &str,
        explicit: bool,
        mut test: impl FnMut(&str) -> bool,
    ) -> Result<bool> {
        let Some((index, tier, _)) = self.locate(release, namespace, explicit) else { return Ok(false) };
        for block in first_block(index)..=first_block(index) + tier {
            // A tier starts with the text of its names.
            let found = self.blocks.decode(block, |bytes| Ok(test(postcard::from_bytes(bytes)?)));
            if found.map_err(|cause| self.blocks.damaged(&cause))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Reads the whole pack and compares every checksum.
    pub fn verify(&self) -> Result<()> {
        self.blocks.verify()
    }

    /// Decodes every block, a namespace at a time, and keeps nothing.
    pub fn decode_all(&self) -> Result<()> {
        self.verify()?;
        self.detached().names(0).map(drop)?;
        (0..self.namespaces.len()).into_par_iter().try_for_each(|index| {
            self.detached().graph(index, Part::Explicit as usize)?;
            let prose = |part| self.blocks.prose(first_block(index) + part as usize).map(drop);
            prose(Part::Descriptions).and(prose(Part::Examples)).map_err(|cause| self.blocks.damaged(&cause))
        })
    }

    /// The first damage that was met after opening. Damaged descriptions just show as missing.
    pub fn late_problem(&self) -> Option<&str> {
        self.blocks.late_problem.get().map(String::as_str)
    }

    fn find_namespace(&self, name: &str) -> Option<usize> {
        let (mut low, mut high) = (0, self.namespaces.len());
        while low < high {
            let middle = low.midpoint(high);
            match layout::compare_namespaces(self.blocks.namespaces.get(middle as u32), name) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Greater => high = middle,
                std::cmp::Ordering::Equal => return Some(middle),
            }
        }
        None
    }

    fn namespace(&self, index: usize) -> &Namespace {
        let first_block = first_block(index);
        let new = || {
            Arc::new(Namespace {
                family: Family::new(),
                descriptions: self.lazy_prose(first_block + Part::Descriptions as usize),
                examples: self.lazy_prose(first_block + Part::Examples as usize),
                tiers: Default::default(),
            })
        };
        self.namespaces[index].get_or_init(|| {
            let Some(Pool(pool)) = &self.pool else { return new() };
            let blocks = std::array::from_fn(|part| self.blocks.entry(first_block + part));
            let identity = (self.blocks.namespaces.get(index as u32).to_owned(), blocks);
            Arc::clone(pool.lock().expect("nothing panics with the lock held").entry(identity).or_insert_with(new))
        })
    }

    fn graph(&self, index: usize, tier: usize) -> Result<&Graph> {
        let Namespace { family, descriptions, examples, tiers } = self.namespace(index);
        // A higher tier includes the lower ones.
        if let Some(graph) = tiers[tier..].iter().find_map(OnceLock::get) {
            return Ok(graph);
        }
        let decode = || {
            let mut tables = Tables::default();
            for block in first_block(index)..=first_block(index) + tier {
                self.blocks.decode(block, |bytes| tables.append(postcard::from_bytes(bytes)?))?;
            }
            Graph::new(
                self.blocks.namespaces.get(index as u32),
                *family,
                tables,
                descriptions.clone(),
                examples.clone(),
            )
        };
        let graph = decode().map_err(|cause| self.blocks.damaged(&cause))?;
        Ok(tiers[tier].get_or_init(|| graph))
    }

    fn lazy_prose(&self, block: usize) -> Prose {
        let blocks = Arc::clone(&self.blocks);
        prose(move || {
            blocks.prose(block).unwrap_or_else(|cause| {
                blocks.damaged(&cause);
                Strings::default()
            })
        })
    }
}

fn first_block(namespace: usize) -> usize {
    1 + namespace * PART_COUNT
}
