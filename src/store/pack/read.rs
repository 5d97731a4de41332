//! Reads a pack, one block at a time and only when it is needed.

use std::borrow::Cow;
use std::fs::File;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Context, Result, anyhow};
use arrayvec::ArrayVec;
use foldhash::HashMap;
use memchr::memmem;
use rayon::prelude::*;

use super::blocks::{Blocks, Bytes};
use super::layout::{BitSet, BlockEntry, PART_COUNT, Part, ReleaseEntry, TIER_COUNT};
use super::names::{Listing, Name, NameIndex};
use super::{Contents, Descriptions, Effort, Modules};
use crate::schema::tables::Tables;
use crate::schema::{
    Family, Graph, Indexes, Member, MemberList, Prose, ReleaseId, ReleaseInfo, UnpackGroup, prose, text,
};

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

type Identity = (String, Vec<BlockEntry>);

/// An open pack. It keeps what it decodes.
pub struct Pack {
    pub(in crate::store) blocks: Arc<Blocks>,
    pool: Option<Pool>,
    namespaces: Vec<OnceLock<Arc<Namespace>>>,
    names: OnceLock<Result<NameIndex>>,
    aliases: OnceLock<Result<NameIndex>>,
}

/// One release in a pack.
#[derive(Clone, Copy)]
pub struct Packed<'a> {
    pub pack: &'a Pack,
    /// Among [`Pack::releases`].
    pub position: usize,
}

impl Pack {
    /// `remedy` ends any message about damage, as in "copy it again".
    pub fn open(path: &Path, remedy: &str) -> Result<Self> {
        let label = text::clean_line(&path.to_string_lossy()).into_owned();
        let file = File::open(path).with_context(|| format!("cannot open the pack {label}"))?;
        let length = file.metadata()?.len();
        Ok(Self::over(Blocks::new(Bytes::File(Mutex::new(file)), length, label, remedy)?.into()))
    }

    pub fn from_bytes(bytes: impl Into<Cow<'static, [u8]>>, label: &str, remedy: &str) -> Result<Self> {
        let bytes = bytes.into();
        let length = bytes.len() as u64;
        Ok(Self::over(Blocks::new(Bytes::Memory(bytes), length, label.to_owned(), remedy)?.into()))
    }

    /// A new pack of these releases, in memory.
    pub fn of(releases: Vec<Contents>) -> Result<Self> {
        Self::from_bytes(super::write(releases, Descriptions::Keep, Effort::Fast)?, "in memory", "report this as a bug")
    }

    fn over(blocks: Arc<Blocks>) -> Self {
        let namespaces = blocks.namespaces.iter().map(|_| OnceLock::new()).collect();
        Self { blocks, pool: None, namespaces, names: OnceLock::new(), aliases: OnceLock::new() }
    }

    /// The same pack, which shares decoded namespaces with the others of `pool`.
    pub(in crate::store) fn sharing(self, pool: &Pool) -> Self {
        Self { pool: Some(pool.clone()), ..self }
    }

    /// The same pack with nothing decoded. What it decodes is freed with it.
    pub(in crate::store) fn detached(&self) -> Self {
        Self::over(Arc::clone(&self.blocks))
    }

