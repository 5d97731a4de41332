//! Writes a pack. The same contents always give the same bytes.

use anyhow::{Result, bail, ensure};
use itertools::{Itertools, chain};
use rayon::prelude::*;

use super::contents::{self, Contents, MemberLists};
use super::layout::{BlockEntry, FORMAT, Header, MAGIC, PART_COUNT, ReleaseEntry};
use super::merge::Merger;
use super::names::{self, Listing, NamespaceNames};
use crate::schema::groups::{self, ExplicitBlocks};
use crate::schema::member_index::Draft;
use crate::schema::tables::{Strings, Tables};
use crate::schema::{Kind, ReleaseInfo};

/// How hard to compress.
#[derive(Clone, Copy)]
pub enum Effort {
    /// For the cache, where the user waits.
    Fast,
    /// For a pack that is carried or shipped.
    Small,
}

/// Whether a pack gets descriptions and examples.
#[derive(Clone, Copy, PartialEq)]
pub enum Descriptions {
    Keep,
    Drop,
}

#[derive(Clone, Copy, PartialEq)]
enum Content {
    Records,
    Prose,
}

struct Block {
    entry: BlockEntry,
    stored: Vec<u8>,
}

/// What one release has in one namespace.
struct Counts {
    resources: u32,
    functions: u32,
    has_explicit: bool,
}

struct Encoded<'a> {
    name: &'a str,
    blocks: Vec<Block>,
    names: NamespaceNames,
    counts: Vec<Counts>,
}

/// The bytes of a pack of these releases.
pub fn write(mut releases: Vec<Contents>, descriptions: Descriptions, effort: Effort) -> Result<Vec<u8>> {
    ensure!(!releases.is_empty(), "a pack needs at least one release");
    releases.sort_by(|a, b| b.info.id.cmp(&a.info.id));
    releases.dedup_by(|a, b| a.info.id == b.info.id);
    let encoded = contents::namespaces(&releases).into_par_iter().with_max_len(1).filter_map(|name| {
        let encode = |lists: &[MemberLists]| encode_namespace(name, &releases, lists, descriptions, effort);
        contents::with_member_lists(&releases, name, encode).transpose()
    });
    let encoded: Vec<Encoded> = encoded.collect::<Result<_>>()?;
    // Damaged descriptions read as missing, and must not be copied so.
    if let Some(problem) = releases.iter().flat_map(Contents::packed).find_map(|from| from.pack.blocks.late_problem()) {
        bail!("{problem}");
    }

    let index = |listing| {
        let bytes = names::encode(encoded.iter().map(|namespace| &namespace.names), releases.len(), listing)?;
        compress(&bytes, Content::Records, effort)
    };
    let (name_index, alias_index) = (index(Listing::Names)?, index(Listing::Aliases)?);
    let of_namespaces = encoded.iter().flat_map(|namespace| &namespace.blocks);
    let blocks = chain!([&name_index], of_namespaces, [&alias_index]).collect_vec();
    let names: Strings = encoded.iter().map(|namespace| namespace.name).collect();
    let entry = |(position, Contents { info, .. }): (usize, &Contents)| {
        let has_descriptions = info.has_descriptions && descriptions == Descriptions::Keep;
        let counts = || encoded.iter().map(|namespace| &namespace.counts[position]);
        ReleaseEntry {
            info: ReleaseInfo { has_descriptions, ..info.clone() },
            resources: counts().map(|counts| counts.resources).sum(),
            functions: counts().map(|counts| counts.functions).sum(),
            default_namespaces: counts().positions(|counts| counts.resources + counts.functions > 0).collect(),
            explicit_namespaces: counts().positions(|counts| counts.has_explicit).collect(),
        }
    };
    let header = Header {
        releases: releases.iter().enumerate().map(entry).collect(),
        namespaces: names.stored_from(0),
        blocks: blocks.iter().map(|block| block.entry).collect(),
        group_counts: encoded.iter().map(|namespace| (namespace.blocks.len() - PART_COUNT) as u32).collect(),
    };
    header.check_limits(&header.first_blocks())?;
    let header = postcard::to_stdvec(&header)?;

    let mut pack = MAGIC.to_vec();
    pack.extend([FORMAT, header.len() as u32, crc32fast::hash(&header)].into_iter().flat_map(u32::to_le_bytes));
    pack.extend(header);
    blocks.iter().for_each(|block| pack.extend_from_slice(&block.stored));
    Ok(pack)
}

/// `None` for a namespace in which no release has a member.
fn encode_namespace<'a>(
    name: &'a str,
    releases: &[Contents],
    lists: &[MemberLists],
    descriptions: Descriptions,
    effort: Effort,
) -> Result<Option<Encoded<'a>>> {
    if lists.iter().all(|lists| lists.default.is_empty() && lists.explicit.is_empty()) {
        return Ok(None);
    }
    let listed = releases.iter().map(|contents| &contents.info.id).zip(lists).collect_vec();
    let mut merger = Merger::new(name, descriptions);
    let newest = merger.add_members(listed[0].0, &lists[0].default);
    merger.builder.push_member_list(&newest);
    let with_newest = merger.builder.tables.clone();

    let older = listed[1..].iter().map(|(id, lists)| merger.add_members(id, &lists.default));
    let older = chain!([Vec::new()], older).collect_vec();
    let older = Draft::new(&merger.builder.tables, &older);
    // Only the newest release has its members in the table.
    let with_older = Tables { members: with_newest.members.clone(), ..merger.builder.tables.clone() };

    let explicit = listed.iter().map(|(id, lists)| merger.add_members(id, &lists.explicit)).collect_vec();
    let tables = &mut merger.builder.tables;
    let explicit = Draft::new(tables, &explicit);
    tables.members.truncate(with_newest.members.len());
    let ExplicitBlocks { tier, groups } = groups::encode(tables, &with_older, explicit)?;

    let tiers = [
        with_newest.block_since(&Tables::default(), &[])?,
        with_older.block_since(&with_newest, &older.encode()?)?,
        tier,
    ];
    let records = |bytes: &Vec<u8>| compress(bytes, Content::Records, effort);
    let prose = |text: &Strings| compress(&postcard::to_stdvec(&text.stored_from(0))?, Content::Prose, effort);
    let prose = [&merger.builder.descriptions, &merger.builder.examples].map(prose);
    let blocks = chain!(tiers.iter().map(records), prose, groups.iter().map(records)).try_collect()?;
    let mut names = NamespaceNames::default();
    let mut counts = Vec::new();
    for (position, MemberLists { default, explicit }) in lists.iter().enumerate() {
        names.add(position, default, explicit);
        let resources = default.iter().filter(|listed| listed.member.kind() == Kind::Resource).count() as u32;
        let functions = default.len() as u32 - resources;
        counts.push(Counts { resources, functions, has_explicit: !explicit.is_empty() });
    }
    Ok(Some(Encoded { name, blocks, names, counts }))
}

fn compress(bytes: &[u8], content: Content, effort: Effort) -> Result<Block> {
    let level = match effort {
        Effort::Fast => 3,
        // Above this level zstd takes short matches, which save 8% and take twice as long to unpack.
        Effort::Small if content == Content::Records => 9,
        Effort::Small if bytes.len() > 1 << 20 => 12,
        Effort::Small => 19,
    };
    let mut stored = zstd::bulk::compress(bytes, level)?;
    stored.shrink_to_fit();
    let crc = crc32fast::hash(&stored);
    Ok(Block { entry: BlockEntry { stored_length: stored.len() as u32, length: bytes.len() as u32, crc }, stored })
}
