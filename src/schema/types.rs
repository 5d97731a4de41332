//! Types, which form a graph with cycles. Only objects can be part of a cycle.

use std::cmp::Reverse;
use std::fmt;

use foldhash::{HashSet, HashSetExt};
use itertools::Itertools;

use super::tables::{EnumValueRecord, NamedRecord, TypeRecord};
use super::text::is_same_name;
use super::{Family, Graph, PathError, PathSearch, Property, ResolvedPath, Spelling, TypeId, Value};

/// Types with equal keys are alike all the way down. Types of different packs can be alike without that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeKey(Family, u32);

/// Displays as `string`, `IPRule[]`, `map<string>`, `string | Kind` or `A | B`.
#[derive(Clone, Copy, derive_more::Debug)]
#[debug("{self}")]
pub struct Type<'a> {
    pub(super) graph: &'a Graph,
    pub(super) id: TypeId,
}

/// What kind of type a [`Type`] is, with what lies inside it.
#[derive(Clone, Copy, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Shape<'a> {
    /// A reference that the source left dangling.
    Unknown,
    Any,
    String,
    Integer,
    Number,
    Boolean,
    /// A Pulumi asset or archive.
    Asset,
    Array(Type<'a>),
    Map(Type<'a>),
    Union(Union<'a>),
    Enum(Enum<'a>),
    Object(Object<'a>),
}

impl<'a> Type<'a> {
    pub fn key(self) -> TypeKey {
        TypeKey(self.graph.family, self.graph.type_index(self.id))
    }

    /// A number below its graph's [`Graph::type_count`].
    pub fn index(self) -> usize {
        self.graph.type_index(self.id) as usize
    }

    #[inline]
    pub fn shape(self) -> Shape<'a> {
        let graph = self.graph;
        match graph.type_record(self.id) {
            TypeRecord::Unknown => Shape::Unknown,
            TypeRecord::Any => Shape::Any,
            TypeRecord::String => Shape::String,
            TypeRecord::Integer => Shape::Integer,
            TypeRecord::Number => Shape::Number,
            TypeRecord::Boolean => Shape::Boolean,
            TypeRecord::Asset => Shape::Asset,
            &TypeRecord::Array(id) => Shape::Array(Type { graph, id }),
            &TypeRecord::Map(id) => Shape::Map(Type { graph, id }),
            &TypeRecord::Union(list) => Shape::Union(Union { graph, choices: graph.list(list) }),
            TypeRecord::Enum(record) => Shape::Enum(Enum { graph, record, is_open: false }),
            TypeRecord::OpenEnum(record) => Shape::Enum(Enum { graph, record, is_open: true }),
            TypeRecord::Object(record) => Shape::Object(Object { ty: self, record }),
        }
    }

    /// Calls `visit` with what lies inside any arrays, maps and unions.
    fn for_each_leaf(self, visit: &mut impl FnMut(Shape<'a>)) {
        match self.shape() {
            Shape::Array(item) | Shape::Map(item) => item.for_each_leaf(visit),
            Shape::Union(union) => union.choices().for_each(|choice| choice.for_each_leaf(visit)),
            leaf => visit(leaf),
        }
    }

    /// Whether anything inside any arrays, maps and unions passes a test.
    pub fn has_leaf(self, test: impl Fn(Shape<'a>) -> bool) -> bool {
        let mut passes = false;
        self.for_each_leaf(&mut |leaf| passes |= test(leaf));
        passes
    }

    /// Visits the objects inside any arrays, maps and unions.
    pub fn for_each_object(self, mut visit: impl FnMut(Object<'a>)) {
        self.for_each_leaf(&mut |leaf| {
            if let Shape::Object(object) = leaf {
                visit(object);
            }
        });
    }

    /// The type inside any arrays and maps.
    pub fn innermost(mut self) -> Self {
        while let Shape::Array(item) | Shape::Map(item) = self.shape() {
            self = item;
        }
        self
    }

    pub fn is_union_of_objects(self) -> bool {
        let Shape::Union(union) = self.shape() else { return false };
        union.choices().all(|choice| matches!(choice.shape(), Shape::Object(_)))
    }

    /// The objects that [`Self::for_each_object`] visits.
    pub fn objects(self) -> Vec<Object<'a>> {
        let mut objects = Vec::new();
        self.for_each_object(|object| objects.push(object));
        objects
    }

    /// The properties of [`Self::objects`], one object after the other.
    pub fn properties(self) -> impl Iterator<Item = Property<'a>> {
        self.objects().into_iter().flat_map(Object::properties)
    }

    /// The enums inside any arrays, maps and unions.
    pub fn enums(self) -> Vec<Enum<'a>> {
        let mut enums = Vec::new();
        self.for_each_leaf(&mut |leaf| {
            if let Shape::Enum(enumeration) = leaf {
                enums.push(enumeration);
            }
        });
        enums
    }

    /// The values of [`Self::enums`], each once.
    pub fn enum_values(self) -> Vec<EnumValue<'a>> {
        let mut values = self.enums().into_iter().flat_map(Enum::values).collect_vec();
        let mut seen = HashSet::with_capacity(values.len());
        values.retain(|value| seen.insert(value.value()));
        values
    }

    /// [`Self::objects`], each with the constant that tells it from the others.
    ///
    /// No SDK names the discriminator, so it is the constant that tells the most objects apart.
    pub fn variants(self) -> Vec<Variant<'a>> {
        let mut variants = self.objects().into_iter().map(|object| Variant { object, tag: None }).collect_vec();
        let mut constants = Vec::new();
        for (position, variant) in variants.iter().enumerate() {
            constants
                .extend(variant.object.properties().filter(|tag| tag.constant().is_some()).map(|tag| (position, tag)));
        }
        let names = || constants.iter().map(|(_, tag)| tag.name_index());
        // Mostly only one property is constant, and then there is nothing to count.
        let contested = if names().all_equal() { &[] } else { &constants[..] };
        let distinct = contested.iter().map(|(_, tag)| (tag.name_index(), tag.constant()));
        let distinct = distinct.sorted_unstable().dedup().collect_vec();
        let count_of = |name: usize| {
            distinct.partition_point(|(other, _)| *other <= name) - distinct.partition_point(|(other, _)| *other < name)
        };
        let discriminator = names().min_by_key(|&name| Reverse(count_of(name)));
        for (position, tag) in constants.into_iter().filter(|(_, tag)| Some(tag.name_index()) == discriminator) {
            variants[position].tag = Some(tag);
        }
        variants
    }

    /// The properties at a path of exact wire names: several where it passes through a union.
    pub fn find(self, path: &str) -> Vec<Property<'a>> {
        PathSearch::new(&[self], path, Spelling::Exact).found().map(|found| found.properties).unwrap_or_default()
    }

    /// What a path names, in the wire's spelling, any SDK's or ARM's.
    pub fn resolve(self, typed: &str) -> Result<ResolvedPath<'a>, PathError> {
        super::resolve(&[self], typed)
    }
}

