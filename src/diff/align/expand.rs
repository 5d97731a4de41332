//! Grows the aligned tree, one level at a time.

use foldhash::HashSet;
use itertools::{EitherOrBoth, Itertools};

use super::{Alignment, Row, RowKind, Slot, Status};
use crate::diff::{Change, CompareRules, Effect, Rule, pair_variants, paths};
use crate::schema::tree::{self, Node};
use crate::schema::{Type, Variant, join_path};

impl<'a> Alignment<'a> {
    /// `row.changes` comes with those that the parent's type knows of.
    pub(super) fn add(
        &mut self,
        mut row: Row<'a>,
        parent: Option<usize>,
        types: (Option<Type<'a>>, Option<Type<'a>>),
        rules: Option<CompareRules>,
    ) -> usize {
        let both = types.0.zip(types.1).zip(rules);
        let pair = both.and_then(|((old, new), rules)| self.comparer.compare(old, new, rules));
        if let Some(pair) = pair.map(|pair| &self.comparer[pair]) {
            // An added or removed variant has a row of its own.
            let is_own = |change: &&Change| !matches!(change.rule, Rule::VariantAdded | Rule::VariantRemoved);
            // The parent's type already knows of a nameless enum's values.
            let is_new = |change: &&Change| {
                row.changes.iter().all(|it| (it.rule, &it.old, &it.new) != (change.rule, &change.old, &change.new))
            };
            let own: Vec<_> = pair.changes_to("").iter().filter(is_own).filter(is_new).cloned().collect();
            row.changes.extend(own);
            row.breaks = pair.breaks();
        }
        row.changes.iter_mut().for_each(|change| change.path.clone_from(&row.path));
        row.breaks |= row.changes.iter().any(|change| change.breaking);
        row.status = match types {
            (None, _) => Status::Added,
            (_, None) => Status::Removed,
            _ if row.changes.iter().any(|change| change.effect() != Effect::Informational) => Status::Changed,
            _ if pair.is_some() => Status::ChangedInside,
            _ => Status::Unchanged,
        };
        row.has_children = row.kind == RowKind::Heading || row.old.iter().chain(&row.new).any(Node::has_children);
        self.slots.push(Slot {
            row,
            parent,
            types,
            rules,
            pair,
            children: None,
            is_essential: false,
            is_revealed: false,
        });
        self.slots.len() - 1
    }

    pub(super) fn expand(&mut self, slot: usize) {
        if self.slots[slot].children.is_some() {
            return;
        }
        let Slot { types, rules, pair, .. } = self.slots[slot];
        let (pairs, only_variant) = paired_children(types.0, types.1);
        // Where an object is one choice among scalars, its properties belong to the variant's pair.
        let pair = match only_variant.zip(rules) {
            Some(((old, new), rules)) => self.comparer.compare(old, new, rules),
            None => pair,
        };
        let add = |(old, new): (Option<Node<'a>>, Option<Node<'a>>)| {
            let parent = &self.slots[slot].row;
            let mut row = Row { old, new, path: parent.path.clone(), ..Row::blank(parent.side, parent.depth + 1) };
            let known = |name| pair.map_or(&[][..], |pair| self.comparer[pair].changes_to(name));
            match new.or(old) {
                Some(Node::Property(property)) => {
                    row.path = join_path(&parent.path, property.name());
                    row.changes = known(property.name()).to_vec();
                }
                Some(Node::Variant(variant)) if old.is_none() || new.is_none() => {
                    let (rule, label) =
                        (if old.is_none() { Rule::VariantAdded } else { Rule::VariantRemoved }, variant.label());
                    let is_its = |change: &&Change| {
                        change.rule == rule && change.old.iter().chain(&change.new).any(|it| it.as_str() == label)
                    };
                    row.changes = known("").iter().filter(is_its).take(1).cloned().collect();
                }
                _ => {}
            }
            self.add(row, Some(slot), (old.map(|node| node.ty()), new.map(|node| node.ty())), rules)
        };
        let children = pairs.into_iter().map(add).collect();
        self.slots[slot].children = Some(children);
    }

    /// Opens the way to the first row that shows each change of one side.
    pub(super) fn open_changes(&mut self, heading: usize) {
        self.expand(heading);
        let Some(root) = self.slots[heading].pair else { return };
        let reported = paths::changes(&self.comparer, root);
        let mut is_shown = vec![false; reported.len()];
        let leads_on = |path: &str| {
            let first = reported.partition_point(|change| change.path.as_str() < path);
            reported.get(first).is_some_and(|change| change.path.starts_with(path))
        };
        let (mut pending, mut entered) = (vec![heading], HashSet::default());
        while let Some(slot) = pending.pop() {
            let mut is_first = false;
            for change in &mut self.slots[slot].row.changes {
                if let Ok(position) = reported.binary_search_by(|other| other.identity().cmp(&change.identity()))
                    && !std::mem::replace(&mut is_shown[position], true)
                {
                    (*change, is_first) = (reported[position].clone(), true);
                }
            }
            let mut next = is_first.then_some(slot);
            while let Some(at) = next {
                self.slots[at].row.is_open |= at != slot;
                self.slots[at].is_essential = true;
                next = self.slots[at].parent;
            }
            let Slot { row, pair, .. } = &self.slots[slot];
            if pair.is_some() && leads_on(&row.path) && entered.insert((*pair, row.path.clone())) {
                self.expand(slot);
                pending.extend(self.slots[slot].children.iter().flatten().rev());
            }
        }
    }
}

type NodePair<'a> = (Option<Node<'a>>, Option<Node<'a>>);

/// Properties by name or else variants, and the two objects if the rows are properties of both.
fn paired_children<'a>(
    old: Option<Type<'a>>,
    new: Option<Type<'a>>,
) -> (Vec<NodePair<'a>>, Option<(Type<'a>, Type<'a>)>) {
    let [old, new] = [old, new].map(|ty| ty.filter(|ty| !ty.objects().is_empty()));
    let (Some(old), Some(new)) = (old, new) else {
        let [old, new] = [old, new].map(|ty| ty.into_iter().flat_map(tree::children).map(Some));
        return (old.map(|node| (node, None)).chain(new.map(|node| (None, node))).collect(), None);
    };
    match pair_variants(old, new)[..] {
        [(Some(Variant { object: old, .. }), Some(Variant { object: new, .. }))] => {
            let pairs = old.properties().merge_join_by(new.properties(), |old, new| old.name().cmp(new.name()));
            let pairs = pairs.map(|pair| EitherOrBoth::left_and_right(pair.map_any(Node::Property, Node::Property)));
            (pairs.collect(), Some((old.ty(), new.ty())))
        }
        ref variants => {
            (variants.iter().map(|(old, new)| (old.map(Node::Variant), new.map(Node::Variant))).collect(), None)
        }
    }
}
