//! An SDK in a wheel, read member by member and never unpacked to disk.

use std::cell::RefCell;
use std::fs::File;
use std::io::Read;

use anyhow::{Context, Result, bail, ensure};
use rawzip::{CompressionMethod, FileReader, ZipArchive, ZipArchiveEntryWayfinder};

use super::{FileEntry, Files};
use crate::import::build_date;
use crate::import::limits::{FileBudget, MAX_SOURCE_FILE_BYTES};

const DAMAGED: &str = "the wheel is cut short or damaged; download it again";

struct Stored {
    place: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    crc: u32,
}

pub struct Wheel {
    archive: ZipArchive<FileReader>,
    entries: Vec<FileEntry>,
    stored: Vec<Stored>,
    built: (u16, u8, u8),
}

impl Wheel {
    pub fn open(file: File) -> Result<Self> {
        let mut buffer = vec![0; rawzip::RECOMMENDED_BUFFER_SIZE];
        let archive = ZipArchive::from_file(file, &mut buffer).ok().context(DAMAGED)?;
        let (mut entries, mut stored, mut built) = (Vec::new(), Vec::new(), (0, 0, 0));
        let mut budget = FileBudget::default();
        let mut records = archive.entries(&mut buffer);
        while let Some(record) = records.next_entry().ok().context(DAMAGED)? {
            budget.add(record.uncompressed_size_hint())?;
            let path = String::from_utf8_lossy(record.file_path().as_ref()).into_owned();
            entries.push(FileEntry { path, size: record.uncompressed_size_hint() });
            stored.push(Stored { place: record.wayfinder(), method: record.compression_method(), crc: record.crc32() });
            let stamp = record.last_modified_dos();
            built = built.max((stamp.year(), stamp.month(), stamp.day()));
        }
        Ok(Self { archive, entries, stored, built })
    }
}

impl Files for Wheel {
    fn entries(&self) -> &[FileEntry] {
        &self.entries
    }

    fn read(&self, entry: usize) -> Result<Vec<u8>> {
        thread_local!(static INFLATER: RefCell<libdeflater::Decompressor> = RefCell::default());
        let Stored { place, method, crc } = self.stored[entry];
        ensure!(place.compressed_size_hint().max(place.uncompressed_size_hint()) <= MAX_SOURCE_FILE_BYTES, DAMAGED);
        let mut packed = vec![0; place.compressed_size_hint() as usize];
        self.archive
            .get_entry(place)
            .ok()
            .and_then(|entry| entry.reader().read_exact(&mut packed).ok())
            .context(DAMAGED)?;
        let bytes = match method {
            CompressionMethod::STORE => packed,
            CompressionMethod::DEFLATE => {
                let mut bytes = vec![0; place.uncompressed_size_hint() as usize];
                INFLATER
                    .with_borrow_mut(|inflater| inflater.deflate_decompress(&packed, &mut bytes))
                    .ok()
                    .context(DAMAGED)?;
                bytes
            }
            other => bail!("it is compressed with {other}, which wheels do not use; download the wheel again"),
        };
        ensure!(crc32fast::hash(&bytes) == crc, DAMAGED);
        Ok(bytes)
    }

    fn date(&self) -> Option<String> {
        let (year, month, day) = self.built;
        build_date(year, month, day)
    }
}