impl fmt::Display for Type<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.shape() {
            Shape::Array(item) => match item.shape() {
                Shape::Union(_) | Shape::Enum(Enum { is_open: true, .. }) => write!(formatter, "({item})[]"),
                _ => write!(formatter, "{item}[]"),
            },
            Shape::Map(item) => write!(formatter, "map<{item}>"),
            Shape::Union(union) => write!(formatter, "{}", union.choices().format(" | ")),
            Shape::Enum(enumeration) => {
                let open = if enumeration.is_open { "string | " } else { "" };
                write!(formatter, "{open}{}", non_empty(enumeration.name()).unwrap_or("enum"))
            }
            Shape::Object(object) => formatter.write_str(non_empty(object.name()).unwrap_or("object")),
            scalar => formatter.write_str(scalar.into()),
        }
    }
}

fn non_empty(text: &str) -> Option<&str> {
    (!text.is_empty()).then_some(text)
}

/// Two or more types. `string | SomeEnum` is not a union but an open [`Enum`].
#[derive(Clone, Copy)]
pub struct Union<'a> {
    graph: &'a Graph,
    choices: &'a [u32],
}

impl<'a> Union<'a> {
    pub fn choices(self) -> impl ExactSizeIterator<Item = Type<'a>> + Clone {
        self.choices.iter().map(move |&id| Type { graph: self.graph, id: TypeId(id) })
    }
}

/// One of the objects that a union may be.
#[derive(Clone, Copy)]
pub struct Variant<'a> {
    pub object: Object<'a>,
    /// The constant property that selects this variant.
    pub tag: Option<Property<'a>>,
}

