//! Compares two resources, or two functions.

use super::comparer::Comparer;
use super::pair::{CompareRules, ShallowDiff, compares_docs, descriptions_differ};
use super::{Change, Detail, Options, Rule, paths};
use crate::schema::{Member, Property, Side};

/// The changes to the description, the inputs and the outputs, each side by path.
pub fn shapes(old: Member, new: Member, options: Options) -> Vec<Change> {
    let mut changes = Comparer::default().shapes(old, new, options);
    changes.iter_mut().for_each(|change| change.guess_successor(old, new));
    changes
}

/// Every change to one property and below it, with paths that start below it. Either may be
/// missing, and their names may differ. The members only tell what kind of source the properties are from.
pub fn properties(old: (Member, Option<Property>), new: (Member, Option<Property>), side: Side) -> Vec<Change> {
    let rules = CompareRules::new(old.0, new.0, side, Options::default());
    let ShallowDiff { mut changes, deeper, .. } = ShallowDiff::of_properties(old.1, new.1, rules);
    let mut comparer = Comparer::default();
    if let Some(root) = deeper.first().and_then(|&(_, old, new)| comparer.compare(old, new, rules)) {
        paths::add_changes(&mut changes, &comparer, root);
    }
    changes
}

impl<'a> Comparer<'a> {
    /// As [`shapes`], with no guess at what replaces a removed property. That takes time, and the descriptions.
    pub(crate) fn shapes(&mut self, old: Member<'a>, new: Member<'a>, options: Options) -> Vec<Change> {
        let mut changes = Vec::new();
        self.add_changes(&mut changes, old, new, options);
        changes
    }

    /// As [`Self::shapes`], for a caller that reuses the list.
    pub(crate) fn add_changes(
        &mut self,
        changes: &mut Vec<Change>,
        old: Member<'a>,
        new: Member<'a>,
        options: Options,
    ) {
        if compares_docs(old, new, options) && descriptions_differ(old.description(), new.description()) {
            let [old, new] = [old, new].map(|member| member.description().map(Detail::of));
            changes.push(Change::new(Rule::DescriptionChanged, None, old, new));
        }
        for side in Side::BOTH {
            if let Some(root) = self.compare(old.side(side), new.side(side), CompareRules::new(old, new, side, options))
            {
                paths::add_changes(changes, self, root);
            }
        }
    }
}

/// The change of API version, if both members state one.
pub(crate) fn api_version_change(old: Member, new: Member) -> Option<Change> {
    let (old, new) = old.api_version().zip(new.api_version()).filter(|(old, new)| old != new)?;
    Some(Change::new(Rule::ApiVersionChanged, None, Some(Detail::of(old)), Some(Detail::of(new))))
}
