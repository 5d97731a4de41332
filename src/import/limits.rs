//! Bounds on what azx reads, each well above the largest real input.

use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Result, ensure};

use crate::schema::GraphBuilder;
use crate::schema::tables::Strings;

/// Release 2.92.3 has about 29,000 files.
pub const MAX_FILES: usize = 400_000;
/// Release 2.92.3 unpacks to 727 MB.
pub const MAX_UNPACKED_BYTES: u64 = 4 << 30;
/// The largest file of an SDK is under 6 MB, and the catalog's under 3 MB.
pub const MAX_SOURCE_FILE_BYTES: u64 = 32 << 20;
/// The files of release 1.104.0 take about 120 MB.
pub const MAX_HELD_SDIST_BYTES: usize = 256 << 20;
/// A tar is padded to a multiple of 10 KB.
pub const MAX_ARCHIVE_TRAILER_BYTES: u64 = 16 << 20;
/// What `xz -9` needs is 65 MB.
pub const MAX_XZ_MEMORY_BYTES: u64 = 130 << 20;
/// The catalog's largest file has about 25,000 JSON objects.
pub const MAX_CATALOG_FILE_OBJECTS: usize = 400_000;
/// The longest in the catalog has under 200.
pub const MAX_TYPE_NAME_BYTES: usize = 1000;
/// The catalog has about 3 million, counting each API version and each side.
pub const MAX_CATALOG_PROPERTIES: usize = 16_000_000;

/// Distinct text and records. The catalog, which has the most, comes to about 60 MB.
const MAX_MODEL_BYTES: usize = 256 << 20;
/// The catalog has under 300.
pub const MAX_NAMESPACES: usize = 5000;
/// A plugin's schema with every API version is estimated at 500 MB, with its indentation.
pub const MAX_SCHEMA_BYTES: u64 = 2 << 30;
/// What its declarations take while they wait to be parsed, the later ones compressed.
pub const MAX_HELD_SCHEMA_BYTES: usize = 288 << 20;
/// One type, resource or function. The largest, with its examples, has under 1 MB.
pub const MAX_DECLARATION_BYTES: usize = 4 << 20;
/// How much of a schema.json may be parsed again for types that namespaces share.
pub const SCHEMA_PARSE_ALLOWANCE: usize = 64 << 20;
/// In one JSON object or array. That schema has 53,000 types.
pub const MAX_JSON_ENTRIES: usize = 500_000;

/// Counts an archive's or a folder's files against the limits, before they are read.
#[derive(Default)]
pub struct FileBudget {
    files: usize,
    bytes: u64,
}

impl FileBudget {
    pub fn add(&mut self, size: u64) -> Result<()> {
        self.files += 1;
        self.bytes = self.bytes.saturating_add(size);
        ensure!(self.files <= MAX_FILES, "it has more than the limit of {MAX_FILES} files");
        ensure!(
            self.bytes <= MAX_UNPACKED_BYTES,
            "it unpacks to more than the limit of {} GB",
            MAX_UNPACKED_BYTES >> 30
        );
        Ok(())
    }
}

/// Follows the growth of one graph. A small archive can unpack to any amount of distinct text.
#[derive(Default)]
pub struct MemoryBudget {
    names: usize,
    descriptions: usize,
    records: usize,
}

impl MemoryBudget {
    /// Adds what is new in `builder` to the `total` of all graphs.
    pub fn check(&mut self, builder: &GraphBuilder, total: &AtomicUsize) -> Result<()> {
        /// A record or a string, with its entry in the builder's index.
        const BYTES_EACH: usize = 48;
        let new_text = |strings: &Strings, seen: &mut usize| {
            let new = std::mem::replace(seen, strings.count())..strings.count();
            new.map(|id| BYTES_EACH + strings.get(id as u32).len()).sum::<usize>()
        };
        let tables = &builder.tables;
        let records = tables.types.len() + tables.properties.len() + tables.enum_values.len();
        let growth = new_text(&tables.names, &mut self.names)
            + new_text(&builder.descriptions, &mut self.descriptions)
            + BYTES_EACH * (records - std::mem::replace(&mut self.records, records));
        ensure!(
            total.fetch_add(growth, Ordering::Relaxed) + growth <= MAX_MODEL_BYTES,
            "its types and descriptions take more than the limit of {} MB",
            MAX_MODEL_BYTES >> 20
        );
        Ok(())
    }
}

/// For a file that is about to be read whole.
pub fn check_file_size(path: &str, size: u64) -> Result<()> {
    ensure!(
        size <= MAX_SOURCE_FILE_BYTES,
        "{path} is larger than the limit of {} MB for one file",
        MAX_SOURCE_FILE_BYTES >> 20
    );
    Ok(())
}