    /// Newest first.
    pub fn releases(&self) -> impl DoubleEndedIterator<Item = Packed<'_>> {
        (0..self.blocks.releases.len()).map(|position| self.release(position))
    }

    pub fn release(&self, position: usize) -> Packed<'_> {
        Packed { pack: self, position }
    }

    pub fn find(&self, id: &ReleaseId) -> Option<Packed<'_>> {
        self.releases().find(|release| release.info().id == *id)
    }

    /// Decodes every block, a namespace at a time, and keeps nothing.
    pub fn decode_all(&self) -> Result<()> {
        self.blocks.verify()?;
        let detached = self.detached();
        for release in detached.releases() {
            release.name_index(Listing::Names).and(release.name_index(Listing::Aliases))?;
        }
        (0..self.namespaces.len()).into_par_iter().try_for_each(|index| {
            let detached = self.detached();
            let graph = detached.graph(index, Part::Explicit as usize)?;
            // Reading one release's members from an index decodes every name's records.
            for list in [MemberList::default_of(graph, 1), MemberList::explicit_of(graph, 0, 0)] {
                self.read_list(index, |unpack| list.filtered(|_| true, unpack))?;
            }
            let prose = |part| self.blocks.prose(self.blocks.of_namespace(index).start + part as usize).map(drop);
            prose(Part::Descriptions).and(prose(Part::Examples))
        })
    }

    /// An index's block, and where it is kept once decoded. In format 1, the name index gives the aliases too.
    fn place_of(&self, listing: Listing) -> (usize, &OnceLock<Result<NameIndex>>) {
        match listing {
            Listing::Aliases if self.blocks.is_indexed => (self.blocks.entries.len() - 1, &self.aliases),
            _ => (0, &self.names),
        }
    }

    fn namespace(&self, index: usize) -> &Namespace {
        let positions = self.blocks.of_namespace(index);
        let first_block = positions.start;
        let lazy_prose = |part: Part| {
            let blocks = Arc::clone(&self.blocks);
            prose(move || blocks.prose(first_block + part as usize).unwrap_or_default())
        };
        let new = || {
            let [descriptions, examples] = [Part::Descriptions, Part::Examples].map(lazy_prose);
            Arc::new(Namespace { family: Family::new(), descriptions, examples, tiers: Default::default() })
        };
        self.namespaces[index].get_or_init(|| {
            let Some(Pool(pool)) = &self.pool else { return new() };
            let blocks = self.blocks.entries[positions].iter().map(|(_, entry)| *entry).collect();
            let identity = (self.blocks.namespaces[index].clone(), blocks);
            Arc::clone(pool.lock().expect("nothing panics with the lock held").entry(identity).or_insert_with(new))
        })
    }

    fn graph(&self, index: usize, tier: usize) -> Result<&Graph> {
        let Namespace { family, descriptions, examples, tiers } = self.namespace(index);
        // A higher tier includes the lower ones.
        if let Some(graph) = tiers[tier..].iter().find_map(OnceLock::get) {
            return Ok(graph);
        }
        // Going on from a lower tier means that the order in which callers ask costs no decoding.
        let lower = (0..tier).rev().find_map(|lower| Some((lower + 1, tiers[lower].get()?)));
        let (first_tier, lower) = lower.map_or((0, None), |(first_tier, graph)| (first_tier, Some(graph)));
        let positions = self.blocks.of_namespace(index);
        let build = || {
            let blocks = positions.start + first_tier..=positions.start + tier;
            let segments: Vec<_> = blocks.map(|block| self.blocks.unpack(block)).collect::<Result<_>>()?;
            let (tables, rests) = lower.map_or(&Tables::default(), |lower| &lower.tables).extended(&segments)?;
            let index_of = |part: Part| {
                rests.get((part as usize).checked_sub(first_tier)?).copied().filter(|_| self.blocks.is_indexed)
            };
            let indexes = Indexes {
                older: index_of(Part::Older).or_else(|| lower?.encoded_older_members()),
                explicit: index_of(Part::Explicit),
                group_count: positions.len() - PART_COUNT,
            };
            let namespace = &self.blocks.namespaces[index];
            Graph::new(namespace, *family, tables, indexes, descriptions.clone(), examples.clone())
        };
        let graph = build().map_err(|cause| self.blocks.damaged(&cause))?;
        Ok(tiers[tier].get_or_init(|| graph))
    }

    /// Lends the groups of a namespace to `read`, whose error is this pack's damage.
    fn read_list<T>(&self, index: usize, read: impl FnOnce(UnpackGroup) -> Result<T>) -> Result<T> {
        let unpack = |group| self.blocks.unpack(self.blocks.of_namespace(index).start + PART_COUNT + group);
        read(&unpack).map_err(|cause| self.blocks.damaged(&cause))
    }
}

