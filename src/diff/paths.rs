//! Names each change of a side by its shortest path, and counts the other paths that lead to it.

use std::collections::hash_map::Entry;
use std::iter::successors;
use std::rc::Rc;

use foldhash::HashMap;
use itertools::Itertools;
use smallvec::SmallVec;

use super::Change;
use super::comparer::{Comparer, PairId};
use super::pair::Step;
use crate::schema::{PropertyPath, Variant};

/// The variants that something lies in, and how many their union has.
#[derive(Clone, Default)]
struct Within {
    labels: Rc<[String]>,
    total: usize,
}

/// A pair that some property holds, at the first path that reaches it.
struct Visit<'a> {
    pair: PairId,
    parent: usize,
    name: &'a str,
    within: Within,
    /// One visit for each distinct property that leads on.
    children: SmallVec<[usize; 2]>,
}

/// A pair that has changes of its own, with the variants of its first path and every visit that holds it.
struct ChangedPair {
    pair: PairId,
    within: Within,
    holders: SmallVec<[usize; 2]>,
}

/// A pair's own change, at the pair's first path.
struct Placed<'c> {
    path: PropertyPath,
    local: &'c Change,
    holder: &'c ChangedPair,
}

impl Placed<'_> {
    fn identity(&self) -> impl Ord {
        self.local.identity_at(&self.path)
    }
}

/// Adds the changes by path. Those that several variants have at one path become one.
pub(super) fn add_changes(changes: &mut Vec<Change>, comparer: &Comparer, root: PairId) {
    let (visits, changed) = explore(comparer, root);
    let places = count_places(&visits);
    let mut placed = Vec::with_capacity(changed.iter().map(|found| comparer[found.pair].changes.len()).sum());
    for holder in &changed {
        let above = path_to(&visits, holder.holders[0]);
        placed.extend(comparer[holder.pair].changes.iter().map(|local| {
            let path = local.path.names().next().map_or_else(|| above.clone(), |name| above.child(name));
            Placed { path, local, holder }
        }));
    }
    placed.sort_by(|a, b| a.identity().cmp(&b.identity()));
    changes.reserve(placed.len());
    for alike in placed.chunk_by_mut(|a, b| a.identity() == b.identity()) {
        let mut change = Change { path: std::mem::take(&mut alike[0].path), ..alike[0].local.clone() };
        for Placed { holder: ChangedPair { within, holders, .. }, .. } in &*alike {
            let count = holders.iter().fold(0u64, |sum, &holder| sum.saturating_add(places[holder].0));
            change.other_places = change.other_places.max(count - 1);
            change.recursive |= holders.iter().any(|&holder| places[holder].1);
            change.variants.extend_from_slice(&within.labels);
        }
        change.variants.sort();
        change.variants.dedup();
        if change.variants.len() == alike[0].holder.within.total {
            change.variants.clear();
        }
        changes.push(change);
    }
}

/// Breadth first, so that the first path to a pair is a shortest one.
fn explore<'a>(comparer: &Comparer<'a>, root: PairId) -> (Vec<Visit<'a>>, Vec<ChangedPair>) {
    let mut visits =
        vec![Visit { pair: root, parent: 0, name: "", within: Within::default(), children: SmallVec::new() }];
    let mut visited: HashMap<PairId, usize> = [(root, 0)].into_iter().collect();
    let (mut changed, mut positions) = (Vec::<ChangedPair>::new(), HashMap::<PairId, usize>::default());
    let mut onward = Vec::new();
    let mut at = 0;
    while at < visits.len() {
        let (pair, outer) = (visits[at].pair, visits[at].within.clone());
        let total = comparer[pair].variant_count;
        let within = |variants: &[Variant]| {
            if (1..total).contains(&variants.len()) {
                Within { labels: variants.iter().map(Variant::label).collect(), total }
            } else {
                outer.clone()
            }
        };
        let variants = comparer[pair].links.iter().filter_map(|&(step, part)| match step {
            Step::Variant(variant) => Some((part, Some(variant))),
            Step::Property(_) => None,
        });
        onward.clear();
        for (part, variant) in [(pair, None)].into_iter().chain(variants) {
            if !comparer[part].changes.is_empty() {
                let position = *positions.entry(part).or_insert_with(|| {
                    changed.push(ChangedPair {
                        pair: part,
                        within: within(variant.as_slice()),
                        holders: SmallVec::new(),
                    });
                    changed.len() - 1
                });
                changed[position].holders.push(at);
            }
            onward.extend(comparer[part].links.iter().filter_map(|&(step, target)| match step {
                Step::Property(name) => Some((name, target, variant)),
                Step::Variant(_) => None,
            }));
        }
        // Variants that share a property share its path too.
        onward.sort_by_key(|&(name, target, _)| (name, target));
        for group in onward.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let (name, target, _) = group[0];
            let child = match visited.entry(target) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(slot) => {
                    let within = within(&group.iter().filter_map(|&(.., variant)| variant).collect_vec());
                    visits.push(Visit { pair: target, parent: at, name, within, children: SmallVec::new() });
                    *slot.insert(visits.len() - 1)
                }
            };
            visits[at].children.push(child);
        }
        at += 1;
    }
    (visits, changed)
}

fn path_to(visits: &[Visit], at: usize) -> PropertyPath {
    let upward = successors(Some(at), |&at| Some(visits[at].parent)).take_while(|&at| at != 0);
    upward.map(|at| visits[at].name).collect::<SmallVec<[_; 8]>>().into_iter().rev().collect()
}

/// For each visit, the number of paths to it and whether a cycle makes them endless. A property
/// that closes a cycle counts as one path.
///
/// If `front` and `back` are both a `Door`, and a `Door` has a `lock`, two paths lead to `Door` and
/// so two to `Lock`. A visit's count is passed on once all of its parents have added theirs. If
/// `Lock` also has a `door`, `Door` would wait for ever: the nearest waiting visit then goes on with
/// one more path for each missing parent, here three, and all below it are marked as recursive.
fn count_places(visits: &[Visit]) -> Vec<(u64, bool)> {
    let mut waiting_for = vec![0u64; visits.len()];
    visits.iter().flat_map(|visit| &visit.children).for_each(|&child| waiting_for[child] += 1);
    let mut places = vec![(0u64, false); visits.len()];
    let mut is_done = vec![false; visits.len()];
    places[0].0 = 1;
    let mut ready = Vec::new();
    for nearest in 0..visits.len() {
        if is_done[nearest] {
            continue;
        }
        places[nearest] = (places[nearest].0.saturating_add(waiting_for[nearest]), waiting_for[nearest] > 0);
        ready.push(nearest);
        while let Some(at) = ready.pop() {
            is_done[at] = true;
            for &child in visits[at].children.iter().filter(|&&child| !is_done[child]) {
                places[child] = (places[child].0.saturating_add(places[at].0), places[child].1 || places[at].1);
                waiting_for[child] -= 1;
                ready.extend((waiting_for[child] == 0).then_some(child));
            }
        }
    }
    places
}
