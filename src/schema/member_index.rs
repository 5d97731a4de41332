//! A namespace's members by name, for all releases of a pack at once.
//!
//! `network` has 14,000 of them, and a timeline needs the hundred of one name. So each name's records
//! stay encoded until they are asked for.

use std::collections::BTreeMap;
use std::iter;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, ensure};
use foldhash::HashMap;
use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_64;

use super::decoder::Decoder;
use super::tables::{MemberRecord, Strings, Tables, TextId, TypeId};
use super::validate::Bounds;
use super::{ApiVersion, Kind, is_token_part};

/// One member, in releases that follow one another in the pack.
pub(super) struct Entry {
    pub record: MemberRecord,
    releases: Range<u32>,
}

const FIELD_COUNT: usize = 12;
pub(super) const INCONSISTENT: &str = "the member index is inconsistent";

impl Entry {
    /// Each entry is stored as the fields that differ from the one before. The likeliest come first, so that
    /// the bits that name them mostly fit in one byte.
    fn to_fields(&self) -> [u32; FIELD_COUNT] {
        let record = &self.record;
        [
            self.releases.start,
            self.releases.end,
            record.api_version,
            record.api_versions,
            record.aliases,
            record.inputs.0,
            record.outputs.0,
            record.kind as u32,
            record.extras,
            record.description,
            record.examples,
            record.deprecation,
        ]
    }

    fn from_fields(name: TextId, is_explicit: bool, fields: [u32; FIELD_COUNT]) -> Option<Self> {
        let [start, end, api_version, api_versions, aliases, inputs, outputs, kind, texts @ ..] = fields;
        let [extras, description, examples, deprecation] = texts;
        let record = MemberRecord {
            kind: Kind::from_number(kind)?,
            name,
            is_explicit,
            api_version,
            api_versions,
            aliases,
            inputs: TypeId(inputs),
            outputs: TypeId(outputs),
            extras,
            description,
            examples,
            deprecation,
        };
        Some(Self { record, releases: start..end })
    }
}

/// An index that is about to be written: for each name in order, its entries by API version.
pub(crate) struct Draft(pub(super) Vec<(TextId, Vec<Entry>)>);

/// A name, the number of the group that has its entries or else 0, and the entries.
type Stored<Bytes> = (TextId, u32, Bytes);

impl Draft {
    /// `releases` has each release's members, as positions in `tables`.
    pub fn new(tables: &Tables, releases: &[Vec<u32>]) -> Self {
        let mut holders = vec![Vec::<Range<u32>>::new(); tables.members.len()];
        for (release, members) in (0..).zip(releases) {
            for &member in members {
                match holders[member as usize].last_mut() {
                    Some(range) if range.end == release => range.end += 1,
                    _ => holders[member as usize].push(release..release + 1),
                }
            }
        }
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        for (&record, ranges) in tables.members.iter().zip(holders).filter(|(_, ranges)| !ranges.is_empty()) {
            let entries = by_name.entry((tables.names.get(record.name), record.name)).or_default();
            entries.extend(ranges.into_iter().map(|releases| Entry { record, releases }));
        }
        for entries in by_name.values_mut() {
            entries.sort_by_cached_key(|entry| ApiVersion::parse(tables.names.get(entry.record.api_version)));
        }
        Self(by_name.into_iter().map(|((_, name), entries)| (name, entries)).collect())
    }

    pub fn encode(&self) -> Result<Vec<u8>> {
        encode(self.0.iter().map(|(name, entries)| (*name, Place::Here(entries))))
    }
}

/// Where an index has the entries of a name.
pub(super) enum Place<'e> {
    Here(&'e [Entry]),
    InGroup(usize),
}

/// The names have to be in order.
pub(super) fn encode<'e>(names: impl Iterator<Item = (TextId, Place<'e>)>) -> Result<Vec<u8>> {
    let stored = |(name, place)| match place {
        Place::Here(entries) => anyhow::Ok((name, 0, encode_entries(entries)?)),
        Place::InGroup(group) => Ok((name, group as u32 + 1, Vec::new())),
    };
    let stored: Vec<Stored<Vec<u8>>> = names.map(stored).try_collect()?;
    Ok(postcard::to_stdvec(&stored)?)
}

