//! The name index: every member's name in one small block, so that search decodes no shapes.
//!
//! The alias index is a second such block, of only the names that a move can lead to.

use std::collections::BTreeMap;
use std::iter::successors;
use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};
use foldhash::HashMap;
use itertools::Itertools;
use serde::Serialize;

use super::contents::Listed;
use super::layout::BitSet;
use crate::schema::decoder::Decoder;
use crate::schema::tables::{StoredStrings, Strings};
use crate::schema::{ApiVersion, Kind, Token, is_token_part};

/// A member's name. A name that exists only in explicit-version modules is listed once, at its
/// newest version; the explicit versions of a default-version member are not listed.
#[derive(Clone, Copy, Debug)]
pub struct Name<'a> {
    pub namespace: &'a str,
    pub name: &'a str,
    pub kind: Kind,
    /// Among the names of one pack, equal for two releases exactly when the entry is the same.
    pub index: usize,
    version: &'a str,
    other_names: &'a str,
}

impl<'a> Name<'a> {
    pub fn explicit_version(&self) -> Option<ApiVersion> {
        ApiVersion::parse(self.version)
    }

    pub fn token(&self) -> Token {
        Token::new(self.namespace, self.name, self.explicit_version())
    }

    /// See [`Member::other_names`](crate::schema::Member::other_names).
    pub fn other_names(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        split_names(self.other_names)
    }
}

fn split_names(names: &str) -> impl Iterator<Item = (&str, &str)> {
    names.split_terminator(' ').filter_map(|name| name.split_once(':'))
}

/// Which names an index has.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Listing {
    Names,
    /// Those of default-version members that answer to other names.
    Aliases,
}

#[derive(Serialize)]
struct NameRecord {
    namespace: u32,
    kind: Kind,
    /// Zero, or one more than the position of its version and other names in `details`.
    details: u32,
}

pub(super) struct NameIndex {
    names: Strings,
    details: Strings,
    entries: Vec<NameRecord>,
    /// The entries that each release has. They are half of the block, and most commands ask for one release.
    releases: Vec<OnceLock<Option<BitSet>>>,
    /// Where each of them begins in `block`. Any but the first is found only when it is needed.
    first_start: usize,
    starts: OnceLock<Vec<usize>>,
    block: Vec<u8>,
    aliases: OnceLock<Aliases>,
}

/// By an alias's namespace and then its name, the default-version entries that have it.
type Aliases = HashMap<String, HashMap<String, Vec<usize>>>;

impl NameIndex {
    pub(super) fn decode(block: Vec<u8>, namespace_count: usize, release_count: usize) -> Result<Self> {
        let mut decoder = Decoder::new(&block);
        let (mut names, mut details) = (Strings::default(), Strings::default());
        names.append(&StoredStrings::decode(&mut decoder), false)?;
        details.append(&StoredStrings::decode(&mut decoder), false)?;
        let entries = decoder.list(|decoder| NameRecord {
            namespace: decoder.number(),
            kind: Kind::decode(decoder),
            details: decoder.number(),
        });
        let stored_count = decoder.number() as usize;
        let first_start = block.len() - decoder.finish()?.len();
        let in_range = |entry: &NameRecord| {
            (entry.namespace as usize) < namespace_count
                && (entry.details == 0 || (entry.details as usize) < details.count())
        };
        let is_consistent =
            names.count() == entries.len() && stored_count == release_count && entries.iter().all(in_range);
        ensure!(is_consistent && (names.count() == 0 || is_token_part(names.text())), "the name index is inconsistent");
        let releases = (0..release_count).map(|_| OnceLock::new()).collect();
        // Keeping the block saves the atlas a large copy. With one release, nearly all of it would be waste.
        let (block, first_start) =
            if release_count == 1 { (block[first_start..].to_vec(), 0) } else { (block, first_start) };
        let (starts, aliases) = Default::default();
        Ok(Self { names, details, entries, releases, first_start, starts, block, aliases })
    }

    pub(super) fn entries_of(&self, release: usize) -> Result<&BitSet> {
        let decode = || postcard::from_bytes(&self.block[self.start_of(release)?..]).ok();
        self.releases[release].get_or_init(decode).as_ref().context("the name index is inconsistent")
    }

    fn start_of(&self, release: usize) -> Option<usize> {
        if release == 0 {
            return Some(self.first_start);
        }
        let next = |&start: &usize| {
            let mut decoder = Decoder::new(&self.block[start..]);
            decoder.skip_numbers();
            Some(self.block.len() - decoder.finish().ok()?.len())
        };
        let find_all = || successors(Some(self.first_start), next).take(self.releases.len()).collect();
        self.starts.get_or_init(find_all).get(release).copied()
    }

