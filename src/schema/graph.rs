//! One namespace's members and types.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};

use anyhow::{Result, ensure};

use super::Member;
use super::member_index::{Limits, MemberIndex};
use super::tables::{EnumValueRecord, ListId, PropertyRecord, Strings, Tables, TextId, TypeId, TypeRecord, chained};
use super::token::is_token_part;
use super::validate::{validate, validate_group};

const VALIDATED: &str = "every index was checked";

/// Descriptions or examples, which are read only if something shows them.
pub(crate) type Prose = Arc<LazyLock<Strings, Box<dyn FnOnce() -> Strings + Send>>>;

pub(crate) fn prose(load: impl FnOnce() -> Strings + Send + 'static) -> Prose {
    Arc::new(LazyLock::new(Box::new(load)))
}

/// Graphs of one family number their records alike, so an equal index means an equal record. The
/// exception is what two groups add.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Family(u32);

impl Family {
    pub(crate) fn new() -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// The members of one namespace, and every type that they reach.
///
/// A [group](super::groups) of its members is a graph of its own, which adds to the same tables.
pub struct Graph {
    pub(super) namespace: String,
    pub(super) family: Family,
    pub(crate) tables: Arc<Tables>,
    /// A group's own types. Each group numbers them on from `tables`.
    added: Tables,
    /// What sets those apart from the types of the other groups, in [`Self::type_index`].
    added_offset: u32,
    /// The default-version members of a pack's older releases. In format 1 they are among the tables' members.
    pub(super) older: Option<MemberIndex>,
    /// The same for the explicit-version members.
    pub(super) explicit: Option<MemberIndex>,
    groups: Box<[OnceLock<Graph>]>,
    /// How many types the groups that were read have added.
    types_in_groups: AtomicU32,
    descriptions: Prose,
    examples: Prose,
}

/// The encoded member indexes of a pack's tiers, as far as those were read.
#[derive(Default)]
pub(crate) struct Indexes<'b> {
    pub older: Option<&'b [u8]>,
    pub explicit: Option<&'b [u8]>,
    pub group_count: usize,
}

impl Graph {
    pub(crate) fn new(
        namespace: &str,
        family: Family,
        tables: Tables,
        indexes: Indexes,
        descriptions: Prose,
        examples: Prose,
    ) -> Result<Self> {
        ensure!(is_token_part(namespace), "{namespace:?} is not a valid name for a namespace");
        let bounds = Arc::new(validate(&tables)?);
        let open = |encoded: Option<&[u8]>, is_explicit, group_count| {
            let limits = Limits { is_explicit, bounds: Arc::clone(&bounds), added_types: 0, group_count };
            encoded.map(|encoded| MemberIndex::open(encoded.to_vec(), &tables.names, limits)).transpose()
        };
        let explicit = open(indexes.explicit, true, indexes.group_count)?;
        let group_count = if explicit.is_some() { indexes.group_count } else { 0 };
        Ok(Self {
            namespace: namespace.to_owned(),
            family,
            added: Tables::default(),
            added_offset: 0,
            older: open(indexes.older, false, 0)?,
            explicit,
            groups: (0..group_count).map(|_| OnceLock::new()).collect(),
            types_in_groups: AtomicU32::new(0),
            tables: Arc::new(tables),
            descriptions,
            examples,
        })
    }

    /// A group of the explicit-version members. `unpack` gives its block, the first time.
    pub(crate) fn group(&self, number: usize, unpack: impl FnOnce() -> Result<Vec<u8>>) -> Result<&Self> {
        if let Some(group) = self.groups[number].get() {
            return Ok(group);
        }
        let block = [unpack()?];
        let (added, rests) = Tables::default().extended(&block)?;
        let limits = &self.explicit.as_ref().expect("only an index has groups").limits;
        validate_group((&self.tables, &limits.bounds), &added)?;
        let limits = Limits { added_types: added.types.len(), group_count: 0, ..limits.clone() };
        let group = Self {
            namespace: self.namespace.clone(),
            family: self.family,
            tables: Arc::clone(&self.tables),
            added_offset: self.types_in_groups.fetch_add(added.types.len() as u32, Ordering::Relaxed),
            added,
            older: None,
            explicit: Some(MemberIndex::open(rests[0].to_vec(), &self.tables.names, limits)?),
            groups: Box::default(),
            types_in_groups: AtomicU32::new(0),
            descriptions: Arc::clone(&self.descriptions),
            examples: Arc::clone(&self.examples),
        };
        Ok(self.groups[number].get_or_init(|| group))
    }

    /// For a graph that goes on from this one.
    pub(crate) fn encoded_older_members(&self) -> Option<&[u8]> {
        self.older.as_ref().map(|index| &index.block[..])
    }

    pub fn namespace(&self) -> &str {
        &self.namespace
    }

    /// Every member of a graph that was built, in the order they were added.
    pub fn members(&self) -> impl ExactSizeIterator<Item = Member<'_>> {
        self.tables.members.iter().map(|record| Member::new(self, record))
    }

    /// One more than the largest [`Type::index`](super::Type::index), for tables indexed by type.
    pub fn type_count(&self) -> usize {
        self.tables.types.len() + self.added_offset as usize + self.added.types.len()
    }

    /// A number that no other type of the family has.
    #[inline]
    pub(super) fn type_index(&self, id: TypeId) -> u32 {
        id.0 + if (id.0 as usize) < self.tables.types.len() { 0 } else { self.added_offset }
    }

    #[inline]
    pub(super) fn type_record(&self, id: TypeId) -> &TypeRecord {
        chained(&self.tables.types, &self.added.types, id.0).expect(VALIDATED)
    }

    #[inline]
    pub(super) fn property_record(&self, id: u32) -> &PropertyRecord {
        chained(&self.tables.properties, &self.added.properties, id).expect(VALIDATED)
    }

    #[inline]
    pub(super) fn enum_value_record(&self, id: u32) -> &EnumValueRecord {
        chained(&self.tables.enum_values, &self.added.enum_values, id).expect(VALIDATED)
    }

    #[inline]
    pub(super) fn list(&self, id: ListId) -> &[u32] {
        self.tables.lists.chained(&self.added.lists, id)
    }

    #[inline]
    pub(super) fn name(&self, id: TextId) -> &str {
        self.tables.names.get(id)
    }

    pub(super) fn description(&self, id: TextId) -> Option<&str> {
        (id != 0).then(|| self.descriptions.get_nonempty(id))?
    }

    pub(super) fn examples(&self, id: TextId) -> Option<&str> {
        (id != 0).then(|| self.examples.get_nonempty(id))?
    }
}
