//! Follows a resource or function from one release to another, across any number of moves.

use std::iter;
use std::sync::OnceLock;

use anyhow::Result;
use foldhash::HashSet;
use itertools::Itertools;

use super::upgrade::{RuledOut, Upgrade, names, resources_followed};
use crate::schema::{Member, Token};
use crate::store::{Name, Release, Store};

/// The way from one release to another, forward or back. It answers for any number of members.
pub struct Moves<'a> {
    /// From the first release to the last, in the order of travel.
    releases: Vec<&'a Release>,
    /// The oldest of them of each major version.
    major_starts: Vec<&'a Release>,
    /// The namespace and name at either end of each alias that only a release in between has.
    passing_names: OnceLock<HashSet<(&'a str, &'a str)>>,
}

impl<'a> Moves<'a> {
    pub fn between(store: &'a Store, from: &'a Release, to: &'a Release) -> Self {
        let (start, end) = (from.id().version(), to.id().version());
        let is_between = |release: &&Release| {
            let version = release.id().version();
            start.min(end) < version && version < start.max(end)
        };
        let mut between: Vec<_> = store.releases().iter().filter(is_between).collect();
        if end < start {
            between.reverse();
        }
        Self::through(from, between.into_iter().chain([to]))
    }

    pub(super) fn through(from: &'a Release, onward: impl IntoIterator<Item = &'a Release>) -> Self {
        let releases = iter::once(from).chain(onward).collect_vec();
        let majors = releases.chunk_by(|a, b| a.major() == b.major());
        let major_starts = majors.filter_map(|same| same.iter().copied().min_by_key(|release| release.id().version()));
        Self { major_starts: major_starts.collect(), releases, passing_names: OnceLock::new() }
    }

    /// What a member of the first release is in the last: nothing if it is gone, and several
    /// members where the aliases leave it open.
    pub fn counterparts(&self, member: Member) -> Result<Vec<Member<'a>>> {
        let direct = self.step(member, self.first(), self.last(), &RuledOut::default())?;
        if !direct.is_empty() || self.releases.len() == 2 || !self.may_move_in_between(member)? {
            return Ok(direct);
        }
        self.along(member).last().unwrap_or(Ok(direct))
    }

    /// The resources of the last release that take over a token which the first release lacks too.
    pub fn claimants(&self, token: &Token) -> Result<Vec<Member<'a>>> {
        self.upgrade(self.first(), self.last()).token_successors(token, None)
    }

    /// What a member of the first release is in each of the others.
    ///
    /// With `a:Thing`, `b:Thing` and `c:Thing` in three releases, the last may list only `b:Thing`
    /// as an alias. So where the first release leads nowhere, the member is followed from wherever
    /// it was last seen.
    pub(super) fn along<'m>(&self, member: Member<'m>) -> impl Iterator<Item = Result<Vec<Member<'a>>>> {
        let mut last_seen: Option<(Member<'a>, &'a Release)> = None;
        let ruled_out = RuledOut::default();
        self.releases[1..].iter().map(move |&next| {
            let mut found = Vec::new();
            if let Some((seen, _)) = last_seen {
                // Most releases leave a member as it is, which needs no search.
                found.extend(next.namesake_of(seen)?.filter(|same| *same == seen));
            }
            if found.is_empty() {
                found = self.step(member, self.first(), next, &ruled_out)?;
            }
            if let Some((seen, release)) = last_seen.filter(|_| found.is_empty()) {
                found = self.step(seen, release, next, &ruled_out)?;
            }
            if let [only] = found[..] {
                last_seen = Some((only, next));
            }
            Ok(found)
        })
    }

    /// Whether the releases in between know of an alias that could lead the member further. Most
    /// members that are gone have none, and following each through every release would be slow.
    fn may_move_in_between(&self, member: Member) -> Result<bool> {
        let passing = self.passing_names.get_or_init(|| {
            let aliases = |name: Name<'a>| name.other_names().map(move |other| [(name.namespace, name.name), other]);
            let later = std::cmp::max_by_key(self.first(), self.last(), |end| end.id().version());
            let lasting: HashSet<_> = later.names().into_iter().flatten().flat_map(aliases).collect();
            let between = self.releases[1..self.releases.len() - 1].iter().copied();
            let neighbours = iter::once(later).chain(between).tuple_windows();
            let arrivals = neighbours.flat_map(|(previous, next)| next.names_beyond(previous).into_iter().flatten());
            arrivals.flat_map(aliases).filter(|alias| !lasting.contains(alias)).flatten().collect()
        });
        let resources = resources_followed(member, self.first())?;
        Ok(resources.into_iter().flat_map(names).any(|name| passing.contains(&name)))
    }

    fn step(
        &self,
        member: Member,
        from: &'a Release,
        to: &'a Release,
        ruled_out: &RuledOut<'a>,
    ) -> Result<Vec<Member<'a>>> {
        if from.id().version() <= to.id().version() {
            self.upgrade(from, to).successors(member)
        } else {
            self.upgrade(to, from).predecessors(member, ruled_out)
        }
    }

    fn upgrade(&self, old: &'a Release, new: &'a Release) -> Upgrade<'a> {
        let is_skipped = |start: &&Release| old.major() < start.major() && start.major() < new.major();
        Upgrade { old, new, skipped: self.major_starts.iter().copied().find(is_skipped) }
    }

    fn first(&self) -> &'a Release {
        self.releases[0]
    }

    fn last(&self) -> &'a Release {
        self.releases[self.releases.len() - 1]
    }
}
