//! Compares two releases, one namespace at a time and in parallel.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use foldhash::HashSet;
use itertools::{EitherOrBoth, Itertools};
use rayon::prelude::*;

use super::comparer::Comparer;
use super::report::{Diff, Entry, ModuleDiff, NamespaceDiff};
use super::{Change, Options, Rule};
use crate::arm::Dialect;
use crate::lineage::Moves;
use crate::schema::{ApiVersion, Kind, Member, Token, Version};
use crate::store::{Release, Store};

/// Earlier releases do not say which API versions they offer besides the default.
const FIRST_TO_LIST_API_VERSIONS: Version = Version::new(2, 14, 0);

/// Which members to compare. A move counts if either of its ends is in scope.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Scope {
    All,
    /// In any letter case.
    Namespace(String),
    /// One explicit-version module, unfolded.
    Module(String, ApiVersion),
    /// Tokens of either release.
    Members(BTreeSet<Token>),
}

impl Scope {
    pub fn member(token: Token) -> Self {
        Self::Members([token].into())
    }

    fn touches(&self, namespace: &str) -> bool {
        match self {
            Self::All => true,
            Self::Namespace(name) | Self::Module(name, _) => name.eq_ignore_ascii_case(namespace),
            Self::Members(tokens) => tokens.iter().any(|token| token.namespace == namespace),
        }
    }

    fn includes(&self, member: Member) -> bool {
        match self {
            Self::All | Self::Namespace(_) => self.touches(member.namespace()),
            Self::Module(_, version) => self.touches(member.namespace()) && member.explicit_version() == Some(*version),
            Self::Members(tokens) => tokens.contains(&member.token()),
        }
    }

    fn has_explicit_members(&self) -> bool {
        !matches!(self, Self::Members(tokens) if tokens.iter().all(|token| token.version.is_none()))
    }
}

impl<'a> Diff<'a> {
    /// `old` may be the later release. The others in the store show what moved more than once.
    pub fn of_releases(
        store: &'a Store,
        old: &'a Release,
        new: &'a Release,
        scope: &Scope,
        options: Options,
    ) -> Result<Self> {
        let lists_versions =
            |release: &Release| release.id().version().is_none_or(|version| version >= FIRST_TO_LIST_API_VERSIONS);
        let job = Job {
            old,
            new,
            forward: Moves::between(store, old, new),
            back: Moves::between(store, new, old),
            scope,
            options: Options { docs: options.docs && old.has_descriptions() && new.has_descriptions(), ..options },
            knows_api_versions: lists_versions(old) && lists_versions(new),
        };
        let names = old.namespaces()?.into_iter().chain(new.namespaces()?).filter(|name| scope.touches(name));
        let names = names.sorted().dedup().collect_vec();
        // Namespaces differ a thousandfold in size, so each is a task of its own.
        let mut parts: Vec<Part> =
            names.par_iter().with_max_len(1).map(|name| job.part(name)).collect::<Result<_>>()?;
        parts.extend(job.sources_outside(&parts)?);

        parts.par_iter_mut().with_max_len(1).try_for_each(|part| job.follow(part))?;
        let entries = parts.iter().flat_map(|part| &part.diff.entries);
        let claimed: HashSet<Token> = entries.filter_map(|entry| entry.to.clone()).collect();
        let namespaces = parts.into_par_iter().map(|Part { mut diff, arrived, .. }| {
            let added = arrived.into_iter().filter(|member| !claimed.contains(&member.token()));
            diff.entries.extend(added.map(only_in_new));
            diff.tidy();
            diff
        });
        let mut diff = Diff {
            old: old.to_string(),
            new: new.to_string(),
            dialect: Dialect::Pulumi,
            is_breaking_only: false,
            options: job.options,
            namespaces: namespaces.collect(),
        };
        diff.tidy();
        Ok(diff)
    }
}

struct Job<'a, 's> {
    old: &'a Release,
    new: &'a Release,
    forward: Moves<'a>,
    back: Moves<'a>,
    scope: &'s Scope,
    options: Options,
    knows_api_versions: bool,
}

/// A namespace whose moves are still to be worked out.
struct Part<'a> {
    diff: NamespaceDiff<'a>,
    gone: Vec<Member<'a>>,
    arrived: Vec<Member<'a>>,
}

/// Both lists are sorted by name and then API version.
fn join<'a>(old: Vec<Member<'a>>, new: Vec<Member<'a>>) -> impl Iterator<Item = EitherOrBoth<Member<'a>>> {
    old.into_iter().merge_join_by(new, |old, new| {
        old.name().cmp(new.name()).then_with(|| old.explicit_version().cmp(&new.explicit_version()))
    })
}

