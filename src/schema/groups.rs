//! Cuts the explicit-version members of a large namespace into groups, which are unpacked one by one.
//!
//! The timeline of `VirtualNetwork` reads a fifth of the types of `network`. So the tier keeps only the types that
//! many resources reach, and each group has the other types of a few resources and their functions.

use std::collections::BTreeMap;

use anyhow::Result;
use foldhash::HashMap;
use itertools::Itertools;

use super::Kind;
use super::member_index::{self, Draft, Entry, Place};
use super::tables::{AliasRecord, ListId, NamedRecord, PropertyRecord, Tables, TypeId, TypeRecord};

/// A type that fewer resources reach is stored with each of them.
const SHARED_FROM: u8 = 4;
/// In types and their properties, values and choices, which makes about 20 KB. Smaller groups would compress badly.
const GROUP_SIZE: usize = 4000;

/// The unpacked blocks of a namespace's explicit-version members.
pub(crate) struct ExplicitBlocks {
    pub tier: Vec<u8>,
    pub groups: Vec<Vec<u8>>,
}

/// `tables` go on from those of the `earlier` tiers.
pub(crate) fn encode(tables: &Tables, earlier: &Tables, mut index: Draft) -> Result<ExplicitBlocks> {
    let added = earlier.types.len() as u32..tables.types.len() as u32;
    if added.clone().map(|id| size_of_type(tables, id)).sum::<usize>() <= 2 * GROUP_SIZE {
        return Ok(ExplicitBlocks { tier: tables.block_since(earlier, &index.encode()?)?, groups: Vec::new() });
    }
    let resources = resources(tables, &index);
    let mut walker = Walker::new(tables, earlier);
    resources.iter().for_each(|names| walker.count_reach(&index, names));

    let mut tier = Copier::new(tables, earlier);
    added.filter(|&id| walker.is_shared(id)).for_each(|id| _ = tier.whole_type(TypeId(id)));
    tier.copy_member_lists(&mut index);

    let mut group_of = vec![0; index.0.len()];
    let mut groups = Vec::new();
    let sizes = resources.iter().map(|names| walker.own_size(&index, names)).collect_vec();
    for mut names in gather(resources.into_iter().zip(sizes)) {
        let mut group = tier.clone();
        for &name in &names {
            group_of[name] = groups.len();
            for Entry { record, .. } in &mut index.0[name].1 {
                (record.inputs, record.outputs) = (group.whole_type(record.inputs), group.whole_type(record.outputs));
            }
        }
        names.sort_unstable();
        let entries = names.iter().map(|&name| (index.0[name].0, Place::Here(&index.0[name].1)));
        groups.push(group.to.block_since(&tier.to, &member_index::encode(entries)?)?);
    }
    let places = index.0.iter().zip(group_of).map(|((name, _), group)| (*name, Place::InGroup(group)));
    Ok(ExplicitBlocks { tier: tier.to.block_since(earlier, &member_index::encode(places)?)?, groups })
}

/// Positions in the index: each resource with the functions that are named after it, which share its types.
fn resources(tables: &Tables, index: &Draft) -> Vec<Vec<usize>> {
    let mut by_noun = BTreeMap::<_, Vec<_>>::new();
    for (position, (name, entries)) in index.0.iter().enumerate() {
        let is_verb = |letter: char| entries[0].record.kind == Kind::Function && letter.is_ascii_lowercase();
        by_noun.entry(tables.names.get(*name).trim_start_matches(is_verb)).or_default().push(position);
    }
    by_noun.into_values().collect()
}

/// Joins neighbours as long as they fit in a group.
fn gather(resources: impl Iterator<Item = (Vec<usize>, usize)>) -> impl Iterator<Item = Vec<usize>> {
    let joined = resources.coalesce(|(names, size), (more, added)| {
        if size + added <= GROUP_SIZE {
            Ok(([names, more].concat(), size + added))
        } else {
            Err(((names, size), (more, added)))
        }
    });
    joined.map(|(names, _)| names)
}

fn size_of_type(tables: &Tables, id: u32) -> usize {
    1 + match tables.types[id as usize] {
        TypeRecord::Union(list) => tables.lists.get(list).len(),
        TypeRecord::Enum(named) | TypeRecord::OpenEnum(named) | TypeRecord::Object(named) => {
            tables.lists.get(named.items).len()
        }
        _ => 0,
    }
}

/// Counts how many resources reach each type, as far as [`SHARED_FROM`].
struct Walker<'t> {
    tables: &'t Tables,
    reach: Vec<u8>,
    /// By type, the last walk that met it.
    met_in: Vec<u32>,
    walks: u32,
}

impl<'t> Walker<'t> {
    fn new(tables: &'t Tables, earlier: &Tables) -> Self {
        let mut reach = vec![SHARED_FROM; earlier.types.len()];
        reach.resize(tables.types.len(), 0);
        Self { tables, reach, met_in: vec![0; tables.types.len()], walks: 0 }
    }

    fn is_shared(&self, id: u32) -> bool {
        self.reach[id as usize] == SHARED_FROM
    }

    fn count_reach(&mut self, index: &Draft, names: &[usize]) {
        self.unshared_types(index, names).into_iter().for_each(|id| self.reach[id as usize] += 1);
    }

    fn own_size(&mut self, index: &Draft, names: &[usize]) -> usize {
        self.unshared_types(index, names).into_iter().map(|id| size_of_type(self.tables, id)).sum()
    }

