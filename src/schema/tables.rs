//! The flat records behind a [`Graph`](super::Graph), and the check that makes indexing them safe.
//!
//! Packs store these records as they are declared here, and [`Tables::append`] reads them in that order.
//! A change to one is a new pack format.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::decoder::Decoder;
use super::token::is_token_part;
use super::{Kind, text};

/// How deep arrays, maps and unions may nest inside one another. Real schemas reach 4.
pub const MAX_TYPE_NESTING: u32 = 32;
/// How many types one type expression may name. The largest real union has about 130.
const MAX_TYPE_SIZE: u32 = 10_000;

/// An index into [`Tables::names`], or into the descriptions or examples. Zero is the empty text.
pub type TextId = u32;
/// An index into [`Tables::lists`]. Zero is the empty list.
pub type ListId = u32;

/// An index into [`Tables::types`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct TypeId(pub(crate) u32);

/// An index into [`Tables::properties`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PropertyId(pub(crate) u32);

impl TypeId {
    pub const UNKNOWN: Self = Self(0);
    pub const ANY: Self = Self(1);
    pub const STRING: Self = Self(2);
    pub const INTEGER: Self = Self(3);
    pub const NUMBER: Self = Self(4);
    pub const BOOLEAN: Self = Self(5);
    pub const ASSET: Self = Self(6);
}

/// The first types of every graph, in the order of [`TypeId`]'s constants.
pub(super) const SCALARS: [TypeRecord; 7] = {
    use TypeRecord::*;
    [Unknown, Any, String, Integer, Number, Boolean, Asset]
};

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize)]
pub enum TypeRecord {
    #[default]
    Unknown,
    Any,
    String,
    Integer,
    Number,
    Boolean,
    Asset,
    Array(TypeId),
    Map(TypeId),
    Union(ListId),
    Enum(NamedRecord),
    OpenEnum(NamedRecord),
    Object(NamedRecord),
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize)]
pub struct NamedRecord {
    pub name: TextId,
    pub module: TextId,
    pub description: TextId,
    /// An object's properties, by name, or an enum's values.
    pub items: ListId,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
pub struct PropertyRecord {
    pub name: TextId,
    pub ty: TypeId,
    pub flags: u16,
    /// The default or the constant.
    pub value: TextId,
    pub extras: TextId,
    pub description: TextId,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
pub struct EnumValueRecord {
    pub value: TextId,
    pub name: TextId,
    pub python_name: TextId,
    pub description: TextId,
}

/// One name under several API versions, where the empty version is the default module.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
pub struct AliasRecord {
    pub namespace: TextId,
    pub name: TextId,
    pub versions: ListId,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
pub struct MemberRecord {
    pub kind: Kind,
    pub name: TextId,
    pub is_explicit: bool,
    pub api_version: TextId,
    pub api_versions: ListId,
    /// Includes the member's own token, so that its other API versions share the list.
    pub aliases: ListId,
    pub inputs: TypeId,
    pub outputs: TypeId,
    pub extras: TextId,
    pub description: TextId,
    pub examples: TextId,
}

/// Many strings in one allocation.
#[derive(Clone, Default)]
pub struct Strings {
    text: String,
    ends: Vec<u32>,
}

/// A run of [`Strings`] as a pack stores it.
#[derive(Serialize, Deserialize)]
pub struct StoredStrings<'a> {
    text: &'a str,
    lengths: Vec<u32>,
}

impl<'a> StoredStrings<'a> {
    pub fn decode(decoder: &mut Decoder<'a>) -> Self {
        Self { text: decoder.other(), lengths: decoder.list(Decoder::number) }
    }
}

fn span(ends: &[u32], index: usize) -> std::ops::Range<usize> {
    start_of(ends, index)..ends[index] as usize
}

fn start_of(ends: &[u32], index: usize) -> usize {
    index.checked_sub(1).map_or(0, |previous| ends[previous] as usize)
}

fn lengths_from(ends: &[u32], first: usize) -> Vec<u32> {
    (first..ends.len()).map(|index| span(ends, index).len() as u32).collect()
}

fn append_ends(ends: &mut Vec<u32>, lengths: &[u32], total: usize) -> Result<()> {
    let mut end = start_of(ends, ends.len()) as u64;
    ends.reserve_exact(lengths.len());
    ends.extend(lengths.iter().map(|&length| {
        end += u64::from(length);
        end as u32
    }));
    ensure!(end == total as u64 && end <= u64::from(u32::MAX), "lengths do not add up");
    Ok(())
}

impl Strings {
    pub fn count(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn get(&self, id: TextId) -> &str {
        &self.text[span(&self.ends, id as usize)]
    }

    /// `None` for the empty text, and past the end.
    pub(super) fn get_nonempty(&self, id: TextId) -> Option<&str> {
        ((id as usize) < self.count()).then(|| self.get(id)).filter(|text| !text.is_empty())
    }

    /// All of them, run together.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn push(&mut self, text: &str) -> TextId {
        self.text.push_str(text);
        self.ends.push(self.text.len() as u32);
        self.ends.len() as u32 - 1
    }

