//! The parts of a pack that its reader and its writer share.

use serde::{Deserialize, Serialize};

use crate::schema::ReleaseInfo;
use crate::schema::tables::StoredStrings;

pub const MAGIC: &[u8; 8] = b"AZXPACK\n";
pub const FORMAT: u32 = 1;
/// The magic, then the format, the header's length and its CRC-32, as little-endian `u32`s.
pub const PREAMBLE_LENGTH: usize = MAGIC.len() + 12;
/// The largest real block, the examples of `network`, is about 20 MB.
pub const MAX_BLOCK_LENGTH: u32 = 256 << 20;

/// A namespace's blocks, in file order. The first three are tiers: each refers back to those
/// before it, so the common case, the newest release, decodes the least.
#[derive(Clone, Copy)]
pub enum Part {
    /// The default-version members of the first release.
    Newest,
    /// Those of the other releases.
    Older,
    /// Members of explicit-version modules.
    Explicit,
    Descriptions,
    Examples,
}

pub const TIER_COUNT: usize = 3;
pub const PART_COUNT: usize = 5;

#[derive(Serialize, Deserialize)]
pub struct Header<'a> {
    /// Newest first.
    pub releases: Vec<ReleaseEntry>,
    /// Sorted without regard to letter case.
    #[serde(borrow)]
    pub namespaces: StoredStrings<'a>,
    /// The name index, then [`PART_COUNT`] blocks per namespace.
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

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct BlockEntry {
    pub stored_length: u32,
    pub length: u32,
    /// Of the stored bytes.
    #[serde(with = "postcard::fixint::le")]
    pub crc: u32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct BitSet(Vec<u64>);

impl BitSet {
    pub fn insert(&mut self, index: usize) {
        self.0.resize(self.0.len().max(index / 64 + 1), 0);
        self.0[index / 64] |= 1 << (index % 64);
    }

    pub fn contains(&self, index: usize) -> bool {
        self.0.get(index / 64).is_some_and(|word| word >> (index % 64) & 1 == 1)
    }
}

/// The order of namespaces. Azure spells one provider in several letter cases.
pub fn compare_namespaces(a: &str, b: &str) -> std::cmp::Ordering {
    a.bytes().map(|byte| byte.to_ascii_lowercase()).cmp(b.bytes().map(|byte| byte.to_ascii_lowercase()))
}
