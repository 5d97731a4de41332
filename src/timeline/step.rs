//! What each point of an axis added, removed and changed.

use std::hash::{BuildHasher, Hash, Hasher};

use itertools::Itertools;
use rayon::prelude::*;

use super::{Axis, Known, Timeline};
use crate::arm::Dialect;
use crate::diff::{Change, ChangeKind, Comparer, Effect, Options};
use crate::schema::{ENVELOPE, Member, Side};

/// Below this many comparisons, starting threads costs more than it saves.
const PARALLEL_FROM: usize = 8;

/// How one point differs from an earlier one.
#[derive(Clone, Debug)]
pub struct Step {
    /// The position that it is compared with: the nearest earlier one whose shape has the same
    /// source, and for a stable API version the nearest such stable one.
    pub since: usize,
    /// Whose names the two shapes, and so the changes, have.
    pub dialect: Dialect,
    /// The changes to properties. One that the inputs and the outputs share is listed once.
    pub changes: Vec<Change>,
    /// How many of them, at the end of the list, are a preview's and were in an earlier preview too.
    pub repeated: usize,
}

impl Step {
    /// The changes that no earlier preview brought.
    pub fn news(&self) -> &[Change] {
        &self.changes[..self.changes.len() - self.repeated]
    }
}

/// Each preview brings again what the stable versions go on lacking. This tells such a change from news.
#[derive(Default)]
pub(super) struct EarlierPreviews(foldhash::HashSet<u64>);

impl EarlierPreviews {
    /// Whether it was given this change before, on either side and in either dialect.
    pub fn had(&mut self, change: &Change) -> bool {
        let mut hasher = foldhash::quality::FixedState::default().build_hasher();
        change.path.names().filter(|&name| name != ENVELOPE).for_each(|name| name.hash(&mut hasher));
        let details = (!is_property(change)).then_some((&change.old, &change.new));
        (change.kind, details).hash(&mut hasher);
        !self.0.insert(hasher.finish())
    }
}

/// Whether a change adds or removes a property.
pub fn is_property(change: &Change) -> bool {
    matches!(change.kind, ChangeKind::PropertyAdded | ChangeKind::PropertyRemoved)
}

/// Takes the changes by path, without renamed types and without an output's change that repeats an input's.
pub(super) fn essential(changes: &mut Vec<Change>) -> Vec<Change> {
    let is_repeat = |a: &Change, b: &Change| {
        a.kind == b.kind && a.side != b.side && (is_property(a) || (&a.old, &a.new) == (&b.old, &b.new))
    };
    // A change is large, so this sorts references.
    let mut sorted = changes.iter_mut().filter(|change| change.effect() != Effect::Informational).collect_vec();
    sorted.sort_by(|a, b| {
        (&a.path, a.kind as u8, !a.breaking, a.side).cmp(&(&b.path, b.kind as u8, !b.breaking, b.side))
    });
    let mut kept: Vec<&mut Change> = Vec::with_capacity(sorted.len());
    for change in sorted {
        if !kept.iter().rev().take_while(|last| last.path == change.path).any(|last| is_repeat(last, change)) {
            kept.push(change);
        }
    }
    let take = |change: &mut Change| std::mem::replace(change, Change::new(change.rule, None, None, None));
    let kept = kept.into_iter().map(take).collect();
    changes.clear();
    kept
}

impl<'a> Timeline<'a> {
    /// One entry per point, which is `None` where there is nothing to compare.
    pub fn steps(&self, axis: Axis) -> Vec<Option<Step>> {
        self.steps_by(axis, Change::guess_successor)
    }

    /// As [`Self::steps`], for a reader who sees no single change, and so no guess at a successor.
    pub fn steps_without_guesses(&self, axis: Axis) -> Vec<Option<Step>> {
        self.steps_by(axis, |_, _, _| ())
    }

    fn steps_by(&self, axis: Axis, guess: fn(&mut Change, Member, Member)) -> Vec<Option<Step>> {
        let pairs = (0..self.point_count(axis)).map(|position| self.predecessor(axis, position)).collect_vec();
        let compare = |(comparer, all): &mut (Comparer<'a>, Vec<Change>),
                       pair: &Option<(usize, Known<'a>, Known<'a>)>| {
            let (since, old, new) = (*pair)?;
            let options = Options { docs: false, across_api_versions: axis == Axis::ApiVersions };
            // Steps share few pairs, so remembering them would take more memory than it saves time.
            comparer.clear();
            comparer.add_changes(all, old.member, new.member, options);
            let mut changes = essential(all);
            changes.iter_mut().for_each(|change| guess(change, old.member, new.member));
            Some(Step { since, dialect: Dialect::of(new.member), changes, repeated: 0 })
        };
        let differs = |&&(_, old, new): &&(usize, Known, Known)| old.member != new.member;
        let mut steps: Vec<_> = if pairs.iter().flatten().filter(differs).count() < PARALLEL_FROM {
            pairs.iter().map(|pair| compare(&mut Default::default(), pair)).collect()
        } else {
            let mut steps = vec![None; pairs.len()];
            steps
                .iter_mut()
                .zip(&pairs)
                .par_bridge()
                .for_each_init(Default::default, |scratch, (step, pair)| *step = compare(scratch, pair));
            steps
        };
        let (mut earlier, mut repeated) = (EarlierPreviews::default(), Vec::new());
        let previews = steps.iter_mut().enumerate().filter(|(position, _)| self.is_preview(axis, *position));
        for step in previews.filter_map(|(_, step)| step.as_mut()) {
            repeated.extend(step.changes.extract_if(.., |change| earlier.had(change)));
            step.repeated = repeated.len();
            step.changes.append(&mut repeated);
        }
        steps
    }

    /// The side on which a step's change adds or removes a property, if the other side has it all along.
    pub fn only_side(&self, axis: Axis, position: usize, change: &Change) -> Option<Side> {
        let side = change.side.filter(|_| is_property(change))?;
        let (_, old, new) = self.predecessor(axis, position)?;
        let without = if change.kind == ChangeKind::PropertyAdded { old } else { new };
        (!without.member.side(side.other()).find(&change.path).is_empty()).then_some(side)
    }

    /// The position that a point is compared with, and the shapes of both.
    pub(super) fn predecessor(&self, axis: Axis, position: usize) -> Option<(usize, Known<'a>, Known<'a>)> {
        self.comparable(axis, position, position)?;
        let pair_with = |since: usize| self.comparable(axis, since, position).map(|(old, new)| (since, old, new));
        // Previews bring features that the next stable version lacks again, which is no news to its users.
        let is_stable = |at: usize| axis == Axis::ApiVersions && self.versions[at].version.is_stable();
        let mut stable = (0..position).rev().filter(|&since| is_stable(position) && is_stable(since));
        stable.find_map(pair_with).or_else(|| (0..position).rev().find_map(pair_with))
    }
}
