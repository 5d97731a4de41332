//! A property of an object.

use std::cmp::Ordering;

use super::tables::PropertyRecord;
use super::{ENVELOPE, Graph, PropertyExtras, Shape, Type, Value, extras};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u16 {
        const REQUIRED = 1;
        /// The value is the only one allowed, rather than a default.
        const CONSTANT = 1 << 1;
        /// The source may have written a union here as `any`, or an enum as `string`.
        const LOOSE_TYPE = 1 << 2;
        /// The source does not say whether there is a default or a constant.
        const DEFAULT_UNKNOWN = 1 << 3;
        const REPLACEMENT_KNOWN = 1 << 4;
        const REPLACES = 1 << 5;
        const SECRET = 1 << 6;
        const READ_ONLY = 1 << 7;
        const WRITE_ONLY = 1 << 8;
        /// The source does not say whether it is required.
        const REQUIRED_UNKNOWN = 1 << 9;
    }
}

/// Equal when they are the same stored record, like [`Member`](super::Member)s.
#[derive(Clone, Copy, derive_more::Debug)]
#[debug("{}: {}", self.name(), self.ty())]
pub struct Property<'a> {
    pub(super) graph: &'a Graph,
    pub(super) id: u32,
}

impl<'a> Property<'a> {
    fn record(self) -> &'a PropertyRecord {
        self.graph.property_record(self.id)
    }

    /// The wire name.
    pub fn name(self) -> &'a str {
        self.graph.name(self.record().name)
    }

    /// A small number that properties of one graph share exactly when they share a name.
    pub fn name_index(self) -> usize {
        self.record().name as usize
    }

    /// The order of their names. Within one family, equal names need no look at their text.
    #[inline]
    pub fn compare_names(self, other: Self) -> Ordering {
        let is_same =
            self == other || (self.graph.family == other.graph.family && self.record().name == other.record().name);
        if is_same { Ordering::Equal } else { self.name().cmp(other.name()) }
    }

    /// Whether its record is that of `other` with another type. Alike properties of different packs do not count.
    pub fn is_retyped(self, other: Self) -> bool {
        self.graph.family == other.graph.family
            && *self.record() == PropertyRecord { ty: self.record().ty, ..*other.record() }
    }

    pub fn ty(self) -> Type<'a> {
        Type { graph: self.graph, id: self.record().ty }
    }

    pub fn flags(self) -> Flags {
        Flags::from_bits_truncate(self.record().flags)
    }

    pub fn is_read_only(self) -> bool {
        self.flags().contains(Flags::READ_ONLY)
    }

    pub fn is_required(self) -> bool {
        self.flags().contains(Flags::REQUIRED)
    }

    /// Whether it is ARM's `properties` object, rather than a list or a map of that name.
    pub fn is_envelope(self) -> bool {
        self.name() == ENVELOPE && matches!(self.ty().shape(), Shape::Object(_) | Shape::Union(_))
    }

    /// Whether it may have properties that the source does not show.
    pub fn is_vague(self) -> bool {
        let is_loose = self.flags().contains(Flags::LOOSE_TYPE);
        self.ty().has_leaf(|leaf| matches!(leaf, Shape::Unknown) || (is_loose && matches!(leaf, Shape::Any)))
    }

    /// Its name in C#, where that is not the usual one.
    pub fn csharp_name(self) -> Option<String> {
        // Most extras are the catalog's constraints, which are not worth decoding for this.
        self.extras_json().contains("csharp_name").then(|| self.extras().csharp_name)?
    }

    /// Whether a change forces a replacement, or `None` if the source cannot tell.
    pub fn replaces(self) -> Option<bool> {
        let flags = self.flags();
        flags.contains(Flags::REPLACEMENT_KNOWN).then_some(flags.contains(Flags::REPLACES))
    }

    /// The default or the constant.
    pub fn value(self) -> Option<Value<'a>> {
        self.graph.tables.names.get_nonempty(self.record().value).map(Value)
    }

    pub fn default(self) -> Option<Value<'a>> {
        self.value().filter(|_| !self.flags().contains(Flags::CONSTANT))
    }

    pub fn constant(self) -> Option<Value<'a>> {
        self.flags().contains(Flags::CONSTANT).then(|| self.value())?
    }

    /// The values of its enums, and its constant.
    pub fn listed_values(self) -> impl Iterator<Item = Value<'a>> {
        self.ty().enum_values().into_iter().map(|listed| listed.value()).chain(self.constant())
    }

    pub fn description(self) -> Option<&'a str> {
        self.graph.description(self.record().description)
    }

    pub fn extras(self) -> PropertyExtras {
        extras::decode(self.extras_json())
    }

    /// The extras as stored, which is cheap to compare.
    pub fn extras_json(self) -> &'a str {
        self.graph.name(self.record().extras)
    }
}

impl PartialEq for Property<'_> {
    fn eq(&self, other: &Self) -> bool {
        let is_shared = || (self.id as usize) < self.graph.tables.properties.len();
        (self.graph.family, self.id) == (other.graph.family, other.id)
            && (std::ptr::eq(self.graph, other.graph) || is_shared())
    }
}

impl Eq for Property<'_> {}
