//! Reads a pack, one block at a time and only when it is needed.

use std::borrow::Cow;
use std::cell::RefCell;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Context, Result, anyhow, bail, ensure};
use zstd::bulk::Decompressor;

use super::layout::{
    self, BlockEntry, FORMAT, Header, MAGIC, MAX_BLOCK_LENGTH, PART_COUNT, PREAMBLE_LENGTH, Part, ReleaseEntry,
    TIER_COUNT,
};
use super::names::{Name, Names};
use crate::schema::tables::{Strings, Tables};
use crate::schema::{Family, Graph, Member, Prose, ReleaseInfo, is_token_part, prose, text};

/// Whether a file that starts with these bytes is a pack.
pub fn is_pack(start: &[u8]) -> bool {
    start.starts_with(MAGIC)
}

/// A file is read, not mapped, so that overwriting it in place gives an error instead of a crash.
enum Bytes {
    Memory(Cow<'static, [u8]>),
    File(Mutex<File>),
}

impl Bytes {
    fn read(&self, offset: u64, length: usize) -> Result<Cow<'_, [u8]>> {
        let bytes: Option<Cow<[u8]>> = match self {
            Self::Memory(bytes) => bytes.get(offset as usize..).and_then(|rest| rest.get(..length)).map(Cow::from),
            Self::File(file) => {
                let mut file = file.lock().expect("reading does not panic");
                let mut bytes = Vec::with_capacity(length);
                file.seek(SeekFrom::Start(offset))?;
                file.by_ref().take(length as u64).read_to_end(&mut bytes)?;
                (bytes.len() == length).then_some(bytes.into())
            }
        };
        bytes.context("it is cut short")
    }
}

/// The stored blocks, shared with the descriptions that load later.
struct Blocks {
    bytes: Bytes,
    entries: Vec<(u64, BlockEntry)>,
    /// How errors name the pack, and what they tell the user to do.
    label: String,
    remedy: String,
    late_problem: OnceLock<String>,
}

impl Blocks {
    fn stored(&self, index: usize) -> Result<Cow<'_, [u8]>> {
        let (offset, entry) = self.entries[index];
        let stored = self.bytes.read(offset, entry.stored_length as usize)?;
        ensure!(crc32fast::hash(&stored) == entry.crc, "a checksum does not match");
        Ok(stored)
    }

    fn decode<T>(&self, index: usize, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
        thread_local!(static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default());
        let (stored, length) = (self.stored(index)?, self.entries[index].1.length as usize);
        parse(&DECOMPRESSOR.with_borrow_mut(|decompressor| decompressor.decompress(&stored, length))?)
    }

    fn prose(&self, index: usize) -> Result<Strings> {
        let mut strings = Strings::default();
        self.decode(index, |bytes| strings.append(&postcard::from_bytes(bytes)?, true))?;
        Ok(strings)
    }

    fn damaged(&self, cause: &anyhow::Error) -> anyhow::Error {
        damaged(&self.label, &self.remedy, cause)
    }
}

fn damaged(label: &str, remedy: &str, cause: &anyhow::Error) -> anyhow::Error {
    anyhow!("the pack {label} is damaged ({cause:#}); {remedy}")
}

struct Namespace {
    family: Family,
    descriptions: Prose,
    examples: Prose,
    tiers: [OnceLock<Result<Graph>>; TIER_COUNT],
}

