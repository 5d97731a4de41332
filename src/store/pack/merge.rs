//! Copies members from any graphs into one, so that each distinct shape is stored once.
//!
//! A member can have a fallback: the same member in another copy of its release. The two are walked
//! together. The shape is always the member's own, and the fallback fills in what that does not say.
//! So `sku.name` from a wheel gains the replacement flag of `sku.name` in a schema.json.

use foldhash::HashMap;
use itertools::Itertools;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::contents::Listed;
use super::fingerprint::{Fingerprint, Fingerprints};
use super::write::Descriptions;
use crate::schema::{
    Enum, EnumValue, EnumValueSpec, Flags, GraphBuilder, Member, MemberSpec, Naming, Object, Property, PropertySpec,
    ReleaseId, Shape, Type, TypeId, TypeKey,
};

pub(super) struct Merger<'a> {
    pub builder: GraphBuilder,
    descriptions: Descriptions,
    /// An older catalog gives only descriptions: a constraint that the newer one dropped stays dropped.
    takes_only_prose: bool,
    fingerprints: Fingerprints,
    objects: HashMap<(Fingerprint, Option<Fingerprint>), TypeId>,
    copied_types: HashMap<(TypeKey, Option<TypeKey>), TypeId>,
    copied_members: HashMap<Listed<'a>, u32>,
    /// Objects that are referred to and still need their properties, each with its fallback.
    undefined: Vec<(TypeId, Object<'a>, Option<Object<'a>>)>,
}

impl<'a> Merger<'a> {
    pub fn new(namespace: &str, descriptions: Descriptions) -> Self {
        Self {
            builder: GraphBuilder::new(namespace),
            descriptions,
            takes_only_prose: false,
            fingerprints: Fingerprints::new(descriptions),
            objects: HashMap::default(),
            copied_types: HashMap::default(),
            copied_members: HashMap::default(),
            undefined: Vec::new(),
        }
    }

