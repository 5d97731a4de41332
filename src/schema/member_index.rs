//! A namespace's explicit-version members by name, for all releases of a pack at once.
//!
//! `network` has 11,000 of them, and a timeline needs the hundred of one name. So each name's records
//! stay encoded until they are asked for.

use std::collections::BTreeMap;
use std::iter;
use std::ops::Range;
use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::decoder::Decoder;
use super::tables::{MemberRecord, Tables, TextId, TypeId};
use super::validate::Bounds;
use super::{ApiVersion, Kind, is_token_part};

/// One member, in releases that follow one another in the pack.
struct Entry {
    record: MemberRecord,
    releases: Range<u32>,
}

const FIELD_COUNT: usize = 12;
const INCONSISTENT: &str = "the member index is inconsistent";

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

    fn from_fields(name: TextId, fields: [u32; FIELD_COUNT]) -> Option<Self> {
        let [start, end, api_version, api_versions, aliases, inputs, outputs, kind, texts @ ..] = fields;
        let [extras, description, examples, deprecation] = texts;
        let record = MemberRecord {
            kind: Kind::from_number(kind)?,
            name,
            is_explicit: true,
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

/// The entries of one name, by API version.
pub(super) struct Namesakes {
    pub name: TextId,
    /// Where they are in the index's block.
    encoded: Range<usize>,
    /// `None` if they are damaged.
    entries: OnceLock<Option<Box<[Entry]>>>,
}

pub(crate) struct MemberIndex {
    block: Vec<u8>,
    bounds: Bounds,
    /// By name.
    pub(super) namesakes: Vec<Namesakes>,
}

impl MemberIndex {
    /// `releases` has each release's explicit-version members, as positions in `tables`.
    pub fn encode(tables: &Tables, releases: &[Vec<u32>]) -> Result<Vec<u8>> {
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
        let encode = |((_, name), mut entries): (_, Vec<Entry>)| {
            entries.sort_by_cached_key(|entry| ApiVersion::parse(tables.names.get(entry.record.api_version)));
            let mut bytes = postcard::to_stdvec(&entries.len())?;
            let fields = iter::once([0; FIELD_COUNT]).chain(entries.iter().map(Entry::to_fields));
            for (previous, fields) in fields.tuple_windows() {
                let changed = (0..FIELD_COUNT).filter(|&field| fields[field] != previous[field]);
                bytes = postcard::to_extend(&changed.clone().map(|field| 1u32 << field).sum::<u32>(), bytes)?;
                for field in changed {
                    bytes = postcard::to_extend(&(fields[field].wrapping_sub(previous[field]) as i32), bytes)?;
                }
            }
            anyhow::Ok((name, bytes))
        };
        let encoded: Vec<(TextId, Vec<u8>)> = by_name.into_iter().map(encode).try_collect()?;
        Ok(postcard::to_stdvec(&encoded)?)
    }

    /// Reads the names alone.
    pub(super) fn open(block: Vec<u8>, tables: &Tables, bounds: Bounds) -> Result<Self> {
        let (count, mut rest): (u32, _) = postcard::take_from_bytes(&block)?;
        let mut namesakes = Vec::new();
        let mut previous = "";
        for _ in 0..count {
            let (name, entries): (TextId, &[u8]);
            ((name, entries), rest) = postcard::take_from_bytes(rest)?;
            let text = tables.names.get_nonempty(name).unwrap_or_default();
            ensure!(previous < text && is_token_part(text), INCONSISTENT);
            previous = text;
            let end = block.len() - rest.len();
            namesakes.push(Namesakes { name, encoded: end - entries.len()..end, entries: OnceLock::new() });
        }
        Ok(Self { block, bounds, namesakes })
    }

    /// The records of one name that the release at this position in the pack has, by API version.
    pub(super) fn records<'a>(
        &self,
        namesakes: &'a Namesakes,
        release: usize,
    ) -> Result<impl Iterator<Item = &'a MemberRecord> + use<'a>> {
        let entries = namesakes.entries.get_or_init(|| self.decode(namesakes)).as_deref().context(INCONSISTENT)?;
        let held = entries.iter().filter(move |entry| entry.releases.contains(&(release as u32)));
        Ok(held.map(|entry| &entry.record))
    }

    fn decode(&self, namesakes: &Namesakes) -> Option<Box<[Entry]>> {
        let mut decoder = Decoder::new(&self.block[namesakes.encoded.clone()]);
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
            entries.push(Entry::from_fields(namesakes.name, fields).filter(|entry| self.bounds.fit(&entry.record))?);
        }
        decoder.finish().ok().map(|_| entries.into())
    }
}
