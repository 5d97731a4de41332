//! One difference, in the user's terms.

use std::fmt;

use compact_str::{CompactString, ToCompactString};
use serde::{Serialize, Serializer};

use super::{ChangeKind, Rule, likely_successor};
use crate::schema::text::clean_line;
use crate::schema::{Member, PropertyPath, Shape, Side, Type, Value};

/// What a change replaces or brings: a type, a value, an API version or a description.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, derive_more::Display)]
#[display("{text}")]
pub struct Detail {
    text: CompactString,
    /// Set for a literal whose JSON is its text, rather than its text in quotes.
    is_json: bool,
    /// Set for a union of so many types that its first few have to stand for it.
    brief: Option<Box<str>>,
}

impl Detail {
    pub fn of(shown: impl fmt::Display) -> Self {
        Self { text: shown.to_compact_string(), is_json: false, brief: None }
    }

    pub(super) fn of_type(ty: Type) -> Self {
        let choices = match ty.shape() {
            Shape::Union(union) => union.choices().collect(),
            _ => Vec::new(),
        };
        let brief = match choices[..] {
            [first, second, _, _, .., last] => Some(format!("{first} | {second} | … | {last}").into()),
            _ => None,
        };
        Self { brief, ..Self::of(ty) }
    }

    pub fn literal(value: Value) -> Self {
        let text = value.to_compact_string();
        Self { is_json: text == value.as_json(), text, brief: None }
    }

    /// A literal that is not the schema's.
    pub fn of_json(value: &serde_json::Value) -> Self {
        value.as_str().map_or_else(|| Self { is_json: true, ..Self::of(value) }, |text| Self::of(clean_line(text)))
    }

    pub(super) fn flag(value: bool) -> Self {
        Self { is_json: true, ..Self::of(value) }
    }

    /// Safe to print. Only a description can span lines.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn brief(&self) -> &str {
        self.brief.as_deref().unwrap_or(&self.text)
    }

    pub fn to_json(&self) -> serde_json::Value {
        serde_json::to_value(self).unwrap_or_default()
    }
}

impl Serialize for Detail {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.is_json {
            serde_json::from_str::<serde_json::Value>(&self.text).unwrap_or_default().serialize(serializer)
        } else {
            serializer.serialize_str(&self.text)
        }
    }
}

/// One difference between two members. It serializes as a change in the JSON of a diff.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Change {
    #[serde(skip)]
    pub rule: Rule,
    pub kind: ChangeKind,
    pub breaking: bool,
    /// `None` for a change to the member as a whole.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub side: Option<Side>,
    /// The shortest path at which it shows. Empty for the member, or a side, as a whole.
    #[serde(skip_serializing_if = "str::is_empty")]
    pub path: PropertyPath,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub old: Option<Detail>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new: Option<Detail>,
    /// The values of an enum that a type became, or the value whose description changed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<Detail>,
    /// The variants of the nearest union on the path that have the change, unless all do.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub variants: Vec<String>,
    /// How many more paths on this side lead to the same changed type.
    #[serde(skip_serializing_if = "is_default")]
    pub other_places: u64,
    /// Whether a cycle leads there too, which makes `other_places` a lower bound.
    #[serde(skip_serializing_if = "is_default")]
    pub recursive: bool,
    /// A guess at the path that takes a removed property's place.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub likely_successor: Option<Box<PropertyPath>>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Change {
    pub(crate) fn new(rule: Rule, side: Option<Side>, old: Option<Detail>, new: Option<Detail>) -> Self {
        Self {
            rule,
            kind: rule.kind(),
            breaking: rule.is_breaking(side),
            side,
            path: PropertyPath::default(),
            old,
            new,
            values: Vec::new(),
            variants: Vec::new(),
            other_places: 0,
            recursive: false,
            likely_successor: None,
        }
    }

    /// Adds the guess, if this change between two members is the removal of a property.
    pub(crate) fn guess_successor(&mut self, old: Member, new: Member) {
        if let (Rule::PropertyRemoved, Some(side)) = (self.rule, self.side) {
            self.likely_successor = likely_successor(old, new, side, &self.path).map(Box::new);
        }
    }

    /// Tells one change to a member from another, whichever variants and other places have it.
    pub(crate) fn identity(&self) -> impl Ord {
        self.identity_at(&self.path)
    }

    /// The identity that it would have at another path.
    pub(super) fn identity_at<'c>(&'c self, path: &'c PropertyPath) -> impl Ord {
        (self.side, path, self.rule, &self.old, &self.new, &self.values)
    }

    /// Whether it can break a program that names no type or enum constant, such as one in YAML.
    pub fn breaks_shape(&self) -> bool {
        self.breaking && self.effect() != Effect::Informational
    }

    pub fn effect(&self) -> Effect {
        use ChangeKind::*;
        match self.kind {
            ResourceAdded | FunctionAdded | PropertyAdded | EnumValueAdded | VariantAdded => Effect::Added,
            ResourceRemoved | FunctionRemoved | PropertyRemoved | EnumValueRemoved | VariantRemoved | UnknownName => {
                Effect::Removed
            }
            UnknownInput | UnknownValue | UnknownOutput | UnknownPath | TypeRemoved | ModuleRemoved => Effect::Removed,
            MissingInput | TypeMoved => Effect::Changed,
            ResourceMoved | FunctionMoved | TypeChanged | NowRequired | NowOptional | DefaultChanged
            | ReplacementChanged | ConstraintChanged | ApiVersionChanged | MayBeAnother | DescriptionChanged => {
                Effect::Changed
            }
            TypeRenamed | EnumConstantRenamed | ApiVersionAdded | ApiVersionRemoved => Effect::Informational,
        }
    }
}

/// What a change does, which gives it its mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Added,
    Removed,
    Changed,
    /// A renamed type, or another API version on offer: no change to the values that a program writes or reads.
    Informational,
}

/// Numbers of changes by [`Effect`]. Those that break are counted under their effect too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counts {
    /// Those that break by changing a shape.
    pub breaking: usize,
    /// Those that break only code which names an input's type or enum constant.
    pub breaking_names: usize,
    pub added: usize,
    pub removed: usize,
    pub changed: usize,
    pub informational: usize,
}

impl Counts {
    pub fn of<'c>(changes: impl IntoIterator<Item = &'c Change>) -> Self {
        let mut counts = Self::default();
        for change in changes {
            counts.breaking += usize::from(change.breaks_shape());
            counts.breaking_names += usize::from(change.breaking && !change.breaks_shape());
            *match change.effect() {
                Effect::Added => &mut counts.added,
                Effect::Removed => &mut counts.removed,
                Effect::Changed => &mut counts.changed,
                Effect::Informational => &mut counts.informational,
            } += 1;
        }
        counts
    }

    pub fn total(&self) -> usize {
        self.added + self.removed + self.changed + self.informational
    }
}