    /// Returns their positions in the builder's table.
    pub fn add_members(&mut self, release: &ReleaseId, members: &[Listed<'a>]) -> Vec<u32> {
        self.takes_only_prose = *release == ReleaseId::Arm;
        members.iter().map(|&listed| self.member(listed)).collect()
    }

    fn member(&mut self, listed: Listed<'a>) -> u32 {
        if let Some(&id) = self.copied_members.get(&listed) {
            return id;
        }
        let Listed { member, name, fallback } = listed;
        let spec = MemberSpec {
            kind: member.kind(),
            name,
            is_explicit: member.explicit_version().is_some(),
            api_version: member.api_version(),
            api_versions: [member].into_iter().chain(fallback).flat_map(Member::api_versions).collect(),
            aliases: member.aliases(),
            inputs: self.ty(member.inputs(), fallback.map(Member::inputs)),
            outputs: self.ty(member.outputs(), fallback.map(Member::outputs)),
            description: self.prose(member, fallback, Member::description),
            examples: self.prose(member, fallback, Member::examples),
            extras: self.extras(member.extras(), fallback.map(Member::extras)),
            // 1.x deprecates thousands of explicit versions, each in its own words. That would be over half of
            // what a timeline unpacks, while a pack without descriptions has its block of examples to spare.
            sets_message_aside: self.descriptions == Descriptions::Drop && member.explicit_version().is_some(),
        };
        while let Some((id, object, fallback)) = self.undefined.pop() {
            self.define(id, object, fallback);
        }
        let id = self.builder.member(&spec);
        self.copied_members.insert(listed, id);
        id
    }

    /// Sources differ in how they wrap a type in unions, so `fallback` is passed down whole, and an
    /// object or an enum looks for its counterpart anywhere inside it.
    fn ty(&mut self, ty: Type<'a>, fallback: Option<Type<'a>>) -> TypeId {
        let key = (ty.key(), fallback.map(Type::key));
        if let Some(&id) = self.copied_types.get(&key) {
            return id;
        }
        let id = match ty.shape() {
            Shape::Unknown => TypeId::UNKNOWN,
            Shape::Any => TypeId::ANY,
            Shape::String => TypeId::STRING,
            Shape::Integer => TypeId::INTEGER,
            Shape::Number => TypeId::NUMBER,
            Shape::Boolean => TypeId::BOOLEAN,
            Shape::Asset => TypeId::ASSET,
            Shape::Array(item) => {
                let item = self.ty(item, fallback);
                self.builder.array(item)
            }
            Shape::Map(item) => {
                let item = self.ty(item, fallback);
                self.builder.map(item)
            }
            Shape::Union(union) => {
                let choices = union.choices().map(|choice| self.ty(choice, fallback)).collect_vec();
                self.builder.union(&choices)
            }
            Shape::Enum(enumeration) => self.enumeration(enumeration, fallback),
            Shape::Object(object) => {
                let fallback = fallback.into_iter().flat_map(Type::objects).find(|other| other.name() == object.name());
                let key = (self.fingerprints.of(object), fallback.map(|other| self.fingerprints.of(other)));
                *self.objects.entry(key).or_insert_with(|| {
                    let id = self.builder.declare_object();
                    self.undefined.push((id, object, fallback));
                    id
                })
            }
        };
        self.copied_types.insert(key, id);
        id
    }

    fn enumeration(&mut self, enumeration: Enum<'a>, fallback: Option<Type<'a>>) -> TypeId {
        let fallback = fallback.into_iter().flat_map(Type::enums).find(|other| other.name() == enumeration.name());
        let others: HashMap<_, _> =
            fallback.into_iter().flat_map(Enum::values).map(|other| (other.value(), other)).collect();
        let values = enumeration.values().map(|value| {
            let other = others.get(&value.value()).copied();
            EnumValueSpec {
                value: value.value().to_json(),
                name: either(value, other, EnumValue::name),
                python_name: either(value, other, EnumValue::python_name),
                description: self.prose(value, other, EnumValue::description),
            }
        });
        let values = values.collect_vec();
        let naming = Naming {
            name: enumeration.name(),
            foreign_module: enumeration.foreign_module().unwrap_or_default(),
            description: self.prose(enumeration, fallback, Enum::description),
        };
        self.builder.enumeration(naming, enumeration.is_open(), &values)
    }

    fn define(&mut self, id: TypeId, object: Object<'a>, fallback: Option<Object<'a>>) {
        let names = |object: Object<'a>| object.properties().map(Property::name);
        let is_same_object = fallback.is_some_and(|other| names(other).eq(names(object)));
        let properties = object.properties().map(|property| {
            let other = fallback.and_then(|other| other.property(property.name()));
            let mut flags = property.flags();
            if let Some(other) = other.filter(|_| !self.takes_only_prose) {
                flags |= other.flags() & Flags::SECRET;
                // A cut-down schema may have lost its flags too, so its "does not replace" is no answer.
                if !flags.contains(Flags::REPLACEMENT_KNOWN)
                    && (is_same_object || other.flags().contains(Flags::REPLACES))
                {
                    flags |= other.flags() & (Flags::REPLACEMENT_KNOWN | Flags::REPLACES);
                }
            }
            let spec = PropertySpec {
                name: property.name(),
                ty: self.ty(property.ty(), other.map(Property::ty)),
                flags,
                value: property.value().map(|value| value.to_json()),
                description: self.prose(property, other, Property::description),
                extras: self.extras(property.extras(), other.map(Property::extras)),
            };
            self.builder.property(&spec)
        });
        let properties = properties.collect_vec();
        let naming = Naming {
            name: object.name(),
            foreign_module: object.foreign_module().unwrap_or_default(),
            description: self.prose(object, fallback, Object::description),
        };
        self.builder.define_object(id, naming, &properties);
    }

    fn prose<T>(&self, own: T, fallback: Option<T>, read: impl Fn(T) -> Option<&'a str>) -> &'a str {
        if self.descriptions == Descriptions::Keep { either(own, fallback, read) } else { "" }
    }

    /// Every field that `own` leaves unset comes from `fallback`.
    fn extras<T: Serialize + DeserializeOwned + PartialEq>(&self, own: T, fallback: Option<T>) -> T {
        let fill = |fallback: T| {
            let mut fields = serde_json::to_value(&own).ok()?;
            let others = serde_json::to_value(fallback).ok()?;
            for (name, field) in fields.as_object_mut()?.iter_mut().filter(|(_, field)| field.is_null()) {
                *field = others[name].clone();
            }
            serde_json::from_value(fields).ok()
        };
        fallback.filter(|fallback| !self.takes_only_prose && *fallback != own).and_then(fill).unwrap_or(own)
    }
}

fn either<'a, T>(own: T, fallback: Option<T>, read: impl Fn(T) -> Option<&'a str>) -> &'a str {
    read(own).or_else(|| read(fallback?)).unwrap_or_default()
}
