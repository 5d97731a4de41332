//! Builds a [`Graph`], cleaning its text and storing each distinct record once.

use std::hash::Hash;

use anyhow::Result;
use foldhash::HashMap;
use itertools::Itertools;
use serde_json::Value as Json;
use xxhash_rust::xxh3::xxh3_128;

use super::tables::{
    AliasRecord, EnumValueRecord, ListId, MemberRecord, NamedRecord, PropertyRecord, SCALARS, Strings, Tables, TextId,
    TypeRecord,
};
use super::{ApiVersion, Family, Flags, Graph, Indexes, Kind, MemberExtras, PropertyExtras, PropertyId, Token, TypeId};
use super::{extras, prose, text, value};

/// What an object or an enum is called. Any field may be empty.
#[derive(Clone, Copy, Default)]
pub struct Naming<'s> {
    pub name: &'s str,
    /// Set only if it differs from the module of the member that uses the type.
    pub foreign_module: &'s str,
    pub description: &'s str,
}

/// A property to add to a graph.
#[derive(Clone, Default)]
pub struct PropertySpec<'s> {
    pub name: &'s str,
    pub ty: TypeId,
    pub flags: Flags,
    /// The default or, with [`Flags::CONSTANT`], the constant.
    pub value: Option<Json>,
    pub description: &'s str,
    pub extras: PropertyExtras,
}

/// A value of an enum to add to a graph.
#[derive(Clone, Default)]
pub struct EnumValueSpec<'s> {
    pub value: Json,
    pub name: &'s str,
    pub python_name: &'s str,
    pub description: &'s str,
}

/// A resource or function to add to a graph.
#[derive(Clone, Default)]
pub struct MemberSpec<'s> {
    pub kind: Kind,
    pub name: &'s str,
    /// Whether `api_version` is part of the token.
    pub is_explicit: bool,
    pub api_version: Option<ApiVersion>,
    /// In any order, with or without `api_version`.
    pub api_versions: Vec<ApiVersion>,
    pub aliases: Vec<Token>,
    pub inputs: TypeId,
    pub outputs: TypeId,
    pub description: &'s str,
    pub examples: &'s str,
    pub extras: MemberExtras,
    /// Keeps the deprecation message among the examples, which are read only on demand.
    pub sets_message_aside: bool,
}

/// Where each distinct value is in its table. Text is known by its hash, so that it is not held twice.
#[derive(Default)]
struct Indices {
    names: HashMap<u128, TextId>,
    descriptions: HashMap<u128, TextId>,
    examples: HashMap<u128, TextId>,
    lists: HashMap<Vec<u32>, ListId>,
    types: HashMap<TypeRecord, u32>,
    properties: HashMap<PropertyRecord, u32>,
    enum_values: HashMap<EnumValueRecord, u32>,
    aliases: HashMap<AliasRecord, u32>,
    members: HashMap<MemberRecord, u32>,
}

fn intern<R: Hash + Eq + Copy>(index: &mut HashMap<R, u32>, table: &mut Vec<R>, record: R) -> u32 {
    *index.entry(record).or_insert_with(|| {
        table.push(record);
        table.len() as u32 - 1
    })
}

fn intern_text(index: &mut HashMap<u128, TextId>, table: &mut Strings, text: &str) -> TextId {
    if text.is_empty() { 0 } else { *index.entry(xxh3_128(text.as_bytes())).or_insert_with(|| table.push(text)) }
}

/// Takes types from the inside out, and then the members that use them.
pub struct GraphBuilder {
    namespace: String,
    pub(crate) tables: Tables,
    pub(crate) descriptions: Strings,
    pub(crate) examples: Strings,
    indices: Indices,
}

impl GraphBuilder {
    pub fn new(namespace: &str) -> Self {
        let empty_text = Strings::from_iter([""]);
        let mut builder = Self {
            namespace: namespace.to_owned(),
            tables: Tables { names: empty_text.clone(), types: SCALARS.to_vec(), ..Tables::default() },
            descriptions: empty_text.clone(),
            examples: empty_text,
            indices: Indices::default(),
        };
        builder.list(&[]);
        builder
    }

