//! What goes into a pack. It is gathered one namespace at a time, so that copying from other
//! packs holds no more than that in memory.

use std::collections::BTreeMap;

use anyhow::Result;
use foldhash::HashMap;

use super::{Pack, Packed};
use crate::schema::{ApiVersion, Dialect, Graph, Member, ReleaseInfo, Schema};

/// Where to take members from.
#[derive(Clone, Copy)]
pub enum Members<'a> {
    Graphs(&'a [Graph]),
    Packed(Packed<'a>),
}

impl Members<'_> {
    pub const NONE: Self = Self::Graphs(&[]);
}

/// Whether a member is of an explicit-version module.
pub fn is_explicit(member: Member) -> bool {
    member.explicit_version().is_some()
}

/// One release to write.
pub struct Contents<'a> {
    pub info: ReleaseInfo,
    pub default: Members<'a>,
    pub explicit: Members<'a>,
    /// Another copy of the release, which gives the members, descriptions and flags that these lack.
    pub fallback: Option<Packed<'a>>,
}

impl<'a> From<&'a Schema> for Contents<'a> {
    fn from(schema: &'a Schema) -> Self {
        let members = Members::Graphs(&schema.graphs);
        Self { info: schema.info.clone(), default: members, explicit: members, fallback: None }
    }
}

impl<'a> From<Packed<'a>> for Contents<'a> {
    fn from(release: Packed<'a>) -> Self {
        let members = Members::Packed(release);
        Self { info: release.info().clone(), default: members, explicit: members, fallback: None }
    }
}

impl<'a> Contents<'a> {
    fn sources(&self) -> impl Iterator<Item = (Slot, Members<'a>)> {
        let fallback = self.fallback.map_or(Members::NONE, Members::Packed);
        let own = [(Slot::Explicit, self.explicit), (Slot::Default, self.default)];
        own.into_iter().chain([(Slot::FallbackExplicit, fallback), (Slot::FallbackDefault, fallback)])
    }

    /// Damage that was met while reading descriptions to copy.
    pub(super) fn late_problem(&self) -> Option<&'a str> {
        self.sources().find_map(|(_, members)| match members {
            Members::Graphs(_) => None,
            Members::Packed(release) => release.pack.late_problem(),
        })
    }
}

/// Which of a release's lists some members belong to.
#[derive(Clone, Copy)]
enum Slot {
    Default,
    Explicit,
    FallbackDefault,
    FallbackExplicit,
}

/// One member to write.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Listed<'a> {
    pub member: Member<'a>,
    /// The member's own name, unless two catalogs spell it in different letter cases.
    pub name: &'a str,
    /// The same member in [`Contents::fallback`].
    pub fallback: Option<Member<'a>>,
}

/// One release's members in one namespace, by name and then API version.
pub(super) struct MemberLists<'a> {
    pub default: Vec<Listed<'a>>,
    pub explicit: Vec<Listed<'a>>,
}

pub(super) struct Namespace<'a> {
    /// As the first release that has it spells it.
    pub name: &'a str,
    /// Each with its release's position.
    sources: Vec<(usize, Slot, Members<'a>)>,
}

/// Sorted without regard to letter case.
pub(super) fn by_namespace<'a>(releases: &[Contents<'a>]) -> Vec<Namespace<'a>> {
    let mut namespaces = BTreeMap::new();
    for (position, contents) in releases.iter().enumerate() {
        for (slot, members) in contents.sources() {
            let mut add = |name: &'a str, members| {
                let new = || Namespace { name, sources: Vec::new() };
                namespaces.entry(name.to_ascii_lowercase()).or_insert_with(new).sources.push((position, slot, members));
            };
            match members {
                Members::Graphs(graphs) => {
                    graphs.chunks(1).for_each(|one| add(one[0].namespace(), Members::Graphs(one)))
                }
                Members::Packed(release) => release.namespaces().for_each(|name| add(name, members)),
            }
        }
    }
    namespaces.into_values().collect()
}

impl Namespace<'_> {
    /// Calls `work` with each release's members, and then frees what it decoded for them.
    pub fn with_member_lists<T>(
        &self,
        releases: &[Contents],
        work: impl FnOnce(&[MemberLists]) -> Result<T>,
    ) -> Result<T> {
        let mut detached: HashMap<*const Pack, Pack> = HashMap::default();
        for (.., members) in &self.sources {
            if let Members::Packed(release) = members {
                detached.entry(release.pack).or_insert_with(|| release.pack.detached());
            }
        }
        let mut found: Vec<[Vec<Member>; 4]> = vec![Default::default(); releases.len()];
        for &(position, slot, members) in &self.sources {
            let list = &mut found[position][slot as usize];
            let explicit = matches!(slot, Slot::Explicit | Slot::FallbackExplicit);
            match members {
                Members::Graphs(graphs) => {
                    let members = graphs.iter().flat_map(Graph::members);
                    list.extend(members.filter(|&member| is_explicit(member) == explicit));
                }
                Members::Packed(release) => {
                    let release = detached[&std::ptr::from_ref(release.pack)].release(release.position);
                    list.extend(release.members(self.name, explicit)?);
                }
            }
        }
        let lists = found.iter().zip(releases).map(|(found, contents)| pair_up(found, contents.info.id.dialect()));
        work(&lists.collect::<Vec<_>>())
    }
}

/// Pairs each member with its fallback, and adds those that only the fallback has.
fn pair_up<'a>(found: &[Vec<Member<'a>>; 4], dialect: Dialect) -> MemberLists<'a> {
    let [default, explicit, fallback_default, fallback_explicit] = found;
    let mut spellings = HashMap::default();
    if dialect == Dialect::Arm {
        spellings.extend(default.iter().map(|member| (member.name().to_ascii_lowercase(), member.name())));
    }
    let list = |own: &[Member<'a>], fallbacks: &[Member<'a>]| {
        let mut listed: BTreeMap<(&str, Option<ApiVersion>), Listed> = BTreeMap::new();
        for &member in own {
            let name = member.name();
            listed.entry((name, member.explicit_version())).or_insert(Listed { member, name, fallback: None });
        }
        for &member in fallbacks {
            let name = spellings.get(&member.name().to_ascii_lowercase()).copied().unwrap_or(member.name());
            let alone = Listed { member, name, fallback: None };
            let pair = listed.entry((name, member.explicit_version())).or_insert(alone);
            // A catalog type defaults to its newest stable version, whichever copy has that.
            let rank = |member: Member| member.api_version().map(|version| (version.is_stable(), version));
            if dialect == Dialect::Arm && rank(member) > rank(pair.member) {
                *pair = Listed { fallback: Some(pair.member), ..alone };
            } else if pair.member != member && pair.member.kind() == member.kind() {
                pair.fallback = Some(member);
            }
        }
        listed.into_values().collect()
    };
    MemberLists { default: list(default, fallback_default), explicit: list(explicit, fallback_explicit) }
}
