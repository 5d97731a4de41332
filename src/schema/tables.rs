//! The flat records behind a [`Graph`](super::Graph).
//!
//! Packs store these records as they are declared here, and [`Tables::extended`] reads them in that order.
//! A change to one is a new pack format.

use anyhow::{Result, ensure};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::decoder::Decoder;
use super::{Kind, text};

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
    /// A deprecation message that is kept among the examples. Only the member index stores one.
    #[serde(skip)]
    pub deprecation: TextId,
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
    pub fn count(&self) -> usize {
        self.lengths.len()
    }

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

/// Turns the lengths from `first` on into ends, the last of which has to be `total`.
fn lengths_to_ends(ends: &mut [u32], first: usize, total: usize) -> Result<()> {
    let mut end = start_of(ends, first) as u64;
    for length in &mut ends[first..] {
        end += u64::from(*length);
        *length = end as u32;
    }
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
        self.ends.reserve_exact(stored.lengths.len());
        self.ends.extend_from_slice(&stored.lengths);
        lengths_to_ends(&mut self.ends, first, self.text.len())?;
        let is_whole = self.ends[first..].iter().all(|&end| self.text.is_char_boundary(end as usize));
        ensure!(is_whole, "text is cut inside a character");
        Ok(())
    }

    fn extended(&self, more: &[StoredStrings]) -> Result<Self> {
        let mut text = String::with_capacity(more.iter().fold(self.text.len(), |sum, run| sum + run.text.len()));
        let mut ends = Vec::with_capacity(more.iter().fold(self.count(), |sum, run| sum + run.lengths.len()));
        text.push_str(&self.text);
        ends.extend_from_slice(&self.ends);
        let mut all = Self { text, ends };
        more.iter().try_for_each(|run| all.append(run, false))?;
        Ok(all)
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
    pub fn count(&self) -> usize {
        self.ends.len()
    }

    /// As [`chained`].
    #[inline]
    pub(super) fn chained<'a>(&'a self, added: &'a Self, id: ListId) -> &'a [u32] {
        id.checked_sub(self.count() as u32).map_or_else(|| self.get(id), |id| added.get(id))
    }

    pub fn get(&self, id: ListId) -> &[u32] {
        &self.items[span(&self.ends, id as usize)]
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &[u32]> {
        let mut start = 0;
        self.ends.iter().map(move |&end| &self.items[std::mem::replace(&mut start, end as usize)..end as usize])
    }

    pub fn push(&mut self, items: &[u32]) -> ListId {
        self.items.extend_from_slice(items);
        self.ends.push(self.items.len() as u32);
        self.ends.len() as u32 - 1
    }
}

/// An entry of a table that goes on in a second one, as those of a [group](super::groups) do.
#[inline]
pub(super) fn chained<'a, T>(shared: &'a [T], added: &'a [T], id: u32) -> Option<&'a T> {
    shared.get(id as usize).or_else(|| added.get(id as usize - shared.len()))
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

/// What one tier or group adds to the tables. It refers only to itself and to what came before.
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
    pub(super) fn from_number(number: u32) -> Option<Self> {
        [Self::Resource, Self::Function].get(number as usize).copied()
    }

    #[inline(always)]
    pub(crate) fn decode(decoder: &mut Decoder) -> Self {
        Self::from_number(decoder.number()).unwrap_or_else(|| decoder.fail())
    }
}

impl Segment<'_> {
    /// The text of an encoded segment's names, which come first, without decoding the rest.
    pub fn names_text(encoded: &[u8]) -> Result<&[u8]> {
        Ok(postcard::from_bytes(encoded)?)
    }
}

impl Tables {
    /// The encoded [`Segment`] of what has been added since the tables were `earlier`, and then `index`.
    pub fn block_since(&self, earlier: &Self, index: &[u8]) -> Result<Vec<u8>> {
        let mut block = postcard::to_stdvec(&self.segment_since(earlier))?;
        block.extend_from_slice(index);
        Ok(block)
    }

    fn segment_since(&self, earlier: &Self) -> Segment<'_> {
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

    /// These tables with encoded [`Segment`]s added, and what follows each of those in its block.
    ///
    /// It goes table by table, so that each is allocated once: touching fresh memory costs more than decoding.
    pub fn extended<'b>(&self, segments: &'b [Vec<u8>]) -> Result<(Self, Vec<&'b [u8]>)> {
        let decoders = &mut segments.iter().map(|segment| Decoder::new(segment)).collect_vec();
        let stored_names = decoders.iter_mut().map(StoredStrings::decode).collect_vec();
        let mut list_ends = Decoder::joined(&self.lists.ends, decoders, Decoder::number);
        let mut item = 0u32;
        let list_items = Decoder::joined(&self.lists.items, decoders, move |decoder| {
            item = item.wrapping_add_signed(decoder.signed_number());
            item
        });
        let types = Decoder::joined(&self.types, decoders, TypeRecord::decode);
        let properties = Decoder::joined(&self.properties, decoders, |decoder| PropertyRecord {
            name: decoder.number(),
            ty: TypeId(decoder.number()),
            flags: decoder.number().try_into().unwrap_or_else(|_| decoder.fail()),
            value: decoder.number(),
            extras: decoder.number(),
            description: decoder.number(),
        });
        let enum_values = Decoder::joined(&self.enum_values, decoders, |decoder| EnumValueRecord {
            value: decoder.number(),
            name: decoder.number(),
            python_name: decoder.number(),
            description: decoder.number(),
        });
        let aliases = Decoder::joined(&self.aliases, decoders, |decoder| AliasRecord {
            namespace: decoder.number(),
            name: decoder.number(),
            versions: decoder.number(),
        });
        let members = Decoder::joined(&self.members, decoders, |decoder| MemberRecord {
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
            deprecation: 0,
        });
        let member_lists = Decoder::joined(&self.member_lists, decoders, Decoder::number);
        let rests = decoders.iter().map(|decoder| decoder.finish()).try_collect()?;
        lengths_to_ends(&mut list_ends, self.lists.ends.len(), list_items.len())?;
        let (names, lists) = (self.names.extended(&stored_names)?, Lists { items: list_items, ends: list_ends });
        Ok((Self { names, lists, types, properties, enum_values, aliases, members, member_lists }, rests))
    }
}
