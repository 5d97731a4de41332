//! What the fuzz targets do with their bytes. The test suite runs the same code.
//!
//! Each function returns the number of releases that it read, or `None` if they were refused.

// Each target uses its own part of this.
#![allow(dead_code)]

use std::hint::black_box;

use azx::import::sdk::{FileEntry, Files};
use azx::schema::{Member, ReleaseInfo, Schema, Side, Version};
use azx::store::pack::{Contents, Modules, Pack};

const RELEASE: Option<Version> = Some(Version::new(3, 90, 0));

struct Listing<'a>(Vec<FileEntry>, Vec<&'a str>);

impl Files for Listing<'_> {
    fn entries(&self) -> &[FileEntry] {
        &self.0
    }

    fn read(&self, entry: usize) -> anyhow::Result<Vec<u8>> {
        Ok(self.1[entry].into())
    }
}

/// An SDK whose files each follow a line `=== path`.
pub fn sdk(bytes: &[u8]) -> Option<usize> {
    let text = String::from_utf8_lossy(bytes);
    let files = text.split("=== ").filter_map(|part| part.split_once('\n'));
    let entry =
        |path, source: &str| FileEntry { path: format!("pulumi_azure_native/{path}"), size: source.len() as u64 };
    let (entries, sources) = files.map(|(path, source)| (entry(path, source), source)).unzip();
    store(&azx::import::sdk::read(&Listing(entries, sources), None, RELEASE).ok()?)
}

/// A schema.json or a tar.
pub fn stream(bytes: &[u8]) -> Option<usize> {
    store(&azx::import::read_stream(bytes, None).ok()?)
}

/// What an importer accepts must survive in a pack.
fn store(schema: &Schema) -> Option<usize> {
    let pack = Pack::of(vec![schema.into()]).expect("a pack");
    Some(read_everything(&pack).expect("readable blocks"))
}

/// A pack's directory and its blocks, without compression and checksums. Changed bytes of a real
/// pack would hardly ever get past those.
pub fn pack(unsealed: &[u8]) -> Option<usize> {
    let pack = Pack::from_bytes(seal(unsealed)?, "", "").ok()?;
    let releases = read_everything(&pack)?;
    Pack::of(pack.releases().map(Contents::from).collect()).ok()?;
    let newest = pack.release(0);
    let merged = |fallback| Pack::of(vec![Contents { fallback: Some(fallback), ..newest.into() }]).ok();
    pack.releases().try_for_each(|fallback| merged(fallback).map(drop))?;
    Some(releases)
}

fn read_everything(pack: &Pack) -> Option<usize> {
    for release in pack.releases() {
        for name in release.names().ok()? {
            black_box((name.token(), name.other_names().count()));
        }
        for namespace in release.namespaces() {
            for modules in [Modules::Default, Modules::Explicit] {
                release.members(namespace, modules).ok()?.into_iter().for_each(read_member);
            }
        }
    }
    pack.decode_all().ok().map(|()| pack.releases().count())
}

fn read_member(member: Member) {
    black_box((member.token(), member.aliases(), member.api_versions(), member.extras(), member.examples()));
    for variant in Side::BOTH.into_iter().flat_map(|side| member.side(side).variants()) {
        for property in variant.object.properties() {
            let ty = property.ty();
            let values = ty.enum_values().iter().map(|value| value.value().to_string()).collect::<String>();
            black_box((ty.to_string(), values, ty.variants(), property.extras(), property.description()));
            black_box((property.value().map(|value| value.as_str()), member.find(property.name())));
        }
    }
}

// The header as docs/pack-format.md describes it, apart from azx's own declaration.
type Directory = (Vec<(ReleaseInfo, u32, u32, Vec<u64>, Vec<u64>)>, (String, Vec<u32>));
type Block = (u32, u32, [u8; 4]);

fn seal(unsealed: &[u8]) -> Option<Vec<u8>> {
    let ((directory, blocks), group_counts): ((Directory, Vec<&[u8]>), _) = postcard::take_from_bytes(unsealed).ok()?;
    let stored: Vec<_> = blocks.iter().map(|block| zstd::bulk::compress(block, 1).unwrap()).collect();
    let entry = |(block, stored): (&&[u8], &Vec<u8>)| -> Block {
        (stored.len() as u32, block.len() as u32, crc32fast::hash(stored).to_le_bytes())
    };
    let header = postcard::to_stdvec(&(directory, blocks.iter().zip(&stored).map(entry).collect::<Vec<_>>())).unwrap();
    let header = [&header, group_counts].concat();
    let format = if group_counts.is_empty() { 1 } else { 2 };
    let words = [format, header.len() as u32, crc32fast::hash(&header)].map(u32::to_le_bytes);
    Some([b"AZXPACK\n", words.as_flattened(), &header, &stored.concat()].concat())
}
