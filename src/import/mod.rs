//! Reads every source into the model. Nothing that is read is ever executed or unpacked to disk.

mod archive;
mod catalog;
mod description;
mod json;
pub mod limits;
mod schema_json;
pub mod sdk;
mod sections;

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use flate2::bufread::MultiGzDecoder;
use liblzma::bufread::XzDecoder;
use liblzma::stream::{CONCATENATED, Stream};
use rayon::prelude::*;

use crate::schema::{Graph, Schema, Version};
use limits::MAX_NAMESPACES;
use sdk::Files;

const UNKNOWN_KIND: &str = "it is not a wheel, an sdist, an SDK folder, a schema.json, Azure's type catalog or a pack";
const DAMAGED_STREAM: &str = "it is cut short or damaged; download it again";
const UNVERSIONED: &str = "it does not say which release it is; name it with --as, such as `--as 3.29.0`";
const ZIP_MAGIC: &[u8] = b"PK";
const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
const XZ_MAGIC: &[u8] = b"\xfd7zXZ\0";
const TAR_MAGIC: &[u8] = b"ustar";
const TAR_MAGIC_OFFSET: usize = 257;

/// Reads a file or folder, by its content rather than its name. `release` overrides its own version.
pub fn read(path: &Path, release: Option<Version>) -> Result<Schema> {
    if path.is_dir() {
        return match catalog::locate(path) {
            Some(folder) => catalog::read_folder(&folder),
            None => sdk::read(&sdk::Folder::open(path)?, release),
        };
    }
    let file = File::open(path).context("cannot open it")?;
    let (start, stream) = peek(&file)?;
    match start.starts_with(ZIP_MAGIC) && path.is_file() {
        true => read_zip(&sdk::Wheel::open(file.try_clone()?)?, release),
        false => read_stream(stream, release),
    }
}

/// Reads what can be read in order: a tar or a schema.json, each plain, gzipped or xz-compressed.
pub fn read_stream(stream: impl Read, release: Option<Version>) -> Result<Schema> {
    let (start, stream) = peek(stream)?;
    let buffered = BufReader::with_capacity(1 << 16, stream);
    let plain: Box<dyn Read> = if start.starts_with(GZIP_MAGIC) {
        Box::new(MultiGzDecoder::new(buffered))
    } else if start.starts_with(XZ_MAGIC) {
        Box::new(XzDecoder::new_stream(
            buffered,
            Stream::new_stream_decoder(limits::MAX_XZ_MEMORY_BYTES, CONCATENATED)?,
        ))
    } else {
        Box::new(buffered)
    };
    let (start, plain) = peek(plain).context(DAMAGED_STREAM)?;
    if start.get(TAR_MAGIC_OFFSET..).is_some_and(|rest| rest.starts_with(TAR_MAGIC)) {
        archive::read(plain, release)
    } else if start.starts_with(ZIP_MAGIC) {
        bail!("a wheel cannot be read from a pipe; save it to a file, and import that")
    } else {
        schema_json::read(plain, release)
    }
}

/// The first bytes of a stream, and the whole stream again.
pub fn peek(mut stream: impl Read) -> io::Result<(Vec<u8>, impl Read)> {
    let mut start = Vec::new();
    stream.by_ref().take(512).read_to_end(&mut start)?;
    Ok((start.clone(), Cursor::new(start).chain(stream)))
}

/// A wheel, or the catalog as GitHub's "Download ZIP" gives it.
fn read_zip(zip: &sdk::Wheel, release: Option<Version>) -> Result<Schema> {
    let mut found = None;
    for (index, entry) in zip.entries().iter().enumerate().filter(|(_, entry)| catalog::is_catalog_file(&entry.path)) {
        limits::check_file_size(&entry.path, entry.size)?;
        found.get_or_insert_with(catalog::Catalog::default).add(&entry.path, &zip.read(index)?)?;
    }
    found.map_or_else(|| sdk::read(zip, release), |catalog| catalog.finish(zip.date()))
}

/// Reads namespaces side by side, the largest first, so that no core is left alone with a big one.
fn largest_first<N: Send>(
    namespaces: impl IntoIterator<Item = N>,
    size: impl Fn(&N) -> u64,
    read: impl Fn(N) -> Result<Graph> + Send + Sync,
) -> Result<Vec<Graph>> {
    let mut namespaces = Vec::from_iter(namespaces);
    ensure!(namespaces.len() <= MAX_NAMESPACES, "it has more than the limit of {MAX_NAMESPACES} namespaces");
    namespaces.sort_by_cached_key(|namespace| std::cmp::Reverse(size(namespace)));
    namespaces.into_iter().par_bridge().map(read).collect()
}

/// Reproducible builds stamp their files with 1970 or 1980; the provider dates from 2020.
fn build_date(year: u16, month: u8, day: u8) -> Option<String> {
    (year >= 2020).then(|| format!("{year:04}-{month:02}-{day:02}"))
}