    pub fn array(&mut self, item: TypeId) -> TypeId {
        self.intern_type(TypeRecord::Array(item))
    }

    pub fn map(&mut self, item: TypeId) -> TypeId {
        self.intern_type(TypeRecord::Map(item))
    }

    /// Flattens nested unions and drops repeats. A string beside enums opens them instead.
    pub fn union(&mut self, choices: &[TypeId]) -> TypeId {
        let flattened = choices.iter().flat_map(|choice| match self.tables.types[choice.0 as usize] {
            TypeRecord::Union(inner) => self.tables.lists.get(inner),
            _ => std::slice::from_ref(&choice.0),
        });
        let mut flat: Vec<u32> = flattened.copied().collect();
        if flat.contains(&TypeId::STRING.0) {
            let mut has_enum = false;
            for id in &mut flat {
                if let TypeRecord::Enum(record) | TypeRecord::OpenEnum(record) = self.tables.types[*id as usize] {
                    *id = self.intern_type(TypeRecord::OpenEnum(record)).0;
                    has_enum = true;
                }
            }
            flat.retain(|&id| !has_enum || id != TypeId::STRING.0);
        }
        match flat.into_iter().unique().collect_vec()[..] {
            [] => TypeId::UNKNOWN,
            [only] => TypeId(only),
            ref distinct => {
                let list = self.list(distinct);
                self.intern_type(TypeRecord::Union(list))
            }
        }
    }

    pub fn enumeration(&mut self, naming: Naming, is_open: bool, values: &[EnumValueSpec]) -> TypeId {
        let ids = values.iter().map(|spec| {
            let record = EnumValueRecord {
                value: self.name(&value::encode(&spec.value)),
                name: self.name(spec.name),
                python_name: self.name(spec.python_name),
                description: self.description(spec.description),
            };
            intern(&mut self.indices.enum_values, &mut self.tables.enum_values, record)
        });
        let ids = ids.collect_vec();
        let record = self.named(naming, &ids);
        self.intern_type(if is_open { TypeRecord::OpenEnum(record) } else { TypeRecord::Enum(record) })
    }

    pub fn property(&mut self, spec: &PropertySpec) -> PropertyId {
        let record = PropertyRecord {
            name: self.name(spec.name),
            ty: spec.ty,
            flags: spec.flags.bits(),
            value: spec.value.as_ref().map_or(0, |json| self.name(&value::encode(json))),
            extras: self.name(&extras::encode(&spec.extras)),
            description: self.description(spec.description),
        };
        PropertyId(intern(&mut self.indices.properties, &mut self.tables.properties, record))
    }

    /// Reserves an object, so that it can be referred to before it is defined.
    pub fn declare_object(&mut self) -> TypeId {
        self.tables.types.push(TypeRecord::Unknown);
        TypeId(self.tables.types.len() as u32 - 1)
    }

    /// Of properties that share a name, the last one counts. An object that is declared and
    /// never defined is of unknown type.
    pub fn define_object(&mut self, declared: TypeId, naming: Naming, properties: &[PropertyId]) {
        self.tables.types[declared.0 as usize] = TypeRecord::Object(self.object_record(naming, properties));
    }

    /// An object that nothing inside it refers to.
    pub fn object(&mut self, naming: Naming, properties: &[PropertyId]) -> TypeId {
        let record = self.object_record(naming, properties);
        self.intern_type(TypeRecord::Object(record))
    }