    /// The names of the entries that are `held`, less those in `except`.
    pub(super) fn names<'a>(
        &'a self,
        held: &'a BitSet,
        except: Option<&'a BitSet>,
        namespaces: &'a [String],
    ) -> impl Iterator<Item = Name<'a>> {
        let indices = held.difference(except).take_while(|&index| index < self.entries.len());
        indices.map(|index| self.name(index, namespaces))
    }

    /// See [`Release::aliases_in`](crate::store::Release::aliases_in).
    pub(super) fn aliases_in<'a>(
        &'a self,
        held: &'a BitSet,
        namespace: &str,
    ) -> impl Iterator<Item = &'a str> + use<'a> {
        let aliases = self.aliases().get(namespace).into_iter().flatten();
        aliases.filter(|(_, entries)| entries.iter().any(|&index| held.contains(index))).map(|(alias, _)| &**alias)
    }

    /// See [`Release::claimants_of`](crate::store::Release::claimants_of).
    pub(super) fn claimants_of<'a>(
        &'a self,
        held: &'a BitSet,
        (namespace, alias): (&str, &str),
        namespaces: &'a [String],
    ) -> impl Iterator<Item = Name<'a>> + use<'a> {
        let entries = self.aliases().get(namespace).and_then(|aliases| aliases.get(alias)).into_iter().flatten();
        entries.filter(|&&index| held.contains(index)).map(|&index| self.name(index, namespaces))
    }

    fn aliases(&self) -> &Aliases {
        self.aliases.get_or_init(|| {
            let mut aliases = Aliases::default();
            for index in self.entries.iter().positions(|entry| entry.details != 0) {
                let ("", other_names) = self.details_of(index) else { continue };
                for (namespace, alias) in split_names(other_names) {
                    aliases.entry(namespace.to_owned()).or_default().entry(alias.to_owned()).or_default().push(index);
                }
            }
            aliases
        })
    }

    pub(super) fn has_indexed_aliases(&self) -> bool {
        self.aliases.get().is_some()
    }

    /// An entry's explicit API version and its other names.
    fn details_of(&self, index: usize) -> (&str, &str) {
        match self.entries[index].details {
            0 => ("", ""),
            id => (self.details.get(id - 1), self.details.get(id)),
        }
    }

    fn name<'a>(&'a self, index: usize, namespaces: &'a [String]) -> Name<'a> {
        let entry = &self.entries[index];
        let (version, other_names) = self.details_of(index);
        let namespace = &namespaces[entry.namespace as usize];
        Name { namespace, name: self.names.get(index as u32), kind: entry.kind, index, version, other_names }
    }
}

/// One namespace's names (name, kind, version, other names), with the releases that have each.
#[derive(Default)]
pub(super) struct NamespaceNames(BTreeMap<(String, Kind, String, String), Vec<usize>>);

impl NamespaceNames {
    /// Both lists are sorted by name and then API version.
    pub(super) fn add(&mut self, release: usize, default: &[Listed], explicit: &[Listed]) {
        let newest_versions = explicit.chunk_by(|a, b| a.name == b.name).filter_map(<[Listed]>::last);
        let without_default =
            newest_versions.filter(|newest| default.binary_search_by_key(&newest.name, |listed| listed.name).is_err());
        for Listed { member, name, .. } in default.iter().chain(without_default) {
            let version = member.explicit_version().map(|version| version.to_string()).unwrap_or_default();
            let other_names = member.other_names().map(|(namespace, name)| format!("{namespace}:{name}")).join(" ");
            self.0.entry((name.to_string(), member.kind(), version, other_names)).or_default().push(release);
        }
    }
}

pub(super) fn encode<'a>(
    namespaces: impl Iterator<Item = &'a NamespaceNames>,
    release_count: usize,
    listing: Listing,
) -> Result<Vec<u8>> {
    let (mut names, mut details) = (Strings::default(), Strings::default());
    let mut entries = Vec::new();
    let mut entries_of = vec![Vec::new(); release_count];
    for (namespace, found) in namespaces.enumerate() {
        for ((name, kind, version, other_names), holders) in &found.0 {
            if listing == Listing::Aliases && (other_names.is_empty() || !version.is_empty()) {
                continue;
            }
            let index = names.push(name) as usize;
            holders.iter().for_each(|&release| entries_of[release].push(index));
            let mut entry = NameRecord { namespace: namespace as u32, kind: *kind, details: 0 };
            if !version.is_empty() || !other_names.is_empty() {
                details.push(version);
                entry.details = details.push(other_names);
            }
            entries.push(entry);
        }
    }
    let releases = entries_of.into_iter().map(BitSet::from_iter).collect_vec();
    Ok(postcard::to_stdvec(&(names.stored_from(0), details.stored_from(0), entries, releases))?)
}
