//! Builds a [`Graph`], cleaning its text and storing each distinct record once.

use std::hash::{BuildHasher, Hash};

use anyhow::Result;
use foldhash::HashMap;
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use itertools::Itertools;
use serde_json::Value as Json;

use super::tables::{
    AliasRecord, EnumValueRecord, ListId, MemberRecord, NamedRecord, PropertyRecord, SCALARS, Strings, Tables, TextId,
    TypeRecord,
};
use super::{ApiVersion, Family, Flags, Graph, Kind, MemberExtras, PropertyExtras, PropertyId, Token, TypeId};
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
}

/// Finds a value's index in a table that is stored elsewhere.
#[derive(Default)]
struct Index {
    entries: HashTable<(u64, u32)>,
    hasher: RandomState,
}

impl Index {
    fn intern<T, V: Hash + ?Sized>(
        &mut self,
        table: &mut T,
        value: &V,
        is_at: impl Fn(&T, u32) -> bool,
        push: impl FnOnce(&mut T) -> u32,
    ) -> u32 {
        let hash = self.hasher.hash_one(value);
        let entry = self.entries.entry(hash, |&(known, id)| known == hash && is_at(table, id), |&(hash, _)| hash);
        entry.or_insert_with(|| (hash, push(table))).get().1
    }

    fn text(&mut self, strings: &mut Strings, text: &str) -> TextId {
        match text {
            "" => 0,
            _ => self.intern(strings, text, |strings, id| strings.get(id) == text, |strings| strings.push(text)),
        }
    }

    fn record<R: Hash + Eq + Copy>(&mut self, records: &mut Vec<R>, record: R) -> u32 {
        let push = |records: &mut Vec<R>| {
            records.push(record);
            records.len() as u32 - 1
        };
        self.intern(records, &record, |records, id| records[id as usize] == record, push)
    }
}

#[derive(Default)]
struct Indices {
    names: Index,
    descriptions: Index,
    examples: Index,
    lists: Index,
    types: Index,
    properties: Index,
    enum_values: Index,
    aliases: Index,
    members: Index,
    objects: HashMap<NamedRecord, TypeId>,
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
        let mut empty_text = Strings::default();
        empty_text.push("");
        let mut tables = Tables { names: empty_text.clone(), types: SCALARS.to_vec(), ..Tables::default() };
        tables.lists.push(&[]);
        Self {
            namespace: namespace.to_owned(),
            tables,
            descriptions: empty_text.clone(),
            examples: empty_text,
            indices: Indices::default(),
        }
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
            self.indices.enum_values.record(&mut self.tables.enum_values, record)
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
        PropertyId(self.indices.properties.record(&mut self.tables.properties, record))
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
        *self.indices.objects.entry(record).or_insert_with(|| {
            self.tables.types.push(TypeRecord::Object(record));
            TypeId(self.tables.types.len() as u32 - 1)
        })
    }

    /// Returns the member's position among [`Graph::members`].
    pub fn member(&mut self, spec: &MemberSpec) -> u32 {
        let versions = spec.api_versions.iter().chain(&spec.api_version).sorted().dedup();
        let versions = versions.map(|version| self.name(version.as_str())).collect_vec();
        let record = MemberRecord {
            kind: spec.kind,
            name: self.name(spec.name),
            is_explicit: spec.is_explicit,
            api_version: self.version(spec.api_version),
            api_versions: self.list(&versions),
            aliases: self.aliases(spec),
            inputs: spec.inputs,
            outputs: spec.outputs,
            extras: self.name(&extras::encode(&spec.extras)),
            description: self.description(spec.description),
            examples: self.indices.examples.text(&mut self.examples, text::clean_prose(spec.examples).trim()),
        };
        self.indices.members.record(&mut self.tables.members, record)
    }

    /// For a source that knows how the namespace is spelled only at its end.
    pub fn renamed(self, namespace: &str) -> Self {
        Self { namespace: namespace.to_owned(), ..self }
    }

    /// Fails on a name that is no valid token, or on a type nested past the limit.
    pub fn finish(self) -> Result<Graph> {
        let Self { namespace, tables, descriptions, examples, .. } = self;
        Graph::new(&namespace, Family::new(), tables, prose(|| descriptions), prose(|| examples))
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
            self.indices.aliases.record(&mut self.tables.aliases, record)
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
        TypeId(self.indices.types.record(&mut self.tables.types, record))
    }

    fn version(&mut self, version: Option<ApiVersion>) -> TextId {
        version.map_or(0, |version| self.name(version.as_str()))
    }

    fn name(&mut self, name: &str) -> TextId {
        self.indices.names.text(&mut self.tables.names, &text::clean_line(name))
    }

    fn description(&mut self, description: &str) -> TextId {
        self.indices.descriptions.text(&mut self.descriptions, text::clean_prose(description).trim())
    }

    fn list(&mut self, items: &[u32]) -> ListId {
        match items {
            [] => 0,
            _ => self.indices.lists.intern(
                &mut self.tables.lists,
                items,
                |lists, id| lists.get(id) == items,
                |lists| lists.push(items),
            ),
        }
    }
}
