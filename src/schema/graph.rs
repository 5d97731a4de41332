//! One namespace's members and types.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, LazyLock};

use anyhow::{Result, ensure};
use itertools::Either;

use super::tables::{Strings, Tables, TextId};
use super::token::is_token_part;
use super::validate::validate;
use super::{Member, MemberIndex};

/// Descriptions or examples, which are read only if something shows them.
pub(crate) type Prose = Arc<LazyLock<Strings, Box<dyn FnOnce() -> Strings + Send>>>;

pub(crate) fn prose(load: impl FnOnce() -> Strings + Send + 'static) -> Prose {
    Arc::new(LazyLock::new(Box::new(load)))
}

/// Graphs of one family number their records alike, so an equal index means an equal record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Family(u32);

impl Family {
    pub(crate) fn new() -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// The members of one namespace, and every type that they reach.
pub struct Graph {
    pub(super) namespace: String,
    pub(super) family: Family,
    pub(crate) tables: Tables,
    /// The explicit-version members of a pack. In format 1 they are among the tables' members.
    index: Option<MemberIndex>,
    descriptions: Prose,
    examples: Prose,
}

/// One release's members in one graph, by name and then API version.
#[derive(Clone, Copy)]
pub(crate) struct MemberList<'a> {
    graph: &'a Graph,
    stored: Stored<'a>,
}

#[derive(Clone, Copy)]
enum Stored<'a> {
    Listed(&'a [u32]),
    Indexed { index: &'a MemberIndex, release: usize },
}

impl<'a> MemberList<'a> {
    /// Those whose name passes the test. The others are not decoded.
    pub fn filtered(self, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<Member<'a>>> {
        let graph = self.graph;
        match self.stored {
            Stored::Listed(ids) => {
                let mut members: Vec<_> = ids.iter().map(|&id| graph.member(id)).collect();
                members.retain(|member| is_wanted(member.name()));
                Ok(members)
            }
            Stored::Indexed { index, release } => {
                let mut members = Vec::new();
                for namesakes in index.namesakes.iter().filter(|namesakes| is_wanted(graph.name(namesakes.name))) {
                    members.extend(index.records(namesakes, release)?.map(|record| Member::new(graph, record)));
                }
                Ok(members)
            }
        }
    }

    /// Those of one name, found without reading the others.
    pub fn named(self, name: &str) -> Result<impl Iterator<Item = Member<'a>> + use<'a>> {
        let graph = self.graph;
        let records = match self.stored {
            Stored::Listed(ids) => {
                let record = |&id: &u32| &graph.tables.members[id as usize];
                let rest = &ids[ids.partition_point(|id| graph.name(record(id).name) < name)..];
                let found = rest.first().map(|id| record(id).name).filter(|&first| graph.name(first) == name);
                Either::Left(rest.iter().map(record).take_while(move |record| Some(record.name) == found))
            }
            Stored::Indexed { index, release } => {
                let position = index.namesakes.binary_search_by_key(&name, |other| graph.name(other.name));
                let records = position.ok().map(|position| index.records(&index.namesakes[position], release));
                Either::Right(records.transpose()?.into_iter().flatten())
            }
        };
        Ok(records.map(|record| Member::new(graph, record)))
    }
}

impl Graph {
    /// `index` is an encoded [`MemberIndex`].
    pub(crate) fn new(
        namespace: &str,
        family: Family,
        tables: Tables,
        index: Option<Vec<u8>>,
        descriptions: Prose,
        examples: Prose,
    ) -> Result<Self> {
        ensure!(is_token_part(namespace), "{namespace:?} is not a valid name for a namespace");
        let bounds = validate(&tables)?;
        let index = index.map(|encoded| MemberIndex::open(encoded, &tables, bounds)).transpose()?;
        Ok(Self { namespace: namespace.to_owned(), family, tables, index, descriptions, examples })
    }

    pub fn namespace(&self) -> &str {
        &self.namespace
    }

    /// Every member of a graph that was built, in the order they were added.
    pub fn members(&self) -> impl ExactSizeIterator<Item = Member<'_>> {
        (0..self.tables.members.len() as u32).map(|id| self.member(id))
    }

    fn member(&self, id: u32) -> Member<'_> {
        Member::new(self, &self.tables.members[id as usize])
    }

    /// One more than the largest [`Type::index`](super::Type::index), for tables indexed by type.
    pub fn type_count(&self) -> usize {
        self.tables.types.len()
    }

    /// One stored list of members, which is empty if there is no such list.
    pub(crate) fn member_list(&self, position: usize) -> MemberList<'_> {
        let ids = self.tables.member_lists.get(position).map_or(&[][..], |&list| self.tables.lists.get(list));
        MemberList { graph: self, stored: Stored::Listed(ids) }
    }

    /// The members that the index has for the release at this position in the pack, if there is an index.
    pub(crate) fn indexed_members(&self, release: usize) -> Option<MemberList<'_>> {
        Some(MemberList { graph: self, stored: Stored::Indexed { index: self.index.as_ref()?, release } })
    }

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
