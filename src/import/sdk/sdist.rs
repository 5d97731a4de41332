//! An SDK in a source distribution. A tar can be read only in order, so its files wait in memory,
//! compressed again one by one.

use anyhow::{Result, ensure};
use zstd::bulk::Compressor;

use super::{FileEntry, Files, ROOT};
use crate::import::limits::MAX_HELD_SDIST_BYTES;

#[derive(Default)]
pub struct Sdist {
    entries: Vec<FileEntry>,
    held: Vec<Box<[u8]>>,
    held_bytes: usize,
    pub date: Option<String>,
}

impl Sdist {
    /// The path from the folder that holds [`ROOT`], for a file that the reader needs.
    pub fn inner_path(path: &str) -> Option<&str> {
        let is_needed = |path: &&str| *path == "PKG-INFO" || path.split('/').next() == Some(ROOT);
        [path.split_once('/').map_or(path, |(_, below_top)| below_top), path].into_iter().find(is_needed)
    }

    pub fn add(&mut self, path: &str, bytes: &[u8], compressor: &mut Compressor) -> Result<()> {
        let packed = compressor.compress(bytes)?;
        self.held_bytes += path.len() + packed.len();
        ensure!(
            self.held_bytes <= MAX_HELD_SDIST_BYTES,
            "its files, compressed, take more than the limit of {} MB",
            MAX_HELD_SDIST_BYTES >> 20
        );
        self.entries.push(FileEntry { path: path.to_owned(), size: bytes.len() as u64 });
        self.held.push(packed[..].into());
        Ok(())
    }
}

impl Files for Sdist {
    fn entries(&self) -> &[FileEntry] {
        &self.entries
    }

    fn read(&self, entry: usize) -> Result<Vec<u8>> {
        Ok(zstd::bulk::decompress(&self.held[entry], self.entries[entry].size as usize)?)
    }

    fn date(&self) -> Option<String> {
        self.date.clone()
    }
}