pub struct Pack {
    blocks: Arc<Blocks>,
    releases: Vec<ReleaseEntry>,
    namespace_names: Strings,
    namespaces: Vec<OnceLock<Box<Namespace>>>,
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
        let [format, header_length, crc] = read_preamble(&bytes).map_err(|cause| damaged(&label, remedy, &cause))?;
        if format > FORMAT {
            bail!(NewerFormat { label, format });
        }
        let (releases, namespace_names, entries) =
            read_header(&bytes, length, header_length, crc).map_err(|cause| damaged(&label, remedy, &cause))?;
        Ok(Self {
            blocks: Arc::new(Blocks {
                bytes,
                entries,
                label,
                remedy: remedy.to_owned(),
                late_problem: OnceLock::new(),
            }),
            releases,
            namespaces: (0..namespace_names.count()).map(|_| OnceLock::new()).collect(),
            namespace_names,
            names: OnceLock::new(),
        })
    }

    /// Whether an error from opening a pack says that a newer azx wrote it.
    pub fn is_newer_format(error: &anyhow::Error) -> bool {
        error.is::<NewerFormat>()
    }

    /// The releases, newest first. Other methods take a position in this list.
    pub fn releases(&self) -> impl ExactSizeIterator<Item = &ReleaseInfo> + DoubleEndedIterator {
        self.releases.iter().map(|entry| &entry.info)
    }

    pub fn info(&self, release: usize) -> &ReleaseInfo {
        &self.releases[release].info
    }

    /// The numbers of default-version resources and functions.
    pub fn counts(&self, release: usize) -> (u32, u32) {
        (self.releases[release].resources, self.releases[release].functions)
    }

    pub fn namespaces(&self, release: usize) -> impl Iterator<Item = &str> {
        let ReleaseEntry { default_namespaces, explicit_namespaces, .. } = &self.releases[release];
        let is_present = |index: &usize| default_namespaces.contains(*index) || explicit_namespaces.contains(*index);
        (0..self.namespaces.len()).filter(is_present).map(|index| self.namespace_names.get(index as u32))
    }

    pub fn names(&self, release: usize) -> Result<impl Iterator<Item = Name<'_>>> {
        let decode = || self.blocks.decode(0, |bytes| Names::decode(bytes, self.namespaces.len(), self.releases.len()));
        let names = self.names.get_or_init(decode).as_ref().map_err(|cause| self.blocks.damaged(cause))?;
        Ok(names.of_release(release, &self.namespace_names))
    }

    /// A namespace's default-version or explicit-version members.
    pub fn members(&self, release: usize, namespace: &str, explicit: bool) -> Result<Vec<Member<'_>>> {
        let entry = &self.releases[release];
        let (present, tier, roster) = match (explicit, release) {
            (true, _) => (&entry.explicit_namespaces, Part::Explicit, self.releases.len() + release),
            (false, 0) => (&entry.default_namespaces, Part::Newest, 0),
            (false, _) => (&entry.default_namespaces, Part::Older, release),
        };
        match self.find_namespace(namespace).filter(|&index| present.contains(index)) {
            Some(index) => Ok(self.graph(index, tier as usize)?.roster(roster)),
            None => Ok(Vec::new()),
        }
    }

    /// Every member of a release, of both kinds.
    pub fn all_members(&self, release: usize) -> Result<Vec<Member<'_>>> {
        let mut members = Vec::new();
        for namespace in self.namespaces(release) {
            members.extend(self.members(release, namespace, true)?);
            members.extend(self.members(release, namespace, false)?);
        }
        Ok(members)
    }

    /// Reads the whole pack and compares every checksum.
    pub fn verify(&self) -> Result<()> {
        (0..self.blocks.entries.len())
            .try_for_each(|index| self.blocks.stored(index).map(drop))
            .map_err(|cause| self.blocks.damaged(&cause))
    }

    /// Damage that was met while loading descriptions, which then show as missing.
    pub fn late_problem(&self) -> Option<&str> {
        self.blocks.late_problem.get().map(String::as_str)
    }

    fn find_namespace(&self, name: &str) -> Option<usize> {
        let (mut low, mut high) = (0, self.namespaces.len());
        while low < high {
            let middle = low.midpoint(high);
            match layout::compare_namespaces(self.namespace_names.get(middle as u32), name) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Greater => high = middle,
                std::cmp::Ordering::Equal => return Some(middle),
            }
        }
        None
    }

    fn graph(&self, index: usize, tier: usize) -> Result<&Graph> {
        let first_block = 1 + index * PART_COUNT;
        let namespace = self.namespaces[index].get_or_init(|| {
            Box::new(Namespace {
                family: Family::new(),
                descriptions: self.lazy_prose(first_block + Part::Descriptions as usize),
                examples: self.lazy_prose(first_block + Part::Examples as usize),
                tiers: Default::default(),
            })
        });
        // A higher tier includes the lower ones.
        if let Some(graph) = namespace.tiers[tier..].iter().find_map(|slot| slot.get()?.as_ref().ok()) {
            return Ok(graph);
        }
        let decode = || {
            let mut tables = Tables::default();
            for block in first_block..=first_block + tier {
                self.blocks.decode(block, |bytes| tables.append(postcard::from_bytes(bytes)?))?;
            }
            Graph::new(
                self.namespace_names.get(index as u32),
                namespace.family,
                tables,
                namespace.descriptions.clone(),
                namespace.examples.clone(),
            )
        };
        namespace.tiers[tier].get_or_init(decode).as_ref().map_err(|cause| self.blocks.damaged(cause))
    }

    fn lazy_prose(&self, block: usize) -> Prose {
        let blocks = Arc::clone(&self.blocks);
        prose(move || {
            blocks.prose(block).unwrap_or_else(|cause| {
                blocks.late_problem.get_or_init(|| blocks.damaged(&cause).to_string());
                Strings::default()
            })
        })
    }
}

#[derive(Debug, thiserror::Error)]
#[error(
    "the pack {label} has format {format}, from a newer azx; this one reads format {FORMAT}, so upgrade azx to use it"
)]
struct NewerFormat {
    label: String,
    format: u32,
}

fn read_preamble(bytes: &Bytes) -> Result<[u32; 3]> {
    let preamble = bytes.read(0, PREAMBLE_LENGTH)?;
    ensure!(is_pack(&preamble), "it does not start as a pack does");
    let (words, _) = preamble[MAGIC.len()..].as_chunks();
    let words = [words[0], words[1], words[2]].map(u32::from_le_bytes);
    ensure!(words[0] != 0, "it has no format version");
    Ok(words)
}

type Directory = (Vec<ReleaseEntry>, Strings, Vec<(u64, BlockEntry)>);

fn read_header(bytes: &Bytes, file_length: u64, length: u32, crc: u32) -> Result<Directory> {
    let mut offset = PREAMBLE_LENGTH as u64 + u64::from(length);
    ensure!(offset <= file_length && length <= MAX_BLOCK_LENGTH, "it is cut short");
    let stored = bytes.read(PREAMBLE_LENGTH as u64, length as usize)?;
    ensure!(crc32fast::hash(&stored) == crc, "a checksum does not match");
    let header: Header = postcard::from_bytes(&stored)?;
    let mut namespaces = Strings::default();
    namespaces.append(&header.namespaces, false)?;
    let has_clean_date = |entry: &ReleaseEntry| entry.info.date.as_deref().is_none_or(is_token_part);
    let is_consistent = header.blocks.len() == 1 + namespaces.count() * PART_COUNT
        && header.blocks.iter().all(|block| block.length.max(block.stored_length) <= MAX_BLOCK_LENGTH)
        && header.releases.iter().all(has_clean_date);
    ensure!(is_consistent, "its header is inconsistent");
    let place = |block: &BlockEntry| {
        offset += u64::from(block.stored_length);
        (offset - u64::from(block.stored_length), *block)
    };
    let entries = header.blocks.iter().map(place).collect();
    ensure!(offset <= file_length, "it is cut short");
    ensure!(offset == file_length, "it has bytes past its end");
    Ok((header.releases, namespaces, entries))
}