impl<'a> Packed<'a> {
    fn entry(self) -> &'a ReleaseEntry {
        &self.pack.blocks.releases[self.position]
    }

    pub fn info(self) -> &'a ReleaseInfo {
        &self.entry().info
    }

    /// The numbers of default-version resources and functions.
    pub(in crate::store) fn counts(self) -> (u32, u32) {
        (self.entry().resources, self.entry().functions)
    }

    /// The number of default-version members.
    pub(in crate::store) fn size(self) -> u64 {
        u64::from(self.entry().resources) + u64::from(self.entry().functions)
    }

    /// The number of explicit-version members. The header lacks it, so this decodes them.
    pub(in crate::store) fn explicit_size(self) -> Result<usize> {
        let count = |name| Ok(self.pack.detached().release(self.position).members(name, Modules::Explicit)?.len());
        self.explicit_namespaces().collect::<Vec<_>>().into_par_iter().map(count).sum()
    }

    pub fn namespaces(self) -> impl Iterator<Item = &'a str> {
        let ReleaseEntry { default_namespaces, explicit_namespaces, .. } = self.entry();
        self.namespaces_where(|index| default_namespaces.contains(index) || explicit_namespaces.contains(index))
    }

    /// The namespaces in which it has explicit-version members.
    pub(in crate::store) fn explicit_namespaces(self) -> impl Iterator<Item = &'a str> {
        self.namespaces_where(move |index| self.entry().explicit_namespaces.contains(index))
    }

    fn namespaces_where(self, is_present: impl Fn(usize) -> bool) -> impl Iterator<Item = &'a str> {
        let names = &self.pack.blocks.namespaces;
        (0..names.len()).filter(move |&index| is_present(index)).map(|index| names[index].as_str())
    }

    /// An index of names, and the entries of it that this release has.
    fn name_index(self, listing: Listing) -> Result<(&'a NameIndex, &'a BitSet)> {
        let blocks = &self.pack.blocks;
        let (block, kept) = self.pack.place_of(listing);
        let decode =
            || blocks.decode(block, |bytes| NameIndex::decode(bytes, blocks.namespaces.len(), blocks.releases.len()));
        let index = kept.get_or_init(decode).as_ref().map_err(|error| anyhow!("{error}"))?;
        Ok((index, index.entries_of(self.position).map_err(|cause| blocks.damaged(&cause))?))
    }

    pub fn names(self) -> Result<impl Iterator<Item = Name<'a>>> {
        self.names_beyond(None)
    }

    /// See [`Release::names_beyond`](crate::store::Release::names_beyond).
    pub(in crate::store) fn names_beyond(self, other: Option<Self>) -> Result<impl Iterator<Item = Name<'a>>> {
        let (index, held) = self.name_index(Listing::Names)?;
        let other = other.filter(|other| std::ptr::eq(other.pack, self.pack));
        let other = other.map(|other| other.name_index(Listing::Names)).transpose()?;
        Ok(index.names(held, other.map(|(_, held)| held), &self.pack.blocks.namespaces))
    }

    /// See [`Release::aliases_in`](crate::store::Release::aliases_in).
    pub(in crate::store) fn aliases_in(self, namespace: &str) -> Result<impl Iterator<Item = &'a str> + use<'a>> {
        let (index, held) = self.name_index(Listing::Aliases)?;
        Ok(index.aliases_in(held, namespace))
    }

    /// See [`Release::claimants_of`](crate::store::Release::claimants_of).
    pub(in crate::store) fn claimants_of(
        self,
        namespace: &str,
        alias: &str,
    ) -> Result<impl Iterator<Item = Name<'a>> + use<'a>> {
        let (index, held) = self.name_index(Listing::Aliases)?;
        Ok(index.claimants_of(held, (namespace, alias), &self.pack.blocks.namespaces))
    }

    pub(in crate::store) fn has_indexed_aliases(self) -> bool {
        matches!(self.pack.place_of(Listing::Aliases).1.get(), Some(Ok(index)) if index.has_indexed_aliases())
    }

    /// The index of a namespace and the tier that holds these members, if there are any.
    fn locate(self, namespace: &str, modules: Modules) -> Option<(usize, usize)> {
        let entry = self.entry();
        let (present, tier) = match (modules, self.position) {
            (Modules::Default, 0) => (&entry.default_namespaces, Part::Newest),
            (Modules::Default, _) => (&entry.default_namespaces, Part::Older),
            (Modules::Explicit, _) => (&entry.explicit_namespaces, Part::Explicit),
        };
        let index = self.pack.blocks.find_namespace(namespace).filter(|&index| present.contains(index))?;
        Some((index, tier as usize))
    }

    /// See [`Release::load`](crate::store::Release::load).
    pub(in crate::store) fn load(self, namespace: &str) -> Result<()> {
        // The highest tier first, since it includes the others.
        let mut places =
            [Modules::Explicit, Modules::Default].into_iter().flat_map(|modules| self.locate(namespace, modules));
        places.try_for_each(|(index, tier)| self.pack.graph(index, tier).map(drop))
    }

    /// What `read` makes of a list of members, if there is such a list.
    fn read_members<T>(
        self,
        namespace: &str,
        modules: Modules,
        read: impl FnOnce(MemberList<'a>, UnpackGroup) -> Result<T>,
    ) -> Result<Option<T>> {
        let Some((index, tier)) = self.locate(namespace, modules) else { return Ok(None) };
        let graph = self.pack.graph(index, tier)?;
        let list = match modules {
            Modules::Default => MemberList::default_of(graph, self.position),
            Modules::Explicit => MemberList::explicit_of(graph, self.position, self.pack.blocks.releases.len()),
        };
        self.pack.read_list(index, |unpack| read(list, unpack)).map(Some)
    }

    pub fn members(self, namespace: &str, modules: Modules) -> Result<Vec<Member<'a>>> {
        self.members_where(namespace, modules, |_| true)
    }

    /// The members whose name passes a test.
    pub(in crate::store) fn members_where(
        self,
        namespace: &str,
        modules: Modules,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<Vec<Member<'a>>> {
        Ok(self.read_members(namespace, modules, |list, unpack| list.filtered(is_wanted, unpack))?.unwrap_or_default())
    }

    /// The members of one name, by API version.
    pub(in crate::store) fn members_named(
        self,
        namespace: &str,
        name: &str,
        modules: Modules,
    ) -> Result<impl Iterator<Item = Member<'a>> + use<'a>> {
        Ok(self.read_members(namespace, modules, |list, unpack| list.named(name, unpack))?.into_iter().flatten())
    }

    /// See [`Release::letters`](crate::store::Release::letters).
    pub(in crate::store) fn letters(self, namespace: &str, modules: Modules) -> Result<Option<Letters<'a>>> {
        let Some((index, tier)) = self.locate(namespace, modules) else { return Ok(None) };
        let blocks = self.pack.blocks.of_namespace(index).take(tier + 1);
        Ok(Some(Letters(blocks.map(|block| self.pack.blocks.letters(block)).collect::<Result<_>>()?)))
    }
}

/// The names, values and extras of one namespace, run together in lower case and without punctuation.
pub struct Letters<'a>(ArrayVec<&'a [u8], TIER_COUNT>);

impl Letters<'_> {
    /// Whether some name may hold `part`, which has only lower-case letters and digits.
    pub fn may_hold(&self, part: &[u8]) -> bool {
        self.0.iter().any(|letters| memmem::find(letters, part).is_some())
    }
}
