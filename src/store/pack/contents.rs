//! What goes into a pack. It is gathered one namespace at a time, so that copying from other
//! packs holds no more than that in memory.

use std::collections::BTreeMap;

use anyhow::Result;
use foldhash::HashMap;

use super::Pack;
use crate::schema::{Graph, Member, ReleaseInfo, Schema};

/// Where to take members from.
#[derive(Clone, Copy)]
pub enum Members<'a> {
    Graphs(&'a [Graph]),
    /// A release, by its position in a pack.
    Stored(&'a Pack, usize),
}

impl Members<'_> {
    pub const NONE: Self = Self::Graphs(&[]);

    pub fn has_explicit(self) -> bool {
        match self {
            Self::Graphs(graphs) => graphs.iter().flat_map(Graph::members).any(is_explicit),
            Self::Stored(pack, position) => pack.has_explicit(position),
        }
    }
}

fn is_explicit(member: Member) -> bool {
    member.explicit_version().is_some()
}

/// One release to write.
pub struct Contents<'a> {
    pub info: ReleaseInfo,
    pub default: Members<'a>,
    pub explicit: Members<'a>,
}

impl<'a> From<&'a Schema> for Contents<'a> {
    fn from(schema: &'a Schema) -> Self {
        let members = Members::Graphs(&schema.graphs);
        Self { info: schema.info.clone(), default: members, explicit: members }
    }
}

impl<'a> Contents<'a> {
    pub fn stored(pack: &'a Pack, position: usize) -> Self {
        let members = Members::Stored(pack, position);
        Self { info: pack.info(position).clone(), default: members, explicit: members }
    }

    /// Damage that was met while reading descriptions to copy.
    pub(super) fn late_problem(&self) -> Option<&'a str> {
        [self.default, self.explicit].into_iter().find_map(|members| match members {
            Members::Graphs(_) => None,
            Members::Stored(pack, _) => pack.late_problem(),
        })
    }
}

/// One release's members in one namespace, by name and then API version.
#[derive(Clone, Default)]
pub(super) struct Rosters<'a> {
    pub default: Vec<Member<'a>>,
    pub explicit: Vec<Member<'a>>,
}

struct Share<'a> {
    release: usize,
    explicit: bool,
    members: Members<'a>,
}

pub(super) struct Namespace<'a> {
    /// As the first release that has it spells it.
    pub name: &'a str,
    shares: Vec<Share<'a>>,
}

/// Sorted without regard to letter case.
pub(super) fn by_namespace<'a>(releases: &[Contents<'a>]) -> Vec<Namespace<'a>> {
    let mut namespaces = BTreeMap::new();
    for (release, contents) in releases.iter().enumerate() {
        // Explicit members first: their tier includes the others, so a pack is decoded once.
        for (explicit, members) in [(true, contents.explicit), (false, contents.default)] {
            let mut add = |name: &'a str, members| {
                let namespace = namespaces
                    .entry(name.to_ascii_lowercase())
                    .or_insert_with(|| Namespace { name, shares: Vec::new() });
                namespace.shares.push(Share { release, explicit, members });
            };
            match members {
                Members::Graphs(graphs) => {
                    graphs.chunks(1).for_each(|one| add(one[0].namespace(), Members::Graphs(one)))
                }
                Members::Stored(pack, position) => pack.namespaces(position).for_each(|name| add(name, members)),
            }
        }
    }
    namespaces.into_values().collect()
}

impl Namespace<'_> {
    /// Calls `work` with each release's members, and then frees what it decoded for them.
    pub fn with_rosters<T>(&self, release_count: usize, work: impl FnOnce(&[Rosters]) -> Result<T>) -> Result<T> {
        let mut detached: HashMap<*const Pack, Pack> = HashMap::default();
        for share in &self.shares {
            if let Members::Stored(pack, _) = share.members {
                detached.entry(pack).or_insert_with(|| pack.detached());
            }
        }
        let mut rosters = vec![Rosters::default(); release_count];
        for &Share { release, explicit, members } in &self.shares {
            let roster = if explicit { &mut rosters[release].explicit } else { &mut rosters[release].default };
            match members {
                Members::Graphs(graphs) => {
                    roster.extend(graphs.iter().flat_map(Graph::members).filter(|&it| is_explicit(it) == explicit));
                }
                Members::Stored(pack, position) => {
                    roster.extend(detached[&std::ptr::from_ref(pack)].members(position, self.name, explicit)?);
                }
            }
            roster.sort_by_cached_key(|member| (member.name(), member.explicit_version()));
            roster.dedup_by_key(|member| (member.name(), member.explicit_version()));
        }
        work(&rosters)
    }
}
