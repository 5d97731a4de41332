//! Copies members from any graphs into one, so that each distinct shape is stored once.

use foldhash::HashMap;
use itertools::Itertools;

use super::fingerprint::{Fingerprint, Fingerprints};
use crate::schema::{
    EnumValueSpec, GraphBuilder, Member, MemberSpec, Naming, Object, PropertySpec, Shape, Type, TypeId, TypeKey,
};

pub struct Merger<'a> {
    pub builder: GraphBuilder,
    with_descriptions: bool,
    fingerprints: Fingerprints,
    objects: HashMap<Fingerprint, TypeId>,
    copied_types: HashMap<TypeKey, TypeId>,
    copied_members: HashMap<Member<'a>, u32>,
    undefined: Vec<(TypeId, Object<'a>)>,
}

impl<'a> Merger<'a> {
    pub fn new(namespace: &str, with_descriptions: bool) -> Self {
        Self {
            builder: GraphBuilder::new(namespace),
            with_descriptions,
            fingerprints: Fingerprints::new(with_descriptions),
            objects: HashMap::default(),
            copied_types: HashMap::default(),
            copied_members: HashMap::default(),
            undefined: Vec::new(),
        }
    }

    pub fn add_roster(&mut self, members: &[Member<'a>]) {
        let ids = members.iter().map(|&member| self.member(member)).collect_vec();
        self.builder.push_roster(&ids);
    }

    fn member(&mut self, member: Member<'a>) -> u32 {
        if let Some(&id) = self.copied_members.get(&member) {
            return id;
        }
        let spec = MemberSpec {
            kind: member.kind(),
            name: member.name(),
            is_explicit: member.explicit_version().is_some(),
            api_version: member.api_version(),
            api_versions: member.api_versions(),
            aliases: member.aliases(),
            inputs: self.ty(member.inputs()),
            outputs: self.ty(member.outputs()),
            description: self.prose(|| member.description()),
            examples: self.prose(|| member.examples()),
            extras: member.extras(),
        };
        while let Some((id, object)) = self.undefined.pop() {
            self.define(id, object);
        }
        let id = self.builder.member(&spec);
        self.copied_members.insert(member, id);
        id
    }

    fn ty(&mut self, ty: Type<'a>) -> TypeId {
        match ty.shape() {
            Shape::Unknown => TypeId::UNKNOWN,
            Shape::Any => TypeId::ANY,
            Shape::String => TypeId::STRING,
            Shape::Integer => TypeId::INTEGER,
            Shape::Number => TypeId::NUMBER,
            Shape::Boolean => TypeId::BOOLEAN,
            Shape::Asset => TypeId::ASSET,
            Shape::Array(item) => self.once(ty, |this| {
                let item = this.ty(item);
                this.builder.array(item)
            }),
            Shape::Map(item) => self.once(ty, |this| {
                let item = this.ty(item);
                this.builder.map(item)
            }),
            Shape::Union(union) => self.once(ty, |this| {
                let choices = union.choices().map(|choice| this.ty(choice)).collect_vec();
                this.builder.union(&choices)
            }),
            Shape::Enum(enumeration) => self.once(ty, |this| {
                let values = enumeration.values().map(|value| EnumValueSpec {
                    value: value.value().to_json(),
                    name: value.name().unwrap_or_default(),
                    python_name: value.python_name().unwrap_or_default(),
                    description: this.prose(|| value.description()),
                });
                let values = values.collect_vec();
                let naming = Naming {
                    name: enumeration.name(),
                    foreign_module: enumeration.foreign_module().unwrap_or_default(),
                    description: this.prose(|| enumeration.description()),
                };
                this.builder.enumeration(naming, enumeration.is_open(), &values)
            }),
            Shape::Object(object) => *self.objects.entry(self.fingerprints.of(object)).or_insert_with(|| {
                let id = self.builder.declare_object();
                self.undefined.push((id, object));
                id
            }),
        }
    }

    fn once(&mut self, ty: Type, copy: impl FnOnce(&mut Self) -> TypeId) -> TypeId {
        if let Some(&id) = self.copied_types.get(&ty.key()) {
            return id;
        }
        let id = copy(self);
        self.copied_types.insert(ty.key(), id);
        id
    }

    fn define(&mut self, id: TypeId, object: Object<'a>) {
        let properties = object.properties().map(|property| {
            let spec = PropertySpec {
                name: property.name(),
                ty: self.ty(property.ty()),
                flags: property.flags(),
                value: property.value().map(|value| value.to_json()),
                description: self.prose(|| property.description()),
                extras: property.extras(),
            };
            self.builder.property(&spec)
        });
        let properties = properties.collect_vec();
        let naming = Naming {
            name: object.name(),
            foreign_module: object.foreign_module().unwrap_or_default(),
            description: self.prose(|| object.description()),
        };
        self.builder.define_object(id, naming, &properties);
    }

    fn prose(&self, read: impl FnOnce() -> Option<&'a str>) -> &'a str {
        self.with_descriptions.then(read).flatten().unwrap_or_default()
    }
}
