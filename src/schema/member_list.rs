//! One release's members in a namespace of a pack, which are decoded as they are asked for.

use anyhow::{Context, Result};
use itertools::Either;

use super::member_index::{INCONSISTENT, MemberIndex, Namesakes};
use super::{Graph, Member};

/// By name and then API version.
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

/// Gives the block of the group with this number.
pub(crate) type UnpackGroup<'u> = &'u dyn Fn(usize) -> Result<Vec<u8>>;

impl<'a> MemberList<'a> {
    /// The default-version members of the release at this position in the pack.
    pub fn default_of(graph: &'a Graph, release: usize) -> Self {
        Self::new(graph, graph.older.as_ref().filter(|_| release > 0), release, release)
    }

    /// Its explicit-version members.
    pub fn explicit_of(graph: &'a Graph, release: usize, release_count: usize) -> Self {
        Self::new(graph, graph.explicit.as_ref(), release, release_count + release)
    }

    /// Without an index they are the member list at `position`, and none if there is no such list.
    fn new(graph: &'a Graph, index: Option<&'a MemberIndex>, release: usize, position: usize) -> Self {
        let listed = || Stored::Listed(graph.tables.member_lists.get(position).map_or(&[], |&list| graph.list(list)));
        Self { graph, stored: index.map_or_else(listed, |index| Stored::Indexed { index, release }) }
    }

    /// Those whose name passes the test. The others are not decoded.
    pub fn filtered(self, is_wanted: impl Fn(&str) -> bool, unpack: UnpackGroup) -> Result<Vec<Member<'a>>> {
        let graph = self.graph;
        match self.stored {
            Stored::Listed(ids) => {
                let mut members: Vec<_> =
                    ids.iter().map(|&id| Member::new(graph, &graph.tables.members[id as usize])).collect();
                members.retain(|member| is_wanted(member.name()));
                Ok(members)
            }
            Stored::Indexed { index, release } => {
                let mut members = Vec::new();
                for namesakes in index.namesakes.iter().filter(|namesakes| is_wanted(graph.name(namesakes.name))) {
                    members.extend(indexed(graph, index, namesakes, release, unpack)?);
                }
                Ok(members)
            }
        }
    }

    /// Those of one name, found without reading the others.
    pub fn named(self, name: &str, unpack: UnpackGroup) -> Result<impl Iterator<Item = Member<'a>> + use<'a>> {
        let graph = self.graph;
        Ok(match self.stored {
            Stored::Listed(ids) => {
                let record = |&id: &u32| &graph.tables.members[id as usize];
                let rest = &ids[ids.partition_point(|id| graph.name(record(id).name) < name)..];
                let found = rest.first().map(|id| record(id).name).filter(|&first| graph.name(first) == name);
                let records = rest.iter().map(record).take_while(move |record| Some(record.name) == found);
                Either::Left(records.map(|record| Member::new(graph, record)))
            }
            Stored::Indexed { index, release } => {
                let namesakes = index.find(name, &graph.tables.names);
                let members = namesakes.map(|namesakes| indexed(graph, index, namesakes, release, unpack));
                Either::Right(members.transpose()?.into_iter().flatten())
            }
        })
    }
}

fn indexed<'a>(
    mut graph: &'a Graph,
    mut index: &'a MemberIndex,
    mut namesakes: &'a Namesakes,
    release: usize,
    unpack: UnpackGroup,
) -> Result<impl Iterator<Item = Member<'a>> + use<'a>> {
    if let Some(number) = namesakes.group.map(usize::from) {
        graph = graph.group(number, || unpack(number))?;
        index = graph.explicit.as_ref().expect("a group has an index");
        namesakes = index.find(graph.name(namesakes.name), &graph.tables.names).context(INCONSISTENT)?;
    }
    Ok(index.records(namesakes, release)?.map(move |record| Member::new(graph, record)))
}
