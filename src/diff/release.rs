//! Compares two releases, one namespace at a time and in parallel.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::slice;
use std::sync::{Arc, LazyLock};

use anyhow::Result;
use foldhash::HashSet;
use itertools::{EitherOrBoth, Itertools, chain};
use rayon::prelude::*;

use super::comparer::Comparer;
use super::report::{Diff, Entry, ModuleDiff, NamespaceDiff};
use super::{Change, Detail, Options, Rule, api_version_change};
use crate::arm::Dialect;
use crate::lineage::{Moves, may_be_another};
use crate::schema::{ApiVersion, Member, Token, Version};
use crate::store::{Release, Store};

/// Earlier releases do not say which API versions they offer besides the default.
const FIRST_TO_LIST_API_VERSIONS: Version = Version::new(2, 14, 0);

/// The addition, the removal and the move: of a resource, then of a function.
static WHOLE_MEMBER_CHANGES: LazyLock<[[Change; 3]; 2]> = LazyLock::new(|| {
    use Rule::*;
    [[ResourceAdded, ResourceRemoved, ResourceMoved], [FunctionAdded, FunctionRemoved, FunctionMoved]]
        .map(|rules| rules.map(|rule| Change::new(rule, None, None, None)))
});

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
    /// As `Members`, for what a program uses: an explicit-version member that is gone has moved
    /// to whatever takes its place, as it has in a check.
    InUse(BTreeSet<Token>),
    /// Whatever is in any of these.
    Several(Vec<Scope>),
}

impl Scope {
    pub fn member(token: Token) -> Self {
        Self::Members([token].into())
    }

    /// Whether it has nothing but tokens, each of which passes the test.
    pub fn has_only_tokens(&self, test: &impl Fn(&Token) -> bool) -> bool {
        match self {
            Self::All | Self::Namespace(_) | Self::Module(..) => false,
            Self::Members(tokens) | Self::InUse(tokens) => tokens.iter().all(test),
            Self::Several(scopes) => scopes.iter().all(|scope| scope.has_only_tokens(test)),
        }
    }

    fn touches(&self, namespace: &str) -> bool {
        match self {
            Self::All => true,
            Self::Namespace(name) | Self::Module(name, _) => name.eq_ignore_ascii_case(namespace),
            Self::Members(tokens) | Self::InUse(tokens) => tokens.iter().any(|token| token.namespace == namespace),
            Self::Several(scopes) => scopes.iter().any(|scope| scope.touches(namespace)),
        }
    }

    fn includes(&self, member: Member) -> bool {
        match self {
            Self::All | Self::Namespace(_) => self.touches(member.namespace()),
            Self::Module(_, version) => self.touches(member.namespace()) && member.explicit_version() == Some(*version),
            Self::Members(tokens) | Self::InUse(tokens) => tokens.contains(&member.token()),
            Self::Several(scopes) => scopes.iter().any(|scope| scope.includes(member)),
        }
    }

    /// Whether an explicit-version member was asked for by name, rather than with its namespace.
    fn unfolds(&self, member: Member) -> bool {
        match self {
            Self::All | Self::Namespace(_) => false,
            Self::Several(scopes) => scopes.iter().any(|scope| scope.unfolds(member)),
            _ => self.includes(member),
        }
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
        Ok(Self::without_guesses(store, old, new, scope, options)?.with_guesses())
    }

    /// As [`Self::of_releases`], before [`Self::with_guesses`].
    pub fn without_guesses(
        store: &'a Store,
        old: &'a Release,
        new: &'a Release,
        scope: &Scope,
        options: Options,
    ) -> Result<Self> {
        let options = Options { docs: options.docs && old.has_descriptions() && new.has_descriptions(), ..options };
        let comparison = Comparison { old, new, moves: Moves::between(store, old, new), scope, options };
        let names = chain(old.namespaces()?, new.namespaces()?);
        let mut namespaces = comparison.namespaces(names.filter(|name| scope.touches(name)).collect())?;
        if *scope != Scope::All {
            // What looks added may have moved in from a namespace out of scope.
            let back = Moves::between(store, new, old);
            let added = namespaces.iter().flat_map(|namespace| &namespace.entries).filter(|entry| entry.old.is_none());
            let mut sources = BTreeSet::new();
            for member in added.filter_map(|entry| entry.new).filter(|member| member.explicit_version().is_none()) {
                sources.extend(back.counterparts(member)?.into_iter().map(Member::namespace));
            }
            sources.retain(|name| !scope.touches(name));
            namespaces.extend(comparison.namespaces(sources)?);
        }
        let entries = namespaces.iter().flat_map(|namespace| &namespace.entries);
        let moved_in: HashSet<Token> = entries.filter_map(|entry| entry.to.as_deref().cloned()).collect();
        for namespace in &mut namespaces {
            namespace.entries.retain(|entry| entry.old.is_some() || !moved_in.contains(&entry.token));
        }
        Ok(Self::new([old, new].map(Release::to_string), Dialect::Pulumi, options, namespaces))
    }
}

/// What all namespaces of one diff have in common.
struct Comparison<'a, 's> {
    old: &'a Release,
    new: &'a Release,
    moves: Moves<'a>,
    scope: &'s Scope,
    options: Options,
}

