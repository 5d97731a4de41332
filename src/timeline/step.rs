//! What each point of an axis added, removed and changed.

use itertools::Itertools;
use rayon::prelude::*;

use super::{Axis, Known, Timeline};
use crate::diff::{self, Change, ChangeKind, Effect, Options};
use crate::schema::Side;

/// Below this many comparisons, starting threads costs more than it saves.
const PARALLEL_FROM: usize = 24;

#[derive(Clone, Debug)]
pub struct Step {
    /// The position that it is compared with: the nearest earlier one whose shape has the same
    /// source, and for a stable API version the nearest such stable one.
    pub since: usize,
    pub is_from_catalog: bool,
    /// The changes to properties. One that the inputs and the outputs share is listed once.
    pub changes: Vec<Change>,
}

fn is_property(change: &Change) -> bool {
    matches!(change.kind, ChangeKind::PropertyAdded | ChangeKind::PropertyRemoved)
}

/// Leaves out renamed types, and an output's change that repeats an input's.
pub(super) fn essential(changes: Vec<Change>) -> Vec<Change> {
    let mut changes: Vec<_> = changes.into_iter().filter(|change| change.effect() != Effect::Aside).collect();
    changes.sort_by(|a, b| {
        (&a.path, a.kind as u8, !a.breaking, a.side).cmp(&(&b.path, b.kind as u8, !b.breaking, b.side))
    });
    let is_repeat = |a: &Change, b: &Change| {
        (&a.path, a.kind) == (&b.path, b.kind)
            && a.side != b.side
            && (is_property(a) || (&a.old, &a.new) == (&b.old, &b.new))
    };
    let mut kept: Vec<Change> = Vec::with_capacity(changes.len());
    for change in changes {
        if !kept.iter().rev().take_while(|it| it.path == change.path).any(|it| is_repeat(it, &change)) {
            kept.push(change);
        }
    }
    kept
}

impl<'a> Timeline<'a> {
    /// One entry per point, which is `None` where there is nothing to compare.
    pub fn steps(&self, axis: Axis) -> Vec<Option<Step>> {
        let pairs = (0..self.point_count(axis)).map(|position| self.predecessor(axis, position)).collect_vec();
        let compare = |pair: &Option<(usize, Known<'a>, Known<'a>)>| {
            let (since, old, new) = (*pair)?;
            let options = Options { docs: false, across_api_versions: axis == Axis::ApiVersions };
            let changes = diff::shapes(old.member, new.member, options);
            Some(Step { since, is_from_catalog: new.origin.is_catalog(), changes: essential(changes) })
        };
        let is_large = |&&(_, old, new): &&(usize, Known, Known)| new.origin.is_catalog() && old.member != new.member;
        match pairs.iter().flatten().filter(is_large).count() < PARALLEL_FROM {
            true => pairs.iter().map(compare).collect(),
            false => pairs.par_iter().map(compare).collect(),
        }
    }

    /// Whether a step's change adds or removes a property on one side, while the other side has it.
    pub fn is_one_sided(&self, axis: Axis, position: usize, change: &Change) -> bool {
        let Some((_, old, new)) = is_property(change).then(|| self.predecessor(axis, position)).flatten() else {
            return false;
        };
        let without = if change.kind == ChangeKind::PropertyAdded { old } else { new };
        Side::BOTH
            .iter()
            .any(|&side| Some(side) != change.side && !without.member.side(side).find(&change.path).is_empty())
    }

    fn predecessor(&self, axis: Axis, position: usize) -> Option<(usize, Known<'a>, Known<'a>)> {
        self.comparable(axis, position, position)?;
        let pair_with = |since: usize| self.comparable(axis, since, position).map(|(old, new)| (since, old, new));
        // Previews bring features that the next stable version lacks again, which is no news to its users.
        let is_stable = |at: usize| axis == Axis::ApiVersions && self.versions[at].version.is_stable();
        let mut stable = (0..position).rev().filter(|&since| is_stable(position) && is_stable(since));
        stable.find_map(pair_with).or_else(|| (0..position).rev().find_map(pair_with))
    }
}
