//! Compares each pair of types once, however many members, paths and cycles lead to it.

use std::ops::Index;

use foldhash::HashMap;

use super::Change;
use super::pair::{CompareRules, ShallowDiff, Step};
use crate::schema::{Type, TypeKey};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct PairId(usize);

/// An old type and the new type in its place.
#[derive(Default)]
pub(crate) struct Pair<'a> {
    /// Each one's path is the name of a property, or empty for the type itself.
    pub changes: Vec<Change>,
    /// The pairs directly inside this one that differ, properties by name.
    pub links: Vec<(Step<'a>, PairId)>,
    /// How many variants the two types have in common.
    pub variant_count: usize,
    differs: bool,
    breaks: bool,
}

impl Pair<'_> {
    /// Whether a change at any depth is breaking.
    pub fn breaks(&self) -> bool {
        self.breaks
    }

    /// The changes to one property, or, for an empty name, to the type itself.
    pub fn changes_to(&self, name: &str) -> &[Change] {
        let first = self.changes.partition_point(|change| &*change.path < name);
        &self.changes[first..self.changes.partition_point(|change| &*change.path <= name)]
    }
}

#[derive(Default)]
pub(crate) struct Comparer<'a> {
    pairs: Vec<Pair<'a>>,
    known: HashMap<(TypeKey, TypeKey, CompareRules), PairId>,
}

impl<'a> Comparer<'a> {
    /// Forgets every pair, and keeps the memory.
    pub fn clear(&mut self) {
        self.pairs.clear();
        self.known.clear();
    }

    /// The pair of what lies inside any arrays and maps, if it differs at any depth.
    pub fn compare(&mut self, old: Type<'a>, new: Type<'a>, rules: CompareRules) -> Option<PairId> {
        let first_new = self.pairs.len();
        let mut pending = Vec::new();
        let root = self.intern(old.innermost(), new.innermost(), rules, &mut pending)?;
        // No recursion, since a chain of types can be any length.
        while let Some((id, old, new)) = pending.pop() {
            let ShallowDiff { changes, deeper, variant_count, .. } = ShallowDiff::compare(old, new, rules);
            let link = |(step, old, new)| Some((step, self.intern(old, new, rules, &mut pending)?));
            let links = deeper.into_iter().filter_map(link).collect();
            let (differs, breaks) = (!changes.is_empty(), changes.iter().any(|change| change.breaking));
            self.pairs[id.0] = Pair { changes, links, variant_count, differs, breaks };
        }
        self.propagate(first_new);
        self[root].differs.then_some(root)
    }

    fn intern(
        &mut self,
        old: Type<'a>,
        new: Type<'a>,
        rules: CompareRules,
        pending: &mut Vec<(PairId, Type<'a>, Type<'a>)>,
    ) -> Option<PairId> {
        (old.key() != new.key()).then(|| {
            *self.known.entry((old.key(), new.key(), rules)).or_insert_with(|| {
                let id = PairId(self.pairs.len());
                self.pairs.push(Pair::default());
                pending.push((id, old, new));
                id
            })
        })
    }

    /// Spreads differences up to every new pair that reaches one, and drops links that lead to none.
    fn propagate(&mut self, first_new: usize) {
        let fresh = first_new..self.pairs.len();
        let mut upward = Vec::with_capacity(self.pairs[fresh.clone()].iter().map(|pair| pair.links.len()).sum());
        for parent in fresh.clone() {
            upward.extend(self.pairs[parent].links.iter().map(|(_, child)| (child.0, parent)));
        }
        upward.sort_unstable();
        let mut pending: Vec<_> = upward.iter().copied().filter(|&(child, _)| self.pairs[child].differs).collect();
        while let Some((child, parent)) = pending.pop() {
            let breaks = self.pairs[child].breaks;
            let pair = &mut self.pairs[parent];
            if !pair.differs || (breaks && !pair.breaks) {
                (pair.differs, pair.breaks) = (true, pair.breaks || breaks);
                let first = upward.partition_point(|&(child, _)| child < parent);
                pending.extend(upward[first..].iter().take_while(|&&(child, _)| child == parent));
            }
        }
        for id in fresh {
            let mut links = std::mem::take(&mut self.pairs[id].links);
            links.retain(|&(_, child)| self[child].differs);
            self.pairs[id].links = links;
        }
    }
}

impl<'a> Index<PairId> for Comparer<'a> {
    type Output = Pair<'a>;

    fn index(&self, id: PairId) -> &Pair<'a> {
        &self.pairs[id.0]
    }
}
