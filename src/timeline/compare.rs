//! What a diff of two shapes says of one property.
//!
//! A whole diff names a changed type only at its shortest path, so it cannot be filtered for this.
//! Instead both shapes are walked down the path together, with their variants paired as it pairs them.

use itertools::Itertools;

use super::Shift;
use crate::diff::{self, Change, ChangeKind, Rule};
use crate::schema::{Member, Property, PropertyPath, Side, path_below};

/// The variant of the nearest union above a property, and how many variants both shapes have there.
type InVariant = Option<(String, usize)>;

/// The changes to the property at an exact path and below it, with paths that start below it.
pub(super) fn changes_at(old: Member, new: Member, side: Side, path: &PropertyPath) -> Vec<Change> {
    let compare = |before, now| diff::properties((old, before), (new, now), side);
    let mut found: Vec<(Change, InVariant)> = Vec::new();
    for (before, now, variant) in counterparts(old, new, side, path) {
        found.extend(compare(before, now).into_iter().map(|change| (change, variant.clone())));
    }
    if !found.is_empty() {
        return merge_variants(found);
    }
    // It may have come or gone together with a parent, or with a variant.
    match [old, new].map(|member| member.side(side).find(path).first().copied()) {
        [before @ Some(_), None] => compare(before, None),
        // A program that does not set the new parent need not set what the parent requires.
        [None, now @ Some(_)] => {
            let optional = |change| Change { rule: Rule::OptionalAdded, breaking: false, ..change };
            compare(None, now).into_iter().map(optional).collect()
        }
        _ => Vec::new(),
    }
}

/// Whether a change takes the property itself from one side, or brings it to one, while the other has it.
pub(super) fn shift(old: Member, new: Member, path: &PropertyPath, change: &Change) -> Option<Shift> {
    let side = change.side.filter(|_| change.path.is_empty())?;
    let is_on_other_side = |member: Member| {
        let root = member.side(side.other());
        let is_in_variant = |label: &String| {
            let unions = path.prefixes().flat_map(|at| root.find(at).into_iter().map(move |found| (at, found.ty())));
            unions.chain([("", root)]).any(|(at, ty)| {
                let mut named = ty.variants().into_iter().filter(|variant| variant.label() == *label);
                named.any(|variant| !variant.object.ty().find(path_below(path, at).unwrap_or_default()).is_empty())
            })
        };
        !root.find(path).is_empty() && change.variants.iter().all(is_in_variant)
    };
    match change.kind {
        ChangeKind::PropertyRemoved if is_on_other_side(new) => {
            Some(Shift::NowOnly(side.other(), change.variants.clone()))
        }
        ChangeKind::PropertyAdded if is_on_other_side(old) && is_on_other_side(new) => {
            Some(Shift::NowAlso(side, change.variants.clone()))
        }
        _ => None,
    }
}

/// The old and the new property in each pair of objects that both shapes have above the path's end.
fn counterparts<'a>(
    old: Member<'a>,
    new: Member<'a>,
    side: Side,
    path: &PropertyPath,
) -> Vec<(Option<Property<'a>>, Option<Property<'a>>, InVariant)> {
    let mut holders = vec![(old.side(side), new.side(side), None)];
    let mut properties = Vec::new();
    for name in path.names() {
        properties.clear();
        for (old, new, outer) in holders.into_iter().filter(|(old, new, _)| old.key() != new.key()) {
            let pairs = diff::pair_variants(old, new).into_iter().filter_map(|(old, new)| old.zip(new)).collect_vec();
            for (old, new) in &pairs {
                let variant = if pairs.len() > 1 { Some((new.label(), pairs.len())) } else { outer.clone() };
                properties.push((old.object.property(name), new.object.property(name), variant));
            }
        }
        let inner =
            properties.iter().filter_map(|(old, new, variant)| Some(((*old)?.ty(), (*new)?.ty(), variant.clone())));
        holders = inner.unique_by(|(old, new, variant)| (old.key(), new.key(), variant.clone())).collect();
    }
    properties
}

/// Makes one change of those that several variants have, and names the variants unless all do.
fn merge_variants(found: Vec<(Change, InVariant)>) -> Vec<Change> {
    let merged = |(mut change, places): (Change, Vec<InVariant>)| {
        let labels = places.iter().flatten().map(|(label, _)| label.clone()).sorted().dedup().collect_vec();
        let is_everywhere = places.iter().all(|place| place.as_ref().is_none_or(|(_, total)| *total == labels.len()));
        if change.variants.is_empty() && !is_everywhere {
            change.variants = labels;
        }
        change
    };
    let changes = found.into_iter().into_group_map().into_iter().map(merged);
    let changes = changes.sorted_by(|a, b| {
        (a.identity(), &a.variants, a.other_places).cmp(&(b.identity(), &b.variants, b.other_places))
    });
    changes.dedup_by(|a, b| a.identity() == b.identity()).collect()
}