fn encode_entries(entries: &[Entry]) -> Result<Vec<u8>> {
    let mut bytes = postcard::to_stdvec(&entries.len())?;
    let fields = iter::once([0; FIELD_COUNT]).chain(entries.iter().map(Entry::to_fields));
    for (previous, fields) in fields.tuple_windows() {
        let changed = (0..FIELD_COUNT).filter(|&field| fields[field] != previous[field]);
        bytes = postcard::to_extend(&changed.clone().map(|field| 1u32 << field).sum::<u32>(), bytes)?;
        for field in changed {
            bytes = postcard::to_extend(&(fields[field].wrapping_sub(previous[field]) as i32), bytes)?;
        }
    }
    Ok(bytes)
}

/// The entries of one name, by API version.
pub(super) struct Namesakes {
    pub name: TextId,
    /// The [group](super::groups) whose own index has them, in place of this one.
    pub group: Option<u16>,
    /// Where they are in the index's block.
    encoded: Range<u32>,
    /// `None` if they are damaged.
    entries: OnceLock<Option<Box<[Entry]>>>,
}

/// What the members of an index are, and what they may refer to.
#[derive(Clone)]
pub(super) struct Limits {
    pub is_explicit: bool,
    pub bounds: Arc<Bounds>,
    /// The types of the group whose index it is.
    pub added_types: usize,
    pub group_count: usize,
}

pub(super) struct MemberIndex {
    pub block: Vec<u8>,
    pub limits: Limits,
    /// By name.
    pub namesakes: Vec<Namesakes>,
    /// Their positions by the hash of the name. A timeline looks up each alias in each release.
    positions: OnceLock<HashMap<u64, u32>>,
}

impl MemberIndex {
    /// Reads the names alone.
    pub fn open(block: Vec<u8>, names: &Strings, limits: Limits) -> Result<Self> {
        let (count, mut rest): (usize, _) = postcard::take_from_bytes(&block)?;
        let mut namesakes = Vec::with_capacity(count.min(names.count()));
        let mut previous = None;
        for _ in 0..count {
            let ((name, group, entries), after): (Stored<&[u8]>, _) = postcard::take_from_bytes(rest)?;
            let text = names.get_nonempty(name);
            ensure!(previous < text && text.is_some_and(is_token_part), INCONSISTENT);
            ensure!(group as usize <= limits.group_count, INCONSISTENT);
            (previous, rest) = (text, after);
            let (group, end) = (u16::try_from(group)?.checked_sub(1), (block.len() - rest.len()) as u32);
            namesakes.push(Namesakes {
                name,
                group,
                encoded: end - entries.len() as u32..end,
                entries: OnceLock::new(),
            });
        }
        Ok(Self { block, limits, namesakes, positions: OnceLock::new() })
    }

    pub fn find(&self, name: &str, names: &Strings) -> Option<&Namesakes> {
        let hashes = || self.namesakes.iter().map(|other| xxh3_64(names.get(other.name).as_bytes())).zip(0..).collect();
        let position = *self.positions.get_or_init(hashes).get(&xxh3_64(name.as_bytes()))?;
        Some(&self.namesakes[position as usize]).filter(|found| names.get(found.name) == name)
    }

    /// The records of one name that the release at this position in the pack has, by API version.
    pub fn records<'a>(
        &self,
        namesakes: &'a Namesakes,
        release: usize,
    ) -> Result<impl Iterator<Item = &'a MemberRecord> + use<'a>> {
        let entries = namesakes.entries.get_or_init(|| self.decode(namesakes)).as_deref().context(INCONSISTENT)?;
        let held = entries.iter().filter(move |entry| entry.releases.contains(&(release as u32)));
        Ok(held.map(|entry| &entry.record))
    }

    fn decode(&self, namesakes: &Namesakes) -> Option<Box<[Entry]>> {
        let Limits { is_explicit, bounds, added_types, .. } = &self.limits;
        let mut decoder = Decoder::new(&self.block[namesakes.encoded.start as usize..namesakes.encoded.end as usize]);
        let count = decoder.number() as usize;
        // Every entry takes two bytes, so a false count cannot claim much memory.
        let mut entries = (count <= namesakes.encoded.len() / 2).then(|| Vec::with_capacity(count))?;
        let mut fields = [0u32; FIELD_COUNT];
        for _ in 0..count {
            let mut changed = decoder.number();
            while changed != 0 {
                let field = fields.get_mut(changed.trailing_zeros() as usize)?;
                *field = field.wrapping_add_signed(decoder.signed_number());
                changed &= changed - 1;
            }
            let entry = Entry::from_fields(namesakes.name, *is_explicit, fields)?;
            entries.push(bounds.fit(&entry.record, *added_types).then_some(entry)?);
        }
        decoder.finish().ok().map(|_| entries.into())
    }
}
