//! The provider's rules for when an input that is sent differently replaces its resource.

use serde::Serialize;

use super::Resource;
use super::plan::Route;
use super::value::RedactedValue;
use crate::schema::{Property, Version};

/// Before this release, unsetting an input that forces a replacement forced one too.
const FIRST_TO_KEEP_ON_UNSET: Version = Version::new(3, 26, 0);

/// That an upgrade deletes the resource in Azure, with or without making another. The worse comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Risk {
    Replace,
    MayReplace,
}

/// What an upgrade does to the value that the provider gets for an input.
pub(super) enum Sent {
    Changes,
    /// With the value, unless the program has yet to choose it.
    Appears(Option<RedactedValue>),
    Disappears,
}

impl Sent {
    /// What happens where the program leaves an input to the SDK, which fills in defaults and constants.
    pub fn if_left_to_sdk(old: Option<Property>, new: Property) -> Option<Self> {
        match (old.and_then(Property::value), new.value()) {
            (None, Some(value)) => Some(Self::Appears(Some(RedactedValue::of_literal(&value.to_json())))),
            (Some(old), Some(new)) => (old != new).then_some(Self::Changes),
            // The program has to set a required input, and can set it to the value that it has.
            (Some(_), None) => (!new.is_required()).then_some(Self::Disappears),
            (None, None) => None,
        }
    }
}

/// A risk, and whether it is there only because the release's replacement flags are not held.
#[derive(Clone, Copy)]
pub(super) struct Hazard {
    pub risk: Risk,
    pub lacks_flags: bool,
}

impl Route<'_> {
    pub(super) fn is_in_url(&self, trail: &[Property]) -> bool {
        self.replacement.as_ref().is_some_and(|replacement| replacement.is_in_url(trail))
    }

    /// What a resource has for a top-level output before the upgrade.
    pub(super) fn output<'r>(&self, resource: &'r Resource, name: &str) -> Option<&'r RedactedValue> {
        match &resource.outputs {
            all @ RedactedValue::Hidden => self.old.outputs().properties().any(|own| own.name() == name).then_some(all),
            outputs => outputs.get(name),
        }
    }

    /// `trail` leads from the top to the input, in the new release. `worst` is the risk if the input
    /// forces a replacement: less than [`Risk::Replace`] where `sent` may not happen.
    pub(super) fn hazard(&self, resource: &Resource, trail: &[Property], sent: &Sent, worst: Risk) -> Option<Hazard> {
        let replacement = self.replacement.as_ref()?;
        // A URL needs its parameters, so ignoring one does not help.
        if !replacement.is_in_url(trail) && resource.ignore_changes.iter().any(|path| covers(path, trail)) {
            return None;
        }
        if resource.replace_on_changes.iter().any(|path| may_cover(path, trail)) {
            return Some(Hazard { risk: Risk::MayReplace, lacks_flags: false });
        }
        let (replaces, worst) = match sent {
            Sent::Changes => (replacement.on_change(trail), worst),
            Sent::Disappears if self.release >= Some(FIRST_TO_KEEP_ON_UNSET) => return None,
            Sent::Disappears => (replacement.on_presence(trail), worst),
            Sent::Appears(value) => {
                // The provider keeps a resource whose output already has the value of a new top-level input.
                let output = if let [input] = trail { self.output(resource, input.name()) } else { None };
                let worst = match (output, value) {
                    (Some(RedactedValue::Hidden), _) | (Some(_), None) => Risk::MayReplace,
                    (Some(output), Some(value)) if output == value => return None,
                    _ => worst,
                };
                (replacement.on_presence(trail), worst)
            }
        };
        match replaces {
            Some(true) => Some(Hazard { risk: worst, lacks_flags: false }),
            Some(false) => None,
            None => Some(Hazard { risk: Risk::MayReplace, lacks_flags: true }),
        }
    }
}

/// Whether a path of a resource option surely takes in the input. One with an index or a key may
/// leave out other items.
fn covers(path: &str, trail: &[Property]) -> bool {
    let path = path.replace("[*]", "");
    let segments: Vec<_> = path.split('.').collect();
    segments.len() <= trail.len()
        && segments.iter().zip(trail).all(|(&segment, input)| segment == "*" || segment == input.name())
}

/// Whether a path of a resource option starts at the same top-level input.
fn may_cover(path: &str, trail: &[Property]) -> bool {
    let first = path.split(['.', '[', ']', '"']).find(|segment| !segment.is_empty());
    first == Some("*") || first == trail.first().map(|input| input.name())
}
