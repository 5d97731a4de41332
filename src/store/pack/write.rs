//! Writes a pack. The same contents always give the same bytes.

use anyhow::{Result, bail, ensure};
use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;

use super::contents::{Contents, Rosters, by_namespace};
use super::layout::{BitSet, BlockEntry, FORMAT, Header, MAGIC, ReleaseEntry};
use super::merge::Merger;
use super::names::{self, NamespaceNames};
use crate::schema::tables::{Mark, Strings};
use crate::schema::{Kind, ReleaseInfo};

#[derive(Clone, Copy)]
pub enum Effort {
    /// For the cache, where the user waits.
    Fast,
    /// For a pack that is carried or shipped.
    Small,
}

#[derive(Clone, Copy)]
pub struct WriteOptions {
    pub with_descriptions: bool,
    pub effort: Effort,
}

struct Block {
    entry: BlockEntry,
    stored: Vec<u8>,
}

/// What one release has in one namespace.
struct Tally {
    resources: u32,
    functions: u32,
    has_explicit: bool,
}

struct Encoded<'a> {
    name: &'a str,
    blocks: Vec<Block>,
    names: NamespaceNames,
    tallies: Vec<Tally>,
}

pub fn write(mut releases: Vec<Contents>, options: WriteOptions) -> Result<Vec<u8>> {
    ensure!(!releases.is_empty(), "a pack needs at least one release");
    releases.sort_by(|a, b| b.info.id.cmp(&a.info.id));
    releases.dedup_by(|a, b| a.info.id == b.info.id);
    let namespaces = by_namespace(&releases);
    let encoded = namespaces.par_iter().with_max_len(1).filter_map(|namespace| {
        namespace.with_rosters(releases.len(), |rosters| encode_namespace(namespace.name, rosters, options)).transpose()
    });
    let encoded: Vec<Encoded> = encoded.collect::<Result<_>>()?;
    if let Some(problem) = releases.iter().find_map(Contents::late_problem) {
        bail!("{problem}");
    }

    let index = names::encode(encoded.iter().map(|namespace| &namespace.names), releases.len())?;
    let index = compress(&index, options.effort)?;
    let blocks = [&index].into_iter().chain(encoded.iter().flat_map(|namespace| &namespace.blocks)).collect_vec();
    let mut names = Strings::default();
    for namespace in &encoded {
        names.push(namespace.name);
    }
    let entry = |(position, contents): (usize, &Contents)| {
        let info = ReleaseInfo {
            has_descriptions: contents.info.has_descriptions && options.with_descriptions,
            ..contents.info.clone()
        };
        release_entry(info, encoded.iter().map(|namespace| &namespace.tallies[position]))
    };
    let header = Header {
        releases: releases.iter().enumerate().map(entry).collect(),
        namespaces: names.stored_from(0),
        blocks: blocks.iter().map(|block| block.entry).collect(),
    };
    header.check_limits(encoded.len())?;
    let header = postcard::to_stdvec(&header)?;

    let mut pack = MAGIC.to_vec();
    pack.extend([FORMAT, header.len() as u32, crc32fast::hash(&header)].into_iter().flat_map(u32::to_le_bytes));
    pack.extend(header);
    blocks.iter().for_each(|block| pack.extend_from_slice(&block.stored));
    Ok(pack)
}

fn release_entry<'a>(info: ReleaseInfo, namespaces: impl Iterator<Item = &'a Tally>) -> ReleaseEntry {
    let mut entry = ReleaseEntry {
        info,
        resources: 0,
        functions: 0,
        default_namespaces: BitSet::default(),
        explicit_namespaces: BitSet::default(),
    };
    for (namespace, tally) in namespaces.enumerate() {
        entry.resources += tally.resources;
        entry.functions += tally.functions;
        if tally.resources + tally.functions > 0 {
            entry.default_namespaces.insert(namespace);
        }
        if tally.has_explicit {
            entry.explicit_namespaces.insert(namespace);
        }
    }
    entry
}

/// `None` for a namespace in which no release has a member.
fn encode_namespace<'a>(name: &'a str, releases: &[Rosters], options: WriteOptions) -> Result<Option<Encoded<'a>>> {
    let defaults = releases.iter().map(|rosters| &rosters.default).collect_vec();
    let explicit = releases.iter().map(|rosters| &rosters.explicit).collect_vec();
    if defaults.iter().chain(&explicit).all(|roster| roster.is_empty()) {
        return Ok(None);
    }
    let mut merger = Merger::new(name, options.with_descriptions);
    let (mut blocks, mut mark) = (Vec::new(), Mark::default());
    for tier in [&defaults[..1], &defaults[1..], &explicit] {
        tier.iter().for_each(|roster| merger.add_roster(roster));
        blocks.push(encode_block(&merger.builder.tables.segment_since(mark), options.effort)?);
        mark = merger.builder.tables.mark();
    }
    for prose in [&merger.builder.descriptions, &merger.builder.examples] {
        blocks.push(encode_block(&prose.stored_from(0), options.effort)?);
    }
    let (mut names, mut tallies) = (NamespaceNames::default(), Vec::new());
    for (position, Rosters { default, explicit }) in releases.iter().enumerate() {
        names.add(position, default, explicit);
        let resources = default.iter().filter(|member| member.kind() == Kind::Resource).count() as u32;
        tallies.push(Tally {
            resources,
            functions: default.len() as u32 - resources,
            has_explicit: !explicit.is_empty(),
        });
    }
    Ok(Some(Encoded { name, blocks, names, tallies }))
}

fn encode_block(value: &impl Serialize, effort: Effort) -> Result<Block> {
    compress(&postcard::to_stdvec(value)?, effort)
}

fn compress(bytes: &[u8], effort: Effort) -> Result<Block> {
    let level = match effort {
        Effort::Fast => 3,
        Effort::Small if bytes.len() > 1 << 20 => 12,
        Effort::Small => 19,
    };
    let mut stored = zstd::bulk::compress(bytes, level)?;
    stored.shrink_to_fit();
    Ok(Block {
        entry: BlockEntry {
            stored_length: stored.len() as u32,
            length: bytes.len() as u32,
            crc: crc32fast::hash(&stored),
        },
        stored,
    })
}
