//! Keeps parts of a stream in memory until it ends, since a part can refer to any later one.
//!
//! An sdist of 1.x, or a schema.json with every API version, is larger than the memory budget. So
//! what comes after the first [`PLAIN_BYTES`] is compressed, which is slower.

use std::borrow::Cow;

use anyhow::Result;
use zstd::bulk::Compressor;

use super::decode::decompress_frame;
use super::limits::{MAX_HELD_BYTES, check_size};

/// Enough for any schema.json at a tag, without its indentation.
const PLAIN_BYTES: u64 = 104 << 20;

/// One file of an sdist, or one declaration of a schema.json.
pub enum Held {
    Plain(Box<[u8]>),
    Compressed { bytes: Box<[u8]>, length: usize },
}

impl Held {
    pub fn bytes(&self) -> Result<Cow<'_, [u8]>> {
        Ok(match self {
            Self::Plain(bytes) => Cow::Borrowed(bytes),
            Self::Compressed { bytes, length } => decompress_frame(bytes, *length)?.into(),
        })
    }
}

/// Counts what one stream has put in memory.
#[derive(Default)]
pub struct Holder {
    total: u64,
    compressor: Compressor<'static>,
}

impl Holder {
    /// `name` counts too, because the caller keeps it.
    pub fn hold(&mut self, name: &str, bytes: &[u8]) -> Result<Held> {
        let held = if self.total < PLAIN_BYTES {
            Held::Plain(bytes.into())
        } else {
            self.compressor.set_compression_level(1)?;
            Held::Compressed { bytes: self.compressor.compress(bytes)?[..].into(), length: bytes.len() }
        };
        let (Held::Plain(stored) | Held::Compressed { bytes: stored, .. }) = &held;
        self.total += (name.len() + stored.len()) as u64;
        check_size("even compressed, it", self.total, MAX_HELD_BYTES)?;
        Ok(held)
    }
}
