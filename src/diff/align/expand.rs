//! Grows the aligned tree, one level at a time.

use std::ops::Range;

use foldhash::HashSet;
use itertools::{EitherOrBoth, Itertools};

use super::{Alignment, PairedRow, Status};
use crate::diff::{Change, Effect, Rule, pair_variants, paths};
use crate::schema::tree::{self, Node};
use crate::schema::{Type, Variant};

impl<'a> Alignment<'a> {
    /// Compares a row's types. `row.changes` comes with those that the parent's type knows of.
    pub(super) fn add(&mut self, mut row: PairedRow<'a>) {
        let both = row.types[0].zip(row.types[1]).zip(row.rules);
        row.pair = both.and_then(|((old, new), rules)| self.comparer.compare(old, new, rules));
        if let Some(pair) = row.pair.map(|pair| &self.comparer[pair]) {
            // An added or removed variant has a row of its own.
            let is_own = |change: &&Change| !matches!(change.rule, Rule::VariantAdded | Rule::VariantRemoved);
            // The parent's type already knows of a nameless enum's values.
            let is_new = |change: &&Change| {
                row.changes
                    .iter()
                    .all(|known| (known.rule, &known.old, &known.new) != (change.rule, &change.old, &change.new))
            };
            let own: Vec<_> = pair.changes_to("").iter().filter(is_own).filter(is_new).cloned().collect();
            row.changes.extend(own);
            row.breaks = pair.breaks();
        }
        row.changes.iter_mut().for_each(|change| change.path.clone_from(&row.path));
        if let Some((old, new)) = self.members {
            row.changes.iter_mut().for_each(|change| change.guess_successor(old, new));
        }
        row.breaks |= row.changes.iter().any(|change| change.breaking);
        row.status = match row.types {
            [None, _] => Status::Added,
            [_, None] => Status::Removed,
            _ if row.changes.iter().any(|change| change.effect() != Effect::Informational) => Status::Changed,
            _ if row.types_differ() => Status::ChangedInside,
            _ => Status::Unchanged,
        };
        self.rows.push(row);
    }

    /// The ids of a row's children, which are paired here if need be.
    pub fn children(&mut self, id: usize) -> Range<usize> {
        let PairedRow { depth, types, rules, pair, ref children, .. } = self.rows[id];
        if let Some(children) = children {
            return children.clone();
        }
        let (pairs, only_variant) = paired_children(types);
        // Where an object is one choice among scalars, its properties belong to the variant's pair.
        let pair = match only_variant.zip(rules) {
            Some(((old, new), rules)) => self.comparer.compare(old, new, rules),
            None => pair,
        };
        let first = self.rows.len();
        for (old, new) in pairs {
            let types = [old, new].map(|node| Some(node?.ty()));
            let mut row =
                PairedRow { old, new, parent: Some(id), depth: depth + 1, types, rules, ..Default::default() };
            row.path.clone_from(&self.rows[id].path);
            let known = |name| pair.map_or(&[][..], |pair| self.comparer[pair].changes_to(name));
            match new.or(old) {
                Some(Node::Property(property)) => {
                    row.path = row.path.child(property.name());
                    row.changes = known(property.name()).to_vec();
                }
                Some(Node::Variant(variant)) if old.is_none() || new.is_none() => {
                    let (rule, label) =
                        (if old.is_none() { Rule::VariantAdded } else { Rule::VariantRemoved }, variant.label());
                    let is_its = |change: &&Change| {
                        change.rule == rule && change.old.iter().chain(&change.new).any(|value| value.as_str() == label)
                    };
                    row.changes = known("").iter().filter(is_its).take(1).cloned().collect();
                }
                _ => {}
            }
            self.add(row);
        }
        self.rows[id].children = Some(first..self.rows.len());
        first..self.rows.len()
    }

    /// Pairs the rows down to the first that has each change of one side.
    pub(super) fn reach_changes(&mut self, heading: usize) {
        let Some(root) = self.rows[heading].pair else { return };
        let mut reported = Vec::new();
        paths::add_changes(&mut reported, &self.comparer, root);
        let mut is_shown = vec![false; reported.len()];
        let leads_on = |path: &str| {
            let first = reported.partition_point(|change| &*change.path < path);
            reported.get(first).is_some_and(|change| change.path.starts_with(path))
        };
        let mut pending = vec![heading];
        let mut entered = HashSet::default();
        while let Some(id) = pending.pop() {
            let PairedRow { changes, has_first_change, .. } = &mut self.rows[id];
            for change in changes {
                if let Ok(position) = reported.binary_search_by(|other| other.identity().cmp(&change.identity()))
                    && !std::mem::replace(&mut is_shown[position], true)
                {
                    // The reported change also knows its other places.
                    *change = Change { likely_successor: change.likely_successor.take(), ..reported[position].clone() };
                    *has_first_change = true;
                }
            }
            if *has_first_change {
                for above in self.ancestry(id).skip(1).collect_vec() {
                    self.rows[above].leads_to_first_change = true;
                }
            }
            let PairedRow { path, pair, .. } = &self.rows[id];
            if pair.is_some() && leads_on(path) && entered.insert((*pair, path.clone())) {
                pending.extend(self.children(id).rev());
            }
        }
    }
}

type NodePair<'a> = (Option<Node<'a>>, Option<Node<'a>>);

/// Properties by name or else variants, and the two objects if the rows are properties of both.
fn paired_children<'a>(types: [Option<Type<'a>>; 2]) -> (Vec<NodePair<'a>>, Option<(Type<'a>, Type<'a>)>) {
    let [old, new] = types.map(|ty| ty.filter(|ty| !ty.objects().is_empty()));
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
