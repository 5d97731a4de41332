//! A pack's header and its stored blocks, checked as they are read.

use std::borrow::Cow;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock};

use anyhow::{Context, Result, anyhow, bail, ensure};
use itertools::Itertools;

use super::layout::{
    BlockEntry, FORMAT, Header, INDEXED_FORMAT, MAGIC, MAX_HEADER_LENGTH, PREAMBLE_LENGTH, ReleaseEntry,
};
use crate::import::decode::decompress_frame;
use crate::schema::tables::{Segment, Strings};
use crate::schema::{is_token_part, text};

const BYTES_PER_READ: u64 = 64 << 10;
const INCONSISTENT: &str = "its header is inconsistent";

/// Whether a file that starts with these bytes is a pack.
pub fn is_pack(start: &[u8]) -> bool {
    start.starts_with(MAGIC)
}

/// A file is read, not mapped, so that overwriting it in place gives an error instead of a crash.
pub(super) enum Bytes {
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

/// Shared with the descriptions that load later. Its errors name the pack and the remedy.
pub struct Blocks {
    pub(super) releases: Vec<ReleaseEntry>,
    pub(super) namespaces: Vec<String>,
    /// Each with its offset in the file.
    pub(super) entries: Vec<(u64, BlockEntry)>,
    /// See [`Header::first_blocks`].
    first_blocks: Vec<usize>,
    /// Whether its format has the member index and the alias index.
    pub(super) is_indexed: bool,
    bytes: Bytes,
    label: String,
    remedy: String,
    late_problem: OnceLock<String>,
    /// A position among the namespaces.
    last_found: AtomicUsize,
    /// By block, from the first search on.
    letters: OnceLock<Vec<OnceLock<Box<[u8]>>>>,
}

impl Blocks {
    pub(super) fn new(bytes: Bytes, length: u64, label: String, remedy: &str) -> Result<Self> {
        let [format, header_length, crc] = read_preamble(&bytes).map_err(|cause| damaged(&label, remedy, &cause))?;
        if format > FORMAT {
            bail!(NewerFormat { label, format });
        }
        let is_indexed = format >= INDEXED_FORMAT;
        let (releases, namespaces, entries, first_blocks) = read_header(&bytes, length, header_length, crc, is_indexed)
            .map_err(|cause| damaged(&label, remedy, &cause))?;
        let remedy = remedy.to_owned();
        let (late_problem, last_found, letters) = Default::default();
        Ok(Self {
            releases,
            namespaces,
            is_indexed,
            bytes,
            entries,
            first_blocks,
            label,
            remedy,
            late_problem,
            last_found,
            letters,
        })
    }

    /// The index of a namespace of any of the releases, in any letter case.
    pub fn find_namespace(&self, name: &str) -> Option<usize> {
        // A timeline asks for one namespace thousands of times.
        let last = self.last_found.load(Ordering::Relaxed);
        if self.namespaces.get(last).is_some_and(|other| other == name) {
            return Some(last);
        }
        let found = self.namespaces.binary_search_by(|other| text::compare_caseless(other, name)).ok();
        found.inspect(|&index| self.last_found.store(index, Ordering::Relaxed))
    }

    /// The positions of a namespace's blocks: its parts, then its groups.
    pub(super) fn of_namespace(&self, index: usize) -> Range<usize> {
        self.first_blocks[index]..self.first_blocks[index + 1]
    }

    /// Whether both hold the same members, going by their checksums.
    pub fn is_same(&self, other: &Self) -> bool {
        self.entries == other.entries && self.namespaces == other.namespaces
    }

    /// The whole file.
    pub fn all_bytes(&self) -> Result<Cow<'_, [u8]>> {
        let end = self.entries.last().map_or(0, |(offset, entry)| offset + u64::from(entry.stored_length));
        self.bytes.read(0, end as usize)
    }

    /// Compares every checksum.
    pub fn verify(&self) -> Result<()> {
        // A release has over a thousand blocks, so a read for each would cost more than the checksums.
        let mut runs = self.entries.chunk_by(|(a, _), (b, _)| a / BYTES_PER_READ == b / BYTES_PER_READ);
        runs.try_for_each(|run| self.read_checked(run).map(drop)).map_err(|cause| self.damaged(&cause))
    }