    /// Returns the member's position among [`Graph::members`].
    pub fn member(&mut self, spec: &MemberSpec) -> u32 {
        let versions = spec.api_versions.iter().chain(&spec.api_version).sorted().dedup();
        let versions = versions.map(|version| self.name(version.as_str())).collect_vec();
        let mut extras = spec.extras.clone();
        let message = extras.deprecated.as_mut().filter(|_| spec.sets_message_aside).map(std::mem::take);
        let record = MemberRecord {
            kind: spec.kind,
            name: self.name(spec.name),
            is_explicit: spec.is_explicit,
            api_version: self.version(spec.api_version),
            api_versions: self.list(&versions),
            aliases: self.aliases(spec),
            inputs: spec.inputs,
            outputs: spec.outputs,
            extras: self.name(&extras::encode(&extras)),
            description: self.description(spec.description),
            examples: self.example(text::clean_prose(spec.examples).trim()),
            deprecation: message.map_or(0, |message| self.example(&text::clean_line(&message))),
        };
        intern(&mut self.indices.members, &mut self.tables.members, record)
    }

    /// For a source that knows how the namespace is spelled only at its end.
    pub fn renamed(self, namespace: &str) -> Self {
        Self { namespace: namespace.to_owned(), ..self }
    }

    /// Fails on a name that is no valid token, or on a type nested past the limit.
    pub fn finish(self) -> Result<Graph> {
        let Self { namespace, tables, descriptions, examples, .. } = self;
        Graph::new(&namespace, Family::new(), tables, Indexes::default(), prose(|| descriptions), prose(|| examples))
    }

    pub(crate) fn push_member_list(&mut self, members: &[u32]) {
        let list = self.list(members);
        self.tables.member_lists.push(list);
    }

    fn aliases(&mut self, spec: &MemberSpec) -> ListId {
        if spec.aliases.is_empty() {
            return 0;
        }
        let own = Token::new(&self.namespace, spec.name, spec.api_version.filter(|_| spec.is_explicit));
        let tokens = spec.aliases.iter().chain([&own]).sorted().dedup().collect_vec();
        let groups = tokens.chunk_by(|a, b| (&a.name, &a.namespace) == (&b.name, &b.namespace)).map(|group| {
            let versions = group.iter().map(|token| self.version(token.version)).collect_vec();
            let record = AliasRecord {
                namespace: self.name(&group[0].namespace),
                name: self.name(&group[0].name),
                versions: self.list(&versions),
            };
            intern(&mut self.indices.aliases, &mut self.tables.aliases, record)
        });
        let groups = groups.collect_vec();
        self.list(&groups)
    }

    fn object_record(&mut self, naming: Naming, properties: &[PropertyId]) -> NamedRecord {
        let name_id = |id: &u32| self.tables.properties[*id as usize].name;
        let mut ids = properties.iter().rev().map(|property| property.0).collect_vec();
        ids.sort_by_key(|id| self.tables.names.get(name_id(id)));
        ids.dedup_by_key(|id| name_id(id));
        self.named(naming, &ids)
    }

    fn named(&mut self, naming: Naming, items: &[u32]) -> NamedRecord {
        NamedRecord {
            name: self.name(naming.name),
            module: self.name(naming.foreign_module),
            description: self.description(naming.description),
            items: self.list(items),
        }
    }

    fn intern_type(&mut self, record: TypeRecord) -> TypeId {
        TypeId(intern(&mut self.indices.types, &mut self.tables.types, record))
    }

    fn version(&mut self, version: Option<ApiVersion>) -> TextId {
        version.map_or(0, |version| self.name(version.as_str()))
    }

    fn name(&mut self, name: &str) -> TextId {
        intern_text(&mut self.indices.names, &mut self.tables.names, &text::clean_line(name))
    }

    fn description(&mut self, description: &str) -> TextId {
        intern_text(&mut self.indices.descriptions, &mut self.descriptions, text::clean_prose(description).trim())
    }

    fn example(&mut self, clean: &str) -> TextId {
        intern_text(&mut self.indices.examples, &mut self.examples, clean)
    }

    fn list(&mut self, items: &[u32]) -> ListId {
        if let Some(&id) = self.indices.lists.get(items) {
            return id;
        }
        *self.indices.lists.entry(items.to_vec()).or_insert(self.tables.lists.push(items))
    }
}