impl Variant<'_> {
    /// The constant that selects the variant, or else its type's name.
    pub fn label(&self) -> String {
        match self.tag.and_then(Property::constant) {
            Some(constant) => constant.to_string(),
            None => self.object.ty.to_string(),
        }
    }
}

/// A type with named properties.
#[derive(Clone, Copy)]
pub struct Object<'a> {
    ty: Type<'a>,
    record: &'a NamedRecord,
}

impl PartialEq for Object<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.ty.key() == other.ty.key()
    }
}

impl<'a> Object<'a> {
    pub fn ty(self) -> Type<'a> {
        self.ty
    }

    /// The schema's name for the type, without any `Args`. Empty for a member's inputs and outputs.
    pub fn name(self) -> &'a str {
        self.ty.graph.name(self.record.name)
    }

    /// The module that declares the type, if that is not the module of the member that uses it.
    pub fn foreign_module(self) -> Option<&'a str> {
        non_empty(self.ty.graph.name(self.record.module))
    }

    pub fn description(self) -> Option<&'a str> {
        self.ty.graph.description(self.record.description)
    }

    fn ids(self) -> &'a [u32] {
        self.ty.graph.list(self.record.items)
    }

    /// Sorted by name, in byte order.
    pub fn properties(self) -> impl ExactSizeIterator<Item = Property<'a>> + DoubleEndedIterator + Clone {
        self.ids().iter().map(move |&id| Property { graph: self.ty.graph, id })
    }

    /// The properties, with those inside an [envelope](Property::is_envelope) in its place.
    pub fn flattened(self) -> impl Iterator<Item = Property<'a>> {
        self.properties().flat_map(|property| {
            let inside = if property.is_envelope() { property.ty().objects() } else { Vec::new() };
            inside.is_empty().then_some(property).into_iter().chain(inside.into_iter().flat_map(Self::properties))
        })
    }

    pub fn property(self, name: &str) -> Option<Property<'a>> {
        let (ids, graph) = (self.ids(), self.ty.graph);
        let position = ids.binary_search_by_key(&name, |&id| Property { graph, id }.name()).ok()?;
        Some(Property { graph, id: ids[position] })
    }

    /// As [`Self::property`], or else in any letter case and with any punctuation.
    pub fn property_like(self, name: &str) -> Option<Property<'a>> {
        self.property(name).or_else(|| self.properties().find(|own| is_same_name(own.name(), name)))
    }
}

/// A type with listed values.
#[derive(Clone, Copy)]
pub struct Enum<'a> {
    graph: &'a Graph,
    record: &'a NamedRecord,
    is_open: bool,
}

impl<'a> Enum<'a> {
    /// Empty in Azure's catalog, where enums have no name.
    pub fn name(self) -> &'a str {
        self.graph.name(self.record.name)
    }

    /// See [`Object::foreign_module`].
    pub fn foreign_module(self) -> Option<&'a str> {
        non_empty(self.graph.name(self.record.module))
    }

    pub fn description(self) -> Option<&'a str> {
        self.graph.description(self.record.description)
    }

    /// Whether any other string is accepted too.
    pub fn is_open(self) -> bool {
        self.is_open
    }

    /// In the order of the source.
    pub fn values(self) -> impl ExactSizeIterator<Item = EnumValue<'a>> + Clone {
        let graph = self.graph;
        let ids = graph.list(self.record.items);
        ids.iter().map(move |&id| EnumValue { graph, record: graph.enum_value_record(id) })
    }
}

/// One value of an [`Enum`].
#[derive(Clone, Copy)]
pub struct EnumValue<'a> {
    graph: &'a Graph,
    record: &'a EnumValueRecord,
}

impl<'a> EnumValue<'a> {
    pub fn value(self) -> Value<'a> {
        Value(self.graph.name(self.record.value))
    }

    /// The schema's name for the value, from which each SDK derives its own. Often unknown.
    pub fn name(self) -> Option<&'a str> {
        non_empty(self.graph.name(self.record.name))
    }

    /// The Python SDK's name for the value, where it is known.
    pub fn python_name(self) -> Option<&'a str> {
        non_empty(self.graph.name(self.record.python_name))
    }

    pub fn description(self) -> Option<&'a str> {
        self.graph.description(self.record.description)
    }
}