impl<'a> Job<'a, '_> {
    fn part(&self, name: &str) -> Result<Part<'a>> {
        let mut comparer = Comparer::default();
        let mut diff = NamespaceDiff { name: name.to_owned(), entries: Vec::new(), modules: Vec::new() };
        if self.scope.has_explicit_members() {
            let pairs = join(self.old.explicit_members(name)?, self.new.explicit_members(name)?);
            let in_scope = pairs.filter(|pair| self.scope.includes(pair.into_left()));
            diff.entries.extend(in_scope.filter_map(|pair| match pair {
                EitherOrBoth::Both(old, new) => self.entry(&mut comparer, old, new),
                EitherOrBoth::Left(old) => Some(only_in_old(old)),
                EitherOrBoth::Right(new) => Some(only_in_new(new)),
            }));
        }
        if matches!(self.scope, Scope::All | Scope::Namespace(_)) {
            let mut modules = BTreeMap::<ApiVersion, Vec<Entry>>::new();
            for (version, entry) in
                std::mem::take(&mut diff.entries).into_iter().filter_map(|entry| Some((entry.token.version?, entry)))
            {
                modules.entry(version).or_default().push(entry);
            }
            modules.values_mut().for_each(Vec::shrink_to_fit);
            diff.modules = modules.into_iter().map(|(version, entries)| ModuleDiff { version, entries }).collect();
        }
        let (mut gone, mut arrived) = (Vec::new(), Vec::new());
        for pair in join(self.old.members(name)?, self.new.members(name)?) {
            match pair {
                // The token may name another Azure resource by now.
                EitherOrBoth::Both(old, new) if old != new && self.forward.counterparts(old)? != [new] => {
                    gone.push(old);
                    arrived.extend(self.scope.includes(new).then_some(new));
                }
                EitherOrBoth::Both(old, new) if self.scope.includes(old) => {
                    diff.entries.extend(self.entry(&mut comparer, old, new));
                }
                EitherOrBoth::Left(old) => gone.push(old),
                EitherOrBoth::Right(new) if self.scope.includes(new) => arrived.push(new),
                _ => {}
            }
        }
        Ok(Part { diff, gone, arrived })
    }

    /// The namespaces out of scope from which members moved in.
    fn sources_outside(&self, parts: &[Part<'a>]) -> Result<Vec<Part<'a>>> {
        let mut names = BTreeSet::new();
        for &member in parts.iter().flat_map(|part| &part.arrived).filter(|_| *self.scope != Scope::All) {
            names.extend(self.back.counterparts(member)?.into_iter().map(Member::namespace));
        }
        names.into_iter().filter(|name| !self.scope.touches(name)).map(|name| self.part(name)).collect()
    }

    fn follow(&self, part: &mut Part<'a>) -> Result<()> {
        let mut comparer = Comparer::default();
        for &old in &part.gone {
            let successors = self.forward.counterparts(old)?;
            if successors.is_empty() && self.scope.includes(old) {
                part.diff.entries.push(only_in_old(old));
            }
            for new in successors.into_iter().filter(|&new| self.scope.includes(old) || self.scope.includes(new)) {
                let rule = if old.kind() == Kind::Resource { Rule::ResourceMoved } else { Rule::FunctionMoved };
                let mut changes = vec![Change::new(rule, None, None, None)];
                changes.append(&mut self.changes(&mut comparer, old, new));
                part.diff.entries.push(Entry { to: Some(new.token()), new: Some(new), ..Entry::of(old, changes) });
            }
        }
        Ok(())
    }

    fn changes(&self, comparer: &mut Comparer<'a>, old: Member<'a>, new: Member<'a>) -> Vec<Change> {
        let mut changes = comparer.members(old, new, self.options);
        if !self.knows_api_versions {
            changes.retain(|change| !matches!(change.rule, Rule::ApiVersionAdded | Rule::ApiVersionRemoved));
        }
        changes
    }

    fn entry(&self, comparer: &mut Comparer<'a>, old: Member<'a>, new: Member<'a>) -> Option<Entry<'a>> {
        let changes = self.changes(comparer, old, new);
        (!changes.is_empty()).then(|| Entry { new: Some(new), ..Entry::of(old, changes) })
    }
}

fn only_in_old(member: Member) -> Entry {
    let rule = if member.kind() == Kind::Resource { Rule::ResourceRemoved } else { Rule::FunctionRemoved };
    Entry::of(member, vec![Change::new(rule, None, None, None)])
}

fn only_in_new(member: Member) -> Entry {
    let rule = if member.kind() == Kind::Resource { Rule::ResourceAdded } else { Rule::FunctionAdded };
    Entry { old: None, new: Some(member), ..Entry::of(member, vec![Change::new(rule, None, None, None)]) }
}