    pub fn stored_from(&self, first: usize) -> StoredStrings<'_> {
        StoredStrings { text: &self.text[start_of(&self.ends, first)..], lengths: lengths_from(&self.ends, first) }
    }

    pub fn append(&mut self, stored: &StoredStrings, allow_line_feeds: bool) -> Result<()> {
        ensure!(text::is_clean(stored.text, allow_line_feeds), "text holds control characters");
        let first = self.count();
        self.text.reserve_exact(stored.text.len());
        self.text.push_str(stored.text);
        append_ends(&mut self.ends, &stored.lengths, self.text.len())?;
        let is_whole = self.ends[first..].iter().all(|&end| self.text.is_char_boundary(end as usize));
        ensure!(is_whole, "text is cut inside a character");
        Ok(())
    }
}

impl<'a> FromIterator<&'a str> for Strings {
    fn from_iter<I: IntoIterator<Item = &'a str>>(texts: I) -> Self {
        let mut strings = Self::default();
        texts.into_iter().for_each(|text| _ = strings.push(text));
        strings
    }
}

/// Many lists of indices in one allocation.
#[derive(Clone, Default)]
pub struct Lists {
    items: Vec<u32>,
    ends: Vec<u32>,
}

impl Lists {
    pub fn get(&self, id: ListId) -> &[u32] {
        &self.items[span(&self.ends, id as usize)]
    }

    pub fn push(&mut self, items: &[u32]) -> ListId {
        self.items.extend_from_slice(items);
        self.ends.push(self.items.len() as u32);
        self.ends.len() as u32 - 1
    }
}

/// All records of one namespace. They refer to one another by index.
#[derive(Clone, Default)]
pub struct Tables {
    pub names: Strings,
    pub lists: Lists,
    pub types: Vec<TypeRecord>,
    pub properties: Vec<PropertyRecord>,
    pub enum_values: Vec<EnumValueRecord>,
    pub aliases: Vec<AliasRecord>,
    pub members: Vec<MemberRecord>,
    /// Lists of members, each sorted by name and then API version.
    pub member_lists: Vec<ListId>,
}

/// What one tier adds to the tables. It refers only to itself and to what came before.
#[derive(Serialize)]
pub struct Segment<'a> {
    names: StoredStrings<'a>,
    list_lengths: Vec<u32>,
    /// Each item as its distance from the one before, which compresses far better.
    list_steps: Vec<i32>,
    types: Vec<TypeRecord>,
    properties: Vec<PropertyRecord>,
    enum_values: Vec<EnumValueRecord>,
    aliases: Vec<AliasRecord>,
    members: Vec<MemberRecord>,
    member_lists: Vec<ListId>,
}