impl<'a> Comparison<'a, '_> {
    fn namespaces(&self, names: BTreeSet<&str>) -> Result<Vec<NamespaceDiff<'a>>> {
        // Namespaces differ a thousandfold in size, so each is a task of its own.
        Vec::from_iter(names).into_par_iter().with_max_len(1).map(|name| self.namespace(name)).collect()
    }

    fn namespace(&self, name: &str) -> Result<NamespaceDiff<'a>> {
        let mut comparer = Comparer::default();
        let mut entries = Vec::new();
        let mut folded = Vec::new();
        for pair in self.explicit_pairs(name)? {
            let list = if self.scope.unfolds(pair.into_left()) { &mut entries } else { &mut folded };
            list.extend(self.entry(&mut comparer, pair));
        }
        let by_version = folded.into_iter().filter_map(|entry| Some((entry.token.version?, entry))).into_group_map();
        let mut modules = Vec::new();
        for (version, mut entries) in by_version.into_iter().sorted_by_key(|(version, _)| *version) {
            entries.shrink_to_fit();
            modules.push(Arc::new(ModuleDiff { version, entries }));
        }
        let mut pairs = self.default_pairs(name)?;
        pairs.retain(|pair| self.scope.includes(pair.into_left()) || self.scope.includes(pair.into_right()));
        entries.extend(pairs.into_iter().filter_map(|pair| self.entry(&mut comparer, pair)));
        Ok(NamespaceDiff { name: name.to_owned(), entries, modules })
    }

    /// The explicit-version members in scope, each with its namesake or its successors.
    fn explicit_pairs(&self, name: &str) -> Result<Vec<EitherOrBoth<Member<'a>>>> {
        let mut pairs = Vec::new();
        if self.scope.has_only_tokens(&|token| token.version.is_none()) {
            return Ok(pairs);
        }
        let namesakes = join(self.old.explicit_members(name)?, self.new.explicit_members(name)?);
        for pair in namesakes.filter(|pair| self.scope.includes(pair.into_left())) {
            let successors = match (pair, self.scope) {
                (EitherOrBoth::Left(old), Scope::InUse(_)) => self.moves.counterparts(old)?,
                _ => Vec::new(),
            };
            pairs.extend(successors.is_empty().then_some(pair));
            pairs.extend(successors.into_iter().map(|new| EitherOrBoth::Both(pair.into_left(), new)));
        }
        Ok(pairs)
    }

    /// Each old default-version member with what it has become, and each new one that seems added.
    /// Those that are the same in both releases are left out.
    fn default_pairs(&self, name: &str) -> Result<Vec<EitherOrBoth<Member<'a>>>> {
        let mut pairs = Vec::new();
        let namesakes = join(self.old.members(name)?, self.new.members(name)?).map(EitherOrBoth::left_and_right);
        for (old, new) in namesakes.filter(|(old, new)| old != new) {
            // Even a token that is still there may name another Azure resource by now.
            let successors = old.map_or(Ok(Vec::new()), |old| self.moves.counterparts(old))?;
            if let Some(old) = old {
                pairs.extend(successors.is_empty().then_some(EitherOrBoth::Left(old)));
                pairs.extend(successors.iter().map(|&new| EitherOrBoth::Both(old, new)));
            }
            pairs.extend(new.filter(|new| !successors.contains(new)).map(EitherOrBoth::Right));
        }
        Ok(pairs)
    }

    /// `None` if nothing changed.
    fn entry(&self, comparer: &mut Comparer<'a>, pair: EitherOrBoth<Member<'a>>) -> Option<Entry<'a>> {
        let (old, new) = pair.left_and_right();
        if old == new {
            return None;
        }
        let token = pair.into_left().token();
        let to = pair.both().map(|(_, new)| new.token()).filter(|to| *to != token).map(Box::new);
        let [added, removed, moved] = &WHOLE_MEMBER_CHANGES[pair.into_left().kind() as usize];
        let changes: Cow<[Change]> = match pair {
            EitherOrBoth::Left(_) => slice::from_ref(removed).into(),
            EitherOrBoth::Right(_) => slice::from_ref(added).into(),
            EitherOrBoth::Both(old, new) => {
                let moved = to.is_some().then(|| moved.clone());
                let mut changes =
                    chain!(moved, self.api_versions(old, new), comparer.shapes(old, new, self.options)).collect_vec();
                changes.shrink_to_fit();
                changes.into()
            }
        };
        (!changes.is_empty()).then(|| Entry { to, ..Entry::new(token, old, new, changes) })
    }

    /// The changes to the API versions that two members name. An explicit version offers no others.
    fn api_versions(&self, old: Member, new: Member) -> Vec<Change> {
        let mut changes = Vec::from_iter(api_version_change(old, new));
        if [old, new].iter().any(|member| member.explicit_version().is_some() || member.api_version().is_none()) {
            return changes;
        }
        if !changes.is_empty() && may_be_another((self.old, old), (self.new, new)) {
            changes.push(Change::new(Rule::MayBeAnother, None, None, None));
        }
        let lists_versions =
            |release: &Release| release.id().version().is_none_or(|version| version >= FIRST_TO_LIST_API_VERSIONS);
        if lists_versions(self.old) && lists_versions(self.new) {
            let offers = old.api_versions().into_iter().merge_join_by(new.api_versions(), Ord::cmp);
            for offer in offers.filter(|offer| !offer.is_both()) {
                let rule = if offer.is_left() { Rule::ApiVersionRemoved } else { Rule::ApiVersionAdded };
                changes.push(Change::new(rule, None, offer.left().map(Detail::of), offer.right().map(Detail::of)));
            }
        }
        changes
    }
}

/// Both lists are sorted by name and then API version.
fn join<'a>(old: Vec<Member<'a>>, new: Vec<Member<'a>>) -> impl Iterator<Item = EitherOrBoth<Member<'a>>> {
    old.into_iter().merge_join_by(new, |old, new| {
        old.name().cmp(new.name()).then_with(|| old.explicit_version().cmp(&new.explicit_version()))
    })
}
