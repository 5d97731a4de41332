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

/// The unpacked length that a block may have. Records grow when they are decoded; text does not.
/// The largest real ones have 1 MB of records and 2 MB of text.
fn max_block_length(index: usize) -> u32 {
    let is_prose = index > 0 && (index - 1) % PART_COUNT >= TIER_COUNT;
    if is_prose { 64 << 20 } else { 16 << 20 }
}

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

/// A namespace's blocks, in file order. The first three are tiers: each refers back to those
/// before it, so the common case, the newest release, decodes the least.
#[derive(Clone, Copy)]
pub enum Part {
    /// The default-version members of the first release.
    Newest,
    /// Those of the other releases.
    Older,
    /// The shapes of the explicit-version members, and then the index of those members.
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
    /// The name index, then [`PART_COUNT`] blocks per namespace, then the alias index.
    pub blocks: Vec<BlockEntry>,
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
    pub fn decode(bytes: &'a [u8]) -> anyhow::Result<Self> {
        let (releases, rest) = postcard::take_from_bytes(bytes)?;
        let mut decoder = Decoder::new(rest);
        let namespaces = StoredStrings::decode(&mut decoder);
        let blocks = decoder.list(|decoder| BlockEntry {
            stored_length: decoder.number(),
            length: decoder.number(),
            crc: u32::from_le_bytes(decoder.bytes()),
        });
        decoder.finish()?;
        Ok(Self { releases, namespaces, blocks })
    }

    pub fn check_limits(&self, namespaces: usize) -> anyhow::Result<()> {
        ensure!(self.releases.len() <= MAX_RELEASES, "it has more than the limit of {MAX_RELEASES} releases");
        ensure!(namespaces <= MAX_NAMESPACES, "it has more than the limit of {MAX_NAMESPACES} namespaces");
        for (index, block) in self.blocks.iter().enumerate() {
            let limit = max_block_length(index);
            ensure!(block.length.max(block.stored_length) <= limit, "a block is over the limit of {} MB", limit >> 20);
        }
        let total: u64 = self.blocks.iter().map(|block| u64::from(block.length)).sum();
        ensure!(total <= MAX_TOTAL_LENGTH, "it unpacks to more than the limit of {} GB", MAX_TOTAL_LENGTH >> 30);
        Ok(())
    }
}