impl TypeRecord {
    #[inline(always)]
    fn decode(decoder: &mut Decoder) -> Self {
        match decoder.number() {
            scalar @ 0..7 => SCALARS[scalar as usize],
            7 => Self::Array(TypeId(decoder.number())),
            8 => Self::Map(TypeId(decoder.number())),
            9 => Self::Union(decoder.number()),
            tag @ 10..=12 => {
                let named = NamedRecord {
                    name: decoder.number(),
                    module: decoder.number(),
                    description: decoder.number(),
                    items: decoder.number(),
                };
                match tag {
                    10 => Self::Enum(named),
                    11 => Self::OpenEnum(named),
                    _ => Self::Object(named),
                }
            }
            _ => decoder.fail(),
        }
    }
}

impl Kind {
    #[inline(always)]
    pub(crate) fn decode(decoder: &mut Decoder) -> Self {
        match decoder.number() {
            0 => Self::Resource,
            1 => Self::Function,
            _ => decoder.fail(),
        }
    }
}

impl Segment<'_> {
    /// The text of an encoded segment's names, which come first, without decoding the rest.
    pub fn names_text(encoded: &[u8]) -> Result<&[u8]> {
        Ok(postcard::from_bytes(encoded)?)
    }
}

impl Tables {
    /// What has been added since the tables were `earlier`.
    pub fn segment_since(&self, earlier: &Self) -> Segment<'_> {
        let mut previous = 0;
        let step = |&item: &u32| item.wrapping_sub(std::mem::replace(&mut previous, item)) as i32;
        Segment {
            names: self.names.stored_from(earlier.names.count()),
            list_lengths: lengths_from(&self.lists.ends, earlier.lists.ends.len()),
            list_steps: self.lists.items[earlier.lists.items.len()..].iter().map(step).collect(),
            types: self.types[earlier.types.len()..].to_vec(),
            properties: self.properties[earlier.properties.len()..].to_vec(),
            enum_values: self.enum_values[earlier.enum_values.len()..].to_vec(),
            aliases: self.aliases[earlier.aliases.len()..].to_vec(),
            members: self.members[earlier.members.len()..].to_vec(),
            member_lists: self.member_lists[earlier.member_lists.len()..].to_vec(),
        }
    }

    /// Adds an encoded [`Segment`].
    pub fn append(&mut self, segment: &[u8]) -> Result<()> {
        let mut decoder = Decoder::new(segment);
        let names = StoredStrings::decode(&mut decoder);
        let list_lengths = decoder.list(Decoder::number);
        let mut item = 0u32;
        decoder.extend(&mut self.lists.items, |decoder| {
            item = item.wrapping_add_signed(decoder.signed_number());
            item
        });
        decoder.extend(&mut self.types, TypeRecord::decode);
        decoder.extend(&mut self.properties, |decoder| PropertyRecord {
            name: decoder.number(),
            ty: TypeId(decoder.number()),
            flags: decoder.number().try_into().unwrap_or_else(|_| decoder.fail()),
            value: decoder.number(),
            extras: decoder.number(),
            description: decoder.number(),
        });
        decoder.extend(&mut self.enum_values, |decoder| EnumValueRecord {
            value: decoder.number(),
            name: decoder.number(),
            python_name: decoder.number(),
            description: decoder.number(),
        });
        decoder.extend(&mut self.aliases, |decoder| AliasRecord {
            namespace: decoder.number(),
            name: decoder.number(),
            versions: decoder.number(),
        });
        decoder.extend(&mut self.members, |decoder| MemberRecord {
            kind: Kind::decode(decoder),
            name: decoder.number(),
            is_explicit: decoder.number() != 0,
            api_version: decoder.number(),
            api_versions: decoder.number(),
            aliases: decoder.number(),
            inputs: TypeId(decoder.number()),
            outputs: TypeId(decoder.number()),
            extras: decoder.number(),
            description: decoder.number(),
            examples: decoder.number(),
        });
        decoder.extend(&mut self.member_lists, Decoder::number);
        decoder.finish()?;
        self.names.append(&names, false)?;
        append_ends(&mut self.lists.ends, &list_lengths, self.lists.items.len())
    }

    /// Checks that every index is in range, and that only objects can form a cycle.
    pub(super) fn validate(&self) -> Result<()> {
        let bounds: Vec<usize> = (0..self.lists.ends.len() as u32)
            .map(|list| self.lists.get(list).iter().copied().reduce(u32::max).map_or(0, |largest| largest as usize + 1))
            .collect();
        let list =
            |id: ListId, table_length: usize| bounds.get(id as usize).is_some_and(|&bound| bound <= table_length);
        let name_count = self.names.count();
        let name = |id: TextId| (id as usize) < name_count;
        let ty = |id: TypeId| (id.0 as usize) < self.types.len();
        let named = |record: &NamedRecord, table_length| {
            name(record.name) && name(record.module) && list(record.items, table_length)
        };

        let types_fit = self.types.iter().all(|record| match record {
            TypeRecord::Array(item) | TypeRecord::Map(item) => ty(*item),
            TypeRecord::Union(choices) => list(*choices, self.types.len()),
            TypeRecord::Enum(record) | TypeRecord::OpenEnum(record) => named(record, self.enum_values.len()),
            TypeRecord::Object(record) => named(record, self.properties.len()),
            _ => true,
        });
        let members_fit = self.members.iter().all(|member| {
            name(member.name)
                & name(member.api_version)
                & name(member.extras)
                & list(member.api_versions, name_count)
                & list(member.aliases, self.aliases.len())
                & ty(member.inputs)
                & ty(member.outputs)
        });
        let property_fits =
            |field: &PropertyRecord| name(field.name) & ty(field.ty) & name(field.value) & name(field.extras);
        let alias_fits =
            |alias: &AliasRecord| name(alias.namespace) & name(alias.name) & list(alias.versions, name_count);
        let in_range = types_fit
            && members_fit
            && self.properties.iter().all(property_fits)
            && self.enum_values.iter().all(|value| name(value.value) & name(value.name) & name(value.python_name))
            && self.aliases.iter().all(alias_fits)
            && self.member_lists.iter().all(|&members| list(members, self.members.len()));
        ensure!(in_range, "an index is out of range");

        let alias_names = self.aliases.iter().flat_map(|alias| [alias.namespace, alias.name]);
        let mut is_checked = vec![false; name_count];
        for id in self.members.iter().map(|member| member.name).chain(alias_names) {
            if !std::mem::replace(&mut is_checked[id as usize], true) {
                let name = self.names.get(id);
                ensure!(is_token_part(name), "{name:?} is not a valid name for a resource or function");
            }
        }
        self.validate_nesting()
    }

    fn validate_nesting(&self) -> Result<()> {
        let mut measures: Vec<(u32, u32)> = Vec::with_capacity(self.types.len());
        for record in &self.types {
            let inner: &[u32] = match record {
                TypeRecord::Array(item) | TypeRecord::Map(item) => std::slice::from_ref(&item.0),
                TypeRecord::Union(choices) => self.lists.get(*choices),
                _ => &[],
            };
            let (mut depth, mut size) = (0, 1);
            for &id in inner {
                let (inner_depth, inner_size) = measures.get(id as usize).context("a type contains itself")?;
                depth = depth.max(inner_depth + 1);
                size += inner_size;
                ensure!(size <= MAX_TYPE_SIZE, "a type names more than {MAX_TYPE_SIZE} others");
            }
            ensure!(depth <= MAX_TYPE_NESTING, "a type is nested more than {MAX_TYPE_NESTING} deep");
            measures.push((depth, size));
        }
        Ok(())
    }
}
