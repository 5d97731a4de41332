//! The language-neutral tree of values that every printer reads.

use itertools::Itertools;

use super::path::{self, Step};
use crate::schema::{Enum, EnumValue, Object, Property, Shape, Type, join_path};
use crate::sdk::text_of;

/// A value in its place.
#[derive(Clone)]
pub struct Node<'a> {
    /// The type of the place that the value fills. For a union it is wider than the value's own.
    pub declared: Type<'a>,
    pub value: Value<'a>,
}

#[derive(Clone)]
pub enum Value<'a> {
    Text(String),
    Integer(i64),
    Number(f64),
    Boolean(bool),
    Choice(Enum<'a>, EnumValue<'a>),
    /// The path of a file.
    Asset(String),
    /// It stands where any value will do.
    EmptyObject,
    /// The items' declared type, and the items.
    List(Type<'a>, Vec<Node<'a>>),
    /// Likewise, with each item's key.
    Map(Type<'a>, Vec<(String, Node<'a>)>),
    Record(Record<'a>),
    /// An expression of the program's language, written as it is.
    Code(String),
    Dynamic(Dynamic<'a>),
    /// A config value that is a number, a boolean, or a list or a map of text, as the node's type says. The default is JSON.
    TypedConfig {
        key: String,
        default: Option<String>,
    },
    /// Text that is joined when the program runs.
    Template(Vec<Part<'a>>),
    /// A required property of a type that requires itself, which no finite value can satisfy.
    Null,
}

impl<'a> Value<'a> {
    /// The simplest value that is these parts, one after the other.
    pub fn joined(parts: impl IntoIterator<Item = Part<'a>>) -> Self {
        let parts = parts.into_iter().coalesce(|before, after| match (before, after) {
            (Part::Text(before), Part::Text(after)) => Ok(Part::Text(before + &after)),
            apart => Err(apart),
        });
        match parts.exactly_one() {
            Ok(Part::Text(text)) => Self::Text(text),
            Ok(Part::Dynamic(dynamic)) => Self::Dynamic(dynamic),
            Err(parts) => Self::Template(parts.collect()),
        }
    }

    pub fn number(number: &serde_json::Number) -> Self {
        number.as_i64().map_or(Self::Number(number.as_f64().unwrap_or_default()), Self::Integer)
    }

    /// As it would be typed, if it holds no other value and is known before the program runs.
    pub fn typed(&self) -> Option<String> {
        Some(match self {
            Self::Text(text) | Self::Asset(text) | Self::Code(text) => text.clone(),
            Self::Integer(integer) => integer.to_string(),
            Self::Number(number) => number.to_string(),
            Self::Boolean(boolean) => boolean.to_string(),
            Self::Choice(_, choice) => text_of(choice.value()),
            Self::EmptyObject => "{}".to_owned(),
            Self::Null => "null".to_owned(),
            _ => return None,
        })
    }
}

/// Text that is known only when the program runs.
#[derive(Clone)]
pub enum Dynamic<'a> {
    Output(Reference<'a>),
    /// The key of a config value. In Bicep it is a parameter, and in AzAPI a variable.
    Config(String),
    /// Likewise, for a secret.
    Secret(String),
    /// A key of [`Program::constants`](super::Program::constants).
    Constant(String),
}

#[derive(Clone)]
pub enum Part<'a> {
    Text(String),
    Dynamic(Dynamic<'a>),
}

/// A text among the outputs of a resource, or in the result of a function.
#[derive(Clone)]
pub struct Reference<'a> {
    /// A position in [`Program::declarations`](super::Program::declarations).
    pub declaration: usize,
    /// Never empty.
    pub accesses: Vec<Access<'a>>,
}

impl Reference<'_> {
    /// Such as `keys[0].value`.
    pub fn path(&self) -> String {
        self.accesses.iter().fold(String::new(), |before, access| match access {
            Access::Id => "id".to_owned(),
            Access::Urn => "urn".to_owned(),
            Access::Property(_, property) => join_path(&before, property.name()),
            Access::Index(index) => path::item(&before, *index),
            Access::Key(key) => path::entry(&before, key),
        })
    }
}

/// One step into an output.
#[derive(Clone)]
pub enum Access<'a> {
    Id,
    Urn,
    /// A property, and the object that has it.
    Property(Object<'a>, Property<'a>),
    Index(usize),
    Key(String),
}

impl Access<'_> {
    pub fn is_optional(&self) -> bool {
        matches!(self, Self::Property(_, property) if !property.is_required())
    }
}

