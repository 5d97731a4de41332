//! The check that makes indexing a graph's tables safe.

use anyhow::{Context, Result, ensure};

use super::tables::{
    AliasRecord, ListId, MemberRecord, NamedRecord, PropertyRecord, Tables, TextId, TypeId, TypeRecord,
};
use super::token::is_token_part;

/// How deep arrays, maps and unions may nest inside one another. Real schemas reach 4.
pub const MAX_TYPE_NESTING: u32 = 32;
/// How many types one type expression may name. The largest real union has about 130.
const MAX_TYPE_SIZE: u32 = 10_000;

/// What a record may refer to.
pub(super) struct Bounds {
    names: usize,
    types: usize,
    aliases: usize,
    /// For each list, the length of table that its items need.
    lists: Vec<u32>,
}

impl Bounds {
    fn of(tables: &Tables) -> Self {
        let needed = |items: &[u32]| items.iter().copied().reduce(u32::max).map_or(0, |max| max.saturating_add(1));
        let lists = tables.lists.iter().map(needed).collect();
        Self { names: tables.names.count(), types: tables.types.len(), aliases: tables.aliases.len(), lists }
    }

    fn name(&self, id: TextId) -> bool {
        (id as usize) < self.names
    }

    fn ty(&self, id: TypeId) -> bool {
        (id.0 as usize) < self.types
    }

    fn list(&self, id: ListId, table_length: usize) -> bool {
        self.lists.get(id as usize).is_some_and(|&needed| needed as usize <= table_length)
    }

    pub fn fit(&self, member: &MemberRecord) -> bool {
        self.name(member.name)
            & self.name(member.api_version)
            & self.name(member.extras)
            & self.list(member.api_versions, self.names)
            & self.list(member.aliases, self.aliases)
            & self.ty(member.inputs)
            & self.ty(member.outputs)
    }
}

/// Checks that every index is in range, and that only objects can form a cycle.
pub(super) fn validate(tables: &Tables) -> Result<Bounds> {
    let bounds = Bounds::of(tables);
    let name = |id| bounds.name(id);
    let named = |record: &NamedRecord, table_length| {
        name(record.name) && name(record.module) && bounds.list(record.items, table_length)
    };
    let type_fits = |record: &TypeRecord| match record {
        TypeRecord::Array(item) | TypeRecord::Map(item) => bounds.ty(*item),
        TypeRecord::Union(choices) => bounds.list(*choices, bounds.types),
        TypeRecord::Enum(record) | TypeRecord::OpenEnum(record) => named(record, tables.enum_values.len()),
        TypeRecord::Object(record) => named(record, tables.properties.len()),
        _ => true,
    };
    let property_fits =
        |field: &PropertyRecord| name(field.name) & bounds.ty(field.ty) & name(field.value) & name(field.extras);
    let alias_fits =
        |alias: &AliasRecord| name(alias.namespace) & name(alias.name) & bounds.list(alias.versions, bounds.names);
    let in_range = tables.types.iter().all(type_fits)
        && tables.members.iter().all(|member| bounds.fit(member))
        && tables.properties.iter().all(property_fits)
        && tables.enum_values.iter().all(|value| name(value.value) & name(value.name) & name(value.python_name))
        && tables.aliases.iter().all(alias_fits)
        && tables.member_lists.iter().all(|&members| bounds.list(members, tables.members.len()));
    ensure!(in_range, "an index is out of range");

    let alias_names = tables.aliases.iter().flat_map(|alias| [alias.namespace, alias.name]);
    let mut is_checked = vec![false; bounds.names];
    for id in tables.members.iter().map(|member| member.name).chain(alias_names) {
        if !std::mem::replace(&mut is_checked[id as usize], true) {
            let name = tables.names.get(id);
            ensure!(is_token_part(name), "{name:?} is not a valid name for a resource or function");
        }
    }
    validate_nesting(tables)?;
    Ok(bounds)
}

fn validate_nesting(tables: &Tables) -> Result<()> {
    // Each type's depth and size.
    let mut measures: Vec<(u16, u16)> = Vec::with_capacity(tables.types.len());
    for record in &tables.types {
        let inner: &[u32] = match record {
            TypeRecord::Array(item) | TypeRecord::Map(item) => std::slice::from_ref(&item.0),
            TypeRecord::Union(choices) => tables.lists.get(*choices),
            _ => &[],
        };
        let (mut depth, mut size) = (0, 1);
        for &id in inner {
            let (inner_depth, inner_size) = measures.get(id as usize).context("a type contains itself")?;
            depth = depth.max(inner_depth + 1);
            size += inner_size;
            ensure!(u32::from(size) <= MAX_TYPE_SIZE, "a type names more than {MAX_TYPE_SIZE} others");
        }
        ensure!(u32::from(depth) <= MAX_TYPE_NESTING, "a type is nested more than {MAX_TYPE_NESTING} deep");
        measures.push((depth, size));
    }
    Ok(())
}
