//! Writes a pack. The same contents always give the same bytes.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;

use super::layout::{BitSet, BlockEntry, FORMAT, Header, MAGIC, MAX_BLOCK_LENGTH, ReleaseEntry};
use super::merge::Merger;
use super::names::{self, NamespaceNames};
use crate::schema::tables::{Mark, Strings};
use crate::schema::{Kind, Member, ReleaseInfo, Schema};

/// One release to write.
pub struct Contents<'a> {
    pub info: ReleaseInfo,
    pub members: Vec<Member<'a>>,
}

impl<'a> From<&'a Schema> for Contents<'a> {
    fn from(schema: &'a Schema) -> Self {
        Self { info: schema.info.clone(), members: schema.graphs.iter().flat_map(|graph| graph.members()).collect() }
    }
}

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

/// One release's members in one namespace.
#[derive(Clone, Default)]
struct Rosters<'a> {
    default: Vec<Member<'a>>,
    explicit: Vec<Member<'a>>,
}

pub fn write(mut releases: Vec<Contents>, options: WriteOptions) -> Result<Vec<u8>> {
    releases.sort_by(|a, b| b.info.id.cmp(&a.info.id));
    releases.dedup_by(|a, b| a.info.id == b.info.id);
    let namespaces = by_namespace(&releases);
    let encode = |(name, rosters): &(&str, Vec<Rosters>)| encode_namespace(name, rosters, options);
    let encoded: Vec<_> = namespaces.par_iter().with_max_len(1).map(encode).collect::<Result<_>>()?;

    let index = names::encode(encoded.iter().map(|(_, names)| names), releases.len())?;
    let index = compress(&index, options.effort)?;
    let blocks = [&index].into_iter().chain(encoded.iter().flat_map(|(blocks, _)| blocks)).collect_vec();
    let mut names = Strings::default();
    for (name, _) in &namespaces {
        names.push(name);
    }
    let entry = |(position, contents): (usize, &Contents)| {
        let info = ReleaseInfo {
            has_descriptions: contents.info.has_descriptions && options.with_descriptions,
            ..contents.info.clone()
        };
        release_entry(info, namespaces.iter().map(|(_, rosters)| &rosters[position]))
    };
    let header = postcard::to_stdvec(&Header {
        releases: releases.iter().enumerate().map(entry).collect(),
        namespaces: names.stored_from(0),
        blocks: blocks.iter().map(|block| block.entry).collect(),
    })?;

    let mut pack = MAGIC.to_vec();
    pack.extend([FORMAT, header.len() as u32, crc32fast::hash(&header)].into_iter().flat_map(u32::to_le_bytes));
    pack.extend(header);
    blocks.iter().for_each(|block| pack.extend_from_slice(&block.stored));
    Ok(pack)
}

fn by_namespace<'a>(releases: &[Contents<'a>]) -> Vec<(&'a str, Vec<Rosters<'a>>)> {
    let mut namespaces = BTreeMap::new();
    for (position, contents) in releases.iter().enumerate() {
        for run in contents.members.chunk_by(|a, b| a.namespace() == b.namespace()) {
            let name = run[0].namespace();
            let (_, rosters) = namespaces
                .entry(name.to_ascii_lowercase())
                .or_insert_with(|| (name, vec![Rosters::default(); releases.len()]));
            let Rosters { default, explicit } = &mut rosters[position];
            for &member in run {
                if member.explicit_version().is_some() { explicit.push(member) } else { default.push(member) }
            }
        }
    }
    for Rosters { default, explicit } in namespaces.values_mut().flat_map(|(_, rosters)| rosters) {
        for roster in [default, explicit] {
            roster.sort_by_cached_key(|member| (member.name(), member.explicit_version()));
            roster.dedup_by_key(|member| (member.name(), member.explicit_version()));
        }
    }
    namespaces.into_values().collect()
}

fn release_entry<'a>(info: ReleaseInfo, namespaces: impl Iterator<Item = &'a Rosters<'a>>) -> ReleaseEntry {
    let mut entry = ReleaseEntry {
        info,
        resources: 0,
        functions: 0,
        default_namespaces: BitSet::default(),
        explicit_namespaces: BitSet::default(),
    };
    for (namespace, rosters) in namespaces.enumerate() {
        let resources = rosters.default.iter().filter(|member| member.kind() == Kind::Resource).count();
        entry.resources += resources as u32;
        entry.functions += (rosters.default.len() - resources) as u32;
        if !rosters.default.is_empty() {
            entry.default_namespaces.insert(namespace);
        }
        if !rosters.explicit.is_empty() {
            entry.explicit_namespaces.insert(namespace);
        }
    }
    entry
}

fn encode_namespace(name: &str, releases: &[Rosters], options: WriteOptions) -> Result<(Vec<Block>, NamespaceNames)> {
    let defaults = releases.iter().map(|rosters| &rosters.default).collect_vec();
    let explicit = releases.iter().map(|rosters| &rosters.explicit).collect_vec();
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
    let mut names = NamespaceNames::default();
    for (position, rosters) in releases.iter().enumerate() {
        names.add(position, &rosters.default, &rosters.explicit);
    }
    Ok((blocks, names))
}

fn encode_block(value: &impl Serialize, effort: Effort) -> Result<Block> {
    compress(&postcard::to_stdvec(value)?, effort)
}

fn compress(bytes: &[u8], effort: Effort) -> Result<Block> {
    ensure!(
        bytes.len() <= MAX_BLOCK_LENGTH as usize,
        "one namespace takes more than the limit of {} MB",
        MAX_BLOCK_LENGTH >> 20
    );
    let level = match effort {
        Effort::Fast => 3,
        Effort::Small if bytes.len() > 1 << 20 => 12,
        Effort::Small => 19,
    };
    let stored = zstd::bulk::compress(bytes, level)?;
    Ok(Block {
        entry: BlockEntry {
            stored_length: stored.len() as u32,
            length: bytes.len() as u32,
            crc: crc32fast::hash(&stored),
        },
        stored,
    })
}