/// An object with the properties that the snippet sets.
#[derive(Clone)]
pub struct Record<'a> {
    pub object: Object<'a>,
    pub fields: Vec<Field<'a>>,
}

#[derive(Clone)]
pub struct Field<'a> {
    pub property: Property<'a>,
    pub node: Node<'a>,
}

impl Field<'_> {
    pub fn name(&self) -> &str {
        self.property.name()
    }
}

impl<'a> Node<'a> {
    /// The items of a list or a map.
    pub fn items(&self) -> Vec<&Self> {
        match &self.value {
            Value::List(_, items) => items.iter().collect(),
            Value::Map(_, entries) => entries.iter().map(|(_, item)| item).collect(),
            _ => Vec::new(),
        }
    }

    /// The records inside any lists and maps.
    pub fn records(&self) -> Vec<&Record<'a>> {
        match &self.value {
            Value::Record(record) => vec![record],
            _ => self.items().into_iter().flat_map(Self::records).collect(),
        }
    }

    /// Whether a record at or below it is one choice of a union.
    pub(super) fn has_union(&self) -> bool {
        let is_union = matches!(self.declared.innermost().shape(), Shape::Union(_));
        let has_union_inside = |record: &Record| record.fields.iter().any(|field| field.node.has_union());
        self.records().into_iter().any(|record| is_union || has_union_inside(record))
    }

    /// Itself, and every node below it.
    pub fn descendants(&self) -> Vec<&Self> {
        let children = match &self.value {
            Value::Record(record) => record.fields.iter().map(|field| &field.node).collect(),
            _ => self.items(),
        };
        std::iter::once(self).chain(children.into_iter().flat_map(Self::descendants)).collect()
    }

    /// Every reference and config value at or below it.
    pub fn dynamics(&self) -> Vec<&Dynamic<'a>> {
        match &self.value {
            Value::Dynamic(dynamic) => vec![dynamic],
            Value::Template(parts) => parts
                .iter()
                .filter_map(|part| if let Part::Dynamic(dynamic) = part { Some(dynamic) } else { None })
                .collect(),
            Value::Record(record) => record.dynamics(),
            _ => self.items().into_iter().flat_map(Self::dynamics).collect(),
        }
    }

    /// Follows the indexes and keys that a path starts with, and gives the rest of it.
    fn follow<'p>(&self, path: &'p str) -> Option<(&Self, &'p str)> {
        match (path::first_step(path), &self.value) {
            (Some((Step::Index(index), rest)), Value::List(_, items)) => items.get(index)?.follow(rest),
            (Some((Step::Key(key), rest)), Value::Map(_, entries)) => {
                entries.iter().find(|(own, _)| *own == key)?.1.follow(rest)
            }
            (Some((Step::Index(_) | Step::Key(_), _)), _) => None,
            _ => Some((self, path)),
        }
    }

    fn for_each_node(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        match &mut self.value {
            Value::Record(record) => record.for_each_node(visit),
            Value::List(_, items) => items.iter_mut().for_each(|item| item.for_each_node(visit)),
            Value::Map(_, entries) => entries.iter_mut().for_each(|(_, item)| item.for_each_node(visit)),
            _ => {}
        }
    }
}

impl<'a> Record<'a> {
    /// The last field on a path and the record that holds it. Without an index, any item will do.
    pub fn find(&self, path: &str) -> Option<(&Self, &Field<'a>)> {
        self.locate(path).map(|(holder, field, _)| (holder, field))
    }

    /// The value at a path.
    pub fn node(&self, path: &str) -> Option<&Node<'a>> {
        self.locate(path).map(|(.., node)| node)
    }

    /// A name may itself hold a dot, so each field is tried.
    fn locate(&self, path: &str) -> Option<(&Self, &Field<'a>, &Node<'a>)> {
        self.fields.iter().find_map(|field| match field.node.follow(path::below(path, field.name())?)? {
            (node, "") => Some((self, field, node)),
            (node, rest) => node.records().into_iter().find_map(|record| record.locate(rest.strip_prefix('.')?)),
        })
    }

    /// Every node in it.
    pub fn descendants(&self) -> impl Iterator<Item = &Node<'a>> {
        self.fields.iter().flat_map(|field| field.node.descendants())
    }

    pub fn dynamics(&self) -> Vec<&Dynamic<'a>> {
        self.fields.iter().flat_map(|field| field.node.dynamics()).collect()
    }

    pub(super) fn for_each_node(&mut self, visit: &mut impl FnMut(&mut Node<'a>)) {
        self.fields.iter_mut().for_each(|field| field.node.for_each_node(visit));
    }
}
