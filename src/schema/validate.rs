//! The check that makes indexing a graph's tables safe.

use anyhow::{Context, Result, ensure};

use super::tables::{
    AliasRecord, ListId, MemberRecord, NamedRecord, PropertyRecord, Tables, TextId, TypeId, TypeRecord, chained,
};
use super::token::is_token_part;

/// How deep arrays, maps and unions may nest inside one another. Real schemas reach 4.
pub const MAX_TYPE_NESTING: u32 = 32;
/// How many types one type expression may name. The largest real union has about 130.
const MAX_TYPE_SIZE: u32 = 10_000;
const OUT_OF_RANGE: &str = "an index is out of range";

/// A type's depth and size.
type Measure = (u16, u16);

/// What a record may refer to.
#[derive(Default)]
pub(super) struct Bounds {
    names: usize,
    aliases: usize,
    /// For each list, the length of table that its items need.
    lists: Vec<u32>,
    /// By type.
    measures: Vec<Measure>,
}

impl Bounds {
    fn name(&self, id: TextId) -> bool {
        (id as usize) < self.names
    }

    fn list(&self, id: ListId, table_length: usize) -> bool {
        self.lists.get(id as usize).is_some_and(|&needed| needed as usize <= table_length)
    }

    /// A member of a group may also have the `added_types` of that.
    pub fn fit(&self, member: &MemberRecord, added_types: usize) -> bool {
        self.name(member.name)
            & self.name(member.api_version)
            & self.name(member.extras)
            & self.list(member.api_versions, self.names)
            & self.list(member.aliases, self.aliases)
            & ((member.inputs.0.max(member.outputs.0) as usize) < self.measures.len() + added_types)
    }
}

/// Checks that every index is in range, and that only objects can form a cycle.
pub(super) fn validate(tables: &Tables) -> Result<Bounds> {
    let bounds = validate_types((&Tables::default(), &Bounds::default()), tables)?;
    let alias_fits = |alias: &AliasRecord| {
        bounds.name(alias.namespace) & bounds.name(alias.name) & bounds.list(alias.versions, bounds.names)
    };
    let in_range = tables.members.iter().all(|member| bounds.fit(member, 0))
        && tables.aliases.iter().all(alias_fits)
        && tables.member_lists.iter().all(|&members| bounds.list(members, tables.members.len()));
    ensure!(in_range, OUT_OF_RANGE);

    let alias_names = tables.aliases.iter().flat_map(|alias| [alias.namespace, alias.name]);
    let mut is_checked = vec![false; bounds.names];
    for id in tables.members.iter().map(|member| member.name).chain(alias_names) {
        if !std::mem::replace(&mut is_checked[id as usize], true) {
            let name = tables.names.get(id);
            ensure!(is_token_part(name), "{name:?} is not a valid name for a resource or function");
        }
    }
    Ok(bounds)
}

/// The same for what a group adds to tables that were checked.
pub(super) fn validate_group(shared: (&Tables, &Bounds), added: &Tables) -> Result<()> {
    let others = added.names.count() + added.aliases.len() + added.members.len() + added.member_lists.len();
    ensure!(others == 0, "a group holds more than types");
    validate_types(shared, added).map(drop)
}

/// Returns the bounds of `added` alone.
fn validate_types((shared, known): (&Tables, &Bounds), added: &Tables) -> Result<Bounds> {
    let needed = |items: &[u32]| items.iter().copied().reduce(u32::max).map_or(0, |max| max.saturating_add(1));
    let lists: Vec<_> = added.lists.iter().map(needed).collect();
    let length_of = |table: fn(&Tables) -> usize| table(shared) + table(added);
    let (names, types) = (length_of(|tables| tables.names.count()), length_of(|tables| tables.types.len()));
    let properties = length_of(|tables| tables.properties.len());
    let enum_values = length_of(|tables| tables.enum_values.len());

    let name = |id: TextId| (id as usize) < names;
    let ty = |id: TypeId| (id.0 as usize) < types;
    let list = |id, table_length| chained(&known.lists, &lists, id).is_some_and(|&end| end as usize <= table_length);
    let named = |record: &NamedRecord, table_length| {
        name(record.name) && name(record.module) && list(record.items, table_length)
    };
    let type_fits = |record: &TypeRecord| match record {
        TypeRecord::Array(item) | TypeRecord::Map(item) => ty(*item),
        TypeRecord::Union(choices) => list(*choices, types),
        TypeRecord::Enum(record) | TypeRecord::OpenEnum(record) => named(record, enum_values),
        TypeRecord::Object(record) => named(record, properties),
        _ => true,
    };
    let property_fits =
        |field: &PropertyRecord| name(field.name) & ty(field.ty) & name(field.value) & name(field.extras);
    let in_range = added.types.iter().all(type_fits)
        && added.properties.iter().all(property_fits)
        && added.enum_values.iter().all(|value| name(value.value) & name(value.name) & name(value.python_name));
    ensure!(in_range, OUT_OF_RANGE);
    let measures = validate_nesting((shared, known), added)?;
    Ok(Bounds { names: added.names.count(), aliases: added.aliases.len(), lists, measures })
}

fn validate_nesting((shared, known): (&Tables, &Bounds), added: &Tables) -> Result<Vec<Measure>> {
    let mut measures: Vec<Measure> = Vec::with_capacity(added.types.len());
    for record in &added.types {
        let inner: &[u32] = match record {
            TypeRecord::Array(item) | TypeRecord::Map(item) => std::slice::from_ref(&item.0),
            TypeRecord::Union(choices) => shared.lists.chained(&added.lists, *choices),
            _ => &[],
        };
        let (mut depth, mut size) = (0, 1);
        for &id in inner {
            let (inner_depth, inner_size) =
                chained(&known.measures, &measures, id).context("a type contains itself")?;
            depth = depth.max(inner_depth + 1);
            size += inner_size;
            ensure!(u32::from(size) <= MAX_TYPE_SIZE, "a type names more than {MAX_TYPE_SIZE} others");
        }
        ensure!(u32::from(depth) <= MAX_TYPE_NESTING, "a type is nested more than {MAX_TYPE_NESTING} deep");
        measures.push((depth, size));
    }
    Ok(measures)
}