    /// The stored bytes of one or more blocks that follow one another.
    fn read_checked(&self, run: &[(u64, BlockEntry)]) -> Result<Cow<'_, [u8]>> {
        let start = run[0].0;
        let stored = self.bytes.read(start, run.iter().map(|(_, entry)| entry.stored_length as usize).sum())?;
        for (offset, entry) in run {
            let block = &stored[(offset - start) as usize..][..entry.stored_length as usize];
            ensure!(crc32fast::hash(block) == entry.crc, "a checksum does not match");
        }
        Ok(stored)
    }

    /// An error is only the cause, for [`Self::damaged`].
    pub(super) fn unpack(&self, index: usize) -> Result<Vec<u8>> {
        let stored = self.read_checked(&self.entries[index..=index])?;
        Ok(decompress_frame(&stored, self.entries[index].1.length as usize)?)
    }

    pub(super) fn decode<T>(&self, index: usize, parse: impl FnOnce(Vec<u8>) -> Result<T>) -> Result<T> {
        self.unpack(index).and_then(parse).map_err(|cause| self.damaged(&cause))
    }

    /// The letters of a tier's names. They are kept, since one search looks through them several times,
    /// and the explorer does at each key.
    pub(super) fn letters(&self, index: usize) -> Result<&[u8]> {
        let kept = &self.letters.get_or_init(|| vec![OnceLock::new(); self.entries.len()])[index];
        if let Some(letters) = kept.get() {
            return Ok(letters);
        }
        let letters = self.decode(index, |bytes| Ok(text::ascii_letters(Segment::names_text(&bytes)?)))?;
        Ok(kept.get_or_init(|| letters.into()))
    }

    pub(super) fn prose(&self, index: usize) -> Result<Strings> {
        let mut strings = Strings::default();
        self.decode(index, |bytes| strings.append(&postcard::from_bytes(&bytes)?, true))?;
        Ok(strings)
    }

    /// Also remembers the damage, for a caller that goes on without this pack.
    pub(super) fn damaged(&self, cause: &anyhow::Error) -> anyhow::Error {
        let error = damaged(&self.label, &self.remedy, cause);
        self.late_problem.get_or_init(|| error.to_string());
        error
    }

    /// The first damage that was met after opening. Damaged descriptions just show as missing.
    pub fn late_problem(&self) -> Option<&str> {
        self.late_problem.get().map(String::as_str)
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

type Directory = (Vec<ReleaseEntry>, Vec<String>, Vec<(u64, BlockEntry)>, Vec<usize>);

fn read_header(bytes: &Bytes, file_length: u64, length: u32, crc: u32, is_indexed: bool) -> Result<Directory> {
    let mut offset = PREAMBLE_LENGTH as u64 + u64::from(length);
    ensure!(offset <= file_length && length <= MAX_HEADER_LENGTH, "it is cut short");
    let stored = bytes.read(PREAMBLE_LENGTH as u64, length as usize)?;
    ensure!(crc32fast::hash(&stored) == crc, "a checksum does not match");
    let header = Header::decode(&stored, is_indexed)?;
    let mut names = Strings::default();
    names.append(&header.namespaces, false)?;
    let first_blocks = header.first_blocks();
    let block_count = first_blocks.get(names.count()).map(|end| end.saturating_add(usize::from(is_indexed)));
    ensure!(header.group_counts.len() == names.count() && block_count == Some(header.blocks.len()), INCONSISTENT);
    header.check_limits(&first_blocks)?;
    let namespaces = (0..names.count() as u32).map(|id| names.get(id).to_owned()).collect_vec();
    let has_clean_date = |entry: &ReleaseEntry| entry.info.date.as_deref().is_none_or(is_token_part);
    let is_consistent = namespaces.iter().all(|name| is_token_part(name))
        && namespaces.is_sorted_by(|a, b| text::compare_caseless(a, b).is_lt())
        && !header.releases.is_empty()
        && header.releases.is_sorted_by(|a, b| a.info.id > b.info.id)
        && header.releases.iter().all(has_clean_date);
    ensure!(is_consistent, INCONSISTENT);
    let place = |block: &BlockEntry| {
        offset += u64::from(block.stored_length);
        (offset - u64::from(block.stored_length), *block)
    };
    let entries = header.blocks.iter().map(place).collect();
    ensure!(offset <= file_length, "it is cut short");
    ensure!(offset == file_length, "it has bytes past its end");
    Ok((header.releases, namespaces, entries, first_blocks))
}
