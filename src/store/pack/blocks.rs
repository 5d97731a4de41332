//! A pack's header and its stored blocks, checked as they are read.

use std::borrow::Cow;
use std::cell::RefCell;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::sync::{Mutex, OnceLock};

use anyhow::{Context, Result, anyhow, bail, ensure};
use itertools::Itertools;
use zstd::bulk::Decompressor;

use super::layout::{BlockEntry, FORMAT, Header, MAGIC, MAX_HEADER_LENGTH, PART_COUNT, PREAMBLE_LENGTH, ReleaseEntry};
use crate::schema::tables::Strings;
use crate::schema::{is_token_part, text};

/// Whether a file that starts with these bytes is a pack.
pub fn is_pack(start: &[u8]) -> bool {
    start.starts_with(MAGIC)
}

/// A file is read, not mapped, so that overwriting it in place gives an error instead of a crash.
pub enum Bytes {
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

/// Shared with the descriptions that load later.
pub struct Blocks {
    pub releases: Vec<ReleaseEntry>,
    pub namespaces: Strings,
    bytes: Bytes,
    entries: Vec<(u64, BlockEntry)>,
    /// How errors name the pack, and what they tell the user to do.
    label: String,
    remedy: String,
    pub late_problem: OnceLock<String>,
}

impl Blocks {
    pub fn new(bytes: Bytes, length: u64, label: String, remedy: &str) -> Result<Self> {
        let [format, header_length, crc] = read_preamble(&bytes).map_err(|cause| damaged(&label, remedy, &cause))?;
        if format > FORMAT {
            bail!(NewerFormat { label, format });
        }
        let (releases, namespaces, entries) =
            read_header(&bytes, length, header_length, crc).map_err(|cause| damaged(&label, remedy, &cause))?;
        let remedy = remedy.to_owned();
        Ok(Self { releases, namespaces, bytes, entries, label, remedy, late_problem: OnceLock::new() })
    }

    pub fn entry(&self, index: usize) -> BlockEntry {
        self.entries[index].1
    }

    pub fn has_same_entries(&self, other: &Self) -> bool {
        self.entries == other.entries && self.namespaces.iter().eq(other.namespaces.iter())
    }

    pub fn all_bytes(&self) -> Result<Cow<'_, [u8]>> {
        let end = self.entries.last().map_or(0, |(offset, entry)| offset + u64::from(entry.stored_length));
        self.bytes.read(0, end as usize)
    }

    pub fn verify(&self) -> Result<()> {
        (0..self.entries.len()).try_for_each(|index| self.stored(index).map(drop)).map_err(|cause| self.damaged(&cause))
    }

    fn stored(&self, index: usize) -> Result<Cow<'_, [u8]>> {
        let (offset, entry) = self.entries[index];
        let stored = self.bytes.read(offset, entry.stored_length as usize)?;
        ensure!(crc32fast::hash(&stored) == entry.crc, "a checksum does not match");
        Ok(stored)
    }

    pub fn decode<T>(&self, index: usize, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
        thread_local!(static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default());
        let (stored, length) = (self.stored(index)?, self.entries[index].1.length as usize);
        parse(&DECOMPRESSOR.with_borrow_mut(|decompressor| decompressor.decompress(&stored, length))?)
    }

    pub fn prose(&self, index: usize) -> Result<Strings> {
        let mut strings = Strings::default();
        self.decode(index, |bytes| strings.append(&postcard::from_bytes(bytes)?, true))?;
        Ok(strings)
    }

    /// Also remembers the damage, for a caller that goes on without this pack.
    pub fn damaged(&self, cause: &anyhow::Error) -> anyhow::Error {
        let error = damaged(&self.label, &self.remedy, cause);
        self.late_problem.get_or_init(|| error.to_string());
        error
    }
}

fn damaged(label: &str, remedy: &str, cause: &anyhow::Error) -> anyhow::Error {
    anyhow!("the pack {label} is damaged ({cause:#}); {remedy}")
}

#[derive(Debug, thiserror::Error)]
#[error(
    "the pack {label} has format {format}, from a newer azx; this one reads format {FORMAT}, so upgrade azx to use it"
)]
pub struct NewerFormat {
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
    ensure!(offset <= file_length && length <= MAX_HEADER_LENGTH, "it is cut short");
    let stored = bytes.read(PREAMBLE_LENGTH as u64, length as usize)?;
    ensure!(crc32fast::hash(&stored) == crc, "a checksum does not match");
    let header: Header = postcard::from_bytes(&stored)?;
    let mut namespaces = Strings::default();
    namespaces.append(&header.namespaces, false)?;
    header.check_limits(namespaces.count())?;
    let has_clean_date = |entry: &ReleaseEntry| entry.info.date.as_deref().is_none_or(is_token_part);
    let is_consistent = header.blocks.len() == 1 + namespaces.count() * PART_COUNT
        && namespaces.iter().all(is_token_part)
        && namespaces.iter().tuple_windows().all(|(a, b)| text::compare_caseless(a, b).is_lt())
        && !header.releases.is_empty()
        && header.releases.is_sorted_by(|a, b| a.info.id > b.info.id)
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
