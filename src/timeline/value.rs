//! From a typed enum value to the one that a trace follows.

use itertools::Itertools;

use super::Timeline;
use super::locate::{AtPath, LocatedPath};
use crate::lineage::Known;
use crate::schema::text::{self, MOST_SUGGESTED, is_same_name};
use crate::schema::{PathError, Property, did_you_mean};
use crate::sdk::{Language, Module, SdkNames, text_of};

/// Why there is nothing to follow.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum TraceError {
    #[error(transparent)]
    Path(#[from] PathError),
    #[error("{path} lists no values, so only the property itself can be followed")]
    NoValues { path: String },
    #[error("{path} has no value {value:?}{}", did_you_mean(nearest))]
    NoSuchValue { path: String, value: String, nearest: Vec<String> },
}

/// The values that a shape lists for a property: those of its enums, and the constants of a union's
/// variants. An SDK types most outputs as plain strings, so an input speaks for both sides.
pub(super) fn listed(sides: &[AtPath; 2]) -> Vec<String> {
    let properties = sides.iter().find_map(AtPath::resolved).into_iter().flat_map(|found| &found.properties);
    let values = properties.flat_map(|property| property.listed_values());
    values.map(text_of).unique().collect()
}

impl<'a> Timeline<'a> {
    /// Every value that some shape lists at a path, those of the member's own shape first.
    pub fn values_at(&self, path: &str) -> Result<Vec<String>, PathError> {
        Ok(all_values(&self.in_each_shape(&self.locate(path)?)))
    }

    /// The value that was meant: the very text, or that in another letter case, or an SDK's constant.
    pub(super) fn locate_value(&self, located: &LocatedPath<'a>, typed: &str) -> Result<String, TraceError> {
        let shapes = self.in_each_shape(located);
        let values = all_values(&shapes);
        let path = located.path();
        if values.is_empty() {
            return Err(TraceError::NoValues { path });
        }
        let unquoted = typed.trim().trim_matches(['"', '\'']);
        let exact = values.iter().find(|value| *value == typed);
        let literal = exact.or_else(|| values.iter().find(|value| value.eq_ignore_ascii_case(unquoted)));
        let by_constant = || {
            let properties = shapes.iter().flat_map(|(known, sides)| {
                let found = sides.iter().filter_map(AtPath::resolved);
                found.flat_map(|found| &found.properties).map(move |&property| (*known, property))
            });
            let mut distinct = properties.unique_by(|(_, property)| property.ty().key());
            distinct.find_map(|(known, property)| value_of_constant(known, property, unquoted))
        };
        literal.cloned().or_else(by_constant).ok_or_else(|| {
            let name = unquoted.rsplit('.').next().filter(|name| name.starts_with(char::is_alphabetic));
            let name = name.unwrap_or(unquoted).chars().take(LONGEST_VALUE).collect::<String>();
            let mut nearest = text::nearest(&name, values.clone(), |value| value);
            if nearest.is_empty() {
                let by_distance = values.into_iter().sorted_by_cached_key(|value| text::distance(&name, value));
                nearest.extend(by_distance.take(MOST_SUGGESTED));
            }
            let nearest = nearest.iter().map(|value| text::clean_line(value).into_owned()).collect();
            TraceError::NoSuchValue { path, value: typed.chars().take(LONGEST_VALUE).collect(), nearest }
        })
    }

    fn in_each_shape(&self, located: &LocatedPath<'a>) -> Vec<(Known<'a>, [AtPath<'a>; 2])> {
        self.distinct_shapes().map(|shape| (shape, self.find(located, shape))).collect()
    }
}

/// How many characters of an unknown value are compared with the known ones, and quoted.
const LONGEST_VALUE: usize = 200;

fn all_values(shapes: &[(Known, [AtPath; 2])]) -> Vec<String> {
    shapes.iter().flat_map(|(_, sides)| listed(sides)).unique().collect()
}

/// The value behind a constant such as `OSSKU.AZURE_LINUX3` or `containerservice.OSSKUAzureLinux3`.
fn value_of_constant(Known { member, origin }: Known, property: Property, typed: &str) -> Option<String> {
    let in_language = |language| {
        let siblings = Module::members_beside(origin.release(), member).ok()?;
        let names = SdkNames::new(language, origin.release().id().version()?, member, None, siblings);
        names.enum_value_named(property.ty(), typed)
    };
    // A wheel has only Python's name of a value, and the other SDKs have the same letters.
    let by_letters = || {
        let constant = typed.rsplit('.').next().filter(|name| name.starts_with(char::is_alphabetic))?;
        let named = property.ty().enum_values().into_iter().filter(|value| {
            let text = text_of(value.value());
            [Some(&*text), value.python_name()].into_iter().flatten().any(|name| is_same_name(name, constant))
        });
        named.exactly_one().ok()
    };
    let value = Language::PULUMI.into_iter().find_map(in_language).or_else(by_letters)?;
    Some(text_of(value.value()))
}
