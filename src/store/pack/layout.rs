//! The parts of a pack that its reader and its writer share.

use std::iter;
use std::num::NonZeroU64;

use anyhow::ensure;
use serde::{Deserialize, Serialize};

use crate::import::limits::MAX_NAMESPACES;
use crate::schema::decoder::Decoder;
use crate::schema::tables::StoredStrings;
use crate::schema::{Member, ReleaseInfo};

pub const MAGIC: &[u8; 8] = b"AZXPACK\n";
pub const FORMAT: u32 = 2;
/// The first format with the member index and the alias index.
pub const INDEXED_FORMAT: u32 = 2;
/// The magic, then the format, the header's length and its CRC-32, as little-endian `u32`s.
pub const PREAMBLE_LENGTH: usize = MAGIC.len() + 12;
/// The header of a pack of 153 releases takes 30 KB.
pub const MAX_HEADER_LENGTH: u32 = 4 << 20;
const MAX_RELEASES: usize = 1000;
/// The sum of all blocks' lengths, unpacked.
const MAX_TOTAL_LENGTH: u64 = 2 << 30;

/// The unpacked lengths of an index or a tier with its groups, and of descriptions or examples. Records grow when they
/// are decoded; text does not. The largest real ones have 1 MB of records and 2 MB of text.
const MAX_RECORDS_LENGTH: u64 = 16 << 20;
const MAX_PROSE_LENGTH: u64 = 64 << 20;

/// The two sets of members that a release has in a namespace.
#[derive(Clone, Copy, PartialEq)]
pub enum Modules {
    Default,
    Explicit,
}

impl Modules {
    pub fn of(member: Member) -> Self {
        if member.explicit_version().is_some() { Self::Explicit } else { Self::Default }
    }
}

/// A namespace's blocks, in file order and before its groups. The first three are tiers: each refers back to those
/// before it, so the common case, the newest release, decodes the least.
#[derive(Clone, Copy)]
pub enum Part {
    /// The default-version members of the first release.
    Newest,
    /// The shapes of those of the other releases, and then the index of those members.
    Older,
    /// The same for the explicit-version members, or what their groups share.
    Explicit,
    Descriptions,
    Examples,
}

pub const TIER_COUNT: usize = 3;
pub const PART_COUNT: usize = 5;

#[derive(Serialize)]
pub struct Header<'a> {
    /// Newest first.
    pub releases: Vec<ReleaseEntry>,
    /// Sorted without regard to letter case.
    pub namespaces: StoredStrings<'a>,
    /// The name index, then each namespace's [`PART_COUNT`] blocks and its groups, then the alias index.
    pub blocks: Vec<BlockEntry>,
    /// By namespace.
    pub group_counts: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
pub struct ReleaseEntry {
    pub info: ReleaseInfo,
    /// Counts of default-version members.
    pub resources: u32,
    pub functions: u32,
    pub default_namespaces: BitSet,
    pub explicit_namespaces: BitSet,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize)]
pub struct BlockEntry {
    pub stored_length: u32,
    pub length: u32,
    /// Of the stored bytes.
    #[serde(with = "postcard::fixint::le")]
    pub crc: u32,
}

#[derive(Default, Serialize, Deserialize)]
pub struct BitSet(Vec<u64>);

impl BitSet {
    pub fn contains(&self, index: usize) -> bool {
        self.0.get(index / 64).is_some_and(|word| word >> (index % 64) & 1 == 1)
    }

    /// The indices that `other` lacks, in order.
    pub fn difference<'a>(&'a self, other: Option<&'a Self>) -> impl Iterator<Item = usize> {
        let others = other.into_iter().flat_map(|other| other.0.iter().copied()).chain(iter::repeat(0));
        self.0.iter().zip(others).enumerate().flat_map(|(position, (word, other))| {
            let without_lowest = |bits: &NonZeroU64| NonZeroU64::new(bits.get() & (bits.get() - 1));
            let rests = iter::successors(NonZeroU64::new(word & !other), without_lowest);
            rests.map(move |bits| position * 64 + bits.trailing_zeros() as usize)
        })
    }
}

impl FromIterator<usize> for BitSet {
    fn from_iter<I: IntoIterator<Item = usize>>(indices: I) -> Self {
        let mut words = Vec::new();
        for index in indices {
            words.resize(words.len().max(index / 64 + 1), 0);
            words[index / 64] |= 1 << (index % 64);
        }
        Self(words)
    }
}

impl<'a> Header<'a> {
    /// Every command reads one, and a timeline that of each fetched release.
    pub fn decode(bytes: &'a [u8], is_indexed: bool) -> anyhow::Result<Self> {
        let (releases, rest) = postcard::take_from_bytes(bytes)?;
        let mut decoder = Decoder::new(rest);
        let namespaces = StoredStrings::decode(&mut decoder);
        let blocks = decoder.list(|decoder| BlockEntry {
            stored_length: decoder.number(),
            length: decoder.number(),
            crc: u32::from_le_bytes(decoder.bytes()),
        });
        let group_counts = if is_indexed { decoder.list(Decoder::number) } else { vec![0; namespaces.count()] };
        decoder.finish()?;
        Ok(Self { releases, namespaces, blocks, group_counts })
    }

    /// The position of each namespace's first block, and then that of the block after the last.
    pub fn first_blocks(&self) -> Vec<usize> {
        let ends = self.group_counts.iter().scan(1, |end: &mut usize, &groups| {
            *end = end.saturating_add(PART_COUNT).saturating_add(groups as usize);
            Some(*end)
        });
        iter::once(1).chain(ends).collect()
    }

    /// `first_blocks` has to be within the blocks.
    pub fn check_limits(&self, first_blocks: &[usize]) -> anyhow::Result<()> {
        ensure!(self.releases.len() <= MAX_RELEASES, "it has more than the limit of {MAX_RELEASES} releases");
        let namespaces = self.namespaces.count();
        ensure!(namespaces <= MAX_NAMESPACES, "it has more than the limit of {MAX_NAMESPACES} namespaces");
        let length = |block: &BlockEntry| u64::from(block.length.max(block.stored_length));
        let check = |length: u64, limit: u64| {
            ensure!(length <= limit, "a block is over the limit of {} MB", limit >> 20);
            Ok(())
        };
        let indexes = self.blocks[..1].iter().chain(&self.blocks[first_blocks[namespaces]..]);
        check(indexes.map(length).max().unwrap_or(0), MAX_RECORDS_LENGTH)?;
        for (&first, &end) in first_blocks.iter().zip(&first_blocks[1..]) {
            let [newest, older, explicit, descriptions, examples, groups @ ..] = &self.blocks[first..end] else {
                unreachable!("a namespace has its five parts")
            };
            let explicit = length(explicit) + groups.iter().map(length).sum::<u64>();
            check(explicit.max(length(newest)).max(length(older)), MAX_RECORDS_LENGTH)?;
            check(length(descriptions).max(length(examples)), MAX_PROSE_LENGTH)?;
        }
        let total: u64 = self.blocks.iter().map(|block| u64::from(block.length)).sum();
        ensure!(total <= MAX_TOTAL_LENGTH, "it unpacks to more than the limit of {} GB", MAX_TOTAL_LENGTH >> 30);
        Ok(())
    }
}
