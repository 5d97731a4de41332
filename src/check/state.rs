//! Walks a resource's inputs in the state beside the diff of their types, and keeps the changes that they meet.

use super::inputs::{Judge, Setting, items, set_properties};
use super::value::RedactedValue;
use super::{Affected, Unchecked, Why};
use crate::diff::Rule;
use crate::schema::{Object, Type, Variant};

/// Adds to `outcome` what the judge's route does to its resource's inputs.
pub fn inspect(judge: Judge, outcome: &mut Affected) {
    let (route, resource) = (judge.route, outcome.resource);
    Walk { judge, outcome }.value(&resource.inputs, route.old.inputs(), route.new.inputs());
}

struct Walk<'w, 'j, 'a, 's> {
    judge: Judge<'j, 'a>,
    outcome: &'w mut Affected<'s>,
}

impl<'a> Walk<'_, '_, 'a, '_> {
    /// Follows a value down the changed parts of its type. If `siteConfig.oldFlag` is gone, the walk
    /// enters `siteConfig`, and reports the removal only if that object sets `oldFlag`.
    fn value(&mut self, value: &RedactedValue, old: Type<'a>, new: Type<'a>) {
        if self.judge.changes(old, new).is_none() {
            return;
        }
        for item in items(value, old) {
            match item {
                RedactedValue::Fields(_) => self.variant(item, old, new),
                RedactedValue::Hidden => {
                    let unchecked = Unchecked { path: self.judge.path_to("").to_string(), why: Why::HiddenValue };
                    if !self.outcome.unchecked.contains(&unchecked) && self.judge.may_touch(old, new) {
                        self.outcome.unchecked.push(unchecked);
                    }
                }
                _ => self.outcome.add(self.judge.scalar(item, old, new)),
            }
        }
    }

    fn variant(&mut self, value: &RedactedValue, old: Type<'a>, new: Type<'a>) {
        let pairs = self.judge.variants(old, new);
        // Where no tag tells, the object is the variant that has the most of its keys.
        let likeness = |variant: Variant| set_properties(value, variant.object).count();
        let olds = pairs.iter().filter_map(|&(old, new)| Some((old?, new)));
        let chosen = olds.clone().find(|(old, _)| is_tagged(value, old));
        let Some((variant, partner)) = chosen.or_else(|| olds.max_by_key(|&(old, new)| (likeness(old), new.is_some())))
        else {
            return;
        };
        let by_tag = || pairs.iter().filter_map(|(_, new)| *new).find(|new| is_tagged(value, new));
        match partner.or_else(by_tag) {
            Some(partner) => self.object(value, variant.object, partner.object),
            None => self.outcome.add(self.judge.lost_variant(variant, old, new)),
        }
    }

    fn object(&mut self, object: &RedactedValue, old: Object<'a>, new: Object<'a>) {
        let Some(changes) = self.judge.changes(old.ty(), new.ty()) else { return };
        for change in changes.iter().filter(|change| !change.path.is_empty()) {
            let setting = object.get(&change.path).map_or(Setting::Unset, Setting::Sent);
            self.outcome.add(self.judge.property(change, setting, old, new));
        }
        for (value, before) in set_properties(object, old) {
            let name = before.name();
            let is_replaced = changes.iter().any(|change| change.rule == Rule::TypeReplaced && change.path == name);
            if let Some(after) = new.property(name).filter(|_| !is_replaced) {
                self.judge.trail.push(after);
                self.value(value, before.ty(), after.ty());
                self.judge.trail.pop();
            }
        }
    }
}

fn is_tagged(object: &RedactedValue, variant: &Variant) -> bool {
    variant.tag.is_some_and(|tag| {
        object.get(tag.name()).zip(tag.constant()).is_some_and(|(value, constant)| value.is(&constant.to_json()))
    })
}