    /// Whatever lies below a shared type is shared too, so the walk stops there.
    fn unshared_types(&mut self, index: &Draft, names: &[usize]) -> Vec<u32> {
        let Tables { types, lists, properties, .. } = self.tables;
        let entries = names.iter().flat_map(|&name| &index.0[name].1);
        let mut pending = entries.flat_map(|entry| [entry.record.inputs.0, entry.record.outputs.0]).collect_vec();
        let mut found = Vec::new();
        self.walks += 1;
        while let Some(id) = pending.pop() {
            if self.is_shared(id) || std::mem::replace(&mut self.met_in[id as usize], self.walks) == self.walks {
                continue;
            }
            found.push(id);
            match types[id as usize] {
                TypeRecord::Array(item) | TypeRecord::Map(item) => pending.push(item.0),
                TypeRecord::Union(choices) => pending.extend(lists.get(choices)),
                TypeRecord::Object(object) => {
                    pending.extend(lists.get(object.items).iter().map(|&id| properties[id as usize].ty.0));
                }
                _ => {}
            }
        }
        found
    }
}

/// Copies records to the end of other tables, which start with the same earlier tiers.
#[derive(Clone)]
struct Copier<'t> {
    from: &'t Tables,
    to: Tables,
    /// By index in `from`, the index in `to`.
    types: Vec<Option<u32>>,
    properties: Vec<Option<u32>>,
    enum_values: Vec<Option<u32>>,
    earlier_lists: usize,
    lists: HashMap<Vec<u32>, ListId>,
    /// Objects in `to` that still have their list in `from`.
    unfinished: Vec<(u32, NamedRecord)>,
}

fn push<T>(table: &mut Vec<T>, record: T) -> u32 {
    table.push(record);
    table.len() as u32 - 1
}

impl<'t> Copier<'t> {
    fn new(from: &'t Tables, earlier: &Tables) -> Self {
        let kept = |all: usize, earlier: usize| (0..all).map(|id| (id < earlier).then_some(id as u32)).collect();
        Self {
            from,
            to: Tables { names: from.names.clone(), ..earlier.clone() },
            types: kept(from.types.len(), earlier.types.len()),
            properties: kept(from.properties.len(), earlier.properties.len()),
            enum_values: kept(from.enum_values.len(), earlier.enum_values.len()),
            earlier_lists: earlier.lists.count(),
            lists: HashMap::default(),
            unfinished: Vec::new(),
        }
    }

    /// The API versions and aliases, which keep their indices.
    fn copy_member_lists(&mut self, index: &mut Draft) {
        for &alias in &self.from.aliases[self.to.aliases.len()..] {
            let versions = self.list(alias.versions, |_, name| name);
            self.to.aliases.push(AliasRecord { versions, ..alias });
        }
        for Entry { record, .. } in index.0.iter_mut().flat_map(|(_, entries)| entries) {
            record.api_versions = self.list(record.api_versions, |_, name| name);
            record.aliases = self.list(record.aliases, |_, alias| alias);
        }
    }

    /// Objects are finished in a loop, since a chain of them can be any length.
    fn whole_type(&mut self, id: TypeId) -> TypeId {
        let copy = self.ty(id.0);
        while let Some((id, object)) = self.unfinished.pop() {
            let items = self.list(object.items, Self::property);
            self.to.types[id as usize] = TypeRecord::Object(NamedRecord { items, ..object });
        }
        TypeId(copy)
    }

    fn ty(&mut self, id: u32) -> u32 {
        if let Some(copy) = self.types[id as usize] {
            return copy;
        }
        let record = self.from.types[id as usize];
        let mut values = |named: NamedRecord| NamedRecord { items: self.list(named.items, Self::enum_value), ..named };
        let record = match record {
            TypeRecord::Enum(named) => TypeRecord::Enum(values(named)),
            TypeRecord::OpenEnum(named) => TypeRecord::OpenEnum(values(named)),
            TypeRecord::Array(item) => TypeRecord::Array(TypeId(self.ty(item.0))),
            TypeRecord::Map(item) => TypeRecord::Map(TypeId(self.ty(item.0))),
            TypeRecord::Union(choices) => TypeRecord::Union(self.list(choices, Self::ty)),
            other => other,
        };
        let copy = push(&mut self.to.types, record);
        if let TypeRecord::Object(object) = record {
            self.unfinished.push((copy, object));
        }
        *self.types[id as usize].insert(copy)
    }

    fn property(&mut self, id: u32) -> u32 {
        if let Some(copy) = self.properties[id as usize] {
            return copy;
        }
        let record = self.from.properties[id as usize];
        let record = PropertyRecord { ty: TypeId(self.ty(record.ty.0)), ..record };
        *self.properties[id as usize].insert(push(&mut self.to.properties, record))
    }

    fn enum_value(&mut self, id: u32) -> u32 {
        let record = self.from.enum_values[id as usize];
        *self.enum_values[id as usize].get_or_insert_with(|| push(&mut self.to.enum_values, record))
    }

    fn list(&mut self, id: ListId, copy_item: fn(&mut Self, u32) -> u32) -> ListId {
        let items = self.from.lists.get(id);
        let copies = items.iter().map(|&item| copy_item(self, item)).collect_vec();
        if (id as usize) < self.earlier_lists && copies == items {
            return id;
        }
        *self.lists.entry(copies).or_insert_with_key(|copies| self.to.lists.push(copies))
    }
}
